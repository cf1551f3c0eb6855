"""Copies a source and the local files that it needs into the store.

Gathering runs outside the sandbox, with the user's rights, on names that a submission chose.
So it is the one place where an `#include` could reach an answer, and it takes little.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import astuple, field
from pathlib import Path, PurePosixPath
from types import MappingProxyType

from harness.languages.declarations import Language
from harness.languages.references import Reader, reader_of, text_of
from harness.model.errors import ConfigError, Place
from harness.model.frozen import frozen
from harness.model.identities import identities_of
from harness.model.limits import MIB, format_size
from harness.store import Store, key_of

MOST_FILES = 1000
MOST_SOURCE_BYTES = 64 * MIB
_MOST_CANDIDATES = 50 * MOST_FILES


@frozen
class Program:
    """All that a build needs, as plain data. `files` pairs relative names with digests."""

    language: Language
    main: str
    files: tuple[tuple[str, str], ...]
    sanitize: bool = False
    graders: tuple[str, ...] = ()
    # Files that the source names but may not have.
    withheld: tuple[str, ...] = field(default=(), compare=False)

    @property
    def key(self) -> str:
        """Names the program by content. Its own file name does not count."""
        return key_of(astuple(self.language), self.source, self.layout, self.graders, self.sanitize)

    @property
    def source(self) -> str:
        """The main file's name in a build: one that graders know and every tool accepts."""
        given = PurePosixPath(self.main)
        extensions = self.language.extensions
        suffix = _SUFFIXES.get(self.language.family, extensions[0] if extensions else given.suffix)
        taken = {name for name, _ in self.files if name != self.main}
        stem = "solution"
        while str(given.with_name(stem + suffix)) in taken:
            stem += "_"
        return str(given.with_name(stem + suffix))

    @property
    def layout(self) -> dict[str, str]:
        """The digest of each file, by its name in a build."""
        return {self.source if name == self.main else name: digest for name, digest in self.files}


_SUFFIXES = {
    "c": ".c",
    "cpp": ".cpp",
    "python": ".py",
    "java": ".java",
    "rust": ".rs",
    "go": ".go",
    "javascript": ".js",
    "executable": "",
    "scripts": "",
}


def gather(
    source: Path,
    language: Language,
    store: Store,
    *,
    graders: Sequence[Path] = (),
    extra: Mapping[str, Path] = MappingProxyType({}),
    sanitize: bool = False,
    trusted: bool = False,
    forbidden: Collection[Path] = (),
    within: Path | None = None,
) -> Program:
    """Stores `source` with the headers or modules that it names, and theirs in turn.

    An untrusted source gets only headers or modules in or below its own folder, and none through
    a link. No source gets a file in `forbidden`, and a trusted one none from beyond `within`.
    What is refused is left out, so the compiler reports it as missing.
    `graders` and `extra` go beside the source and replace its own files.
    """
    source = _absolute(source)
    paths = [source]
    withheld: list[str] = []
    if reading := reader_of(language.family):
        reader, extensions = reading

        def may_take(path: Path) -> bool:
            own = (
                path.is_relative_to(source.parent)
                and path.suffix.lower() in extensions
                and path.resolve() == path
            )
            is_near = within is None or path.resolve().is_relative_to(within)
            if ((trusted and is_near) or own) and not _is_within(path, forbidden):
                return True
            withheld.append(str(path))
            return False

        paths = _reached(source, reader, may_take)

    root = Path(os.path.commonpath([path.parent for path in paths]))
    beside = source.parent.relative_to(root)
    given = {str(beside / grader.name): grader for grader in graders}
    files = {str(path.relative_to(root)): path for path in paths[1:]}
    if graders:
        files.pop(str(beside / f"solution{_SUFFIXES.get(language.family, '')}"), None)
    files |= {str(beside / name): path for name, path in extra.items()} | given
    main = str(beside / source.name)
    while main in files:
        main = str(beside / f"_{PurePosixPath(main).name}")
    files[main] = source

    most_bytes = 16 * MOST_SOURCE_BYTES if language.family == "executable" else MOST_SOURCE_BYTES
    digests = {name: store.add_bytes(_read(path, most_bytes)) for name, path in files.items()}
    sanitize = sanitize and language.family in ("c", "cpp")
    return Program(
        language, main, tuple(sorted(digests.items())), sanitize, tuple(given), tuple(withheld)
    )


def _reached(source: Path, reader: Reader, may_take: Callable[[Path], bool]) -> list[Path]:
    """`source`, then every file that it leads to."""
    paths = [source]
    seen = {source}
    for file in paths:
        for named in reader(text_of(_read(file, MOST_SOURCE_BYTES)), file, source):
            path = _spelled(os.path.normpath(named))
            if path not in seen and os.path.isfile(path) and may_take(path):
                paths.append(path)
            seen.add(path)
            if len(paths) > MOST_FILES or len(seen) > _MOST_CANDIDATES:
                raise ConfigError(f"names more than {MOST_FILES:,} files", Place(str(source)))
    return paths


def _spelled(path: str) -> Path:
    """A path with a name from a UTF-8 source, also in a locale that has no such letters."""
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        path = os.fsdecode(path.encode(errors="surrogateescape"))
    return Path(path)


def _is_within(path: Path, places: Collection[Path]) -> bool:
    """Compares files rather than names, which a hard link or another case would get past."""
    real = path.resolve()
    return not identities_of((real, *real.parents)).isdisjoint(identities_of(places))


def _absolute(source: Path) -> Path:
    return Path(os.path.realpath(source.parent), source.name)


def _read(path: Path, most_bytes: int) -> bytes:
    try:
        if not path.is_file():
            cause = "not a file" if path.exists() else "no such file"
        elif path.stat().st_size > most_bytes:
            cause = f"larger than the most allowed for a source, {format_size(most_bytes)}"
        else:
            return path.read_bytes()
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
    raise ConfigError(cause, Place(str(path)))
