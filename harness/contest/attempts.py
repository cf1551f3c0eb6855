"""Makes programs of the files that students handed in, and lists those that fit no problem."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.downloads import Download
from harness.contest.layouts import Placed, place_files
from harness.contest.names import ProblemNames
from harness.contest.outputs import sets_of_outputs, with_outputs
from harness.judging.jury import Jury
from harness.judging.submissions import Entry
from harness.languages import HEADER_EXTENSIONS, Language, language_of
from harness.languages.ownership import Ownership
from harness.languages.programs import MOST_SOURCE_BYTES, is_plain_file_in, reached, read_source
from harness.model.errors import ConfigError
from harness.model.events import Notice
from harness.model.standings import Unmatched
from harness.model.text import some_of
from harness.problem.files import natural_order
from harness.session.handed_outputs import outputs_entry
from harness.session.session import Building, Session
from harness.session.sources import entry_for
from harness.store import Store, key_of

_CANVAS_ATTEMPT = re.compile(r"-\d+(?=\.\w+$)")


class HandedIn(Struct, frozen=True):
    """A student's program for the problem `label`."""

    student: str
    label: str
    entry: Entry

    @property
    def order(self) -> tuple[list[tuple[int, str]], str]:
        """By name, where `add.py` comes before `add-2.py`, and that before `add-10.py`."""
        stem, suffix = os.path.splitext(unicodedata.normalize("NFC", self.entry.source))
        return natural_order(stem), suffix


class Roster(Struct):
    """The students and their programs.

    `passed_over` are the other files. The `parts` among them are built into some program.
    """

    students: set[str] = set()
    programs: list[HandedIn] = []
    unmatched: list[Unmatched] = []
    passed_over: list[str] = []
    parts: set[str] = set()

    def refuse(self, one: Placed, reason: str) -> None:
        self.unmatched.append(Unmatched(one.file.source, reason, one.student))

    def last_programs(self) -> list[HandedIn]:
        """Each student's last attempt at each problem."""
        return list({(one.student, one.label): one for one in self.programs}.values())


def read_roster(
    session: Session, downloads: Sequence[Download], names: ProblemNames, juries: Mapping[str, Jury]
) -> Roster:
    """`juries` are the problems', by label. The programs come in the order of their names."""
    for_outputs = {label: jury for label, jury in juries.items() if jury.task_type.takes_outputs}
    placed, students = place_files(
        [with_outputs(one, names, for_outputs) for one in downloads], names
    )
    roster = Roster(students)
    sets, placed = sets_of_outputs(placed, names, juries)
    for own in sets:
        entry = outputs_entry(juries[own.label], own.source, own.files, own.home, session.listener)
        roster.programs.append(HandedIn(own.student, own.label, entry))
    groups: dict[tuple[str, Path], list[Placed]] = {}
    for one in placed:
        if one.file.fault:
            roster.refuse(one, one.file.fault)
        elif one.student and one.student in students:
            groups.setdefault((one.student, one.home or one.file.path.parent), []).append(one)
        elif one.file.is_source:
            roster.refuse(one, "it lies in no student's or problem's folder")
        else:
            roster.passed_over.append(one.file.source)
    if not (roster.students or roster.unmatched):
        raise ConfigError(f"there is no source in {some_of([one.name for one in downloads])}")
    spare: list[tuple[Placed, HandedIn | None]] = []
    for group in groups.values():
        if files := _own_files(group, session.store, roster):
            spare += _add_programs(files, juries, session.languages, roster)
    taken = {(one.student, one.label) for one in roster.programs}
    for one, program in spare:
        if not program or (program.student, program.label) in taken:
            roster.passed_over.append(one.file.source)
        elif program.entry.launch or one.file.is_source:
            roster.programs.append(program)
        else:
            roster.refuse(one, f"it is not a program, and there is none for {program.label}")
    roster.programs.sort(key=lambda one: one.order)
    roster.unmatched.sort(key=lambda one: natural_order(one.source))
    unused = (name for name in roster.passed_over if name not in roster.parts)
    if others := [name for name in unused if not name.endswith(HEADER_EXTENSIONS)]:
        session.listener(Notice(f"passed over what is not a program: {some_of(others)}"))
    return roster


class _OwnFiles(Struct, frozen=True):
    """Files by their real paths, in a `folder` that holds no other student's."""

    student: str
    folder: Path
    placed: dict[Path, Placed]


