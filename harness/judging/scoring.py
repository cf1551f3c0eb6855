"""Scores and verdicts, as pure functions of outcomes, in exact fractions.

A `Tally` collects one submission's outcomes and says which cases still need a run. `score` then
works its way up the problem's groups, from the tests to the root.

Cases are numbered in config order. Whether a case counts depends only on the outcomes of earlier
ones, so runs may finish in any order, and extra ones may have been made, to the same result.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec import Struct

from harness.execution.jobs import Outcome, Standing
from harness.model.checkers import passes, snapped
from harness.model.results import SubtaskResult
from harness.model.verdicts import Verdict
from harness.problem.cases import Plan
from harness.problem.definition import Blame, Command, Group, Say, Scoring, Subtask

RunGrader = Callable[[Command, tuple[Standing, ...]], Standing]
"""Runs a group's own program on its members' standings."""

_WORST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


@dataclass
class Tally:
    """One submission's outcomes so far, by the case's number."""

    plan: Plan
    all_tests: bool
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    _ended_at: dict[str, int] = field(default_factory=dict)
    _first_failure: dict[str, int] = field(default_factory=dict)

    def record(self, index: int, outcome: Outcome) -> None:
        self.outcomes[index] = outcome
        verdict = outcome.check.verdict
        if verdict is Verdict.AC:
            return
        for subtask in self.plan.subtasks:
            if (name := subtask.name) not in self.plan.cases[index].subtasks:
                continue
            self._first_failure[name] = min(self._first_failure.get(name, index), index)
            # A partial share ends nothing, as a later test may be worse.
            is_lost = subtask.scoring is Scoring.MIN and not passes(verdict)
            is_lost &= subtask.say is not Say.WORST
            if not self.all_tests and (is_lost or verdict is Verdict.JE):
                self._ended_at[name] = min(self._ended_at.get(name, index), index)

    def counts(self, index: int) -> bool:
        """Whether some subtask of the case has not ended before it."""
        names = self.plan.cases[index].subtasks
        return any(self._ended_at.get(name, index) >= index for name in names)

    def may_fail_first(self, index: int) -> bool:
        """Whether some subtask of the case has no known failure before it."""
        names = self.plan.cases[index].subtasks
        return any(self._first_failure.get(name, index) >= index for name in names)

    def earns_alone(self, index: int) -> bool:
        """Whether the case has points of its own, so that its failure matters after another's."""
        names = self.plan.cases[index].subtasks
        return any(one.scoring is Scoring.SUM for one in self.plan.subtasks if one.name in names)

    def counted(self, subtask: str) -> dict[int, Outcome]:
        """The outcomes that decide a subtask, in order."""
        last = self._ended_at.get(subtask, len(self.plan.cases))
        return {
            index: self.outcomes[index]
            for index, case in enumerate(self.plan.cases[: last + 1])
            if subtask in case.subtasks
        }


def first_failure(outcomes: Mapping[int, Outcome]) -> int | None:
    failed = (index for index, outcome in outcomes.items() if outcome.check.verdict.is_failure)
    return min(failed, default=None)


class Scores(Struct, frozen=True):
    """Each subtask's result and the `verdicts` that decided it, and the groups' standings by name.

    `root` is the standing of the problem's own tree, if all of it was judged, or by its `blame`.
    """

    subtasks: tuple[SubtaskResult, ...]
    verdicts: dict[str, set[Verdict]]
    standings: dict[str, Standing]
    root: Standing | None


