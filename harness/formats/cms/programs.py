"""A CMS task's programs, which are known by their names: tools, graders and solutions."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.formats.package import Package
from harness.formats.programs import (
    MOST_SOURCE_BYTES,
    PYTHON_2,
    Unbuildable,
    best_reference,
    installed,
    language_for,
    set_standard,
    skipped_if_unbuildable,
)
from harness.languages import HEADER_EXTENSIONS, Language
from harness.model.checkers import Protocol
from harness.model.text import excerpt, some_of
from harness.model.verdicts import Verdict
from harness.problem.assembly import Assembly
from harness.problem.definition import Command, Expectation, Solution, Subtask

Graders = Mapping[str, tuple[Path, ...]]
_FURTHER_SOURCES = (".pas", ".cs", ".hs", ".php", ".sh", ".rb")
"""Of the languages that CMS or task-maker has, and harness only if they are declared."""
_ZERO = (Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.RE, Verdict.OLE)
_CHECKS = {
    "accepted": Expectation(permitted=(Verdict.AC,)),
    "partial-score": Expectation(
        permitted=(Verdict.AC, Verdict.PARTIAL), required=(Verdict.PARTIAL,)
    ),
    "wrong-answer": Expectation(required=(Verdict.WA,)),
    "time-limit-exceeded": Expectation(required=(Verdict.TLE,)),
    "memory-limit-exceeded": Expectation(required=(Verdict.MLE,)),
    "runtime-error": Expectation(required=(Verdict.RE, Verdict.OLE)),
    "zero": Expectation(required=_ZERO),
}
_ALIASES = {
    ("python", ".py"): b"import sys, solution\nsys.modules[__name__] = solution\n",
    ("rust", ".rs"): b'#[path = "solution.rs"]\nmod solution;\npub use self::solution::*;\n',
}
"""A module that stands for the solution, for a grader that knows it by the task's name."""


def set_up_languages(package: Package, task: str) -> None:
    """Builds solutions as CMS does: with EVAL, without ONLINE_JUDGE, and under the task's name."""
    set_standard(package, "c", "gnu11")
    package.languages = [replace(one, online_judge=False) for one in package.languages]
    package.additions |= dict.fromkeys(("c", "cpp"), Assembly(flags=("-DEVAL",)))
    drivers = {path.suffix for path in called(package, "sol/grader", "sol/stub")}
    is_free = re.fullmatch(r"[\w-]+", task) and task not in ("solution", "grader", "stub")
    for (language, suffix), text in _ALIASES.items():
        if is_free and suffix in drivers:
            alias = package.store.path(package.store.add_bytes(text))
            package.additions[language] = Assembly(files=((task + suffix, alias),))


def _is_source(package: Package, path: Path) -> bool:
    known = (ending for language in package.languages for ending in language.extensions)
    return path.suffix.lower() in (*known, *_FURTHER_SOURCES) and os.path.isfile(path)


def called(package: Package, *names: str) -> list[Path]:
    """The sources that have one of these paths and an extension, or else such executables."""
    paths = [
        path
        for name in map(Path, names)
        for path in package.children(package.root / name.parent)
        if path.stem == name.name and not os.path.isdir(path)
    ]
    sources = [path for path in paths if _is_source(package, path)]
    return sources or [path for path in paths if not path.suffix]


def _language(package: Package, path: Path) -> Language:
    """Raises Unbuildable. A script that asks for `pypy` is in Python 2."""
    is_old = path.suffix == ".py" and re.match(
        rb"#!.*\bpypy\s", package.read(path, MOST_SOURCE_BYTES)
    )
    return language_for(package, path, PYTHON_2 if is_old else None)


def tool(package: Package, found: Sequence[Path]) -> Command:
    """The one program that was `found` for a job. Raises Unbuildable."""
    path, *others = found
    if others:
        package.fail(path, f"{some_of([*map(package.name_of, others)])} is for the same job")
    language = _language(package, path)
    # Python 3 needs no assembly, and without one it finds its modules and its data files.
    if language.family != "python":
        beside = [one for one in package.children(path.parent) if one != path and one.is_file()]
        modules = [(one.name, one) for one in beside if one.suffix == path.suffix == ".py"]
        package.programs[path] = Assembly(language.name, tuple(modules))
        installed(package, path)
    return Command(path, protocol=Protocol.CMS)


