"""Brief runs go to a worker in batches, which must change no result and add no run."""

from types import SimpleNamespace

import pytest

from harness.execution.jobs import Outcome, RunTest, RunTests
from harness.execution.quick_runs import QuickRunner
from harness.judging.grading import _Submission
from harness.judging.submissions import _build_order
from harness.languages import Program
from harness.languages.families.c import CPP
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.sandbox import Sandbox
from harness.store import Store

COUNT, WRONG = 60, (25, 26, 41)


@pytest.fixture
def runs(space, monkeypatch):
    """The inputs that were run, and each batch's size. No process starts, so all runs are brief."""
    inputs, sizes, run_batch = [], [], RunTests.run

    def judge(job, worker, series):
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


SERIES_SOURCE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
char block[1 << 26];
int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 9;
    if (n == 3) n++;
    if (n == 6) fputs("a note\n", stderr), exit(7);
    if (n == 9) while (clock() < CLOCKS_PER_SEC / 8);
    if (n == 12) for (;;);
    if (n == 15) for (int i = 0; i < 1 << 26; i += 4096) block[i] = 1;
    if (n == 18) for (;;) fwrite(block, 1, 1 << 16, stdout);
    if (n == 21) for (int i = 0; i < 1 << 20; i++) putchar(' ');
    if (n == 24) fputs("harmless\n", stderr);
    printf("%d\n", n);
}
"""


def test_a_series_gives_the_results_of_single_runs(space, monkeypatch):
    space.write({f"t/{n}.{end}": f"{n}\n" for n in range(27) for end in ("in", "ans")})
    space.write({"a.c": SERIES_SOURCE})
    in_series, series, take = [], QuickRunner.series, _Submission.take_batch

    def noted(runner, launch, inputs):
        for given, run in zip(inputs, series(runner, launch, inputs), strict=True):
            in_series.append(int(given))
            yield run

    def results(size):
        def sized(submission, workers):
            submission.batch_size = size
            return take(submission, workers)

        monkeypatch.setattr(_Submission, "take_batch", sized)
        limits = "--time-limit", "300ms", "--memory-limit", "32MiB"
        return space.run("judge", "t", "a.c", *limits, "--all-tests", "--json").submission["tests"]

    monkeypatch.setattr(QuickRunner, "series", noted)
    singly = results(1)
    assert in_series == []
    together = results(8)
    assert in_series[:25] == list(range(25))
    failures = {n: one["verdict"] for n, one in enumerate(together) if one["verdict"] != "AC"}
    assert failures == {3: "WA", 6: "RE", 12: "TLE", 15: "MLE", 18: "OLE"}
    assert together[9]["cpu_ms"] >= 125
    assert together[12]["cpu_ms"] >= 600
    for one, other in zip(singly, together, strict=True):
        assert one["verdict"] == other["verdict"]
        assert one["verdict"] == "TLE" or one["message"] == other["message"]
        assert one["verdict"] == "OLE" or one["output_bytes"] == other["output_bytes"]


def test_a_run_that_hangs_in_a_series_gets_no_second_try(space, monkeypatch):
    space.write({f"t/{n}.{end}": f"{n}\n" for n in (10, 11, 12) for end in ("in", "ans")})
    space.write({"a.c": SERIES_SOURCE})
    started, run_quickly, take = [], Sandbox.run_quickly, _Submission.take_batch

    def noted(sandbox, plan, inputs):
        runs = run_quickly(sandbox, plan, inputs)
        started.extend(map(int, inputs[: len(runs)]))
        return runs

    def whole(submission, workers):
        submission.batch_size = 3
        return take(submission, workers)

    monkeypatch.setattr(Sandbox, "run_quickly", noted)
    monkeypatch.setattr(_Submission, "take_batch", whole)
    monkeypatch.delattr("harness.execution.task_types.batch._run_afresh")
    ran = space.run("judge", "t", "a.c", "--time-limit", "300ms", "--json")
    assert (ran.submission["verdict"], started) == ("TLE", [10, 11, 12])


def test_builds_that_need_no_precompiled_header_go_while_it_is_made(tmp_path):
    header, pragma = "#include <bits/stdc++.h>\n", '#pragma GCC optimize("O3")\n'
    texts = ["#include <cstdio>\n", header, f"//{pragma}{header}", pragma + header, header + pragma]
    with Store(tmp_path) as store:
        files = [(("a.cpp", store.add_bytes(text.encode())),) for text in texts]
        programs = {at: Program(CPP, "a.cpp", own) for at, own in enumerate(files)}
        assert _build_order(SimpleNamespace(store=store), programs) == [1, 0, 3, 2, 4]
