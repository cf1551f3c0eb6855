"""Writes a problem folder for DMOJ's judge."""

from __future__ import annotations

import math
from fractions import Fraction
from pathlib import Path

from harness.formats.export.checker import (
    arguments_key,
    check_tools,
    checker_bundle,
    may_be_partial,
)
from harness.formats.export.package import (
    Package,
    keys_of,
    numbered,
    plain,
    refuse,
    require_equal_weights,
    require_standard_streams,
    required_by,
)
from harness.formats.export.solutions import add_solutions
from harness.formats.export.statement import add_markdown_statement
from harness.formats.export.validator import add_validator
from harness.judging.jury import Jury
from harness.model.limits import KIB
from harness.problem.definition import MULTI_PASS, Problem, Scoring, Subtask

TYPES = (MULTI_PASS,)
_OPENING = """\
sys.dont_write_bytecode = True
for name in [*sys.modules]:  # The judge's process may have loaded another copy.
    if name.partition(".")[0] == "harness":
        del sys.modules[name]

from harness.portable import for_dmoj

"""
_CHECKER = f"""{_OPENING}
def check(process_output, judge_output, **keywords):
    return for_dmoj.check(FOLDER, SETTINGS, process_output, judge_output, **keywords)"""
_GRADER = f"""{_OPENING}from dmoj.graders.interactive import InteractiveGrader


class Grader(InteractiveGrader):
    def interact(self, case, interactor):
        return for_dmoj.interact(FOLDER, SETTINGS, case, interactor.process)"""
_PASSES = """if __name__ == "__main__":  # harness judges the package by Kattis's protocol
    from harness.portable import for_kattis

    for_kattis.main(FOLDER, SETTINGS)

from dmoj.graders.{module} import {base}

Grader = for_dmoj.with_passes({base}, FOLDER, SETTINGS)"""
_HEADERS = (".h", ".hpp")

_Node = dict[str, object]


def check(jury: Jury) -> None:
    problem = jury.problem
    require_standard_streams(problem, "DMOJ")
    require_equal_weights(problem)
    _grader_files(problem)
    for subtask in problem.subtasks:
        prerequisites = _prerequisites(problem, subtask)
        if prerequisites and subtask.scoring is Scoring.SUM:
            refuse(
                problem,
                "requires",
                f"DMOJ cannot make the `sum` subtask '{subtask.name}' depend on "
                f"'{prerequisites[0].name}', which has no points or may earn a part of them",
            )
    check_tools(jury)


def write(package: Package, _folder_name: str) -> None:
    problem = package.problem
    init: _Node = {"output_limit_length": problem.limits.output_bytes}
    if problem.passes > 1:
        kind = (
            "interactive" if problem.interactor else "signature" if problem.graders else "standard"
        )
        ending = _OPENING + _PASSES.format(module=kind, base=f"{kind.title()}Grader")
        init["custom_judge"] = entry = "grader.py"
        init["passes"] = problem.passes  # for harness: DMOJ passes over it
    elif problem.interactor:
        init["custom_judge"], entry, ending = "grader.py", "grader.py", _GRADER
    else:
        # No checker of DMOJ's own agrees with one of ours on line breaks and blank lines.
        init["checker"], entry, ending = "checker.py", "checker.py", _CHECKER
    bundle = checker_bundle(package, entry, ending, inside="checking")
    bundle.add_to(package, "", scripts=False)
    if graders := _grader_files(problem):
        init["signature_grader"] = {key: path.name for key, path in graders.items()}
        package.files |= {path.name: package.jury.stored(path) for path in graders.values()}
    paths = _add_tests(package)
    digests = {package.files[name] for pair in paths.values() for name in pair.values()}
    if any(_would_be_changed(package.jury.store.path(digest)) for digest in digests):
        init["binary_data"] = True
    package.add_yaml("init.yml", init | {"test_cases": _test_cases(package, paths)})

    add_validator(package, "validator")
    scored = [subtask for subtask in problem.subtasks if subtask.points] or problem.subtasks
    add_solutions(package, "solutions", scored, has_libraries=True)
    add_markdown_statement(package, "statement")
    package.add_yaml("site.yml", _site_settings(problem))
    package.warn("DMOJ keeps limits, points and the statement on its site: enter those of site.yml")


