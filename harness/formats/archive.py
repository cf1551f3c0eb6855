"""Unpacks a zip into the cache, refusing what could leave its folder or fill the disk."""

from __future__ import annotations

import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from harness.model.errors import ConfigError, Place
from harness.model.limits import GIB, format_size
from harness.model.text import excerpt
from harness.problem.files import is_litter
from harness.store import Store, digest_of, key_of

MAX_UNPACKED_BYTES = 4 * GIB
MAX_ENTRIES = 250_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def unpacked(path: Path, store: Store) -> Path:
    """The folder that holds the zip's files, inside any folders that only wrap them."""
    place = Place(str(path))
    try:
        folder = store.folder(key_of("zip", digest_of(path)), lambda to: _unpack(path, to, place))
    except _DAMAGE as error:
        raise ConfigError(f"cannot read the zip: {error}", place) from None
    while len(entries := list(folder.iterdir())) == 1 and entries[0].is_dir():
        folder = entries[0]
    return folder


def _unpack(path: Path, folder: Path, place: Place) -> None:
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        if len(entries) > MAX_ENTRIES:
            raise ConfigError(f"a zip may hold at most {MAX_ENTRIES:,} entries", place)
        # zipfile never yields more than an entry's stated size.
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise ConfigError(
                f"a zip may expand to at most {format_size(MAX_UNPACKED_BYTES)}", place
            )
        for entry in entries:
            name = _safe_name(entry, place)
            if entry.filename.endswith(("/", "\\")) or any(map(is_litter, name.parts)):
                continue
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, open(folder / name, "xb") as target:
                    shutil.copyfileobj(source, target)
            except (FileExistsError, NotADirectoryError):
                raise ConfigError(
                    f"the zip holds '{excerpt(str(name), 100)}' twice", place
                ) from None


def _safe_name(entry: zipfile.ZipInfo, place: Place) -> PurePosixPath:
    name = PurePosixPath(entry.filename.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts or entry.filename[1:3] in (":/", ":\\"):
        fault = "would land outside the package"
    elif entry.flag_bits & 1:
        fault = "is encrypted"
    elif stat.S_ISLNK(entry.external_attr >> 16):
        fault = "is a link"
    elif len(entry.filename) > 1000 or any(len(part.encode()) > 255 for part in name.parts):
        fault = "has too long a name"
    else:
        return name
    raise ConfigError(f"the zip's entry '{excerpt(entry.filename, 100)}' {fault}", place)
