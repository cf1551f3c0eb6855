"""Changes whole words and lines: plants the setter's keywords, or makes words recur."""

from __future__ import annotations

import string
from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec import Struct

from harness.authoring import Rng
from harness.spec.runs import Runs

_ONE_LETTER = str.maketrans(string.ascii_letters, "a" * 26 + "A" * 26)
_NEXT_LETTER = str.maketrans("aA", "bB")
_TWO_LETTERS = str.maketrans(string.ascii_letters + "3456789", "ab" * 13 + "AB" * 13 + "1212121")


class Texts(Struct, frozen=True):
    """A variable's drawn texts, cut by `runs` into rows or blocks, and its alphabet."""

    rng: Rng
    values: list[str]
    runs: Runs
    letters: str
    keywords: list[str]

    def pick(self, options: list[str], count: int) -> list[str]:
        return [options[at] for at in self.rng.integers(0, len(options) - 1, count).tolist()]

    def misspelled(self, slip: str) -> list[str]:
        """The keywords with one slip each, away from their ends, where it is hardest to see."""
        foreign = [x for x in self.letters if x not in "".join(self.keywords)] or [*self.letters]
        found = []
        for word, other in zip(self.keywords, self.pick(foreign, len(self.keywords)), strict=True):
            for at in range(1, len(word) - 1) or [0]:
                head, letter, tail = word[:at], word[at], word[at + 1 :]
                found.append(head + SLIPS[slip](letter, tail, other))
        return found


SLIPS: dict[str, Callable[[str, str, str], str]] = {
    "missing": lambda letter, tail, other: tail,
    "extra": lambda letter, tail, other: letter + other + tail,
    "wrong": lambda letter, tail, other: other + tail,
    "swapped": lambda letter, tail, other: tail[:1] + letter + tail[1:],
}
"""How a word goes on from the letter at which it is misspelled."""


def planted(one: Texts, *, place: str = "inside", slip: str = "") -> list[str]:
    """A keyword, perhaps with a `slip`, written over a part of each text."""
    words = one.pick(one.misspelled(slip) if slip else one.keywords, len(one.values))
    room = np.maximum([len(x) - len(word) for x, word in zip(one.values, words, strict=True)], 0)
    starts = {"first": room * 0, "last": room}.get(place, one.rng.integers(0, room))
    spots = zip(one.values, words, starts.tolist(), strict=True)
    return [text[:at] + word + text[at + len(word) :] for text, word, at in spots]


def scattered(one: Texts, *, per_run: int, is_one_kind: bool = False) -> list[str]:
    """About so many texts of each run are keywords, or all the same keyword."""
    marks = one.rng.integers(0, one.runs.each(one.runs.lengths)) < per_run
    words = one.pick(one.pick(one.keywords, 1) if is_one_kind else one.keywords, len(marks))
    return [x if mark else text for text, x, mark in zip(one.values, words, marks, strict=True)]


def lined_up(one: Texts, *, place: str, step: int = 1) -> list[str]:
    """The first or the last texts of each run are all the keywords, in order or backwards."""
    words, places = one.keywords[::step], one.runs.offsets
    if place == "last":
        places = places - one.runs.each(one.runs.lengths) + len(words)
    spots = zip(one.values, places.tolist(), strict=True)
    return [words[at] if 0 <= at < len(words) else text for text, at in spots]


def near_misses(one: Texts) -> list[str]:
    """Each text is nearly a keyword: it has a slip, or a letter too few or too many at an end."""
    words = [word for slip in SLIPS for word in one.misspelled(slip)]
    words += [x for w in one.keywords for x in (w[1:], w[:-1], w[0] + w, w + w[-1])]
    return one.pick(words, len(one.values))


def pieces(one: Texts) -> list[str]:
    """Starts and ends of keywords, joined at random, so that matches overlap and break off."""
    cuts = [x for w in one.keywords for at in range(len(w)) for x in (w[: at + 1], w[at:])]
    runs = Runs(np.array([len(text) for text in one.values]))
    return runs.cut("".join(one.pick(cuts, runs.size)))


def two_letters(one: Texts) -> list[str]:
    """Two small letters, two capitals and few digits. Most texts still fit their expression."""
    return [text.translate(_TWO_LETTERS) for text in one.values]


def shortest_first(one: Texts) -> list[str]:
    """By length and of one letter, as in a, aa, aaa, so that later texts hold the earlier ones."""
    order = one.runs.order(np.array([len(text) for text in one.values]))
    return [one.values[at].translate(_ONE_LETTER) for at in order.tolist()]


def late_stranger(one: Texts) -> list[str]:
    """Near the end of each run, one text of `shortest_first` starts with another letter."""
    texts, runs = [*one.values], Runs(one.runs.lengths[one.runs.lengths > 0])
    places = one.rng.integers(runs.ends - 1 - runs.lengths // 8, runs.ends - 1)
    for at in places.tolist():
        texts[at] = texts[at][:1].translate(_NEXT_LETTER) + texts[at][1:]
    return texts


REWRITES: dict[str, Callable[[Texts], list[str]]] = {
    "keyword_inside": planted,
    "keyword_at_start": partial(planted, place="first"),
    "keyword_at_end": partial(planted, place="last"),
    **{f"keyword_letter_{slip}": partial(planted, slip=slip) for slip in SLIPS},
    "keyword_pieces": pieces,
    "keyword_near_misses": near_misses,
    "few_keywords": partial(scattered, per_run=1),
    "many_keywords": partial(scattered, per_run=4),
    "one_keyword": partial(scattered, per_run=3, is_one_kind=True),
    "keywords_first": partial(lined_up, place="first"),
    "keywords_last": partial(lined_up, place="last"),
    "keywords_last_reversed": partial(lined_up, place="last", step=-1),
    "two_letters": two_letters,
    "shortest_first": shortest_first,
    "late_stranger": late_stranger,
}
