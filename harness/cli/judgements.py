"""Prints what `judge` found."""

from __future__ import annotations

from harness.cli.excerpts import show_excerpt, show_stderr
from harness.cli.scoreboard import show_scoreboard
from harness.cli.terminal import (
    Part,
    Pasteable,
    clipped,
    say,
    say_indented,
    short_path,
    show_difference,
    show_table,
    styled,
    time_and_memory,
    verdict_text,
    width,
)
from harness.execution.crashes import SANITIZED
from harness.model.results import Judgement, Submission, TestResult
from harness.model.text import counted, points, printable
from harness.model.verdicts import Verdict

_INPUT_LINES = 20
_TRANSCRIPT_LINES = 10
_MOST_SHOWN_FAILURES = 5


def show_judged(judgement: Judgement, *, verbose: bool) -> None:
    show_heading(judgement)
    submissions = judgement.submissions
    is_alone = len(submissions) == 1
    if is_alone and submissions[0].tests:
        _show_subtasks(submissions[0])
    failed = [one for one in submissions if one.verdict.is_failure]
    # A class's failures would bury its scoreboard, but the problem's own faults must be seen.
    faults = [one for one in submissions if one.score is None and one.verdict.is_failure]
    is_crowded = len(failed) > _MOST_SHOWN_FAILURES and not verbose
    for submission in faults[:1] if is_crowded else submissions:
        if verbose:
            show_tests(submission)
        show_failures(submission, every_subtask=is_alone)
        if submission.shrink:
            say()
            say("To shrink the first failure: ", Pasteable(submission.shrink))
    if is_crowded:
        say("For each failure's details, add -v or --html FILE.")
    if judgement.reused_runs:
        say(f"Resumed: {judgement.reused_runs:,} of {counted(judgement.runs, 'run')} were saved.")
    say()
    if is_alone:
        only = submissions[0]
        score = f"{points(only.score)}/{points(only.max_score)}"
        say(verdict_text(only.verdict), f" {score}  {only.source}")
    else:
        show_scoreboard(submissions)


def show_heading(judgement: Judgement) -> None:
    name = judgement.problem
    title = name if judgement.title == name else f"{name}: {judgement.title}"
    facts = [*time_and_memory(judgement.time_limit_ms, judgement.memory_limit_kib)]
    if tests := max((len(one.tests) for one in judgement.submissions), default=0):
        facts.append(counted(tests, "test"))
    say(styled(title, "bold"), f" ({', '.join(facts)})")


def _show_subtasks(submission: Submission) -> None:
    rows: list[list[Part]] = []
    for one in submission.subtasks:
        score = f"{points(one.score)}/{points(one.max_score)}"
        use = time_and_memory(one.cpu_ms, one.memory_kib)
        rows.append([one.name, verdict_text(one.verdict), score, *use, one.message])
    show_table(["subtask", "verdict", "score", "time", "memory", ""], rows, right=(2, 3, 4))


def show_tests(submission: Submission) -> None:
    rows: list[list[Part]] = []
    for test in submission.tests:
        facts = points(test.share, places=4), *time_and_memory(test.cpu_ms, test.memory_kib)
        was_run = test.verdict is not Verdict.SKIPPED
        rows.append([test.name, verdict_text(test.verdict), *(facts if was_run else ())])
    if rows:
        # What follows the first line of a crash is its stack, which is shown for the first one.
        notes = [
            test.message.partition("\n")[0] if test.verdict is Verdict.RE else test.message
            for test in submission.tests
        ]
        say()
        show_table(
            [submission.source, "verdict", "share", "time", "memory"], rows, (2, 3, 4), notes
        )


def show_failures(submission: Submission, *, every_subtask: bool) -> None:
    if not submission.tests:
        if submission.verdict.is_failure:
            say()
            say(verdict_text(submission.verdict), f" {submission.source}")
            say_indented(submission.message)
        return
    failed = [test for test in submission.tests if test.verdict.is_failure]
    firsts = submission.first_failures[: None if every_subtask else 1]
    faults = [test for test in failed if test.verdict is Verdict.JE][:1]
    faults += [test for test in failed if SANITIZED in test.message]
    for test in dict.fromkeys(firsts + faults):
        say()
        show_failure(submission.source, test)
    others = [test for test in failed if test not in firsts + faults]
    if every_subtask and others:
        names = ", ".join(f"{test.name} ({test.verdict})" for test in others[:5])
        say()
        say(f"{counted(len(others), 'more test')} failed: {names}{', ...' * (len(others) > 5)}")


def show_failure(source: str, test: TestResult) -> None:
    say(verdict_text(test.verdict), f" {source} on test ", styled(test.name, "bold"))
    say_indented(test.message)
    if test.difference:
        show_difference(test.difference)
    if test.input_file:
        show_excerpt("the input:", test.input_file, _INPUT_LINES)
    show_stderr(test.stderr)
    if test.transcript_file:
        lines = test.transcript_file.read_text(encoding="utf-8").splitlines()
        heading = "the end of the dialogue (> from the solution, < to it):"
        say("  ", heading if lines else "neither side sent anything")
        for line in lines[-_TRANSCRIPT_LINES:]:
            say("    ", clipped(printable(line), width() - 4))
    if test.worker:
        say("  worker    ", test.worker)
    if test.recipe:
        say("  recipe    ", Pasteable(test.recipe))
    files = {"input": test.input_file, "output": test.output_file, "answer": test.answer_file}
    for label, path in (files | {"dialogue": test.transcript_file}).items():
        if path:
            say(f"  {label:10}", short_path(path))
