"""`export` as a command: what it writes, what it leaves alone, and what it refuses."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.formats.export.problems import EXAMPLES, add_statement
from tests.support import FIRST_THREE, RIGHT, needs_cpp, read

both_formats = pytest.mark.parametrize("format_name", ["kattis", "dmoj"])


def export(space, format_name="kattis", *more, problem="sum", out="out"):
    return space.run("export", problem, "--format", format_name, "--out", out, "--json", *more)


def filed(ran):
    return {Path(one["source"]).name: one["path"] for one in ran.json["solutions"]}


def warning(ran, words):
    (only,) = [text for text in ran.json["warnings"] if words in text]
    assert only.split()[0] in ran.err
    return only


def settings(path):
    return yaml.safe_load(read(f"out/{path}"))


@pytest.mark.slow
@both_formats
def test_gives_the_same_bytes_each_time(good, format_name, monkeypatch, tmp_path):
    add_statement(good)
    assert export(good, format_name, "-j", "1").code == 0
    first = good.files("out")
    monkeypatch.setenv("HARNESS_CACHE_DIR", str(tmp_path / "other"))
    assert export(good, format_name, "-j", "2", out="again").code == 0
    assert export(good, format_name).code == 0
    assert good.files("again") == good.files("out") == first
    assert not any(os.fsencode(tmp_path) in content for content in first.values())


def test_has_the_tests_that_generate_writes_for_the_seed(good):
    good.run("generate", "sum", "--out", "tests", "--seed", "5")
    result = export(good, "kattis", "--seed", "5").json
    assert (result["seed"], result["tests"], result["max_score"]) == (5, 4, 100)
    wanted = [one for name, one in good.files("tests").items() if name != "manifest.json"]
    full = good.files("out/data/secret/2-full")
    assert sorted(one for name, one in full.items() if name != "testdata.yaml") == sorted(wanted)
    assert os.readlink("out/data/secret/2-full/1-small-sample.in") == "../1-small/1-sample.in"


def test_prints_where_each_solution_went(good):
    ran = good.run("export", "sum", "--format", "dmoj", "--out", "out")
    assert f"{FIRST_THREE}  solutions/partially_accepted" in ran.out
    assert ran.out.endswith("sum: a dmoj package with 4 tests and 100 points in out\n")


def test_limits_are_carried(good):
    good.edit(
        "time: 2s, memory: 256MiB", "time: 1500ms, memory: 1GiB, output: 2MiB, jury_time: 90s"
    )
    assert "1.5 s" in warning(export(good), "time limit")
    assert read("out/.timelimit") == "1.5\n"
    assert settings("problem.yaml")["limits"] == {
        "memory": 1024,
        "output": 2,
        "validation_time": 90,
    }
    good.edit("jury_time: 90s", "time_factor: {python: 3}")
    assert export(good, "dmoj", out="out/dmoj").code == 0
    site = settings("dmoj/site.yml")
    assert (site["time_limit"], site["memory_limit"]) == (1.5, 1 << 20)
    assert site["language_time_limits"] == {"python": 4.5}
    assert settings("dmoj/init.yml")["output_limit_length"] == 2 << 20
    judged = good.run("judge", "out/dmoj", RIGHT, "--json")
    assert (judged.json["title"], judged.json["findings"]) == ("Sum", [])
    assert (judged.json["time_limit_ms"], judged.json["memory_limit_kib"]) == (1500, 1 << 20)
    assert judged.submission["time_limit_ms"] == 4500


@pytest.mark.slow
def test_only_a_subtask_of_samples_is_made_public(space):
    EXAMPLES["shares"].write(space)
    assert export(space, problem="p").code == 0
    assert [read(path) for path in Path("out/data/sample").glob("*.in")] == ["1\n"]
    space.edit("name: samples", "name: pretests", "configs/p.yaml")
    warning(export(space, problem="p"), "every test is secret")
    assert not Path("out/data/sample").exists()


def test_removes_what_the_config_has_dropped_and_nothing_else(good):
    export(good)
    good.write({"out/notes.txt": "mine", "out/submissions/accepted/right.py": "edited"})
    good.edit("name: small", "name: tiny")
    good.edit("includes: [small]", "includes: [tiny]")
    good.edit("small: AC", "tiny: AC")
    os.rename(RIGHT, "solutions/sum/good.py")
    Path("configs/sum.yaml").write_text(read("configs/sum.yaml").replace("right.py", "good.py"))
    warning(export(good), "right.py is no longer part of the package")
    assert sorted(os.listdir("out/data/secret")) == ["1-tiny", "2-full", "testdata.yaml"]
    assert not list(Path("out").rglob("*small*"))
    assert (read("out/notes.txt"), read("out/submissions/accepted/right.py")) == ("mine", "edited")


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize(
    "name", ["problem.yaml", "harness-export.json", "data/secret/2-full/1-small-sample.in"]
)
def test_never_overwrites_a_file_that_it_did_not_write(good, name, earlier):
    if earlier:
        export(good)
        os.unlink(f"out/{name}")
    good.write({f"out/{name}": "mine"})
    before = good.files("out")
    ran = export(good, "kattis", "--seed", "1")
    assert ran.code == 2 and "is in the way" in ran.json["error"]["message"]
    assert ran.json["error"]["file"] == f"out/{name}"
    assert good.files("out") == before


def test_never_writes_through_a_link(good):
    good.write({"elsewhere/keep": "mine"})
    os.mkdir("out")
    os.symlink("../elsewhere", "out/data")
    assert export(good).code == 2
    assert good.files("elsewhere") == {"keep": b"mine"}


def test_keeps_one_package_in_a_folder(good):
    export(good)
    ran = export(good, "dmoj")
    assert ran.code == 2 and "holds the kattis package of 'sum'" in ran.json["error"]["message"]


NUMPY_CHECKER = {"checkers/sum.py": "import numpy\ndef check(given, output, answer): return True"}
RNG_CHECKER = {"checkers/sum.py": "def check(*_):\n    from harness.authoring import Rng"}
PARTIAL_CHECKER = {"checkers/sum.py": "def check(*_): return 1 / 2"}
TITLE = "title: Sum"


@pytest.mark.parametrize(
    ("format_name", "old", "new", "files", "words"),
    [
        ("kattis", TITLE, "files: {input: a.in}", {}, "files: cannot be exported"),
        ("dmoj", TITLE, "files: {output: a.out}", {}, "files: cannot be exported"),
        ("kattis", "time: 2s", "time: 2s, time_factor: {python: 2}", {}, "limits.time_factor"),
        ("kattis", "256MiB", "1500KiB", {}, "limits.memory"),
        ("kattis", "points: 30", "points: 0.0000001", {}, "six decimals"),
        ("kattis", TITLE, "graders: {python: [g.py]}", {"g.py": ""}, "graders.python"),
        ("dmoj", TITLE, "graders: {cpp: [g.cpp]}", {"g.cpp": ""}, "a source and a header"),
        ("kattis", TITLE, TITLE, NUMPY_CHECKER, "checkers/sum.py: it imports numpy"),
        ("dmoj", TITLE, TITLE, RNG_CHECKER, "it imports harness.authoring.Rng"),
        ("dmoj", TITLE, "checker: {run: c.js, protocol: cms}", {"c.js": ""}, "is in javascript"),
        ("dmoj", "includes:", "scoring: sum\n    requires:", PARTIAL_CHECKER, "'full' depend on 'small'"),
        ("kattis", TITLE, "statement: s.md", {"s.md": b"\xff"}, "s.md: the statement is not UTF-8"),
    ],
)  # fmt: skip
def test_refuses_by_name_what_the_judge_cannot_express(good, format_name, old, new, files, words):
    good.write(files)
    good.edit(old, new)
    ran = good.run("export", "sum", "--format", format_name, "--out", "out")
    assert ran.code == 2 and words in " ".join(ran.err.split())
    assert not Path("out").exists()


def test_a_folder_of_tests_goes_to_dmoj_but_lacks_a_solution_for_kattis(space):
    space.write({"tests/a.in": "1\n", "tests/a.ans": "1\n"})
    assert "needs a solution" in export(space, problem="tests").json["error"]["message"]
    warning(export(space, "dmoj", problem="tests"), "accepts any input")
    assert [read(path) for path in Path("out/tests").rglob("*.out")] == ["1\n"]


def test_files_solutions_by_expectation_and_runs_those_that_it_leaves_open(good):
    solutions = {
        "unrun.py": ("this never runs", "{small: TLE, full: WA}"),
        "big.py": ("nor this", "{small: MLE, full: TLE}"),
        "loud.py": ("nor this", "{small: OLE, full: OLE}"),
        "a+b.py": (read(FIRST_THREE), "WA"),
        "wrong.py": ("print(-1)", "WA"),
        "mislabelled.py": ("print(-1)", "RE"),
        "fast.py": ("import numpy", "AC"),
        "split.py": ("import helper", "AC"),
        "other/right.py": (read(RIGHT), "AC"),
        "any.java": ("public class Sum {}", "AC"),
    }
    good.write({f"s/{name}": one[0] for name, one in solutions.items()} | {"s/helper.py": "pass"})
    with open("configs/sum.yaml", "a") as config:
        config.writelines(f"  s/{name}: {one[1]}\n" for name, one in solutions.items())
    ran = export(good)
    assert filed(ran) == {
        "right.py": "submissions/accepted/right_.py",
        "first_three.py": "submissions/partially_accepted/first_three.py",
        "unrun.py": "submissions/time_limit_exceeded/unrun.py",
        "big.py": "submissions/run_time_error/big.py",
        "loud.py": "unfiled/loud.py",
        "a+b.py": "submissions/partially_accepted/a_b.py",
        "wrong.py": "submissions/wrong_answer/wrong.py",
        "mislabelled.py": "unfiled/mislabelled.py",
        "fast.py": "unfiled/fast.py",
        "split.py": "submissions/accepted/split",
        "any.java": "submissions/accepted/any",
    }
    assert sorted(good.files("out/submissions/accepted")) == [
        *("any/Sum.java", "right.py", "right_.py", "split/helper.py", "split/main.py")
    ]
    assert "no folder for OLE" in warning(ran, "loud.py")
    assert "expected RE, got WA" in warning(ran, "mislabelled.py")
    assert "imports numpy" in warning(ran, "fast.py")


def test_a_statements_text_stays_text(good):
    add_statement(good)
    warning(export(good), "https://example.org/far.png cannot be shown: nothing is fetched")
    tex = read("out/problem_statement/problem.en.tex")
    assert tex.startswith(
        "%% plainproblemname: 50% of {$x_1$}\n\\problemname{50\\% of \\{\\$x\\_1\\$\\}}\n\nCosts"
    )
    assert "\\input" not in tex and tex.count("\\end{verbatim}") == 1
    for piece in (
        r"5\% of \$3 \& \#4\_a \textasciicircum{} \textasciitilde{} \textbackslash{}input\{secret\}",
        r"1 $\le$ n $\le$ 10$^9$.",
        r"\(a_i \le 10^{9}\) and \[\sum_i \lambda ^2\]",
        r"\section*{\texttt{Input\_1} and \emph{more}}",
        r"\item[3.] \textbf{bold}",
        "\\begin{verbatim}\n3 % \\ {\n\\end{verbatim}",
        r"{[}x{]} & \texttt{\textbackslash{}y} \\ \hline",
        r"{1-dot_one.png} !{[}far away{]}(https://example.org/far.png)",
    ):
        assert piece in tex
    assert Path("out/problem_statement/1-dot_one.png").exists()


def rule(given, answer, output, *flags, python=(sys.executable, "-I", "-S", "-B")):
    """What a Kattis package's output validator says, with no installed package in reach."""
    feedback = Path("feedback")
    feedback.mkdir(exist_ok=True)
    (feedback / "score.txt").unlink(missing_ok=True)
    Path("given").write_text(given)
    Path("answer").write_text(answer)
    command = [*python, "out/output_validators/output/main.py", "given", "answer", "feedback/"]
    ended = subprocess.run([*command, *flags], input=output, text=True, capture_output=True)
    score = feedback / "score.txt"
    return ended.returncode, float(score.read_text()) if score.exists() else None


