"""Gathers the outputs that a class has handed in for output-only problems, a set an attempt."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.downloads import Download, File
from harness.contest.layouts import Placed, as_handed_in
from harness.contest.names import ProblemNames
from harness.judging.jury import Jury


class OutputSet(Struct, frozen=True):
    """A student's attempt at the problem `label`. `home` holds its `files`."""

    student: str
    label: str
    source: str
    files: dict[PurePath, Path]
    home: Path


def with_outputs(download: Download, names: ProblemNames, juries: Mapping[str, Jury]) -> Download:
    """The download, with the files marked that may be outputs for one of these problems.

    A misnamed `.out` is marked too, so that its student hears of it.
    """

    def is_output(file: File) -> bool:
        name, own = PurePath(file.parts[-1]), PurePath(as_handed_in(file.parts[-1]))
        is_marked = name.suffix.lower() == ".out" and own.stem != "a"
        return any(
            is_marked or jury.output_names.is_output(_without_label(one, label, names))
            for label, jury in juries.items()
            for one in {name, own}
        )

    files = (replace(file, is_output=is_output(file)) for file in download.files)
    return replace(download, files=tuple(files))


def _without_label(file: PurePath, label: str, names: ProblemNames) -> PurePath:
    """`A_1.out` as `1.out`, where `A` is what the contest calls the problem."""
    start, *rest = re.split("[-_. ](?=[0-9])", file.name, maxsplit=1)
    return file.with_name(rest[0]) if rest and label in names.called(start) else file


def sets_of_outputs(
    placed: Sequence[Placed], names: ProblemNames, juries: Mapping[str, Jury]
) -> tuple[list[OutputSet], list[Placed]]:
    """The sets, and the other files. An attempt is a folder or zip that names the problem.

    Nobody's program runs for an output-only problem: one that came without outputs gets a fault.
    """
    labels = {label for label, jury in juries.items() if jury.task_type.takes_outputs}
    groups: dict[tuple[str, str, tuple[str, ...]], list[Placed]] = {}
    others = []
    for one in placed:
        own = (one.labels & labels) or (labels if len(juries) == 1 else set())
        if one.file.is_output and one.student and (one.home or one.number) and len(own) == 1:
            (label,), folders = own, one.file.parts[:-1]
            naming = [at for at, folder in enumerate(folders, 1) if label in names.carried(folder)]
            groups.setdefault((one.student, label, folders[: min(naming, default=0)]), []).append(
                one
            )
        else:
            others.append(one)
    tried = {(student, label) for student, label, _ in groups}
    sets = [_output_set(student, label, own, names) for (student, label, _), own in groups.items()]
    return sets, [*filter(None, (_as_other(one, labels, tried) for one in others))]


def _output_set(
    student: str, label: str, group: Sequence[Placed], names: ProblemNames
) -> OutputSet:
    top = os.path.commonpath([os.path.dirname(one.file.source) for one in group])
    files: dict[PurePath, Path] = {}
    for one in group:
        name = PurePath(one.file.source).relative_to(os.path.dirname(top))
        name = name if one.home else PurePath(one.own_name)
        short = _without_label(name, label, names)
        spellings = short, name, PurePath(one.file.source)
        files[next(x for x in spellings if x not in files)] = one.file.path
    return OutputSet(student, label, top, files, group[0].home or group[0].file.root)


def _as_other(one: Placed, labels: set[str], tried: set[tuple[str, str]]) -> Placed | None:
    """A file that is in no set, as the search for programs should see it."""
    file = one.file
    if file.is_output and one.labels and one.labels.isdisjoint(labels):
        return replace(one, file=replace(file, is_output=False))  # a student's own test data
    if file.is_output:
        fault = "it names several problems" if len(one.labels) > 1 else "it names no problem"
        fault = fault if one.home or one.number else "it lies in no student's folder"
        return replace(one, file=replace(file, fault=file.fault or fault))
    if not (one.labels and one.labels <= labels) or file.fault:
        return one
    if file.is_source and all((one.student, label) not in tried for label in one.labels):
        fault = f"{', '.join(sorted(one.labels))} takes outputs, and not a program"
        return replace(one, file=replace(file, fault=fault))
    if file.is_source:
        return None  # the program that wrote the outputs
    return replace(one, labels=set(), file=replace(file, is_built=True))
