"""The largest sum of a rectangle in a grid, from all pairs of corners at once."""

import sys

import numpy as np

n, m, *cells = map(int, sys.stdin.read().split())
corner = np.zeros((n + 1, m + 1), dtype=int)
corner[1:, 1:] = np.reshape(cells, (n, m)).cumsum(0).cumsum(1)
(top, bottom), (left, right) = np.triu_indices(n + 1, 1), np.triu_indices(m + 1, 1)
bands = corner[bottom] - corner[top]
print((bands[:, right] - bands[:, left]).max())
