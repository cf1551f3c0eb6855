"""Respells drawn texts so that they match regular expressions.

The expressions become one automaton, which knows from which states a match is so many letters away.
A text keeps each of its letters that leaves a match of its length possible, and so keeps its shape.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from harness.authoring import Rng
from harness.portable.patterns import Pattern, admits, start_of
from harness.spec.errors import Mistake
from harness.spec.parse.patterns import letter_sets

Wanted = tuple[tuple[Pattern, bool], ...]  # each with whether a text must match it, or must not

_MAX_STATES = 20_000
_MAX_MARKS = 100_000_000  # states times the distances to a match
_MAX_COUNT = 1000  # a repeat of more is left to the bounds on the text's length


class Automaton:
    def __init__(self, wanted: Wanted, letters: str) -> None:
        sets = [one for pattern, _ in wanted for one in letter_sets(pattern)]
        kinds: dict[tuple[bool, ...], str] = {}
        for letter in letters:
            key = tuple(admits(one, letter) for one in sets)
            kinds[key] = kinds.get(key, "") + letter
        self.kinds = list(kinds.values())  # of letters that no pattern tells apart
        states = [[start_of(_loosened(pattern)) for pattern, _ in wanted]]
        numbers, rows = {tuple(one.rests for one in states[0]): 0}, []
        for state in states:
            for kind in self.kinds:
                after = [one[kind[0]] for one in state]
                rows.append(numbers.setdefault(tuple(x.rests for x in after), len(numbers)))
                if rows[-1] == len(states):
                    states.append(after)
            if len(states) > _MAX_STATES:
                raise Mistake("the regular expression is too intricate to draw; write a generator")
        by_kind = np.array(rows).reshape(len(states), -1).T.copy()
        self.moves: list[list[int]] = by_kind.T.tolist()
        verdicts = [is_wanted for _, is_wanted in wanted]
        ends = np.array([[one.accepts for one in state] == verdicts for state in states])
        # `ready[k]` marks the states that are k letters from a match. From `cycle` on it repeats.
        seen = dict[bytes, int]()
        while (marks := ends.tobytes()) not in seen:
            if len(seen) * len(states) > _MAX_MARKS:
                raise Mistake("the regular expression is too intricate to draw; write a generator")
            seen[marks] = len(seen)
            ends = ends[by_kind].any(axis=0)
        self.ready, self.cycle = list(seen), seen[marks]
        self._choices: dict[bytes, tuple[dict[str, int], str]] = {}

    def phase(self, length: int) -> int:
        period = len(self.ready) - self.cycle
        return length if length < self.cycle else self.cycle + (length - self.cycle) % period

    def nearest_length(self, length: int, low: int, high: int) -> int | None:
        """One that a match can have; a shorter one first, as a total may bound the lengths."""
        reach = len(self.ready)
        shorter = range(length, max(low, length - reach) - 1, -1)
        longer = range(length + 1, min(high, length + reach) + 1)
        for lengths in (shorter, range(min(length, reach), low - 1, -1), longer):
            for one in lengths:
                if self.ready[self.phase(one)][0]:
                    return one
        return None

    def respelled(self, text: str, length: int, dice: Iterator[int]) -> str:
        state, letters = 0, []
        for left, letter in zip(range(length - 1, -1, -1), text.ljust(length, "\n"), strict=False):
            moves = self.moves[state]
            usable = bytes(map(self.ready[self.phase(left)].__getitem__, moves))
            kinds, options = self._choices.get(usable) or self._choose(usable)
            letters.append(letter if letter in kinds else options[next(dice) % len(options)])
            state = moves[kinds[letters[-1]]]
        return "".join(letters)

    def _choose(self, usable: bytes) -> tuple[dict[str, int], str]:
        """The letters of the kinds that are marked, each with the number of its kind."""
        kinds = {x: at for at, kind in enumerate(self.kinds) if usable[at] for x in kind}
        self._choices[usable] = kinds, "".join(kinds)
        return self._choices[usable]


_automaton = lru_cache(maxsize=6)(Automaton)


def matching(
    rng: Rng, wanted: Wanted, letters: str, texts: Sequence[str], *bounds: Sequence[int]
) -> list[str]:
    """The texts respelled, each with a length within its two bounds, or as it was if none fits."""
    automaton, dice = _automaton(wanted, letters), _dice(rng)
    lengths = map(lru_cache(automaton.nearest_length), map(len, texts), *bounds)
    return [
        text if length is None else automaton.respelled(text, length, dice)
        for text, length in zip(texts, lengths, strict=True)
    ]


def can_match(wanted: Wanted, letters: str) -> bool:
    return any(ready[0] for ready in _automaton(wanted, letters).ready)


def _dice(rng: Rng) -> Iterator[int]:
    while True:
        yield from rng.integers(0, 1 << 30, 1024).tolist()


def _loosened(pattern: Pattern) -> Pattern:
    if pattern[0] == "repeat":
        _, part, least, most = pattern
        most = None if most and most > _MAX_COUNT else most
        return "repeat", _loosened(part), 1 if least > _MAX_COUNT else least, most
    return pattern if pattern[0] == "letter" else (pattern[0], tuple(map(_loosened, pattern[1])))
