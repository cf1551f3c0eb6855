"""How other tools' checkers, interactors and validators are called, and what they answer."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Generic, NamedTuple, NoReturn, TypeVar

from harness.portable import feedback, testlib
from harness.portable.endings import Ended, ending
from harness.portable.outcome import JuryFault
from harness.portable.text import excerpt, printable, whole_characters


class Protocol(str, Enum):
    """How another tool's checker, validator or interactor is called, and how it answers."""

    TESTLIB = "testlib"
    KATTIS = "kattis"
    CMS = "cms"
    DMOJ = "dmoj"
    """A Python file with a function `check`, or with a class `Grader` that interacts."""
    DMOJ_PLAIN = "dmoj-default"
    DMOJ_TESTLIB = "dmoj-testlib"
    DMOJ_PEG = "dmoj-peg"

    __str__ = str.__str__


class Points(str, Enum):
    """What a score means that a checker or an interactor gives to an output that it accepts."""

    SHARE = "share"
    """From 0, which is WA, to the full score."""
    BOUNDED = "bounded"
    """From 0 to the full score, and the test is passed even at 0."""
    OPEN = "open"
    """As BOUNDED, and it may exceed the full score."""
    DEMANDED = "demanded"
    """As OPEN, and giving none is a fault."""
    IGNORED = "ignored"
    REFUSED = "refused"
    """The test has no score, so that giving one is a fault."""

    __str__ = str.__str__


INTERACTOR_OUTPUT = "interactor.out"
"""The file in which a testlib interactor leaves its output for the checker."""
_TESTLIB_LAYOUT = ("{input}", "{output}", "{answer}")
_CHECKER_LAYOUTS = {
    Protocol.KATTIS: ("{input}", "{answer}", "{folder}/"),
    Protocol.CMS: ("{input}", "{answer}", "{output}"),
    Protocol.DMOJ: ("{input}", "{answer}", "{output}"),
    Protocol.DMOJ_PEG: ("{answer}", "{output}", "{input}"),
}
_INTERACTOR_LAYOUTS = {
    Protocol.KATTIS: ("{input}", "{answer}", "{folder}/"),
    Protocol.DMOJ: ("{input}", "{answer}", "-"),
    Protocol.CMS: ("/dev/fd/3", "/dev/fd/4"),
}
_ROUNDING = Fraction(1, 10**5)
_SCORE = re.compile(testlib.NUMBER)
# Validators reject by `assert` or by failing to parse, so only these are surely their own bugs.
_BUG = re.compile(rb"^(Name|UnboundLocal|Attribute|Type|Import|ModuleNotFound)Error\b", re.M)
_CMS_MESSAGES = {
    "translate:success": "the output is right",
    "translate:partial": "the output is partly right",
    "translate:wrong": "the output is wrong",
}


_Run = TypeVar("_Run", bound=Ended, covariant=True)


@dataclass(frozen=True)
class Reply(Generic[_Run]):
    """A program that has ended. `read` gives the start of a file in its feedback folder.

    `printed` gives the submission's output, which a checker or an interactor may have repeated.
    """

    run: _Run
    stdout: bytes
    read: Callable[[str], bytes | None]
    printed: Callable[[], bytes] = bytes
    uses_pc: bool = True

    def text(self, name: str) -> str:
        return _words(self.read(name) or b"")

    @property
    def stderr(self) -> str:
        return _words(self.run.stderr_head)

    @property
    def kept_stderr(self) -> str:
        """The program's stderr. Of a long one, the sandbox keeps only the start and the end."""
        parts = dict.fromkeys((self.run.stderr_head, self.run.stderr_tail))
        return b"...\n...".join(parts).decode(errors="replace")


class Ruling(NamedTuple):
    """What a checker or an interactor has decided. A test that it fails may still have points."""

    is_accepted: bool
    share: Fraction
    message: str

    @staticmethod
    def of_share(share: Fraction, message: str) -> Ruling:
        return Ruling(share > 0, share, message)


def checker_arguments(
    protocol: Protocol,
    files: tuple[Path, Path, Path],
    folder: Path,
    layout: tuple[str, ...] | None = None,
) -> tuple[str, ...]:
    """`files` are the input, the output and the answer. A Kattis checker gets the output on stdin.

    `folder` is where the program starts. It is named in full, as a script may leave it.
    `layout` replaces the protocol's own order of arguments.
    """
    layout = _CHECKER_LAYOUTS.get(protocol, _TESTLIB_LAYOUT) if layout is None else layout
    return _laid_out(layout, input=files[0], output=files[1], answer=files[2], folder=folder)


def interactor_arguments(
    protocol: Protocol,
    files: tuple[Path, Path],
    folder: Path,
    layout: tuple[str, ...] | None = None,
) -> tuple[str, ...]:
    """As `checker_arguments`, where `files` are the input and the answer."""
    layout = _INTERACTOR_LAYOUTS.get(protocol, _TESTLIB_LAYOUT) if layout is None else layout
    output = folder / INTERACTOR_OUTPUT
    return _laid_out(layout, input=files[0], output=output, answer=files[1], folder=folder)


