"""Reads what a testlib checker or interactor says on stderr, where it may also quote a submission.

The exit code is the ruling, and the words only supply the score that goes with it. Words that the
submission printed too may be an echo, so they never raise a score or turn a rejection into a fault.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path

REJECTS = (1, 2, 4, 8)  # wrong answer, presentation, extra output, early end
FAILED, HAS_POINTS = 3, 7
PC, POINTS, FRACTION = "partially correct", "points", "partial"
"""The words before the score of `_pc`, of `quitp`, and of a COCI checker."""
NUMBER = (
    r"[0-9]{1,400}/[1-9][0-9]{0,400}"
    r"|[+-]?(?=\.?[0-9])[0-9]{0,30}(?:\.[0-9]{0,400})?(?:[eE][+-]?[0-9]{1,3})?"
)
Printed = Callable[[], bytes]
"""Reads what the submission printed."""

_PC_BASES = (0, 50)  # `_pc(n)` exits with n, or with n + 50 in a build for TESTSYS
_STATED = re.compile(rf"({PC}) \(([0-9]{{1,9}})\)|({POINTS}|{FRACTION}) ({NUMBER})(?!\S)")
_UNCAUGHT = re.compile(
    r'^(?:Traceback \(most recent call last|Exception in thread "|Node\.js v)', re.M
)
_FRAME = re.compile(r'^(?:  File "[ -~]*?", line [0-9]+|(?:\t|    )at [ -~]*?:[0-9]+)', re.M)
_STARVED = re.compile(
    r"^(?:EOFError|ValueError|Unicode\w*Error|IndexError|StopIteration)\b"
    r'|" java\.\w+\.(?:NoSuchElement|NumberFormat|NullPointer)Exception',
    re.M,
)
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


def uses_pc(files: Iterable[tuple[str, Path]]) -> bool:
    """Whether a program can rule with `_pc`. Each of its files comes with its name."""
    own = (path.read_bytes() for name, path in files if not name.endswith("testlib.h"))
    return any(word in text for text in own for word in (b"_pc", b"_partially", PC.encode()))


def stated_score(
    code: int | None,
    stderr: str,
    scales: Mapping[str, Fraction | None],
    printed: Printed,
    *,
    is_whole: bool,
) -> tuple[str, Fraction | None] | None:
    """The score that goes with the exit code, and its scale, if the program stated one.

    `scales` has the full score for each of PC, POINTS and FRACTION that the program may use.
    Unless `stderr` `is_whole`, the program's own words may be in the missing part.
    """
    scores: dict[str, tuple[str, Fraction | None]] = {}
    opening_lines, is_quoted = [], _quotation_test(printed)
    for match in _STATED.finditer(stderr):
        label, score = filter(None, match.groups())
        codes = [(int(score) + base) % 256 for base in _PC_BASES] if label == PC else [HAS_POINTS]
        if label in scales and code in codes:
            scores[match[0]] = score, scales[label]
            if stderr[match.start() - 1 : match.start()] in ("", "\n"):
                opening_lines.append(match[0])
    if code in (*REJECTS, FAILED):
        return scores[opening_lines[0]] if opening_lines and not is_quoted(PC) else None
    own = [words for words in scores if not is_quoted(words)]
    if opening_lines and len(own) == len(scores):
        return scores[opening_lines[0]]
    # The submission may have printed the true score among others, and then gets the lowest.
    doubtful = [scores[words] for words in own or (scores if is_whole or code == 0 else ())]
    return min(doubtful, key=lambda one: Fraction(one[0]) / (one[1] or 1), default=None)


def states_several_scores(stderr: str) -> bool:
    return len(_STATED.findall(stderr)) > 1


def has_raised(code: int | None, stderr: str, printed: Printed) -> bool:
    """Whether it died of an exception, which in some languages exits as a wrong answer does."""
    marks = _UNCAUGHT.findall(stderr) if code == 1 else []
    return bool(marks) and not all(map(_quotation_test(printed), {*marks, *_FRAME.findall(stderr)}))


def has_starved(code: int | None, stderr: str) -> bool:
    """Whether it died of an exception that reading a missing or broken line raises."""
    return code == 1 and bool(_UNCAUGHT.search(stderr) and _STARVED.search(stderr))


def _quotation_test(printed: Printed) -> Callable[[str], bool]:
    """A function that says whether the submission printed some words.

    Only letters and digits count, in either case, since an echo may have the others changed.
    """

    def squeezed(text: bytes) -> bytes:
        return text.translate(None, _NOT_ALPHANUMERIC).lower()

    output = cache(lambda: squeezed(printed()))
    return lambda words: squeezed(words.encode()) in output()
