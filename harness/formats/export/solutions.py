"""Files a problem's solutions in the folders that Kattis has for each outcome."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath

from harness.formats.export.package import Filed, Package, required_by, slug
from harness.formats.export.python_sources import foreign_imports
from harness.judging.expectations import surprises
from harness.judging.grading import Grading
from harness.judging.submissions import Entry, compiled, judge_entries
from harness.judging.verification import solutions_of
from harness.languages import Program
from harness.languages.families.commands import Commands
from harness.model.verdicts import Verdict
from harness.problem.definition import Problem, Scoring, Solution, Subtask

ACCEPTED = "accepted"
_ASIDE = "unfiled"
_WORST_FIRST = {
    Verdict.JE: None,
    Verdict.CE: None,
    Verdict.SKIPPED: None,
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.OLE: None,
    Verdict.WA: "wrong_answer",
}

_Verdicts = Mapping[str, Collection[Verdict]]


class _NoFolder(Exception):
    """Why a solution belongs in none of the folders."""


def add_solutions(
    package: Package,
    root: str,
    scored: Collection[Subtask],
    *,
    has_libraries: bool,
    has_points: bool = True,
) -> None:
    """`scored` are the subtasks that decide the judge's verdict, in the order of judging."""
    jury, problem = package.jury, package.problem
    solutions = [one for one in solutions_of(problem) if not jury.is_outputs(one.path)]
    for path in filter(jury.is_outputs, (one.path for one in solutions_of(problem))):
        package.warn(f"{problem.shown(path)} is left out: it is outputs, and not a program")
    programs = {one.path: jury.solution(one.path) for one in solutions}
    verdicts = _verdicts(package, solutions, scored)
    folders, reasons = {}, {}
    for solution in solutions:
        try:
            _check_to_expectation(solution, verdicts[solution], programs[solution.path])
            seen = verdicts[solution]
            folders[solution.path] = (
                _folder(problem, scored, seen) if has_points else _pass_fail_folder(scored, seen)
            )
        except _NoFolder as reason:
            reasons[solution.path] = str(reason)

    needs = {
        path: foreign_imports(programs[path].layout, jury.store)
        for path in folders
        if programs[path].language.family == "python" and not has_libraries
    }
    has_plain = any(folders[path] == ACCEPTED and not needs.get(path) for path in folders)
    for path in filter(needs.get, needs):
        lack = f"it imports {', '.join(needs[path])}, which the judge's Python may lack"
        if has_plain or folders[path] != ACCEPTED:
            reasons[path] = lack
        else:
            shown = problem.shown(path)
            package.warn(f"{shown} is filed as accepted for want of another, but {lack}")

    for path, program in programs.items():
        if path in reasons:
            set_aside(package, path, program, reasons[path])
        else:
            filed = _add_program(package, f"{root}/{folders[path]}", program)
            package.solutions.append(Filed(problem.shown(path), filed))


def set_aside(package: Package, path: Path, program: Program, reason: str) -> None:
    """Adds a solution where the judge does not look."""
    shown = package.problem.shown(path)
    package.solutions.append(Filed(shown, _add_program(package, _ASIDE, program)))
    package.warn(f"{shown} is put in {_ASIDE}/: {reason}")


def _verdicts(
    package: Package, solutions: Sequence[Solution], scored: Collection[Subtask]
) -> dict[Solution, _Verdicts]:
    """Each subtask's verdicts: as expected, or as judged where the expectation leaves them open."""
    jury, problem, scheduler = package.jury, package.problem, package.scheduler
    needed = {name for subtask in scored for name in (subtask.name, *subtask.requires)}
    verdicts = {solution: _expected(problem, solution) for solution in solutions}
    if unclear := [one for one in solutions if not needed <= verdicts[one].keys()]:
        entries = [
            Entry(problem.shown(one.path), jury.launch(jury.solution(one.path))) for one in unclear
        ]
        entries = compiled(entries, problem.name, scheduler)
        grading = Grading(save=True, reuse=True)
        judged = judge_entries(jury, package.tests, entries, grading, scheduler)
        verdicts |= {one: result.verdicts for one, result in zip(unclear, judged, strict=True)}
    return verdicts


