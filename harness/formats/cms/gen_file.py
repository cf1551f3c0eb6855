"""Reads `gen/GEN`, which has a line for each test and a `# ST:` comment for each subtask."""

from __future__ import annotations

import os
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.formats.package import Package, text_of
from harness.model.errors import ConfigError, Place
from harness.model.text_files import decoded
from harness.problem.definition import check_test_count
from harness.problem.document import Node
from harness.problem.scripts import gen_line


class Line(Struct, frozen=True):
    """A test: a generator's `arguments`, or else the file that it is a `copy` of.

    Only cases.gen names the `generator`, by its path.
    """

    place: Place
    arguments: tuple[str, ...] = ()
    copy: str = ""
    generator: str = ""


class Section(Struct):
    """A subtask, with the numbers of its tests.

    It also has the tests of the subtasks that it `depends_on`, by name, where * is all of them.
    A `validator` is a path, then arguments. With `weights`, by number, its tests' scores add up.
    """

    points: Fraction
    place: Place
    numbers: list[int] = []
    name: str = ""
    depends_on: list[Node] = []
    validator: tuple[str, ...] = ()
    weights: dict[int, Fraction] = {}


class GenFile(Struct):
    lines: list[Line] = []
    sections: list[Section] = []

    def add_test(self, package: Package, line: Line) -> None:
        package.count_test(line.place)
        if self.sections:
            self.sections[-1].numbers.append(len(self.lines))
        self.lines.append(line)

    def with_dependencies(self) -> list[Section]:
        """The subtasks, each with the tests of those that it depends on, and of theirs in turn."""
        named = {one.name: at for at, one in enumerate(self.sections) if one.name}

        def direct(section: Section) -> Iterator[int]:
            for node in section.depends_on:
                if node.value == "*":
                    yield from range(len(self.sections))
                else:
                    yield named[node.as_choice(named, "subtask")]

        links, sections = [{*direct(one)} for one in self.sections], []
        for at, section in enumerate(self.sections):
            reached, new = {at}, links[at]
            while new := new - reached:
                reached |= new
                new = {further for one in new for further in links[one]}
            numbers = sorted(number for one in reached for number in self.sections[one].numbers)
            check_test_count(len(numbers), section.place)
            sections.append(replace(section, numbers=numbers))
        return sections


def numbered_lines(package: Package, path: Path) -> Iterator[tuple[str, Place]]:
    file = package.place(path).file
    for number, line in enumerate(decoded(package.read(path)).splitlines(), 1):
        yield text_of(Node(line, place := Place(file, number))), place


def is_generated(package: Package, path: Path) -> bool:
    """Whether task-maker would write this file afresh, from the one that the author keeps."""
    return not os.path.lexists(path) or b"tm-allow-delete" in package.read(path)


def read_gen(package: Package) -> GenFile | None:
    """None if the task has no such file."""
    path, gen = package.root / "gen" / "GEN", GenFile()
    if not os.path.lexists(path):
        return None
    for line, place in numbered_lines(package, path):
        words, command, value = gen_line(line)
        if words and command in ("ST", "COPY"):
            raise ConfigError(f"a test and `#{command}:` cannot share a line", place)
        if command == "ST":
            if gen.lines and not gen.sections:
                raise ConfigError("this test comes before the first `# ST:`", gen.lines[0].place)
            gen.sections.append(Section(Fraction(Node(value, place).as_number()), place))
        elif words or command == "COPY":
            copy = "" if words else Node(value, place).as_text("a file's path")
            gen.add_test(package, Line(place, tuple(words), copy))
        elif command == "STNAME" and gen.sections:
            gen.sections[-1].name = value
        elif command == "STDEP" and gen.sections:
            gen.sections[-1].depends_on += [Node(name, place) for name in value.split()]
    return gen
