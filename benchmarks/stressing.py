"""Stress iterations a second beside `oj generate-input --hack`, both at -j 2, and cyaron.

The peers' start is left out of their time. The start of our workers is in ours.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import HARNESS, PROGRAMS, Row, built, in_turn, output_of
from peers import OJ, PYTHON

SECONDS = 10  # our default budget
RECIPE = ["--describe", "n m; a[n][m]", "--where", "1 <= n, m <= 8", "--where", "-9 <= a <= 9"]
RECIPE += ["--recipe", "random"]


def stress(scratch: Path, rounds: int) -> Iterator[Row]:
    pair = built("fast.cpp", scratch), built("brute.cpp", scratch)
    cyaron = PYTHON, PROGRAMS / "with_cyaron.py", "stress", *pair, SECONDS
    recipe, script, oj, in_process = in_turn(
        rounds,
        partial(_our_rate, ".cpp", RECIPE),
        partial(_our_rate, ".cpp", ["--generator", "generator.py"]),
        partial(_oj_rate, scratch, ".cpp", "generator.py"),
        lambda: float(output_of(*cyaron, cwd=scratch)),
    )
    yield Row("stress C++, recipe", recipe, "oj", oj, "/s", at_least=10)
    yield Row("stress C++, recipe", recipe, "cyaron", in_process, "/s", at_least=3)
    yield Row("stress C++, Python script", script, "oj", oj, "/s", at_least=5)
    ours, oj = in_turn(
        rounds,
        partial(_our_rate, ".py", ["--generator", "numpy_generator.py"]),
        partial(_oj_rate, scratch, ".py", "numpy_generator.py"),
    )
    yield Row("stress, all use numpy", ours, "oj", oj, "/s", at_least=40)


def our_command(suffix: str, inputs: list[str], *more: str) -> list[str]:
    pair = [f"fast{suffix}", "--against", f"brute{suffix}"]
    return [str(HARNESS), "stress", *pair, *inputs, "-j2", "--require-sandbox", "--json", *more]


def _our_rate(suffix: str, inputs: list[str]) -> float:
    command = our_command(suffix, inputs, "--budget", f"{SECONDS}s")
    search = json.loads(output_of(*command, cwd=PROGRAMS))
    return search["iterations"] / search["seconds"]


def _oj_rate(scratch: Path, suffix: str, generator: str) -> float:
    def command(name: str) -> str:
        words = (
            [sys.executable, PROGRAMS / name] if name.endswith(".py") else [built(name, scratch)]
        )
        return shlex.join(map(str, words))

    arguments = ["generate-input", command(generator), "-j", "2"]
    arguments += ["--hack-expected", command(f"brute{suffix}"), "--hack", command(f"fast{suffix}")]
    moments = []
    with subprocess.Popen(
        [OJ, *arguments], cwd=scratch, stdout=subprocess.PIPE, process_group=0
    ) as process:
        try:
            for line in process.stdout:
                if line.rstrip().endswith(b"hack..."):
                    moments.append(time.monotonic())
                    if moments[-1] - moments[0] > SECONDS:
                        return (len(moments) - 1) / (moments[-1] - moments[0])
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    raise SystemExit("oj ended early")
