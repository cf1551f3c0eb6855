"""The checker and the manager of a CMS task.

Each prints a share from 0 to 1, and on stderr a line for contestants and one for the jury. Any exit
code but 0 is the judge's error. A manager may start no process or thread, so programs are run by
`one_process`, and may start this code again from the top.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import select
import shutil
import sys
import tempfile
import traceback
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

from harness.portable.case_table import recognised
from harness.portable.checker import Case, PassFollows, Settings, check, interact
from harness.portable.one_process import RECORDS, silence
from harness.portable.unpacking import ANSWERS, ARCHIVE

_Ruling = tuple[Fraction, str]
_STREAMS = "HARNESS_STREAMS"
_TOO_LONG = Fraction(0), "the output is longer than its limit"
_CHUNK_BYTES = 1 << 16


def checker(folder: str, settings: Settings) -> NoReturn:
    """The arguments are the input, the answer and the output."""
    sys.argv[1:] = map(os.path.abspath, sys.argv[1:4])

    def rule() -> _Ruling:
        if os.path.getsize(sys.argv[3]) > settings["output_bytes"]:
            return _TOO_LONG
        given, answer, output = (Path(name).read_bytes() for name in sys.argv[1:])
        treatment, answer = recognised(settings, answer)
        return check(settings, _case(folder, treatment, given, answer), output)

    _answer(folder, rule)


def manager(folder: str, settings: Settings) -> NoReturn:
    """The arguments are a FIFO from and a FIFO to each process of the solution, one a pass."""
    path = Path(folder, "progress")
    progress = pickle.loads(path.read_bytes()) if path.exists() else _begin(folder, settings)
    _answer(folder, lambda: _manage(settings, progress, path))


def _answer(folder: str, rule: Callable[[], _Ruling]) -> NoReturn:
    """Nothing that the problem's own code prints gets out, as CMS shows it to contestants."""
    if _STREAMS not in os.environ:
        os.environ[_STREAMS] = " ".join(str(_lasting(os.dup(number))) for number in (1, 2))
    stdout, stderr = map(int, os.environ[_STREAMS].split())
    silence(0, 1, 2)
    tempfile.tempdir, code = folder, 0
    try:
        share, message = rule()
        word = "success" if share == 1 else "partial" if share else "wrong"
        note = f"ADMIN_MESSAGE: {ascii(' '.join(message.split()))[1:-1]:.1000}\n" * bool(message)
        os.write(stdout, f"{float(share)}\n".encode())
        os.write(stderr, f"translate:{word}\n{note}".encode())
    except Exception:
        os.write(stderr, traceback.format_exc().encode(errors="replace"))
        code = 1
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(code)


def _lasting(descriptor: int) -> int:
    """It stays open while a program has the process."""
    os.set_inheritable(descriptor, True)
    return descriptor


def _case(folder: str, treatment: Settings, given: bytes, answer: bytes) -> Case:
    return Case(folder, treatment.get("subtask", ""), given, answer, "whole" in treatment)


@dataclass
class _Progress:
    """`pipes` read from and write to each process that has yet to end.

    `case` is the present pass's, and `output` is what its solution printed, without an interactor.
    """

    pipes: list[tuple[int, int]]
    first: Case
    case: Case
    output: bytes | None = None
    ruling: _Ruling | None = None


def _begin(folder: str, settings: Settings) -> _Progress:
    treatment, given = recognised(settings, sys.stdin.buffer.read())
    answer = b""
    if "answer" in treatment:
        with zipfile.ZipFile(os.environ[ARCHIVE]) as archive:
            answer = archive.read(f"{ANSWERS}/{treatment['answer']}")
    pipes = []
    for source, sink in zip(sys.argv[1::2], sys.argv[2::2]):
        # Opening a FIFO waits for its other end, and isolate opens a solution's stdin first.
        writing = _lasting(os.open(sink, os.O_WRONLY))
        pipes.append((_lasting(os.open(source, os.O_RDONLY)), writing))
    case = _case(folder, treatment, given, answer)
    return _Progress(pipes, case, case)


def _manage(settings: Settings, progress: _Progress, path: Path) -> _Ruling:
    """A process that no pass needs repeats the first, since its crash would fail the test."""

    def save() -> None:
        path.write_bytes(pickle.dumps(progress))

    while progress.pipes:
        reading, writing = progress.pipes[0]
        if not settings["interactor"] and progress.output is None:
            given = progress.case.given
            progress.output = _exchange(given, reading, writing, settings["output_bytes"])
        save()
        following = progress.first
        try:
            ruling = _rule_on_pass(settings, progress)
            progress.ruling = progress.ruling or ruling
        except PassFollows as follows:
            following = progress.first if progress.ruling else follows.case
        silence(writing)
        while os.read(reading, _CHUNK_BYTES):
            pass  # A solution that is cut off would crash, whatever it has earned.
        shutil.rmtree(path.with_name(RECORDS), ignore_errors=True)
        progress.pipes, progress.case, progress.output = progress.pipes[1:], following, None
    assert progress.ruling, "CMS must start one process for each pass"
    return progress.ruling


def _rule_on_pass(settings: Settings, progress: _Progress) -> _Ruling:
    if (output := progress.output) is not None:
        is_too_long = len(output) > settings["output_bytes"]
        return _TOO_LONG if is_too_long else check(settings, progress.case, output)
    reading, writing = progress.pipes[0]
    sink = open(_lasting(os.dup(writing)), "wb")  # noqa: SIM115
    silence(writing)  # The solution's input must end when the interactor closes it.
    try:
        with open(reading, "rb", closefd=False) as source:
            return interact(settings, progress.case, (source, sink))
    finally:
        with contextlib.suppress(BrokenPipeError):
            sink.close()


def _exchange(given: bytes, reading: int, writing: int, most_bytes: int) -> bytes:
    """Gives a process its input while taking its output, until that ends or passes the limit."""
    rest, output = memoryview(given), bytearray()
    os.set_blocking(writing, False)
    while len(output) <= most_bytes:
        if not rest:
            silence(writing)
        readable, writable, _ = select.select([reading], [writing] * bool(rest), [])
        if readable:
            if not (chunk := os.read(reading, _CHUNK_BYTES)):
                break
            output += chunk
        if writable:
            try:
                rest = rest[os.write(writing, rest[:_CHUNK_BYTES]) :]
            except BrokenPipeError:
                rest = rest[:0]
    return bytes(output)
