"""What callers give to the sandbox, and what they get back."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from msgspec import Struct


class Bounds(Struct, frozen=True):
    """Where the sandbox stops a run. The caller turns measurements into verdicts."""

    cpu_ms: int
    wall_ms: int
    """Time spent waiting for a CPU does not count towards this."""
    memory_bytes: int
    """Resident, summed over the run's processes."""
    output_bytes: int
    """For stdout, and for any one file."""
    processes: int = 64
    """Processes and threads at one time. Threads get a further allowance for each core."""


class Request(Struct, frozen=True):
    """One program to run. `argv[0]` is an absolute path, and is always readable."""

    argv: tuple[str, ...]
    bounds: Bounds
    stdin: Path | None = None
    env: Mapping[str, str] = {}
    """Added to the minimal environment."""
    readable: tuple[Path, ...] = ()
    """Files and folders that it may read and execute, beyond the system's own."""
    files: Mapping[str, Path] = {}
    """Copied into the scratch folder first, by relative name."""
    reserves_address_space: bool = False
    """For sanitizer builds and runtimes that RLIMIT_DATA would break."""


class ForkServer(Struct, frozen=True):
    """How a Python script can start as a copy of an interpreter that is already running."""

    interpreter: tuple[str, ...]
    """The program and its flags."""
    packages: tuple[str, ...]
    """Folders searched after the standard library and the script's own."""
    imports: tuple[str, ...]
    """Loaded beforehand. Each is `module` or `module:name`."""
    readable: tuple[Path, ...]
    """Covers the `Request.readable` of every script that is to share the server."""
    script: Path


class Stop(Enum):
    """The bound that a run passed."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    PROCESSES = "processes"


class Measurement(Struct, frozen=True):
    """How a run ended and what it used, with all its threads and children."""

    cpu_ms: int
    wall_ms: int
    memory_kib: int
    output_bytes: int
    exit_code: int | None
    signal: int | None
    stopped: Stop | None
    """Also set when the program passed the memory or output bound and then ended by itself."""
    stderr_head: bytes
    stderr_tail: bytes
    start_error: str | None = None
    """Why the program could not be started. `exit_code` is then 127, and stderr says the same."""

    @property
    def stderr(self) -> bytes:
        """All of stderr if it was short, and else its start and its end."""
        head, tail = self.stderr_head, self.stderr_tail
        return head if head == tail else head + b"\n" + tail


class QuickRun(Struct, frozen=True):
    """One result of `Sandbox.run_quickly`, with its times unrounded."""

    output: bytes | Path
    """A long one is `Sandbox.stdout`. Only the last of a series can be long."""
    cpu_ms: float
    wall_ms: float
    memory_kib: int
    measurement: Measurement | None
    """May be None for a run that kept to its bounds, wrote no stderr and exited with 0."""


class Protection(Struct, frozen=True):
    """One promise of the sandbox, and whether this machine can keep it."""

    name: str
    active: bool
    detail: str


class Dialogue(Struct, frozen=True):
    """The two sides of an interactive run."""

    solution: Measurement
    interactor: Measurement
    interactor_saw_end: bool
    """The interactor asked for more than the solution ever wrote, and was shown the end."""
    transcript: tuple[tuple[bool, bytes], ...]
    """Turns as (from the solution?, text). Of a long dialogue, the start and the end."""
    transcript_gap: int | None = None
    """The index of the first turn after the part that was left out, if any was."""
