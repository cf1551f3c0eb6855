"""Builds and runs a problem's checker, validator or interactor that is a program.

In its settings, `build` is a command to run in `folder`, {} in `run` stands for that folder, and
`args` has its last arguments, by subtask.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os
import select
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import IO, Any, NamedTuple

from harness.portable import feedback, one_process, protocols, testlib
from harness.portable.checker import Case, Pipes, Settings
from harness.portable.endings import ending
from harness.portable.outcome import AnotherPass, Invalid, JuryFault
from harness.portable.protocols import Protocol, Reply
from harness.portable.text import excerpt

DATA_FOLDER = "harness-data"
"""Among a program's files, those that it finds in its current folder."""
_OURS = "harness-"


class _Run(NamedTuple):
    """An `Ended`, with the whole of its stderr as both the start and the end."""

    exit_code: int | None
    signal: int | None
    stderr_head: bytes
    stderr_tail: bytes


def validate(tool: Settings, case: Case, data: bytes) -> None:
    """Raises Invalid if the program rejects the input."""
    with tempfile.TemporaryDirectory() as scratch:
        reply = _run(tool, case, (), scratch, input=data, stdout=subprocess.PIPE)
    if protocols.has_crashed(reply.run):
        raise JuryFault(f"{tool['name']}: {ending(reply.run)}\n{reply.stderr}")
    if (reason := protocols.rejection(Protocol(tool["protocol"]), reply)) is not None:
        raise Invalid(f"{tool['name']} says: {reason}")


def check(tool: Settings, case: Case, output: bytes) -> tuple[Fraction, str]:
    with tempfile.TemporaryDirectory() as scratch:
        given, got, answer = _written(scratch, input=case.given, output=output, answer=case.answer)
        protocol = Protocol(tool["protocol"])
        words = protocols.checker_arguments(protocol, (given, got, answer), Path(scratch))
        with open(got, "rb") as stdin:
            reply = _run(tool, case, words, scratch, stdin=stdin, stdout=subprocess.PIPE)
        _take_next_pass(protocol, reply, scratch)
        return _ruling(tool, reply, output)


def interact(tool: Settings, case: Case, pipes: Pipes) -> tuple[Fraction, str, bytes]:
    """The ruling, and the output that a testlib interactor has left for the checker."""
    printed = bytearray()
    protocol = Protocol(tool["protocol"])
    # Only testlib states a score among words that may quote the solution.
    is_testlib = protocol is Protocol.TESTLIB
    records = is_testlib and not tool.get("one_process")
    source = _recorded(pipes[0], printed) if records else contextlib.nullcontext(pipes[0])
    with tempfile.TemporaryDirectory() as scratch, source as heard:
        given, answer = _written(scratch, input=case.given, answer=case.answer)
        words = protocols.interactor_arguments(protocol, (given, answer), Path(scratch))
        # SIGPIPE stays ignored: writing to a solution that has ended must not kill it.
        reply = _run(
            tool, case, words, scratch, stdin=heard, stdout=pipes[1], restore_signals=False
        )
        # The solution may have crashed, which only the judge knows, and a fault would hide that.
        if testlib.has_starved(reply.run.exit_code, reply.kept_stderr) and _has_ended(heard):
            return Fraction(0), "the solution's output ended early", b""
        _take_next_pass(protocol, reply, scratch)
        if not records and testlib.states_several_scores(reply.kept_stderr):
            printed += reply.run.stderr_head  # Any of them may be an echo.
        share, message = _ruling(tool, reply, bytes(printed))
        return share, message, reply.read(protocols.INTERACTOR_OUTPUT) or b""


def _take_next_pass(protocol: Protocol, reply: Reply[_Run], scratch: str) -> None:
    """Raises AnotherPass if a Kattis program has asked for one."""
    given = reply.read(feedback.NEXT_PASS) if protocol is Protocol.KATTIS else None
    if given is None:
        return
    if reply.run.exit_code != feedback.ACCEPTS:
        raise JuryFault(f"it did not accept the output, and wrote {feedback.NEXT_PASS}")
    files = filter(Path.is_file, Path(scratch).rglob("*"))
    kept = {str(file.relative_to(scratch)): file.read_bytes() for file in files}
    ours = (feedback.NEXT_PASS, *(name for name in kept if name.startswith(_OURS)))
    raise AnotherPass(given, {name: kept[name] for name in kept if name not in ours})


