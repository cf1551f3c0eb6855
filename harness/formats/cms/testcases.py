"""A CMS task's tests, saved or to be generated, and how they score.

Tests are numbered from 0. CMS calls the test 7 `007`, and its files are `input/input7.txt` and
`output/output7.txt`.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from harness.formats.cms import programs
from harness.formats.cms.gen_file import GenFile, Line, Section
from harness.formats.name_patterns import matches
from harness.formats.package import PASS_POINTS, Package, unsupported
from harness.model.errors import ConfigError, Place
from harness.model.text import excerpt, some_of
from harness.problem.definition import (
    Blame,
    Combining,
    Command,
    FixedFiles,
    Form,
    Group,
    ScoredTest,
    Scoring,
    Subtask,
    Test,
    Variant,
    check_test_count,
)
from harness.problem.document import Node, Settings

_STATED = ("score_type", "score_type_parameters", "n_input")
"""CMS takes the scoring from task.yaml if it has all of these, and otherwise from gen/GEN."""


def read_subtasks(
    package: Package, keys: Settings, gen: GenFile | None, usual: Variant, *, is_original: bool
) -> tuple[list[Subtask], Group | None]:
    """The subtasks, and their tree of groups if a subtask's `scoring` cannot say how it scores.

    If the settings are task-maker's original ones, which CMS never sees, its own rules apply.
    """
    tests = _tests(package, keys, gen)
    scoring = _task_makers_scoring if is_original else partial(_scoring, package)
    kind, sections = scoring(keys, gen or GenFile(), len(tests))
    counted = {number for section in sections for number in section.numbers}
    if left_out := [test.name for number, test in enumerate(tests) if number not in counted]:
        package.note("unused-tests", f"left out {some_of(left_out)}: they are in no subtask")
    subtasks: dict[str, Subtask] = {}
    total = 0
    for number, section in enumerate(sections, 1):
        name = re.sub(r"[^\w-]", "_", section.name)[:50] or f"subtask{number}"
        if not section.numbers or name.casefold() in subtasks:
            fault = "has another's name" if section.numbers else "has no tests"
            raise ConfigError(f"the subtask {name} {fault}", section.place)
        check_test_count(total := total + len(section.numbers), section.place)
        validators = tuple(replace(one, arguments=(str(number),)) for one in usual.validators)
        if section.validator:
            path = package.file(section.validator[0], section.place)
            validators = programs.validator(package, [path], section.validator[1:])
        weights = dict.fromkeys(section.numbers, Fraction(1)) | section.weights
        subtasks[name.casefold()] = Subtask(
            name,
            section.points,
            tuple(replace(tests[n], name=f"{name}/{n:03}", weight=weights[n]) for n in weights),
            Scoring.SUM if kind == "Sum" or section.weights else Scoring.MIN,
            arguments=package.arguments(replace(usual, validators=validators)),
        )
    listed = list(subtasks.values())
    return listed, _products(listed) if kind == "GroupMul" else None


def _tests(package: Package, keys: Settings, gen: GenFile | None) -> list[Test]:
    stated, folder = keys.get("n_input"), package.root / "input"
    lines = gen.lines if gen else []
    saved = package.children(folder)
    count = len(lines) or sum(bool(re.fullmatch(r"input\d+\.txt", path.name)) for path in saved)
    if stated and stated.as_integer() != count:
        if lines and not keys.keys() >= {*_STATED}:
            stated.fail(f"gen/GEN lists {count} tests")
        count, lines = stated.as_integer(), []
        check_test_count(count, stated.place)
    generator = cache(partial(_generator, package))
    lines = lines or [Line(package.place(folder))] * (count or 1)
    tests = [_test(package, number, line, generator) for number, line in enumerate(lines)]
    used = {path for number in range(count) for path in _files(package, number)}
    saved += package.children(package.root / "output")
    package.note_unused([path for path in saved if path not in used], "it is no part of a test")
    return tests


def _files(package: Package, number: int) -> tuple[Path, Path]:
    return package.root / f"input/input{number}.txt", package.root / f"output/output{number}.txt"


def _generator(package: Package, path: Path | None) -> Command | None:
    found = [path] if path else programs.called(package, "gen/generator", "gen/generatore")
    return programs.tool(package, found) if found else None


def _test(
    package: Package, number: int, line: Line, generator: Callable[[Path | None], Command | None]
) -> Test:
    given, answer = _files(package, number)
    saved = answer if os.path.isfile(answer) else None
    test = Test(f"{number:03}", FixedFiles(given, saved), place=line.place, form=Form.SPACED)
    path = package.file(line.generator, line.place) if line.generator else None
    if os.path.isfile(given):
        with suppress(ConfigError):  # Saved tests need no generator.
            if line.arguments and (program := generator(path)):
                return replace(test, origin=Command(program.path, line.arguments))
        return test
    lack = f"there is no {package.name_of(given)}"
    if os.path.isfile(package.root / "gen" / "gen.toml"):
        fault = f"{lack}, and harness does not run gen/gen.toml"
        raise ConfigError(f"{fault}; build the task with task-maker first", line.place)
    if line.copy:
        return replace(test, source=FixedFiles(package.file(line.copy, line.place), saved))
    if not (line.arguments and (program := generator(path))):
        raise ConfigError(f"{lack}, and no gen/generator.* with a line in gen/GEN", line.place)
    # A saved answer may be to another input, since generators seldom give the same bytes twice.
    recipe = " ".join((package.name_of(program.path), *line.arguments))
    return replace(
        test, source=Command(program.path, line.arguments), recipe=recipe, form=Form.LINES
    )


def _whole(points: Fraction, count: int) -> tuple[str, list[Section]]:
    return "Sum", [Section(points, Place(), [*range(count)], "tests")]


def _task_makers_scoring(keys: Settings, gen: GenFile, count: int) -> tuple[str, list[Section]]:
    """With `Sum`, which is the default for a single subtask, each subtask's tests add up."""
    sections = gen.with_dependencies() or _whole(PASS_POINTS, count)[1]
    kinds = {"min": "GroupMin", "GroupMin": "GroupMin", "sum": "Sum", "Sum": "Sum"}
    if node := keys.get("score_type"):
        return kinds[node.as_choice(kinds, "score type")], sections
    return "Sum" if len(sections) == 1 else "GroupMin", sections


