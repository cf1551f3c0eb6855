"""Turns a problem's files into the plain data that jobs are made of."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from pathlib import Path

from harness.checking.protocols import flags
from harness.execution.code import Code, gather_code, needed_files
from harness.execution.generating import Authored, Drawn, Generated, Printed
from harness.execution.interacting import Interactor
from harness.execution.making import Reference, Saved
from harness.execution.ruling import Checker
from harness.execution.running import Launch
from harness.execution.tools import Tool, jury_limits
from harness.execution.validating import Validation, Validator
from harness.languages import Language, Program, gather, language_of
from harness.model.errors import ConfigError, Place
from harness.model.limits import Limits
from harness.model.rules import Arguments, Comparison, Protocol
from harness.problem.definition import (
    RANDOM,
    Command,
    FixedFiles,
    Problem,
    PythonFile,
    Subtask,
    Test,
)
from harness.store import Store, digest_of

_PACKAGE = Path(__file__).absolute().parent.parent
_REFERENCE_TIME_FACTOR = 5


@cache
def harness_version() -> str:
    """A digest of this package's code, so that no cached result outlives a change to it."""
    files = sorted({*_PACKAGE.rglob("*.py")} - {*_PACKAGE.glob("bundled/**/*.py")})
    return digest_of(b"\0".join(path.read_bytes() for path in files))


