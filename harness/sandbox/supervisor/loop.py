"""Waits for whatever happens next to the runs of one order, and acts on it."""

from __future__ import annotations

import os
import select
import stat
import time

from . import confine, procfs, seccomp, wire
from .features import Features
from .forker import Forker, Started
from .launcher import Launcher
from .libc import signal
from .notifications import answer
from .process_group import ProcessGroup
from .run import Run
from .run_folder import RunFolder
from .streams import SavedOutput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

Streams = tuple[int, int, int]

_IDLE_CHECK_MS = 500


class Shutdown(Exception):
    """The harness has gone, or wants the supervisor to go."""


class Loop:
    """The supervisor's one event loop. Signals arrive as bytes on a pipe."""

    def __init__(self, harness_pid: int, found: Features, launcher: bytes) -> None:
        self.runs: list[Run] = []
        self.servers: set[int] = set()
        self.found = found
        self._harness_pid = harness_pid
        self._listeners: set[int] = set()
        self._poller = select.poll()
        self._handlers: dict[int, Callable[[], object]] = {}
        self._sinks: dict[int, Callable[[bytes], object]] = {}
        self._queued_before_s: float | None = None
        self._has_order = False
        self._forking: int | None = None
        self._signals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)
        self.watch(self._signals, select.POLLIN, self._on_signal)
        self.watch(0, select.POLLIN, self._on_harness)
        password = int.from_bytes(os.urandom(8)) >> 1
        guard = not found.scopes_signals
        program = None
        if found.seccomp:
            program = seccomp.build(notify=found.notify, guard_signals=guard, password=password)
        self.forker = Forker(program, listen=found.notify)
        try:
            self.launcher = Launcher(launcher, self.forker, password, wakeup) if launcher else None
        except (OSError, wire.Failure):  # it was built wrongly, or this system will not run it
            self.launcher = None
        if self.launcher:
            self._listen(self.launcher.listener)

    def next_order(self) -> wire.Order | wire.QuickOrder:
        self._has_order = False
        while not self._has_order:
            self._dispatch(_IDLE_CHECK_MS)
            if not self._has_order:
                self._check_harness()
        order: wire.Order | wire.QuickOrder | None = wire.receive(0)
        if order is None:
            raise Shutdown
        return order

    def start(
        self,
        job: wire.Job,
        place: RunFolder,
        stdin: int,
        stdout: int,
        *,
        more: tuple[int, ...] = (),
        patience_ms: int = 0,
    ) -> Run:
        """Begins a run under a new Landlock ruleset. It takes over `stdin` and `stdout`.

        `more` become a fork server's descriptors 3 and up. With patience, it may end meanwhile.
        """
        errors, stderr = os.pipe()
        setup, ruleset = confine.setup_for(job, place.scratch), None
        if place.policy:
            file = stdin if stat.S_ISREG(os.fstat(stdin).st_mode) else None
            ruleset = place.policy.ruleset(job["argv"][0], job["readable"], file)
        at = time.monotonic()
        if more:
            started = self._fork(setup, (stdin, stdout, stderr, *more), ruleset)
        else:
            started = self.launch(setup, (stdin, stdout, stderr), ruleset, patience_ms)
        for fd in (stdin, stdout, stderr, ruleset):
            if fd is not None:
                os.close(fd)
        return self.add_run(Run(job, place, self.group_for(started), started, at), errors)

    def launch(
        self, setup: confine.Setup, streams: Streams, ruleset: int | None, patience_ms: int
    ) -> Started:
        if self.launcher:
            return self.launcher.start(setup, streams, ruleset, patience_ms)
        return self._fork(setup, streams, ruleset)

    def _fork(self, setup: confine.Setup, streams: tuple[int, ...], ruleset: int | None) -> Started:
        started = self.forker.start(setup, streams, ruleset)
        self._listen(started.listener)
        return started

    def _listen(self, listener: int | None) -> None:
        """Answers a seccomp filter's notifications, for as long as a process is under it."""
        if listener is not None:
            self._listeners.add(listener)
            self._poller.register(listener, select.POLLIN)

    def group_for(self, started: Started) -> ProcessGroup:
        return ProcessGroup(started, self.found, {*self.helpers()})

    def helpers(self) -> list[int]:
        """The launcher and the fork servers, which belong to no run."""
        return [*self.servers, (self.launcher or self.forker).pid]

    def add_run(self, run: Run, errors: int) -> Run:
        """Watches a run from now on. `errors` is the reading end of its stderr."""
        self.runs.append(run)
        self.read_into(errors, run.stderr.add)
        return run

    def await_anything(self, timeout_ms: int) -> None:
        """Waits for a signal, a seccomp notification or the harness, and leaves it unhandled."""
        self._poller.poll(timeout_ms)

    def catch_up(self) -> None:
        """Between runs: handles what `await_anything` left."""
        self._dispatch(0)

    def run_to_end(self, run: Run, output: int, saved: SavedOutput) -> dict[str, object]:
        """Watches a run that has no partner until it ends, and returns its measurement.

        Its `output` is a pipe, so that a failed write is the supervisor's and is known.
        """
        self.read_into(output, lambda data: saved.add(run.admit_output(data)))
        if run.group.status is not None:
            run.stop()
        while run.ended_at is None:
            self.step()
        self.finish()
        saved.close()
        return run.measurement()

    def await_server(self, fd: int, pid: int, patience_s: float) -> bool:
        """Lets a server fork until it answers on `fd`. False if it does not in time."""
        answers: list[bool] = []
        deadline = time.monotonic() + patience_s
        self._forking = pid
        self.watch(fd, select.POLLIN, lambda: answers.append(True))
        while not answers and time.monotonic() < deadline:
            self._dispatch(_IDLE_CHECK_MS)
        self.unwatch(fd)
        self._forking = None
        return bool(answers)

    def step(self, longest_s: float = 1.0) -> None:
        """Handles one round of events, and samples the runs that are due."""
        live = [run for run in self.runs if run.ended_at is None]
        due = min([run.next_sample_at for run in live])
        self._dispatch(max(0.0, min(due - time.monotonic(), longest_s)) * 1000)
        now = time.monotonic()
        if now < due:
            return
        self._check_harness()
        for run in live:
            if run.ended_at is None and now >= run.next_sample_at:
                run.sample(now)
                self._check_wall(run, now)

    def _check_wall(self, run: Run, now: float) -> None:
        """A run also waits while the supervisor or its partner waits for a CPU."""
        queued_s = procfs.queued_s("/proc/self")
        if self._queued_before_s is None:
            self._queued_before_s = queued_s
        first = self.runs[0]
        if run is first:
            partner_s = sum(other.queued_s for other in self.runs[1:])
            run.check_wall(now - run.started_at, queued_s - self._queued_before_s + partner_s)
        elif first.ended_at is not None:  # until then an interactor may be waiting for it
            run.check_wall(now - first.ended_at, 0)

    def finish(self) -> None:
        """Ends every run and takes what is left in the pipes."""
        for run in self.runs:
            run.stop()
        self.detach()

    def detach(self) -> None:
        """Stops watching the runs. One that is still alive is the caller's to end."""
        for fd in list(self._sinks):
            self.drain(fd)
        self.runs = []
        self._queued_before_s = None

    def watch(self, fd: int, event: int, handler: Callable[[], object]) -> None:
        self._handlers[fd] = handler
        self._poller.register(fd, event)

    def unwatch(self, fd: int) -> None:
        if self._handlers.pop(fd, None):
            self._poller.unregister(fd)

    def read_into(self, fd: int, sink: Callable[[bytes], object]) -> None:
        """Passes on what the pipe gives, then empty bytes, and closes it."""
        self._sinks[fd] = sink
        os.set_blocking(fd, False)
        self.watch(fd, select.POLLIN, lambda: self._read(fd))

    def drain(self, fd: int) -> None:
        """Finishes a pipe whose writers are dead. A process that escaped cannot keep it going."""
        for _ in range(64):
            if fd not in self._sinks or not self._read(fd):
                break
        if fd in self._sinks:
            self._close(fd)

    def _read(self, fd: int) -> bool:
        try:
            data = os.read(fd, wire.PIPE_BYTES)
        except BlockingIOError:
            return False
        if data:
            self._sinks[fd](data)
        else:
            self._close(fd)
        return bool(data)

    def _close(self, fd: int) -> None:
        self.unwatch(fd)
        os.close(fd)
        self._sinks.pop(fd)(b"")

    def _dispatch(self, timeout_ms: float) -> None:
        for fd, event in self._poller.poll(timeout_ms):
            if fd in self._listeners:
                self._on_listener(fd, event)
            elif handler := self._handlers.get(fd):
                handler()

    def _on_listener(self, fd: int, event: int) -> None:
        if event & select.POLLIN:
            answer(fd, self.runs, self._forking)
        elif event & select.POLLHUP:
            self._listeners.remove(fd)
            self._poller.unregister(fd)
            os.close(fd)

    def _on_signal(self) -> None:
        if set(os.read(self._signals, 4096)) != {signal.SIGCHLD}:
            raise Shutdown
        for run in self.runs:
            run.notice_exit()

    def _on_harness(self) -> None:
        if self.runs:  # it sends nothing during a run, so this is the end of the pipe
            raise Shutdown
        self._has_order = True

    def _check_harness(self) -> None:
        """A fork of the harness can hold the pipe open after the harness has died."""
        if os.getppid() != self._harness_pid:
            raise Shutdown
