"""Turns a problem's checker, validators and other programs into plain data for jobs."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from harness.checking.protocols import taken_by
from harness.execution.author_code import Code, Needs, gather_code, needs_of
from harness.execution.checker import Checker
from harness.execution.data_files import quoted_names
from harness.execution.tools import Tool
from harness.execution.validator import Validation, Validator
from harness.languages import Language, Program, gather, language_of
from harness.languages.compiler_options import CompilerOptions
from harness.languages.families.executable import SCRIPTS
from harness.languages.language import text_of
from harness.model.checkers import Arguments, Comparison, Protocol
from harness.model.errors import Place
from harness.model.text_files import without_byte_order_mark
from harness.problem.assembly import Assembly, substituted
from harness.problem.definition import Command, Problem, PythonFile, Subtask
from harness.store import PACKAGE, Store

_DMOJ_POINTS = 100
_AUTHORING = ("authoring/*.py", "portable/*.py")
_DMOJ_STAND_IN = (
    *("checking/__init__.py", "checking/dmoj/*.py"),
    *("portable/__init__.py", "portable/feedback.py"),
)


class ProblemTools:
    """Each file is read into the cache once, when it is first needed. Nothing is compiled here.

    `arguments` are always a subtask's `args`.
    """

    def __init__(
        self,
        problem: Problem,
        store: Store,
        languages: Sequence[Language],
        compiler: CompilerOptions,
    ) -> None:
        self.compiler = compiler
        self.problem = problem
        self.store = store
        self.languages = languages
        self._programs: dict[Path, tuple[Program, tuple[tuple[str, str], ...]]] = {}
        self._codes: dict[Path, Code] = {}
        self._needs: dict[Path, Needs] = {}
        self._runners: dict[tuple[Path, str], tuple[str, Program]] = {}

    def checker(self, arguments: Arguments) -> Checker | None:
        """None if the task type rules without one."""
        method, variants = self.problem.checker, self.problem.variants
        if arguments in variants:
            # A checker that was put in the place of the problem's own replaces its variants too.
            method = variants[arguments].checker if method == variants[()].checker else method
            arguments = ()
        if method is None:
            return None
        time_ms = self.problem.jury_time_ms
        if isinstance(method, Command):
            tool = self.ruling_tool(method, arguments)
            rules_failed_runs = method.rules_failed_runs and method.protocol is Protocol.DMOJ
            return Checker(tool, (), time_ms, rules_failed_runs, self.sought)
        rule = method if isinstance(method, Comparison) else self.code(method)
        return Checker(rule, arguments, time_ms, sought=self.sought)

    @cached_property
    def sought(self) -> tuple[str, ...]:
        """The phrases that some solution must draw from the checker or the interactor."""
        expected = (one for solution in self.problem.solutions for one in solution.expectations)
        return tuple(sorted({one.message for one in expected if one.message}))

    def validation(self, subtasks: Sequence[Subtask]) -> Validation:
        """What an input must meet to count in all of `subtasks`, or in the problem if none."""
        problem = self.problem
        calls: dict[tuple[PythonFile | Command, Arguments], str | None] = {}
        for arguments, scope in [(one.arguments, one.name) for one in subtasks] or [((), "")]:
            if variant := problem.variants.get(arguments):
                for own in variant.validators:
                    calls[own, ()] = None if own in problem.validators else scope
            else:
                calls |= {(source, arguments): None for source in problem.validators}
        for subtask in subtasks:
            arguments = () if subtask.arguments in problem.variants else subtask.arguments
            for source in subtask.validators:
                calls.setdefault((source, arguments), subtask.name)
        narrowings = tuple(
            (subtask.name, subtask.spec)
            for subtask in subtasks
            if subtask.spec and subtask.spec is not problem.spec
        )
        validators = []
        for (source, arguments), name in calls.items():
            tool = self.code(source) if isinstance(source, PythonFile) else self.tool(source)
            validators.append(Validator(tool, arguments, name))
        return Validation(problem.spec, narrowings, tuple(validators), problem.jury_time_ms)

    def needs(self, path: Path) -> Needs:
        """The modules and data files of one of the problem's sources."""
        if path not in self._needs:
            problem = self.problem
            spared = {problem.reference, problem.brute, *(one.path for one in problem.solutions)}
            spared |= {problem.root / "solutions", self.store.location}
            self._needs[path] = needs_of(path, problem.home_of(path), {*filter(None, spared)})
        return self._needs[path]

    def data(self, path: Path, program: Program) -> tuple[tuple[str, str], ...]:
        """The files that the program made of `path` finds in its current folder."""
        if path in self.problem.assembling.programs or not program.language.is_source:
            return ()
        needs = self.needs(path)
        if not needs.may_open:
            return ()
        if not self.problem.is_untrusted:
            needs.require_all()
        sources = (*program.language.extensions, ".h", ".hpp")
        files = {name: file for name, file in needs.files.items() if file.suffix not in sources}
        # Those beside it are also there by the short names that it has for them.
        names = quoted_names(text_of(path.read_bytes())) if files else []
        beside = {file.name: file for file in files.values() if file.parent == path.parent}
        files = {name: beside[name] for name in names if name in beside} | files
        return tuple((name, self.store.add_file(file)) for name, file in sorted(files.items()))

    def among_needs(self, path: Path, program: Program) -> Program:
        """The program made of `path`. One in Python gets its modules and data around it."""
        if path in self.problem.assembling.programs or program.language.family != "python":
            return program
        needs, folder = self.needs(path), os.path.dirname(program.main) or "."
        digests = {name: self.store.add_file(file) for name, file in needs.files.items()}
        files = {needs.workspace / name: digest for name, digest in digests.items()}
        if any(file.suffix == ".py" and path.parent not in file.parents for file in files):
            # A script imports only from its own folder, so that gets the workspace's files too.
            files = {path.parent / name: digest for name, digest in digests.items()} | files
        for name, digest in program.files:
            files[Path(os.path.normpath(path.parent / os.path.relpath(name, folder)))] = digest
        if len(files) == len(program.files):
            return program
        top = os.path.commonpath([needs.workspace, *files])
        named = sorted((os.path.relpath(file, top), digest) for file, digest in files.items())
        return replace(program, main=os.path.relpath(path, top), files=tuple(named))

    def code(self, file: PythonFile) -> Code:
        """A file of an author's functions, for a worker's host to call."""
        if file.path not in self._codes:
            self._codes[file.path] = gather_code(self.needs(file.path), self.store)
        return self._codes[file.path]

    def tool(self, command: Command) -> Tool:
        """A program in any language. One in Python may import `harness.authoring`."""
        problem, path = self.problem, command.path
        if path not in self._programs:
            language = self.language(path)
            wants_authoring = language.family == "python" and b"harness" in path.read_bytes()
            extra = _own_files(_AUTHORING) if wants_authoring else {}
            addition = Assembly(files=tuple(extra.items()))
            program = self.assemble(path, language, addition, trusted=True)
            self._programs[path] = self.among_needs(path, program), self.data(path, program)
        name, (program, data) = problem.shown(path), self._programs[path]
        ruling = command.protocol, command.full_score, command.points, command.layout
        return Tool(name, program, command.arguments, *ruling, data)

    def ruling_tool(self, command: Command, arguments: Arguments) -> Tool:
        """A program that gives verdicts, with those of the `arguments` that it can take."""
        if command.protocol is Protocol.DMOJ:
            main, program = self.with_runner(
                command.path, "checking/dmoj/runner.py", _DMOJ_STAND_IN
            )
            full = _DMOJ_POINTS if command.full_score is None else command.full_score
            points = {"point_value": int(full) if full == int(full) else float(full)}
            keywords = json.dumps(json.loads(command.keywords) | dict(arguments) | points)
            name = self.problem.shown(command.path)
            return Tool(name, program, (main, keywords), Protocol.DMOJ, points=command.points)
        tool = self.tool(command)
        if arguments and tool.protocol is Protocol.TESTLIB:
            source = self.store.path(dict(tool.program.files)[tool.program.main])
            arguments = taken_by(source.read_bytes(), arguments)
        return tool.with_args(arguments)

    def with_runner(
        self, path: Path, runner: str, modules: Sequence[str] = _AUTHORING
    ) -> tuple[str, Program]:
        """A program that calls a function in the Python file `path`, and that file's name in it.

        `runner` is the script of ours that makes the call. It can import our `modules`.
        """
        if (path, runner) not in self._runners:
            files, script = self.needs(path).files, PACKAGE / runner
            python = language_of(script, self.languages, "python")
            extra = files | _own_files(modules)
            program = gather(script, python, self.store, extra=extra, trusted=True)
            self._runners[path, runner] = next(iter(files)), program
        return self._runners[path, runner]

    def language(self, path: Path, name: str | None = None) -> Language:
        """The language called `name`, or else the one that the problem or the file's name gives."""
        rules = self.problem.assembling
        own = rules.programs.get(path, Assembly())
        if own.is_scripted:
            return SCRIPTS
        language = language_of(path, rules.judge_languages or self.languages, name or own.language)
        return replace(language, standard=own.standard) if own.standard and not name else language

    def assemble(
        self,
        path: Path,
        language: Language,
        addition: Assembly,
        *,
        trusted: bool,
        graders: Sequence[Path] = (),
        sanitize: bool = False,
        forbidden: Collection[Path] = (),
        belongings: Collection[Path] | None = None,
        is_jurys: bool = True,
    ) -> Program:
        """`gather`, with the source's assembly and an `addition`, whose files replace its own."""
        problem, store, rules = self.problem, self.store, self.problem.assembling
        own = rules.programs.get(path, Assembly())
        extra = dict((*own.files, *addition.files))
        if language.imports_by_file_name and addition.linked:
            extra.setdefault(path.name, path)  # A driver may import it by its file's name.
        program = gather(
            own.runner or path,
            language,
            store,
            graders=graders,
            extra=extra,
            sanitize=sanitize,
            trusted=trusted,
            forbidden=forbidden,
            own=belongings,
            within=problem.home_of(path) if problem.is_untrusted else None,
            libraries=[Path(folder).resolve() for folder in self.compiler.include_folders],
        )
        folder, files = os.path.dirname(program.main), dict(program.files)
        linked = [os.path.join(folder, name) for name in (*addition.linked, *own.linked)]
        flags = [*own.flags, *addition.flags]
        if rules.constants:
            added = [os.path.join(folder, name) for name, _ in addition.files]
            for name in files if trusted else added:
                data, place = store.path(files[name]).read_bytes(), Place(problem.shown(path))
                files[name] = store.add_bytes(substituted(data, rules.constants, place))
        if addition.prelude:
            source = without_byte_order_mark(store.path(files[program.main]).read_bytes())
            files[program.main] = store.add_bytes(f"{addition.prelude}#line 1\n".encode() + source)
        if own.is_unbuffered or addition.is_unbuffered:
            flags += language.unbuffering_flags
            if language.unbuffering_source:
                linked.append(f"harness-unbuffer{language.suffix}")
                files[linked[-1]] = store.add_bytes(language.unbuffering_source)
        language = replace(language, flags=(*language.flags, *flags))
        if self.compiler.for_jury or not is_jurys:
            language = language.with_options(self.compiler.macros, self.compiler.standard)
        return replace(
            program,
            language=language,
            files=tuple(sorted(files.items())),
            graders=tuple(dict.fromkeys((*program.graders, *linked))),
        )


def _own_files(patterns: Sequence[str]) -> dict[str, Path]:
    """Modules of the harness, for a program in the sandbox, which cannot see the installed ones."""
    paths = (path for pattern in ("__init__.py", *patterns) for path in PACKAGE.glob(pattern))
    return {f"harness/{path.relative_to(PACKAGE)}": path for path in sorted(paths)}
