"""Says whose each file of a download is, and which problems its path names.

A download is laid out as `STUDENT/...`, as `PROBLEM/STUDENT...`, or as Moodle or Canvas names it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path, PurePath

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.downloads import Download, File
from harness.contest.names import ProblemNames, is_short
from harness.session.sources import BUILD_FOLDER

_MOODLE = re.compile(r"(?s)(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<rest>.*)")
"""Students who are in no group hand in a group's assignment under a name without a number."""
_CANVAS = re.compile(
    r"(?s)(?P<name>.+?)_(?i:late_)?(?P<id>\d+)_(\d+_|(?=(text|link)\.html$))(?P<rest>.+)"
)
_CANVAS_ANONYMOUS = re.compile(r"(?s)(LATE_)?(?P<name>anon_(?P<id>[^\W_]{5}))_\d+_(?P<rest>.+)")
_CANVAS_IDS = re.compile(r"_\d{4,}_\d{4,}_")
_STUDENTS_OWN = re.compile(r"(?i)src|main|sol(ution)?\W?\d*|(v|version|attempt|try)[\W_]?\d+")
"""Names that students give their folders and files, and that no student has."""
_COPY_NUMBER = re.compile(r" ?\(\d\d?\)$")


class Placed(Struct, frozen=True):
    """A file with its student, if it has one, and the labels of the problems that it names.

    `home` is the folder around it that holds only this student's files. Without one it lies among
    classmates' files, and `own_name` is what the student called it. `number` is the student's on a
    course site. Moodle numbers students anew in each assignment, whose folder is `numbered_in`.
    """

    file: File
    student: str | None
    labels: set[str]
    home: Path | None = None
    own_name: str = ""
    number: str = ""
    numbered_in: tuple[str, ...] = ()


def place_files(
    downloads: Sequence[Download], names: ProblemNames
) -> tuple[list[Placed], set[str]]:
    """Each file with its student, and all the students, also those who handed in no source."""
    found = [_place_download(one, names, is_one_of_several=len(downloads) > 1) for one in downloads]
    placed = _with_namesakes_apart([one for files, _ in found for one in files])
    students = {one.student for one in placed if one.home or one.number or one.file.is_source}
    return placed, set(filter(None, students.union(*(idle for _, idle in found))))


def _place_download(
    download: Download, names: ProblemNames, *, is_one_of_several: bool
) -> tuple[list[Placed], set[str]]:
    """Each file with its student, and the students whose folders are empty."""
    files, wrappers = _unwrapped(download, names)
    sources = [file for file in files if file.is_source]
    is_a_problems = names.called(download.name) and not any(
        names.carried(*file.names) for file in sources if len(file.parts) > 1
    )
    if is_a_problems or (is_one_of_several and _is_one_students(sources, names)):
        files = [replace(file, parts=(download.name, *file.parts)) for file in files]
    problem_folders, is_sure = _problem_folders(files, names)
    placed = [_placed(file, names, problem_folders, is_sure=is_sure) for file in files]
    # A course site makes a download for each assignment, and names it after that.
    assignment = names.carried(download.name, with_short=False)
    if all(one.number and one.labels <= assignment for one in placed if one.file.is_source):
        placed = [replace(one, labels=one.labels or assignment) for one in placed]
    idle = set()
    for *above, folder in () if is_one_of_several else download.empty_folders:
        if above == wrappers and not (problem_folders or names.called(folder)):
            moodle = _MOODLE.fullmatch(folder)
            idle.add(_shown(moodle["name"] if moodle else folder))
    return placed, idle


def _shown(student: str) -> str:
    """One spelling for a name, whether its letters were composed or not."""
    return unicodedata.normalize("NFC", student).strip() or student


def _unwrapped(download: Download, names: ProblemNames) -> tuple[list[File], list[str]]:
    """The files without the folders that only wrap the whole class, and those folders."""
    files, wrappers = list(download.files), list[str]()
    while not any(above == wrappers for *above, _ in download.empty_folders):
        sources = [file for file in files if file.is_source]
        tops = {file.parts[0] for file in files if len(file.parts) > 1}
        if len(tops) != 1 or not sources or any(len(file.parts) == 1 for file in sources):
            break
        (top,) = tops
        inner = [replace(file, parts=file.parts[1:]) for file in sources]
        may_wrap = download.is_zip or top == download.name
        if names.called(top) or _site_match(top) or not _is_class(inner, names, may_wrap):
            break
        files = [replace(file, parts=file.parts[1:] or file.parts) for file in files]
        wrappers.append(top)
    return files, wrappers


