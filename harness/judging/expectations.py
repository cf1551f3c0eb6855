"""Holds a solution's verdicts to what its config expects."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation, Solution, Subtask


def must_pass(solution: Solution, subtasks: Sequence[Subtask]) -> bool:
    """Whether nothing but AC is expected of the solution on any of these subtasks."""
    passes = {one.subtask for one in solution.expectations if one.allowed == (Verdict.AC,)}
    return None in passes or passes >= {subtask.name for subtask in subtasks}


def surprises(
    expectations: Sequence[Expectation],
    verdicts: Mapping[str, Collection[Verdict]],
    *,
    is_whole: bool,
) -> tuple[str, ...]:
    """How the verdicts of each subtask that was judged miss the expectations.

    Unless the problem `is_whole`, a failure expected of it may lie in a subtask left out.
    """
    found = []
    for expectation in expectations:
        name, allowed = expectation.subtask, set(expectation.allowed)
        if name is not None and name not in verdicts:
            continue
        seen = set(verdicts[name]) if name is not None else set().union(*verdicts.values())
        failures = seen - {Verdict.AC}
        may_pass = Verdict.AC in allowed or (name is None and not is_whole)
        if not failures <= allowed or not (failures or may_pass):
            got = " and ".join(verdict for verdict in Verdict if verdict in failures) or "AC"
            scope = "" if name is None else f" on {name}"
            found.append(f"expected {' or '.join(expectation.allowed)}{scope}, got {got}")
    return tuple(found)
