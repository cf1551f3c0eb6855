"""Kattis packages of the legacy version."""

import pytest

from harness.checking.compare import compare
from harness.model.checkers import Comparison, Spacing
from tests.formats.packages import (
    ECHO,
    KATTIS_VALIDATOR,
    RIGHT,
    cases,
    judged,
    refusal,
    scores,
    surprises,
    wrong_on,
)
from tests.support import needs_cpp

TIMED = "limits: {time_limit: 5}\n"
PLAIN = {"p/problem.yaml": TIMED, **cases("p/data/sample", 1), **cases("p/data/secret", 2)}
SCORED = {
    "p/problem.yaml": f"type: scoring\n{TIMED}",
    "p/data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    "p/data/sample/testdata.yaml": "grader_flags: first_error",
    "p/data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted",
    "p/data/secret/easy/testdata.yaml": "on_reject: break\naccept_score: 30\ngrader_flags: min\ninput_validator_flags: 5",
    "p/data/secret/hard/testdata.yaml": "accept_score: 70\ngrader_flags: avg always_accept",
    "p/data/secret/hard/a/testdata.yaml": "grader_flags: max accept_if_any_accepted",
    "p/data/secret/hard/b/testdata.yaml": "grader_flags: min",
    **cases("p/data/sample", 1),
    **cases("p/data/secret/easy", 2, 3),
    **cases("p/data/secret/hard/a", 10, 11),
    **cases("p/data/secret/hard/b", 12),
}


def test_nested_groups_are_scored_by_their_inherited_flags(space):
    space.write(SCORED)
    results = judged(space, "p", wrong_on(1, 10), wrong_on(2), wrong_on(12))
    assert [(one["score"], one["max_score"]) for one in results] == [
        (100, 100),
        (70, 100),
        (65, 100),
    ]
    assert [(one["name"], one["score"]) for one in results[2]["subtasks"]] == [
        ("sample", 0),
        ("easy", 30),
        ("hard", 35),
    ]
    assert [test["verdict"] for test in results[1]["tests"][1:3]] == ["WA", "SKIPPED"]
    (part,) = judged(space, "p", wrong_on(12), options=("--subtask", "hard"))
    assert (part["score"], part["max_score"]) == (35, 70)


def test_a_rejection_at_the_root_scores_nothing(space):
    space.write(SCORED | {"p/data/testdata.yaml": "on_reject: break"})
    (result,) = judged(space, "p", wrong_on(1))
    assert result["score"] == 0
    assert {subtask["score"] for subtask in result["subtasks"]} == {0}


def test_a_failed_sample_fails_a_problem_without_scores(space):
    space.write(PLAIN)
    assert scores(space, "p", RIGHT, wrong_on(1)) == [100, 0]


@pytest.mark.slow
def test_verify_holds_solutions_to_their_folders(space):
    space.write(SCORED | {
        "p/submissions/accepted/good.py": RIGHT,
        "p/submissions/accepted/old.py": "print 2 * input()\n",
        "p/submissions/accepted/other.hs": "main = return ()\n",
        "p/submissions/partially_accepted/part.py": wrong_on(2),
        "p/submissions/partially_accepted/whole.py": RIGHT,
        "p/submissions/wrong_answer/bad.py": ECHO,
        "p/submissions/run_time_error/not_bad.py": wrong_on(2),
        "p/data/secret/hard/testdata.yaml": "accept_score: 70\ngrader_flags: avg",
    })  # fmt: skip
    before = space.files("p")
    ran = space.run("verify", "p", "--json", "--budget", "1ms")
    assert (ran.code, surprises(ran)) == (1, {"whole.py", "not_bad.py"})
    skipped = [
        one["message"]
        for one in ran.json["problems"][0]["findings"]
        if one["kind"] == "skipped-solution"
    ]
    assert len(skipped) == 2 and "python2" in skipped[0] and ".hs" in skipped[1]
    assert space.files("p") == before


def test_a_score_above_its_range_stands_and_fails_verify(space):
    space.write(SCORED | {
        "p/submissions/accepted/good.py": RIGHT,
        "p/submissions/partially_accepted/part.py": wrong_on(2),
    })  # fmt: skip
    space.add("\nrange: 0 25", "p/data/secret/easy/testdata.yaml")
    ran = space.run("verify", "p", "--json", "--budget", "1ms")
    good, part = ran.json["problems"][0]["submissions"]
    assert (ran.code, good["score"], part["surprises"]) == (1, 100, [])
    assert good["surprises"] == [
        "the range of data/secret/easy: expected a score of 0 to 25, got 30"
    ]


