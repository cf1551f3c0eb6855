"""Reads the inputs and outputs that a user names, and finds out whether they are valid or right."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.checker import Checker
from harness.execution.scheduler import Scheduler
from harness.execution.test_maker import Reference, Saved, tidy
from harness.execution.validator import Rejection, Validation
from harness.execution.worker import Worker
from harness.formats.pairing import paired
from harness.formats.plain import files_in
from harness.judging.jury import Jury
from harness.model.errors import ConfigError, Place
from harness.model.events import Notice
from harness.model.findings import SKIPPED_VALIDATOR
from harness.model.text_files import Flaw, encoding_of, without_byte_order_mark
from harness.model.verdicts import Check
from harness.problem.definition import FixedFiles, Problem, PythonFile, Subtask
from harness.session.session import Session
from harness.store import Store


class FileReport(Struct, frozen=True):
    """One input file. The place is that of the fault in `message`, where it has one."""

    file: str
    valid: bool
    message: str = ""
    line: int | None = None
    column: int | None = None
    variable: str | None = None
    constraint: str | None = None
    flaws: tuple[str, ...] = ()
    subtasks: tuple[str, ...] = ()


class Inspection(Struct, frozen=True):
    """An input's flaws of form, what is wrong beyond them, and the subtasks that it fits."""

    flaws: tuple[Flaw, ...]
    rejection: Rejection | None
    subtasks: tuple[str, ...]

    def report(self, file: str) -> FileReport:
        flaws = tuple(f"line {one.line}, column {one.column}: {one.what}" for one in self.flaws)
        if bad := self.rejection:
            scope = f"in the subtask '{bad.subtask}': " if bad.subtask else ""
            place = bad.line, bad.column, bad.variable, bad.constraint
            return FileReport(file, False, scope + bad.message, *place, flaws=flaws)
        if flaws:
            first, message = self.flaws[0], "; ".join(flaws)
            return FileReport(
                file, False, message, first.line, first.column, flaws=flaws, subtasks=self.subtasks
            )
        return FileReport(file, True, subtasks=self.subtasks)


class InspectInput(Struct, frozen=True):
    """The job that validates one input, by its digest, and tries it in each of `subtasks`."""

    input: str
    validation: Validation
    subtasks: tuple[tuple[str, Validation], ...]

    def run(self, worker: Worker) -> Inspection:
        made = tidy(worker, Saved(self.input, None), self.validation)
        path = worker.store.path(made.files.input)
        if rejection := self.validation.rejection(worker, path):
            return Inspection(made.flaws, rejection, ())
        fits = tuple(
            name
            for name, validation in self.subtasks
            if validation == self.validation or not validation.rejection(worker, path)
        )
        return Inspection(made.flaws, None, fits)


class CheckOutput(Struct, frozen=True):
    """The job that checks one output. A `reference` writes the answer, if the input is valid."""

    test: Saved
    output: str
    validation: Validation
    checker: Checker
    reference: Reference | None

    def run(self, worker: Worker) -> Check | Rejection:
        files = tidy(worker, self.test, self.validation).files
        if self.reference:
            if rejection := self.validation.rejection(worker, worker.store.path(files.input)):
                return rejection
            files = replace(files, answer=self.reference.answer(worker, files.input))
        return self.checker.rule(worker, files.data(worker.store), worker.store.path(self.output))


def validate_files(
    session: Session, jury: Jury, chosen: Sequence[Subtask], files: Sequence[str]
) -> tuple[FileReport, ...]:
    """Checks that each input is exactly spaced, and valid in the problem and the `chosen` subtasks.

    A folder stands for the inputs in it.
    """
    problem, validation = jury.problem, jury.validation(chosen)
    if validation.is_empty:
        note = f"{problem.name} has no `input` description and no validator; only form is checked"
        session.listener(Notice(note))
    each = tuple((subtask.name, jury.validation([subtask])) for subtask in problem.subtasks)
    names = [name for file in files for name in _inputs(file)]
    jobs = (InspectInput(_stored(jury.store, name), validation, each) for name in names)
    with session.scheduler([problem]) as scheduler:
        found = scheduler.in_order(jobs, "validate", len(names))
        return tuple(one.report(name) for one, name in zip(found, names, strict=True))


def require_validators(problem: Problem, wanted: str) -> None:
    """Refuses a package whose validators cannot all be run here."""
    if skipped := [one.message for one in problem.findings if one.kind == SKIPPED_VALIDATOR]:
        raise ConfigError("\n".join(("no input can be called valid", *skipped)), Place(wanted))


def require_valid_inputs(jury: Jury, scheduler: Scheduler) -> None:
    """Refuses an invalid `--input`, as the user's mistake and not the problem's."""
    (subtask,) = jury.problem.subtasks
    for test in subtask.tests:
        assert isinstance(test.source, FixedFiles)
        job = InspectInput(jury.stored(test.source.input), jury.validation([subtask]), ())
        if rejection := scheduler.run(job).rejection:
            place = Place(os.path.relpath(test.source.input))
            raise ConfigError(f"the input is {rejection}", place)


def check_output(
    session: Session,
    jury: Jury,
    chosen: Sequence[Subtask],
    given: str,
    output: str,
    answer: str | None,
) -> Check:
    """The checker's ruling on `output` for the input `given`, under a subtask's `args`."""
    problem, store = jury.problem, jury.store
    if len(chosen) > 1:
        raise ConfigError("`check` takes one --subtask, whose `args` the checker gets")
    if [given, output, answer].count("-") > 1:
        raise ConfigError("only one file can be `-`, the standard input")
    checker = jury.task(chosen[0].arguments if chosen else ()).checker
    if checker is None and problem.passes > 1:
        raise ConfigError(f"{problem.name} is multi-pass, so no one output decides; use `judge`")
    if checker is None:
        raise ConfigError(f"{problem.name} is interactive and has no checker; use `judge`")
    reference = None if answer else jury.reference
    if not answer and not reference and not isinstance(problem.checker, PythonFile):
        raise ConfigError(f"{problem.name} has no reference to write an answer; give ANSWER")
    test = Saved(_stored(store, given), answer and _stored(store, answer))
    written = _stored(store, output, drops_mark=True)
    job = CheckOutput(test, written, jury.validation(chosen), checker, reference)
    with session.scheduler([problem]) as scheduler:
        result = scheduler.run(job)
    if isinstance(result, Rejection):
        raise ConfigError(f"the input is {result}", Place(given))
    return result


def _stored(store: Store, name: str, *, drops_mark: bool = False) -> str:
    with opened(name) as file:
        start = file.read(3)
        if drops_mark and encoding_of(start) != "utf-8":
            return store.add_bytes(without_byte_order_mark(start + file.read()))
        return store.add_stream(file, start)


def read_file(name: str) -> bytes:
    with opened(name) as file:
        return file.read()


@contextmanager
def opened(name: str) -> Iterator[BinaryIO]:
    """A file that the user named; `-` is the standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            yield file
    except OSError as error:
        raise ConfigError(f"cannot read it: {error.strerror}", Place(name)) from None


def _inputs(file: str) -> list[str]:
    if not os.path.isdir(file):
        return [file]
    files = files_in(Path(file))
    inputs = paired(files).inputs
    names = [str(path) for name, path in files.items() if name in inputs]
    if not names:
        raise ConfigError("it holds no .in files", Place(file))
    return names
