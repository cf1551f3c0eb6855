"""`judge`: sources against a problem's tests."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.api.overriding import with_checker, with_inputs
from harness.api.replaying import command_line, run_options
from harness.api.reporting import with_drawings
from harness.api.session import Building, Session
from harness.execution.backend import Backend
from harness.execution.inspecting import InspectInput
from harness.judging.grading import Grading
from harness.judging.kit import Kit
from harness.judging.submissions import Entry, Judged, compiled, judge_entries
from harness.judging.testset import build_tests
from harness.languages import Program, language_of
from harness.languages.references import HEADER_EXTENSIONS
from harness.model.errors import ConfigError, Place
from harness.model.events import Listener, Notice
from harness.model.limits import KIB
from harness.model.results import Check, Judgement, Verdict
from harness.model.rules import Comparison
from harness.model.text import some_of
from harness.problem.cases import Plan, plan_of
from harness.problem.definition import FixedFiles, Problem
from harness.problem.files import ANSWER_SUFFIXES, INPUT_SUFFIX, files_below

_NEVER_SOURCES = (
    *(*HEADER_EXTENSIONS, INPUT_SUFFIX, *ANSWER_SUFFIXES, ".md", ".yaml", ".yml"),
    *(".o", ".class", ".pyc", ".bak", "~", ".csv", ".html", ".xml"),
    *("makefile", "readme", "readme.txt"),
)


@dataclass(frozen=True)
class Judging:
    """How to judge. `checker` replaces the problem's, and `inputs` its tests.

    With `resume`, a saved result stands in for its run. `drawings` are for a page.
    """

    all_tests: bool = False
    checker: str | None = None
    inputs: tuple[str, ...] = ()
    resume: bool = False
    drawings: bool = False


def judge(
    session: Session, wanted: str, sources: Sequence[str], building: Building, how: Judging
) -> Judgement:
    """Grades each source, saving each result as it arrives. A folder stands for its sources."""
    checker, inputs = how.checker, how.inputs
    problem, listener = with_checker(session.load(wanted), checker), session.listener
    if inputs:
        problem = with_inputs(problem, inputs, session.options.subtasks)
    kit, plan = session.kit(problem), plan_of(problem, session.options.subtasks)
    if building.language:
        language_of(Path(), session.languages, building.language)
    paths = _source_paths(sources, problem, listener)
    for source in paths.keys() & set(sources):
        language_of(paths[source], session.languages, building.language)
    entries = [_entry(kit, name, path, building, paths) for name, path in paths.items()]
    for finding in problem.findings:
        listener(Notice(finding.message))
    for entry in entries:
        if entry.launch:
            report_local_files(session, entry.source, entry.launch.program)
    with session.backend([problem], paths.values()) as backend:
        if inputs:
            _hold_inputs(kit, backend)
        entries = compiled(entries, problem.name, backend, listener)
        skips = [(entry.source, entry.refusal) for entry in entries if _is_skipped(entry)]
        if len(skips) == len(entries) and (refusal := skips[0][1]):
            raise ConfigError(refusal.message, Place(skips[0][0]))
        report_skips(session, entries)
        tests = build_tests(kit, plan, backend, listener)
        grading = Grading(how.all_tests, save=True, reuse=how.resume)
        options = run_options(session.options, building, checker)
        judged = [
            _with_shrink_command(one, wanted, problem, plan, options)
            for one in judge_entries(kit, tests, entries, grading, backend, listener)
        ]
        judgement = judgement_of(problem, judged)
        return with_drawings(kit, judgement, backend, listener) if how.drawings else judgement


def _hold_inputs(kit: Kit, backend: Backend) -> None:
    """An invalid `--input` is the user's mistake, not the problem's."""
    (subtask,) = kit.problem.subtasks
    for test in subtask.tests:
        assert isinstance(test.source, FixedFiles)
        job = InspectInput(kit.stored(test.source.input), kit.validation([subtask]), ())
        if rejection := backend.submit(job).result().rejection:
            raise ConfigError(
                f"the input is {rejection}", Place(os.path.relpath(test.source.input))
            )


def report_local_files(session: Session, source: str, program: Program) -> None:
    """Says which modules came along, since one could be a classmate's, and which could not."""
    others = [name for name, _ in program.files if name not in (program.main, *program.graders)]
    if modules := [name for name in others if not name.lower().endswith(HEADER_EXTENSIONS)]:
        session.listener(Notice(f"{source} is run together with {', '.join(modules)}, beside it"))
    given = {os.path.basename(name) for name in program.graders}
    for path in program.withheld:
        if os.path.basename(path) not in given:
            rule = "only its own folder's headers and modules, and no other solution"
            name = os.path.relpath(path)
            session.listener(Notice(f"{source} does not get {name}: a source gets {rule}"))