def test_an_unknown_grader_flag_is_named_and_changes_nothing(space):
    space.write(SCORED | {"a.py": wrong_on(12)})
    space.edit("min", "min median", "p/data/secret/hard/b/testdata.yaml")
    ran = space.run("judge", "p", "a.py", "--json")
    assert ran.submission["score"] == 65
    assert "the unknown 'median' has no effect" in ran.json["findings"][0]["message"]


def test_the_validator_scores_and_a_custom_grader_combines(space):
    space.write({
        "p/problem.yaml": f"type: scoring\nvalidation: custom score\nvalidator_flags: 7.5\n{TIMED}",
        "p/data/secret/testdata.yaml": "range: 0 40\ngrading: custom\ngrader_flags: 2\naccept_score: 10",
        "p/graders/times.py": "import sys\nprint('AC', int(sys.argv[1]) * sum(float(line.split()[1]) for line in sys.stdin))",
        "p/output_validators/v/run": '#!/bin/sh\ncd "$(dirname "$0")"\nexec ./made "$@"\n',
        "p/output_validators/v/build": "#!/bin/sh\ncp source made\n",
        "p/output_validators/v/source": '#!/bin/sh\nread got\nif [ "$got" = "$(cat "$2")" ]; then echo 10; else echo "$4"; fi > "$3/score.txt"\nexit 42\n',
        **cases("p/data/secret", 1, 2),
    })  # fmt: skip
    results = judged(space, "p", RIGHT, wrong_on(1))
    assert [(one["verdict"], one["score"], one["max_score"]) for one in results] == [
        ("AC", 40, 40),
        ("PARTIAL", 35, 40),
    ]


def test_a_build_script_cannot_write_to_the_package(space):
    target = space.folder / "p/written"
    space.write(
        PLAIN | {"p/input_validators/v/build": f"#!/bin/sh\ntouch {target}\necho 'exit 42' > run\n"}
    )
    assert space.run("validate", "p", "p/data/secret/2.in").code == 0
    assert not target.exists()


def test_an_interactive_validator_talks_to_the_solution(space):
    space.write(PLAIN | {
        "p/problem.yaml": f"validation: custom interactive\n{TIMED}",
        "p/output_validators/v/main.py": "import sys, rule\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(rule.code(n, int(input())))",
        "p/output_validators/v/rule.py": "def code(n, got): return 42 if got == 2 * n else 43",
    })  # fmt: skip
    assert [one["verdict"] for one in judged(space, "p", RIGHT, ECHO)] == ["AC", "WA"]


def test_each_group_has_its_own_flags(space):
    space.write(
        SCORED
        | {
            "p/input_validators/v.py": KATTIS_VALIDATOR,
            "big.in": "50\n",
            "near": "100.4\n",
            "answer": "100\n",
        }
    )
    space.add(
        "\noutput_validator_flags: float_absolute_tolerance 0.5", "p/data/secret/easy/testdata.yaml"
    )
    assert space.run("validate", "p", "big.in", "--json").json["files"][0]["subtasks"] == [
        "sample",
        "hard",
    ]
    check = ("check", "p", "big.in", "near", "answer", "--subtask")
    assert [space.run(*check, name).code for name in ("easy", "hard")] == [0, 1]


@pytest.mark.parametrize(
    ("rule", "output", "answer", "verdict"),
    [
        (Comparison(ignore_case=True, is_bytewise=True), "yes\n\n1", "YES 1\n", "AC"),
        (Comparison(ignore_case=True, is_bytewise=True), "é", "É", "WA"),
        (Comparison(ignore_case=True, spacing=Spacing.EXACT), "a b\n", "A B\n", "AC"),
        (Comparison(spacing=Spacing.EXACT), "a  b\n", "a b\n", "WA"),
        (Comparison(spacing=Spacing.EXACT), "a b", "a b\n", "WA"),
        (Comparison(spacing=Spacing.ROWS), "\n a  b \n \n\nc", "a b\nc\n", "AC"),
        (Comparison(spacing=Spacing.ROWS), "a\nb c\n", "a b\nc\n", "WA"),
        (Comparison(spacing=Spacing.FILLED_LINES), "a\n \n", "a\n", "WA"),
    ],
)
def test_comparisons_of_other_judges(tmp_path, rule, output, answer, verdict):
    (tmp_path / "output").write_text(output, encoding="utf-8")
    (tmp_path / "answer").write_text(answer, encoding="utf-8")
    assert compare(rule, tmp_path / "output", tmp_path / "answer").verdict == verdict


