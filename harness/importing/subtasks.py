"""Writes a problem's tests as files and scripts, and lists them in its subtasks."""

from __future__ import annotations

import itertools
import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.test_maker import in_form
from harness.importing.draft import Draft, Quoted, Yaml
from harness.importing.programs import Programs, Tool
from harness.model.checkers import Arguments
from harness.problem.cases import Case, plan_of
from harness.problem.definition import (
    Command,
    FixedFiles,
    Form,
    Problem,
    Say,
    Scoring,
    Subtask,
    Test,
)
from harness.problem.files import natural_order, plain_name

_T = TypeVar("_T")
_BARE_WORD = re.compile(r"[^\s|&;<>`$]+")
_MOST_LISTED = 12
"""More files than this get numbers, if that lets one pattern name them in their order."""


class Tools(Struct, frozen=True):
    """What rules on a test. `arguments` are a config's `args`."""

    checker: Tool | None
    interactor: Tool | None
    validators: tuple[Tool, ...]
    arguments: Arguments = ()


def tools_of(problem: Problem, arguments: Arguments) -> Tools:
    if variant := problem.variants.get(arguments):
        return Tools(variant.checker, variant.interactor, variant.validators)
    return Tools(problem.checker, problem.interactor, problem.validators, arguments)


def bytes_of(data: bytes, form: Form, *, is_imported: bool) -> bytes:
    """A test's file as the workspace keeps it. `imported: true` tidies none when it is read."""
    if form is Form.TIDY and is_imported:
        return in_form(in_form(data, Form.SPACED), Form.LINES)
    return in_form(data, form)


class _Member(Struct, frozen=True):
    """A test in a subtask. Those with the same `identity` are one, as a link and its file are."""

    test: Test
    name: str
    tools: Tools
    weight: Fraction
    identity: Hashable


