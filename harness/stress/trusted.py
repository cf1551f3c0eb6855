"""Tries the solutions that a search trusts on the problem's saved tests, before it trusts them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, suppress

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.evaluation import evaluate
from harness.execution.jobs import RunTest
from harness.execution.runs import QUICK, Launch
from harness.execution.scheduler import Scheduler
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestData, bytes_of
from harness.execution.test_maker import Reference, Saved, tidy
from harness.execution.validator import Validation
from harness.execution.worker import Worker
from harness.judging.jury import Jury
from harness.model.checkers import passes
from harness.model.errors import HarnessError, JudgeError, Place
from harness.model.events import Notice
from harness.model.verdicts import Check, Verdict
from harness.problem.cases import Case, plan_of
from harness.problem.definition import FixedFiles, Problem, Subtask
from harness.stress import setup
from harness.stress.cross_check import CrossCheck

_RUN_MS = 2000
_LARGE_BYTES = 2000
_MOST_OVERRUNS_IN_A_ROW = 3
_TOO_SLOW = (Verdict.TLE, Verdict.MLE)


def saved_cases(problem: Problem) -> list[tuple[Case, FixedFiles]]:
    """The tests that are files, the smallest first."""
    cases = plan_of(problem).cases
    saved = [(one, one.test.source) for one in cases if isinstance(one.test.source, FixedFiles)]
    return sorted(saved, key=lambda pair: pair[1].input.stat().st_size)


class TrustCheck(Struct, frozen=True):
    """`jury` has the problem without `--where`. `searched` is what the search's inputs meet."""

    jury: Jury
    cross_check: CrossCheck
    searched: Validation
    scheduler: Scheduler

    def run(self, chosen: Sequence[Subtask]) -> None:
        """Raises JudgeError if a trusted solution fails a test of the kind that it will answer."""
        brute, reference = self.cross_check.brute, self.cross_check.reference
        own = setup.brute_subtasks(self.jury.problem) if reference else []
        if reference and not self.cross_check.only_brute:
            self._try(reference, chosen)
        if brute:
            self._try(brute, own or chosen)

    def _try(self, trusted: Reference, subtasks: Sequence[Subtask]) -> None:
        """A test that is too much for the solution shows nothing, nor would the larger ones."""
        cases = saved_cases(self.jury.problem)
        jobs = (self._job(trusted, case, subtasks) for case, _ in cases)
        checks = self.scheduler.in_order(jobs, "saved tests", len(cases))
        has_passed, overruns, is_brute = False, 0, trusted is self.cross_check.brute
        with closing(checks):
            for check, (case, files) in zip(checks, cases, strict=True):
                if check is None:
                    continue
                is_large = files.input.stat().st_size > _LARGE_BYTES
                is_overflow = check.verdict is Verdict.RE and is_brute and is_large
                if check.verdict in _TOO_SLOW or is_overflow:
                    overruns += 1
                    if is_large or overruns == _MOST_OVERRUNS_IN_A_ROW:
                        break
                # A package's reference need not earn all of an open score.
                elif check.verdict is Verdict.AC or (case.test.is_final and passes(check.verdict)):
                    has_passed, overruns = True, 0
                else:
                    raise self._fault(trusted, check, case, files)
        if overruns and not has_passed:
            message = f"{trusted.name} is untested: it could finish no saved test"
            self.scheduler.listener(Notice(message))

    def _fault(self, trusted: Reference, check: Check, case: Case, files: FixedFiles) -> JudgeError:
        where = f"test: {case.name}\ninput: {self.jury.problem.shown(files.input)}"
        if check.verdict is Verdict.JE:
            return JudgeError(f"{check.message}\n{where}")
        if check.verdict is Verdict.WA and not files.answer and (reference := self.jury.reference):
            where += f"\nanswer: by {reference.name}"
        fault = f"the {trusted.role} gets {check.verdict} on a saved test: {check.message}"
        return JudgeError(f"{fault}\n{where}", Place(trusted.name))

    def _job(self, trusted: Reference, case: Case, subtasks: Sequence[Subtask]) -> _TrySavedTest:
        jury, reference = self.jury, self.jury.reference
        launch = trusted.launch.within(min(trusted.launch.limits.time_ms, _RUN_MS))
        one_of = None
        if subtasks and not any(one.name in case.subtasks for one in subtasks):
            own = (one.validation for one in setup.with_validations(jury, subtasks))
            one_of = tuple(filter(None, own))
        tried = (trusted.launch.program.key, self.cross_check.solution.program.key)
        is_usable = reference and reference.launch.program.key not in tried
        return _TrySavedTest(
            launch,
            jury.saved(case.test),
            jury.validation([]),
            self.searched,
            one_of,
            reference if is_usable else None,
            jury.task(case.arguments),
        )


class _TrySavedTest(Struct, frozen=True):
    """One trusted solution on one saved test. The result is None if the test is not meant for it.

    With `one_of`, the test must be valid in one of those subtasks. `answerer` writes a missing
    answer.
    """

    launch: Launch
    saved: Saved
    validation: Validation
    searched: Validation
    one_of: tuple[Validation, ...] | None
    answerer: Reference | None
    task: TaskType

    def run(self, worker: Worker) -> Check | None:
        files, store = tidy(worker, self.saved, self.validation).files, worker.store
        path = store.path(files.input)
        if self.one_of is not None and all(one.rejection(worker, path) for one in self.one_of):
            return None
        launch, task = self.launch, self.task
        run = evaluate(worker, launch, task.unchecked(), TestData(path), QUICK)
        if run.check.verdict in _TOO_SLOW:
            return run.check
        if run.check.verdict.is_failure and self.searched.rejection(worker, path):
            return None  # A brute force may refuse what the search will never give it.
        if self.answerer and not files.answer:
            with suppress(HarnessError):  # --against may stand in for one that does not run.
                files = replace(files, answer=self.answerer.answer(worker, files.input))
        files = replace(files, answer=files.answer or store.add_bytes(bytes_of(run.output)))
        check = run.check
        if task.checker and check.verdict is Verdict.AC:
            check = task.checker.rule(worker, files.data(store), run.output)
        # A task with no `checker` of the last output may still read the answer during its run.
        if check.verdict is Verdict.AC and (task.checker or not task.has_answers):
            return check
        return RunTest(launch, task, files, keep_output=False).run(worker).check
