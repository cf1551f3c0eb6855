"""One run from its start to its measurement. It is stopped when it passes a bound."""

from __future__ import annotations

import os
import time

from . import confine, procfs, wire
from .forker import Started
from .libc import signal
from .process_group import ProcessGroup
from .run_folder import RunFolder
from .streams import HeadAndTail

_SAMPLE_S = 0.01
_FILE_CHECK_S = 0.05
_LONGEST_WALL_FACTOR = 50
_TOUCHED_BYTES_A_SECOND = 4 << 30  # by one core


class Run:
    """A program that has just started. Its output and `stderr` are for the caller to read in."""

    def __init__(
        self, job: wire.Job, run_folder: RunFolder, group: ProcessGroup, started: Started, at: float
    ) -> None:
        self.job = job
        self.run_folder = run_folder
        self.stopped: str | None = None
        self.output_bytes = 0
        self.stderr = HeadAndTail()
        self.ended_at: float | None = None
        self.queued_s = 0.0
        self._queued_by_task: dict[str, float] = {}
        self._tasks_at_most = 1
        self.started_at = at
        self.group = group
        self._exec_errno = started.exec_errno
        self.sample_s = _SAMPLE_S
        self.next_sample_at = self.started_at + _SAMPLE_S
        self._next_file_check_at = self.started_at + _FILE_CHECK_S

    def stop(self, bound: str | None = None) -> None:
        """Ends the run. The first bound that it passed is the one reported."""
        self.stopped = self.stopped or bound
        if self.ended_at is None:
            self.ended_at = time.monotonic()
            self.group.end()

    def notice_exit(self) -> None:
        if self.ended_at is None:
            self.group.reap()
            if self.group.status is not None:
                self.stop()

    def admit_output(self, data: bytes) -> bytes:
        """The part of `data` that is within the output bound."""
        room = max(0, self.job["output_bytes"] - self.output_bytes)
        self.output_bytes += len(data)
        if len(data) > room:
            self.stop("output")
        return data[:room]

    def admit_task(self, *, is_thread: bool) -> bool:
        """Asked before each new process or thread. Stops the run at the count."""
        self.group.may_have_children |= not is_thread
        self._tasks_at_most += 1
        if self._tasks_at_most > self.job["processes"]:  # some may have ended, so count them
            self.group.reap()
            members = self.group.members()
            self._tasks_at_most = sum(process.threads for process in members) + 1
            self._check_count(len(members) + (not is_thread), self._tasks_at_most)
        return self.ended_at is None

    def _check_count(self, processes: int, tasks: int) -> None:
        if processes > self.job["processes"] or tasks > confine.most_tasks(self.job):
            self.stop("processes")

    def sample(self, now: float) -> None:
        """Measures the run, and stops it if it has passed any bound but that on wall time."""
        cost = time.process_time()
        members = self.group.members()
        self._check_count(len(members), sum(process.threads for process in members))
        if self.ended_at is not None:
            return
        self.group.measure(members, self.job["memory_bytes"] // 1024)
        if self.group.peak_kib * 1024 > self.job["memory_bytes"]:
            self.stop("memory")
        elif self.group.cpu_ms > self.job["cpu_ms"]:
            self.stop("cpu")
        elif now >= self._next_file_check_at:
            self._note_queueing(members)
            self._check_files(members)
        # Many processes take long to read, and the supervisor must not take its core.
        cost = time.process_time() - cost
        pause_s = max(self.sample_s, 4 * cost, min(self._safe_s(now), _FILE_CHECK_S))
        self.next_sample_at = now + min(pause_s, 10 * _SAMPLE_S)

    def _safe_s(self, now: float) -> float:
        """How long the run would need to reach a bound, if it worked on every core."""
        if not self.group.is_counted:
            return 0
        memory_s = (self.job["memory_bytes"] - self.group.peak_kib * 1024) / _TOUCHED_BYTES_A_SECOND
        cpu_s = (self.job["cpu_ms"] - self.group.cpu_ms) / 1000
        wall_s = self.started_at + self.job["wall_ms"] / 1000 - now
        return min(memory_s / confine.CORES, cpu_s / confine.CORES, wall_s)

    def _check_files(self, members: list[procfs.Process]) -> None:
        cost = time.process_time()
        held = [file for process in members for file in procfs.open_files(process.folder)]
        if self.run_folder.exceeds_bound(self.job["output_bytes"], held):
            self.stop("output")
        else:
            self.run_folder.check_disk()
        # The run gets no answers and its pipes are not drained meanwhile, so leave it time.
        cost = time.process_time() - cost
        self._next_file_check_at = time.monotonic() + max(_FILE_CHECK_S, 5 * cost)

    def _note_queueing(self, members: list[procfs.Process]) -> None:
        """Threads wait side by side, so only the longest wait since the last look counts."""
        before = self._queued_by_task
        tasks = [task for process in members for task in procfs.tasks(process.pid)]
        self._queued_by_task = now = {task: procfs.queued_s(task) for task in tasks}
        self.queued_s += max([0.0, *(now[task] - before.get(task, 0.0) for task in tasks)])

    def check_wall(self, elapsed_s: float, excused_s: float) -> None:
        """Stops an idle run. Neither its own wait for a CPU nor `excused_s` counts."""
        bound_s = self.job["wall_ms"] / 1000
        if elapsed_s - excused_s - self.queued_s <= bound_s:
            if elapsed_s > _LONGEST_WALL_FACTOR * max(bound_s, 1):
                self.stop("wall")
            return
        members = self.group.members()
        self._note_queueing(members)
        overdue_s = elapsed_s - excused_s - self.queued_s - bound_s
        # The kernel reports a wait only once it is over, so one may be under way.
        grace_s = bound_s if any(process.state == b"R" for process in members) else 0
        if overdue_s > grace_s:
            self.stop("wall")

    def wall_ms(self) -> float:
        assert self.ended_at is not None
        return (self.ended_at - self.started_at) * 1000

    def measurement(self) -> dict[str, object]:
        """The fields of a `Measurement`, for a run that has ended and whose pipes are drained."""
        assert self.group.status is not None
        code = os.waitstatus_to_exitcode(self.group.status)
        if self.group.peak_kib * 1024 > self.job["memory_bytes"]:
            self.stop("memory")
        elif code == -signal.SIGXCPU:
            self.stop("cpu")
        elif code == -signal.SIGXFSZ or self.run_folder.exceeds_bound(self.job["output_bytes"], []):
            self.stop("output")
        if self.stopped is None:
            self.run_folder.check_disk(self.job["output_bytes"], self.stderr.tail)
        start_error = None
        if self._exec_errno:
            program = os.fsdecode(self.job["argv"][0])
            start_error = f"cannot start {program}: {os.strerror(self._exec_errno)}"
            self.stderr.add(os.fsencode(start_error + "\n"))
        return {
            "cpu_ms": self.group.cpu_ms,
            "wall_ms": round(self.wall_ms()),
            "memory_kib": self.group.peak_kib,
            "output_bytes": self.output_bytes,
            "exit_code": code if code >= 0 else None,
            "signal": -code if code < 0 else None,
            "stopped": self.stopped,
            "stderr_head": self.stderr.head,
            "stderr_tail": self.stderr.tail,
            "start_error": start_error,
        }
