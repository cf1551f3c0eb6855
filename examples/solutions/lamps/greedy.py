"""Puts each lamp where it lights the most cells that are still dark."""

from itertools import count, takewhile

Cell = tuple[int, int]


def lit_by(row: int, column: int, floor: set[Cell]) -> set[Cell]:
    lit: set[Cell] = set()
    for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
        ray = ((row + step * down, column + step * right) for step in count())
        lit.update(takewhile(lambda cell: cell in floor, ray))
    return lit


def main() -> None:
    h, _ = map(int, input().split())
    dark = {(r, c) for r in range(1, h + 1) for c, mark in enumerate(input(), 1) if mark == "."}
    reach = {cell: lit_by(*cell, dark) for cell in sorted(dark)}
    lamps = []
    while dark:
        lamps.append(max(reach, key=lambda cell: len(reach[cell] & dark)))
        dark -= reach[lamps[-1]]
    print(len(lamps))
    for row, column in lamps:
        print(row, column)


if __name__ == "__main__":
    main()
