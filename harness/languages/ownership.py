"""Sorts sources that are judged together into programs, and says which files each may have.

Each source has a project folder, which is usually the one that it lies in. A project folder with
one program is one student's, and the program may have all of it. In any other, a program gets
nothing that may be a classmate's.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from harness.languages.language import Language
from harness.languages.own_files import Mentions, files_in, fitting
from harness.languages.programs import is_plain_file_in, reached
from harness.languages.registry import HEADER_EXTENSIONS
from harness.model.errors import ConfigError

_DOCUMENTS = ("", ".txt", ".pdf", ".doc", ".docx", ".odt", ".png", ".jpg", ".json", ".jar")


class Ownership:
    """`sources` have a language or None. `folders` are those that the user named.

    `programs` has each source that is judged, with the other files that it may have. `spare` are
    the files that lie with a student's program, which does not name them. The other sources are
    parts of programs. With graders no source has an entry point, so each may be a student's.
    """

    def __init__(
        self,
        sources: Mapping[Path, Language | None],
        folders: Collection[Path],
        *,
        has_graders: bool,
    ) -> None:
        self._sources, self._folders = sources, folders
        known = {path: language for path, language in sources.items() if language}
        self._entries = {
            path
            for path, language in known.items()
            if _is_main(path) or not language.is_source or language.has_entry_point(path)
        }
        self._starts = set(known) if has_graders else self._entries
        self._starts_in = cache(lambda folder: _below(self._starts, folder))
        self._projects = {path: self._project_folder(path) for path in sources}
        wanted = {path: self._reached(path, only_permitted=False) for path in self._starts}
        self._roots = self._starts - _used(wanted, wanted)
        given = {path: self._reached(path, only_permitted=True) for path in sources}

        # A second program keeps its row, since a student's own tests import the real one.
        mains = [path for path in self._starts if _is_main(path)]
        parts = _used(given, self._starts) - self._entries | _used(given, mains)
        students = {self._projects[path] for path in self._starts if self._is_alone(path)}
        self.spare = [
            path
            for path, language in sources.items()
            if path not in parts
            and path not in self._starts
            and (language or path.suffix.lower() in _DOCUMENTS)
            and any(map(self._is_nested, students.intersection(path.parents)))
        ]
        parts.update(self.spare)
        self.programs = {path: files for path, files in given.items() if path not in parts}
        for path in self.programs.keys() & self._starts:
            self.programs[path] |= self._rest_of_folder(path)

    def _rest_of_folder(self, source: Path) -> set[Path]:
        """What else lies in a student's own folder, since a program may compute a file's name."""
        folder = source.parent
        if not (self._is_nested(folder) and (self._is_alone(source) or _is_main(source))):
            return set()
        files = (file for file in files_in(folder) if file not in self.programs)
        return set(fitting(file for file in files if self._may_take(source, file)))

    def _mentioned(self, source: Path, language: Language, files: Collection[Path]) -> list[Path]:
        """What strings in a program's files name, if its folder may be one student's."""
        project, is_main = self._projects[source], _is_main(source)
        is_only = self._starts_in(project) == {source} and (is_main or project in self._folders)
        if source not in self._starts or not (is_only or self._is_nested(project)):
            return []
        mentions = Mentions(files, language.extensions)
        return [
            file
            for file in files_in(project)
            if mentions.include(file.relative_to(project)) and (is_main or file not in self._starts)
        ]

    def _may_take(self, source: Path, file: Path) -> bool:
        return is_plain_file_in(self._projects[source], file) and self._may_have(source, file)

    def _project_folder(self, source: Path) -> Path:
        """Its folder, or the highest one around it in which there is no other program."""
        project, language = source.parent, self._sources[source]
        while language and language.spans_folders and self._is_nested(project):
            if self._starts_in(project.parent) != {source}:
                break
            project = project.parent
        return project

    def _is_nested(self, folder: Path) -> bool:
        return folder not in self._folders and any(map(folder.is_relative_to, self._folders))

    def _is_alone(self, source: Path) -> bool:
        """Whether the source's project folder is one student's."""
        project = self._projects[source]
        starts = self._starts_in(project)
        if self._is_nested(project) or _is_main(source):
            starts = starts & self._roots
        return len(starts) <= 1 if source in self._starts else not starts

    def _may_have(self, source: Path, file: Path) -> bool:
        project = self._projects[source]
        if self._is_alone(source):
            return True
        if file in self._starts:
            return False
        if file.parent != project:
            return not self._starts_in(project / file.relative_to(project).parts[0])
        is_handed_in = file in self._sources or project in self._folders
        return (
            self._is_nested(project) or file.suffix.lower() in HEADER_EXTENSIONS or not is_handed_in
        )

    def _reached(self, source: Path, *, only_permitted: bool) -> frozenset[Path]:
        """The files of its project that a source leads to, or only those that it may have."""
        project, language = self._projects[source], self._sources[source]

        def may_take(file: Path) -> bool:
            if only_permitted:
                return self._may_take(source, file)
            return is_plain_file_in(project, file)

        more = _below(self._sources, project) if len(self._starts_in(project)) == 1 else ()
        with suppress(ConfigError):  # `gather` meets it again, and the source's row has it
            if language:
                files = set(reached(source, language, may_take, more))
                files.update(fitting(filter(may_take, self._mentioned(source, language, files))))
                return frozenset(files - {source})
        return frozenset()


def _used(files: Mapping[Path, frozenset[Path]], users: Collection[Path]) -> set[Path]:
    """The files that are only parts of the `users`' programs.

    A user stays a program of its own if it is named `main`, or if it and the other use each other.
    """
    return {
        file
        for user in users
        for file in files[user]
        if not (file in users and (_is_main(file) or (user in files[file] and not _is_main(user))))
    }


def _is_main(source: Path) -> bool:
    return source.stem.lower() == "main"


def _below(files: Collection[Path], folder: Path) -> set[Path]:
    start = f"{folder}/".replace("//", "/")
    return {file for file in files if str(file).startswith(start)}
