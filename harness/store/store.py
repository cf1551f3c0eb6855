"""Reads and writes the cache's entries, and drops the least recently used."""

from __future__ import annotations

import errno
import itertools
import json
import os
import re
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, Self, TypeVar

import msgspec
import platformdirs

from harness.model.errors import ConfigError, JudgeError
from harness.model.limits import GIB, MIB, parse_size_bytes
from harness.model.ulimits import cause_of
from harness.store import integrity, usage
from harness.store.keys import digest_of
from harness.store.usage import Lease, locked

DEFAULT_CAP_BYTES = 4 * GIB
_SMALL_CAP_BYTES = 64 * MIB
_SMALL_BYTES = 1 << 16
_TINY_BYTES = 1 << 12
_MOST_HELD = 10_000
_READ_ONLY = 0o444
_DIGEST = re.compile(r'"([0-9a-f]{64})"')
_T = TypeVar("_T")
_joined: Callable[[Path, str], Path] = lru_cache(maxsize=4096)(Path.joinpath)
"""Making a Path costs as much as a system call, and a test's files are asked for many times."""


def default_folder() -> Path:
    """`HARNESS_CACHE_DIR`, or the user's cache folder."""
    if chosen := os.environ.get("HARNESS_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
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
        self._kinds = [self._root / kind for kind in ("files", "records", "folders")]
        self._files, self._records, self._folders = self._kinds
        self._lock = self._root / "lock"
        self._checked: set[str] = set()
        self._held: dict[str, bytes] = {}
        self._checked_folders: set[str] = set()
        self._filling: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._serials = itertools.count()
        self._added: list[int] = []  # bytes, in a list since threads append to it

    def __enter__(self) -> Self:
        with self._disk_errors():
            self.location.mkdir(parents=True, exist_ok=True)
            for folder in (self._root, *self._kinds, self._root / "leases"):
                integrity.restore_folder(folder)
            if os.path.lexists(self._lock) and not (
                self._lock.is_file() and os.access(self._lock, os.R_OK | os.W_OK)
            ):
                integrity.remove(self._lock)
            with locked(self._lock, exclusive=False):
                self._lease = Lease(self._root / "leases")
        return self

    def __exit__(self, *_: object) -> None:
        # Trimming comes first, so that the files which this command's report names stay.
        try:
            if self._added:
                with suppress(OSError):
                    self._trim(self.cap_bytes)
        finally:
            self._lease.release()

    def path(self, digest: str) -> Path:
        """Where the file with this digest lies. It is read-only."""
        if digest in self._held and digest not in self._checked:
            self.add_bytes(self._held[digest])
        return _joined(self._files, digest)

    def content(self, digest: str) -> Path | bytes:
        """The bytes of a file that is held in memory, or else its path."""
        return self._held[digest] if digest in self._held else self.path(digest)

    def size_of(self, digest: str) -> int:
        content = self.content(digest)
        return len(content) if isinstance(content, bytes) else content.stat().st_size

    def has(self, *digests: str) -> bool:
        """Whether all these files are here and whole. If so, they stay until this command ends."""
        return self._are_whole({one: self.path(one) for one in digests})

    def _are_whole(self, files: dict[str, Path]) -> bool:
        paths = {digest: path for digest, path in files.items() if digest not in self._checked}
        if paths and not self._mark_used(*paths.values()):
            return False
        if not all(integrity.has_digest(path, digest) for digest, path in paths.items()):
            return False
        self._checked.update(paths)
        return True

    def add_bytes(self, content: bytes) -> str:
        """Stores a file and returns its digest."""
        digest = digest_of(content)
        path = _joined(self._files, digest)
        if not self._are_whole({digest: path}):
            self._write(path, content)
            self._checked.add(digest)
        return digest

    def add_file(self, source: Path) -> str:
        """Stores a copy of a file and returns its digest."""
        with open(source, "rb") as file:
            return self.add_stream(file)

    def hold_file(self, source: Path) -> str:
        """`add_file`, but a tiny file stays in memory until its path is asked for.

        Writing a tiny test takes longer than running a solution on it.
        """
        with open(source, "rb") as file:
            start = file.read(_TINY_BYTES)
            if len(start) == _TINY_BYTES or len(self._held) >= _MOST_HELD:
                return self.add_stream(file, start)
        digest = digest_of(start)
        self._held[digest] = start
        return digest

    def add_stream(self, stream: BinaryIO, start: bytes = b"") -> str:
        """Stores `start` and what is left in the stream, in bounded memory."""
        start += stream.read(_SMALL_BYTES)
        if len(start) < _SMALL_BYTES:
            return self.add_bytes(start)
        with self.draft() as copy:
            with open(copy, "wb") as file:
                file.write(start)
                shutil.copyfileobj(stream, file, 1 << 20)
            digest = digest_of(copy)
            if not self.has(digest):
                copy.chmod(_READ_ONLY)
                self._publish(copy, self.path(digest), copy.stat().st_size)
                self._checked.add(digest)
        return digest

    def memo(
        self,
        key: str,
        kind: type[_T],
        work: Callable[[], _T],
        *,
        reuse: bool = True,
        lasts: Callable[[_T], bool] | None = None,
    ) -> _T:
        """The value saved under `key`. If there is none, or without `reuse`, `work` makes it.

        A new value is saved, unless `lasts` says that another try might give a different one.
        """
        if not reuse or (value := self.recall(key, kind)) is None:
            value = work()
            if lasts is None or lasts(value):
                self.remember(key, value)
        return value

    def recall(self, key: str, kind: type[_T]) -> _T | None:
        """The value saved under `key`, if it is whole and so are the files that it names."""
        path = self._records / key
        if not (body := self._mark_used(path) and integrity.read_checked(path)):
            return None
        value, files = json.loads(body)
        if not self.has(*files):
            return None
        return msgspec.convert(value, kind, dec_hook=lambda kind, text: kind(text))

    def remember(self, key: str, value: object) -> None:
        """Saves a value. Each string in it that is the digest of a stored file names that file."""
        text = json.dumps(msgspec.to_builtins(value, enc_hook=str))
        files = [digest for digest in {*_DIGEST.findall(text)} if self.has(digest)]
        body = f"[{text}, {json.dumps(files)}]".encode()
        self._write(self._records / key, integrity.with_checksum(key, body))

    def folder(self, key: str, fill: Callable[[Path], object]) -> Path:
        """The folder saved under `key`. If there is none, `fill` is given an empty one to fill.

        That one is moved afterwards, so nothing in it may hold its path. If `fill` raises,
        nothing is saved. A command hashes the whole folder when it first asks for it, so ask for
        a large one only to use it.
        """
        entry = self._folders / key
        with self._filling[key]:
            is_checked = key in self._checked_folders
            if not (is_checked or (self._mark_used(entry) and integrity.matches_listing(entry))):
                with self.draft() as draft:
                    (draft / "content").mkdir(parents=True)
                    fill(draft / "content")
                    integrity.write_listing(draft, key)
                    with locked(self._lock, exclusive=True):
                        if os.path.lexists(entry) and not integrity.matches_listing(entry):
                            self._remove(entry)
                        if not entry.exists():  # or another command made it first
                            draft.rename(entry)
                        os.utime(entry)
                    self._added.append(usage.disk_bytes(entry))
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
            integrity.remove(path)

    def size_bytes(self) -> int:
        """The room that the entries take on disk."""
        return sum(size for _, size, _ in usage.survey(self._kinds))

    def clear(self) -> int:
        """Drops all that no running command has used, and returns the bytes freed."""
        with self._disk_errors():
            return self._trim(0)

    def _trim(self, cap_bytes: int) -> int:
        with locked(self._lock, exclusive=True):
            # A command that was killed has not added to the total.
            in_use_since_ns, was_killed = usage.check_leases(self._root / "leases")
            added, self._added = sum(self._added), []
            known = None if was_killed else usage.read_total(self._root / "total")
            if cap_bytes and known is not None and known + added <= cap_bytes:
                usage.write_total(self._root / "total", known + added)
                return 0
            usage.write_total(self._root / "total", 0)  # An interrupted survey leaves none.
            entries = sorted(usage.survey(self._kinds))
            total, freed = sum(size for _, size, _ in entries), 0
            # A full cache goes a little below its cap, or every command would survey it.
            goal = cap_bytes * 15 // 16 if total > cap_bytes > _SMALL_CAP_BYTES else cap_bytes
            for used_ns, size, path in entries:
                is_in_use = in_use_since_ns is not None and used_ns >= in_use_since_ns
                if total - freed <= goal or is_in_use:
                    break
                self._remove(Path(path))
                freed += size
            usage.write_total(self._root / "total", total - freed)
            return freed

    def _remove(self, entry: Path) -> None:
        with self.draft() as draft:
            if entry.is_dir() and not entry.is_symlink():
                integrity.restore_folder(entry)  # Moving a folder takes the right to write to it.
            entry.rename(draft)

    def _mark_used(self, *entries: Path) -> bool:
        """Marks entries as used now, which keeps them from every trim while this command runs."""
        with self._disk_errors(), locked(self._lock, exclusive=False):
            try:
                for entry in entries:
                    os.utime(entry, follow_symlinks=False)
            except FileNotFoundError:
                return False
        return True

    def _write(self, entry: Path, content: bytes) -> None:
        """Every run comes through here, and `draft` with `write_bytes` would double the cost."""
        draft = f"{self._lease.folder}/{next(self._serials)}"
        with self._disk_errors():
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _READ_ONLY)
            try:
                rest = memoryview(content)
                while rest:
                    rest = rest[os.write(descriptor, rest) :]
            except OSError:
                os.unlink(draft)
                raise
            finally:
                os.close(descriptor)
            self._publish(draft, entry, len(content))

    def _publish(self, draft: Path | str, entry: Path, size: int) -> None:
        with locked(self._lock, exclusive=False):
            os.utime(draft)
            try:
                os.replace(draft, entry)
            except IsADirectoryError:
                integrity.remove(entry)
                os.replace(draft, entry)
        self._added.append(usage.in_blocks(size))

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            if not full and not str(error.filename).startswith(str(self.location)):
                raise
            message = f"cannot write the cache at {self.location}: {cause_of(error)}"
            if error.errno != errno.EFBIG:
                advice = "free some room, run `harness clean`, or " if full else ""
                message += f"; {advice}set HARNESS_CACHE_DIR to another folder"
            raise JudgeError(message) from None
