"""What generators, checkers, interactors and validators import.

    def check(given: Reader, output: Reader, answer: Reader) -> Outcome:
        return output.integer() == answer.integer()

The names for checkers come from `harness.portable`, so they work in an exported package too. Those
for generators need numpy, and load on first use.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from harness.portable.outcome import Invalid, NextPass, Outcome, WrongAnswer
from harness.portable.token_reader import Conversation, Reader

if TYPE_CHECKING:
    from harness.authoring import arrays, graphs, grids, keys, strings, trees
    from harness.authoring._graph import Graph
    from harness.authoring._rng import Rng

__all__ = [
    "Conversation",
    "Graph",
    "Invalid",
    "NextPass",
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

_CLASS_MODULES = {"Graph": "_graph", "Rng": "_rng"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = importlib.import_module(f"{__name__}.{_CLASS_MODULES.get(name, name)}")
        return getattr(module, name) if name in _CLASS_MODULES else module

    def __dir__() -> list[str]:
        return __all__
