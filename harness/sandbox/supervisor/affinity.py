"""Keeps a supervisor and what starts its runs on one core, for a series of very brief runs.

They only ever take turns, and left alone the scheduler wakes each on another core. A run starts
on that core too, but gets all the others back before its program starts. A series needs seccomp
notification, so this runs only on Linux.
"""

from __future__ import annotations

import os

from .libc import LIBC


def pin(pids: list[int]) -> set[int]:
    """Pins these processes and this one to its core. Returns the cores to go back to, if any."""
    cores = os.sched_getaffinity(0)
    if len(cores) == 1 or not allow(0, {LIBC.sched_getcpu()}):
        return set()
    core = os.sched_getaffinity(0)
    for pid in pids:
        allow(pid, core)
    return cores


def unpin(pids: list[int], cores: set[int]) -> None:
    for pid in (0, *pids) if cores else ():
        allow(pid, cores)


def allow(pid: int, cores: set[int]) -> bool:
    try:
        os.sched_setaffinity(pid, cores)
    except (OSError, ValueError):  # it has ended, or this system does not let it be moved
        return False
    return True
