"""Loads a contest's problems with the contest's limits and points."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.names import ProblemNames
from harness.contest.reading import Listed
from harness.formats.folder_scoring import FolderScoring
from harness.judging.jury import Jury
from harness.model.errors import ConfigError
from harness.model.events import Event, Notice
from harness.model.limits import KIB
from harness.model.standings import ContestProblem
from harness.problem.cases import Plan, plan_of
from harness.problem.definition import Expectation, Problem
from harness.session.session import Session


class Task(Struct, frozen=True):
    """A problem of a contest, ready to judge. The warnings of its `session` name its label."""

    listed: Listed
    session: Session
    jury: Jury
    plan: Plan

    @property
    def own_points(self) -> Fraction:
        """What the problem is worth outside the contest."""
        tree = self.jury.problem.tree
        return tree.max_score if tree else sum((x.points for x in self.plan.subtasks), Fraction())

    @property
    def scaled(self) -> Problem:
        """The problem with the contest's points shared among its subtasks, as its own are."""
        problem, points = self.jury.problem, self.listed.points
        if points is None or points == self.own_points:
            return problem
        factor = points / self.own_points

        def scale(one: Expectation) -> Expectation:
            return replace(one, score=one.score and (one.score[0] * factor, one.score[1] * factor))

        return replace(
            problem,
            subtasks=tuple(replace(one, points=one.points * factor) for one in problem.subtasks),
            solutions=tuple(
                replace(one, expectations=tuple(map(scale, one.expectations)))
                for one in problem.solutions
            ),
        )

    @property
    def column(self) -> ContestProblem:
        listed, problem = self.listed, self.jury.problem
        return ContestProblem(
            label=listed.label,
            name=problem.name,
            max_score=self.own_points if listed.points is None else listed.points,
            title=problem.title,
            time_limit_ms=problem.limits.time_ms,
            memory_limit_kib=problem.limits.memory_bytes // KIB,
            findings=problem.findings,
        )


def session_for(session: Session, listed: Listed) -> Session:
    """The session in which to load one problem. An option goes before the contest's key."""

    def listener(event: Event) -> None:
        if isinstance(event, Notice):
            event = Notice(f"{listed.label}: {event.message}")
        session.listener(event)

    given = session.options
    options = replace(
        given,
        time_ms=given.time_ms or listed.time_ms,
        memory_bytes=given.memory_bytes or listed.memory_bytes,
    )
    return Session(options, session.store, listener, session.guard, listed.keys)


def load_task(
    session: Session, listed: Listed, scoring: str = FolderScoring.SUM, *, is_timed: bool = True
) -> Task:
    """`scoring` is for a plain folder of tests. Any other problem has its own."""
    own = session_for(session, listed)
    problem = own.load(str(listed.path), is_timed=is_timed, usual_scoring=scoring)
    task = Task(listed, own, own.jury(problem), plan_of(problem))
    if listed.points and not task.own_points:
        raise ConfigError(f"{problem.name} has no points of its own to scale", listed.place)
    return task


def names_of(tasks: Sequence[Task]) -> ProblemNames:
    return ProblemNames(
        {
            listed.label: (listed.label, listed.name, task.jury.problem.name, *listed.aliases)
            for task in tasks
            for listed in [task.listed]
        }
    )
