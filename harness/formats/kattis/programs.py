"""Kattis programs, which are a file or a folder, and the files included with submissions."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from harness.formats.package import Package, unsupported
from harness.formats.programs import (
    MOST_SOURCE_BYTES,
    NO_PYPY,
    Unbuildable,
    c_standard,
    language_for,
    linked_among,
    set_standard,
)
from harness.languages import (
    BUILT_IN,
    HEADER_EXTENSIONS,
    Language,
    is_installed,
    language_of,
    named,
)
from harness.languages.programs import MOST_FILES
from harness.model.extras import how_to_install
from harness.problem.assembly import ANY_LANGUAGE, CHECKTESTDATA, Assembly, checktestdata_assembly

_LANGUAGE_NAMES = {"python3": "python", "python3numpy": "python", "cppgmp": "cpp", "cgmp": "c"}
_NO_PROGRAM = (
    *(*HEADER_EXTENSIONS, ".md", ".txt", ".pdf", ".tex", ".yaml", ".yml", ".json", ".in", ".ans"),
    *(".pyc", ".class", ".o", ".gch", ".jar", ".exe", ".out", ".log", ".bak", ".orig", "~"),
    *("readme", "makefile", "license"),
)
_ENTRY_STEMS = ("__main__", "main")
_MAIN_FUNCTION = re.compile(rb"\bmain\s*\(|__main__")


def our_language(code: str) -> str:
    return _LANGUAGE_NAMES.get(code, code)


def set_up_languages(package: Package, allowed: Collection[str]) -> None:
    """Builds as Kattis does: C++23, no ONLINE_JUDGE, and Python on PyPy.

    `allowed` are the codes in the package's `languages`. A Python that `languages.yaml` sets up
    stays, and so does CPython where the package asks for numpy.
    """
    keeps_python = "python3numpy" in allowed or named("python", BUILT_IN) not in package.languages
    set_standard(package, "cpp", c_standard("gnu", "++23"))
    package.languages = [replace(one, online_judge=False) for one in package.languages]
    python, pypy = (named(name, package.languages) for name in ("python", "pypy"))
    if keeps_python:
        return
    if is_installed(pypy):
        # The first language that has an extension gets its files.
        first = replace(pypy, extensions=(*pypy.extensions, *python.extensions))
        package.languages = [first, *(one for one in package.languages if one is not pypy)]
    else:
        package.language_warnings[python.name] = NO_PYPY


def programs_in(package: Package, folder: Path) -> list[Path]:
    """The files and folders that stand for programs, without what was built from one of them."""
    paths = package.children(folder)
    endings = {ending for language in package.languages for ending in language.extensions}
    sources = [path for path in paths if path.suffix.lower() in endings]
    names, stems = {path.name for path in sources}, {path.stem for path in sources}

    def is_program(path: Path) -> bool:
        if os.path.isdir(path):
            return path.suffix != ".dSYM" and bool(package.children(path))
        is_built = path.stem in names or (path.suffix in ("", ".bin", ".e") and path.stem in stems)
        return path in sources or not (is_built or path.name.lower().endswith(_NO_PROGRAM))

    return list(filter(is_program, paths))


def assembled_validator(package: Package, path: Path) -> Path:
    """`assembled` for an input validator, which may also be a Checktestdata script."""
    if path.suffix != CHECKTESTDATA:
        return assembled(package, path)
    if not find_spec("checktestdata"):
        message = f"it needs Checktestdata, which is missing{how_to_install('checktestdata')}"
        raise Unbuildable(message, package.place(path))
    package.programs[path] = checktestdata_assembly(path)
    return path


def assembled(
    package: Package, path: Path, code: str | None = None, entry: str | None = None
) -> Path:
    """The program's main file, whose assembly the package then has. Raises Unbuildable."""
    name = our_language(code) if code else None
    if code == "python3":
        name = language_of(Path("any.py3"), package.languages).name
    if not os.path.isdir(path):
        package.programs[path] = Assembly(language_for(package, path, name).name)
        return path
    files = _files(package, path)
    if script := files.get("build") or files.get("run"):
        package.programs[script] = Assembly(files=tuple(files.items()), is_scripted=True)
        return script
    sources = dict(_sources(package, files, name))
    if not sources:
        suffixes = ", ".join(sorted({file.suffix for file in files.values()} - {""}))
        message = f"it has no source in a supported language ({suffixes or 'no extensions'})"
        raise Unbuildable(message, package.place(path))
    main = _main(package, {source: files[source] for source in sources}, entry)
    start = os.path.dirname(main)
    others = {os.path.relpath(key, start): file for key, file in files.items() if key != main}
    others = {key: file for key, file in others.items() if not key.startswith("../")}
    linked = linked_among(list(others), sources[main])
    package.programs[files[main]] = Assembly(sources[main].name, tuple(others.items()), linked)
    return files[main]


def _files(package: Package, folder: Path) -> dict[str, Path]:
    files, waiting = {}, [folder]
    for parent in waiting:
        for path in package.children(parent):
            if os.path.isdir(path):
                waiting.append(path)
            elif os.path.isfile(path):
                files[str(path.relative_to(folder))] = path
        if len(files) + len(waiting) > MOST_FILES:
            package.fail(folder, f"a program may have at most {MOST_FILES:,} files")
    return files


def _sources(
    package: Package, files: dict[str, Path], name: str | None
) -> Iterator[tuple[str, Language]]:
    for key, file in files.items():
        try:
            language = language_for(package, file)
        except Unbuildable:
            continue
        if language.is_source:
            yield key, language_for(package, file, name) if name else language


def _main(package: Package, sources: dict[str, Path], entry: str | None) -> str:
    def rank(name: str) -> tuple[bool, ...]:
        stem = Path(name).stem
        starts = _MAIN_FUNCTION.search(package.read(sources[name], MOST_SOURCE_BYTES))
        return entry in (name, stem), *(stem.lower() == one for one in _ENTRY_STEMS), bool(starts)

    return max(sources, key=rank)


def read_includes(package: Package) -> None:
    """`include/LANGUAGE/` goes with each submission in that language."""
    endings = [ending for language in package.languages for ending in language.extensions]
    for folder in package.children(package.root / "include"):
        files = _files(package, folder)
        name = ANY_LANGUAGE if folder.name == "default" else our_language(folder.name)
        languages = [one for one in package.languages if name in (one.name, ANY_LANGUAGE)]
        for key, file in files.items() if languages else ():
            is_prose = key.lower().startswith("readme") or key.endswith(".md")
            if not is_prose and not key.lower().endswith((*endings, *HEADER_EXTENSIONS)):
                unsupported("an included file that is not source code", package.place(file))
        for language in languages if files else ():
            linked = linked_among(list(files), language) or tuple(
                key
                for key in files
                if Path(key).stem in _ENTRY_STEMS and key.endswith(language.extensions)
            )
            addition = Assembly(files=tuple(files.items()), linked=linked)
            if name != ANY_LANGUAGE:
                package.additions[name] = addition
            elif language.family == language.name:
                package.additions.setdefault(language.name, addition)
