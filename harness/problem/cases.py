"""Which runs judging takes: each test once for each set of `args` that it counts under."""

from __future__ import annotations

import graphlib
from collections.abc import Collection, Mapping

from msgspec import Struct

from harness.model.checkers import Arguments
from harness.model.errors import ConfigError, suggestion
from harness.model.text import some_of
from harness.problem.definition import (
    Blame,
    Combining,
    Group,
    Problem,
    ScoredTest,
    Scoring,
    Subtask,
    Test,
)


class Case(Struct, frozen=True):
    """A test under one set of `args`, and the subtasks that it counts in that way."""

    name: str
    test: Test
    arguments: Arguments
    subtasks: tuple[str, ...]


class Plan(Struct, frozen=True):
    """The subtasks to judge and their cases, both in config order."""

    subtasks: tuple[Subtask, ...]
    cases: tuple[Case, ...]

    def tests_of(self, subtask: Subtask) -> list[Test]:
        """All that count in a subtask: its own, the included and the shared ones."""
        return [case.test for case in self.cases if subtask.name in case.subtasks]

    def group_of(self, subtask: Subtask) -> Group:
        """The group that a subtask's `scoring` stands for."""
        own = [case for case in self.cases if subtask.name in case.subtasks]
        is_min = subtask.scoring is Scoring.MIN
        total = 1 if is_min else sum(case.test.weight for case in own)
        unit = subtask.points / (total or 1)
        return Group(
            subtask.name,
            tuple(ScoredTest(one.name, unit if is_min else unit * one.test.weight) for one in own),
            subtask.points,
            Combining(subtask.scoring),
            Blame.FIRST,
            stops=is_min,
            failed_test_score=None,
            rounds=False,
            subtask=subtask.name,
        )


def subtasks_named(problem: Problem, names: Collection[str]) -> tuple[Subtask, ...]:
    """The subtasks of these names, in config order."""
    known = [subtask.name for subtask in problem.subtasks]
    for name in names:
        if name not in known:
            raise ConfigError(f"{problem.name} has no subtask '{name}'{suggestion(name, known)}")
    return tuple(subtask for subtask in problem.subtasks if subtask.name in names)


def plan_of(problem: Problem, only: Collection[str] = ()) -> Plan:
    """The whole problem, or `only` some subtasks and those that they require.

    Which tests `share_tests` adds is known once they are made: see the plan of the `TestSet`.
    """
    chosen = problem.subtasks
    if only:
        required = [name for subtask in subtasks_named(problem, only) for name in subtask.requires]
        chosen = subtasks_named(problem, {*only, *required})
    if absent := [subtask.name for subtask in chosen if subtask.is_absent]:
        advice = "generate all of them, or choose among the others with --subtask"
        raise ConfigError(f"{problem.name} lacks the subtask {some_of(absent)}; {advice}")
    cases = []
    for owner in problem.subtasks:
        homes = {one.name for one in counting(owner, chosen)}
        reached = homes.union(*(test.shared for test in owner.tests))
        groups: dict[Arguments, list[Subtask]] = {owner.arguments: []}
        for subtask in chosen:
            if subtask.name in reached:
                groups.setdefault(subtask.arguments, []).append(subtask)
        for arguments, alike in groups.items():
            for test in owner.tests:
                names = tuple(x.name for x in alike if x.name in homes or x.name in test.shared)
                if names:
                    suffix = "" if arguments == owner.arguments else f"@{names[0]}"
                    cases.append(Case(test.name + suffix, test, test.arguments or arguments, names))
    return Plan(chosen, tuple(cases))


def counting(owner: Subtask, subtasks: Collection[Subtask]) -> list[Subtask]:
    """Those of `subtasks` in which the tests of `owner` count."""
    return [other for other in subtasks if other.name == owner.name or owner.name in other.includes]


def homes_of(owner: Subtask, subtasks: Collection[Subtask]) -> tuple[Subtask, ...]:
    """The subtask, then those of `subtasks` that include it."""
    return owner, *(one for one in counting(owner, subtasks) if one is not owner)


def reached_from(direct: Mapping[str, Collection[str]]) -> dict[str, set[str]]:
    """For each subtask, all that its `direct` links lead to. Raises graphlib.CycleError."""
    reached: dict[str, set[str]] = {}
    for name in graphlib.TopologicalSorter(direct).static_order():
        own = direct.get(name, ())
        reached[name] = set(own).union(*(reached[other] for other in own))
    return reached
