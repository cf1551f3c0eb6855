"""Writes a new problem into a workspace: `starter/`, which works, or `blank/` with samples."""

from __future__ import annotations

import contextlib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.model.errors import ConfigError, JudgeError, Place, Written
from harness.model.events import Listener, Notice
from harness.model.text import excerpt
from harness.model.ulimits import cause_of
from harness.problem import workspace
from harness.problem.files import files_below
from harness.spec import Spec

SCHEMA_FILE = "configs/harness.schema.json"
_STARTER = Path(workspace.__file__).with_name("starter")
_BLANK = _STARTER.with_name("blank")
"""Workspaces with one problem, in whose files the words in capitals are to be filled in."""
_BOUNDS = {
    "int": "? <= {0} <= ?",
    "real": "? <= {0} <= ?; decimals({0}) <= ?",
    "word": '? <= len({0}) <= ?; {0} in "a-z"',
    "line": '? <= len({0}) <= ?; {0} in "a-z "',
    "char": '{0} in "a-z"',
}
FOLDERS = ("configs", "generators", "checkers", "solutions")
_MOST_NAME_BYTES = 64


class Samples(NamedTuple):
    """Inputs, each with its answer or None, and a description that they fit."""

    description: str
    tests: Sequence[tuple[bytes, bytes | None]]


def write_problem(
    name: str, root: Path, listener: Listener, samples: Samples | None = None
) -> tuple[Path, ...]:
    """Writes all of the problem or nothing. Returns the files that it wrote, the config first."""
    check_name_is_free(root, name)
    files = _from_samples(name, samples) if samples else _filled(_STARTER, name)
    return write_problems([name], root, {root / file: files[file] for file in files}, listener)


def write_problems(
    names: Sequence[str], root: Path, files: Mapping[Path, bytes | Path], listener: Listener
) -> tuple[Path, ...]:
    """As `write_problem`, for any problems' files. Each has its content, or a file to copy."""
    contents, configs = dict(files), [root / f"configs/{name}.yaml" for name in names]
    folders = {folder for path in contents for folder in path.parents}
    refuse_if_there([*contents, *sorted(one for one in folders if not os.path.isdir(one))])
    schema = (workspace.bundled_workspace() / SCHEMA_FILE).read_bytes()
    if not os.path.lexists(root / SCHEMA_FILE):
        contents[root / SCHEMA_FILE] = schema
    elif not _holds(root / SCHEMA_FILE, schema):
        listener(Notice(f"{SCHEMA_FILE} is not this version's; `new` writes it if it is missing"))
    for name in filter(workspace.configs_in(workspace.bundled_workspace()).__contains__, names):
        listener(Notice(f"in this workspace, '{name}' hides the bundled problem of that name"))
    others = [path for path in contents if path not in configs]
    # The config comes last, so that no other command sees half a problem.
    _write({path: contents[path] for path in (*others, *configs)})
    return (*configs, *others)


def _check_name(name: str) -> None:
    # To `re`, an accent or a vowel sign that combines with a letter is no part of a word.
    bare = name[:1] + "".join(char for char in name[1:] if unicodedata.category(char)[0] != "M")
    if not re.fullmatch(r"[^\W_][\w-]*", bare):
        rule = "use letters, digits, _ and -, and start with a letter or a digit"
    elif len(name.encode()) > _MOST_NAME_BYTES:
        rule = f"use at most {_MOST_NAME_BYTES} bytes"
    elif name.lower() in FOLDERS:
        rule = "a workspace has a folder of that name"
    else:
        return
    raise ConfigError(f"'{excerpt(name)}' cannot name a problem: {rule}")


def _from_samples(name: str, samples: Samples) -> dict[str, bytes]:
    lines = samples.description.split("\n")
    variables = Spec.parse(list(map(Written, lines)), []).layout.variables.values()
    bounds = [_BOUNDS[one.kind].format(one.name) for one in variables if one.kind in _BOUNDS]
    files = _filled(
        _BLANK,
        name,
        INPUT="\n".join(f"  {line}" for line in lines),
        BOUNDS="\n".join(f"  # {line}" for line in bounds),
    )
    for number, (given, answer) in enumerate(samples.tests, 1):
        files[f"configs/{name}/sample{number}.in"] = given
        if answer is not None:
            files[f"configs/{name}/sample{number}.ans"] = answer
    return files


def _filled(template: Path, name: str, **further: str) -> dict[str, bytes]:
    title = " ".join(word[:1].upper() + word[1:] for word in re.split(r"[_-]+", name)).strip()
    values = {"NAME": name, "TITLE": title, **further}

    def filled(text: str) -> str:
        return re.sub("|".join(values), lambda match: values[match[0]], text)

    return {
        filled(str(path.relative_to(template))): filled(path.read_text("utf-8")).encode()
        for path in files_below(template)
    }


def check_name_is_free(root: Path, name: str) -> None:
    """Refuses a bad name, another problem's, and a file that the problem would take for its own."""
    _check_name(name)
    if workspace.is_installed_copy(root):
        raise ConfigError("the bundled problems are read-only; run this in a folder of your own")
    for other, config in workspace.configs_in(root).items():
        if other.casefold() == name.casefold():  # Some file systems ignore case.
            message = f"there is already a problem '{other}'; choose another name"
            raise ConfigError(message, _place(config))
    refuse_if_there([root / f"configs/{name}.yml", root / f"checkers/{name}.py"])


def refuse_if_there(paths: Iterable[Path]) -> None:
    for path in filter(os.path.lexists, paths):
        message = "is in the way. Nothing was written; move it, or choose another name"
        raise ConfigError(message, _place(path))


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.is_file() and path.read_bytes().split() == data.split()
    except OSError:
        return False


def _write(contents: Mapping[Path, bytes | Path]) -> None:
    with contextlib.ExitStack() as undo:
        for path, data in contents.items():
            try:
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(_remove, folder)
                with open(path, "xb") as file:
                    undo.callback(_remove, path)
                    file.write(data if isinstance(data, bytes) else data.read_bytes())
            except OSError as error:
                kind = ConfigError if isinstance(error, PermissionError) else JudgeError
                message = f"cannot write it: {cause_of(error)}. Nothing was written"
                raise kind(message, _place(path)) from None
        undo.pop_all()


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        (os.rmdir if path.is_dir() else os.unlink)(path)


def _place(path: Path) -> Place:
    return Place(os.path.relpath(path))
