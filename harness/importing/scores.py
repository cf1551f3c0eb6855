"""Finds subtasks that score as a package's groups do, by trying both on made-up outcomes."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.jobs import Outcome
from harness.formats.package import all_or_nothing
from harness.importing.draft import refuse
from harness.judging.scoring import Scores, Tally, first_failure, score
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.problem.cases import Plan, plan_of, reached_from
from harness.problem.definition import Blame, Combining, Group, Problem, Say, Scoring, Subtask

_Trial = Mapping[Hashable, Check]
"""How a made-up solution does on the tests that it does not simply pass."""
_WRONG, _SLOW = Check(Verdict.WA), Check(Verdict.TLE)
_HALF = Check(Verdict.PARTIAL, Fraction(1, 2))
_TOLERANCE = Fraction(1, 10**5)
_MOST_STEPS = 1_000_000


class Scorer(Struct, frozen=True):
    """A problem's way of scoring. Cases with equal `keys` are one test, and fare alike."""

    plan: Plan
    problem: Problem
    keys: tuple[Hashable, ...]

    @staticmethod
    def by_names(problem: Problem) -> Scorer:
        plan = plan_of(problem)
        return Scorer(plan, problem, tuple(case.name for case in plan.cases))

    def result(self, trial: _Trial) -> tuple[Verdict, Fraction, Scores]:
        """The verdict and the score that `judge` would show."""
        tally, passed = Tally(self.plan, all_tests=False), Outcome(ACCEPTED)
        for index, key in enumerate(self.keys):
            tally.record(index, Outcome(trial[key]) if key in trial else passed)
        scores = score(tally, tree := self.problem.tree, self.problem.blame, _no_grader)
        failure = first_failure(tally.outcomes)
        verdict = Verdict.AC if failure is None else tally.outcomes[failure].check.verdict
        if not scores.root:
            return verdict, Fraction(sum(one.score or 0 for one in scores.subtasks)), scores
        overall, points = scores.root
        if overall is not Verdict.AC:
            return overall, Fraction(0), scores
        most = tree.max_score if tree else sum(one.points for one in self.plan.subtasks)
        return overall if points >= most > 0 else verdict, points, scores

    def of(self, subtask: Subtask) -> list[Hashable]:
        pairs = zip(self.plan.cases, self.keys, strict=True)
        return [key for case, key in pairs if subtask.name in case.subtasks]

    def trials(self, *, has_shares: bool) -> Iterator[_Trial]:
        """No failure, failures in each subtask, and seeded mixtures. A huge problem gets fewer."""
        rng, subtasks = random.Random(0), self.plan.subtasks
        count = max(4, min(40, _MOST_STEPS // (16 * len(self.keys) * len(subtasks))))
        kinds = (_WRONG, _SLOW, *[_HALF] * has_shares)
        later = self.keys[len(self.of(subtasks[0])) :]  # than the samples
        yield {}
        for subtask in rng.sample(subtasks, min(count, len(subtasks))):
            keys = self.of(subtask)
            for check in (_WRONG, *[_HALF] * has_shares):
                yield from ({keys[0]: check}, {keys[-1]: check}, dict.fromkeys(keys, check))
            for one, other in ((_WRONG, _SLOW), (_SLOW, _WRONG)):
                for failing in (self.keys, later, self.keys[:1]):
                    yield dict.fromkeys(failing, other) | dict.fromkeys(keys, one)
                yield dict.fromkeys(self.keys[self.keys.index(keys[0]) :], other) | {keys[0]: one}
        for _ in range(count):
            size = rng.choice((1, 2, 3, len(self.keys)))
            yield {key: rng.choice(kinds) for key in rng.choices(self.keys, k=size)}


def _no_grader(*_: object) -> NoReturn:
    raise AssertionError("a tree with a grader is refused before it is scored")


def compared(package: Scorer, config: Scorer, *, has_shares: bool) -> int | None:
    """In how many trials the verdicts differ, or None if a score does."""
    differing = 0
    for trial in package.trials(has_shares=has_shares):
        one, other = package.result(trial), config.result(trial)
        if abs(one[1] - other[1]) > _TOLERANCE:
            return None
        differing += one[0] is not other[0]
    return differing


def with_fitting_subtasks(problem: Problem, *, has_shares: bool) -> Problem:
    """The problem, whose nested groups are subtasks of their own if `without_tree` needs that."""
    if (tree := problem.tree) is None:
        return problem
    for group in tree.groups():
        if group.program:
            refuse(problem, f"a grader that scores groups ({problem.shown(group.program.path)})")
    fits = (one for one in (problem, _split(problem, tree)) if _flat(one, has_shares=has_shares))
    rules = [rule for group in tree.groups() if (rule := _unusual_rule(group))]
    return next(fits, None) or refuse(problem, "; ".join(["how its groups score", *rules[:3]]))


def without_tree(problem: Problem, *, has_shares: bool) -> Problem:
    """The problem with subtasks alone, which give the scores and verdicts that its tree does."""
    flat = _flat(problem, has_shares=has_shares) or refuse(problem, "how its groups score")
    if (tree := problem.tree) is None:
        return flat
    package, tried = Scorer.by_names(problem), []
    for one in _ways_to_blame(flat, tree):
        if (differing := compared(package, Scorer.by_names(one), has_shares=has_shares)) == 0:
            return one
        tried.append((differing or 0, one))
    return min(tried, key=lambda pair: pair[0])[1]


def _ways_to_blame(flat: Problem, tree: Group) -> Iterator[Problem]:
    """The problem with the values of `verdict` that may stand for the tree, the simplest first."""

    def say(subtask: Subtask, *, may_be_final: bool) -> Say:
        tests = {test.name for test in subtask.tests}
        *_, group = (one for one in tree.groups() if tests <= {*one.tests()})
        if group in tree.members[:-1] and (tree.last_only or (tree.stops and may_be_final)):
            return Say.IGNORED if tree.last_only else Say.FINAL
        is_worst = group.blame is Blame.WORST and not group.stops and len(tests) > 1
        return Say.WORST if is_worst else Say.FIRST

    yield from (flat, replace(flat, blame=Blame.FIRST))
    for blame in (Blame.FIRST, Blame.WORST):
        own = (replace(x, say=say(x, may_be_final=blame is Blame.WORST)) for x in flat.subtasks)
        yield replace(flat, subtasks=tuple(own), blame=blame)


def _flat(problem: Problem, *, has_shares: bool) -> Problem | None:
    if (tree := problem.tree) is None:
        return problem
    groups, package = {group.subtask: group for group in tree.groups()}, Scorer.by_names(problem)
    plain = [replace(one, scoring=_scoring(one, groups.get(one.name))) for one in problem.subtasks]
    *others, last = all_or_nothing([replace(one, scoring=Scoring.MIN) for one in plain])
    whole = [
        *others,
        replace(last, points=tree.max_score, requires=last.requires[tree.last_only :]),
    ]
    for subtasks in (plain, _with_requirements(plain, package), whole):
        flat = replace(problem, subtasks=tuple(subtasks), tree=None)
        if compared(package, Scorer.by_names(flat), has_shares=has_shares) is not None:
            return flat
    return None


def _split(problem: Problem, tree: Group) -> Problem:
    """The same problem, in which a subtask of nothing but groups gives way to those."""
    owners = {one.name: one for one in problem.subtasks}
    subtasks: list[Subtask] = []

    def visited(group: Group, owner: Subtask | None) -> Group:
        owner = owners[group.subtask] if group.subtask else owner
        below = [member for member in group.members if isinstance(member, Group)]
        if owner is None or len(below) == len(group.members):
            members = (visited(x, owner) if isinstance(x, Group) else x for x in group.members)
            return replace(group, members=tuple(members), subtask=None)
        name, own = owner.name + group.name.partition(owner.name)[2], {*group.tests()}
        tests = tuple(test for test in owner.tests if test.name in own)
        arguments = tests[-1].arguments or ()
        subtasks.append(
            replace(owner, name=name, points=group.max_score, tests=tests, arguments=arguments)
        )
        return replace(group, subtask=name)

    tree = visited(tree, None)
    is_whole = [x for one in subtasks for x in one.tests] == [
        x for one in problem.subtasks for x in one.tests
    ]
    has_links = any(one.requires or one.includes for one in problem.subtasks)
    return (
        replace(problem, subtasks=tuple(subtasks), tree=tree)
        if is_whole and not has_links
        else problem
    )


def _scoring(subtask: Subtask, group: Group | None) -> Scoring:
    if group is None or not subtask.points:
        return subtask.scoring if group else Scoring.MIN
    scored = [one for one in group.members if not isinstance(one, Group) or one.max_score]
    if len(scored) == 1 and isinstance(scored[0], Group):
        return _scoring(subtask, scored[0])
    adds_up = group.combining in (Combining.SUM, Combining.MEAN) and group.prize is None
    return Scoring.SUM if adds_up else Scoring.MIN


def _with_requirements(subtasks: list[Subtask], package: Scorer) -> list[Subtask]:
    """Each also requires the earlier ones whose failure costs it its points."""
    direct = {one.name: {*one.requires} for one in subtasks}
    for number, failed in enumerate(subtasks, 1):
        _, total, scores = package.result(dict.fromkeys(package.of(failed), _WRONG))
        for later in scores.subtasks[number:]:
            if later.max_score and not (later.score and (total or failed.points)):
                direct[later.name].add(failed.name)
    reached = reached_from(direct)
    return [
        replace(
            one,
            requires=tuple(name for name in direct if name in reached[one.name]),
            requires_points=False,
        )
        for one in subtasks
    ]


def _unusual_rule(group: Group) -> str | None:
    name = f"'{group.name}'" if group.name else "the top group"
    if group.failed_test_score:
        return f"{name} gives points for a failed test"
    has_tests = not all(isinstance(member, Group) for member in group.members)
    if has_tests and group.combining is Combining.SUM and group.stops and group.max_score:
        return f"{name} adds up its tests only until one fails"
    usual = (Combining.SUM, Combining.MEAN, Combining.MIN) if has_tests else (Combining.SUM,)
    return None if group.combining in usual else f"{name} takes the {group.combining} of its parts"
