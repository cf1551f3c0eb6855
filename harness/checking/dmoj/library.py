"""The names that DMOJ's checkers and interactive graders import."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO


@dataclass
class CheckerResult:
    passed: bool
    points: float
    feedback: str | None = None
    extended_feedback: str | None = None


class InternalError(Exception):
    """The problem's own fault."""


class WrongAnswer(BaseException):
    """Ends an interaction. An author's `except Exception` must not catch it."""


class Unsupported(BaseException):
    """The author's code used something that only DMOJ itself has."""


class Facts:
    """An object with these attributes. Asking it for another is `Unsupported`."""

    def __init__(self, title: str, **attributes: object) -> None:
        vars(self).update(attributes, _title=title)

    def __getattr__(self, name: str) -> Any:
        raise Unsupported(f"{self._title}.{name}")


class Config(dict[str, Any]):
    """A case's settings, as items or attributes. One that is not set is None."""

    def __missing__(self, key: str) -> None:
        return None

    def __getattr__(self, name: str) -> Any:
        return self[name]


def utf8bytes(text: str | bytes | None) -> bytes | None:
    return text.encode() if isinstance(text, str) else text


def utf8text(data: str | bytes | None, errors: str = "strict") -> str | None:
    return data.decode(errors=errors) if isinstance(data, bytes) else data


class InteractiveGrader:
    """The base of an author's `Grader`, which has `interact(case, interactor)`."""

    def __init__(self, *_: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name in ("judge", "problem", "language", "source", "binary"):
            raise Unsupported(f"the grader's {name}")
        raise AttributeError(name)


class Interactor:
    """The grader's end of a dialogue. The end of the solution's output is an OSError."""

    def __init__(self, reading: BinaryIO, writing: BinaryIO) -> None:
        self._reading, self._writing, self._rest = reading, writing, b""
        self.process = Facts("interactor.process", stdout=reading, stdin=writing)

    def read(self) -> bytes:
        return _present(self._reading.read())

    def readln(self, strip_newline: bool = True) -> bytes:
        line = _present(self._reading.readline())
        return line.rstrip() if strip_newline else line

    def readtoken(self, delim: bytes | None = None) -> bytes:
        token, self._rest, *_ = (*(self._rest or self.readln()).split(delim, 1), b"", b"")
        return token

    def readint(self, lo: float = -math.inf, hi: float = math.inf, delim: Any = None) -> Any:
        return self._number(int, "an integer", lo, hi, delim)

    def readfloat(self, lo: float = -math.inf, hi: float = math.inf, delim: Any = None) -> Any:
        return self._number(float, "a number", lo, hi, delim)

    def _number(
        self, parse: Callable[[bytes], float], noun: str, low: float, high: float, delim: Any
    ) -> float:
        token = self.readtoken(delim)
        shown = token[:30].decode(errors="replace")
        try:
            number = parse(token)
        except ValueError:
            raise WrongAnswer(f"expected {noun}, got '{shown}'") from None
        if not low <= number <= high:
            raise WrongAnswer(f"expected {noun} from {low} to {high}, got {shown}")
        return number

    def write(self, val: object) -> None:
        self._writing.write(str(val).encode())
        self._writing.flush()

    def writeln(self, val: object) -> None:
        self.write(f"{val}\n")

    def close(self) -> None:
        self._writing.close()


def _present(data: bytes) -> bytes:
    if not data:
        raise OSError("the solution's output ended")
    return data