def _ruling(tool: Settings, reply: Reply[_Run], printed: bytes) -> tuple[Fraction, str]:
    reply = dataclasses.replace(reply, printed=lambda: printed, uses_pc=tool["uses_pc"])
    full_score = Fraction(tool["full_score"]) if tool["full_score"] else None
    try:
        ruling = protocols.ruling(Protocol(tool["protocol"]), reply, full_score)
    except JuryFault as fault:
        raise JuryFault(f"{tool['name']}: {fault}") from None
    return ruling.share, ruling.message


def _has_ended(pipe: IO[bytes]) -> bool:
    return bool(select.select([pipe], [], [], 0)[0]) and not os.read(pipe.fileno(), 1)


@contextlib.contextmanager
def _recorded(pipe: IO[bytes], record: bytearray) -> Iterator[IO[bytes]]:
    """A pipe that gives what `pipe` does, once that has been added to `record`."""

    def copy(source: int, sink: int) -> None:
        with contextlib.suppress(BrokenPipeError), open(sink, "wb") as writer:
            while chunk := os.read(source, 1 << 16):
                record.extend(chunk)
                writer.write(chunk)
                writer.flush()
        os.close(source)

    reading, writing = os.pipe()
    threading.Thread(target=copy, args=(os.dup(pipe.fileno()), writing), daemon=True).start()
    with open(reading, "rb") as reader:
        yield reader


def _written(scratch: str, **contents: bytes) -> list[Path]:
    for name, content in contents.items():
        Path(scratch, _OURS + name).write_bytes(content)
    return [Path(scratch, _OURS + name) for name in contents]


def _run(
    tool: Settings, case: Case, words: Sequence[str], scratch: str, **options: Any
) -> Reply[_Run]:
    """Runs the program in `scratch`, with `words` as its first arguments."""

    def read(name: str) -> bytes | None:
        return Path(scratch, name).read_bytes() if Path(scratch, name).exists() else None

    built = _built(os.path.join(case.folder, tool["folder"]), tool)
    data = Path(built, DATA_FOLDER)
    for file in filter(Path.is_file, data.rglob("*")):
        copy = Path(scratch, file.relative_to(data))
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    for name, content in case.history.kept.items():
        Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
        Path(scratch, name).write_bytes(content)
    start = [sys.executable if word == "python3" else word for word in tool["run"]]
    start = [built + word[2:] if word.startswith("{}") else word for word in start]
    command = [*start, *words, *tool["args"][case.subtask]]
    options["env"] = {**os.environ, "PYTHONPATH": case.folder}  # for `harness.authoring`
    if tool.get("one_process"):
        record = Path(case.folder, one_process.RECORDS, tool["folder"])
        streams = options["stdin"], options["stdout"]
        ended = one_process.run(command, record, scratch, streams, options["env"])
    else:
        ended = subprocess.run(
            command, cwd=scratch, stderr=subprocess.PIPE, timeout=tool["seconds"], **options
        )
    code, signal = (None, -ended.returncode) if ended.returncode < 0 else (ended.returncode, None)
    return Reply(_Run(code, signal, ended.stderr, ended.stderr), ended.stdout or b"", read)


def _built(source: str, tool: Settings) -> str:
    """The folder of the program as built: by the judge, or else here, once for this user."""
    if not tool["build"] or os.path.exists(os.path.join(source, "built")):
        return source
    cache = Path(tempfile.gettempdir(), f"exported-programs-{os.getuid()}")
    cache.mkdir(mode=0o700, exist_ok=True)
    if cache.lstat().st_uid != os.getuid() or cache.lstat().st_mode & 0o077:
        raise JuryFault(f"{cache} is not private to this user")
    place = cache / tool["digest"]
    if not place.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = shutil.copytree(source, Path(scratch, "draft"))
            draft.chmod(0o700)
            ended = subprocess.run(
                tool["build"], cwd=draft, stdin=subprocess.DEVNULL, capture_output=True
            )
            if ended.returncode:
                raise JuryFault(f"{tool['name']} does not compile: {excerpt(ended.stderr, 2000)}")
            try:
                draft.rename(place)
            except OSError:
                if not place.exists():  # another run may have built it meanwhile
                    raise
    return str(place)
