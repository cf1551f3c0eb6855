"""Checks a rule on all pairs, such as `i == j or a[i] != a[j]`, a batch of pairs at a time."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from harness.model.errors import ConfigError
from harness.portable.near_pairs import Side, near_pairs
from harness.spec import exact
from harness.spec.exact import Array, Ratio
from harness.spec.expressions import Expr
from harness.spec.parse.rules import Rule, key_of_pairs
from harness.spec.runs import Runs

MAX_PAIRS = 200_000_000  # that are compared one by one
_FEW = 32
_BATCH = 1 << 18
_SHORT_BATCH = 1 << 14  # where each may settle some values

_Block = tuple[Sequence[int], Sequence[int]]


class Operands(NamedTuple):
    """What one subscript of the rule runs over."""

    exprs: Sequence[Expr]
    runs: Runs
    columns: list[Any]
    places: Array  # the position of each value on its level

    def at(self, picks: Array) -> list[Any]:
        return [
            Ratio(x.top[picks], x.bottom) if isinstance(x, Ratio) else x[picks]
            for x in self.columns
        ]


def broken_pairs(
    rule: Rule,
    both: Sequence[Operands],
    verdicts: Callable[[list[Any], int], Array],
    settled: Container[int] | None = None,
) -> Iterator[tuple[Array, Array]]:
    """The two positions of pairs that break the rule. Raises ConfigError if too many are left.

    `verdicts` evaluates the rule's condition, given each column's values and their number.
    The caller may add first positions to `settled`, whose further pairs are then mostly skipped.
    """
    compared = 0
    for blocks in _batches(rule, both, settled):
        ones, others = (np.concatenate([block[k] for block in blocks]) for k in (0, 1))
        heights, widths = (np.array([len(block[k]) for block in blocks]) for k in (0, 1))
        rows = Runs(widths.repeat(heights))
        picks = (
            rows.each(ones),
            others[rows.each(Runs(widths).starts.repeat(heights)) + rows.offsets],
        )
        broken = ~verdicts(both[0].at(picks[0]) + both[1].at(picks[1]), rows.size)
        if broken.any():
            yield picks[0][broken], picks[1][broken]
        if (compared := compared + rows.size) > MAX_PAIRS:
            raise ConfigError(
                f"'{rule.text}' needs more than {MAX_PAIRS:,} pairs compared one by one; "
                "check it in a validator of your own",
                rule.place,
            )


def _runs(rule: Rule, both: Sequence[Operands]) -> Iterator[tuple[Sequence[int], ...]]:
    """The positions that pair up. Under `y[i] != y[j] or ...` only those with one `y` do."""
    key, first = key_of_pairs(rule.expr), both[0]
    if key is None:
        ranges = (map(range, one.runs.starts.tolist(), one.runs.ends.tolist()) for one in both)
        return zip(*ranges, strict=True)
    keys = exact.as_ratio(first.columns[first.exprs.index(key)])[0]
    order = first.runs.order(keys)
    is_start = (keys[order] != np.roll(keys[order], 1)) | (first.runs.offsets == 0)
    groups = Runs(np.diff(np.flatnonzero(is_start), append=len(order)))
    places, spans = order.tolist(), np.stack([groups.starts, groups.ends], 1)[groups.lengths > 1]
    return ((places[start:end],) * 2 for start, end in spans.tolist())


def _batches(
    rule: Rule, both: Sequence[Operands], settled: Container[int] | None
) -> Iterator[list[_Block]]:
    sides = [
        [
            Side(top.tolist(), bottom, expr.op == "index")
            for expr, (top, bottom) in zip(exprs, map(exact.as_ratio, columns), strict=True)
        ]
        for exprs, _, columns, _ in both
    ]
    skipped, most = ((), _BATCH) if settled is None else (settled, _SHORT_BATCH)
    batch, size = [], 0
    for runs in _runs(rule, both):
        for block in near_pairs(rule.expr.args[0], sides, runs, _FEW, skipped):
            batch.append(block)
            if (size := size + len(block[0]) * len(block[1])) > most:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
