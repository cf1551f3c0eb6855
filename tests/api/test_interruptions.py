"""However a command ends, it leaves no process and no cache that misleads."""

import re
import resource
import signal
import time

import psutil
import pytest

from harness.execution.jobs import BATCH_MS
from tests.support import FIRST_THREE, SUM_PROBLEM, eventually, finished, marks_of, slow_except

WAITING_GENERATOR = """
    import os, time
    def same(rng, n, value):
        if os.path.exists("stall"):
            open("mark-1", "w").close()
            time.sleep(60)
        return {"n": n, "a": [value] * n}
    """


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    "number", slow_except([signal.SIGINT, signal.SIGTERM, signal.SIGKILL], signal.SIGINT)
)
def test_a_signal_in_the_middle(good, own_cache, number):
    good.write({"generators/sum.py": WAITING_GENERATOR, "stall": ""})
    process = good.start("verify")
    eventually(lambda: marks_of(process))
    children = psutil.Process(process.pid).children(recursive=True)
    assert children
    process.send_signal(number)
    ran = finished(process)
    assert (ran.code, ran.err.strip()) == (
        (-9, "") if number == 9 else (128 + number, "interrupted")
    )
    eventually(lambda: all(map(is_gone, children)), seconds=20)
    (good.folder / "stall").unlink()
    assert good.run("verify").code == 0
    assert list(own_cache.glob("*/leases/*")) == []


@pytest.mark.slow
def test_two_commands_and_a_clean_at_once(good, own_cache):
    good.edit("count=2", "count=10")
    processes = [
        good.start("generate", "sum", "--out", out, "-j1") for out in ("one", "two", "two")
    ]
    while any(process.poll() is None for process in processes):
        assert good.run("clean").code == 0
        time.sleep(0.05)
    assert [finished(process).code for process in processes] == [0, 0, 0]
    assert good.files("one") == good.files("two")


@pytest.mark.slow
def test_a_disk_that_takes_no_more(good, own_cache):
    good.edit("<= 50", "<= 90000")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    ran = finished(good.start("verify", preexec_fn=small_disk))
    assert ran.code == 3
    assert "cannot write the cache" in ran.err
    assert "Traceback" not in ran.err
    assert good.run("verify").code == 0


def test_a_damaged_cache_is_mended(good, own_cache):
    assert good.run("generate", "sum", "--out", "before").code == 0
    stored = list(own_cache.glob("*/files/*"))
    assert len(stored) >= 8
    for path in stored:
        path.chmod(0o644)
        path.write_bytes(b"1\n1\n")
    good.run("generate", "sum", "--out", "after")
    assert good.files("after") == good.files("before")


def test_clean_empties_the_cache(good, own_cache):
    assert good.run("verify").code == 0
    eventually(lambda: good.run("clean", "--json").json["kept_bytes"] == 0, seconds=5)
    assert [path for path in own_cache.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_verify_shows_the_solutions_as_far_as_they_got(good):
    stalling = (
        "import time\nif int(input()) == 50:\n    open('mark-1', 'w').close()\n    time.sleep(60)\n"
    )
    # Brief runs go in batches, and one that shared the stalled run's batch would not be reported.
    unhurried = f"time.sleep({2 * BATCH_MS / 1000})\nprint(sum(map(int, input().split())))\n"
    good.write({FIRST_THREE: stalling + unhurried})
    good.edit("time: 2s", "time: 30s")
    good.write(
        {
            "configs/later.yaml": SUM_PROBLEM["configs/sum.yaml"].replace(
                "same n=max value=7", "random"
            )
        }
    )
    process = good.start("verify", "sum", "later", "-j", 1)
    eventually(lambda: marks_of(process))
    process.send_signal(signal.SIGINT)
    ran = finished(process)
    assert ran.code == 130
    assert re.search(r"right.py +AC 30 +AC 70 +100\n +as expected", ran.out), ran.out
    assert re.search(r"first_three.py +AC - +SKIPPED +-\n", ran.out), ran.out
    assert "Left undone when interrupted: the solutions' runs, the problem later." in ran.out
    assert f"{FIRST_THREE}: interrupted after 3 of 4 tests" in ran.out
    assert "1 solution as expected, NOT verified: 1 program did not finish" in ran.out
