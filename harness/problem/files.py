"""Finds and reads a problem's files: which answer goes with an input, and in what order."""

from __future__ import annotations

import glob
import itertools
import os
import re
from pathlib import Path

from harness.model.errors import ConfigError, Place
from harness.model.limits import format_size

INPUT_SUFFIX = ".in"
ANSWER_SUFFIXES = (".ans", ".out")
"""In order of preference, since a `.out` beside an `.ans` is often a program's own output."""


def place_of(path: Path) -> Place:
    """A file as messages name it: from the current folder, if it lies there."""
    return Place(os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path))


def read_at_most(path: Path, most_bytes: int, place: Place, noun: str = "it") -> bytes:
    """A file's content. One that is longer, or cannot be read, is a ConfigError."""
    try:
        with open(path, "rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise ConfigError(f"cannot read it: {error.strerror}", place) from None
    if len(data) > most_bytes:
        raise ConfigError(f"{noun} may be at most {format_size(most_bytes)}", place)
    return data


def plain_name(name: str) -> str:
    """A name that means nothing to a shell, a pattern or a path."""
    plain = re.sub(r"[^\w.+-]|^[.+-]", "_", name.replace("/", "-"))
    return plain.encode()[-90:].decode(errors="ignore").lstrip(".+-") or "_"


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts `2` before `10`."""
    parts = re.split(r"([0-9]{1,100})", name.casefold())
    key = [(int(part), "") if index % 2 else (0, part) for index, part in enumerate(parts)]
    return [*key, (0, name)]


def answer_beside(path: Path) -> Path | None:
    """The input's answer file, whatever the case of its suffix."""
    for suffix in ANSWER_SUFFIXES:
        for letters in itertools.product(*zip(suffix[1:], suffix[1:].upper(), strict=True)):
            answer = path.with_suffix("." + "".join(letters))
            if answer != path and os.path.isfile(answer):
                return answer
    return None


def files_like(pattern: str, root: Path) -> list[Path]:
    """The files that a pattern from `root` matches when any suffix may stand for its own."""
    stem, suffix = os.path.splitext(pattern)
    names = glob.glob(
        f"{stem}.*" if suffix[1:].isalnum() else pattern, root_dir=root, recursive=True
    )
    paths = [root / name for name in sorted(set(names), key=natural_order)]
    return [path for path in paths if os.path.isfile(path) and not is_litter(path.name)]


def inputs_matching(pattern: str, root: Path, place: Place) -> list[Path]:
    """The inputs that a pattern from `root` matches, whatever the case of their suffix.

    An answer that it would match is an error if its input is missing.
    """
    near, suffix = files_like(pattern, root), os.path.splitext(pattern)[1].lower()
    others = [path for path in near if path.suffix.lower() not in ANSWER_SUFFIXES]
    inputs = [path for path in others if not suffix[1:].isalnum() or path.suffix.lower() == suffix]
    stems = {path.with_suffix("") for path in others}
    for path in near if inputs else ():
        if path.with_suffix("") not in stems and path.name != "a.out":
            name = os.path.relpath(path, root)
            raise ConfigError(f"the answer '{name}' has no input; add it, or move this away", place)
    return inputs


def files_below(folder: Path, unreadable: list[Path] | None = None) -> list[Path]:
    """The files at any depth, in natural order, without hidden ones and tools' litter.

    Linked folders count, each once. One that cannot be read is an error, unless it can be
    added to `unreadable`.
    """

    def refuse(error: OSError) -> None:
        if unreadable is None or error.filename == str(folder):
            raise ConfigError(f"cannot read the folder: {error.strerror}", Place(error.filename))
        unreadable.append(Path(error.filename))

    found = []
    linked = {os.path.realpath(folder)}
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        for name in sorted(folders):
            path = os.path.join(parent, name)
            if is_litter(name) or (os.path.islink(path) and not _is_new(path, linked)):
                folders.remove(name)
        found += [os.path.join(parent, name) for name in names if not is_litter(name)]
    return [Path(name) for name in sorted(found, key=natural_order)]


def _is_new(link: str, linked: set[str]) -> bool:
    """Whether a link leads neither into nor above a folder in `linked`, which it then joins."""
    real = os.path.realpath(link)
    if any(os.path.commonpath([real, known]) in (real, known) for known in linked):
        return False
    linked.add(real)
    return True


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by a tool."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
