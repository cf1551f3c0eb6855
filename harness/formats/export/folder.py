"""Puts an exported package into the user's folder, with a record of the files that are ours."""

from __future__ import annotations

import json
import os
from pathlib import Path

from harness.formats.export.archives import is_unedited
from harness.formats.export.package import Contents
from harness.model.errors import ConfigError, Place
from harness.model.json_output import JSON_VERSION, to_json
from harness.model.manifest import EXPORT_RECORD
from harness.output.file import rewrite
from harness.output.folder import LINK, OutputFolder, output_folder
from harness.store import Store


def write_package(
    package: Contents, out: Path, store: Store, problem: str, format_name: str
) -> None:
    """Makes `out` hold this package, and removes the files of an earlier export that it lacks."""
    owner = {"problem": problem, "format": format_name}
    wanted = package.files | {name: LINK + target for name, target in package.links.items()}

    def record(found: tuple[str, ...]) -> bytes:
        written = {name: wanted[name] for name in sorted(wanted.keys() - set(found))}
        return f"{to_json({**owner, 'written': written})}\n".encode()

    with output_folder(out, store) as folder:
        recorded = _recorded(folder, owner)
        folder.sync(wanted, recorded, EXPORT_RECORD, record, package.executable)
    for name in sorted(recorded.keys() - wanted.keys()):
        if os.path.lexists(out / name):
            package.warn(f"{name} is no longer part of the package, but it was edited, so it stays")


def write_zip(archive: Path, out: Path, problem: str) -> None:
    """Copies the problem's zip to `out`, where only an earlier export of it may be."""
    if os.path.lexists(out) and not is_unedited(out, problem):
        fault = f"is in the way: harness did not write it for '{problem}', or it was changed since"
        advice = "Nothing was written; move it, or choose another --out"
        raise ConfigError(f"{fault}. {advice}", Place(str(out)))
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        rewrite(out, archive.read_bytes())
    except OSError as error:
        raise ConfigError(f"cannot write there: {error.strerror}", Place(str(out))) from None


def _recorded(folder: OutputFolder, owner: dict[str, str]) -> dict[str, str]:
    """What an earlier export wrote there."""
    path = folder.path / EXPORT_RECORD
    if not os.path.lexists(path):
        return {}
    try:
        if path.is_symlink() or not path.is_file():
            folder.refuse([EXPORT_RECORD])
        saved = json.loads(path.read_bytes())
        written = {name: str(digest) for name, digest in saved["written"].items()}
        version, problem, format_name = saved["version"], saved["problem"], saved["format"]
    except (ValueError, KeyError, TypeError, AttributeError):
        folder.refuse([EXPORT_RECORD])
    if version != JSON_VERSION:
        folder.refuse([EXPORT_RECORD])
    if {"problem": problem, "format": format_name} != owner:
        message = f"it holds the {format_name} package of '{problem}'; choose another --out"
        raise ConfigError(message, Place(str(folder.path)))
    return written
