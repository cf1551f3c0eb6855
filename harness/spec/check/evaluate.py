"""Evaluates an expression exactly, at every position of a level at once."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from functools import partial, reduce
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import replace

from harness.portable.patterns import start_of
from harness.spec import exact
from harness.spec.check.all_pairs import Operands, broken_pairs
from harness.spec.exact import Array, Ints, Ratio
from harness.spec.expressions import AGGREGATES, COMPARISONS, MAX_BITS, TESTS, Expr, walk
from harness.spec.parse.rules import Rule, scope_of, type_of
from harness.spec.parse.subscripts import axes_of
from harness.spec.predicates import PREDICATES, Call, call_of, is_function
from harness.spec.predicates.predicate import Finding
from harness.spec.runs import Runs
from harness.spec.table import Reals, Table, joined, settle

_FAILED_BATCHES = 50  # of pairs, after which the rest are not looked at
_SAME_BOTTOM = {"+": exact.add, "-": exact.subtract, "min": exact.smaller, "max": exact.larger}


def holds(table: Table, rule: Rule) -> Any:
    """Whether the rule holds, at each position of its level or once for all."""
    if not table.positions[rule.level]:
        return True
    if rule.expr.op == "pairs":
        result = np.ones(table.positions[rule.level], dtype=bool)
        is_one_row = rule.expr.args[-1].value == rule.level
        broken = 0
        for ones, others in islice(pairs_breaking(table, rule), _FAILED_BATCHES):
            result[np.maximum(ones, others) if is_one_row else ones] = False
            if table.is_draft and (broken := broken + len(ones)) > 4 * len(result):
                return result & False  # It is hopeless, so all must be drawn again.
        return result
    if rule.expr.op == "any":
        return _has_witness(table, rule)
    evaluator = Evaluator(table, rule.level)
    result = evaluator.condition(rule.expr)
    result = result if evaluator.outside is False else result | evaluator.outside
    return result | exact.negated(table.taking(rule.forms, rule.level)) if rule.forms else result


def pairs_breaking(table: Table, rule: Rule) -> Iterator[tuple[Array, Array]]:
    """For a rule on all pairs, positions on its own level and on that of its second subscript."""
    first, second = operands_of(table, rule)
    for ones, others in broken_pairs(rule, (first, second), partial(on_sides, table, rule)):
        yield first.places[ones], second.places[others]


def _has_witness(table: Table, rule: Rule) -> Any:
    """Marks where an `any` holds. Its witnesses are the pairs that break its negation."""
    (condition, *sides), both = rule.expr.args, operands_of(table, rule)
    negation = replace(rule, expr=Expr("pairs", (Expr("not", (condition,)), *sides)))
    found: set[int] = set()
    for ones, _ in broken_pairs(negation, both, partial(on_sides, table, negation), found):
        found.update(ones.tolist())
    result = np.ones(table.positions[rule.level], dtype=bool)
    result[np.delete(both[0].places, list(found))] = False
    return settle(result, rule.level)


def operands_of(table: Table, rule: Rule) -> list[Operands]:
    """What the first and the second subscript of a rule on pairs run over."""
    sides = rule.expr.args[1:]
    inner, both = sides[-1].value, []
    firsts = tuple(side for side in sides if side.op != "second")
    seconds = tuple(side.args[0] for side in sides[len(firsts) :])
    for exprs, level in ((firsts, rule.level), (seconds, inner)):
        runs, columns, kept, _ = gather(table, exprs, level, table.layout.parent(inner))
        both.append(Operands(exprs, runs, columns, np.arange(runs.size) if kept is None else kept))
    return both


def on_sides(table: Table, rule: Rule, columns: list[Any], count: int) -> Array:
    """The verdicts of a rule's condition on `count` pairs, given a column for each of its sides."""
    evaluator = Evaluator(copy.copy(table), rule.level)
    evaluator.table.positions, evaluator.sides = {rule.level: count}, columns
    return exact.spread(evaluator.condition(rule.expr.args[0]), count)


def sizes_of(table: Table, level: int) -> tuple[tuple[Ints, ...], Any]:
    """A level's dimensions, and marks where one is not a whole number from 0 up (it is then 0)."""
    about = table.layout.levels[level]
    evaluator = Evaluator(table, about.parent)
    taken = table.taking(about.forms, about.parent)
    dimensions, faults = [], False
    for size in about.sizes:
        value = evaluator.value(size)
        faults = faults | evaluator.outside
        if isinstance(value, Ratio):
            faults = faults | (exact.modulo(*value) != 0)
            value = exact.divide(*value)
        faults = (faults | evaluator.undefined | (value < 0)) & taken
        dimensions.append(exact.where(faults | exact.negated(taken), 0, value))
    return tuple(dimensions), faults


