"""Try every choice of K red cells, and test both figures.

Moved into the corner of the grid, a symmetric figure equals one of its four flips, moved likewise.
With n cells in the picture this costs O(C(n, K) * n), which is enough for n <= 16.
"""

from itertools import combinations

Cell = tuple[int, int]


def is_symmetric(figure: set[Cell]) -> bool:
    rows, columns = zip(*figure, strict=True)
    top, left = min(rows), min(columns)
    bottom, right = max(rows) - top, max(columns) - left
    moved = {(row - top, column - left) for row, column in figure}
    return (
        all((bottom - row, column) in moved for row, column in moved)
        or all((row, right - column) in moved for row, column in moved)
        or all((column, row) in moved for row, column in moved)
        or all((right - column, bottom - row) in moved for row, column in moved)
    )


def red_figure(picture: set[Cell], wanted: int) -> set[Cell]:
    for red in map(set, combinations(sorted(picture), wanted)):
        if is_symmetric(red) and is_symmetric(picture - red):
            return red
    raise ValueError("the picture has no colouring")


def main() -> None:
    width, height, wanted = map(int, input().split())
    grid = [input().split() for _ in range(height)]
    picture = {(r, c) for r in range(height) for c in range(width) if grid[r][c] == "1"}
    for row, column in picture - red_figure(picture, wanted):
        grid[row][column] = "2"
    print("\n".join(map(" ".join, grid)))


if __name__ == "__main__":
    main()
