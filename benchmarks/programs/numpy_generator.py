"""A grid of up to 8 by 8, drawn with numpy. oj gives no seed."""

import sys

import numpy as np

rng = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else None)
n, m = rng.integers(1, 9, 2)
print(n, m)
for row in rng.integers(-9, 10, (n, m)).tolist():
    print(*row)
