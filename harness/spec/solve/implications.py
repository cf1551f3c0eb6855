"""Adds the inequalities that sums and predicates imply, such as `m >= n - 1` for connected."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from itertools import starmap
from operator import or_

from msgspec import Struct
from msgspec.structs import replace

from harness.spec.expressions import Expr, name
from harness.spec.parse.rules import Rule, scope_of
from harness.spec.parse.subscripts import axes_of
from harness.spec.predicates import Call, Trait, call_of, calls_in, traits_of
from harness.spec.solve import polynomials as P
from harness.spec.solve.intervals import Box, is_finite
from harness.spec.solve.polynomials import Poly, TooComplex
from harness.spec.solve.system import SUMS, Congruence, Inequality, Sources, System

Bound = tuple[Poly, Sources]


def bounds_of(box: Box, key: str, sign: int, within: int) -> list[Bound]:
    """The atom's lower (`sign` 1) or upper (-1) bounds that use no level inside `within`.

    Those that a constraint states come first, and the constant one last.
    """
    system, atom, found = box.system, box.system.atoms[key], []
    for inequality in system.inequalities:
        parts = system.linear(inequality.poly, key)
        own = (inequality.level, inequality.forms) == (atom.level, atom.forms)
        if not (own and parts and parts[0] == P.constant(sign) and P.degree(parts[1])):
            continue
        if system.layout.encloses(system.scope(parts[1])[0], within):
            found.append((P.scaled(parts[1], -sign), inequality.sources))
    if is_finite(end := box.range(key)[sign < 0]):
        found.append((P.constant(end), box.why({(key,): -sign})))
    return found


def column_keys(system: System, call: Call) -> list[str]:
    """The numeric variables that are a predicate's columns, or none if it has any other column."""
    keys = [arg.value for arg in call.columns if arg.op == "name" and arg.value in system.atoms]
    own = all(system.atoms[key].level == call.level for key in keys)
    return keys if own and len(set(keys)) == len(call.columns) else []


def with_numbering(box: Box, rule: Rule) -> Rule:
    """The rule with each graph, permutation or subscript told whether it counts from 0 or 1."""

    def numbered(expr: Expr) -> Expr:
        if (call := call_of(expr)) and expr.args[-1] == Expr("first"):
            first = 1
            with suppress(TooComplex):
                first = 0 if _counts_from_zero(box, call) else 1
            return expr._replace(args=(*expr.args[:-1], Expr("first", (), first)))
        if expr.op == "at":
            places = enumerate(zip(axes_of(box.system.layout, expr), expr.args[1:], strict=True))
            zeros = tuple(at for at, pair in places if _is_place_from_zero(box, *pair))
            expr = expr._replace(value=zeros or expr.value)
        return expr._replace(args=tuple(map(numbered, expr.args)))

    return replace(rule, expr=numbered(rule.expr))


def _is_place_from_zero(box: Box, axis: Expr, subscript: Expr) -> bool:
    """Whether the subscript is a variable that may be 0 and stays below the size."""
    system, level = box.system, box.system.layout.levels[axis.value]
    key = (subscript.args[0] if subscript.op == "at" else subscript).value
    if subscript.op not in ("name", "at") or key not in system.atoms or box.range(key)[0] != 0:
        return False
    with suppress(TooComplex):
        size = system.exact(level.sizes[-(axis.op == "index")])
        tops = bounds_of(box, key, -1, system.atoms[key].level)
        return any((P.value_of(P.minus(size, top)) or 0) > 0 for top, _ in tops)
    return False


def _counts_from_zero(box: Box, call: Call) -> bool:
    """Yes if the values may be 0 and stay below their count, or have no upper bound at all."""
    system, level = box.system, call.level
    keys, size = column_keys(system, call), system.size(level)
    count = system.exact(call.vertices) if call.vertices else size
    lists_root = call.lists_parents and size == count
    if not any(is_finite(low := box.range(key)[0]) and low <= -lists_root for key in keys):
        return False
    tops = [top for key in keys for top, _ in bounds_of(box, key, -1, level)]
    gaps = [P.value_of(P.minus(count, top)) for top in tops]
    by_index = any(system.atoms[key].op == "index" for key in system.inputs(*tops))
    return not tops or by_index or any(gap is not None and gap > 0 for gap in gaps)


