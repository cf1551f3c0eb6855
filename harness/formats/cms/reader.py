"""Puts the parts of a CMS task together, and refuses the kinds of task that cannot be judged."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec.structs import replace

from harness.formats.cms import programs
from harness.formats.cms.cases_gen import read_cases
from harness.formats.cms.gen_file import is_generated, read_gen
from harness.formats.cms.statements import statements
from harness.formats.cms.testcases import read_subtasks
from harness.formats.package import (
    Package,
    entries,
    file_name,
    mebibytes,
    milliseconds,
    text_of,
    top_keys,
    unsupported,
)
from harness.model.checkers import Comparison
from harness.model.errors import ConfigError, Written
from harness.model.limits import Limits
from harness.model.text import excerpt
from harness.problem.definition import (
    MAX_PROCESSES,
    OUTPUT_ONLY,
    Command,
    FixedFiles,
    Problem,
    Variant,
)
from harness.problem.document import Node, Settings
from harness.problem.yaml_parser import parse_document

SETTINGS = "task.yaml"
_ORIGINAL = "task.yaml.orig"
_ITALIAN = {
    "nome_breve": "name",
    "nome": "title",
    "timeout": "time_limit",
    "memlimit": "memory_limit",
}
_OUTPUT_ONLY = ("output_only_testcases", "output_optional_testcases")
_KEYS = (
    *(*_ITALIAN, *_ITALIAN.values(), "infile", "outfile", "n_input", "total_value", "task_type"),
    *("score_type", "score_type_parameters", "num_processes", "user_io", "output_only"),
    *(*_OUTPUT_ONLY, "primary_language", "subtask_names"),
)
# These say how a running contest takes and shows submissions, or are for the booklet.
_OF_THE_SITE = (
    *("token_", "max_submission", "max_user_test", "min_submission", "min_user_test", "version"),
    *("score_mode", "score_precision", "feedback_level", "public_testcases", "risultati"),
    *("difficulty", "syllabuslevel", "controller_", "interactive_concurrent"),
)


def is_package(folder: Path) -> bool:
    """Also true of a task that lacks its task.yaml, which must not pass for a folder of tests."""
    if os.path.isfile(folder / SETTINGS):
        keys = top_keys(folder / SETTINGS) or []
        has_parts = any(os.path.isdir(folder / one) for one in ("input", "gen", "sol", "managers"))
        return "subtasks" not in keys and (has_parts or "n_input" in keys)
    if any(os.path.isfile(folder / name) for name in ("gen/GEN", "gen/cases.gen", _ORIGINAL)):
        return True
    beside = folder.parent / f"{folder.name}.yaml"
    return os.path.isfile(beside) and "n_input" in (top_keys(beside) or [])


def read(package: Package) -> Problem:
    has_original = os.path.isfile(package.root / _ORIGINAL)
    is_original = has_original and is_generated(package, package.root / SETTINGS)
    keys = _original_settings(package) if is_original else _settings(package, SETTINGS)
    _refuse_other_types(package, keys)
    takes_outputs = "output_only" in keys and keys["output_only"].as_flag()
    name = text_of(keys.get("name")) or package.name
    programs.set_up_languages(package, name)
    manager = None if takes_outputs else _manager(package, keys)
    checker = None if manager else programs.checker(package) or Comparison("lines")
    cases = read_cases(package)
    usual = Variant(checker, manager, () if cases else programs.validators(package))
    gen = cases or read_gen(package)
    subtasks, tree = read_subtasks(package, keys, gen, usual, is_original=is_original)
    graders = programs.graders(package, "stub" if manager else "grader")
    solutions, reference = programs.solutions(package, subtasks, graders)
    for test in (test for subtask in subtasks for test in subtask.tests):
        answer = test.source.answer if isinstance(test.source, FixedFiles) else test.answer
        if not (answer or reference or manager):
            fault = "is not saved with an answer, and no sol/solution.* can write one"
            raise ConfigError(f"the test {test.name} {fault}", test.place)
    given, written = (
        None if manager else file_name(keys[key]) if key in keys else default
        for key, default in (("infile", "input.txt"), ("outfile", "output.txt"))
    )
    limits = _limits(package, keys, are_needed=not takes_outputs)
    return replace(
        package.problem(text_of(keys.get("title")), limits, subtasks, usual),
        statements=statements(package, text_of(keys.get("primary_language")) or "it"),
        task_type=Written(OUTPUT_ONLY, keys["output_only"].place) if takes_outputs else None,
        name=name,
        reference=reference,
        solutions=solutions,
        graders=graders,
        tree=tree,
        input_name=given,
        output_name=written,
    )


def _original_settings(package: Package) -> Settings:
    """task-maker's file has other defaults than the task.yaml that it writes from it."""
    keys = _settings(package, _ORIGINAL)
    defaults = {"infile": "", "outfile": "", "user_io": "std_io", "primary_language": "en"}
    place = package.place(package.root / _ORIGINAL)
    usual = {key: Node(value, place) for key, value in defaults.items()}
    return usual | {key: node for key, node in keys.items() if key not in ("name", "n_input")}


