"""DMOJ's problem folders, and its checkers in a config of ours."""

import pytest

from harness.checking.dmoj.comparisons import check
from harness.checking.dmoj.comparisons import checker as imported
from tests.formats.packages import ECHO, RIGHT, cases, judged, refusal, scores, write_zip, wrong_on
from tests.support import needs_cpp

FILES = cases("p", 1, 2, 3, 4, answer=".out")
ONE = "test_cases: [{in: 1.in, out: 1.out, points: 10}]\n"
HALVES = """\
    from dmoj.checkers import standard
    from dmoj.result import CheckerResult
    from dmoj.utils.unicode import utf8text

    def check(process_output, judge_output, judge_input, point_value, submission_source, part=2, **kwargs):
        print("this goes nowhere")
        if utf8text(process_output).split() == utf8text(judge_input).split():
            return CheckerResult(True, point_value / part, "only the input")
        return standard.check(process_output, judge_output)
    """


def test_batches_dependencies_and_cases_of_no_points(space):
    space.write(FILES | {"p/init.yml": """\
        hints: [unicode]
        test_cases:
        - {in: 1.in, out: 1.out, points: 0}
        - {points: 10, batched: [{in: 2.in, out: 2.out}]}
        - {in: 3.in, out: 3.out, points: 1}
        - {in: 4.in, out: 4.out, points: 2}
        - {points: 20, dependencies: [1], batched: [{in: 3.in, out: 3.out}]}
        """})  # fmt: skip
    assert scores(space, "p", RIGHT, wrong_on(1), wrong_on(2), wrong_on(3)) == [33, 0, 3, 12]
    assert "2 s and 256 MiB" in space.run("judge", "p", "mine/0.py").err


def test_cases_are_found_in_the_archive_by_their_names(space):
    space.write({"p/init.yml": "archive: data.zip\ntest_cases: {case_points: [3, 4]}"})
    numbers = {"t.1.1": 1, "t.1.2": 2, "t.2.1": 3}
    write_zip(
        "p/data.zip",
        {
            f"{name}.{end}": f"{n * times}\r\n"
            for name, n in numbers.items()
            for end, times in (("in", 1), ("out", 2))
        },
    )
    assert scores(space, "p", wrong_on(2), wrong_on(3)) == [4, 3]


def test_a_python_checker_gives_points_from_the_sandbox(space):
    target = space.folder / "p/written"
    writing = f"    try: open({str(target)!r}, 'w')\n    except OSError: pass\n"
    space.write(
        FILES
        | {"p/c.py": writing + HALVES, "p/init.yml": ONE + "checker: {name: c.py, args: {part: 4}}"}
    )
    results = judged(space, "p", RIGHT, ECHO, "print(9)")
    assert [(one["verdict"], one["score"]) for one in results] == [
        ("AC", 10),
        ("PARTIAL", 2.5),
        ("WA", 0),
    ]
    assert results[1]["message"] == "only the input"
    assert not target.exists()


def test_a_checker_that_fails_is_not_the_submissions_fault(space):
    space.write(
        FILES
        | {
            "p/c.py": "def check(a, b, case, **kwargs):\n    return case.problem",
            "p/init.yml": ONE + "checker: c.py",
        }
    )
    (result,) = judged(space, "p", RIGHT)
    assert result["verdict"] == "JE"
    assert "c.py" in result["message"] and "line 2: it uses case.problem" in result["message"]


def test_linecount_scores_a_run_that_crashes(space):
    space.write({"p/1.in": "", "p/1.out": "a\nb\n", "p/init.yml": ONE + "checker: linecount"})
    results = judged(space, "p", "print('a\\nx')", "print('a', flush=True)\n1 / 0")
    assert [(one["verdict"], one["score"]) for one in results] == [("WA", 5), ("RE", 5)]


@pytest.mark.parametrize(
    ("kind", "script", "score"),
    [
        ("default", 'cmp -s "$2" "$3"', 10),
        ("coci", "echo partial 1/4 >&2; exit 7", 2.5),
        ("testlib", "echo points 3 >&2; exit 7", 3),
        ("peg", 'cat "$3" "$1"; exit 1', 5),
    ],
)
def test_bridged_checkers(space, kind, script, score):
    space.write(
        FILES
        | {
            "p/c": f"#!/bin/sh\n{script}\n",
            "p/init.yml": ONE + f"checker: {{name: bridged, args: {{files: c, type: {kind}}}}}",
        }
    )
    assert scores(space, "p", RIGHT) == [score]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("standard", b"1  2\n\n3", b"1\n2 3\n"),
        ("easy", b"321", b"1 2 3 3"),
        ("rstripped", b"1 2 \n3\n", b" 1 2\n3\n"),
        ("sorted", b"3\n1 2\n", b"3\n2 1\n"),
        ("unordered", b"3 2 1", b"3 2"),
        ("floats", b"1 2.000001\n3", b"1 nan\n3"),
    ],
)
def test_the_built_in_checkers_that_authors_import(name, right, wrong):
    assert [check(output, b"1 2\n3\n", name) for output in (right, wrong)] == [True, False]
    assert imported(name)(right.decode(), "1 2\n3\n") is True


@pytest.mark.parametrize("name", ["floats", "floatsabs", "floatsrel"])
def test_no_number_is_near_an_infinite_answer(name):
    assert check(b"5", b"inf", name) is False


