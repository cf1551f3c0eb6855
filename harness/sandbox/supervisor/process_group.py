"""All the processes of one run: finds them, adds up what they use, and ends them."""

from __future__ import annotations

import os

from . import procfs
from .features import Features
from .forker import Ended, Started
from .libc import signal
from .procfs import Process

_SHARED_NOISE_KIB = 256 << 10
_NOTABLE_GROWTH = 1.02


class ProcessGroup:
    """A program, which leads a process group, and its descendants.

    Under seccomp none can leave the group. Without it they are traced by parentage, and an orphan
    is taken for a member unless it is in one of the `other_groups`. `helpers` are the launcher
    and the fork servers.
    """

    def __init__(self, started: Started, found: Features, helpers: set[int]) -> None:
        self.leader = started.pid
        self._parent = started.parent
        self.status: int | None = None
        self.is_counted = found.notify  # it must ask for each new process
        self.may_have_children = not found.notify
        self.other_groups: set[int] = set()
        self.cpu_ms = 0.0
        self.peak_kib = 0
        self._found = found
        self._outsiders = {*helpers, os.getpid()}
        self._reaped_cpu_ms = 0.0
        self._previous_cpu_ms = 0.0
        self._seen_cpu_ms: dict[tuple[int, int], float] = {}
        self._mapped_shared_kib = self._shared_before_kib = 0
        self._collect(started.ended)

    def members(self) -> list[Process]:
        """The processes that are alive, oldest first."""
        if not self._found.proc:
            return []
        if not self.may_have_children:
            pids = [self.leader]
        elif self._found.seccomp:
            pids = [pid for pid in procfs.pids() if group_of(pid) == self.leader]
        else:
            return self._descendants()
        return _read_all(pids)

    def _descendants(self) -> list[Process]:
        listed = procfs.pids()
        self._outsiders.intersection_update(listed)
        parents = {self._parent.pid}
        members = []
        for process in _read_all([pid for pid in listed if pid not in self._outsiders]):
            if process.group == self.leader or (
                process.parent in parents and process.group not in self.other_groups
            ):
                parents.add(process.pid)
                members.append(process)
            elif process.parent == 0 or process.parent in self._outsiders:
                self._outsiders.add(process.pid)
        return members

    def measure(self, members: list[Process], bound_kib: int) -> None:
        """Raises `cpu_ms` and `peak_kib` to what the members show now."""
        for process in members:
            self._seen_cpu_ms[process.pid, process.started] = process.own_cpu_ms
        # A child that is reaped between two readings shows twice, so a sum must hold twice. One
        # whose parent ignores SIGCHLD is charged to nobody, and counts as it was last seen.
        now = self._reaped_cpu_ms + sum(p.own_cpu_ms + p.reaped_cpu_ms for p in members)
        confirmed, self._previous_cpu_ms = min(now, self._previous_cpu_ms), now
        self.cpu_ms = max(self.cpu_ms, confirmed, sum(self._seen_cpu_ms.values()))

        sizes = [process.resident_kib for process in members]
        self.peak_kib = max([self.peak_kib, *sizes])
        # Reading shares walks each process's page tables, so it is done only when they can matter.
        notable_kib = min(self.peak_kib * _NOTABLE_GROWTH, bound_kib)
        if sum(sizes) > notable_kib and _joint_kib(members, exact=False) > notable_kib:
            first = _joint_kib(members)
            if first > self.peak_kib:  # Shares shift while they are read, so it must hold twice.
                self.peak_kib = max(self.peak_kib, min(first, _joint_kib(self.members())))

        if self._mapped_shared_kib > max(self.peak_kib, _SHARED_NOISE_KIB):
            grown = _machine_shared_kib() - self._shared_before_kib - _SHARED_NOISE_KIB
            self.peak_kib = max(self.peak_kib, min(grown, self._mapped_shared_kib))

    def note_shared_mapping(self, size_bytes: int) -> None:
        """Pages of a shared mapping can be dropped from every process and still take memory.

        Only the machine's total shows them. So a run is charged for that total's growth, up to what
        it has mapped, and only for growth well above what other programs are likely to cause.
        """
        if not self._mapped_shared_kib:
            self._shared_before_kib = _machine_shared_kib()
        self._mapped_shared_kib += size_bytes // 1024 + 1

    def reap(self) -> None:
        """Collects the leader and orphans that have ended."""
        if self.status is None:
            self._wait(self.leader, os.WNOHANG)
        while self.may_have_children and self._wait(-self.leader, os.WNOHANG):
            pass

    def end(self) -> None:
        """Returns when every member is dead and reaped."""
        if self.may_have_children or self.status is None:
            _kill(-self.leader)
        if self.status is None:
            _kill(self.leader)
            self._wait(self.leader, 0)
        while not self._found.seccomp and (members := self.members()):
            for process in members:
                _kill(process.pid)
                if process.group not in self.other_groups and process.session != os.getpid():
                    _kill(-process.group)
            for process in members:
                self._wait(process.pid, 0)
        while self.may_have_children and self._wait(-self.leader, 0):
            pass

    def _wait(self, target: int, options: int) -> bool:
        return self._collect(self._parent.wait(target, options))

    def _collect(self, ended: Ended | None) -> bool:
        if ended is None:
            return False
        pid, status, cpu_ms, peak_kib = ended
        if pid == self.leader:
            self.status = status
        self._reaped_cpu_ms += cpu_ms
        self.cpu_ms = max(self.cpu_ms, self._reaped_cpu_ms)
        self.peak_kib = max(self.peak_kib, peak_kib)
        return True


def group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def _read_all(pids: list[int]) -> list[Process]:
    processes = [process for pid in pids if (process := procfs.process(pid))]
    return sorted(processes, key=lambda process: process.started)


def _joint_kib(members: list[Process], *, exact: bool = True) -> int:
    """Resident memory, with a page that several members share counted once.

    Unless it is `exact`, that is so only for libraries, and the sum can be too high.
    """
    by_pid = {process.pid: process for process in members}
    total = libraries = 0
    for process in members:
        parent = by_pid.get(process.parent)
        if parent and parent.state == b"D" and parent.layout == process.layout:
            continue  # between vfork and exec it lives in its parent's memory
        status = procfs.sizes_kib(f"{process.folder}/status")
        shares = procfs.sizes_kib(f"{process.folder}/smaps_rollup") if exact else {}
        if b"Pss_Anon" in shares:
            total += shares[b"Pss_Anon"] + shares[b"Pss_Shmem"]
            libraries = max(libraries, status.get(b"RssFile", 0))
        elif not exact and b"RssAnon" in status:
            total += status[b"RssAnon"] + status[b"RssShmem"]
            libraries = max(libraries, status[b"RssFile"])
        else:  # an old kernel, or a process that has made itself unreadable
            total += shares.get(b"Pss", status.get(b"VmRSS", 0))
    return total + libraries


def _machine_shared_kib() -> int:
    return procfs.sizes_kib("/proc/meminfo").get(b"Shmem", 0)


def _kill(target: int) -> None:
    try:
        os.kill(target, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return
