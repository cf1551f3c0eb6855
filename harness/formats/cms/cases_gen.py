"""Reads task-maker's `gen/cases.gen`, which names its generators and validators.

: GEN default gen/generator.py N seed
: VAL default gen/validator.py
: CONSTRAINT 1 <= $N <= 1000
: SUBTASK 30 small
10 1
: COPY gen/example.txt
"""

from __future__ import annotations

import operator
import os
import re
import shlex
from dataclasses import dataclass, field
from fractions import Fraction

from harness.formats.cms.gen_file import GenFile, Line, Section, is_generated, numbered_lines
from harness.formats.package import Package
from harness.model.errors import ConfigError, Place
from harness.model.findings import SKIPPED_VALIDATOR
from harness.model.text import excerpt
from harness.problem.document import Node

_COMMANDS = ("GEN", "VAL", "CONSTRAINT", "SUBTASK", "STDEP", "COPY", "RUN")
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_INTEGER = r"[+-]?[0-9]{1,19}"


def read_cases(package: Package) -> GenFile | None:
    """None if the task has no such file, or has a gen/GEN of the author's, which CMS goes by."""
    path = package.root / "gen" / "cases.gen"
    if not os.path.lexists(path):
        return None
    if not is_generated(package, path.with_name("GEN")):
        package.note_unused([path], "task-maker did not write gen/GEN, so that lists the tests")
        return None
    reader = _Reader(package)
    for line, place in numbered_lines(package, path):
        if text := line.partition("#")[0].strip():
            reader.read(text, place)
    return reader.gen


@dataclass
class _Programs:
    """The generators or the validators: each a path and its variables, by name."""

    role: str
    known: dict[str, list[str]] = field(default_factory=dict)

    def define(self, words: list[str], place: Place) -> None:
        if self.known.setdefault(words[0], definition := words[1:]) is not definition:
            raise ConfigError(f"there is already a {self.role} '{excerpt(words[0])}'", place)

    def named(self, name: str, place: Place) -> list[str]:
        return self.known[Node(name, place).as_choice(self.known, self.role)]

    @property
    def default(self) -> list[str]:
        return self.known.get("default") or next(iter(self.known.values()), [])


@dataclass
class _Reader:
    """`constraints` are the whole task's, and then the present subtask's."""

    package: Package
    gen: GenFile = field(default_factory=GenFile)
    generators: _Programs = field(default_factory=lambda: _Programs("generator"))
    validators: _Programs = field(default_factory=lambda: _Programs("validator"))
    generator: list[str] = field(default_factory=list)
    constraints: tuple[list[list[str]], list[list[str]]] = field(default_factory=lambda: ([], []))

    def read(self, text: str, place: Place) -> None:
        if not text.startswith(":"):
            self._add_test(self.generator, _words(text, place), place)
            return
        command, rest = [*text[1:].split(None, 1), "", ""][:2]
        command = Node(command, place).as_choice(_COMMANDS, "command")
        words = _words(rest, place) if command in ("GEN", "VAL", "RUN") else rest.split()
        if not words and command != "STDEP":
            raise ConfigError(f"`: {command}` needs something after it", place)
        if command in ("GEN", "VAL") and words[1:]:
            self.package.file(words[1], place)
            (self.generators if command == "GEN" else self.validators).define(words, place)
        elif command == "CONSTRAINT":
            self.constraints[bool(self.gen.sections)].append(_constraint(rest, place))
        elif command == "SUBTASK":
            points = Fraction(Node(words[0], place).as_number())
            self.gen.sections.append(Section(points, place, name="".join(words[1:])))
            self.constraints[1].clear()
            self.generator = self.generators.default
            self._set_validator(self.validators.default, place)
        elif command == "GEN":
            self.generator = self.generators.named(words[0], place)
        elif command == "VAL":
            self._set_validator(self.validators.named(words[0], place), place)
        elif command == "RUN":
            self._add_test(self.generators.named(words[0], place), words[1:], place)
        elif command == "STDEP":
            self._section(place).depends_on += [Node(name, place) for name in words]
        else:
            self._section(place)
            self.gen.add_test(self.package, Line(place, copy=rest))

    def _section(self, place: Place) -> Section:
        if not self.gen.sections:
            raise ConfigError("this comes before the first `: SUBTASK`", place)
        return self.gen.sections[-1]

    def _variables(self, place: Place) -> dict[str, str]:
        return {"ST_NAME": self._section(place).name, "ST_NUM": str(len(self.gen.sections) - 1)}

    def _set_validator(self, validator: list[str], place: Place) -> None:
        section, variables = self._section(place), self._variables(place)
        first, *names = [word.removeprefix("$") for word in validator[1:]] or ["INPUT", "ST_NUM"]
        section.validator = ()
        if first != "INPUT":
            fault = "harness can only give it $INPUT as its first argument"
            self.package.note(SKIPPED_VALIDATOR, f"skipped the validator {validator[0]}: {fault}")
        elif validator:
            known = [variables[Node(one, place).as_choice(variables, "variable")] for one in names]
            section.validator = (validator[0], *known)

    def _add_test(self, generator: list[str], arguments: list[str], place: Place) -> None:
        variables = self._variables(place) | dict(zip(generator[1:], arguments, strict=False))
        if not generator:
            raise ConfigError("no `: GEN` before this subtask names a generator", place)
        for words in (*self.constraints[0], *self.constraints[1]):
            values = [variables.get(one[1:], "") if one[0] == "$" else one for one in words[::2]]
            if all(re.fullmatch(_INTEGER, value) for value in values):
                pairs = zip(words[1::2], values, values[1:], strict=False)
                if not all(_SIGNS[sign](int(left), int(right)) for sign, left, right in pairs):
                    raise ConfigError(f"this test breaks {excerpt(' '.join(words), 100)}", place)
        self.gen.add_test(self.package, Line(place, tuple(arguments), generator=generator[0]))


def _words(text: str, place: Place) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise ConfigError("a quote is not closed, or the line ends in a backslash", place) from None


def _constraint(text: str, place: Place) -> list[str]:
    """Operands, with the signs between them."""
    words = [word.strip() for word in re.split(r"([<>]=?|=)", text)]
    if len(words) < 3 or not all(re.fullmatch(rf"{_INTEGER}|\$\S+", one) for one in words[::2]):
        raise ConfigError("expected a constraint such as 1 <= $N <= 1000", place)
    return words
