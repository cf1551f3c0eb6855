"""Spells out an alphabet, for constraints and for generators alike."""

from __future__ import annotations

import re


def letters_of(alphabet: str, most: int | None = None) -> str:
    """The letters of `a-z0-9_`, each once. A dash that is first or last stands for itself."""
    letters: dict[str, None] = {}
    for first, last, single in re.findall(r"(.)-(.)|([\s\S])", alphabet):
        if first > last:
            raise ValueError(
                f"the range {first}-{last} in the alphabet runs backwards; put a plain '-' last"
            )
        codes = range(ord(first or single), ord(last or single) + 1)
        if most is not None and len(letters) + len(codes) > most:
            raise ValueError(f"an alphabet may have at most {most:,} letters")
        letters |= dict.fromkeys(map(chr, codes))
    return "".join(letters)
