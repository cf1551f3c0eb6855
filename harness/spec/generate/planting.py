"""Changes a drawn text so that a part, such as `ATG` or `,`, occurs a given number of times."""

from __future__ import annotations

import numpy as np

from harness.authoring import Rng
from harness.portable.patterns import Pattern
from harness.spec.predicates.occurrences import places_of
from harness.spec.table import chars, joined

_ROUNDS = 20


def planted(rng: Rng, text: str, part: str, count: int, letters: str) -> str:
    """The text with `count` occurrences, if it has room. New ones leave no space at either end.

    It plants that many, and then spoils all others with another of the `letters`.
    """
    found = places_of(text, part)
    spelling, width = chars(text).copy(), len(part)
    if len(found) >= count:
        kept = np.array(found, dtype=np.int64)[rng.distinct(0, len(found) - 1, count)]
    else:
        first, end = int(part[0] == " "), len(text) - (part[-1] == " ")
        period = next(step for step in range(1, width + 1) if part.startswith(part[step:]))
        if (spare := end - first - count * width) >= 0:
            gaps, step = np.sort(rng.integers(0, spare, count)), width
        elif first + (count - 1) * period + width <= end:  # they must overlap
            gaps, step = np.zeros(count, dtype=np.int64), period
        else:
            return text
        kept = first + gaps + step * np.arange(count)
    is_fixed, span = np.zeros(len(text), dtype=bool), np.arange(width)
    is_fixed[kept[:, None] + span] = True
    spelling[kept[:, None] + span] = chars(part)
    for _ in range(_ROUNDS):
        surplus = np.setdiff1d(places_of(joined(spelling), part), kept).astype(np.int64)
        if not len(surplus):
            break
        offsets = (
            rng.reals(0, 1, (len(surplus), width)) - is_fixed[surplus[:, None] + span]
        ).argmax(1)
        for offset, letter in enumerate(part):
            places = surplus[offsets == offset] + offset
            if others := letters.replace(letter, "").replace(" ", ""):
                spelling[places] = rng.choice(chars(others), len(places))
    return joined(spelling)


def with_so_many(letter: str, count: int) -> Pattern:
    """Matches the texts that have the letter just so often."""
    own = ((ord(letter), ord(letter)),)
    others = "repeat", ("letter", own, True), 0, None
    return "all", (others, ("repeat", ("all", (("letter", own, False), others)), count, count))
