"""Judges many misbehaving programs at once, and checks every verdict and that nothing leaks.

    python benchmarks/soak.py --runs 200000 --jobs 4

The runs are rows of the table that the tests use. Every installed language runs the whole table
once in each 100,000 runs. The rest are drawn in C and C++, the cheap kinds most often. The exit
code is 1 if a verdict was wrong, or a process, descriptor or file was left behind.
"""

import argparse
import gc
import itertools
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from harness.languages import BUILT_IN, is_installed
from harness.sandbox import Sandbox
from tests.verdicts.surroundings import surroundings, survivors
from tests.verdicts.table import SOURCES, judge_rows, protected_rows

RUNS_A_BATCH = 2000
RUNS_A_ROUND = 100_000
# These are judged with the whole table, and are not counted.
WELL_BEHAVED = {"plain", "crlf", "garbage", "reserved_memory", "memory_within_the_limit"}
WELL_BEHAVED |= {"deep_recursion", "deep_recursion_in_thread"}
# How often a row is drawn. One that is not named takes about 0.1 s, and has the weight 1.
WEIGHTS = {
    **dict.fromkeys(["reading_an_answer", "reading_the_cache", "writing_outside", "socket"], 180),
    **dict.fromkeys(["exit_code", "crash", "not_text"], 100),
    **dict.fromkeys(["child_left_behind", "detached_child", "signal", "signalling"], 20),
}
SMALL_ARGUMENTS = {
    "memory_over_children": "dd if=/dev/zero bs=12M count=1 2>/dev/null | sleep 20 &" * 4 + " wait",
    "much_stderr": 10,
}
# Far more than either needs at one time, and far fewer than the runs that each serves.
MOST_DESCRIPTORS = {"launcher": 24, "supervisor": 100}


def batches(languages, runs, rng):
    """Each language with its rows, until `runs` of those misbehave."""
    table = protected_rows()
    small = [
        replace(
            row,
            argument=SMALL_ARGUMENTS.get(row.name, row.argument),
            short_time="50ms",
            small_memory="32MiB",
        )
        for row in table
        if row.name not in WELL_BEHAVED
    ]
    weights = [WEIGHTS.get(row.name, 1) for row in small]
    native = itertools.cycle([name for name in ("c", "cpp") if name in languages])
    for done in range(0, runs, RUNS_A_ROUND):
        left = min(RUNS_A_ROUND, runs - done)
        for language in languages[: left // len(small)]:
            yield language, table
            left -= len(small)
        while left:
            rows = rng.choices(small, weights, k=min(left, RUNS_A_BATCH))
            yield next(native), rows
            left -= len(rows)


def watch_descriptors(most):
    """Keeps in `most` the most that a supervisor and a launcher were seen to hold."""
    while True:
        time.sleep(1)
        for supervisor in psutil.Process().children():
            with suppress(psutil.Error):
                for child in supervisor.children():
                    if child.name() == "launcher":
                        most["launcher"] = max(most["launcher"], child.num_fds())
                        most["supervisor"] = max(most["supervisor"], supervisor.num_fds())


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
    # The thread that watches descriptors opens some of its own for a moment.
    if all(time.sleep(0.1 * tries) or me.num_fds() > descriptors for tries in range(5)):
        found.append(f"{me.num_fds() - descriptors} more descriptors are open")
    return found


def soak(runs, jobs, seed, folder):
    """Returns everything that went wrong."""
    languages = [each.name for each in BUILT_IN if each.name in SOURCES and is_installed(each)]
    print(f"{runs:,} runs at -j {jobs} in {', '.join(languages)}", flush=True)
    temporary, cache, problems = folder / "temporary", folder / "cache", folder / "problems"
    temporary.mkdir()
    os.environ.update(
        HARNESS_CACHE_DIR=str(cache), HARNESS_CACHE_SIZE="64GiB", TMPDIR=str(temporary)
    )
    tempfile.tempdir = None

    with Sandbox() as sandbox:
        print("started by", "the launcher" if sandbox.has_launcher() else "fork")

    faults, verdicts, kinds = [], Counter(), Counter()
    most = dict.fromkeys(MOST_DESCRIPTORS, 0)
    with surroundings(folder) as targets:
        descriptors = psutil.Process().num_fds()
        threading.Thread(target=watch_descriptors, args=[most], daemon=True).start()
        for language, rows in batches(languages, runs, random.Random(seed)):
            results = judge_rows(language, rows, problems, targets, jobs)
            shutil.rmtree(problems)
            kinds.update(row.name for row in rows if row.name not in WELL_BEHAVED)
            verdicts.update(str(result.verdict) for result in results)
            wrong = (
                row.complaint(result.verdict, result.message)
                for row, result in zip(rows, results, strict=True)
            )
            new = [*filter(None, wrong), *leaks(targets, descriptors, temporary, cache)]
            faults += new
            for line in (*new, f"{kinds.total():,} runs, {len(faults)} faults"):
                print(f"{language}: {line}", flush=True)
    for counts in (verdicts, kinds):
        print(", ".join(f"{count:,} {name}" for name, count in counts.most_common()))
    for name, count in most.items():
        print(f"a {name} held at most {count} descriptors")
        faults += [f"a {name} leaks descriptors"] * (count > MOST_DESCRIPTORS[name])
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
    took = f"{time.monotonic() - start:.0f} s, {sum(os.times()[:4]):.0f} s of CPU"
    print(f"{len(faults)} faults in {options.runs:,} misbehaving runs, {took}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
