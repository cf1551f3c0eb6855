"""What generators, checkers, interactors and validators import.

This package imports nothing else from `harness`, and only its generator half needs numpy, so a
special judge can run where neither is installed. Names load on first use.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.authoring import arrays, graphs, grids, keys, strings, trees
    from harness.authoring._graph import Graph
    from harness.authoring._outcome import Invalid, Outcome, WrongAnswer
    from harness.authoring._reader import Conversation, Reader
    from harness.authoring._rng import Rng

__all__ = [
    "Conversation",
    "Graph",
    "Invalid",
    "Outcome",
    "Reader",
    "Rng",
    "WrongAnswer",
    "arrays",
    "graphs",
    "grids",
    "keys",
    "strings",
    "trees",
]

_HOMES = {
    "Conversation": "_reader",
    "Graph": "_graph",
    "Invalid": "_outcome",
    "Outcome": "_outcome",
    "Reader": "_reader",
    "Rng": "_rng",
    "WrongAnswer": "_outcome",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = importlib.import_module(f"{__name__}.{_HOMES.get(name, name)}")
        return getattr(module, name) if name in _HOMES else module

    def __dir__() -> list[str]:
        return __all__
