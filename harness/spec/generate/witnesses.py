"""Meets a rule such as `any(l[j] <= x <= r[j])`, by moving each value near some line `j`."""

from __future__ import annotations

import numpy as np

from harness.spec import exact
from harness.spec.check.evaluate import holds, on_sides, operands_of
from harness.spec.exact import Array, Ints, Ratio
from harness.spec.expressions import Expr
from harness.spec.generate import sampling
from harness.spec.generate.draft import Draft
from harness.spec.generate.sampling import clamped
from harness.spec.generate.steps import domains_of
from harness.spec.generate.ties import anchors_of
from harness.spec.parse.rules import Rule
from harness.spec.table import settle

_PICKS = 30
_TURN_WORK = 30_000  # in values drawn


def find_witnesses(draft: Draft, rule: Rule) -> None:
    """Picks a line for each position that lacks one, and tries ever nearer to its values."""
    table, rng, sides = draft.table, draft.rng, rule.expr.args[1:]
    anchors, count = anchors_of(table.layout, rule), table.positions[rule.level]
    domains = {one.key: one for step in draft.plan.steps for one in domains_of(step)}
    anchors = {name: at for name, at in anchors.items() if not domains[name].extreme}
    if not anchors or exact.everywhere(verdicts := holds(table, rule)):
        return
    own, lines = operands_of(table, rule)
    lacking = ~exact.spread(verdicts, count)[own.places] & own.runs.each(lines.runs.lengths > 0)
    if not len(places := own.places[lacking]):
        return
    starts, stops = (own.runs.each(x)[lacking] for x in (lines.runs.starts, lines.runs.ends))
    bounds = {
        name: [exact.spread(end, count)[places] for end in draft.bounds(domains[name])]
        for name in anchors
    }
    scales = {name: 10 ** draft.plan.scales.get(name, 0) for name in anchors}
    picks = sampling.many(rng, starts, stops - 1, len(places), plain=draft.plan.is_plain)
    for _ in range(_PICKS):  # A line whose values lie within the bounds is the most promising.
        trial = own.at(lacking) + lines.at(picks)
        middles = {name: _in_units(trial[at], scales[name]) for name, at in anchors.items()}
        is_far = np.any([clamped(x, *bounds[name]) != x for name, x in middles.items()], axis=0)
        if not is_far.any():
            break
        picks = np.where(is_far, rng.integers(starts, stops - 1, len(places)), picks)
    values = {name: exact.spread(draft.values[name], count).astype(object) for name in anchors}
    width = max(exact.magnitude(exact.subtract(high, low)) for low, high in bounds.values())
    is_open = np.ones(len(places), dtype=bool)
    for reach in (width >> turn for turn in range(width.bit_length() + 1)):
        draft.work += _TURN_WORK + len(places)
        for name, middle in middles.items():
            low, high = (clamped(exact.add(middle, x), *bounds[name]) for x in (-reach, reach))
            near = sampling.uniform(rng, low, high, len(places))
            values[name][places[is_open]] = near[is_open]
            trial[sides.index(Expr("name", (), name))] = Ratio(near, scales[name])
        is_open &= ~on_sides(table, rule, trial, len(places))
        if not is_open.any():
            break
    for name, column in values.items():
        draft.put(name, settle(exact.compact(column), rule.level))


def _in_units(values: Array | Ratio, scale: int) -> Ints:
    top, bottom = exact.as_ratio(values)
    return exact.divide(exact.multiply(top, scale), bottom)
