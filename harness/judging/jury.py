"""Turns a problem's solutions, tests and tools into the plain data that jobs are made of.

jury = session.jury(problem)
job = RunTest(jury.launch(jury.solution(Path("mine.cpp"))), jury.task(), files)
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePath

from msgspec.structs import replace

from harness.execution.generators import Generated, InputMaker, Printed
from harness.execution.problem_tools import ProblemTools
from harness.execution.repair import Repair
from harness.execution.runs import Launch
from harness.execution.task_types import TaskType, task_type_of
from harness.execution.test_maker import Reference, Saved, in_form
from harness.execution.tools import jury_limits
from harness.judging.outputs import OutputNames, stored_outputs
from harness.languages import Language, Program
from harness.languages.compiler_options import CompilerOptions
from harness.languages.families.executable import OUTPUTS
from harness.model.checkers import Arguments
from harness.model.errors import ConfigError, NotAdmitted, Place
from harness.model.limits import Limits, format_size
from harness.problem.assembly import ANY_LANGUAGE, Assembly
from harness.problem.definition import Command, FixedFiles, Form, Problem, Subtask, Test
from harness.problem.files import files_below
from harness.store import Store

_REFERENCE_TIME_FACTOR = 5


class Jury(ProblemTools):
    """One problem for one command. Each file is read once, when it is first needed."""

    def __init__(
        self,
        problem: Problem,
        store: Store,
        languages: Sequence[Language],
        compiler: CompilerOptions,
    ) -> None:
        super().__init__(problem, store, languages, compiler)
        self.task_type = task_type_of(problem)
        self._tasks: dict[Arguments, TaskType] = {}

    def task(self, arguments: Arguments = ()) -> TaskType:
        """How solutions are run and checked under a subtask's `args`."""
        if arguments not in self._tasks:
            self._tasks[arguments] = self.task_type.for_subtask(self, arguments)
        return self._tasks[arguments]

    def source(self, test: Test, owner: Subtask) -> Generated | Saved:
        """Where the test's input comes from."""
        problem, source = self.problem, test.source
        if isinstance(source, FixedFiles):
            return self.saved(test)
        if isinstance(source, Command):
            stdin = self.stored(source.stdin) if source.stdin else None
            ways = stdin, source.output_name, source.prints_answer
            return Printed(self.tool(source), problem.jury_time_ms, *ways)
        assert test.seed is not None
        return self.input_maker(owner).generator(source, test.seed, test.place)

    def input_maker(self, subtask: Subtask | None) -> InputMaker:
        """For the recipes of a subtask or, with None, of the whole problem."""
        problem = self.problem
        code = self.code(problem.generators) if problem.generators else None
        return InputMaker(
            subtask.spec if subtask else problem.spec,
            self.validation([subtask] if subtask else []),
            code,
            problem.random_version,
            problem.jury_time_ms,
            Repair(code) if code and problem.has_repair else None,
        )

    def saved(self, test: Test) -> Saved:
        """A test that is a pair of files, as they were saved."""
        files, form = test.source, test.form
        assert isinstance(files, FixedFiles)
        answer = self.stored(files.answer, form) if files.answer else None
        return Saved(self.stored(files.input, form), answer, is_final=test.is_final)

    def stored(self, path: Path, form: Form = Form.BINARY) -> str:
        """Puts a user's file into the cache, and returns its digest."""
        try:
            if form in (Form.BINARY, Form.TIDY):
                return self.store.hold_file(path)
            return self.store.add_bytes(in_form(path.read_bytes(), form))
        except OSError as error:
            place = Place(self.problem.shown(path))
            raise ConfigError(f"cannot read it: {error.strerror}", place) from None

    @cached_property
    def reference(self) -> Reference | None:
        """What can write a new input's answer, if the task type has answers."""
        is_able = self.task_type.has_answers and not self.is_outputs(self.problem.reference)
        return self.answerer((), "") if is_able else None

    def answerer(self, arguments: Arguments, test: str) -> Reference | None:
        """What writes the answer file of the test of this name, which has these `args`.

        A package's checker may read one though the task type has no answers otherwise.
        """
        problem = self.problem
        is_wanted = self.task_type.has_answers or (problem.checker and problem.trusts_answers)
        if not (is_wanted and problem.reference):
            return None
        name, task = problem.shown(problem.reference), self.task(arguments).unchecked()
        return Reference(name, self._reference_launch.on(test), task)

    def trusted(self, name: str, launch: Launch, role: str) -> Reference:
        """Another solution in the place of the reference. Messages call it "the `role`"."""
        return Reference(name, launch, self.task().unchecked(), role)

    @cached_property
    def _reference_launch(self) -> Launch:
        """The reference gets more than the problem's limits, since a slow answer is still right."""
        problem = self.problem
        assert problem.reference is not None
        launch = self.submitted(problem.reference, is_jurys=True)
        time_ms = _REFERENCE_TIME_FACTOR * launch.limits.time_ms
        limits = jury_limits(max(time_ms, problem.jury_time_ms))
        memory_bytes = max(limits.memory_bytes, problem.limits.memory_bytes)
        return replace(launch, limits=replace(limits, memory_bytes=memory_bytes))

    def is_outputs(self, path: Path | None) -> bool:
        """Whether one of the problem's own solutions is a folder of outputs, and no program."""
        return path is not None and self.task_type.takes_outputs and path.is_dir()

    def submitted(self, path: Path, *, sanitize: bool = False, is_jurys: bool = False) -> Launch:
        """One of the problem's own solutions, be it a program or a folder of outputs."""
        if not self.is_outputs(path):
            return self.launch(self.solution(path, sanitize=sanitize, is_jurys=is_jurys))
        try:
            return self.outputs({file.relative_to(path): file for file in files_below(path)})[0]
        except ConfigError as error:
            raise ConfigError(error.message, Place(self.problem.shown(path))) from None

    @cached_property
    def output_names(self) -> OutputNames:
        return OutputNames(self.problem)

    def outputs(self, files: Mapping[PurePath, Path]) -> tuple[Launch, set[PurePath]]:
        """The submission that is these files, and the names of those that are tests' outputs."""
        if not (matched := self.output_names.match(files)):
            raise ConfigError(f"it holds no test's output; {self.output_names.advice}")
        paths = {test: files[name] for test, name in matched.items()}
        outputs = stored_outputs(self.problem, paths, self.store)
        nothing = Program(OUTPUTS, OUTPUTS.name, ((OUTPUTS.name, self.store.add_bytes(b"")),))
        return Launch(nothing, self.problem.limits, outputs=outputs), {*matched.values()}

    def solution(
        self,
        path: Path,
        language: str | None = None,
        *,
        sanitize: bool = False,
        others: Collection[Path] = (),
        belongings: Collection[Path] | None = None,
        is_jurys: bool = False,
    ) -> Program:
        """A source as a program, with its language's graders and nothing from `others`.

        It may have the files in `belongings`, or without them those of its folder. Only the
        problem's own solutions may include or import from beyond that. One that `is_jurys` runs
        for answers or for a time limit, and is built as the problem's tools are.
        """
        problem, chosen, place = self.problem, self.language(path, language), Place(str(path))
        graders = problem.graders.get(chosen.name) or problem.graders.get(chosen.family, ())
        if problem.graders and not graders and chosen.is_source:
            known = ", ".join(problem.graders)
            raise ConfigError(f"there is no grader for {chosen.name}, only for {known}", place)
        trusted, most_bytes = path in self._own_solutions, problem.source_limit_bytes
        is_bounded = not trusted and chosen.is_source and path.is_file()
        if most_bytes and is_bounded and path.stat().st_size > most_bytes:
            raise NotAdmitted(f"a source may be at most {format_size(most_bytes)}", place)
        rules, names = problem.assembling, (chosen.name, chosen.family)
        if rules.languages and set(names).isdisjoint(rules.languages):
            allowed = ", ".join(rules.languages)
            raise NotAdmitted(f"the problem allows only {allowed}, not {chosen.name}", place)
        additions = (rules.additions.get(name) for name in (*names, ANY_LANGUAGE))
        outside = () if path.resolve().is_relative_to(problem.root.resolve()) else (problem.root,)
        # A source from a zip lies in the cache, and so do the files that belong to it.
        is_unpacked = belongings and path.resolve().is_relative_to(self.store.location.resolve())
        cache = () if is_unpacked else (self.store.location,)
        return self.assemble(
            path,
            chosen,
            next(filter(None, additions), Assembly()),
            graders=graders,
            sanitize=sanitize,
            trusted=trusted,
            forbidden=() if trusted else (*others, *self._secrets, *cache, *outside),
            belongings=belongings,
            is_jurys=is_jurys,
        )

    def launch(self, program: Program, limits: Limits | None = None) -> Launch:
        """A solution under a test's `limits` or the problem's, times its language's time factor."""
        problem, limits = self.problem, limits or self.problem.limits
        factor = problem.time_factors.get(program.language.name, 1)
        launch = Launch(
            program, limits, problem.input_name, problem.output_name, problem.allows_streams
        )
        return launch.within(max(1, round(limits.time_ms * factor)))

    @cached_property
    def _own_solutions(self) -> frozenset[Path]:
        problem = self.problem
        paths = [problem.reference, problem.brute, *(one.path for one in problem.solutions)]
        return frozenset(filter(None, paths))

    @cached_property
    def _secrets(self) -> tuple[Path, ...]:
        """What a submission could pass off as one of its own modules or headers."""
        problem = self.problem
        paths = [tool.path for tool in (*problem.tools, problem.generators) if tool]
        for test in (test for subtask in problem.subtasks for test in subtask.tests):
            if isinstance(test.source, FixedFiles):
                paths += filter(None, (test.source.input, test.source.answer))
        paths += [] if problem.source.is_dir() else [problem.source]
        return (*self._own_solutions, *paths)
