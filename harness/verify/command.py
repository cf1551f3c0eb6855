"""The command `verify`, from the loaded problems to their judgements."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from harness.audit.auditor import Auditor, Budget
from harness.audit.checks import AuditLog
from harness.contest.reading import is_contest, read_contest
from harness.contest.tasks import session_for
from harness.execution.scheduler import Scheduler
from harness.judging.grading import Grading
from harness.judging.judgement import judgement_of, with_drawings
from harness.judging.submissions import Entry, Judged, compiled
from harness.judging.testset import build_tests
from harness.judging.verification import solutions_of, verify_entries
from harness.languages import language_of
from harness.model.errors import ConfigError, Place
from harness.model.events import Notice
from harness.model.results import Audit, Judgement
from harness.problem.cases import Plan, plan_of
from harness.problem.definition import Problem
from harness.problem.files import place_of
from harness.problem.workspace import known_configs, workspace_configs
from harness.session.session import Session
from harness.session.sources import report_skips
from harness.verify.brief_stress import BriefStress, was_cut_short


class Verification(Struct, frozen=True):
    """How to verify. With `fresh`, no saved result stands in for a run.

    `budget_ms` bounds the audit and the stress, of all the problems together.
    """

    all_tests: bool = False
    fresh: bool = False
    sanitize: bool = False
    budget_ms: int | None = None
    drawings: bool = False


def load_problems(
    session: Session, wanted: Sequence[str], *, fresh: bool
) -> list[tuple[str, Problem]]:
    """Each problem with what to call it in a command. A contest file stands for its problems.

    No name means the workspace's problems, or else the bundled ones.
    """
    paths = {name: name for name in wanted} or {
        name: str(path) for name, path in (workspace_configs() or known_configs()).items()
    }
    loaded = []
    for name, path in paths.items():
        if not is_contest(path):
            loaded.append((name, session.load(path, fresh=fresh)))
            _check_verifiable(session, loaded[-1][1])
            continue
        for listed in read_contest(path, session.store).problems:
            own = session_for(session, listed)
            problem = own.load(str(listed.path), fresh=fresh)
            loaded.append((os.path.join(".", str(place_of(listed.path).file)), problem))
            if _has_programs(problem) or judgement_of(problem, ()).not_run:
                _check_verifiable(session, problem)
            else:  # A folder of tests must not keep the other problems from being checked.
                own.listener(
                    Notice("it has no solutions and no validator; only its tests are read")
                )
    return loaded


def verify_problems(
    session: Session, named: Sequence[tuple[str, Problem]], how: Verification
) -> Iterator[Judgement]:
    """Each problem's judgement as it is done.

    On Ctrl-C, the current problem gives what it has before the interrupt goes on.
    """
    problems = [problem for _, problem in named]
    plans = [plan_of(problem, session.options.subtasks) for problem in problems]
    spent_seconds = 0.0
    with session.scheduler(problems) as scheduler:
        for done, ((name, problem), plan) in enumerate(zip(named, plans, strict=True)):
            # An equal share of what is left, so that the last problem gets its turn too.
            left = None if how.budget_ms is None else max(0, how.budget_ms / 1000 - spent_seconds)
            budget = Budget(left and left / (len(problems) - done))
            judgement = _verified(session, scheduler, name, problem, plan, how, budget)
            spent_seconds += budget.spent_seconds
            if (audit := judgement.audit) and audit.stopped_by == "interrupt":
                later = (f"the problem {one.name}" for one in problems[done + 1 :])
                yield replace(judgement, audit=replace(audit, undone=(*audit.undone, *later)))
                raise KeyboardInterrupt
            yield judgement


def _has_programs(problem: Problem) -> bool:
    validators = problem.validators or any(subtask.validators for subtask in problem.subtasks)
    return bool(solutions_of(problem) or problem.spec or validators or problem.has_config)


def _check_verifiable(session: Session, problem: Problem) -> None:
    """Refuses, before any problem is run, one with nothing to check or an unknown language."""
    solutions, place = solutions_of(problem), Place(problem.name)
    if not _has_programs(problem):
        if not_run := judgement_of(problem, ()).not_run:
            raise ConfigError("\n".join(("none of its programs can be run", *not_run)), place)
        message = "it has no solutions and no validator, so there is nothing to verify; see `judge`"
        raise ConfigError(message, place)
    for solution in solutions:
        if problem.has_config and not solution.path.is_dir():
            language_of(solution.path, session.languages)


def _verified(
    session: Session,
    scheduler: Scheduler,
    name: str,
    problem: Problem,
    plan: Plan,
    how: Verification,
    budget: Budget,
) -> Judgement:
    jury, reuse = session.jury(problem), not how.fresh
    solutions = solutions_of(problem)
    entries = [
        Entry(problem.shown(one.path), jury.submitted(one.path, sanitize=how.sanitize))
        for one in solutions
    ]
    try:
        entries = compiled(entries, problem.name, scheduler)
        report_skips(session, entries)
        tests = build_tests(jury, plan, scheduler)
    except KeyboardInterrupt:
        audit = Audit(undone=("making the tests", "the solutions' runs"), stopped_by="interrupt")
        return replace(judgement_of(problem, ()), audit=audit)
    auditor = Auditor(jury, tests, scheduler, budget, reuse)
    log = AuditLog(auditor, Audit(all_tests=how.all_tests))
    judgement, submissions = judgement_of(problem, ()), []
    judged: dict[int, Judged] = {}
    try:
        log.audit_tests()
        grading = Grading(how.all_tests, save=True, reuse=reuse)
        verify_entries(jury, tests, entries, grading, scheduler, judged)
        judgement = judgement_of(problem, [*judged.values()])
        if how.drawings:
            judgement = with_drawings(jury, judgement, scheduler)
        submissions = list(judgement.submissions)
        launches = [entry.launch for entry in entries]
        log.audit_results(list(zip(solutions, launches, submissions, strict=True)))
        graded = list(zip(solutions, entries, judgement.submissions, strict=True))
        # A brute force that fails its tests is not trusted against the others.
        if any(one.path == problem.brute and got.as_expected is False for one, _, got in graded):
            graded = []
        stress = BriefStress(session, scheduler, jury, name, reuse)
        for index, each in enumerate(graded):
            seconds = budget.left_seconds
            with budget.spending():
                one = stress.added_to(*each, seconds)
            submissions[index] = one
            if one.stress and one.stress.stopped_by == "interrupt":
                raise KeyboardInterrupt
            if one.stress and was_cut_short(one.stress, seconds):
                log.note_undone(f"stress of {one.source}", stopped_by="budget")
    except KeyboardInterrupt:
        log.note_undone("stress" if submissions else "the solutions' runs", stopped_by="interrupt")
        if not submissions:
            judgement = judgement_of(problem, [*judged.values()])
            submissions = list(judgement.submissions)
    return replace(
        judgement,
        submissions=tuple(submissions),
        findings=(*judgement.findings, *log.warnings),
        audit=log.audit,
    )
