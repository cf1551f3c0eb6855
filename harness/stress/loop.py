"""Runs iterations on every worker until one fails.

Batches are judged in the order of their iterations, whichever ends first, so the failure that
is found does not depend on the number of workers.
"""

from __future__ import annotations

import math
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.calls import Call
from harness.execution.scheduler import Deadline, Scheduler
from harness.execution.worker import Worker
from harness.judging.failure_files import keep_files
from harness.model.counterexample import SizeClass
from harness.model.errors import ConfigError, JudgeError
from harness.model.events import Notice, Progress
from harness.model.verdicts import Verdict
from harness.store import Store
from harness.stress.cross_check import TINY_TOKENS, Confirmed, CrossCheck, QuickCheck, tokens_in
from harness.stress.inputs import DrawnInput, InputSeries
from harness.stress.scaling import SizeLimit

_BATCH_SECONDS, _MOST_IN_BATCH = 0.12, 64
_MOST_SKIPS_IN_A_ROW = 3000
_GRADED_TRIES = 8
_REMEMBERED_INPUTS = 20_000
_FEWEST_REPEATS, _STUCK_SHARE = 8, 0.75
_MOST_BATCH_SECONDS = 0.5


class Quota(Struct, frozen=True):
    """When to give up: after so many inputs compared, so many drawn, or so much time."""

    iterations: int | None = None
    draws: int | None = None
    seconds: float | None = None
    least_iterations: int = 1  # however long they take


@dataclass
class InputCounts:
    """What has been compared so far, in bounded memory."""

    iterations: int = 0
    skipped: int = 0
    repeats: int = 0
    consecutive_repeats: int = 0
    largest_tokens: int = 0
    against: Counter[str] = field(default_factory=Counter)
    _classes: Counter[int] = field(default_factory=Counter)
    _seen: set[int] = field(default_factory=set)
    _last: int | None = None

    def add(self, compared: Compared | None) -> None:
        if compared is None:
            self.skipped += 1
            return
        self.iterations += 1
        self.repeats += compared.checksum in self._seen
        self.consecutive_repeats += compared.checksum == self._last
        self._last = compared.checksum
        if len(self._seen) < _REMEMBERED_INPUTS:
            self._seen.add(compared.checksum)
        self.largest_tokens = max(self.largest_tokens, compared.tokens)
        self._classes[10 ** len(str(max(compared.tokens, 2) - 1))] += 1
        if compared.against:
            self.against[compared.against] += 1

    @property
    def is_stuck(self) -> bool:
        """Whether equal inputs came one after another, as from a clock or a fixed seed.

        Seeded draws from k possible inputs repeat too, but only one in k equals the one before.
        """
        return (
            self.repeats >= _FEWEST_REPEATS
            and self.consecutive_repeats > _STUCK_SHARE * self.repeats
        )

    @property
    def sizes(self) -> tuple[SizeClass, ...]:
        return tuple(SizeClass(*item) for item in sorted(self._classes.items()))


