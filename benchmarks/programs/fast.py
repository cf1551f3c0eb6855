"""The largest sum of a rectangle in a grid, from the least prefix of each band of rows."""

import sys

import numpy as np

n, m, *cells = map(int, sys.stdin.read().split())
grid = np.reshape(cells, (n, m))
best = cells[0]
for top in range(n):
    prefix = np.zeros((n - top, m + 1), dtype=int)
    prefix[:, 1:] = grid[top:].cumsum(0).cumsum(1)
    best = max(best, (prefix[:, 1:] - np.minimum.accumulate(prefix, 1)[:, :-1]).max())
print(best)
