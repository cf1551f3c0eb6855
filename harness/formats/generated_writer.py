"""Writes a problem's tests into a folder, with the manifest that `generated.py` reads back."""

from __future__ import annotations

import math
import os
from dataclasses import replace
from pathlib import Path

from harness.formats.generated import read_manifest
from harness.formats.judging_rules import written_rules
from harness.judging.jury import Jury
from harness.judging.testset import TestSet
from harness.model.errors import ConfigError, Place
from harness.model.events import Listener, Notice
from harness.model.json_output import to_json
from harness.model.manifest import (
    MANIFEST_FILE,
    MANIFEST_FORMAT,
    Manifest,
    ManifestSubtask,
    ManifestTest,
)
from harness.model.text import some_of
from harness.output.folder import OutputFolder, output_folder
from harness.problem.definition import Problem


def require_outside_package(problem: Problem, out: Path) -> None:
    if problem.is_package and out.resolve().is_relative_to(problem.root.resolve()):
        message = "a package is never written to; choose a folder outside it"
        raise ConfigError(message, Place(str(out)))


def write_tests(
    jury: Jury, tests: TestSet, out: Path, listener: Listener, *, is_partial: bool
) -> Manifest:
    """Makes `out` hold these tests, and removes those of an earlier run that are not among them.

    If the set `is_partial`, the earlier tests of the subtasks that it leaves out stay.
    """
    problem, manifest = jury.problem, _manifest(jury, tests)
    with output_folder(out, jury.store) as folder:
        earlier = _earlier(folder, manifest)
        kept = _kept(earlier, manifest, problem) if is_partial else ()
        if kept:
            names = some_of([*dict.fromkeys(test.subtask for test in kept)])
            listener(Notice(f"the folder's tests of {names} were kept, not made again"))
        kept_files = replace(earlier, tests=kept, files={}).digests
        spared = {*earlier.found, *kept_files}
        recorded = {name: digest for name, digest in earlier.digests.items() if name not in spared}
        merged = _merged(manifest, earlier, kept, problem)
        found_before = tuple(name for name in kept_files if name in earlier.found)

        def record(found: tuple[str, ...]) -> bytes:
            return f"{to_json(replace(merged, found=found + found_before))}\n".encode()

        found = folder.sync(manifest.digests, recorded, MANIFEST_FILE, record)
    return replace(merged, found=found + found_before)


def _manifest(jury: Jury, tests: TestSet) -> Manifest:
    problem, plan = jury.problem, tests.plan
    entries = tuple(
        ManifestTest(
            name=test.name,
            subtask=subtask.name,
            recipe=test.recipe,
            seed=test.seed,
            input=f"{test.name}.in",
            input_sha256=made.files.input,
            answer=made.files.answer and f"{test.name}.ans",
            answer_sha256=made.files.answer,
            rejected_draws=made.rejected_draws,
        )
        for subtask in problem.subtasks
        for test in subtask.tests
        if (made := tests.made.get(test.name))
    )
    subtasks = tuple(
        ManifestSubtask(
            name=subtask.name,
            points=subtask.points,
            scoring=subtask.scoring,
            includes=subtask.includes,
            requires=subtask.requires,
            tests=tuple(case.test.name for case in plan.cases if subtask.name in case.subtasks),
        )
        for subtask in plan.subtasks
    )
    manifest = Manifest(MANIFEST_FORMAT, problem.name, problem.seed, subtasks, entries)
    judging, files = written_rules(jury, tests)
    return replace(manifest, judging=judging, files=files)


def _kept(earlier: Manifest, manifest: Manifest, problem: Problem) -> tuple[ManifestTest, ...]:
    """The earlier tests of subtasks that were not asked for, which keep their files."""
    remade = {name for one in manifest.subtasks for name in (one.name, *one.includes)}
    others = {one.name for one in problem.subtasks} - remade
    shared = {test.name for test in manifest.tests}
    kept = tuple(x for x in earlier.tests if x.subtask in others and x.name not in shared)
    if kept and earlier.seed != manifest.seed:
        raise ConfigError(
            f"the folder's other subtasks have the seed {earlier.seed}; "
            "generate all of them, or choose another --out"
        )
    return kept


def _merged(
    manifest: Manifest, earlier: Manifest, kept: tuple[ManifestTest, ...], problem: Problem
) -> Manifest:
    order = {subtask.name: number for number, subtask in enumerate(problem.subtasks)}
    # Of a subtask that was kept, the tests that it shares were made again. They keep their places.
    places = {x.name: n for n, x in enumerate(earlier.tests)} if kept else {}
    owners = {test.subtask for test in kept}
    tests = sorted(
        kept + manifest.tests,
        key=lambda x: (
            order[x.subtask],
            places.get(x.name, math.inf) if x.subtask in owners else 0,
        ),
    )
    names = {test.name for test in tests}
    whole = [
        one for one in earlier.subtasks if kept and one.name in order and names >= {*one.tests}
    ]
    subtasks = {one.name: one for one in (*whole, *manifest.subtasks)}
    listed = sorted(subtasks.values(), key=lambda one: order[one.name])
    return replace(manifest, subtasks=tuple(listed), tests=tuple(tests))


def _earlier(folder: OutputFolder, manifest: Manifest) -> Manifest:
    """The folder's manifest, which must be ours and this problem's, or an empty one."""
    path = folder.path / MANIFEST_FILE
    if not os.path.lexists(path):
        return replace(manifest, subtasks=(), tests=(), files={})
    try:
        earlier = read_manifest(folder.path)
    except ValueError:
        folder.refuse([MANIFEST_FILE])
    if path.is_symlink():
        folder.refuse([MANIFEST_FILE])
    if earlier.problem != manifest.problem:
        message = f"it holds the tests of '{earlier.problem}'; choose another --out"
        raise ConfigError(message, Place(str(folder.path)))
    return earlier
