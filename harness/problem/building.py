"""Reads a config's `build`: how sources are built, by language or by file."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.languages import Language, named
from harness.languages.families.executable import SCRIPTS
from harness.model.errors import suggestion
from harness.problem.assembly import (
    CHECKTESTDATA,
    Assembling,
    Assembly,
    LanguageChoice,
    checktestdata_assembly,
)
from harness.problem.command_lines import split_command
from harness.problem.document import Node, Settings
from harness.problem.files import files_below
from harness.problem.schema import BUILD_OF_FILE, BUILD_OF_LANGUAGE

ONLINE_JUDGE, ONLY = "online_judge", "only"


def read_build(
    node: Node | None, root: Path, languages: Collection[str], tools: Iterable[Path]
) -> Assembling:
    """`tools` are the problem's programs, of which Checktestdata scripts need no entry."""
    programs = {one: checktestdata_assembly(one) for one in tools if one.suffix == CHECKTESTDATA}
    additions, choices, online_judge, allowed = {}, {}, True, []
    for key, entry in (node.as_map() if node else {}).items():
        if key == ONLINE_JUDGE:
            online_judge = entry.as_flag()
        elif key == ONLY:
            allowed = [item.as_choice(languages, "language") for item in entry.as_list()]
        elif key in languages:
            keys = entry.as_section(BUILD_OF_LANGUAGE)
            own = _assembly(keys, root, None, languages)
            choices[key] = LanguageChoice(own.language, own.standard)
            if (own := replace(own, language=None, standard="")) != Assembly():
                additions[key] = own
        elif not any(mark in key for mark in "./") and not os.path.isfile(root / key):
            entry.fail_at_key(f"unknown language '{key}'{suggestion(key, languages)}")
        else:
            path = entry.file_named(key, root, entry.key_place)
            known = [*languages, SCRIPTS.name]
            programs[path] = _assembly(entry.as_section(BUILD_OF_FILE), root, path, known)
    return Assembling(
        programs, additions, tuple(allowed), choices=choices, online_judge=online_judge
    )


def _assembly(
    keys: Settings, root: Path, source: Path | None, languages: Collection[str]
) -> Assembly:
    language = keys["language"].as_choice(languages, "language") if "language" in keys else None
    if source and language == SCRIPTS.name:
        every = files_below(source.parent)
        keys["language"].looked_for.extend(every)
        return Assembly(files=names_beside(every, source), is_scripted=True)
    beside, linked = (
        [item.as_file(root) for item in keys[key].as_list()] if key in keys else []
        for key in ("files", "linked")
    )
    files = names_beside([*beside, *linked], source)
    return Assembly(
        language,
        files,
        tuple(name for name, path in files if path in linked),
        tuple(keys["flags"].as_parsed(split_command, "flags")) if "flags" in keys else (),
        keys["prelude"].as_text() + "\n" if "prelude" in keys else "",
        is_unbuffered="unbuffered" in keys and keys["unbuffered"].as_flag(),
        standard=keys["standard"].as_text() if "standard" in keys else "",
    )


def names_beside(paths: Sequence[Path], source: Path | None) -> tuple[tuple[str, Path], ...]:
    """Each file with its name in a build: its path from the folder that they and `source` share."""
    if not paths:
        return ()
    start = source.parent if source else Path(os.path.commonpath([one.parent for one in paths]))
    return tuple(
        (str(one.relative_to(start)) if one.is_relative_to(start) else one.name, one)
        for one in paths
    )


def with_choices(rules: Assembling, languages: Sequence[Language]) -> Assembling:
    """The rules with their `judge_languages`, where a config has set any of these up."""
    chosen = {one.name: one for one in languages}
    for name, choice in rules.choices.items():
        if choice.standard:
            chosen[name] = replace(chosen[name], standard=choice.standard)
    for name, choice in rules.choices.items():
        if choice.language:  # The first language that has an extension gets its files.
            own = chosen.pop(choice.language)
            extensions = (*own.extensions, *named(name, languages).extensions)
            chosen = {own.name: replace(own, extensions=extensions), **chosen}
    every = [x if rules.online_judge else replace(x, online_judge=False) for x in chosen.values()]
    return rules if every == [*languages] else replace(rules, judge_languages=tuple(every))
