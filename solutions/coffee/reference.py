"""Test every rectangle against prefix sums, and track how far right the matches reach.

Fix the top row. A cell is kept if some match starts at or left of it, goes down to its row or
further, and ends right of it: two running maxima of the matches' right ends tell that for all
cells at once. O(n² m²) time in whole-array steps, O(n m²) memory. It would also hold for
negative values.
"""

import sys

import numpy as np


def main() -> None:
    height, width, target = map(int, input().split())
    grid = np.loadtxt(sys.stdin, dtype=np.int32, ndmin=2)
    prefix = np.zeros((height + 1, width + 1), dtype=np.int32)
    prefix[1:, 1:] = grid.cumsum(axis=0).cumsum(axis=1)
    # Border x lies just left of column x. A byte holds one, as the width is at most 100.
    borders = np.arange(width + 1, dtype=np.uint8)

    kept = np.zeros((height, width), dtype=bool)
    for top in range(height):
        bands = prefix[top + 1 :] - prefix[top]  # [bottom, border]
        matches = bands[:, :, None] == bands[:, None, :-1] + target  # [bottom, right, left]
        reach = (matches * borders[:, None]).max(axis=1)  # [bottom, left]
        reach = np.maximum.accumulate(reach, axis=1)
        reach = np.maximum.accumulate(reach[::-1], axis=0)[::-1]
        kept[top:] |= reach > borders[:-1]
    np.savetxt(sys.stdout, grid * kept, fmt="%d")


if __name__ == "__main__":
    main()
