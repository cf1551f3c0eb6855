"""What a new process is set up with before it becomes the program, and the limits among that."""

from __future__ import annotations

import os
import resource
import struct

from . import wire
from .libc import LINUX

LIMIT = struct.Struct("3q")
"""A resource, its soft limit and its hard limit."""

_MIB = 1 << 20
OPEN_FILES = 1024
_INHERITED = {
    kind: resource.getrlimit(kind)[1]
    for kind in (
        resource.RLIMIT_STACK,
        resource.RLIMIT_DATA,
        resource.RLIMIT_FSIZE,
        resource.RLIMIT_CPU,
        resource.RLIMIT_CORE,
        resource.RLIMIT_NOFILE,
    )
}
# The kernel refuses a thread whose stack is larger than the machine's memory.
_LARGEST_STACK_MIB = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _MIB * 3 // 4
CORES = os.cpu_count() or 1


class Setup:
    """`limits` is a row of `LIMIT`. Without `cores`, the program has those of its parent."""

    def __init__(self, argv: list[bytes], env: list[bytes], scratch: bytes, limits: bytes) -> None:
        self.argv = argv
        self.env = env
        self.scratch = scratch
        self.limits = limits
        self.cores: set[int] = set()


def most_tasks(job: wire.Job) -> int:
    """Processes and threads together. Runtimes size their thread pools by the machine."""
    return job["processes"] + 4 * CORES


def setup_for(job: wire.Job, scratch: bytes) -> Setup:
    return Setup(job["argv"], job["env"], scratch, _limits(job))


def _limits(job: wire.Job) -> bytes:
    """The supervisor enforces the bounds. Most of these only back it up from a distance."""
    # Above the memory bound, so that deep recursion is stopped as memory. Finite, because threads
    # take this size too, and fall back to a small one if it is unlimited.
    stack = min(job["memory_bytes"] // _MIB + 128, _LARGEST_STACK_MIB) * _MIB
    limits = [
        # Programs often raise their own stack limit, and must not fail for it.
        _limit(resource.RLIMIT_STACK, stack, None),
        # One byte more than the bound is the evidence that a file went past it.
        _limit(resource.RLIMIT_FSIZE, job["output_bytes"] + 1, 0),
        LIMIT.pack(resource.RLIMIT_CPU, *cpu_limit(job)),
        _limit(resource.RLIMIT_CORE, 0, 0),
        _limit(resource.RLIMIT_NOFILE, OPEN_FILES, 0),
    ]
    if LINUX and not job["reserves_address_space"]:
        # Every thread's stack counts as data, touched or not.
        limits.append(_limit(resource.RLIMIT_DATA, stack * (most_tasks(job) + 4) + (16 << 30), 0))
    return b"".join(limits)


def cpu_limit(job: wire.Job) -> tuple[int, int]:
    """The soft and the hard limit, in seconds."""
    return _within_inherited(resource.RLIMIT_CPU, job["cpu_ms"] // 1000 + 2, 1)


def _limit(kind: int, soft: int, room_to_raise: int | None) -> bytes:
    return LIMIT.pack(kind, *_within_inherited(kind, soft, room_to_raise))


def _within_inherited(kind: int, soft: int, room_to_raise: int | None) -> tuple[int, int]:
    ceiling = _INHERITED[kind]
    hard = ceiling if room_to_raise is None else soft + room_to_raise
    if ceiling == resource.RLIM_INFINITY:
        return soft, hard
    return min(soft, ceiling), min(hard, ceiling)
