import re
from pathlib import Path

import pytest

from harness.judging.expectations import surprises
from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation
from harness.stress.inputs import InputSeries
from tests.support import FIRST_THREE, RIGHT


def test_the_table_and_the_reuse_of_results(good, own_cache):
    ran = good.run("verify")
    assert ran.code == 0
    assert re.search(r"first_three.py +AC 30 +WA 0 +30\n +as expected +\d\.\d\ds \d+M", ran.out)
    assert "1 problem: 2 solutions as expected" in ran.out
    assert "eused" not in ran.out
    assert "Reused the results of all 8 runs" in good.run("verify").out
    assert "eused" not in good.run("verify", "--fresh").out
    assert good.run("judge", "sum", RIGHT, "--json").json["reused_runs"] == 0
    good.add("# changed", FIRST_THREE)
    assert "Reused the results of 4 of 8 runs" in good.run("verify").out
    assert "eused" not in good.run("verify", "--time-limit", "3s").out


def test_an_unmet_expectation_is_a_finding_and_is_never_taken_from_the_cache(good):
    good.run("verify")
    good.edit("full: WA", "full: AC")
    ran = good.run("verify", "--json")
    assert ran.code == 1
    (problem,) = ran.json["problems"]
    assert [one["as_expected"] for one in problem["submissions"]] == [True, False]
    assert (problem["runs"], problem["reused_runs"]) == (8, 4)
    out = good.run("verify").out
    assert "first_three.py: expected AC on full, got WA" in out
    assert "expected '350', got '21'" in out


def test_a_missing_compiler_skips_its_solutions_and_does_not_pass(good):
    good.write({"languages.yaml": "cpp: {compiler: no-such-compiler}", "a.cpp": "int main() {}"})
    good.edit("solutions:\n", "solutions:\n  a.cpp: AC\n")
    ran = good.run("verify")
    assert ran.code == 2
    assert "warning: skipped a.cpp" in ran.err
    assert "no-such-compiler" in ran.err
    assert "2 solutions as expected, NOT verified: 1 program could not be run" in ran.out
    assert good.run("judge", "sum", "a.cpp").code == 2


@pytest.mark.parametrize(
    ("subtask", "allowed", "first", "second", "met"),
    [
        (None, "AC", "AC", "AC", True),
        (None, "AC", "AC", "AC WA", False),
        (None, "WA", "AC", "AC WA", True),
        (None, "WA", "AC", "AC", False),
        (None, "WA", "TLE", "WA", False),
        (None, "WA RE", "AC", "RE", True),
        (None, "WA RE", "AC", "AC", False),
        (None, "AC TLE", "AC", "AC", True),
        (None, "AC TLE", "AC", "TLE", True),
        (None, "PARTIAL", "PARTIAL", "PARTIAL WA", False),
        ("first", "AC", "AC", "TLE", True),
        ("second", "TLE", "TLE", "AC", False),
    ],
)
def test_expectations(subtask, allowed, first, second, met):
    expectation = Expectation.of(subtask, tuple(map(Verdict, allowed.split())))
    seen = {"first": set(map(Verdict, first.split())), "second": set(map(Verdict, second.split()))}
    assert (not surprises([expectation], seen, is_whole=True)) == met


def test_one_subtask_need_not_show_a_failure_expected_of_the_whole(good):
    good.edit("{small: AC, full: WA}", "WA")
    assert good.run("verify", "--subtask", "small").code == 0
    assert "did you mean 'small'?" in good.run("verify", "--subtask", "smal").err


@pytest.mark.slow
def test_an_unlisted_reference_is_held_to_the_limits(good):
    good.edit(f"  {RIGHT}: AC\n", "")
    good.add("held = b'x' * (300 << 20)", RIGHT)
    ran = good.run("verify")
    assert ran.code == 1
    assert "right.py: expected AC, got MLE" in ran.out


def test_a_misnamed_special_judge_is_not_passed_over(good):
    good.write({"checkers/sum.py": "def checker(given, output, answer): return True"})
    assert "the function 'checker' must be named 'check'" in good.run("verify").err
    good.write({"checkers/sum.py": "def rule(given, output, answer): return True"})
    ran = good.run("judge", "sum", RIGHT)
    assert (ran.code, "it has no function check" in ran.err) == (2, True)
    good.edit("title:", "checker: tokens\ntitle:")
    assert good.run("judge", "sum", RIGHT).code == 0


def test_a_plain_folder_has_nothing_to_verify(space):
    space.write({"t/1.in": "1", "t/1.ans": "1"})
    ran = space.run("verify", "t")
    assert ran.code == 2
    assert "nothing to verify" in ran.err


def test_an_error_replaces_the_reports_of_an_earlier_run(space):
    reports = {"r.html": "<h1>Passed</h1>", "r.xml": "<testsuites/>", "r.csv": "problem\nold\n"}
    space.write({"p.yaml": "<b>: 1\n", **reports})
    ran = space.run("verify", "p.yaml", "--html", "r.html", "--junit", "r.xml", "--csv", "r.csv")
    page, junit, table = (Path(name).read_text() for name in reports)
    assert ran.code == 2
    assert ("Not verified" in page, "Passed" in page, "&lt;b&gt;" in page) == (True, False, True)
    assert ('errors="1"' in junit, "old" in table) == (True, False)


def test_the_solutions_share_the_inputs_of_their_stress(good, own_cache, monkeypatch):
    drawn, draw = [], InputSeries.draw

    def noted(series, worker, indices, limit):
        drawn.extend(indices)
        return draw(series, worker, indices, limit)

    monkeypatch.setattr(InputSeries, "draw", noted)
    right = Path(RIGHT).read_text()
    good.write({"brute.py": f"{right}# brute\n", "other.py": f"{right}# other\n"})
    good.edit("solutions:\n", "brute: brute.py\nsolutions:\n  other.py: AC\n")
    (problem,) = good.run("verify", "sum", "--json").json["problems"]
    counts = [one["stress"]["iterations"] for one in problem["submissions"] if one.get("stress")]
    assert len(counts) == 2
    assert len(drawn) == len(set(drawn)) >= max(counts) > 0


def test_a_reference_that_works_only_when_started_afresh_writes_the_answers(good):
    good.edit("input()\n", "import sys\nassert 'ctypes' not in sys.modules\ninput()\n", RIGHT)
    assert good.run("verify", "sum").code == 0
