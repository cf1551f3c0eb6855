"""Writes the legacy version of the Kattis problem package format, with scoring.

That version lacks the `TYPES`. They go in the draft of the next one as Kattis's problemtools reads
it, which has the same groups and graders.
"""

from __future__ import annotations

import math
import posixpath
import re
import uuid
from dataclasses import dataclass, field
from fractions import Fraction

from harness.execution.task_types import unusual_type
from harness.formats.export.checker import (
    arguments_key,
    check_tools,
    checker_bundle,
    is_kattis_default,
    may_be_partial,
)
from harness.formats.export.package import (
    Package,
    keys_of,
    numbered,
    plain,
    refuse,
    require_equal_weights,
    require_plain_limits,
    require_standard_streams,
    required_by,
    samples_of,
    slug,
)
from harness.formats.export.solutions import ACCEPTED, add_solutions
from harness.formats.export.statement import add_latex_statement
from harness.formats.export.validator import add_validator
from harness.judging.jury import Jury
from harness.judging.verification import solutions_of
from harness.model.limits import KIB, MIB
from harness.model.verdicts import Verdict
from harness.problem.definition import MULTI_PASS, OUTPUT_ONLY, Problem, Scoring, Subtask
from harness.statement.words import ENGLISH

TYPES = {MULTI_PASS: "multi-pass", OUTPUT_ONLY: "submit-answer"}
_DRAFT = "2023-07-draft"
_ENDING = "from harness.portable.for_kattis import main\n\nmain(FOLDER, SETTINGS)"
_FILE_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
_NAMESPACE = uuid.UUID("6f0d5c1e-3b7a-4e52-9a44-0c8f2d7b91e3")
_USUAL_VALIDATION_SECONDS, _USUAL_CODE_KIB = 60, 128
_SCORE_STEP = Fraction(1, 10**6)  # Kattis's grader prints six decimals


def check(jury: Jury) -> None:
    problem = jury.problem
    require_standard_streams(problem, "Kattis")
    require_equal_weights(problem)
    require_plain_limits(problem, "Kattis", ("memory", "output"))
    if any(subtask.points % _SCORE_STEP for subtask in problem.subtasks):
        refuse(problem, "points", "Kattis keeps six decimals of a score")
    if others := sorted(problem.graders.keys() - {"c", "cpp"}):
        refuse(problem, f"graders.{others[0]}", "only graders in C and C++ can go to Kattis")
    if not any(
        all(Verdict.AC in expectation.allowed for expectation in solution.expectations)
        for solution in solutions_of(problem)
    ):
        refuse(problem, "reference", "Kattis needs a solution that is accepted")
    check_tools(jury)


def write(package: Package, folder_name: str) -> None:
    problem, is_legacy = package.problem, not unusual_type(package.problem)
    data = _Data(package, may_be_partial(problem))
    scored = data.add_groups()
    add_validator(package, "input_validators/input")
    if not _is_default(problem):
        bundle = checker_bundle(package, "main.py", _ENDING)
        folder = "output_validators" if is_legacy else "output_validator"
        bundle.add_to(package, f"{folder}/output", scripts=True)
    for language, paths in problem.graders.items():
        package.add_folder(f"include/{language}", {p.name: package.jury.stored(p) for p in paths})
    add_solutions(package, "submissions", scored, has_libraries=False)
    if not any(one.path.startswith(f"submissions/{ACCEPTED}/") for one in package.solutions):
        refuse(problem, "solutions", "Kattis needs the source of a solution that is accepted")
    add_latex_statement(package, "problem_statement" if is_legacy else "statement")
    package.add_yaml("problem.yaml", _metadata(package, data.is_partial))

    if is_legacy:
        seconds = plain(Fraction(problem.limits.time_ms, 1000))
        package.add_text(".timelimit", f"{seconds}\n")
        package.warn(
            f"this format has no key for the time limit. It is in .timelimit, but a judge that "
            f"derives its own from the accepted solutions must be set to {seconds} s"
        )
    if package.jury.task_type.takes_outputs:
        package.warn(
            "the format does not say how the answers to a submit-answer problem are handed in, "
            "and problemtools runs only programs on it; ask whether your judge takes it"
        )
    if not re.fullmatch("[a-z0-9]+", folder_name):
        package.warn(f"Kattis wants only a-z and 0-9 in the folder's name, not '{folder_name}'")
    for name in package.files:
        if name != ".timelimit" and not all(map(_FILE_NAME.fullmatch, name.split("/"))):
            refuse(problem, name, "Kattis takes only letters, digits and _ . - in a file's name")


def _is_default(problem: Problem) -> bool:
    """The draft has no `validator_flags`, by which Kattis's own comparison would see case."""
    return is_kattis_default(problem) and not unusual_type(problem)


