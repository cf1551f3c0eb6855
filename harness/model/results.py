"""What judging returns. Fields are the keys of the JSON, but for those with `repr=False`."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from harness.model.checkers import Comparison
from harness.model.counterexample import Search
from harness.model.findings import SKIPPED_SOLUTION, SKIPPED_VALIDATOR, Finding
from harness.model.verdicts import Difference, Verdict

SAMPLE_NAMES = ("sample", "samples", "example", "examples")
"""Those of the subtask whose tests contestants may see, if it has no points."""


@dataclass(frozen=True)
class TestResult:
    """One submission on one test.

    The files, and the end of `stderr` where the message lacks it, are set for the first failure of
    each subtask. `worker` names the machine of a cluster that made the run. `subtasks` are those
    that the test counts in, and `comparison` is the built-in checker that found the `difference`.
    """

    __test__ = False  # not one of pytest's

    name: str
    verdict: Verdict
    share: Fraction = Fraction(0)
    cpu_ms: int = 0
    wall_ms: int = 0
    memory_kib: int = 0
    output_bytes: int = 0
    message: str = ""
    recipe: str | None = None
    difference: Difference | None = None
    input_file: Path | None = None
    output_file: Path | None = None
    answer_file: Path | None = None
    transcript_file: Path | None = None
    drawing_file: Path | None = None
    input_bytes: int = 0
    stderr: str = ""
    worker: str | None = None
    subtasks: tuple[str, ...] = field(default=(), repr=False)
    comparison: Comparison | None = field(default=None, repr=False)


@dataclass(frozen=True)
class SubtaskResult:
    """One submission on one subtask, with the most time and memory that a test of it took."""

    name: str
    verdict: Verdict
    score: Fraction | None
    max_score: Fraction
    cpu_ms: int = 0
    memory_kib: int = 0
    message: str = ""
    failed_test: str | None = None


@dataclass(frozen=True)
class Submission:
    """One source on a whole problem.

    One that could not be graded, being SKIPPED or having a JE, has no `score`, nor have its
    subtasks. Only `verify` sets `as_expected`, and leaves it None for a solution that it had to
    skip. `surprises` says how an expectation was missed. `shrink` is the command that shrinks the
    first failing test, where `judge` can offer one. `stress` is `verify`'s comparison of a right
    solution with the brute force. `files` pairs the name of each of its own sources, the main one
    first, with the copy in the cache that was judged.
    """

    source: str
    language: str | None
    verdict: Verdict
    score: Fraction | None
    max_score: Fraction
    message: str
    time_limit_ms: int
    subtasks: tuple[SubtaskResult, ...]
    tests: tuple[TestResult, ...]
    as_expected: bool | None = None
    surprises: tuple[str, ...] = ()
    shrink: str | None = None
    stress: Search | None = None
    files: tuple[tuple[str, Path], ...] = field(default=(), repr=False, compare=False)

    @property
    def first_failures(self) -> list[TestResult]:
        """The tests on which a subtask first failed."""
        names = {subtask.failed_test for subtask in self.subtasks}
        return [test for test in self.tests if test.name in names]


@dataclass(frozen=True)
class Catch:
    """A test on which a solution fails, and the subtasks that the test counts in."""

    source: str
    test: str
    verdict: Verdict
    subtasks: tuple[str, ...]
    recipe: str | None = None


@dataclass(frozen=True)
class Timing:
    """A run's CPU time, divided by its language's time factor."""

    source: str
    test: str
    time_ms: int


@dataclass(frozen=True)
class Audit:
    """What `verify` learned beside its findings.

    `catches` has every failure with `all_tests`, and otherwise those up to each subtask's end. A
    time limit separates the solutions if it lies from `slowest_right` to below `fastest_slow`,
    which may take longer than was seen. `stopped_by` is `budget` or `interrupt` where one of them
    left something `undone`. `least_limit` and `most_limit` are like `slowest_right` and
    `fastest_slow`, for every expectation that forbids or needs a TLE, met or not.
    `proposed_limit_ms` is a round limit between those two.
    """

    catches: tuple[Catch, ...] = ()
    all_tests: bool = False
    slowest_right: Timing | None = None
    fastest_slow: Timing | None = None
    undone: tuple[str, ...] = ()
    stopped_by: str | None = None
    proposed_limit_ms: int | None = None
    least_limit: Timing | None = field(default=None, repr=False)
    most_limit: Timing | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Judgement:
    """Submissions on one problem. `reused_runs` of the `runs` came from the cache.

    Only `verify` sets `audit`.
    """

    problem: str
    title: str
    time_limit_ms: int
    memory_limit_kib: int
    submissions: tuple[Submission, ...]
    findings: tuple[Finding, ...] = ()
    runs: int = 0
    reused_runs: int = 0
    audit: Audit | None = None

    @property
    def not_run(self) -> tuple[str, ...]:
        """A message for each solution and validator that this machine could not run."""
        kinds = (SKIPPED_SOLUTION, SKIPPED_VALIDATOR)
        skipped = [one for one in self.submissions if one.verdict is Verdict.SKIPPED]
        return (
            *(finding.message for finding in self.findings if finding.kind in kinds),
            *(f"skipped the solution {one.source}: {one.message}" for one in skipped),
        )
