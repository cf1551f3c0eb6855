"""Runs a program on many small inputs as cheaply as possible.

For a search, a run may start as a copy of a running interpreter, so its time is never a graded one.
A `series` starts each run anew, and only spares it the sandbox's set-up and round trip.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from harness.checking.runs import bounds_for, no_output_file
from harness.execution.runs import Evaluation, Launch, failure_of
from harness.execution.test_files import bytes_of
from harness.languages import Build, Program
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.sandbox import Measurement, QuickRun, Sandbox

_MOST_PLANS = 64
_AHEAD_BYTES = 16 << 10


class QuickRunner:
    """One worker's quick runs. They use its sandbox, and end with it."""

    def __init__(self, sandbox: Sandbox, build: Callable[[Program], Build]) -> None:
        self._sandbox = sandbox
        self._build = build
        self._planned = lru_cache(_MOST_PLANS)(self._plan)
        self._planned_series = lru_cache(_MOST_PLANS)(self._plan_series)

    def run(
        self,
        launch: Launch,
        inputs: Sequence[bytes],
        arguments: Sequence[str] = (),
        cpu_cap: float = 1,
    ) -> Iterator[Evaluation]:
        """Runs on each input. Small ones go to the sandbox together, and may run ahead."""
        built, plan = self._planned(launch, cpu_cap)
        start = 0
        while start < len(inputs):
            end, room = start + 1, 0 if launch.output_name else _AHEAD_BYTES
            while end < len(inputs) and (room := room - len(inputs[end])) > 0:
                end += 1
            runs = self._sandbox.run_quickly(plan, inputs[start:end], arguments)
            yield from [self._evaluation(run, built, launch) for run in runs]
            start += len(runs)

    def series(self, launch: Launch, inputs: Sequence[bytes]) -> Iterator[Evaluation]:
        """Graded runs on small inputs. They run ahead, up to the first that is not brief."""
        built, plan = self._planned_series(launch)
        while inputs:
            runs = self._sandbox.run_quickly(plan, inputs)
            inputs = inputs[len(runs) :]
            # The next use of the sandbox replaces its file, and may come before that run's turn.
            outputs = [bytes_of(run.output) for run in runs]
            for run, output in zip(runs, outputs, strict=True):
                measured = run.measurement or _clean_end(run)
                yield Evaluation.of(measured, failure_of(built, measured, launch.limits), output)

    def _evaluation(self, run: QuickRun, built: Build, launch: Launch) -> Evaluation:
        output, measured = bytes_of(run.output), run.measurement
        failure = failure_of(built, measured, launch.limits) if measured else None
        if not failure and run.cpu_ms > launch.limits.time_ms:
            failure = Check(Verdict.TLE)
        if launch.output_name:
            path = self._sandbox.produced(launch.output_name)
            output = path.read_bytes() if path else b""
            if not failure and not path:
                failure = no_output_file(launch.output_name, has_printed=bool(run.output))
        stopped = measured.stopped if measured else None
        return Evaluation(failure or ACCEPTED, output, run.cpu_ms, run.memory_kib, stopped)

    def _plan(self, launch: Launch, cpu_cap: float) -> tuple[Build, bytes]:
        built = self._build(launch.program)
        request = built.request(bounds_for(launch.limits, cap=cpu_cap))
        server = launch.program.language.fork_server(built.built)
        return built, self._sandbox.plan(request, launch.input_name, server)

    def _plan_series(self, launch: Launch) -> tuple[Build, bytes]:
        built = self._build(launch.program)
        return built, self._sandbox.plan(built.request(bounds_for(launch.limits)))


def _clean_end(run: QuickRun) -> Measurement:
    """The measurement that the sandbox leaves out for a brief run that ended well."""
    used = math.ceil(run.cpu_ms), round(run.wall_ms), run.memory_kib, len(bytes_of(run.output))
    return Measurement(*used, 0, None, None, b"", b"")
