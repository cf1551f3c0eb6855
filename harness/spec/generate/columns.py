"""Draws the column of one numeric atom so that it meets its bounds, sums and order."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.spec import exact
from harness.spec.exact import Array, Ints
from harness.spec.generate import sampling
from harness.spec.generate.draft import Draft, Drawn, Part
from harness.spec.generate.sampling import clamped, count_between
from harness.spec.generate.steps import Domain, NumberStep
from harness.spec.runs import Runs
from harness.spec.table import settle

_Range = tuple[Ints, Ints]


def draw_numbers(
    part: Part, step: NumberStep, *, plain: bool, bounds: _Range | None = None
) -> Drawn:
    """Marks the positions for which there was no value. `bounds` replace those of the domain."""
    draft, domain = part.draft, step.domain
    low, high = bounds or draft.bounds(domain)
    if step.is_size and draft.shrink_bits and not domain.extreme:
        slack = exact.divide(exact.subtract(high, low), 1 << draft.shrink_bits)
        high = exact.smaller(high, exact.add(low, exact.add(slack, 2)))
    if part.narrow_bits and not (domain.extreme or step.distinct):
        simplest, cut = clamped(0, low, high), 1 << part.narrow_bits
        low = exact.subtract(simplest, exact.divide(exact.subtract(simplest, low), cut))
        high = exact.add(simplest, exact.divide(exact.subtract(high, simplest), cut))
    if step.is_factor and not (plain or domain.extreme) and draft.rng.chance(0.6):
        # A uniform factor would nearly always leave the other one next to no choice.
        width = exact.subtract(high, low)
        bits = exact.magnitude(width).bit_length()
        cut = 1 << draft.rng.integer(0, bits)
        high = exact.smaller(high, exact.add(exact.larger(low, 0), exact.divide(width, cut)))
    for clause in step.clauses:
        ranges = [draft.within(linear, step.level, low, high) for linear in clause]
        low, high = _alternative(draft, step, ranges, low, high, plain)
    is_joint = step.distinct or step.ascending or step.sums
    for clause in () if domain.extreme or is_joint else step.wishes:
        ranges = [draft.within(linear, step.level, low, high) for linear in clause]
        start, stop = _alternative(draft, step, ranges, low, high, plain)
        unmet = exact.below(stop, start)
        low, high = exact.where(unmet, low, start), exact.where(unmet, high, stop)
    # From here on a value is counted in strides from `origin`, the least one allowed.
    origin, stride = _strides(draft, step, low)
    if step.strides:
        low, high = 0, exact.divide(exact.subtract(high, origin), stride)
    stuck = exact.below(high, low)
    if exact.anywhere(stuck):
        high = exact.larger(low, high)
    low, high, stuck, origin, stride = map(part.of, (low, high, stuck, origin, stride))
    values: Ints
    if step.level:
        column = _Column(part, step, plain, low, high, origin, stride)
        values = column.draw()
        stuck = stuck | column.stuck
    elif domain.extreme:
        values = high if domain.extreme == "max" else low
    elif step.chance is not None:
        values = clamped(int(draft.rng.chance(step.chance)), low, high)
    else:
        values = sampling.one(draft.rng, low, high, plain=plain)
    if step.strides:
        values = exact.add(origin, exact.multiply(values, stride))
    return {domain.key: values}, stuck


def _strides(draft: Draft, step: NumberStep, low: Ints) -> tuple[Ints, Ints]:
    """The least value from `low` that has the required remainders, and the step to the next."""
    origin, stride = (low if step.strides else 0), 1
    for remainder_poly, modulus_poly in step.strides:
        remainder = draft.poly(remainder_poly, step.level)
        modulus = exact.larger(abs(draft.poly(modulus_poly, step.level)), 1)
        if type(stride) is int and stride == 1:
            origin = exact.add(origin, exact.modulo(exact.subtract(remainder, origin), modulus))
            stride = modulus
        elif type(stride) is type(modulus) is int:
            shared = math.gcd(stride, modulus)
            gap = exact.divide(exact.subtract(remainder, origin), shared)
            inverse = pow(stride // shared, -1, modulus // shared)
            steps = exact.modulo(exact.multiply(gap, inverse), modulus // shared)
            origin = exact.add(origin, exact.multiply(steps, stride))
            stride *= modulus // shared
    return origin, stride


def _alternative(
    draft: Draft, step: NumberStep, ranges: list[_Range], low: Ints, high: Ints, plain: bool
) -> _Range:
    """One of the ranges that the alternatives of an `or` leave, chosen anew at each position."""
    rng, count = draft.rng, draft.table.positions[step.level]
    extreme = step.domain.extreme
    by_width = step.distinct or rng.chance(0.5)
    takes_extreme: Any = bool(extreme)
    if plain and step.sums and not extreme:
        # A sum cannot move a value to another alternative, so repairs lean towards one end.
        extreme = rng.choice(["min", "max"])
        takes_extreme = rng.integers(1, 1 << rng.integer(0, count.bit_length() + 1), count) > 1
    best: list[Ints] = []
    for start, stop in ranges:
        width = exact.larger(count_between(start, stop), 0)
        weight = rng.integers(0, 1 << 20, count) if step.level else rng.integer(0, 1 << 20)
        score = exact.multiply(weight, exact.smaller(width, 1 << 40)) if by_width else weight
        if extreme:
            reach = exact.subtract(stop, low) if extreme == "max" else exact.subtract(high, start)
            score = exact.where(takes_extreme, reach, score)
        score = exact.where(width > 0, score, -1)
        candidate = [score, start, stop]
        if best:
            better = exact.below(best[0], score)
            candidate = [exact.where(better, *pair) for pair in zip(candidate, best, strict=True)]
        best = candidate
    return best[1], best[2]


@dataclass
class _Column:
    """Draws a column within `low` and `high`, which count strides from `origin`."""

    part: Part
    step: NumberStep
    plain: bool
    low: Ints
    high: Ints
    origin: Ints
    stride: Ints
    stuck: Any = False

    def draw(self) -> Array:
        step, rng = self.step, self.part.rng
        if step.distinct and (values := self.distinct()) is not None:
            return values
        values = self.with_sums(self.with_peaks(self.free()), 0)
        if step.ascending:
            return self.part.runs.sorted(values)
        if step.distinct and not self.plain:
            return sampling.uniform(rng, self.low, self.high, self.part.size)
        return values

    def free(self) -> Array:
        step, rng, count = self.step, self.part.rng, self.part.size
        if step.domain.extreme:
            return exact.spread(self.high if step.domain.extreme == "max" else self.low, count)
        if step.chance is None:
            return sampling.many(rng, self.low, self.high, count, plain=self.plain)
        flags = rng.chance(step.chance, count).astype(np.int64)
        return np.asarray(clamped(flags, self.low, self.high))

    def with_peaks(self, values: Array) -> Array:
        """Fixes a value of each run at the least or the greatest that was drawn for the run."""
        if not self.step.peaks:
            return values
        runs = self.part.runs
        place = np.empty(runs.size, dtype=np.int64)
        place[sampling.shuffle_order(self.part.rng, runs)] = runs.offsets
        for turn, key in enumerate(self.step.peaks):
            peak = self.part.of(self.part.draft.atom(key, self.step.level))
            peak = exact.divide(exact.subtract(peak, self.origin), self.stride)
            peak = clamped(peak, self.low, self.high)
            values, self.low, self.high = (
                exact.where(place == turn, peak, x) for x in (values, self.low, self.high)
            )
        return values

    def distinct(self) -> Array | None:
        """Different values, or None if the bounds differ within a run: retries must do it."""
        step, rng, runs = self.step, self.part.rng, self.part.runs
        lows, highs = (
            runs.reduce(np.maximum, exact.spread(end, runs.size)) for end in (self.low, self.high)
        )
        if not exact.everywhere((runs.each(lows) == self.low) & (runs.each(highs) == self.high)):
            return None
        widths = count_between(lows, highs)
        self.stuck = runs.each(widths < runs.lengths)
        widths = exact.larger(widths, runs.lengths)
        if step.sums or step.peaks or step.domain.extreme or (not self.plain and rng.chance(0.3)):
            # Sorted values from a shortened range are distinct once each gains its position.
            self.high = exact.add(self.low, runs.each(exact.subtract(widths, runs.lengths)))
            values = self.with_sums(self.with_peaks(self.free()), runs.offsets)
            values = exact.add(runs.sorted(values), runs.offsets)
            return np.asarray(
                values if step.ascending else values[sampling.shuffle_order(rng, runs)]
            )
        values = exact.add(self.low, sampling.distinct(rng, runs, widths))
        return np.asarray(runs.sorted(values) if step.ascending else values)

    def with_sums(self, values: Array, gain: Ints) -> Array:
        """`values` with each sum moved into its domain. Each value will still rise by `gain`."""
        rng = self.part.rng
        for domain in reversed(self.step.sums):
            runs = self.part.runs_within(domain.level)
            least, most = runs.sums(self.low), runs.sums(self.high)
            low, high = self.sum_bounds(domain, runs, least, most, gain)
            if exact.anywhere(empty := exact.below(high, low)):
                self.stuck = self.stuck | runs.each(empty)
                low, high = exact.where(empty, least, low), exact.where(empty, most, high)
            sums = runs.sums(values)
            targets = clamped(sums, low, high)
            if domain.extreme:
                targets = high if domain.extreme == "max" else low
            elif exact.anywhere(moved := targets != sums) and not self.step.domain.extreme:
                loose = moved & rng.chance(0.4, len(runs))
                targets = exact.where(loose, sampling.uniform(rng, low, high, len(runs)), targets)
            if exact.anywhere(targets != sums):
                values = sampling.with_sums(rng, runs, values, self.low, self.high, targets)
        return values

    def sum_bounds(self, domain: Domain, runs: Runs, least: Ints, most: Ints, gain: Ints) -> _Range:
        """The bounds of a sum, counted in strides."""
        draft, stride = self.part.draft, self.stride
        if type(stride) is not int:
            return least, most
        base = runs.sums(exact.add(self.origin, exact.multiply(gain, stride)))
        ends = [exact.add(base, exact.multiply(end, stride)) for end in (least, most)]
        low, high = draft.bounds(domain, *(settle(end, domain.level) for end in ends))
        if forms := draft.plan.atoms[domain.key].forms:
            taken = draft.table.taking(forms, domain.level)
            low, high = exact.where(taken, low, ends[0]), exact.where(taken, high, ends[1])
        low = exact.subtract(0, exact.divide(exact.subtract(base, low), stride))
        return low, exact.divide(exact.subtract(high, base), stride)
