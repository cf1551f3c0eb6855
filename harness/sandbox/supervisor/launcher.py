"""Two ways to start a program after a list of C calls that confine it.

`Forker` is the portable one: fork, make the calls, exec. Forking Python costs as much as a tiny
program's whole run, and so does compiling a seccomp filter.

`Launcher` avoids both. It is a process that installs the filter once and then starts each program
by vfork. It is copied from the supervisor early, because a program's `ru_maxrss` starts from the
size of whatever spawned it. No Python may run in a vfork child, so the supervisor lays the calls
out in shared memory as a chain of `makecontext` contexts, and the C library itself walks the chain.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import select
import struct

from . import seccomp
from .libc import LIBC, LINUX, PR_SET_PDEATHSIG, SIGKILL, call, drop_privileges, prctl, words
from .syscalls import NUMBER

Step = tuple[str, *tuple[int | bytes, ...]]
"""A C function's name and its arguments. Bytes are passed by address."""

_CLONE_VM, _CLONE_FILES, _CLONE_VFORK, _CLONE_PARENT, _SIGCHLD = 0x100, 0x400, 0x4000, 0x8000, 17
_SLOTS = 32
_CONTEXT_BYTES, _SLOT_BYTES = 8 << 10, 32 << 10  # a slot is a ucontext_t and then its stack
_DATA_BYTES = 16 << 20  # more than any kernel takes as arguments; only what is touched counts
_PATIENCE_MS = 60_000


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
                _become_ordinary()
                for step in steps:
                    call(*step)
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


class Launcher:
    """Starts programs by vfork, from a process that shares the supervisor's descriptors."""

    def __init__(self, program: bytes | None, password: int, *, listen: bool) -> None:
        self.password = password
        self._memory = mmap.mmap(-1, _SLOTS * _SLOT_BYTES + _DATA_BYTES)
        self._base = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self._end = 0
        self._errno = ctypes.CFUNCTYPE(ctypes.c_long)(("__errno_location", LIBC))()
        self._functions: dict[str, int] = {}
        self._makecontext = LIBC["makecontext"]
        self._makecontext.argtypes = [ctypes.c_long] * 9
        for slot in range(_SLOTS):
            context = self._base + slot * _SLOT_BYTES
            call("getcontext", context)
            # uc_link and uc_stack, which lie at the same place on x86_64 and aarch64
            links = (context + _SLOT_BYTES, context + _CONTEXT_BYTES, 0, _SLOT_BYTES // 2)
            struct.pack_into("4Q", self._memory, slot * _SLOT_BYTES + 8, *links)
        orders, self._order = os.pipe()
        self._answers, answer = os.pipe()
        self._poller = select.poll()
        self._poller.register(self._answers, select.POLLIN)
        parent = os.getpid()
        self.pid = call("syscall", NUMBER["clone"], _CLONE_FILES | _SIGCHLD, 0, 0, 0, 0)
        if self.pid == 0:
            try:
                _become_ordinary()
                prctl(PR_SET_PDEATHSIG, SIGKILL)
                if os.getppid() == parent:
                    listener = seccomp.install(program, listen=listen) if program else 0
                    os.write(answer, words(listener, size=4))
                    self._serve(orders, answer)
            except OSError as error:
                os.write(answer, words(-(error.errno or 1), size=4))
            finally:
                os._exit(1)
        self.listener = self._answer() or None

    def _serve(self, orders: int, answer: int) -> None:
        flags = _CLONE_VM | _CLONE_VFORK | _CLONE_PARENT | _SIGCHLD
        stack = self._base + _SLOTS * _SLOT_BYTES
        values = (self._address("setcontext"), stack, flags, self._base, 0, *[self.password] * 2)
        arguments = [ctypes.c_long(value) for value in values]
        _forget_touched_code()
        while os.read(orders, 1):
            pid = LIBC.clone(*arguments)
            os.write(answer, struct.pack("i", pid if pid > 0 else -ctypes.get_errno()))

    def start(self, steps: list[Step], argv: list[bytes], env: list[bytes]) -> Started:
        self._end = _SLOTS * _SLOT_BYTES
        exec_errno = self._place(bytes(8))
        arguments = [self._place(word) for word in argv]
        argv_address = self._place(words(*arguments, 0))
        env_address = self._place(words(*[self._place(entry) for entry in env], 0))
        # A chain cannot branch. So errno, which is zero unless a step failed, is copied over the
        # null pointer that ends the environment: execve then refuses to start the program.
        setup_errno = env_address + 8 * len(env)
        chain: list[Step] = [
            ("memset", self._errno, 0, 4),
            *steps,
            ("memcpy", setup_errno, self._errno, 4),
            ("execve", arguments[0], argv_address, env_address),
            ("memcpy", exec_errno, self._errno, 4),
            ("_exit", 127),
        ]
        assert len(chain) < _SLOTS
        context = self._base
        for step in chain:
            values = [each if isinstance(each, int) else self._place(each) for each in step[1:]]
            values += [0] * (6 - len(values))
            self._makecontext(context, self._address(step[0]), 6, *values)
            context += _SLOT_BYTES
        os.write(self._order, b"!")
        pid = self._answer()
        return Started(
            pid, *(ctypes.c_int.from_address(a).value for a in (setup_errno, exec_errno))
        )

    def close(self) -> None:
        os.kill(self.pid, SIGKILL)
        os.waitpid(self.pid, 0)

    def _place(self, data: bytes) -> int:
        """Copies `data` and a NUL into shared memory, and returns its address."""
        start = self._end
        self._memory[start : start + len(data) + 1] = data + b"\0"
        self._end += (len(data) + 8) & ~7
        return self._base + start

    def _address(self, function: str) -> int:
        if function not in self._functions:
            self._functions[function] = ctypes.cast(LIBC[function], ctypes.c_void_p).value or 0
        return self._functions[function]

    def _answer(self) -> int:
        for _ in range(_PATIENCE_MS // 100):
            if self._poller.poll(100):
                (value,) = struct.unpack("i", os.read(self._answers, 4))
                if value < 0:
                    raise OSError(-value, f"cannot start a process: {os.strerror(-value)}")
                return int(value)
            if os.waitid(os.P_PID, self.pid, os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT):
                break
        raise OSError("the launcher has stopped answering")


def _become_ordinary() -> None:
    """Sheds what a program must not inherit: Python's ignored signals, and root's powers."""
    for number in range(1, 32):
        LIBC.signal(number, None)
    if LINUX:
        drop_privileges()
        _write_setting("oom_score_adj", b"1000")


def _forget_touched_code() -> None:
    """Drops the library pages that only the set-up needed, and the peak size that they made."""
    try:
        with open("/proc/self/maps", "rb") as maps:
            regions = [line.split() for line in maps]
    except OSError:
        return
    for region in regions:
        if region[1] == b"r-xp" and region[-1].startswith(b"/"):
            start, end = (int(address, 16) for address in region[0].split(b"-"))
            LIBC.madvise(ctypes.c_long(start), ctypes.c_long(end - start), mmap.MADV_DONTNEED)
    _write_setting("clear_refs", b"5")


def _write_setting(name: str, value: bytes) -> None:
    try:
        with open(f"/proc/self/{name}", "wb", buffering=0) as setting:
            setting.write(value)
    except OSError:
        return
