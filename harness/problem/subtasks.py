"""Reads a config's `subtasks`, with their tests."""

from __future__ import annotations

import graphlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from harness.model.checkers import Arguments, Value
from harness.model.errors import Place
from harness.model.findings import Finding
from harness.model.manifest import MANIFEST_FILE
from harness.problem.cases import reached_from
from harness.problem.definition import (
    SEED_MARK,
    Command,
    FixedFiles,
    Recipe,
    Scoring,
    Subtask,
    Test,
    check_test_count,
    with_seed,
)
from harness.problem.document import Node, Settings
from harness.problem.files import answer_beside, inputs_matching
from harness.problem.outline import Outline
from harness.problem.recipes import (
    AUTO,
    RecipeLine,
    as_float,
    auto_recipes,
    check_recipe,
    is_auto,
    parse_recipe,
    seeded,
)
from harness.problem.schema import FIXED_TEST, MAX_SUBTASKS, PROGRAM_TEST, SUBTASK
from harness.problem.tools import read_command, read_tool
from harness.spec import Spec, parse_number
from harness.spec.errors import at
from harness.spec.parse import pasted


@dataclass(eq=False, repr=False)
class SubtaskReader:
    """What all of a problem's subtasks are read against."""

    root: Path
    seed: int
    spec: Spec | None
    generators: Outline | None
    generators_file: str
    shares_tests: bool = False
    findings: list[Finding] = field(default_factory=list)
    _test_count: int = 0

    def read(self, node: Node) -> tuple[Subtask, ...]:
        if not isinstance(node.value, list) or not 1 <= len(node.value) <= MAX_SUBTASKS:
            node.fail(f"expected a list of 1 to {MAX_SUBTASKS} subtasks, each after a dash")
        entries: dict[str, Settings] = {}
        for item in node.value:
            keys = item.as_section(SUBTASK)
            name = _name(keys["name"])
            for other in entries:
                if other.casefold() == name.casefold():
                    keys["name"].fail(f"there is already a subtask '{other}'")
            entries[name] = keys
        includes, requires = _links(entries, "includes"), _links(entries, "requires")
        return tuple(self._subtask(n, entries[n], includes[n], requires[n]) for n in entries)

    def _subtask(
        self, name: str, keys: Settings, includes: tuple[str, ...], requires: tuple[str, ...]
    ) -> Subtask:
        spec = self.spec
        if "constraints" in keys:
            if spec is None:
                keys["constraints"].fail_at_key("constraints need an `input` description")
            spec = spec.narrowed(keys["constraints"].as_lines("constraint"))
        tests = self._tests(keys["tests"], name, spec) if "tests" in keys else ()
        points = Fraction(keys["points"].as_number())
        if not (tests or includes or (self.shares_tests and points)):
            keys["name"].fail(f"the subtask '{name}' has no `tests` and `includes` none")
        scoring, validator = keys.get("scoring"), keys.get("validator")
        return Subtask(
            name=name,
            points=points,
            tests=tests,
            scoring=scoring.as_choice(list(Scoring), "scoring") if scoring else Scoring.MIN,
            includes=includes,
            requires=requires,
            spec=spec,
            validators=(read_tool(validator, self.root, "validate"),) if validator else (),
            arguments=_arguments(keys["args"]) if "args" in keys else (),
        )

    def _tests(self, node: Node, subtask: str, spec: Spec | None) -> tuple[Test, ...]:
        tests: dict[str, Test] = {}
        for item in node.as_whole_items("recipe"):
            repeated = None
            for test in self._tests_of(item, subtask, spec):
                self._test_count += 1
                check_test_count(self._test_count, test.place)
                test = replace(test, name=f"{subtask}/{test.name}")
                earlier = tests.setdefault(test.name.casefold(), test)
                if earlier.source != test.source:
                    item.fail(f"line {earlier.place.line} already makes a test named '{test.name}'")
                repeated = repeated if earlier is test else earlier
            if repeated:
                message = (
                    f"{item.place.file}:{item.place.line} repeats a test of line "
                    f"{repeated.place.line}, which counts once; raise `count` for more tests"
                )
                self.findings.append(Finding("repeated-recipe", message))
        return tuple(tests.values())

    def _tests_of(self, item: Node, subtask: str, spec: Spec | None) -> Iterator[Test]:
        if not isinstance(item.value, dict):
            for written in item.as_lines("recipe"):
                if not written.text.strip():
                    continue
                line = parse_recipe(written.text, written.place)
                is_own = self.generators and AUTO in self.generators.names
                for recipe in line.recipes:
                    if recipe.generator == AUTO and not (is_own or is_auto(recipe)):
                        yield from self._auto(recipe, line, subtask, spec, written.place)
                        continue
                    check_recipe(recipe, spec, self.generators, self.generators_file, written.place)
                    identity = (self.seed, subtask, recipe.generator, recipe.arguments)
                    for tag, seed in seeded(identity, line.count, line.seed):
                        name, text = f"{recipe.generator}-{tag}", f"{recipe} seed={seed}"
                        yield Test(name, recipe, text, seed, written.place)
        elif "file" in item.as_map([*FIXED_TEST["properties"], *PROGRAM_TEST["properties"]]):
            yield from self._files(item.as_section(FIXED_TEST)["file"])
        else:
            yield from self._runs(item.as_section(PROGRAM_TEST), subtask)

    def _auto(
        self, whole: Recipe, line: RecipeLine, subtask: str, spec: Spec | None, place: Place
    ) -> Iterator[Test]:
        """A test is named for its idea, with a tag if the line has keys or a seed of its own."""
        for recipe in auto_recipes(whole, line.count if line.is_counted else None, spec, place):
            ((tag, seed),) = seeded(
                (self.seed, subtask, AUTO, recipe.arguments, line.seed), 1, None
            )
            name = f"{AUTO}-{recipe.arguments[0][1]}"
            name += f"-{tag}" if whole.arguments or line.seed is not None else ""
            yield Test(name, recipe, f"{recipe} seed={seed}", seed, place)

    def _files(self, node: Node) -> Iterator[Test]:
        pattern = node.as_text("a file's path")
        if "*" in pattern and not os.path.isfile(self.root / pattern):
            node.looked_for.append(self.root / pattern)
            paths = inputs_matching(pattern, self.root, node.place)
            if not paths:
                node.fail(f"no file matches '{pattern}'; paths start from {self.root}")
        else:
            paths = [node.as_file(self.root)]
        for path in paths:
            yield Test(path.stem, FixedFiles(path, answer_beside(path)), place=node.place)

    def _runs(self, keys: Settings, subtask: str) -> Iterator[Test]:
        node = keys["run"]
        path, arguments = read_command(node, self.root)
        count = keys["count"].as_integer() if "count" in keys else 1
        if count < 1:
            keys["count"].fail("must be at least 1")
        check_test_count(count, node.place)
        identity = (self.seed, subtask, os.path.relpath(path, self.root), arguments)
        first_seed = keys["seed"].as_integer() if "seed" in keys else None
        for tag, seed in seeded(identity, count, first_seed):
            command = Command(path, with_seed(arguments, seed))
            text = "run: " + node.as_text().replace(SEED_MARK, str(seed))
            yield Test(f"{path.stem}-{tag}", command, text, seed, node.place)