def _scoring(
    package: Package, keys: Settings, gen: GenFile, count: int
) -> tuple[str, list[Section]]:
    """The score type, and the subtasks. `Sum` has one."""
    if not keys.keys() >= {*_STATED}:
        for node in filter(None, map(keys.get, _STATED[:2])):
            rule = f"CMS ignores this key unless {', '.join(_STATED)} are all given"
            package.note("unknown-key", f"{node.key_place}: {rule}")
        for node in (node for section in gen.sections for node in section.depends_on):
            unsupported("`STDEP` without task.yaml.orig or `score_type_parameters`", node.place)
        total = Fraction(keys["total_value"].as_number()) if "total_value" in keys else PASS_POINTS
        return ("GroupMin", gen.sections) if gen.sections else _whole(total, count)
    kind, parameters = keys["score_type"].as_text(), keys["score_type_parameters"]
    if kind == "Sum":
        return _whole(_points(parameters) * count, count)
    if kind not in ("GroupMin", "GroupMul"):
        unsupported(f"the score type {excerpt(kind)}", keys["score_type"].place)
    sections: list[Section] = []
    for node in parameters.as_list():
        start = sum(len(section.numbers) for section in sections)
        check_test_count(start, node.place)
        sections.append(_stated_section(node, start, count))
    if len(sections) == len(gen.sections):
        for section, written in zip(sections, gen.sections, strict=True):
            section.name, section.validator = written.name, written.validator
    names = keys["subtask_names"].as_list() if "subtask_names" in keys else ()
    if len(sections) == len(names) and kind == "GroupMin":
        sections = [*_named(sections, [node.as_text() for node in names])]
    return kind, sections


def _named(sections: Sequence[Section], names: Sequence[str]) -> Iterator[Section]:
    """Undoes what `export` does to a `sum` subtask: a group for each test, all under its name."""
    for name, run in groupby(zip(names, sections, strict=True), key=lambda pair: pair[0]):
        parts = [section for _, section in run]
        if len(parts) == 1:
            yield replace(parts[0], name=name)
        elif all(len(part.numbers) == 1 for part in parts):
            weights: dict[int, Fraction] = defaultdict(Fraction)
            for part in parts:
                weights[part.numbers[0]] += part.points
            total = sum(weights.values(), Fraction())
            yield Section(total, parts[0].place, [*weights], name, weights=dict(weights))
        else:
            yield from (replace(one, name=f"{name}-{at}") for at, one in enumerate(parts, 1))


def _points(node: Node) -> Fraction:
    """A number as CMS has it, in which 33.333333333333336 is a third of 100."""
    written = Fraction(node.as_number())
    simple = written.limit_denominator(10**6)
    return simple if float(simple) == float(written) else written


def _stated_section(node: Node, start: int, count: int) -> Section:
    """Points with a number of tests from `start`, a pattern of their names, or a list of those."""
    if isinstance(node.value, dict):
        keys = node.as_map(required=("max_score", "testcases"))
        points, chosen = keys["max_score"], keys["testcases"]
    elif len(node.as_list()) >= 2:
        points, chosen = node.as_list()[:2]
    else:
        node.fail("expected a subtask's points and its tests, such as [30, 5]")
    names = {f"{number:03}": number for number in range(count)}
    if isinstance(chosen.value, list):
        numbers = [names[one.as_choice(names, "test")] for one in chosen.children]
    elif chosen.style or not chosen.as_text().isdecimal():
        found = matches(chosen, list(names))
        numbers = [number for number in range(count) if found[number] is not None]
    else:  # CMS counts along the sorted names, where 1000 comes before 101.
        numbers = [names[name] for name in sorted(names)[start : start + chosen.as_integer()]]
    return Section(_points(points), node.place, sorted({*numbers}))


def _products(subtasks: Sequence[Subtask]) -> Group:
    """GroupMul: a subtask scores its points, which its first test carries, times every share."""
    groups = []
    for subtask in subtasks:
        first, *others = (ScoredTest(test.name, Fraction(1)) for test in subtask.tests)
        members = replace(first, points=subtask.points), *others
        group = Group(subtask.name, members, subtask.points, Combining.PRODUCT, Blame.FIRST)
        groups.append(replace(group, rounds=False, subtask=subtask.name))
    total = sum((subtask.points for subtask in subtasks), Fraction())
    return Group("", tuple(groups), total, blame=Blame.NONE, rounds=False)
