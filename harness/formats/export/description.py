"""An input description and its constraints as the plain data that `harness.portable` reads."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterable
from typing import Any

from harness.spec.expressions import AGGREGATES, Expr, walk
from harness.spec.layout import If, Layout, Line, OneOf, Statement
from harness.spec.parse.rules import Rule, scope_of
from harness.spec.parse.subscripts import axes_of
from harness.spec.predicates import PREDICATES, call_of


def plain_layout(layout: Layout) -> dict[str, Any]:
    return {
        "body": _body(layout, layout.body),
        "levels": [
            (level.parent, [_expr(layout, size) for size in level.sizes]) for level in layout.levels
        ],
        "variables": {name: ("flag", one.level, 0) for name, one in layout.conditions.items()}
        | {name: (one.kind, one.level, one.rank) for name, one in layout.variables.items()},
        "allowances": {
            name: f"{one.kind}+{one.allows}" for name, one in layout.variables.items() if one.allows
        },
        "counters": {name: one.counter for name, one in layout.variables.items() if one.counter},
        "needed": sorted(layout.sizes | layout.deciders),
    }


def plain_rules(layout: Layout, rules: Iterable[Rule]) -> list[Any]:
    return [(_expr(layout, rule.expr), rule.level, rule.forms, rule.text) for rule in rules]


def checks_source(rules: Iterable[Rule]) -> str:
    """A Python module whose `CHECKS` has the plain check of each predicate in these rules."""
    used = {node.op for rule in rules for node in walk(rule.expr)}
    checks = {name: one.check for name, one in PREDICATES.items() if name in used}
    parts = ['"""The checks of the predicates that the constraints call."""\n']
    parts.append("from __future__ import annotations\n")
    for check in checks.values():
        _add_source(check, parts)
    entries = ", ".join(f'"{name}": {check.__name__}' for name, check in checks.items())
    return "\n\n".join([*parts, f"CHECKS = {{{entries}}}\n"])


def _add_source(function: Callable[..., Any], parts: list[str]) -> None:
    """Adds the function's source, and the functions and imports of modules that it uses."""
    if (source := inspect.getsource(function)) in parts:
        return
    parts.append(source)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name):
            used = function.__globals__.get(node.id)
            if inspect.isfunction(used):
                _add_source(used, parts)
            elif inspect.ismodule(used) and (line := f"import {node.id}\n") not in parts:
                parts.append(line)


def _body(layout: Layout, body: Iterable[Statement]) -> list[tuple[Any, ...]]:
    return [_statement(layout, statement) for statement in body]


def _statement(layout: Layout, statement: Statement) -> tuple[Any, ...]:
    if isinstance(statement, Line):
        if layout.grid_height(statement):
            return "grid", statement.names[0]
        return "line", [one if isinstance(one, str) else [one.text] for one in statement.fields]
    if isinstance(statement, OneOf):
        return "one of", {one.tag: (one.name, _body(layout, one.body)) for one in statement.forms}
    if isinstance(statement, If):
        condition = _expr(layout, layout.conditions[statement.name].expr)
        return "if", statement.name, condition, _body(layout, statement.body)
    until = (statement.until.counter, statement.until.sentinel) if statement.until else ("", None)
    return "repeat", statement.level, _body(layout, statement.body), *until


def _expr(layout: Layout, expr: Expr) -> tuple[str, list[Any], Any]:
    op, args, value = expr
    if op == "number" and value.denominator != 1:  # JSON has no fractions
        return "/", [("number", [], part) for part in (value.numerator, value.denominator)], None
    if op == "number":
        value = int(value)
    elif op in (*AGGREGATES, "values"):
        value = value, scope_of(layout, *args)[1]
    elif op in ("pairs", "any"):
        value = (
            scope_of(layout, expr)[1],
            scope_of(layout, *(x.args[0] for x in args if x.op == "second"))[1],
        )
    elif op == "at":
        axes = [(axis.op, axis.value) for axis in axes_of(layout, expr)]
        variable = layout.variables[args[0].value]
        value = axes, value or (), () if variable.rank else variable.forms
    elif call := call_of(expr):
        args, is_whole = call.args, call.predicate.takes == "integers"
        is_by_line, is_function = bool(call.predicate.order_lines), call.predicate.is_function
        forms = () if is_by_line else scope_of(layout, *call.columns)[1]
        own_forms = [scope_of(layout, arg)[1] if is_by_line else () for arg in args]
        value = call.level, forms, call.are_columns, is_whole, call.keywords, own_forms, is_function
    return op, [_expr(layout, arg) for arg in args], value