def _with_shrink_command(
    judged: Judged, wanted: str, problem: Problem, plan: Plan, options: Sequence[str]
) -> Judged:
    """Adds the command that shrinks the first failure, where the problem has all that it takes."""
    submission = judged.submission
    has_answers = problem.reference or problem.brute or not isinstance(problem.checker, Comparison)
    for case, test in zip(plan.cases, submission.tests, strict=False):
        if test.input_file and test.verdict is not Verdict.JE and problem.spec and has_answers:
            more = ["--subtask", case.subtasks[0]] if case.arguments else []
            words: list[str | Path] = [wanted, submission.source, test.input_file]
            command = command_line("shrink", words, [*more, *options])
            return replace(judged, submission=replace(submission, shrink=command))
    return judged


def _source_paths(sources: Sequence[str], problem: Problem, listener: Listener) -> dict[str, Path]:
    """Each source by the name to report."""
    graders = {path for files in problem.graders.values() for path in files}
    paths: dict[str, Path] = {}
    others: list[Path] = []
    for source in sources:
        if os.path.isdir(source):
            unreadable: list[Path] = []
            found = [*files_below(Path(source), unreadable), *unreadable]
            found = [file for file in found if file.absolute() not in graders]
            files = [file for file in found if not file.name.lower().endswith(_NEVER_SOURCES)]
            others += [file for file in found if file.name.lower().endswith(_NEVER_SOURCES)]
            if not files:
                raise ConfigError("the folder holds no sources", Place(source))
            paths |= {str(file): Path(os.path.abspath(file)) for file in files}
        else:
            paths[source] = source_path(source, problem)
    if not paths:
        raise ConfigError("name at least one source")
    # A header is not passed over: it goes with the source that includes it.
    if names := [str(one) for one in others if not one.name.lower().endswith(HEADER_EXTENSIONS)]:
        listener(Notice(f"passed over what is not a source: {some_of(names)}"))
    return paths


def source_path(source: str, problem: Problem) -> Path:
    """A source from the current folder, or else as the problem's config would name it."""
    for path in (Path(os.path.abspath(source)), problem.root / source):
        if os.path.isfile(path):
            return path
    from harness.problem.document import existing_file

    return existing_file(source, Path.cwd(), Place())


def _entry(kit: Kit, name: str, path: Path, building: Building, paths: dict[str, Path]) -> Entry:
    try:
        program = kit.solution(
            path, building.language, sanitize=building.sanitize, others=paths.values()
        )
    except ConfigError as error:
        verdict = Verdict.CE if _has_language(kit, path, building) else Verdict.SKIPPED
        return Entry(name, None, Check(verdict, message=error.message))
    return Entry(name, kit.launch(program))


def _has_language(kit: Kit, path: Path, building: Building) -> bool:
    try:
        language_of(path, kit.languages, building.language)
    except ConfigError:
        return False
    return True


def _is_skipped(entry: Entry) -> bool:
    return entry.refusal is not None and entry.refusal.verdict is Verdict.SKIPPED


def report_skips(session: Session, entries: Sequence[Entry]) -> None:
    for entry in filter(_is_skipped, entries):
        assert entry.refusal is not None
        session.listener(Notice(f"skipped {entry.source}: {entry.refusal.message}"))


def judgement_of(problem: Problem, judged: Sequence[Judged]) -> Judgement:
    return Judgement(
        problem=problem.name,
        title=problem.title,
        time_limit_ms=problem.limits.time_ms,
        memory_limit_kib=problem.limits.memory_bytes // KIB,
        submissions=tuple(one.submission for one in judged),
        findings=problem.findings,
        runs=sum(one.runs for one in judged),
        reused_runs=sum(one.reused_runs for one in judged),
    )