@dataclass
class StressLoop:
    """One search. `run` may be called again, and goes on from where it stopped.

    With `wanted`, only that verdict on an input of fewer than `most_bytes` is a failure. If it
    `caches_inputs`, a later search of the same series need not draw them.
    """

    cross_check: CrossCheck
    series: InputSeries
    scheduler: Scheduler
    store: Store
    stage: str = "stress"
    wanted: Verdict | None = None
    most_bytes: int | None = None
    caches_inputs: bool = False
    size_limit: SizeLimit = field(default_factory=SizeLimit)
    counts: InputCounts = field(default_factory=InputCounts)
    position: int = 0
    stopped_by: str = "iterations"
    unconfirmed_file: Path | None = None
    _batch_size: int = 1
    _skips_in_a_row: int = 0
    _warned: set[str] = field(default_factory=set)

    def run(self, quota: Quota) -> Confirmed | None:
        """The first failure that a graded run confirms. After Ctrl-C, `counts` is still true."""
        deadline = Deadline(quota.seconds)

        def is_over() -> bool:
            # Time alone never ends a search that has compared too little: it would read as a pass.
            is_due = self.counts.iterations < quota.least_iterations and not self.wanted
            is_counted_out = self._share_of(quota) >= 1
            self.stopped_by = "iterations" if is_counted_out else "budget"
            return is_counted_out or (deadline.is_over() and not is_due)

        def progress() -> Progress:
            done = max(min(int(100 * self._share_of(quota)), 99), deadline.percent)
            return Progress(self.stage, done, 100, f"{self.counts.iterations:,} inputs")

        while not is_over():
            for indices, future in self.scheduler.as_done(
                self._batches(quota), ordered=True, ahead=2, until=is_over, progress=progress
            ):
                batch, settings = future.result(), (self.cross_check, self.size_limit)
                failure = batch.failure if self._count(batch, quota) else None
                if failure and (found := self._confirmed(failure)):
                    self.stopped_by = "failure"
                    return found
                if self.position < indices.stop or settings != (self.cross_check, self.size_limit):
                    break  # The batches that are under way do not follow on from here.
        return None

    def confirm(self, drawn: DrawnInput) -> Confirmed:
        """A graded run. A JudgeError from it names the input."""
        try:
            return self.scheduler.run(Call(self.cross_check.confirm, drawn))
        except JudgeError as error:
            raise with_input(error, drawn.data, self.store, drawn.recipe) from None

    def _share_of(self, quota: Quota) -> float:
        compared = self.counts.iterations / (quota.iterations or math.inf)
        return max(compared, self.position / (quota.draws or math.inf))

    def _batches(self, quota: Quota) -> Iterator[tuple[range, RunBatch] | None]:
        start, how = self.position, (self.wanted, self.most_bytes, self.caches_inputs)
        while True:
            end = min(quota.draws or math.inf, (quota.iterations or math.inf) + self.counts.skipped)
            indices = range(start, int(min(start + self._batch_size, end)))
            job = RunBatch(self.cross_check, self.series, indices, self.size_limit, *how)
            yield (indices, job) if indices else None
            start += len(indices)

    def _count(self, batch: Batch, quota: Quota) -> bool:
        """Takes in the batch's iterations. False if the quota ends before its last."""
        fitting = _BATCH_SECONDS * len(batch.iterations) / max(batch.seconds, 1e-6)
        self._batch_size = max(1, min(int(fitting), 2 * self._batch_size, _MOST_IN_BATCH))
        for compared in batch.iterations:
            if self.counts.iterations == quota.iterations:
                return False
            self.position += 1
            self.counts.add(compared)
            self._skips_in_a_row = 0 if compared else self._skips_in_a_row + 1
        if self._skips_in_a_row >= _MOST_SKIPS_IN_A_ROW and not quota.draws:
            raise ConfigError(
                f"none of {self._skips_in_a_row:,} draws in a row gave a valid input to compare; "
                "name a --recipe or a --generator that does"
            )
        return True

    def _confirmed(self, failure: tuple[DrawnInput, QuickCheck] | JudgeError) -> Confirmed | None:
        """A batch's failure, if a graded run shows it too."""
        if isinstance(failure, JudgeError):
            raise failure
        drawn, result = failure
        if result.trusted_failed and self._relieves_brute(drawn, result):
            return None
        # A failure that depends on chance may need several runs. A time-out is only noise.
        for _ in range(1 if self.wanted or result.check.verdict is Verdict.TLE else _GRADED_TRIES):
            try:
                confirmed = self.confirm(drawn)
            except JudgeError:
                if self.wanted:
                    return None
                raise
            verdict = confirmed.outcome.check.verdict
            if verdict is self.wanted or (self.wanted is None and verdict.is_failure):
                return confirmed
        if self.unconfirmed_file is None:
            digests = {".in": confirmed.files.input, ".ans": confirmed.files.answer}
            self.unconfirmed_file = keep_files(self.store, "unconfirmed", digests)[".in"]
            culprit = result.trusted if result.trusted_failed else None
            name = culprit.name if culprit else "the solution"
            call = f" ({drawn.recipe})" if drawn.recipe else ""
            self._warn_once(
                f"{name} got {result.check.verdict} on {self.unconfirmed_file}{call}, but not when "
                "run again; it may depend on chance or on uninitialised memory, or be near a limit"
            )
        return None

    def _relieves_brute(self, drawn: DrawnInput, result: QuickCheck) -> bool:
        """Gives a brute force less to do if the input was too large for it, which is no fault."""
        cross_check, brute, verdict = self.cross_check, result.trusted, result.check.verdict
        if verdict not in (Verdict.TLE, Verdict.MLE) or not brute or brute is not cross_check.brute:
            return False
        lower = self.size_limit.below(drawn.size) if drawn.size else None
        tokens = tokens_in(drawn.data)
        if cross_check.reference and not cross_check.only_brute and (lower or tokens > TINY_TOKENS):
            self.cross_check = replace(cross_check, brute=None)
            then = f"{cross_check.reference.name} takes over"
        elif lower and self.counts.iterations:
            self.size_limit, then = lower, "its later inputs are kept smaller"
        else:
            return False
        fault = "was too slow" if verdict is Verdict.TLE else "ran out of memory"
        self._warn_once(f"{brute.name} {fault} on an input of {tokens:,} tokens; {then}")
        return True

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.scheduler.listener(Notice(message))