@dataclass
class SubtaskWriter:
    """`problem` has no tree of groups. `usual` are the tools to name at the top of its config."""

    draft: Draft
    problem: Problem
    programs: Programs
    is_imported: bool
    has_shares: bool
    usual: Tools = field(init=False)
    _members: dict[str, list[_Member]] = field(default_factory=dict)
    _own: dict[str, list[_Member]] = field(default_factory=dict)
    _includes: dict[str, list[str]] = field(default_factory=dict)
    _saved: dict[Hashable, str] = field(default_factory=dict)
    _folders: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        cases = plan_of(self.problem).cases
        for subtask in self.problem.subtasks:
            own = [case for case in cases if subtask.name in case.subtasks]
            is_weighted = subtask.scoring is Scoring.SUM and len({x.test.weight for x in own}) > 1
            self._members[subtask.name] = [self._member(x, is_weighted=is_weighted) for x in own]
        every = [one for members in self._members.values() for one in members]
        self.usual = _shared(every)

    def _member(self, case: Case, *, is_weighted: bool) -> _Member:
        test, found = case.test, tools_of(self.problem, case.arguments)
        rulers = self.programs.essential(found.checker), self.programs.essential(found.interactor)
        weight, source = test.weight if is_weighted else Fraction(1), test.source
        files = (source.input, source.answer) if isinstance(source, FixedFiles) else ()
        identity = tuple(os.path.realpath(path) for path in files if path) or source
        owner = next(
            (x.name for x in self.problem.subtasks if test.name.startswith(f"{x.name}/")), ""
        )
        name = plain_name(test.name.removeprefix(f"{owner}/"))
        return _Member(
            test, name, Tools(*rulers, found.validators, found.arguments), weight, identity
        )

    def tool_entries(self, tools: Tools, above: Tools) -> dict[str, Yaml]:
        """The keys for those of the `tools` that the level `above` does not give."""
        entries: dict[str, Yaml] = {}
        if tools.interactor and tools.interactor != above.interactor:
            entries["interactor"] = self.programs.tool(tools.interactor, is_interactor=True)
        if tools.checker and tools.checker != above.checker:
            entries["checker"] = self.programs.tool(tools.checker)
        if further := [
            self.programs.tool(x) for x in tools.validators if x not in above.validators
        ]:
            entries["validator"] = further if len(further) > 1 else further[0]
        return entries

    def entries(self, subtask: Subtask) -> dict[str, Yaml]:
        """One item of `subtasks`. Those before it have been written."""
        members, named = self._members[subtask.name], subtask_name(subtask.name)
        tools, entries = _shared(members), dict[str, Yaml](name=named, points=subtask.points)
        if subtask.scoring is Scoring.SUM:
            entries["scoring"] = str(subtask.scoring)
        includes, own = self._included(members, tools)
        self._includes[subtask.name], self._own[subtask.name] = includes, own
        if includes:
            entries["includes"] = [*map(subtask_name, includes)]
        if subtask.requires:
            is_lenient = self.has_shares and not subtask.requires_points
            key = "requires_passing" if is_lenient else "requires"
            entries[key] = [*map(subtask_name, subtask.requires)]
        if subtask.say is not Say.FIRST:
            entries["verdict"] = str(subtask.say)
        if arguments := members[0].tools.arguments:
            entries["args"] = {key: _argument(value) for key, value in arguments}
        entries |= self.tool_entries(tools, self.usual)
        return entries | ({"tests": [*self._items(plain_name(named), own, tools)]} if own else {})

    def _included(self, members: list[_Member], tools: Tools) -> tuple[list[str], list[_Member]]:
        """The earlier subtasks whose tests these start with, and the tests that are left."""

        def marks(some: list[_Member]) -> list[object]:
            return [(x.identity, x.weight, x.tools.checker, x.tools.interactor) for x in some]

        includes: list[str] = []
        for name, own in self._own.items():
            start = members[: len(own)]
            if not own or marks(own) != marks(start) or {*self._includes[name]} - {*includes}:
                continue
            # An included test gets the tools of the subtask, and none of its own.
            is_plain = len({one.tools for one in self._members[name]}) == 1
            if is_plain and all(replace(one.tools, arguments=()) == tools for one in start):
                includes.append(name)
                members = members[len(own) :]
        return includes, members

    def _items(self, name: str, members: list[_Member], tools: Tools) -> Iterator[Yaml]:
        def kind(one: _Member) -> tuple[str, Tools, Fraction]:
            source = one.test.source
            way = "file" if not isinstance(source, Command) else "stderr" * source.prints_answer
            return way, one.tools, one.weight

        folder = f"configs/{self.draft.name}/{name}"
        while folder.casefold() in map(str.casefold, self._folders):
            folder += "_"
        files = iter(self._files(folder, [one for one in members if kind(one)[0] == "file"]))
        scripts = itertools.count(1)
        for (way, own, weight), run in itertools.groupby(members, kind):
            keys = ({} if weight == 1 else {"weight": weight}) | self.tool_entries(own, tools)
            if way == "file":
                patterns = self._patterns([next(files) for _ in run])
                yield from ({"file": pattern, **keys} for pattern in patterns)
                continue
            stem = os.path.basename(folder) + (f".{n}" if (n := next(scripts)) > 1 else "")
            script = self._script(stem, [*run])
            yield {"script": script, **({"answer": way} if way else {}), **keys}

    def _files(self, folder: str, members: list[_Member]) -> list[str]:
        """Each test's input. One that an earlier subtask has under its name is not saved again."""
        names = _distinct(one.name for one in members)
        marks = [(one.identity, name) for one, name in zip(members, names, strict=True)]
        new = {
            mark: one for mark, one in zip(marks, members, strict=True) if mark not in self._saved
        }
        stems = [name for _, name in new]
        is_ordered = sorted(stems, key=lambda stem: natural_order(f"{stem}.in")) == stems
        if len(stems) > _MOST_LISTED and not (
            is_ordered or self.programs.jury.task_type.takes_outputs
        ):
            width = len(str(len(stems)))
            stems = [f"{number:0{width}}-{stem}" for number, stem in enumerate(stems, 1)]
        for (mark, one), stem in zip(new.items(), stems, strict=True):
            self._saved[mark] = self._save(f"{folder}/{stem}", one.test)
        self._folders[folder] = sorted((self._saved[mark] for mark in new), key=natural_order)
        return [self._saved[mark] for mark in marks]

    def _save(self, stem: str, test: Test) -> str:
        files = test.source
        assert isinstance(files, FixedFiles)
        paths = {".in": files.input, ".ans": files.answer}
        if os.path.isfile(dialogue := files.input.with_suffix(".interaction")):
            paths[dialogue.suffix] = dialogue
        for suffix, path in paths.items():
            if path:
                data = bytes_of(self.draft.read(path), test.form, is_imported=self.is_imported)
                self.draft.add(stem + suffix, data)
        if test.origin:
            self.programs.copy(test.origin.path, f"generators/{self.draft.name}")
        return f"{stem}.in"

    def _patterns(self, files: list[str]) -> Iterator[str]:
        """The files, with a pattern in the place of those that are all of a folder's."""
        for folder, run in itertools.groupby(files, os.path.dirname):
            own = [*run]
            yield from [f"{folder}/*.in"] if own == self._folders[folder] else own

    def _script(self, stem: str, members: Sequence[_Member]) -> str:
        """Tests keep their numbers. Those that one command writes share a line."""
        folder, lines = f"generators/{self.draft.name}", list[tuple[str, list[str], str]]()
        for one in members:
            command = one.test.source
            assert isinstance(command, Command)
            program = self.programs.copy(command.path, folder).removeprefix(f"{folder}/")
            words = (x if _BARE_WORD.fullmatch(x) else f'"{x}"' for x in command.arguments)
            text, file = " ".join([program, *words]), command.output_name
            if file and lines and lines[-1][0] == text and lines[-1][1]:
                lines[-1][1].append(file)
            else:
                number = one.name if re.fullmatch("[0-9]{1,9}", one.name) else "$"
                lines.append((text, [file] if file else [], number))
        script = "".join(f"{text} > {_listed(files) or to}\n" for text, files, to in lines)
        return self.draft.add(f"{folder}/{stem}.txt", script.encode())


