"""Calls a problem's checker, interactor or validator that is a function in a Python file.

In its settings, `function` is defined in `file`, which lies in `folder` with all that it imports
and reads. `args` has its keywords, by subtask.
"""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from types import ModuleType
from typing import Any

from harness.portable.calling import call_check, call_interact, call_validate, load_module
from harness.portable.checker import Case, Pipes, Settings
from harness.portable.feedback import STATE
from harness.portable.outcome import JuryFault


def validate(tool: Settings, case: Case, values: object) -> None:
    with _calling(tool, case) as function:
        call_validate(function, values, tool["args"][case.subtask])


def check(tool: Settings, case: Case, output: bytes) -> tuple[Fraction, str]:
    files = io.BytesIO(case.given), io.BytesIO(output), io.BytesIO(case.answer)
    with _calling(tool, case) as function:
        return call_check(function, files, tool["args"][case.subtask], _state(case))


def interact(tool: Settings, case: Case, pipes: Pipes) -> tuple[Fraction, str, None]:
    """A function leaves no output for a checker."""
    given = io.BytesIO(case.given)
    with _calling(tool, case) as function:
        ruling = call_interact(function, given, pipes, tool["args"][case.subtask], _state(case))
    return (*ruling, None)


def _state(case: Case) -> bytes | None:
    return case.history.kept.get(STATE)


@contextlib.contextmanager
def _calling(tool: Settings, case: Case) -> Iterator[Callable[..., Any]]:
    """Gives the function its own folder to work in, and keeps what it prints from stdout."""
    own_folder, before = os.path.join(case.folder, tool["folder"]), os.getcwd()
    os.chdir(own_folder)
    if case.history.passes:
        _module.cache_clear()  # Only its `state` lasts from one pass to the next.
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield getattr(_module(own_folder, tool["file"]), tool["function"])
    except SystemExit as error:
        # Its exit code could pass for a verdict.
        raise JuryFault(f"{tool['file']} called exit({error.code!r})") from None
    finally:
        os.chdir(before)


@cache
def _module(own_folder: str, file: str) -> ModuleType:
    path = os.path.join(own_folder, file)
    sys.path += [os.path.dirname(path), own_folder]
    return load_module(path)