def _laid_out(layout: tuple[str, ...], **paths: Path) -> tuple[str, ...]:
    marks = re.compile(rf"\{{({'|'.join(paths)})\}}")
    return tuple(marks.sub(lambda mark: str(paths[mark[1]]), word) for word in layout)


def accepting_codes(protocol: Protocol, *, uses_pc: bool) -> tuple[int, ...]:
    """The exit codes after which an interactor's solution may still earn points."""
    if protocol in (Protocol.KATTIS, Protocol.DMOJ):
        return (feedback.ACCEPTS,)
    failing = () if uses_pc else (*testlib.REJECTS, testlib.FAILED)  # `_pc(n)` exits with n
    return tuple(code for code in range(256) if code not in failing)


def ruling(
    protocol: Protocol,
    reply: Reply[Ended],
    full_score: Fraction | None,
    points: Points = Points.SHARE,
) -> Ruling:
    """Raises JuryFault if the program gave no ruling. `full_score` is the score that means AC."""
    if protocol is Protocol.KATTIS:
        return _kattis_ruling(reply, full_score, points)
    if protocol is Protocol.TESTLIB:
        return _testlib_ruling(reply, full_score, points)
    if protocol is Protocol.DMOJ:
        return _function_ruling(reply, points)
    if protocol is not Protocol.CMS:
        return _bridged_ruling(protocol, reply, full_score, points)
    if reply.run.exit_code != 0:
        _fail(reply)
    share = _words(reply.stdout.partition(b"\n")[0])
    shown, _, for_jury = (part.strip() for part in reply.stderr.partition("\nADMIN_MESSAGE:"))
    return _scored(share, Fraction(1), for_jury or _CMS_MESSAGES.get(shown, shown), Points.SHARE)


def has_crashed(validator: Ended) -> bool:
    """Whether a validator's end says nothing about its input."""
    if validator.signal is not None:
        return validator.signal != signal.SIGABRT
    return validator.exit_code == 1 and _BUG.search(validator.stderr_tail) is not None


def rejection(protocol: Protocol, reply: Reply[Ended]) -> str | None:
    """Why a validator that ended by itself rejects its input, or None if it accepts."""
    if reply.run.exit_code == (feedback.ACCEPTS if protocol is Protocol.KATTIS else 0):
        return None
    return reply.stderr or _words(reply.stdout) or ending(reply.run)


def _testlib_ruling(reply: Reply[Ended], full_score: Fraction | None, points: Points) -> Ruling:
    scales = {testlib.POINTS: full_score}
    if reply.uses_pc:
        scales[testlib.PC] = full_score if full_score and points is Points.SHARE else Fraction(100)
    if stated := _stated_score(reply, scales):
        return _scored(*stated, reply.stderr, points)
    if testlib.has_raised(reply.run.exit_code, reply.kept_stderr, reply.printed):
        _fail(reply)
    return _plain_ruling(reply, testlib.REJECTS, reply.stderr)


def _stated_score(
    reply: Reply[Ended], scales: dict[str, Fraction | None]
) -> tuple[str, Fraction | None] | None:
    code, is_whole = reply.run.exit_code, reply.run.stderr_head == reply.run.stderr_tail
    return testlib.stated_score(code, reply.kept_stderr, scales, reply.printed, is_whole=is_whole)


def _plain_ruling(reply: Reply[Ended], rejects: tuple[int, ...], message: str) -> Ruling:
    code = reply.run.exit_code
    if code not in (0, *rejects):
        _fail(reply)
    return Ruling.of_share(Fraction(code == 0), message)


def _kattis_ruling(reply: Reply[Ended], full_score: Fraction | None, points: Points) -> Ruling:
    is_accepted = _kattis_accepts(reply)
    message = reply.text(feedback.JUDGE_MESSAGE) or reply.text("teammessage.txt")
    score, multiplier = feedback.SCORE, feedback.MULTIPLIER
    has_score, has_multiplier = (reply.read(name) is not None for name in (score, multiplier))
    if has_score and has_multiplier:
        raise JuryFault(f"it wrote both {score} and {multiplier}")
    if not is_accepted:
        # In a config a share of 0 is a rejection, so the two may come together.
        if has_score or (has_multiplier and points is not Points.SHARE):
            name = score if has_score else multiplier
            raise JuryFault(f"it rejected the output, and wrote {name}")
        return Ruling.of_share(Fraction(0), message or reply.stderr)
    if has_score:
        return _scored(reply.text(score), full_score, message, points)
    if points is Points.DEMANDED:
        raise JuryFault(f"it accepted the output, and wrote no {score}")
    if has_multiplier:
        bounded = Points.BOUNDED if points is Points.OPEN else points
        return _scored(reply.text(multiplier), Fraction(1), message, bounded)
    return Ruling.of_share(Fraction(1), message)


