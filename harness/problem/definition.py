"""`Problem`: what every config and package format loads into."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from harness.model.checkers import Arguments, Comparison, Points, Protocol
from harness.model.errors import ConfigError, Place, Written
from harness.model.findings import Finding
from harness.model.limits import Limits
from harness.model.verdicts import Verdict
from harness.problem.assembly import Assembling

if TYPE_CHECKING:
    from harness.spec import Spec

DEFAULT_JURY_TIME_MS = 20_000
MAX_TESTS = 100_000
RANDOM = "random"
"""The name of the built-in generator."""
MULTI_PASS, OUTPUT_ONLY = "multi-pass", "output-only"
"""The task types that a config or a package must name, since nothing implies them."""
MAX_PASSES = 1000
MAX_PROCESSES = 32
"""Of one solution, where a manager talks with several."""
SEED_MARK = "{seed}"
"""Stands for the seed among a generator program's arguments."""


class PythonFile(Struct, frozen=True):
    """A file of an author's functions."""

    path: Path


class Command(Struct, frozen=True):
    """A program of the problem's own, with its arguments.

    Of a checker or an interactor: `layout` replaces its protocol's arguments, and has `{input}`,
    `{output}` and `{answer}` for the files. `keywords` is a JSON object for a DMOJ function.
    Of CMS's manager: it talks with this many `processes` of a solution, each of which
    `opens_fifos` or else uses stdin and stdout.
    Of a generator: it writes its input to the file `output_name` if it has one, and with
    `prints_answer` its stderr is the answer.
    """

    path: Path
    arguments: tuple[str, ...] = ()
    protocol: Protocol = Protocol.TESTLIB
    full_score: Fraction | None = None
    points: Points = Points.SHARE
    layout: tuple[str, ...] | None = None
    keywords: str = "{}"
    rules_failed_runs: bool = False
    processes: int = 1
    opens_fifos: bool = False
    stdin: Path | None = None
    output_name: str | None = None
    prints_answer: bool = False


class Recipe(Struct, frozen=True):
    """A generator's name and its `key=value` pairs, with one value a key, as written."""

    generator: str
    arguments: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return " ".join([self.generator, *(f"{key}={value}" for key, value in self.arguments)])


class FixedFiles(Struct, frozen=True):
    """A test that a person wrote."""

    input: Path
    answer: Path | None


class Form(StrEnum):
    """How a test's files are mended. All but BINARY get LF line ends."""

    TIDY = "tidy"
    """Trailing spaces go, unless they prove to be data. A generator's input stays as it is."""
    SPACED = "spaced"
    """The spacing of files stays. A generator's input is tidied."""
    LINES = "lines"
    """The spacing of files stays, and their last line gets its newline."""
    BINARY = "binary"


class Test(Struct, frozen=True):
    """A test that has yet to be made. `name` is `SUBTASK/TEST`; `recipe` is for people.

    `weight` is its part in a `sum`. `arguments` replace its subtask's. `answer` is the saved one
    of a generated input. Its own `limits` are within the problem's. It is `shared` with the
    subtasks in which it counts though they neither own nor include it.
    """

    __test__ = False  # not one of pytest's

    name: str
    source: Recipe | Command | FixedFiles
    recipe: str | None = None
    seed: int | None = None
    place: Place = Place()
    weight: Fraction = Fraction(1)
    arguments: Arguments | None = None
    answer: Path | None = None
    form: Form = Form.TIDY
    limits: Limits | None = None
    shared: tuple[str, ...] = ()
    origin: Command | None = None  # what a package says that its saved input was made by

    @property
    def is_final(self) -> bool:
        """Whether its files are finished test data, which is judged with and not tidied."""
        return self.form is not Form.TIDY


class Scoring(StrEnum):
    MIN = "min"
    SUM = "sum"


class Say(StrEnum):
    """A subtask's part in the verdict of a solution with no points, under a problem's `blame`."""

    FIRST = "first"
    WORST = "worst"
    """All its tests run, and it names the worst failure."""
    FINAL = "final"
    """If it fails, the later subtasks have no say."""
    IGNORED = "ignored"


class Subtask(Struct, frozen=True):
    """`tests` are its own. `includes` is transitive. `spec` has the problem's constraints too.

    Without `requires_points`, it is enough to pass each test of the subtasks that it `requires`.
    One that `is_absent` was left out of a generated folder, and cannot be judged.
    """

    name: str
    points: Fraction
    tests: tuple[Test, ...]
    scoring: Scoring = Scoring.MIN
    includes: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    spec: Spec | None = None
    validators: tuple[PythonFile | Command, ...] = ()
    arguments: Arguments = ()
    requires_points: bool = True
    is_absent: bool = False
    say: Say = Say.FIRST


