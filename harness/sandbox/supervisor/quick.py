"""Quick runs: the same bounds and confinement as any other, with the set-up kept between runs."""

from __future__ import annotations

import marshal
import os
import time

from . import affinity, confine, wire
from .fork_servers import ForkServer, ServerGone
from .forker import Started
from .libc import memory_file
from .loop import Loop, Streams
from .process_group import ProcessGroup
from .run import Run
from .run_folder import RunFolder
from .streams import SavedOutput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_PLANS = 16
_MOST_SERVERS = 5
_MOST_ARGUMENT_BYTES = 32 << 10
# Each run adds a rule for its own /proc folder, and a longer ruleset takes longer to apply.
_RUNS_PER_RULESET = 32
_BRIEF_MS = 5
_SERIES_BYTES = 64 << 10  # The launcher holds them, and its size counts for each run.


class _Plan:
    """What is kept from one quick run of a program to the next."""

    def __init__(self, packed: bytes) -> None:
        plan: wire.Plan = marshal.loads(packed)
        self.job, self.input_name = plan["job"], plan["input_name"]
        self.server, self.script = plan["server"], plan["script"]
        self.compiled = memory_file() if self.server else -1
        self.ruleset: int | None = None
        self.uses = 0
        self.setup = confine.setup_for(self.job, self.job["folder"] + b"/scratch")

    def renew_ruleset(self, place: RunFolder) -> None:
        """Makes a new Landlock ruleset once the last one has served its runs."""
        if place.policy and (self.ruleset is None or self.uses >= _RUNS_PER_RULESET):
            self._close_ruleset()
            readable = self.job["readable"]
            self.ruleset = place.policy.ruleset(self.job["argv"][0], readable, place.input_fd)
            self.uses = 0

    def _close_ruleset(self) -> None:
        if self.ruleset is not None:
            os.close(self.ruleset)

    def close(self) -> None:
        self._close_ruleset()
        if self.server:
            os.close(self.compiled)


