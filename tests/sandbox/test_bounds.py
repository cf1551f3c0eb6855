"""Measurements, and where runs are stopped."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.sandbox import Sandbox, Stop

pytestmark = pytest.mark.needs("memory watch")


def test_reports_output_and_exit(any_sandbox, make, tmp_path):
    (tmp_path / "in").write_bytes(b"\xff\r\n")
    result = any_sandbox.run(make.shell("cat; echo no >&2; exit 3", stdin=tmp_path / "in"))
    assert any_sandbox.stdout.read_bytes() == b"\xff\r\n"
    assert (result.exit_code, result.signal, result.stopped) == (3, None, None)
    assert (result.output_bytes, result.stderr_head, result.stderr_tail) == (3, b"no\n", b"no\n")


def test_reports_a_signal(any_sandbox, make):
    result = any_sandbox.run(make.subject("abort"))
    assert (result.exit_code, result.signal, result.stopped) == (None, signal.SIGABRT, None)


SPINNERS = ["spin-threads", "spin-children", "spin-ignored-children", "spin-orphans"]


@pytest.mark.parametrize("mode", SPINNERS)
def test_cpu_time_is_summed(sandbox, make, mode):
    result = sandbox.run(make.subject(mode, 80))
    assert result.stopped is None
    assert 120 <= result.cpu_ms <= 400


@pytest.mark.parametrize("mode", ["spin", *SPINNERS])
def test_spinning_is_stopped(sandbox, make, mode):
    result = sandbox.run(make.subject(mode, 20_000, cpu_ms=60))
    assert result.stopped is Stop.CPU
    assert 60 < result.cpu_ms < 1000


def test_spinning_orphans_are_stopped_anywhere(any_sandbox, make):
    assert any_sandbox.run(make.subject("spin-orphans", 20_000, cpu_ms=50)).stopped is Stop.CPU


def test_sleeping_is_stopped(sandbox, make):
    result = sandbox.run(make.command("/bin/sleep", 30, wall_ms=100))
    assert result.stopped is Stop.WALL
    assert 100 <= result.wall_ms < 10_000
    assert result.cpu_ms < 100


def test_waiting_for_a_cpu_is_not_idleness(make):
    request = make.subject("spin", 80, wall_ms=250)

    def run(_):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        with Sandbox() as sandbox:
            return sandbox.run(request)

    with ThreadPoolExecutor(10) as pool:
        results = list(pool.map(run, range(10)))
    assert max(result.wall_ms for result in results) > 250
    assert {result.stopped for result in results} == {None}


def test_a_tiny_program_is_not_charged_for_the_harness(make):
    ballast = b"x" * (100 << 20)
    with Sandbox() as sandbox:
        assert 0 < sandbox.run(make.subject("nothing")).memory_kib <= 6 << 10 < len(ballast)


@pytest.mark.skipif(not os.path.exists("/usr/bin/time"), reason="GNU time is not installed")
@pytest.mark.parametrize("mib", [8, 60])
def test_peak_memory_agrees_with_gnu_time(sandbox, make, mib):
    request = make.subject("touch", mib)
    timed = subprocess.run(["/usr/bin/time", "-f%M", *request.argv], capture_output=True)
    assert abs(sandbox.run(request).memory_kib - int(timed.stderr)) <= 2 << 10


@pytest.mark.parametrize(
    ("mode", "amount"),
    [("touch", 2000), ("touch-children", 12), ("touch-after-main", 64), ("recurse", 10**9)],
)
def test_memory_is_stopped_early(sandbox, make, mode, amount):
    result = sandbox.run(make.subject(mode, amount, memory_bytes=32 << 20))
    assert result.stopped is Stop.MEMORY
    assert 32 << 10 < result.memory_kib < 1500 << 10


@pytest.mark.needs("process count")
def test_memory_dropped_from_a_shared_mapping_is_bounded(sandbox, make):
    result = sandbox.run(make.subject("hide-shared", 600, memory_bytes=32 << 20))
    assert result.stopped is Stop.MEMORY


@pytest.mark.parametrize("mode", ["share", "share-by-vfork"])
def test_shared_pages_count_once(sandbox, make, mode):
    result = sandbox.run(make.subject(mode, 40, memory_bytes=64 << 20))
    assert (result.exit_code, result.stopped) == (0, None)
    assert 40 << 10 < result.memory_kib < 50 << 10


@pytest.mark.parametrize(("mib", "reserves"), [(8 << 10, False), (1 << 20, True)])
def test_reserving_is_free(sandbox, make, mib, reserves):
    result = sandbox.run(make.subject("reserve", mib, reserves_address_space=reserves))
    assert (result.exit_code, result.stopped) == (0, None)


@pytest.mark.parametrize("mode", ["recurse", "recurse-thread"])
def test_a_million_frames_fit(sandbox, make, mode):
    assert sandbox.run(make.subject(mode, 10**6, memory_bytes=256 << 20)).exit_code == 0
    assert sandbox.stdout.read_text() == "1000000\n"


def test_a_program_may_raise_its_stack_limit(sandbox, make):
    assert sandbox.run(make.shell('ulimit -s "$(ulimit -Hs)"')).exit_code == 0


@pytest.mark.parametrize(("size", "stopped"), [(1000, None), (1001, Stop.OUTPUT)])
@pytest.mark.parametrize("target", ["", ">file"])
def test_the_output_bound_is_exact(sandbox, make, size, stopped, target):
    request = make.shell(f"head -c {size} /dev/zero {target}", output_bytes=1000)
    assert sandbox.run(request).stopped is stopped


def test_endless_output_is_stopped(sandbox, make):
    assert sandbox.run(make.shell("yes")).stopped is Stop.OUTPUT
    assert sandbox.stdout.stat().st_size == 1 << 20


def test_much_stderr_is_harmless(sandbox, make):
    result = sandbox.run(make.shell("(echo first; head -c 30000000 /dev/zero; echo last) >&2"))
    assert (result.exit_code, result.stopped) == (0, None)
    assert result.stderr_head == b"first\n".ljust(16 << 10, b"\0")
    assert result.stderr_tail == b"last\n".rjust(16 << 10, b"\0")


@pytest.mark.parametrize(
    "hoard",
    [
        "open('big', 'wb').write(bytes(2 << 20))",
        "for i in range(100): open(str(i), 'wb').write(bytes(1 << 20))",
        "os.mkdir('d', 0o300)\nfor i in range(100): open(f'd/{i}', 'wb').write(bytes(1 << 20))",
        "for i in range(100): os.write(os.open('x', 66), bytes(1 << 20)); os.unlink('x')",
        "for i in range(10_100): os.mknod(str(i))",
        "for i in range(100): os.write(os.open(f'/dev/shm/{i}', 66), bytes(1 << 20))",
    ],
    ids=["one", "together", "unlistable", "unlinked", "many", "shared memory"],
)
@pytest.mark.needs("files", "process count")
def test_files_are_bounded(sandbox, make, hoard):
    request = make.python(f"import os, time\n{hoard}\ntime.sleep(30)", wall_ms=25_000)
    assert sandbox.run(request).stopped is Stop.OUTPUT


def test_a_given_file_is_not_output(sandbox, make, tmp_path):
    (tmp_path / "large").write_bytes(bytes(5000))
    request = make.shell("wc -c <a/b", files={"a/b": tmp_path / "large"}, output_bytes=100)
    assert sandbox.run(request).stopped is None
    assert sandbox.stdout.read_text().strip() == "5000"


@pytest.mark.needs("process count")
@pytest.mark.parametrize(("children", "stopped"), [(9, None), (10, Stop.PROCESSES)])
def test_the_process_count_is_exact(sandbox, make, children, stopped):
    assert sandbox.run(make.subject("leave-children", children, processes=10)).stopped is stopped


@pytest.mark.needs("process count")
def test_a_fork_bomb_ends_at_the_count(sandbox, make):
    result = sandbox.run(make.subject("double", 9, processes=20))
    assert result.stopped is Stop.PROCESSES
    assert result.output_bytes < 40


def test_a_fork_bomb_is_stopped_anywhere(any_sandbox, make, survivors, tmp_path):
    result = any_sandbox.run(make.subject("double", 6, tmp_path, processes=20))
    assert result.stopped is Stop.PROCESSES
    assert not survivors(tmp_path)


@pytest.mark.needs("process count")
def test_threads_are_bounded(sandbox, make):
    assert sandbox.run(make.subject("threads", 60)).exit_code == 0
    request = make.subject("endless-threads", processes=8)
    assert sandbox.run(request).stopped is Stop.PROCESSES


def test_ended_processes_do_not_count(sandbox, make):
    result = sandbox.run(make.subject("many-short", 100, processes=4))
    assert (result.exit_code, result.stopped) == (0, None)


def test_a_shell_never_fails_to_fork(sandbox, make):
    result = sandbox.run(make.shell("for i in $(seq 100); do : | : | : | :; done"))
    assert (result.exit_code, result.stderr_head) == (0, b"")
