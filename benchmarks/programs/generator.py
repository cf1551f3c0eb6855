"""A grid of up to 8 by 8. oj gives no seed."""

import random
import sys

random.seed(int(sys.argv[1]) if len(sys.argv) > 1 else None)
n, m = random.randint(1, 8), random.randint(1, 8)
print(n, m)
for _ in range(n):
    print(*[random.randint(-9, 9) for _ in range(m)])
