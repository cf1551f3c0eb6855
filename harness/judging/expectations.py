"""Checks a judged solution against its expectations, and words how it misses them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from harness.judging.submissions import Judged
from harness.model.text import points
from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation, Solution, Subtask

_SCORE_TOLERANCE = Fraction(1, 10**6)


def must_pass(solution: Solution, subtasks: Sequence[Subtask]) -> bool:
    """Whether nothing but AC is expected of the solution on any of these subtasks."""
    passes = {one.subtask for one in solution.expectations if one.allowed == (Verdict.AC,)}
    return None in passes or passes >= {subtask.name for subtask in subtasks}


def check_expectations(
    expectations: Sequence[Expectation], judged: Judged, *, is_whole: bool
) -> tuple[str, ...]:
    """A message for each miss. A judge error is always one.

    Unless the problem `is_whole`, nothing is asked that a test which was left out could settle.
    """
    if any(one.label or one.score for one in expectations):
        if judged.submission.verdict is Verdict.CE:
            return ("it does not compile",)
        if judged.submission.score is None:
            return ("got JE",)
    found: list[str] = []
    for one in expectations:
        if one.label:
            found += [f"{one.label}: {miss}" for miss in _misses(one, judged, is_whole)]
        else:
            names = judged.verdicts.keys() - (() if one.subtask else judged.ignored)
            found += surprises([one], {x: judged.verdicts[x] for x in names}, is_whole=is_whole)
            found += _score_misses(one, judged, is_whole)
    if not found and any(Verdict.JE in verdicts for verdicts in judged.verdicts.values()):
        return ("got JE",)
    return tuple(found)


def surprises(
    expectations: Sequence[Expectation],
    verdicts: Mapping[str, Collection[Verdict]],
    *,
    is_whole: bool,
) -> tuple[str, ...]:
    """How the `verdicts` of each subtask that was judged miss the allowed ones."""
    found = []
    for one in expectations:
        name = one.subtask
        if name is not None and name not in verdicts:
            continue
        seen = set(verdicts[name]) if name is not None else set().union(*verdicts.values())
        is_lacking = one.required and seen.isdisjoint(one.required) and (name or is_whole)
        if is_lacking or not all(map(one.permits, seen)):
            got = " and ".join(v for v in Verdict if v in seen - {Verdict.AC}) or "AC"
            scope = "" if name is None else f" on {name}"
            found.append(f"expected {' or '.join(one.allowed)}{scope}, got {got}")
    return tuple(found)


def _misses(expected: Expectation, judged: Judged, is_whole: bool) -> Iterator[str]:
    """How a submission that has a score misses an expectation, test by test."""
    submission, overall = judged.submission, expected.overall
    tests = [
        test
        for test in submission.tests
        if test.verdict is not Verdict.SKIPPED
        and (expected.tests is None or test.name in expected.tests)
    ]
    permitted = expected.permitted
    if not is_whole and Verdict.AC in overall and not expected.is_below_full:
        permitted = overall
    if permitted and (bad := next((one for one in tests if one.verdict not in permitted), None)):
        yield f"got {bad.verdict} on {bad.name}, which is not permitted"
    yield from _score_misses(expected, judged, is_whole)
    if not is_whole:
        return
    if expected.required and not any(test.verdict in expected.required for test in tests):
        yield f"expected {_either(expected.required)} on some test, got none"
    if expected.message and not any(expected.message in judged.phrases[one.name] for one in tests):
        yield f"no test's message has '{expected.message}'"
    if overall and (verdict := judged.standings[""][0]) not in overall:
        yield f"expected {_either(overall)}, got {verdict}"
    elif expected.is_below_full and (submission.score or 0) >= submission.max_score:
        yield "expected a part of the points, got all"


def _score_misses(expected: Expectation, judged: Judged, is_whole: bool) -> Iterator[str]:
    score = judged.submission.score if is_whole else None
    if expected.group is not None:
        _, score = judged.standings.get(expected.group, (None, None))
    if not expected.score or score is None:
        return
    low, high = expected.score
    # In a config, a third of 100 is written as the table of `verify` shows it.
    readings = [score] if expected.label else [score, Fraction(points(score)), round(score, 2)]
    if not any(low - _SCORE_TOLERANCE <= one <= high + _SCORE_TOLERANCE for one in readings):
        wanted = f"{float(low):g}" + (f" to {float(high):g}" if low != high else "")
        scope = f" on {expected.subtask}" if expected.subtask and not expected.label else ""
        yield f"expected a score of {wanted}{scope}, got {float(score):g}"


def _either(verdicts: Iterable[Verdict]) -> str:
    return " or ".join(one for one in verdicts if one not in (Verdict.PARTIAL, Verdict.OLE))
