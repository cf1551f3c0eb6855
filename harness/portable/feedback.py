"""For a program that rules as a Kattis output validator does: by exit code, and in files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import BinaryIO, NoReturn

ACCEPTS, REJECTS = 42, 43
JUDGE_MESSAGE, JUDGE_ERROR = "judgemessage.txt", "judgeerror.txt"
SCORE, MULTIPLIER = "score.txt", "score_multiplier.txt"
NEXT_PASS = "nextpass.in"
STATE = "state.pickle"
"""Holds the `state` of an author's `NextPass` until the next pass."""


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Stdin and stdout, which an author's `input()` and `print()` then cannot reach."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipes


def finish(folder: str, code: int, files: Mapping[str, str]) -> NoReturn:
    """Writes those of the files that have any text, and exits."""
    for name in filter(files.get, files):
        with open(os.path.join(folder, name), "w", encoding="utf-8", errors="replace") as file:
            file.write(f"{files[name]}\n")
    # The pipes close with the process, so a solution never sees their end before the ruling.
    os._exit(code)


def hand_over(folder: str, given: bytes, kept: Mapping[str, bytes]) -> NoReturn:
    """Asks for another pass on the input `given`. The judge keeps the folder's other files."""
    for name, content in {**kept, NEXT_PASS: given}.items():
        with open(os.path.join(folder, name), "wb") as file:
            file.write(content)
    os._exit(ACCEPTS)


def kept_file(folder: str, name: str) -> bytes | None:
    """A file that an earlier pass left in the folder."""
    if not os.path.exists(path := os.path.join(folder, name)):
        return None
    with open(path, "rb") as file:
        return file.read()
