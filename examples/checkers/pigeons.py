"""Carries the pigeons from the first pass to the second, and compares what arrives."""

from __future__ import annotations

from typing import NamedTuple

from harness.authoring import NextPass, Outcome, Reader

FEW_PER_LETTER, MOST_PER_LETTER = 6, 15


class Sent(NamedTuple):
    """What the checker remembers between the passes. The solution never sees it."""

    letters: list[int]
    pigeons: int


def check(given: Reader, output: Reader, answer: Reader, state: Sent | None = None) -> Outcome:
    return deliver(given, output) if state is None else compare(output, state)


def deliver(given: Reader, output: Reader) -> NextPass:
    given.word()
    n = given.integer()
    k = output.integer(0, MOST_PER_LETTER * n)
    # Sorted numbers say nothing of the order in which they were sent. Shuffled ones might.
    numbers = " ".join(map(str, sorted(output.integers(k, 0, 255))))
    return NextPass(f"READ {n} {k}\n{numbers}\n", Sent(given.integers(n), k))


def compare(output: Reader, sent: Sent) -> Outcome:
    for place, letter in enumerate(sent.letters, 1):
        if (got := output.integer(0, 15)) != letter:
            return False, f"letter {place} left as {letter} and arrived as {got}"
    is_thrifty = sent.pigeons <= FEW_PER_LETTER * len(sent.letters)
    return (1 if is_thrifty else 0.5), f"{sent.pigeons} pigeons for {len(sent.letters)} letters"
