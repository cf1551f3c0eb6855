"""Runs harness and its peers in turn on the same work, and prints medians and ratios.

The exit code is 1 if a target was missed. Run it on a machine that is otherwise idle.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import peers
from generating import generate
from grading import grade
from grids import grid, triangle
from judging import judge, start
from measuring import Row
from stressing import stress
from verifying import verify

BENCHMARKS = {
    one.__name__: one for one in (judge, stress, grade, verify, generate, grid, triangle, start)
}


def shown(row: Row) -> str:
    def figure(value: float) -> str:
        return f"{value:,.{0 if value >= 20 else 1}f} {row.unit}".replace(" /", "/")

    target = f">= {row.at_least}" if row.at_least else f"<= {row.at_most}" if row.at_most else ""
    figures = f"{figure(row.ours):>10}  {row.peer:12}{figure(row.theirs):>10}{row.ratio:6.1f}"
    return f"{row.work:29}{figures}  {target:7}{'MISSED' * row.is_missed}".rstrip()


def isolate(scratch: Path) -> None:
    """Keeps every tool from the user's cache, and gives each one BLAS thread."""
    (scratch / "tmp").mkdir()
    os.environ.update(
        HARNESS_CACHE_DIR=str(scratch / "cache"),
        XDG_CACHE_HOME=str(scratch / "peer-cache"),
        TMPDIR=str(scratch / "tmp"),
        OPENBLAS_NUM_THREADS="1",
    )
    peers.keep_oj_offline(scratch / "peer-cache")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    peers.install()
    print(f"{'work':29}{'harness':>10}  {'beside':22}{'ratio':>6}  target")
    has_missed, temporary = False, tempfile.gettempdir()
    for name in options.names or BENCHMARKS:
        with tempfile.TemporaryDirectory(dir=temporary) as folder:
            isolate(Path(folder))
            for row in BENCHMARKS[name](Path(folder), options.rounds):
                print(shown(row), flush=True)
                has_missed |= row.is_missed
    return has_missed


if __name__ == "__main__":
    sys.exit(main())
