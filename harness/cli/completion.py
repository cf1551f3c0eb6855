"""What the shell offers on Tab. It reads as little as it can, and never fails."""

from __future__ import annotations

import glob
from collections.abc import Callable, Iterable
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from harness.model.errors import HarnessError
from harness.portable.comparisons import METHODS
from harness.problem.workspace import CONFIG_SUFFIXES, known_configs
from harness.problem.yaml_parser import read_document
from harness.session.lookup import known_languages


def completes(kind: str) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """For `shell_complete`: offers a problem, a subtask, a language, a checker or a file."""
    return lambda context, _, typed: _offers(kind, context, typed)


def _offers(kind: str, context: click.Context, typed: str) -> list[CompletionItem]:
    if kind == "words":  # [PROBLEM] SOURCE ...
        kind = "file" if context.params.get("words") else "problem"
    if kind == "file":
        return [CompletionItem(typed, type=kind)]
    try:
        names = [name for name in _names(kind, context) if name.startswith(typed)]
    except (HarnessError, OSError):
        names = []
    items = [CompletionItem(name) for name in names if name.isprintable()]
    if kind not in ("problem", "checker"):
        return items
    # Bash turns to its own list of files only if no name fits, so a name must not hide a file.
    files = sorted({*glob.glob(glob.escape(typed) + "*")} - {*names}) if items and typed else []
    items += [CompletionItem(file) for file in files if file.isprintable()]
    return [CompletionItem(typed, type="file"), *items]


def _names(kind: str, context: click.Context) -> Iterable[str]:
    if kind == "problem":
        return known_configs()
    if kind == "subtask":
        return dict.fromkeys(name for config in _configs(context) for name in _subtasks(config))
    if kind == "translation":
        return dict.fromkeys(name for config in _configs(context) for name in _translations(config))
    if kind == "checker":
        return METHODS
    return [language.name for language in known_languages()]


def _configs(context: click.Context) -> list[Path]:
    """The configs that the line names so far. Before an option's value, none has been assigned."""
    words = [*context.args]
    for key in ("problem", "problems", "words"):
        value = context.params.get(key)
        words += value if isinstance(value, tuple) else [value] if isinstance(value, str) else []
    known = known_configs()
    return [
        known.get(word, Path(word).absolute())
        for word in words
        if word in known or word.lower().endswith(CONFIG_SUFFIXES)
    ]


def _translations(config: Path) -> list[str]:
    return list(read_document(config).as_map(required=("statement",))["statement"].as_map())


def _subtasks(config: Path) -> list[str]:
    listed = read_document(config).as_map(required=("subtasks",))["subtasks"].as_list()
    return [item.as_map(required=("name",))["name"].as_text() for item in listed]