def _own_files(group: Sequence[Placed], store: Store, roster: Roster) -> _OwnFiles | None:
    """Files that lie among classmates' are copied into the cache, under their own names."""
    student, home = group[0].student or "", group[0].home
    folder = Path(os.path.realpath(home or group[0].file.path.parent))
    placed: dict[Path, Placed] = {}
    contents: dict[str, tuple[bytes, Placed]] = {}
    for one in group:
        path = one.file.path
        if not Path(os.path.realpath(path)).is_relative_to(folder) or (
            not home and path.is_symlink()
        ):
            roster.refuse(one, "it is a link to a file that is not this student's")
        elif home:
            placed[folder / path.relative_to(home)] = one
        else:
            first_name = _CANVAS_ATTEMPT.sub("", one.own_name) if one.number else one.own_name
            free = (name for name in (first_name, one.own_name) if name not in contents)
            name = next((name for name in free if not name.startswith(".")), path.name)
            try:
                contents[name] = read_source(path, MOST_SOURCE_BYTES), one
            except ConfigError as error:
                roster.refuse(one, error.message)
    if contents:

        def fill(to: Path) -> None:
            for name, (content, _) in contents.items():
                (to / name).write_bytes(content)

        digests = {name: store.add_bytes(content) for name, (content, _) in contents.items()}
        folder = store.folder(key_of("student", digests), fill).resolve()
        placed = {folder / name: one for name, (_, one) in contents.items()}
    return _OwnFiles(student, folder, placed) if placed else None


def _add_programs(
    files: _OwnFiles, juries: Mapping[str, Jury], languages: Sequence[Language], roster: Roster
) -> list[tuple[Placed, HandedIn | None]]:
    """Adds one folder's programs to the roster, and returns the files that seem to be none.

    Such a file, like `add.txt` or a source with no `main`, comes with the attempt that it is if
    the student has no other for its problem.
    """
    kinds = {
        path: _language(path, languages) if one.file.is_source or one.file.is_built else None
        for path, one in files.placed.items()
        if not one.file.is_litter
    }

    @cache
    def ownership(has_graders: bool) -> Ownership:
        return Ownership(kinds, {files.folder.parent}, has_graders=has_graders)

    def program(path: Path, label: str) -> HandedIn:
        jury = juries[label]
        given = ownership(bool(jury.problem.graders)).programs.get(path, ())
        own = {file for file in given if file.is_relative_to(files.folder)} | named.get(path, set())
        entry = entry_for(jury, files.placed[path].file.source, path, Building(), own)
        if entry.refusal:  # `grade` has no such option.
            message = entry.refusal.message.removesuffix(" (--language names one)")
            entry = replace(entry, refusal=replace(entry.refusal, message=message))
        return HandedIn(files.student, label, entry)

    named = {
        path: _named_files(path, language, files.folder)
        for path, language in kinds.items()
        if language and files.placed[path].labels
    }
    helpers = set().union(*named.values())
    owners = [ownership(bool(jury.problem.graders)) for jury in juries.values()]
    used = helpers.union(*(parts for owner in owners for parts in owner.programs.values()))
    roster.parts |= {
        one.file.source for path, one in files.placed.items() if path in used and one.file.is_source
    }
    spare: list[tuple[Placed, HandedIn | None]] = []
    for path, one in files.placed.items():
        if path in helpers and not one.labels:
            continue
        label = next(iter(one.labels)) if len(one.labels) == 1 else None
        deciding = [ownership(bool(juries[label].problem.graders))] if label else owners
        is_program = all(path in owner.programs for owner in deciding)
        is_stray = path not in used and (not kinds.get(path) or not label)
        if not (one.file.is_source and (is_program or is_stray)):
            is_named = label and path in kinds
            if is_named or path not in used:
                spare.append((one, program(path, label) if label and is_named else None))
        elif label:
            roster.programs.append(program(path, label))
        elif one.labels:
            labels = ", ".join(label for label in juries if label in one.labels)
            roster.refuse(one, f"it names several problems: {labels}")
        else:
            roster.refuse(one, "it names no problem")
    return spare


def _named_files(source: Path, language: Language, folder: Path) -> set[Path]:
    """What a source includes or imports from its student's folder, be it a program or not."""
    with suppress(ConfigError):  # The source's own row will have the error.
        return set(reached(source, language, partial(is_plain_file_in, folder), None)) - {source}
    return set()


def _language(path: Path, languages: Sequence[Language]) -> Language | None:
    with suppress(ConfigError):
        return language_of(path, languages)
    return None