def _is_class(sources: Sequence[File], names: ProblemNames, may_wrap: bool) -> bool:
    """Whether what lies in a download's only folder is a class's, rather than one student's."""
    if _is_one_students(sources, names):
        return False
    if all(len(file.parts) == 1 and not _site_match(file.parts[0]) for file in sources):
        return False
    if in_problems := [file for file in sources if file.parts[1:] and names.called(file.parts[0])]:
        # `X/add/s1.py` is a wrapped class in a zip or in a folder `X`, and otherwise X's attempt.
        seconds = {file.names[1] for file in in_problems}
        are_files = any(_STUDENTS_OWN.fullmatch(one) or names.carried(one) for one in seconds)
        return may_wrap and len(seconds) > 1 and not are_files
    return not any(_STUDENTS_OWN.fullmatch(file.parts[0]) for file in sources)


def _is_one_students(sources: Sequence[File], names: ProblemNames) -> bool:
    """Whether these lie as one student's do: named after problems, and in no students' folders."""
    loose = [file for file in sources if len(file.parts) == 1 and not _site_match(file.parts[0])]
    folders = {file.parts[0] for file in sources if len(file.parts) > 1}
    others = [folder for folder in folders if not names.called(folder)]
    return len(others) < 2 and any(names.carried(*file.names) for file in loose)


def _site_match(part: str) -> re.Match[str] | None:
    return _MOODLE.fullmatch(part) or _CANVAS_ANONYMOUS.fullmatch(part) or _CANVAS.fullmatch(part)


def as_handed_in(name: str) -> str:
    """A file's name without what a course site has put before it."""
    return (site["rest"] if (site := _site_match(name)) else "") or name


def _problem_folders(files: Sequence[File], names: ProblemNames) -> tuple[set[str], bool]:
    """The top folders that are problems', and whether most of the sources show that they are.

    A folder's name alone cannot tell, since a student may be called `1` or `B`.
    """
    sources = [file for file in files if file.is_source and len(file.parts) > 1]
    signs = [(file.parts[0], bool(names.carried(*file.names[1:]))) for file in sources]
    by_problem = sum(bool(names.called(top)) and not is_named for top, is_named in signs)
    by_student = sum(is_named and not names.called(top) for top, is_named in signs)
    by_student += sum(
        is_short(top) and bool(names.called(top) and names.called(name)) and not is_short(name)
        for top, name, *_ in (file.names for file in sources)
    )
    folders = {file.parts[0] for file in files if file.parts[1:] and names.called(file.parts[0])}
    if by_student and by_student >= by_problem:
        folders -= {top for top, is_named in signs if is_named or is_short(top)}
    return folders, by_problem > by_student


def _placed(file: File, names: ProblemNames, problem_folders: set[str], *, is_sure: bool) -> Placed:
    start = int(len(file.parts) > 1 and file.parts[0] in problem_folders)
    labels = names.called(file.parts[0]) if start else set()
    moodle = next((n for n, part in enumerate(file.parts) if _MOODLE.fullmatch(part)), None)
    index = start if moodle is None else moodle
    site, below = _site_match(file.parts[index]), file.names[index + 1 :]
    depth = min(len(below), len(file.path.relative_to(file.root).parts))
    home = file.path.parents[depth - 1] if depth else None
    is_folder = home is not None and home != file.root
    # Canvas makes no folders. `team_10_1_x` is a student's, unless it was a zip with Canvas's ids.
    if site and not (site.re is _CANVAS and is_folder and not _CANVAS_IDS.search(site[0])):
        student, number, own_name = site["name"], site["id"] or "", site["rest"]
        labels = labels | names.carried(own_name if below else PurePath(own_name).stem, *below)
    elif below or start or file.fault:
        student, number, own_name = file.names[index], "", file.parts[index]
        student = student if below else _COPY_NUMBER.sub("", student) or student
        if not (start and is_sure):
            labels = labels | names.carried(*file.names[1:])
        if is_sure and not labels:
            return Placed(file, None, labels)
    else:
        return Placed(file, None, labels)
    if any(BUILD_FOLDER.fullmatch(one) and not names.called(one) for one in below[:-1]):
        file = replace(file, is_built=True)
    scope = () if moodle is None else PurePath(file.source).parts[: moodle - len(file.parts)]
    own_name = own_name or file.parts[-1]
    return Placed(file, _shown(student), labels, home, own_name, number, scope)


def _with_namesakes_apart(placed: Sequence[Placed]) -> list[Placed]:
    """Students who share a name get their numbers after it."""
    numbers: dict[tuple[str | None, tuple[str, ...]], set[str]] = {}
    for one in placed:
        if one.number:
            numbers.setdefault((one.student, one.numbered_in), set()).add(one.number)
    shared = {student for (student, _), own in numbers.items() if len(own) > 1}
    return [
        replace(one, student=f"{one.student} ({one.number})")
        if one.number and one.student in shared
        else one
        for one in placed
    ]
