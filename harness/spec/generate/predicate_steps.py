"""Decides how `random` meets each predicate: by drawing its columns as a whole, or by a fit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import or_

from msgspec.structs import replace

from harness.spec.expressions import INEQUALITIES, names_in
from harness.spec.generate.steps import Fit, PairStep, Step, keys_of
from harness.spec.layout import Layout
from harness.spec.parse.rules import Rule, scope_of
from harness.spec.predicates import PREDICATES, Call, Trait, calls_in, traits_of
from harness.spec.solve import implications
from harness.spec.solve import polynomials as P
from harness.spec.solve.intervals import Box, is_finite
from harness.spec.solve.polynomials import TooComplex

_BEYOND_SIDES = Trait.TREE | Trait.ROUTE | Trait.DEGREE | Trait.CLIQUES | Trait.UNICYCLIC
_RESTRICTING = Trait.UNBRANCHED | Trait.TWO_SIDED | Trait.FORWARD | _BEYOND_SIDES & ~Trait.TREE


def _restricts(call: Call) -> bool:
    """Whether a graph must be more than a tree, connected or simple."""
    traits = call.predicate.traits
    return bool(traits & _RESTRICTING) or traits & Trait.TREE == Trait.ACYCLIC


def drawn_as_wholes(calls: Sequence[Call]) -> list[Call]:
    """The predicates whose columns are built together. The first on some columns decides how."""

    def is_whole(call: Call) -> bool:
        count, traits = len(call.columns), call.predicate.traits
        if call.predicate.draw or Trait.CONNECTED in traits:
            return count in (1, 2)
        return count == 2 and (Trait.NO_REPEATS in traits or _restricts(call))

    def precedence(call: Call) -> list[int]:
        known, traits = list(PREDICATES.values()), (Trait.TREE, Trait.CONNECTED, Trait.EDGES)
        own = known.index(call.predicate) if call.predicate.draw else len(known)
        return [own, *(trait not in call.predicate.traits for trait in traits)]

    return sorted(filter(is_whole, calls), key=precedence)


def pair_step(box: Box, rules: tuple[Rule, ...], call: Call, keys: tuple[str, ...]) -> PairStep:
    """The step for these columns of the call, still without its domains. Raises TooComplex."""
    system, atom = box.system, box.system.atoms[keys[0]]
    if system.atoms[keys[-1]].forms != atom.forms:
        raise TooComplex
    step = partial(PairStep, (), atom.level, atom.forms)
    if call.predicate.draw:
        if not all(arg.op in ("name", "number") for arg in call.singles):
            raise TooComplex
        return step("own", call=call, singles=tuple(map(system.whole, call.singles)))
    links = implications.links_of(call.columns, rules)
    is_unique = Trait.NO_REPEATS in traits_of(*links)
    shape = implications.pair_kind(call.columns, rules) if is_unique else "links"
    demands = tuple(implications.calls_on(call.columns, rules))
    demands = demands if (is_restricted := any(map(_restricts, demands))) else (call,)
    if shape == "points" and not (is_restricted or Trait.CONNECTED in call.predicate.traits):
        return step(shape)
    if counted := next((one for one in demands if one.vertices), None):
        assert counted.vertices and counted.first is not None
        first, vertices = counted.first, system.exact(counted.vertices)
    elif counts := implications.vertex_counts(box, list(keys), system.layout.parent(atom.level)):
        first, vertices = min(box.range(key)[0] for key in keys), counts[0][0]
    else:
        raise TooComplex
    traits = reduce(or_, (one.predicate.traits for one in demands))
    if is_restricted and not traits & _BEYOND_SIDES and _are_apart(box, keys):
        if not is_unique:
            raise TooComplex
        return step("points")
    graph = step(shape, Trait.CONNECTED in traits, first, vertices, loops=not links)
    if not is_restricted:
        return replace(graph, shape="edges") if graph.connected and is_unique else graph
    routes = (one.singles[1:] for one in demands if Trait.ROUTE in one.predicate.traits)
    return replace(
        graph,
        shape="edges" if Trait.ACYCLIC in traits else "arcs" if shape == "points" else shape,
        loops=graph.loops and not traits & (Trait.ACYCLIC | Trait.TWO_SIDED | Trait.FORWARD),
        singles=tuple(map(system.whole, next(routes, ()))),
        demands=demands,
        is_ordered=any(link.op in INEQUALITIES for link in links),
    )


def _are_apart(box: Box, keys: tuple[str, ...]) -> bool:
    """Whether bounds such as `u <= k < v` give the edges two sides, and so no directed cycle."""
    outer = box.system.layout.parent(box.system.atoms[keys[0]].level)
    return any(
        box.span(P.minus(low, high))[0] > 0
        for lesser, greater in (keys, keys[::-1])
        for high, _ in implications.bounds_of(box, lesser, -1, outer)
        for low, _ in implications.bounds_of(box, greater, 1, outer)
    )


def limit_lengths(box: Box, rules: tuple[Rule, ...]) -> bool:
    """Keeps columns as short as their predicate can draw them. Returns whether any was cut."""
    system, count, seen = box.system, len(box.system.inequalities), set()
    for call in drawn_as_wholes(calls_in(rule.expr for rule in rules)):
        keys = implications.column_keys(system, call)
        if call.predicate.longest and keys and frozenset(keys) not in seen:
            with suppress(TooComplex):
                length = system.count("sum", call.level, system.atoms[keys[0]].forms)
                wanted, ranges = box.span(length)[1], [box.range(key) for key in keys]
                if all(map(is_finite, (wanted, *(end for ends in ranges for end in ends)))):
                    most = call.predicate.longest(int(wanted), *ranges)
                    reason = f"random finds room for {most:,} at most where {call.in_words()}"
                    if most < wanted:
                        system.require(P.minus(P.constant(most), length), frozenset([reason]))
        seen.add(frozenset(keys))
    return len(system.inequalities) > count


def _deciders(layout: Layout, call: Call) -> tuple[str, ...]:
    """What decides which lines have the columns: the forms of a `one of`, or what `if`s read."""
    own = {form for column in call.columns for form in scope_of(layout, column)[1]}
    if own <= layout.conditions.keys():
        names = {name for form in own for name in names_in(layout.conditions[form].expr)}
        variables = [one for name, one in layout.variables.items() if name in names]
        is_alike = len({(one.level, one.forms) for one in variables}) == 1
        is_alike &= len({layout.around[form] for form in own}) == 1
        return tuple(one.name for one in variables if is_alike and one.level == call.level)
    choices = (tuple(form.name for form in choice.forms) for choice in layout.choices)
    return next((forms for forms in choices if own <= set(forms)), ())


def fits_of(layout: Layout, calls: Sequence[Call], steps: Sequence[Step]) -> dict[int, list[Fit]]:
    """The fits that follow each step, by its position."""
    places = {key: position for position, step in enumerate(steps) for key in keys_of(step)}
    fits = defaultdict(list)
    for call in (call for call in calls if call.predicate.fit):
        if call.predicate.order_lines and (deciders := _deciders(layout, call)):
            last = max(deciders, key=places.__getitem__)
            fits[places[last]].append(Fit(call, last, 0, is_last=False, deciders=deciders))
        for position, arg in enumerate(call.args):
            if arg.op != "name" or call.level not in (0, layout.variables[arg.value].level):
                continue
            place = places[arg.value]
            known = {key for key, earlier in places.items() if earlier <= place}
            known -= {arg.value} | {
                name
                for name, variable in layout.variables.items()
                if not layout.encloses(variable.level, steps[place].level)
            }
            limits = tuple(limit for limit in call.limits if known.issuperset(names_in(limit[1])))
            others = [x for other in call.args if other is not arg for x in names_in(other)]
            fit = Fit(replace(call, limits=limits), arg.value, position, known.issuperset(others))
            fits[place].append(fit)
    return dict(fits)
