"""The messages between the harness and a supervisor. A reply that is a string is an error."""

from __future__ import annotations

import _socket
import marshal
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NotRequired, TypedDict

    class Greeting(TypedDict):
        """The first message, which has no reply. `launcher` is an executable, or empty."""

        folder: bytes
        disabled: str
        harness_pid: int
        inherited: tuple[int, ...]
        launcher: bytes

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

    class Plan(TypedDict):
        """A job for quick runs. `server` is empty, or a packed job whose copies run `script`."""

        job: Job
        input_name: bytes | None
        server: bytes
        script: bytes

    class Order(TypedDict):
        """One job to run, a solution and its interactor, or none to ask "have you a launcher?".

        `pipes` are descriptors that the supervisor inherited, for one job's stdin and stdout.
        `live` are such for its stdin, and for copies of its stdout and its stderr.
        """

        jobs: list[Job]
        accepting_codes: NotRequired[list[int] | None]
        pipes: NotRequired[tuple[int, int]]
        live: NotRequired[tuple[int, int, int]]

    QuickOrder = tuple[bytes, list[bytes], list[bytes]]
    """A packed plan, inputs and arguments. The reply is a list, with one or more runs."""

    QuickReply = tuple[bytes | None, float, float, int, dict[str, object] | None]
    """stdout unless it is in the file, CPU ms, wall ms, peak KiB, and a measurement if notable."""


PIPE_BYTES = 1 << 16


class Failure(Exception):
    """A fault on the harness's side, in words for the user."""


def pack(message: Any) -> bytes:
    """Equal messages give equal bytes, which later versions of the format do not promise."""
    return marshal.dumps(message, 2)


def send(fd: int, message: Any) -> None:
    body = marshal.dumps(message)
    write_all(fd, len(body).to_bytes(4) + body)


def receive(fd: int) -> Any:
    """The next message, or None when the other side has gone."""
    header = os.read(fd, 4)  # it was written in one piece
    body = _read_exactly(fd, int.from_bytes(header))
    return marshal.loads(body) if body else None


def rights(fds: list[int]) -> list[tuple[int, int, bytes]]:
    """What `sendmsg` takes to pass these descriptors."""
    packed = struct.pack(f"{len(fds)}i", *fds)
    return [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if fds else []


def receive_with_rights(socket: _socket.socket, size: int) -> tuple[bytes, list[int]]:
    """At most `size` bytes, or none at the end, and the descriptors that came with them."""
    try:
        data, control, _, _ = socket.recvmsg(size, 64)
    except ConnectionResetError:
        return b"", []
    fds = [fd for _, _, packed in control for fd in memoryview(packed).cast("i")]
    for fd in fds:
        os.set_inheritable(fd, False)
    return data, fds


def write_all(fd: int, data: bytes) -> None:
    done = os.write(fd, data)
    while done < len(data):
        done += os.write(fd, memoryview(data)[done:])


def _read_exactly(fd: int, size: int) -> bytes | None:
    chunks = []
    while size:
        if not (chunk := os.read(fd, min(size, PIPE_BYTES))):
            return None
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
