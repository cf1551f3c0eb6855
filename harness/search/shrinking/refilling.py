"""The last resort: smaller shapes filled with small values, where no edit of the best one fails.

A tie between values, such as two equal sums or a symmetric picture, rarely survives an edit but
often arises anew among small values. The seed is fixed, so the same input gives the same tries.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from harness.authoring import Rng
from harness.search.shrinking.cutting import Cut, modes
from harness.search.shrinking.deleting import cut_table
from harness.search.shrinking.guesses import parameters
from harness.search.shrinking.search import Move, Result, Search
from harness.spec import exact
from harness.spec.table import Table

_MAX_LENGTH = 6
_FILLS = 4  # of each shape
_SHAPES = 250


def refills(search: Search) -> Iterator[Move]:
    shapes: dict[int, Table | None] = {}

    def attempt(shape: int, fill: int) -> Result:
        if shape not in shapes:
            shapes.clear()
            shapes[shape] = _reshaped(search, Rng(shape))
        table = shapes[shape]
        return search.attempt(
            table and _filled(search, table, Rng(_SHAPES + shape * _FILLS + fill))
        )

    for shape in range(_SHAPES):
        for fill in range(_FILLS):
            yield partial(attempt, shape, fill)


def _reshaped(search: Search, rng: Rng) -> Table | None:
    """One side may grow a little, since 2 by 2 is smaller than 1 by 5."""
    table = search.table
    for axis in search.axes:
        for at in range(min(table.positions[axis.level], _MAX_LENGTH)):
            if length := axis.length(table, at):
                most = min(length // axis.step + (not axis.references), _MAX_LENGTH)
                wanted = max(rng.integer(1, most), rng.integer(1, most)) * axis.step
                cut = Cut(axis, at, np.arange(wanted) % length, modes(axis)[0])
                table = cut_table(table, cut) or table
    return table if sum(table.positions.values()) <= 2 * _MAX_LENGTH**3 else None


def _filled(search: Search, table: Table, rng: Rng) -> Table:
    own = parameters(search, table)
    edges = {end.name for axis in search.axes if axis.graph for end in axis.graph[:2]}
    spread = (1, 1, 2, 3)[rng.integer(0, 3)]
    for field in search.values:
        count = len(field.get(table))
        if count and field.name not in edges:
            most = rng.integer(1, 8) if field in own else spread
            least = -1 if field.clamped(-1) == -1 and rng.integer(0, 1) else 0
            steps = exact.multiply(rng.integers(least, most, count), 10**field.scale)
            table = field.put(table, field.all_clamped(exact.add(steps, field.simplest)))
    return table
