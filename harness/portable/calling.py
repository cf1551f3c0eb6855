"""Loads an author's Python file, and calls its `check`, `interact` or `validate`."""

from __future__ import annotations

import inspect
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from types import CodeType, ModuleType
from typing import IO, Any

from harness.portable.feedback import STATE
from harness.portable.outcome import (
    AnotherPass,
    JuryFault,
    NextPass,
    WrongAnswer,
    share_and_message,
)
from harness.portable.token_reader import Conversation, Reader


def load_module(path: str) -> ModuleType:
    """Runs an author's file. It leaves no bytecode, and its name hides no other module."""
    module = sys.modules["__author__"] = ModuleType("__author__")
    module.__file__ = path
    with open(path, "rb") as source:
        exec(_compiled(source.read(), path), module.__dict__)
    return module


@lru_cache(maxsize=16)
def _compiled(source: bytes, path: str) -> CodeType:
    """A file of generators runs anew for each test, and compiling it is most of that."""
    return compile(source, path, "exec", dont_inherit=True)


def _wanted(function: Callable[..., object], arguments: Mapping[str, object]) -> dict[str, object]:
    """The keywords that `function` takes, since one set of `args` serves several functions."""
    if not arguments:
        return {}
    parameters = inspect.signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return dict(arguments)
    return {name: value for name, value in arguments.items() if name in parameters}


def call_validate(
    validate: Callable[..., object], values: object, arguments: Mapping[str, object]
) -> None:
    """Raises Invalid if `validate` rejects an input's values."""
    result = validate(values, **_wanted(validate, arguments))
    if result is not None and result is not True:
        raise JuryFault(f"it returned {result!r:.40}; raise Invalid to reject an input")


def call_check(
    check: Callable[..., object],
    files: tuple[IO[bytes], IO[bytes], IO[bytes]],
    arguments: Mapping[str, object],
    state: bytes | None = None,
) -> tuple[Fraction, str]:
    """The share and message for the input, output and answer in `files`.

    If `check` returns a `NextPass`, this raises AnotherPass, whose kept file is the next `state`.
    """
    given, output, answer = map(Reader, files, ("input", "output", "answer"))
    keywords = _keywords(check, arguments, state)
    return _ruling(lambda: check(given, output, answer, **keywords), output)


def call_interact(
    interact: Callable[..., object],
    given: IO[bytes],
    pipes: tuple[IO[bytes], IO[bytes]],
    arguments: Mapping[str, object],
    state: bytes | None = None,
) -> tuple[Fraction, str]:
    """As `call_check`, for a solution that `pipes` read from and write to."""
    solution, keywords = Conversation(*pipes), _keywords(interact, arguments, state)

    def talk() -> object:
        outcome = interact(Reader(given, "input"), solution, **keywords)
        if isinstance(outcome, NextPass) or share_and_message(outcome)[0]:
            solution._hang_up()
        return outcome

    return _ruling(talk, solution)


def _keywords(
    function: Callable[..., object], arguments: Mapping[str, object], state: bytes | None
) -> dict[str, object]:
    """The `args` that `function` takes, and its `state`: at first its default, or else None."""
    keywords = _wanted(function, arguments)
    if state is None:
        own = inspect.signature(function).parameters.get("state")
        return {"state": None, **keywords} if own and own.default is own.empty else keywords
    value = pickle.loads(state)
    if not (taken := _wanted(function, {"state": value})) and value is not None:
        raise JuryFault("it gave `NextPass` a state, and has no parameter `state` to get it back")
    return {**keywords, **taken}


def _another_pass(asked: NextPass) -> AnotherPass:
    """As in a test's file, the input's last line gets its newline. Bytes stay as they are."""
    given = asked.input
    if isinstance(given, str):
        given = (given if given[-1:] in "\n" else f"{given}\n").encode()
    return AnotherPass(given, {STATE: pickle.dumps(asked.state)})


def _ruling(call: Callable[[], object], output: Reader) -> tuple[Fraction, str]:
    try:
        if isinstance(outcome := call(), NextPass):
            output._expect_end()
            raise _another_pass(outcome)
        share, message = share_and_message(outcome)
        if share:
            output._expect_end()
    except WrongAnswer as rejection:
        return Fraction(0), str(rejection)
    return share, message


def describe_crash(error: BaseException, folder: str) -> tuple[str, Any, Any]:
    """What went wrong, with the innermost file and line below `folder`, or None for each."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    ours = os.path.dirname(os.path.dirname(__file__)) + "/"
    inside = [
        (file[len(folder) + 1 :], line)
        for file, line in places
        if file.startswith(folder + "/") and not file.startswith(ours)
    ]
    name = type(error).__name__
    if isinstance(error, SystemExit):
        what = f"it called exit({error.code!r})"
    elif isinstance(error, MemoryError):
        what = "it ran out of memory"
    elif isinstance(error, JuryFault):
        what = str(error)
    else:
        what = f"{name}: {error}" if str(error) else name
    file, line = inside[-1] if inside else (None, None)
    return what[:1000], file, line
