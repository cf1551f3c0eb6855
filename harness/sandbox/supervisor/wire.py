"""The messages between the harness and a supervisor. A reply that is a string is an error."""

from __future__ import annotations

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NotRequired, TypedDict

    class Job(TypedDict):
        """A `Request` as plain data, with the sandbox that it belongs to."""

        folder: bytes
        hidden: bytes  # real paths, joined by NUL
        argv: list[bytes]
        env: list[bytes]
        stdin: bytes | None
        readable: list[bytes]
        files: dict[bytes, bytes]
        reserves_address_space: bool
        cpu_ms: int
        wall_ms: int
        memory_bytes: int
        output_bytes: int
        processes: int

    class Order(TypedDict):
        """One job to run, a solution and its interactor, or none to ask "are you ready?"."""

        jobs: list[Job]
        accepting_codes: NotRequired[list[int] | None]


class Failure(Exception):
    """A fault on the harness's side, in words for the user."""


def send(fd: int, message: Any) -> None:
    body = marshal.dumps(message)
    write_all(fd, len(body).to_bytes(4) + body)


def receive(fd: int) -> Any:
    """The next message, or None when the other side has gone."""
    header = _read_exactly(fd, 4)
    body = header and _read_exactly(fd, int.from_bytes(header))
    return marshal.loads(body) if body else None


def write_all(fd: int, data: bytes) -> None:
    while data:
        data = data[os.write(fd, data) :]


def _read_exactly(fd: int, size: int) -> bytes | None:
    data = b""
    while len(data) < size:
        if not (chunk := os.read(fd, size - len(data))):
            return None
        data += chunk
    return data
