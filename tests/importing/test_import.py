"""`import`: the problem that it writes judges as the package does, or nothing is written."""

import os
import re

import pytest
import yaml

from tests.formats.packages import ECHO, KATTIS_VALIDATOR, RIGHT, cases, judged, write_zip, wrong_on
from tests.formats.test_polygon import PACKAGE as POLYGON

KATTIS = {
    "p/problem.yaml": "name: Twice\nlimits: {time_limit: 5}\nlanguages: python3numpy\n",
    "p/submissions/accepted/right.py": RIGHT,
    **cases("p/data/sample", 1),
    **cases("p/data/secret", 20, 30),
}
OLYMPIAD = {
    "p/problem.yaml": "type: scoring\nlimits: {time_limit: 5}\nlanguages: python3numpy\n",
    "p/data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
    "p/data/sample/testdata.yaml": "accept_score: 0\nrange: 0 0\n",
    "p/data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted\n",
    "p/data/secret/g1/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 30\ninput_validator_flags: '5'\n",
    "p/data/secret/g2/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 70\n",
    "p/input_validators/v/main.py": "import limit\n",
    "p/input_validators/v/limit.py": KATTIS_VALIDATOR,
    "p/submissions/accepted/right.py": RIGHT,
    "p/submissions/partially_accepted/small.py": wrong_on(30),
    **cases("p/data/sample", 1),
    **cases("p/data/secret/g1", 2),
    **cases("p/data/secret/g2", 30),
}
DMOJ_CHECKER = """\
    from dmoj.result import CheckerResult
    def check(process_output, judge_output, point_value, off, **others):
        error = int(process_output) - int(judge_output)
        return error == 0 or CheckerResult(error == off, point_value / 4 * (error == off))
    """
PACKAGES = {
    "polygon": POLYGON,
    "kattis": KATTIS,
    "kattis with a validator's scripts": KATTIS
    | {
        "p/problem.yaml": KATTIS["p/problem.yaml"] + "validation: custom\n",
        "p/output_validators/v/build": "#!/bin/sh\ncp made/score run\n",
        "p/output_validators/v/made/score": '#!/bin/sh\ncmp -s - "$2" && exit 42\nexit 43\n',
        "p/input_validators/format.ctd": "INT(0, 100) NEWLINE\n",
    },
    "kattis with nested groups": OLYMPIAD
    | {
        "p/data/secret/g3/testdata.yaml": "on_reject: break\ngrader_flags: sum\nrange: 0 8\n",
        "p/data/secret/g3/a/testdata.yaml": "accept_score: 0\n",
        "p/data/secret/g3/b/testdata.yaml": "accept_score: 4\non_reject: continue\ngrader_flags: always_accept\n",
        "p/data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\n",
        **cases("p/data/secret/g3/a", 1),
        **cases("p/data/secret/g3/b", 20, 21),
    },
    "kattis 2025-09": {
        "p/problem.yaml": "problem_format_version: 2025-09\ntype: scoring\nconstants: {two: 2}\nlimits: {time_limit: 5}\nlanguages: python3numpy\n",
        "p/data/secret/a/test_group.yaml": "max_score: 40\n",
        "p/data/secret/b/test_group.yaml": "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a\n",
        "p/data/secret/b/30.yaml": "output_validator_args: [float_absolute_tolerance, '1']\n",
        "p/submissions/accepted/right.py": "print({{two}} * int(input()))\n",
        **cases("p/data/secret/a", 1),
        **cases("p/data/secret/b", 20, 30),
    },
    "cms": {
        "p/task.yaml": "name: p\ntitle: Twice\ntime_limit: 5\nmemory_limit: 128\ninfile: ''\noutfile: ''\n",
        "p/gen/GEN": "#ST: 40\n#COPY: one.txt\n#ST: 60\n20\n30\n",
        "p/one.txt": "1\n",
        "p/gen/generator.py": "import sys\nprint(sys.argv[1])\n",
        "p/gen/validator.py": "import sys\nassert int(open(sys.argv[1]).read()) < 9 or sys.argv[2] != '1'\n",
        "p/sol/solution.py": RIGHT,
    },
    "dmoj": {
        "p/init.yml": """\
            checker: {name: check.py, args: {"off": 1}}
            test_cases:
              - {in: 1.in, out: 1.ans, points: 10}
              - {in: 20.in, out: 20.ans, points: 20}
              - {batched: [{generator: gen.py, generator_args: [30]}], points: 70}
            """,
        "p/check.py": DMOJ_CHECKER,
        "p/gen.py": "import sys\nprint(sys.argv[1])\nprint(2 * int(sys.argv[1]), file=sys.stderr)\n",
        **cases("p", 1, 20),
    },
    "dmoj's own checker": {
        "p/init.yml": "checker: sorted\ntest_cases: [{in: 1.in, out: 1.ans}, {in: 20.in, out: 20.ans}]\n",
        **cases("p", 1, 20),
    },
    "hydro": {
        "p/config.yaml": "subtasks:\n- {score: 40, cases: [{input: 1.in, output: 1.ans}]}\n"
        "- {type: sum, if: [1], cases: [{input: 20.in, output: 20.ans, score: 10}, {input: 30.in, output: 30.ans}]}\n",
        **cases("p", 1, 20, 30),
    },
    "plain": cases("p/a b", 1, 20) | cases("p/c", 1, 30),
}
SOURCES = (wrong_on(1), wrong_on(20), "n = int(input())\nprint(2 * n + 1 if n != 30 else 30)\n")


