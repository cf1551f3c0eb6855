"""Grow the triangle by half at a time, covering it with three copies of the last one.

One copy stays, one moves down, and one moves down along the slanted side. They leave no hole if
they move by at most half their height. O(N² log R) time in whole-array steps, O(N²) memory.

Arrays of maxima are indexed by the triangle's top cell, and hold only the positions that fit.
Reading and printing take longer than the rest, so both treat a number's text as one 64-bit word.
"""

import sys
from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.int32]

BLOCK_ROWS = 16  # so few that their arrays stay in the processor's cache


def window_maxima(grid: Grid, length: int) -> Grid:
    """The maximum of every `length` neighbouring cells of a row."""
    covered = 1
    while covered < length:
        shift = min(covered, length - covered)
        grid = np.maximum(grid[:, :-shift], grid[:, shift:])
        covered += shift
    return grid


def triangle_maxima(grid: Grid, step: int, rows: int) -> Grid:
    """For triangles of two rows or more."""
    # Copies of a single cell would leave gaps, so two rows are a cell and the window below it.
    best = np.maximum(grid[:-1, :-step], window_maxima(grid[1:], step + 1))
    height = 2
    while height < rows:
        down = min(height // 2, rows - height)
        across = down * step
        lower = np.maximum(best[down:, :-across], best[down:, across:])
        best = np.maximum(lower, best[:-down, :-across], out=lower)
        height += down
    return best


def numbers_in(text: bytes) -> NDArray[np.uint64]:
    """Take the eight bytes up to each number's end, and join its digits in twos, fours, eights."""
    text = b" " * 8 + text + b" "
    is_digit = np.frombuffer(text, dtype=np.uint8) >= ord("0")
    edges = np.flatnonzero(is_digit[1:] != is_digit[:-1])
    before, last = edges[::2], edges[1::2]
    word_at = np.ndarray(len(text) - 7, dtype="<u8", buffer=text, strides=(1,))
    foreign_bits = (64 - 8 * (last - before)).view(np.uint64)
    words: NDArray[np.uint64] = word_at[last - 7] >> foreign_bits << foreign_bits
    for digits, mask in ((1, 0x0F0F0F0F0F0F0F0F), (2, 0x00FF00FF00FF00FF), (4, 0x0000FFFF0000FFFF)):
        words &= np.uint64(mask)
        words *= np.uint64(10**digits << 8 * digits | 1)
        words >>= np.uint64(8 * digits)
    return words


def read_grid(size: int) -> Grid:
    grid = np.empty((size, size), dtype=np.int32)
    for top in range(0, size, BLOCK_ROWS):
        text = b"".join(islice(sys.stdin.buffer, BLOCK_ROWS))
        grid[top : top + BLOCK_ROWS] = numbers_in(text).reshape(-1, size)
    return grid


def as_words(texts: Iterable[str]) -> NDArray[np.uint64]:
    """Each text as eight bytes, with zero bytes after it."""
    return np.array(list(texts), dtype="S8").view(np.uint64)


def write_grid(grid: Grid) -> None:
    """Join each number's thousands and units in one word, then drop the zero bytes that pad it."""
    thousands_text = as_words(str(number or "") for number in range(1001))
    # Entries from 1000 on keep their leading zeros, for units that follow thousands.
    units_text = as_words(f"{str(number)[-3:]:\0>7} " for number in range(2000))
    for top in range(0, len(grid), BLOCK_ROWS):
        block = grid[top : top + BLOCK_ROWS]
        thousands = block // 1000
        units = block - 1000 * np.maximum(thousands - 1, 0)
        text = (thousands_text.take(thousands) | units_text.take(units)).view(np.uint8)
        text[:, -1] = ord("\n")
        sys.stdout.buffer.write(text.tobytes().translate(None, delete=b"\0"))


def main() -> None:
    # After freeing one large array, glibc reuses memory for smaller ones and maps no new pages.
    np.empty(1 << 24, dtype=np.uint8)
    size, step, rows = map(int, sys.stdin.buffer.readline().split())
    grid = read_grid(size)
    if rows > 1:
        best = triangle_maxima(grid, step, rows)
        grid.fill(0)
        grid[rows - 1 :, : best.shape[1]] = best
    write_grid(grid)


if __name__ == "__main__":
    main()
