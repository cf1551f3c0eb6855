"""Compares a solution with a trusted one on drawn inputs.

A search compares by quick runs, which may start as copies of a running interpreter. What it reports
is first confirmed by a graded run, like those of `judge`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.evaluation import evaluate, evaluate_each
from harness.execution.jobs import Outcome, RunTest
from harness.execution.runs import QUICK, Launch
from harness.execution.scheduler import Deadline
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestData, TestFiles
from harness.execution.test_maker import Reference
from harness.execution.worker import Worker
from harness.model.errors import JudgeError, Place
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.portable.streams import whole_tokens
from harness.stress.inputs import DrawnInput
from harness.stress.scaling import TINY_SCALE

TINY_TOKENS = 60
"""Up to this size a brute force is tried, where no subtask says what it can manage."""
_COUNTED_BYTES = 1 << 20
_ANSWERING_SECONDS = 0.25
_TRIAL_MS = 1000  # A brute force that needs more would use up the budget.


def tokens_in(data: bytes) -> int:
    if len(data) <= _COUNTED_BYTES:
        return len(data.split())
    pieces = (data[start : start + _COUNTED_BYTES] for start in range(0, len(data), _COUNTED_BYTES))
    return sum(len(piece.split()) for piece in whole_tokens(pieces))


def graded(worker: Worker, job: RunTest) -> Outcome:
    """The job's outcome. A JE is raised, since it says nothing about the solution."""
    outcome = job.run(worker)
    if outcome.check.verdict is Verdict.JE:
        raise JudgeError(outcome.check.message)
    return outcome


class QuickCheck(Struct, frozen=True):
    """The result of a quick run. With `trusted_failed`, `check` is the trusted solution's."""

    check: Check
    trusted: Reference | None
    trusted_failed: bool = False

    def has(self, verdict: Verdict) -> bool:
        """Whether the solution under test got this verdict."""
        return self.check.verdict is verdict and not self.trusted_failed


class Confirmed(Struct, frozen=True):
    """A graded run on a drawn input. `against` names the solution that wrote the answer."""

    drawn: DrawnInput
    files: TestFiles
    outcome: Outcome
    against: str | None