def imported(space, *options, package="p"):
    """Imports into the folder `w`, and returns the command's result."""
    (space.folder / "w").mkdir(exist_ok=True)
    os.chdir(space.folder / "w")
    try:
        return space.run("import", f"../{package}", *options)
    finally:
        os.chdir(space.folder)


def config_of(space, *options):
    ran = imported(space, *options)
    assert ran.code == 0, ran.err
    return yaml.safe_load((space.folder / "w/configs/p.yaml").read_text())


def results(space, problem, *sources):
    return [
        (one["verdict"], one["score"], [(x["verdict"], x["score"]) for x in one["subtasks"]])
        for one in judged(space, problem, *sources)
    ]


def verified(space, problem):
    (result,) = space.run("verify", problem, "--json", "--budget", "1ms").json["problems"]
    return {
        os.path.basename(one["source"]): (one["verdict"], one["score"], one["as_expected"])
        for one in result["submissions"]
    }


def refusal(space, *options):
    before = space.files("w")
    ran = imported(space, *options)
    assert (ran.code, space.files("w")) == (2, before), ran.err
    return ran.err


@pytest.mark.slow
@pytest.mark.parametrize("kind", PACKAGES)
def test_it_judges_as_the_package_does(space, kind):
    space.write(PACKAGES[kind])
    config_of(space)
    expected = results(space, "p", *SOURCES)
    assert any(verdict != "AC" for verdict, *_ in expected)
    (space.folder / "p").rename(space.folder / "gone")
    got = results(space, "w/configs/p.yaml", *SOURCES)
    assert [one[:2] for one in got] == [one[:2] for one in expected]
    assert got == expected or "nested" in kind  # whose groups become subtasks


@pytest.mark.slow
def test_a_generated_folder_keeps_its_scoring(good):
    assert good.run("generate", "sum", "--out", "p").code == 0
    os.rename("configs", "former")
    assert imported(good).code == 0
    source = (good.folder / "solutions/sum/first_three.py").read_text()
    assert results(good, "w/configs/p.yaml", source) == results(good, "p", source)


@pytest.mark.slow
def test_our_own_export_comes_back_with_the_first_failure(space):
    space.write(PACKAGES["cms"])
    space.edit("#ST: 40", "#ST: 0\n7\n#ST: 40", "p/gen/GEN")
    space.edit("!= '1'", "!= '2'", "p/gen/validator.py")
    config_of(space)
    assert space.run("export", "w/configs/p.yaml", "--format", "kattis", "--out", "k").code == 0
    assert "may name" not in imported(space, package="k").err
    source = failing([7], [1, 20])
    assert [results(space, one, source)[0][0] for one in ("p", "k", "w/configs/k.yaml")] == [
        "WA"
    ] * 3


