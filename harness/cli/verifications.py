"""Prints what `verify` found."""

from __future__ import annotations

from collections.abc import Sequence

from harness.cli.counterexamples import show_counterexample
from harness.cli.judgements import show_failures, show_grid, show_heading, show_tests
from harness.cli.terminal import Part, say, styled
from harness.model.results import Judgement
from harness.model.text import counted


def show_verified(judgement: Judgement, *, verbose: bool) -> None:
    show_heading(judgement)
    if judgement.submissions:
        show_grid(judgement.submissions)
    else:
        say("Every test is valid. There are no solutions to run.")
    for submission in judgement.submissions:
        if verbose:
            show_tests(submission)
        if submission.surprises:
            say()
            say(styled(submission.source, "bold"), ": ", "; ".join(submission.surprises))
            show_failures(submission, every_subtask=True)
        if submission.stress and submission.stress.failure:
            show_counterexample(submission.stress.failure, submission.source)
    searches = [one.stress for one in judgement.submissions if one.stress]
    if agreed := [search.iterations for search in searches if not search.failure]:
        inputs = f"{'at least ' * (min(agreed) < max(agreed))}{counted(min(agreed), 'small input')}"
        say(f"Stress: {counted(len(agreed), 'solution')} matched the brute force on {inputs}.")
    for finding in judgement.findings:
        say(styled("warning: ", "yellow"), finding.message)
    if judgement.reused_runs == judgement.runs > 0:
        say(f"Nothing changed: reused the results of all {counted(judgement.runs, 'run')}.")
    elif judgement.reused_runs:
        say(f"Reused the results of {judgement.reused_runs:,} of {counted(judgement.runs, 'run')}.")
    say()


def show_conclusion(judgements: Sequence[Judgement]) -> None:
    marks = [one.as_expected for judgement in judgements for one in judgement.submissions]
    parts: list[Part] = [f"{counted(len(judgements), 'problem')}: "]
    parts.append(styled(f"{counted(marks.count(True), 'solution')} as expected", "green"))
    if missed := marks.count(False):
        parts += [", ", styled(f"{missed} NOT as expected", "bold red")]
    if skipped := marks.count(None):
        parts += [", ", styled(f"{skipped} skipped", "yellow")]
    say(*parts)
