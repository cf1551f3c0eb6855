"""How other tools' checkers, interactors and validators are called, and what they answer."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from harness.checking.runs import ending
from harness.model.results import Check, Verdict
from harness.model.rules import Arguments, Protocol
from harness.model.text import excerpt, printable
from harness.sandbox import Measurement

INTERACTOR_OUTPUT = "interactor.out"
"""The file in which a testlib interactor leaves its output for the checker."""
_SCORE = re.compile(
    r"[0-9]{1,400}/[1-9][0-9]{0,400}|-?[0-9]{0,30}\.?[0-9]{1,30}(?:[eE][+-]?[0-9]{1,3})?"
)
# An uncaught exception exits with 1 in these languages, as a wrong answer does.
_UNCAUGHT = re.compile(
    rb'^(Traceback \(most recent call last|Exception in thread "|Node\.js v)', re.M
)
# Validators reject by `assert` or by failing to parse, so only these are surely their own bugs.
_BUG = re.compile(rb"^(Name|UnboundLocal|Attribute|Type|Import|ModuleNotFound)Error\b", re.M)
_TESTLIB_POINTS, _TESTLIB_FAILED = 7, 3
_TESTLIB_REJECTS = (1, 2, 4, 8)  # wrong answer, presentation, extra output, early end
_KATTIS_ACCEPTS, _KATTIS_REJECTS = 42, 43


@dataclass(frozen=True)
class Call:
    """A program's arguments and standard input."""

    arguments: tuple[str, ...]
    stdin: Path | None = None


@dataclass(frozen=True)
class Reply:
    """A program that has ended. `read` gives the start of a file in its feedback folder."""

    run: Measurement
    stdout: bytes
    read: Callable[[str], bytes | None]

    def text(self, name: str) -> str:
        return _words(self.read(name) or b"")

    @property
    def stderr(self) -> str:
        return _words(self.run.stderr_head)


def flags(arguments: Arguments) -> tuple[str, ...]:
    """A subtask's `args` for a program: `--name=value`."""
    return tuple(
        f"--{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in arguments
    )


def checker_call(protocol: Protocol, given: Path, output: Path, answer: Path) -> Call:
    if protocol is Protocol.KATTIS:
        return Call((str(given), str(answer), "./"), stdin=output)
    files = (given, answer, output) if protocol is Protocol.CMS else (given, output, answer)
    return Call(tuple(map(str, files)))


def interactor_call(protocol: Protocol, given: Path, answer: Path) -> Call:
    if protocol is Protocol.KATTIS:
        return Call((str(given), str(answer), "./"))
    return Call((str(given), INTERACTOR_OUTPUT, str(answer)))


def accepting_codes(protocol: Protocol) -> tuple[int, ...]:
    """The exit codes after which an interactor's solution may still earn points."""
    if protocol is Protocol.KATTIS:
        return (_KATTIS_ACCEPTS,)
    return tuple(code for code in range(256) if code not in (*_TESTLIB_REJECTS, _TESTLIB_FAILED))


def ruling(protocol: Protocol, reply: Reply, full_score: Fraction | None) -> Check:
    """What a checker or an interactor has ruled. `full_score` is the score that means AC."""
    if protocol is Protocol.KATTIS:
        return _kattis_ruling(reply, full_score)
    if protocol is Protocol.TESTLIB:
        return _testlib_ruling(reply, full_score)
    if reply.run.exit_code != 0:
        return _fault(reply)
    return _scored(_words(reply.stdout), Fraction(1), reply.stderr)


def has_crashed(validator: Measurement) -> bool:
    """Whether a validator's end says nothing about its input."""
    if validator.signal is not None:
        return validator.signal != signal.SIGABRT
    return validator.exit_code == 1 and _BUG.search(validator.stderr_tail) is not None


def rejection(protocol: Protocol, reply: Reply) -> str | None:
    """Why a validator that ended by itself rejects its input, or None if it accepts."""
    if reply.run.exit_code == (_KATTIS_ACCEPTS if protocol is Protocol.KATTIS else 0):
        return None
    return reply.stderr or _words(reply.stdout) or ending(reply.run)


def _testlib_ruling(reply: Reply, full_score: Fraction | None) -> Check:
    code, message = reply.run.exit_code, reply.stderr
    # `_pc(n)` exits with n, which can be any verdict's code, so its words come first.
    if code is not None and (partial := re.match(r"partially correct \((\d+)\)", message)):
        return _scored(partial[1], full_score or Fraction(100), message)
    if code == _TESTLIB_POINTS and (points := re.match(r"points (\S+)", message)):
        return _scored(points[1], full_score, message)
    if code == 0 or (code in _TESTLIB_REJECTS and not _UNCAUGHT.search(reply.run.stderr_tail)):
        return Check.of_share(Fraction(code == 0), message)
    return _fault(reply)


def _kattis_ruling(reply: Reply, full_score: Fraction | None) -> Check:
    message = reply.text("judgemessage.txt") or reply.text("teammessage.txt")
    if reply.run.exit_code == _KATTIS_REJECTS:
        return Check(Verdict.WA, message=message or reply.stderr)
    if reply.run.exit_code != _KATTIS_ACCEPTS:
        error = reply.text("judgeerror.txt")
        return Check(Verdict.JE, message=error) if error else _fault(reply)
    if reply.read("score_multiplier.txt") is not None:
        return _scored(reply.text("score_multiplier.txt"), Fraction(1), message)
    if reply.read("score.txt") is not None:
        return _scored(reply.text("score.txt"), full_score, message)
    return Check.of_share(Fraction(1), message)


def _scored(score: str, full_score: Fraction | None, message: str) -> Check:
    if not _SCORE.fullmatch(score):
        return Check(Verdict.JE, message=f"its score '{excerpt(score)}' is not a number")
    if full_score is None:
        advice = "give the score that means a full pass as `full_score` beside its `run`"
        return Check(Verdict.JE, message=f"it gave the score {score}: {advice}")
    if not 0 <= (share := Fraction(score) / full_score) <= 1:
        return Check(Verdict.JE, message=f"its score {score} is not from 0 to {full_score}")
    return Check.of_share(share, message)


def _fault(reply: Reply) -> Check:
    return Check(Verdict.JE, message=f"{ending(reply.run)}\n{reply.stderr}".rstrip())


def _words(data: bytes) -> str:
    return printable(data[:2000].replace(b"\r\n", b"\n").strip(), keep_newlines=True)