def test_a_generator_prints_its_answer_to_stderr(space):
    space.write({
        "p/g.py": "import sys\nprint(int(sys.argv[1]) + int(input()))\nsys.stderr.write('x' * 200000)",
        "p/seed": "5\n",
        "p/init.yml": "generator: g.py\ntest_cases: [{generator_args: [2], generator_in: seed}]",
    })  # fmt: skip
    assert space.run("generate", "p", "--out", "out").code == 0
    files = space.files("out")
    assert (files["case1/1.in"], files["case1/1.ans"]) == (b"7\n", b"x" * 200000 + b"\n")


def test_file_io_names_a_solutions_files(space):
    space.write(FILES | {"p/init.yml": ONE + "file_io: {input: task.in, output: task.out}"})
    filed = "open('task.out', 'w').write(str(2 * int(open('task.in').read())))"
    assert scores(space, "p", filed, "print(2)") == [10, 0]


def test_a_checker_gets_an_empty_answer_for_a_missing_one(space):
    space.write(FILES | {
        "p/c.py": "def check(got, answer, **kwargs): return answer == b''",
        "p/init.yml": "checker: c.py\ntest_cases: [{in: 1.in, points: 10}]",
        "a.py": RIGHT,
    })  # fmt: skip
    ran = space.run("judge", "p", "a.py", "--json")
    assert ran.submission["score"] == 10
    assert "init.yml:2: the test '1.in' has no answer" in ran.json["findings"][0]["message"]


@pytest.mark.parametrize("key", ["custom_judge: grader.py", "interactive: {files: bridged.py}"])
def test_interactors_need_no_flush_where_output_is_unbuffered(space, key):
    space.write(FILES | {
        "p/init.yml": f"{ONE}unbuffered: true\n{key}",
        "p/bridged.py": "import sys\nprint(open(sys.argv[1]).read().strip())\nsys.exit(input() != open(sys.argv[2]).read().strip())",
        "p/grader.py": """\
            from dmoj.graders.interactive import InteractiveGrader

            class Grader(InteractiveGrader):
                def interact(self, case, interactor):
                    interactor.writeln(int(case.input_data()))
                    return interactor.readint(0, 5) == int(case.output_data())
            """,
    })  # fmt: skip
    waits = "import os\nprint(2 * int(os.read(0, 9)))\nos.read(0, 9)"
    assert [one["verdict"] for one in judged(space, "p", waits, "print(77)")] == ["AC", "WA"]


@needs_cpp
def test_a_signature_grader_replaces_main(space):
    space.write(FILES | {
        "p/init.yml": ONE + "signature_grader: {entry: entry.c, header: task.h}",
        "p/task.h": "typedef int number;\nnumber twice(number);",
        "p/entry.c": '#include <stdio.h>\n#include "task.h"\nint main() { int n; scanf("%d", &n); printf("%d", twice(n)); }',
        "a.c": "number twice(number n) { return 2 * n; }\nint main() { return 1; }",
        "a.py": RIGHT,
    })  # fmt: skip
    ran = space.run("judge", "p", "a.c", "a.py", "--json")
    assert [one["verdict"] for one in ran.json["submissions"]] == ["AC", "CE"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "test_cases+: open('written', 'w')",
            "init.yml:1: test_cases+: the key 'test_cases+' runs Python",
        ),
        ("test_cases: [{points++: 'node = 1'}]", "the key 'points++' runs Python"),
        ("test_cases: [{in: 1.in}]", "the test '1.in' has no answer"),
        ("test_cases: [{in: 1.in, out: 9.out}]", "there is no file '9.out'"),
        ("test_cases: [{in: ../x, out: 1.out}]", "'../x' lies outside the package"),
        ("test_cases: [{batched: [{}], dependencies: [1]}]", "an earlier batch"),
        (ONE.replace("points", "file_io: {input: a}, points"), "`file_io` for single cases"),
        (ONE.replace("points", "output_limit_length"), "an output limit for single cases"),
        ("test_cases: []", "has no tests"),
        (ONE + "symlinks: {a: /dev/stdin}", "`symlinks` is not supported"),
        (ONE + "custom_judge: c.py", "`custom_judge` that is more than an InteractiveGrader"),
        (ONE + "checker: golf.py", "reads `submission_source` is not supported"),
        (ONE + "checker: fuzzy", "the checker 'fuzzy' is not supported"),
    ],
)
def test_what_cannot_be_judged_is_named(space, text, words):
    golf = "def check(a, b, **kwargs): return len(kwargs['submission_source']) < 9"
    space.write(FILES | {"p/init.yml": text, "p/c.py": "class Grader: pass", "p/golf.py": golf})
    assert words in refusal(space, "p")
    assert not (space.folder / "written").exists()


@pytest.mark.parametrize(
    "checker", ["{run: c.py, protocol: dmoj}", "{run: c, protocol: dmoj, type: coci}"]
)
def test_a_config_may_name_a_dmoj_checker(space, checker):
    space.write(FILES | {
        "c.py": HALVES,
        "c": "#!/bin/sh\necho partial 1/2 >&2; exit 7\n",
        "t.yaml": f"version: 1\nlimits: {{time: 5s, memory: 256MiB}}\nchecker: {checker}\nsubtasks: [{{name: a, points: 8, tests: [{{file: p/1.in}}]}}]",
    })  # fmt: skip
    assert scores(space, "t.yaml", ECHO) == [4]
