"""The tree of an expression, and the spelling of numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from harness.model.text import excerpt
from harness.portable.arithmetic import ARITHMETIC as ARITHMETIC
from harness.portable.arithmetic import COMPARISONS as COMPARISONS
from harness.portable.arithmetic import MAX_BITS as MAX_BITS
from harness.portable.arithmetic import MAX_DIGITS as MAX_DIGITS
from harness.portable.arithmetic import calculate as calculate
from harness.portable.arithmetic import power as power

Number = int | Fraction

MAX_DECIMALS = 40

AGGREGATES = ("sum", "total", "least", "greatest")
TESTS = ("and", "or", "not", "in", "alphabet", "matches", "member")  # as comparisons, conditions
INEQUALITIES = ("<", "<=", ">", ">=")


class Expr(NamedTuple):
    """An operator or function with its arguments, or a leaf: `number`, `text`, `name`, `index`.

    `value` is a leaf's content. Once names are resolved it is also the level that `index`, an
    aggregate or a predicate runs over, and the letters of an `alphabet`. A predicate that numbers
    vertices or positions gets a last argument `first`, whose value is 0 or 1.

    `at` is a name with its subscripts, and its value says which of them count from 0. `row` is
    `index` for the rows of a grid. `member` tests its first argument against the `values` of a
    level. `pairs` has a condition on `side`s and then those sides; the `second` ones run over a
    level of their own. `any` is the same, but the condition need hold for just one of those.
    """

    op: str
    args: tuple[Expr, ...] = ()
    value: Any = None


def number(value: Number) -> Expr:
    return Expr("number", (), int(value) if value.denominator == 1 else value)


def name(text: str) -> Expr:
    return Expr("name", (), text)


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    for arg in expr.args:
        yield from walk(arg)


def names_in(expr: Expr) -> list[str]:
    """The variables that `expr` mentions, each once, in written order."""
    return list(dict.fromkeys(node.value for node in walk(expr) if node.op == "name"))


def has_subscripts(expr: Expr) -> bool:
    return any(node.op in ("at", "row", "pairs", "any") for node in walk(expr))


def show(expr: Expr) -> str:
    """`expr` as text. Different expressions of one description give different texts."""
    if expr.op in ("name", "number"):
        return str(expr.value)
    if expr.op == "text":
        return repr(expr.value)
    if expr.op in ("index", "row", "side"):
        return f"{expr.op}@{expr.value}"
    parts = [show(arg) for arg in expr.args]
    if expr.op == "at":
        return parts[0] + "".join(f"[{part}]" for part in parts[1:])
    if expr.op == "matches":
        return f"({parts[0]} matches {expr.value[0]!r})"
    if expr.op == "alphabet":
        return f"({parts[0]} in {expr.value!r})"
    if not expr.op.isalpha():
        return f"({f' {expr.op} '.join(parts)})"
    return f"{expr.op}({', '.join(parts)})"


def show_number(value: Number) -> str:
    """A number for a message: in decimals where they are exact, and cut when it is long."""
    if max(abs(value.numerator), value.denominator).bit_length() > MAX_BITS:
        return "a number of thousands of digits"
    scaled = Fraction(value) * 10**MAX_DECIMALS
    if value.denominator != 1 and scaled.denominator == 1:
        return excerpt(spell_decimal(int(scaled), MAX_DECIMALS).rstrip("0"))
    return excerpt(str(value))


def spell_decimal(units: int, decimals: int) -> str:
    """`units / 10^decimals` with exactly that many decimals."""
    if not decimals:
        return str(units)
    digits = str(abs(units)).zfill(decimals + 1)
    return f"{'-' if units < 0 else ''}{digits[:-decimals]}.{digits[-decimals:]}"


_PLAIN = r"(?:[0-9]{1,4000}(?:\.[0-9]{1,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,4})?"
_FACTOR = rf"{_PLAIN}(?:\^-?[0-9]{{1,5}})?"
_LITERAL = re.compile(rf"([-+]?)(?:({_FACTOR})\*)?({_FACTOR})([-+][0-9]{{1,40}})?")


def parse_number(text: str) -> Number | None:
    """The exact value of `5`, `-3`, `0.5`, `2e5`, `10^9`, `2*10^5` or `10^9+7`, or else None."""
    match = _LITERAL.fullmatch(text.replace("**", "^"))
    if not match:
        return None
    sign, first, second, offset = match.groups()
    value = Fraction(-1 if sign == "-" else 1)
    for factor in filter(None, (first, second)):
        base, _, exponent = factor.partition("^")
        try:
            value *= power(Fraction(base), int(exponent or 1))
        except ArithmeticError:
            return None
    value += int(offset or 0)
    if max(abs(value.numerator), value.denominator).bit_length() > MAX_BITS:
        return None
    return int(value) if value.denominator == 1 else value
