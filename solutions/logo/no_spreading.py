"""Wrong: forces a colour on each stranded cell and on its mirror image, but spreads it no further.

A colour can travel from one end of the grid to the other, bouncing between two parallel axes.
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


def red_figure(picture: list[Cell], axes: list[Mirror], wanted: int) -> set[Cell]:
    cells = set(picture)
    for red_axis, white_axis in product(axes, repeat=2):
        if len(red_axis) + len(white_axis) < len(cells) or cells - {*red_axis, *white_axis}:
            continue
        red, white = cells - white_axis.keys(), cells - red_axis.keys()
        red |= {red_axis[cell] for cell in red}
        white |= {white_axis[cell] for cell in white}
        free = [{cell, red_axis[cell]} for cell in sorted(cells - red - white)]
        for pair in sorted(free, key=len, reverse=True):
            if len(red | pair) <= wanted:
                red |= pair
        if len(red) == wanted and red.isdisjoint(white):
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
