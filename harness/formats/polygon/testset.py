"""A Polygon testset: its tests, saved or to be generated, and its groups as subtasks."""

from __future__ import annotations

import graphlib
import os
import re
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.checking.protocols import flags, taken_by
from harness.formats.package import Package, all_or_nothing
from harness.formats.polygon.document import Element
from harness.formats.polygon.programs import Sources
from harness.formats.programs import MOST_SOURCE_BYTES
from harness.model.checkers import Points, Protocol
from harness.model.errors import ConfigError
from harness.model.text import excerpt
from harness.problem.cases import reached_from
from harness.problem.command_lines import split_command
from harness.problem.definition import Command, FixedFiles, Form, Scoring, Subtask, Test, Variant

_UNGROUPED = "tests"
_POLICIES = ("complete-group", "each-test")
_Numbered = list[tuple[int, Element]]


class TestsetReader(Struct, frozen=True, dict=True):
    """`usual` has the tools, before a test's group and points are known."""

    __test__ = False  # not one of pytest's

    package: Package
    sources: Sources
    testset: Element
    usual: Variant
    is_percent: bool

    def read(self) -> dict[str, Subtask]:
        """The subtasks by Polygon's names for their groups, in the order of their first tests."""
        members: dict[str, _Numbered] = {}
        for number, test in enumerate(self._tests, 1):
            members.setdefault(test.get("group"), []).append((number, test))
        subtasks = {name: self._subtask(name, tests) for name, tests in members.items()}
        if len({subtask.name.casefold() for subtask in subtasks.values()}) < len(subtasks):
            self.testset.fail("two groups have names that are too alike")
        if subtasks and not any(subtask.points for subtask in subtasks.values()):
            return dict(zip(subtasks, all_or_nothing(list(subtasks.values())), strict=True))
        needs = self._dependencies()
        for name, subtask in subtasks.items():
            required = (subtasks[other].name for other in subtasks if other in needs.get(name, ()))
            subtasks[name] = replace(subtask, requires=tuple(required))
        return subtasks

    @cached_property
    def _tests(self) -> list[Element]:
        tests = self.testset.every("tests/test")
        if tests or not self.testset.first("test-count"):
            return tests
        for _ in range(self.testset.text("test-count").as_integer()):
            self.package.count_test(self.testset.place)
            tests.append(Element("test", {}, self.testset.place))
        return tests

    @cached_property
    def _groups(self) -> dict[str, Element]:
        return {group.get("name"): group for group in self.testset.every("groups/group")}

    @cached_property
    def _ruling_source(self) -> bytes:
        tools = (self.usual.checker, self.usual.interactor)
        paths = [tool.path for tool in tools if isinstance(tool, Command)]
        return b"".join(self.package.read(path, MOST_SOURCE_BYTES) for path in paths)

    @cached_property
    def _is_open(self) -> bool:
        """Whether the checker gives points, and nothing says how many a test is worth."""
        has_points = any(map(_points, (*self._tests, *self._groups.values())))
        return not has_points and bool(re.search(rb"\b(quitp|_points|_pc)\b", self._ruling_source))

    def _subtask(self, group: str, numbered: _Numbered) -> Subtask:
        rules = self._groups.get(group)
        is_whole = False
        if rules and rules.get("points-policy"):
            policy = rules.value("points-policy").as_choice(_POLICIES, "policy")
            is_whole = policy == "complete-group"
        weights = [_points(test) for _, test in numbered]
        if self._is_open:
            message = "no test has points, so each counts the checker's, with no maximum"
            self.package.note("open-scores", message)
            weights = [Fraction(100 if self.is_percent else 1)] * len(numbered)
        points = sum(weights, Fraction())
        if rules and _points(rules) and (is_whole or not points):
            weights = weights if points else [_points(rules) / len(numbered)] * len(numbered)
            points = _points(rules)
        name = re.sub(r"[^\w-]", "_", group)[:50] or _UNGROUPED
        # A whole group's points may all stand on one test, and the checker then scores by them.
        is_lumped = is_whole and not all(weights)
        tests = []
        for (number, element), weight in zip(numbered, weights, strict=True):
            test = self._test(name, number, element)
            tools = self._variant(group, points if is_lumped else weight)
            tests.append(replace(test, weight=weight, arguments=self.package.arguments(tools)))
        scoring = Scoring.SUM if points and not is_whole else Scoring.MIN
        last = tests[-1].arguments or ()
        return Subtask(name, points, tuple(tests), scoring, arguments=last, requires_points=False)

    def _variant(self, group: str, full_score: Fraction) -> Variant:
        named = {"testset": self.testset.get("name") or "tests", "group": group}
        scope = tuple(pair for pair in named.items() if pair[1])
        points = Points.OPEN if self._is_open else Points.BOUNDED if full_score else Points.IGNORED
        full_score = Fraction(100) if self.is_percent else full_score
        checker, interactor = self.usual.checker, self.usual.interactor
        if isinstance(checker, Command):
            source = self._ruling_source
            taken = taken_by(source, scope) if b"testlib.h" in source else ()
            words = flags(taken, Protocol.TESTLIB)
            checker = replace(checker, arguments=words, full_score=full_score, points=points)
        if interactor:
            interactor = replace(interactor, full_score=full_score, points=points)
        words = flags(scope, Protocol.TESTLIB)
        validators = tuple(replace(one, arguments=words) for one in self.usual.validators)
        return Variant(checker, interactor, validators)

    def _test(self, subtask: str, number: int, test: Element) -> Test:
        self.package.count_test(test.place)
        given, answer = (self._path(f"{kind}-path-pattern", number) for kind in ("input", "answer"))
        saved = answer if os.path.isfile(answer) else None
        made = Test(
            f"{subtask}/{number:02}", FixedFiles(given, saved), place=test.place, form=Form.SPACED
        )
        if os.path.isfile(given):
            with suppress(ConfigError):  # A saved test does not need its generator.
                made = replace(made, origin=self._command(test) if test.get("cmd") else None)
            return made
        if not test.get("cmd"):
            test.fail(f"there is no {self.package.name_of(given)}, and no `cmd` to generate it")
        return replace(made, source=self._command(test), recipe=test.get("cmd"), answer=saved)

    def _command(self, test: Element) -> Command:
        words = test.value("cmd").as_parsed(_split, "a generator and its arguments")
        path = self.sources.generator(words[0], test)
        return Command(path, tuple(words[1:]), output_name=test.get("from-file") or None)

    def _path(self, key: str, number: int) -> Path:
        if key.startswith("answer") and not self.testset.first(key):
            given = self._path("input-path-pattern", number)
            return given.with_name(f"{given.name}.a")
        pattern = self.testset.text(key)
        name, count = re.subn(r"%0?\d?d", lambda mark: mark[0] % number, pattern.as_text())
        if count != 1:
            pattern.fail("expected a path with one place for a number, such as tests/%02d")
        return self.package.path(name, pattern.place)

    def _dependencies(self) -> dict[str, set[str]]:
        """For each group, all that it depends on."""
        known = {*self._groups, *(test.get("group") for test in self._tests)}
        direct = {}
        for name, group in self._groups.items():
            named = {one.get("group") for one in group.every("dependencies/dependency")}
            direct[name] = named - {name}
            for other in direct[name] - known:
                group.fail(f"it depends on '{excerpt(other)}', and there is no such group")
        try:
            return reached_from(direct)
        except graphlib.CycleError as error:
            self.testset.fail(f"the groups form a cycle: {' -> '.join(error.args[1])}")


def _points(element: Element) -> Fraction:
    return Fraction(element.value("points").as_number() if element.get("points") else 0)


def _split(command: str) -> list[str]:
    """Polygon runs on Windows."""
    return split_command(command, is_windows=True)
