"""Finds the pairs of values that might break a rule on all pairs, without looking at each pair.

Both sides are halved again and again. Where the least and greatest values of two groups already
prove the condition, as they do for groups that lie far apart under `abs(x[i] - x[j]) > d`, all
their pairs are skipped. A condition that ranges cannot prove, such as one on `%`, skips nothing.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from harness.portable.arithmetic import COMPARISONS, Expr

_Range = tuple[Any, Any]
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Side(NamedTuple):
    """A column that the condition reads, as `("side", (), number)`. Numbers are over `bottom`."""

    values: Sequence[Any]
    bottom: int
    is_index: bool


class _Group:
    def __init__(self, sides: Sequence[Side], positions: Sequence[int]) -> None:
        self.sides, self.positions = sides, positions
        self.ranges: list[_Range] = []
        for column, bottom, _ in sides:
            values = list(map(column.__getitem__, positions))
            low, high = min(values), max(values)
            exact = (low, high) if bottom == 1 else (Fraction(low, bottom), Fraction(high, bottom))
            self.ranges.append(exact)

    @cached_property
    def halves(self) -> list[_Group]:
        """Cut across the widest column. Positions count only where all the values are alike."""
        widths = [
            (low != high, not side.is_index, 1 if isinstance(low, str) else high - low)
            for side, (low, high) in zip(self.sides, self.ranges)
        ]
        widest = self.sides[widths.index(max(widths))].values
        order, half = sorted(self.positions, key=widest.__getitem__), len(self.positions) // 2
        return [_Group(self.sides, order[:half]), _Group(self.sides, order[half:])]


def near_pairs(
    condition: Expr,
    sides: Sequence[Sequence[Side]],
    runs: Sequence[Sequence[int]],
    few: int,
    settled: Container[int],
) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """Two lists of at most `few` positions at a time, any pair of which may break the condition.

    `sides` and `runs` each have two items: for the first subscript and for the second. A group of
    first positions is skipped once they are all in `settled`, which may grow meanwhile.
    """
    if not all(runs):
        return
    if max(map(len, runs)) <= few:
        yield runs[0], runs[1]
        return
    pending = [(_Group(sides[0], runs[0]), _Group(sides[1], runs[1]))]
    while pending:
        one, other = pending.pop()
        is_settled = all(map(settled.__contains__, one.positions))
        if is_settled or _is_sure(condition, one.ranges + other.ranges, True):
            continue
        if len(one.positions) > max(few, len(other.positions)):
            pending += [(half, other) for half in one.halves]
        elif len(other.positions) > few:
            pending += [(one, half) for half in other.halves]
        else:
            yield one.positions, other.positions


def _is_sure(expr: Expr, ranges: list[_Range], verdict: bool) -> bool:
    """Whether the condition has this verdict for all values within the ranges."""
    op, args, _ = expr
    if op == "not":
        return _is_sure(args[0], ranges, not verdict)
    if op in ("and", "or"):
        join = all if (op == "and") == verdict else any
        return join(_is_sure(arg, ranges, verdict) for arg in args)
    if op not in COMPARISONS:
        return False
    try:
        (low, high), (least, most) = _range(args[0], ranges), _range(args[1], ranges)
    except ArithmeticError:
        return False
    op = op if verdict else _OPPOSITE[op]
    if op == "!=":
        return bool(high < least or most < low)
    return bool(COMPARISONS[op](high, least) and COMPARISONS[op](low, most))


def _range(expr: Expr, ranges: list[_Range]) -> _Range:
    """Raises ArithmeticError where no range is known."""
    op, args, value = expr
    if op == "side":
        return ranges[int(value)]
    if op in ("number", "text"):
        return value, value
    if op not in ("+", "-", "*", "/", "^", "abs", "min", "max"):
        raise ArithmeticError
    parts = [_range(arg, ranges) for arg in args]
    (a, b), (c, d) = parts[0], parts[-1]
    if op in ("+", "-"):
        return (a + c, b + d) if op == "+" else (a - d, b - c)
    if op in ("min", "max"):
        pick = min if op == "min" else max
        return pick(part[0] for part in parts), pick(part[1] for part in parts)
    if op == "abs" or (op == "^" and c == d == 2):
        power = 1 if op == "abs" else 2
        return max(a, -b, 0) ** power, max(-a, b) ** power
    if op == "^" or (op == "/" and c <= 0 <= d):
        raise ArithmeticError
    corners = [x * y if op == "*" else Fraction(x, y) for x in (a, b) for y in (c, d)]
    return min(corners), max(corners)
