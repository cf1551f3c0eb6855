"""What trimming the cache must know: how much room it takes, and which commands are using it.

Measuring a large cache takes longer than a small command does. So each command adds what it wrote
to a running total, which can only err upwards, and the cache is measured once that passes the cap.

A command holds a lease: a lock on a folder of its own under `leases/`, which also takes its
unfinished writes. The kernel drops the lock however the command ends, so an unlocked folder was
left by a command that was killed.
"""

from __future__ import annotations

import fcntl
import os
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.store.integrity import read_checked, remove, with_checksum

_BLOCK_BYTES = 4096


@contextmanager
def locked(path: Path, *, exclusive: bool) -> Iterator[None]:
    """Holds a lock on `path`, against other threads as well as other processes."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield
    finally:
        os.close(descriptor)


class Lease:
    """Shows other commands that this one is using the cache."""

    def __init__(self, leases: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=leases))
        self._descriptor = os.open(self.folder / "held", os.O_RDWR | os.O_CREAT, 0o600)
        fcntl.flock(self._descriptor, fcntl.LOCK_EX)

    def release(self) -> None:
        remove(self.folder)
        os.close(self._descriptor)


def check_leases(leases: Path) -> tuple[int | None, bool]:
    """When the oldest running command began, by the file system's clock, and if one was killed.

    It removes what killed commands left.
    """
    starts, was_killed = [], False
    for folder in leases.iterdir():
        try:
            with open(folder / "held", "r+b") as held:
                start_ns = os.fstat(held.fileno()).st_mtime_ns
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            starts.append(start_ns)
            continue
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            pass
        remove(folder)
        was_killed = True
    return min(starts, default=None), was_killed


def disk_bytes(entry: Path | os.DirEntry[str]) -> int:
    """The room that a file, or a folder and the files in it, take on disk."""
    status, inside = entry.stat(follow_symlinks=False), []
    if stat.S_ISDIR(status.st_mode):
        with suppress(PermissionError):
            inside = [path.lstat().st_size for path in Path(entry).rglob("*") if not path.is_dir()]
    return in_blocks(status.st_size, *inside)


def in_blocks(*sizes: int) -> int:
    """The bytes that files of these sizes take on disk."""
    return sum(-(-size // _BLOCK_BYTES) for size in sizes) * _BLOCK_BYTES


def survey(folders: Iterable[Path]) -> Iterator[tuple[int, int, str]]:
    """Each entry's last use, room and path."""
    for folder in folders:
        for entry in list(os.scandir(folder)):
            with suppress(FileNotFoundError):
                yield entry.stat(follow_symlinks=False).st_mtime_ns, disk_bytes(entry), entry.path


def read_total(path: Path) -> int | None:
    """The running total, or None if it is missing or damaged."""
    text = read_checked(path)
    return int(text) if text else None


def write_total(path: Path, total_bytes: int) -> None:
    """Saves the running total. On a full disk it leaves none, so that `clean` still works."""
    with suppress(OSError):
        remove(path)
        if total_bytes:
            path.write_bytes(with_checksum(path.name, b"%d" % total_bytes))
