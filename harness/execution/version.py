"""Tells one state of the harness's code from another."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path

from harness.store import digest_of

PACKAGE = Path(__file__).absolute().parent.parent


@cache
def harness_version() -> str:
    """A digest of this package's code. No cached result outlives a change to it."""
    texts = []
    for parent, folders, names in os.walk(PACKAGE):
        folders[:] = sorted({*folders} - {"bundled", "__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(f"{parent}/{name}", "rb", buffering=0) as file:
                texts.append(file.readall())
    return digest_of(b"\0".join(texts))
