"""Strings full of repeats. An alphabet is written as in constraints: `"a-z0-9"`.

Golden vectors pin the output of every shape: change none.
"""

from __future__ import annotations

from harness.authoring._alphabets import letters_of
from harness.authoring._arguments import require_rng, whole
from harness.authoring._rng import Rng

__all__ = ["fibonacci", "periodic", "thue_morse"]


def periodic(rng: Rng, length: int, period: int, alphabet: str = "a-z") -> str:
    """A random word of `period` letters, itself no repeat of a shorter one, over and over."""
    require_rng(rng)
    length, period = whole("length", length, 0), whole("period", period, 1)
    _letters(alphabet, min(period, 2))
    unit = rng.word(period, alphabet)
    while unit in (unit + unit)[1:-1]:
        unit = rng.word(period, alphabet)
    return (unit * (length // period + 1))[:length]


def fibonacci(length: int, alphabet: str = "ab") -> str:
    """`abaababaabaab...` in the first two letters: long borders and squares, yet no period."""
    length = whole("length", length, 0)
    word, before = _letters(alphabet, 2)
    while len(word) < length:
        word, before = word + before, word
    return word[:length]


def thue_morse(length: int, alphabet: str = "ab") -> str:
    """`abbabaab...` in the first two letters.

    Its blocks of 1,024 letters differ, yet have one polynomial hash mod 2^64 for any odd base.
    """
    length = whole("length", length, 0)
    word, opposite = _letters(alphabet, 2)
    while len(word) < length:
        word, opposite = word + opposite, opposite + word
    return word[:length]


def _letters(alphabet: str, count: int) -> list[str]:
    if not isinstance(alphabet, str):
        raise TypeError(f"alphabet must be a string such as 'a-z', not {alphabet!r:.40}")
    if len(letters := letters_of(alphabet)) < count:
        raise ValueError(f"the alphabet {alphabet!r} has too few letters: this takes {count}")
    return list(letters[:count])