def add_predicates(box: Box, rules: tuple[Rule, ...]) -> None:
    """Those that bound their values come first, as the others count on the bounds."""
    system = box.system
    calls = [(rule, call) for rule in rules for call in calls_in([rule.expr])]
    for numbered in (True, False):
        for rule, call in calls:
            if not call.predicate.implies or numbered != (Trait.NUMBERED in call.predicate.traits):
                continue
            keys = column_keys(system, call)
            if keys or call.predicate.fit or not call.columns:
                with suppress(TooComplex):
                    forms = scope_of(system.layout, *call.columns[:1])[1]
                    length = system.count("sum", call.level, forms) if call.level else {}
                    call.predicate.implies(Facts(box, rules, rule, call, keys, length))
        box.propagate()


def links_of(columns: tuple[Expr, ...], rules: tuple[Rule, ...]) -> list[Expr]:
    """The rules that have just these columns for arguments, as `u < v` and `simple(u, v)` do."""
    return [rule.expr for rule in rules if set(rule.expr.args) == set(columns)]


def calls_on(columns: tuple[Expr, ...], rules: tuple[Rule, ...]) -> list[Call]:
    """The predicates, and the functions with limits, of just these columns."""
    calls = calls_in(rule.expr for rule in rules)
    return [call for call in calls if set(call.columns) == set(columns)]


class Facts(Struct, frozen=True):
    """What a predicate's `implies` is given: the sizes of its columns, and ways to limit them."""

    box: Box
    rules: tuple[Rule, ...]
    rule: Rule
    call: Call
    keys: list[str]  # the variables that are its columns; with a `fit` there may be none
    length: Poly  # of each column

    @property
    def vertices(self) -> Poly:
        assert self.call.vertices
        return self.box.system.exact(self.call.vertices)

    @property
    def pair_kind(self) -> str:
        return pair_kind(self.call.columns, self.rules)

    @property
    def links(self) -> list[Expr]:
        return links_of(self.call.columns, self.rules)

    @property
    def calls(self) -> list[Call]:
        return calls_on(self.call.columns or self.call.args, self.rules)

    @property
    def traits(self) -> Trait:
        """All that the rules demand of the same columns."""
        return reduce(or_, (call.predicate.traits for call in self.calls), Trait(0))

    def ends(self, poly: Poly) -> list[int | None]:
        """Its least and its greatest value, or None where it has no bound."""
        return [int(end) if is_finite(end) else None for end in self.box.span(poly)]

    def limits(self, sign: int) -> list[Poly]:
        """The lower (`sign` 1) or upper (-1) limits of the function's value."""
        found = []
        for op, bound in self.call.limits:
            if ("<" if sign > 0 else ">") not in op:
                poly = self.box.system.exact(bound)
                is_strict = len(op) == 1 and P.denominator([poly]) == 1
                found.append(P.minus(poly, {}, -sign * is_strict))
        return found

    def require_multiple(self, poly: Poly, modulus: int) -> None:
        """States that the polynomial, and any that a rule makes equal to it, is a multiple."""
        system, key = self.box.system, next(iter(P.keys_of(poly)), "")
        equals = [poly]
        if poly == P.single(key):
            level = system.atoms[key].level
            lows, highs = ([x for x, _ in bounds_of(self.box, key, s, level)] for s in (1, -1))
            equals += [low for low in lows if low in highs]
        for equal in equals:
            if P.denominator([equal]) == 1:
                multiple = Congruence(equal, P.constant(modulus), frozenset([self.rule.text]))
                system.congruences += [multiple] * (multiple not in system.congruences)

    @property
    def _outer(self) -> int:
        return self.box.system.layout.levels[self.call.level].parent

    def widths(self, key: str) -> list[Bound]:
        """Upper bounds on the number of different values in a column."""
        lows, highs = (bounds_of(self.box, key, sign, self._outer) for sign in (1, -1))
        return [(P.minus(high, low, -1), s | t) for low, s in lows[-3:] for high, t in highs[-3:]]

    def require(self, poly: Poly, sources: Sources = frozenset()) -> None:
        """States `poly >= 0`, as following from the predicate and the constraints in `sources`."""
        self.box.system.require(poly, sources | {self.rule.text})

    def limit_values(self, count: Poly, least: int = 0) -> None:
        """Each value is one of `count` numbers from `first` on, or goes down to a `least` < 0."""
        first = self.call.first or 0
        for key in self.keys:
            self.require(P.minus(P.single(key), {}, least or first))
            self.require(P.minus(count, P.single(key), 1 - first))

    def forbid_loops(self) -> None:
        """An edge has two different ends, so one vertex has no edge."""
        if most := self.ends(self.length)[1]:
            self.require(P.minus(P.scaled(P.minus(self.vertices, {}, 1), most), self.length))

    def limit_length(self, bounds: list[Bound]) -> None:
        """The length is at most each bound, unless the bound is negative as the column is empty."""
        for most, sources in bounds:
            if self.box.span(most)[0] >= 0 or self.box.span(self.length)[0] > 0:
                self.require(P.minus(most, self.length), sources)

    @property
    def vertex_counts(self) -> list[Bound]:
        return vertex_counts(self.box, self.keys, self._outer)

    def limit_edges(self, *, directed: bool) -> None:
        """There is at most one edge for each pair of different vertices."""
        for n, sources in self.vertex_counts:
            pairs = P.times(n, P.minus(n, {}, 1))
            self.require(P.minus(pairs, P.scaled(self.length, 1 if directed else 2)), sources)


