"""Mends freshly drawn values that break a pattern, a count, a membership or subscripts."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np
from msgspec.structs import replace

from harness.spec import exact
from harness.spec.check.evaluate import holds
from harness.spec.edit.members import pools_of
from harness.spec.edit.mending import mended
from harness.spec.exact import Array, Ints
from harness.spec.expressions import Expr, names_in, walk
from harness.spec.generate import sampling
from harness.spec.generate.draft import Draft, Stuck
from harness.spec.generate.fits import limits_of
from harness.spec.generate.matching import Wanted, can_match, matching
from harness.spec.generate.pairs import different_edges, swapped
from harness.spec.generate.planting import planted, with_so_many
from harness.spec.generate.steps import (
    Domain,
    NumberStep,
    PairStep,
    Step,
    TextStep,
    domains_of,
    keys_of,
)
from harness.spec.generate.texts import lengths_of
from harness.spec.generate.ties import named_edges
from harness.spec.generate.witnesses import find_witnesses
from harness.spec.parse.patterns import parse_pattern
from harness.spec.parse.rules import Rule
from harness.spec.predicates import Call, Trait, calls_in
from harness.spec.runs import Runs
from harness.spec.solve import polynomials as P
from harness.spec.solve.links import Link, variable_of
from harness.spec.solve.members import pattern_of, tests_in
from harness.spec.solve.weaves import Weave
from harness.spec.table import chars, joined, objects, settle

_TRIMMED = parse_pattern(r"(\S(.*\S)?)?")
_WEAVE_WORK = 30  # for each line, in values drawn
_FEW_POINTS = 1000  # more are too slow to draw again and again


def mend(draft: Draft, position: int) -> None:
    """Changes the columns of this step, and of the weave that it completes."""
    step, rules = draft.plan.steps[position], draft.plan.checks[position]
    if not draft.table.positions[step.level]:
        return
    for rule in rules:
        for test in tests_in(rule, "member")[:1]:
            if not isinstance(step, PairStep) and [test.args[0].value] == keys_of(step):
                _pick_members(draft, step, rule, test)
    if isinstance(step, TextStep):
        wanted = _match(draft, step, rules)
        for call in calls_in(rule.expr for rule in rules) if step.options is None else ():
            if Trait.COUNTS_TEXT in call.predicate.traits:
                _recount(draft, step, call, wanted)
    for rule in rules:
        if rule.expr.op == "any":
            find_witnesses(draft, rule)
        elif tests := named_edges(draft.plan.layout, draft.plan.rules, rule):
            _pick_edges(draft, rule, tests)
    if weave := draft.plan.weaves.get(position):
        _weave(draft, weave)


def _broken(draft: Draft, rule: Rule, level: int) -> Array:
    if not draft.table.layout.encloses(rule.level, level):
        return np.zeros(0, dtype=np.int64)
    marks = draft.table.lift(exact.negated(holds(draft.table, rule)), rule.level, level)
    return np.flatnonzero(exact.spread(marks, draft.table.positions[level]))


def _column(draft: Draft, key: str, level: int) -> Array:
    return exact.spread(draft.values[key], draft.table.positions[level]).copy()


def _store(draft: Draft, step: Step, key: str, values: Array) -> None:
    if isinstance(step, TextStep) and step.length:
        draft.put(step.length.key, settle(lengths_of(values), step.level))
    draft.put(key, settle(values, step.level))


def _ends(draft: Draft, domain: Domain) -> list[Array]:
    return [exact.spread(x, draft.table.positions[domain.level]) for x in draft.bounds(domain)]


def _pick_members(draft: Draft, step: NumberStep | TextStep, rule: Rule, test: Expr) -> None:
    """Takes values of the row that are within the step's own bounds; a word's are on its length."""
    key, rng = test.args[0].value, draft.rng
    pools, owners = pools_of(draft.table, test)
    if not owners or not len(places := _broken(draft, rule, step.level)):
        return
    values = _column(draft, key, step.level).astype(object)
    domain = step.length if isinstance(step, TextStep) else step.domain
    measure = len if isinstance(step, TextStep) else None
    pools = [sorted(pool, key=measure) for pool in pools]
    lows, highs = (
        ([1] * len(values),) * 2 if domain is None else (x.tolist() for x in _ends(draft, domain))
    )
    kept = np.setdiff1d(np.arange(len(values)), places) if step.distinct else places[:0]
    taken = {(owners[place], values[place]) for place in kept}
    top = (1 << 30) - 1
    dice = sampling.many(rng, 0, top, len(places), plain=step.distinct or draft.plan.is_plain)
    for place, die in zip(places.tolist(), dice.tolist(), strict=True):
        pool = pools[owners[place]]
        start = bisect_left(pool, lows[place], key=measure)
        count = bisect_right(pool, highs[place], key=measure) - start
        die = {"min": 0, "max": top}.get(domain.extreme if domain else "", die)
        while count > 0:
            values[place] = pool[at := start + die * count // (top + 1)]
            if not step.distinct:
                break
            del pool[at]
            count = (count - 1) * ((owners[place], values[place]) in taken)
    values = (
        values.astype("<U1") if domain is None else values if measure else exact.compact(values)
    )
    if step.ascending and not step.forms:
        values = values[draft.table.runs(step.level).order(values)]
    _store(draft, step, key, values)


def _pick_edges(draft: Draft, rule: Rule, tests: list[Expr]) -> None:
    """Gives the two ends of each line the names of a different pair."""
    (pools, owners), runs = pools_of(draft.table, tests[0]), draft.table.runs(rule.expr.value)
    if not owners:
        return
    filled = Runs(runs.lengths[runs.lengths > 0])
    own = [pools[owners[start]] for start in filled.starts.tolist()]
    vertices, names = Runs(np.array([*map(len, own)])), objects([x for pool in own for x in pool])
    most = vertices.lengths * (vertices.lengths - 1) // 2
    if (most < filled.lengths).any():
        raise Stuck(frozenset([rule.text]))
    ends = different_edges(draft.rng, filled, vertices.lengths, most)
    for test, end in zip(tests, swapped(*ends, draft.rng.chance(0.5, runs.size)), strict=True):
        key = test.args[0].value
        step = next(one for one in draft.plan.steps if key in keys_of(one))
        picked = names[filled.each(vertices.starts) + end]
        _store(draft, step, key, picked.astype(draft.values[key].dtype))


def _match(draft: Draft, step: TextStep, rules: tuple[Rule, ...]) -> Wanted:
    """Under an `or`, a pattern applies only where the rest of the rule is false.

    Returns those that apply to every text, if the rules have any.
    """
    name, level = step.variable.name, step.level
    always: Wanted = ((_TRIMMED, True),) * (step.variable.kind == "line")
    own: list[tuple[Rule, Wanted]] = []
    for rule in (rule for rule in rules if any(x.op == "matches" for x in walk(rule.expr))):
        is_wanted = rule.expr.op != "not"
        if pattern := pattern_of(rule.expr if is_wanted else rule.expr.args[0], name):
            always += ((pattern, is_wanted),)
            own.append((rule, ()))
        elif tests := [x for x in tests_in(rule, "matches") if x.args[0].value == name]:
            own.append((rule, ((("any", tuple(x.value[1] for x in tests)), True),)))
    for rule, further in own if step.options is None else ():
        if not len(places := _broken(draft, rule, level)):
            continue
        if not can_match(always, step.letters):
            raise Stuck(frozenset(one.text for one, _ in own))
        values, wanted = _column(draft, name, level), always + further
        texts = values[places].tolist()
        if step.length:
            bounds = [end[places].tolist() for end in _ends(draft, step.length)]
            values[places] = matching(draft.rng, wanted, step.letters, texts, *bounds)
        else:
            if step.variable.rank:  # a row breaks the rule as a whole
                rows = draft.table.rows(level)
                texts = rows.only(np.isin(np.arange(rows.size), places)).cut("".join(texts))
            bounds = [[*map(len, texts)]] * 2
            values[places] = chars(
                "".join(matching(draft.rng, wanted, step.letters, texts, *bounds))
            )
        if step.ascending and step.length and not step.forms:
            values = values[draft.table.runs(level).order(values)]
        _store(draft, step, name, values)
    return always if own else ()


def _recount(draft: Draft, step: TextStep, call: Call, wanted: Wanted) -> None:
    """Makes a text occur as often as the limits allow. Those that name the variable come last."""
    name, rng, count = step.variable.name, draft.rng, draft.table.positions[step.level]
    part = call.args[1].value if call.args[1].op == "text" else ""
    is_writable = part.isprintable() and (" " not in part or step.variable.kind == "line")
    if not (call.args[0] == Expr("name", (), name) and step.length and part and is_writable):
        return
    plain = [limit for limit in call.limits if name not in names_in(limit[1])]
    filler = chars(step.letters.replace(" ", ""))
    for limits in (plain, call.limits):
        least, most = limits_of(draft.table, limits, step.level)
        values, (lows, highs) = _column(draft, name, step.level), _ends(draft, step.length)
        counts = np.array([call.predicate.check(text, part) for text in values])
        least = exact.smaller(least, highs + 1)
        most = exact.larger(highs if most is None else exact.smaller(most, highs), least)
        room = sampling.clamped(lengths_of(values) // len(part), least, most)
        targets = sampling.many(rng, least, room, count, plain=False).tolist()
        for at in np.flatnonzero((counts < least) | (counts > most)).tolist():
            text, low, high = values[at], lows.item(at), highs.item(at)
            text += joined(
                rng.choice(filler, max(min(targets[at] * len(part), high) - len(text), 0))
            )
            values[at] = planted(rng, text, part, targets[at], step.letters)
            if wanted:
                both = wanted + (((with_so_many(part, targets[at]), True),) if not part[1:] else ())
                (values[at],) = matching(rng, both, step.letters, [values[at]], [low], [high])
        _store(draft, step, name, values)


def _weave(draft: Draft, weave: Weave) -> None:
    steps = {key: step for step in draft.plan.steps for key in keys_of(step) if key in weave.names}
    limits: dict[str, Any] = {}
    for name, step in steps.items():
        if isinstance(step, TextStep):
            limits[name] = "" if step.length else step.letters
        else:
            limits[name] = _outer_bounds(draft, domains_of(step)[keys_of(step).index(name)], weave)
    for rule in weave.apart:
        _spread_out(draft, weave.level, rule, limits)
    for link in reversed(weave.links):
        _sort_lines(draft, steps, link)
    if weave.links:
        is_pinned = any(one.extreme for step in steps.values() for one in domains_of(step))
        rng = None if is_pinned or draft.rng.chance(0.25) else draft.rng
        for name, values in mended(draft.table, weave, limits, rng).items():
            _store(draft, steps[name], name, values)
    draft.work += _WEAVE_WORK * (draft.table.positions[weave.level] + 1000)


def _outer_bounds(draft: Draft, domain: Domain, weave: Weave) -> tuple[Ints, Ints]:
    """The bounds that stay as they are while the weave's values move."""

    def stays(*polys: P.Poly) -> bool:
        atoms = [(key, draft.plan.atoms[key]) for poly in polys for key in P.keys_of(poly)]
        return all(
            {key, atom.of}.isdisjoint(set(weave.names) - {domain.key}) and stays(*atom.parts)
            for key, atom in atoms
        )

    linear = tuple(line for line in domain.linear if stays(*line))
    return draft.bounds(
        replace(domain, linear=linear, nonlinear=tuple(filter(stays, domain.nonlinear)))
    )


