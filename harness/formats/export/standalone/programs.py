"""Runs a problem's checker, validator or interactor that speaks another tool's protocol."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

from harness.authoring._outcome import Invalid, JuryFault

Tool = Mapping[str, Any]
"""A program in `folder`. `build` is a command to run there. In `run`, {} stands for the folder."""

_TESTLIB_POINTS = 7
_TESTLIB_REJECTS = (1, 2, 4, 8)
_KATTIS_ACCEPTS, _KATTIS_REJECTS = 42, 43


def run_validator(folder: str, tool: Tool, args: Mapping[str, Any], data: bytes) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ended = _run(folder, tool, args, [], cwd=scratch, input=data, stdout=subprocess.PIPE)
    if ended.returncode != (_KATTIS_ACCEPTS if tool["protocol"] == "kattis" else 0):
        raise Invalid(f"{tool['name']} says: {_words(ended.stderr or ended.stdout)}")


def check(
    folder: str, tool: Tool, args: Mapping[str, Any], files: tuple[bytes, bytes, bytes]
) -> tuple[Fraction, str]:
    words = {
        "testlib": ["input", "output", "answer"],
        "kattis": ["input", "answer", "./"],
        "cms": ["input", "answer", "output"],
    }[tool["protocol"]]
    with tempfile.TemporaryDirectory() as scratch:
        for index, name in enumerate(("input", "output", "answer")):
            Path(scratch, name).write_bytes(files[index])
        with open(Path(scratch, "output"), "rb") as output:
            ended = _run(
                folder, tool, args, words, cwd=scratch, stdin=output, stdout=subprocess.PIPE
            )
        return _ruling(tool, ended, Path(scratch))


def interact(
    folder: str,
    tool: Tool,
    args: Mapping[str, Any],
    files: tuple[bytes, bytes],
    pipes: tuple[IO[bytes], IO[bytes]],
) -> tuple[tuple[Fraction, str], bytes]:
    """The ruling, and the output that a testlib interactor has left for the checker."""
    is_kattis = tool["protocol"] == "kattis"
    words = ["input", "answer", "./"] if is_kattis else ["input", "output", "answer"]
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in (("input", files[0]), ("answer", files[1]), ("output", b"")):
            Path(scratch, name).write_bytes(content)
        ended = _run(
            folder,
            tool,
            args,
            words,
            cwd=scratch,
            stdin=pipes[0],
            stdout=pipes[1],
            restore_signals=False,  # writing to a solution that has ended must not kill it
        )
        return _ruling(tool, ended, Path(scratch)), Path(scratch, "output").read_bytes()


def _run(
    folder: str, tool: Tool, args: Mapping[str, Any], words: list[str], **options: Any
) -> subprocess.CompletedProcess[bytes]:
    home = _built(os.path.join(folder, tool["folder"]), tool)
    start = [sys.executable if word == "python3" else word for word in tool["run"]]
    start = [home + word[2:] if word.startswith("{}") else word for word in start]
    flags = [
        f"--{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in args.items()
    ]
    command = [*start, *words, *tool["arguments"], *flags]
    options["env"] = {**os.environ, "PYTHONPATH": folder}  # for `harness.authoring`
    return subprocess.run(command, stderr=subprocess.PIPE, timeout=tool["seconds"], **options)


def _built(home: str, tool: Tool) -> str:
    """The folder of the program as built: by the judge, or else here, once for this user."""
    if not tool["build"] or os.path.exists(os.path.join(home, "built")):
        return home
    shelf = Path(tempfile.gettempdir(), f"exported-programs-{os.getuid()}")
    shelf.mkdir(mode=0o700, exist_ok=True)
    if shelf.lstat().st_uid != os.getuid() or shelf.lstat().st_mode & 0o077:
        raise JuryFault(f"{shelf} is not private to this user")
    place = shelf / tool["digest"]
    if not place.exists():
        with tempfile.TemporaryDirectory(dir=shelf) as scratch:
            draft = shutil.copytree(home, Path(scratch, "draft"))
            draft.chmod(0o700)
            ended = subprocess.run(
                tool["build"], cwd=draft, stdin=subprocess.DEVNULL, capture_output=True
            )
            if ended.returncode:
                raise JuryFault(f"{tool['name']} does not compile: {_words(ended.stderr)}")
            try:
                draft.rename(place)
            except OSError:
                if not place.exists():  # another run may have built it meanwhile
                    raise
    return str(place)


def _ruling(
    tool: Tool, ended: subprocess.CompletedProcess[bytes], feedback: Path
) -> tuple[Fraction, str]:
    code, message, full = ended.returncode, _words(ended.stderr), tool["full_score"]

    def text(name: str) -> str:
        return _words((feedback / name).read_bytes()) if (feedback / name).exists() else ""

    if tool["protocol"] == "testlib":
        # `_pc(n)` exits with n, which can be any verdict's code, so its words come first.
        if code >= 0 and (partial := re.match(r"partially correct \((\d+)\)", message)):
            return _share(partial[1], full or "100"), message
        if code == _TESTLIB_POINTS and (points := re.match(r"points (\S+)", message)):
            return _share(points[1], full), message
        if code == 0 or code in _TESTLIB_REJECTS:
            return Fraction(code == 0), message
    elif tool["protocol"] == "cms":
        if code == 0:
            return _share(_words(ended.stdout.partition(b"\n")[0]), "1"), message
    elif code in (_KATTIS_ACCEPTS, _KATTIS_REJECTS):
        message = text("judgemessage.txt") or text("teammessage.txt") or message
        for name, scale in (("score_multiplier.txt", "1"), ("score.txt", full)):
            if code == _KATTIS_ACCEPTS and (feedback / name).exists():
                return _share(text(name), scale), message
        return Fraction(code == _KATTIS_ACCEPTS), message
    raise JuryFault(f"{tool['name']} ended with {code}: {text('judgeerror.txt') or message}")


def _share(score: str, full_score: str | None) -> Fraction:
    if full_score is None or not 0 <= (share := Fraction(score) / Fraction(full_score)) <= 1:
        raise JuryFault(f"the score {score} is not from 0 to the full score, {full_score}")
    return share


def _words(data: bytes) -> str:
    return data[:2000].decode(errors="replace").strip()
