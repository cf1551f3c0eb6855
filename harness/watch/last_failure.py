"""`--watch`: runs the test that failed last time, ahead of all the others.

A retry is a preview. The round that follows makes every run in config order, and it alone gives
verdicts, warnings and errors.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.task_types import task_type_of
from harness.judging.grading import Grading
from harness.judging.submissions import Entry, compiled, judge_entries
from harness.judging.testset import build_tests
from harness.judging.verification import solutions_of
from harness.model.errors import HarnessError
from harness.model.events import Event, Progress
from harness.model.results import Judgement, Submission, TestResult
from harness.model.verdicts import Verdict
from harness.problem.cases import Case, Plan, plan_of
from harness.problem.definition import Problem
from harness.session.overrides import with_checker, with_inputs
from harness.session.session import Session
from harness.session.sources import entries_for, source_path, source_paths
from harness.watch.watchlist import Watched

_MOST_RETRIES = 3


class Retried(Struct, frozen=True):
    """A source's new result on a test, and the verdict that it got `before`."""

    source: str
    test: TestResult
    before: Verdict


class History:
    """Each source's latest results, by problem. A round that does not compile it changes none."""

    def __init__(self) -> None:
        self._results: dict[str, dict[str, Submission]] = {}

    def record(self, judgements: Iterable[Judgement]) -> None:
        for judgement in judgements:
            known = self._results.get(judgement.problem, {})
            self._results[judgement.problem] = {
                one.source: one if one.tests else known.get(one.source, one)
                for one in judgement.submissions
            }

    def retry(self, session: Session, watched: Watched) -> Iterator[Retried]:
        """Runs the last failure of a few sources, those that were saved last first."""
        if not any(_has_failed(one) for each in self._results.values() for one in each.values()):
            return

        def listener(event: Event) -> None:
            if isinstance(event, Progress):
                session.listener(event)

        quiet = Session(session.options, session.store, listener, session.guard)
        for name in watched.wanted():
            with contextlib.suppress(HarnessError):
                problem = with_checker(quiet.load(name), watched.checker)
                if watched.inputs:
                    problem = with_inputs(problem, watched.inputs, session.options.subtasks)
                earlier = self._results.get(problem.name, {}).values()
                yield from _retried(quiet, problem, earlier, watched)


def _has_failed(submission: Submission) -> bool:
    return submission.verdict.is_failure and not submission.as_expected


def _retried(
    session: Session, problem: Problem, earlier: Iterable[Submission], watched: Watched
) -> Iterator[Retried]:
    if task_type_of(problem).takes_outputs:
        return  # Outputs are checked at once, so no failure needs to go first.
    plan, building = plan_of(problem, session.options.subtasks), watched.building
    paths, failures = {}, []
    for one in earlier:
        is_own = one.as_expected is not None
        with contextlib.suppress(HarnessError):  # It may be gone.
            path = source_path(str(problem.root / one.source) if is_own else one.source, problem)
            paths[one.source] = path
            if _has_failed(one) and (found := _failure(one, path, problem, plan)):
                failures.append((one.source, *found))
    failures.sort(key=lambda failure: -os.path.getmtime(paths[failure[0]]))
    if not failures:
        return
    jury = session.jury(replace(problem, tree=None, shares_tests=False))
    listener = session.listener
    named = {}
    if watched.sources:
        files = source_paths(watched.sources, jury, listener, watched.outputs)
        named = {x.source: x for x in entries_for(jury, files, watched.sources, building, listener)}
    with session.scheduler([problem], paths.values()) as scheduler:
        for source, case, before in failures[:_MOST_RETRIES]:
            entry = named.get(source) or Entry(
                source, jury.launch(jury.solution(paths[source], sanitize=building.sanitize))
            )
            entries = compiled([entry], problem.name, scheduler)
            if entries[0].refusal:
                return
            tests = build_tests(jury, _only(case, plan), scheduler)
            (judged,) = judge_entries(jury, tests, entries, Grading(), scheduler)
            yield Retried(source, judged.submission.tests[0], before)


def _failure(
    submission: Submission, path: Path, problem: Problem, plan: Plan
) -> tuple[Case, Verdict] | None:
    """The first failure that is still a test. Of `verify`'s, the first that was not expected."""
    cases = {case.name: case for case in plan.cases}
    expectations = [
        expectation
        for solution in solutions_of(problem)
        if solution.path == path and submission.as_expected is False
        for expectation in solution.expectations
    ]
    for test in submission.tests:
        if test.verdict.is_failure and (case := cases.get(test.name)):
            binding = [one for one in expectations if one.covers(case.name, case.subtasks)]
            if not expectations or not all(one.permits(test.verdict) for one in binding):
                return case, test.verdict
    return None


def _only(case: Case, plan: Plan) -> Plan:
    subtasks = [replace(one, requires=()) for one in plan.subtasks if one.name in case.subtasks]
    return Plan(tuple(subtasks), (case,))
