"""Checks an input's constraints, each at every position of its level at once.

A value is a list with an item for each position, or a single one for all of them. A number comes
with a denominator, `bottom`, so that reals stay integers and stay quick.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate, chain, compress, islice, repeat
from math import lcm
from typing import Any

from harness.portable.arithmetic import ARITHMETIC, COMPARISONS, Expr
from harness.portable.input_table import Table, cut
from harness.portable.near_pairs import Side, near_pairs
from harness.portable.outcome import Invalid
from harness.portable.patterns import as_tuples, start_of

Checks = Mapping[str, Callable[..., int]]
"""The plain check of each predicate, by its name. An export writes them to `checks.py`."""

_AGGREGATES: dict[str, Any] = {"sum": sum, "total": sum, "least": min, "greatest": max}


class _Missing:
    """Stands for no number. Every operation on it raises TypeError, as `<` does by itself."""

    def __eq__(self, other: object) -> bool:
        raise TypeError


_UNDEFINED = _Missing()  # a division by zero, which makes a comparison false
_VACUOUS = _Missing()  # the min or max of nothing, which makes a comparison true


def check_rules(
    table: Table, rules: Sequence[tuple[Expr, int, Sequence[str], str]], checks: Checks
) -> None:
    """Raises Invalid for the first rule that is broken."""
    for expr, level, forms, text in rules:
        evaluator = _Evaluator(table, level, checks)
        if not evaluator.count:
            continue
        verdicts = evaluator.condition(expr)
        if evaluator.outside:
            verdicts = _apply(operator.or_, verdicts, evaluator.outside)
        if forms:
            verdicts = _apply(operator.ge, verdicts, evaluator.taking(forms))
        if isinstance(verdicts, list):
            if not all(verdicts):
                raise Invalid(f"item {verdicts.index(False) + 1} breaks {text!r}")
        elif not verdicts:
            raise Invalid(f"the input breaks {text!r}")


def _apply(function: Callable[..., Any], *values: Any) -> Any:
    """`function` at each position. Where it has no result, a `_Missing` says why."""

    def carefully(*items: Any) -> Any:
        if missing := [item for item in items if isinstance(item, _Missing)]:
            return _VACUOUS if any(item is _VACUOUS for item in missing) else _UNDEFINED
        try:
            return function(*items)
        except ArithmeticError:
            return _UNDEFINED

    if not any(isinstance(value, list) for value in values):
        return carefully(*values)
    columns = [value if isinstance(value, list) else repeat(value) for value in values]
    try:
        return list(map(function, *columns))
    except (ArithmeticError, TypeError, AttributeError):
        return list(map(carefully, *columns))


def _compare(op: str, a: Any, b: Any) -> Any:
    verdicts = _apply(COMPARISONS[op], a, b)
    if not isinstance(verdicts, list):
        return verdicts is True or verdicts is _VACUOUS
    return [verdict is True or verdict is _VACUOUS for verdict in verdicts]


def _times(values: Any, factor: int) -> Any:
    return values if factor == 1 else _apply(operator.mul, values, factor)


def _aligned(a: tuple[Any, int], b: tuple[Any, int]) -> tuple[Any, Any, int]:
    bottom = lcm(a[1], b[1])
    return _times(a[0], bottom // a[1]), _times(b[0], bottom // b[1]), bottom


def _arithmetic(op: str, a: tuple[Any, int], b: tuple[Any, int]) -> tuple[Any, int]:
    if op == "*":
        return _apply(operator.mul, a[0], b[0]), a[1] * b[1]
    if op == "^":
        exact = [top if bottom == 1 else _apply(Fraction, top, bottom) for top, bottom in (a, b)]
        return _apply(ARITHMETIC[op], *exact), 1
    left, right, bottom = _aligned(a, b)
    if op == "/" and isinstance(right, int) and right > 0:
        return left, right
    return _apply(ARITHMETIC[op], left, right), 1 if op in ("/", "//") else bottom


def _aggregate(op: str, run: list[Any]) -> Any:
    if not run:
        return 0 if op in ("sum", "total") else _VACUOUS
    try:
        return _AGGREGATES[op](run)
    except TypeError:
        if any(value is _UNDEFINED for value in run):
            return _UNDEFINED
        return _AGGREGATES[op](0 if value is _VACUOUS else value for value in run)


class _Evaluator:
    def __init__(self, table: Table, level: int, checks: Checks) -> None:
        self.table = table
        self.checks = checks
        self.level = level
        self.count = sum(table.counts[level])
        self.outside: Any = False  # marks where some subscript so far was out of range
        self.sides: list[tuple[Any, int]] = []  # the columns of a rule on all pairs

    def lifted(self, values: list[Any], outer: int) -> Any:
        """Values on `outer`, repeated for the positions within each."""
        if not outer:
            return values[0]
        if outer == self.level:
            return values
        lengths = self.table.lengths(self.level, outer)
        return list(chain.from_iterable(map(repeat, values, lengths)))

    def spread(self, values: Any) -> list[Any]:
        return values if isinstance(values, list) else [values] * self.count

    def taking(self, forms: Sequence[str]) -> Any:
        flags = (self.condition(("name", (), form)) for form in forms)
        return reduce(partial(_apply, operator.or_), flags)

    def condition(self, expr: Expr) -> Any:
        op, args, value = expr
        if op in COMPARISONS:
            return _compare(op, *_aligned(self.value(args[0]), self.value(args[1]))[:2])
        if op in ("and", "or", "in"):
            tests = [("==", (args[0], arg), None) for arg in args[1:]] if op == "in" else args
            join = operator.and_ if op == "and" else operator.or_
            return reduce(partial(_apply, join), map(self.condition, tests))
        if op == "not":
            return _apply(operator.not_, self.condition(args[0]))
        if op == "alphabet":
            letters = frozenset(value[0])
            fits = letters.isdisjoint if value[1] else letters.issuperset
            return _apply(fits, self.value(args[0])[0])
        if op in ("matches", "member", "pairs", "any"):
            return getattr(self, "pairs" if op == "any" else op)(expr)
        return self.value(expr)[0] if op in ("name", "at", "side") else self.predicate(expr)

    def matches(self, expr: Expr) -> Any:
        """A character of a row stands for the whole row."""
        (text,), start = expr[1], start_of(as_tuples(expr[2][1]))
        kind, level, rank = self.table.variables[text[2]] if text[0] == "name" else ("", 0, 0)
        if kind != "char" or not rank:
            return _apply(start.matches, self.value(text)[0])
        widths = [width for height, width in self.shapes(level) for _ in range(height)]
        verdicts = map(start.matches, cut(self.table.columns[text[2]], widths))
        return self.lifted(list(chain.from_iterable(map(repeat, verdicts, widths))), level)

    def member(self, expr: Expr) -> Any:
        item, (_, (row,), (level, forms)) = expr[1]
        inner, outer = _Evaluator(self.table, level, self.checks), self.table.levels[level][0]
        values, pool, _ = _aligned(self.value(item), inner.value(row))
        pools = self.lifted(list(map(set, inner.runs(pool, forms, outer))), outer)
        return _compare("==", _apply(operator.contains, pools, values), True)

    def pairs(self, expr: Expr) -> bool:
        """The witnesses of an `any` are the pairs that break its negation."""
        op, (condition, *sides), forms = expr
        condition = ("not", (condition,), None) if op == "any" else condition
        witnessed: set[int] = set()
        level = sides[-1][2]
        outer, other = self.table.levels[level][0], _Evaluator(self.table, level, self.checks)
        firsts = [side for side in sides if side[0] != "second"]
        seconds = [side[1][0] for side in sides[len(firsts) :]]
        columns, ranges = [], []
        for one, exprs, own in ((self, firsts, forms[0]), (other, seconds, forms[1])):
            values = [(*one.value(side), side[0] == "index") for side in exprs]
            runs = [one.runs(top, own, outer) for top, _, _ in values]
            flat = (list(chain.from_iterable(column)) for column in runs)
            columns.append([Side(top, *values[k][1:]) for k, top in enumerate(flat)])
            ends = list(accumulate(map(len, runs[0])))
            ranges.append(map(range, [0, *ends], ends))
        blocks = (near_pairs(condition, columns, both, 8, witnessed) for both in zip(*ranges))
        remaining, batch = chain.from_iterable(blocks), _Evaluator(self.table, level, self.checks)
        while pairs := [(i, j) for x, y in islice(remaining, 256) for i in x for j in y]:
            batch.count = len(pairs)
            batch.sides = [
                ([side.values[pair[k]] for pair in pairs], side.bottom)
                for k in (0, 1)
                for side in columns[k]
            ]
            verdicts = batch.spread(batch.condition(condition))
            witnessed.update(i for (i, _), verdict in zip(pairs, verdicts) if not verdict)
            if witnessed and op == "pairs":
                return False
        return op == "pairs" or len(witnessed) == len(columns[0][0].values)

    def shapes(self, level: int) -> list[tuple[int, int]]:
        """The height and the width of each of a level's grids, rows or runs of a block."""
        return self.table.shapes.get(level) or [(1, count) for count in self.table.counts[level]]

    def at(self, expr: Expr) -> tuple[Any, int]:
        _, ((_, _, name), *subscripts), (axes, from_zero, forms) = expr
        table, outer = self.table, self.table.levels[axes[0][1]][0]
        own, column = table.variables[name][1], table.columns[name]
        layers = [
            (op, self.shapes(level), [0, *accumulate(table.counts[level])], int(k not in from_zero))
            for k, (op, level) in enumerate(axes)
        ]
        taken = _Evaluator(table, own, self.checks).taking(forms) if forms else None

        def cell(place: int, *numbers: Any) -> int:
            row = 0
            for (op, shapes, starts, first), number in zip(layers, numbers):
                (height, width), offset = shapes[place], number - first
                if offset % 1 or not 0 <= offset < (height if op == "row" else width):
                    return -1
                if op == "row":
                    row = int(offset)
                else:
                    place, row = starts[place] + row * width + int(offset), 0
            return place if taken is None or taken[place] else -1

        values = map(self.value, subscripts)
        numbers = [top if bottom == 1 else _apply(Fraction, top, bottom) for top, bottom in values]
        owners = self.spread(self.lifted(list(range(sum(table.counts[outer]))), outer))
        cells = [-1 if isinstance(x, _Missing) else x for x in _apply(cell, owners, *numbers)]
        self.outside = _apply(operator.or_, self.outside, [place < 0 for place in cells])
        filler = 0 if table.variables[name][0] in ("int", "real", "flag") else ""
        found = [filler if place < 0 else column[place] for place in cells]
        return found, table.bottoms.get(name, 1)

    def value(self, expr: Expr) -> tuple[Any, int]:
        op, args, value = expr
        table = self.table
        if op in ("number", "text"):
            return value, 1
        if op == "name":
            column = self.lifted(table.columns[value], table.variables[value][1])
            return column, table.bottoms.get(value, 1)
        if op == "index":
            shapes = self.shapes(value)
            rows = (range(1, width + 1) for height, width in shapes for _ in range(height))
            return self.lifted(list(chain.from_iterable(rows)), value), 1
        if op == "row":
            shapes = self.shapes(value)
            lines = (repeat(row + 1, width) for height, width in shapes for row in range(height))
            return self.lifted(list(chain.from_iterable(lines)), value), 1
        if op == "at":
            return self.at(expr)
        if op == "side":
            return self.sides[int(value)]
        if op == "len":
            return _apply(len, self.value(args[0])[0]), 1
        if op == "decimals":
            name = args[0][2]
            return self.lifted(table.decimals[name], table.variables[name][1]), 1
        if op == "abs":
            top, bottom = self.value(args[0])
            return _apply(abs, top), bottom
        if op in _AGGREGATES:
            level, forms = value
            inner = _Evaluator(table, level, self.checks)
            outer = 0 if op == "total" else table.levels[level][0]
            top, bottom = inner.value(args[0])
            results = [_aggregate(op, run) for run in inner.runs(top, forms, outer)]
            return self.lifted(results, outer), bottom
        if op in ARITHMETIC:
            return reduce(partial(_arithmetic, op), map(self.value, args))
        return self.condition(expr), 1

    def runs(self, values: Any, forms: Sequence[str], outer: int) -> list[list[Any]]:
        """The values within each position of `outer`, without the lines of other forms."""
        lengths, column = self.table.lengths(self.level, outer), self.spread(values)
        if forms or self.outside:
            taken = self.spread(
                _apply(operator.gt, self.taking(forms) if forms else 1, self.outside)
            )
            column, lengths = list(compress(column, taken)), list(map(sum, cut(taken, lengths)))
        return list(cut(column, lengths))

    def predicate(self, expr: Expr) -> Any:
        """Checks each run of the columns on `level`, or each position if there is no column.

        An argument with `own_forms` is None on the lines of other forms.
        """
        op, args, (level, forms, are_columns, is_whole, keywords, own_forms, is_function) = expr
        outer = self.table.levels[level][0] if level else self.level
        inner = _Evaluator(self.table, level, self.checks)
        around = _Evaluator(self.table, outer, self.checks) if level else self
        values = [(inner if are_columns[k] else around).value(arg) for k, arg in enumerate(args)]

        def argument(value: tuple[Any, int], is_column: bool, own: list[str]) -> list[Any]:
            values = _apply(operator.floordiv, *value) if is_whole else value[0]
            if own:
                values = _apply(lambda x, has: x if has else None, values, inner.taking(own))
            return inner.runs(values, forms, outer) if is_column else around.spread(values)

        def holds(*arguments: Any) -> Any:
            values = chain(arguments, *compress(arguments, are_columns))
            if _Missing in map(type, values):
                return _UNDEFINED if is_function else False
            result = self.checks[op](*arguments, **keywords)
            return result if is_function else bool(result)

        return self.lifted(list(map(holds, *map(argument, values, are_columns, own_forms))), outer)
