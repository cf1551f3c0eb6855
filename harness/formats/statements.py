"""Finds a package's statements, and writes them as Markdown with their pictures."""

from __future__ import annotations

import os
import re
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.formats.cms.statements import LANGUAGE_NAMES
from harness.formats.latex_statement import markdown_of
from harness.formats.package import stays_inside
from harness.model.errors import Place
from harness.model.limits import MIB
from harness.model.text import some_of
from harness.model.text_files import decoded
from harness.problem.assembly import substituted
from harness.problem.definition import Problem
from harness.problem.files import plain_name, read_at_most
from harness.statement.samples import sample_subtask

_PLACES = (
    *("statement/*", "problem_statement/*", "testo/*", "statements/*/problem.tex"),
    *("statements/.pdf/*/problem.pdf", "statements/*/*.pdf", "problem*", "statement*"),
)
"""Where the formats keep them. A file that names no language is in English, or else Italian."""
_KINDS = (".md", ".tex", ".pdf")
_STEM = re.compile(r"(?:problem|statement|testo)(?:[._-]([a-z]{2,3})(?:[_-]([A-Za-z]{2}))?)?")
_CODES = {name: code for code, name in LANGUAGE_NAMES.items()} | {"italiano": "it"}
_CODE = re.compile("[a-z]{2,3}(-[A-Z]{2})?")
_UNKNOWN = "und"
"""The code for a language that is not known."""
_PICTURES = (".png", ".jpg", ".jpeg", ".svg")
_MOST_TEXT_BYTES = MIB
_MOST_BYTES = 100 * MIB


@dataclass
class Statements:
    """`files` are the Markdown or PDF files that were written, by language, with English first.

    `taken` are the package's files that they come from. `notes` say what was not converted.
    """

    files: dict[str, Path] = field(default_factory=dict)
    taken: set[Path] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def write_statements(problem: Problem, folder: Path) -> Statements:
    """Writes into a folder that is empty, or that is made if the package has a statement."""
    found: dict[str, Path] = {}
    # The package's reader may know a PDF's language, which is then that of its source too.
    known = {path.with_suffix(""): language for language, path in problem.statements.items()}
    candidates = *problem.statements.items(), *_candidates(problem.root)
    for language, path in sorted(candidates, key=lambda pair: _rank(pair[1])):
        code = known.get(path.with_suffix(""), language)
        found.setdefault(code if _CODE.fullmatch(code) else _UNKNOWN, path)
    result = Statements()
    for language in sorted(found, key=lambda code: (code != "en", code)):
        folder.mkdir(parents=True, exist_ok=True)
        writer = _Writer(problem, found[language], folder, language, result)
        result.files[language] = writer.written()
    return result


def _rank(path: Path) -> int:
    """The easier to edit, the lower."""
    return _KINDS.index(path.suffix.lower())


def _candidates(root: Path) -> Iterator[tuple[str, Path]]:
    for path in (path for pattern in _PLACES for path in sorted(root.glob(pattern))):
        if not (path.suffix.lower() in _KINDS and path.is_file() and stays_inside(path, root)):
            continue
        named, folders = _STEM.fullmatch(path.stem), path.relative_to(root).parts[:-1]
        if code := next(filter(None, map(_CODES.get, (*folders, path.stem))), None):
            yield code, path
        elif named and named[1]:
            yield named[1] + (f"-{named[2].upper()}" if named[2] else ""), path
        elif named and "statements" in folders:
            yield _UNKNOWN, path
        elif named and not (path.is_symlink() and path.resolve().stem in _CODES):
            yield "it" if path.stem == "testo" else "en", path


@dataclass
class _Writer:
    """Of the statement at `path`."""

    problem: Problem
    path: Path
    folder: Path
    language: str
    result: Statements

    def written(self) -> Path:
        problem, kind = self.problem, self.path.suffix.lower()
        if kind == ".pdf":
            return self._save(f"{self.language}.pdf", self._read(self.path, _MOST_BYTES))
        data, place = self._read(self.path, _MOST_TEXT_BYTES), Place(problem.shown(self.path))
        text = _text_of(substituted(data, problem.assembling.constants, place))
        lost = ["letters that are not UTF-8"] if "\ufffd" in text else []
        if kind == ".tex":
            has_samples = sample_subtask(problem) is not None
            text, more = markdown_of(text, self._picture, self._text, has_samples=has_samples)
            lost += more
        else:
            text = re.sub(r"\{\{(nextsample|remainingsamples)\}\}\n?", "", text)
            text = re.sub(r"(!\[[^\]\n]*\]\()([^)\s]+)", self._with_picture, text)
        if lost:
            original = self._save(f"{self.language}.original{kind}", data)
            fault = f"{place}: could not convert {some_of(lost)}"
            self.result.notes.append(f"{fault}; {original.name} keeps it as it was")
        return self._save(f"{self.language}.md", text.encode())

    def _read(self, path: Path, most_bytes: int) -> bytes:
        self.result.taken.add(path)
        return read_at_most(path, most_bytes, Place(self.problem.shown(path)))

    def _save(self, name: str, data: bytes) -> Path:
        """Under another name if a translation has a different file of this one."""
        while (path := self.folder / name).exists() and path.read_bytes() != data:
            name = f"{self.language}-{name}"
        path.write_bytes(data)
        return path

    def _with_picture(self, link: re.Match[str]) -> str:
        return link[1] + (self._picture(urllib.parse.unquote(link[2])) or link[2])

    def _file(self, name: str) -> Path | None:
        """A file in or below the statement's folder."""
        path = Path(os.path.normpath(self.path.parent / name))
        is_near = all(stays_inside(path, one) for one in (self.path.parent, self.problem.root))
        return path if is_near and os.path.isfile(path) else None

    def _text(self, name: str) -> str | None:
        path = self._file(name)
        return _text_of(self._read(path, _MOST_TEXT_BYTES)) if path else None

    def _picture(self, name: str) -> str | None:
        """The name of a picture's copy. LaTeX lets its suffix be left out."""
        stem = re.sub(r"(?i)\.(pdf|eps)$", "", name)
        names = name, *(stem + one for suffix in _PICTURES for one in (suffix, suffix.upper()))
        for path in filter(None, (self._file(x) for x in names if x.lower().endswith(_PICTURES))):
            return self._copy(path)
        for path in filter(None, (self._file(stem + suffix) for suffix in (".pdf", ".eps"))):
            self._copy(path)  # It cannot be shown, and is kept with the original.
        return None

    def _copy(self, picture: Path) -> str:
        return self._save(plain_name(picture.name), self._read(picture, _MOST_BYTES)).name


def _text_of(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", decoded(data, "replace"))
