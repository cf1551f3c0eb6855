"""A worker's Python process, where authors' code can hang, print or exit without harm.

The process serves one task at a time and lives until it fails. Its parent is a watchdog, which
kills it and what it started once the lifeline, a pipe that only the harness writes to, closes.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import select
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Protocol, TypeVar, cast

from harness.checking.runs import killed_by
from harness.execution.loading import Loader
from harness.model.errors import Cancelled, JudgeError, Place
from harness.model.limits import format_duration

_Result = TypeVar("_Result", covariant=True)
_START = (
    "import sys; sys.path[:] = sys.argv[4:]; import harness.execution.host_process as p; p.main()"
)
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # the order of a set of strings is the same on every run
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


class Task(Protocol[_Result]):
    """Picklable work for the host. `author` is the role and file of the author's code in it."""

    @property
    def author(self) -> tuple[str, str] | None: ...

    def run(self, loader: Loader) -> _Result: ...


class Host:
    """Starts on first use, and again after a failure."""

    def __init__(self, folder: Path, files: Path) -> None:
        self._folders = folder, files
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline: int | None = None
        self._cancelled = False
        self._lock = threading.Lock()

    def call(self, task: Task[_Result], time_ms: int) -> _Result:
        """The task's result or its exception. `time_ms` bounds tasks that run authors' code."""
        process = self._process or self._start()
        requests, replies = cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout)
        try:
            pickle.dump(task, requests)
            requests.flush()
            if self._has_replied(replies, time_ms if task.author else None):
                succeeded, value = pickle.load(replies)
                if not succeeded:
                    raise value
                return cast("_Result", value)
            self.close()
            fault = f"did not finish in {format_duration(time_ms)} (`limits.jury_time`)"
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self.close()
            code = process.returncode
            fault = f"was {killed_by(code - 128)}" if code > 128 else f"exited with code {code}"
        if self._cancelled:
            raise Cancelled
        role, file = task.author or ("worker process", None)
        raise JudgeError(f"the {role} {fault}", Place(file))

    @staticmethod
    def _has_replied(replies: IO[bytes], time_ms: int | None) -> bool:
        poller = select.poll()
        poller.register(replies, select.POLLIN)
        if time_ms is None:
            return bool(poller.poll())
        # Counted in short steps, so that a suspended laptop or Ctrl-Z uses up none of the time.
        while time_ms > 0:
            began = time.monotonic()
            if poller.poll(min(time_ms, 500)):
                return True
            time_ms -= max(1, min(round((time.monotonic() - began) * 1000), 500))
        return False

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._cancelled:
                raise Cancelled
            self._folders[0].mkdir(exist_ok=True)
            watched, self._lifeline = os.pipe()
            paths = [os.path.abspath(path) for path in sys.path]
            arguments = [str(watched), *map(str, self._folders), *paths]
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    pass_fds=[watched],
                    env=os.environ | _SETTINGS,
                    start_new_session=True,
                )
            finally:
                os.close(watched)
            # It says when it is ready, so that its start-up is not charged to an author.
            cast("IO[bytes]", self._process.stdout).read(1)
            return self._process

    def cancel(self) -> None:
        """From any thread: ends the current task, and refuses later ones."""
        self._cancelled = True
        self._cut_lifeline()

    def _cut_lifeline(self) -> None:
        with self._lock:
            if self._lifeline is not None:
                # A byte, since a process that the caller forked may hold this end too.
                with contextlib.suppress(BrokenPipeError):
                    os.write(self._lifeline, b".")
                os.close(self._lifeline)
                self._lifeline = None

    def close(self) -> None:
        self._cut_lifeline()
        if self._process:
            process, self._process = self._process, None
            with contextlib.suppress(BrokenPipeError), process:
                process.wait()
