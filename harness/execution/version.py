"""Tells one state of the harness's code from another."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path

from harness.store import digest_of, key_of

PACKAGE = Path(__file__).absolute().parent.parent


@cache
def harness_version() -> str:
    """A digest of this package's code. No cached result outlives a change to it."""
    digests: list[str] = []
    for parent, folders, names in os.walk(PACKAGE):
        folders[:] = sorted({*folders} - {"bundled", "__pycache__"})
        digests += (digest_of(f"{parent}/{name}") for name in sorted(names) if name.endswith(".py"))
    return key_of(digests)
