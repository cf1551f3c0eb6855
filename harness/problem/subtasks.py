"""Reads a config's `subtasks`, with their tests."""

from __future__ import annotations

import graphlib
import os
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from harness.model.checkers import Arguments, Comparison, Value
from harness.model.errors import ConfigError, Place
from harness.model.findings import Finding
from harness.model.manifest import MANIFEST_FILE
from harness.problem.cases import reached_from
from harness.problem.definition import (
    SEED_MARK,
    Command,
    FixedFiles,
    Form,
    PythonFile,
    Recipe,
    Say,
    Scoring,
    Subtask,
    Test,
    Variant,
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
from harness.problem.schema import (
    FIXED_TEST,
    MAX_SUBTASKS,
    OWN_TOOLS,
    PROGRAM_TEST,
    SCRIPT_TEST,
    SUBTASK,
)
from harness.problem.scripts import read_script
from harness.problem.tools import read_checker, read_command, read_tool, read_validators
from harness.spec import Spec, parse_number
from harness.spec.errors import at
from harness.spec.parse import pasted

_ITEMS = {"file": FIXED_TEST, "script": SCRIPT_TEST, "run": PROGRAM_TEST}


@dataclass(eq=False, repr=False)
class SubtaskReader:
    """What all of a problem's subtasks are read against. Fixed tests are of the `form`.

    `variants` gathers the tools that subtasks and tests have of their own. In those, None stands
    for the problem's checker or interactor, and the validators are further ones.
    """

    name: str
    root: Path
    seed: int
    spec: Spec | None
    generators: Outline | None
    generators_file: str
    shares_tests: bool = False
    form: Form = Form.TIDY
    findings: list[Finding] = field(default_factory=list)
    variants: dict[Variant, Arguments] = field(default_factory=dict)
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
        includes = _links(entries, "includes")
        requires = _links(entries, "requires", "requires_passing")
        return tuple(self._subtask(n, entries[n], includes[n], requires[n]) for n in entries)

    def _subtask(
        self, name: str, keys: Settings, includes: tuple[str, ...], requires: tuple[str, ...]
    ) -> Subtask:
        spec = self.spec
        if "constraints" in keys:
            if spec is None:
                keys["constraints"].fail_at_key("constraints need an `input` description")
            spec = spec.narrowed(keys["constraints"].as_lines("constraint"))
        tests = self._tests(keys, name, spec) if "tests" in keys else ()
        points = keys["points"].as_fraction()
        if not (tests or includes or (self.shares_tests and points)):
            keys["name"].fail(f"the subtask '{name}' has no `tests` and `includes` none")
        if "requires" in keys and "requires_passing" in keys:
            keys["requires_passing"].fail_at_key("give this or `requires`, not both")
        scoring, tools = keys.get("scoring"), self._own_tools(keys, {})
        return Subtask(
            name=name,
            points=points,
            tests=tests,
            scoring=scoring.as_choice(list(Scoring), "scoring") if scoring else Scoring.MIN,
            includes=includes,
            requires=requires,
            spec=spec,
            validators=read_validators(keys.get("validator"), self.root),
            arguments=tools or (_arguments(keys["args"]) if "args" in keys else ()),
            requires_points="requires_passing" not in keys,
            say=keys["verdict"].as_choice(list(Say), "value") if "verdict" in keys else Say.FIRST,
        )

    def _own_tools(self, subtask: Settings, item: Settings) -> Arguments | None:
        """What stands for the tools of a subtask, or of an `item` of its tests, if it has any."""
        keys = {key: subtask[key] for key in OWN_TOOLS if key in subtask and key != "validator"}
        keys |= {key: item[key] for key in OWN_TOOLS if key in item}
        if not keys:
            return None
        checker, interactor = keys.get("checker"), keys.get("interactor")
        ruling = read_checker(checker, self.root) if checker else None
        talking = read_tool(interactor, self.root, "interact") if interactor else None
        validators = read_validators(keys.get("validator"), self.root)
        programs = tuple(one for one in validators if isinstance(one, Command))
        is_function = isinstance(ruling, PythonFile) or len(programs) < len(validators)
        if is_function or isinstance(talking, PythonFile) or "args" in subtask:
            message = "a Python function and `args` go with the problem's tools, not with these"
            next(iter(keys.values())).fail_at_key(message)
        assert ruling is None or isinstance(ruling, Comparison | Command)
        own = (("variant", len(self.variants)),)
        return self.variants.setdefault(Variant(ruling, talking, programs), own)

    def _tests(self, keys: Settings, subtask: str, spec: Spec | None) -> tuple[Test, ...]:
        tests: dict[str, Test] = {}
        for item in keys["tests"].as_whole_items("recipe"):
            repeated, own = None, item.value if isinstance(item.value, dict) else {}
            weight, tools = _weight(own.get("weight"), keys), None
            if own.keys() & OWN_TOOLS:
                tools = self._own_tools(keys, own)
            for test in self._tests_of(item, subtask, spec):
                self._test_count += 1
                check_test_count(self._test_count, test.place)
                test = replace(test, name=f"{subtask}/{test.name}", weight=weight, arguments=tools)
                earlier = tests.setdefault(test.name.casefold(), test)
                if earlier.source != test.source:
                    fault = f"already makes a test named '{test.name}'"
                    raise ConfigError(f"{_line(earlier, test)} {fault}", test.place)
                repeated = repeated if earlier is test else (earlier, test)
            if repeated:
                advice = "change an argument" if "script" in own else "raise `count`"
                place = repeated[1].place if "script" in own else item.place
                message = (
                    f"{place.file}:{place.line} repeats a test of {_line(*repeated)}, "
                    f"which counts once; {advice} for more tests"
                )
                self.findings.append(Finding("repeated-recipe", message))
        return _with_file_numbers(tests, subtask)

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
        elif "file" in item.as_map([key for one in _ITEMS.values() for key in one["properties"]]):
            yield from self._files(item.as_section(FIXED_TEST)["file"])
        elif "script" in item.value:
            yield from self._script(item.as_section(SCRIPT_TEST), subtask)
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
            yield self._fixed(path, node.place)

    def _fixed(self, path: Path, place: Place) -> Test:
        return Test(path.stem, FixedFiles(path, answer_beside(path)), place=place, form=self.form)

    def _script(self, keys: Settings, subtask: str) -> Iterator[Test]:
        """A line is named and seeded as its `run` would be, unless it has a number."""
        prints_answer = "answer" in keys and bool(keys["answer"].as_choice(["stderr"], "stream"))
        for line in read_script(keys["script"], self.root, self.name):
            if isinstance(source := line.source, Path):
                yield self._fixed(source, line.place)
                continue
            shown = os.path.relpath(source.path, self.root)
            ((tag, seed),) = seeded((self.seed, subtask, shown, source.arguments), 1, None)
            arguments, file = with_seed(source.arguments, seed), source.output_name
            text = shlex.join([shown, *arguments])
            yield Test(
                line.name or f"{source.path.stem}-{tag}" + (f"-{file}" if file else ""),
                replace(source, arguments=arguments, prints_answer=prints_answer),
                f"{text} > {{{file}}}" if file else f"run: {text}",
                seed if arguments != source.arguments else None,
                line.place,
                form=Form.SPACED,
            )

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


def _with_file_numbers(tests: dict[str, Test], subtask: str) -> tuple[Test, ...]:
    """A test of `> {4-5}` is named as one of `> 4` is, unless another has that number too."""

    def wanted(test: Test) -> str:
        file = test.source.output_name if isinstance(test.source, Command) else None
        return f"{subtask}/{file.zfill(2)}" if file and file.isdecimal() else test.name

    counts = Counter(map(wanted, tests.values()))
    return tuple(
        replace(x, name=wanted(x)) if counts[wanted(x)] == 1 else x for x in tests.values()
    )


def _name(node: Node) -> str:
    name = node.as_text("a name")
    usable = name.isprintable() and len(name.encode()) <= 100 and not re.search(r"[/\\]|^\.", name)
    if not usable or name.lower() == MANIFEST_FILE:
        node.fail("a subtask's name is also a folder's: up to 100 bytes, no slash, no dot first")
    return name


def _line(earlier: Test, test: Test) -> str:
    """Where a test stands, as seen from a later one."""
    file, line = earlier.place.file, earlier.place.line
    return f"line {line}" if file == test.place.file else f"{file}:{line}"


def _weight(node: Node | None, subtask: Settings) -> Fraction:
    if node and not ("scoring" in subtask and subtask["scoring"].value == Scoring.SUM):
        node.fail_at_key("it goes with `scoring: sum`")
    return node.as_fraction() if node else Fraction(1)


def _links(entries: dict[str, Settings], *names: str) -> dict[str, tuple[str, ...]]:
    """For each subtask, all that it reaches through the keys of these names, in config order."""
    nodes = {name: [keys[key] for key in names if key in keys] for name, keys in entries.items()}
    listed = {name: own[0].as_list() if own else [] for name, own in nodes.items()}
    direct = {name: [one.as_choice(entries, "subtask") for one in listed[name]] for name in listed}
    try:
        reached = reached_from(direct)
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        nodes[cycle[0]][0].fail(f"the subtasks form a cycle: {' -> '.join(cycle)}")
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
