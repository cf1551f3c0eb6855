"""The `judging` block of a manifest: all that it takes to judge, besides tests and points.

The `Stored...` classes are the block's shape, which docs/formats.md describes. Users keep these
manifests, so a key, a default or an enum's value may be added but never changed. An attribute has
the name of the one in the problem that it stands for; `field(name=...)` gives another key.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from harness.checking.protocols import DMOJ_COMPARISONS
from harness.execution.task_types import unusual_type
from harness.judging.jury import Jury
from harness.judging.testset import TestSet
from harness.languages import Language
from harness.model.checkers import (
    Arguments,
    Arithmetic,
    Comparison,
    Points,
    Protocol,
    Spacing,
    Value,
)
from harness.model.errors import Place, Written
from harness.model.findings import Finding
from harness.model.limits import Limits, parse_duration_ms, parse_size_bytes
from harness.model.text import excerpt
from harness.portable.comparisons import METHODS
from harness.problem.assembly import Assembling, Assembly
from harness.problem.definition import (
    MAX_PASSES,
    MULTI_PASS,
    Blame,
    Combining,
    Command,
    FixedFiles,
    Group,
    Problem,
    PythonFile,
    Say,
    ScoredTest,
    Variant,
)

FILES_FOLDER = "judging"
"""Where a generated folder keeps the checker, the interactor and the graders."""
_DECIMAL = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d{1,9})?")
_FRACTION = re.compile(r"-?\d+(/[1-9]\d*)?")


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class StoredComparison(_Stored, frozen=True, tag="comparison"):
    method: str
    ignore_case: bool = False
    is_bytewise: bool = field(default=False, name="ascii_case")
    options: dict[str, str] = {}
    arithmetic: Arithmetic = Arithmetic.EXACT
    spacing: Spacing | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"there is no comparison '{self.method}'")
        for key, value in self.options.items():
            kind = METHODS[self.method].options.get(key, ())
            if not (value in kind if isinstance(kind, tuple) else _DECIMAL.fullmatch(value)):
                raise ValueError(f"{self.method} cannot take `{key}: {value}`")


class StoredFunction(_Stored, frozen=True, tag="function"):
    path: Path = field(name="file")


class StoredProgram(_Stored, frozen=True, tag="program"):
    path: Path = field(name="file")
    protocol: Protocol
    arguments: tuple[str, ...] = ()
    layout: tuple[str, ...] | None = None
    keywords: str = "{}"
    full_score: Fraction | None = None
    points: Points = Points.SHARE
    rules_failed_runs: bool = field(default=False, name="checks_failed_runs")
    processes: int = 1
    opens_fifos: bool = False


class StoredTools(_Stored, frozen=True):
    checker: StoredComparison | StoredFunction | StoredProgram | None
    interactor: StoredFunction | StoredProgram | None = None


class StoredMember(NamedTuple):
    name: str
    points: Fraction


class StoredGroup(_Stored, frozen=True):
    name: str
    members: tuple[StoredGroup | StoredMember, ...]
    max_score: Fraction
    combining: Combining = field(name="score")
    blame: Blame = field(name="verdict")
    failed_test_score: Fraction | None
    stops: bool = False
    last_only: bool = False
    passes_with_any: bool = False
    rounds: bool = True
    prize: Fraction | None = field(default=None, name="score_if_passed")
    program: StoredProgram | None = field(default=None, name="grader")
    subtask: str | None = None


class StoredBuild(_Stored, frozen=True):
    language: str | None = None
    standard: str = ""
    flags: tuple[str, ...] = ()
    files: tuple[tuple[str, Path], ...] = ()
    linked: tuple[str, ...] = ()
    prelude: str = ""
    is_unbuffered: bool = field(default=False, name="unbuffered")
    is_scripted: bool = field(default=False, name="scripted")


class StoredLanguage(_Stored, frozen=True):
    extensions: tuple[str, ...]
    standard: str
    flags: tuple[str, ...]
    online_judge: bool = True


class StoredWarning(_Stored, frozen=True):
    kind: str
    message: str


class StoredBuilding(_Stored, frozen=True):
    programs: dict[Path, StoredBuild] = {}
    additions: dict[str, StoredBuild] = field(default={}, name="solutions")
    languages: tuple[str, ...] = field(default=(), name="allowed_languages")
    constants: dict[str, str] = {}
    language_warnings: dict[str, StoredWarning] = {}


class StoredLimits(_Stored, frozen=True):
    time_ms: int
    memory_bytes: int
    output_bytes: int

    def __post_init__(self) -> None:
        parse_duration_ms(f"{self.time_ms}ms")
        for size_bytes in (self.memory_bytes, self.output_bytes):
            parse_size_bytes(f"{size_bytes}B")


class StoredFiles(_Stored, frozen=True):
    input: Path
    answer: Path | None


class StoredSubtask(_Stored, frozen=True):
    args: dict[str, Value] = {}
    tools: int | None = None
    requires_points: bool = True
    say: Say = field(default=Say.FIRST, name="verdict")


class StoredTest(_Stored, frozen=True):
    """`saved` are the files as a person saved them, if their trailing spaces may be data."""

    weight: Fraction | None = None
    tools: int | None = None
    saved: StoredFiles | None = None
    limits: StoredLimits | None = None


class StoredRules(_Stored, frozen=True):
    """`tools` start with the problem's own. A subtask or a test names others by their number."""

    title: str
    limits: StoredLimits
    jury_time_ms: int
    tools: tuple[StoredTools, ...]
    subtasks: dict[str, StoredSubtask]
    tests: dict[str, StoredTest] = {}
    tree: StoredGroup | None = field(default=None, name="groups")
    blame: Blame | None = field(default=None, name="verdict")
    time_factors: dict[str, Fraction] = {}
    source_limit_bytes: int | None = None
    input_name: str | None = None
    output_name: str | None = None
    allows_streams: bool = False
    graders: dict[str, tuple[Path, ...]] = {}
    assembling: StoredBuilding = field(default=StoredBuilding(), name="build")
    languages: dict[str, StoredLanguage] = {}
    task_type: str | None = field(default=None, name="type")
    passes: int = 1
    interactor_passes: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        users: list[StoredSubtask | StoredTest] = [*self.subtasks.values(), *self.tests.values()]
        if not {0, *(one.tools or 0 for one in users)} <= {*range(len(self.tools))}:
            raise ValueError("it names `tools` that it does not have")
        least, most = (2, MAX_PASSES) if self.task_type == MULTI_PASS else (1, 1)
        if not least <= self.passes <= most:
            raise ValueError("its `passes` do not fit its `type`")
        parse_duration_ms(f"{self.jury_time_ms}ms")


