"""Follows the links between subtasks to their ends."""

from __future__ import annotations

import graphlib
from collections.abc import Collection, Mapping


def reached_from(direct: Mapping[str, Collection[str]]) -> dict[str, set[str]]:
    """For each name, all that its links lead to. Raises graphlib.CycleError."""
    reached: dict[str, set[str]] = {}
    for name in graphlib.TopologicalSorter(direct).static_order():
        own = direct.get(name, ())
        reached[name] = set(own).union(*(reached[other] for other in own))
    return reached
