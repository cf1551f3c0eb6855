"""The seccomp filter: which system calls a run may make, and which the supervisor decides.

Landlock guards the contents of files. This filter closes what Landlock leaves open: the network,
other processes, files' attributes, and memory or objects that no process is charged for.
"""

from __future__ import annotations

import ctypes
import errno
import os
import struct

from . import procfs
from .libc import LIBC, PR_SET_NO_NEW_PRIVS, call, prctl, signal, words
from .syscalls import AUDIT_ARCH, LAST_REVIEWED, NUMBER

_SET_MODE_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 8, 32
_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x45, 0x06
_ALLOW, _NOTIFY, _ERRNO = 0x7FFF0000, 0x7FC00000, 0x00050000
_DENY, _ABSENT, _PRETEND = _ERRNO | errno.EPERM, _ERRNO | errno.ENOSYS, _ERRNO
_NAMESPACE_FLAGS = 0x7E020000
_PR_SET_DUMPABLE = 4
_SHARED_ANONYMOUS = 0x21

_DENIED = """
    connect bind ptrace process_vm_readv process_vm_writev kcmp pidfd_getfd process_madvise
    process_mrelease ioprio_set migrate_pages move_pages truncate chown fchown lchown fchownat
    open_by_handle_at unshare setns bpf perf_event_open userfaultfd add_key request_key keyctl
    syslog sync syncfs inotify_add_watch fanotify_init utime utimes futimesat"""
# Libraries fall back on an older call when these are absent.
_REPORTED_ABSENT = """
    clone3 openat2 fchmodat2 pidfd_send_signal io_uring_setup io_uring_enter io_uring_register
    memfd_create memfd_secret shmget shmat shmctl semget semop semctl semtimedop msgget msgsnd
    msgrcv msgctl mq_open mq_unlink"""
_UNSUPPORTED = "fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
_ON_ITSELF_ONLY = "prlimit64 sched_setaffinity sched_setparam sched_setattr"
_REFERRED = "fork vfork chmod fchmod fchmodat utimensat link linkat unlink unlinkat"
SIGNAL_CALLS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")

Code = list[tuple[int, int, int, int]]


