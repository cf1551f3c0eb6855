"""What the client keeps of a cluster's runs."""

from harness.execution.cluster.result_cache import SavedRuns
from harness.execution.jobs import Outcome, RunTest, RunTests
from harness.model.errors import JudgeError
from harness.model.verdicts import ACCEPTED
from harness.store import Store


def test_an_outcome_is_saved_and_a_jobs_error_is_not(tmp_path):
    job = RunTest("launch", "task", "test", save=True, reuse=True)
    with Store(tmp_path) as store:
        saved = SavedRuns(store, "cluster", lambda worker, languages: ["gcc"])
        saved.save(job, "worker", JudgeError("the checker does not compile"))
        assert saved.find(job, ["worker"]) is None
        saved.save(job, "worker", Outcome(ACCEPTED, cpu_ms=7))
        assert saved.find(job, ["worker"]).cpu_ms == 7


def test_a_batch_is_saved_run_by_run(tmp_path):
    runs = tuple(RunTest("launch", "task", test, save=True, reuse=True) for test in "abc")
    with Store(tmp_path) as store:
        saved = SavedRuns(store, "cluster", lambda worker, languages: ["gcc"])
        saved.save(RunTests(runs), "worker", [Outcome(ACCEPTED, cpu_ms=ms) for ms in (7, 8)])
        assert [one.cpu_ms for one in saved.find(RunTests(runs[1:]), ["worker"])] == [8]
        assert saved.find(RunTests(runs[2:]), ["worker"]) is None
        assert saved.unsaved_part(RunTests(runs[::-1]), ["worker"]) == RunTests(runs[2:])
