"""Writes files into a user's folder, and never touches one that it did not write.

A file is ours while it has the digest that an earlier run recorded for it. A journal covers the
run that is killed between writing a file and recording it.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shutil
import stat
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NoReturn

from harness.model.errors import ConfigError, JudgeError, Place
from harness.model.frozen import frozen
from harness.model.text import counted
from harness.store import Store, digest_of

_WORK = ".harness-writing"
LINK = "link:"
"""With a target after it, this stands for a symbolic link wherever a digest does for a file."""


@frozen
class OutputFolder:
    path: Path
    store: Store

    def sync(
        self,
        wanted: Mapping[str, str],
        recorded: Mapping[str, str],
        executable: Collection[str] = (),
    ) -> tuple[str, ...]:
        """Writes the `wanted` digests by name, and removes `recorded` files that are not wanted.

        Returns the wanted names that were in place already, though not by our doing.
        """
        journal = self.path / _WORK / "journal"
        ours = {*recorded.items(), *_journal_entries(journal)}
        present = {name: self._digest(name) for name in {*wanted, *(name for name, _ in ours)}}
        owned = {name for name, digest in present.items() if (name, digest) in ours}
        foreign = [name for name in wanted if name not in owned and present[name] is not None]
        if clashes := [name for name in foreign if present[name] != wanted[name]]:
            self.refuse(clashes)
        missing = {name: digest for name, digest in wanted.items() if present[name] != digest}
        (self.path / _WORK).mkdir(exist_ok=True)
        self.replace(f"{_WORK}/journal", json.dumps([*ours, *missing.items()]).encode())
        for name in owned - wanted.keys():
            (self.path / name).unlink()
            with contextlib.suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self.path / parent).rmdir()
        for name, digest in missing.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            is_link = digest.startswith(LINK)
            self.replace(name, digest.removeprefix(LINK) if is_link else self.store.path(digest))
        for name in {*executable} - {*foreign}:
            mode = (self.path / name).stat().st_mode
            (self.path / name).chmod(mode | (mode & 0o444) >> 2)
        return tuple(foreign)

    def replace(self, name: str, content: bytes | Path | str) -> None:
        """Puts a file in place whole, or a link to a `str`. Call it after `sync` has begun."""
        draft = self.path / _WORK / "draft"
        draft.unlink(missing_ok=True)
        if isinstance(content, bytes):
            draft.write_bytes(content)
        elif isinstance(content, str):
            draft.symlink_to(content)
        else:
            shutil.copyfile(content, draft)
        draft.replace(self.path / name)

    def refuse(self, names: list[str]) -> NoReturn:
        more = f" (and {counted(len(names) - 1, 'other file')})" if len(names) > 1 else ""
        raise ConfigError(
            f"is in the way{more}: harness did not write it, or it was changed since. "
            "Nothing was written; move it, or choose another --out",
            Place(str(self.path / names[0])),
        )

    def _digest(self, name: str) -> str | None:
        """None if the place is free, and empty if it is no file or link inside the folder."""
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if not parts or name.startswith("/") or ".." in parts or "\0" in name:
            return ""
        path, mode = str(self.path), stat.S_IFDIR
        for part in parts:
            if not stat.S_ISDIR(mode):
                return ""
            path = f"{path}/{part}"
            try:
                mode = os.lstat(path).st_mode
            except FileNotFoundError:
                return None
        if stat.S_ISLNK(mode):
            return LINK + os.readlink(path)
        return digest_of(path) if stat.S_ISREG(mode) else ""


def _journal_entries(journal: Path) -> list[tuple[str, str]]:
    try:
        return [(str(name), str(digest)) for name, digest in json.loads(journal.read_bytes())]
    except (FileNotFoundError, ValueError, TypeError):
        return []


@contextlib.contextmanager
def output_folder(path: Path, store: Store) -> Iterator[OutputFolder]:
    """The folder, made if need be, and locked against another command."""
    if os.path.lexists(path) and not path.is_dir():
        raise ConfigError("this is not a folder", Place(str(path)))
    try:
        path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDONLY)
    except OSError as error:
        raise ConfigError(f"cannot make the folder: {error.strerror}", Place(str(path))) from None
    try:
        with contextlib.suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield OutputFolder(path, store)
        (path / _WORK / "journal").unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            (path / _WORK).rmdir()
    except OSError as error:
        kind = ConfigError if isinstance(error, PermissionError) else JudgeError
        raise kind(f"cannot write there: {error.strerror}", Place(str(path))) from None
    finally:
        os.close(descriptor)
