"""An input while it is being drawn: the values so far, and the bounds they put on the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from typing import Any

import numpy as np

from harness.authoring import Rng
from harness.spec import exact
from harness.spec.check.evaluate import Evaluator, sizes_of
from harness.spec.exact import Array, Ints
from harness.spec.generate.steps import Domain, Linear, Plan, Step
from harness.spec.runs import Runs
from harness.spec.solve.polynomials import Poly
from harness.spec.solve.system import FUNCTIONS, Conflict
from harness.spec.table import Reals, Table, powers_of_ten, settle

DEFAULT_WIDTH = 100

Drawn = tuple[dict[str, Any], Any]
"""A step's result for its Part: columns by their keys, and marks on what failed, or False."""


class Stuck(Conflict):
    """The values so far cannot be completed under these constraints."""


class TooLarge(Exception):
    """The sizes so far ask for too many values."""


class Draft:
    """One attempt at drawing an input."""

    def __init__(self, plan: Plan, rng: Rng, most_values: int, shrink_bits: int) -> None:
        self.plan = plan
        self.rng = rng
        self.most_values = most_values
        self.shrink_bits = shrink_bits  # how often the ranges of free sizes are halved
        self.table = Table(plan.layout, is_draft=True)
        self.values: dict[str, Any] = {}  # the column of each atom and each text
        self.sizes: dict[str, float] = {}  # the bytes that each variable may take in the file
        self.work = 0

    def open(self, level: int) -> None:
        """Gives a level its sizes. Raises Stuck or TooLarge if they are unusable."""
        table = self.table
        if level in table.positions:
            return
        parent = table.layout.levels[level].parent
        self.open(parent)
        dimensions, faults = sizes_of(table, level)
        if table.positions[parent] and exact.anywhere(faults):
            raise Stuck(frozenset())
        for lengths in (dimensions[0], reduce(exact.multiply, dimensions)):
            self.check_size(lengths, table.positions[parent])
        table.open(level, dimensions)

    def check_size(self, lengths: Ints, count: int) -> None:
        if exact.magnitude(lengths) > self.most_values:
            raise TooLarge
        if (int(lengths.sum()) if exact.is_array(lengths) else lengths * count) > self.most_values:
            raise TooLarge

    def put(self, key: str, column: Any) -> None:
        """Stores a column, and the sums that follow from it."""
        self.values[key] = column
        if key in self.plan.scales:
            self.table.columns[key] = self._reals(key, column)
        elif key in self.plan.layout.variables or key in self.plan.layout.conditions:
            self.table.columns[key] = column
        for total in self.plan.sums.get(key, ()):
            outer = self.plan.atoms[total].level
            runs = self.table.runs(self.plan.atoms[key].level, outer)
            self.values[total] = settle(runs.sums(column), outer)

    def _reals(self, name: str, units: Ints) -> Reals:
        """Reals written with no more trailing zeros than they must have."""
        scale, fewest = self.plan.scales[name], self.plan.decimals[name][0]
        decimals = np.full(len(units), fewest) if exact.is_array(units) else fewest
        for places in range(fewest, scale):
            decimals = decimals + (exact.modulo(units, powers_of_ten(scale - places)) != 0)
        return Reals(units, scale, decimals)

    def atom(self, key: str, level: int) -> Ints:
        atom = self.plan.atoms[key]
        if atom.op == "index":
            return self.table.lift(self.table.rows(atom.level).offsets + 1, atom.level, level)
        if atom.op not in FUNCTIONS:
            return self.table.lift(self.values[key], atom.level, level)
        parts = [self.poly(part, level) for part in atom.parts]
        if atom.op == "abs":
            return exact.larger(parts[0], exact.subtract(0, parts[0]))
        evaluator = Evaluator(self.table, level)
        result = reduce(lambda a, b: evaluator.arithmetic(atom.op, a, b), parts)
        return exact.divide(*result) if isinstance(result, exact.Ratio) else result

    def poly(self, poly: Poly, level: int) -> Ints:
        total: Ints = None
        for term, coefficient in poly.items():
            part = coefficient
            for key in term:
                factor = self.atom(key, level)
                part = factor if type(part) is int and part == 1 else exact.multiply(part, factor)
            total = part if total is None else exact.add(total, part)
        return 0 if total is None else total

    def bounds(self, domain: Domain, low: Ints = None, high: Ints = None) -> tuple[Ints, Ints]:
        """The least and greatest value at each position; they cross where there is none."""
        if low is not None:
            low = low if domain.low is None else exact.larger(low, domain.low)
            high = high if domain.high is None else exact.smaller(high, domain.high)
        elif domain.low is None or domain.high is None:
            low, high = self._default_bounds(domain)
        else:
            low, high = domain.low, domain.high
        low, high = self.within(domain.linear, domain.level, low, high)
        for inequality in domain.nonlinear:
            low, high = self._within_nonlinear(domain, inequality, low, high)
        return low, high

    def _default_bounds(self, domain: Domain) -> tuple[Ints, Ints]:
        """An end that nothing bounds lies DEFAULT_WIDTH past 0 or past the other end."""
        far = 1 << 4 * 4096
        low = -far if domain.low is None else domain.low
        high = far if domain.high is None else domain.high
        low, high = self.within(domain.linear, domain.level, low, high)
        width = DEFAULT_WIDTH * 10 ** self.plan.scales.get(domain.key, 0)
        floor = exact.where(high > 0, 0, exact.subtract(high, width))
        low = exact.compact(exact.where(low == -far, floor, low))
        ceiling = exact.add(exact.larger(low, 0), width)
        return low, exact.compact(exact.where(high == far, ceiling, high))

    def within(
        self, linear: Iterable[Linear], level: int, low: Ints, high: Ints
    ) -> tuple[Ints, Ints]:
        """`low` and `high`, narrowed by these linear inequalities."""
        for line in linear:
            slope, rest = self.poly(line[0], level), self.poly(line[1], level)
            if type(slope) is int and slope:
                edge = rest if abs(slope) == 1 else exact.divide(rest, abs(slope))
                if slope > 0:
                    low = exact.larger(low, exact.subtract(0, edge))
                else:
                    high = exact.smaller(high, edge)
            else:
                low, high = exact.narrowed(low, high, slope, rest)
        return low, high

    def _within_nonlinear(
        self, domain: Domain, inequality: Poly, low: Ints, high: Ints
    ) -> tuple[Ints, Ints]:
        """Bisects from a value that meets the inequality towards each end that does not."""

        def satisfied(trial: Ints) -> Any:
            self.values[domain.key] = trial
            return self.poly(inequality, domain.level) >= 0

        before = self.values.get(domain.key)
        nearest_zero = exact.larger(low, exact.smaller(high, 0))
        middle = exact.divide(exact.add(low, high), 2)
        anchor = low
        for candidate in (middle, nearest_zero, low, high):
            anchor = exact.where(satisfied(candidate), candidate, anchor)
        usable = satisfied(anchor) & exact.negated(exact.below(high, low))
        if exact.anywhere(usable):
            low, high = (
                exact.where(usable, _bisect(satisfied, anchor, end), end) for end in (low, high)
            )
        self.values[domain.key] = before
        return low, high


