"""Finds the submissions to an output-only problem among the folders, zips and files named."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from harness.formats.archive import extracted, is_zip, unwrapped
from harness.judging.jury import Jury
from harness.judging.outputs import is_input
from harness.judging.submissions import Entry
from harness.model.errors import ConfigError, Place
from harness.model.events import Listener, Notice
from harness.model.text import some_of
from harness.model.verdicts import Check, Verdict
from harness.problem.files import files_below, natural_order


def output_entries(
    jury: Jury, words: Sequence[str], listener: Listener
) -> tuple[list[Entry], list[str]]:
    """An entry for each set of outputs among a user's words, and the words that name programs.

    Outputs that are named one by one are a single submission. A folder or zip with no output of
    its own stands for the folders and zips in it.
    """
    if not jury.task_type.takes_outputs:
        return [], list(words)
    entries: list[Entry] = []
    loose, others = {}, []
    for word in words:
        path = Path(os.path.abspath(word))
        if os.path.isdir(path) or is_zip(path):
            found = _entries_in(jury, word, path, listener)
            entries += found
            others += [] if found else [word]
        elif os.path.isfile(path) and not _is_program(jury, path):
            loose[path] = word
        else:
            others.append(word)
    if loose:
        top = Path(os.path.commonpath([path.parent for path in loose]))
        name = next(iter(loose.values())) if len(loose) == 1 else os.path.relpath(top)
        files = {PurePath(top.name, path.relative_to(top)): path.resolve() for path in loose}
        entries.append(outputs_entry(jury, name, files, Path(top.anchor), listener))
    return entries, others


def outputs_entry(
    jury: Jury, name: str, files: Mapping[PurePath, Path], home: Path, listener: Listener
) -> Entry:
    """One submission's files, by their names in it. None may be a link out of its `home`."""
    real = home.resolve()
    own = {file: path for file, path in files.items() if path.resolve().is_relative_to(real)}
    own = {file: path for file, path in own.items() if path.is_file()}
    try:
        launch, used = jury.outputs(own)
    except ConfigError as error:
        return Entry(name, None, Check(Verdict.SKIPPED, message=error.message))
    if strays := [str(file) for file in files if file not in used and not is_input(file)]:
        listener(Notice(f"{name}: passed over what is no test's output: {some_of(strays)}"))
    return Entry(name, launch)


def _entries_in(
    jury: Jury, name: str, path: Path, listener: Listener, *, is_member: bool = False
) -> list[Entry]:
    """The submissions in a folder or zip. There is none in one that holds only programs."""
    try:
        top = extracted(path, jury.store, Place(), of_sources=True) if is_zip(path) else path
        files: dict[PurePath, Path] = {x.relative_to(top): x for x in files_below(top, [])}
    except ConfigError as error:
        return [Entry(name, None, Check(Verdict.SKIPPED, message=error.message))]
    names, inner = jury.output_names, unwrapped(top)
    outputs = [files[file] for file in files if names.is_output(file)]
    holders = {inner / one.relative_to(inner).parts[0] for one in outputs}
    is_one = any(one in outputs or names.is_test_folder(one.name) for one in holders)
    members = {inner / one.relative_to(inner).parts[0] for one in files.values()}
    zips = set(filter(is_zip, members))
    if not (is_member or is_one) and (zips or len(holders) > 1):
        chosen = sorted(
            zips.union(filter(os.path.isdir, members)), key=lambda x: natural_order(x.name)
        )
        shown = {str(name / one.relative_to(top)): one for one in chosen}
        return [
            x for one in shown for x in _entries_in(jury, one, shown[one], listener, is_member=True)
        ]
    if outputs or is_member or not any(_is_program(jury, file) for file in files.values()):
        return [outputs_entry(jury, name, files, top, listener)]
    return []


def _is_program(jury: Jury, path: Path) -> bool:
    try:
        return jury.language(path).is_source or not jury.output_names.is_output(path)
    except ConfigError:
        return False
