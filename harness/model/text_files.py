"""Decodes text files, and finds and mends what editors and Windows do to them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable

from msgspec import Struct

TRAILING_SPACES = "trailing spaces"


class Flaw(Struct, frozen=True):
    """A fault in a file's form that leaves its meaning clear, where it first shows."""

    what: str
    line: int
    column: int


def encoding_of(start: bytes) -> str:
    """`utf-8-sig` or `utf-16` for a file that starts with that byte order mark, or else `utf-8`."""
    encoding = json.detect_encoding(start)  # It also guesses from NUL bytes, which may be data.
    return encoding if encoding in ("utf-8-sig", "utf-16") else "utf-8"


def decoded(data: bytes, errors: str = "strict") -> str:
    """A file's text, without its byte order mark. `errors` is as for `bytes.decode`."""
    return data.decode(encoding_of(data), errors)


def without_byte_order_mark(data: bytes) -> bytes:
    """`data` as plain UTF-8 if it opens with a byte order mark, or else as it is."""
    if encoding_of(data) == "utf-8":
        return data
    errors = "strict" if encoding_of(data) == "utf-16" else "surrogateescape"
    try:
        return decoded(data, errors).encode(errors=errors)
    except UnicodeError:
        return data


def is_clean(chunks: Iterable[bytes]) -> bool:
    """Whether `cleaned` is sure to find nothing in these bytes, which may be too many to hold."""
    last = b""
    for chunk in chunks:
        text = last + chunk
        if not last and encoding_of(text) != "utf-8":
            return False
        if b"\r" in text or b" \n" in text or b"\t\n" in text:
            return False
        last = text[-1:]
    return last in b"\n"


def tidied(data: bytes, is_valid: Callable[[bytes], bool]) -> tuple[bytes, tuple[Flaw, ...]]:
    """An input as `cleaned` gives it, with the flaws that were mended.

    Only `is_valid` can say whether its trailing spaces and blank last lines are data.
    """
    clean, flaws = cleaned(data)
    spaced, lesser = cleaned(data, keep_spacing=True)
    if spaced.removesuffix(b"\n") != clean.removesuffix(b"\n") and is_valid(spaced):
        return spaced, lesser
    trimmed = clean.rstrip(b"\n") + b"\n"
    if clean.endswith(b"\n\n") and not is_valid(clean) and is_valid(trimmed):
        return trimmed, (*flaws, Flaw("blank lines at the end", trimmed.count(b"\n") + 1, 1))
    return clean, flaws


def cleaned(data: bytes, *, keep_spacing: bool = False) -> tuple[bytes, tuple[Flaw, ...]]:
    """`data` as UTF-8 with LF line ends, and the flaws that were mended.

    Unless `keep_spacing`, it also loses trailing spaces and gains a last newline. Binary
    data is left alone.
    """
    text = without_byte_order_mark(data)
    if b"\0" in text:
        return data, ()
    flaws = []

    def note(what: str, offset: int) -> None:
        column = offset - text.rfind(b"\n", 0, offset)
        flaws.append(Flaw(what, text.count(b"\n", 0, offset) + 1, column))

    if text != data:
        note("UTF-16 text" if encoding_of(data) == "utf-16" else "a byte order mark (BOM)", 0)
    if (offset := text.find(b"\r")) >= 0:
        note("CRLF line ends" if b"\r\n" in text else "CR line ends", offset)
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if keep_spacing:
        return text, tuple(flaws)
    if text and not text.endswith(b"\n"):
        note("no newline at the end", len(text))
        text += b"\n"
    if offsets := [found for end in (b" \n", b"\t\n") if (found := text.find(end)) >= 0]:
        note(TRAILING_SPACES, len(text[: min(offsets)].rstrip(b" \t")))
        text = b"\n".join([line.rstrip(b" \t") for line in text.split(b"\n")])
    return text, tuple(flaws)
