"""The supervisor's end of the launcher, `../launcher.c`, whose opening comment explains it.

It is the fast way to start a program: forking Python costs as much as a tiny program's whole run,
and so does installing a seccomp filter.
"""

from __future__ import annotations

import _socket
import os
import struct

from . import landlock, wire
from .confine import LIMIT, Setup
from .forker import Ended, Forker, Started
from .libc import memory_file, signal, words
from .run_folder import RunFolder

_START, _SERIES, _REAP = range(3)
_ORDER, _REPLY = struct.Struct("17q"), struct.Struct("9q")  # `struct order` and `struct reply`
_CHECK_US = 100_000
_MOST_CHECKS = 600
_LOST = "the launcher of the sandbox's supervisor was stopped or killed"


class Launcher:
    """A running launcher. Raises OSError or Failure if `program` does not work as one."""

    def __init__(self, program: bytes, forker: Forker, password: int, bell: int) -> None:
        self._password = password
        self._passed_back: list[int] = []
        self._socket, theirs = _socket.socketpair()
        self._socket.setsockopt(_socket.SOL_SOCKET, _socket.SO_RCVTIMEO, words(0, _CHECK_US))
        with open(memory_file(), "wb", buffering=0) as file:
            wire.write_all(file.fileno(), program)
            setup = Setup([b"/proc/self/fd/%d" % file.fileno(), b"harness-launcher"], [], b"/", b"")
            started = forker.start(setup, (theirs.fileno(), bell, 2), None)
        theirs.close()
        self.pid, self.listener = started.pid, started.listener
        try:
            self.wait(-1, os.WNOHANG)
        except wire.Failure:
            self.close()
            raise

    def start(
        self, setup: Setup, streams: tuple[int, ...], ruleset: int | None, patience_ms: int = 0
    ) -> Started:
        """Like `Forker.start`. A program that ends within `patience_ms` comes back as ended."""
        return self._started(self._order(_START, setup, [*streams], ruleset, patience_ms))

    def run_series(
        self,
        setup: Setup,
        job: wire.Job,
        place: RunFolder,
        ruleset: int | None,
        patience_ms: int,
        inputs: list[bytes],
    ) -> tuple[list[wire.QuickReply], tuple[Started, float, int, int] | None]:
        """Runs on each input, for as long as runs are brief, end well and leave nothing.

        Returns those runs. If it stopped at another, also that one with its age in seconds and the
        pipes of its stdout and stderr.
        """
        assert place.input_fd is not None
        most = job["cpu_ms"] * 1000, job["memory_bytes"] // 1024, job["output_bytes"]
        reply = self._order(
            _SERIES, setup, [place.input_fd], ruleset, patience_ms, place.input, inputs, most
        )
        results, at = self._receive(reply[-1]), 0
        finished: list[wire.QuickReply] = []
        while at < len(results):
            cpu_us, peak_kib, wall_us, size = _REPLY.unpack_from(results, at)[5:]
            at += _REPLY.size + size
            finished.append(
                (results[at - size : at], cpu_us / 1000, wall_us / 1000, peak_kib, None)
            )
        if not self._passed_back:
            return finished, None
        (output, errors), self._passed_back = self._passed_back, []
        return finished, (self._started(reply), reply[-2] / 1e6, output, errors)

    def wait(self, target: int, options: int) -> Ended | None:
        """Like `Forker.wait`, for the launcher's children."""
        return _ended(self._ask(words(_REAP, 0, target, options).ljust(_ORDER.size, b"\0"), []))

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)

    def _order(
        self,
        kind: int,
        setup: Setup,
        fds: list[int],
        ruleset: int | None,
        patience_ms: int,
        input_path: bytes = b"",
        inputs: list[bytes] | tuple[()] = (),
        most: tuple[int, int, int] = (0, 0, 0),
    ) -> tuple[int, ...]:
        places = []
        for fd in (ruleset, self.listener):
            places.append(0 if fd is None else len(fds))
            fds += [] if fd is None else [fd]
        mask = _mask(setup.cores) if setup.cores else b""
        texts = [setup.scratch, input_path, *setup.argv, *setup.env, b"".join(inputs)]
        sizes = struct.pack(f"{len(inputs)}q", *map(len, inputs))
        body = setup.limits + mask + sizes + b"\0".join(texts)
        order = _ORDER.pack(
            *(kind, len(body), 0, 0),
            *(len(setup.limits) // LIMIT.size, len(mask), len(inputs)),
            *(len(setup.argv), len(setup.env), *places, landlock.OWN_PROC_RIGHTS, self._password),
            *(0 if self.listener is None else patience_ms, *most),
        )
        return self._ask(order + body, fds)

    def _started(self, reply: tuple[int, ...]) -> Started:
        return Started(self, *reply[:3], ended=_ended(reply))

    def _ask(self, order: bytes, fds: list[int]) -> tuple[int, ...]:
        try:
            sent = self._socket.sendmsg([order], wire.rights(fds))
            if sent < len(order):  # a signal came between two parts of a long order
                self._socket.sendall(order[sent:])
        except ConnectionError:
            raise wire.Failure(_LOST) from None
        return _REPLY.unpack(self._receive(_REPLY.size))

    def _receive(self, size: int) -> bytes:
        received, checks = b"", 0
        while len(received) < size:
            try:
                data, fds = wire.receive_with_rights(self._socket, size - len(received))
            except BlockingIOError:
                checks += 1
                changes = os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT
                if checks < _MOST_CHECKS and not os.waitid(os.P_PID, self.pid, changes):
                    continue
                raise wire.Failure(_LOST) from None
            if not data:
                raise wire.Failure(_LOST)
            received += data
            self._passed_back += fds
        return received


def _ended(reply: tuple[int, ...]) -> Ended | None:
    pid, status, cpu_us, peak_kib = reply[3:7]
    return (pid, status, cpu_us / 1000, peak_kib) if pid else None


def _mask(cores: set[int]) -> bytes:
    return words(sum([1 << core for core in cores]), size=8 * (max(cores) // 64 + 1))
