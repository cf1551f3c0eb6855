"""Runs submissions on a test set, keeping every worker busy with runs that will count."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from harness.execution.jobs import BATCH_MS, Outcome, RunTest, RunTests
from harness.execution.runs import GRADED, Launch
from harness.execution.scheduler import Scheduler
from harness.judging.jury import Jury
from harness.judging.scoring import Tally
from harness.judging.testset import TestSet, stage_of
from harness.model.events import Progress


class Grading(Struct, frozen=True):
    """How to run. Outcomes go into the cache with `save`, and come from it with `reuse`.

    With `explains_failures`, a submission's first crash is run again with sanitizers, and a wrong
    answer that is shown names the checker that would accept it.
    """

    all_tests: bool = False
    save: bool = False
    reuse: bool = False
    explains_failures: bool = False


class _Cases:
    """A problem's cases: how each is run, and the first case that is the same run."""

    def __init__(self, jury: Jury, tests: TestSet) -> None:
        cases = tests.plan.cases
        self.jury = jury
        self.names = [one.test.name for one in cases]
        self.runs = [
            (jury.task(one.arguments), tests.made[one.test.name].files, one.test.limits)
            for one in cases
        ]
        # Finished test data repeats a test in each group that it counts in. Only one copy runs.
        firsts: dict[object, int] = {}
        self.originals = [
            firsts.setdefault(self.runs[index], index) if case.test.is_final else index
            for index, case in enumerate(cases)
        ]


@dataclass(eq=False)
class _Submission:
    """A submission while it is judged.

    `waiting` is a heap of the cases that no worker has. `known` are its outcomes, by a case's
    `originals` entry.
    """

    launch: Launch
    cases: _Cases
    tally: Tally
    waiting: list[int]
    running: int = 0
    batch_size: int = 1
    known: dict[int, Outcome] = field(default_factory=dict)

    @property
    def originals(self) -> Sequence[int]:
        """A submission of outputs may have different ones for two copies of a test."""
        return range(len(self.cases.runs)) if self.launch.outputs else self.cases.originals

    def take_batch(self, workers: int) -> list[int]:
        """The next cases to run, up to one worker's share. It settles those that need no run."""
        size = max(1, min(self.batch_size, len(self.waiting) // workers))
        originals, batch = self.originals, dict[int, int]()
        while self.waiting and len(batch) < size and originals[self.waiting[0]] not in batch:
            index = heapq.heappop(self.waiting)
            if not self.tally.counts(index):
                continue
            if known := self.known.get(originals[index]):
                self.tally.record(index, known)
            else:
                batch[originals[index]] = index
        self.running += bool(batch)
        return [*batch.values()]

    def record(self, batch: list[int], outcomes: list[Outcome]) -> None:
        """Takes in the outcomes of a batch's first cases. The others wait again."""
        self.running -= 1
        for index, outcome in zip(batch, outcomes, strict=False):
            self.tally.record(index, outcome)
            self.known[self.originals[index]] = outcome
        for index in batch[len(outcomes) :]:
            heapq.heappush(self.waiting, index)
        self.batch_size = min(2 * len(outcomes), BATCH_MS // (outcomes[-1].wall_ms + 1))

    def job_for(self, index: int, *, save: bool, reuse: bool) -> RunTest:
        task, files, limits = self.cases.runs[index]
        launch = self.launch.on(self.cases.names[index])
        if limits and not launch.outputs:
            launch = self.cases.jury.launch(launch.program, limits)
        keep_output, keep_short = self.tally.may_fail_first(index), self.tally.earns_alone(index)
        return RunTest(launch, task, files, GRADED, keep_output, save, reuse, keep_short)


def grade(
    problems: Sequence[tuple[Jury, TestSet, Sequence[Launch]]],
    tallies: Sequence[Tally],
    grading: Grading,
    scheduler: Scheduler,
) -> None:
    """Fills the tally of each launch, problem by problem. All their runs share one queue."""
    submissions, empty = [], iter(tallies)
    for jury, tests, launches in problems:
        cases = _Cases(jury, tests)
        for launch in launches:
            submissions.append(_Submission(launch, cases, next(empty), [*range(len(cases.runs))]))
    stage = stage_of([jury for jury, _, _ in problems], "runs")
    done, total = 0, sum(len(one.waiting) for one in submissions)
    unfinished = [one for one in submissions if one.waiting]

    def work() -> Iterator[tuple[tuple[_Submission, list[int]], RunTests] | None]:
        nonlocal done
        while True:
            if not unfinished:
                yield None  # A batch that is under way may hand some of its cases back.
                continue
            # A submission's next run is wasted if its current one fails, so idle ones go first.
            submission = min(unfinished[: scheduler.workers], key=lambda one: one.running)
            before = len(submission.waiting)
            batch = submission.take_batch(scheduler.workers)
            done += before - len(submission.waiting) - len(batch)
            if not submission.waiting:
                unfinished.remove(submission)
            if batch:
                runs = (
                    submission.job_for(x, save=grading.save, reuse=grading.reuse) for x in batch
                )
                yield (submission, batch), RunTests(tuple(runs))

    finished = scheduler.as_done(work(), progress=lambda: Progress(stage, done, total))
    for (submission, batch), future in finished:
        outcomes = future.result()
        if len(outcomes) < len(batch) and not submission.waiting:
            unfinished.insert(0, submission)
        submission.record(batch, outcomes)
        done += len(outcomes)
    _repeat_for_outputs(submissions, grading, scheduler)


def _repeat_for_outputs(
    submissions: Sequence[_Submission], grading: Grading, scheduler: Scheduler
) -> None:
    """A subtask's first failure is shown with its output.

    If its outcome was taken from a run that was not a first failure, and so kept none, the run is
    repeated.
    """
    lacking = [
        (one, index)
        for one in submissions
        for index, outcome in sorted(one.tally.outcomes.items())
        if outcome.lacks_files and one.tally.counts(index) and one.tally.may_fail_first(index)
    ]
    jobs = [one.job_for(index, save=grading.save, reuse=False) for one, index in lacking]
    for (one, index), again in zip(lacking, scheduler.in_order(jobs), strict=True):
        if again.check.verdict is one.tally.outcomes[index].check.verdict:
            one.tally.record(index, again)
