import re
import signal
from pathlib import Path

import pytest
from msgspec.structs import replace

from harness.audit.generators import Regenerate
from harness.audit.goal_jobs import FindExample, NearestValues
from harness.audit.time_limit import Retime, proposed_limit_ms
from harness.execution.jobs import RunTest
from harness.model.findings import IGNORABLE
from harness.model.limits import format_duration
from harness.model.results import Timing
from tests.audit.sound import CONFIG, SOUND, audited, findings, only
from tests.support import eventually, finished, marks_of, read

RIGHT, OTHER = "solutions/sum/right.py", "solutions/sum/other.py"
BUSY = """\
import time
n = int(input())
a = list(map(int, input().split()))
while time.process_time() < ({seconds}):
    pass
print(sum(a))
"""


def add_solution(space, source, expectation):
    space.write({OTHER: source})
    space.add(f"solutions: {{{RIGHT}: AC, {OTHER}: {expectation}}}")


def test_an_unlisted_solution_fails_only_a_strict_run(sound):
    sound.write({OTHER: SOUND[RIGHT], "solutions/sum/notes.md": "", "solutions/sum/part.py": ""})
    sound.write({RIGHT: "import part\n" + SOUND[RIGHT]})
    assert only(sound, "unlisted-solution")["file"] == OTHER
    ran = sound.run("verify", "--strict")
    assert ran.code == 1
    assert f"warning: {OTHER} [unlisted-solution]" in ran.out
    assert "1 solution as expected, 1 warning" in ran.out


def test_the_tests_that_catch_a_wrong_solution(sound):
    add_solution(sound, "input()\nprint(sum(map(int, input().split()[:3])))", "WA")
    first = audited(sound)["audit"]
    assert [(one["source"], one["verdict"], one["subtasks"]) for one in first["catches"]] == [
        (OTHER, "WA", ["full"])
    ]
    every = audited(sound, "--all-tests")["audit"]
    assert (len(every["catches"]), first["all_tests"], every["all_tests"]) == (2, False, True)
    out = sound.run("verify").out
    assert "--all-tests runs all" in out
    assert re.search(rf"{first['catches'][0]['test']} +other.py", out)
    assert max(map(len, out.splitlines())) <= 80


def test_the_terminal_and_the_page_give_one_range_for_a_missed_expectation(sound):
    add_solution(sound, BUSY.format(seconds=0), "TLE")
    sound.edit(f"{OTHER}: TLE", f"{OTHER}: TLE, late.py: WA")
    sound.write({"late.py": "import time\nwhile time.process_time() < 0.2: pass"})
    out = " ".join(sound.run("verify", "--html", "r.html").out.split())
    low, high = re.search(r"at least (.*?) \(late.py\) and below (.*?) \(other.py\)", out).groups()
    assert re.search(rf"at least <b>{low}</b>.* and below <b>{high}</b>", read("r.html"))


@pytest.mark.slow
def test_the_range_of_time_limits_minds_time_factors(sound):
    sound.edit("time: 5s", "time: 100ms, time_factor: {python: 5}")
    add_solution(sound, BUSY.format(seconds="9 * (n > 3)"), "{small: AC, full: TLE}")
    problem = audited(sound)
    audit = problem["audit"]
    assert problem["findings"] == []
    assert (audit["fastest_slow"]["source"], audit["fastest_slow"]["time_ms"]) == (OTHER, 200)
    passed = [x for one in problem["submissions"] for x in one["tests"] if x["verdict"] == "AC"]
    assert audit["slowest_right"]["time_ms"] == pytest.approx(
        max(test["cpu_ms"] for test in passed) / 5, abs=1
    )
    assert "to at least 200 ms (other.py)" in " ".join(sound.run("verify").out.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seconds", "expectation", "words"),
    [("0.77 * (n == 1)", "AC", "should pass"), ("1.03 * (n == 1)", "TLE", "should be too slow")],
)
def test_a_thin_margin(sound, seconds, expectation, words):
    sound.edit("time: 5s", "time: 1s")
    add_solution(sound, BUSY.format(seconds=seconds), expectation)
    finding = only(sound, "thin-margin")
    assert finding["file"] == OTHER
    assert words in finding["message"]


def test_one_disturbed_run_is_no_thin_margin(sound, monkeypatch, own_cache):
    judge, disturbances = RunTest._judge, [{"cpu_ms": 4900}]

    def disturbed(*arguments):
        return replace(judge(*arguments), **(disturbances.pop() if disturbances else {}))

    monkeypatch.setattr(RunTest, "_judge", disturbed)
    problem = audited(sound)
    assert problem["submissions"][0]["tests"][0]["cpu_ms"] == 4900
    assert problem["findings"] == []
    assert problem["audit"]["slowest_right"]["time_ms"] < 3750