def score(tally: Tally, tree: Group | None, blame: Blame | None, run_grader: RunGrader) -> Scores:
    """The scores, once every case that counts has its outcome.

    A subtask is scored by its group in the `tree`, or else by the group that its `scoring` means.
    """
    plan = tally.plan
    counted = {subtask.name: tally.counted(subtask.name) for subtask in plan.subtasks}
    verdicts = {name: {one.check.verdict for one in counted[name].values()} for name in counted}
    unmet = {subtask.name: _unmet_requirements(subtask, verdicts) for subtask in plan.subtasks}
    tests = {plan.cases[index].name: one for own in counted.values() for index, one in own.items()}
    scorer = _Scorer(tests, {name for name in unmet if unmet[name]}, run_grader)
    names = {case.name for case in plan.cases}
    judged = [one for one in tree.groups() if names.issuperset(one.tests())] if tree else []
    root = scorer.standing(tree) if tree and judged and judged[0] is tree else None
    groups, results = {group.subtask: group for group in judged}, []
    for subtask in plan.subtasks:
        name, message = subtask.name, ""
        if unmet[name]:
            needed = "full points on" if subtask.requires_points else "passing"
            message = f"scores 0 without {needed} {', '.join(unmet[name])}"
        if not (root and name in groups):
            _, points = scorer.standing(groups.get(name) or plan.group_of(subtask))
        elif groups[name].name in scorer.standings:
            _, points = scorer.standings[groups[name].name]
        else:
            points, message = Fraction(0), "scores 0 after an earlier failure"
        outcomes = counted[name]
        failure = first_failure(outcomes)
        results.append(
            SubtaskResult(
                name=name,
                verdict=Verdict.AC if failure is None else outcomes[failure].check.verdict,
                score=points,
                max_score=subtask.points,
                cpu_ms=max(outcome.cpu_ms for outcome in outcomes.values()),
                memory_kib=max(outcome.memory_kib for outcome in outcomes.values()),
                message=message,
                failed_test=None if failure is None else plan.cases[failure].name,
            )
        )
    if blame:
        total = Fraction(sum(one.score or 0 for one in results))
        root = Verdict.AC if total else _blamed(tally, blame), total
    return Scores(tuple(results), verdicts, scorer.standings, root)


def _blamed(tally: Tally, blame: Blame) -> Verdict:
    """The failure that the subtasks name between them, or AC if they name none."""
    named = []
    for subtask in tally.plan.subtasks:
        verdicts = (one.check.verdict for one in tally.counted(subtask.name).values())
        failures = [one for one in verdicts if one in _WORST_FIRST]
        if failures and subtask.say is not Say.IGNORED:
            named.append(_chosen(failures, is_worst=subtask.say is Say.WORST))
            if subtask.say is Say.FINAL:
                break
    return _chosen(named, is_worst=blame is Blame.WORST) if named else Verdict.AC


def _chosen(failures: Sequence[Verdict], *, is_worst: bool) -> Verdict:
    return min(failures, key=_WORST_FIRST.index) if is_worst else failures[0]


def _unmet_requirements(subtask: Subtask, verdicts: Mapping[str, set[Verdict]]) -> list[str]:
    """The subtasks that this one requires, and that the submission did not do well enough in."""
    enough = {Verdict.AC} if subtask.requires_points else {Verdict.AC, Verdict.PARTIAL}
    return [name for name in subtask.requires if not verdicts[name] <= enough]


@dataclass
class _Scorer:
    """`tests` are the outcomes that count. The subtasks in `barred` have an unmet requirement."""

    tests: Mapping[str, Outcome]
    barred: set[str]
    run_grader: RunGrader
    standings: dict[str, Standing] = field(default_factory=dict)

    def standing(self, group: Group) -> Standing:
        verdict, points = self._combined(group, self._members(group))
        if group.subtask in self.barred:
            verdict, points = Verdict.WA, Fraction(0)
        elif group.prize is not None:
            points = group.prize * (verdict is Verdict.AC)
        standing = verdict, snapped(points) if group.rounds else points
        self.standings.setdefault(group.name, standing)
        return standing

    def _members(self, group: Group) -> list[Standing]:
        """The standings of the members that count."""
        members: list[Standing] = []
        for member in group.members:
            if group.stops and members and members[-1][0] is not Verdict.AC:
                if group.failed_test_score is None:
                    members.append((members[-1][0], Fraction(0)))
                break
            if isinstance(member, Group):
                members.append(self.standing(member))
            elif member.name in self.tests:
                check = self.tests[member.name].check
                points = check.share * member.points
                if passes(check.verdict):
                    members.append((Verdict.AC, points))
                else:
                    fixed = group.failed_test_score
                    members.append((check.verdict, points if fixed is None else fixed))
        return members

    def _combined(self, group: Group, members: list[Standing]) -> Standing:
        if not members or any(verdict is Verdict.JE for verdict, _ in members):
            return Verdict.JE, Fraction(0)
        if group.program:
            return self.run_grader(group.program, tuple(members))
        members = members[-1:] if group.last_only else members
        failures = [verdict for verdict, _ in members if verdict is not Verdict.AC]
        points = group.combining.of([points for _, points in members])
        is_excused = group.passes_with_any and len(failures) < len(members)
        if not failures or is_excused or group.blame is Blame.NONE:
            return Verdict.AC, points
        return _chosen(failures, is_worst=group.blame is Blame.WORST), points