class CrossCheck(Struct, frozen=True):
    """The `solution` under test, and the trusted ones. `tasks` go by an input's `subtask_index`.

    The brute force answers the inputs that suit it; unless it `has_brute_subtasks`, the tiny ones;
    and without a reference, all. With `only_brute`, a search skips the other inputs.
    `quick_time_ms` stops quick runs before the time limit, to shrink an endless loop without long
    waits. Where no output is checked, a `sanitized` build of the solution runs too.
    """

    solution: Launch
    brute: Reference | None
    reference: Reference | None
    has_brute_subtasks: bool
    tasks: tuple[TaskType, ...]
    only_brute: bool = False
    quick_time_ms: int | None = None
    sanitized: Launch | None = None

    @property
    def checks_outputs(self) -> bool:
        return any(task != task.unchecked() or not task.has_answers for task in self.tasks)

    def task_for(self, drawn: DrawnInput) -> TaskType:
        task = self.tasks[drawn.subtask_index]
        return task.unchecked() if drawn.is_unanswered else task

    def trusted_for(self, drawn: DrawnInput) -> Reference | None:
        """The solution that writes this input's answer, if any does."""
        if drawn.is_unanswered or not self.tasks[drawn.subtask_index].has_answers:
            return None
        if self.brute is None or self.reference is None:
            return self.brute or self.reference
        if self.has_brute_subtasks:
            return self.brute if drawn.suits_brute else self.reference
        is_tiny = len(drawn.data) < 20 * TINY_TOKENS and tokens_in(drawn.data) <= TINY_TOKENS
        return self.brute if is_tiny else self.reference

    def only_for(self, drawn: DrawnInput) -> CrossCheck:
        """The same, for a series whose only subtask is that of this input."""
        return replace(self, tasks=(self.tasks[drawn.subtask_index],))

    def quickly(
        self, worker: Worker, inputs: Sequence[DrawnInput], wanted: Verdict | None
    ) -> Iterator[QuickCheck]:
        """Compares on each input, but stops early if the trusted solution fails or is slow.

        If only a crash or a broken limit is `wanted`, the trusted solution is not run.
        """
        solution = self.solution.within(self.quick_time_ms) if self.quick_time_ms else self.solution
        for (task, trusted, time_ms), group in groupby(inputs, self._way):
            unanswered, failure = [TestData(drawn.data) for drawn in group], None
            tests = unanswered
            if wanted and wanted.is_failed_run:
                task = task.unchecked()
            elif trusted:
                tests, failure = _answered(worker, trusted, unanswered, time_ms)
            runs = evaluate_each(worker, solution, task, tests, QUICK)
            checks: Iterator[Check] = (run.check for run in runs)
            if self.sanitized and wanted in (None, Verdict.RE):
                checks = _with_reports(worker, self.sanitized, task, tests, checks)
            yield from (QuickCheck(check, trusted) for check in checks)
            if failure:
                yield QuickCheck(failure, trusted, trusted_failed=True)
            if len(tests) < len(unanswered):
                return

    def _way(self, drawn: DrawnInput) -> tuple[TaskType, Reference | None, int | None]:
        """The task, the trusted solution, and its time where it is being tried at a new size."""
        is_trial = drawn.size is not None and drawn.size.scale > TINY_SCALE and not self.reference
        return self.task_for(drawn), self.trusted_for(drawn), _TRIAL_MS if is_trial else None

    def confirm(self, worker: Worker, drawn: DrawnInput) -> Confirmed:
        """A graded run. Raises JudgeError if the trusted solution fails, or is rejected."""
        task, trusted = self.task_for(drawn), self.trusted_for(drawn)
        files = TestFiles(worker.store.add_bytes(drawn.data), None)
        if trusted:
            files = replace(files, answer=trusted.answer(worker, files.input))
            test = files.data(worker.store)
            own = task.checker.rule(worker, test, test.answer) if task.checker else ACCEPTED
            if own.verdict is Verdict.JE:
                raise JudgeError(own.message)
            if own.verdict is not Verdict.AC:
                message = f"the {trusted.role} gets {own.verdict} from the checker: {own.message}"
                raise JudgeError(message, Place(trusted.name))
        outcome = graded(worker, RunTest(self.solution, task, files))
        if self.sanitized and outcome.check.verdict is Verdict.AC:
            reported = graded(worker, RunTest(self.sanitized, task, files))
            outcome = reported if reported.check.verdict is Verdict.RE else outcome
        return Confirmed(drawn, files, outcome, trusted.name if trusted else None)


def _with_reports(
    worker: Worker,
    sanitized: Launch,
    task: TaskType,
    tests: Sequence[TestData],
    checks: Iterator[Check],
) -> Iterator[Check]:
    """The `checks` of the tests. One that passed gives way to a sanitizer's finding."""
    for test, check in zip(tests, checks, strict=True):
        again = check.verdict is Verdict.AC and evaluate(worker, sanitized, task, test, QUICK).check
        yield again if again and again.verdict is Verdict.RE else check


def _answered(
    worker: Worker, trusted: Reference, inputs: Sequence[TestData], time_ms: int | None
) -> tuple[list[TestData], Check | None]:
    """The first inputs with their answers, and the failure on the next one if that ended them."""
    trusted.build(worker)
    tests: list[TestData] = []
    deadline = Deadline(_ANSWERING_SECONDS)
    launch = trusted.launch.within(min(filter(None, (time_ms, trusted.launch.limits.time_ms))))
    for run in evaluate_each(worker, launch, trusted.task, inputs, QUICK):
        if run.check.verdict.is_failure:
            return tests, run.check
        tests.append(replace(inputs[len(tests)], answer=run.output))
        if deadline.is_over():
            break
    return tests, None
