"""The files of a problem that is being imported, and the YAML of its config."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

from harness.model.errors import ConfigError, Place
from harness.model.text import excerpt
from harness.problem.definition import Problem

Yaml = str | int | bool | Fraction | list["Yaml"] | dict[str, "Yaml"]
_PLAIN = re.compile(r"(?!(true|false|null|yes|no|on|off)$)[\w.][\w./*+=@ -]*(?<! )", re.IGNORECASE)
_WIDTH = 100


def refuse(problem: Problem, what: str) -> NoReturn:
    """Stops the import, since leaving this out could change a verdict or a score."""
    advice = "Nothing was written; `verify` and `judge` take the package as it is"
    raise ConfigError(f"a config cannot say {what}. {advice}", Place(problem.source.name))


@dataclass
class Draft:
    """A workspace with the one problem `name`, in the folder `root`.

    `taken` are the package's files that it has copies of, and `notes` what its user must know.
    """

    problem: Problem
    name: str
    root: Path
    files: dict[str, Path] = field(default_factory=dict)
    taken: set[Path] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def read(self, path: Path) -> bytes:
        self.taken.add(path)
        try:
            return path.read_bytes()
        except OSError as error:
            place = Place(self.problem.shown(path))
            raise ConfigError(f"cannot read it: {error.strerror}", place) from None

    def has_room(self, name: str, data: bytes) -> bool:
        """Whether the name is free or has this content. Some file systems ignore case."""
        there = self.files.get(name.casefold())
        return there is None or (there == self.root / name and there.read_bytes() == data)

    def add(self, name: str, data: bytes) -> str:
        if {"", ".", ".."} & {*name.split("/")} or not name.isprintable():
            refuse(self.problem, f"the file name '{excerpt(name, 100)}'")
        if not self.has_room(name, data):
            refuse(self.problem, f"two files that would both be {name}")
        path = self.files[name.casefold()] = self.root / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise ConfigError(f"cannot draft it: {error.strerror}", Place(name)) from None
        return name


def yaml_lines(entries: Mapping[str, Yaml], indent: str = "") -> Iterator[str]:
    """A map as a block. Below the top, a value that is short enough stays on its key's line."""
    for key, value in entries.items():
        start, is_nested = f"{indent}{_flow(key)}:", key in ("tests", "solutions", "build")
        line = f"{start} {_flow(value)}"
        if not isinstance(value, list | dict) or (len(line) <= _WIDTH and not is_nested):
            yield line
            continue
        yield start
        if isinstance(value, dict):
            yield from yaml_lines(value, f"{indent}  ")
        for item in value if isinstance(value, list) else ():
            yield from yaml_item(item, f"{indent}  ")


def yaml_item(item: Yaml, indent: str) -> Iterator[str]:
    """One item of a list, after its dash."""
    line = f"{indent}- {_flow(item)}"
    if not isinstance(item, dict) or ("run" in item and len(line) <= _WIDTH):
        yield line
        return
    first, *others = yaml_lines(item, f"{indent}  ")
    yield f"{indent}- {first.lstrip()}"
    yield from others


def _flow(value: Yaml) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_flow(key)}: {_flow(one)}' for key, one in value.items())}}}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        return number_text(Fraction(value))
    return value if _PLAIN.fullmatch(value) and not isinstance(value, Quoted) else _quoted(value)


class Quoted(str):
    """Text that must not pass for a number."""


def _quoted(text: str) -> str:
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    safe = (char if char.isprintable() and char not in '"\\' else _escaped(char) for char in text)
    return f'"{"".join(safe)}"'


def _escaped(char: str) -> str:
    return '\\"' if char == '"' else char.encode("unicode_escape").decode()


def number_text(number: Fraction) -> str:
    """`12.5`, or `100/3` where no short decimal is exact."""
    whole, rest = divmod(number * 10**9, 10**9)
    if rest.denominator != 1:
        return str(number)
    return f"{whole}.{rest.numerator:09}".rstrip("0").rstrip(".")
