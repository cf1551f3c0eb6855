"""Lists the files in a folder or zip of submissions, and those in the zips that students made."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from msgspec import Struct

from harness.formats.archive import extracted, is_zip
from harness.languages.own_files import installed_among
from harness.model.errors import ConfigError, Place
from harness.model.identities import identities_of
from harness.model.limits import MIB
from harness.output.file import Output
from harness.problem.files import is_litter
from harness.session.sources import handed_in_files, is_never_source
from harness.store import Store

MOST_STUDENT_ZIP_BYTES = 64 * MIB
_BUILD_FILES = (
    *(".exe", ".obj", ".pdb", ".ilk", ".gch", ".inp", ".log", ".lock", ".toml", ".ini", ".cfg"),
    *(".cbp", ".depend", ".layout", ".dev", ".win", ".sln", ".vcxproj", ".filters", ".user"),
    *(".cmake", ".ninja", ".plist", ".gradle", ".properties", ".bat", ".code-workspace", ".mk"),
    *(".idb", ".recipe", ".suo", ".project", ".workspace", ".dll", ".so", ".swp", ".tmp"),
)
_DOCUMENTS = (
    *("", ".txt", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".tex", ".xlsx", ".pptx"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".json", ".dat", ".jar"),
)


class File(Struct, frozen=True):
    """A file of a download. `source` is the name to show, and `path` is where it can be read.

    `parts` lead to it from the top of the download, where a student's zip counts as a folder.
    `root` is the download's folder, or that zip's. A `fault` says why the file cannot be used.
    """

    source: str
    path: Path
    parts: tuple[str, ...]
    root: Path
    fault: str = ""
    is_built: bool = False
    """Whether it lies in a student's folder such as `build` or `out`."""
    is_output: bool = False
    """Whether it is named as an output of an output-only problem, and so counts as a source."""

    @property
    def is_litter(self) -> bool:
        """Whether it is no attempt, whatever its name: a header, test data or a build's file."""
        return not self.fault and (
            is_never_source(self.path) or self.path.suffix.lower() in _BUILD_FILES
        )

    @property
    def is_source(self) -> bool:
        """Whether it must be graded or listed. A document or a build's output need not be."""
        is_document = self.path.suffix.lower() in _DOCUMENTS
        is_other = self.is_litter or self.is_built or is_document
        return bool(self.fault) or self.is_output or not is_other

    @property
    def names(self) -> tuple[str, ...]:
        """Its `parts`, without its suffix. An output's own name counts only up to its number."""
        stem = PurePath(self.parts[-1]).stem
        return *self.parts[:-1], re.sub(r"(?s)[0-9].*", "", stem) if self.is_output else stem


class Download(Struct, frozen=True):
    """One of SUBMISSIONS. `empty_folders` has the `parts` of each folder that holds no file."""

    name: str
    files: tuple[File, ...]
    empty_folders: tuple[tuple[str, ...], ...]
    is_zip: bool


def read_download(wanted: str, store: Store, apart: Sequence[Output] = ()) -> Download:
    """The files and folders in `apart`, such as the command's own outputs, are left out."""
    given, place = Path(os.path.abspath(wanted)), Place(wanted)
    if not (wanted and os.path.exists(given)):
        raise ConfigError("there is no such folder or zip", place)
    if not (given.is_dir() or is_zip(given)):
        raise ConfigError("submissions come in a folder or a zip", place)
    root = given if given.is_dir() else extracted(given, store, place, of_sources=True)
    own, found, files = identities_of(apart), _files(root, PurePath(wanted), ()), []
    for file in found:
        if own.isdisjoint(identities_of([file.path, *file.path.parents[: len(file.parts) - 1]])):
            files += _unzipped(file, store) if is_zip(file.path) else [file]
    used = {folder for file in found for folder in (file.path, *file.path.parents)}
    inner = [path for folder in used if folder.is_relative_to(root) for path in folder.glob("*/")]
    empty = {path.relative_to(root) for path in inner if path.is_dir() and path not in used}
    empty = {name for name in empty if own.isdisjoint(identities_of([root / name]))}
    others = [name.parts for name in empty - installed_among(empty) if not is_litter(name.name)]
    name = given.stem if is_zip(given) else given.name
    return Download(name, tuple(files), tuple(others), is_zip(given))


def _files(root: Path, shown: PurePath, above: tuple[str, ...]) -> list[File]:
    unreadable: list[Path] = []
    files = []
    for path in handed_in_files(root, unreadable):
        name, fault = path.relative_to(root), "the folder cannot be read" * (path in unreadable)
        files.append(File(str(shown / name), path, (*above, *name.parts), root, fault))
    return files


def _unzipped(file: File, store: Store) -> list[File]:
    try:
        root = extracted(
            file.path, store, Place(), of_sources=True, most_bytes=MOST_STUDENT_ZIP_BYTES
        )
        files, fault = _files(root, PurePath(file.source), file.names), "the zip is empty"
    except ConfigError as error:
        files, fault = [], error.message
    except OSError as error:
        files, fault = [], f"cannot read the zip: {error.strerror}"
    return files or [File(file.source, file.path, file.parts, file.root, fault)]