class QuickRuns:
    """The plans and the servers of one sandbox, each with the least recently used first."""

    def __init__(self, loop: Loop, place_for: Callable[[wire.Job], RunFolder]) -> None:
        self._loop = loop
        self._place_for = place_for
        self._place: RunFolder | None = None
        self._plans: dict[bytes, _Plan] = {}
        self._servers: dict[bytes, ForkServer] = {}
        self._cores: set[int] = set()
        """During a series on one core, those that its runs get back."""

    def _plan(self, packed: bytes) -> _Plan:
        plan = self._plans.pop(packed) if packed in self._plans else _Plan(packed)
        self._plans[packed] = plan
        if len(self._plans) > _MOST_PLANS:
            self._plans.pop(next(iter(self._plans))).close()
        return plan

    def run_each(
        self, packed: bytes, inputs: list[bytes], arguments: list[bytes]
    ) -> list[wire.QuickReply]:
        """Runs the inputs in turn, and stops after one that was slow, failed or left files."""
        replies: list[wire.QuickReply] = []
        try:
            while (rest := inputs[len(replies) :]) and not (replies and replies[-1][-1]):
                if replies:
                    self._loop.catch_up()
                if len(rest) > 1 and not self._cores and self._place and self._place.is_clean:
                    self._cores = affinity.pin(self._loop.helpers())
                replies += self._run_some(packed, rest, arguments)
        finally:
            affinity.unpin(self._loop.helpers(), self._cores)
            self._cores = set()
        return replies

    def _run_some(
        self, packed: bytes, inputs: list[bytes], arguments: list[bytes]
    ) -> list[wire.QuickReply]:
        """Runs a series in the launcher if the last run left all in order, and else one input."""
        loop, plan, place = self._loop, self._plan(packed), self._place
        if place is None or not place.is_clean:
            place = self._place_for(plan.job)
            if self._place not in (None, place):  # what is kept leads to a folder that has gone
                self.close()
                plan = self._plan(packed)
            self._place = place
        server = self._server(plan, place, arguments) if plan.server else None
        plan.setup.argv, plan.setup.cores = plan.job["argv"] + arguments, self._cores
        is_ready = place.is_clean and not plan.input_name
        place.is_clean = False
        if is_ready and loop.launcher and not server and (series := _series_of(inputs)):
            plan.renew_ruleset(place)
            replies, last = loop.launcher.run_series(
                plan.setup, plan.job, place, plan.ruleset, _BRIEF_MS, series
            )
            plan.uses += len(replies) + bool(last)
            if last:
                started, age_s, output, errors = last
                at = time.monotonic() - age_s
                return [*replies, self._finish(plan, place, started, at, output, errors)]
            place.is_clean = len(replies) == len(series)
            return replies

        place.write_input(inputs[0])
        if not is_ready:
            place.prepare({plan.input_name: place.input} if plan.input_name else {})
        plan.renew_ruleset(place)
        plan.uses += 1
        stdin = os.open(b"/dev/null" if plan.input_name else place.input, os.O_RDONLY)
        (output, stdout), (errors, stderr) = os.pipe(), os.pipe()
        streams = stdin, stdout, stderr
        at = time.monotonic()
        started = self._start(plan, server, arguments, streams)
        for fd in streams:
            os.close(fd)
        reply = self._finish(plan, place, started, at, output, errors)
        if reply[-1] and server and server.is_ready:
            server.withdraw_order()
        return [reply]

    def _finish(
        self, plan: _Plan, place: RunFolder, started: Started, at: float, output: int, errors: int
    ) -> wire.QuickReply:
        """Sees a run to its end. `output` and `errors` are its pipes."""
        loop = self._loop
        group = loop.group_for(started)
        printed = errors_text = b""
        if self._ends_at_once(started, group):
            wall_ms = (time.monotonic() - at) * 1000
            printed, errors_text = _held_in(output), _held_in(errors)
            if not errors_text and _ended_cleanly(plan.job, group, place, printed):
                os.close(output)
                os.close(errors)
                place.is_clean = place.policy is not None
                return printed, group.cpu_ms, wall_ms, group.peak_kib, None
        run = loop.add_run(Run(plan.job, place, group, started, at), errors)
        saved = SavedOutput(place, in_memory=True)
        run.stderr.add(errors_text)
        saved.add(run.admit_output(printed))
        run.notice_exit()
        measurement = loop.run_to_end(run, output, saved)
        return saved.content, group.cpu_ms, run.wall_ms(), group.peak_kib, measurement

    def _start(
        self, plan: _Plan, server: ForkServer | None, arguments: list[bytes], streams: Streams
    ) -> Started:
        if server:
            job: wire.Job = {**plan.job, "argv": [plan.script, *arguments]}
            try:
                return server.start_copy(job, streams, plan.compiled, plan.ruleset, self._cores)
            except ServerGone:
                self._servers.pop(plan.server).close()
        return self._loop.launch(plan.setup, streams, plan.ruleset, _BRIEF_MS)

    def _ends_at_once(self, started: Started, group: ProcessGroup) -> bool:
        """Most runs are over before their first sample is due, and need no attention at all.

        No seccomp notification is answered meanwhile, so such a run was a single thread, and left
        no process behind.
        """
        if group.may_have_children:
            return False
        if started.parent is self._loop.forker:  # the launcher has waited already
            self._loop.await_anything(_BRIEF_MS)
            group.reap()
        return group.status is not None

    def _server(self, plan: _Plan, place: RunFolder, arguments: list[bytes]) -> ForkServer | None:
        """A server that failed to start is remembered too, and its programs start afresh."""
        if sum(map(len, arguments)) + len(arguments) > _MOST_ARGUMENT_BYTES:
            return None
        server = self._servers.pop(plan.server, None)
        if server is None:
            if len(self._servers) >= _MOST_SERVERS:
                self._servers.pop(next(iter(self._servers))).close()
            place.write_input(b"")
            place.prepare({})
            server = ForkServer(self._loop, marshal.loads(plan.server), place)
        self._servers[plan.server] = server
        return server if server.is_ready else None

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
        while self._plans:
            self._plans.popitem()[1].close()


def _series_of(inputs: list[bytes]) -> list[bytes]:
    """As many of the first inputs as the launcher takes at once."""
    series = inputs[:_RUNS_PER_RULESET]
    while sum(map(len, series)) > _SERIES_BYTES:
        series.pop()
    return series


def _held_in(pipe: int) -> bytes:
    """What a pipe holds. It never waits: a writing end sent over a socket can outlive the run."""
    os.set_blocking(pipe, False)
    held = b""
    try:
        while len(held) < wire.PIPE_BYTES and (piece := os.read(pipe, wire.PIPE_BYTES)):
            held += piece
    except BlockingIOError:
        pass
    return held


def _ended_cleanly(job: wire.Job, group: ProcessGroup, place: RunFolder, printed: bytes) -> bool:
    return (
        group.status == 0
        and group.cpu_ms <= job["cpu_ms"]
        and group.peak_kib * 1024 <= job["memory_bytes"]
        and len(printed) <= min(job["output_bytes"], wire.PIPE_BYTES - 1)
        and not os.listdir(place.scratch)
    )
