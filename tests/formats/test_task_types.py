"""Multi-pass and output-only problems in other judges' packages."""

import pytest

from tests.formats.export.problems import PASSES
from tests.formats.packages import RIGHT, cases, judged, refusal, scores, surprises, wrong_on

FLIP = "print(-int(input()))\n"
ABSOLUTE, ECHO = "print(-abs(int(input())))\n", "print(input())\n"
"""On the test 3, one fails in the second pass and the other in the first."""
HEAD = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n"
VALIDATOR = """\
    import os, sys
    n, folder = int(open(sys.argv[1]).read()), sys.argv[3]
    if TALKS:
        print(n, flush=True)
    if int(input()) != -n:
        sys.exit(43)
    if n > 0:
        open(folder + "nextpass.in", "w").write(f"{-n}\\n")
    elif SCORES:
        open(folder + "score.txt", "w").write("7")
    sys.exit(42)
    """
POLYGON = """\
<problem>
  <judging JUDGING>
    <testset name="tests">
      <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <tests><test method="manual"/></tests>
    </testset>
  </judging>
  <assets>
    <checker><source path="check.py"/></checker>
    INTERACTOR
    <solutions><solution tag="main"><source path="main.py"/></solution></solutions>
  </assets>
  <tags><tag value="TAG"/></tags>
</problem>
"""
CHECKER = """\
    import sys
    given, output, answer = (int(open(name).read()) for name in sys.argv[1:4])
    sys.exit(not given == output == answer)
    """
INTERACTOR = """\
    import sys
    print(n := int(open(sys.argv[1]).read()), flush=True)
    print(got := int(input()), file=open(sys.argv[2], "w"))
    sys.exit(n > 0 and got != -n)
    """


def failures(space, package):
    submissions = judged(space, package, FLIP, ABSOLUTE, ECHO)
    return [(one["verdict"], one["message"][:6]) for one in submissions]


IN_EACH_PASS = [("AC", ""), ("WA", "pass 2"), ("WA", "pass 1")]


def write_kattis(space, settings):
    validator = VALIDATOR.replace("TALKS", str("interactive" in settings))
    validator = validator.replace("SCORES", str("score" in settings))
    files = {"p/problem.yaml": settings, "p/output_validators/v.py": validator}
    space.write(files | cases("p/data/secret", 3))


@pytest.mark.parametrize(
    "settings",
    [
        HEAD + "type: multi-pass",
        HEAD + "type: [pass-fail, interactive, multi-pass]",
        "validation: custom multi-pass\nlimits: {time_limit: 5, validation_passes: 3}",
        "type: interactive multi-pass\nlimits: {time_limit: 5}",
    ],
)
def test_kattis_runs_a_pass_for_each_next_input(space, settings):
    write_kattis(space, settings)
    assert failures(space, "p") == IN_EACH_PASS


def test_kattis_wants_a_score_only_of_the_last_pass(space):
    write_kattis(
        space, "type: scoring\nvalidation: custom score multi-pass\nlimits: {time_limit: 5}"
    )
    assert scores(space, "p", FLIP) == [7]


def test_a_next_input_is_a_fault_where_no_pass_may_follow(space):
    write_kattis(space, HEAD)
    assert judged(space, "p", FLIP)[0]["verdict"] == "JE"
    write_kattis(space, HEAD + "type: multi-pass")
    space.edit("if n > 0:", "if n:", "p/output_validators/v.py")
    assert "the problem allows 2" in judged(space, "p", FLIP)[0]["message"]


def test_submit_answer_has_folders_of_outputs_and_programs(space):
    space.write(
        {
            "p/problem.yaml": "problem_format_version: 2025-09\ntype: submit-answer",
            **cases("p/data/secret", 2, 3),
            "p/submissions/accepted/both/2.ans": "4\n",
            "p/submissions/accepted/both/3.ans": "6\n",
            "p/submissions/accepted/one/2.ans": "4\n",
            "p/submissions/accepted/right.py": RIGHT,
            "p/submissions/wrong_answer/wrong.py": wrong_on(3),
        }
    )
    assert surprises(space.run("verify", "p", "--json", "--budget", "1ms")) == {"one"}
    space.edit("submit-answer", "[submit-answer, interactive]", "p/problem.yaml")
    space.write({"p/output_validator/v.py": VALIDATOR})
    assert "goes with neither" in refusal(space, "p")


def write_polygon(space, judging, runs, tag=""):
    listed = "".join(f"<run>{run}</run>" for run in runs or ())
    interactor = f"<interactor><source path='talk.py'/><runs>{listed}</runs></interactor>"
    xml = POLYGON.replace("INTERACTOR", "" if runs is None else interactor)
    files = {"problem.xml": xml.replace("JUDGING", judging).replace("TAG", tag), "tests/01": "3\n"}
    files |= {"check.py": CHECKER, "talk.py": INTERACTOR, "main.py": FLIP}
    space.write({f"p/{name}": text for name, text in files.items()})


@pytest.mark.parametrize(
    ("judging", "runs", "tag"),
    [
        ('run-count="2"', (), ""),
        ('run-count="2"', (1, 2), ""),
        ("", (), "run-twice"),
    ],
    ids=["interactor, then checker", "interactor twice", "the older tag"],
)
def test_polygon_hands_over_from_run_to_run(space, judging, runs, tag):
    write_polygon(space, judging, runs, tag)
    assert failures(space, "p") == IN_EACH_PASS


def test_without_an_interactor_polygons_checker_sees_only_the_last_output(space):
    write_polygon(space, 'run-count="2"', None)
    assert [verdict for verdict, _ in failures(space, "p")] == ["AC", "WA", "AC"]


def test_a_generated_folder_keeps_the_runs_of_polygons_interactor(space):
    write_polygon(space, 'run-count="2"', (1,))
    space.edit(
        "print(n := ", "assert '-' not in open(sys.argv[1]).read(); print(n := ", "p/talk.py"
    )
    assert space.run("generate", "p", "--out", "out").code == 0
    assert failures(space, "out") == IN_EACH_PASS


def test_polygon_refuses_a_run_that_it_does_not_have(space):
    write_polygon(space, 'run-count="2"', (1, 3))
    assert "runs must be from 1 to the `run-count`, 2" in refusal(space, "p")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["check", "interact"])
@pytest.mark.parametrize("judge", ["kattis", "dmoj"])
def test_passes_come_back_from_an_export(space, name, judge):
    PASSES[name].write(space)
    assert space.run("export", "p", "--format", judge, "--out", judge).code == 0
    sources = [source for source, _, _ in PASSES[name].solutions.values()]
    assert scores(space, judge, *sources) == [*PASSES[name].scores.values()]


def test_dmoj_gets_no_output_only_problem(good):
    good.add("type: output-only")
    ran = good.run("export", "sum", "--format", "dmoj", "--out", "out")
    assert (ran.code, "the type 'output-only'" in ran.err) == (2, True)
