"""A folder of `.in` files with their answers, as a problem."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path

from harness.model.errors import ConfigError, Place
from harness.model.limits import Limits
from harness.model.results import Finding
from harness.model.text import counted
from harness.problem.definition import MAX_TESTS, FixedFiles, Problem, Subtask, Test
from harness.problem.files import ANSWER_SUFFIXES, INPUT_SUFFIX, files_below


def read_plain(folder: Path, source: Path) -> Problem | None:
    """One subtask of 100 points with the default limits, or None if there is no input."""
    start = len(str(folder).rstrip("/")) + 1
    kinds: dict[str, dict[str, Path]] = {suffix: {} for suffix in (INPUT_SUFFIX, *ANSWER_SUFFIXES)}
    for path in files_below(folder):
        stem, _, suffix = str(path)[start:].rpartition(".")
        found = kinds.get(f".{suffix.lower()}")
        if found is not None and found.setdefault(stem, path) is not path:
            message = f"{found[stem].name} and {path.name} are the same test's; remove one"
            raise ConfigError(message, Place(str(source)))
    inputs = kinds[INPUT_SUFFIX]
    if not inputs:
        return None
    if len(inputs) > MAX_TESTS:
        raise ConfigError(f"a problem may have at most {MAX_TESTS:,} tests", Place(str(source)))
    answers = {stem: path for end in ANSWER_SUFFIXES[::-1] for stem, path in kinds[end].items()}
    # `A.IN` goes with `a.out`, as it did on the disk that it came from.
    spare = {stem.casefold(): path for stem, path in answers.items() if stem not in inputs}
    pairs = {stem: answers.get(stem) or spare.pop(stem.casefold(), None) for stem in inputs}
    if lonely := [str(inputs[stem])[start:] for stem, answer in pairs.items() if answer is None]:
        raise ConfigError(f"no .ans or .out file goes with {_some(lonely)}", Place(str(source)))
    # `a.out` is a compiler's, and a lone answer is only worth a word.
    stray = [str(path)[start:] for path in spare.values() if path.name != "a.out"]
    tests = tuple(Test(stem, FixedFiles(inputs[stem], answer)) for stem, answer in pairs.items())
    name = source.name if source.is_dir() else source.stem
    return Problem(
        name=name,
        title=name,
        source=source,
        root=folder,
        limits=Limits(),
        subtasks=(Subtask("tests", Fraction(100), tests),),
        findings=(Finding("no-input", f"no .in file goes with {_some(stray)}"),) if stray else (),
    )


def _some(names: list[str]) -> str:
    more = f" and {counted(len(names) - 3, 'other')}" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more
