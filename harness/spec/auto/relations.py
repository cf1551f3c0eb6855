"""Sets one variable to a value that follows from another: a tie between the two, or nearly one."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from harness.authoring import Rng
from harness.spec import exact
from harness.spec.auto.editor import Editor
from harness.spec.auto.ideas import Relation
from harness.spec.exact import Array, Ints
from harness.spec.generate.sampling import uniform
from harness.spec.runs import Runs
from harness.spec.table import objects


class Rows:
    """For each value of the target, the run of the source's values that it is compared with.

    `owners` has the number of that run. `beside` has the variables on the source's level.
    """

    def __init__(
        self, rng: Rng, values: Array, runs: Runs, owners: Array, beside: list[Array]
    ) -> None:
        self.rng, self.runs, self.owners, self.beside = rng, runs, owners, beside
        self.values = values
        self.starts = np.minimum(runs.starts[owners], len(values) - 1)
        self.ends = np.maximum(runs.ends[owners], self.starts + 1)

    @cached_property
    def ordered(self) -> Array:
        return np.asarray(self.values[self.runs.order(self.values)])

    def place(self) -> Array:
        return self.rng.integers(self.starts, self.ends - 1)

    def two_places(self) -> tuple[Array, Array]:
        """The lesser and the greater, which differ unless the run has one value."""
        first, lengths = self.place(), self.ends - self.starts
        shift = self.rng.integers(1, np.maximum(lengths - 1, 1))
        second = self.starts + (first - self.starts + shift) % lengths
        return np.minimum(first, second), np.maximum(first, second)

    def sums(self, values: Array, starts: Array, ends: Array) -> Ints:
        is_wide = exact.magnitude(values) * len(values) >= 1 << 62
        totals = np.concatenate([[0], (exact.wide(values) if is_wide else values).cumsum()])
        return exact.compact(totals[ends] - totals[starts])

    def of_two(self, combine: Callable[[Ints, Ints], Ints]) -> Ints:
        first, second = self.two_places()
        return combine(self.ordered[second], self.ordered[first])

    @property
    def own(self) -> Array:
        """The source's value on the target's line, or the one around it."""
        is_beside = len(self.owners) == len(self.values) and self.runs.lengths.max() > 1
        return self.values if is_beside else np.asarray(self.values[self.starts])

    def with_others(self, combine: Callable[[Ints, Ints], Ints]) -> Ints:
        """The source combined with one more variable of its line, or else with itself."""
        return combine(self.own, self.beside[0][self.starts] if self.beside else self.own)


def _stretch(rows: Rows) -> Ints:
    first, last = rows.two_places()
    return rows.sums(rows.values, first, last + 1)


def _gap(rows: Rows) -> Ints:
    place = rows.place()
    return exact.subtract(rows.ordered[place], rows.ordered[np.maximum(place - 1, rows.starts)])


def _deadline(rows: Rows) -> Ints:
    """The time at which each job ends, if all are done in some order other than the file's."""
    order = rows.runs.order(rows.rng.permutation(len(rows.values)))
    places = np.argsort(order, kind="stable")
    return rows.sums(rows.values[order], rows.starts, places + 1)


def _beyond(rows: Rows) -> Ints:
    """The source plus a distance of any magnitude, up to its spread."""
    bits = (int(rows.values.max()) - int(rows.values.min())).bit_length()
    tops = exact.compact(objects([1 << k for k in range(bits + 1)]))
    count = len(rows.owners)
    return exact.add(rows.own, uniform(rows.rng, 0, tops[rows.rng.integers(0, bits, count)], count))


