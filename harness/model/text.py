"""Puts values into words for people. Untrusted bytes and names are made safe to show."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from harness.portable.text import excerpt as excerpt
from harness.portable.text import printable as printable
from harness.portable.text import whole_characters as whole_characters


def points(score: Fraction | None, places: int = 2) -> str:
    """A score or a share, rounded down so that a part never reads as the whole."""
    if score is None:
        return "-"
    return f"{int(score * 10**places) / 10**places:.{places}f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str) -> str:
    """`1 test` or `3 tests`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str]) -> str:
    """The first three names, and how many others there are."""
    more = f" and {counted(len(names) - 3, 'other')}" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more
