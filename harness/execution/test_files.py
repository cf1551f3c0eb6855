"""A test's input and answer: by digest where a job carries them, and as content where it runs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec import Struct

from harness.store import Store

Content = Path | bytes
"""A file, or its bytes. Searches keep their many small inputs and outputs off the disk."""


class TestData(Struct, frozen=True):
    """What a run and its checker get. A test without an answer has an empty one.

    `accepted` is an output that the checker is known to accept. `kept` are the files, by name,
    that the checker or the interactor left itself in an earlier pass.
    """

    __test__ = False  # not one of pytest's

    input: Content
    answer: Content = b""
    spaced_answer: Content | None = None
    accepted: bytes | None = None
    kept: Mapping[str, bytes] = {}


class TestFiles(Struct, frozen=True):
    """A test's files in the cache. The `spaced` ones are a person's, with their trailing spaces.

    Whether those were meant, nobody can tell, so a solution may pass on either reading.
    """

    __test__ = False

    input: str
    answer: str | None
    spaced_answer: str | None = None
    spaced_input: str | None = None

    def data(self, store: Store) -> TestData:
        answer = store.content(self.answer) if self.answer else b""
        spaced = store.content(self.spaced_answer) if self.spaced_answer else None
        return TestData(store.content(self.input), answer, spaced)


def bytes_of(content: Content) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def size_of(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


@contextmanager
def on_disk(store: Store, *contents: Content) -> Iterator[list[Path]]:
    """The contents as files. Those that had to be written are removed afterwards."""
    with ExitStack() as drafts:

        def path_of(content: Content) -> Path:
            if isinstance(content, Path):
                return content
            path = drafts.enter_context(store.draft())
            path.write_bytes(content)
            return path

        yield [path_of(content) for content in contents]
