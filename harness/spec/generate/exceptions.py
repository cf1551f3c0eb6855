"""Meets a rule that allows a few exceptions, such as `count(a[i] > a[i+1]) <= 1`.

The row is first built with none, and then some of its values are changed.
"""

from __future__ import annotations

import numpy as np

from harness.spec import exact
from harness.spec.check.evaluate import holds
from harness.spec.expressions import names_in
from harness.spec.generate import sampling
from harness.spec.generate.draft import Draft
from harness.spec.generate.targets import is_data_column
from harness.spec.generate.ties import without_exceptions
from harness.spec.parse.rules import Rule

_TRIES = 10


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
