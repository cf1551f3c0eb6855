"""An author's Python file with all that it needs, as plain data."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from harness.languages.references import imports, text_of
from harness.model.frozen import frozen
from harness.store import Store, digest_of, key_of

_QUOTED_FILE_NAME = re.compile(r"""["']([^"'\n\0]{1,200}\.\w{1,10})["']""")
_QUOTED_ABSOLUTE_PATH = re.compile(r"""["'](~?/[^"'\n\0]{1,1000})["']""")
_PATH_JOINT = re.compile(r"""["']\s*[/,]\s*["']""")


@frozen
class Code:
    """`files` pairs digests with names from a common folder; `main` is one of the names."""

    main: str
    files: tuple[tuple[str, str], ...]
    # Digests of files that it names by an absolute path, and so reads where they lie.
    outside: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return key_of(self.main, self.files, self.outside)


def gather_code(path: Path, root: Path, store: Store) -> Code:
    """Stores the files of `needed_files`. The code runs on these copies, so its key is whole."""
    files = needed_files(path, root)
    digests = {name: store.add_file(file) for name, file in files.items()}
    outside = tuple(map(digest_of, _outside_files(list(files.values()))))
    return Code(next(iter(files)), tuple(sorted(digests.items())), outside)


def _outside_files(files: list[Path]) -> list[Path]:
    """Files named by absolute paths, and modules imported from folders named so."""
    found: dict[Path, None] = {}
    folders: dict[Path, None] = {}
    for file in files:
        text = text_of(file.read_bytes()) if file.suffix == ".py" else ""
        named = [Path(os.path.expanduser(name)) for name in _QUOTED_ABSOLUTE_PATH.findall(text)]
        folders |= dict.fromkeys(filter(os.path.isdir, named))
        named += [path for folder in folders for path in imports(text, file, folder / "main")]
        for path in named:
            is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
            if is_readable and path not in found and not path.is_relative_to("/proc"):
                found[path] = None
                files.append(path)
    return list(found)


def needed_files(path: Path, root: Path) -> dict[str, Path]:
    """`path` first, then the modules that it imports and the data files that it names in quotes.

    Both kinds are looked for beside `path` and from `root`.
    """
    root = root if path.is_relative_to(root) else path.parent
    files = {str(path.relative_to(root)): path}
    waiting = [path]
    while waiting:
        for named in named_files(waiting.pop(), path, root):
            file = Path(os.path.normpath(named))
            if not file.is_relative_to(root) or not os.path.isfile(file):
                continue
            name = str(file.relative_to(root))
            if name not in files and not name.startswith("harness/"):
                files[name] = file
                waiting += [file] if file.suffix == ".py" else []
    return files


def named_files(file: Path, main: Path, root: Path) -> Iterator[Path]:
    """Where each module or data file that `file` names could lie."""
    text = text_of(file.read_bytes())
    yield from imports(text, file, main)
    yield from imports(text, file, root / main.name)
    # The second text has `"data" / "words.txt"` as one name.
    for name in _QUOTED_FILE_NAME.findall(text + _PATH_JOINT.sub("/", text)):
        yield from (file.parent / name, root / name)
