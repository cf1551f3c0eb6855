"""`generate --numbered`: renames a problem's tests to 01, 02 and so on."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from harness.judging.testset import TestSet
from harness.problem.cases import plan_of
from harness.problem.definition import Group, Problem, Subtask


def with_numbers(
    problem: Problem, whole: TestSet, only: Collection[str]
) -> tuple[Problem, TestSet]:
    """The problem and the tests of `only` these subtasks, or of all, under their new names.

    The numbers run through the `whole` set in the order of judging. Each test stays in its folder.
    """
    tests = [test for subtask in whole.plan.subtasks for test in subtask.tests]
    digits = max(2, len(str(len(tests))))
    names = {
        test.name: posixpath.join(posixpath.dirname(test.name), f"{number:0{digits}}")
        for number, test in enumerate(tests, 1)
    }
    shared = {test.name: test.shared for test in tests}

    def numbered(subtask: Subtask) -> Subtask:
        own = (test for test in subtask.tests if test.name in names)
        renamed = (replace(x, name=names[x.name], shared=shared[x.name]) for x in own)
        return replace(subtask, tests=tuple(renamed))

    subtasks = tuple(map(numbered, problem.subtasks))
    problem = replace(
        problem, subtasks=subtasks, tree=problem.tree and _renamed(problem.tree, names)
    )
    plan = plan_of(problem, only)
    wanted = {case.test.name for case in plan.cases}
    kept = {old: new for old, new in names.items() if new in wanted}
    made = {new: whole.made[old] for old, new in kept.items()}
    return problem, TestSet(plan, made, {new: whole.input_bytes[old] for old, new in kept.items()})


def _renamed(group: Group, names: Mapping[str, str]) -> Group:
    members = tuple(
        _renamed(one, names) if isinstance(one, Group) else replace(one, name=names[one.name])
        for one in group.members
    )
    return replace(group, members=members)