class Combining(StrEnum):
    """How a group's score follows from its members'."""

    SUM = "sum"
    MEAN = "avg"
    MIN = "min"
    MAX = "max"
    PRODUCT = "product"

    def of(self, scores: Sequence[Fraction]) -> Fraction:
        if not scores:
            return Fraction(0)
        if self is Combining.PRODUCT:
            return math.prod(scores, start=Fraction(1))
        if self in (Combining.MIN, Combining.MAX):
            return min(scores) if self is Combining.MIN else max(scores)
        return sum(scores, Fraction()) / (len(scores) if self is Combining.MEAN else 1)


class Blame(StrEnum):
    """Which of its members' failures is a group's verdict."""

    WORST = "worst"
    FIRST = "first"
    NONE = "none"


class ScoredTest(Struct, frozen=True):
    """A test in a group. It scores its checker's share of these `points`."""

    name: str
    points: Fraction


class Group(Struct, frozen=True):
    """Tests and further groups that score together. The root of a problem's tree is named "".

    With `stops`, the members after a failed one do not count. With `last_only`, only the last
    that counts does. Without a `failed_test_score`, a failed test keeps what its checker gave it,
    and the members that it stops score 0. A `prize` replaces the combined score, and a `program`
    gives both score and verdict. With `rounds`, a score of 33.333333 becomes exactly 100/3. A group
    that is a `subtask` gives that subtask its score.
    """

    name: str
    members: tuple[Group | ScoredTest, ...]
    max_score: Fraction
    combining: Combining = Combining.SUM
    blame: Blame = Blame.WORST
    stops: bool = False
    last_only: bool = False
    passes_with_any: bool = False
    failed_test_score: Fraction | None = Fraction(0)
    prize: Fraction | None = None
    program: Command | None = None
    rounds: bool = True
    subtask: str | None = None

    def groups(self) -> Iterator[Group]:
        """This group and all below it."""
        yield self
        for member in self.members:
            if isinstance(member, Group):
                yield from member.groups()

    def tests(self) -> Iterator[str]:
        """The names of the tests in it, at any depth."""
        for member in self.members:
            yield from member.tests() if isinstance(member, Group) else (member.name,)


class Expectation(Struct, frozen=True):
    """What is asked of a solution on a `subtask`, on some `tests`, or else on the whole problem.

    Each verdict must be `permitted`, one must be `required`, and one test's message must contain
    `message`. `score` has the least and the most for the `group` or subtask of that name, or for
    the problem. `overall` are the verdicts allowed at the root of the problem's tree. An empty
    field asks nothing.

    A `label` names a rule, such as `wrong_answer`, and its misses are then reported test by test.
    With `is_right`, the rule is one for correct solutions, whatever points they get.
    """

    label: str = ""
    subtask: str | None = None
    tests: frozenset[str] | None = None
    permitted: tuple[Verdict, ...] = ()
    required: tuple[Verdict, ...] = ()
    message: str = ""
    score: tuple[Fraction, Fraction] | None = None
    group: str | None = None
    overall: tuple[Verdict, ...] = ()
    is_below_full: bool = False
    is_right: bool = False

    @staticmethod
    def of(subtask: str | None, allowed: tuple[Verdict, ...]) -> Expectation:
        """No failure but the `allowed` ones, and one of them unless AC is allowed too."""
        if Verdict.AC in allowed:
            return Expectation(subtask=subtask, permitted=allowed)
        return Expectation(subtask=subtask, permitted=(Verdict.AC, *allowed), required=allowed)

    @property
    def allowed(self) -> tuple[Verdict, ...]:
        """The verdicts that the author names for the solution. A rule names AC, or none."""
        if self.label:
            return (Verdict.AC,) if self.is_right else ()
        return self.required or self.permitted

    @property
    def needs_all_tests(self) -> bool:
        """Whether it speaks of each test, also of those after a subtask's first failure."""
        return bool(self.label and (self.permitted or self.required or self.message))

    def covers(self, test: str, subtasks: Collection[str]) -> bool:
        """Whether it speaks of a test that counts in these subtasks."""
        return self.subtask in (None, *subtasks) and (self.tests is None or test in self.tests)

    def permits(self, verdict: Verdict) -> bool:
        return verdict in (self.permitted or self.overall or Verdict)


class Solution(Struct, frozen=True):
    """A solution that `verify` runs."""

    path: Path
    expectations: tuple[Expectation, ...]


