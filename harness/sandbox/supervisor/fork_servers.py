"""The supervisor's end of a fork server (`../python_server.py`): starts it, and asks for copies.

The server is confined like a run, but may read every program. A copy adds the ruleset of its own
run, which also puts the server out of its reach. Both are children of the supervisor itself, since
only its parent can give a copy a process group.
"""

from __future__ import annotations

import _socket
import os
import resource
import select

from . import confine, landlock, wire
from .forker import Started
from .libc import signal
from .loop import Loop, Streams
from .run_folder import RunFolder

_FORK_TIMEOUT_S = 60
_NEVER_MS = 10**12
_START_MS = 30_000


class ServerGone(Exception):
    """The server has gone, and the run has not begun."""


class ForkServer:
    """One server, for one command line and one set of bounds. It may have failed to start."""

    def __init__(self, loop: Loop, job: wire.Job, place: RunFolder) -> None:
        self._loop = loop
        self._calls, calls = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._orders, self._inbox = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._answers = select.poll()
        self._answers.register(self._calls, select.POLLIN)
        # Its CPU time grows with every copy, so only the wall bounds its start.
        job = {**job, "cpu_ms": _NEVER_MS, "wall_ms": _START_MS}
        # Python fits its streams to the kind of file, so these are of the kinds that runs get.
        output, stdout = os.pipe()
        stdin = os.open(place.input, os.O_RDONLY)
        more = calls.fileno(), self._inbox.fileno()
        self._run = run = loop.start(job, place, stdin, stdout, more=more)
        calls.close()
        loop.read_into(output, run.admit_output)
        loop.watch(self._calls.fileno(), select.POLLIN, lambda: None)
        while run.ended_at is None and not self._answers.poll(0):
            loop.step()
        loop.unwatch(self._calls.fileno())
        self.is_ready = run.ended_at is None and self._calls.recv(16) == b"0"
        loop.servers.add(run.group.leader)
        loop.detach()
        # A copy would not repeat what an import printed, nor have the threads that it started.
        if run.output_bytes or sum(each.threads for each in run.group.members()) > 1:
            self.is_ready = False
        if not self.is_ready:
            self.close()

    def start_copy(
        self,
        job: wire.Job,
        streams: Streams,
        compiled: int,
        ruleset: int | None,
        cores: set[int],
    ) -> Started:
        """Starts `job`, whose `argv` is a script and its arguments. Raises ServerGone.

        The copy has `cores`, or else the server's.
        """
        pid = self._fork()
        try:
            os.setpgid(pid, pid)
            resource.prlimit(pid, resource.RLIMIT_CPU, confine.cpu_limit(job))
            if cores:
                os.sched_setaffinity(pid, cores)
            fds = [*streams, compiled]
            if ruleset is not None:
                landlock.add_process(ruleset, pid)
                fds.append(ruleset)
            self._orders.sendmsg([b"\0".join(job["argv"])], wire.rights(fds))
        except OSError:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            raise ServerGone from None
        return Started(self._loop.forker, pid)

    def withdraw_order(self) -> None:
        """A copy that was killed before it read its order must not leave that to the next one."""
        try:
            self._inbox.recv(1, _socket.MSG_DONTWAIT)
        except BlockingIOError:
            return

    def _fork(self) -> int:
        try:
            self._calls.send(b"!")
            if not self._loop.await_server(
                self._calls.fileno(), self._run.group.leader, _FORK_TIMEOUT_S
            ):
                raise ServerGone
            pid = int(self._calls.recv(16))
        except (OSError, ValueError):
            raise ServerGone from None
        if pid <= 0:
            raise ServerGone
        return pid

    def close(self) -> None:
        self.is_ready = False
        self._calls.close()
        self._orders.close()
        self._inbox.close()
        # A copy that still waits for its order is in the server's group.
        self._run.group.may_have_children = True
        self._run.group.other_groups = self._loop.servers - {self._run.group.leader}
        self._run.stop()
        self._loop.servers.discard(self._run.group.leader)
