"""Runs a problem's checker that is a built-in comparison."""

from __future__ import annotations

import hashlib
from fractions import Fraction
from pathlib import Path

from harness.portable.checker import Case, Settings
from harness.portable.comparisons import compare
from harness.portable.outcome import WrongAnswer
from harness.portable.streams import Text, casefolded


def check(tool: Settings, case: Case, output: bytes) -> tuple[Fraction, str]:
    """The tool's `other_answers` name a further right answer by the digest of its input."""
    fold = casefolded if tool["ignore_case"] else bytes
    answers = [Text(case.answer, fold)]
    others = tool["other_answers"]
    if others and (name := others.get(hashlib.sha256(case.given).hexdigest())):
        answers.append(Text(Path(case.folder, name), fold))
    for expected in answers:
        try:
            compare(tool["method"], Text(output, fold), expected, tool["options"])
            return Fraction(1), ""
        except WrongAnswer as wrong:
            message = str(wrong)
    return Fraction(0), message
