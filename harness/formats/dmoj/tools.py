"""A DMOJ problem's checkers, interactor and generator."""

from __future__ import annotations

import ast
import dataclasses
import json
import re
import shlex
import warnings
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import yaml
from msgspec.structs import replace

from harness.checking.protocols import DMOJ_COMPARISONS
from harness.formats.dmoj.settings import Files, below, is_set
from harness.formats.package import Package, entries, text_of, unsupported
from harness.formats.programs import (
    MOST_SOURCE_BYTES,
    PYTHON_2,
    c_standard,
    language_for,
    linked_among,
)
from harness.languages import HEADER_EXTENSIONS
from harness.model.checkers import Arithmetic, Comparison, Points, Protocol, Spacing
from harness.model.errors import ConfigError, Place
from harness.model.text import excerpt
from harness.problem.assembly import Assembly
from harness.problem.definition import Command, Variant
from harness.problem.document import Node, Settings
from harness.problem.schema import BRIDGED_TYPES

_LANGUAGES = {
    r"CPP\d*|CLANGX|CLPP\d*": "cpp",
    r"C\d*|CLANG": "c",
    "PY3": "python",
    "PYPY3": "pypy",
    "PY2|PYPY": PYTHON_2,
    r"JAVA\d*": "java",
    "KOTLIN": "kotlin",
    "MONOCS": "csharp",
    "PAS": "pascal",
    "V8JS|NODEJS": "javascript",
}
# For the languages whose names have no standard, and for a source without a language.
_STANDARDS = {"C": "c99", "CLANG": "c11", "CLANGX": "c++11", "JAVA8": "8"}
_USUAL_STANDARDS = {"cpp": "c++20", "c": "c11"}
_FLOAT_MODES = {"floats": "default", "floatsabs": "absolute", "floatsrel": "relative"}
_SANDBOXED_CHECKERS = ("easy", "rstripped", "sorted", "unordered", "linecount", "linematches")
_UNKNOWN_FACTS = ("submission_source", "submission_language", "execution_time")
_GRADING_METHODS = (
    *("grade", "check_result", "populate_result"),
    *("_generate_binary", "_launch_process", "_interact_with_process"),
)


def read_checker(
    package: Package, settings: Settings, facts: dict[str, int]
) -> Comparison | Command:
    """A case's checker. `facts` are its position and its batch, for a checker that asks."""
    node = settings.get("checker")
    options: Settings = {}
    if node and isinstance(node.value, dict):
        options = entries(entries(node).get("args"))
        node = node.as_map(required=["name"])["name"]
    name = text_of(node) or "standard"
    if node is None or name == "standard":
        return Comparison(spacing=Spacing.ROWS)
    if name == "identical":
        return Comparison(spacing=Spacing.EXACT)
    if name in _FLOAT_MODES:
        return _floats(name, options)
    if name == "bridged":
        return _bridged(package, options, node.place, settings, is_interactor=False)
    keywords = {key: _plain(value) for key, value in options.items()}
    if name in _SANDBOXED_CHECKERS:
        command = _function(DMOJ_COMPARISONS, settings, keywords | {"comparison": name})
        return replace(command, rules_failed_runs=name == "linecount")
    if "." not in name:
        unsupported(f"the checker '{excerpt(name)}'", node.place)
    path = package.file(name, node.place)
    words = _words_of(package, path)
    keywords |= {key: value for key, value in facts.items() if key in words}
    return replace(_function(path, settings, keywords), rules_failed_runs="run_on_error" in words)


def read_interactor(package: Package, settings: Settings, facts: dict[str, int]) -> Command | None:
    if node := settings.get("custom_judge"):
        path = _file_of(package, node)
        words = _words_of(package, path)
        if not {"InteractiveGrader", "interact"} <= words or words.intersection(_GRADING_METHODS):
            unsupported("a `custom_judge` that is more than an InteractiveGrader", node.place)
        own = {key: _plain(value) for key, value in settings.items() if key in words}
        own.pop("test_cases", None)
        known = facts if {"position", "batch"} & words else {}
        return _function(path, settings, {"config": own, **known})
    if node := settings.get("interactive"):
        return _bridged(package, below({}, node), node.place, settings, is_interactor=True)
    return None


def exported_tools(package: Package, case: Settings) -> Variant | None:
    """The multi-pass `custom_judge` that `export` writes. It also runs as a Kattis validator."""
    if not case.keys() >= {"custom_judge", "passes"}:
        return None
    path = _file_of(package, case["custom_judge"])
    if not (words := _words_of(package, path)) >= {"for_dmoj", "with_passes"}:
        return None
    full = 10**9  # Its score has nine decimals, and a share needs all of a float's.
    flags = [f"points={full}", f"args={text_of(case.get('subtask'))}"]
    flags += ["whole"] * is_set(case, "whole")
    tool = Command(path, tuple(flags), Protocol.KATTIS, Fraction(full))
    return Variant(None, tool) if "InteractiveGrader" in words else Variant(tool)


def _file_of(package: Package, node: Node) -> Path:
    return package.file(text_of(node), node.place)


def read_generator(files: Files, settings: Settings) -> Command:
    """The program that prints a case's input, and its answer to stderr."""
    node = settings["generator"]
    options = below({}, node) if isinstance(node.value, dict) else {"source": node}
    source = options.get("source") or node.fail("the key 'source' is missing")
    path = _program(files.package, source, options.get("language"), options.get("flags"))
    arguments = _texts(settings.get("generator_args")) or _texts(options.get("args"))
    stdin = files.find(settings["generator_in"]) if "generator_in" in settings else None
    return Command(path, arguments, stdin=stdin, prints_answer="out" not in settings)