class Variant(Struct, frozen=True):
    """The tools that one set of `args` stands for, in place of the problem's own."""

    checker: Comparison | Command | None
    interactor: Command | None = None
    validators: tuple[Command, ...] = ()


class Probe(Struct, frozen=True):
    """An input that the validators must reject, or an `output` for the checker to rule on."""

    files: FixedFiles
    output: Path | None
    is_right: bool
    arguments: Arguments = ()


class Timed(Struct, frozen=True):
    """A solution that must be in time on these tests, or on all."""

    path: Path
    tests: frozenset[str] | None = None


class Timing(Struct, frozen=True):
    """A time limit that has yet to be found: `factor` times the slowest run, in whole steps.

    `skipped` says why each further solution cannot be run.
    """

    runs: tuple[Timed, ...]
    factor: Fraction
    step_ms: int
    skipped: tuple[str, ...] = ()


class Problem(Struct, frozen=True):
    """`source` is what the user named; `root` is the folder that its files lie in.

    Its score is the sum of its subtasks', unless it has a `tree` of groups. A `blame` chooses among
    the subtasks' failures if there are no points, and makes all points AC. If it `trusts_answers`,
    the reference only writes those that are missing. `variants` are the tools of tests that have
    their own, by the tests' `arguments`; the problem's usual ones are then under `()`. One that
    `has_config` is described by a file that `--keep` may add to and that advice may point to. One
    that `is_untrusted` is somebody else's: its programs need the sandbox and take no file from
    beyond their `home_of`. One that `is_plain` is a folder of tests with
    no rules of its own. If it `allows_streams`, stdin and stdout may stand in for its named files.
    """

    name: str
    title: str
    source: Path
    root: Path
    limits: Limits
    subtasks: tuple[Subtask, ...]
    time_factors: Mapping[str, Fraction] = {}
    jury_time_ms: int = DEFAULT_JURY_TIME_MS
    spec: Spec | None = None
    checker: Comparison | PythonFile | Command | None = Comparison()
    interactor: PythonFile | Command | None = None
    validators: tuple[PythonFile | Command, ...] = ()
    generators: PythonFile | None = None
    has_repair: bool = False  # among its generators
    reference: Path | None = None
    brute: Path | None = None
    solutions: tuple[Solution, ...] = ()
    graders: Mapping[str, tuple[Path, ...]] = {}
    input_name: str | None = None
    output_name: str | None = None
    statements: Mapping[str, Path] = {}  # Markdown or PDF, by language; the first is the main one
    seed: int = 0
    random_version: int = 1
    shares_tests: bool = False
    ignored_warnings: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()
    drawer: PythonFile | None = None
    tree: Group | None = None
    blame: Blame | None = None
    variants: Mapping[Arguments, Variant] = {}
    assembling: Assembling = Assembling()
    probes: tuple[Probe, ...] = ()
    timing: Timing | None = None
    source_limit_bytes: int | None = None
    trusts_answers: bool = False
    is_untrusted: bool = False
    task_type: Written | None = None
    passes: int = 1  # the most runs of a solution on one test
    interactor_passes: tuple[int, ...] = ()  # those in which a testlib interactor talks, if not all
    has_config: bool = False
    is_plain: bool = False
    allows_streams: bool = False

    @property
    def tools(self) -> tuple[PythonFile | Command, ...]:
        """Its checker, interactor and validators that are files, the subtasks' too."""
        further = (one for subtask in self.subtasks for one in subtask.validators)
        tools = self.checker, self.interactor, *self.validators, *further
        return tuple(tool for tool in tools if isinstance(tool, PythonFile | Command))

    @property
    def is_package(self) -> bool:
        """Whether it is read from another judge's files, so that nothing is written into it."""
        return self.is_untrusted and not self.has_config

    def home_of(self, path: Path) -> Path:
        """The folder whose files a program may take. An imported one has `checkers/NAME/`, say."""
        if self.is_untrusted and self.has_config and path.parent.is_relative_to(self.root):
            return self.root.joinpath(*path.parent.relative_to(self.root).parts[:2])
        return self.root

    def shown(self, path: Path) -> str:
        """A file of the problem, as its author would name it."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)


def with_seed(words: tuple[str, ...], seed: int) -> tuple[str, ...]:
    """A generator program's arguments for one seed."""
    return tuple(word.replace(SEED_MARK, str(seed)) for word in words)


def check_test_count(count: int, place: Place) -> None:
    if count > MAX_TESTS:
        raise ConfigError(f"a problem may have at most {MAX_TESTS:,} tests", place)
