"""The line `auto` in a config: its tests' names, and those that are left out."""

import json
from pathlib import Path

import pytest

from harness.model.errors import Place
from harness.problem.recipes import parse_recipe

SHORT_ROWS = """\
    from harness.authoring import Invalid

    def validate(values):
        if values["n"] > MOST:
            raise Invalid("too long")
    """


@pytest.fixture
def auto(good):
    good.edit("same n=max value=7", "auto count=12")
    return good


def generated(space, *options):
    ran = space.run("generate", "sum", "--out", "out", *options)
    assert ran.code == 0, ran.err
    tests = json.loads(Path("out/manifest.json").read_text())["tests"]
    return {one["name"]: one for one in tests}, ran.err


def test_a_test_is_named_for_its_purpose_and_its_recipe_makes_it_again(auto):
    test = generated(auto)[0]["full/auto-random-small"]
    auto.edit("auto count=12", test["recipe"])
    (again,) = (one for one in generated(auto)[0].values() if one["subtask"] == "full")
    assert again["input_sha256"] == test["input_sha256"]


def test_a_repeat_of_an_included_test_is_left_out(auto):
    assert "full/auto-all_min-smallest" in generated(auto)[0]
    auto.edit("random count=2", "random n=1 a=0")
    for options in ((), ("--subtask", "full")):
        tests, warnings = generated(auto, *options)
        assert ("full/auto-all_min-smallest" in tests, warnings) == (False, "")


def test_the_audit_still_sees_the_tests_that_remain(auto):
    auto.edit("random count=2", "random n=1 a=0")
    (problem,) = auto.run("verify", "sum", "--json").json["problems"]
    assert "the greatest is 2" in next(
        one["message"] for one in problem["findings"] if "n = 3" in one["message"]
    )


@pytest.mark.slow
def test_what_a_validator_rejects_is_left_out_by_every_command(auto):
    auto.write({"checkers/sum.py": SHORT_ROWS.replace("MOST", "20")})
    tests, warnings = generated(auto)
    assert "full/auto-random-small" in tests
    assert not [name for name in tests if name.endswith("-full")]
    assert "`auto` left out" in warnings
    assert "too long" in warnings
    judged = auto.run("judge", "sum", "solutions/sum/first_three.py", "--json").submission
    assert [one["name"] for one in judged["tests"]] == list(tests)
    for target in ("kattis", "dmoj"):
        ran = auto.run("export", "sum", "--format", target, "--out", target, "--json")
        assert ran.json["tests"] == len(tests)
    assert auto.run("verify", "sum").code == 0
    assert auto.run("slowest", "sum", "solutions/sum/right.py", "--budget", "3s").code == 0


def test_a_line_that_draws_nothing_is_an_error(auto):
    auto.write({"checkers/sum.py": SHORT_ROWS.replace("MOST", "20")})
    auto.edit("auto count=12", "auto n=30 count=1")
    ran = auto.run("generate", "sum", "--out", "out")
    assert ran.code == 2
    assert "`auto` could draw no test" in ran.err
    assert "too long" in ran.err


def test_a_generator_of_that_name_is_still_called(auto):
    auto.add("def auto(rng):\n    return {'n': 1, 'a': [42]}\n", "generators/sum.py")
    auto.edit("auto count=12", "auto")
    (test,) = (one for one in generated(auto)[0].values() if one["subtask"] == "full")
    assert Path("out", test["input"]).read_text() == "1\n42\n"


@pytest.mark.parametrize(("line", "warns"), [("auto count=1", False), ("auto n=9 count=1", True)])
def test_only_an_unpinned_auto_answers_for_the_limits(auto, line, warns):
    auto.edit("auto count=12", line)
    auto.edit("points: 30", "points: 0")
    auto.edit("small: AC, full: WA", "full: WA")
    (problem,) = auto.run("verify", "sum", "--json").json["problems"]
    assert ("unreached-limit" in {one["kind"] for one in problem["findings"]}) == warns


def test_a_list_of_keywords_is_one_recipe():
    line = parse_recipe('auto keywords="pea soup",pie n=1,2', Place())
    assert [str(one) for one in line.recipes] == [
        f'auto keywords="pea soup",pie n={n}' for n in (1, 2)
    ]
