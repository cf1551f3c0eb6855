"""What every check works with: the problem, its tests, and cached jobs within a budget."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from msgspec import Struct

from harness.execution.backend import Job
from harness.execution.calls import Call
from harness.execution.scheduler import NO_DEADLINE, Deadline, Scheduler
from harness.execution.test_files import TestFiles
from harness.execution.worker import Worker
from harness.judging.jury import Jury
from harness.judging.testset import TestSet
from harness.model.findings import Finding
from harness.model.limits import KIB
from harness.problem.cases import homes_of
from harness.problem.definition import Problem, Subtask, Test

CHEAP_BYTES = 64 * KIB
"""A file up to this size costs a check next to nothing."""
_T = TypeVar("_T")


class Budget:
    """Wall time that runs down only inside `spending`, which sets the `deadline`."""

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self.deadline = NO_DEADLINE
        self.spent_seconds = 0.0

    @property
    def left_seconds(self) -> float | None:
        return None if self._seconds is None else max(0, self._seconds - self.spent_seconds)

    @contextmanager
    def spending(self) -> Iterator[None]:
        self.deadline = Deadline(self.left_seconds)
        try:
            yield
        finally:
            self.spent_seconds += self.deadline.spent_seconds


class AuditedTest(Struct, frozen=True):
    """A test that has been made. `subtasks` are its owner, then those that include that."""

    test: Test
    subtasks: tuple[Subtask, ...]
    files: TestFiles
    input_bytes: int

    @property
    def owner(self) -> Subtask:
        return self.subtasks[0]

    def finding(self, kind: str, message: str, advice: str) -> Finding:
        """A finding at the test's line of the config."""
        place = self.test.place
        return Finding(kind, message, advice, place.file, place.line, self.owner.name)


@dataclass
class Auditor:
    """Without `reuse`, no cached result stands in for a job."""

    jury: Jury
    tests: TestSet
    scheduler: Scheduler
    budget: Budget
    reuse: bool = True

    @property
    def problem(self) -> Problem:
        return self.jury.problem

    @property
    def config(self) -> str:
        return self.problem.shown(self.problem.source)

    @property
    def is_whole(self) -> bool:
        """Whether `--subtask` has left no subtask out."""
        return len(self.tests.plan.subtasks) == len(self.problem.subtasks)

    @cached_property
    def made_tests(self) -> tuple[AuditedTest, ...]:
        """In config order."""
        found = []
        for owner in self.problem.subtasks:
            subtasks = self.counts_in(owner)
            for test in owner.tests:
                if made := self.tests.made.get(test.name):
                    size = self.tests.input_bytes[test.name]
                    found.append(AuditedTest(test, subtasks, made.files, size))
        return tuple(found)

    def counts_in(self, owner: Subtask) -> tuple[Subtask, ...]:
        """The subtasks in which the tests of `owner` count."""
        return homes_of(owner, self.problem.subtasks)

    def made_tests_of(self, subtask: Subtask) -> list[AuditedTest]:
        """Its own tests, and the included and shared ones."""
        names = {test.name for test in self.tests.plan.tests_of(subtask)}
        return [one for one in self.made_tests if one.test.name in names]

    def each(
        self, jobs: Iterable[Job[_T]], kind: type[_T], lasts: Callable[[_T], bool] | None = None
    ) -> Iterator[_T]:
        """The jobs' results in their order. Raises OutOfTime.

        A result, of the type `kind`, is cached unless `lasts` says that it may be a passing fault.
        """
        cached = (Call(_cached, job, kind, self.reuse, lasts) for job in jobs)
        return self.scheduler.in_order(cached, deadline=self.budget.deadline)


def largest_cheap(made_tests: Iterable[AuditedTest], count: int) -> list[AuditedTest]:
    """The largest few of those that are cheap to work on, or else the smallest one."""
    ordered = sorted(made_tests, key=lambda one: -one.input_bytes)
    return [one for one in ordered if one.input_bytes <= CHEAP_BYTES][:count] or ordered[-1:]


def _cached(
    worker: Worker, job: Job[_T], kind: type[_T], reuse: bool, lasts: Callable[[_T], bool] | None
) -> _T:
    work = partial(job.run, worker)
    return worker.store.memo(worker.key(job), kind, work, reuse=reuse, lasts=lasts)
