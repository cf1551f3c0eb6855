"""Reads `init.yml`: its cases and batches as subtasks, and how solutions are built."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from harness.checking.protocols import DMOJ_COMPARISONS
from harness.formats.dmoj.patterns import cases_by_name
from harness.formats.dmoj.settings import Files, below, is_set, maps_in, refuse_code
from harness.formats.dmoj.tools import (
    exported_tools,
    points_of,
    read_checker,
    read_generator,
    read_interactor,
)
from harness.formats.package import (
    Package,
    entries,
    file_name,
    mebibytes,
    milliseconds,
    text_of,
    unsupported,
)
from harness.model.checkers import Comparison
from harness.model.errors import Place, Written
from harness.model.limits import GIB, KIB, MIB, Limits, format_duration, format_size
from harness.problem.assembly import ANY_LANGUAGE, Assembly
from harness.problem.definition import (
    MULTI_PASS,
    Command,
    FixedFiles,
    Form,
    Problem,
    Scoring,
    Subtask,
    Test,
    Variant,
)
from harness.problem.document import Node, Settings
from harness.problem.passes import read_passes
from harness.problem.yaml_parser import parse_document

_USUAL_OUTPUT_BYTES = 24 * MIB
_LACKING = ("symlinks", "output_only", "communication")
_FOR_ALL_CASES = {"output_limit_length": "an output limit", "file_io": "`file_io`"}
_WITHOUT_EFFECT = ("time_limit", "memory_limit", "wall_time_factor", "hints")


def read(package: Package) -> Problem:
    path = package.root / "init.yml"
    document = parse_document(package.read(path), str(package.place(path)))
    refuse_code(document)
    settings = below({}, document)
    files = Files.of(package, settings.get("archive"))
    reader = _CaseReader(files, settings)
    if pretests := settings.get("pretest_test_cases"):
        reader.read(pretests.as_list(), are_pretests=True)
    cases = settings.get("test_cases")
    if cases and isinstance(cases.value, list):
        reader.read(cases.value)
    else:
        reader.read(cases_by_name(files, below(settings, cases), document.place))

    output = settings.get("output_limit_length")
    limits = Limits(output_bytes=min(output.as_integer(), GIB) if output else _USUAL_OUTPUT_BYTES)
    site = package.settings(package.root / "site.yml")  # `export` writes one
    limits, factors = _site_limits(package, site, limits)
    languages = _read_additions(files, settings)
    files.note_unused_tests()
    for key in _WITHOUT_EFFECT:
        if key in settings:
            package.note_unused_key(settings[key])
    subtasks = reader.subtasks
    usual = package.variant(subtasks[-1].arguments) if subtasks else Variant(None)
    names = entries(settings.get("file_io"))
    given, written = (file_name(names.get(key)) for key in ("input", "output"))
    problem = package.problem(text_of(site.get("name")), limits, subtasks, usual, languages)
    if exported_tools(package, settings):
        task_type = Written(MULTI_PASS, document.place)
        problem = replace(problem, task_type=task_type, passes=read_passes(settings["passes"]))
    return replace(
        problem,
        input_name=given,
        output_name=written,
        time_factors=factors,
        jury_time_ms=max([problem.jury_time_ms, *_helper_times_ms(document)]),
    )


def _helper_times_ms(document: Node) -> Iterator[int]:
    """The times that generators, checkers and interactors are given, at any level."""
    for level in islice(maps_in(document), 1, None):
        for key, time in entries(level).items():
            if key in ("time_limit", "preprocessing_time") and text_of(time) != "0":
                yield milliseconds(time)


def _site_limits(
    package: Package, site: Settings, usual: Limits
) -> tuple[Limits, dict[str, Fraction]]:
    """The limits, and each language's time factor."""
    if "time_limit" not in site or "memory_limit" not in site:
        used = f"{format_duration(usual.time_ms)} and {format_size(usual.memory_bytes)}"
        message = f"a DMOJ package has no limits, so {used} apply unless options set others"
        package.note("no-limits", message)
        return usual, {}
    time_ms = milliseconds(site["time_limit"])
    memory_bytes = mebibytes(site["memory_limit"], per_mebibyte=MIB // KIB)
    own = entries(site.get("language_time_limits"))
    factors = {name: Fraction(milliseconds(node), time_ms) for name, node in own.items()}
    return replace(usual, time_ms=time_ms, memory_bytes=memory_bytes), factors


def _read_additions(files: Files, settings: Settings) -> tuple[str, ...]:
    """Sets up what goes with each solution. Gives the only languages allowed, if not all are."""
    base = Assembly(is_unbuffered=is_set(settings, "unbuffered"))
    files.package.additions[ANY_LANGUAGE] = base
    if "signature_grader" not in settings:
        return ()
    grader = settings["signature_grader"].as_map(required=("entry", "header"))
    header = file_name(grader["header"])
    prelude = f'#include "{header}"\n'
    if not is_set(grader, "allow_main"):
        prelude += "#define main main_of_the_submission\n"
    source, included = files.find(grader["entry"]), files.find(grader["header"])
    base = replace(base, flags=("-DSIGNATURE_GRADER",), prelude=prelude)
    for family in ("c", "cpp"):
        entry = f"signature-grader.{family}"
        own = (entry, source), (str(header), included)
        files.package.additions[family] = replace(base, files=own, linked=(entry,))
    return "c", "cpp"


@dataclass
class _CaseReader:
    """A batch is a subtask, and so is a run of cases outside batches."""

    files: Files
    settings: Settings
    subtasks: list[Subtask] = field(default_factory=list)
    _batches: list[Subtask] = field(default_factory=list)
    # After a failed case of no points, nothing is judged.
    _gates: list[str] = field(default_factory=list)
    _position: int = 0

    def read(self, items: list[Node], *, are_pretests: bool = False) -> None:
        run: list[Settings] = []
        for item in items:
            case = below(self.settings, item)
            if "batched" in case:
                self._add_run(run)
                self._add_batch(case)
                run = []
                continue
            if are_pretests:
                case["points"] = Node("0", item.place)
            if run and bool(points_of(run[-1])) != bool(points_of(case)):
                self._add_run(run)
                run = []
            run.append(case)
        self._add_run(run)

    def _add_run(self, cases: list[Settings]) -> None:
        if not cases:
            return
        first, last = self._position + 1, self._position + len(cases)
        name = f"case{first}" if first == last else f"cases{first}-{last}"
        points = sum(map(points_of, cases), Fraction())
        self._add(Subtask(name, points, (), Scoring.SUM if points else Scoring.MIN), cases)

    def _add_batch(self, batch: Settings) -> None:
        listed = batch.pop("batched")
        cases = [below(batch, item) for item in listed.as_list()]
        if not cases or any("batched" in case for case in cases):
            listed.fail("a batch must hold cases, and no further batches")
        if len(points := set(map(points_of, cases))) > 1:
            unsupported("a batch whose cases have different points", listed.key_place)
        required: list[str] = []
        for item in batch["dependencies"].as_list() if "dependencies" in batch else ():
            if not 1 <= item.as_integer() <= len(self._batches):
                item.fail("a dependency is the number of an earlier batch, from 1")
            other = self._batches[item.as_integer() - 1]
            required += [*other.requires, other.name]
        number = len(self._batches) + 1
        subtask = Subtask(f"batch{number}", points.pop(), (), requires=tuple(required))
        self._add(subtask, cases, number)
        self._batches.append(self.subtasks[-1])

    def _add(self, subtask: Subtask, cases: list[Settings], batch: int = 0) -> None:
        """Adds the subtask, with these cases as its tests."""
        tests = tuple(self._test(subtask.name, case, batch) for case in cases)
        requires = tuple(dict.fromkeys((*self._gates, *subtask.requires)))
        subtask = replace(subtask, tests=tests, requires=requires, requires_points=False)
        self.subtasks.append(replace(subtask, arguments=tests[-1].arguments or ()))
        if not subtask.points:
            # A batch that its dependencies keep from running fails no case, so it closes no gate.
            if set(requires) - set(self._gates):
                place = cases[0]["dependencies"].key_place
                unsupported("a batch of no points that depends on one with points", place)
            self._gates.append(subtask.name)

    def _test(self, subtask: str, case: Settings, batch: int) -> Test:
        package = self.files.package
        place = next(
            (case[key].place for key in ("in", "generator_args", "out") if key in case),
            package.place(package.root / "init.yml"),
        )
        place = Place(place.file, place.line)
        package.count_test(place)
        for key in _LACKING:
            if key in case and case[key].value not in ({}, "false", "False"):
                unsupported(f"`{key}`", case[key].key_place)
        for key, feature in _FOR_ALL_CASES.items():
            if key in case and case[key] is not self.settings.get(key):
                unsupported(f"{feature} for single cases", case[key].key_place)
        facts = {"case_position": self._position, "batch": batch}
        self._position += 1
        if not (tools := exported_tools(package, case)):
            interactor = read_interactor(package, case, facts)
            tools = Variant(None if interactor else read_checker(package, case, facts), interactor)
        checker, (source, answer) = tools.checker, self._source(case)
        if checker and text_of(case.get("in")) and not text_of(case.get("out")):
            fault = f"the test '{text_of(case['in'])}' has no answer"
            if isinstance(checker, Comparison) or checker.path == DMOJ_COMPARISONS:
                case["in"].fail(fault)
            package.note("no-answer", f"{place}: {fault}; the checker gets an empty one")
        recipe = None
        if isinstance(source, Command):
            recipe = f"run: {shlex.join([package.name_of(source.path), *source.arguments])}"
        return Test(
            f"{subtask}/{self._position}",
            source,
            recipe,
            place=place,
            weight=points_of(case),
            arguments=package.arguments(tools),
            answer=answer,
            form=Form.BINARY if is_set(case, "binary_data") else Form.LINES,
        )

    def _source(self, case: Settings) -> tuple[FixedFiles | Command, Path | None]:
        """Where the input comes from, and the answer if it is not beside it."""
        answer = self.files.find(case["out"]) if text_of(case.get("out")) else None
        has_input = bool(text_of(case.get("in")))
        if "generator" in case:
            if not has_input:
                return read_generator(self.files, case), answer
            for node in map(case.get, ("generator_args", "generator_in")):
                if node and node.value:
                    node.fail_at_key("a case has either an `in` file or a generator's arguments")
            if not answer:
                unsupported("a generated answer to a fixed input", case["in"].key_place)
        store = self.files.package.store
        empty = store.path(store.add_bytes(b""))
        given = self.files.find(case["in"]) if has_input else empty
        return FixedFiles(given, answer or empty), None
