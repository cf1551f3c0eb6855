"""Reads the config keys that name a checker, a validator or an interactor."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path

from msgspec.structs import replace

from harness.model.checkers import Arithmetic, Comparison, Points, Protocol, Spacing
from harness.model.errors import Place
from harness.portable.comparisons import METHODS
from harness.problem.command_lines import INTERPRETER, split_command
from harness.problem.definition import MAX_PROCESSES, Command, PythonFile
from harness.problem.document import Node
from harness.problem.outline import outline_of
from harness.problem.schema import BRIDGED_TYPES, COMPARISON, JUDGES, PROGRAMS, PROTOCOLS, SCORES
from harness.problem.yaml_parser import parse_document


def checker_option(text: str) -> Node:
    """The value of `--checker`, for `read_checker`."""
    is_map = text.lstrip().startswith("{")
    return parse_document(os.fsencode(text), "") if is_map else Node(text, Place())


def read_checker(node: Node, root: Path) -> Comparison | PythonFile | Command:
    """A built-in checker by name or with options, a Python file, or a program."""
    if isinstance(node.value, dict) and "run" not in node.value:
        node.as_map([*COMPARISON["properties"], "run"])  # A misspelt `run` gets its suggestion.
        entries = node.as_section(COMPARISON)
        return _comparison(entries["use"].as_choice(METHODS, "checker"), entries)
    if isinstance(node.value, str) and not any(mark in node.value for mark in "./"):
        return Comparison(node.as_choice(METHODS, "checker"))
    return read_tool(node, root, "check")


def _comparison(name: str, entries: dict[str, Node]) -> Comparison:
    options = {}
    for key, node in entries.items():
        if kind := METHODS[name].options.get(key):
            value = node.as_choice(kind, "value") if isinstance(kind, tuple) else node.as_number()
            options[key] = str(value)
        elif owners := [other for other, method in METHODS.items() if key in method.options]:
            node.fail_at_key(f"'{key}' is an option of {' and '.join(owners)}, not of {name}")
    ignore_case = "ignore_case" in entries and entries["ignore_case"].as_flag()
    like, spacing = entries.get("like"), entries.get("spacing")
    arithmetic = like.as_choice(JUDGES, "judge") if like else Arithmetic.EXACT
    return Comparison(
        name,
        ignore_case,
        tuple(sorted(options.items())),
        spacing.as_choice(list(Spacing), "spacing") if spacing else None,
        is_bytewise=arithmetic in (Arithmetic.KATTIS, Arithmetic.DOMJUDGE),
        arithmetic=arithmetic,
    )


def read_validators(node: Node | None, root: Path) -> tuple[PythonFile | Command, ...]:
    """One validator, or a list of them."""
    items = [] if node is None else node.value if isinstance(node.value, list) else [node]
    return tuple(read_tool(item, root, "validate") for item in items)


def read_tool(node: Node, root: Path, function: str) -> PythonFile | Command:
    """A Python file that defines `function`, or a program that does its job."""
    if isinstance(node.value, dict):
        entries = node.as_section(PROGRAMS[function])
        path, arguments = read_command(entries["run"], root)
        protocol = entries["protocol"].as_choice(PROTOCOLS[function], "protocol")
        if "type" in entries:
            if protocol is not Protocol.DMOJ:
                entries["type"].fail_at_key("only the dmoj protocol has types")
            protocol = BRIDGED_TYPES[entries["type"].as_choice(BRIDGED_TYPES, "type")]
        elif protocol is Protocol.DMOJ and function == "interact":
            protocol = protocol if path.suffix == ".py" else Protocol.DMOJ_TESTLIB
        elif protocol is Protocol.DMOJ and not _is_dmoj_function(path, entries["run"].as_text()):
            protocol = Protocol.DMOJ_TESTLIB
        elif protocol is Protocol.DMOJ and arguments:
            entries["run"].fail("a function takes no arguments; give it a subtask's `args`")
        command = _with_scoring(Command(path, arguments, protocol), entries)
        if entries.keys() & {"processes", "fifos"}:
            return _as_manager(command, entries)
        if function == "interact" and "type" in entries and entries["type"].value != "testlib":
            return replace(command, layout=("{input}", "{answer}"))
        return command
    path, name = node.as_file(root), node.as_text()
    if path.suffix != ".py" or not outline_of(path, name).may_define(function):
        node.fail(
            f"'{name}' is not a Python file with a function `{function}`; "
            f"for a program, write {{run: {name}, protocol: testlib}}"
        )
    return PythonFile(path)


def _with_scoring(command: Command, entries: dict[str, Node]) -> Command:
    if node := entries.get("scores"):
        if command.protocol is Protocol.CMS:
            node.fail_at_key("a program of the cms protocol always gives a share")
        command = replace(command, points=node.as_choice(SCORES, "kind of scores"))
    if node := entries.get("full_score"):
        # DMOJ gives its programs the points of a test that has none.
        may_be_zero = command.protocol.startswith("dmoj") and command.points is not Points.SHARE
        full_score = node.as_fraction()
        if not (full_score or may_be_zero):
            node.fail("must be more than 0")
        command = replace(command, full_score=full_score)
    if node := entries.get("keywords"):
        if command.protocol is not Protocol.DMOJ:
            node.fail_at_key("only a function of the dmoj protocol takes keywords")
        command = replace(command, keywords=node.as_parsed(_json_object, "JSON in quotes"))
    return command


def _as_manager(command: Command, entries: dict[str, Node]) -> Command:
    if command.protocol is not Protocol.CMS:
        entries["protocol"].fail("`processes` and `fifos` are for the cms protocol")
    processes = entries["processes"].as_integer() if "processes" in entries else 1
    if not 1 <= processes <= MAX_PROCESSES:
        entries["processes"].fail(f"a solution may run as 1 to {MAX_PROCESSES} processes")
    opens_fifos = "fifos" in entries and entries["fifos"].as_flag()
    return replace(command, processes=processes, opens_fifos=opens_fifos)


def _json_object(text: str) -> str:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), dict):
            return text
    raise ValueError("""expected a JSON object in quotes, such as '{"digits": 3}'""")


def _is_dmoj_function(path: Path, shown: str) -> bool:
    """Whether DMOJ would call the file's `check`, and not run it as a bridged program."""
    if path.suffix != ".py" or not (outline := outline_of(path, shown)).may_define("check"):
        return False
    # Run as a program, a file that only defines its `check` would accept every output.
    takes_any_keyword = "check" in outline.functions and outline.names["check"].allowed is None
    return takes_any_keyword or b"argv" not in path.read_bytes()


def read_command(node: Node, root: Path) -> tuple[Path, tuple[str, ...]]:
    """A program's file and its arguments, split as a shell would but never run by one."""
    text = node.as_text("a program and its arguments")
    node.looked_for.append(root / text)
    words = [text] if os.path.isfile(root / text) else node.as_parsed(split_command, "a command")
    if "\0" in text:
        node.fail("a command cannot hold a NUL character")
    if INTERPRETER.fullmatch(words[0]):
        node.fail(f"leave out '{words[0]}': name the source file, and its language is known")
    return node.file_named(words[0], root), tuple(words[1:])