def pair_kind(columns: tuple[Expr, ...], rules: tuple[Rule, ...]) -> str:
    """What pairs with no repeats are: `edges`, directed `arcs` with no loop, or `points`."""
    links = links_of(columns, rules)
    ops = {link.op for link in links}
    if ops & {"<", ">"} or (Trait.EDGES | Trait.NO_REPEATS) in traits_of(*links):
        return "edges"
    return "arcs" if "!=" in ops else "points"


def vertex_counts(box: Box, keys: list[str], outer: int) -> list[Bound]:
    """Bounds on how many values the two ends of the edges have between them."""
    lows = [box.range(key)[0] for key in keys]
    if not all(map(is_finite, lows)):
        return []
    tops = [bounds_of(box, key, -1, outer) for key in keys]
    shared = [bound for bound in tops[0] if any(bound[0] == top for top, _ in tops[1])]
    for own, other in ((0, 1), (1, 0)):
        gap = P.minus(P.single(keys[own]), P.single(keys[other]))
        if any(item.poly in (gap, P.minus(gap, {}, 1)) for item in box.system.inequalities):
            shared = tops[own]
    return [(P.minus(top, {}, min(lows) - 1), sources) for top, sources in shared]


def add_sums(box: Box, rules: tuple[Rule, ...]) -> None:
    """Adds up the bounds on each summed atom, and so ties the sum to the number of values."""
    system, done = box.system, set[str]()
    stated = [key for key, atom in system.atoms.items() if atom.op in SUMS]
    for key in stated:
        _add_linked_sums(system, key)
    flags = {form.name for choice in system.layout.choices for form in choice.forms}
    while keys := [x for x, atom in system.atoms.items() if atom.op in SUMS and x not in done]:
        for key in keys:
            done.add(key)
            with suppress(TooComplex):
                _add_sum(box, key, rules)
            if system.atoms[key].of in flags:
                _add_linked_sums(system, key)


def _add_linked_sums(system: System, key: str) -> None:
    """Adds up each inequality that links the summed atom to others, as `a <= b` does."""
    total = system.atoms[key]
    atom = system.atoms[total.of]
    where = atom.level, atom.forms

    def summed(term: tuple[str, ...], coefficient: int) -> Poly:
        inner = [k for k in term if not system.layout.encloses(system.atoms[k].level, total.level)]
        outer = {tuple(k for k in term if k not in inner): coefficient}
        if not inner:
            return P.times(outer, system.count(total.op, *where))
        if len(inner) > 1 or system.scope(P.single(inner[0])) != where:
            raise TooComplex
        return P.times(outer, system.summed(total.op, inner[0], atom.level))

    for inequality in list(system.inequalities):
        keys = P.keys_of(inequality.poly)
        is_link = len(keys) > 1 and total.of in keys and key not in keys
        if is_link and (inequality.level, inequality.forms) == where:
            with suppress(TooComplex):
                parts = starmap(summed, inequality.poly.items())
                system.require(P.plus(*parts), inequality.sources)


def _add_sum(box: Box, key: str, rules: tuple[Rule, ...]) -> None:
    system, total = box.system, P.single(key)
    op, of = system.atoms[key].op, system.atoms[key].of
    atom = system.atoms[of]
    count = system.count(op, atom.level, atom.forms)
    own_rules = [rule for rule in rules if rule.expr.args == (name(of),)]
    distinct = [rule.text for rule in own_rules if Trait.NO_REPEATS in traits_of(rule.expr)]
    steps = P.times(count, P.minus(count, {}, 1)) if distinct and op == "sum" else {}
    for sign, end in zip((1, -1), box.range(of), strict=True):
        if not is_finite(end):
            continue
        sources = box.why({(of,): -sign})
        excess = P.scaled(P.minus(total, P.scaled(count, end)), sign)
        system.require(P.minus(P.scaled(excess, 2), steps), sources | frozenset(distinct))
        own = P.scaled(P.minus(P.single(of), {}, end), sign)
        system.inequalities.append(
            Inequality(P.tightened(P.minus(excess, own)), atom.level, atom.forms, sources)
        )