def _site_settings(problem: Problem) -> _Node:
    seconds = Fraction(problem.limits.time_ms, 1000)
    factors = {name: plain(seconds * factor) for name, factor in problem.time_factors.items()}
    return {
        "name": problem.title,
        "time_limit": plain(seconds),
        "memory_limit": math.ceil(problem.limits.memory_bytes / KIB),
        "points": plain(sum((subtask.points for subtask in problem.subtasks), Fraction())),
        "partial": True,
        "short_circuit": False,
        **({"language_time_limits": factors} if factors else {}),
    }


def _grader_files(problem: Problem) -> dict[str, Path]:
    if not problem.graders:
        return {}
    (language, paths), *others = problem.graders.items()
    headers = [path for path in paths if path.suffix in _HEADERS]
    if others or language not in ("c", "cpp") or (len(paths), len(headers)) != (2, 1):
        refuse(problem, "graders", "DMOJ takes one grader, in C or C++: a source and a header")
    if problem.interactor:
        refuse(problem, "graders", "DMOJ cannot join a grader with an interactor")
    return {"entry": next(path for path in paths if path not in headers), "header": headers[0]}


def _would_be_changed(path: Path) -> bool:
    """Unless told otherwise, DMOJ mends line ends in the data."""
    data = path.read_bytes()
    return b"\r" in data or data[-1:] not in (b"", b"\n")


def _add_tests(package: Package) -> dict[str, dict[str, str]]:
    """Returns each test's `in` and `out`, by its name."""
    keys, paths = keys_of(package.problem), {}
    for subtask in package.problem.subtasks:
        for number, test in enumerate(subtask.tests, 1):
            name = numbered(number, len(subtask.tests), test.name.removeprefix(f"{subtask.name}/"))
            pair = {end: f"tests/{keys[subtask.name]}/{name}.{end}" for end in ("in", "out")}
            package.files |= zip(pair.values(), package.digests_of(test), strict=True)
            paths[test.name] = pair
    return paths


def _is_first(problem: Problem, subtask: Subtask) -> bool:
    """A failure with no points ends DMOJ's judging, which is right only if all points need it."""
    return not subtask.points and all(
        subtask.name in other.requires for other in problem.subtasks if other.points
    )


def _prerequisites(problem: Problem, subtask: Subtask) -> list[Subtask]:
    """The required subtasks that `dependencies` cannot serve: it lets a partial share pass."""
    required = required_by(subtask, problem) if subtask.points else []
    if required and may_be_partial(problem):
        return [other for other in required if not _is_first(problem, other)]
    return [other for other in required if not (other.points or _is_first(problem, other))]


def _in_judging_order(problem: Problem) -> list[Subtask]:
    """Each after those that it requires, and those with no points at either end."""
    ordered = {
        one.name: one
        for subtask in problem.subtasks
        for one in (*sorted(required_by(subtask, problem), key=lambda x: len(x.requires)), subtask)
    }
    return sorted(ordered.values(), key=lambda one: (not _is_first(problem, one), not one.points))


def _test_cases(package: Package, paths: dict[str, dict[str, str]]) -> list[_Node]:
    problem, is_partial = package.problem, may_be_partial(package.problem)
    nodes: list[_Node] = []
    batches: dict[str, list[int]] = {}

    def cases(subtask: Subtask, *, whole: bool) -> list[_Node]:
        options: _Node = {"whole": True} if whole and is_partial else {}
        if key := arguments_key(problem, subtask):
            options["subtask"] = key
        if options and not problem.interactor and problem.passes == 1:
            options = {"checker": {"name": "checker.py", "args": options}}
        return [{**paths[test.name], **options} for test in package.tests_of(subtask)]

    for subtask in _in_judging_order(problem):
        prerequisites = _prerequisites(problem, subtask)
        needed = set(subtask.requires) - {required.name for required in prerequisites}
        earlier = sorted(number for name in needed for number in batches.get(name, ()))
        dependencies = {"dependencies": earlier} if earlier and subtask.points else {}
        own = cases(subtask, whole=_is_first(problem, subtask))
        if subtask.scoring is Scoring.MIN or not subtask.points:
            # A batch earns its least case's points, so a required test in it must be passed.
            gates = [case for required in prerequisites for case in cases(required, whole=True)]
            groups = [gates + own]
        elif earlier or any(subtask.name in other.requires for other in problem.subtasks):
            groups = [[case] for case in own]
        else:
            nodes += [{"points": plain(subtask.points / len(own)), **case} for case in own]
            continue
        points, before = plain(subtask.points / len(groups)), sum(map(len, batches.values()))
        nodes += [{"points": points, **dependencies, "batched": group} for group in groups]
        batches[subtask.name] = list(range(before + 1, before + len(groups) + 1))
    return nodes
