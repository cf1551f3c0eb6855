"""A package's checker and interactor."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.formats.export.bundles import Bundle, NotPortable
from harness.formats.export.package import Package, keys_of, refuse
from harness.formats.export.python_sources import is_all_or_nothing
from harness.judging.jury import Jury
from harness.model.checkers import Comparison
from harness.problem.definition import Command, Problem, PythonFile, Subtask
from harness.store import Store


def check_tools(jury: Jury) -> None:
    """Refuses a checker or an interactor that cannot run on another judge."""
    _add_tools(Bundle(jury))


def may_be_partial(problem: Problem) -> bool:
    """False only where every test is sure to earn all or nothing."""
    for tool, function in ((problem.checker, "check"), (problem.interactor, "interact")):
        if isinstance(tool, Command):
            return True
        if isinstance(tool, PythonFile) and not is_all_or_nothing(tool.path.read_bytes(), function):
            return True
    return False


def is_kattis_default(problem: Problem) -> bool:
    """Kattis's own comparison folds only ASCII, and reads more spellings as numbers than ours."""
    return problem.checker == Comparison() and not problem.interactor and problem.passes == 1


def arguments_key(problem: Problem, subtask: Subtask) -> str | None:
    """The first subtask with the same `args`, if the checker or the interactor gets any."""
    has_tool = problem.interactor or not isinstance(problem.checker, Comparison)
    if not (subtask.arguments and has_tool):
        return None
    same = (one for one in problem.subtasks if one.arguments == subtask.arguments)
    return keys_of(problem)[next(same).name]


@dataclass
class CaseTable:
    """Tells the tools how to treat each test, on a judge that passes them no arguments for it.

    A test is known by one of its files that no solution sees. Where tests that are treated
    differently have that file in common, blank lines are added to tell them apart, and
    `portable.case_table` takes those off again. `treatments` go by the file's digest.
    """

    store: Store
    treatments: dict[str, dict[str, object]] = field(default_factory=dict)

    def add(self, digest: str, **treatment: object) -> str:
        """Returns the digest of the file to put in the package."""
        treatment, known = {key: one for key, one in treatment.items() if one}, digest
        while self.treatments.setdefault(known, treatment) != treatment:
            known = self.store.add_bytes(self.store.path(known).read_bytes() + b"\n")
            treatment = treatment | {"size": self.store.size_of(digest)}
        return known

    @property
    def settings(self) -> dict[str, object]:
        return {"cases": {digest: one for digest, one in self.treatments.items() if one}}


def checker_bundle(
    package: Package,
    entry: str,
    ending: str,
    inside: str = "",
    *,
    bundle: Bundle | None = None,
    more: Mapping[str, object] | None = None,
) -> Bundle:
    """`entry`, `ending` and `inside` go to `Bundle.finish`, with `more` among the settings."""
    bundle = bundle or Bundle(package.jury)
    settings = _add_tools(bundle) | dict(more or {})
    if isinstance(rule := package.problem.checker, Comparison):
        others = {}  # a saved answer counts with or without its trailing spaces
        for made in package.tests.made.values():
            if rule.sees_trailing_spaces and (spaced := made.files.spaced_answer):
                name = others[made.files.input] = f"spaced/{spaced[:16]}.txt"
                bundle.files[name] = spaced
        settings["checker"] = {
            "runner": "harness.portable.built_in",
            "method": rule.method,
            "ignore_case": rule.ignore_case,
            "options": dict(rule.options),
            "other_answers": others,
        }
    bundle.finish(entry, ending, settings, inside)
    return bundle


def _add_tools(bundle: Bundle) -> dict[str, object]:
    problem = bundle.jury.problem
    settings: dict[str, object] = {"checker": None, "interactor": None, "passes": problem.passes}
    roles = ("checker", problem.checker, "check"), ("interactor", problem.interactor, "interact")
    for key, tool, function in roles:
        if isinstance(tool, PythonFile | Command):
            try:
                settings[key] = bundle.add_tool(tool, function)
            except NotPortable as reason:
                refuse(problem, key, f"{problem.shown(tool.path)}: {reason}")
    return settings
