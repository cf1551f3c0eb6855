"""A submission is its outputs, one for each test. A program may still stand in for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.execution.runs import Evaluation, Launch, Mode
from harness.execution.task_types.batch import Batch
from harness.execution.test_files import TestData
from harness.execution.worker import Worker
from harness.model.verdicts import ACCEPTED, Check


class OutputOnly(Batch, frozen=True):
    takes_outputs = True

    def run(
        self, worker: Worker, launch: Launch, tests: Sequence[TestData], mode: Mode
    ) -> Iterator[Evaluation]:
        if not launch.outputs:
            return super().run(worker, launch, tests, mode)
        ((_, output),) = launch.outputs  # as `Launch.on` leaves them
        if isinstance(output, Check):
            return iter([Evaluation(output, b"", 0, 0)] * len(tests))
        size = worker.store.size_of(output)
        return iter(
            [Evaluation(ACCEPTED, worker.store.path(output), 0, 0, output_bytes=size)] * len(tests)
        )
