"""A problem's graders as CMS builds them: one source for each language, with `.h` headers.

CMS names that source `grader` or `stub`, and saves a submission under the task's name, where
our graders know it as `solution`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from harness.formats.export.package import refuse
from harness.languages import Language
from harness.languages.language import text_of
from harness.problem.definition import Problem

_PYTHON = '''\
"""Written by `harness export`. CMS packs only this file with a submission, so it holds the rest."""

import importlib.util
import sys

SOURCES = {{
{sources}}}


class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_loader(name, self) if name in SOURCES else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(SOURCES[module.__name__], module.__name__ + ".py", "exec"), vars(module))


sys.meta_path.append(Finder())
exec(compile(SOURCES[{main!r}], {main!r} + ".py", "exec"), globals())
'''
# A submission runs as the module `solution` itself, so it and the grader may import each other.
_PYTHON_SUBMISSION = """\
import importlib.util as _util
exec(_util.find_spec({0!r}).loader.get_code({0!r}))
"""
_JAVA = """
public class {stem} {{
    public static void main(String[] args) throws Throwable {{ {main}.main(args); }}
}}
"""
_FAMILIES = {"pypy": "python"}


class _Unfit(Exception):
    """Why CMS cannot build a grader."""


def grader_files(problem: Problem, task: str, stem: str) -> tuple[dict[str, bytes], list[str]]:
    """The content of the files for sol/ by name, and the graders' languages that CMS lacks."""
    files: dict[str, bytes] = {}
    left_out = [name for name in problem.graders if _FAMILIES.get(name, name) not in _WRITERS]
    for language, paths in problem.graders.items():
        if language in left_out and len(left_out) < len(problem.graders):
            continue
        try:
            writer = _WRITERS.get(_FAMILIES.get(language, language), _unknown)
            for name, text in writer(paths, task, stem).items():
                if files.setdefault(name, text.encode()) != text.encode():
                    raise _Unfit(f"CMS has one {name} for all languages, and another's differs")
        except _Unfit as reason:
            refuse(problem, f"graders.{language}", str(reason))
    return files, left_out


def has_grader(problem: Problem, language: Language) -> bool:
    """Whether CMS gets all that it needs to build a solution in this language."""
    return not problem.graders or language.family in _WRITERS


def _text(path: Path) -> str:
    return text_of(path.read_bytes())


def _only_source(paths: Sequence[Path], what: str) -> str:
    if len(paths) != 1:
        raise _Unfit(f"CMS builds a submission with {what}")
    return _text(paths[0])


def _unknown(_paths: Sequence[Path], _task: str, _stem: str) -> dict[str, str]:
    raise _Unfit("only graders in C, C++, C#, Java, Python and Rust can go to CMS")


def _c_family(suffix: str) -> Callable[[Sequence[Path], str, str], dict[str, str]]:
    def write(paths: Sequence[Path], _task: str, stem: str) -> dict[str, str]:
        headers = {path.name: _text(path) for path in paths if path.suffix == ".h"}
        if not all(re.fullmatch(r"[\w.-]+", name, re.A) for name in headers):
            raise _Unfit("CMS takes only letters, digits and _ . - in a header's name")
        sources = [path for path in paths if path.name not in headers]
        return {stem + suffix: _only_source(sources, "one source, and headers named .h"), **headers}

    return write


def _csharp(paths: Sequence[Path], _task: str, stem: str) -> dict[str, str]:
    return {f"{stem}.cs": _only_source(paths, "one source")}


def _java(paths: Sequence[Path], _task: str, stem: str) -> dict[str, str]:
    """CMS starts the class that is named as the file is, so one is added that calls the grader."""
    text = _only_source(paths, "one source")
    opening = r"(?m)^(?:public\s+)?((?:(?:final|abstract)\s+)?class\s+(\w+))"
    before_main = re.split(r"\bvoid\s+main\s*\(", text)[0]
    if not (classes := re.findall(opening, before_main)):
        raise _Unfit("its class with `main` must start at the beginning of a line")
    if (main := classes[-1][1]) != stem:
        text = re.sub(opening, r"\1", text) + _JAVA.format(stem=stem, main=main)
    return {f"{stem}.java": text}


def _python(paths: Sequence[Path], task: str, stem: str) -> dict[str, str]:
    if any(path.suffix != ".py" for path in paths):
        raise _Unfit("CMS packs only Python sources with a submission")
    modules = {path.stem: _text(path) for path in paths}
    if task in modules:
        raise _Unfit(f"CMS saves a submission as {task}.py, which is also the grader's name")
    modules["solution"] = _PYTHON_SUBMISSION.format(task)
    sources = ""
    for name, text in modules.items():
        lines = "".join(f"        {line!r}\n" for line in text.splitlines(True) or [""])
        sources += f"    {name!r}: (\n{lines}    ),\n"
    return {f"{stem}.py": _PYTHON.format(sources=sources, main=paths[0].stem)}


def _rust(paths: Sequence[Path], task: str, stem: str) -> dict[str, str]:
    text = _only_source(paths, "one source")
    found = r"\b(pub\s+)?mod\s+solution\s*;"
    return {f"{stem}.rs": re.sub(found, rf'#[path = "{task}.rs"] \g<0>', text)}


_WRITERS: dict[str, Callable[[Sequence[Path], str, str], dict[str, str]]] = {
    "c": _c_family(".c"),
    "cpp": _c_family(".cpp"),
    "csharp": _csharp,
    "java": _java,
    "python": _python,
    "rust": _rust,
}