@pytest.mark.slow
def test_a_later_test_may_widen_the_margin(sound):
    sound.edit("time: 5s", "time: 500ms")
    add_solution(sound, BUSY.format(seconds="{1: 0, 3: 0.52, 50: 9}[n]"), "TLE")
    assert findings(sound) == []


def test_an_unchanged_audit_runs_no_probe(sound, monkeypatch):
    sound.edit("noise n=max", "noise n=49")
    sound.write({"check.py": "def check(_, output, answer): return output.word() == answer.word()"})
    sound.add("checker: check.py")
    before = findings(sound)
    for probe in (NearestValues, FindExample, Regenerate, Retime):
        monkeypatch.setattr(probe, "run", lambda *_: 1 / 0)
    monkeypatch.setattr("harness.audit.checkers.output_damages", lambda *_: 1 / 0)
    assert findings(sound) == before != []
    assert sound.run("verify", "--fresh").code == 3


STALLING_CHECKER = """\
import pathlib, time

def check(given, output, answer):
    if output.at_end():
        pathlib.Path("mark-1").touch()
        time.sleep(15)
    return output.integer() == answer.integer()
"""


def stall_the_audit(space):
    space.write({"check.py": STALLING_CHECKER, OTHER: ""})
    space.add("checker: check.py")


@pytest.mark.slow
def test_the_budget_says_what_it_left_and_caches_none_of_it(sound, own_cache):
    sound.write({"brute.py": SOUND[RIGHT], OTHER: ""})
    sound.add("brute: brute.py")
    ran = sound.run("verify", "--budget", "1ms", "--json")
    (problem,) = ran.json["problems"]
    assert (ran.code, problem["audit"]["stopped_by"]) == (0, "budget")
    assert {"limits", "determinism", f"stress of {RIGHT}"} <= set(problem["audit"]["undone"])
    assert [one["kind"] for one in problem["findings"]] == ["unlisted-solution"]
    assert problem["submissions"][0]["as_expected"]
    assert "Left undone when the budget ran out: " in sound.run("verify", "--budget", "1ms").out
    assert audited(sound)["submissions"][0]["stress"]["seconds"] > 0


@pytest.mark.slow
def test_ctrl_c_reports_what_was_found(sound):
    sound.write({"configs/first.yaml": SOUND[CONFIG].replace("noise", "random")})
    stall_the_audit(sound)
    process = sound.start("verify", "first", "sum", "--json")
    eventually(lambda: marks_of(process))
    process.send_signal(signal.SIGINT)
    ran = finished(process)
    assert (ran.code, ran.err.strip()) == (130, "interrupted")
    first, second = ran.json["problems"]
    assert (first["submissions"][0]["as_expected"], first["audit"]["stopped_by"]) == (True, None)
    assert [one["kind"] for one in second["findings"]] == ["unlisted-solution"]
    assert second["audit"]["stopped_by"] == "interrupt"
    assert second["audit"]["undone"] == ["checker", "determinism", "the solutions' runs"]


def test_points_that_do_not_add_up_and_how_to_ignore_that(sound):
    config = read(CONFIG)
    worth = re.findall(r"points: (\d+)", config)[-1]
    sound.write({CONFIG: config.replace(f"points: {worth}", f"points: {int(worth) - 10}")})
    assert "the points add up to 90" in only(sound, "points-total")["message"]
    sound.write({OTHER: ""})
    sound.add("ignore: [points-total]")
    assert only(sound, "unlisted-solution")
    sound.edit("[points-total]", "[points-total, unlisted-solution]")
    assert sound.run("verify", "--strict").code == 0


def test_each_warning_of_the_audit_can_be_ignored():
    manual = (Path(__file__).parents[2] / "docs/audit.md").read_text()
    listed = re.findall(r"(?m)^\| `([a-z]+-[a-z-]+)` \|", manual.split("`unfinished-check`")[0])
    assert sorted(listed) == sorted(IGNORABLE)


@pytest.mark.parametrize(
    ("least", "most", "proposed"),
    [
        (12, None, 1000),
        (900, None, 2000),
        (1100, None, 3000),
        (12, 2000, 1000),
        (12, 600, 300),
        (600, 2000, 1000),
        (1400, 10_000, 3000),
        (900, 1150, 1000),
        (None, 4000, 1000),
        (900, 900, None),
        (None, None, None),
    ],
)
def test_the_proposed_time_limit(least, most, proposed):
    timings = (one and Timing("a.py", "1", one) for one in (least, most))
    assert proposed_limit_ms(*timings) == proposed


def test_verify_proposes_a_limit_that_keeps_the_expectations(sound):
    audit = audited(sound)["audit"]
    assert audit["proposed_limit_ms"] >= max(1000, 2 * audit["slowest_right"]["time_ms"])
    limit = format_duration(audit["proposed_limit_ms"])
    assert f"Proposed time limit: {limit}, in place of 5 s." in sound.run("verify").out
