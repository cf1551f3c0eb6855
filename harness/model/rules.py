"""The ways in which a problem can have its outputs checked."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

Value = bool | int | float | str
Arguments = tuple[tuple[str, Value], ...]
"""A subtask's `args`: keywords for the checker, the interactor and the validators."""


class Method(StrEnum):
    """A built-in comparison."""

    TOKENS = "tokens"
    LINES = "lines"
    EXACT = "exact"
    FLOATS = "floats"
    UNORDERED = "unordered"


@dataclass(frozen=True)
class Comparison:
    """A built-in checker. The tolerances serve `floats`, and `by_tokens` serves `unordered`."""

    method: Method = Method.TOKENS
    ignore_case: bool = False
    absolute: Decimal = Decimal(0)
    relative: Decimal = Decimal(0)
    by_tokens: bool = False


class Protocol(StrEnum):
    """How another tool's checker, validator or interactor is called, and how it answers."""

    TESTLIB = "testlib"
    KATTIS = "kattis"
    CMS = "cms"
