"""Reads `problem.yaml`, and puts the parts of a Kattis package together."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from fractions import Fraction

from harness.formats.kattis.current import CurrentReader
from harness.formats.kattis.data import Folder, read_data
from harness.formats.kattis.legacy import LegacyReader
from harness.formats.kattis.programs import our_language, read_includes
from harness.formats.kattis.submissions import Submissions, current_submissions, legacy_submissions
from harness.formats.kattis.validators import output_validators, read_validators, words
from harness.formats.package import Package, entries, mebibytes, milliseconds, text_of, unsupported
from harness.formats.programs import best_reference
from harness.model.limits import GIB, MIB, Limits
from harness.model.rules import Points
from harness.model.text import excerpt
from harness.problem.definition import Problem, Subtask, Timing, Variant
from harness.problem.document import Node, Settings

_LEGACY_VERSIONS = ("", "legacy", "legacy-icpc")
_CURRENT_VERSIONS = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft")
_USUAL_LIMITS = Limits(memory_bytes=2 * GIB, output_bytes=8 * MIB)
_USUAL_VALIDATION_MS = 60_000


def read(package: Package) -> Problem:
    keys = package.settings(package.root / "problem.yaml")
    version = text_of(keys.get("problem_format_version"))
    if version not in (*_LEGACY_VERSIONS, *_CURRENT_VERSIONS):
        unsupported(
            f"the format's version '{excerpt(version)}'", keys["problem_format_version"].place
        )
    for name, node in entries(keys.get("constants")).items():
        forms = entries(node) if isinstance(node.value, dict) else {"value": node}
        package.constants |= {f"{{{{{name}.{key}}}}}": text_of(forms[key]) for key in forms}
        package.constants[f"{{{{{name}}}}}"] = text_of(forms.get("value"))
    read_includes(package)
    return _legacy(package, keys) if version in _LEGACY_VERSIONS else _current(package, keys)


def _kinds(node: Node | None, known: tuple[str, ...]) -> tuple[str, ...]:
    for kind in words(node):
        if node and kind not in known:
            unsupported(f"a problem of the kind '{excerpt(kind)}'", node.place)
    return words(node)


def _legacy(package: Package, keys: Settings) -> Problem:
    is_scoring = "scoring" in _kinds(keys.get("type"), ("pass-fail", "scoring"))
    kinds = _kinds(keys.get("validation"), ("default", "custom", "score", "interactive"))
    grading = entries(keys.get("grading") or keys.get("scoring"))
    if text_of(grading.get("objective")) == "min":
        unsupported("a score to minimise", grading["objective"].place)
    validators = read_validators(
        package, is_custom=bool({*kinds} - {"default"}), is_interactive="interactive" in kinds
    )
    forced: Settings = {
        k: grading[k] for k in ("accept_score", "reject_score", "range") if k in grading
    }
    if text_of(grading.get("on_reject")) in ("first_error", "grade"):
        forced["on_reject"] = grading["on_reject"]
    flags = keys.get("validator_flags")
    points = Points.DEMANDED if "score" in kinds else Points.REFUSED
    reader = LegacyReader(package, validators, flags, forced, is_scoring, points)
    factor = _factor(entries(keys.get("limits")).get("time_multiplier"), 5)
    return _graded(reader, read_data(package), keys, factor)


def _graded(reader: LegacyReader, data: Folder, keys: Settings, factor: Fraction) -> Problem:
    package, tree = reader.package, reader.read(data)
    is_open = any(finding.kind == "open-scores" for finding in package.findings)
    submissions = legacy_submissions(package, reader.ranges, is_open=is_open)
    return replace(_problem(package, keys, reader.subtasks, submissions, factor), tree=tree)


def _has_graders(package: Package, folder: Folder) -> bool:
    """Whether groups are scored as in the legacy version, which drafts of the new one kept."""
    settings = package.settings(folder.path / "testdata.yaml")
    return bool({"grader_flags", "accept_score", "range"} & set(settings)) or any(
        _has_graders(package, below) for below in folder.folders
    )


def _current(package: Package, keys: Settings) -> Problem:
    kinds = _kinds(keys.get("type"), ("pass-fail", "scoring", "interactive"))
    if "validation" in keys and text_of(keys["validation"]) not in ("default", "custom"):
        unsupported("`validation` outside the legacy version", keys["validation"].key_place)
    if words(keys.get("validator_flags")):
        unsupported(
            "`validator_flags` outside the legacy version", keys["validator_flags"].key_place
        )
    is_interactive = "interactive" in kinds
    is_custom = is_interactive or bool(output_validators(package))
    validators = read_validators(package, is_custom=is_custom, is_interactive=is_interactive)
    factors = entries(entries(keys.get("limits")).get("time_multipliers"))
    factor, data = _factor(factors.get("ac_to_time_limit"), 2), read_data(package)
    if "scoring" in kinds and _has_graders(package, data):
        points = Points.OPEN if is_custom else Points.REFUSED
        return _graded(
            LegacyReader(package, validators, None, {}, True, points), data, keys, factor
        )
    reader = CurrentReader(package, validators, "scoring" in kinds)
    tree = reader.read(data)
    probes = tuple(reader.probes())
    submissions = current_submissions(package, reader.names, tree)
    problem = _problem(package, keys, reader.subtasks, submissions, factor)
    return replace(problem, tree=tree, probes=probes, verifies_all_tests=True)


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
    timing = None
    if time := stated.get("time_limit") or _time_limit_beside(package):
        limits = replace(limits, time_ms=milliseconds(time))
    else:
        step_ms = milliseconds(stated["time_resolution"]) if "time_resolution" in stated else 1000
        timing = Timing(tuple(submissions.timed), factor, step_ms)
    # The last group is as a rule the one without further constraints.
    usual: Variant = package.variant(subtasks[-1].arguments)
    languages = [our_language(code) for code in words(keys.get("languages")) if code != "all"]
    validation = stated.get("validation_time")
    return replace(
        package.problem(_title(keys.get("name")), limits, subtasks, usual, languages),
        jury_time_ms=milliseconds(validation) if validation else _USUAL_VALIDATION_MS,
        reference=best_reference(package, submissions.right),
        solutions=tuple(submissions.every),
        timing=timing,
        source_limit_bytes=mebibytes(stated["code"]) // 1024 if "code" in stated else None,
    )


def _time_limit_beside(package: Package) -> Node | None:
    """The time limit in the files where DOMjudge and the tools around it keep one."""
    patterns = {
        ".timelimit": rb"\A\s*(\S+)",
        "domjudge-problem.ini": rb"""(?m)^[ \t]*timelimit[ \t]*=[ \t]*["']?([^\s"']+)""",
    }
    for name, pattern in patterns.items():
        path = package.root / name
        if os.path.isfile(path) and (match := re.search(pattern, package.read(path))):
            return Node(match[1].decode(errors="replace"), package.place(path))
    return None


def _title(node: Node | None) -> str | None:
    if node and isinstance(node.value, dict):
        node = node.value.get("en") or next(iter(node.value.values()), None)
    return node.value.strip() if node and isinstance(node.value, str) else None
