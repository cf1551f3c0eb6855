"""Bounded records of streams that may have no end."""

from __future__ import annotations

import os

from . import wire
from .run_folder import RunFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_KEPT_BYTES = 16 << 10
_IN_MEMORY_BYTES = 32 << 10


class SavedOutput:
    """A run's stdout. It is `content` if it may be in memory and is short, and else a file."""

    def __init__(self, place: RunFolder, *, in_memory: bool) -> None:
        self._place = place
        self._file = None if in_memory else place.new_stdout()
        self.content = b"" if in_memory else None

    def add(self, data: bytes) -> None:
        if self.content is not None:
            self.content = data = self.content + data
            if len(data) <= _IN_MEMORY_BYTES:
                return
            self.content = None
        try:
            if self._file is None:
                self._file = self._place.new_stdout()
            wire.write_all(self._file, data)
        except OSError as error:
            raise self._place.full_disk(error.strerror) from None

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)


class HeadAndTail:
    """The first and the last bytes of a stream. `echo` gets all of them."""

    def __init__(self) -> None:
        self.head = self.tail = b""
        self.echo: Callable[[bytes], None] = lambda _: None

    def add(self, data: bytes) -> None:
        self.echo(data)
        self.head += data[: _KEPT_BYTES - len(self.head)]
        self.tail = (self.tail + data[-_KEPT_BYTES:])[-_KEPT_BYTES:]


class Transcript:
    """The first and the last bytes of a dialogue, with who said them."""

    def __init__(self) -> None:
        from collections import deque  # slow to load, and only dialogues need it

        self._head: list[tuple[bool, bytes]] = []
        self._tail: deque[tuple[bool, bytes]] = deque()
        self._head_room = self._tail_room = _KEPT_BYTES
        self._has_gap = False

    def add(self, from_solution: bool, data: bytes) -> None:
        if self._head_room:
            start, data = data[: self._head_room], data[self._head_room :]
            self._head.append((from_solution, start))
            self._head_room -= len(start)
        if data:
            self._tail.append((from_solution, data))
            self._tail_room -= len(data)
        while self._tail_room < 0:
            self._has_gap = True
            speaker, oldest = self._tail.popleft()
            self._tail_room += len(oldest)
            if self._tail_room > 0:
                self._tail.appendleft((speaker, oldest[-self._tail_room :]))
                self._tail_room = 0

    def turns(self) -> tuple[tuple[tuple[bool, bytes], ...], int | None]:
        """The turns, and the index of the one that follows the gap."""
        if not self._has_gap:
            return _joined([*self._head, *self._tail]), None
        head = _joined(self._head)
        return head + _joined(list(self._tail)), len(head)


def _joined(pieces: list[tuple[bool, bytes]]) -> tuple[tuple[bool, bytes], ...]:
    turns: list[tuple[bool, bytes]] = []
    for speaker, text in pieces:
        if turns and turns[-1][0] == speaker:
            text = turns.pop()[1] + text
        turns.append((speaker, text))
    return tuple(turns)
