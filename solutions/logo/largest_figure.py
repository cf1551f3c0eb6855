"""Wrong: gives one colour every cell that its axis keeps on the picture, and the other the rest.

A cell that has a mirror image across both axes may be needed in either figure.
"""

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
    for axis in axes:
        figure, rest = set(axis), set(picture) - set(axis)
        fits = wanted in (len(figure), len(rest))
        if fits and any({other.get(cell) for cell in rest} == rest for other in axes):
            return figure if len(figure) == wanted else rest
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
