"""Brief runs go to a worker in batches, which must change no result and add no run."""

import pytest

from harness.execution.jobs import Outcome, RunTest, RunTests
from harness.model.verdicts import ACCEPTED, Check, Verdict

COUNT, WRONG = 60, (25, 26, 41)


@pytest.fixture
def runs(space, monkeypatch):
    """The inputs that were run, and each batch's size. No process starts, so all runs are brief."""
    inputs, sizes, run_batch = [], [], RunTests.run

    def judge(job, worker):
        inputs.append(number := int(worker.store.path(job.test.input).read_text()))
        return Outcome(Check(Verdict.WA) if number in WRONG else ACCEPTED)

    def noted(batch, worker):
        sizes.append(len(batch.runs))
        return run_batch(batch, worker)

    monkeypatch.setattr(RunTest, "_judge", judge)
    monkeypatch.setattr(RunTests, "run", noted)
    space.write({f"t/{n}.{end}": f"{n}\n" for n in range(COUNT) for end in ("in", "ans")})
    space.write({"a.py": ""})
    return inputs, sizes


def test_nothing_runs_after_a_failure_in_a_batch(space, runs):
    tests = space.run("judge", "t", "a.py", "--json").submission["tests"]
    inputs, sizes = runs
    assert [test["verdict"] for test in tests] == ["AC"] * 25 + ["WA"] + ["SKIPPED"] * 34
    assert inputs == list(range(26))
    assert sum(sizes) > len(inputs)


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_what_a_batch_hands_back_runs_once(space, runs, jobs):
    tests = space.run("judge", "t", "a.py", "--all-tests", "-j", jobs, "--json").submission["tests"]
    inputs, sizes = runs
    assert tuple(n for n, test in enumerate(tests) if test["verdict"] != "AC") == WRONG
    assert sorted(inputs) == list(range(COUNT))
    assert max(sizes) > 1
