"""Reads a picture of a statement. It lies in the statement's folder, and refers to nothing else."""

from __future__ import annotations

import os
import re
import urllib.parse
from pathlib import Path
from xml.etree import ElementTree

from msgspec import Struct

from harness.model.errors import ConfigError, Place
from harness.model.limits import MIB
from harness.problem.files import read_at_most

MAX_BYTES = 20 * MIB

_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg", b"%PDF-": "pdf"}
_SVG = "{http://www.w3.org/2000/svg}svg"
_OWN_ADDRESS = r"#|data:(?:image/(?:png|jpe?g)|(?:application/)?(?:x-)?font)"
_OTHER_FILE = re.compile(rf"@import|url\((?![\s'\"]*(?:{_OWN_ADDRESS}))", re.I)


class Picture(Struct, frozen=True):
    """`kind` is `png`, `jpeg`, `svg` or `pdf`, by its content. `place` is where it is shown."""

    path: Path
    kind: str
    content: bytes
    place: Place


def read_picture(address: str, folder: Path, place: Place) -> Picture:
    """Raises ValueError with what is wrong."""
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|//", address):
        raise ValueError("nothing is fetched; save it in the statement's folder")
    name = urllib.parse.unquote(address)
    path = Path(os.path.realpath(folder / name))
    if os.path.isabs(name) or not path.is_relative_to(folder.resolve()):
        raise ValueError("it must lie in the statement's folder, and be named from there")
    if not os.path.isfile(path):
        raise ValueError("there is no such file in the statement's folder")
    try:
        content = read_at_most(path, MAX_BYTES, place)
    except ConfigError as error:
        raise ValueError(error.message) from None
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            return Picture(path, kind, content, place)
    return Picture(path, "svg", _checked_svg(content), place)


def _checked_svg(content: bytes) -> bytes:
    """The drawing, written anew so that it holds only what was checked."""
    try:
        root = ElementTree.fromstring(content)
        written: bytes = ElementTree.tostring(root)
    except (ElementTree.ParseError, LookupError, RecursionError):
        raise ValueError("it is not a PNG, JPEG or SVG file") from None
    if root.tag != _SVG:
        raise ValueError("it is not a PNG, JPEG or SVG file")
    for element in root.iter():
        tag = element.tag.rpartition("}")[2]
        values = {name.rpartition("}")[2].lower(): value for name, value in element.items()}
        if tag == "script" or any(name.startswith("on") and name != "only" for name in values):
            raise ValueError("an SVG may have no script")
        allowed = "#|https?:" if tag == "a" else _OWN_ADDRESS
        addresses = [value for name, value in element.items() if name.endswith(("href", "src"))]
        styles = [*element.attrib.values(), *(element.itertext() if tag == "style" else ())]
        if any(map(_OTHER_FILE.search, styles)) or not all(
            re.match(allowed, address) for address in addresses
        ):
            raise ValueError("an SVG may refer to no other file; embed what it needs")
    return written
