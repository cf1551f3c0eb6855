"""Stress iterations a second beside `oj generate-input --hack`, both at -j 2, in turn.

    python benchmarks/stress_rate.py [--seconds 8] [--rounds 3] [--flat 100000]

Both tools get the same programs, built with -O2 -static, and one BLAS thread. oj's start-up is
left out of its time; the start of our workers is in ours. `--flat N` instead runs N iterations
and shows memory and disk as they go.
"""

import argparse
import json
import os
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from peers import oj

PROGRAMS = Path(__file__).resolve().parent / "stress"
RECIPE = ["--describe", "n m; a[n][m]", "--where", "1 <= n, m <= 8", "--where", "-9 <= a <= 9"]
RECIPE += ["--recipe", "random"]
# The work, its programs' suffix, oj's generator, our source of inputs, and the ratio to reach.
CASES = [
    ("C++ pair, recipe", ".cpp", "generator.py", RECIPE, 10),
    ("C++ pair, Python generator", ".cpp", "generator.py", ["--generator", "generator.py"], 5),
    ("all three use numpy", ".py", "numpy_generator.py", ["--generator", "numpy_generator.py"], 30),
]


def our_command(suffix: str, inputs: list[str], *more: str) -> list[str]:
    pair = [f"fast{suffix}", "--against", f"brute{suffix}"]
    return [sys.executable, "-m", "harness", "stress", *pair, *inputs, "-j2", "--json", *more]


def our_rate(suffix: str, inputs: list[str], seconds: float) -> float:
    command = our_command(suffix, inputs, "--budget", f"{seconds}s")
    search = json.loads(subprocess.check_output(command, cwd=PROGRAMS))
    return search["iterations"] / search["seconds"]


def peer_rate(scratch: Path, suffix: str, generator: str, seconds: float) -> float:
    def command(name: str) -> str:
        if name.endswith(".py"):
            return shlex.join([sys.executable, str(PROGRAMS / name)])
        binary = scratch / name.removesuffix(".cpp")
        if not binary.exists():
            subprocess.run(["g++", "-O2", "-static", PROGRAMS / name, "-o", binary], check=True)
        return shlex.quote(str(binary))

    program, environment = oj(scratch)
    arguments = ["generate-input", command(generator), "-j", "2"]
    arguments += ["--hack-expected", command(f"brute{suffix}"), "--hack", command(f"fast{suffix}")]
    moments = []
    with subprocess.Popen(
        [program, *arguments], cwd=scratch, env=environment, stdout=subprocess.PIPE, process_group=0
    ) as process:
        try:
            for line in process.stdout:
                if line.rstrip().endswith(b"hack..."):
                    moments.append(time.monotonic())
                    if moments[-1] - moments[0] > seconds:
                        return (len(moments) - 1) / (moments[-1] - moments[0])
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    raise SystemExit("oj ended early")


def compare(scratch: Path, seconds: float, rounds: int) -> bool:
    print(f"{'work':28}{'harness/s':>10}{'oj/s':>8}{'ratio':>8}{'target':>8}")
    met = True
    for name, suffix, generator, inputs, target in CASES:
        pairs = [
            (our_rate(suffix, inputs, seconds), peer_rate(scratch, suffix, generator, seconds))
            for _ in range(rounds)
        ]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        verdict = "" if ours / theirs >= target else "  MISSED"
        print(
            f"{name:28}{ours:10.0f}{theirs:8.1f}{ours / theirs:8.1f}{target:8}{verdict}", flush=True
        )
        met &= not verdict
    return met


def watch(scratch: Path, iterations: int) -> bool:
    command = our_command(".cpp", RECIPE, "--iterations", str(iterations))
    temporary = scratch / "tmp"
    temporary.mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    readings = []
    with psutil.Popen(command, cwd=PROGRAMS, env=environment, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            time.sleep(1)
            try:
                family = [process, *process.children(recursive=True)]
                memory = sum(one.memory_info().rss for one in family)
                disk = sum(path.lstat().st_size for path in scratch.rglob("*"))
                readings.append((memory / 2**20, disk / 2**20))
            except (psutil.Error, FileNotFoundError):
                continue
        search = json.load(process.stdout)
    print(f"{search['iterations']:,} iterations in {search['seconds']:.0f} s")
    for percent in (10, 30, 50, 70, 90):
        memory, disk = readings[len(readings) * percent // 100]
        print(f"at {percent}%: {memory:.0f} MiB resident in all processes, {disk:.2f} MiB on disk")
    return process.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--flat", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.update(HARNESS_CACHE_DIR=str(scratch / "cache"), OPENBLAS_NUM_THREADS="1")
        if options.flat:
            return not watch(scratch, options.flat)
        return not compare(scratch, options.seconds, options.rounds)


if __name__ == "__main__":
    sys.exit(main())
