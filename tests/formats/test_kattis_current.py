"""Kattis packages of the 2025-09 version."""

import pytest

from tests.formats.packages import (
    KATTIS_VALIDATOR,
    RIGHT,
    cases,
    refusal,
    scores,
    surprises,
    wrong_on,
)

HEAD = "problem_format_version: 2025-09\nname: {en: Twice}\nlimits: {time_limit: 5}\n"
SCORED = {
    "p/problem.yaml": HEAD + "type: scoring\nconstants: {easy: 20, times: {value: 2}}",
    "p/data/secret/a/test_group.yaml": "max_score: {{easy}}",
    "p/data/secret/b/test_group.yaml": "max_score: 80\nscore_aggregation: sum\nrequire_pass: secret/a",
    **cases("p/data/sample", 1),
    **cases("p/data/secret/a", 2),
    **cases("p/data/secret/b", 3),
    **cases("p/data/secret/b/more", 4),
}
PLAIN = {"p/problem.yaml": HEAD, **cases("p/data/secret", 2)}
VERIFY = ("verify", "p", "--json", "--budget", "1ms")


def test_groups_aggregate_and_require_others(space):
    space.write(SCORED)
    assert scores(space, "p", wrong_on(1), wrong_on(2), wrong_on(3)) == [100, 0, 60]
    space.write({"p/data/secret/test_group.yaml": "score_aggregation: min\nrequire_pass: sample"})
    assert scores(space, "p", RIGHT, wrong_on(1)) == [20, 0]


def test_a_validator_scales_a_test_by_its_own_arguments(space):
    space.write(SCORED | {
        "p/output_validator/v.py": "import sys\nif sys.argv[4:]: open(sys.argv[3] + sys.argv[4], 'w').write(sys.argv[5])\nsys.exit(42)",
        "p/data/secret/b/3.yaml": "output_validator_args: [score_multiplier.txt, '0.25']",
        "p/data/secret/b/more/4.yaml": "output_validator_args: [score.txt, '1']",
    })  # fmt: skip
    assert scores(space, "p", RIGHT) == [20 + 10 + 1]


@pytest.mark.slow
def test_verify_holds_every_test_to_submissions_yaml(space):
    space.write(SCORED | {
        "p/submissions/accepted/good.py": "print({{times}} * int(input()))",
        "p/submissions/wrong_answer/late.py": wrong_on(4),
        "p/submissions/wrong_answer/early.py": wrong_on(3),
        "p/submissions/wrong_answer/crashes.py": "n = int(input())\nprint(n // (n - 4))",
        "p/submissions/other/low.py": wrong_on(3, 4),
        "p/submissions/submissions.yaml": """\
            wrong_answer/{late,early}.py:
              score: [50, 60]
              secret/b: {score: 40}
              secret/*/more: {required: [WA]}
            other/*: {score: 60}
            """,
    })  # fmt: skip
    assert surprises(space.run(*VERIFY)) == {"early.py", "crashes.py", "low.py"}


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"p/data/invalid_input/x.in": "500\n"}, 0),
        ({"p/data/invalid_input/x.in": "5\n"}, 3),
        (cases("p/data/invalid_output", 5) | {"p/data/invalid_output/5.out": "10\n"}, 3),
    ],
)
def test_verify_tries_the_validators(space, files, code):
    space.write(PLAIN | {"p/input_validators/v.py": KATTIS_VALIDATOR} | files)
    ran = space.run(*VERIFY)
    assert (ran.code, "is meant to be" in ran.out) == (code, bool(code))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            {"p/problem.yaml": HEAD + "type: [scoring, submit-video]"},
            "'submit-video' is not supported",
        ),
        ({"p/data/secret/a/2.yaml": "args: [x]"}, "`args` to a submission is not supported"),
        ({"p/data/secret/a/2.files/x": ""}, "`.files` folder is not supported"),
        (
            {"p/data/secret/a/test_group.yaml": "static_validation_score: 5"},
            "a static validator is not supported",
        ),
        (
            {"p/data/secret/a/test_group.yaml": "max_score: 1\nrequire_pass: secret/b"},
            "no earlier group 'b'",
        ),
        ({"p/data/secret/a/test_group.yaml": ""}, "needs a number as its `max_score`"),
    ],
)
def test_what_cannot_be_judged_is_named(space, files, words):
    space.write(SCORED | files)
    assert words in refusal(space, "p")


def test_an_input_validator_starts_among_its_own_files(space):
    validator = "raise SystemExit(42 if input() in open('allowed.txt').read() else 43)"
    own = {"p/input_validators/v/__main__.py": validator, "p/input_validators/v/allowed.txt": "2"}
    space.write(PLAIN | own | {"other.in": "3\n"})
    ran = space.run("validate", "p", "p/data/secret/2.in", "other.in", "--json")
    assert [file["valid"] for file in ran.json["files"]] == [True, False]


@pytest.mark.parametrize(
    "files", [cases("p/data/secret", 5), {"p/data/secret/b/more/test_group.yaml": "max_score: 10"}]
)
def test_scoring_that_no_group_could_honour_is_refused(space, files):
    space.write(SCORED | files | {"right.py": RIGHT})
    ran = space.run("judge", "p", "right.py")
    assert ran.code == 2
    assert "`max_score` in a nested group, or in one beside loose tests" in ran.err


def test_generate_never_writes_into_a_package(space):
    space.write(PLAIN)
    before = space.files("p")
    assert space.run("generate", "p", "--out", "p/data/secret/z").code == 2
    assert space.files("p") == before
