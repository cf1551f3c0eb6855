"""Interactive runs, whose outcome must not depend on which side is quicker."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.model.errors import Cancelled
from harness.sandbox import Sandbox, Stop, converse

pytestmark = pytest.mark.needs("memory watch")

ACCEPT, REJECT = 42, 43


@pytest.fixture(scope="module")
def partner():
    with Sandbox() as shared:
        yield shared


@pytest.fixture
def talk(sandbox, partner):
    return lambda solution, interactor: converse(
        (sandbox, solution), (partner, interactor), accepting_codes=[ACCEPT]
    )


def test_a_short_dialogue(any_sandbox, make):
    with Sandbox() as other:
        result = converse((any_sandbox, make.command("/bin/cat")), (other, make.subject("ask", 2)))
    assert (result.solution.exit_code, result.interactor.exit_code) == (0, ACCEPT)
    assert result.transcript == ((False, b"0\n"), (True, b"0\n"), (False, b"1\n"), (True, b"1\n"))
    assert (result.transcript_gap, result.interactor_saw_end) == (None, False)
    assert result.solution.output_bytes == result.interactor.output_bytes == 4


def test_a_long_dialogue_keeps_its_start_and_end(talk, make):
    result = talk(make.command("/bin/cat"), make.subject("ask", 5000))
    assert result.interactor.exit_code == ACCEPT
    assert (result.transcript[0], result.transcript[-1]) == ((False, b"0\n"), (True, b"4999\n"))
    assert sum(len(text) for _, text in result.transcript) == 32 << 10
    assert sum(len(text) for _, text in result.transcript[: result.transcript_gap]) == 16 << 10


@pytest.mark.parametrize(
    ("script", "code", "saw_end"),
    [
        ("echo 7; kill -SEGV $$", REJECT, False),
        ("echo 7; exec sleep 30", REJECT, False),
        ("exec yes 7", REJECT, False),
        ("kill -SEGV $$", REJECT, True),
        ("echo 0; exit 1", REJECT, True),
        ("echo 0; echo 1; exit 1", ACCEPT, False),
    ],
)
def test_races_always_end_alike(talk, make, script, code, saw_end):
    for _ in range(40):
        result = talk(make.shell(script), make.subject("ask", 2))
        assert (result.interactor.exit_code, result.interactor_saw_end) == (code, saw_end)
        if saw_end or code == ACCEPT:
            assert result.solution.signal == 11 or result.solution.exit_code == 1


@pytest.mark.parametrize(
    ("code", "saw_end"),
    [
        ("input(); time.sleep(0.3)", False),
        ("input(); sys.stdin.read()", True),
        ("input(); select.select([0], [], [])", True),
        ("input(); os.system('cat')", True),
        ("input(); time.sleep(0.05); print('x' * 500_000)", False),
    ],
)
def test_the_end_is_shown_only_when_asked_for(talk, make, code, saw_end):
    result = talk(make.shell("echo 7"), make.python(f"import os, select, sys, time; {code}"))
    assert (result.interactor.exit_code, result.interactor_saw_end) == (0, saw_end)


def test_a_solution_that_closes_its_output_may_still_finish(talk, make):
    result = talk(make.shell("exec >&-; sleep 0.1; exit 9"), make.subject("ask", 1))
    assert (result.interactor_saw_end, result.solution.exit_code) == (True, 9)


def test_a_rejected_solution_is_dismissed(talk, make):
    result = talk(make.shell("echo 7; sleep 30"), make.subject("ask", 1))
    assert (result.solution.signal, result.solution.stopped) == (signal.SIGKILL, None)


def test_an_accepted_solution_sees_the_end_and_may_go_on_writing(talk, make):
    result = talk(make.shell("cat; head -c 500000 /dev/zero"), make.subject("ask", 1))
    assert (result.solution.exit_code, result.solution.output_bytes) == (0, 500_002)


def test_a_deadlock_is_the_solutions_idleness(talk, make):
    result = talk(make.shell("read x", wall_ms=400), make.shell("read x", wall_ms=300))
    assert (result.solution.stopped, result.interactor.stopped) == (Stop.WALL, None)
    assert result.interactor_saw_end


def test_a_hanging_interactor_is_stopped(talk, make):
    result = talk(make.shell("true"), make.shell("sleep 30", wall_ms=100))
    assert (result.solution.stopped, result.interactor.stopped) == (None, Stop.WALL)


def test_both_sides_are_bounded(talk, make):
    assert talk(make.shell("yes"), make.shell("cat >/dev/null")).solution.stopped is Stop.OUTPUT
    assert talk(make.shell("cat >/dev/null"), make.shell("yes")).interactor.stopped is Stop.OUTPUT


@pytest.mark.needs("files")
def test_each_side_has_its_own_files(talk, make, tmp_path):
    (tmp_path / "test").write_text("secret\n")
    interactor = make.shell(
        'echo "$PWD/test"; cat >&2; cat test >&2; exit 42', files={"test": tmp_path / "test"}
    )
    result = talk(make.shell('read path; cat "$path"'), interactor)
    assert (result.solution.exit_code, result.interactor.stderr_head) == (1, b"secret\n")


@pytest.mark.parametrize("side", [0, 1])
def test_cancelling_either_side_ends_both(make, survivors, eventually, tmp_path, side):
    request = make.subject("stay-with-children", 0, tmp_path)
    with Sandbox() as first, Sandbox() as second, ThreadPoolExecutor(1) as pool:
        running = pool.submit(converse, (first, request), (second, request))
        eventually(lambda: len(survivors(tmp_path)) == 2)
        (first, second)[side].cancel()
        with pytest.raises(Cancelled):
            running.result()
        assert not survivors(tmp_path)


def test_a_partner_can_be_closed_and_used_again(sandbox, make):
    with Sandbox() as other:
        for _ in range(3):
            result = converse((sandbox, make.shell("true")), (other, make.shell("echo x >file")))
            assert result.interactor.exit_code == 0
            other.close()
