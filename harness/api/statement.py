"""`statement`: a problem's statement, or a contest's booklet, as a PDF or an HTML page."""

from __future__ import annotations

import os
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.reading import is_contest, read_contest
from harness.contest.tasks import load_task
from harness.formats.folder_scoring import FolderScoring
from harness.judging.jury import Jury
from harness.model.errors import ConfigError, JudgeError, Place, suggestion
from harness.model.events import Notice
from harness.model.ulimits import cause_of
from harness.output.file import rewrite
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


def statement(session: Session, wanted: str, out: Path, language: str | None) -> StatementFile:
    """Writes the statement of the problem `wanted`, or the booklet of that contest, to `out`."""
    place = Place(str(out), key="--out")
    if (kind := _FORMATS.get(out.suffix.lower())) is None:
        raise ConfigError("the file's name must end in .pdf or .html", place)
    if not out.parent.is_dir():
        raise ConfigError("its folder does not exist", place)
    if is_contest(wanted):
        contest = read_contest(wanted, session.store)
        title, entries = contest.title, []
        for listed in contest.problems:
            task = load_task(session, listed, FolderScoring.MIN)
            scale = task.column.max_score / (task.own_points or 1)
            entries.append((listed.label, task.session, task.jury, scale))
    else:
        title, entries = None, [("", session, session.jury(session.load(wanted)), Fraction(1))]
    known = dict.fromkeys(key for _, _, jury, _ in entries for key in jury.problem.statements)
    if language is None and title is not None:
        language = next(iter(known), None)

    statements, problems = [], []
    for label, own, jury, scale in entries:
        made, samples = _composed(own, jury, language, scale, is_alone=title is None)
        statements.append(replace(made, label=label))
        problems.append(
            Typeset(label or None, jury.problem.name, made.title, made.language, samples)
        )
        sources = [*jury.problem.statements.values()]
        sources += [one.path for passage in made.passages for one in passage.pictures]
        if out.exists() and any(os.path.samefile(out, source) for source in sources):
            raise ConfigError("a statement is made from this file; name another", place)
    if language and not any(one.language == language for one in statements) and known:
        hint = suggestion(language, {*known, *(one.language for one in statements)})
        raise ConfigError(f"there is no statement in '{language}'{hint}", Place(key="--language"))
    content = (to_pdf if kind == "pdf" else to_html)(statements, title)
    try:
        rewrite(out, content)
    except OSError as error:
        raise JudgeError(f"cannot write the statement: {cause_of(error)}", place) from None
    return StatementFile(out, kind, tuple(problems))


def _composed(
    session: Session, jury: Jury, language: str | None, scale: Fraction, *, is_alone: bool
) -> tuple[Statement, int]:
    """The statement in `language`, or else in the problem's first, and its number of samples."""
    problem = jury.problem
    key = language if language in problem.statements else next(iter(problem.statements), language)
    samples = []
    if sample_subtask(problem):
        with session.scheduler([problem]) as scheduler:
            samples = samples_of(jury, scheduler)
    made = compose(problem, key or ENGLISH, samples, scale)
    if made.faults:
        raise made.faults[0]
    warnings = [*made.warnings]
    if not problem.statements:
        warnings.append(f"{problem.name} has no `statement`, so only what its config says is shown")
    elif language and made.language != language and not is_alone:
        warnings.append(f"there is no statement in '{language}', so it is in '{made.language}'")
    if not (sample_subtask(problem) or made.ready):
        warnings.append("no sample is shown: they are the tests of a subtask `samples` of 0 points")
    for warning in warnings:
        session.listener(Notice(warning))
    return made, 0 if made.ready else len(samples)
