"""Sorts the variables of a description by what they are for: sizes, data, graphs and forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from harness.model.errors import Written
from harness.spec.errors import Mistake
from harness.spec.expressions import INEQUALITIES, Number, names_in, spell_decimal, walk
from harness.spec.generate.shapes import possible_targets
from harness.spec.generate.steps import NumberStep, PairStep, Plan, domains_of
from harness.spec.generate.targets import Target
from harness.spec.generate.ties import named_edges, rows_of_members
from harness.spec.layout import TEXT_KINDS, Layout, Variable
from harness.spec.solve import polynomials as P
from harness.spec.solve.letters import alphabet
from harness.spec.spec import Spec

Pins = tuple[tuple[str, str], ...]

KEYWORDS = "keywords"
"""The key of a recipe that lists the words which matter to the problem."""

_UNBOUNDED_WIDTH = 100  # as in `random`
_MOST_KEYWORD_LENGTH = 100
_CASE_COUNTERS = ("t", "tc", "tests", "cases")


class Parts(Struct, frozen=True):
    """Each tuple has names, in the order of the file.

    `cases` counts the test cases, if a file has several. `sizes` are the other lengths, those of
    texts too, and the single values that `bounds` has for columns, as `n` is for `1 <= u <= n`.
    The `shared` sizes have a bounded sum, and `subsets` count different values within a bound.
    `bare_graphs` has the counts of different edges that carry no data, each with that of vertices.

    Of the other numbers, `singles` occur once in a test case and `columns` many times; the ends of
    a graph's edges are neither. `intervals` are pairs of columns such as `l <= r`, and
    the `linked` numbers are bounded by a formula of several values.

    Of the `texts`, the `matched` have a regular expression, and `lists` have many words or lines in
    a test case. `keywords` has those that each text may hold, and `fixed` the recipe's other keys.
    """

    spec: Spec
    fixed: Pins
    keywords: Mapping[str, list[str]]
    cases: str | None
    sizes: tuple[str, ...]
    shared: tuple[str, ...]
    subsets: tuple[str, ...]
    edge_counts: tuple[str, ...]
    bare_graphs: Mapping[str, str]
    linked: tuple[str, ...]
    singles: tuple[str, ...]
    columns: tuple[str, ...]
    bounds: Mapping[str, str]
    intervals: tuple[tuple[str, str], ...]
    texts: tuple[str, ...]
    matched: tuple[str, ...]
    lists: tuple[str, ...]
    forms: tuple[str, ...]
    targets: tuple[Target, ...]
    ranges: Mapping[str, tuple[Number, Number]]

    @property
    def layout(self) -> Layout:
        return self.spec.layout

    @property
    def numbers(self) -> tuple[str, ...]:
        return tuple(x for x in self.layout.variables if x in self.singles or x in self.columns)


@lru_cache(maxsize=64)
def parts_of(spec: Spec, pins: Pins) -> Parts:
    """Raises Mistake if `random` would refuse these keys."""
    keywords, pins = _keywords(spec, pins)
    spec, fixed = _narrowed(spec, pins)
    plan, layout = spec.plan(fixed), spec.layout
    targets = [one for one in possible_targets(plan) if not _has_coordinates(plan, one)]
    graphs = [target.graph for target in targets if target.graph]
    ends = {name for target in targets if target.graph for name in target.names}
    cases, case_level = _cases(layout)
    ranges = {
        name: (Fraction(low, unit), Fraction(high, unit)) if unit > 1 else (low, high)
        for name, (low, high) in ranges_of(plan).items()
        for unit in [10 ** plan.scales.get(name, 0)]
    }
    words = {name for name, one in layout.variables.items() if one.kind in ("word", "line")}
    members = words & {name for name, _ in rows_of_members(spec.rules)}  # they follow their rows
    free = [one for name, one in layout.variables.items() if name not in (cases, *ends, *members)]
    orders = [(x, y) for x, y in _orders(spec) if x.level not in (0, case_level)]
    bounds = {x.name: y.name for x, y in orders if y.kind == "int" and y.level in (0, case_level)}
    lengths = {*layout.sizes, *bounds.values()}
    sizes = [one.name for one in free if one.name in lengths or one.name in words]
    numbers = [one for one in free if one.kind in ("int", "real") and one.name not in sizes]
    drawn = [step for step in plan.steps if isinstance(step, NumberStep)]
    summed = [step.domain.key for step in drawn if step.sums]
    chosen = [step.level for step in drawn if step.distinct and step.domain.key in bounds]
    subsets = {size.value for at in chosen for size in layout.levels[at].sizes if size.op == "name"}
    matched = {x for rule in spec.rules if rule.expr.op == "matches" for x in names_in(rule.expr)}
    counts = (layout.levels[graph.level].sizes[0] for graph in graphs if len(graph.ends) == 2)
    linked = set(_linked(spec))
    return Parts(
        spec=spec,
        fixed=fixed,
        keywords=keywords,
        cases=cases,
        sizes=tuple(name for name in sizes if name in ranges),
        shared=tuple(name for name in sizes if name in summed or f"len({name})" in summed),
        subsets=tuple(x for x in sizes if x in subsets and x not in bounds.values()),
        edge_counts=tuple(size.value for size in counts if size.op == "name"),
        bare_graphs=dict(_bare_graphs(spec, graphs)),
        linked=tuple(x.name for x in numbers if x.name in linked),
        singles=tuple(one.name for one in numbers if one.level in (0, case_level)),
        columns=tuple(one.name for one in numbers if one.level not in (0, case_level)),
        bounds=bounds,
        intervals=tuple(
            (x.name, y.name)
            for x, y in orders
            if x.level == y.level and x in numbers and y in numbers
        ),
        texts=tuple(one.name for one in free if one.kind in TEXT_KINDS),
        matched=tuple(one.name for one in free if one.name in matched),
        lists=tuple(x.name for x in free if x.name in words and x.level not in (0, case_level)),
        forms=tuple(form.name for choice in layout.choices for form in choice.forms),
        targets=tuple(targets),
        ranges=ranges,
    )


def ranges_of(plan: Plan) -> dict[str, tuple[int, int]]:
    """The limits of each number, in units of its last decimal, and of each text's length."""
    ranges = {}
    for domain in (domain for step in plan.steps for domain in domains_of(step)):
        atom, low, high = plan.atoms[domain.key], domain.low, domain.high
        width = _UNBOUNDED_WIDTH * 10 ** plan.scales.get(domain.key, 0)
        if low is None:
            low = 0 if high is None or high > 0 else high - width
        if atom.op in ("name", "len"):
            name = atom.of if atom.op == "len" else domain.key
            ranges[name] = low, max(low, 0) + width if high is None else high
    return ranges


