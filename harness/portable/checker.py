"""An exported package's checker and interactor, whichever kind of tool the problem has.

A tool's settings name its `runner`: the module `built_in`, `functions` or `programs`. Only that one
is loaded, since a judge starts this code afresh for each test.

A ruling is a share from 0 to 1 and a message. A tool that fails raises, so that the judge reports
its own error and never a verdict. Passes follow one another as in the task type `MultiPass`.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from importlib import import_module
from typing import IO, Any, NamedTuple

from harness.portable.outcome import NEEDS_PASSES, AnotherPass, JuryFault

Settings = Mapping[str, Any]
"""A package's settings.json, or the part of it that describes one tool."""
Pipes = tuple[IO[bytes], IO[bytes]]
"""They read from the solution and write to it."""


class History(NamedTuple):
    """What a test's earlier passes have left. `kept` are the tool's own files, by name."""

    passes: int = 0
    first_input: bytes = b""
    least: tuple[Fraction, str] = Fraction(1), ""
    kept: Mapping[str, bytes] = {}


class Case(NamedTuple):
    """A test under the `args` of `subtask`, if any, for the tools that lie in `folder`."""

    folder: str
    subtask: str
    given: bytes
    answer: bytes = b""
    whole: bool = False
    """Whether a partial share counts as none."""
    history: History = History()


class PassFollows(JuryFault):
    """The solution is to run again, on this `case`."""

    def __init__(self, case: Case) -> None:
        super().__init__(NEEDS_PASSES)
        self.case = case


def check(settings: Settings, case: Case, output: bytes) -> tuple[Fraction, str]:
    """The ruling on one pass's output. Raises PassFollows."""
    tool = settings["checker"]
    if settings["interactor"] or not ("function" in tool or tool.get("protocol") == "kattis"):
        if not _is_last(settings, case):
            raise PassFollows(_following(case, output))
        case = case._replace(given=case.history.first_input if case.history.passes else case.given)
    return _counted(case, *_call(settings, tool, "check", case, output))


def interact(settings: Settings, case: Case, pipes: Pipes) -> tuple[Fraction, str]:
    """The ruling on one pass's dialogue. Raises PassFollows."""
    tool = settings["interactor"]
    share, message, left = _call(settings, tool, "interact", case, pipes)
    if not _is_last(settings, case):
        # A testlib interactor ends a test early by rejecting, or by a partial share and no input.
        if tool.get("protocol") == "testlib" and (share == 1 or (share and left)):
            raise PassFollows(_following(case, left, least=_least(case, (share, message))))
    elif settings["checker"] and left is not None and share == 1:
        return check(settings, case, left)
    return _counted(case, share, message)


def _is_last(settings: Settings, case: Case) -> bool:
    return bool(case.history.passes + 1 == settings["passes"])


def _call(settings: Settings, tool: Settings, role: str, case: Case, solution: object) -> Any:
    """A runner gives a share and a message, and from `interact` what it wrote for a later step."""
    try:
        return getattr(import_module(tool["runner"]), role)(tool, case, solution)
    except AnotherPass as asked:
        if _is_last(settings, case):
            raise JuryFault(f"it asked for more than {settings['passes']} passes") from None
        raise PassFollows(_following(case, asked.input, kept=asked.kept)) from None


def _following(case: Case, given: bytes, **changes: Any) -> Case:
    history = case.history if case.history.passes else History(first_input=case.given)
    return case._replace(
        given=given, history=history._replace(passes=history.passes + 1, **changes)
    )


def _least(case: Case, ruling: tuple[Fraction, str]) -> tuple[Fraction, str]:
    return min(ruling, case.history.least, key=lambda one: one[0])


def _counted(case: Case, share: Fraction, message: str) -> tuple[Fraction, str]:
    share, message = _least(case, (share, message))
    if case.whole and 0 < share < 1:
        return Fraction(0), f"this test must be passed in full: {message}"
    return share, message
