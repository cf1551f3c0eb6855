"""Finds the first value in an input that breaks a rule, and says what is wrong."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from harness.model.text import excerpt, printable
from harness.spec import exact
from harness.spec.check.evaluate import (
    Evaluator,
    check_columns,
    foreign_letters,
    holds,
    pairs_breaking,
)
from harness.spec.errors import InvalidInput
from harness.spec.expressions import AGGREGATES, Expr, names_in, show, show_number
from harness.spec.io.reader import Reading
from harness.spec.layout import Layout
from harness.spec.parse.rules import Rule, leaves, type_of
from harness.spec.parse.subscripts import spelled_out
from harness.spec.predicates import PREDICATES, call_of, is_function
from harness.spec.table import Table, joined

_WRITTEN = {"least": "min", "greatest": "max"}


def first_violation(reading: Reading, rules: Iterable[Rule]) -> InvalidInput | None:
    """The earliest fault in the file, be it one of form or a broken rule."""
    found = [reading.flaw] if reading.flaw else []
    for rule in rules:
        if reading.flaw and not _is_readable(reading, rule, reading.flaw[0]):
            continue
        verdicts = holds(reading.table, rule)
        if not exact.everywhere(verdicts):
            found.append(_explain(reading, rule, int(np.argmin(verdicts))))
    return min(found, key=lambda fault: fault[0])[1] if found else None


def _is_readable(reading: Reading, rule: Rule, before: int) -> bool:
    """Whether the rule is only about single values that were read before the first flaw."""
    return all(
        reading.table.layout.variables[name].level == 0
        and reading.tokens.ends[reading.rows[name][0][0]] < before
        for name in names_in(rule.expr)
    )


def _explain(reading: Reading, rule: Rule, position: int) -> tuple[int, InvalidInput]:
    """The byte offset and the message for a rule that is broken at this position."""
    table, expr = reading.table, rule.expr
    level, reason = rule.level, ""
    if expr.op in ("pairs", "any"):
        return _explain_pair(reading, rule, position)
    expr = expr if call_of(expr) else spelled_out(table.layout, expr)
    parts = list(dict.fromkeys(_parts(expr)))
    if (call := call_of(expr)) and call.columns:
        finding, runs = check_columns(table, call), table.runs(call.level)
        reason = f": {finding.reason(position)}"
        marks = finding.marks[runs.starts[position] : runs.ends[position]]
        columns = call.columns[: 1 if call.predicate.order_lines else None]
        shown, blamed = call.singles, [x for arg in columns for x in names_in(arg)]
        if marks.any():
            level, position = call.level, int(runs.starts[position] + marks.argmax())
            shown = columns
        parts = [part for arg in shown for part in _parts(arg)]
        cells = []
    else:
        single = [leaf.value for leaf in leaves(expr) if leaf.op == "name"]  # k in sum(a) <= k
        cells = [leaf for leaf in leaves(expr) if leaf.op == "at"]
        blamed = [x for x in single if table.layout.variables[x].level == level]
        blamed = blamed or ([] if cells else names_in(expr))
    offsets = [(_offset_of(reading, name, level, position), name) for name in blamed]
    for cell in cells:
        name, place = cell.args[0].value, Evaluator(table, level).cells(cell)[position]
        offsets.append((reading.offset(name, int(place)), name))
    # A comparison breaks when its last value is read; an edge or a point is shown from its start.
    at, variable = (min if reason else max)(offsets, default=(0, None))
    own = [cell for cell, pair in zip(cells, offsets[len(blamed) :], strict=True) if pair[0] == at]
    parts.sort(key=lambda part: (variable not in names_in(part), part in cells and part not in own))
    values = [_pick(Evaluator(table, level).value(part), position) for part in parts]
    if expr.op == "matches" and parts and parts[0].op == "name" and _is_row(table, parts[0].value):
        rows = table.rows(level)
        values[0] = joined(
            table.columns[parts[0].value][position : rows.ends[rows.owner(position)]]
        )
    first, *others = [
        f"{_label_at(table, part, level, position)} = {_shown(x)}"
        for part, x in zip(parts, values, strict=True)
    ] or ["the input"]
    foreign = expr.op == "alphabet" and parts and foreign_letters(*expr.value).search(values[0])
    if foreign:
        at += len(values[0][: foreign.start()].encode())
        reason = f": it has '{printable(foreign[0])}'" if len(values[0]) > 1 else ""
    context = f" (with {', '.join(others)})" if others else ""
    message = f"{first}{context} breaks '{printable(rule.text)}'{reason}"
    return at, reading.tokens.error(at, message, variable, rule.text)


def _explain_pair(reading: Reading, rule: Rule, position: int) -> tuple[int, InvalidInput]:
    """Shows a pair that has the value at this position, each value with its own subscript."""
    table, sides = reading.table, rule.expr.args[1:]
    is_one_row = sides[-1].value == rule.level
    pair = position, 0
    if rule.expr.op == "any":  # No second value is more to blame than another.
        sides = tuple(side for side in sides if side.op != "second")
    for ones, others in pairs_breaking(table, rule) if rule.expr.op == "pairs" else ():
        if (found := (np.maximum(ones, others) if is_one_row else ones) == position).any():
            pair = int(ones[found][0]), int(others[found][0])
            break
    shown = []
    for side in sides:
        is_second = side.op == "second"
        part, level = (side.args[0], side.value) if is_second else (side, rule.level)
        if names := names_in(part):
            place, label = pair[is_second], _label_at(table, part, level, pair[is_second])
            if part.op == "name" and table.layout.variables[part.value].level == level > 0:
                label += f"[{table.runs(level).offsets[place] + 1}]"
            value = _shown(_pick(Evaluator(table, level).value(part), place))
            shown.append((_offset_of(reading, names[0], level, place), names[0], label, value))
    shown = sorted(set(shown), reverse=True)
    first, *rest = (f"{label} = {value}" for _, _, label, value in shown)
    context = f" (with {', '.join(rest)})" if rest else ""
    message, (at, variable, _, _) = f"{first}{context} breaks '{printable(rule.text)}'", shown[0]
    return at, reading.tokens.error(at, message, variable, rule.text)


def _is_row(table: Table, name: str) -> bool:
    variable = table.layout.variables[name]
    return variable.kind == "char" and variable.rank > 0


def _parts(expr: Expr) -> Iterable[Expr]:
    """The parts of `expr` whose values a message shows."""
    if is_function(expr):
        yield expr
    if expr.op in ("name", "index", "len", "decimals", "at", "row", *AGGREGATES):
        yield expr
    elif expr.op != "values" and not (expr.op in PREDICATES and expr.value):
        for arg in expr.args:
            yield from _parts(arg)


def _offset_of(reading: Reading, name: str, level: int, position: int) -> int:
    """The offset of the variable's value at this position, or of its first one within it."""
    table = reading.table
    own = table.layout.variables[name].level
    if table.layout.encloses(own, level):
        return reading.offset(name, table.runs(level, own).owner(position))
    if not table.layout.encloses(level, own):
        level, position = 0, 0
    runs = table.runs(own, level)
    if runs.lengths[position]:
        return reading.offset(name, int(runs.starts[position]))
    sizes = [x for size in table.layout.levels[own].sizes for x in names_in(size)]
    return _offset_of(reading, sizes[-1], level, position) if sizes else 0


