"""`export`: a problem as another judge's package, or a contest as a package for each problem."""

from __future__ import annotations

import os
from fractions import Fraction
from pathlib import Path

from msgspec import Struct

from harness.contest.reading import read_contest
from harness.contest.tasks import load_task
from harness.formats.export import target
from harness.formats.export.contests import codes_for, contest_contents
from harness.formats.export.folder import write_package, write_zip
from harness.formats.export.package import Filed, Package, Slot, require_exportable
from harness.judging.jury import Jury
from harness.judging.testset import build_tests
from harness.model.errors import ConfigError, Place
from harness.model.events import Notice
from harness.problem.cases import plan_of
from harness.session.session import Session


class Export(Struct, frozen=True):
    """What was written. Solutions' paths start from `out`. `zip` is the file to upload, if any."""

    problem: str
    format: str
    out: Path
    seed: int
    tests: int
    max_score: Fraction
    solutions: tuple[Filed, ...]
    warnings: tuple[str, ...]
    zip: Path | None
    label: str | None


class ContestExport(Struct, frozen=True):
    """`warnings` are about the contest as a whole."""

    title: str
    format: str
    out: Path
    problems: tuple[Export, ...]
    warnings: tuple[str, ...]


def export(session: Session, wanted: str, format_name: str, out: Path) -> Export:
    """Makes the tests of the problem `wanted`, and writes it into `out` as a judge's package.

    For a judge that imports a zip, an `out` that is named like one gets that file alone.
    """
    jury = session.jury(session.load(wanted, is_timed=False))
    _check(jury, format_name)
    package = _package(session, jury, format_name, os.path.basename(os.path.abspath(out)))
    archive = out / package.zip_name if package.zip_name else None
    if package.zip_name and out.suffix.lower() == ".zip":
        archive = out
        write_zip(session.store.path(package.files[package.zip_name]), out, jury.problem.name)
    else:
        write_package(package, out, session.store, jury.problem.name, format_name)
    for warning in package.warnings:
        session.listener(Notice(warning))
    return _result(package, format_name, out, archive)


def export_contest(session: Session, wanted: str, format_name: str, out: Path) -> ContestExport:
    """Writes all of a contest's problems into `out`, with its limits and points, or else none."""
    if out.suffix.lower() == ".zip":
        raise ConfigError("a contest is written into a folder, not a zip", Place(str(out)))
    contest = read_contest(wanted, session.store)
    tasks = [load_task(session, listed, is_timed=False) for listed in contest.problems]
    juries = [task.session.jury(task.scaled) for task in tasks]
    for jury in juries:
        _check(jury, format_name)
    has_points = any(listed.points is not None for listed in contest.problems)
    codes = codes_for([jury.problem.name for jury in juries])
    packages = {}
    for task, jury, code in zip(tasks, juries, codes, strict=True):
        listed, name = task.listed, jury.problem.name
        aliases = (*listed.aliases, *[name] * (name.lower() != code))
        slot = Slot(listed.label, code, aliases, task.column.max_score if has_points else None)
        packages[slot] = _package(task.session, jury, format_name, code, slot)
    path = Path(os.path.abspath(wanted))
    name = path.parent.name if path.stem in ("contest", "problems") else path.stem
    contents = contest_contents(format_name, name, contest.title, packages, session.store)
    write_package(contents, out, session.store, f"the contest {path.stem}", format_name)
    results = []
    for task, (slot, package) in zip(tasks, packages.items(), strict=True):
        for warning in package.warnings:
            task.session.listener(Notice(warning))
        archive = out / package.zip_name if package.zip_name else None
        results.append(_result(package, format_name, out / slot.code, archive))
    for warning in contents.warnings:
        session.listener(Notice(warning))
    return ContestExport(contest.title, format_name, out, tuple(results), tuple(contents.warnings))


def _check(jury: Jury, format_name: str) -> None:
    judge = target(format_name)
    require_exportable(jury.problem, getattr(judge, "TYPES", ()))
    judge.check(jury)


def _package(
    session: Session, jury: Jury, format_name: str, folder_name: str, slot: Slot | None = None
) -> Package:
    problem = jury.problem
    session.warn_of(problem.findings)
    with session.scheduler([problem]) as scheduler:
        package = Package(jury, build_tests(jury, plan_of(problem), scheduler), scheduler, slot)
        target(format_name).write(package, folder_name)
    return package


def _result(package: Package, format_name: str, out: Path, archive: Path | None) -> Export:
    problem = package.problem
    total = sum((subtask.points for subtask in problem.subtasks), Fraction())
    return Export(
        problem=problem.name,
        format=format_name,
        out=out,
        seed=problem.seed,
        tests=len(package.tests.made),
        max_score=total if package.whole_points is None else package.whole_points,
        solutions=tuple(package.solutions),
        warnings=tuple(package.warnings),
        zip=archive,
        label=package.slot.label if package.slot else None,
    )
