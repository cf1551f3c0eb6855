"""Runs a program on many small inputs as cheaply as possible, for searches.

A quick run's time leaves out the interpreter's start, so it is never a graded time.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harness.checking.runs import bounds_for
from harness.execution.tools import failure_of
from harness.languages import Program
from harness.model.limits import Limits
from harness.model.results import Check, Verdict

if TYPE_CHECKING:
    from harness.execution.worker import Worker


@dataclass(frozen=True)
class Quick:
    """A quick run. `failure` is the TLE, MLE, OLE or RE that a cold run would get, if any."""

    failure: Check | None
    output: bytes
    cpu_ms: float
    memory_kib: int


class QuickRunner:
    """One worker's quick runs."""

    def __init__(self, worker: Worker, folder: Path) -> None:
        self._worker = worker
        self._given = folder / "input"

    def run(
        self,
        program: Program,
        limits: Limits,
        given: bytes,
        *,
        arguments: Sequence[str] = (),
        input_name: str | None = None,
        output_name: str | None = None,
    ) -> Quick:
        """Stops at the time limit. Raises CompileFailed or MissingToolchain."""
        built, sandbox = self._worker.build(program), self._worker.sandbox
        bounds = bounds_for(limits, cap=1)
        self._given.write_bytes(given)
        if input_name:
            request = built.request(bounds, arguments=arguments, files={input_name: self._given})
        else:
            request = built.request(bounds, arguments=arguments, stdin=self._given)
        run = sandbox.run(request)
        output = sandbox.produced(output_name) if output_name else sandbox.stdout
        failure = failure_of(built, run, limits)
        if not failure and not output:
            failure = Check(Verdict.WA, message=f"wrote no file {output_name}")
        return Quick(failure, output.read_bytes() if output else b"", run.cpu_ms, run.memory_kib)
