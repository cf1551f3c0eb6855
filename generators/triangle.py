"""Inputs for `triangle`, where N, B and R are as in the statement.

On a uniform grid a large triangle nearly always holds a value close to the limit, well inside it,
so a solution with a slightly wrong shape is seldom caught. These grids make answers hang on
chosen cells. Rows and columns of a triangle count from its top cell.
"""

import numpy as np
from numpy.typing import NDArray

from harness.authoring import Rng

MAX_VALUE = 10**6


def spikes(rng: Rng, N: int, B: int, R: int) -> dict[str, object]:
    """Lone high cells on low ground, so far apart that no triangle touches two.

    Each spike prints its triangles' exact shape into the answer. If the triangle is under half as
    wide as the grid, one spike visits all its cells and all those just outside it.
    """
    grid = rng.integers(1, 999, (N, N))
    rows, columns = (np.arange(N // 2 % gap, N, gap) for gap in (R + 2, _base_width(B, R) + 2))
    grid[np.ix_(rows, columns)] = rng.integers(1000, MAX_VALUE, (len(rows), len(columns)))
    return _input(B, R, grid)


def ramp(rng: Rng, N: int, B: int, R: int, toward: str) -> dict[str, object]:
    """A noisy slope that puts the maximum of every triangle at one corner or on one side.

    The cells just beyond are higher still. Neighbouring triangles have different maxima, which
    defeats solutions that reuse the last maximum or try only the grid's highest cells.
    """
    down, across = {
        "top_corner": (-1, -1),
        "left_corner": (1, -1),
        "right_corner": (1, 1),
        "left_side": (0, -1),
        "bottom_side": (1, 0),
        "slanted_side": (-B, 1),
    }[toward]
    row, column = np.ogrid[:N, :N]
    level = down * row + across * column
    level -= level.min()
    rise = MAX_VALUE // (int(level.max()) + 1)
    if rise == 0:
        raise ValueError(f"B = {B} makes the slope too steep for values up to {MAX_VALUE}")
    return _input(B, R, level * rise + rng.integers(1, rise, (N, N)))


def crater(rng: Rng, N: int, B: int, R: int, peak: str) -> dict[str, object]:
    """One triangle of low cells with a single peak, in a grid where all else is higher.

    Its answer is wrong if the peak is missed or any cell outside is counted. This suits triangles
    that almost fill the grid, where `spikes` has no room. The peak "hole" lies in the middle of the
    gap that three half-size triangles leave.
    """
    last, middle = R - 1, (R - 1) // 2
    peak_row, peak_column = {
        "top_corner": (0, 0),
        "left_corner": (last, 0),
        "right_corner": (last, last * B),
        "left_side": (middle, 0),
        "bottom_side": (last, last * B // 2),
        "slanted_side": (middle, middle * B),
        "hole": (2 * last // 3, last * B // 3),
    }[peak]
    top, left = rng.integer(0, N - R), rng.integer(0, N - _base_width(B, R))
    row, column = np.ogrid[-top : N - top, -left : N - left]
    inside = (row < R) & (column >= 0) & (column <= row * B)
    height = rng.integer(MAX_VALUE // 4, MAX_VALUE // 2)
    grid = rng.integers(1, height - 1, (N, N)) + height * ~inside
    grid[top + peak_row, left + peak_column] = height
    return _input(B, R, grid)


def all_lengths(rng: Rng, N: int, B: int, R: int) -> dict[str, object]:
    """Values at and beside the powers of ten and of two, for hand-written readers and writers."""
    powers = [10**exponent for exponent in range(7)] + [2**exponent for exponent in range(20)]
    values = np.add.outer(powers, [-1, 0, 1]).ravel().clip(1, MAX_VALUE)
    return _input(B, R, rng.shuffled(np.resize(rng.shuffled(values), N * N)).reshape(N, N))


def _base_width(B: int, R: int) -> int:
    return 1 + (R - 1) * B


def _input(B: int, R: int, grid: NDArray[np.int64]) -> dict[str, object]:
    return {"N": len(grid), "B": B, "R": R, "G": grid}
