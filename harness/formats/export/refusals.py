"""Refuses, by name, what would change a verdict or a score if it were left out of a package."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import NoReturn

from harness.model.errors import ConfigError, Place
from harness.model.rules import Comparison
from harness.problem.definition import Command, Problem, Subtask, Test

# Whatever else these come to hold is refused when it is set, until an exporter has a place for it.
_HANDLED: dict[type, str] = {
    Problem: "name title source root limits subtasks time_factors jury_time_ms spec checker "
    "interactor validators generators reference brute solutions graders input_name output_name "
    "statement seed random_version findings drawer",
    Subtask: "name points tests scoring includes requires spec validators arguments",
    Test: "name source recipe seed place",
    Command: "path arguments protocol full_score",
    Comparison: "method ignore_case absolute relative by_tokens",
}


def refuse(problem: Problem, key: str, reason: str) -> NoReturn:
    place = Place(problem.shown(problem.source), key=key)
    raise ConfigError(f"cannot be exported: {reason}", place)


def hold_common(problem: Problem, judge: str) -> None:
    """What neither judge can express."""
    if problem.input_name or problem.output_name:
        refuse(problem, "files", f"on {judge}, solutions read stdin and write stdout")
    for part in _parts(problem):
        for field in dataclasses.fields(part):
            if field.name in _HANDLED[type(part)].split():
                continue
            make = field.default_factory
            default = field.default if make is dataclasses.MISSING else make()
            if getattr(part, field.name) != default:
                reason = f"this setting of another judge's is not carried over to {judge}"
                refuse(problem, field.name, reason)


def _parts(problem: Problem) -> Iterator[Problem | Subtask | Test | Command | Comparison]:
    yield problem
    tools = [problem.checker, problem.interactor, *problem.validators]
    for subtask in problem.subtasks:
        yield subtask
        yield from subtask.tests
        tools += subtask.validators
    yield from (tool for tool in tools if isinstance(tool, Command | Comparison))