def _bisect(satisfied: Callable[[Ints], Any], good: Ints, bad: Ints) -> Ints:
    good = exact.where(satisfied(bad), bad, good)
    while exact.anywhere(abs(exact.subtract(good, bad)) > 1):
        middle = exact.divide(exact.add(good, bad), 2)
        fine = satisfied(middle)
        good, bad = exact.where(fine, middle, good), exact.where(fine, bad, middle)
    return good


class Part:
    """The positions that a step draws: those of its level that take one of its forms."""

    def __init__(self, draft: Draft, step: Step) -> None:
        self.draft, self.rng, self.level = draft, draft.rng, step.level
        self.size = draft.table.positions[step.level]
        self.narrow_bits = 0  # how often the ranges of numbers are halved towards 0
        self.taken: Array | None = None
        if step.forms and draft.plan.layout.levels[step.level].is_block:
            self.taken = exact.spread(draft.table.taking(step.forms, step.level), self.size)
            self.size = int(np.count_nonzero(self.taken))

    @cached_property
    def runs(self) -> Runs:
        return self.runs_within(None)

    def runs_within(self, outer: int | None) -> Runs:
        runs = self.draft.table.runs(self.level, outer)
        return runs if self.taken is None else runs.only(self.taken)

    def of(self, values: Any) -> Any:
        """This part's share of values for the whole level."""
        return values[self.taken] if self.taken is not None and exact.is_array(values) else values

    def array(self, values: Any) -> Array:
        """This part's share, as an array even if the level has one value for all."""
        return exact.spread(self.of(values), self.size)

    def bounds(self, domain: Domain) -> list[Array]:
        return [self.array(end) for end in self.draft.bounds(domain)]

    def column(self, values: Any, filler: Any = 0) -> Any:
        """Values for this part as a column of the whole level."""
        if self.taken is not None:
            values = exact.spread(values, self.size)
            whole = np.full(len(self.taken), filler, dtype=values.dtype)
            whole[self.taken] = values
            values = whole
        return settle(values, self.level) if exact.is_array(values) else values
