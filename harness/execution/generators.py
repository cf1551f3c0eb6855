"""The three ways to an input: the built-in `random`, an author's function, and a program."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.checking.protocols import Call
from harness.execution.author_code import Code
from harness.execution.author_loader import Loader
from harness.execution.host import HostCall
from harness.execution.repair import Repair
from harness.execution.tools import Tool, jury_limits
from harness.execution.validator import Validation
from harness.execution.worker import Worker
from harness.model.errors import ConfigError, JudgeError, Place, Undrawable
from harness.model.limits import MIB
from harness.model.text import printable
from harness.problem.definition import RANDOM, Recipe
from harness.problem.recipes import is_auto, keywords
from harness.spec import InvalidInput, Spec

MOST_DRAWS = 1000
MOST_AUTO_DRAWS = 32
MOST_REJECTED_BYTES = 256 * MIB
_ANSWER_FILE = "harness-answer"
_REPORT_BYTES = 4096


class Drawn(Struct, frozen=True):
    """`random` or one test of `auto`, then any `repair`. What `validation` rejects is redrawn."""

    spec: Spec
    recipe: Recipe
    seed: int
    version: int
    validation: Validation
    place: Place
    repair: Repair | None = None

    @property
    def author(self) -> tuple[str, str | None]:
        return self.repair.author if self.repair else (f"generator {self.recipe.generator}", None)

    def write(self, worker: Worker, path: Path) -> int:
        """Writes the input, and returns how many draws were rejected."""
        rejected_bytes, most = 0, MOST_AUTO_DRAWS if is_auto(self.recipe) else MOST_DRAWS
        for draws in range(1, most + 1):
            draw = replace(self, seed=self.seed + ((draws - 1) << 64))
            task = HostCall(draw.in_host, self.author)
            path.write_bytes(worker.host.call(task, self.validation.jury_time_ms))
            rejection = self.validation.validators and self.validation.rejection(worker, path)
            if not rejection:
                return draws - 1
            rejected_bytes += path.stat().st_size
            if rejected_bytes > MOST_REJECTED_BYTES:
                break
        if is_auto(self.recipe):
            raise Undrawable(f"all {draws} draws were rejected, the last as {rejection}")
        raise ConfigError(
            f"all {draws:,} draws of `{self.recipe}` were rejected, the last as {rejection}; "
            "narrow the recipe, or write a generator that builds a valid input",
            self.place,
        )

    def in_host(self, loader: Loader, *, afresh: bool = True) -> bytes:
        """Draws once. The input meets the description, but no validator has seen it."""
        if self.repair is None:
            return self._draw(self.spec, self.seed)
        pins = self.recipe.arguments
        try:
            return self.repair.drawn(loader, self.spec, self._draw, self.seed, pins, afresh=afresh)
        except InvalidInput as error:
            fault = Undrawable if is_auto(self.recipe) else ConfigError
            raise fault(printable(str(error)), self.place) from None

    def _draw(self, spec: Spec, seed: int) -> bytes:
        from harness.authoring import Rng  # Only the host process loads numpy.
        from harness.spec.auto.draw import draw_input

        rng, pins = Rng(seed), self.recipe.arguments
        if is_auto(self.recipe):
            return draw_input(spec, pins, rng, seed >> 64, self.place)
        return spec.draw_input(rng, pins, version=self.version, place=self.place)


class Authored(Struct, frozen=True):
    """A function in the problem's generators. `spec` gives `min` and `max`, and writes."""

    code: Code
    spec: Spec | None
    recipe: Recipe
    seed: int
    jury_time_ms: int
    place: Place

    def write(self, worker: Worker, path: Path) -> int:
        path.write_bytes(worker.host.call(HostCall(self.in_host, self.author), self.jury_time_ms))
        return 0

    @property
    def author(self) -> tuple[str, str]:
        return f"generator {self.recipe.generator}", self.code.main

    def in_host(self, loader: Loader, *, afresh: bool = True) -> bytes:
        """Calls the function, and gives the input that it stands for."""
        from harness.authoring import Rng  # Only the host process loads numpy.

        rng = Rng(self.seed)
        arguments = keywords(self.recipe, self.spec, rng, self.place)
        name, role = self.recipe.generator, self.author[0]
        with loader.calling(self.code, name, role, seed=self.seed, afresh=afresh) as generator:
            made = generator(rng, **arguments)
            made = made.encode() if isinstance(made, str) else made
        return bytes(made) if isinstance(made, bytes | bytearray) else self._written(made)

    def _written(self, made: object) -> bytes:
        if not isinstance(made, Mapping):
            fault = f"returned {type(made).__name__}, not a dict of values or the input as text"
        elif self.spec is None:
            fault = "returned values, which only an `input` description can write"
        else:
            try:
                return self.spec.write(made)
            except InvalidInput as error:
                fault = f"returned values that do not fit the description: {printable(str(error))}"
        role, file = self.author
        raise JudgeError(f"the {role} {fault}", Place(file))


