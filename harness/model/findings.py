"""What a setter is warned of."""

from __future__ import annotations

from dataclasses import dataclass

SKIPPED_SOLUTION = "skipped-solution"
SKIPPED_VALIDATOR = "skipped-validator"
IGNORABLE = (
    *("unreached-limit", "never-tight", "fixed-root", "unbounded-variable", "duplicate-tests"),
    *("repeated-recipe", "one-answer", "nondeterministic-generator", "ignored-seed"),
    *("no-validation", "lax-validator", "lax-checker", "checker-crash", "rejected-answer"),
    *("unlisted-solution", "thin-margin", "points-total"),
)
"""The kinds that a config's `ignore` may name."""


@dataclass(frozen=True)
class Finding:
    """Something about a problem that its setter should look at, and what to do about it.

    `kind` never changes between releases. `recipe` is a line to add to the `subtask`'s tests.
    """

    kind: str
    message: str
    advice: str = ""
    file: str | None = None
    line: int | None = None
    subtask: str | None = None
    recipe: str | None = None