_STORED_AS: dict[type, type] = {
    Comparison: StoredComparison,
    PythonFile: StoredFunction,
    Command: StoredProgram,
    Variant: StoredTools,
    ScoredTest: StoredMember,
    Group: StoredGroup,
    Assembly: StoredBuild,
    Assembling: StoredBuilding,
    Finding: StoredWarning,
    Limits: StoredLimits,
    FixedFiles: StoredFiles,
}
_LOADED_AS = {stored: own for own, stored in _STORED_AS.items()}
_AS_IN_PROBLEM = (
    *("title", "limits", "jury_time_ms", "tree", "time_factors", "source_limit_bytes"),
    *("input_name", "output_name", "allows_streams", "graders", "assembling"),
    *("passes", "interactor_passes", "blame"),
)


def _converted(value: Any) -> Any:
    """A part of a problem as its stored class, or a stored one as the part of a problem."""
    if other := _STORED_AS.get(type(value)) or _LOADED_AS.get(type(value)):
        names = _STORED_AS.get(type(value), type(value)).__match_args__  # type: ignore[attr-defined]
        parts = {name: _converted(getattr(value, name)) for name in names}
        if isinstance(value, Comparison):
            parts["options"] = dict(value.options)
        elif isinstance(value, StoredComparison):
            parts["options"] = tuple(value.options.items())
        return other(**parts)
    if isinstance(value, Mapping):
        return {key: _converted(part) for key, part in value.items()}
    return tuple(map(_converted, value)) if isinstance(value, tuple) else value


def read_stored(data: object, kind: Any, path_of: Callable[[str], Path] = Path) -> Any:
    """JSON values as a `kind`, with every type checked. Raises ValueError."""

    def read(kind: type, value: object) -> object:
        if kind is object:
            return value
        if kind is Path and isinstance(value, str):
            return path_of(value)
        if kind is Fraction and isinstance(value, int | float) and abs(value) < math.inf:
            return Fraction(value).limit_denominator(10**9)
        if kind is Fraction and isinstance(value, str) and _FRACTION.fullmatch(value):
            return Fraction(value)
        raise ValueError(f"Expected a {kind.__name__.lower()}")

    try:
        return msgspec.convert(data, kind, dec_hook=read)
    except msgspec.ValidationError as error:
        raise ValueError(excerpt(str(error), 300)) from None


def arguments_for(tools: int | None) -> Arguments:
    """The key in `Problem.variants` of the stored tools of this number."""
    return (("tools", tools),) if tools else ()


def with_rules(problem: Problem, rules: StoredRules, languages: Sequence[Language]) -> Problem:
    """The problem under these rules, where these `languages` are known."""
    problem = replace(problem, **{key: _converted(getattr(rules, key)) for key in _AS_IN_PROBLEM})
    known = {one.name: one for one in languages}
    own = [replace(known.pop(n), **asdict(one)) for n, one in rules.languages.items() if n in known]
    variants = {arguments_for(number): _converted(one) for number, one in enumerate(rules.tools)}
    return replace(
        problem,
        checker=variants[()].checker,
        interactor=variants[()].interactor,
        variants=variants if len(variants) > 1 else {},
        task_type=Written(rules.task_type, Place(str(problem.source))) if rules.task_type else None,
        assembling=replace(
            problem.assembling, judge_languages=(*own, *known.values()) if own else ()
        ),
    )