STATISTICS: dict[str, Callable[[Rows], Ints]] = {
    "element": lambda rows: rows.values[rows.place()],
    "min": lambda rows: rows.ordered[rows.starts],
    "max": lambda rows: rows.ordered[rows.ends - 1],
    "median": lambda rows: rows.ordered[(rows.starts + rows.ends) // 2],
    "sum": lambda rows: rows.sums(rows.values, rows.starts, rows.ends),
    "mean": lambda rows: rows.sums(rows.values, rows.starts, rows.ends),  # `relate` divides it
    "prefix": lambda rows: rows.sums(rows.values, rows.starts, rows.place() + 1),
    "cheapest": lambda rows: rows.sums(rows.ordered, rows.starts, rows.place() + 1),
    "stretch": _stretch,
    "pair": lambda rows: rows.of_two(exact.add),
    "difference": lambda rows: rows.of_two(exact.subtract),
    "gap": _gap,
    "running_sum": lambda rows: rows.sums(rows.values, rows.starts, np.arange(rows.runs.size) + 1),
    "deadline": _deadline,
    "copy": lambda rows: rows.own,
    "beyond": _beyond,
    "half": lambda rows: exact.divide(rows.own, 2),
    "multiple": lambda rows: exact.multiply(rows.own, rows.rng.integers(2, 3, len(rows.owners))),
    "square": lambda rows: exact.multiply(rows.own, rows.own),
    "total": lambda rows: rows.with_others(exact.add),
    "product": lambda rows: rows.with_others(exact.multiply),
}
_ALONG_A_ROW = ("running_sum", "deadline")


def relate(editor: Editor, relation: Relation, rng: Rng) -> None:
    target, statistic, source = relation.target, relation.statistic, relation.source
    values, old = editor.get(source), editor.get(target)
    if not (len(values) and len(old)):
        return None
    if statistic == "substring":
        return editor.put(target, _substrings(editor, relation, rng))
    layout = editor.table.layout
    mine, theirs = layout.variables[target], layout.variables[source]
    outer = max(
        (at for at in (0, *layout.levels[mine.level].path) if layout.encloses(at, theirs.level)),
        key=lambda at: len(layout.levels[at].path),
    )
    is_paired = mine.level == theirs.level and mine.forms == theirs.forms
    if statistic in _ALONG_A_ROW and not is_paired:
        statistic = "prefix"
    if mine.level == theirs.level and (not is_paired or statistic in (*_ALONG_A_ROW, "element")):
        outer = layout.parent(outer)
    beside = [
        editor.get(name)
        for name, one in layout.variables.items()
        if name not in (target, source) and name in editor.ranges and one.kind == "int"
        if (one.level, one.forms) == (theirs.level, theirs.forms)
    ]
    owners = editor.runs(target, outer).owners
    rows = Rows(rng, values, editor.runs(source, outer), owners, beside)
    divisor = exact.multiply(
        editor.unit(source), rows.ends - rows.starts if statistic == "mean" else 1
    )
    exactly = exact.divide(
        exact.multiply(STATISTICS[statistic](rows), editor.unit(target)), divisor
    )
    offsets = rng.integers(-1, 1, len(old)) if relation.offset is None else relation.offset
    if statistic in _ALONG_A_ROW:  # one job just misses its deadline, or in some test cases none
        is_odd = np.arange(len(old)) == rows.place()[rows.starts]
        offsets = exact.spread(offsets, len(old))[rows.starts] * is_odd
    wanted = exact.spread(exact.add(exactly, offsets), len(old))
    if theirs.level != mine.level and layout.encloses(theirs.level, mine.level) and mine.level:
        wanted = exact.where(rng.chance(0.6, len(old)), wanted, old)  # or all would be equal
    return editor.put(target, wanted)


def _substrings(editor: Editor, relation: Relation, rng: Rng) -> Array:
    """Each text as a piece of one of the source's. An offset changes its last letter."""
    letters, theirs = editor.get(relation.source), editor.runs(relation.source)
    mine = editor.runs(relation.target)
    is_paired = len(mine) == len(theirs)
    picks = np.arange(len(mine)) if is_paired else rng.integers(0, len(theirs) - 1, len(mine))
    lengths = np.maximum(theirs.lengths[picks], 1)
    shifts = rng.integers(0, np.maximum(lengths - mine.lengths, 0))
    places = mine.each(theirs.starts[picks]) + (mine.each(shifts) + mine.offsets) % mine.each(
        lengths
    )
    wanted = letters[np.minimum(places, len(letters) - 1)]
    changed = rng.chance(0.5, len(mine)) if relation.offset is None else relation.offset != 0
    is_last = mine.offsets == mine.each(mine.lengths) - 1
    return np.asarray(np.where(is_last & mine.each(changed), wanted == 0, wanted))
