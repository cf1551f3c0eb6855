"""Saves a found input where the user wants it: among a problem's fixed tests, or in a folder."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from harness.execution.scheduler import Scheduler
from harness.execution.test_files import TestFiles
from harness.formats.generated import ADDED_TESTS, is_generated
from harness.judging.jury import Jury
from harness.model.errors import ConfigError, HarnessError, Place
from harness.output.file import rewrite
from harness.problem.cases import counting
from harness.problem.config_edits import with_fixed_test
from harness.problem.definition import FixedFiles, Problem, Subtask
from harness.problem.workspace import is_installed_copy
from harness.session.session import Session
from harness.session.user_files import InspectInput


class Kept(Struct, frozen=True):
    file: Path
    subtask: str


def check_keepable(problem: Problem) -> None:
    """Refuses `--keep` before a search, not after it."""
    if problem.is_package:
        raise ConfigError("--keep cannot change a package; --out saves the input elsewhere")
    if problem.source.is_dir() and problem.subtasks:
        return
    if not problem.has_config:
        raise ConfigError("--keep needs a config or a folder of tests to add to")
    if is_installed_copy(problem.root):
        raise ConfigError(f"--keep cannot change {problem.name}, which is bundled and read-only")


def keep(
    session: Session,
    jury: Jury,
    scheduler: Scheduler,
    files: TestFiles,
    stem: str,
    among: Sequence[Subtask],
    *,
    with_answer: bool = False,
) -> Kept:
    """Adds a test to the first of `among` that it is valid in, scored ones first.

    `with_answer` saves the answer though there is a reference, which may be what is wrong.
    """
    problem, name = jury.problem, f"{stem}-{files.input[:8]}"
    choices = tuple(
        (subtask.name, jury.validation(counting(subtask, problem.subtasks)))
        for subtask in sorted(among, key=lambda subtask: not subtask.points)
    )
    fits = scheduler.run(InspectInput(files.input, jury.validation([]), choices)).subtasks
    if not fits:
        raise ConfigError("it is valid in no subtask")
    if problem.source.is_dir():
        path = _write(jury, files, problem.source / name, with_answer=True)
        return Kept(path, ADDED_TESTS if is_generated(problem.source) else fits[0])
    beside = problem.source.with_suffix("")
    folder = beside if not os.path.lexists(beside) or beside.is_dir() else problem.source.parent
    path = _write(jury, files, folder / name, with_answer=with_answer or problem.reference is None)
    for subtask in problem.subtasks:
        sources = [test.source for test in subtask.tests]
        if any(isinstance(source, FixedFiles) and source.input == path for source in sources):
            return Kept(path, subtask.name)
    _list_in_config(session, problem, fits[0], path)
    return Kept(path, fits[0])


def _write(jury: Jury, files: TestFiles, stem: Path, *, with_answer: bool) -> Path:
    stem.parent.mkdir(exist_ok=True)
    digests = {".ans": files.answer if with_answer else None, ".in": files.input}
    _write_new({Path(f"{stem}{end}"): jury.store.path(one) for end, one in digests.items() if one})
    return Path(f"{stem}.in")


def copied(path: Path, out: Path) -> Path:
    """`--out`: a copy of the file in that folder."""
    out.mkdir(parents=True, exist_ok=True)
    copy = Path(os.path.abspath(out / path.name))
    _write_new({copy: path})
    return copy


def _write_new(originals: Mapping[Path, Path]) -> None:
    """Makes all of the copies or none. One that is there already must have the same content."""
    written = []
    try:
        for path, original in originals.items():
            if not os.path.lexists(path):
                written.append(path)
                rewrite(path, original.read_bytes())
            elif path.read_bytes() != original.read_bytes():
                raise ConfigError("another file is in the way", Place(str(path)))
    except BaseException:
        for path in written:
            path.unlink(missing_ok=True)
        raise


def _list_in_config(session: Session, problem: Problem, subtask: str, path: Path) -> None:
    """Changes the config, and changes it back unless just this test has been added."""
    config, file = problem.source, problem.shown(path)
    before = config.read_bytes()
    try:
        wanted = _test_names(session.load(str(config))) | {f"{subtask}/{path.stem}"}
        rewrite(config, with_fixed_test(before, subtask, file))
        if _test_names(session.load(str(config))) != wanted:
            raise ConfigError("its `tests` are shared through an alias")
    except BaseException as error:
        if config.read_bytes() != before:
            rewrite(config, before)
        if not isinstance(error, HarnessError):
            raise
        advice = f"add `- file: {file}` to the tests of '{subtask}' yourself"
        raise ConfigError(f"{error.message}; {advice}", Place(problem.shown(config))) from None


def _test_names(problem: Problem) -> set[str]:
    return {test.name for subtask in problem.subtasks for test in subtask.tests}