def points_of(settings: Settings) -> Fraction:
    """As a simple fraction, so that three cases of 23.333333333333332 are worth 70."""
    points = Fraction(settings["points"].as_number() if "points" in settings else 1)
    return points.limit_denominator(10**6)


def _floats(name: str, options: Settings) -> Comparison:
    precision = options["precision"].as_integer() if "precision" in options else 6
    mode = _FLOAT_MODES[name]
    if name == "floats" and "error_mode" in options:
        mode = options["error_mode"].as_choice(_FLOAT_MODES.values(), "mode")
    tolerance = Decimal(10) ** -min(precision, 400)
    kinds = [mode] if mode in ("absolute", "relative") else ["absolute", "relative"]
    return Comparison(
        "floats",
        options=tuple((kind, str(tolerance)) for kind in kinds),
        spacing=Spacing.FILLED_LINES,
        arithmetic=Arithmetic.DMOJ,
    )


def _function(path: Path, settings: Settings, keywords: dict[str, object]) -> Command:
    if is_set(settings, "binary_data"):
        keywords = keywords | {"binary_data": True}
    return Command(
        path, (), Protocol.DMOJ, points_of(settings), Points.OPEN, keywords=json.dumps(keywords)
    )


def _bridged(
    package: Package, options: Settings, place: Place, case: Settings, *, is_interactor: bool
) -> Command:
    if "files" not in options:
        raise ConfigError("the key 'files' is missing", place)
    path = _program(package, options["files"], options.get("lang"), options.get("flags"))
    if is_interactor and is_set(options, "unbuffered", default=True):
        package.programs[path] = replace(package.programs[path], is_unbuffered=True)
    kind = text_of(options.get("type")) or "default"
    if kind not in BRIDGED_TYPES:
        unsupported(f"a bridged program of the type '{excerpt(kind)}'", options["type"].place)
    layout: tuple[str, ...] | None = None
    if is_interactor and kind != "testlib":
        layout = ("{input}", "{answer}")
    if written := options.get("args_format_string"):
        words = Node(text_of(written), written.place).as_parsed(shlex.split, "arguments")
        layout = tuple(re.sub(r"\{(input|output|answer)_file\}", r"{\1}", word) for word in words)
    is_percent = is_set(options, "treat_checker_points_as_percentage")
    full_score = Fraction(100) if is_percent else points_of(case)
    return Command(path, (), BRIDGED_TYPES[kind], full_score, Points.BOUNDED, layout)


def _program(package: Package, names: Node, code: Node | None, flags: Node | None) -> Path:
    paths = [package.file(text_of(item), item.place) for item in names.as_list()]
    sources = [path for path in paths if path.suffix not in HEADER_EXTENSIONS]
    if not sources:
        names.fail("expected the program's source")
    main, written = sources[0], text_of(code)
    name = next((_LANGUAGES[key] for key in _LANGUAGES if re.fullmatch(key, written)), written)
    language = language_for(package, main, name or None)
    others = {path.name: path for path in paths if path != main}
    package.programs[main] = Assembly(
        language.name,
        tuple(others.items()),
        linked_among(list(others), language),
        _texts(flags) if language.family in ("c", "cpp") else (),
        standard=_standard(written) if written else _USUAL_STANDARDS.get(language.family, ""),
    )
    return main


def _standard(code: str) -> str:
    """The standard that a language such as `CPP11` stands for, if it stands for one."""
    if match := re.fullmatch(r"C(L?PP)?(\d\d)", code):
        return c_standard("c", f"++{match[2]}" if match[1] else match[2])
    return _STANDARDS.get(code, "")


def _texts(node: Node | None) -> tuple[str, ...]:
    return tuple(map(text_of, node.as_list())) if node else ()


def _plain(node: Node) -> object:
    """The value as YAML types it, which is how a checker expects its `args`."""
    if isinstance(node.value, dict):
        return {key: _plain(item) for key, item in node.value.items()}
    if isinstance(node.value, list):
        return [_plain(item) for item in node.value]
    if node.style or not re.fullmatch(r"[\w.+~-]{0,100}", node.value):
        return node.value
    try:
        typed = yaml.safe_load(node.value)
    except (yaml.YAMLError, ValueError):
        return node.value
    return typed if isinstance(typed, bool | int | float | None) else node.value


def _words_of(package: Package, path: Path) -> frozenset[str]:
    """The names that a Python file uses. One that needs what we cannot give it is refused."""
    try:
        words = _words_in(package.read(path, MOST_SOURCE_BYTES))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        place = dataclasses.replace(package.place(path), line=getattr(error, "lineno", None))
        raise ConfigError("this is not Python 3 source", place) from None
    for fact in _UNKNOWN_FACTS:
        if fact in words:
            unsupported(f"a checker that reads `{fact}`", package.place(path))
    return words


@lru_cache(8)
def _words_in(source: bytes) -> frozenset[str]:
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    words = {node.id for node in nodes if isinstance(node, ast.Name)}
    words |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    words |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.alias)}
    return frozenset(words | {str(node.value) for node in nodes if isinstance(node, ast.Constant)})
