"""The portable way to start a program: fork, make the calls that confine it, exec."""

from __future__ import annotations

import ctypes
import os
import struct

from . import seccomp
from .libc import LIBC, LINUX, call, drop_privileges

Step = tuple[str, *tuple[int | bytes, ...]]
"""A C function's name and its arguments. Bytes are passed by address."""


class Started:
    """A new child of the supervisor. With an `exec_errno` it has exited and never ran."""

    def __init__(self, pid: int, setup_errno: int, exec_errno: int) -> None:
        if setup_errno:
            os.waitpid(pid, 0)
            raise OSError(setup_errno, f"cannot confine a run: {os.strerror(setup_errno)}")
        self.pid = pid
        self.exec_errno = exec_errno


class Forker:
    """Starts programs by fork."""

    pid = None
    listener = None
    password = 0

    def __init__(self, program: bytes | None) -> None:
        self._filter = program

    def start(self, steps: list[Step], argv: list[bytes], env: list[bytes]) -> Started:
        errors, report = os.pipe()
        vectors = [(ctypes.c_char_p * (len(each) + 1))(*each) for each in (argv, env)]
        pid = os.fork()
        if pid == 0:
            try:
                become_ordinary()
                for step in steps:
                    _make(step)
                if self._filter:
                    seccomp.install(self._filter, listen=False)
                LIBC.execve(argv[0], *vectors)
                os.write(report, struct.pack("ii", 0, ctypes.get_errno()))
            except OSError as error:
                os.write(report, struct.pack("ii", error.errno, 0))
            finally:
                os._exit(127)
        os.close(report)
        outcome = os.read(errors, 8) or bytes(8)
        os.close(errors)
        return Started(pid, *struct.unpack("ii", outcome))

    def close(self) -> None:
        """There is nothing to end."""


def _make(step: Step) -> None:
    try:
        call(*step)
    except OSError:
        if LINUX or step[0] != "setrlimit":  # macOS refuses limits that it says it allows
            raise


def become_ordinary() -> None:
    """Sheds what a program must not inherit: Python's ignored signals, and root's powers."""
    for number in range(1, 32):
        LIBC.signal(number, None)
    if LINUX:
        drop_privileges()
        try:
            with open("/proc/self/oom_score_adj", "wb", buffering=0) as setting:
                setting.write(b"1000")  # if memory runs out, runs are the first to go
        except OSError:
            return