def test_a_special_judge_runs_alone(space):
    EXAMPLES["shares"].write(space)
    export(space, problem="p")
    assert settings("problem.yaml")["validation"] == "custom score"
    flags = settings("data/secret/3-each/testdata.yaml")["output_validator_flags"].split()
    assert rule("4", "4", "4", *flags) == (42, 24)
    assert rule("4", "4", "-4", *flags) == (42, 6)
    assert read("feedback/judgemessage.txt") == "negated\n"
    assert rule("4", "4", "-4", *flags, "whole") == rule("4", "4", "4 4", *flags) == (43, None)
    assert rule("4", "no number", "4", *flags) == (1, None)


def test_a_checker_that_exits_gives_no_verdict(good):
    source = "def check(given, output, answer):\n    if output.word() == 'x':\n        raise SystemExit(42)\n    return True"
    good.write({"checkers/sum.py": source})
    export(good)
    assert settings("problem.yaml")["validation"] == "custom"
    assert (rule("", "", "y"), rule("", "", "x")) == ((42, None), (1, None))


def test_exact_takes_a_saved_answer_with_or_without_its_trailing_spaces(good):
    good.edit(TITLE, "checker: exact")
    good.write({"configs/sum/sample.ans": "3 \n"})
    export(good)
    sample = read("configs/sum/sample.in")
    assert [rule(sample, "3\n", text)[0] for text in ("3\n", "3 \n", "3  \n")] == [42, 42, 43]
    assert rule("1\n3\n", "3\n", "3 \n")[0] == 43


@pytest.mark.slow
@needs_cpp
def test_a_checker_program_is_built_by_the_packages_script(space):
    EXAMPLES["testlib"].write(space)
    export(space, problem="p")
    subprocess.run("./build", cwd="out/output_validators/output", check=True)
    outputs = "1", "-1", "0"
    assert [rule("1", "1", text, "points=50") for text in outputs] == [
        (42, 50),
        (42, 20),
        (43, None),
    ]


def test_a_kattis_checker_keeps_its_scores(good):
    source = """\
        import sys
        word = input()
        if word == "half":
            open(sys.argv[3] + "score.txt", "w").write("4")
        sys.exit({"no": 43, "zero": 0}.get(word, 42))
        """
    good.write({"c.py": source})
    good.edit(TITLE, "checker: {run: c.py, protocol: kattis, full_score: 8}")
    export(good)
    ruled = [rule("", "", word, "points=30") for word in ("yes", "half", "no", "zero")]
    assert ruled == [(42, 30), (42, 15), (43, None), (1, None)]
