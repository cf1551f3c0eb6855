"""Checks an input against the description, the constraints and the validators."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from msgspec import Struct

from harness.authoring import Invalid
from harness.checking.protocols import Call
from harness.execution.author_code import Code
from harness.execution.author_loader import Loader
from harness.execution.host import HostCall
from harness.execution.test_files import on_disk
from harness.execution.tools import Tool, jury_limits
from harness.execution.worker import Worker
from harness.model.checkers import Arguments, Protocol
from harness.model.text import printable
from harness.model.text_files import Flaw, cleaned, tidied
from harness.portable.calling import call_validate
from harness.portable.protocols import has_crashed, rejection
from harness.spec import InvalidInput, Spec


class Validator(Struct, frozen=True):
    """One call of a validator. `subtask` is None for the problem's own."""

    tool: Code | Tool
    arguments: Arguments
    subtask: str | None


class Rejection(Struct, frozen=True):
    """Why an input is invalid. `subtask` is None if it is so for the whole problem."""

    message: str
    subtask: str | None = None
    line: int | None = None
    column: int | None = None
    variable: str | None = None
    constraint: str | None = None

    def __str__(self) -> str:
        scope = f" in the subtask '{self.subtask}'" if self.subtask else ""
        return f"invalid{scope}: {self.message}"


class Validation(Struct, frozen=True):
    """All that an input must meet. `narrowings` are the specs of subtasks, by name."""

    spec: Spec | None
    narrowings: tuple[tuple[str, Spec], ...]
    validators: tuple[Validator, ...]
    jury_time_ms: int

    @property
    def is_empty(self) -> bool:
        return self.spec is None and not self.validators

    def rejection(self, worker: Worker, path: Path) -> Rejection | None:
        """Why the file is invalid, if it is. A validator that fails is a JudgeError."""
        task = HostCall(partial(self._file_in_host, path), self.author)
        found = worker.host.call(task, self.jury_time_ms) if self.spec else None
        return found or self.by_programs(worker, path)

    def _file_in_host(self, path: Path, loader: Loader) -> Rejection | None:
        return self.in_host(loader, path.read_bytes())

    def rejection_of(self, worker: Worker, data: bytes) -> Rejection | None:
        """`rejection`, for an input that lies in no file."""
        with on_disk(worker.store, data) as (path,):
            return self.rejection(worker, path)

    @property
    def has_programs(self) -> bool:
        return any(isinstance(call.tool, Tool) for call in self.validators)

    def by_programs(self, worker: Worker, path: Path) -> Rejection | None:
        """The part of `rejection` that validator programs do."""
        for call in self.validators:
            if isinstance(call.tool, Tool):
                tool = call.tool.with_args(call.arguments)
                words = (str(path),) if tool.protocol is Protocol.CMS else ()
                given = Call(words, path, among_own_files=tool.protocol is Protocol.KATTIS)
                reply = tool.ask(worker, given, self.jury_time_ms, [path])
                if has_crashed(reply.run):
                    tool.require_success(worker, reply.run, jury_limits(self.jury_time_ms))
                if (reason := rejection(tool.protocol, reply)) is not None:
                    return Rejection(f"{tool.name} says: {reason}", call.subtask)
        return None

    def tidied(self, worker: Worker, data: bytes) -> tuple[bytes, tuple[Flaw, ...]]:
        """A person's input file as a clean one, and the flaws that were mended."""
        if self.is_empty:
            return cleaned(data)
        return tidied(data, lambda form: not self.rejection_of(worker, form))

    @property
    def author(self) -> tuple[str, str] | None:
        files = [call.tool.main for call in self.validators if isinstance(call.tool, Code)]
        return ("validator", " or ".join(dict.fromkeys(files))) if files else None

    def in_host(self, loader: Loader, data: bytes) -> Rejection | None:
        """The part of `rejection` that the description and Python validators do."""
        if self.spec is None:
            return None
        try:
            values, error, index = self.spec.read_for(data, [spec for _, spec in self.narrowings])
        except InvalidInput as invalid:
            error, index = invalid, -1
        if error:
            subtask = self.narrowings[index][0] if index >= 0 else None
            place = error.line, error.column, error.variable, error.constraint
            return Rejection(printable(str(error)), subtask, *place)
        for number, call in enumerate(self.validators):
            if not isinstance(call.tool, Code):
                continue
            if number:  # the one before may have changed its values
                values = self.spec.read(data)
            with loader.calling(call.tool, "validate", "validator") as validate:
                try:
                    call_validate(validate, values, dict(call.arguments))
                except Invalid as reason:
                    message = f"{call.tool.main} says: {printable(str(reason))}"
                    return Rejection(message, call.subtask)
        return None
