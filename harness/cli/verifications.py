"""Prints what `verify` found."""

from __future__ import annotations

import os
from collections.abc import Sequence

from harness.cli.counterexamples import show_counterexample
from harness.cli.judgements import show_failures, show_heading, show_tests
from harness.cli.scoreboard import short_names, show_grid
from harness.cli.terminal import Part, Pasteable, say, say_wrapped, show_table, styled
from harness.model.errors import Place
from harness.model.findings import Finding
from harness.model.limits import format_duration
from harness.model.results import Audit, Judgement
from harness.model.text import counted
from harness.model.verdicts import Verdict

_CATCH_ROWS = 8


def show_verified(judgement: Judgement, *, verbose: bool) -> None:
    audit = judgement.audit or Audit()
    show_heading(judgement)
    if judgement.submissions:
        show_grid(judgement.submissions)
    elif audit.stopped_by != "interrupt" and not judgement.not_run:
        say("Every test is valid. There are no solutions to run.")
    for submission in judgement.submissions:
        if verbose:
            show_tests(submission)
        if submission.verdict is Verdict.SKIPPED and submission.tests:
            say(submission.source, f": {submission.message}")
        if submission.surprises:
            say()
            say(styled(submission.source, "bold"), ": ", "; ".join(submission.surprises))
            show_failures(submission, every_subtask=True)
        if submission.stress and submission.stress.failure:
            show_counterexample(submission.stress.failure, submission.source)
    _show_catches(judgement, audit, verbose=verbose)
    _show_time_range(judgement, audit)
    searches = [one.stress for one in judgement.submissions if one.stress and one.stress.iterations]
    passed = [one for one in searches if not (one.failure or one.unconfirmed_file)]
    if agreed := [search.iterations - search.repeats for search in passed]:
        inputs = f"{'at least ' * (min(agreed) < max(agreed))}{counted(min(agreed), 'small input')}"
        say(f"Stress: {counted(len(agreed), 'solution')} matched the brute force on {inputs}.")
    for finding in judgement.findings:
        _show_finding(finding)
    if audit.undone:
        causes = {"budget": " when the budget ran out", "interrupt": " when interrupted"}
        cause = causes.get(audit.stopped_by or "", "")
        say_wrapped(f"Left undone{cause}: {', '.join(audit.undone)}.")
    if reused := judgement.reused_runs:
        share = "all" if reused == judgement.runs else f"{reused:,} of"
        say(f"Reused the results of {share} {counted(judgement.runs, 'run')}.")
    say()


def show_conclusion(judgements: Sequence[Judgement], *, strict: bool) -> None:
    marks = [one.as_expected for judgement in judgements for one in judgement.submissions]
    parts: list[Part] = [f"{counted(len(judgements), 'problem')}: "]
    parts.append(styled(f"{counted(marks.count(True), 'solution')} as expected", "green"))
    if missed := marks.count(False):
        parts += [", ", styled(f"{missed} NOT as expected", "bold red")]
    if skipped := sum(len(judgement.not_run) for judgement in judgements):
        is_cut = any(one.audit and one.audit.stopped_by == "interrupt" for one in judgements)
        why = "did not finish" if is_cut else "could not be run"
        fault = f"NOT verified: {counted(skipped, 'program')} {why}"
        parts += [", ", styled(fault, "bold red")]
    if warnings := sum(len(judgement.findings) for judgement in judgements):
        parts += [", ", styled(counted(warnings, "warning"), "bold red" if strict else "yellow")]
    if any(judgement.audit and judgement.audit.undone for judgement in judgements):
        parts += [", ", styled("audit incomplete", "yellow")]
    say(*parts)


def _show_finding(finding: Finding) -> None:
    place, kind = str(Place(finding.file, finding.line)), styled(f"[{finding.kind}]", "dim")
    say(styled("warning: ", "yellow"), place and f"{place} ", kind)
    for line in (*finding.message.splitlines(), finding.advice):
        say_wrapped(line, "  ")
    if finding.recipe:
        say("    - ", Pasteable(finding.recipe))


def _show_catches(judgement: Judgement, audit: Audit, *, verbose: bool) -> None:
    """A row for each test that catches something, with the solutions that it catches."""
    short = short_names(judgement.submissions)
    victims: dict[str, list[str]] = {}
    for catch in audit.catches:
        victims.setdefault(catch.test, []).append(short[catch.source])
    if not victims:
        return
    tests = list(victims) if verbose else _covering(victims)
    order = [test.name for one in judgement.submissions for test in one.tests]
    scope = "every test was run" if audit.all_tests else "of those run; --all-tests runs all"
    say()
    say(f"Tests that catch wrong solutions ({scope}):")
    rows = [[f"  {test}", ", ".join(victims[test])] for test in sorted(tests, key=order.index)]
    show_table(["", ""], rows)
    if hidden := len(victims) - len(tests):
        say(f"  and {counted(hidden, 'more test')}, which -v and --json list")


def _covering(victims: dict[str, list[str]]) -> list[str]:
    """The tests to show: enough to name every solution, then those that catch the most."""
    ranked = sorted(victims, key=lambda test: -len(victims[test]))
    needed: list[str] = []
    named: set[str] = set()
    for test in ranked:
        if not named.issuperset(victims[test]):
            needed.append(test)
            named.update(victims[test])
    return list(dict.fromkeys(needed + ranked))[: max(len(needed), _CATCH_ROWS)]


def _show_time_range(judgement: Judgement, audit: Audit) -> None:
    least, most = audit.least_limit, audit.most_limit
    low, high = (
        one and f"{format_duration(one.time_ms)} ({os.path.basename(one.source)})"
        for one in (least, most)
    )
    if least and most and least.time_ms >= most.time_ms:
        text = f"none keeps every expectation; it would have to be at least {low} and below {high}"
    elif least and most:
        text = f"any from {low} to at least {high} keeps every expectation about time"
    elif least or most:
        text = (
            f"any {f'from {low} up' if low else f'below {high}'} keeps every expectation about time"
        )
    else:
        return
    if any(one.time_limit_ms != judgement.time_limit_ms for one in judgement.submissions):
        text += "; times are divided by their languages' factors"
    say_wrapped(f"Time limit: {text}.")
    if audit.proposed_limit_ms:
        is_kept = audit.proposed_limit_ms == judgement.time_limit_ms
        now = "as it is" if is_kept else f"in place of {format_duration(judgement.time_limit_ms)}"
        say(f"Proposed time limit: {format_duration(audit.proposed_limit_ms)}, {now}.")