def programs_of(problem: Problem) -> list[PythonFile | Command]:
    """The checkers, interactors and graders of groups that judging may run."""
    tools = [problem.checker, problem.interactor]
    tools += [tool for one in problem.variants.values() for tool in (one.checker, one.interactor)]
    tools += [group.program for group in problem.tree.groups()] if problem.tree else []
    return [tool for tool in dict.fromkeys(tools) if isinstance(tool, PythonFile | Command)]


def written_rules(jury: Jury, tests: TestSet) -> tuple[dict[str, object], dict[str, str]]:
    """The problem's rules as JSON, and the digests of the files that they need, by name."""
    rules = _rules_of(jury, tests)
    values: list[Path | Fraction] = []
    msgspec.to_builtins(rules, enc_hook=values.append)
    paths = {value for value in values if isinstance(value, Path)}
    paths |= {path for tool in programs_of(jury.problem) for path in _parts_of(tool, jury)}
    names = _names_in_folder(paths, jury)

    def text_of(value: Path | Fraction) -> str:
        return names[value] if isinstance(value, Path) else str(value)

    digests = {names[path]: jury.stored(path) for path in sorted(paths)}
    return msgspec.to_builtins(rules, enc_hook=text_of), digests


def _names_in_folder(paths: set[Path], jury: Jury) -> dict[Path, str]:
    """The author's files keep their layout. Those of the installation or the cache go by digest."""
    root, additions = jury.problem.root, jury.problem.assembling.additions.values()
    unpacked = {path for one in additions for _, path in one.files if not path.is_relative_to(root)}
    own = paths - unpacked - {DMOJ_COMPARISONS}
    top = os.path.commonpath([os.path.abspath(path) for path in (root, *own)])
    names = {path: os.path.relpath(path, top) for path in own}
    names |= {path: f"{jury.stored(path)[:12]}/{path.name}" for path in paths - own}
    return {path: f"{FILES_FOLDER}/{name}" for path, name in names.items()}


def _rules_of(jury: Jury, tests: TestSet) -> StoredRules:
    problem, mains = jury.problem, {tool.path for tool in programs_of(jury.problem)}
    usual = StoredTools(_converted(problem.checker), _converted(problem.interactor))
    variants = {key: one for key, one in problem.variants.items() if key}
    if variants and problem.checker != problem.variants[()].checker:  # as --checker replaces all
        variants = {key: replace(one, checker=problem.checker) for key, one in variants.items()}
    numbers: dict[Arguments | None, int] = {key: number for number, key in enumerate(variants, 1)}
    subtasks, unusual = {}, {}
    sees_spaces = isinstance(problem.checker, Comparison) and problem.checker.sees_trailing_spaces
    for subtask in problem.subtasks:
        tools = numbers.get(subtask.arguments)
        args = {} if tools else dict(subtask.arguments)
        subtasks[subtask.name] = StoredSubtask(args, tools, subtask.requires_points, subtask.say)
        for test in subtask.tests:
            made = tests.made.get(test.name)
            is_spaced = made and (
                made.files.spaced_input or (made.files.spaced_answer and sees_spaces)
            )
            own = StoredTest(
                None if test.weight == 1 else test.weight,
                None if test.arguments == subtask.arguments else numbers.get(test.arguments),
                _converted(test.source) if is_spaced and type(test.source) is FixedFiles else None,
                None if test.limits == problem.limits else _converted(test.limits),
            )
            if own != StoredTest():
                unusual[test.name] = own
    languages = {
        one.name: StoredLanguage(one.extensions, one.standard, one.flags, one.online_judge)
        for one in problem.assembling.judge_languages
        if one not in jury.languages
    }
    programs = {path: one for path, one in problem.assembling.programs.items() if path in mains}
    problem = replace(problem, assembling=replace(problem.assembling, programs=programs))
    return StoredRules(
        tools=(usual, *map(_converted, variants.values())),
        subtasks=subtasks,
        tests=unusual,
        languages=languages,
        task_type=unusual_type(problem),
        **{key: _converted(getattr(problem, key)) for key in _AS_IN_PROBLEM},
    )


def _parts_of(tool: PythonFile | Command, jury: Jury) -> Iterator[Path]:
    """The headers, modules and data files that a tool names."""
    if isinstance(tool, PythonFile) or tool.protocol is Protocol.DMOJ:
        if not jury.problem.is_untrusted:
            jury.needs(tool.path).require_all()
        yield from jury.needs(tool.path).files.values()
        return
    program = jury.tool(tool).program
    if jury.tool(tool).data:
        yield from jury.needs(tool.path).files.values()
    for name, _ in program.files:
        beside = os.path.relpath(name, os.path.dirname(program.main) or ".")
        path = Path(os.path.normpath(tool.path.parent / beside))
        if path.is_file() and not beside.startswith("harness/"):
            yield path