def _expected(problem: Problem, solution: Solution) -> _Verdicts:
    known = {}
    for subtask in problem.subtasks:
        for expectation in solution.expectations:
            if expectation.subtask not in (subtask.name, None) or len(expectation.allowed) != 1:
                continue
            # A failure may be in any subtask, and in a `sum` one other tests may still earn points.
            is_placed = expectation.subtask is not None or len(problem.subtasks) == 1
            if Verdict.AC in expectation.allowed or (is_placed and subtask.scoring is Scoring.MIN):
                known[subtask.name] = expectation.allowed
    return known


def _check_to_expectation(solution: Solution, verdicts: _Verdicts, program: Program) -> None:
    # No other judge takes a ready executable, or has the commands of a user's own language.
    if not program.language.is_source or isinstance(program.language, Commands):
        raise _NoFolder(f"its language is {program.language.name}")
    if any(Verdict.SKIPPED in seen for seen in verdicts.values()):
        raise _NoFolder("it cannot run here, and its expectation does not say what it scores")
    if missed := surprises(solution.expectations, verdicts, is_whole=True):
        raise _NoFolder("; ".join(missed))


def _folder(problem: Problem, scored: Collection[Subtask], verdicts: _Verdicts) -> str:
    if all(set(seen) == {Verdict.AC} for seen in verdicts.values()):
        return ACCEPTED
    failures: set[Verdict] = set()
    earns = loses = False
    for subtask in scored:
        own = set(verdicts[subtask.name])
        gates = (set(verdicts[one.name]) - {Verdict.AC} for one in required_by(subtask, problem))
        if gate := next(filter(None, gates), None):
            fatal = {Verdict.WA} if Verdict.PARTIAL in gate else gate
        elif subtask.scoring is Scoring.SUM and own & {Verdict.AC, Verdict.PARTIAL}:
            fatal = set()
        else:
            fatal = own - {Verdict.AC, Verdict.PARTIAL}
        failures |= fatal
        earns |= not fatal
        loses |= bool(subtask.points and (gate or own != {Verdict.AC}))
    if earns:
        if not loses:
            raise _NoFolder("it fails only where there are no points")
        return "partially_accepted"
    return _folder_of_worst(failures)


def _pass_fail_folder(subtasks: Collection[Subtask], verdicts: _Verdicts) -> str:
    """By the first subtask that is not passed in full."""
    for subtask in subtasks:
        if failures := set(verdicts[subtask.name]) - {Verdict.AC}:
            return _folder_of_worst(failures - {Verdict.PARTIAL} or {Verdict.WA})
    return ACCEPTED


def _folder_of_worst(failures: Collection[Verdict]) -> str:
    worst = next(verdict for verdict in _WORST_FIRST if verdict in failures)
    if (folder := _WORST_FIRST[worst]) is None:
        raise _NoFolder(f"there is no folder for {worst}")
    return folder


def _add_program(package: Package, folder: str, program: Program) -> str:
    """As one file where it can be, or else as a folder. Returns its path."""
    main, suffix = PurePosixPath(program.main), PurePosixPath(program.source).suffix
    files = {name: digest for name, digest in program.files if name not in program.graders}
    digest, stem = files.pop(program.main), slug(main.stem)
    inner = f"main{suffix}" if suffix in (".py", ".js", ".rs") else f"{stem}{suffix}"
    if suffix == ".java":  # its file must be named after its public class
        text = package.jury.store.path(digest).read_text(errors="replace")
        public = re.search(r"^public\s+(?:final\s+)?class\s+(\w+)", text, re.M | re.A)
        inner = f"{public[1]}.java" if public else inner
    is_single = not files and (suffix != ".java" or inner == f"{stem}.java")
    taken = {one.path.casefold() for one in package.solutions}
    while (path := f"{folder}/{stem}{suffix if is_single else ''}").casefold() in taken:
        stem, is_single = f"{stem}_", is_single and suffix != ".java"
    if is_single:
        package.files[path] = digest
    else:
        name = str(main.with_name(inner))
        package.add_folder(path, files | {program.main if name in files else name: digest})
    return path
