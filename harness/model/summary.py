"""A problem in outline, as `list` and `load_problem` give it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class SubtaskSummary:
    """`tests` counts included ones too."""

    name: str
    points: Fraction
    tests: int


@dataclass(frozen=True)
class ProblemSummary:
    """`path` is the config, folder or zip. `solutions` are those that `verify` runs."""

    name: str
    title: str
    path: Path
    bundled: bool
    time_limit_ms: int
    memory_limit_kib: int
    tests: int
    subtasks: tuple[SubtaskSummary, ...]
    solutions: tuple[Path, ...]
