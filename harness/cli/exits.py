"""Exit codes."""

from __future__ import annotations

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FINDING = 1
    USAGE = 2
    JUDGE_ERROR = 3
    INTERRUPTED = 130
