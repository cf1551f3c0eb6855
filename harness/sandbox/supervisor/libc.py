"""Calls into the C library, for what Python's own modules do not offer."""

from __future__ import annotations

import ctypes
import os
import sys

from .syscalls import NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signal
else:
    import _signal as signal  # noqa: F401  (`signal` loads `enum`, a quarter of our start)

LIBC = ctypes.CDLL(None, use_errno=True)
LINUX = sys.platform == "linux"
O_PATH: int = getattr(os, "O_PATH", 0)

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38


def call(function: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char]) -> int:
    """Calls a function that returns an int. Raises OSError when that is -1."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(LIBC, function)(*words)
    if result == -1:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def prctl(option: int, value: int) -> None:
    call("prctl", option, value, 0, 0, 0)


def words(*values: int, size: int = 8) -> bytes:
    """A C struct of integers of one size."""
    return b"".join([value.to_bytes(size, sys.byteorder, signed=value < 0) for value in values])


def memory_file() -> int:
    """A file with no name. Some builds of Python have no `os.memfd_create`."""
    close_on_exec = 1
    return call("syscall", NUMBER["memfd_create"], b"harness", close_on_exec)


def drop_privileges() -> None:
    """Gives up every capability for good: not even root gets them back by starting a program."""
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    version_3 = 0x20080522
    call("capset", words(version_3, 0, size=4), bytes(24))