def with_input(
    error: JudgeError, data: bytes, store: Store, recipe: str | None = None
) -> JudgeError:
    """`error`, with the input that brought it about."""
    path = keep_files(store, "fault", {".in": store.add_bytes(data)})[".in"]
    call = f"\nrecipe: {recipe}" if recipe else ""
    return JudgeError(f"{error.message}{call}\ninput: {path}", error.place)


class Compared(Struct, frozen=True):
    """An input on which both solutions ran. `against` names the trusted one."""

    tokens: int
    checksum: int
    against: str | None


class Batch(Struct, frozen=True):
    """What came of each iteration in turn; None for a skipped one.

    A batch ends early when it is slow, and at a `failure` of either solution or of a generator.
    """

    iterations: list[Compared | None]
    seconds: float
    failure: tuple[DrawnInput, QuickCheck] | JudgeError | None = None


class RunBatch(Struct, frozen=True):
    """The job that draws some iterations' inputs, and compares the solutions on them.

    With `wanted`, only that verdict is a failure. Inputs of `most_bytes` or more are skipped.
    """

    cross_check: CrossCheck
    series: InputSeries
    indices: range
    size_limit: SizeLimit
    wanted: Verdict | None = None
    most_bytes: int | None = None
    caches_inputs: bool = False

    def run(self, worker: Worker) -> Batch:
        deadline = Deadline(_MOST_BATCH_SECONDS)
        done: list[Compared | None] = []
        draw = self.series.recall if self.caches_inputs else self.series.draw
        attempts = [
            None if isinstance(one, DrawnInput) and not self._is_worth_running(one) else one
            for one in draw(worker, self.indices, self.size_limit)
        ]
        inputs = [one for one in attempts if isinstance(one, DrawnInput)]
        results = self.cross_check.quickly(worker, inputs, self.wanted)
        for drawn in attempts:
            if isinstance(drawn, JudgeError):
                return Batch([*done, None], deadline.spent_seconds, drawn)
            if drawn is None:
                done.append(None)
                continue
            if (result := next(results, None)) is None:
                break
            data, against = drawn.data, result.trusted.name if result.trusted else None
            checksum = len(data) << 64 | zlib.adler32(data) << 32 | zlib.crc32(data)
            done.append(
                None if result.trusted_failed else Compared(tokens_in(data), checksum, against)
            )
            if result.has(self.wanted) if self.wanted else result.check.verdict.is_failure:
                return Batch(done, deadline.spent_seconds, (drawn, result))
            if deadline.is_over():
                break
        return Batch(done, deadline.spent_seconds)

    def _is_worth_running(self, drawn: DrawnInput) -> bool:
        if self.most_bytes is not None and len(drawn.data) >= self.most_bytes:
            return False
        return (
            not self.cross_check.only_brute
            or self.cross_check.trusted_for(drawn) is self.cross_check.brute
        )