def _kattis_accepts(reply: Reply[Ended]) -> bool:
    if reply.run.exit_code not in (feedback.ACCEPTS, feedback.REJECTS):
        if error := reply.text(feedback.JUDGE_ERROR):
            raise JuryFault(error)
        _fail(reply)
    return reply.run.exit_code == feedback.ACCEPTS


def _function_ruling(reply: Reply[Ended], points: Points) -> Ruling:
    """The answer of `harness.checking.dmoj.runner`. A failed test can have points too."""
    is_accepted, message = _kattis_accepts(reply), reply.text(feedback.JUDGE_MESSAGE)
    scored = _scored(reply.text("share.txt"), Fraction(1), message, points)
    is_partial = points is Points.SHARE and 0 < scored.share < 1
    return scored if is_accepted or is_partial else scored._replace(is_accepted=False)


def _bridged_ruling(
    protocol: Protocol, reply: Reply[Ended], full_score: Fraction | None, points: Points
) -> Ruling:
    code, message = reply.run.exit_code, _words(reply.stdout) or reply.stderr
    # DMOJ takes a package's exit code 1 for a wrong answer, whatever caused it.
    if points is Points.SHARE and testlib.has_raised(code, reply.kept_stderr, reply.printed):
        _fail(reply)
    points = Points.IGNORED if full_score == 0 else points
    if protocol is Protocol.DMOJ_TESTLIB:
        scales = {testlib.FRACTION: Fraction(1), testlib.POINTS: full_score}
        if stated := _stated_score(reply, scales):
            return _scored(*stated, message, points)
        return _plain_ruling(reply, (1, 2), message)
    if protocol is Protocol.DMOJ_PEG and code in (0, 1) and (pair := _peg_score(reply)):
        return _scored(pair[0], Fraction(pair[1]), message, points)
    return _plain_ruling(reply, (1,), message)


def _peg_score(reply: Reply[Ended]) -> tuple[str, str] | None:
    """The score and the full score: the first two lines of stdout in a row that are numbers.

    A checker may repeat the submission's output, so a pair that the submission also printed is in
    doubt. Such a pair cannot turn a rejection into points, and in an acceptance the lowest pair
    counts. A pair that opens stdout is in doubt only if it opens the submission's output too.
    """
    lines = [line.strip() for line in reply.stdout.decode("latin-1").split("\n")]
    pairs = [
        pair
        for pair in zip(lines, lines[1:])
        if all(map(_SCORE.fullmatch, pair)) and min(map(Fraction, pair)) > 0
    ]
    printed = reply.printed().lstrip() if pairs else b""

    def is_own(pair: tuple[str, str]) -> bool:
        echo = re.compile(rb"%b\s+%b" % tuple(re.escape(one.encode()) for one in pair))
        return not (echo.match(printed) if [*pair] == lines[:2] else echo.search(printed))

    doubtful = pairs if reply.run.exit_code == 0 else []
    lowest = min(doubtful, key=lambda pair: Fraction(pair[0]) / Fraction(pair[1]), default=None)
    return next(filter(is_own, pairs), lowest)


def _scored(score: str, full_score: Fraction | None, message: str, points: Points) -> Ruling:
    if points is Points.IGNORED:
        return Ruling.of_share(Fraction(1), message)
    if points is Points.REFUSED:
        raise JuryFault("it gave a score, and this test only passes or fails")
    if not _SCORE.fullmatch(score):
        raise JuryFault(f"its score '{excerpt(score)}' is not a number")
    if full_score is None:
        advice = "give the score that means a full pass as `full_score` beside its `run`"
        raise JuryFault(f"it gave the score {score}: {advice}")
    share = Fraction(score) / full_score
    if points is not Points.SHARE and abs(snapped(share) - share) * full_score <= _ROUNDING:
        share = snapped(share)
    if share < 0 or (share > 1 and points not in (Points.OPEN, Points.DEMANDED)):
        raise JuryFault(f"its score {score} is not from 0 to {full_score}")
    return Ruling(share > 0 or points is not Points.SHARE, share, message)


def snapped(number: Fraction) -> Fraction:
    """The simple fraction that a number written with six or more decimals stands for, if any."""
    simple = number.limit_denominator(1000)
    return simple if abs(simple - number) <= Fraction(1, 10**6) and simple else number


def _fail(reply: Reply[Ended]) -> NoReturn:
    raise JuryFault(f"{ending(reply.run)}\n{reply.stderr}".rstrip())


def _words(data: bytes) -> str:
    start = whole_characters(data, 0, 2000)
    return printable(start.replace(b"\r\n", b"\n").strip(), keep_newlines=True)
