"""The usual task: the solution reads an input and writes an output."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from harness.checking.runs import bounds_for, no_output_file
from harness.execution.runs import Evaluation, Launch, Mode, failure_of
from harness.execution.task_types.base import TaskType
from harness.execution.test_files import TestData, bytes_of, on_disk, size_of
from harness.execution.worker import Worker

_MOST_SPELLINGS = 8
_SERIES_INPUT_BYTES = 16 << 10


class Batch(TaskType, frozen=True):
    def run(
        self, worker: Worker, launch: Launch, tests: Sequence[TestData], mode: Mode
    ) -> Iterator[Evaluation]:
        if mode.is_quick and not launch.allows_streams:
            inputs = [bytes_of(test.input) for test in tests]
            return worker.quick.run(launch, inputs, cpu_cap=mode.cpu_cap)
        if not mode.is_quick and _suit_a_series(launch, tests):
            return worker.quick.series(launch, [bytes_of(test.input) for test in tests])
        runs = (_run_afresh(worker, launch, test, mode) for test in tests)
        # A quick run's output must outlast the next run.
        return (replace(x, output=bytes_of(x.output)) for x in runs) if mode.is_quick else runs


def _suit_a_series(launch: Launch, tests: Sequence[TestData]) -> bool:
    """Whether these are small runs that use no file."""
    return (
        len(tests) > 1
        and not (launch.input_name or launch.output_name or launch.program.data)
        and all(size_of(test.input) <= _SERIES_INPUT_BYTES for test in tests)
    )


def _run_afresh(worker: Worker, launch: Launch, test: TestData, mode: Mode) -> Evaluation:
    """Starts the program in the worker's sandbox, and waits until it ends or passes a limit."""
    built, sandbox = worker.build(launch.program), worker.sandbox
    bounds = bounds_for(launch.limits, cap=mode.cpu_cap)
    with on_disk(worker.store, test.input) as (given,):
        files = dict.fromkeys(_spellings(worker, launch, launch.input_name), given)
        stdin = given if launch.allows_streams or not files else None
        run = sandbox.run(built.request(bounds, stdin=stdin, files=files))
    written = filter(None, map(sandbox.produced, _spellings(worker, launch, launch.output_name)))
    output = max(
        written, key=os.path.getsize, default=None if launch.output_name else sandbox.stdout
    )
    if launch.allows_streams and not (output and output.stat().st_size):
        output = sandbox.stdout
    if launch.output_name and output:
        run = replace(run, output_bytes=max(run.output_bytes, output.stat().st_size))
    failure = failure_of(built, run, launch.limits)
    if launch.output_name and not (failure or output):
        failure = no_output_file(launch.output_name, has_printed=run.output_bytes > 0)
    return Evaluation.of(run, failure, output or b"")


def _spellings(worker: Worker, launch: Launch, name: str | None) -> list[str]:
    """The names under which a run may use a file of the problem's.

    Where streams are allowed too, the file has each case that the sources spell its parts in, since
    a program from Windows may open SUM.INP as `"sum.inp"` or as `TASK ".inp"`.
    """
    program = launch.program
    if not (name and launch.allows_streams and program.language.is_source):
        return [name] if name else []
    paths = (
        worker.store.path(digest) for file, digest in program.files if file not in program.spare
    )
    text = b" ".join(path.read_bytes() for path in paths).decode(errors="replace")
    stems, suffixes = (
        sorted({*re.findall(rf"(?i){re.escape(part)}\b", text)}) if part else [""]
        for part in os.path.splitext(name)
    )
    names = [name, *(stem + suffix for stem in stems for suffix in suffixes)]
    return [*dict.fromkeys(names)][:_MOST_SPELLINGS]
