"""How other tools' checkers, interactors and validators are called, and what they answer."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from harness.checking.runs import ending
from harness.model.frozen import frozen
from harness.model.rules import Arguments, Points, Protocol, snapped
from harness.model.text import excerpt, printable
from harness.model.verdicts import Check, Verdict
from harness.sandbox import Measurement

INTERACTOR_OUTPUT = "interactor.out"
"""The file in which a testlib interactor leaves its output for the checker."""
DMOJ_COMPARISONS = Path(__file__).absolute().parent / "dmoj" / "comparisons.py"
"""A DMOJ checker that is the built-in one which its keyword `comparison` names."""
Layout = tuple[str, ...] | None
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
}
_POINTS_LINE = re.compile(r"(?m)^points (\S+)")
_ROUNDING = Fraction(1, 10**5)
_SCORE = re.compile(
    r"[0-9]{1,400}/[1-9][0-9]{0,400}|[+-]?(?=\.?\d)[0-9]{0,30}\.?[0-9]{0,30}(?:[eE][+-]?[0-9]{1,3})?"
)
# An uncaught exception exits with 1 in these languages, as a wrong answer does.
_UNCAUGHT = re.compile(
    rb'^(Traceback \(most recent call last|Exception in thread "|Node\.js v)', re.M
)
# Validators reject by `assert` or by failing to parse, so only these are surely their own bugs.
_BUG = re.compile(rb"^(Name|UnboundLocal|Attribute|Type|Import|ModuleNotFound)Error\b", re.M)
_TESTLIB_OPTIONS = ("group", "testset")
_TESTLIB_POINTS, _TESTLIB_FAILED = 7, 3
_TESTLIB_REJECTS = (1, 2, 4, 8)  # wrong answer, presentation, extra output, early end
_KATTIS_ACCEPTS, _KATTIS_REJECTS = 42, 43
_CMS_MESSAGES = {
    "translate:success": "the output is right",
    "translate:partial": "the output is partly right",
    "translate:wrong": "the output is wrong",
}


@frozen
class Call:
    """A program's arguments and standard input. It may start among copies of its own files."""

    arguments: tuple[str, ...]
    stdin: Path | None = None
    among_own_files: bool = False


@frozen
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


def flags(arguments: Arguments, protocol: Protocol | None = None) -> tuple[str, ...]:
    """A subtask's `args` for a program: `--name=value`, or two words where testlib wants them."""
    words: list[str] = []
    for name, value in arguments:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        is_split = protocol is Protocol.TESTLIB and name in _TESTLIB_OPTIONS
        words += [f"--{name}", text] if is_split else [f"--{name}={text}"]
    return tuple(words)


def taken_by(source: bytes, arguments: Arguments) -> Arguments:
    """Those `args` that a checker or an interactor can be given.

    testlib.h takes a further argument for a report's file, and fails on more. Only its newer
    versions know the options, so they go to a checker that reads them.
    """
    if not re.search(rb"#\s*include[^\n]*testlib\.h", source):
        return arguments
    asks = re.search(rb"\bchecker\s*\.\s*(group|testset)\b", source)
    return tuple(pair for pair in arguments if asks and pair[0] in _TESTLIB_OPTIONS)


def checker_call(
    protocol: Protocol,
    given: Path,
    output: Path,
    answer: Path,
    layout: Layout = None,
    folder: Path = Path(),
) -> Call:
    """`folder` is where the program starts. It is named in full, as a script may leave it."""
    layout = _CHECKER_LAYOUTS.get(protocol, _TESTLIB_LAYOUT) if layout is None else layout
    words = _laid_out(layout, input=given, output=output, answer=answer, folder=folder)
    return Call(words, output if protocol is Protocol.KATTIS else None)


def interactor_call(
    protocol: Protocol, given: Path, answer: Path, layout: Layout = None, folder: Path = Path()
) -> Call:
    layout = _INTERACTOR_LAYOUTS.get(protocol, _TESTLIB_LAYOUT) if layout is None else layout
    output = folder / INTERACTOR_OUTPUT
    return Call(_laid_out(layout, input=given, output=output, answer=answer, folder=folder))


def _laid_out(layout: tuple[str, ...], **paths: Path) -> tuple[str, ...]:
    marks = re.compile(rf"\{{({'|'.join(paths)})\}}")
    return tuple(marks.sub(lambda mark: str(paths[mark[1]]), word) for word in layout)


def accepting_codes(protocol: Protocol) -> tuple[int, ...]:
    """The exit codes after which an interactor's solution may still earn points."""
    if protocol in (Protocol.KATTIS, Protocol.DMOJ):
        return (_KATTIS_ACCEPTS,)
    return tuple(code for code in range(256) if code not in (*_TESTLIB_REJECTS, _TESTLIB_FAILED))


def ruling(
    protocol: Protocol, reply: Reply, full_score: Fraction | None, points: Points = Points.SHARE
) -> Check:
    """What a checker or an interactor has ruled. `full_score` is the score that means AC."""
    if protocol is Protocol.KATTIS:
        return _kattis_ruling(reply, full_score, points)
    if protocol is Protocol.TESTLIB:
        return _testlib_ruling(reply, full_score, points)
    if protocol is Protocol.DMOJ:
        return _function_ruling(reply, points)
    if protocol is not Protocol.CMS:
        return _bridged_ruling(protocol, reply, full_score, points)
    if reply.run.exit_code != 0:
        return _fault(reply)
    share = _words(reply.stdout.partition(b"\n")[0])
    return _scored(share, Fraction(1), _CMS_MESSAGES.get(reply.stderr, reply.stderr), Points.SHARE)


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


