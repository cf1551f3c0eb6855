"""A folder of inputs with their answers, as a problem."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from harness.model.errors import ConfigError, Place
from harness.model.findings import Finding
from harness.model.limits import Limits
from harness.model.text import some_of
from harness.problem.definition import FixedFiles, Problem, Subtask, Test, hold_test_count
from harness.problem.files import ANSWER_SUFFIXES, INPUT_SUFFIX, files_below

_INPUT_FOLDERS = ("in", "input", "inputs")
_ANSWER_FOLDERS = ("out", "output", "outputs", "ans", "answer", "answers")
_ROLE = re.compile(rf"(?<![a-z])(?:{'|'.join(_INPUT_FOLDERS + _ANSWER_FOLDERS)}|txt)(?![a-z])")


def read_plain(folder: Path, source: Path) -> Problem | None:
    """One subtask of 100 points with the default limits, or None if there is no input."""
    start = len(str(folder).rstrip("/")) + 1
    kinds: dict[str, dict[str, Path]] = {suffix: {} for suffix in (INPUT_SUFFIX, *ANSWER_SUFFIXES)}
    files = {str(path)[start:]: path for path in files_below(folder)}
    renamed = kept_apart(files)
    for file, path in files.items():
        stem, _, suffix = renamed.get(file, file).rpartition(".")
        found = kinds.get(f".{suffix.lower()}")
        if found is not None and found.setdefault(stem, path) is not path:
            message = f"{found[stem].name} and {path.name} are the same test's; remove one"
            raise ConfigError(message, Place(str(source)))
    inputs = kinds[INPUT_SUFFIX]
    if not inputs:
        return None
    hold_test_count(len(inputs), Place(str(source)))
    answers = {stem: path for end in ANSWER_SUFFIXES[::-1] for stem, path in kinds[end].items()}
    # `A.IN` goes with `a.out`, as it did on the disk that it came from.
    spare = {stem.casefold(): path for stem, path in answers.items() if stem not in inputs}
    pairs = {stem: answers.get(stem) or spare.pop(stem.casefold(), None) for stem in inputs}
    if lonely := [str(inputs[stem])[start:] for stem, answer in pairs.items() if answer is None]:
        wanted = "answer" if lonely[0] in renamed else ".ans or .out file"
        raise ConfigError(f"no {wanted} goes with {some_of(lonely)}", Place(str(source)))
    # `a.out` is a compiler's, and a lone answer is only worth a word.
    stray = [str(path)[start:] for path in spare.values() if path.name != "a.out"]
    unpaired = f"no {'input' if renamed else '.in file'} goes with {some_of(stray)}"
    tests = tuple(Test(stem, FixedFiles(inputs[stem], answer)) for stem, answer in pairs.items())
    name = source.name if source.is_dir() else source.stem
    return Problem(
        name=name,
        title=name,
        source=source,
        root=folder,
        limits=Limits(),
        subtasks=(Subtask("tests", Fraction(100), tests),),
        findings=(Finding("no-input", unpaired),) if stray else (),
    )


def kept_apart(files: Iterable[str]) -> dict[str, str]:
    """New names for the files of an `input/` and the `output/` beside it, as `.in` and `.ans`.

    A pair's names may differ in the words that tell them apart: `input07.txt`, `output07.txt`.
    """
    sides: dict[str, tuple[list[str], list[str]]] = {}
    for file in files:
        parent = file.rpartition("/")[0]
        above, _, role = parent.rpartition("/")
        if role.lower() in (*_INPUT_FOLDERS, *_ANSWER_FOLDERS):
            sides.setdefault(above, ([], []))[role.lower() in _ANSWER_FOLDERS].append(file)
    renamed = {}
    for above, (inputs, answers) in sides.items():
        # Where answers lie beside the inputs, `out/` is more likely a program's own.
        if inputs and answers and not any(x.lower().endswith(ANSWER_SUFFIXES) for x in inputs):
            for suffix, side in ((INPUT_SUFFIX, inputs), (ANSWER_SUFFIXES[0], answers)):
                for file in side:
                    stem = _ROLE.sub("", file.rpartition("/")[2].lower()).strip("._- ") or "test"
                    renamed[file] = f"{above}/{stem}{suffix}".lstrip("/")
    return renamed
