"""Sets `harness slowest` against random inputs, on solutions that are quick on uniform ones.

    python benchmarks/slowest.py [--seed N] [NAME...]

The search gets only a description and its constraints. It is set against the slowest of as many
random inputs as it ran, and at least 30, of each of two kinds:

- uniform: every size at its limit, and every value drawn independently and uniformly;
- built-in: `random` with no keys, which draws the sizes too, and favours ties and limits.

All times are CPU times of cold runs. A run is stopped at twice the time limit, which is shown by
`>`. The exit code is 1 if a search took over a minute, or was not 10 times slower than uniform.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.authoring import Rng
from harness.model.errors import Written
from harness.spec import Spec

HERE = Path(__file__).resolve().parent
LEAST_RANDOM_INPUTS = 30
WANTED_RATIO, WANTED_SECONDS = 10, 60
INPUTS_A_BATCH = 25


@dataclass(frozen=True)
class Victim:
    source: Path
    lines: tuple[str, ...]
    constraints: tuple[str, ...]
    uniform: Callable[[Rng], dict[str, object]]


def uniform_array(n):
    return lambda rng: {"n": n, "a": rng.integers(0, 10**9, n)}


def uniform_queries(rng):
    n = 100_000
    ends = rng.integers(1, n, (2, n))
    values = {"a": rng.integers(1, 10**9, n), "x": rng.integers(1, 10**9, n)}
    return {"n": n, "q": n, "l": ends.min(axis=0), "r": ends.max(axis=0), **values}


def uniform_grid(rng):
    return {"n": 100, "m": 100, "k": rng.integer(0, 10**4), "a": rng.integers(0, 100, (100, 100))}


VICTIMS = {
    "quicksort": Victim(
        HERE / "slowest/quicksort.cpp",
        ("n", "a[n]"),
        ("1 <= n <= 10^5", "0 <= a <= 10^9"),
        uniform_array(100_000),
    ),
    "search_tree": Victim(
        HERE / "slowest/search_tree.py",
        ("n", "a[n]"),
        ("1 <= n <= 20000", "0 <= a <= 10^9"),
        uniform_array(20_000),
    ),
    "early_exit": Victim(
        HERE / "slowest/early_exit.cpp",
        ("n q", "a[n]", "repeat q: l r x"),
        ("1 <= n, q <= 10^5", "1 <= a, x <= 10^9", "1 <= l <= r <= n"),
        uniform_queries,
    ),
    "paint_matches": Victim(
        HERE.parent / "solutions/coffee/paint_matches.cpp",
        ("n m k", "a[n][m]"),
        ("1 <= n, m <= 100", "0 <= k <= 10^4", "0 <= a <= 100"),
        uniform_grid,
    ),
    "naive_match": Victim(
        HERE / "slowest/naive_match.cpp",
        ("s:word", "p:word"),
        ("len(s) <= 2e5", "len(p) <= 10^5", 's in "a-z"', 'p in "a-z"'),
        lambda rng: {"s": rng.word(200_000), "p": rng.word(100_000)},
    ),
}


def harness(*words):
    command = [
        sys.executable,
        "-m",
        "harness",
        *map(str, words),
        "--time-limit=1s",
        "-j1",
        "--json",
    ]
    ran = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if ran.returncode > 1:
        sys.exit(ran.returncode)
    return json.loads(ran.stdout)


def worst_ms(victim, spec, draw, seeds):
    """Only the times matter, so the answers are left empty."""
    times = []
    for start in range(0, len(seeds), INPUTS_A_BATCH):
        with tempfile.TemporaryDirectory() as folder:
            for seed in seeds[start : start + INPUTS_A_BATCH]:
                Path(folder, f"{seed}.in").write_bytes(spec.write(draw(Rng(seed))))
                Path(folder, f"{seed}.ans").touch()
            (judged,) = harness("judge", folder, victim.source, "--all-tests")["submissions"]
            times += [test["cpu_ms"] for test in judged["tests"]]
    return max(1, *times)


def compare(name, victim, seed, budget):
    """Prints a row, and says whether the search did as wanted."""
    where = [f"--where={constraint}" for constraint in victim.constraints]
    options = [f"--describe={'; '.join(victim.lines)}", *where, f"--seed={seed}"]
    began = time.monotonic()
    found = harness("slowest", victim.source, *options, f"--budget={budget}")
    seconds, winner = time.monotonic() - began, found["winner"]

    spec = Spec.parse(*(list(map(Written, texts)) for texts in (victim.lines, victim.constraints)))
    count = max(found["inputs"], LEAST_RANDOM_INPUTS)
    seeds = range(seed << 32, (seed << 32) + count)
    uniform, built_in = (
        worst_ms(victim, spec, draw, seeds) for draw in (victim.uniform, spec.draw)
    )
    ms = winner["cpu_ms"]
    print(
        f"{name:14}{seconds:8.1f}{found['inputs']:8}{'>' * winner['capped'] + str(ms):>10}{count:8}"
        f"{uniform:12}{ms / uniform:7.1f}{built_in:13}{ms / built_in:7.1f}"
    )
    print(f"  {'; '.join([winner['recipe'], *winner['edits']])}", flush=True)
    return seconds <= WANTED_SECONDS and ms >= WANTED_RATIO * uniform


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(VICTIMS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", default="30s")
    given = parser.parse_args()
    if unknown := set(given.names) - set(VICTIMS):
        parser.error(f"no solution is called {', '.join(sorted(unknown))}")
    print("solution       seconds  inputs  found ms  random  uniform ms  ratio  built-in ms  ratio")
    passed = [
        compare(one, VICTIMS[one], given.seed, given.budget) for one in given.names or VICTIMS
    ]
    print(f"load average over the last minute: {os.getloadavg()[0]:.1f}, {os.cpu_count()} cores")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
