"""An author's Python file with all that it needs, as plain data."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.languages.references import imports, text_of
from harness.store import Store, key_of

_QUOTED_FILE_NAME = re.compile(r"""["']([^"'\n\0]{1,200}\.\w{1,10})["']""")


@dataclass(frozen=True)
class Code:
    """`files` pairs digests with names from a common folder; `main` is one of the names."""

    main: str
    files: tuple[tuple[str, str], ...]

    @property
    def key(self) -> str:
        return key_of(self.main, self.files)


def gather_code(path: Path, root: Path, store: Store) -> Code:
    """Stores the files of `needed_files`. The code runs on these copies, so its key is whole."""
    files = needed_files(path, root)
    digests = {name: store.add_file(file) for name, file in files.items()}
    return Code(next(iter(files)), tuple(sorted(digests.items())))


def needed_files(path: Path, root: Path) -> dict[str, Path]:
    """`path` first, then the modules that it imports and the data files that it names in quotes.

    Both kinds are looked for beside `path` and from `root`.
    """
    root = root if path.is_relative_to(root) else path.parent
    files = {str(path.relative_to(root)): path}
    waiting = [path]
    while waiting:
        for named in _named_files(waiting.pop(), path, root):
            file = Path(os.path.normpath(named))
            if not file.is_relative_to(root) or not os.path.isfile(file):
                continue
            name = str(file.relative_to(root))
            if name not in files and not name.startswith("harness/"):
                files[name] = file
                waiting += [file] if file.suffix == ".py" else []
    return files


def _named_files(file: Path, main: Path, root: Path) -> Iterator[Path]:
    text = text_of(file.read_bytes())
    yield from imports(text, file, main)
    yield from imports(text, file, root / main.name)
    for name in _QUOTED_FILE_NAME.findall(text):
        yield from (file.parent / name, root / name)
