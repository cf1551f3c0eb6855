"""`statement`: a problem's statement, or a contest's booklet, as a PDF or an HTML page."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.reading import is_contest, read_contest
from harness.contest.tasks import load_task
from harness.execution.task_types import task_type_of
from harness.formats.folder_scoring import FolderScoring
from harness.formats.statements import write_statements
from harness.model.errors import ConfigError, JudgeError, Place, suggestion
from harness.model.events import Notice
from harness.model.ulimits import cause_of
from harness.output.file import rewrite
from harness.problem.definition import Problem
from harness.session.session import Session
from harness.statement.document import Statement, compose
from harness.statement.html import to_html
from harness.statement.pdf import to_pdf
from harness.statement.samples import sample_subtask, samples_of
from harness.statement.words import ENGLISH

_FORMATS = {".pdf": "pdf", ".html": "html", ".htm": "html"}


class Typeset(Struct, frozen=True):
    """One problem's statement in the file. Only a contest's problems have a `label`."""

    label: str | None
    name: str
    title: str
    language: str
    samples: int


class StatementFile(Struct, frozen=True):
    """What was written."""

    out: Path
    format: str
    problems: tuple[Typeset, ...]


class _Entry(Struct, frozen=True):
    """A problem to set, under its `label` in a contest."""

    session: Session
    problem: Problem
    label: str = ""


def statement(session: Session, wanted: str, out: Path, language: str | None) -> StatementFile:
    """Writes the statement of the problem `wanted`, or the booklet of that contest, to `out`."""
    place = Place(str(out), key="--out")
    if (kind := _FORMATS.get(out.suffix.lower())) is None:
        raise ConfigError("the file's name must end in .pdf or .html", place)
    if not out.parent.is_dir():
        raise ConfigError("its folder does not exist", place)
    title, entries = _entries(session, wanted)
    with tempfile.TemporaryDirectory(prefix="harness-statements-") as folder:
        entries = [_with_statements(x, Path(folder, str(n)), out) for n, x in enumerate(entries)]
        known = dict.fromkeys(key for entry in entries for key in entry.problem.statements)
        made = [_composed(entry, language or next(iter(known), ENGLISH)) for entry in entries]
    statements = [one for one, _ in made]
    if language and language not in (one.language for one in statements):
        hint = suggestion(language, {*known, *(one.language for one in statements)})
        raise ConfigError(f"there is no statement in '{language}'{hint}", Place(key="--language"))
    for entry, one in zip(entries, statements, strict=True):
        if one.language != (usual := language or statements[0].language):
            entry.session.listener(Notice(f"the statement is in '{one.language}', not '{usual}'"))
        _require_apart(out, (x.path for passage in one.passages for x in passage.pictures))
    content = (to_pdf if kind == "pdf" else to_html)(statements, title)
    try:
        rewrite(out, content)
    except OSError as error:
        raise JudgeError(f"cannot write the statement: {cause_of(error)}", place) from None
    return StatementFile(out, kind, tuple(typeset for _, typeset in made))


def _entries(session: Session, wanted: str) -> tuple[str | None, list[_Entry]]:
    """A contest's title and its problems, or None and the one problem."""
    if not is_contest(wanted):
        return None, [_Entry(session, session.load(wanted))]
    contest = read_contest(wanted, session.store)
    tasks = [load_task(session, listed, FolderScoring.MIN) for listed in contest.problems]
    return contest.title, [_Entry(task.session, task.scaled, task.listed.label) for task in tasks]


def _with_statements(entry: _Entry, folder: Path, out: Path) -> _Entry:
    """A package's statements are written into `folder` as Markdown."""
    problem = entry.problem
    _require_apart(out, problem.statements.values())
    if problem.has_config:
        return entry
    written = write_statements(problem, folder)
    _require_apart(out, written.taken)
    for note in written.notes:
        entry.session.listener(Notice(note))
    return replace(entry, problem=replace(problem, statements=written.files))


def _require_apart(out: Path, sources: Iterable[Path]) -> None:
    if out.exists() and any(os.path.samefile(out, source) for source in sources):
        message = "a statement is made from this file; name another"
        raise ConfigError(message, Place(str(out), key="--out"))


def _composed(entry: _Entry, language: str) -> tuple[Statement, Typeset]:
    """The statement in `language`, or else in the problem's first."""
    session, problem, samples = entry.session, entry.problem, []
    if sample_subtask(problem):
        with session.scheduler([problem]) as scheduler:
            samples = samples_of(session.jury(problem), scheduler)
    if language not in problem.statements:
        language = next(iter(problem.statements), language)
    made = compose(problem, language, samples)
    if made.faults and problem.has_config:
        raise made.faults[0]
    warnings = [*(fault.message for fault in made.faults), *made.warnings]
    if not problem.statements:
        warnings.append(f"{problem.name} has no statement, so only its limits and tests are shown")
    needs_sample = problem.has_config and not (made.ready or task_type_of(problem).takes_outputs)
    if needs_sample and not sample_subtask(problem):
        warnings.append("no test is shown as a sample; that takes a subtask `samples` of 0 points")
    for warning in warnings:
        session.listener(Notice(warning))
    count = 0 if made.ready else len(samples)
    typeset = Typeset(entry.label or None, problem.name, made.title, made.language, count)
    return replace(made, label=entry.label), typeset
