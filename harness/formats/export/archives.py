"""Zips and tars of files in the store. The same files give the same bytes."""

from __future__ import annotations

import hashlib
import io
import os
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from harness.store import Store


def zipped(
    files: Mapping[str, str],
    store: Store,
    *,
    executable: Collection[str] = (),
    opening: bytes = b"",
    problem: str = "",
) -> str:
    """The digest of a zip of `files`, which are digests by name, after the bytes of `opening`.

    It lists its folders too, as DOMjudge finds a solution of several files by its folder's entry.
    """
    folders = {f"{parent}/" for name in files for parent in PurePosixPath(name).parents[:-1]}
    with store.draft() as path:
        path.write_bytes(opening)
        with zipfile.ZipFile(path, "a") as archive:
            for name in sorted({*files, *folders}):
                entry = zipfile.ZipInfo(name)
                if name in folders:
                    entry.external_attr = (stat.S_IFDIR | 0o755) << 16
                    archive.writestr(entry, b"")
                    continue
                mode = 0o755 if name in executable else 0o644
                entry.external_attr = (stat.S_IFREG | mode) << 16
                entry.compress_type = zipfile.ZIP_DEFLATED
                entry.file_size = store.size_of(files[name])
                with open(store.path(files[name]), "rb") as file, archive.open(entry, "w") as copy:
                    shutil.copyfileobj(file, copy)
            archive.comment = _seal(archive, problem) if problem else b""
        return store.add_file(path)


def is_unedited(path: Path, problem: str) -> bool:
    """Whether `zipped` made this file for the problem, and nobody has changed it since."""
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _seal(archive, problem)
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _seal(archive: zipfile.ZipFile, problem: str) -> bytes:
    listing = [(one.filename, one.CRC, one.file_size) for one in archive.infolist()]
    return f"harness {hashlib.sha256(ascii((problem, listing)).encode()).hexdigest()}".encode()


def tarred(files: Mapping[str, str], store: Store) -> str:
    """The digest of a tar of `files`, which are digests by name."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name in sorted(files):
            entry = tarfile.TarInfo(name)
            entry.size = store.size_of(files[name])
            with open(store.path(files[name]), "rb") as file:
                archive.addfile(entry, file)
    return store.add_bytes(content.getvalue())
