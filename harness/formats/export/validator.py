"""A package's input validator: the description, each subtask's constraints, and the validators."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from harness.checking.protocols import Call
from harness.execution.tools import Tool
from harness.execution.worker import Worker
from harness.formats.export.bundles import Bundle, NotPortable
from harness.formats.export.description import checks_source, plain_layout, plain_rules
from harness.formats.export.package import Package, keys_of
from harness.judging.jury import Jury
from harness.languages import Program, named
from harness.model.checkers import Protocol
from harness.model.errors import JudgeError
from harness.portable.protocols import rejection
from harness.problem.definition import Command, PythonFile

_ENDING = """\
from harness.portable.checks import CHECKS
from harness.portable.validator import main

sys.exit(main(FOLDER, SETTINGS, CHECKS))"""
_TRIED_TESTS = 3

_Source = PythonFile | Command


def add_validator(package: Package, folder: str, *, is_flat: bool = False) -> None:
    """A validator that cannot run there is left out with a warning, as it decides no verdict."""
    problem = package.problem
    sources = [*problem.validators, *(one for sub in problem.subtasks for one in sub.validators)]
    fit = []
    for source in dict.fromkeys(sources):
        try:
            alone = _bundle(package.jury, [source])
            if isinstance(source, PythonFile):
                _try_on_tests(package, source, alone)
            fit.append(source)
        except NotPortable as reason:
            package.warn(f"the validator {problem.shown(source.path)} is left out: {reason}")
    if problem.spec is None and not fit:
        package.warn("with no `input` description, the package's validator accepts any input")
    bundle = _bundle(package.jury, fit)
    if is_flat:
        bundle.add_flat(package, folder)
    else:
        bundle.add_to(package, folder, scripts=True)


def _bundle(jury: Jury, sources: Sequence[_Source]) -> Bundle:
    """Of the problem's validators it has only `sources`. Raises NotPortable."""
    problem, bundle = jury.problem, Bundle(jury)
    spec, keys = problem.spec, keys_of(problem)

    def numbers_of(*wanted: _Source) -> list[int]:
        return [sources.index(source) for source in dict.fromkeys(wanted) if source in sources]

    subtasks = {"": {"rules": [], "validators": numbers_of(*problem.validators)}}
    for subtask in problem.subtasks:
        rules = []
        if spec and subtask.spec:
            common = {rule.expr for rule in spec.rules}
            further = [rule for rule in subtask.spec.rules if rule.expr not in common]
            rules = plain_rules(spec.layout, further)
        subtasks[keys[subtask.name]] = {
            "rules": rules,
            "validators": numbers_of(*problem.validators, *subtask.validators),
        }
    settings = {
        "description": spec and plain_layout(spec.layout),
        "rules": spec and plain_rules(spec.layout, spec.rules),
        "validators": [bundle.add_tool(source, "validate") for source in sources],
        "subtasks": subtasks,
    }
    specs = filter(None, [spec, *(subtask.spec for subtask in problem.subtasks)])
    checks = checks_source(rule for one in specs for rule in one.rules)
    bundle.files["harness/portable/checks.py"] = jury.store.add_bytes(checks.encode())
    bundle.finish("main.py", _ENDING, settings)
    return bundle


def _try_on_tests(package: Package, source: PythonFile, bundle: Bundle) -> None:
    """Only a run can tell whether a `validate` asks more of its arrays than the stand-ins have."""
    jury, problem = package.jury, package.problem
    files = tuple(sorted(bundle.files.items()))
    program = Program(named("python", jury.languages), "main.py", files)
    jobs = []
    for subtask in problem.subtasks:
        if source in (*problem.validators, *subtask.validators):
            tool = Tool("main.py", program, (keys_of(problem)[subtask.name],))
            inputs = dict.fromkeys(package.digests_of(one)[0] for one in package.tests_of(subtask))
            smallest = sorted(inputs, key=jury.store.size_of)[:_TRIED_TESTS]
            jobs += [_Trial(tool, digest, problem.jury_time_ms) for digest in smallest]
    failures = list(package.scheduler.in_order(jobs, f"{problem.name}: validator"))
    if failure := next(filter(None, failures), None):
        raise NotPortable(f"without numpy's arrays it fails on a valid test ({failure})")


class _Trial(Struct, frozen=True):
    tool: Tool
    given: str
    time_ms: int

    def run(self, worker: Worker) -> str | None:
        """The last line of what the validator says, if it does not accept."""
        try:
            reply = self.tool.ask(worker, Call((), worker.store.path(self.given)), self.time_ms)
        except JudgeError as error:
            return error.message.splitlines()[0]
        reason = rejection(Protocol.KATTIS, reply)
        return reason and reason.splitlines()[-1]