def test_generators_stay_commands(space):
    several = '<test cmd="gen 30 3" from-file="4" group="2" points="60"/>'
    space.write(POLYGON)
    space.edit("</tests>", f"{several}</tests>", "p/problem.xml")
    assert config_of(space)["subtasks"][1]["tests"][1]["script"] == "generators/p/2.2.txt"
    files = space.files("w/generators/p")
    assert (files["2.txt"], files["2.2.txt"]) == (b"gen.sh 20 > 02\n", b"gen.sh 30 3 > {3-4}\n")


def test_a_saved_test_becomes_its_command_only_if_that_makes_it(space):
    saved = {"02": "20\r\n", "02.a": "40\r\n", "03": "31\n", "03.a": "62\n"}
    space.write(POLYGON | {f"p/tests/{name}": text for name, text in saved.items()})
    assert "kept 2/03 as files" in imported(space).err
    assert space.files("w/configs/p/2") == {"03.in": b"31\n", "03.ans": b"62\n"}
    assert space.files("w/generators/p")["2.txt"] == b"gen.sh 20 > 02\n"


@pytest.mark.slow
def test_linked_groups_become_includes(space):
    space.write(OLYMPIAD)
    for name in ("2.in", "2.ans"):
        (space.folder / "p/data/secret/g2" / name).symlink_to(f"../g1/{name}")
    config = config_of(space)
    assert config["subtasks"][2]["includes"] == ["g1"]
    assert {*space.files("w/configs/p/g2")} == {"30.in", "30.ans"}
    assert config["solutions"]["solutions/p/partially_accepted/small.py"] == "30..70"
    assert verified(space, "w/configs/p.yaml") == verified(space, "p")
    space.write({"w/configs/p/g1/9.in": "9\n", "w/configs/p/g1/9.ans": "18\n"})
    assert "too large" in space.run("verify", "w/configs/p.yaml").err


@pytest.mark.slow
def test_labels_hold_and_miss_as_they_did(space):
    crashing_later = "n = int(input())\nprint(0 // (n == 1))\n"
    labelled = {
        "wrong_answer/a.py": crashing_later,
        "wrong_answer/b.py": RIGHT,
        "run_time_error/c.py": ECHO,
    }
    space.write(KATTIS | {f"p/submissions/{name}": text for name, text in labelled.items()})
    config_of(space)
    after = verified(space, "w/configs/p.yaml")
    assert after == verified(space, "p")
    assert {name for name in after if not after[name][2]} == {"b.py", "c.py"}


def failing(wrong, crashing=()):
    return f"n = int(input())\nassert n not in {crashing}\nprint(2 * n + (n in {wrong}))\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "secret", "verdicts"),
    [
        ("grader_flags: ignore_sample", "grader_flags: accept_if_any_accepted", "AC RE RE"),
        ("grader_flags: ignore_sample", "grader_flags: first_error", "AC RE WA"),
        ("on_reject: break", "grader_flags: accept_if_any_accepted", "WA WA RE"),
    ],
)
def test_the_verdict_is_the_one_that_the_groups_name(space, top, secret, verdicts):
    own = "" if "on_reject" in top else "on_reject: continue\n"
    settings = {"": f"{own}{top}\n", "secret/": f"on_reject: continue\n{secret}\n"}
    space.write(OLYMPIAD | {f"p/data/{at}testdata.yaml": text for at, text in settings.items()})
    space.write({"p/submissions/accepted/no_sample.py": failing([1])})
    assert "may name" not in imported(space).err
    assert space.run("generate", "w/configs/p.yaml", "--out", "g").code == 0
    sources = failing([1]), failing([1], [2, 30]), failing([2], [30])
    expected = [one[:2] for one in results(space, "p", *sources)]
    assert [verdict for verdict, _ in expected] == verdicts.split()
    for problem in ("w/configs/p.yaml", "g"):
        assert [one[:2] for one in results(space, problem, *sources)] == expected
    assert (
        verified(space, "w/configs/p.yaml")["no_sample.py"] == verified(space, "p")["no_sample.py"]
    )


