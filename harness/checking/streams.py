"""Files as streams of chunks in a canonical form, so that comparing takes bounded memory."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path

CHUNK_BYTES = 1 << 18
WHITE_SPACE = b" \t\n\r\v\f"
_ALL_TO_SPACES = bytes.maketrans(b"\t\n\r\v\f", b"     ")
_BLANKS_TO_SPACES = bytes.maketrans(b"\t\r\v\f", b"    ")


def chunks(path: Path, *, fold_case: bool = False) -> Iterator[bytes]:
    """The file's bytes, a piece at a time."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape") if fold_case else None
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(CHUNK_BYTES):
            yield (
                decoder.decode(chunk).casefold().encode(errors="surrogateescape")
                if decoder
                else chunk
            )
    if decoder:
        yield decoder.decode(b"", final=True).encode(errors="surrogateescape")


def folded(text: bytes) -> bytes:
    """`text` with its letters in one case."""
    return text.decode(errors="surrogateescape").casefold().encode(errors="surrogateescape")


def whole_tokens(stream: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only after white space."""
    held: list[bytes] = []
    for chunk in stream:
        end = max(map(chunk.rfind, WHITE_SPACE)) + 1
        if end:
            yield b"".join([*held, chunk[:end]])
            held = []
        held.append(chunk[end:])
    yield b"".join(held)


def squeezed(text: bytes, *, keep_lines: bool = False) -> bytes:
    """`text` with each run of white space as one space, or as its newlines if they are kept."""
    text = text.translate(_BLANKS_TO_SPACES if keep_lines else _ALL_TO_SPACES)
    while len(shorter := text.replace(b"  ", b" ")) < len(text):
        text = shorter
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n") if keep_lines else text


def trimmed(stream: Iterable[bytes]) -> Iterator[bytes]:
    """The stream without most of the white space that ends its lines. It is quick, not thorough."""
    for chunk in stream:
        *lines, rest = chunk.split(b"\n")
        yield b"\n".join([*map(bytes.rstrip, lines), rest])


def canonical(stream: Iterable[bytes], *, keep_lines: bool) -> Iterator[bytes]:
    """The stream squeezed, without the white space that opens and closes it."""
    newlines, space, begun = 0, False, False  # the white space not yet passed on
    for chunk in stream:
        text = squeezed(chunk, keep_lines=keep_lines)
        rest = text.lstrip()
        opening = len(text) - len(rest)
        newlines += text.count(b"\n", 0, opening)
        space = space or opening > 0
        if not rest:
            continue
        if space and begun and not newlines:
            yield b" "
        for start in range(0, newlines, CHUNK_BYTES):
            yield b"\n" * min(CHUNK_BYTES, newlines - start)
        body = rest.rstrip()
        yield body
        newlines, space, begun = rest.count(b"\n", len(body)), len(body) < len(rest), True


def with_lf(stream: Iterable[bytes]) -> Iterator[bytes]:
    """The stream with each CRLF as LF."""
    held = b""
    for chunk in stream:
        text = (held + chunk).replace(b"\r\n", b"\n")
        held = b"\r" if text.endswith(b"\r") else b""
        yield text[: len(text) - len(held)]
    yield held


def are_equal(first: Iterable[bytes], second: Iterable[bytes]) -> bool:
    """Whether two streams hold the same bytes, however each is cut."""
    others = filter(None, second)
    other = b""
    for chunk in first:
        while chunk:
            other = other or next(others, b"")
            length = min(len(chunk), len(other))
            if not length or chunk[:length] != other[:length]:
                return False
            chunk, other = chunk[length:], other[length:]
    return not other and next(others, None) is None
