"""`verify`: a problem's own solutions against its tests, and against its brute force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.api.brief_stress import with_stress
from harness.api.judging import judgement_of, report_skips
from harness.api.locating import known_configs, workspace_configs
from harness.api.session import Session
from harness.execution.backend import Backend
from harness.judging.grading import Grading
from harness.judging.submissions import Entry, compiled
from harness.judging.testset import build_tests
from harness.judging.verifying import solutions_of, verify_entries
from harness.model.results import Judgement
from harness.problem.cases import Plan, plan_of
from harness.problem.definition import Problem


@dataclass(frozen=True)
class Verification:
    """How to verify. With `fresh`, no saved result stands in for a run."""

    all_tests: bool = False
    fresh: bool = False
    sanitize: bool = False


def verify(session: Session, wanted: Sequence[str], how: Verification) -> Iterator[Judgement]:
    """Each problem's judgement as it is done. No name means the workspace's, or the bundled."""
    names = {name: name for name in wanted} or {
        name: str(path) for name, path in (workspace_configs() or known_configs()).items()
    }
    problems = [session.load(path) for path in names.values()]
    plans = [plan_of(problem, session.options.subtasks) for problem in problems]
    with session.backend(problems) as backend:
        for name, problem, plan in zip(names, problems, plans, strict=True):
            yield _verified(session, backend, name, problem, plan, how)


def _verified(
    session: Session, backend: Backend, name: str, problem: Problem, plan: Plan, how: Verification
) -> Judgement:
    kit, listener = session.kit(problem), session.listener
    solutions = solutions_of(problem)
    entries = [
        Entry(problem.shown(one.path), kit.launch(kit.solution(one.path, sanitize=how.sanitize)))
        for one in solutions
    ]
    entries = compiled(entries, problem.name, backend, listener)
    report_skips(session, entries)
    tests = build_tests(kit, plan, backend, listener)
    grading = Grading(how.all_tests, save=True, reuse=not how.fresh)
    judged = verify_entries(kit, tests, entries, grading, backend, listener)
    judgement = judgement_of(problem, judged)
    submissions = tuple(
        with_stress(session, backend, kit, name, *each, reuse=not how.fresh)
        for each in zip(solutions, entries, judgement.submissions, strict=True)
    )
    return replace(judgement, submissions=submissions)
