"""Reads a config's `solutions`, with the verdicts or the scores that are expected of each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from harness.model.errors import suggestion
from harness.model.text import excerpt, points
from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation, Solution, Subtask
from harness.problem.document import Node
from harness.problem.schema import EXPECTABLE, OTHERS

_SCORE = r"([0-9]{1,40}(?:\.[0-9]{1,40}|/[1-9][0-9]{0,39})?)"
_SCORES = re.compile(rf"{_SCORE}(?: *\.\. *{_SCORE})?")


def read_solutions(
    node: Node | None, root: Path, subtasks: Sequence[Subtask], *, or_folder: bool
) -> tuple[Solution, ...]:
    """With `or_folder`, a solution may be a folder of outputs."""
    worths = {subtask.name: subtask.points for subtask in subtasks}
    solutions = []
    for name, expected in (node.as_map() if node and node.value else {}).items():
        path = expected.file_named(name, root, expected.key_place, or_folder=or_folder)
        solutions.append(Solution(path, _expectations(expected, worths)))
    return tuple(solutions)


def _expectations(node: Node, worths: dict[str, Fraction]) -> tuple[Expectation, ...]:
    if not isinstance(node.value, dict):
        return (_expectation(node, None, sum(worths.values(), Fraction())),)
    if not node.value:
        node.fail("expected a verdict, or one for each subtask to check")
    for name, item in node.value.items():
        if name not in worths:
            item.fail_at_key(f"unknown subtask '{name}'{suggestion(name, worths)}")
    return tuple(_expectation(item, name, worths[name]) for name, item in node.value.items())


def _expectation(node: Node, subtask: str | None, worth: Fraction) -> Expectation:
    """For a subtask or, with None, for the whole problem. `worth` is its full score."""
    if isinstance(node.value, str) and re.match(r"\s*[-+.0-9]", node.value):
        return Expectation(subtask=subtask, score=_scores(node, worth), group=subtask)
    items = node.as_list() or node.fail("expected a verdict, such as AC, or a score")
    if any(isinstance(item.value, str) and _SCORES.fullmatch(item.value) for item in items):
        node.fail("a list holds verdicts; write a range of scores as 40..45")
    is_open = len(items) > 1 and items[-1].value == OTHERS
    named = items[:-1] if is_open else items
    expected = Expectation.of(subtask, tuple(x.as_choice(EXPECTABLE, "verdict") for x in named))
    if not is_open:
        return expected
    others = (one for one in EXPECTABLE if one is not Verdict.CE or not expected.required)
    return replace(expected, permitted=tuple(dict.fromkeys((*expected.permitted, *others))))


def _scores(node: Node, worth: Fraction) -> tuple[Fraction, Fraction]:
    text = node.as_text()
    match = _SCORES.fullmatch(text)
    if not match:
        node.fail(f"expected a score such as 42 or a range such as 40..45, found '{excerpt(text)}'")
    low, high = Fraction(match[1]), Fraction(match[2] or match[1])
    if low > high:
        node.fail(f"the range is empty; write {match[2]}..{match[1]}")
    if low > worth:
        node.fail(f"no solution can score {match[1]}, since the most is {points(worth)}")
    return low, high
