"""Writes a task in the `task.yaml` layout that CMS imports.

CMS scores a group of tests by its worst one, and a test may be in several groups. So a `min`
subtask is a group, a `sum` subtask is a group for each test, and a group also holds the tests of
the subtasks that it requires.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from pathlib import Path

from msgspec import Struct

from harness.formats.cms.statements import LANGUAGE_NAMES
from harness.formats.export.bundles import PYTHON_LINE, Bundle
from harness.formats.export.checker import (
    CaseTable,
    arguments_key,
    check_tools,
    checker_bundle,
    may_be_partial,
)
from harness.formats.export.cms_graders import grader_files, has_grader
from harness.formats.export.package import (
    Filed,
    Package,
    plain,
    refuse,
    require_plain_limits,
    required_by,
    samples_of,
    slug,
)
from harness.formats.export.solutions import set_aside
from harness.formats.export.statement import statement_pdfs
from harness.formats.export.static_builds import static_build
from harness.formats.export.validator import add_validator
from harness.judging.jury import Jury
from harness.judging.verification import solutions_of
from harness.languages.families.c import CFamily
from harness.languages.language import text_of
from harness.model.checkers import Comparison, Protocol
from harness.model.limits import MIB, Limits
from harness.portable.unpacking import ANSWERS
from harness.problem.definition import (
    MULTI_PASS,
    OUTPUT_ONLY,
    Command,
    Problem,
    ScoredTest,
    Scoring,
    Subtask,
)

TYPES = (MULTI_PASS, OUTPUT_ONLY)
_ENDING = "from harness.portable.for_cms import {0}\n\n{0}(FOLDER, SETTINGS)"
_RESERVED_STEMS = ("grader", "stub", "manager", "solution", "soluzione")


class _Group(Struct, frozen=True):
    name: str
    points: Fraction
    tests: tuple[int, ...]


def check(jury: Jury) -> None:
    problem = jury.problem
    require_plain_limits(problem, "CMS", ("memory",))
    if _has_manager(problem) and (problem.input_name or problem.output_name):
        refuse(problem, "files", "on CMS, a solution of several passes uses stdin and stdout")
    grader_files(problem, "task", "grader")
    if not (manager := _own_manager(problem)):
        check_tools(jury)
    elif any(subtask.arguments or subtask.requires for subtask in problem.subtasks):
        refuse(problem, "interactor", "CMS cannot give its manager `args`, or apply `requires`")
    elif (
        manager.arguments
        or problem.passes > 1
        or problem.checker
        or not _is_one_file(jury, manager)
    ):
        need = "must be in C or C++, or one Python file, with no arguments, data, checker or passes"
        refuse(problem, "interactor", f"a manager of the cms protocol {need}")


def write(package: Package, _folder_name: str) -> None:
    problem = package.problem
    name = package.slot.code if package.slot else slug(problem.name)
    name += "_task" * (name in _RESERVED_STEMS)
    tests = _Tests(package, CaseTable(package.jury.store))
    groups = [group for subtask in problem.subtasks for group in tests.groups_of(subtask)]
    if package.jury.task_type.takes_outputs and tests.has_copies:
        fault = "a test would be in CMS twice, and so be asked for twice"
        refuse(problem, "subtasks", f"{fault}: under other `args`, or required in full")
    if manager := _own_manager(problem):
        _add_own_manager(package, manager)
    else:
        _add_checker_or_manager(package, tests)
    graders, left_out = grader_files(problem, name, "stub" if _has_manager(problem) else "grader")
    for file, content in graders.items():
        package.files[f"sol/{file}"] = package.jury.store.add_bytes(content)
    for language in left_out:
        package.warn(f"the grader for {language} is left out, as CMS lacks that language")
    if "java" in problem.graders:
        package.warn(
            f"CMS saves a submission as {name}.java, so no other class in it may be public"
        )
    _add_solutions(package)
    _add_attachments(package, name, [file for file in graders if file.endswith(".h")])
    add_validator(package, "validator")
    settings = {
        "name": name,
        "title": problem.title,
        "primary_language": _add_statements(package),
        "time_limit": plain(Fraction(problem.limits.time_ms, 1000)),
        "memory_limit": problem.limits.memory_bytes // MIB,
        **_task_type(package),
        "n_input": len(tests.numbers),
        "score_type": "GroupMin",
        "score_type_parameters": [[plain(one.points), _pattern(one.tests)] for one in groups],
        "subtask_names": [group.name for group in groups],
        "score_precision": 2,
        # A contestant must not collect the tests of a `sum` from several submissions.
        "score_mode": "max_subtask" if len(groups) == len(problem.subtasks) else "max",
        "token_mode": "disabled",
        "public_testcases": "all",
    }
    package.add_yaml("task.yaml", settings)


def _has_manager(problem: Problem) -> bool:
    return bool(problem.interactor) or problem.passes > 1


def _own_manager(problem: Problem) -> Command | None:
    """The interactor, if it speaks CMS's protocol itself, as that of an imported task does."""
    tool = problem.interactor
    return tool if isinstance(tool, Command) and tool.protocol is Protocol.CMS else None