class Printed(Struct, frozen=True):
    """A program that prints an input, or writes it to its file `output_name`.

    `stdin` is a digest. If it `prints_answer`, it does so to stderr.
    """

    tool: Tool
    jury_time_ms: int
    stdin: str | None = None
    output_name: str | None = None
    prints_answer: bool = False

    def write(self, worker: Worker, path: Path) -> int:
        self.write_both(worker, path)
        return 0

    def write_both(self, worker: Worker, path: Path) -> bytes | None:
        """Writes the input, and returns the answer if the program prints one."""
        limits, sandbox = jury_limits(self.jury_time_ms), worker.jury_sandbox
        call = Call((), worker.store.path(self.stdin) if self.stdin else None)
        request = self.tool.request(worker, call, limits, ())
        if self.prints_answer:  # The sandbox keeps only the ends of stderr.
            argv = ("/bin/sh", "-c", f'exec "$@" 2>{_ANSWER_FILE}', "sh", *request.argv)
            readable = (*request.readable, Path(request.argv[0]))
            request = replace(request, argv=argv, readable=readable)
        run = sandbox.run(request)
        stderr = sandbox.produced(_ANSWER_FILE) if self.prints_answer else None
        answer = stderr.read_bytes() if stderr else None
        if answer and run.exit_code != 0:
            report = answer[-_REPORT_BYTES:]
            run = replace(run, stderr_head=report, stderr_tail=report)
        self.tool.require_success(worker, run, limits)
        written: Path | None = sandbox.stdout
        if name := self.output_name:  # Polygon takes the file 07 for the test 7.
            names = [name.zfill(width) for width in range(1, 5)] if name.isdecimal() else [name]
            written = next(filter(None, map(sandbox.produced, names)), None)
        if written is None:
            raise JudgeError(f"it wrote no file {self.output_name}", Place(self.tool.name))
        shutil.copyfile(written, path)
        return answer


Generated = Drawn | Authored | Printed


class InputMaker(Struct, frozen=True):
    """What it takes to turn a recipe into an input of one subtask, or of the whole problem.

    `code` is the problem's file of generators. `jury_time_ms` bounds each call of one.
    """

    spec: Spec | None
    validation: Validation
    code: Code | None
    random_version: int
    jury_time_ms: int
    repair: Repair | None = None

    def generator(self, recipe: Recipe, seed: int, place: Place) -> Drawn | Authored:
        if recipe.generator == RANDOM or is_auto(recipe):
            assert self.spec is not None
            version, validation = self.random_version, self.validation
            return Drawn(self.spec, recipe, seed, version, validation, place, self.repair)
        assert self.code is not None
        return Authored(self.code, self.spec, recipe, seed, self.jury_time_ms, place)

    def repaired(self, worker: Worker, data: bytes, seed: int) -> bytes | None:
        """An edited input after any `repair`, or None if that cannot make it valid."""
        if not (self.repair and self.spec):
            return data
        task = HostCall(partial(self.repair.edited, self.spec, data, seed), self.repair.author)
        return worker.host.call(task, self.jury_time_ms)