def _settings(package: Package, name: str) -> Settings:
    """The keys by their English names. An `infile` or `outfile` without a value is a stream."""
    path = package.root / name
    if not os.path.lexists(path):
        advice = "build the task with task-maker, or move its YAML file here under that name"
        package.fail(package.root, f"this CMS task has no {SETTINGS}; {advice}")
    document = parse_document(package.read(path), str(package.place(path)))
    streams = {
        key: Node("", document.place) for key in ("infile", "outfile") if key in document.as_map()
    }
    keys = streams | entries(document)
    for key, node in keys.items():
        if key not in _KEYS and not key.startswith(_OF_THE_SITE):
            package.note_unused_key(node)
    return {_ITALIAN[key]: keys[key] for key in _ITALIAN if key in keys} | keys


def _limits(package: Package, keys: Settings, *, are_needed: bool) -> Limits:
    time, memory, usual = keys.get("time_limit"), keys.get("memory_limit"), Limits()
    lacking = [key for key in ("time_limit", "memory_limit") if key not in keys]
    if lacking and are_needed:
        message = f"{SETTINGS} has no {' and no '.join(lacking)}, so harness's default applies"
        package.note("no-limit", message)
    return Limits(
        milliseconds(time) if time else usual.time_ms,
        mebibytes(memory) if memory else usual.memory_bytes,
    )


def _refuse_other_types(package: Package, keys: Settings) -> None:
    for key in _OUTPUT_ONLY:
        if text_of(keys.get(key)):
            unsupported("a task with output-only tests", keys[key].key_place)
    known = ["Batch", "Communication"] + ["OutputOnly"] * ("output_only" in keys)
    if (node := keys.get("task_type")) and node.as_text() not in known:
        unsupported(f"the task type {excerpt(node.as_text())}", node.key_place)
    for kind, names in (
        ("a two-steps task", ["sol/manager"]),
        ("an interactive task with a controller", ["check/controller", "cor/controller"]),
        ("a task for Terry", ["managers/generator"]),
    ):
        for path in programs.called(package, *names):
            unsupported(kind, package.place(path))


def _manager(package: Package, keys: Settings) -> Command | None:
    """The manager of a communication task."""
    found = programs.called(package, "check/manager", "cor/manager")
    if not found:
        if text_of(keys.get("task_type")) == "Communication":
            keys["task_type"].fail("there is no check/manager")
        return None
    processes = keys["num_processes"].as_integer() if "num_processes" in keys else 1
    if not 1 <= processes <= MAX_PROCESSES:
        keys["num_processes"].fail(f"a solution may run as 1 to {MAX_PROCESSES} processes")
    way = "fifo_io" if programs.called(package, "sol/stub") else "std_io"
    if node := keys.get("user_io"):
        way = node.as_choice(("std_io", "fifo_io"), "way to talk")
    return replace(programs.tool(package, found), processes=processes, opens_fifos=way == "fifo_io")
