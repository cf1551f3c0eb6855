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

# `struct order` and `struct reply`
_ORDER, _REPLY = struct.Struct("12q"), struct.Struct("7q")
_CHECK_US = 100_000
_MOST_CHECKS = 600


class Launcher:
    """A running launcher. Raises OSError or Failure if `program` does not work as one."""

    def __init__(self, program: bytes, forker: Forker, password: int, bell: int) -> None:
        self._password = password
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
        fds = [*streams] if ruleset is None else [*streams, ruleset]
        if self.listener is None:
            patience_ms = 0
        elif patience_ms:
            fds.append(self.listener)
        mask = _mask(setup.cores) if setup.cores else b""
        body = setup.limits + mask + b"\0".join([setup.scratch, *setup.argv, *setup.env, b""])
        order = _ORDER.pack(
            *(
                0,
                0,
                len(body),
                len(setup.limits) // LIMIT.size,
                len(mask),
                len(setup.argv),
                len(setup.env),
            ),
            *(len(streams), ruleset is not None, landlock.OWN_PROC_RIGHTS),
            *(self._password, patience_ms),
        )
        reply = self._ask(order + body, fds)
        return Started(self, *reply[:3], ended=_ended(reply))

    def wait(self, target: int, options: int) -> Ended | None:
        """Like `Forker.wait`, for the launcher's children."""
        return _ended(self._ask(words(target, options).ljust(_ORDER.size, b"\0"), []))

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)

    def _ask(self, order: bytes, fds: list[int]) -> tuple[int, ...]:
        try:
            sent = self._socket.sendmsg([order], wire.rights(fds))
            if sent < len(order):  # a signal came between two parts of a long order
                self._socket.sendall(order[sent:])
            for _ in range(_MOST_CHECKS):
                try:
                    return _REPLY.unpack(self._socket.recv(_REPLY.size))
                except BlockingIOError:
                    changes = os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT
                    if os.waitid(os.P_PID, self.pid, changes):
                        break
        except (ConnectionError, struct.error):
            pass
        raise wire.Failure("the launcher of the sandbox's supervisor was stopped or killed")


def _ended(reply: tuple[int, ...]) -> Ended | None:
    pid, status, cpu_us, peak_kib = reply[3:]
    return (pid, status, cpu_us / 1000, peak_kib) if pid else None


def _mask(cores: set[int]) -> bytes:
    return words(sum([1 << core for core in cores]), size=8 * (max(cores) // 64 + 1))
