"""CMS's communication task in full: a manager talks through FIFOs with a solution's processes.

They all run at once, each in a sandbox of its own. Only a package has this type. With one process
that uses stdin and stdout, the manager is an ordinary interactor.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from harness.checking.protocols import Call, ruling
from harness.checking.runs import bounds_for
from harness.execution.problem_tools import ProblemTools
from harness.execution.runs import Evaluation, Launch, Mode, failure_of
from harness.execution.task_types.base import TaskType
from harness.execution.task_types.interactive import decide
from harness.execution.test_files import TestData, on_disk
from harness.execution.tools import Tool, jury_limits, reply_of
from harness.execution.worker import Worker
from harness.model.checkers import Arguments
from harness.model.verdicts import Check, Verdict
from harness.problem.definition import Command
from harness.sandbox import Measurement, Request, Sandbox
from harness.sandbox.client import Service

_SCORE = "harness-score"
# It says that its folder is there, and waits until the FIFOs are in it.
_MANAGER_SCRIPT = f'echo; read go; exec "$@" <input.txt >{_SCORE}'
_FIFO_SCRIPT = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
_WAITING_MS = 2000
_CHUNK_BYTES = 1 << 16


class Communication(TaskType, frozen=True):
    """Each process has the memory limit, and together they have the time limit.

    A process gets the paths to read and to write if it `opens_fifos`, and then its number from 0 if
    there are several.
    """

    manager: Tool | None = None
    processes: int = 1
    opens_fifos: bool = False
    jury_time_ms: int = 0

    has_answers = False
    has_interactor = True

    @classmethod
    def for_subtask(cls, tools: ProblemTools, arguments: Arguments) -> Self:
        source, time_ms = tools.problem.interactor, tools.problem.jury_time_ms
        assert isinstance(source, Command)
        return cls(None, tools.tool(source), source.processes, source.opens_fifos, time_ms)

    def run(
        self, worker: Worker, launch: Launch, tests: Sequence[TestData], mode: Mode
    ) -> Iterator[Evaluation]:
        for test in tests:
            with on_disk(worker.store, test.input) as (given,):
                evaluation = self._run_test(worker, launch, given, mode)
            yield evaluation

    def _run_test(self, worker: Worker, launch: Launch, given: Path, mode: Mode) -> Evaluation:
        tool, limits, built = self.manager, launch.limits, worker.build(launch.program)
        assert tool is not None
        bounds = bounds_for(limits, cap=mode.cpu_cap, waiting_ms=_WAITING_MS + limits.time_ms)
        requests = []
        for number in range(self.processes):
            words = ["/dev/fd/3", "/dev/fd/4"] * self.opens_fifos
            words += [str(number)] * (self.processes > 1)
            request = built.request(bounds, arguments=words)
            requests.append(_in_shell(request, _FIFO_SCRIPT) if self.opens_fifos else request)
        fifos = [f"{way}{number}" for number in range(self.processes) for way in ("from", "to")]
        own_limits = jury_limits(self.jury_time_ms)
        own = tool.request(worker, Call(tuple(fifos), files={"input.txt": given}), own_limits, ())
        own = replace(own, bounds=replace(own.bounds, wall_ms=own.bounds.wall_ms + bounds.wall_ms))
        managed, runs = _communicate(worker, _in_shell(own, _MANAGER_SCRIPT), requests)

        score = worker.jury_sandbox.produced(_SCORE)
        reply = reply_of(worker.jury_sandbox, managed, score.read_bytes() if score else b"")
        ruled = ruling(tool.protocol, reply, None)
        if managed.stopped and (overrun := failure_of(tool.build(worker), managed, own_limits)):
            ruled = Check(Verdict.JE, message=f"{overrun.verdict}: {overrun.message}")
        failed = (run for run in runs if failure_of(built, run, limits))
        together = replace(
            next(failed, runs[-1]),
            cpu_ms=sum(run.cpu_ms for run in runs),
            memory_kib=max(run.memory_kib for run in runs),
        )
        failure = failure_of(built, together, limits)
        return Evaluation.of(together, decide(tool.blamed(ruled, "manager"), failure, True), b"")


def _in_shell(request: Request, script: str) -> Request:
    argv = ("/bin/sh", "-c", script, "sh", *request.argv)
    return replace(request, argv=argv, readable=(*request.readable, Path(request.argv[0])))


def _communicate(
    worker: Worker, manager: Request, processes: Sequence[Request]
) -> tuple[Measurement, list[Measurement]]:
    """Runs them all to their ends. Threads carry the bytes, as no sandbox sees the others."""
    with ExitStack() as pipes, ThreadPoolExecutor(4 * len(processes)) as pool, ExitStack() as boxes:
        boxes.callback(worker.sandbox.close)
        further = [boxes.enter_context(Sandbox(worker.hidden)) for _ in processes[1:]]
        managing = pipes.enter_context(closing(worker.jury_sandbox.start(manager)))
        managing.replies.readline()
        services = [
            pipes.enter_context(closing(sandbox.start(request)))
            for sandbox, request in zip((worker.sandbox, *further), processes, strict=True)
        ]
        with ExitStack() as fifos:
            for number, service in enumerate(services):
                up, down = (worker.jury_sandbox.scratch / f"{x}{number}" for x in ("from", "to"))
                pool.submit(_carry_up, service, fifos.enter_context(_fifo(up, os.O_WRONLY, pool)))
                pool.submit(
                    _carry_down, fifos.enter_context(_fifo(down, os.O_RDONLY, pool)), service
                )
            managing.end_input()
            managed = managing.wait()
        return managed, [service.wait() for service in services]


@contextmanager
def _fifo(path: Path, flags: int, pool: ThreadPoolExecutor) -> Iterator[Future[int]]:
    """Makes a FIFO, and gives our end once the manager has opened its own, or has ended.

    We open it by a second name, which the manager cannot replace with a link.
    """
    with tempfile.TemporaryDirectory() as folder:
        os.mkfifo(own := Path(folder, "fifo"))
        os.link(own, path)
        opened = pool.submit(os.open, own, flags)
        try:
            yield opened
        finally:
            own.chmod(0o600)
            both_ends = os.open(own, os.O_RDWR)
            wait([opened])
            os.close(both_ends)


def _carry_up(process: Service, fifo: Future[int]) -> None:
    with suppress(BrokenPipeError), open(fifo.result(), "wb") as sink:
        while chunk := process.replies.read1(_CHUNK_BYTES):
            sink.write(chunk)
            sink.flush()
    process.replies.close()


def _carry_down(fifo: Future[int], process: Service) -> None:
    """A process that has stopped reading does not make the manager fail."""
    with open(fifo.result(), "rb", 0) as source:
        while chunk := source.read(_CHUNK_BYTES):
            with suppress(BrokenPipeError):
                process.send(chunk)
    process.end_input()
