"""cyaron's side of two benchmarks. Each prints one figure, which leaves out its start.

with_cyaron.py stress FAST BRUTE SECONDS     iterations a second
with_cyaron.py grid FILE                     milliseconds
"""

import sys
import time

from cyaron import IO, Compare, log, randint


def write_grid(io: IO, n: int, m: int, low: int, high: int) -> None:
    io.input_writeln(n, m)
    for _ in range(n):
        io.input_writeln([randint(low, high) for _ in range(m)])


def stress(fast: str, brute: str, seconds: str) -> float:
    log.set_quiet()
    began, iterations = time.perf_counter(), 0
    while time.perf_counter() - began < float(seconds):
        with IO() as io:
            write_grid(io, randint(1, 8), randint(1, 8), -9, 9)
            Compare.program([fast], input=io, std_program=[brute])
        iterations += 1
    return iterations / (time.perf_counter() - began)


def grid(file: str) -> float:
    began = time.perf_counter()
    with IO(file) as io:
        write_grid(io, 1500, 1500, 1, 10**6)
    return (time.perf_counter() - began) * 1000


print(stress(*sys.argv[2:]) if sys.argv[1] == "stress" else grid(*sys.argv[2:]))
