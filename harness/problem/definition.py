"""`Problem`: what every config and package format loads into."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from harness.model.errors import Place
from harness.model.limits import Limits
from harness.model.results import Finding, Verdict
from harness.model.rules import Arguments, Comparison, Protocol

if TYPE_CHECKING:
    from harness.spec import Spec

DEFAULT_JURY_TIME_MS = 20_000
MAX_TESTS = 100_000
RANDOM = "random"
"""The name of the built-in generator."""


@dataclass(frozen=True)
class PythonFile:
    """A file of an author's functions."""

    path: Path


@dataclass(frozen=True)
class Command:
    """A program of the problem's own, with its arguments."""

    path: Path
    arguments: tuple[str, ...] = ()
    protocol: Protocol = Protocol.TESTLIB
    full_score: Fraction | None = None


@dataclass(frozen=True)
class Recipe:
    """A generator's name and its `key=value` pairs, with one value a key, as written."""

    generator: str
    arguments: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return " ".join([self.generator, *(f"{key}={value}" for key, value in self.arguments)])


@dataclass(frozen=True)
class FixedFiles:
    """A test that a person wrote."""

    input: Path
    answer: Path | None


@dataclass(frozen=True)
class Test:
    """A test that has yet to be made. `name` is `SUBTASK/TEST`; `recipe` is for people."""

    __test__ = False  # not one of pytest's

    name: str
    source: Recipe | Command | FixedFiles
    recipe: str | None = None
    seed: int | None = None
    place: Place = field(default_factory=Place)


class Scoring(StrEnum):
    MIN = "min"
    SUM = "sum"


@dataclass(frozen=True)
class Subtask:
    """`tests` are its own. `includes` is transitive. `spec` has the problem's constraints too."""

    name: str
    points: Fraction
    tests: tuple[Test, ...]
    scoring: Scoring = Scoring.MIN
    includes: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    spec: Spec | None = None
    validators: tuple[PythonFile | Command, ...] = ()
    arguments: Arguments = ()


@dataclass(frozen=True)
class Expectation:
    """The verdicts allowed on one subtask, or on the whole problem if `subtask` is None."""

    subtask: str | None
    allowed: tuple[Verdict, ...]


@dataclass(frozen=True)
class Solution:
    """A solution that `verify` runs."""

    path: Path
    expectations: tuple[Expectation, ...]


@dataclass(frozen=True)
class Problem:
    """`source` is what the user named; `root` is the folder that its files lie in."""

    name: str
    title: str
    source: Path
    root: Path
    limits: Limits
    subtasks: tuple[Subtask, ...]
    time_factors: Mapping[str, Fraction] = field(default_factory=dict)
    jury_time_ms: int = DEFAULT_JURY_TIME_MS
    spec: Spec | None = None
    checker: Comparison | PythonFile | Command | None = field(default_factory=Comparison)
    interactor: PythonFile | Command | None = None
    validators: tuple[PythonFile | Command, ...] = ()
    generators: PythonFile | None = None
    reference: Path | None = None
    brute: Path | None = None
    solutions: tuple[Solution, ...] = ()
    graders: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)
    input_name: str | None = None
    output_name: str | None = None
    statement: Path | None = None
    seed: int = 0
    random_version: int = 1
    findings: tuple[Finding, ...] = ()

    def shown(self, path: Path) -> str:
        """A file of the problem, as its author would name it."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)