def checker(package: Package) -> Command | None:
    if found := called(package, "check/checker", "cor/correttore"):
        return tool(package, found)
    for folder in ("check", "cor"):
        for path in package.children(package.root / folder):
            if _is_source(package, path):
                advice = "name it check/checker or cor/correttore with its extension, or remove it"
                package.fail(path, f"CMS would compare outputs without this program; {advice}")
    return None


def validators(package: Package) -> tuple[Command, ...]:
    """The validator, if there is one. Its argument is a subtask's number, or 0 for none."""
    found = called(package, "gen/validator", "gen/valida")
    return validator(package, found, ("0",)) if found else ()


def validator(
    package: Package, found: Sequence[Path], arguments: tuple[str, ...]
) -> tuple[Command, ...]:
    """The program that was `found`, if it can be built. The input's file precedes `arguments`."""
    with skipped_if_unbuildable(package, "validator"):
        return (replace(tool(package, found), arguments=arguments),)
    return ()


def graders(package: Package, stem: str) -> Graders:
    """Each language's `sol/grader.*` or `sol/stub.*`. Those in C and C++ bring the headers."""
    files = package.children(package.root / "sol")
    headers = [path for path in files if path.suffix in HEADER_EXTENSIONS]
    found = {}
    for path in filter(lambda one: one.suffix, called(package, f"sol/{stem}")):
        owners = (
            one.family or one.name for one in package.languages if path.suffix in one.extensions
        )
        name = next(owners, path.suffix[1:])
        found[name] = (path, *headers) if name in ("c", "cpp") else (path,)
    return found


def solutions(
    package: Package, subtasks: Sequence[Subtask], graders: Graders
) -> tuple[tuple[Solution, ...], Path | None]:
    """The sources in `sol/`, and the official one that writes missing answers."""
    files = package.children(package.root / "sol")
    files = [one for one in files if one.stem not in ("grader", "stub") and one.suffix]
    sources = [path for path in files if _is_source(package, path)]
    others = (
        path for path in files if path not in sources and path.suffix not in HEADER_EXTENSIONS
    )
    package.note_unused(others, "it is no source")
    found, official = [], []
    for path in sources:
        with skipped_if_unbuildable(package, "solution"):
            language = _language(package, path)
            if graders and graders.keys().isdisjoint((language.name, language.family)):
                raise Unbuildable(f"there is no grader for {language.name}", package.place(path))
            package.programs[path] = Assembly(language.name)
            expected = tuple(_checks(package, path, subtasks))
            if path.stem in ("solution", "soluzione"):
                official.append(path)
                expected = expected or (
                    replace(_CHECKS["accepted"], label="official", is_right=True),
                )
            found.append(Solution(path, expected))
    return tuple(found), best_reference(package, official)


def _checks(package: Package, path: Path, subtasks: Sequence[Subtask]) -> Iterator[Expectation]:
    """What task-maker's comments, such as `@check-accepted: small*`, ask of a solution."""
    text = package.read(path, MOST_SOURCE_BYTES).decode(errors="replace")
    for kind, patterns in re.findall(r"@check-([\w-]*):?(.*)", text):
        if kind not in _CHECKS:
            raise Unbuildable(f"its @check-{excerpt(kind)} is unknown", package.place(path))
        for pattern in patterns.removesuffix("*/").split():
            named = [one for one in subtasks if fnmatch.fnmatchcase(one.name, pattern)]
            if not named:
                fault = f"no subtask is called '{excerpt(pattern)}'"
                package.note("unknown-subtask", f"{package.name_of(path)}: {fault}")
            for subtask in named:
                tests = frozenset(test.name for test in subtask.tests)
                yield replace(_CHECKS[kind], label=f"{kind} on {subtask.name}", tests=tests)