def test_a_group_that_goes_on_names_its_worst_failure(space):
    space.write(KATTIS | {"p/data/testdata.yaml": "on_reject: continue\n"})
    config_of(space)
    assert results(space, "w/configs/p.yaml", failing([1, 20], [30]))[0][0] == "RE"


def test_a_folders_solutions_may_still_use_its_files(space):
    space.write({f"p/{n}/a.{x}": f"{n * k}\n" for n in (1, 2) for x, k in (("in", 1), ("out", 2))})
    assert config_of(space)["files"] == {"input": "a.in", "output": "a.out", "optional": True}
    by_files = "print(2 * int(open('a.in').read()), file=open('a.out', 'w'))\n"
    assert [one[0] for one in results(space, "w/configs/p.yaml", RIGHT, by_files)] == ["AC", "AC"]


def test_a_source_that_nothing_runs_is_named(space):
    space.write(POLYGON | {"p/files/spare.py": ""})
    assert "left behind files/spare.py" in imported(space).err


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"p/data/secret/testdata.yaml": "grading: custom\n", "p/graders/g.py": ""},
            "a grader that scores groups (graders/g.py)",
        ),
        (
            {"p/data/secret/testdata.yaml": "grader_flags: max accept_if_any_accepted\n"},
            "'secret' takes the max of its parts",
        ),
    ],
)
def test_groups_that_subtasks_cannot_score_are_refused(space, files, cause):
    space.write(OLYMPIAD | files)
    assert cause in refusal(space)


def test_what_reading_back_finds_is_refused(space):
    space.write(PACKAGES["dmoj's own checker"])
    space.edit("sorted", "linecount", "p/init.yml")
    assert "the checker's points for a run that failed" in refusal(space)


def test_a_groups_own_tag_is_kept(space):
    extra = '<extra-tags><extra-tag group="1" tag="accepted"/></extra-tags>'
    listed = (
        f'<solution tag="time-limit-exceeded"><source path="solutions/d.py"/>{extra}</solution>'
    )
    space.write(POLYGON | {"p/solutions/d.py": RIGHT, "p/files/check.sh": "#!/bin/sh\n"})
    space.edit("</solutions>", f"{listed}</solutions>", "p/problem.xml")
    assert config_of(space)["solutions"]["solutions/p/d.py"] == {1: "AC", 2: "TLE"}


@pytest.mark.slow
def test_an_imported_problem_is_exported_unless_a_target_cannot_say_it(space):
    space.write(
        KATTIS | {name.replace("p/", "q/", 1): text for name, text in PACKAGES["hydro"].items()}
    )
    assert (imported(space).code, imported(space, package="q").code) == (0, 0)
    assert space.run("export", "w/configs/p.yaml", "--format", "kattis", "--out", "k").code == 0
    ran = space.run("export", "w/configs/q.yaml", "--format", "kattis", "--out", "l")
    assert (ran.code, "differ in weight" in ran.err) == (2, True)


def test_limits_of_single_tests_are_refused(space):
    space.write(PACKAGES["hydro"])
    space.edit("{score: 40,", "{score: 40, time: 300ms,", "p/config.yaml")
    assert "limits of single tests, as on subtask1/1" in refusal(space)
    assert config_of(space, "--time-limit", "3s")["limits"]["time"] == "3s"


@pytest.mark.parametrize(
    "mine", ["configs/p.yaml", "solutions/p/a.py", "checkers/p.py", "generators/p.py", "configs/p"]
)
def test_nothing_of_the_users_is_changed_or_taken(space, mine):
    space.write(KATTIS | {f"w/{mine}": "mine\n"})
    assert "is in the way" in refusal(space)
    assert imported(space, "--name", "other").code == 0


