"""Parses the `key=value` pairs of a `random` recipe."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from harness.model.errors import suggestion
from harness.model.text import excerpt
from harness.spec.errors import Mistake
from harness.spec.expressions import Number, parse_number
from harness.spec.layout import Layout, Variable
from harness.spec.rules import parse_alphabet


@dataclass(frozen=True)
class Pin:
    """Bounds are on a number, on each element, on a text's length or on a form's count."""

    name: str
    text: str
    low: Number | None = None
    high: Number | None = None
    extreme: str = ""  # min or max
    open_end: str = ""  # max, in a range that runs up to it
    letters: str | None = None
    share: Fraction | None = None  # of the lines that take a form


def parse_pins(layout: Layout, arguments: Sequence[tuple[str, str]]) -> list[Pin]:
    pins: list[Pin] = []
    for name, value in arguments:
        if name not in layout.variables:
            hint = suggestion(name, layout.variables)
            raise Mistake(
                f"random has no key '{excerpt(name)}': it is not a variable of the input{hint}"
            )
        if any(pin.name == name for pin in pins):
            raise Mistake(f"the key '{name}' is given twice")
        pins.append(_pin(layout.variables[name], value))
    return pins


def _pin(variable: Variable, value: str) -> Pin:
    blank = Pin(variable.name, f"{variable.name}={value}")
    if variable.kind == "char":
        if value in ("min", "max"):
            raise Mistake(f"'{variable.name}' holds characters: give letters, or pin its sizes")
        return replace(blank, letters=_letters(value))
    if variable.kind in ("word", "line"):
        length, colon, rest = value.partition(":")
        pin = None if re.match(r"0[0-9]", length) else _bounds(blank, length)
        if pin is None or (colon and not rest):
            return replace(blank, letters=_letters(value))
        pin = replace(pin, letters=_letters(rest)) if colon else pin
    elif (pin := _bounds(blank, value)) is None:
        raise Mistake(
            f"cannot read '{excerpt(blank.text)}'; give a number such as 5, 10^9 or 2e5, "
            "min, max, or a range such as 1..10"
        )
    if (
        variable.kind == "flag"
        and isinstance(pin.low, Fraction)
        and pin.high == pin.low
        and 0 < pin.low < 1
    ):
        return replace(blank, share=pin.low)
    if variable.kind != "real" and any(isinstance(end, Fraction) for end in (pin.low, pin.high)):
        raise Mistake(f"'{excerpt(blank.text)}' needs a whole number")
    if pin.low is not None and pin.high is not None and pin.low > pin.high:
        raise Mistake(f"the range in '{excerpt(blank.text)}' runs backwards")
    return pin


def _bounds(pin: Pin, value: str) -> Pin | None:
    first, dots, last = value.partition("..")
    last = last if dots else first
    low, high = parse_number(first), parse_number(last)
    if any(
        end is None and text not in ("min", "max") for text, end in ((first, low), (last, high))
    ):
        return None
    if (first, last) == ("max", "min"):
        raise Mistake(f"the range in '{pin.text}' runs backwards")
    extreme = "max" if first == "max" else "min" if last == "min" else ""
    return replace(pin, low=low, high=high, extreme=extreme, open_end="max" * (last == "max"))


def _letters(value: str) -> str:
    quoted = len(value) > 2 and value[0] == value[-1] and value[0] in "\"'"
    return parse_alphabet(value[1:-1] if quoted else value)
