"""Reads `problem.xml` into elements that know their place, within limits on what it expands to."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from harness.formats.package import Package
from harness.model.errors import ConfigError, Place
from harness.model.limits import MIB
from harness.problem.document import Node

MAX_BYTES = 16 * MIB
MAX_ELEMENTS = 200_000
MAX_DEPTH = 50


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    place: Place
    children: list[Element] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    def every(self, path: str) -> list[Element]:
        """The elements at a path such as `assets/solutions/solution`."""
        found = [self]
        for tag in path.split("/"):
            found = [child for one in found for child in one.children if child.tag == tag]
        return found

    def first(self, path: str) -> Element | None:
        return next(iter(self.every(path)), None)

    def text(self, path: str) -> Node:
        """The text of an element that must be there."""
        found = self.first(path) or self.fail(f"<{path}> is missing")
        return Node("".join(found.pieces), found.place)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "").strip()

    def value(self, name: str) -> Node:
        """An attribute, to be read as a number or a choice."""
        return Node(self.get(name), replace(self.place, key=f"<{self.tag} {name}>"))

    def fail(self, message: str) -> NoReturn:
        raise ConfigError(message, self.place)


def read_xml(package: Package, path: Path) -> Element:
    """The root element. Entities are refused, so a file expands to no more than its size."""
    place, parser = package.place(path), expat.ParserCreate()
    opened, count = [Element("", {}, place)], 0

    def refuse(message: str) -> NoReturn:
        raise ConfigError(message, replace(place, line=parser.CurrentLineNumber))

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if count > MAX_ELEMENTS or len(opened) > MAX_DEPTH:
            refuse(f"the XML may have at most {MAX_ELEMENTS:,} elements, nested {MAX_DEPTH} deep")
        element = Element(tag, attributes, Place(place.file, parser.CurrentLineNumber, f"<{tag}>"))
        opened[-1].children.append(element)
        opened.append(element)

    def declared(*_: object) -> None:
        refuse("the XML declares entities or defaults, which can expand without limit; it may not")

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: opened.pop()
    parser.CharacterDataHandler = lambda text: opened[-1].pieces.append(text)
    parser.EntityDeclHandler = parser.AttlistDeclHandler = declared
    try:
        parser.Parse(package.read(path, MAX_BYTES), True)
    except expat.ExpatError as error:
        refuse(f"bad XML: {expat.errors.messages[error.code]}")
    except (LookupError, ValueError) as error:
        refuse(f"bad XML: {error}")
    return opened[0].children[0]
