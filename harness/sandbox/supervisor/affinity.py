"""Keeps a supervisor and what starts its runs on one core, for a series of very brief runs.

They only ever take turns. Left alone, the scheduler wakes each on another core, and at a
millisecond a run that costs a fifth of the rate.
"""

from __future__ import annotations

import os

from .libc import LIBC, LINUX


def gather(pids: list[int]) -> set[int]:
    """Moves them to this process's core, and holds all there. Returns the cores to go back to."""
    if not LINUX:
        return set()
    cores = os.sched_getaffinity(0)
    allow(pids, {LIBC.sched_getcpu()})
    return cores


def allow(pids: list[int], cores: set[int]) -> None:
    for pid in (0, *pids) if cores else ():
        try:
            os.sched_setaffinity(pid, cores)
        except (OSError, ValueError):  # it has ended, or this system does not let it be moved
            continue