def _name(node: Node) -> str:
    name = node.as_text("a name")
    usable = name.isprintable() and len(name.encode()) <= 100 and not re.search(r"[/\\]|^\.", name)
    if not usable or name.lower() == MANIFEST_FILE:
        node.fail("a subtask's name is also a folder's: up to 100 bytes, no slash, no dot first")
    return name


def _links(entries: dict[str, Settings], key: str) -> dict[str, tuple[str, ...]]:
    """For each subtask, all that it reaches through `key`, in config order."""
    listed = {name: keys[key].as_list() if key in keys else [] for name, keys in entries.items()}
    direct = {name: [one.as_choice(entries, "subtask") for one in listed[name]] for name in listed}
    try:
        reached = reached_from(direct)
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        entries[cycle[0]][key].fail(f"the subtasks form a cycle: {' -> '.join(cycle)}")
    return {name: tuple(other for other in entries if other in reached[name]) for name in entries}


def _arguments(node: Node) -> Arguments:
    entries = node.as_map()
    for key, value in entries.items():
        if not key.isidentifier():
            value.fail_at_key(f"'{key}' cannot be the name of a keyword argument")
    return tuple((key, _value(entries[key])) for key in sorted(entries))


def _value(node: Node) -> Value:
    text = node.as_text("a number, true, false or text")
    if node.style:
        return text
    number = parse_number(text)
    if number is None:
        return {"true": True, "false": False}.get(text.lower(), text)
    with at(node.place):
        pasted.check_numbers(text)
    if re.fullmatch(r"[0-9]+-[0-9]+", text):
        node.fail(f"'{text}' would be read as {number}; write that, or quote it for text")
    return number if isinstance(number, int) else as_float(number, node.place)
