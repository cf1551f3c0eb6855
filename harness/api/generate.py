"""`generate`: a problem's tests as files, with their manifest."""

from __future__ import annotations

from pathlib import Path

from harness.contest.reading import read_contest
from harness.contest.tasks import session_for
from harness.formats.generated_writer import require_outside_package, write_tests
from harness.formats.numbering import with_numbers
from harness.judging.testset import build_tests
from harness.model.manifest import Manifest
from harness.problem.cases import plan_of
from harness.session.session import Session


def generate(session: Session, wanted: str, out: Path, *, numbered: bool = False) -> Manifest:
    """Makes the tests of the problem `wanted`, and writes them into the folder `out`."""
    problem, subtasks = session.load(wanted, is_timed=False), session.options.subtasks
    require_outside_package(problem, out)
    plan = plan_of(problem, subtasks)
    if numbered:  # A test's number depends on all the tests before it.
        plan = plan_of(problem)
    session.warn_of(problem.findings)
    with session.scheduler([problem]) as scheduler:
        tests = build_tests(session.jury(problem), plan, scheduler)
    for notice in tests.notices:
        session.listener(notice)
    stated = session.as_stated(wanted, problem)
    if numbered:
        stated, tests = with_numbers(stated, tests, subtasks)
    return write_tests(
        session.jury(stated), tests, out, session.listener, is_partial=bool(subtasks)
    )


def generate_contest(
    session: Session, wanted: str, out: Path, *, numbered: bool
) -> dict[str, Manifest]:
    """Writes each problem's tests into `out/LABEL`, and gives the manifests by label."""
    return {
        one.label: generate(
            session_for(session, one), str(one.path), out / one.label, numbered=numbered
        )
        for one in read_contest(wanted, session.store).problems
    }
