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


def expected_of(solution: Solution, problem: Problem, *, has_shares: bool) -> tuple[Yaml, bool]:
    """The value of its key in `solutions`, and whether that asks all that the package does.

    Only if the problem `has_shares` can PARTIAL occur.
    """
    possible = _ANY if has_shares else _ANY - {Verdict.PARTIAL}
    tests = {one.name: {test.name for test in one.tests} for one in problem.subtasks}
    every = set[str]().union(*tests.values())
    permitted = dict.fromkeys(tests, possible)
    required: dict[str | None, frozenset[Verdict]] = {}
    scores: dict[str | None, str] = {}
    is_whole = True
    for one in solution.expectations:
        covered = tests[one.subtask] if one.subtask else every if one.tests is None else one.tests
        within = [name for name in tests if tests[name] and tests[name] <= covered]
        needed, allowed = one.required, one.permitted
        if one.is_below_full:
            scores[None] = _below_full(problem, has_shares=has_shares)
        elif Verdict.AC in one.overall:
            allowed = one.overall
        elif one.overall:
            needed = one.overall
        for name in within if allowed else ():
            permitted[name] = permitted[name].intersection(allowed)
        is_whole &= not one.message and covered == set().union(*map(tests.__getitem__, within))
        if needed and (covered == every or [covered] == [tests[name] for name in within]):
            scope = None if covered == every else within[0]
            is_whole &= scope not in required
            required[scope] = possible.intersection(needed) or frozenset(needed)
        else:
            is_whole &= not needed
        scores |= _scores(one, problem)
    restricted = [name for name in tests if permitted[name] != possible]
    if None in scores:
        return scores[None], is_whole and len(scores) == 1 and not (required or restricted)
    if len({*permitted.values()}) == 1 and required.keys() <= {None} and not scores:
        return _verdicts(next(iter(permitted.values())), required.get(None), possible), is_whole
    if anywhere := required.pop(None, None):  # Only one subtask may be left for it to occur in.
        places = [name for name in tests if permitted[name] & anywhere]
        is_whole &= len(places) == 1
        required = dict.fromkeys(places if len(places) == 1 else (), anywhere) | required
    by_subtask: dict[str, Yaml] = {
        name: scores.get(name) or _verdicts(permitted[name], required.get(name), possible)
        for name in tests
        if name in scores or name in required or name in restricted
    }
    return by_subtask, is_whole and scores.keys().isdisjoint((*required, *restricted))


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
