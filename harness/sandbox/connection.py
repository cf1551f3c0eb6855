"""The harness's end of one supervisor process: starts it, talks to it and clears up after it."""

from __future__ import annotations

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.model.errors import JudgeError
from harness.sandbox.launcher_build import launcher_program
from harness.sandbox.report import disabled_features
from harness.sandbox.supervisor import folders, procfs, wire
from harness.sandbox.supervisor.syscalls import NUMBER

# The package is imported under its own short name, so that nothing else of the harness loads.
# Bytecode that `ulimit -f` cut short would be kept, and fail every later start.
_BOOT = """\
import resource, sys
sys.dont_write_bytecode = resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY
sys.path.append(sys.argv[1])
import supervisor.main
supervisor.main.main()
"""
_HEALTH_CHECK_MS = 500
_EXIT_PATIENCE_S = 20


class Connection:
    """A running supervisor. It makes `folder`, and removes it when the connection ends.

    It inherits the descriptors in `pipes`.
    """

    def __init__(self, folder: Path, pipes: tuple[int, ...] = ()) -> None:
        self._folder = os.fsencode(folder)
        try:
            # In a session of its own it outlives a Ctrl-C for long enough to clear up.
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _BOOT, str(Path(__file__).parent)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                pass_fds=pipes,
                cwd="/",
                env={k: v for k, v in os.environ.items() if k.endswith("LD_LIBRARY_PATH")},
                start_new_session=True,
            )
        except OSError as error:
            raise JudgeError(f"cannot start the sandbox's supervisor: {error}") from None
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._poller = _poller_for(self)
        disabled = disabled_features()
        try:  # The supervisor loads its code while the launcher is built.
            greeting: wire.Greeting = {
                "folder": self._folder,
                "disabled": disabled,
                "harness_pid": os.getpid(),
                "inherited": pipes,
                "launcher": launcher_program() if NUMBER and "launcher" not in disabled else b"",
            }
            self.send(greeting)
        except BaseException:
            self.close()
            raise

    def ask(self, order: wire.Order | wire.QuickOrder, *partners: Connection) -> Any:
        self.send(order)
        return self.reply(*partners)

    def send(self, order: wire.Greeting | wire.Order | wire.QuickOrder) -> None:
        with suppress(BrokenPipeError):  # the reply or its absence says why
            wire.send(self._requests.fileno(), order)

    def reply(self, *partners: Connection) -> Any:
        """Waits for it. Raises JudgeError if this supervisor or a partner ends first."""
        poller = _poller_for(self, *partners) if partners else self._poller
        while not (ready := poller.poll(_HEALTH_CHECK_MS)):
            if self._is_stopped():
                self._process.kill()
        reply = wire.receive(ready[0][0])
        if reply is None:
            raise JudgeError("the sandbox's supervisor was killed during a run")
        if isinstance(reply, str):
            raise JudgeError(reply)
        return reply

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def interrupt(self) -> None:
        """Makes the supervisor end its run and exit. Safe from any thread."""
        self._process.terminate()

    def close(self) -> None:
        """Returns when the supervisor, its runs and its folder are gone."""
        self._requests.close()
        self.interrupt()
        self._process.send_signal(signal.SIGCONT)
        while self._poller.poll(_EXIT_PATIENCE_S * 1000):
            if not self._replies.read(wire.PIPE_BYTES):
                break
        else:
            self._process.kill()
        self._replies.close()
        if self._process.wait() != 0:
            self._kill_orphans()
        folders.discard(self._folder)

    def _is_stopped(self) -> bool:
        process = procfs.process(self._process.pid)
        return process is not None and process.state == b"T"

    def _kill_orphans(self) -> None:
        """Kills what a dead supervisor left: its session, and whatever has its runs' TMPDIR."""
        deadline = time.monotonic() + _EXIT_PATIENCE_S
        while time.monotonic() < deadline:
            orphans = [pid for pid in procfs.pids() if self._is_orphan(pid)]
            if not orphans:
                return
            for pid in orphans:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)

    def _is_orphan(self, pid: int) -> bool:
        process = procfs.process(pid)
        if process is None or (process.state == b"Z" and process.threads == 1):
            return False
        if process.session == self._process.pid:
            return True
        return b"\0TMPDIR=%s/" % self._folder in b"\0" + procfs.read(f"/proc/{pid}/environ")


def _poller_for(*connections: Connection) -> select.poll:
    poller = select.poll()
    for connection in connections:
        poller.register(connection._replies, select.POLLIN)
    return poller