def test_a_package_is_not_written_to(space):
    space.write(KATTIS)
    os.chdir("p")
    assert "never written to" in space.run("import", ".").err


def test_names_and_texts_stay_text(space):
    title = "x\nchecker: exact # '\"\u2028\x1b"
    files = {name.removeprefix("p/"): text for name, text in KATTIS.items()}
    files["problem.yaml"] = yaml.safe_dump({"name": title, "limits": {"time_limit": 5}})
    files |= {"data/secret/*: [a]\n.in": "7\n", "data/secret/*: [a]\n.ans": "14\n"}
    files["submissions/accepted/a: b #$(c).py"] = RIGHT
    write_zip(space.folder / "p.zip", files)
    assert imported(space, package="p.zip").code == 0
    config = yaml.safe_load((space.folder / "w/configs/p.yaml").read_text())
    assert (config["title"], config["checker"]["use"]) == (title, "tokens")
    assert all(re.fullmatch(r"[\w./]+", name) for name in space.files("w"))


@pytest.mark.slow
def test_an_imported_checker_gets_none_of_the_users_files(space):
    checker = f"""\
        def check(process_output, judge_output, **others):
            import os
            here = os.path.dirname(__file__)
            paths = ["private/key.txt", "../../private/key.txt", "{space.folder}/w/private/key.txt"]
            for path in (*paths, *(os.path.join(here, path) for path in paths)):
                try:
                    return open(path).read() == "never"
                except OSError:
                    pass
            return True
        """
    space.write(PACKAGES["dmoj"] | {"p/check.py": checker, "w/private/key.txt": "secret"})
    config_of(space)
    assert judged(space, "w/configs/p.yaml", RIGHT)[0]["verdict"] == "AC"
    space.edit("imported: true", "imported: false", "w/configs/p.yaml")
    assert judged(space, "w/configs/p.yaml", RIGHT)[0]["verdict"] == "WA"


def test_sources_are_built_as_on_their_judge(space):
    space.write(PACKAGES["cms"])
    build = config_of(space)["build"]
    assert (build["online_judge"], build["cpp"]) == (False, {"flags": "-DEVAL"})


def test_a_contest_comes_over_whole(space):
    listing = (
        "version: 1\ntitle: Round\nproblems: {A: p, B: {problem: q, points: 7, time_limit: 4s}}\n"
    )
    space.write(KATTIS | cases("q", 1) | {"round.yaml": listing})
    result = imported(space, "--json", package="round.yaml").json
    assert [(one["problem"], one["tests"]) for one in result["problems"]] == [("p", 3), ("q", 1)]
    contest = yaml.safe_load((space.folder / "w/contest.yaml").read_text())
    assert contest["problems"]["B"] == {"problem": "configs/q.yaml", "points": 7}
    assert "time: 4s" in (space.folder / "w/configs/q.yaml").read_text()


def test_a_title_may_come_from_the_statement(space):
    space.write(
        OLYMPIAD | {"p/problem_statement/problem.tex": "\\problemname{Twice as Much}\nText"}
    )
    assert config_of(space)["title"] == "Twice as Much"


def test_statements_come_with_their_pictures(space):
    latex = "\\problemname{Twice}\n\\illustration{0.4}{fig}{}\nA \\marginpar{x} \\includegraphics{../../key.png}"
    space.write(KATTIS | {"key.png": b"secret", "p/problem_statement/fig.png": b"picture"})
    space.write({"p/problem_statement/problem.sv.tex": latex, "p/problem.pdf": b"%PDF-1"})
    ran = imported(space)
    assert "could not convert \\marginpar" in ran.err
    files = space.files("w/configs/p/statement")
    assert files.pop("sv.md").startswith(b"# Twice\n\n![](fig.png){width=40%}\n")
    assert files == {"en.pdf": b"%PDF-1", "fig.png": b"picture", "sv.original.tex": latex.encode()}
