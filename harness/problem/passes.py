"""Reads how often a multi-pass problem's solution may run on one test."""

from __future__ import annotations

from harness.problem.definition import MAX_PASSES
from harness.problem.document import Node


def read_passes(node: Node | None) -> int:
    """Two, unless a config or a package states a number."""
    if node and not 2 <= node.as_integer() <= MAX_PASSES:
        node.fail(f"expected from 2 to {MAX_PASSES:,} passes")
    return node.as_integer() if node else 2