class Kit:
    """One problem's tools for one command. Each file is read once, when it is first needed."""

    def __init__(self, problem: Problem, store: Store, languages: Sequence[Language]) -> None:
        self.problem = problem
        self.store = store
        self.languages = languages
        self._programs: dict[Path, Program] = {}
        self._codes: dict[Path, Code] = {}

    def checker(self, arguments: Arguments) -> Checker | None:
        method = self.problem.checker
        if method is None:
            return None
        tool = method if isinstance(method, Comparison) else self._code_or_tool(method)
        return Checker(tool, arguments, self.problem.jury_time_ms)

    def interactor(self, arguments: Arguments) -> Interactor | None:
        source = self.problem.interactor
        if source is None:
            return None
        if isinstance(source, Command):
            tool = self.tool(replace(source, arguments=(*source.arguments, *flags(arguments))))
        else:
            main, program = self._python_interactor
            words = main, json.dumps(dict(arguments))
            tool = Tool(self.problem.shown(source.path), program, words, Protocol.KATTIS)
        return Interactor(tool, self.problem.jury_time_ms)

    @cached_property
    def _python_interactor(self) -> tuple[str, Program]:
        assert self.problem.interactor is not None
        files = needed_files(self.problem.interactor.path, self.problem.root)
        runner = _PACKAGE / "authoring" / "_interactor.py"
        python = language_of(runner, self.languages, "python")
        extra = files | _authoring_files()
        return next(iter(files)), gather(runner, python, self.store, extra=extra, trusted=True)

    def validation(self, subtasks: Sequence[Subtask]) -> Validation:
        """What an input must meet to count in all of `subtasks`, or in the problem if none."""
        problem = self.problem
        calls: dict[tuple[PythonFile | Command, Arguments], str | None] = {}
        for arguments in [subtask.arguments for subtask in subtasks] or [()]:
            calls |= {(source, arguments): None for source in problem.validators}
        for subtask in subtasks:
            for source in subtask.validators:
                calls.setdefault((source, subtask.arguments), subtask.name)
        narrowings = tuple(
            (subtask.name, subtask.spec)
            for subtask in subtasks
            if subtask.spec and subtask.spec is not problem.spec
        )
        validators = tuple(
            Validator(self._code_or_tool(source), arguments, name)
            for (source, arguments), name in calls.items()
        )
        return Validation(problem.spec, narrowings, validators, problem.jury_time_ms)

    def source(self, test: Test, owner: Subtask) -> Generated | Saved:
        """Where the test's input comes from."""
        problem, source = self.problem, test.source
        if isinstance(source, FixedFiles):
            answer = self.stored(source.answer) if source.answer else None
            return Saved(self.stored(source.input), answer)
        if isinstance(source, Command):
            return Printed(self.tool(source), problem.jury_time_ms)
        assert test.seed is not None
        if source.generator == RANDOM:
            assert owner.spec is not None
            validation = self.validation([owner])
            return Drawn(
                owner.spec, source, test.seed, problem.random_version, validation, test.place
            )
        assert problem.generators is not None
        code = self.code(problem.generators)
        return Authored(code, owner.spec, source, test.seed, problem.jury_time_ms, test.place)

    def stored(self, path: Path) -> str:
        """Puts a user's file into the cache."""
        try:
            return self.store.add_bytes(path.read_bytes())
        except OSError as error:
            place = Place(self.problem.shown(path))
            raise ConfigError(f"cannot read it: {error.strerror}", place) from None

    @cached_property
    def reference(self) -> Reference | None:
        """None also for an interactive problem, which has no answers to write."""
        problem = self.problem
        if problem.reference is None or problem.interactor:
            return None
        program = self.solution(problem.reference)
        time_ms = _REFERENCE_TIME_FACTOR * self.limits(program.language).time_ms
        limits = jury_limits(max(time_ms, problem.jury_time_ms))
        limits = replace(limits, memory_bytes=max(limits.memory_bytes, problem.limits.memory_bytes))
        launch = Launch(program, limits, problem.input_name, problem.output_name)
        return Reference(problem.shown(problem.reference), launch)

    def solution(
        self,
        path: Path,
        language: str | None = None,
        *,
        sanitize: bool = False,
        others: Collection[Path] = (),
    ) -> Program:
        """A source as a program, with its language's graders and nothing from `others`.

        Only the problem's own solutions may include or import from beyond their folder.
        """
        problem = self.problem
        chosen = language_of(path, self.languages, language)
        graders = problem.graders.get(chosen.name) or problem.graders.get(chosen.family, ())
        if problem.graders and not graders and chosen.family != "executable":
            raise ConfigError(
                f"there is no grader for {chosen.name}, only for {', '.join(problem.graders)}",
                Place(str(path)),
            )
        trusted = path in self._own_solutions
        return gather(
            path,
            chosen,
            self.store,
            graders=graders,
            sanitize=sanitize,
            trusted=trusted,
            forbidden=() if trusted else (*others, *self._secrets),
        )

    def launch(self, program: Program) -> Launch:
        problem = self.problem
        limits = self.limits(program.language)
        return Launch(program, limits, problem.input_name, problem.output_name)

    def limits(self, language: Language) -> Limits:
        """The problem's limits, with the language's time factor."""
        limits, factors = self.problem.limits, self.problem.time_factors
        factor = factors.get(language.name, Fraction(1))
        return replace(limits, time_ms=max(1, round(limits.time_ms * factor)))

    @cached_property
    def _own_solutions(self) -> frozenset[Path]:
        problem = self.problem
        paths = [problem.reference, problem.brute, *(one.path for one in problem.solutions)]
        return frozenset(filter(None, paths))

    @cached_property
    def _secrets(self) -> tuple[Path, ...]:
        """What a submission could pass off as one of its own modules or headers."""
        problem = self.problem
        tools = problem.checker, problem.interactor, problem.generators, *problem.validators
        paths = [tool.path for tool in tools if isinstance(tool, PythonFile | Command)]
        return (self.store.location, *self._own_solutions, *paths)

    def _code_or_tool(self, source: PythonFile | Command) -> Code | Tool:
        return self.code(source) if isinstance(source, PythonFile) else self.tool(source)

    def code(self, file: PythonFile) -> Code:
        if file.path not in self._codes:
            self._codes[file.path] = gather_code(file.path, self.problem.root, self.store)
        return self._codes[file.path]

    def tool(self, command: Command) -> Tool:
        path = command.path
        if path not in self._programs:
            language = language_of(path, self.languages)
            wants_authoring = language.family == "python" and b"harness" in path.read_bytes()
            extra = _authoring_files() if wants_authoring else {}
            self._programs[path] = gather(path, language, self.store, extra=extra, trusted=True)
        name, program = self.problem.shown(path), self._programs[path]
        return Tool(name, program, command.arguments, command.protocol, command.full_score)


def _authoring_files() -> dict[str, Path]:
    """`harness.authoring`, for a program in the sandbox, which cannot see the installed one."""
    paths = [_PACKAGE / "__init__.py", *sorted((_PACKAGE / "authoring").rglob("*.py"))]
    return {f"harness/{path.relative_to(_PACKAGE)}": path for path in paths}
