"""Meets a rule that allows a few exceptions, such as `count(a[i] > a[i+1]) <= 1`.

The row is first built with none, and then some of its values are changed.
"""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from harness.spec import exact
from harness.spec.check.evaluate import holds
from harness.spec.expressions import Expr, has_subscripts, names_in
from harness.spec.generate import sampling
from harness.spec.generate.draft import Draft
from harness.spec.generate.targets import is_data_column
from harness.spec.layout import Layout
from harness.spec.parse.rules import Rule, scope_of, type_of

_TRIES = 10


def without_exceptions(layout: Layout, rule: Rule) -> Rule | None:
    """The stricter rule that what is counted never happens, if this rule is of that kind."""
    op, args, _ = rule.expr
    if op not in ("<", "<=", ">", ">=") or (count := args[">" in op]).op != "sum":
        return None
    (condition,) = count.args
    if type_of(layout, condition) != "condition" or not has_subscripts(condition):
        return None
    level, forms = scope_of(layout, condition)
    return replace(rule, expr=Expr("not", (condition,)), level=level, forms=forms)


def add_exceptions(draft: Draft, rules: tuple[Rule, ...]) -> None:
    """Copies values to other places of their runs, wherever all the `rules` still hold then."""
    table, rng = draft.table, draft.rng
    for rule in rules:
        strict = without_exceptions(table.layout, rule)
        if not (strict and table.layout.encloses(rule.level, strict.level)):
            continue
        runs = table.runs(strict.level)
        own = (x for x in names_in(strict.expr) if table.layout.level_of(x) == strict.level)
        names = [
            x for x in own if is_data_column(table.layout, x) and x not in table.layout.deciders
        ]
        for _ in range(_TRIES * bool(names and runs.size)):
            before = draft.values[name := rng.choice(names)]
            most = 1 << rng.integer(0, runs.size.bit_length()) * rng.chance(0.5)
            is_changed = runs.offsets[sampling.shuffle_order(rng, runs)] < most
            after = np.where(is_changed, before[sampling.shuffle_order(rng, runs)], before)
            draft.put(name, after)
            is_kept = table.lift(holds(table, rule), rule.level, strict.level)
            draft.put(name, np.where(is_kept, after, before))
            if not all(exact.everywhere(holds(table, one)) for one in rules):
                draft.put(name, before)