def _is_one_file(jury: Jury, manager: Command) -> bool:
    tool = jury.tool(manager)
    is_script = tool.program.language.family == "python" and len(tool.program.files) == 1
    return not tool.data and (is_script or isinstance(tool.program.language, CFamily))


def _add_own_manager(package: Package, manager: Command) -> None:
    program, store = package.jury.tool(manager).program, package.jury.store
    if isinstance(program.language, CFamily):
        package.files["check/manager"] = static_build(package, manager, program)
    else:
        source = text_of(store.path(program.files[0][1]).read_bytes())
        package.files["check/manager"] = store.add_bytes(PYTHON_LINE + source.encode())
    package.executable.add("check/manager")


def _task_type(package: Package) -> dict[str, object]:
    problem = package.problem
    keys: dict[str, object] = {
        "infile": problem.input_name or "",
        "outfile": problem.output_name or "",
    }
    if package.jury.task_type.takes_outputs:
        keys["output_only"] = True
    if manager := _own_manager(problem):
        way = "fifo_io" if manager.opens_fifos else "std_io"
        keys |= {"num_processes": manager.processes, "user_io": way}
    elif _has_manager(problem):
        keys |= {"num_processes": problem.passes, "user_io": "std_io"}
    if problem.passes > 1:
        package.warn("CMS holds a solution's passes to the time limit together, and not each one")
    return keys


def _pattern(tests: tuple[int, ...]) -> str:
    """CMS matches it at the start of each test's name, where 100 would also find 1000."""
    return f"({'|'.join(f'{number:03}' for number in tests)})$"


@dataclass
class _Tests:
    """Fills input/ and output/. `numbers` go by the digests of a test's two files."""

    package: Package
    table: CaseTable
    numbers: dict[tuple[str, str], int] = field(default_factory=dict)

    @property
    def has_copies(self) -> bool:
        return len({given for given, _ in self.numbers}) < len(self.numbers)

    def groups_of(self, subtask: Subtask) -> list[_Group]:
        problem = self.package.problem
        own = self._add(subtask, whole=False)
        is_partial = may_be_partial(problem)
        gates = [
            number
            for required in (required_by(subtask, problem) if subtask.points else ())
            for number in self._add(required, whole=is_partial)
        ]
        if subtask.scoring is Scoring.MIN or not subtask.points:
            return [_Group(subtask.name, subtask.points, tuple(sorted({*gates, *own})))]
        members = self.package.tests.plan.group_of(subtask).members
        return [
            _Group(subtask.name, member.points, tuple(sorted({*gates, number})))
            for number, member in zip(own, members, strict=True)
            if isinstance(member, ScoredTest)
        ]

    def _add(self, subtask: Subtask, *, whole: bool) -> list[int]:
        """The numbers of its tests. With `whole`, they are copies on which a partial share is 0."""
        package, numbers = self.package, []
        treatment = {"subtask": arguments_key(package.problem, subtask), "whole": whole}
        for test in package.tests_of(subtask):
            given, answer = package.digests_of(test)
            if _has_manager(package.problem):  # which gets no answer from CMS
                is_needed = package.jury.store.size_of(answer)
                given = self.table.add(given, **treatment, answer=is_needed and answer)
            else:
                answer = self.table.add(answer, **treatment)
            numbers.append(number := self.numbers.setdefault((given, answer), len(self.numbers)))
            package.files[f"input/input{number}.txt"] = given
            package.files[f"output/output{number}.txt"] = answer
        return numbers


