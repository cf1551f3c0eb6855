"""Notices a config whose points do not add up to 100."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from harness.audit.auditor import Auditor
from harness.model.findings import Finding

_USUAL_TOTAL = 100


def unusual_total(auditor: Auditor) -> Iterator[Finding]:
    """A problem that is worth a single point is one to pass or fail, as in the ICPC."""
    worths = [subtask.points for subtask in auditor.problem.subtasks if subtask.points]
    total = sum(worths, Fraction())
    if auditor.problem.has_config and total != _USUAL_TOTAL and worths != [1]:
        yield Finding(
            "points-total",
            f"the points add up to {float(total):.12g}, not {_USUAL_TOTAL}",
            "Mend the subtasks' `points`. If that total is meant, add `ignore: [points-total]`.",
            auditor.config,
        )
