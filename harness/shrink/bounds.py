"""Takes the bounds that no constraint states from inputs that are known to be real.

Without them the shrinker would lower a value to 0, or a row to nothing, where the statement allows
neither. Each end of each value, size and length is settled apart, and so is each alphabet.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from math import gcd
from typing import Any

from harness.model.errors import ConfigError, Place, Written
from harness.model.text import excerpt
from harness.shrink.letter_counts import LetterCounts
from harness.shrink.structure import (
    KINDS,
    rare_structure,
    structure_by_kind,
    usual_structure,
    without_implied,
)
from harness.spec import Spec, exact
from harness.spec.check.evaluate import gather, holds
from harness.spec.edit.tables import column
from harness.spec.expressions import Expr, Number, name, number, show, show_number
from harness.spec.io.reader import read_table
from harness.spec.parse.rules import Rule, parse_rules, scope_of
from harness.spec.solve import letters
from harness.spec.solve.unstated import End, stated_ranges, unstated_ends
from harness.spec.table import Table

_ENOUGH_INPUTS = 20
"""In fewer, a rare structure, a common divisor or the count of a letter may be an accident."""


def within_seen(
    spec: Spec, failure: bytes, others: Iterable[bytes] | None
) -> tuple[Spec, LetterCounts]:
    """`spec` with a further constraint for each unstated bound, which the given inputs meet.

    No constraint can count the letters of a word, so those counts come beside it.
    Where every bound is stated, this is `spec` itself and no input is asked for. With no
    `others`, nothing shows how short a real input can be, so sizes and lengths may go down to 1.
    """
    seen, counts, inputs = _Seen(spec), LetterCounts(spec.layout), 0
    if not (seen.open_ends or seen.letters):
        return spec, counts
    for data in chain([failure], others or ()):
        reading = read_table(spec.layout, data)
        if not reading.flaw:
            seen.add(reading.table)
            counts.add(reading.table)
            inputs += 1
    if others is None:
        seen.allow_short()
    further = (*seen.bounds(), *seen.alphabets())
    if inputs < _ENOUGH_INPUTS:
        counts = LetterCounts(spec.layout)
    else:
        further += tuple(seen.multiples())
        with suppress(ConfigError):  # A guess can hold, and yet mislead the check for conflicts.
            return spec.with_rules((*further, *seen.relations(with_rare=True))), counts
    return spec.with_rules((*further, *seen.relations(with_rare=False))), counts


class _Seen:
    """The extremes, the letters and the relations that all inputs so far have in common."""

    def __init__(self, spec: Spec) -> None:
        self._spec, variables = spec, spec.layout.variables.values()
        self.open_ends = unstated_ends(spec)
        self.letters = {text: set[str]() for text in letters.unstated(spec.layout, spec.rules)}
        self._ends: dict[End, Number] = {}
        self._rare = [*rare_structure(spec), *structure_by_kind(spec)]
        self._relations = [*usual_structure(spec), *self._rare]
        unbounded = {one.value for one, _ in self.open_ends if one.op == "name"}
        integers = [one.name for one in variables if one.kind == "int" and one.name in unbounded]
        # The greatest common divisor of each integer's values, and of those values less 1.
        self._divisors = {(one, less): 0 for one in integers for less in (0, 1)}

    def add(self, table: Table) -> None:
        for quantity, end in self.open_ends:
            value = _extreme(table, quantity, end)
            if value is not None:
                known = self._ends.get((quantity, end), value)
                self._ends[quantity, end] = (min, max)[end](known, value)
        for (integer, less), divisor in self._divisors.items():
            if divisor != 1:
                values = _written(table, name(integer)).top.tolist()
                self._divisors[integer, less] = gcd(divisor, *(value - less for value in values))
        for text, used in self.letters.items():
            used.update("".join(column(table, text).tolist()))
        self._relations = [rule for rule in self._relations if exact.everywhere(holds(table, rule))]

    def allow_short(self) -> None:
        for (quantity, end), value in self._ends.items():
            if end == 0 and (quantity.op == "len" or quantity.value in self._spec.layout.sizes):
                self._ends[quantity, end] = min(value, 1)

    def bounds(self) -> Iterator[Rule]:
        for quantity, end in self.open_ends:
            if (value := self._end(quantity, end)) != self._implied(quantity, end):
                op = (">=", "<=")[end]
                text = f"{show(quantity)} {op} {show_number(value)}"
                yield self._rule(Expr(op, (quantity, number(value))), text)

    def multiples(self) -> Iterator[Rule]:
        """A rule for each integer that varied, yet always had some divisor or was always odd."""
        for (integer, less), common in self._divisors.items():
            divisor = gcd(common, 2) if less else common
            if common and divisor > 1 and self._end(name(integer), 0) < self._end(name(integer), 1):
                text = f"{integer} % {divisor} == {less}"
                yield from parse_rules(self._spec.layout, [Written(text)])

    def alphabets(self) -> Iterator[Rule]:
        for text, used in self.letters.items():
            if alphabet := "".join(sorted(used)):
                expr = Expr("alphabet", (name(text),), (alphabet, False))
                yield self._rule(expr, f'{text} in "{excerpt(alphabet)}"')

    def relations(self, *, with_rare: bool) -> Iterator[Rule]:
        """Those that held in every input, less those that follow from others or from the bounds."""
        held = [rule for rule in self._relations if with_rare or rule not in self._rare]
        exprs = {rule.expr for rule in held}
        return (rule for rule in without_implied(held) if self._says_more(rule.expr, exprs))

    def _says_more(self, expr: Expr, held: set[Expr]) -> bool:
        op, sides = expr.op, expr.args
        if op == "or":  # Only a column of a few values is a query's kind.
            (kind, value), condition = sides[0].args, sides[1]
            is_kind = KINDS[0] <= self._end(kind, 0) <= value.value <= self._end(kind, 1) in KINDS
            return is_kind and condition not in held and self._says_more(condition, held)
        if op not in ("<", "<=", "!="):
            return True
        if op != "<" and not held.isdisjoint(Expr("<", x) for x in (sides, sides[::-1])):
            return False
        if any(side.op not in ("name", "len", "number") for side in sides):
            return True
        (low, high), (least, most) = (
            (side.value,) * 2 if side.op == "number" else (self._end(side, 0), self._end(side, 1))
            for side in sides
        )
        if op == "!=":
            return bool(high >= least and low <= most)
        return bool(high > least or (op == "<" and high == least))

    def _end(self, quantity: Expr, end: int) -> Number:
        return self._ends.get((quantity, end), self._implied(quantity, end))

    def _implied(self, quantity: Expr, end: int) -> Number:
        limit: Number = stated_ranges(self._spec).range(show(quantity))[end]
        return limit

    def _rule(self, expr: Expr, text: str) -> Rule:
        return Rule(expr, *scope_of(self._spec.layout, expr), text, Place())


def _written(table: Table, quantity: Expr) -> Any:
    """All the values that an input has of it, as a Ratio of an array and a unit."""
    level = scope_of(table.layout, quantity)[0]
    _, (values,), _, _ = gather(table, (quantity,), level, 0)
    return exact.as_ratio(values)


def _extreme(table: Table, quantity: Expr, end: int) -> Number | None:
    """None if the input has no value of it."""
    written, unit = _written(table, quantity)
    return Fraction(int(written.max() if end else written.min()), unit) if len(written) else None
