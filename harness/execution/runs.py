"""What goes into running a solution, and what comes of it."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from harness.checking.runs import CPU_CAP, bounds_for, run_failure
from harness.execution.test_files import Content
from harness.languages import Build, Program
from harness.model.limits import Limits
from harness.model.verdicts import ACCEPTED, Check
from harness.sandbox import Measurement, Stop
from harness.sandbox.shortages import check_shortage, suspect_ulimits


class Launch(Struct, frozen=True):
    """A solution, with its limits and the names of its files where it uses no standard streams.

    If it `allows_streams`, it gets its input both ways, and its output is what it wrote to the
    file, or else what it printed. Quick runs use the files alone.

    A submission that is its `outputs` runs nothing. They go by the tests' names, and each is a
    file's digest, or the verdict of a test that has no file to check.
    """

    program: Program
    limits: Limits
    input_name: str | None = None
    output_name: str | None = None
    allows_streams: bool = False
    outputs: tuple[tuple[str, str | Check], ...] = ()

    def on(self, test: str) -> Launch:
        """The same with no more than it needs on the test of this name."""
        return replace(self, outputs=tuple(one for one in self.outputs if one[0] == test))

    def within(self, time_ms: int) -> Launch:
        """The same under another time limit."""
        return replace(self, limits=replace(self.limits, time_ms=time_ms))


class Mode(Struct, frozen=True):
    """How carefully to run.

    A run is stopped at `cpu_cap` times its time limit. With `retimes`, one that ends near the limit
    while other jobs ran is repeated alone. One that `is_quick` may start as a copy of a running
    interpreter, so its time is never a graded one.
    """

    cpu_cap: float = 1
    retimes: bool = False
    is_quick: bool = False


GRADED = Mode(CPU_CAP, retimes=True)
"""For a verdict. The run goes on past its limit, so that a TLE can say how far over it was."""
FRESH = Mode()
"""For a trusted solution's answer."""
QUICK = Mode(is_quick=True)
"""For the many small inputs of a search."""


class Evaluation(Struct, frozen=True):
    """A solution's verdict on a test, and what it used.

    An `output` that is a file lasts until the worker's next run. A quick run sets only the first
    five fields.
    """

    check: Check
    output: Content
    cpu_ms: float
    memory_kib: int
    stopped: Stop | None = None
    wall_ms: int = 0
    output_bytes: int = 0
    stderr: bytes = b""
    transcript: bytes | None = None

    @staticmethod
    def of(
        run: Measurement, check: Check | None, output: Content, transcript: bytes | None = None
    ) -> Evaluation:
        """From what the sandbox measured. Without a `check`, the run is AC so far."""
        used = run.cpu_ms, run.memory_kib, run.stopped, run.wall_ms, run.output_bytes
        return Evaluation(check or ACCEPTED, output, *used, run.stderr_tail, transcript)


def failure_of(built: Build, run: Measurement, limits: Limits) -> Check | None:
    """The verdict of a run that crashed or passed a limit, or None if it ended well.

    Raises MachineFault if this machine gave it less than its limits.
    """
    bounds = bounds_for(limits, cap=1)
    check_shortage(run, bounds, (run.stderr_head + run.stderr_tail).decode(errors="replace"))
    report = ""
    if run.exit_code != 0:
        report = f"{built.crash_report(run)}\n{suspect_ulimits(run, bounds)}"
    out_of_memory = built.out_of_memory(run, limits.memory_bytes)
    return run_failure(run, limits, out_of_memory=out_of_memory, report=report)
