"""Calls other tools' programs with a subtask's `args`, and turns what they rule into verdicts.

The protocols themselves are in `harness.portable.protocols`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from msgspec import Struct

from harness.model.checkers import Arguments
from harness.model.verdicts import Check, Verdict
from harness.portable import protocols
from harness.portable.outcome import JuryFault
from harness.portable.protocols import Points, Protocol, Reply
from harness.sandbox import Measurement

DMOJ_COMPARISONS = Path(__file__).absolute().parent / "dmoj" / "comparisons.py"
"""A DMOJ checker that is the built-in one which its keyword `comparison` names."""
_TESTLIB_OPTIONS = ("group", "testset")


class Call(Struct, frozen=True):
    """A program's arguments and standard input. It may start among copies of its own files.

    `files` are copied to where it starts, by name.
    """

    arguments: tuple[str, ...]
    stdin: Path | None = None
    among_own_files: bool = False
    files: Mapping[str, Path] = {}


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


def ruling(
    protocol: Protocol,
    reply: Reply[Measurement],
    full_score: Fraction | None,
    points: Points = Points.SHARE,
) -> Check:
    """What a checker or an interactor has ruled. `full_score` is the score that means AC."""
    try:
        is_accepted, share, message = protocols.ruling(protocol, reply, full_score, points)
    except JuryFault as fault:
        return Check(Verdict.JE, message=str(fault))
    passed = Verdict.AC if share >= 1 else Verdict.PARTIAL
    return Check(passed if is_accepted else Verdict.WA, share, message)
