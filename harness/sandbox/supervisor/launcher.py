"""The fast way to start a program, which also leaves its peak memory true.

Forking Python costs as much as a tiny program's whole run, and so does compiling a seccomp filter.
A program's `ru_maxrss` also starts from the size of whatever spawned it.

The launcher is a copy of the supervisor that installs the filter once, throws Python's memory away
and from then on runs only `chain`s. For each program it makes one round: vfork, answer, wait. The
child is the supervisor's, and runs a chain of its own that ends in execve.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import select
import struct

from . import seccomp
from .chain import SLOTS, Chains
from .forker import Started, Step, become_ordinary
from .libc import LIBC, PR_SET_PDEATHSIG, SIGCHLD, SIGKILL, call, prctl, words
from .syscalls import NUMBER

_CLONE_VM, _CLONE_FILES, _CLONE_VFORK, _CLONE_PARENT = 0x100, 0x400, 0x4000, 0x8000
_CLONE_PARENT_SETTID = 0x100000
_SPAWN = _CLONE_VM | _CLONE_VFORK | _CLONE_PARENT | _CLONE_PARENT_SETTID | SIGCHLD

# There are two rounds of three slots, so that one can be written while the other is waiting.
_ROUNDS, _CHILD, _OPENING, _SPARE = (0, 3), 6, 40, SLOTS - 1
_LARGE_BYTES = 400 << 10  # above the size of any of the C library's own data
_NEAR_ERRNO_BYTES = 64 << 10
_PATIENCE_MS = 60_000


class Launcher:
    """Starts programs by vfork, from a process that shares the supervisor's descriptors."""

    def __init__(self, program: bytes | None, password: int, *, listen: bool) -> None:
        self.password = password
        self._chains = Chains()
        self._chains.link(_ROUNDS[1] + 2, _ROUNDS[0])
        self._rounds_made = 0
        self._orders, self._order = os.pipe()
        self._answers, self._answer = os.pipe()
        self._poller = select.poll()
        self._poller.register(self._answers, select.POLLIN)
        self._child_pid = ctypes.c_int.from_address(self._chains.context(_SPARE))
        self._round = self._round_steps()
        parent = os.getpid()
        self.pid = call("syscall", NUMBER["clone"], _CLONE_FILES | SIGCHLD, 0, 0, 0, 0)
        if self.pid == 0:
            try:
                become_ordinary()
                prctl(PR_SET_PDEATHSIG, SIGKILL)
                if os.getppid() == parent:
                    self._leave_python(program, listen=listen)
            except OSError as error:
                os.write(self._answer, words(-(error.errno or 1), size=4))
            finally:
                os._exit(1)
        if (listener := self._receive()) < 0:
            raise OSError(-listener, f"cannot confine runs: {os.strerror(-listener)}")
        self.listener = listener or None

    def _leave_python(self, program: bytes | None, *, listen: bool) -> None:
        opening = _shrinking_steps(self._chains.errno)
        listener = seccomp.install(program, listen=listen) if program else 0
        opening += [("write", self._answer, words(listener, size=4), 4), self._round[-1]]
        self._chains.link(_OPENING + len(opening) - 1, _ROUNDS[0])
        self._chains.write(_OPENING, opening)
        LIBC.setcontext(ctypes.c_long(self._chains.context(_OPENING)))

    def _round_steps(self) -> list[Step]:
        chains = self._chains
        entry, stack = chains.function("setcontext"), chains.context(_SPARE + 1)
        pid = ctypes.addressof(self._child_pid)
        # The last two arguments change places between architectures, and the filter reads one.
        passwords = (self.password, self.password)
        return [
            ("clone", entry, stack, _SPAWN, chains.context(_CHILD), pid, *passwords),
            ("write", self._answer, chains.errno, 4),  # which the child shared until its exec
            ("read", self._orders, pid + 8, 1),
        ]

    def start(self, steps: list[Step], argv: list[bytes], env: list[bytes]) -> Started:
        chains = self._chains
        chains.make_room()
        self._child_pid.value = 0
        argv_address, env_address = chains.place_vector(argv), chains.place_vector(env)
        # A chain cannot branch. So errno, which is zero unless a step failed, is copied over the
        # null pointer that ends the environment: execve then refuses to start the program.
        setup_errno = env_address + 8 * len(env)
        child: list[Step] = [
            ("memset", chains.errno, 0, 4),
            *steps,
            ("memcpy", setup_errno, chains.errno, 4),
            ("execve", argv[0], argv_address, env_address),
            ("_exit", 127),
        ]
        chains.write(_CHILD, child)
        chains.write(_ROUNDS[self._rounds_made % 2], self._round)
        self._rounds_made += 1
        os.write(self._order, b"!")
        errno = self._receive()
        if not self._child_pid.value:
            raise OSError(errno, f"cannot start a process: {os.strerror(errno)}")
        return Started(self._child_pid.value, chains.integer_at(setup_errno), errno)

    def close(self) -> None:
        os.kill(self.pid, SIGKILL)
        os.waitpid(self.pid, 0)

    def _receive(self) -> int:
        for _ in range(_PATIENCE_MS // 100):
            if self._poller.poll(100):
                return int(struct.unpack("i", os.read(self._answers, 4))[0])
            if os.waitid(os.P_PID, self.pid, os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT):
                break
        raise OSError("the launcher has stopped answering")


def _shrinking_steps(errno: int) -> list[Step]:
    """Drops every large private mapping but the thread's own data, and then the recorded peak."""
    try:
        with open("/proc/self/maps", "rb") as maps:
            regions = [line.split() for line in maps]
        peak = os.open("/proc/self/clear_refs", os.O_WRONLY)
    except OSError:
        return []
    kept = (errno - _NEAR_ERRNO_BYTES) & -mmap.PAGESIZE
    spans = []
    for region in regions:
        start, end = (int(address, 16) for address in region[0].split(b"-"))
        if region[1].endswith(b"p") and end - start > _LARGE_BYTES:
            spans += [(start, min(end, kept)), (max(start, kept + 2 * _NEAR_ERRNO_BYTES), end)]
    steps: list[Step] = [
        ("madvise", start, end - start, mmap.MADV_DONTNEED) for start, end in spans if start < end
    ]
    return [*steps[: SLOTS - _OPENING - 8], ("write", peak, b"5", 1), ("close", peak)]
