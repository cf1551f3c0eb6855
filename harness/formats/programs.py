"""What the readers share about a package's programs: their languages, and what we cannot run."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from harness.formats.package import Package
from harness.languages import Language, is_installed, language_of
from harness.model.errors import ConfigError
from harness.model.limits import MIB
from harness.model.text import excerpt
from harness.problem.definition import Solution

PYTHON_2 = "python2"
MOST_SOURCE_BYTES = 16 * MIB
_LINKED_FAMILIES = ("c", "cpp", "java", "go")
_PYTHON_2_START = re.compile(rb"#![^\n]*(python2|pypy2)")
_PYTHON_2_WORDS = re.compile(rb"(?m)^\s*print\s+[^\s(=]|(?<![\w.])(raw_input|xrange)\(")


class Unbuildable(ConfigError):
    """A program that is missing, or that nothing here can build."""


def language_for(package: Package, path: Path, name: str | None = None) -> Language:
    """The language called `name`, or else the file's. Python 2 is told from Python 3."""
    if name is None and (
        path.suffix == ".py2" or (path.suffix == ".py" and _is_python_2(package, path))
    ):
        name = PYTHON_2
    try:
        language = language_of(path, package.languages, name)
    except ConfigError:
        what = excerpt(name or path.suffix or "none")
        message = f"its language ({what}) is not supported unless languages.yaml declares it"
        raise Unbuildable(message, package.place(path)) from None
    if language.name == "pypy" and not is_installed(language):
        return language_of(path, package.languages, "python")
    return language


def _is_python_2(package: Package, path: Path) -> bool:
    data = package.read(path, MOST_SOURCE_BYTES)
    if _PYTHON_2_START.match(data):
        return True
    if not _PYTHON_2_WORDS.search(data) or re.match(rb"#![^\n]*3", data):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            names = [node for node in ast.walk(ast.parse(data)) if isinstance(node, ast.Name)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return any(name.id in ("raw_input", "xrange") and name.id not in bound for name in names)


def linked_among(names: Sequence[str], language: Language) -> tuple[str, ...]:
    """The files that a compiler must be given along with the main source."""
    if language.family not in _LINKED_FAMILIES:
        return ()
    return tuple(name for name in names if name.lower().endswith(language.extensions))


def pass_over(package: Package, role: str, error: ConfigError) -> None:
    """Leaves out a validator or a solution, neither of which decides a submission's result."""
    package.note(f"skipped-{role}", f"skipped the {role} {error}")


def is_usable(package: Package, path: Path) -> bool:
    """Whether this machine can build a program that has been assembled."""
    assembly = package.programs[path]
    return assembly.is_scripted or is_installed(
        language_of(path, package.languages, assembly.language)
    )


def usable_validator(package: Package, path: Path) -> bool:
    if is_usable(package, path):
        return True
    pass_over(
        package, "validator", ConfigError("its language is not installed", package.place(path))
    )
    return False


def best_reference(package: Package, right: Sequence[Solution]) -> Path | None:
    """Of solutions that are all right, one that builds here and is likely to be quick."""
    usable = [solution.path for solution in right if is_usable(package, solution.path)]
    return min(usable, key=lambda path: package.programs[path].language != "cpp", default=None)
