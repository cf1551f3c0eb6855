"""`generate` gives the bundled and the example problems the same bytes in every release.

Each line of pinned_bytes.txt has a problem, a test, and the SHA-256 of its input and its answer.
A line changes only together with that problem's own config, generator or reference.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.support import needs_cpp

ROOT = Path(__file__).parent.parent
PINS = [line.split() for line in (ROOT / "tests/pinned_bytes.txt").read_text().splitlines()]


def test_each_problem_is_pinned():
    configs = [*ROOT.glob("configs/*.yaml"), *ROOT.glob("examples/configs/*.yaml")]
    assert {path.stem for path in configs} == {problem for problem, *_ in PINS}


@pytest.mark.parametrize(
    "problem",
    [
        "barrels",
        "lamps",
        "pigeons",
        "refrain",
        pytest.param("tolls", marks=needs_cpp),
        pytest.param("coffee", marks=pytest.mark.slow),
        pytest.param("logo", marks=pytest.mark.slow),
        pytest.param("triangle", marks=pytest.mark.slow),
    ],
)
def test_generate_gives_the_pinned_bytes(space, problem):
    shutil.copytree(ROOT / "examples", space.folder, dirs_exist_ok=True)
    ran = space.run("generate", problem, "--out", "made")
    assert ran.code == 0, ran.err

    def digest(name):
        return hashlib.sha256((space.folder / "made" / name).read_bytes()).hexdigest()

    tests = json.loads((space.folder / "made/manifest.json").read_text())["tests"]
    made = [[problem, one["name"], digest(one["input"]), digest(one["answer"])] for one in tests]
    assert made == [pin for pin in PINS if pin[0] == problem]
