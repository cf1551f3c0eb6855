"""Reads from an executable's header whether this machine can load it."""

from __future__ import annotations

import os
import struct
import sys
from pathlib import Path

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_LOADED_SEGMENT = 1
_RUNNABLE_TYPES = (b"\2\0", b"\3\0", b"\0\2", b"\0\3")


def static_bytes(executable: Path) -> int:
    """The size of an ELF file's code and static data once loaded; 0 for anything else."""
    try:
        with open(executable, "rb") as file:
            start = file.read(1 << 14)
        if not start.startswith(_ELF_64_LITTLE_ENDIAN):
            return 0
        table, step, count = struct.unpack_from("<32xQ14xHH", start)
        segments = (struct.unpack_from("<I36xQ", start, table + i * step) for i in range(count))
        return sum(size for kind, size in segments if kind == _LOADED_SEGMENT)
    except (OSError, struct.error, OverflowError):
        return 0


def is_loadable(size_bytes: int) -> bool:
    """Linux answers static data beyond the machine's memory with a bare SIGSEGV."""
    return size_bytes <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def foreign(start: bytes) -> str | None:
    """Why a binary that starts with these bytes cannot run here, if it plainly cannot."""
    is_elf = start.startswith(b"\x7fELF")
    if is_elf == (sys.platform == "darwin"):
        return f"it was built for {'Linux' if is_elf else 'macOS'}"
    if is_elf:
        with open(os.path.realpath(sys.executable), "rb") as file:
            own = file.read(20)
        if start[16:18] not in _RUNNABLE_TYPES:
            return "it is an ELF file, but not a program"
        if own.startswith(b"\x7fELF") and start[18:20] != own[18:20]:
            return "it was built for another kind of processor"
    return None
