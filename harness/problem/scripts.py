"""Reads a generator script: a command a line, as Polygon keeps them, or task-maker's `gen/GEN`.

gen 10 5 > $        one test; `> 7` also names it, and the `>` may be left out
multi 3 > {1-3,7}   a test for each of the files that the generator writes
10 5                in a GEN: the arguments of the generator beside it
#COPY: a.txt        a fixed test
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from harness.languages import BUILT_IN, HEADER_EXTENSIONS
from harness.model.errors import ConfigError, Place, Written
from harness.model.text import excerpt, some_of
from harness.model.text_files import decoded
from harness.problem.command_lines import INTERPRETER, split_command
from harness.problem.definition import Command, check_test_count
from harness.problem.document import Node, existing_file
from harness.problem.files import place_of, read_at_most
from harness.problem.freemarker import expanded
from harness.problem.yaml_parser import MAX_BYTES

_TARGET = re.compile(r"(.*?)>\s*(?:\$|([0-9]{1,9})|\{([^{}]*)\})\s*(?:#.*)?")
_GEN_LINE = re.compile(r"([^#]*)(?:#\s*([A-Z]+):([^#]*))?")
_BEFORE_COMMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|[^#]|(?<=\S)#)*""")
_ONLY_GENERATOR = ("generator", "generatore", "gen")
_SOURCES = tuple(ending for language in BUILT_IN for ending in language.extensions)
_NO_SOURCES = (*HEADER_EXTENSIONS, ".txt", ".exe", ".o", ".class", ".in", ".ans", ".out", ".md")


class ScriptLine(Struct, frozen=True):
    """One test: a generator's command, or a file to copy. `name` is the number after its `>`."""

    source: Command | Path
    place: Place
    name: str = ""


def gen_line(text: str) -> tuple[list[str], str, str]:
    """A line of a GEN: its arguments, and the key and the value of a comment such as `#ST: 30`."""
    words, key, value = _GEN_LINE.findall(text)[0]
    return words.split(), key, value.strip()


def read_script(node: Node, root: Path, problem: str) -> Iterator[ScriptLine]:
    """The tests of the script that a config of this `problem` names."""
    path = node.as_file(root)
    place = place_of(path)
    try:
        text = decoded(read_at_most(path, MAX_BYTES, place))
    except UnicodeError:
        raise ConfigError("it is not UTF-8 text", place) from None
    lines = [
        line
        for line in expanded(re.sub(r"\r\n?", "\n", text), str(place))
        if gen_line(line.text)[:2] == ([], "COPY") or not re.match("$|#|//", line.text)
    ]
    if not lines:
        raise ConfigError("the script has no tests", place)
    folders = path.parent, path.parent / "files", root, root / "generators" / problem
    script = _Script(path, (*folders, root / "generators"), root, node.looked_for)
    is_bare = script.is_bare([line.text for line in lines if not line.text.startswith("#")])
    for line in lines:
        yield from script.tests(line, is_bare=is_bare)


@dataclass
class _Script:
    """Generators are looked for in `folders`, in that order."""

    path: Path
    folders: Sequence[Path]
    root: Path
    looked_for: list[Path]

    def __post_init__(self) -> None:
        self._found: dict[str, list[Path]] = {}

    def is_bare(self, commands: list[str]) -> bool:
        """Whether its lines are only arguments. Outside a GEN, a word may be a misspelt name."""
        if any(_TARGET.fullmatch(one) for one in commands):
            return False
        if self.path.stem == "GEN":
            return not all(self._programs(one.split()[0]) for one in commands)
        return all(re.match(r"[-+]*[0-9.]+(\s|$)|-", one) for one in commands)

    def tests(self, line: Written, *, is_bare: bool) -> Iterator[ScriptLine]:
        text, place = line.text, line.place
        if "\0" in text:
            raise ConfigError("a command cannot hold a NUL character", place)
        words, _, copy = gen_line(text)
        if not words:
            yield ScriptLine(self._copied(Node(copy, place).as_text("a path"), place), place)
        elif is_bare:
            name = next(filter(self._programs, _ONLY_GENERATOR), _ONLY_GENERATOR[0])
            yield ScriptLine(Command(self._program(name, place), tuple(words)), place)
        else:
            target = _TARGET.fullmatch(text)
            before = target[1] if target else _BEFORE_COMMENT.findall(text)[0]
            name, *words = Node(before, place).as_parsed(
                lambda command: split_command(command, is_windows=bool(target)), "a generator"
            )
            if words and INTERPRETER.fullmatch(name):
                name, *words = words
            program, number = self._program(name, place), target[2] if target else None
            for file in _files(target[3], place) if target and target[3] is not None else [None]:
                command = Command(program, tuple(words), output_name=file)
                yield ScriptLine(command, place, number.zfill(2) if number else "")

    def _copied(self, name: str, place: Place) -> Path:
        """task-maker's paths start from the folder above the script's."""
        above = [self.path.parent.parent] if self.path.parent != self.root else []
        folders = *above, self.path.parent, self.root
        self.looked_for += [folder / name for folder in folders]
        folder = next((one for one in folders if os.path.isfile(one / name)), folders[0])
        return existing_file(name, folder, place)

    def _program(self, name: str, place: Place) -> Path:
        found = self._programs(name)
        if len(found) == 1:
            return found[0]
        self.looked_for += [folder / f"{name}*" for folder in self.folders]
        if found:
            fault = f"may be {some_of([path.name for path in found])}; add its suffix"
        else:
            fault = "is neither beside the script nor in generators/"
        raise ConfigError(f"the generator '{excerpt(name)}' {fault}", place)

    def _programs(self, name: str) -> list[Path]:
        """What a name may stand for. A source goes before what was built from it."""
        if name not in self._found:
            bare = re.sub(r"(?i)\.exe$", "", name.replace("\\", "/"))
            each = (self._named(Path(os.path.normpath(one / bare))) for one in self.folders)
            self._found[name] = next(filter(None, each), [])
            self.looked_for += self._found[name]
        return self._found[name]

    def _named(self, path: Path) -> list[Path]:
        if path.suffix and os.path.isfile(path):
            return [path]
        beside = sorted(path.parent.iterdir()) if os.path.isdir(path.parent) else []
        files = [one for one in beside if one.stem == path.name and os.path.isfile(one)]
        others = [one for one in files if one.suffix.lower() not in _NO_SOURCES]
        sources = [one for one in others if one.suffix.lower() in _SOURCES]
        return sources or [one for one in others if one != self.path]


def _files(listed: str, place: Place) -> list[str]:
    """The names that `1-3,7` stands for."""
    names: list[str] = []
    for item in map(str.strip, listed.split(",")):
        if ends := re.fullmatch(r"([0-9]{1,9})\s*-\s*([0-9]{1,9})", item):
            if int(ends[1]) > int(ends[2]):
                raise ConfigError(f"the range {item} is empty", place)
            check_test_count(len(names) + int(ends[2]) - int(ends[1]) + 1, place)
            names += (str(n).zfill(len(ends[1])) for n in range(int(ends[1]), int(ends[2]) + 1))
        elif re.fullmatch(r"\w[\w.+-]{0,99}", item):
            names.append(item)
        else:
            raise ConfigError("expected the files that it writes, such as {1-3,7}", place)
    return names
