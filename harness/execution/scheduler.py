"""The one place where jobs are handed to workers and waited for.

result = scheduler.run(job)
for result in scheduler.in_order(jobs, "tests"): ...
for tag, future in scheduler.as_done(work): ...
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from harness.execution.backend import Backend, Job, Result
from harness.execution.worker import Worker
from harness.model.events import Listener, Progress

_Tag = TypeVar("_Tag")
_TICK_SECONDS = 0.1
_QUEUED_PER_WORKER = 32


class OutOfTime(Exception):
    """A `Deadline` has passed."""


class Deadline:
    """A budget of wall time, which starts now. None is no bound."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._began = time.monotonic()

    @property
    def spent_seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def left_seconds(self) -> float:
        return max(0, self.seconds - self.spent_seconds)

    @property
    def percent(self) -> int:
        """The share that is spent, for a progress bar. It stays below 100, which ends a bar."""
        return 99 if self.is_over() else min(int(100 * self.spent_seconds / self.seconds), 99)

    def is_over(self) -> bool:
        return self.left_seconds == 0

    def check(self) -> None:
        if self.is_over():
            raise OutOfTime


NO_DEADLINE = Deadline()


class _WarmUp(Struct, frozen=True):
    def run(self, worker: Worker) -> None:
        worker.sandbox.warm_up()


class Scheduler(Struct, frozen=True):
    """Keeps a back end's workers busy, and tells the `listener` how far they are."""

    backend: Backend
    listener: Listener

    @property
    def workers(self) -> int:
        return self.backend.jobs

    def run(self, job: Job[Result], deadline: Deadline = NO_DEADLINE) -> Result:
        """One job's result. Raises the job's error, or OutOfTime."""
        (result,) = self.in_order([job], deadline=deadline)
        return result

    def warm_up(self, runs: int) -> None:
        """Has the workers that so many runs will need start their sandboxes, and does not wait."""
        for _ in range(min(runs, self.workers)):
            self.backend.submit(_WarmUp())

    def in_order(
        self,
        jobs: Iterable[Job[Result]],
        stage: str | None = None,
        total: int = 0,
        deadline: Deadline = NO_DEADLINE,
    ) -> Generator[Result, None, None]:
        """The results in the jobs' order, so that the first error is the same at every `-j`.

        With a `stage`, progress is shown. Jobs that have no `len` then need a `total`.
        """
        done, total = 0, len(jobs) if isinstance(jobs, Sized) else total

        def progress() -> Progress:
            return Progress(stage or "", done, total)

        for _, future in self.as_done(
            enumerate(jobs),
            ordered=True,
            ahead=_QUEUED_PER_WORKER,
            deadline=deadline,
            progress=progress if stage else None,
        ):
            done += 1
            yield future.result()

    def as_done(
        self,
        work: Iterator[tuple[_Tag, Job[Result]] | None],
        *,
        ordered: bool = False,
        ahead: int = 1,
        deadline: Deadline = NO_DEADLINE,
        until: Callable[[], bool] = lambda: False,
        progress: Callable[[], Progress] | None = None,
    ) -> Iterator[tuple[_Tag, Future[Result]]]:
        """Each job's tag and finished future, for work that depends on earlier results.

        `work` is asked for a job only when there is room: `ahead` jobs for each worker. It gives
        None if it has none before another ends. The loop ends when nothing is left to wait for, or
        `until` says so, and raises OutOfTime at the `deadline`. However it ends, also by the
        caller's `break`, the jobs that have not begun are cancelled.
        """
        running: dict[Future[Result], _Tag] = {}
        try:
            while not until():
                while len(running) < ahead * self.workers and (item := next(work, None)):
                    deadline.check()
                    running[self.backend.submit(item[1])] = item[0]
                if not running:
                    return
                deadline.check()
                if progress:
                    self.listener(progress())
                if future := _first_done(running, ahead) if ordered else _any_done(running):
                    yield running.pop(future), future
        finally:
            for future in running:
                future.cancel()
            if progress:
                self.listener(Progress(progress().stage, 1, 1))


def _any_done(running: Collection[Future[Result]]) -> Future[Result] | None:
    return next(iter(wait(running, _TICK_SECONDS, FIRST_COMPLETED).done), None)


def _first_done(running: Collection[Future[Result]], ahead: int) -> Future[Result] | None:
    """With a long queue it waits for several, since waking up can cost more than a job does."""
    first = next(iter(running))
    if not first.done():
        wait([*islice(running, 1 + ahead // 4)], _TICK_SECONDS)
    return first if first.done() else None