def _testlib_ruling(reply: Reply, full_score: Fraction | None, points: Points) -> Check:
    code, message = reply.run.exit_code, reply.stderr
    # A checker may have written to stderr before it rules.
    ending = f"{message}\n{reply.run.stderr_tail.decode(errors='replace')}"
    # `_pc(n)` exits with n, which can be any verdict's code, so its words come first.
    if code is not None and (partial := re.search(r"(?m)^partially correct \((\d+)\)", ending)):
        is_own_scale = full_score and points is Points.SHARE
        return _scored(partial[1], full_score if is_own_scale else Fraction(100), message, points)
    if code == _TESTLIB_POINTS and (score := _POINTS_LINE.search(ending)):
        return _scored(score[1], full_score, message, points)
    return _plain_ruling(reply, _TESTLIB_REJECTS, message)


def _plain_ruling(reply: Reply, rejects: tuple[int, ...], message: str) -> Check:
    code = reply.run.exit_code
    if code == 0 or (code in rejects and not _UNCAUGHT.search(reply.run.stderr_tail)):
        return Check.of_share(Fraction(code == 0), message)
    return _fault(reply)


def _kattis_ruling(reply: Reply, full_score: Fraction | None, points: Points) -> Check:
    message = reply.text("judgemessage.txt") or reply.text("teammessage.txt")
    if reply.run.exit_code == _KATTIS_REJECTS:
        return Check(Verdict.WA, message=message or reply.stderr)
    if reply.run.exit_code != _KATTIS_ACCEPTS:
        error = reply.text("judgeerror.txt")
        return Check(Verdict.JE, message=error) if error else _fault(reply)
    if reply.read("score.txt") is None and points is Points.DEMANDED:
        return Check(Verdict.JE, message="it accepted the output, and wrote no score.txt")
    if reply.read("score_multiplier.txt") is not None:
        return _scored(reply.text("score_multiplier.txt"), Fraction(1), message, points)
    if reply.read("score.txt") is not None:
        return _scored(reply.text("score.txt"), full_score, message, points)
    return Check.of_share(Fraction(1), message)


def _function_ruling(reply: Reply, points: Points) -> Check:
    """The answer of `harness.checking.dmoj.runner`. A failed test can have points too."""
    if reply.run.exit_code not in (_KATTIS_ACCEPTS, _KATTIS_REJECTS):
        return _kattis_ruling(reply, None, points)
    check = _scored(reply.text("share.txt"), Fraction(1), reply.text("judgemessage.txt"), points)
    if reply.run.exit_code == _KATTIS_ACCEPTS or check.verdict is Verdict.JE:
        return check
    is_partial = points is Points.SHARE and check.verdict is Verdict.PARTIAL
    return check if is_partial else replace(check, verdict=Verdict.WA)


def _bridged_ruling(
    protocol: Protocol, reply: Reply, full_score: Fraction | None, points: Points
) -> Check:
    code, message = reply.run.exit_code, _words(reply.stdout) or reply.stderr
    points = Points.IGNORED if full_score == 0 else points
    if protocol is Protocol.DMOJ_TESTLIB:
        ending = f"{reply.stderr}\n{reply.run.stderr_tail.decode(errors='replace')}"
        if code == _TESTLIB_POINTS and (part := re.search(r"(?m)^partial (\d+/\d+)", ending)):
            return _scored(part[1], Fraction(1), message, points)
        if code == _TESTLIB_POINTS and (score := _POINTS_LINE.search(ending)):
            return _scored(score[1], full_score, message, points)
        return _plain_ruling(reply, (1, 2), message)
    if protocol is Protocol.DMOJ_PEG and code in (0, 1):
        # Two lines in a row that are numbers are a score and the full score.
        for pair in pairwise(line.strip() for line in message.split("\n")):
            if all(map(_SCORE.fullmatch, pair)) and min(map(Fraction, pair)) > 0:
                return _scored(pair[0], Fraction(pair[1]), message, points)
    return _plain_ruling(reply, (1,), message)


def _scored(score: str, full_score: Fraction | None, message: str, points: Points) -> Check:
    if points is Points.IGNORED:
        return Check.of_share(Fraction(1), message)
    if points is Points.REFUSED:
        return Check(Verdict.JE, message="it gave a score, and this test only passes or fails")
    if not _SCORE.fullmatch(score):
        return Check(Verdict.JE, message=f"its score '{excerpt(score)}' is not a number")
    if full_score is None:
        advice = "give the score that means a full pass as `full_score` beside its `run`"
        return Check(Verdict.JE, message=f"it gave the score {score}: {advice}")
    share = Fraction(score) / full_score
    if points is not Points.SHARE and abs(snapped(share) - share) * full_score <= _ROUNDING:
        share = snapped(share)
    if share < 0 or (share > 1 and points not in (Points.OPEN, Points.DEMANDED)):
        return Check(Verdict.JE, message=f"its score {score} is not from 0 to {full_score}")
    if points is Points.SHARE:
        return Check.of_share(share, message)
    return Check(Verdict.AC if share >= 1 else Verdict.PARTIAL, share, message)


def _fault(reply: Reply) -> Check:
    return Check(Verdict.JE, message=f"{ending(reply.run)}\n{reply.stderr}".rstrip())


def _words(data: bytes) -> str:
    return printable(data[:2000].replace(b"\r\n", b"\n").strip(), keep_newlines=True)
