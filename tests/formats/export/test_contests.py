"""A contest file exports as a whole, and what is written is a contest again."""

import os
import zipfile
from pathlib import Path

import pytest
import yaml

from harness.formats.export import TARGETS
from tests.formats.packages import ECHO, RIGHT, cases, wrong_on
from tests.support import slow_except

CONFIG = """\
    version: 1
    title: Twice
    limits: {time: 2s, memory: 256MiB}
    reference: right.py
    subtasks:
      - {name: low, points: 30, tests: [{file: t/1.in}]}
      - {name: high, points: 70, tests: [{file: t/2.in}]}
    """
ROUND = """\
    version: 1
    title: Spring round
    problems:
      A: two_fold.yaml
      B: {problem: two_fold.yaml, points: 10, time_limit: 2500ms, memory_limit: 300MiB, aliases: [x2]}
    """


@pytest.fixture
def contest(space):
    space.write(
        {"two_fold.yaml": CONFIG, "round.yaml": ROUND, "right.py": RIGHT, **cases("t", 1, 2)}
    )
    return space


def export(space, format_name):
    return space.run("export", "round.yaml", "--format", format_name, "--out", "out", "--json")


@pytest.mark.parametrize("format_name", slow_except(TARGETS, "cms"))
def test_a_contest_is_graded_the_same_after_export(contest, format_name):
    ran = export(contest, format_name)
    assert [(one["label"], one["out"]) for one in ran.json["problems"]] == [
        ("A", "out/twofold"),
        ("B", "out/twofold2"),
    ]
    contest.write({"class/s/A.py": RIGHT, "class/s/x2.py": wrong_on(1), "class/t/B.py": RIGHT})
    graded = contest.run("grade", "out", "class", "--json").json
    assert [(one["label"], one["max_score"]) for one in graded["problems"]] == [
        ("A", 100),
        ("B", 10),
    ]
    totals = {one["name"]: one["total"] for one in graded["students"]}
    assert totals == {"s": 100 if format_name == "domjudge" else 107, "t": 10}
    limits = contest.run("generate", "out/twofold2", "--out", "g", "--json").json["judging"][
        "limits"
    ]
    assert (limits["time_ms"], limits["memory_bytes"]) == (2500, 300 << 20)
    assert contest.run("verify", "out", "--budget", "1s").code == 0


def test_domjudge_gets_a_zip_for_each_problem_with_its_label_and_points(contest):
    assert export(contest, "domjudge").code == 0
    with zipfile.ZipFile("out/twofold2.zip") as archive:
        ini = archive.read("domjudge-problem.ini").decode()
    assert ini == 'externalid = "twofold2"\nshort-name = "B"\ntimelimit = 2.5\npoints = 10\n'
    listed = yaml.safe_load(Path("out/problems.yaml").read_text())
    assert [(one["id"], one["label"]) for one in listed] == [("twofold", "A"), ("twofold2", "B")]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"second.yaml": CONFIG + "files: {input: a.in}\n"}, 2),
        ({"second.yaml": CONFIG.replace("right.py", "wrong.py"), "wrong.py": ECHO}, 3),
        ({"second.yaml": CONFIG, "out/contest.yaml": "mine"}, 2),
    ],
)
def test_nothing_is_written_unless_all_can_be(contest, files, code):
    contest.write({"round.yaml": "problems: {A: two_fold.yaml, B: second.yaml}\n", **files})
    assert export(contest, "kattis").code == code
    left = {str(path): path.read_text() for path in Path("out").rglob("*")}
    assert left == {name: text for name, text in files.items() if name.startswith("out/")}


def test_a_problem_that_left_the_contest_leaves_the_export(contest):
    assert export(contest, "cms").code == 0
    contest.write({"round.yaml": "problems: {A: two_fold.yaml}\n", "out/twofold2/notes": "mine"})
    assert export(contest, "cms").code == 0
    assert os.listdir("out/twofold2") == ["notes"]
    assert yaml.safe_load(Path("out/contest.yaml").read_text())["tasks"] == ["twofold"]
