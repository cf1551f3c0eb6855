"""Too much memory: keeps the maxima of triangles of every height, where the last would do.

Three triangles cover one that is a row taller, so each table follows from the one before.
Together they take O(N² R) memory, which fits only while N <= 500.
"""

import sys

import numpy as np


def main() -> None:
    _, step, rows = map(int, input().split())
    grid = np.loadtxt(sys.stdin, dtype=np.int32, ndmin=2)
    tables = [grid]
    for height in range(2, rows + 1):
        below = tables[-1][1:]
        width = below.shape[1] - step
        table = tables[-1][:-1, :width].copy()
        # Single cells leave gaps between them; taller triangles overlap.
        for shift in range(step + 1) if height == 2 else (0, step):
            np.maximum(table, below[:, shift : shift + width], out=table)
        tables.append(table)
    answer = np.zeros_like(grid)
    answer[rows - 1 :, : tables[-1].shape[1]] = tables[-1]
    for row in answer:
        print(" ".join(map(str, row.tolist())))


if __name__ == "__main__":
    main()