def _metadata(package: Package, is_partial: bool) -> dict[str, object]:
    problem, store = package.problem, package.jury.store
    limits: dict[str, float] = {
        "memory": problem.limits.memory_bytes // MIB,
        "output": problem.limits.output_bytes // MIB,
    }
    if (seconds := math.ceil(problem.jury_time_ms / 1000)) > _USUAL_VALIDATION_SECONDS:
        limits["validation_time"] = seconds
    code_bytes = max(
        sum(
            store.size_of(digest)
            for name, digest in package.files.items()
            if f"{name}/".startswith(f"{solution.path}/")
        )
        for solution in package.solutions
    )
    if code_bytes > _USUAL_CODE_KIB * KIB:
        limits["code"] = math.ceil(code_bytes / KIB)
    identity = str(uuid.uuid5(_NAMESPACE, ascii((problem.name, problem.title))))
    if name := unusual_type(problem):
        limits["time_limit"] = plain(Fraction(problem.limits.time_ms, 1000))
        limits |= {"validation_passes": problem.passes} if problem.passes > 1 else {}
        return {
            "problem_format_version": _DRAFT,
            "name": dict.fromkeys(problem.statements or [ENGLISH], problem.title),
            "uuid": identity,
            "type": ["scoring", TYPES[name], *["interactive"] * bool(problem.interactor)],
            "limits": limits,
        }
    validation = {"validation": "default", "validator_flags": "case_sensitive"}
    if not _is_default(problem):
        words = "custom" + " interactive" * bool(problem.interactor) + " score" * is_partial
        validation = {"validation": words}
    return {
        "name": problem.title,
        "uuid": identity,
        "type": "scoring",
        **validation,
        "grading": {"objective": "max", "show_test_data_groups": True},
        "limits": limits,
    }


@dataclass
class _Data:
    """Fills data/. `_firsts` has where each file first lies, for later ones to link to."""

    package: Package
    is_partial: bool
    _firsts: dict[tuple[str, str], str] = field(default_factory=dict)

    def add_groups(self) -> list[Subtask]:
        """Returns the subtasks that are secret."""
        problem = self.package.problem
        sample = samples_of(self.package)
        secret = [subtask for subtask in problem.subtasks if subtask is not sample]
        total = sum((subtask.points for subtask in secret), Fraction())
        self._configure("data", total, "continue", "ignore_sample")
        self._configure("data/secret", total, "continue", "first_error sum accept_if_any_accepted")
        if sample:
            self._add_tests("data/sample", sample, Fraction(0))
        else:
            self.package.warn(
                "every test is secret. Kattis shows those of a subtask named samples, if it has "
                "0 points and answers, and the problem is neither interactive nor multi-pass"
            )
        keys = keys_of(problem)
        for subtask in secret:
            folder = f"data/secret/{keys[subtask.name]}"
            if prerequisites := self._prerequisites(subtask):
                # A required subtask comes first for no points, and its failure ends the group.
                self._configure(folder, subtask.points, "break", "sum")
                count = len(prerequisites) + 1
                for number, required in enumerate(prerequisites, 1):
                    name = numbered(number, count, f"requires-{required.name}")
                    self._add_tests(f"{folder}/{name}", required, None)
                folder += "/" + numbered(count, count, subtask.name)
            self._add_tests(folder, subtask, subtask.points)
        return secret

    def _prerequisites(self, subtask: Subtask) -> list[Subtask]:
        """The required subtasks, but for those whose failure is sure to fail this one anyway."""
        is_strict = subtask.scoring is Scoring.MIN and not self.is_partial
        implied = subtask.includes if is_strict else ()
        return [
            other
            for other in required_by(subtask, self.package.problem)
            if other.name not in implied or other.arguments != subtask.arguments
        ]

    def _configure(
        self, folder: str, points: Fraction, on_reject: str, flags: str, **more: object
    ) -> None:
        settings = {"on_reject": on_reject, "grader_flags": flags, "range": f"0 {plain(points)}"}
        self.package.add_yaml(f"{folder}/testdata.yaml", settings | more)

    def _add_tests(self, folder: str, subtask: Subtask, points: Fraction | None) -> None:
        """With `points` of None, the group only has to be passed in full."""
        package = self.package
        worth = points or Fraction(0)
        flags = [f"points={plain(worth)}"] * self.is_partial
        flags += ["whole"] * (self.is_partial and points is None)
        if key := arguments_key(package.problem, subtask):
            flags.append(f"args={key}")
        is_sum = subtask.scoring is Scoring.SUM and points is not None
        self._configure(
            folder,
            worth,
            *(
                ("continue", "first_error avg accept_if_any_accepted")
                if is_sum
                else ("break", "min")
            ),
            accept_score=plain(worth),
            input_validator_flags=keys_of(package.problem)[subtask.name],
            **({"output_validator_flags": " ".join(flags)} if flags else {}),
        )
        tests = package.tests_of(subtask)
        names = [slug(test.name.removeprefix(f"{subtask.name}/")) for test in tests]
        # An output is known by its test's name, so that stays if it can.
        if not package.jury.task_type.takes_outputs or len({*map(str.lower, names)}) < len(names):
            names = [numbered(number, len(names), name) for number, name in enumerate(names, 1)]
        for name, test in zip(names, tests, strict=True):
            given, answer = package.digests_of(test)
            self._add_file(f"{folder}/{name}.in", (given, ""), given)
            self._add_file(f"{folder}/{name}.ans", (given, answer), answer)

    def _add_file(self, path: str, identity: tuple[str, str], digest: str) -> None:
        if (first := self._firsts.setdefault(identity, path)) == path:
            self.package.files[path] = digest
        else:
            self.package.links[path] = posixpath.relpath(f"/{first}", posixpath.dirname(f"/{path}"))
