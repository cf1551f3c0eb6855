"""Cut the triangle into a rectangle and two triangles of half its height.

    A
    A A A
    # # # # #
    # # # # # B B

Both halves have one shape, so their maxima at every position come from one array. Build the
heights from the least up, stretching each rectangle from the one before. The pieces may overlap.
O(N² log N) time in whole-array steps, O(N²) memory.

Arrays of maxima are indexed by the shape's top left cell, and hold only the positions that fit.
"""

import sys
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.int32]

MAX_DIGITS = 7
BLOCK_ROWS = 32  # so few that their text stays in the processor's cache


def lengthen(maxima: Grid, length: int, wanted: int) -> Grid:
    """From the maxima of rectangles `length` rows tall, those of rectangles `wanted` rows tall."""
    while length < wanted:
        shift = min(length, wanted - length)
        maxima = np.maximum(maxima[:-shift], maxima[shift:])
        length += shift
    return maxima


def triangle_maxima(grid: Grid, step: int, rows: int) -> Grid:
    heights = [rows]
    while heights[-1] > 1:
        heights.append((heights[-1] + 1) // 2)

    triangles = rectangles = grid
    tall = wide = 1
    for half, height in pairwise(reversed(heights)):
        down = height - half
        across = down * step
        rectangles = lengthen(rectangles, tall, half)
        rectangles = lengthen(rectangles.T, wide, across + 1).T
        tall, wide = half, across + 1
        triangles = np.maximum(triangles[:-down, :-across], triangles[down:, across:])
        np.maximum(triangles, rectangles[down:, : triangles.shape[1]], out=triangles)
    return triangles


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
