"""Expected scores, `share_tests` and `ignore`, as a config gives them."""

import pytest

from tests.support import FIRST_THREE

EXPECTED = "{small: AC, full: WA}"
SHARING = {
    "p.yaml": """\
        version: 1
        limits: {time: 2s, memory: 256MiB}
        input: n
        constraints: 1 <= n <= 100
        reference: right.py
        share_tests: true
        subtasks:
          - {name: samples, points: 0, tests: random n=3}
          - {name: small, points: 30, constraints: n <= 10}
          - {name: even, points: 30, constraints: n % 2 == 0, tests: random n=50}
          - name: full
            points: 40
            tests:
              - random n=99,8,77
        """,
    "right.py": "print(input())\n",
    "not_8.py": "print(input().replace('8', '0'))\n",
}


def scores(ran):
    return {one["name"]: one["score"] for one in ran.submission["subtasks"]}


@pytest.mark.parametrize(
    ("expected", "surprises"),
    [
        ("{small: 30, full: 0}", []),
        ("25..35", []),
        ("{small: AC, full: 10 .. 45.5}", ["expected a score of 10 to 45.5 on full, got 0"]),
        ("100", ["expected a score of 100, got 30"]),
    ],
)
def test_an_expected_score(good, expected, surprises):
    good.edit(EXPECTED, expected)
    ran = good.run("verify", "--json")
    assert ran.json["problems"][0]["submissions"][1]["surprises"] == surprises
    assert ran.code == bool(surprises)


@pytest.mark.parametrize(
    ("expected", "code"), [("200/3", 0), ("66.66", 0), ("66.67", 0), ("67", 1)]
)
def test_a_third_may_be_written_to_two_places(space, expected, code):
    space.write(SHARING)
    config = SHARING["p.yaml"].split("        share_tests")[0].replace("        ", "")
    subtask = "{name: all, points: 100, scoring: sum, tests: ['random n=1,2,8']}"
    space.write({"p.yaml": f"{config}subtasks: [{subtask}]\nsolutions: {{not_8.py: {expected}}}"})
    assert space.run("verify", "p.yaml").code == code


def test_a_solution_that_does_not_compile_has_no_score(good):
    good.edit(EXPECTED, "{full: 0}")
    good.write({FIRST_THREE: "def"})
    ran = good.run("verify")
    assert (ran.code, "it does not compile" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        ("{small: 31}", "the most is 30"),
        ("45..40", "write 40..45"),
        ("40-45", "a range such as 40..45, found '40-45'"),
        ("[40, 45]", "write a range of scores as 40..45"),
        ("-1", "expected a score"),
    ],
)
def test_a_score_that_cannot_be(good, expected, words):
    good.edit(EXPECTED, expected)
    ran = good.run("verify")
    assert (ran.code, words in ran.err, "sum.yaml:25" in ran.err) == (2, True, True), ran.err


def test_a_test_counts_in_each_scored_subtask_that_it_is_valid_in(space):
    space.write(SHARING)
    manifest = space.run("generate", "p.yaml", "--out", "t", "--json").json
    files = space.files("t")
    assert {
        one["name"]: [int(files[f"{name}.in"]) for name in one["tests"]]
        for one in manifest["subtasks"]
    } == {"samples": [3], "small": [3, 8], "even": [50, 8], "full": [3, 50, 99, 8, 77]}
    for problem in ("p.yaml", "t"):
        ran = space.run("judge", problem, "not_8.py", "--json")
        assert scores(ran) == {"samples": 0, "small": 0, "even": 0, "full": 0}
        assert ran.json["runs"] == 4
        alone = space.run("judge", problem, "not_8.py", "--subtask", "even", "--json")
        assert [test["verdict"] for test in alone.submission["tests"]] == ["AC", "WA"]


def test_generating_one_subtask_keeps_the_rest_of_those_that_share_with_it(space):
    space.write(SHARING)
    space.run("generate", "p.yaml", "--out", "t")
    before = space.files("t")
    assert space.run("generate", "p.yaml", "--out", "t", "--subtask", "small").code == 0
    assert space.files("t") == before


@pytest.mark.parametrize("target", ["kattis", "dmoj"])
def test_an_export_shares_too(space, target):
    space.write(SHARING)
    assert space.run("export", "p.yaml", "--format", target, "--out", "out").code == 0
    assert space.run("judge", "out", "not_8.py", "--json").submission["score"] == 0
    assert space.run("judge", "out", "right.py", "--json").submission["score"] == 100


def test_a_subtask_that_no_test_fits(space):
    space.write(SHARING)
    space.edit("n <= 10}", "n == 1}", "p.yaml")
    ran = space.run("verify", "p.yaml")
    assert (ran.code, "no test is valid in the subtask 'small'" in ran.err) == (2, True)


def test_sharing_takes_something_that_tells_tests_apart(space):
    config = "version: 1\nlimits: {time: 1s, memory: 64MiB}\nshare_tests: true\n"
    subtasks = "subtasks: [{name: a, points: 100, tests: [{file: 1.in}]}]"
    space.write({"p.yaml": config + subtasks, "1.in": "1\n"})
    ran = space.run("verify", "p.yaml")
    assert (ran.code, "description or a validator" in ran.err) == (2, True)


def test_a_misspelt_kind_of_warning(good):
    good.add("ignore: [lax-validater]")
    ran = good.run("verify")
    assert (ran.code, "'lax-validator'?" in ran.err) == (2, True), ran.err
