"""Writes the zip that DOMjudge imports: a pass-fail Kattis package with domjudge-problem.ini."""

from __future__ import annotations

import re
from fractions import Fraction

from harness.formats.export.archives import zipped
from harness.formats.export.checker import (
    CaseTable,
    arguments_key,
    check_tools,
    checker_bundle,
    is_kattis_default,
    may_be_partial,
)
from harness.formats.export.package import (
    Package,
    Slot,
    code_of,
    numbered,
    plain,
    refuse,
    require_plain_limits,
    require_standard_streams,
    samples_of,
)
from harness.formats.export.solutions import add_solutions
from harness.formats.export.statement import statement_pdfs
from harness.formats.export.validator import add_validator
from harness.judging.jury import Jury
from harness.model.limits import MIB
from harness.model.text import points
from harness.problem.definition import MULTI_PASS, Problem, Scoring

TYPES = (MULTI_PASS,)
_ENDING = "from harness.portable.for_domjudge import main\n\nmain(FOLDER, SETTINGS)"


def check(jury: Jury) -> None:
    problem = jury.problem
    require_standard_streams(problem, "DOMjudge")
    require_plain_limits(problem, "DOMjudge", ("memory", "output"))
    if problem.graders:
        refuse(problem, "graders", "DOMjudge builds a submission from its own files alone")
    check_tools(jury)


def write(package: Package, _folder_name: str) -> None:
    problem = package.problem
    slot = package.slot or Slot(code := code_of(problem.name) or "problem", code)
    package.add_text("domjudge-problem.ini", _ini(problem, slot))
    package.add_yaml("problem.yaml", _metadata(problem))
    table = _add_tests(package)
    if not is_kattis_default(problem):
        bundle = checker_bundle(package, "main.py", _ENDING, more=table.settings)
        folder = "output_validator" if problem.passes > 1 else "output_validators/output"
        bundle.add_flat(package, folder)
    add_validator(package, "input_validators/input", is_flat=True)
    samples = samples_of(package)
    in_order = sorted(problem.subtasks, key=lambda subtask: subtask != samples)
    add_solutions(package, "submissions", in_order, has_libraries=False, has_points=False)
    if pdfs := statement_pdfs(package, has_points=False):
        package.files["problem.pdf"] = next(iter(pdfs.values()))
    _warn_of_points(package)
    package.whole_points = Fraction(1) if slot.points is None else slot.points
    package.zip_name = f"{slot.code}.zip"
    package.files[package.zip_name] = zipped(
        package.files, package.jury.store, executable=package.executable, problem=problem.name
    )


def _seconds(problem: Problem) -> float:
    return plain(Fraction(problem.limits.time_ms, 1000))


def _ini(problem: Problem, slot: Slot) -> str:
    if re.search(r'["$\\]', slot.label):  # PHP gives them a meaning, even between quotes
        refuse(problem, "label", f"DOMjudge cannot read \", $ or \\ in the label '{slot.label}'")
    lines = [f'externalid = "{slot.code}"', f'short-name = "{slot.label}"']
    lines.append(f"timelimit = {_seconds(problem)}")
    if slot.points is not None:
        if slot.points.denominator != 1:
            refuse(problem, "points", f"DOMjudge gives whole points, not {points(slot.points)}")
        lines.append(f"points = {slot.points}")
    return "".join(f"{line}\n" for line in lines)


def _metadata(problem: Problem) -> dict[str, object]:
    """In the legacy version of the format, which every DOMjudge reads, if that has the type."""
    limits: dict[str, float] = {
        "memory": problem.limits.memory_bytes // MIB,
        "output": problem.limits.output_bytes // MIB,
    }
    interactive = " interactive" * bool(problem.interactor)
    kind = {"validation": f"custom{interactive}"}
    if problem.passes > 1:
        # The format has a list here, and DOMjudge reads only a text.
        kind = {"problem_format_version": "2025-09", "type": f"multi-pass{interactive}"}
        limits |= {"time_limit": _seconds(problem), "validation_passes": problem.passes}
    elif is_kattis_default(problem):
        kind = {"validation": "default", "validator_flags": "case_sensitive"}
    return {"name": problem.title, **kind, "limits": limits}


def _add_tests(package: Package) -> CaseTable:
    """Each test once for each set of `args`, in one folder, since all must be passed."""
    problem, table = package.problem, CaseTable(package.jury.store)
    samples = samples_of(package)
    tests: dict[tuple[str, str], tuple[str, str]] = {}
    for subtask in sorted(problem.subtasks, key=lambda one: one != samples):
        for test in package.tests_of(subtask):
            folder = "sample" if subtask == samples and test in subtask.tests else "secret"
            given, answer = package.digests_of(test)
            answer = table.add(answer, subtask=arguments_key(problem, subtask))
            tests.setdefault((given, answer), (folder, test.name))
    for number, ((given, answer), (folder, name)) in enumerate(tests.items(), 1):
        path = f"data/{folder}/{numbered(number, len(tests), name)}"
        package.files |= {f"{path}.in": given, f"{path}.ans": answer}
    return table


def _warn_of_points(package: Package) -> None:
    problem = package.problem
    scored = [subtask for subtask in problem.subtasks if subtask.points]
    is_shared = any(one.scoring is Scoring.SUM and len(package.tests_of(one)) > 1 for one in scored)
    if len(scored) > 1 or is_shared or may_be_partial(problem):
        package.warn(
            "DOMjudge is pass-fail: it accepts a submission that passes every test in full, and "
            "gives nothing for a subtask, a single test or a part of one"
        )
