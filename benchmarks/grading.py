"""Grading 30 students' C++ on 20 tests, beside a script that runs `g++` and `oj test` for each.

Both use two cores, compile with the same optimisation and standard, and run every test. Our cache
starts empty. Each side must find the same students wrong.
"""

import bisect
import itertools
import json
import random
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml
from measuring import HARNESS, ROOT, Row, in_turn, ms_of, output_of
from peers import OJ

_SIZES = (2, 5, 10, 20, 50, 100, 1000, 5000, 20_000, 100_000)


def grade(scratch: Path, rounds: int) -> Iterator[Row]:
    """One round, which is long enough to even out the machine's slow spells."""
    tests, sources = _tests(scratch / "contest" / "pairs"), _sources(scratch / "class")
    right = {source.parent.name for source in sources if "wrong" not in source.parent.name}

    def ours() -> None:
        options = "--time-limit", "2s", "--memory-limit", "256MiB", "--require-sandbox", "--json"
        printed = output_of(HARNESS, "grade", "contest", "class", "-j", 2, *options, cwd=scratch)
        students = json.loads(printed)["students"]
        if {student["name"] for student in students if student["total"] == 100} != right:
            raise SystemExit("harness did not pass just the right students")

    def passes(source: Path) -> bool:
        binary = scratch / source.parent.name
        output_of("g++", "-O2", "-std=gnu++20", source, "-o", binary, cwd=scratch)
        command = [OJ, "test", "-c", binary, "-d", tests, "-t", "2", "--mle", "256"]
        return subprocess.run(command, capture_output=True).returncode == 0

    def script() -> None:
        with ThreadPoolExecutor(2) as pool:
            passed = itertools.compress(sources, pool.map(passes, sources))
        if {source.parent.name for source in passed} != right:
            raise SystemExit("oj did not pass just the right students")

    harness, theirs = in_turn(1, lambda: ms_of(ours), lambda: ms_of(script))
    yield Row("grade 30 C++ students", harness, "g++, oj", theirs, at_least=2)


def _sources(folder: Path) -> list[Path]:
    parts = yaml.safe_load((ROOT / "benchmarks" / "students.yaml").read_text())
    sources = []
    for solution, opening in itertools.product(parts["solutions"], parts["openings"]):
        source = folder / f"{solution}_{opening}" / "pairs.cpp"
        source.parent.mkdir(parents=True)
        source.write_text(f"{parts['openings'][opening]}\n{parts['solutions'][solution]}")
        sources.append(source)
    return sources


def _tests(folder: Path) -> Path:
    folder.mkdir(parents=True)
    rng = random.Random(1)
    for number, (n, most) in enumerate(itertools.product(_SIZES, (100, 10**9))):
        k, values = rng.randint(most // 2, most), [rng.randint(1, most) for _ in range(n)]
        (folder / f"{number}.in").write_text(f"{n} {k}\n{' '.join(map(str, values))}\n")
        values.sort()
        pairs = sum(bisect.bisect(values, k - value, hi=at) for at, value in enumerate(values))
        (folder / f"{number}.out").write_text(f"{pairs}\n")
    return folder