def is_available() -> bool:
    """A kernel with filters complains of the null pointer; one without, of the request."""
    if not NUMBER:
        return False
    try:
        call("syscall", NUMBER["seccomp"], _SET_MODE_FILTER, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT
    return False


def can_notify() -> bool:
    """Whether calls can be passed to a supervisor. Some container runtimes hold that place."""
    version = os.uname().release.split(".")[:2]
    if [int(part) for part in version if part.isdecimal()] < [5, 9]:  # the first to pass files
        return False
    # Answering takes reading the caller's memory, which a strict Yama forbids even to a parent.
    if int(procfs.read("/proc/sys/kernel/yama/ptrace_scope") or 0) > (1 if os.getuid() else 2):
        return False
    answers = []

    def attempt(_: object) -> None:  # a filter binds only the thread that installs it
        try:
            prctl(PR_SET_NO_NEW_PRIVS, 1)
            os.close(install(_assemble(_give(_ALLOW)), listen=True))
            answers.append(True)
        except OSError:
            return

    # Unlike Python's own join, this one leaves no thread that could hold a lock at a later fork.
    thread = ctypes.c_ulong()
    body = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(attempt)
    if LIBC.pthread_create(ctypes.byref(thread), None, body, None) == 0:
        LIBC.pthread_join(thread, None)
    return bool(answers)


def install(program: bytes, *, listen: bool) -> int:
    """Binds this thread and all that it starts. Returns the listener's descriptor, if asked."""
    code = ctypes.create_string_buffer(program)
    header = words(len(program) // 8, ctypes.addressof(code))
    if not listen:
        return call("syscall", NUMBER["seccomp"], _SET_MODE_FILTER, 0, header)
    try:
        flags = _NEW_LISTENER | _WAIT_KILLABLE
        return call("syscall", NUMBER["seccomp"], _SET_MODE_FILTER, flags, header)
    except OSError:  # before Linux 5.19
        return call("syscall", NUMBER["seccomp"], _SET_MODE_FILTER, _NEW_LISTENER, header)


def build(*, notify: bool, guard_signals: bool, password: int) -> bytes:
    """The filter. The launcher exempts its own clone and setpgid by `password` as argument 3."""
    refer = _NOTIFY if notify else _ALLOW
    low, high = password & 0xFFFFFFFF, password >> 32
    exempt = _when(3, low, [(_LOAD, 0, 0, 44), *_if(_IF_EQUAL, high, _give(_ALLOW))])
    rules: dict[str, Code] = {}
    for names, code in (
        (_DENIED, _give(_DENY)),
        (_REPORTED_ABSENT, _give(_ABSENT)),
        (_UNSUPPORTED, _give(_ERRNO | errno.EOPNOTSUPP)),
        (_ON_ITSELF_ONLY, _when(0, 0, _give(_ALLOW)) + _give(_DENY)),
        (_REFERRED, _give(refer)),
        (" ".join(SIGNAL_CALLS), _give(refer if guard_signals else _ALLOW)),
    ):
        rules |= dict.fromkeys(names.split(), code)
    stream_pair = _when(1, 1, _give(_ALLOW), mask=0xF) + _when(1, 5, _give(_ALLOW), mask=0xF)
    set_owner, set_owner_ex, set_lease = 8, 15, 1024
    rules |= {
        "socket": _give(_ERRNO | errno.EACCES),
        # A datagram pair could still send to any named socket.
        "socketpair": _when(0, 1, stream_pair) + _give(_DENY),
        # No process leaves the run's group, so one signal ends them all at once.
        "setsid": _give(_PRETEND),
        "setpgid": exempt + _give(_PRETEND),
        "clone": [
            *exempt,
            _argument(0),
            *_if(_IF_ANY_BIT, _NAMESPACE_FLAGS, _give(_DENY)),
            *_give(refer),
        ],
        # A process that is not dumpable would hide its open files from the supervisor.
        "prctl": _when(0, _PR_SET_DUMPABLE, _give(_PRETEND)) + _give(_ALLOW),
        "rt_sigaction": _when(0, signal.SIGCHLD, _give(refer)) + _give(_ALLOW),
        # Mono and Free Pascal set each new thread's policy by its id, and fail if they cannot.
        "sched_setscheduler": _when(0, 0, _give(_ALLOW)) + _give(_PRETEND),
        "setpriority": _when(0, 0, _when(1, 0, _give(_ALLOW))) + _give(_DENY),
        # A file's owner gets its signals, and a lease stalls whoever opens the file.
        "fcntl": [
            *_when(1, set_owner, _give(_DENY)),
            *_when(1, set_owner_ex, _give(_DENY)),
            *_when(1, set_lease, _give(_DENY)),
            *_give(_ALLOW),
        ],
        # Only the terminal family, which has FIONREAD and FIONBIO, and never typing for the user.
        "ioctl": [
            *_when(1, 0x5412, _give(_DENY)),
            *_when(1, 0x5400, _give(_ALLOW), mask=0xFF00),
            *_give(_ERRNO | errno.ENOTTY),
        ],
        "mmap": _when(3, _SHARED_ANONYMOUS, _give(refer), mask=_SHARED_ANONYMOUS) + _give(_ALLOW),
        "open": _open_rule(1, refer),
        "openat": _open_rule(2, refer),
    }
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, AUDIT_ARCH), *_give(_ABSENT), (_LOAD, 0, 0, 0)]
    program += _if(_IF_ABOVE, LAST_REVIEWED, _give(_ABSENT))
    for name, code in reversed(rules.items()):  # the most frequent calls first
        if name in NUMBER:
            program += _if(_IF_EQUAL, NUMBER[name], code)
    return _assemble(program + _give(_ALLOW))


def _open_rule(flags: int, refer: int) -> Code:
    """Early Landlock lets a read-only open truncate. Read-write opens may be for /dev/shm."""
    return [
        *_when(flags, os.O_TRUNC, _give(_DENY), mask=os.O_TRUNC | os.O_ACCMODE),
        *_when(flags, os.O_TRUNC | os.O_ACCMODE, _give(_DENY), mask=os.O_TRUNC | os.O_ACCMODE),
        *_when(flags, os.O_RDWR, _give(refer), mask=os.O_ACCMODE),
        *_give(_ALLOW),
    ]


def _give(action: int) -> Code:
    return [(_RETURN, 0, 0, action)]


def _argument(index: int) -> tuple[int, int, int, int]:
    """Loads the low half, which is all that the kernel reads of an int."""
    return (_LOAD, 0, 0, 16 + 8 * index)


def _if(test: int, value: int, then: Code) -> Code:
    return [(test, 0, len(then), value), *then]


def _when(index: int, value: int, then: Code, mask: int = 0xFFFFFFFF) -> Code:
    return [_argument(index), (_AND, 0, 0, mask), *_if(_IF_EQUAL, value, then)]


def _assemble(code: Code) -> bytes:
    return b"".join([struct.pack("HBBI", *instruction) for instruction in code])
