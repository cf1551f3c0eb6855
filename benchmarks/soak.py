"""Judges many misbehaving programs at once, and checks every verdict and that nothing leaks.

    python benchmarks/soak.py --runs 10000 --jobs 4

The runs are drawn from the table that the tests use, over every installed language. The exit
code is 1 if a verdict was wrong, or a process, descriptor or file was left behind.
"""

import argparse
import gc
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from harness.languages import BUILT_IN, is_installed
from tests.verdicts.surroundings import surroundings, survivors
from tests.verdicts.table import SOURCES, judge_rows, protected_rows

RUNS_A_BATCH = 250
# Rows that take half a second or more are drawn less often, so that the soak ends in minutes.
SLOW_ROW_WEIGHT = 0.25


def draw(rng, count):
    rows = protected_rows()
    weights = [SLOW_ROW_WEIGHT if row.verdict in ("TLE", "MLE") else 1 for row in rows]
    return rng.choices(rows, weights, k=count)


def leaks(targets, descriptors, temporary, cache):
    """What this process holds, or has left on disk, that it did not at the start."""
    gc.collect()
    me = psutil.Process()
    pids = {*survivors(targets["marker"]), *(child.pid for child in me.children(recursive=True))}
    # The one lease that stays is that of the surroundings.
    leases = sorted(cache.glob("*/leases/*"), key=os.path.getmtime)[1:]
    files = [*temporary.iterdir(), *leases, *filter(Path.exists, [targets["outside"]])]
    found = [f"process {pid} is still there" for pid in pids]
    found += [f"{path} was left behind" for path in files]
    if me.num_fds() > descriptors:
        found.append(f"{me.num_fds() - descriptors} more descriptors are open")
    return found


def soak(runs, jobs, seed, folder):
    """Returns everything that went wrong."""
    languages = [each.name for each in BUILT_IN if each.name in SOURCES and is_installed(each)]
    print(f"{runs:,} runs at -j {jobs} in {', '.join(languages)}", flush=True)
    temporary, cache, problems = folder / "temporary", folder / "cache", folder / "problems"
    temporary.mkdir()
    os.environ.update(HARNESS_CACHE_DIR=str(cache), TMPDIR=str(temporary))
    tempfile.tempdir = None

    rng = random.Random(seed)
    size = min(RUNS_A_BATCH, -(-runs // len(languages)))
    faults, verdicts = [], Counter()
    with surroundings(folder) as targets:
        descriptors = psutil.Process().num_fds()
        for batch, done in enumerate(range(0, runs, size)):
            language = languages[batch % len(languages)]
            rows = draw(rng, min(size, runs - done))
            results = judge_rows(language, rows, problems / str(batch), targets, jobs)
            verdicts.update(str(result.verdict) for result in results)
            wrong = (
                row.complaint(result.verdict, result.message)
                for row, result in zip(rows, results, strict=True)
            )
            new = [*filter(None, wrong), *leaks(targets, descriptors, temporary, cache)]
            faults += new
            for line in (*new, f"{done + len(rows):,} runs, {len(faults)} faults"):
                print(f"{language}: {line}", flush=True)
    print(", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common()))
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("-j", "--jobs", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if min(options.runs, options.jobs) < 1:
        parser.error("--runs and --jobs must be at least 1")
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="harness-soak-") as folder:
        faults = soak(options.runs, options.jobs, options.seed, Path(folder))
    print(f"{len(faults)} faults in {options.runs:,} runs, {time.monotonic() - start:.0f} s")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
