"""Finds the rules that drawing hardly ever meets, which are left to an author's `repair`."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from harness.authoring import Rng
from harness.model.errors import ConfigError, Place
from harness.spec import Spec
from harness.spec.check.evaluate import holds
from harness.spec.errors import Mistake
from harness.spec.expressions import INEQUALITIES, names_in
from harness.spec.generate.draft import Draft, Stuck, TooLarge
from harness.spec.generate.draw import take_step
from harness.spec.generate.steps import MAX_VALUES, Plan
from harness.spec.parse.rules import Rule

Pins = tuple[tuple[str, str], ...]

_TRIALS = 6
_MOST_FAILURES = 4
_USUAL_SIZE = 200


def _middling_sizes(spec: Spec) -> Pins:
    """Keys for a few test cases, each so large that luck does not meet a rare rule."""
    pins: Pins = ()
    variables = spec.layout.variables
    depths = {name: -one.level for name, one in variables.items() if name in spec.layout.sizes}
    depths |= {name: -one.level for name, one in variables.items() if one.kind in ("word", "line")}
    for name in sorted(depths, key=depths.__getitem__):
        with suppress(ConfigError):
            low, high = (spec.limit(name, end, {}, Place()) for end in ("min", "max"))
            usual = _USUAL_SIZE if depths[name] == min(depths.values()) else 3
            spec.check_pins(more := (*pins, (name, str(max(low, min(high, usual))))), Place())
            pins = more
    return pins


@lru_cache(maxsize=256)
def without_rare_rules(spec: Spec, pins: Pins | None = None) -> Spec:
    """The description without the rules that stop nearly all of a few trial draws.

    The trials have these pins, or else middling sizes. They have fixed seeds, so that the result
    is the same on every machine.
    """
    pins = _middling_sizes(spec) if pins is None else pins
    while True:
        try:
            plan = replace(spec.plan(pins), spares_rare_letters=True)
        except Mistake:
            return spec
        obstacles = Counter(filter(None, (_obstacle(plan, seed) for seed in range(_TRIALS))))
        if obstacles.total() <= _MOST_FAILURES:
            return spec
        spec = spec.without(obstacles.most_common(1)[0][0])


def _obstacle(plan: Plan, seed: int) -> Rule | None:
    """The rule, other than a plain bound, that is broken most where one draw gets stuck."""
    draft, position = Draft(plan, Rng(seed), MAX_VALUES, 0), 0
    try:
        for position in range(len(plan.steps)):
            take_step(draft, position)
    except Stuck as stuck:
        due = [x for x in plan.checks[position] if x.text in stuck.sources and not _is_bound(x)]
        drawn = (x for x in reversed(due) if draft.table.columns.keys() >= set(names_in(x.expr)))
        shares = {rule: float(np.mean(holds(draft.table, rule))) for rule in drawn}
        return min(shares, key=shares.__getitem__, default=None)
    except (TooLarge, Mistake):
        pass
    return None


def _is_bound(rule: Rule) -> bool:
    sides = (side.op for side in rule.expr.args)
    return rule.expr.op in INEQUALITIES and all(op in ("name", "number", "len") for op in sides)