def decide(table: Table, flag: str) -> Ints:
    """Sets and returns the column of an `if`: 1 on the passes that have its lines."""
    condition = table.layout.conditions[flag]
    level = condition.level
    met = Evaluator(table, level).condition(condition.expr) & table.taking(condition.forms, level)
    table.columns[flag] = settle(exact.spread(met, table.positions[level]).astype(np.int64), level)
    return table.columns[flag]


class Evaluator:
    """A comparison is false where it divides by zero, and true where it takes min of nothing."""

    def __init__(self, table: Table, level: int) -> None:
        self.table = table
        self.level = level
        self.undefined: Any = False
        self.vacuous: Any = False
        self.comparison: Expr | None = None
        self.outside: Any = False  # marks where some subscript so far was out of range
        self.sides: list[Any] = []  # the columns of a rule on all pairs

    def condition(self, expr: Expr) -> Any:
        op, args = expr.op, expr.args
        if op in COMPARISONS:
            self.undefined = self.vacuous = False
            self.comparison = expr
            a, b = self.value(args[0]), self.value(args[1])
            if isinstance(a, Ratio) or isinstance(b, Ratio):
                a, b, _ = exact.common(a, b)
            result = COMPARISONS[op](*exact.alike(a, b))
            if self.undefined is not False:
                result = result & exact.negated(self.undefined)
            return result if self.vacuous is False else result | self.vacuous
        if op == "and":
            return reduce(lambda a, b: a & b, map(self.condition, args))
        if op in ("or", "in"):
            tests = args if op == "or" else [Expr("==", (args[0], arg)) for arg in args[1:]]
            return reduce(lambda a, b: a | b, map(self.condition, tests))
        if op == "not":
            return exact.negated(self.condition(args[0]))
        if op == "alphabet":
            return _within(self.value(args[0]), *expr.value)
        if op == "matches":
            return self.matches(expr)
        if op == "member":
            return self.member(*args)
        if op in ("name", "at", "side"):
            return self.value(expr) != 0
        call = call_of(expr)
        assert call
        if call.columns:
            passed = check_columns(self.table, call).passed
            return self.lifted_from(self.table.layout.parent(call.level), passed)
        self.undefined, self.comparison = False, None
        passed = _plain_check(call, [values.tolist() for values in self.singles(call)])
        return settle(passed & exact.negated(self.undefined), self.level)

    def matches(self, expr: Expr) -> Any:
        """A character of a row stands for the whole row."""
        (text,), start = expr.args, start_of(expr.value[1])
        variable = self.table.layout.variables[text.value] if text.op == "name" else None
        if variable and variable.kind == "char" and variable.rank:
            rows = self.table.rows(variable.level)
            lines = rows.cut(joined(self.table.columns[text.value]))
            return self.lifted(rows.each(np.fromiter(map(start.matches, lines), bool)), text.value)
        if isinstance(texts := self.value(text), str):
            return start.matches(texts)
        return np.fromiter(map(start.matches, texts.tolist()), bool)

    def member(self, item: Expr, row: Expr) -> Any:
        table, outer = self.table, self.table.layout.parent(row.value)
        runs, (pool,), _, _ = gather(table, row.args, row.value, outer)
        self.undefined = False
        values = self.value(item)
        if isinstance(values, Ratio) or isinstance(pool, Ratio):
            top, bottom = exact.as_ratio(values)
            pool, scale = exact.as_ratio(pool)
            top = exact.multiply(top, scale)
            self.undefined = self.undefined | (exact.modulo(top, bottom) != 0)
            values = exact.divide(top, bottom)
        asked = table.runs(self.level, outer)
        known = set(zip(runs.owners.tolist(), pool.tolist(), strict=True))
        wanted = zip(asked.owners.tolist(), exact.spread(values, asked.size).tolist(), strict=True)
        found = np.fromiter(map(known.__contains__, wanted), bool)
        return settle(found & exact.negated(self.undefined), self.level)

    def cells(self, expr: Expr) -> Array:
        """The position that `a[...]` names, or some other where a subscript is out of range."""
        table, count = self.table, self.table.positions[self.level]
        axes, variable = axes_of(table.layout, expr), table.layout.variables[expr.args[0].value]
        places = table.runs(self.level, table.layout.parent(axes[0].value)).owners
        if not table.positions[variable.level]:
            self.outside = True
            return places
        outside, row = np.zeros(count, dtype=bool), np.zeros(1, dtype=np.int64)
        for number, (axis, subscript) in enumerate(zip(axes, expr.args[1:], strict=True)):
            top, bottom = exact.as_ratio(self.value(subscript))
            first = 0 if number in (expr.value or ()) else 1
            offsets = exact.spread(exact.subtract(exact.divide(top, bottom), first), count)
            is_column = axis.op == "index" and len(table.dimensions[axis.value]) == 2
            sizes = table.extents(axis.value, int(is_column))[places]
            outside |= (offsets < 0) | (offsets >= sizes) | (exact.modulo(top, bottom) != 0)
            offsets = np.where(outside, 0, offsets).astype(np.int64)
            if axis.op == "row":
                row = offsets
                continue
            places = table.runs(axis.value).starts[places] + is_column * row * sizes + offsets
            places = np.minimum(places, table.positions[axis.value] - 1)
        if variable.forms and not variable.rank:  # A row that the input lacks is empty.
            outside |= ~table.taking(variable.forms, variable.level)[places]
        self.outside = self.outside | settle(outside, self.level)
        return places

    def at(self, expr: Expr) -> Any:
        column, places = self.table.columns[expr.args[0].value], self.cells(expr)
        values, scale = (column.units, column.scale) if isinstance(column, Reals) else (column, 0)
        if not len(values):
            return "" if type_of(self.table.layout, expr) == "text" else 0
        found = values.take(places, mode="clip")  # After a flaw in the file, a row may be short.
        return _over(settle(found, self.level), 10**scale)

    def singles(self, call: Call) -> list[Array]:
        """The predicate's single values, at each position."""
        count = self.table.positions[self.level]
        return [exact.spread(_argument(call, self.value(arg)), count) for arg in call.singles]

    def value(self, expr: Expr) -> Any:
        op, args = expr.op, expr.args
        if op == "name":
            column = self.table.columns[expr.value]
            if isinstance(column, Reals):
                return Ratio(self.lifted(column.units, expr.value), 10**column.scale)
            return column if isinstance(column, int) else self.lifted(column, expr.value)
        if op == "number":
            value = expr.value
            return value if type(value) is int else Ratio(value.numerator, value.denominator)
        if op == "text":
            return expr.value
        if op == "index":
            return self.table.lift(self.table.rows(expr.value).offsets + 1, expr.value, self.level)
        if op == "row":
            lines = Runs(self.table.extents(expr.value)).offsets + 1
            return self.table.lift(self.table.rows(expr.value).each(lines), expr.value, self.level)
        if op == "at":
            return self.at(expr)
        if op == "side":
            return self.sides[expr.value]
        if op == "len" and args[0].op == "at":
            return _lengths(self.at(args[0]))
        if op == "len":
            return self.lifted(_lengths(self.table.columns[args[0].value]), args[0].value)
        if op == "decimals":
            return self.lifted(self.table.columns[args[0].value].decimals, args[0].value)
        if op in AGGREGATES:
            return self.aggregate(expr)
        if op == "abs":
            top, bottom = exact.as_ratio(self.value(args[0]))
            return _over(exact.larger(top, exact.subtract(0, top)), bottom)
        if is_function(expr):
            return self.function(expr)
        if op in (*COMPARISONS, *PREDICATES, *TESTS):
            inner = copy.copy(self)
            verdicts, self.outside = inner.condition(expr), inner.outside
            return exact.where(verdicts, 1, 0)
        return reduce(lambda a, b: self.arithmetic(op, a, b), map(self.value, args))

    def function(self, expr: Expr) -> Ints:
        call = call_of(expr)
        assert call
        if not call.columns:
            arguments = [values.tolist() for values in self.singles(call)]
            return settle(exact.compact(_plain_check(call, arguments, object)), self.level)
        outer = self.table.layout.parent(call.level)
        runs, columns, _, undefined = gather(self.table, call.columns, call.level, outer)
        if undefined is not False:
            self.undefined = self.undefined | self.lifted_from(outer, runs.have(undefined))
        lists = [runs.cut(_argument(call, column).tolist()) for column in columns]
        return self.lifted_from(outer, exact.compact(_plain_check(call, lists, object)))

    def lifted(self, values: Any, variable: str) -> Any:
        return self.table.lift(values, self.table.layout.level_of(variable), self.level)

    def lifted_from(self, outer: int, values: Array) -> Any:
        return self.table.lift(settle(values, outer), outer, self.level)

    def arithmetic(self, op: str, a: Any, b: Any) -> Any:
        if op == "*":
            (a, under_a), (b, under_b) = exact.as_ratio(a), exact.as_ratio(b)
            return _over(exact.multiply(a, b), exact.multiply(under_a, under_b))
        if op == "^":
            return self.power(exact.as_ratio(a), exact.as_ratio(b))
        a, b, bottom = exact.common(a, b)
        if op in _SAME_BOTTOM:
            return _over(_SAME_BOTTOM[op](a, b), bottom)
        b = self.unless(b == 0, b)
        if op == "//":
            return exact.divide(a, b)
        if op == "%":
            return _over(exact.modulo(a, b), bottom)
        return _quotient(a, b)

    def unless(self, undefined: Any, value: Ints) -> Ints:
        """`value`, with a harmless 1 where the operation has no result."""
        if not exact.anywhere(undefined):
            return value
        self.undefined = self.undefined | undefined
        return exact.where(undefined, 1, value)

    def power(self, base: Ratio, exponent: Ratio) -> Any:
        whole = self.unless(exact.modulo(*exponent) != 0, exact.divide(*exponent))
        inverted = whole < 0
        times = exact.larger(whole, exact.subtract(0, whole))
        bits = max(exact.magnitude(base.top), exact.magnitude(base.bottom)).bit_length()
        if bits > 1 and exact.anywhere(excess := exact.below(MAX_BITS // (bits - 1), times)):
            lowered = self.lowered(base.top, times) if _is_one(base.bottom) else None
            times = self.unless(excess, times) if lowered is None else lowered
        if bits * exact.magnitude(times) < 63:
            top, bottom = (part**times for part in base)
        else:
            top, bottom = (exact.compact(exact.wide(x) ** exact.wide(times)) for x in base)
        if not exact.anywhere(inverted):
            return top if _is_one(base.bottom) else Ratio(top, bottom)
        top, bottom = exact.where(inverted, bottom, top), exact.where(inverted, top, bottom)
        return _quotient(top, self.unless(bottom == 0, bottom))

    def lowered(self, base: Ints, times: Ints) -> Ints | None:
        """Smaller exponents that give the comparison the same result, or None if that is unsure.

        Once its only power outweighs all the other numbers, just the power's sign matters.
        `random` does without, since it would accept other draws and so change its bytes.
        """
        if self.table.is_draft or not self.comparison:
            return None
        ops = [node.op for node in walk(self.comparison)]
        if ops.count("^") > 1 or "%" in ops or "//" in ops:
            return None
        bits = np.frompyfunc(lambda x: max(int(x).bit_length() - 1, 1), 1, 1)(base)
        enough = 2 * self.other_bits(self.comparison) // bits + 2
        return exact.smaller(times, exact.add(enough, exact.subtract(times, enough) % 2))

    def other_bits(self, expr: Expr) -> int:
        """The bits of all the numbers in `expr` outside its power, with one for each carry."""
        if any(node.op == "^" for node in walk(expr)):
            return 0 if expr.op == "^" else 1 + sum(map(self.other_bits, expr.args))
        return sum(exact.magnitude(part).bit_length() for part in exact.as_ratio(self.value(expr)))

    def aggregate(self, expr: Expr) -> Any:
        outer = 0 if expr.op == "total" else self.table.layout.parent(expr.value)
        runs, (values,), _, undefined = gather(self.table, expr.args, expr.value, outer)
        top, bottom = exact.as_ratio(values)
        if expr.op in ("sum", "total"):
            result = runs.sums(top)
        else:
            result = runs.reduce(np.minimum if expr.op == "least" else np.maximum, top)
            self.vacuous = self.vacuous | self.lifted_from(outer, runs.lengths == 0)
        if undefined is not False:
            self.undefined = self.undefined | self.lifted_from(outer, runs.have(undefined))
        return _over(self.lifted_from(outer, result), bottom)


def gather(
    table: Table, exprs: tuple[Expr, ...], level: int, outer: int
) -> tuple[Runs, list[Any], Array | None, Any]:
    """Columns on `level`, in runs by `outer`, without the passes whose form lacks them.

    Positions where a subscript is out of range are left out too.
    Also returns the positions that were kept, if not all, and marks for undefined values.
    A Ratio among the columns has one bottom for all its values.
    """
    evaluator = Evaluator(table, level)
    runs, kept = table.runs(level, outer), None
    count = runs.size
    evaluated = [evaluator.value(expr) for expr in exprs]
    forms = scope_of(table.layout, *exprs)[1] if table.layout.around else ()
    if forms or evaluator.outside is not False:
        taken = exact.spread(table.taking(forms, level) & exact.negated(evaluator.outside), count)
        runs, kept = runs.only(taken), np.flatnonzero(taken)

    def picked(values: Any) -> Array:
        array = exact.spread(values, count)
        return array if kept is None else array[kept]

    columns = []
    for top, bottom in map(exact.as_ratio, evaluated):
        top = picked(top)
        if exact.is_array(bottom):
            bottoms = picked(bottom)
            bottom = int(np.lcm.reduce(exact.wide(np.unique(bottoms)), initial=1))
            top = exact.multiply(top, exact.divide(bottom, bottoms))
        columns.append(_over(top, bottom))
    undefined = evaluator.undefined
    return runs, columns, kept, undefined if undefined is False else picked(undefined)


def check_columns(table: Table, call: Call) -> Finding:
    """Checks a predicate on each run of its columns."""
    outer = table.layout.parent(call.level)
    singles = Evaluator(table, outer).singles(call)
    undefined: Any
    if call.predicate.order_lines:
        runs, kept, undefined = table.runs(call.level), None, False
        columns = [by_line(table, column) for column in call.columns]
    else:
        runs, columns, kept, undefined = gather(table, call.columns, call.level, outer)
    columns = [_argument(call, column) for column in columns]
    if call.predicate.fast_check:
        finding = call.predicate.fast_check(runs, *call.in_order(singles, columns), **call.keywords)
    else:
        lists = (runs.cut(column.tolist()) for column in columns)
        passed = _plain_check(call, call.in_order((x.tolist() for x in singles), lists))
        unmarked = np.zeros(runs.size, dtype=bool)
        finding = Finding(passed, unmarked, lambda run: f"it is not true that {call.in_words()}")
    if undefined is not False:
        has_undefined, reason = runs.have(undefined), finding.reason
        finding = Finding(
            finding.passed & ~has_undefined,
            np.where(runs.each(has_undefined), undefined, finding.marks),
            lambda run: "the expression is undefined there" if has_undefined[run] else reason(run),
        )
    if kept is None:
        return finding
    marks = np.zeros(table.positions[call.level], dtype=bool)
    marks[kept] = finding.marks
    return finding._replace(marks=marks)


def by_line(table: Table, name: Expr) -> Array:
    """A variable's values, with None on the lines of its block that lack it."""
    variable = table.layout.variables[name.value]
    taken = table.taking(variable.forms, variable.level)
    return np.where(taken, table.columns[variable.name].astype(object), np.array(None))


def _plain_check(call: Call, arguments: list[list[Any]], result: type = bool) -> Array:
    check = partial(call.predicate.check, **call.keywords)
    return np.fromiter(map(check, *arguments), dtype=result)


def _argument(call: Call, value: Any) -> Any:
    """A value as the predicate takes it: a fraction is rounded down, or scaled if order is all."""
    if not isinstance(value, Ratio):
        return value
    return exact.divide(*value) if call.predicate.takes == "integers" else value.top


def _is_one(value: Ints) -> bool:
    return type(value) is int and value == 1


def _over(top: Ints, bottom: Ints) -> Any:
    return top if _is_one(bottom) else Ratio(top, bottom)


def _quotient(a: Ints, b: Ints) -> Ratio:
    sign = exact.where(b < 0, -1, 1)
    return Ratio(exact.multiply(a, sign), exact.multiply(b, sign))


def _lengths(texts: Any) -> Ints:
    if isinstance(texts, str):
        return len(texts)
    return np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))


def foreign_letters(letters: str, banned: bool) -> re.Pattern[str]:
    """Finds a character that breaks `in letters`, or `not in letters` if they are banned."""
    return re.compile(f"[{'' if banned else '^'}{re.escape(letters)}]")


def _within(texts: Any, letters: str, banned: bool) -> Any:
    foreign = foreign_letters(letters, banned).search
    if isinstance(texts, str):
        return not foreign(texts)
    is_chars = texts.dtype != object
    if not foreign(joined(texts) if is_chars else "".join(texts)):
        return np.ones(len(texts), dtype=bool)
    if is_chars:
        return np.isin(texts.view("<u4"), list(map(ord, letters)), invert=banned)
    return np.array([not foreign(text) for text in texts], dtype=bool)
