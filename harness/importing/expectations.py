"""Says in a config's words what a package expects of a solution.

Where a config cannot say as much, it asks for less, so that what passed `verify` still does.
"""

from __future__ import annotations

from fractions import Fraction

from harness.importing.draft import Yaml, number_text
from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation, Problem, Scoring, Solution
from harness.problem.schema import EXPECTABLE, OTHERS

_ANY = frozenset(EXPECTABLE) - {Verdict.CE}
_LEAST_LOSS = Fraction(1, 10**4)


def expected_of(solution: Solution, problem: Problem, *, has_shares: bool) -> Yaml:
    """The value of its key in `solutions`. Only if the problem `has_shares` can PARTIAL occur."""
    possible = _ANY if has_shares else _ANY - {Verdict.PARTIAL}
    tests = {one.name: {test.name for test in one.tests} for one in problem.subtasks}
    every = set[str]().union(*tests.values())
    permitted = dict.fromkeys(tests, possible)
    required: dict[str | None, frozenset[Verdict]] = {}
    scores: dict[str | None, str] = {}
    for one in solution.expectations:
        covered = tests[one.subtask] if one.subtask else every if one.tests is None else one.tests
        scopes = [None] if covered == every else [n for n in tests if tests[n] == covered]
        needed, allowed = one.required, one.permitted
        if one.is_below_full:
            scores[None] = _below_full(problem, has_shares=has_shares)
        elif Verdict.AC in one.overall:
            allowed = one.overall
        elif one.overall:
            needed = one.overall
        for name in tests:
            if allowed and tests[name] <= covered:
                permitted[name] = permitted[name].intersection(allowed)
        if needed and scopes:
            required[scopes[0]] = possible.intersection(needed) or frozenset(needed)
        scores |= _scores(one, problem)
    is_alike = len({*permitted.values()}) == 1 and required.keys() <= {None}
    if None in scores:
        return scores[None]
    if is_alike and not scores:
        return _verdicts(next(iter(permitted.values())), required.get(None), possible)
    by_subtask: dict[str, Yaml] = {
        name: scores.get(name) or _verdicts(permitted[name], required.get(name), possible)
        for name in tests
        if name in scores or name in required or permitted[name] != possible
    }
    return by_subtask


def _verdicts(
    permitted: frozenset[Verdict], required: frozenset[Verdict] | None, possible: frozenset[Verdict]
) -> Yaml:
    if required:
        named, is_open = required & permitted or required, bool(permitted - required - {Verdict.AC})
    else:
        is_open = permitted == possible
        named = frozenset([Verdict.AC]) if is_open else permitted or possible
    words: list[Yaml] = [str(one) for one in Verdict if one in named]
    return [*words, OTHERS] if is_open else words if len(words) > 1 else words[0]


def _scores(expected: Expectation, problem: Problem) -> dict[str | None, str]:
    """The score that is asked for, by its subtask. A range that any solution meets is left out."""
    groups = problem.tree.groups() if problem.tree else ()
    total = sum((one.points for one in problem.subtasks), Fraction())
    most: dict[str | None, tuple[str | None, Fraction]] = {
        one.name: (one.subtask, one.max_score)
        for one in groups
        if one.subtask or one.max_score == total
    }
    most[None] = None, total
    if not (expected.score and expected.group in most):
        return {}
    (low, high), (subtask, worth) = expected.score, most[expected.group]
    return {} if low == 0 and high >= worth else {subtask: _range(low, high)}


def _below_full(problem: Problem, *, has_shares: bool) -> str:
    """The scores of a solution that gets only a part of the points."""
    scored = [one for one in problem.subtasks if one.points]
    total, least = sum((one.points for one in scored), Fraction()), _LEAST_LOSS
    if len(scored) > 1 and not has_shares and all(one.scoring is Scoring.MIN for one in scored):
        least = min(one.points for one in scored)
    groups = problem.tree.groups() if problem.tree else ()
    must_earn = any(group.passes_with_any for group in groups) and least != _LEAST_LOSS
    return _range(least if must_earn else Fraction(0), max(Fraction(0), total - least))


def _range(low: Fraction, high: Fraction) -> str:
    return "..".join(dict.fromkeys(number_text(round(end, 7)) for end in (low, high)))
