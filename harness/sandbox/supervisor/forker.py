"""The portable way to start a program: fork, confine, exec.

It starts the launcher and the fork servers, and every run where there is no launcher.
"""

from __future__ import annotations

import _socket
import ctypes
import os
import struct
import sys

from . import landlock, seccomp, wire
from .confine import LIMIT, Setup
from .libc import LIBC, LINUX, PR_SET_PDEATHSIG, call, drop_privileges, prctl, signal, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .launcher import Launcher

Ended = tuple[int, int, float, int]
"""A process that has been reaped: its id, its wait status, its CPU ms and its peak KiB."""

_MAXRSS_PER_KIB = 1024 if sys.platform == "darwin" else 1
_ERRNOS = struct.Struct("2i")


class Started:
    """A new child of `parent`. With an `exec_errno` it has exited and never ran.

    A `listener` brings the notifications of a seccomp filter that was installed for it.
    """

    def __init__(
        self,
        parent: Forker | Launcher,
        pid: int,
        setup_errno: int = 0,
        exec_errno: int = 0,
        *,
        ended: Ended | None = None,
        listener: int | None = None,
    ) -> None:
        if setup_errno:
            if pid > 0 and not ended:
                parent.wait(pid, 0)
            verb = "confine" if pid > 0 else "start"
            raise OSError(setup_errno, f"cannot {verb} a run: {os.strerror(setup_errno)}")
        self.parent = parent
        self.pid = pid
        self.exec_errno = exec_errno
        self.ended = ended
        self.listener = listener


class Forker:
    """Starts programs as children of this process, each under the seccomp filter `program`."""

    def __init__(self, program: bytes | None, *, listen: bool) -> None:
        self.pid = os.getpid()
        self._filter = program
        self._listens = listen

    def start(self, setup: Setup, streams: tuple[int, ...], ruleset: int | None) -> Started:
        """`streams` become the program's descriptors from 0 up. `ruleset` is Landlock's."""
        reports, report = _socket.socketpair()
        vectors = [(ctypes.c_char_p * (len(each) + 1))(*each) for each in (setup.argv, setup.env)]
        pid = os.fork()
        if pid == 0:
            try:
                _become_ordinary()
                self._confine(setup, streams, ruleset, report)
                LIBC.execve(setup.argv[0], *vectors)
                report.send(_ERRNOS.pack(0, ctypes.get_errno()))
            except OSError as error:
                report.send(_ERRNOS.pack(error.errno, 0))
            finally:
                os._exit(127)
        report.close()
        errnos, listener = (0, 0), None
        while (message := wire.receive_with_rights(reports, _ERRNOS.size))[0]:
            errnos = _ERRNOS.unpack(message[0])
            listener = message[1][0] if message[1] else listener
        reports.close()
        return Started(self, pid, *errnos, listener=listener)

    def wait(self, target: int, options: int) -> Ended | None:
        """Reaps one child, as `os.wait4` does. None if there is none, or none has ended."""
        try:
            pid, status, used = os.wait4(target, options)
        except ChildProcessError:
            return None
        cpu_ms = (used.ru_utime + used.ru_stime) * 1000
        return (pid, status, cpu_ms, used.ru_maxrss // _MAXRSS_PER_KIB) if pid else None

    def _confine(
        self, setup: Setup, streams: tuple[int, ...], ruleset: int | None, report: _socket.socket
    ) -> None:
        """`confine` in `../launcher.c` takes the same steps, but has inherited its filter."""
        if LINUX:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.setpgid(0, 0)
        os.chdir(setup.scratch)
        if setup.cores:
            os.sched_setaffinity(0, setup.cores)
        if ruleset is not None:
            landlock.restrict_self(ruleset)
        if self._filter:
            listener = seccomp.install(self._filter, listen=self._listens)
            report.sendmsg([_ERRNOS.pack(0, 0)], wire.rights([listener] if self._listens else []))
        for target, fd in enumerate(streams):
            os.dup2(fd, target)
        # Last, since this process may hold more descriptors than a run may.
        for kind, soft, hard in LIMIT.iter_unpack(setup.limits):
            try:
                call("setrlimit", kind, words(soft, hard))
            except OSError:
                if LINUX:  # macOS refuses limits that it says it allows
                    raise


def _become_ordinary() -> None:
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
