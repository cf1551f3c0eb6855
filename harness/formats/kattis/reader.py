"""Reads `problem.yaml`, and puts the parts of a Kattis package together."""

from __future__ import annotations

import os
import re
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from harness.formats.kattis import domjudge
from harness.formats.kattis.current import CurrentReader
from harness.formats.kattis.data import Folder, read_data, refuse_unread_settings
from harness.formats.kattis.keys import check_problem_keys
from harness.formats.kattis.legacy import LegacyReader
from harness.formats.kattis.programs import our_language, read_includes, set_up_languages
from harness.formats.kattis.submissions import Submissions, current_submissions, legacy_submissions
from harness.formats.kattis.validators import output_validators, read_validators, words
from harness.formats.package import Package, entries, mebibytes, milliseconds, text_of, unsupported
from harness.formats.programs import best_reference
from harness.model.checkers import Points
from harness.model.errors import Written
from harness.model.findings import SKIPPED_SOLUTION, SKIPPED_VALIDATOR
from harness.model.limits import GIB, MIB, Limits
from harness.model.text import excerpt
from harness.problem.definition import MULTI_PASS, OUTPUT_ONLY, Problem, Subtask, Timing
from harness.problem.document import Node, Settings
from harness.problem.passes import read_passes

_LEGACY_VERSIONS = ("", "legacy", "legacy-icpc")
_CURRENT_VERSIONS = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft")
# Both versions ask for the second, but the judges of legacy packages take any other name too.
_LEGACY_NAME = re.compile(r"(?s)[^-].*")
_CURRENT_NAME = re.compile(r"\w[\w.-]*(\.c\+\+)?", re.ASCII)
_USUAL_LIMITS = Limits(memory_bytes=2 * GIB, output_bytes=8 * MIB)
_USUAL_VALIDATION_MS = 60_000
_SUBMIT_ANSWER = "submit-answer"
_FOR_EVERY_GROUP: tuple[str, ...] = ("accept_score", "reject_score", "range")
_PARTS = (
    *("submissions", "problem_statement", "statement", "include", "graders"),
    *("input_validators", "input_format_validators", "output_validators", "output_validator"),
)
_SETTINGS = ("problem.yaml", domjudge.DOMJUDGE_INI, ".timelimit", "data/testdata.yaml")


def is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "problem.yaml") and os.path.isdir(folder / "data")


def looks_like_package(folder: Path) -> bool:
    """A package whose every setting is the default may have lost its empty problem.yaml."""
    has_parts = any(os.path.isdir(folder / name) for name in _PARTS)
    has_tests = any(os.path.isdir(folder / "data" / name) for name in ("sample", "secret"))
    has_settings = any(os.path.isfile(folder / name) for name in _SETTINGS)
    return has_parts + has_tests + has_settings >= 2


def read(package: Package) -> Problem:
    keys = package.settings(package.root / "problem.yaml")
    if not keys and os.path.isfile(misnamed := package.root / "problem.yml"):
        package.fail(misnamed, "the format reads only problem.yaml; rename it")
    version = text_of(stated := keys.get("problem_format_version"))
    if stated and version not in (*_LEGACY_VERSIONS, *_CURRENT_VERSIONS):
        unsupported(f"the format's version '{excerpt(version)}'", stated.place)
    for name, node in entries(keys.get("constants")).items():
        forms = entries(node) if isinstance(node.value, dict) else {"value": node}
        package.constants |= {f"{{{{{name}.{key}}}}}": text_of(forms[key]) for key in forms}
        package.constants[f"{{{{{name}}}}}"] = text_of(forms.get("value"))
    is_legacy = version in _LEGACY_VERSIONS
    check_problem_keys(package, keys, is_legacy=is_legacy)
    package.valid_name = _LEGACY_NAME if is_legacy else _CURRENT_NAME
    set_up_languages(package, words(keys.get("languages")))
    read_includes(package)
    data = read_data(package)
    problem = _legacy(package, keys, data) if is_legacy else _current(package, keys, data)
    for key in ("type", "validation"):
        problem = _with_type(problem, keys, keys.get(key))
    refuse_unread_settings(package, data)
    return problem


def _kinds(node: Node | None, known: tuple[str, ...]) -> tuple[str, ...]:
    for kind in words(node):
        if node and kind not in known:
            unsupported(f"a problem of the kind '{excerpt(kind)}'", node.place)
    return words(node)


def _with_type(problem: Problem, keys: Settings, kinds: Node | None) -> Problem:
    """The problem as multi-pass or output-only, if its `kinds` say so."""
    limits = entries(keys.get("limits"))
    if kinds and _SUBMIT_ANSWER in words(kinds):
        if not {MULTI_PASS, "interactive"}.isdisjoint(words(kinds)):
            kinds.fail(f"{_SUBMIT_ANSWER} goes with neither interactive nor {MULTI_PASS}")
        if problem.timing:  # Its programs only write outputs, so they set no time limit.
            unhurried = replace(problem.limits, time_ms=problem.jury_time_ms)
            problem = replace(problem, limits=unhurried, timing=None)
        return replace(problem, task_type=Written(OUTPUT_ONLY, kinds.place))
    if not (kinds and MULTI_PASS in words(kinds)):
        return problem
    passes = read_passes(limits.get("validation_passes"))
    return replace(problem, task_type=Written(MULTI_PASS, kinds.place), passes=passes)