def _add_checker_or_manager(package: Package, tests: _Tests) -> None:
    problem, role = package.problem, "manager" if _has_manager(package.problem) else "checker"
    has_usual_limit = problem.limits.output_bytes == Limits().output_bytes
    if role == "checker" and problem.checker == Comparison("lines") and has_usual_limit:
        return  # That is CMS's own comparison.
    bundle = Bundle(package.jury, partial(static_build, package))
    for treatment in tests.table.treatments.values():
        if answer := treatment.get("answer"):
            bundle.files[f"{ANSWERS}/{answer}"] = str(answer)
    more = {"output_bytes": problem.limits.output_bytes, **tests.table.settings}
    checker_bundle(package, "main.py", _ENDING.format(role), bundle=bundle, more=more)
    bundle.add_as_executable(package, f"check/{role}")


def _add_solutions(package: Package) -> None:
    """CMS reads none of them. The reference is sol/solution.*, as task-maker wants it."""
    jury, problem = package.jury, package.problem
    package.add_text("sol/README", "The solutions. CMS takes only graders and headers from here.\n")
    stems = {*_RESERVED_STEMS}
    for path in (solution.path for solution in solutions_of(problem)):
        if jury.is_outputs(path):
            package.warn(f"{problem.shown(path)} is left out: it is outputs, and not a program")
            continue
        program = jury.solution(path)
        if not (program.language.is_source and has_grader(problem, program.language)):
            set_aside(package, path, program, f"its language is {program.language.name}")
        elif len(program.files) > len(program.graders) + 1:
            set_aside(package, path, program, "a submission to CMS is one file")
        else:
            stem = "solution" if path == problem.reference else slug(path.stem)
            while path != problem.reference and stem.casefold() in stems:
                stem += "_"
            stems.add(stem.casefold())
            name = f"sol/{stem}{Path(program.source).suffix}"
            package.files[name] = dict(program.files)[program.main]
            package.solutions.append(Filed(problem.shown(path), name))


def _add_attachments(package: Package, name: str, headers: list[str]) -> None:
    """Contestants get the samples, and the headers that solutions include, but never a grader."""
    samples, store = samples_of(package), package.jury.store
    for number, test in enumerate(samples.tests if samples else ()):
        given, answer = package.digests_of(test)
        package.files[f"att/{name}.input{number}.txt"] = given
        package.files[f"att/{name}.output{number}.txt"] = answer
    filed = filter(None, (package.files.get(one.path) for one in package.solutions))
    sources = [store.path(digest).read_bytes() for digest in filed]
    for header in headers:
        marks = f'"{header}"'.encode(), f"<{header}>".encode()
        if any(mark in source for source in sources for mark in marks):
            package.files[f"att/{header}"] = package.files[f"sol/{header}"]


def _add_statements(package: Package) -> str:
    """Returns the main one's language."""
    pdfs = statement_pdfs(package)
    if not pdfs:
        package.warn("the task has no PDF statement, so CMS imports it only with the option -S")
        return "en"
    main = next(iter(pdfs))
    if len(pdfs) == 1:
        package.files["statement/statement.pdf"] = pdfs[main]
        return main.replace("-", "_")
    names = {language: LANGUAGE_NAMES.get(language.partition("-")[0]) for language in pdfs}
    for language, digest in pdfs.items():
        path = f"statement/{names[language] or 'other'}.pdf"
        if package.files.setdefault(path, digest) != digest:
            package.warn(f"CMS's import has no name for the statement in {language}: upload it")
    return main.partition("-")[0] if names[main] else "other"
