"""Cut the triangle into a rectangle and two triangles of half its height.

    A
    A A A
    # # # # B
    # # # # B B B

Both halves have one shape, so one recursive call finds their maxima at every position. The
rectangle's come from sliding a window down and then across. O(N² log² N) time, O(N²) memory.

Arrays of maxima are indexed by the shape's top left cell, and hold only the positions that fit.
"""

import sys

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.int32]

MAX_DIGITS = 7
BLOCK_ROWS = 32  # so few that their text stays in the processor's cache


def column_maxima(grid: Grid, length: int) -> Grid:
    """The maximum of every `length` cells that lie one below another."""
    covered = 1
    while covered < length:
        shift = min(covered, length - covered)
        grid = np.maximum(grid[:-shift], grid[shift:])
        covered += shift
    return grid


def rectangle_maxima(grid: Grid, height: int, width: int) -> Grid:
    return column_maxima(column_maxima(grid, height).T, width).T


def triangle_maxima(grid: Grid, step: int, rows: int) -> Grid:
    if rows == 1:
        return grid
    down = rows // 2
    across = down * step
    halves = triangle_maxima(grid, step, rows - down)
    best = np.maximum(halves[:-down, :-across], halves[down:, across:])
    width = best.shape[1]
    rectangles = rectangle_maxima(grid[down:, : width + across], rows - down, across + 1)
    return np.maximum(best, rectangles, out=best)


def as_text(grid: Grid) -> bytes:
    """Spell all the numbers at once, digit by digit. `str` on each would outlast the solving."""
    text = np.zeros((*grid.shape, MAX_DIGITS + 1), dtype=np.uint8)
    text[:, :, -1] = ord(" ")
    text[:, -1, -1] = ord("\n")
    for place in range(MAX_DIGITS):
        tens = grid // 10
        digits = grid - 10 * tens + ord("0")
        text[:, :, -2 - place] = digits * (grid > 0) if place else digits
        grid = tens
    return text.tobytes().translate(None, delete=b"\0")


def main() -> None:
    size, step, rows = map(int, input().split())
    grid = np.loadtxt(sys.stdin, dtype=np.int32, ndmin=2)
    best = triangle_maxima(grid, step, rows)
    answer = np.zeros_like(grid)
    answer[rows - 1 :, : best.shape[1]] = best
    for top in range(0, size, BLOCK_ROWS):
        sys.stdout.buffer.write(as_text(answer[top : top + BLOCK_ROWS]))


if __name__ == "__main__":
    main()
