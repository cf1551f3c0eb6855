"""A cold `verify` of the bundled problems beside the last release's, both at -j 2.

The release is taken from this repository's history, and runs on our Python and libraries. Both
verify the release's own configs, each with an empty cache.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import ROOT, Row, command_ms, in_turn, output_of

RELEASE = "b347cdf"


def verify(scratch: Path, rounds: int) -> Iterator[Row]:
    """One round, since it takes minutes."""
    release = scratch / RELEASE
    output_of("git", "archive", f"--prefix={RELEASE}/", "-o", f"{release}.tar", RELEASE, cwd=ROOT)
    output_of("tar", "-xf", f"{release}.tar", cwd=scratch)
    output_of(sys.executable, "-m", "compileall", "-q", "harness", cwd=release)

    def cold_ms(code: Path) -> float:
        settings = f"PYTHONPATH={code}", f"HARNESS_CACHE_DIR={scratch / 'caches' / code.name}"
        harness = sys.executable, "-P", "-m", "harness"
        return command_ms("env", *settings, *harness, "verify", "-j", 2, cwd=release)

    ours, theirs = in_turn(1, partial(cold_ms, ROOT), partial(cold_ms, release))
    yield Row("verify, cold", ours, RELEASE, theirs, at_least=2)
