"""Wrong: settles on the first pair of axes whose fewest and most red cells enclose K.

The free groups may miss K all the same, as pairs of cells miss an odd number.
"""

from itertools import product

Cell = tuple[int, int]
Mirror = dict[Cell, Cell]


def mirrors(picture: list[Cell], width: int, height: int) -> list[Mirror]:
    """Every axis that meets the grid, as a map between the cells that it keeps on the picture."""
    images = [
        *([(p - r, c) for r, c in picture] for p in range(2 * height - 1)),
        *([(r, p - c) for r, c in picture] for p in range(2 * width - 1)),
        *([(c + p, r - p) for r, c in picture] for p in range(1 - width, height)),
        *([(p - c, p - r) for r, c in picture] for p in range(width + height - 1)),
    ]
    inside = set(picture)
    return [{a: b for a, b in zip(picture, row, strict=True) if b in inside} for row in images]


def groups(picture: list[Cell], red: Mirror, white: Mirror) -> list[set[Cell]]:
    """The sets of cells that must share a colour, in reading order."""
    found: list[set[Cell]] = []
    for start in picture:
        if not any(start in group for group in found):
            group, fresh = set[Cell](), {start}
            while fresh:
                group |= fresh
                fresh = {axis.get(cell, cell) for axis in (red, white) for cell in fresh} - group
            found.append(group)
    return found


def red_figure(picture: list[Cell], axes: list[Mirror], wanted: int) -> set[Cell]:
    for red_axis, white_axis in product(axes, repeat=2):
        if len(red_axis) + len(white_axis) < len(picture):
            continue
        if any(cell not in red_axis and cell not in white_axis for cell in picture):
            continue
        parts = groups(picture, red_axis, white_axis)
        red = {cell for part in parts if part - white_axis.keys() for cell in part}
        free = [part for part in parts if part <= red_axis.keys() & white_axis.keys()]
        if red <= red_axis.keys() and 0 <= wanted - len(red) <= sum(map(len, free)):
            for part in sorted(free, key=len, reverse=True):
                if len(red) + len(part) <= wanted:
                    red |= part
            return red
    return set()


def main() -> None:
    width, height, wanted = map(int, input().split())
    grid = [input().split() for _ in range(height)]
    picture = [(r, c) for r in range(height) for c in range(width) if grid[r][c] == "1"]
    red = red_figure(picture, mirrors(picture, width, height), wanted)
    for row, column in set(picture) - red:
        grid[row][column] = "2"
    print("\n".join(map(" ".join, grid)))


if __name__ == "__main__":
    main()
