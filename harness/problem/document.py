"""A YAML document as nodes that know their place and keep every scalar as text.

YAML's own typing would make `no` false, `010` eight and `1e-6` a string. Here the key decides
what a value is, through the `as_...` methods, whose errors name file, line and key.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from msgspec import Struct, field

from harness.model.errors import ConfigError, Place, Written, suggestion
from harness.model.text import excerpt

Schema = dict[str, Any]
"""A part of a JSON Schema."""
_T = TypeVar("_T")
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE][+-]?[0-9]{1,3})?")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Node(Struct, frozen=True):
    """A scalar, a list or a map. `style` is YAML's: a quote, `|`, `>`, `[`, `{`, or empty.

    All of a document's nodes share `looked_for`, which gathers the paths that reading it asks for.
    """

    value: str | list[Node] | dict[str, Node]
    place: Place
    style: str = ""
    key_line: int | None = None
    spans_lines: bool = False
    looked_for: list[Path] = field(default_factory=list)

    def fail(self, message: str) -> NoReturn:
        raise ConfigError(message, self.place)

    def fail_at_key(self, message: str) -> NoReturn:
        raise ConfigError(message, self.key_place)

    @property
    def key_place(self) -> Place:
        return replace(self.place, line=self.key_line or self.place.line)

    @property
    def children(self) -> Collection[Node]:
        """A list's items, or a map's values."""
        if isinstance(self.value, str):
            return ()
        return self.value.values() if isinstance(self.value, dict) else self.value

    def _mismatch(self, wanted: str) -> NoReturn:
        if isinstance(self.value, str):
            found = f"'{excerpt(self.value)}'" if self.value else "nothing"
        else:
            found = "a list" if isinstance(self.value, list) else "a map"
        self.fail(f"expected {wanted}, found {found}")

    def as_text(self, wanted: str = "text") -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            self._mismatch(wanted)
        return self.value.strip()

    def as_parsed(self, parse: Callable[[str], _T], wanted: str) -> _T:
        """The text through `parse`, whose ValueError becomes the message."""
        try:
            return parse(self.as_text(wanted))
        except ValueError as error:
            self.fail(str(error))

    def as_number(self, low: int = 0) -> Decimal:
        text = re.sub(r"^10(?:\^|\*\*)", "1e", self.as_text("a number"))
        if not _NUMBER.fullmatch(text) or abs(Decimal(text)) > 10**40:
            self._mismatch("a number")
        if Decimal(text) < low:
            self.fail(f"must be at least {low}, not {text}")
        return Decimal(text)

    def as_fraction(self) -> Fraction:
        """A number, or one that no decimal can give, such as `100/3`."""
        if parts := re.fullmatch(r"([0-9]{1,40})/([1-9][0-9]{0,39})", self.as_text("a number")):
            return Fraction(int(parts[1]), int(parts[2]))
        return Fraction(self.as_number())

    def as_positive(self) -> Decimal:
        return self.as_number() or self.fail("must be more than 0")

    def as_integer(self) -> int:
        number = self.as_number()
        if number != int(number):
            self._mismatch("a whole number")
        return int(number)

    def as_flag(self) -> bool:
        flag = _FLAGS.get(self.as_text("true or false").lower())
        if flag is None:
            self._mismatch("true or false")
        return flag

    def as_choice(self, choices: Collection[_T], noun: str) -> _T:
        text = self.as_text(f"a {noun}")
        by_name = {str(choice): choice for choice in choices}
        if text not in by_name:
            self.fail(f"unknown {noun} '{excerpt(text)}'{suggestion(text, by_name)}")
        return by_name[text]

    def as_file(self, root: Path) -> Path:
        """The path of a file that exists, from `root`."""
        return self.file_named(self.as_text("a file's path"), root)

    def file_named(
        self, name: str, root: Path, place: Place | None = None, *, or_folder: bool = False
    ) -> Path:
        """As `as_file`, for a name that is only a part of this node, or its key."""
        self.looked_for.append(root / name)
        if or_folder and os.path.isdir(folder := os.path.normpath(root / name)):
            return Path(folder)
        return existing_file(name, root, place or self.place)

    def as_list(self) -> list[Node]:
        """A list's items. A lone scalar is a list of one."""
        if isinstance(self.value, dict):
            self._mismatch("a list, each item after a dash")
        if isinstance(self.value, str):
            return [self] if self.value else []
        return self.value

    def as_whole_items(self, noun: str) -> list[Node]:
        """`as_list` for items that hold commas, which an unquoted `[...]` list would split."""
        items = self.as_list()
        is_split = self.style == "[" and len(items) > 1
        if is_split and any(isinstance(i.value, str) and not i.style for i in items):
            self.fail(
                f"YAML splits a [...] list at every comma, which can change a {noun}; "
                f"write each {noun} on a line of its own after a dash, or in quotes"
            )
        return items

    def as_lines(self, noun: str) -> list[Written]:
        """The lines of a text, or of a list of texts, each with its own place."""
        lines = []
        for item in self.as_whole_items(noun):
            if not isinstance(item.value, str):
                item._mismatch(f"a {noun} (start the text with `|`, or quote it, if it has a `:`)")
            if item.spans_lines and item.style != "|":
                item.fail("YAML joins these lines into one; write `|` after the key to keep them")
            for step, text in enumerate(item.value.split("\n"), 1):
                line = (item.place.line or 0) + (step if item.style == "|" else 0)
                lines.append(Written(text, replace(self.place, line=line)))
                if item.style == "|" and re.match(r"\s*-\s", text):
                    message = "after `|`, lines take no dash; here it would be a minus sign"
                    raise ConfigError(message, lines[-1].place)
        return lines

    def as_map(
        self, known: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, Node]:
        """A map's entries. With `known`, any other key is an error."""
        if not isinstance(self.value, dict):
            self._mismatch("a map of `key: value`")
        for key, node in self.value.items():
            if known is not None and key not in known:
                hint = suggestion(key, known)
                if self.style == "{" and node.value == "":
                    hint = "; inside {...}, a value with a comma needs quotes"
                node.fail_at_key(f"unknown key '{excerpt(key)}'{hint}")
        for key in required:
            if key not in self.value:
                self.fail(f"the key '{key}' is missing")
        return self.value

    def as_section(self, section: Schema) -> dict[str, Node]:
        """The entries of a map whose keys are declared in `harness.problem.schema`."""
        return self.as_map(section["properties"], section["required"])


Settings = dict[str, Node]
"""The entries of a map."""


def existing_file(name: str, root: Path, place: Place) -> Path:
    """The file `name` from `root`, or an error that suggests its nearest neighbour."""
    path = Path(os.path.normpath(root / name))
    if os.path.isfile(path):
        return path
    if os.path.isdir(path):
        raise ConfigError(f"'{name}' is a folder, not a file", place)
    folder = os.path.dirname(name)
    near = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    hint = suggestion(path.name, near)
    if hint.endswith("?"):
        hint = hint.replace(" '", f" '{os.path.join(folder, '')}", 1)
    else:
        hint = f"; paths start from {root}"
    raise ConfigError(f"there is no file '{excerpt(name, 200)}'{hint}", place)
