"""Runs a solution on a test and rules on it. Every command does that through `evaluate`.

evaluation = evaluate(worker, launch, jury.task(), TestData(b"1 2\\n", b"3\\n"), QUICK)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from harness.execution.runs import GRADED, Evaluation, Launch, Mode
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestData
from harness.execution.worker import Worker
from harness.model.verdicts import Verdict
from harness.sandbox import Stop

_NEAR_LIMIT = (0.85, 1.6)
"""The shares of the time limit between which a graded run on a busy machine is repeated alone."""


def evaluate(
    worker: Worker, launch: Launch, task: TaskType, test: TestData, mode: Mode = GRADED
) -> Evaluation:
    """The verdict of the solution `launch` on one test, with its output, time and memory.

    The task type runs the solution in the sandbox. If it ends well and within its limits, the
    task's checker rules on the output. A checker or an interactor that fails gives the verdict JE.
    A machine that lacks the resources for the run raises MachineFault.
    """
    return next(evaluate_each(worker, launch, task, [test], mode))


def evaluate_each(
    worker: Worker, launch: Launch, task: TaskType, tests: Sequence[TestData], mode: Mode
) -> Iterator[Evaluation]:
    """`evaluate` on each test, which is cheaper for many quick runs."""
    ticket = worker.machine.ticket_if_alone() if mode.retimes else None
    runs = task.run(worker, launch, tests, mode)
    for test in tests:
        run = next(runs)
        was_alone = ticket is not None and ticket == worker.machine.ticket_if_alone()
        if mode.retimes and not was_alone and _may_be_disturbed(run, launch.limits.time_ms):
            with worker.machine.alone():
                run = next(task.run(worker, launch, [test], mode))
        yield _checked(worker, task, test, run)


def _may_be_disturbed(run: Evaluation, limit_ms: int) -> bool:
    """Whether other work on the machine could have decided this run's verdict."""
    if run.stopped is Stop.WALL:
        return run.cpu_ms > run.wall_ms / 10
    return run.stopped is None and _NEAR_LIMIT[0] <= run.cpu_ms / limit_ms < _NEAR_LIMIT[1]


def _checked(worker: Worker, task: TaskType, test: TestData, run: Evaluation) -> Evaluation:
    """The run with the checker's ruling on its output, where one is due."""
    checker, verdict = task.checker, run.check.verdict
    if checker and verdict is Verdict.AC:
        return replace(run, check=checker.rule(worker, test, run.output))
    if checker and checker.rules_failed_runs and verdict.is_failed_run:
        # Some judges give points for what a run wrote before it crashed or was stopped.
        check = checker.rule(worker, test, run.output)
        is_fault = check.verdict is Verdict.JE
        return replace(run, check=check if is_fault else replace(run.check, share=check.share))
    return run
