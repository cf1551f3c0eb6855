"""What an export target reads and fills: the problem with its tests, and the package's files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NoReturn

import yaml
from msgspec import Struct
from msgspec.structs import replace

from harness.execution.scheduler import Scheduler
from harness.execution.task_types import unusual_type
from harness.judging.jury import Jury
from harness.judging.testset import TestSet
from harness.model.checkers import Comparison
from harness.model.errors import ConfigError, Place
from harness.model.limits import MIB
from harness.problem.definition import Problem, Scoring, Subtask, Test
from harness.statement.samples import sample_subtask


class Filed(Struct, frozen=True):
    """A solution's file in the problem, and its path in the package."""

    source: str
    path: str


class Slot(Struct, frozen=True):
    """A problem's place in its contest. The judge knows it by its `code`, which names its folder.

    It has `points` only if the contest sets those of any problem.
    """

    label: str
    code: str
    aliases: tuple[str, ...] = ()
    points: Fraction | None = None


@dataclass(kw_only=True)
class Contents:
    """What goes into the user's folder: digests and links' relative targets, by their paths."""

    files: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    executable: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


@dataclass
class Package(Contents):
    """A problem with its tests made, workers to try things on, and the files added so far.

    If its judge imports a zip, that is the file `zip_name`, which holds all the others. If it
    has no use for the subtasks' points, passing is worth `whole_points`.
    """

    jury: Jury
    tests: TestSet
    scheduler: Scheduler
    slot: Slot | None = None
    solutions: list[Filed] = field(default_factory=list)
    zip_name: str | None = None
    whole_points: Fraction | None = None

    @cached_property
    def problem(self) -> Problem:
        """Without the tests that `auto` left out."""
        return replace(self.jury.problem, subtasks=self.tests.plan.subtasks)

    def tests_of(self, subtask: Subtask) -> list[Test]:
        """Every test that counts in the subtask, in config order."""
        return self.tests.plan.tests_of(subtask)

    def digests_of(self, test: Test) -> tuple[str, str]:
        """The input and the answer, which is empty if the test has none."""
        files = self.tests.made[test.name].files
        return files.input, files.answer or self.jury.store.add_bytes(b"")

    def add_file(self, name: str, source: Path) -> None:
        self.files[name] = self.jury.stored(source)

    def add_text(self, name: str, text: str) -> None:
        self.files[name] = self.jury.store.add_bytes(text.encode())

    def add_yaml(self, name: str, content: Mapping[str, object]) -> None:
        self.add_text(name, yaml_text(content))

    def add_folder(self, folder: str, files: Mapping[str, str]) -> None:
        self.files |= {posixpath.join(folder, name): digest for name, digest in files.items()}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def yaml_text(content: object) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, width=1000)


def refuse(problem: Problem, key: str, reason: str) -> NoReturn:
    """Stops the export, since leaving out the config's `key` could change a verdict or a score."""
    file = problem.source.name if problem.source.is_dir() else problem.shown(problem.source)
    place = Place(file, key=key)
    raise ConfigError(f"cannot be exported: {reason}", place)


def require_exportable(problem: Problem, types: Collection[str] = ()) -> None:
    """Refuses what no target can express, and an unusual task type that is not among `types`."""
    if problem.is_package:
        fault = "export takes a config or a folder of tests, not another judge's package"
        advice = "`harness import` makes a config of it"
        raise ConfigError(f"{fault}; {advice}", Place(str(problem.source)))
    if (name := unusual_type(problem)) and name not in types:
        refuse(problem, "type", f"this format does not have the type '{name}'")
    if any(test.limits for subtask in problem.subtasks for test in subtask.tests):
        refuse(problem, "limits", "some tests have limits of their own")
    for key, reason in _kept_from_a_package(problem):
        refuse(problem, key, reason)


def _kept_from_a_package(problem: Problem) -> Iterator[tuple[str, str]]:
    """The keys that `import` writes and no target has, each with what it says."""
    if problem.variants:
        yield "subtasks", "some tests have a checker, an interactor or a validator of their own"
    if isinstance(problem.checker, Comparison) and problem.checker.spacing:
        yield "checker.spacing", "it compares white space too"
    if any(one.files or one.prelude for one in problem.assembling.additions.values()):
        yield "build", "solutions are built with further files; name them under `graders`"
    for subtask in problem.subtasks:
        if subtask.requires and not subtask.requires_points:
            yield "subtasks.requires_passing", "a judge requires full points; write `requires`"


def require_equal_weights(problem: Problem) -> None:
    for subtask in problem.subtasks:
        if subtask.scoring is Scoring.SUM and len({test.weight for test in subtask.tests}) > 1:
            fault = f"the tests of '{subtask.name}' differ in weight"
            refuse(problem, "subtasks.tests.weight", fault)


def require_standard_streams(problem: Problem, judge: str) -> None:
    if problem.input_name or problem.output_name:
        refuse(problem, "files", f"on {judge}, solutions read stdin and write stdout")


def require_plain_limits(problem: Problem, judge: str, sizes: Collection[str]) -> None:
    """For a judge with one time limit, which counts these `sizes` among the limits in MiB."""
    if any(factor != 1 for factor in problem.time_factors.values()):
        refuse(problem, "limits.time_factor", f"{judge} has one time limit for all languages")
    for key in sizes:
        if getattr(problem.limits, f"{key}_bytes") % MIB:
            refuse(problem, f"limits.{key}", f"{judge} counts it in whole MiB")


def code_of(name: str) -> str:
    """A problem's name in the characters that every judge takes in a problem's id."""
    return re.sub("[^a-z0-9]+", "", name.lower())[:32]


def slug(text: str) -> str:
    """`text` in the characters that every judge takes in a file name or a flag."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", text.replace("/", "-"))[:100].lstrip("-") or "_"


def numbered(number: int, count: int, text: str) -> str:
    """A name that sorts in the order of `number`, among `count` such."""
    return f"{number:0{len(str(count))}}-{slug(text)}"


def keys_of(problem: Problem) -> dict[str, str]:
    """What a package calls each subtask."""
    count = len(problem.subtasks)
    return {one.name: numbered(n, count, one.name) for n, one in enumerate(problem.subtasks, 1)}


def samples_of(package: Package) -> Subtask | None:
    """The subtask whose inputs and answers contestants may see."""
    problem, made = package.problem, package.tests.made
    samples = sample_subtask(problem)
    if samples is None or problem.interactor or problem.passes > 1 or len(problem.subtasks) == 1:
        return None
    return samples if all(made[test.name].files.answer for test in samples.tests) else None


def required_by(subtask: Subtask, problem: Problem) -> list[Subtask]:
    return [other for other in problem.subtasks if other.name in subtask.requires]


def plain(number: Fraction) -> int | float:
    """The number as YAML can write it."""
    return int(number) if number.denominator == 1 else float(number)
