"""What the end of another tool's checker, interactor or validator means.

This repeats a part of `harness.checking.protocols`, and a test holds the two equal.
"""

from __future__ import annotations

import re
import signal
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from harness.authoring._outcome import JuryFault

_KATTIS_ACCEPTS, _KATTIS_REJECTS = 42, 43
_TESTLIB_POINTS = 7
_TESTLIB_REJECTS = (1, 2, 4, 8)
# Validators reject by `assert` or by failing to parse, so only these are surely their own bugs.
_BUG = re.compile(rb"^(Name|UnboundLocal|Attribute|Type|Import|ModuleNotFound)Error\b", re.M)
_TRACEBACK = re.compile(rb"^Traceback \(most recent call last", re.M)


def ruling(
    tool: Mapping[str, Any], ended: CompletedProcess[bytes], feedback: Path
) -> tuple[Fraction, str]:
    """A checker's or an interactor's share and message. Raises JuryFault if it gave none."""
    code, message, full = ended.returncode, words(ended.stderr), tool["full_score"]

    def text(name: str) -> str:
        return words((feedback / name).read_bytes()) if (feedback / name).exists() else ""

    if tool["protocol"] == "testlib":
        said = ended.stderr.decode(errors="replace").strip()
        # `_pc(n)` exits with n, which can be any verdict's code, so its words come first.
        if code >= 0 and (partial := re.search(r"(?m)^partially correct \((\d+)\)", said)):
            return _share(partial[1], full or "100"), message
        if code == _TESTLIB_POINTS and (points := re.search(r"(?m)^points (\S+)", said)):
            return _share(points[1], full), message
        if code == 0 or (code in _TESTLIB_REJECTS and not has_raised(ended)):
            return Fraction(code == 0), message
    elif tool["protocol"] == "cms":
        if code == 0:
            return _share(words(ended.stdout.partition(b"\n")[0]), "1"), message
    elif code in (_KATTIS_ACCEPTS, _KATTIS_REJECTS):
        message = text("judgemessage.txt") or text("teammessage.txt") or message
        for name, scale in (("score_multiplier.txt", "1"), ("score.txt", full)):
            if code == _KATTIS_ACCEPTS and (feedback / name).exists():
                return _share(text(name), scale), message
        return Fraction(code == _KATTIS_ACCEPTS), message
    raise JuryFault(f"{tool['name']} ended with {code}: {text('judgeerror.txt') or message}")


def rejection(tool: Mapping[str, Any], ended: CompletedProcess[bytes]) -> str | None:
    """Why a validator rejects its input, or None if it accepts. Raises JuryFault if it crashed."""
    code, message = ended.returncode, words(ended.stderr or ended.stdout)
    if (code < 0 and code != -signal.SIGABRT) or (code == 1 and _BUG.search(ended.stderr)):
        raise JuryFault(f"{tool['name']} ended with {code}: {message}")
    return None if code == (_KATTIS_ACCEPTS if tool["protocol"] == "kattis" else 0) else message


def has_raised(ended: CompletedProcess[bytes]) -> bool:
    """Python exits with 1 on an uncaught exception, as testlib does on a wrong answer."""
    return ended.returncode != 0 and _TRACEBACK.search(ended.stderr) is not None


def words(data: bytes) -> str:
    return data[:2000].decode(errors="replace").strip()


def _share(score: str, full_score: str | None) -> Fraction:
    if full_score is None:
        raise JuryFault(f"it gave the score {score}, and the config has no `full_score`")
    try:
        share = Fraction(score) / Fraction(full_score)
    except (ValueError, ZeroDivisionError):
        raise JuryFault(f"the score {score!r} is not a number") from None
    if not 0 <= share <= 1:
        raise JuryFault(f"the score {score} is not from 0 to {full_score}")
    return share
