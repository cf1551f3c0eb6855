"""What generators, checkers, interactors and validators import.

This package imports nothing else from `harness`, and only its generator half needs numpy, so a
special judge can run where neither is installed. Names load on first use.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.authoring._outcome import Invalid, Outcome, WrongAnswer
    from harness.authoring._reader import Conversation, Reader
    from harness.authoring._rng import Rng

__all__ = ["Conversation", "Invalid", "Outcome", "Reader", "Rng", "WrongAnswer"]

_HOMES = {
    "Conversation": "_reader",
    "Invalid": "_outcome",
    "Outcome": "_outcome",
    "Reader": "_reader",
    "Rng": "_rng",
    "WrongAnswer": "_outcome",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