def _pick(values: Any, position: int) -> Any:
    if isinstance(values, exact.Ratio):
        return Fraction(_pick(values.top, position), _pick(values.bottom, position))
    return values.item(position) if exact.is_array(values) else values


def _label_at(table: Table, expr: Expr, level: int, position: int) -> str:
    """As `_label`, with the subscripts that it has at this position."""
    if expr.op == "len":
        return f"len({_label_at(table, expr.args[0], level, position)})"
    if expr.op != "at":
        return _label(table.layout, expr)
    values = (_pick(Evaluator(table, level).value(arg), position) for arg in expr.args[1:])
    return show(expr.args[0]) + "".join(f"[{_shown(value)}]" for value in values)


def _label(layout: Layout, expr: Expr) -> str:
    """The expression much as it was written."""
    if expr.op in ("index", "row"):
        return expr.op
    if expr.op not in AGGREGATES:
        return show(expr)
    counts = expr.op == "sum" and type_of(layout, expr.args[0]) == "condition"
    function, inner = "count" if counts else _WRITTEN.get(expr.op, expr.op), show(expr.args[0])
    inner = re.sub(r"(index|row)@[0-9]+", r"\1", inner)
    return printable(function + (inner if inner.startswith("(") else f"({inner})"))


def _shown(value: Any) -> str:
    return f"'{excerpt(value)}'" if isinstance(value, str) else show_number(value)