def _legacy(package: Package, keys: Settings, data: Folder) -> Problem:
    ways = "interactive", MULTI_PASS  # DOMjudge reads them in either key.
    types = _kinds(keys.get("type"), ("pass-fail", "scoring", *ways))
    kinds = _kinds(keys.get("validation"), ("default", "custom", "score", *ways))
    is_scoring, kinds = "scoring" in types, (*kinds, *(one for one in types if one in ways))
    grading = entries(keys.get("grading") or keys.get("scoring"))
    if text_of(grading.get("objective")) == "min":
        unsupported("a score to minimise", grading["objective"].place)
    is_custom = bool({*kinds} - {"default"}) or (
        domjudge.is_domjudge_only(package) and bool(output_validators(package))
    )
    is_interactive = "interactive" in kinds
    validators = read_validators(package, is_custom=is_custom, is_interactive=is_interactive)
    validators = replace(validators, common_flags=keys.get("validator_flags"))
    forced = {key: grading[key] for key in _FOR_EVERY_GROUP if key in grading}
    if text_of(grading.get("on_reject")) in ("first_error", "grade"):
        forced["on_reject"] = grading["on_reject"]
    points = Points.DEMANDED if "score" in kinds else Points.REFUSED
    reader = LegacyReader(package, validators, forced, is_scoring, points)
    factor = _factor(entries(keys.get("limits")).get("time_multiplier"), 5)
    return _graded(reader, data, keys, factor)


def _graded(reader: LegacyReader, data: Folder, keys: Settings, factor: Fraction) -> Problem:
    package, tree = reader.package, reader.read(data)
    submissions = legacy_submissions(package, reader.ranges, is_open=reader.is_open)
    return replace(_problem(package, keys, reader.subtasks, submissions, factor), tree=tree)


def _has_graders(package: Package, folder: Folder) -> bool:
    """Whether groups are scored as in the legacy version, which drafts of the new one kept."""
    settings = package.settings(folder.path / "testdata.yaml")
    return bool({"grader_flags", "accept_score", "range"} & set(settings)) or any(
        _has_graders(package, below) for below in folder.folders
    )


def _current(package: Package, keys: Settings, data: Folder) -> Problem:
    known = "pass-fail", "scoring", "interactive", MULTI_PASS, _SUBMIT_ANSWER
    kinds = _kinds(keys.get("type"), known)
    if (node := keys.get("validation")) and text_of(node) not in ("default", "custom"):
        unsupported("`validation` outside the legacy version", node.key_place)
    if (node := keys.get("validator_flags")) and words(node):
        unsupported("`validator_flags` outside the legacy version", node.key_place)
    is_interactive = "interactive" in kinds
    is_custom = is_interactive or MULTI_PASS in kinds or bool(output_validators(package))
    validators = read_validators(package, is_custom=is_custom, is_interactive=is_interactive)
    factors = entries(entries(keys.get("limits")).get("time_multipliers"))
    factor = _factor(factors.get("ac_to_time_limit"), 2)
    if "scoring" in kinds and _has_graders(package, data):
        points = Points.OPEN if is_custom else Points.REFUSED
        return _graded(LegacyReader(package, validators, {}, True, points), data, keys, factor)
    reader = CurrentReader(package, validators, "scoring" in kinds)
    tree = reader.read(data)
    # A validator that had to be left out may be the one that rejects an invalid input.
    lacks_validator = any(finding.kind == SKIPPED_VALIDATOR for finding in package.findings)
    probes = tuple(probe for probe in reader.probes() if probe.output or not lacks_validator)
    submissions = current_submissions(
        package, reader.names, tree, takes_outputs=_SUBMIT_ANSWER in kinds
    )
    problem = _problem(package, keys, reader.subtasks, submissions, factor)
    return replace(problem, tree=tree, probes=probes)


def _factor(node: Node | None, default: int) -> Fraction:
    return Fraction(node.as_positive() if node else default)


def _problem(
    package: Package,
    keys: Settings,
    subtasks: list[Subtask],
    submissions: Submissions,
    factor: Fraction,
) -> Problem:
    stated, limits = entries(keys.get("limits")), _USUAL_LIMITS
    if "memory" in stated:
        limits = replace(limits, memory_bytes=mebibytes(stated["memory"]))
    if "output" in stated:
        limits = replace(limits, output_bytes=mebibytes(stated["output"]))
    timing, ini = None, domjudge.read_ini(package)
    if time := stated.get("time_limit") or domjudge.time_limit(package, ini):
        limits = replace(limits, time_ms=milliseconds(time))
    else:
        step_ms = milliseconds(stated["time_resolution"]) if "time_resolution" in stated else 1000
        skipped = tuple(one.message for one in package.findings if one.kind == SKIPPED_SOLUTION)
        timing = Timing(tuple(submissions.timed), factor, step_ms, skipped)
    # The last group is as a rule the one without further constraints.
    usual = package.variant(subtasks[-1].arguments)
    domjudge.refuse_server_programs(ini, usual)
    title = _title(keys.get("name") or ini.get("name"))
    languages = [our_language(code) for code in words(keys.get("languages")) if code != "all"]
    validation = stated.get("validation_time")
    return replace(
        package.problem(title, limits, subtasks, usual, languages),
        jury_time_ms=milliseconds(validation) if validation else _USUAL_VALIDATION_MS,
        reference=best_reference(package, [one for one in submissions.right if not one.is_dir()]),
        solutions=tuple(submissions.every),
        timing=timing,
        source_limit_bytes=mebibytes(stated["code"]) // 1024 if "code" in stated else None,
    )


def _title(node: Node | None) -> str | None:
    if node and isinstance(node.value, dict):
        node = node.value.get("en") or next(iter(node.value.values()), None)
    return node.value.strip() if node and isinstance(node.value, str) else None
