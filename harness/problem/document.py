"""Reads a YAML file into nodes that know their place and keep every scalar as text.

YAML's own typing would make `no` false, `010` eight and `1e-6` a string. Here the key decides
what a value is, through the `as_...` methods, whose errors name file, line and key.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import yaml

from harness.model.cleaning import cleaned
from harness.model.errors import ConfigError, Place, Written, suggestion
from harness.model.frozen import frozen
from harness.model.limits import MIB, format_size
from harness.model.text import excerpt

MAX_BYTES = MIB
MAX_DEPTH = 20
MAX_NODES = 200_000
"""Values in a file, where an alias counts as all that it stands for."""
MAX_EXPANDED_BYTES = 4 * MIB

_T = TypeVar("_T")
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE][+-]?[0-9]{1,3})?")
_HINTS = (
    (r"^ *\t", "indent with spaces, not tabs"),
    ("\xa0", "this line has a no-break space; use a plain one"),
    (r"^ +(count|seed): ", "under `run:` it must line up with `run`; a recipe takes `count=3`"),
    (r"^ *(- |\w+: )\|\S*[^-+\s]", "text that starts with `|` needs quotes, or write abs(x)"),
    (r"^ *\w+: [^{\[\"'#]*: ", "text with `: ` in it needs quotes"),
)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@frozen
class Node:
    """A scalar, a list or a map. `style` is YAML's: a quote, `|`, `>`, `[`, `{`, or empty."""

    value: str | list[Node] | dict[str, Node]
    place: Place
    style: str = ""
    key_line: int | None = None
    spans_lines: bool = False

    def fail(self, message: str) -> NoReturn:
        raise ConfigError(message, self.place)

    def fail_at_key(self, message: str) -> NoReturn:
        raise ConfigError(message, self.key_place)

    @property
    def key_place(self) -> Place:
        return replace(self.place, line=self.key_line or self.place.line)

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
        return existing_file(self.as_text("a file's path"), root, self.place)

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
        if self.style == "[" and any(isinstance(i.value, str) and not i.style for i in items):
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


def read_document(path: Path) -> Node:
    """The one YAML document in a file."""
    file = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"cannot read it: {error.strerror}", Place(file)) from None
    if len(data) > MAX_BYTES:
        raise ConfigError(f"a config may be at most {format_size(MAX_BYTES)}", Place(file))
    return parse_document(data, file)


def parse_document(data: bytes, file: str) -> Node:
    """The one YAML document in `data`. Errors are placed in `file`."""
    data = cleaned(data, keep_spacing=True)[0]
    try:
        events = yaml.parse(data.decode(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return _Composer(file, events).document()
    except UnicodeDecodeError as error:
        place = Place(file, data.count(b"\n", 0, error.start) + 1)
        raise ConfigError("this is not UTF-8 text; save the file as UTF-8", place) from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, file, data.decode().split("\n")) from None
    except yaml.reader.ReaderError as error:
        place = Place(file, data.count(b"\n", 0, error.position) + 1)
        raise ConfigError("YAML allows no control characters", place) from None


def _syntax_error(error: yaml.MarkedYAMLError, file: str, lines: list[str]) -> ConfigError:
    mark = error.problem_mark or error.context_mark
    index = min(mark.line if mark else 0, len(lines) - 1)
    message = f"bad YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line != index:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    # Such a key reads as plain text, so the parser stumbles only on a later line.
    index = next((at for at in range(index) if re.match(r"[ -]*\w+:\xa0", lines[at])), index)
    for pattern, hint in _HINTS:
        if re.search(pattern, lines[index]):
            return ConfigError(f"bad YAML: {hint}", Place(file, index + 1))
    return ConfigError(message, Place(file, index + 1))


@dataclass(eq=False, repr=False)
class _Composer:
    """Builds nodes from the parser's events, within the limits on depth and size."""

    file: str
    events: Iterator[Any]
    nodes: int = 0
    text_bytes: int = 0
    anchors: dict[str, tuple[Node, int, int]] = field(default_factory=dict)

    def document(self) -> Node:
        next(self.events)
        if isinstance(next(self.events), yaml.StreamEndEvent):
            raise ConfigError("the file is empty", Place(self.file, 1))
        node = self._node(next(self.events), None, 0)
        next(self.events)
        if not isinstance(event := next(self.events), yaml.StreamEndEvent):
            place = Place(self.file, event.start_mark.line + 1)
            raise ConfigError("a config is one YAML document; remove this `---`", place)
        return node

    def _node(self, event: Any, key: str | None, depth: int) -> Node:
        place = Place(self.file, event.start_mark.line + 1, key)
        if depth > MAX_DEPTH:
            raise ConfigError(f"nested more than {MAX_DEPTH} deep", replace(place, key=None))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ConfigError(f"no anchor '&{event.anchor}' is complete before here", place)
            node, nodes, text_bytes = self.anchors[event.anchor or ""]
            self._count(nodes, text_bytes, place)
            return node
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise ConfigError("YAML tags are not allowed; quote text that starts with `!`", place)
        nodes, text_bytes = self.nodes, self.text_bytes
        self._count(1, len(getattr(event, "value", "")), place)
        if isinstance(event, yaml.ScalarEvent):
            spans_lines = event.end_mark.line > event.start_mark.line  # type: ignore[union-attr]
            node = Node(event.value, place, event.style or "", spans_lines=spans_lines)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = [self._node(item, key, depth + 1) for item in self._until_end()]
            node = Node(items, place, "[" if event.flow_style else "")
        else:
            node = Node(self._entries(key, depth + 1), place, "{" if event.flow_style else "")
        if event.anchor:
            self.anchors[event.anchor] = node, self.nodes - nodes, self.text_bytes - text_bytes
        return node

    def _entries(self, parent: str | None, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for event in self._until_end():
            key_node = self._node(event, parent, depth)
            key = key_node.as_text("a key")
            path = f"{parent}.{excerpt(key, 80)}" if parent else excerpt(key, 80)
            node = self._node(next(self.events), path, depth)
            node = replace(node, key_line=key_node.place.line)
            if key == "<<":
                for source in node.value if isinstance(node.value, list) else [node]:
                    merged = source.as_map() | merged
            elif key in entries:
                node.fail_at_key(f"duplicate key; it is also on line {entries[key].key_line}")
            else:
                entries[key] = node
        return merged | entries

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _count(self, nodes: int, text_bytes: int, place: Place) -> None:
        self.nodes += nodes
        self.text_bytes += text_bytes
        if self.nodes > MAX_NODES or self.text_bytes > MAX_EXPANDED_BYTES:
            most = f"{MAX_NODES:,} values or {format_size(MAX_EXPANDED_BYTES)} of text"
            raise ConfigError(f"with its aliases expanded, the file has more than {most}", place)