def subtask_name(name: str) -> str:
    """A package's name for a subtask, as one that a config may have."""
    is_fine = name.isprintable() and len(name.encode()) <= 100 and name == name.strip()
    return name if is_fine and not re.search(r"[/\\]|^\.", name) else plain_name(name)


def _shared(members: Sequence[_Member]) -> Tools:
    """The commonest checker and interactor, and the validators that all of these tests have."""
    every = [one.tools for one in reversed(members)]
    others = {one.validators for one in every}
    return Tools(
        _commonest(one.checker for one in every),
        _commonest(one.interactor for one in every),
        tuple(one for one in every[0].validators if all(one in own for own in others)),
    )


def _commonest(values: Iterable[_T]) -> _T:
    return Counter(values).most_common(1)[0][0]


def _distinct(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        while name.casefold() in taken:
            name += f"-{len(taken)}"
        taken[name.casefold()] = name
    return [*taken.values()]


def _argument(value: bool | int | float | str) -> Yaml:
    if isinstance(value, str):
        return Quoted(value)
    return value if isinstance(value, bool) else repr(value).replace("e+", "e")


def _listed(files: list[str]) -> str:
    """`{1-3,7}`, or nothing for no files."""
    runs: list[list[str]] = []
    for file in files:
        last = runs[-1][-1] if runs else ""
        if re.fullmatch("[0-9]{1,8}", last) and file == str(int(last) + 1).zfill(len(runs[-1][0])):
            runs[-1][1:] = [file]
        else:
            runs.append([file])
    return f"{{{','.join(map('-'.join, runs))}}}" if files else ""
