"""Tells one state of the harness's code from another."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from harness.store.keys import key_of_sources

PACKAGE = Path(__file__).absolute().parent.parent


@cache
def harness_version() -> str:
    """A digest of this package's code. No cached result outlives a change to it."""
    return key_of_sources(PACKAGE)
