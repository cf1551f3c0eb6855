"""Checks that the lamps light the whole floor, and scores their number against the jury's."""

from collections.abc import Iterator
from fractions import Fraction

from harness.authoring import Outcome, Reader

Cell = tuple[int, int]


def check(given: Reader, output: Reader, answer: Reader) -> Outcome:
    h, w = given.integers(2)
    rows = [given.word() for _ in range(h)]
    floor = {(r + 1, c + 1) for r in range(h) for c in range(w) if rows[r][c] == "."}
    count, dark = output.integer(0, len(floor)), set(floor)
    for _ in range(count):
        lamp = output.integer(1, h), output.integer(1, w)
        if lamp not in floor:
            return False, f"the lamp at {lamp} stands on a pillar"
        dark.difference_update(lit_by(lamp, floor))
    if dark:
        return False, f"the cell {min(dark)} is dark"
    best = answer.integer()
    return (Fraction(best, count) if count > best else 1), f"lamps: {count}, the jury's: {best}"


def lit_by(lamp: Cell, floor: set[Cell]) -> Iterator[Cell]:
    for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
        row, column = lamp
        while (row, column) in floor:
            yield row, column
            row, column = row + down, column + right
