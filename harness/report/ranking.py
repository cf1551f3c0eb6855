"""Orders submissions for a scoreboard."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from harness.model.results import Submission


def ranked(submissions: Iterable[Submission]) -> list[tuple[int, Submission]]:
    """Best first, each with its rank. Equal scores share a rank, the accepted first."""
    rows: list[tuple[int, Submission]] = []
    for place, submission in enumerate(sorted(submissions, key=_standing), 1):
        is_tie = bool(rows) and rows[-1][1].score == submission.score
        rows.append((rows[-1][0] if is_tie else place, submission))
    return rows


def _standing(submission: Submission) -> tuple[Fraction, bool]:
    return -submission.score, submission.verdict != "AC"


def first_failure(submission: Submission) -> str:
    """The name of the test that gave the submission its verdict, if one did."""
    return next((test.name for test in submission.tests if test.verdict.is_failure), "")
