"""In a series of quick runs, each has its own result and none shows in the next."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from harness.sandbox import Stop

pytestmark = pytest.mark.needs("files", "process count")

# An input, what it prints after its first line, and the exit code, signal, stop and stderr.
WELL = 0, None, None, b""
ODD_RUNS = [
    ("exit 3", b"", (3, None, None, b"")),
    ("abort 0", b"", (None, signal.SIGABRT, None, b"")),
    ("complain 0", b"", (0, None, None, b"complaint")),
    ("litter 0", b"", WELL),
    ("packets 0", b"ab", WELL),
    ("print 40000", b" " * 40_000, WELL),
    ("print 40000", b" " * 40_000, WELL),
    ("spin 20", b"", WELL),
    ("leave-children 2", b"", WELL),
]


def run_all(sandbox, request, inputs):
    plan, runs = sandbox.plan(request), []
    while rest := inputs[len(runs) :]:
        runs += sandbox.run_quickly(plan, [text.encode() for text in rest])
        if isinstance(runs[-1].output, Path):
            runs[-1] = replace(runs[-1], output=runs[-1].output.read_bytes())
    return runs


def ending_of(run):
    ended = run.measurement
    return (ended.exit_code, ended.signal, ended.stopped, ended.stderr) if ended else WELL


def check_a_series(sandbox, make):
    plain = [(f"nothing {10**digits}", b"", WELL) for digits in (9, 0, 4)]
    rows = [row for odd in ODD_RUNS for row in (*plain, odd, odd)] + plain * 15
    runs = run_all(sandbox, make.subject("by-input"), [given for given, _, _ in rows])
    for (given, printed, ending), run in zip(rows, runs, strict=True):
        first_line = f"{given.split()[1]} 0 {os.O_WRONLY}\n".encode()
        assert (run.output, ending_of(run)) == (first_line + printed, ending), given
        assert run.wall_ms > 0 and run.memory_kib > 0
    assert all(run.cpu_ms >= 20 for row, run in zip(rows, runs, strict=True) if "spin" in row[0])


def test_each_run_has_its_own_result(sandbox, make):
    check_a_series(sandbox, make)


def test_a_brief_run_above_the_output_bound_is_stopped(sandbox, make):
    inputs = ["nothing 0", "nothing 0", "print 94", "print 92"] * 3
    runs = run_all(sandbox, make.subject("by-input", output_bytes=99), inputs)
    assert [ending_of(run)[2] for run in runs] == [None, None, Stop.OUTPUT, None] * 3


def test_a_brief_run_above_the_memory_bound_is_stopped(sandbox, make):
    (least,) = run_all(sandbox, make.subject("by-input"), ["nothing 0"])
    bound = (least.memory_kib + 1024) << 10
    inputs = ["nothing 0", "nothing 0", f"touch {(bound >> 20) + 1}"] * 3
    runs = run_all(sandbox, make.subject("by-input", memory_bytes=bound), inputs)
    assert [ending_of(run)[2] for run in runs] == [None, None, Stop.MEMORY] * 3


LONG_INPUT = """
import resource
from harness.model.errors import JudgeError
from harness.sandbox import *
with Sandbox() as sandbox:
    sandbox.has_launcher()
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
with Sandbox() as sandbox:
    plan = sandbox.plan(Request(("/bin/true",), Bounds(9000, 9000, 1 << 27, 99)))
    inputs = [b""] * 5 + [b"x" * 60_000]
    try:
        while inputs:
            del inputs[: len(sandbox.run_quickly(plan, inputs))]
    except JudgeError as error:
        print(error)
"""


def test_an_input_that_cannot_be_written_is_a_judge_error():
    said = subprocess.check_output([sys.executable, "-c", LONG_INPUT], text=True)
    assert "cannot write a run's files" in said and "File too large" in said
