"""Checks a problem's own solutions against their expectations, and its tools against its probes."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.checker import Checker
from harness.execution.scheduler import Scheduler
from harness.execution.test_files import TestFiles
from harness.execution.validator import Validation
from harness.execution.worker import Worker
from harness.judging.expectations import check_expectations
from harness.judging.grading import Grading
from harness.judging.jury import Jury
from harness.judging.submissions import Entry, Judged, judge_problems
from harness.judging.testset import TestSet
from harness.model.checkers import passes
from harness.model.errors import JudgeError, Place
from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation, Problem, Solution


def solutions_of(problem: Problem) -> tuple[Solution, ...]:
    """The solutions that the config lists, then its reference and brute force if it omits them."""
    solutions = {solution.path: solution for solution in problem.solutions}
    slow = (Verdict.AC, Verdict.TLE, Verdict.MLE)
    for path, allowed in ((problem.reference, (Verdict.AC,)), (problem.brute, slow)):
        if path:
            solutions.setdefault(path, Solution(path, (Expectation.of(None, allowed),)))
    return tuple(solutions.values())


def verify_entries(
    jury: Jury,
    tests: TestSet,
    entries: Sequence[Entry],
    grading: Grading,
    scheduler: Scheduler,
    results: dict[int, Judged],
) -> None:
    """Puts into `results` that of each of `solutions_of`, by its number, with `as_expected` set.

    After Ctrl-C they are there as far as they got.

    Saved outcomes may confirm an expectation but never break one: a solution that misses with
    their help runs afresh, so one disturbed run cannot fail every later `verify`.
    """
    _check_probes(jury, scheduler)
    solutions = solutions_of(jury.problem)
    if any(one.needs_all_tests for solution in solutions for one in solution.expectations):
        grading = replace(grading, all_tests=True)
    is_whole = len(tests.plan.subtasks) == len(jury.problem.subtasks)

    def run(numbers: Sequence[int], grading: Grading) -> None:
        def keep(judged: list[Judged]) -> None:
            for number, one in sorted(zip(numbers, judged, strict=True)):
                results[number] = _checked(one, solutions[number], is_whole)

        chosen = [entries[number] for number in numbers]
        keep(judge_problems([(jury, tests, chosen)], grading, scheduler, on_interrupt=keep))

    # Time-outs go first. At the end, idle workers would each try one more test of theirs in vain.
    run(sorted(range(len(entries)), key=lambda n: not _is_slow(solutions[n])), grading)
    doubted = [n for n, one in results.items() if one.reused_runs and one.submission.surprises]
    if doubted:
        run(doubted, replace(grading, reuse=False))


def _is_slow(solution: Solution) -> bool:
    return any(Verdict.TLE in (one.required or one.allowed) for one in solution.expectations)


def _checked(judged: Judged, solution: Solution, is_whole: bool) -> Judged:
    if judged.submission.verdict is Verdict.SKIPPED:
        return judged
    found = check_expectations(solution.expectations, judged, is_whole=is_whole)
    submission = dataclasses.replace(judged.submission, as_expected=not found, surprises=found)
    return replace(judged, submission=submission)


def _check_probes(jury: Jury, scheduler: Scheduler) -> None:
    """Raises JudgeError at the first probe that the problem's tools rule on wrongly."""
    problem = jury.problem
    jobs = [
        _RunProbe(
            problem.shown(probe.output or probe.files.input),
            TestFiles(
                jury.stored(probe.files.input),
                jury.stored(probe.files.answer) if probe.files.answer else None,
            ),
            jury.stored(probe.output) if probe.output else None,
            probe.is_right,
            jury.validation([replace(problem.subtasks[0], name="", arguments=probe.arguments)]),
            jury.checker(probe.arguments),
        )
        for probe in problem.probes
    ]
    if jobs:
        list(scheduler.in_order(jobs, f"{problem.name}: validators"))


class _RunProbe(Struct, frozen=True):
    """The job of trying the validators, and the checker if there is an `output`, on a probe."""

    name: str
    files: TestFiles
    output: str | None
    is_right: bool
    validation: Validation
    checker: Checker | None

    def run(self, worker: Worker) -> None:
        store, place = worker.store, Place(self.name)
        rejection = self.validation.rejection(worker, store.path(self.files.input))
        if not self.output and not rejection:
            raise JudgeError("this input is meant to be invalid, and it is accepted", place)
        if self.output and rejection:
            raise JudgeError(f"its input is {rejection}", place)
        if self.output and self.checker:
            test, output = self.files.data(store), store.path(self.output)
            check = self.checker.rule_on_pass(worker, test, output)
            if check.verdict is Verdict.JE or passes(check.verdict) != self.is_right:
                meant = "right" if self.is_right else "wrong"
                fault = f"this output is meant to be {meant}, and gets {check.verdict}"
                raise JudgeError(f"{fault}\n{check.message}".strip(), place)
