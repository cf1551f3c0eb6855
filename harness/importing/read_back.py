"""Reads a drafted config, and refuses it unless it judges as the package does."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import asdict, replace

from harness.importing.draft import Draft, refuse
from harness.importing.programs import Programs, Tool
from harness.importing.scores import Scorer, compared
from harness.importing.subtasks import bytes_of, tools_of
from harness.judging.jury import Jury
from harness.languages import Program
from harness.model.errors import HarnessError
from harness.problem.cases import Case, plan_of
from harness.problem.definition import Command, FixedFiles, Form, Problem, PythonFile, Subtask
from harness.session.session import Session
from harness.store import digest_of

_Facts = dict[str, Hashable]
"""What bears on verdicts and scores, under the words that a refusal has for it."""
_SETTINGS = {
    "layout": "order of arguments",
    "rules_failed_runs": "points for a run that failed",
    "interactor_passes": "passes in which the interactor is silent",
}
_OF_THE_PROBLEM = (
    *("limits", "jury_time_ms", "input_name", "output_name", "allows_streams"),
    *("passes", "interactor_passes"),
)


def check_draft(
    session: Session, programs: Programs, flat: Problem, config: Path, *, has_shares: bool
) -> None:
    """`flat` is the package's problem as it was written, without its tree of groups."""
    draft = programs.draft
    try:
        ours = session.load(str(config))
    except HarnessError as error:
        refuse(flat, f"it ({error.message.replace(f'{draft.root}/', '')})")
    is_imported = ours.is_untrusted
    theirs = replace(flat, subtasks=draft.problem.subtasks, tree=draft.problem.tree)
    theirs = replace(theirs, blame=draft.problem.blame)
    package = _Side(draft, session.jury(theirs), programs.essential, is_imported)
    written = _Side(draft, session.jury(ours), lambda tool: tool, is_imported)

    def require_same(one: _Facts, other: _Facts, whose: str) -> None:
        for fact in one:
            if one[fact] != other.get(fact):
                refuse(flat, f"the {fact} ({whose})")

    require_same(package.facts(), written.facts(), flat.name)
    for path in (one.path for one in flat.solutions):
        copy = draft.root / programs.copies[path]
        require_same(package.solution(path), written.solution(copy), flat.shown(path))
    plans = plan_of(theirs), plan_of(ours)
    for pair in zip(theirs.subtasks, ours.subtasks, strict=True):
        given, got = (
            [case for case in plan.cases if subtask.name in case.subtasks]
            for plan, subtask in zip(plans, pair, strict=True)
        )
        if len(given) != len(got):
            refuse(flat, f"the tests of the subtask '{pair[0].name}'")
        for one, other in zip(given, got, strict=True):
            require_same(package.case(one, pair[0]), written.case(other, pair[1]), one.name)
    scorers = [
        Scorer(plan, side.jury.problem, tuple(map(side.input, plan.cases)))
        for plan, side in zip(plans, (package, written), strict=True)
    ]
    if (differing := compared(*scorers, has_shares=has_shares)) is None:
        refuse(flat, "how its subtasks score")
    if differing:
        draft.notes.append(
            "of a solution that fails in several ways, the package's groups may name another "
            "failure; its score is the same"
        )


@dataclass
class _Side:
    """The facts of the package, or of the config. `essential` drops what cannot matter."""

    draft: Draft
    jury: Jury
    essential: Callable[[Tool | None], Tool | None]
    is_imported: bool

    def __post_init__(self) -> None:
        self._tool = cache(self._tool_facts)
        self._files = cache(self._digests)

    def facts(self) -> _Facts:
        problem = self.jury.problem
        facts = {_words(name): getattr(problem, name) for name in _OF_THE_PROBLEM}
        known = {language.name for language in self.jury.languages}
        factors = problem.time_factors.items()
        times = {(key, round(x * problem.limits.time_ms)) for key, x in factors if key in known}
        return facts | {"task type": self.jury.task_type, "time factors": frozenset(times)}

    def solution(self, path: Path) -> _Facts:
        try:
            return self._program(self.jury.solution(path), "build")
        except HarnessError:  # It is no program, or one that the problem does not admit.
            return {"build": None}

    def input(self, case: Case) -> Hashable:
        source = case.test.source
        if isinstance(source, Command):
            return *self._tool(source, "generator").items(), case.test.answer
        return self._files(source, case.test.form)[0]

    def case(self, case: Case, subtask: Subtask) -> _Facts:
        problem, test = self.jury.problem, case.test
        tools = tools_of(problem, case.arguments)
        validators = (*tools.validators, *subtask.validators)
        facts: _Facts = {
            "input": self.input(case),
            "`args`": tools.arguments,
            "validators": frozenset((*self._tool(one, "").items(),) for one in validators),
        }
        if isinstance(test.source, FixedFiles):
            facts["answer"] = self._files(test.source, test.form)[1]
        for role, tool in (("checker", tools.checker), ("interactor", tools.interactor)):
            facts |= self._tool(self.essential(tool), role)
        return facts

    def _digests(self, files: FixedFiles, form: Form) -> tuple[str | None, ...]:
        def digest(path: Path) -> str:
            return digest_of(bytes_of(path.read_bytes(), form, is_imported=self.is_imported))

        return digest(files.input), digest(files.answer) if files.answer else None

    def _tool_facts(self, tool: Tool | None, role: str) -> _Facts:
        if isinstance(tool, Command) and tool.protocol != "dmoj":
            facts = self._program(self.jury.tool(tool).program, f"{role}'s build")
        elif isinstance(tool, Command | PythonFile):
            files = self.jury.needs(tool.path).files.values()
            facts = {f"{role}'s files": frozenset(map(digest_of, files))}
        else:
            return {role: tool}
        settings = {**asdict(tool), "path": None}
        if isinstance(tool, Command):
            settings["keywords"] = json.dumps(json.loads(tool.keywords), sort_keys=True)
        return facts | {f"{role}'s {_words(name)}": value for name, value in settings.items()}

    def _program(self, program: Program, what: str) -> _Facts:
        """How it is built. A header that it does not use may be left behind."""
        files, language = dict(program.files), program.language
        sources = (name for name in program.graders if name.endswith(language.extensions))
        linked = frozenset(files[name] for name in sources)
        built = replace(language, extensions=())
        return {what: (built, files[program.main], linked)}


def _words(name: str) -> str:
    return _SETTINGS.get(name) or name.replace("_", " ")
