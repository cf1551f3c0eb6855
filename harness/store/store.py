"""Reads and writes the cache's entries, and drops the least recently used."""

from __future__ import annotations

import errno
import itertools
import json
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from harness.model.errors import ConfigError, JudgeError
from harness.model.limits import GIB, parse_size_bytes
from harness.store.keys import digest_of
from harness.store.leases import Lease, locked, oldest_start_ns

DEFAULT_CAP_BYTES = 4 * GIB
_KINDS = ("files", "records", "folders")
_BLOCK_BYTES = 4096


def default_folder() -> Path:
    """`HARNESS_CACHE_DIR`, or the user's cache folder."""
    if chosen := os.environ.get("HARNESS_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("judge-harness")


def default_cap_bytes() -> int:
    """`HARNESS_CACHE_SIZE`, or the default."""
    chosen = os.environ.get("HARNESS_CACHE_SIZE")
    try:
        return parse_size_bytes(chosen) if chosen else DEFAULT_CAP_BYTES
    except ValueError as error:
        raise ConfigError(f"HARNESS_CACHE_SIZE: {error}") from None


class Store:
    """One command's view of the cache, to be shared by its threads. Open it with `with`."""

    def __init__(self, location: Path, cap_bytes: int | None = None) -> None:
        self.location = location
        self.cap_bytes = default_cap_bytes() if cap_bytes is None else cap_bytes
        # Entries lie one level down, so a cache put among a user's files never removes those.
        self._root = location / "store-v1"
        self._checked: set[str] = set()
        self._checked_folders: set[str] = set()
        self._filling: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._serials = itertools.count()
        self._grown = False

    def __enter__(self) -> Self:
        with self._disk_errors():
            for name in (*_KINDS, "leases"):
                (self._root / name).mkdir(parents=True, exist_ok=True)
            with locked(self._root / "lock", exclusive=False):
                self._lease = Lease(self._root / "leases")
        return self

    def __exit__(self, *_: object) -> None:
        # Trimming comes first, so that the files which this command's report names stay.
        try:
            if self._grown:
                with suppress(OSError):
                    self._trim(self.cap_bytes)
        finally:
            self._lease.release()

    def path(self, digest: str) -> Path:
        """Where the file with this digest lies. It is read-only."""
        return self._root / "files" / digest

    def has(self, digest: str) -> bool:
        """Whether the file is here and whole. If so, it stays until this command ends."""
        if digest not in self._checked:
            path = self.path(digest)
            if not self._claim(path) or digest_of(path) != digest:
                return False
            self._checked.add(digest)
        return True

    def add_bytes(self, content: bytes) -> str:
        """Stores a file and returns its digest."""
        return self._add(digest_of(content), lambda draft: draft.write_bytes(content))

    def add_file(self, source: Path) -> str:
        """Stores a copy of a file and returns its digest."""
        with self.draft() as copy:
            shutil.copyfile(source, copy)
            return self._add(digest_of(copy), copy.rename)

    def _add(self, digest: str, write: Callable[[Path], object]) -> str:
        if not self.has(digest):
            with self.draft() as draft:
                write(draft)
                draft.chmod(0o444)
                self._publish(draft, self.path(digest))
            self._checked.add(digest)
        return digest

    def read_record(self, key: str) -> Any:
        """The JSON value saved under `key`, or None."""
        path = self._root / "records" / key
        if not self._claim(path):
            return None
        digest, _, body = path.read_bytes().partition(b"\n")
        return json.loads(body) if digest == digest_of(body).encode() else None

    def write_record(self, key: str, value: object) -> None:
        """Saves a JSON value under `key`."""
        body = json.dumps(value).encode()
        with self.draft() as draft:
            draft.write_bytes(digest_of(body).encode() + b"\n" + body)
            self._publish(draft, self._root / "records" / key)

    def folder(self, key: str, fill: Callable[[Path], object]) -> Path:
        """The folder saved under `key`. If there is none, `fill` is given an empty one to fill.

        That one is moved afterwards, so nothing in it may hold its path. If `fill` raises,
        nothing is saved.
        """
        entry = self._root / "folders" / key
        with self._filling[key]:
            if key not in self._checked_folders and not (self._claim(entry) and _is_whole(entry)):
                with self.draft() as draft:
                    (draft / "content").mkdir(parents=True)
                    fill(draft / "content")
                    (draft / "listing").write_bytes(_listing(draft / "content"))
                    with locked(self._root / "lock", exclusive=True):
                        if entry.exists() and not _is_whole(entry):
                            self._remove(entry)
                        if not entry.exists():  # or another command made it first
                            draft.rename(entry)
                        os.utime(entry)
                    self._grown = True
            self._checked_folders.add(key)
        return entry / "content"

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An unused path on the cache's disk. Whatever is left there is removed afterwards."""
        path = self._lease.folder / str(next(self._serials))
        try:
            with self._disk_errors():
                yield path
        finally:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)

    def size_bytes(self) -> int:
        """The room that the entries take on disk."""
        return sum(size for _, size, _ in self._entries())

    def clear(self) -> int:
        """Drops all that no running command has used, and returns the bytes freed."""
        with self._disk_errors():
            return self._trim(0)

    def _trim(self, cap_bytes: int) -> int:
        with locked(self._root / "lock", exclusive=True):
            in_use_since_ns = oldest_start_ns(self._root / "leases")
            entries = sorted(self._entries())
            excess = sum(size for _, size, _ in entries) - cap_bytes
            freed = 0
            for used_ns, size, path in entries:
                if freed >= excess or (in_use_since_ns is not None and used_ns >= in_use_since_ns):
                    break
                self._remove(Path(path))
                freed += size
            return freed

    def _entries(self) -> Iterator[tuple[int, int, str]]:
        """Each entry's last use, size and path."""
        for kind in _KINDS:
            for entry in list(os.scandir(self._root / kind)):
                with suppress(FileNotFoundError):
                    status = entry.stat()
                    sizes = _sizes(Path(entry.path)).values() if entry.is_dir() else ()
                    blocks = sum(-(-size // _BLOCK_BYTES) for size in (status.st_size, *sizes))
                    yield status.st_mtime_ns, blocks * _BLOCK_BYTES, entry.path

    def _remove(self, entry: Path) -> None:
        with self.draft() as doomed:
            entry.rename(doomed)

    def _claim(self, entry: Path) -> bool:
        """Marks an entry as used now, which keeps it from every trim while this command runs."""
        with self._disk_errors(), locked(self._root / "lock", exclusive=False):
            try:
                os.utime(entry)
            except FileNotFoundError:
                return False
        return True

    def _publish(self, draft: Path, entry: Path) -> None:
        with locked(self._root / "lock", exclusive=False):
            os.utime(draft)
            draft.replace(entry)
        self._grown = True

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            if not full and not str(error.filename).startswith(str(self.location)):
                raise
            advice = "free some room, run `harness clean`, or " if full else ""
            raise JudgeError(
                f"cannot write the cache at {self.location}: {error.strerror}; "
                f"{advice}set HARNESS_CACHE_DIR to another folder"
            ) from None


def _sizes(folder: Path) -> dict[str, int]:
    return {
        str(path.relative_to(folder)): path.lstat().st_size
        for path in sorted(folder.rglob("*"))
        if not path.is_dir()
    }


def _listing(folder: Path) -> bytes:
    """A folder's file names and sizes. Hashing a precompiled header would cost every command."""
    return json.dumps(_sizes(folder)).encode()


def _is_whole(entry: Path) -> bool:
    try:
        return (entry / "listing").read_bytes() == _listing(entry / "content")
    except OSError:
        return False
