"""The problems in examples/ pass a strict `verify`, and their packages score as they do."""

import shutil
from pathlib import Path

import pytest

from tests.support import needs_cpp

EXAMPLES = Path(__file__).parent.parent / "examples"
SCORES = {
    "barrels": {"stages.py": 100, "brute.py": 40, "all_wet.py": 0, "six_digits.py": 0},
    "refrain": {"matches.py": 100, "brute.py": 30, "overlapping.py": 0, "wrapping_hash.cpp": 30},
    "tolls": {"fenwick.cpp": 100, "brute.py": 20, "climbing.cpp": 20, "through_first.py": 0},
}
OTHER_TYPES = {
    "lamps": {"greedy.py": 100, "first_dark.py": pytest.approx(65.95, abs=0.01), "by_hand": 50},
    "pigeons": {"counts.py": 100, "unary.py": 50, "tagged.py": 30, "in_order.py": 0},
}


def scores(judged):
    return {Path(one["source"]).name: one["score"] for one in judged["submissions"]}


def test_each_example_is_covered():
    assert {path.stem for path in EXAMPLES.glob("configs/*.yaml")} == {*SCORES, *OTHER_TYPES}


@pytest.mark.slow
@pytest.mark.parametrize("name", OTHER_TYPES)
def test_an_example_of_another_type_verifies_and_comes_back_from_kattis(space, name):
    shutil.copytree(EXAMPLES, space.folder, dirs_exist_ok=True)
    ran = space.run("verify", name, "--strict", "--json", "-j1")
    assert (ran.code, scores(ran.json["problems"][0])) == (0, OTHER_TYPES[name])
    assert space.run("export", name, "--format", "kattis", "--out", f"kattis/{name}").code == 0
    sources = [f"solutions/{name}/{source}" for source in OTHER_TYPES[name]]
    judged = space.run("judge", f"kattis/{name}", *sources, "--json", "-j1")
    assert scores(judged.json) == OTHER_TYPES[name]


@pytest.mark.slow
@needs_cpp
@pytest.mark.parametrize(
    ("name", "judged_format", "sources"),
    [
        ("barrels", "kattis", ["stages.py", "six_digits.py"]),
        ("refrain", "dmoj", ["matches.py", "overlapping.py"]),
        ("tolls", "kattis", ["through_first.py"]),
    ],
)
def test_an_example_verifies_and_exports(space, name, judged_format, sources):
    shutil.copytree(EXAMPLES, space.folder, dirs_exist_ok=True)
    ran = space.run("verify", name, "--strict", "--json", "-j1")
    assert ran.code == 0, ran.out + ran.err
    (problem,) = ran.json["problems"]
    assert (scores(problem), problem["audit"]["undone"]) == (SCORES[name], [])

    for kind in ("kattis", "dmoj"):
        ran = space.run("export", name, "--format", kind, "--out", f"{kind}/{name}", "--json")
        assert ran.code == 0, ran.err
        assert len(ran.json["warnings"]) == 1, "only the one on where the time limit goes"

    paths = [f"solutions/{name}/{source}" for source in sources]
    judged = space.run("judge", f"{judged_format}/{name}", *paths, "--json", "-j1").json
    assert judged["time_limit_ms"] == problem["time_limit_ms"]
    assert scores(judged) == {source: SCORES[name][source] for source in sources}
