"""Knows a file under any of its names."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path


def identities_of(files: Iterable[Path | int]) -> set[tuple[int, int]]:
    """The device and inode of each path or descriptor that exists."""
    found = set()
    for file in files:
        with contextlib.suppress(OSError):
            status = os.stat(file)
            found.add((status.st_dev, status.st_ino))
    return found
