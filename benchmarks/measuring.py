"""What the benchmarks share: timing commands, taking turns, and a row of the table."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "benchmarks" / "programs"
HARNESS = Path(sys.executable).with_name("harness")
BRIEF_FACTOR = 5
"""Work of under a second gets this many times the rounds, as a slow spell can cover all of it."""


@dataclass(frozen=True)
class Row:
    """Our figure beside another. The ratio is to be `at_least` or `at_most`, or is only shown.

    A ratio to reach is how many times better we are. One to stay under is ours over theirs.
    """

    work: str
    ours: float
    peer: str
    theirs: float
    unit: str = "ms"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float:
        is_inverse = self.at_least and self.unit != "/s"
        return self.theirs / self.ours if is_inverse else self.ours / self.theirs

    @property
    def is_missed(self) -> bool:
        return not (self.at_least or 0) <= self.ratio <= (self.at_most or float("inf"))


def in_turn(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each. They take turns, so that a slow spell of the machine hits them alike."""
    readings = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*readings, strict=True)]


def ms_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def output_of(*command: object, cwd: Path, stdin: Path | None = None, code: int = 0) -> str:
    """Runs a command, and stops the benchmark unless it exits with `code`."""
    words = [str(word) for word in command]
    with open(stdin or "/dev/null", "rb") as given:
        ran = subprocess.run(words, cwd=cwd, stdin=given, capture_output=True, text=True)
    if ran.returncode != code:
        said = (ran.stdout + ran.stderr)[-2000:]
        raise SystemExit(f"{' '.join(words)} exited with {ran.returncode}:\n{said}")
    return ran.stdout


def command_ms(*command: object, cwd: Path, stdin: Path | None = None, code: int = 0) -> float:
    return ms_of(lambda: output_of(*command, cwd=cwd, stdin=stdin, code=code))


def built(name: str, scratch: Path) -> Path:
    """A C++ file of `programs`, built as harness builds it."""
    binary = scratch / name.removesuffix(".cpp")
    if not binary.exists():
        output_of("g++", "-O2", "-static", PROGRAMS / name, "-o", binary, cwd=scratch)
    return binary