def _keywords(spec: Spec, pins: Pins) -> tuple[dict[str, list[str]], Pins]:
    """The words of `keywords=meow,"pea soup"` by the texts that may hold them, and other keys."""
    listed, variables = dict(pins).get(KEYWORDS), spec.layout.variables
    if listed is None or KEYWORDS in variables:
        return {}, pins
    found: dict[str, list[str]] = {}
    for quoted in re.findall(r""""[^"]*"|'[^']*'|[^,]+""", listed):
        word = quoted[1:-1] if quoted[0] in "\"'" else quoted
        if not (0 < len(word) <= _MOST_KEYWORD_LENGTH and word.isprintable()):
            raise Mistake(f"a keyword has from 1 to {_MOST_KEYWORD_LENGTH} printable characters")
        texts = (one for one in variables.values() if one.kind in TEXT_KINDS)
        names = [one.name for one in texts if set(alphabet(one, spec.rules, word)) == set(word)]
        if not names:
            raise Mistake(f"no text of this input may have the letters of the keyword '{word}'")
        for name in names:
            found.setdefault(name, []).append(word)
    return found, tuple(pair for pair in pins if pair[0] != KEYWORDS)


def _narrowed(spec: Spec, pins: Pins) -> tuple[Spec, Pins]:
    """Ranges become constraints, so that ideas range within them. Other keys stay as they are."""
    spec.plan(pins)
    lines, fixed = [], dict(pins)
    for pin in spec.pins(pins):
        kind = spec.layout.variables[pin.name].kind
        if kind in ("flag", "char") or pin.extreme or pin.letters:
            continue
        del fixed[pin.name]
        quantity = f"len({pin.name})" if kind in TEXT_KINDS else pin.name
        for sign, end in ((">=", pin.low), ("<=", pin.high)):
            if end is not None:
                digits = spell_decimal(int(end * 10**40), 40).rstrip("0").rstrip(".")
                lines.append(Written(f"{quantity} {sign} {digits}"))
    return spec.narrowed(lines), tuple(fixed.items())


def _cases(layout: Layout) -> tuple[str | None, int]:
    """The number of test cases and their level: a block that is all the file but for its count."""
    outer = [name for name, one in layout.variables.items() if not one.level]
    blocks = [at for at, level in enumerate(layout.levels) if at and not level.parent]
    is_one_block = len(outer) == len(blocks) == 1 and outer[0] in layout.counters
    if is_one_block and (len(layout.levels) > 2 or outer[0].lower() in _CASE_COUNTERS):
        return outer[0], blocks[0]
    return None, 0


def _has_coordinates(plan: Plan, target: Target) -> bool:
    """Whether it only looks like a graph, as `-r <= x, y <= r` does."""
    is_of_pairs = target.graph is not None and len(target.names) == 2
    return is_of_pairs and any(ranges_of(plan)[name][0] < 0 for name in target.names)


def _bare_graphs(spec: Spec, graphs: list[PairStep]) -> Iterator[tuple[str, str]]:
    layout = spec.layout
    found = [(x.level, P.keys_of(x.vertices)) for x in graphs if x.vertices and x.shape != "links"]
    for rule in spec.rules:
        for test in named_edges(layout, spec.rules, rule)[:1]:
            row = layout.variables[names_in(test.args[1])[0]]
            found.append((rule.expr.value, names_in(layout.levels[row.level].sizes[0])))
    for level, vertices in found:
        size = layout.levels[level].sizes[0]
        if size.op == "name" and sum(x.level == level for x in layout.variables.values()) == 2:
            yield from ((size.value, name) for name in vertices)


def _linked(spec: Spec) -> Iterator[str]:
    """The variables of each inequality that calculates with several values other than sizes."""
    for expr in (rule.expr for rule in spec.rules):
        is_formula = any(x.op in ("+", "-", "*", "^", "sum") for x in walk(expr))
        is_of_several = expr.op == "pairs" or len({*names_in(expr)} - spec.layout.sizes) > 1
        if expr.op in (*INEQUALITIES, "pairs", "any") and is_formula and is_of_several:
            yield from names_in(expr)


def _orders(spec: Spec) -> Iterator[tuple[Variable, Variable]]:
    """The lesser and the greater of each two variables that a constraint compares."""
    for op, sides, _ in (rule.expr for rule in spec.rules):
        if op in INEQUALITIES:
            lesser, greater = sides[:: 1 if op[0] == "<" else -1]
            greater = greater.args[0] if greater.op == "-" else greater
            if lesser.op == greater.op == "name":
                yield spec.layout.variables[lesser.value], spec.layout.variables[greater.value]