def test_a_missing_time_limit_comes_from_the_accepted_solutions(space):
    slow = "import time\nwhile time.process_time() < 0.1: pass\n" + RIGHT
    space.write(
        {
            "p/problem.yaml": "limits: {time_multiplier: 100}",
            **cases("p/data/secret", 1),
            "p/submissions/accepted/slow.py": slow,
            "a.py": RIGHT,
        }
    )
    ran = space.run("judge", "p", "a.py", "--json")
    assert ran.json["time_limit_ms"] >= 9000 and ran.json["time_limit_ms"] % 1000 == 0
    assert "submissions/accepted/slow.py" in ran.json["findings"][0]["message"]
    space.write({"p/.timelimit": "1.5\n"})
    assert space.run("judge", "p", "a.py", "--json").json["time_limit_ms"] == 1500


def test_an_included_driver_starts_the_solution(space):
    space.write(
        PLAIN
        | {"p/include/python3/main.py": "from solution import twice\nprint(twice(int(input())))"}
    )
    assert scores(space, "p", "def twice(n): return 2 * n") == [100]


@needs_cpp
def test_a_folder_of_sources_is_one_solution(space):
    space.write(PLAIN | {
        "p/submissions/accepted/two/a.c": "int twice(int n) { return 2 * n; }",
        "p/submissions/accepted/two/b.c": '#include <stdio.h>\nint twice(int);\nint main() { int n; scanf("%d", &n); printf("%d", twice(n)); }',
    })  # fmt: skip
    ran = space.run("verify", "p", "--json", "--budget", "1ms")
    assert [(one["source"], one["verdict"]) for one in ran.json["problems"][0]["submissions"]] == [
        ("submissions/accepted/two/b.c", "AC")
    ]


@pytest.mark.slow
def test_stress_shrinks_within_the_validator_and_never_keeps(space):
    space.write(PLAIN | {
        "p/input_validators/v.py": "import sys\nsys.exit(42 if int(input()) != 7 else 43)",
        "p/submissions/accepted/good.py": RIGHT,
        "a.py": "n = int(input())\nprint(2 * n if n < 7 else 0)",
    })  # fmt: skip
    options = ("--describe", "n", "--where", "5 <= n <= 9")
    failure = space.run(
        "stress", "p", "a.py", *options, "--iterations", "200", "--budget", "5m", "--json"
    ).json["failure"]
    assert (space.folder / failure["input_file"]).read_text() == "8\n"
    before = space.files("p")
    ran = space.run("stress", "p", "a.py", *options, "--keep")
    assert (ran.code, "--keep" in ran.err) == (2, True)
    assert space.files("p") == before


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"p/data/secret/9.in": "9\n"}, "p/data/secret/9.in: this test has no answer"),
        (
            {"p/problem.yaml": "type: scoring\ngrading: {objective: min}"},
            "a score to minimise is not supported",
        ),
        ({"p/problem.yaml": "validation: custom two-pass"}, "'two-pass' is not supported"),
        ({"p/problem.yaml": "validation: custom"}, "the package has none"),
        ({"p/problem.yaml": "validator_flags: sorted"}, "flag 'sorted' is not supported"),
        ({"p/problem.yaml": "validator_flags: float_tolerance"}, "expected a number"),
        ({"p/problem.yaml": "problem_format_version: 2099-01"}, "'2099-01' is not supported"),
        (
            {"p/problem.yaml": "validation: custom", "p/output_validators/v.hs": ""},
            "its language (.hs)",
        ),
        (
            {"p/data/testdata.yaml": "range: 100"},
            "testdata.yaml:1: range: expected the least and the most",
        ),
        ({"p/data/testdata.yaml": "grading: custom"}, "graders/ must hold one program"),
    ],
)
def test_what_cannot_be_judged_is_named(space, files, words):
    space.write(PLAIN | files)
    assert words in refusal(space, "p")
