"""Wrong: takes the two figures to share one axis, so it needs the whole picture to be symmetric."""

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
        if len(axis) == len(picture):
            red: set[Cell] = set()
            for cell in sorted(picture, key=lambda cell: axis[cell] == cell):  # pairs first
                if len(red | {cell, axis[cell]}) <= wanted:
                    red |= {cell, axis[cell]}
            if len(red) == wanted:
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