def _sort_lines(draft: Draft, steps: dict[str, Step], link: Link) -> None:
    """Edges and different points are put in order as wholes, as are lines whose ties are broken."""
    if not link.order or link.by_rank:
        return
    greater, lesser = link.cells[link.order.greater], link.cells[link.order.lesser]
    step = steps[first := variable_of(greater)]
    keys = {*keys_of(step), *(map(variable_of, link.cells) if len(link.cases) > 1 else ())}
    if variable_of(lesser) == first and len(keys) > 1 and not step.forms:
        columns = [draft.values[key] for key in (first, *sorted(keys - {first}))]
        runs = draft.table.runs(step.level)
        order = runs.order(*columns)
        if greater.op == "at":
            order = order[runs.each(runs.ends) - 1 - runs.offsets]
        for key in sorted(keys):
            _store(draft, steps.get(key, step), key, draft.values[key][order])


def _spread_out(draft: Draft, level: int, rule: Rule, limits: dict[str, Any]) -> None:
    """Puts points that are too near each other on about the widest lattice that holds them all.

    A plain draw then halves their further values, such as radii, until they fit.
    """
    rng, runs = draft.rng, draft.table.runs(level)
    if runs.size <= _FEW_POINTS and rng.chance(0.8):
        return
    marks = np.zeros(runs.size, dtype=bool)
    marks[_broken(draft, rule, level)] = True
    marks = runs.each(runs.have(marks))
    names = [x for x in names_in(rule.expr) if isinstance(limits.get(x), tuple)]
    sides = np.array([math.isqrt(max(n - 1, 1)) + 1 for n in runs.lengths.tolist()])
    cells, side = sampling.distinct(rng, runs, sides * sides), runs.each(sides)
    for name, steps in zip(names, (cells // side, cells % side), strict=False):
        low, high = limits[name]
        spaced = exact.add(
            low, exact.divide(exact.multiply(exact.subtract(high, low), steps), side - 1)
        )
        draft.put(name, exact.where(marks, spaced, draft.values[name]))
    sizes = {name: limits[name][0] for name in names[2:] if draft.plan.is_plain}
    while sizes and len(_broken(draft, rule, level)):
        for name, low in list(sizes.items()):
            excess = exact.divide(exact.subtract(draft.values[name], low), 2)
            draft.put(name, exact.where(marks, exact.add(low, excess), draft.values[name]))
            if not exact.anywhere(marks & (excess > 0)):
                del sizes[name]
