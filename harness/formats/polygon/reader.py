"""Puts the parts of a Polygon package together."""

from __future__ import annotations

from msgspec.structs import replace

from harness.formats.package import Package, file_name, unsupported
from harness.formats.polygon.document import Element, read_xml
from harness.formats.polygon.programs import Sources
from harness.formats.polygon.testset import TestsetReader
from harness.formats.programs import installed, skipped_if_unbuildable
from harness.model.checkers import Comparison
from harness.model.errors import ConfigError, Written
from harness.model.limits import Limits, parse_duration_ms, parse_size_bytes
from harness.model.text import excerpt
from harness.problem.definition import MULTI_PASS, Command, FixedFiles, Problem, Subtask, Variant
from harness.problem.document import Node
from harness.problem.passes import read_passes

_KNOWN_ASSETS = ("checker", "interactor", "validator", "validators", "solutions", "programs")


def read(package: Package) -> Problem:
    document = read_xml(package, package.root / "problem.xml")
    judging = document.first("judging") or document.fail("<judging> is missing")
    _refuse_the_lacking(document)
    testset = _testset(package, judging)
    sources = Sources(package, document)
    sources.set_up_languages()
    sources.read_graders()
    usual = _tools(sources)
    is_percent = judging.get("treat-points-from-checker-as-percent") == "true"
    groups = TestsetReader(package, sources, testset, usual, is_percent).read()
    _check_all_listed(package, testset, list(groups.values()))
    if last := next((one for one in reversed(groups.values()) if one.points), None):
        # An input of no test is scored as the last test is, and validated without a group.
        usual = replace(package.variant(last.arguments), validators=usual.validators)
    solutions, main = sources.solutions(groups)
    for subtask in groups.values():
        for test in subtask.tests:
            answer = test.source.answer if isinstance(test.source, FixedFiles) else test.answer
            if not (answer or main or usual.checker is None):
                message = f"the test {test.name} has no answer, and no main solution can write it"
                raise ConfigError(message, test.place)
    limits = Limits(
        testset.text("time-limit").as_parsed(lambda ms: parse_duration_ms(f"{ms}ms"), "a time"),
        testset.text("memory-limit").as_parsed(lambda size: parse_size_bytes(f"{size}B"), "a size"),
    )
    given, written = (
        None if usual.interactor or judging.get(key) == stream else file_name(judging.value(key))
        for key, stream in (("input-file", "stdin"), ("output-file", "stdout"))
    )
    names = {name.get("language"): name.get("value") for name in document.every("names/name")}
    title = names.get("english") or next(iter(names.values()), None)
    problem = package.problem(title, limits, list(groups.values()), usual)
    return replace(
        _with_passes(problem, document, judging),
        reference=main,
        solutions=tuple(solutions),
        input_name=given,
        output_name=written,
    )


def _with_passes(problem: Problem, document: Element, judging: Element) -> Problem:
    """`run-count` runs, of which the interactor takes part in its `<runs>`, or else in the first.

    Packages from before `run-count` have the tag `run-twice`, and any interactor in both runs.
    """
    runs = document.every("assets/interactor/runs/run")
    talking = sorted({Node("".join(run.pieces), run.place).as_integer() for run in runs})
    if judging.get("run-count") not in ("", "1"):
        passes, talking = read_passes(judging.value("run-count")), talking or [1]
    else:
        tags = {tag.get("value") for tag in document.every("tags/tag")}
        passes = 2 if "run-twice" in tags and not judging.get("run-count") else 1
    if runs and not 1 <= talking[0] <= talking[-1] <= passes:
        runs[0].fail(f"the interactor's runs must be from 1 to the `run-count`, {passes}")
    if passes == 1:
        return problem
    if not problem.interactor or len(talking) == passes:
        talking = []
    if talking and not problem.checker:
        judging.fail("a run without the interactor needs a checker, and there is none")
    task_type = Written(MULTI_PASS, judging.place)
    return replace(problem, task_type=task_type, passes=passes, interactor_passes=tuple(talking))


def _refuse_the_lacking(document: Element) -> None:
    for assets in document.every("assets"):
        for asset in assets.children:
            if asset.tag not in _KNOWN_ASSETS:
                unsupported(f"the asset <{excerpt(asset.tag)}>", asset.place)
    for checker in document.every("assets/checker"):
        if checker.get("type") not in ("", "testlib"):
            unsupported(f"a checker of the type '{excerpt(checker.get('type'))}'", checker.place)


def _testset(package: Package, judging: Element) -> Element:
    """The testset that decides the final result."""
    testsets = {testset.get("name"): testset for testset in judging.every("testset")}
    if "tests" not in testsets and len(testsets) != 1:
        judging.fail("there is no testset named `tests`")
    chosen = testsets.pop("tests") if "tests" in testsets else testsets.popitem()[1]
    if others := [excerpt(name) for name, other in testsets.items() if other.every("tests/test")]:
        message = f"only the testset `tests` is judged, not {', '.join(others)}"
        package.note("other-testsets", message)
    return chosen


def _check_all_listed(package: Package, testset: Element, groups: list[Subtask]) -> None:
    """Refuses a `test-count` that the list contradicts, and names test files that it lacks."""
    tests = [test for group in groups for test in group.tests]
    if testset.first("test-count") and testset.text("test-count").as_integer() != len(tests):
        testset.text("test-count").fail(f"the testset lists {len(tests)}")
    folder = package.path(testset.text("input-path-pattern").as_text(), testset.place).parent
    numbered = (path for path in package.children(folder) if path.stem.isdecimal())
    unlisted = [path for path in numbered if int(path.stem) > len(tests)]
    package.note_unused(unlisted, "problem.xml lists no such test")


def _tools(sources: Sources) -> Variant:
    document, validators = sources.document, []
    listed = document.every("assets/validators/validator") + document.every("assets/validator")
    for element in listed:
        with skipped_if_unbuildable(sources.package, "validator"):
            path = installed(sources.package, sources.assembled(element))
            validators.append(Command(path, ("--testset", "tests")))
    checker, interactor = (
        Command(sources.assembled(element)) if element else None
        for element in (document.first("assets/checker"), document.first("assets/interactor"))
    )
    return Variant(checker or (None if interactor else Comparison()), interactor, tuple(validators))
