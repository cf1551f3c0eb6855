"""`generate`: a problem's tests as files, with their manifest."""

from __future__ import annotations

import json
import os
from dataclasses import replace
from pathlib import Path

from harness.api.output_folder import OutputFolder, output_folder
from harness.api.session import Session
from harness.judging.testset import TestSet, build_tests
from harness.model.errors import ConfigError, Place
from harness.model.events import Notice
from harness.model.manifest import MANIFEST_FORMAT, Manifest, ManifestSubtask, ManifestTest
from harness.model.serial import JSON_VERSION, to_json
from harness.problem.cases import plan_of
from harness.problem.definition import Problem

_MANIFEST = "manifest.json"


def generate(session: Session, wanted: str, out: Path) -> Manifest:
    """Makes `out` hold these tests, and no longer those of ours that the config has dropped."""
    problem = session.load(wanted)
    plan = plan_of(problem, session.options.subtasks)
    for finding in problem.findings:
        session.listener(Notice(finding.message))
    with session.backend([problem]) as backend:
        tests = build_tests(session.kit(problem), plan, backend, session.listener)
    manifest = _manifest(problem, tests)
    with output_folder(out, session.store) as folder:
        earlier, found = _earlier_tests(folder, problem.name)
        recorded = {name: digest for name, digest in _files(earlier).items() if name not in found}
        # Subtasks that were not asked for keep their files, and their place in the manifest.
        others = {one.name for one in problem.subtasks} - {test.subtask for test in manifest.tests}
        kept = tuple(
            test for test in earlier if test.subtask in others and session.options.subtasks
        )
        for name in _files(kept):
            recorded.pop(name, None)
        foreign = folder.sync(_files(manifest.tests), recorded)
        still_found = tuple(name for name in _files(kept) if name in found)
        manifest = replace(manifest, tests=manifest.tests + kept, found=foreign + still_found)
        folder.replace(_MANIFEST, f"{to_json(manifest)}\n".encode())
    return manifest


def _manifest(problem: Problem, tests: TestSet) -> Manifest:
    entries = []
    for subtask in problem.subtasks:
        for test in subtask.tests:
            if made := tests.made.get(test.name):
                answer = made.files.answer
                entries.append(
                    ManifestTest(
                        name=test.name,
                        subtask=subtask.name,
                        recipe=test.recipe,
                        seed=test.seed,
                        input=f"{test.name}.in",
                        input_sha256=made.files.input,
                        answer=answer and f"{test.name}.ans",
                        answer_sha256=answer,
                        rejected_draws=made.rejected_draws,
                    )
                )
    subtasks = tuple(
        ManifestSubtask(
            name=subtask.name,
            points=subtask.points,
            scoring=subtask.scoring,
            includes=subtask.includes,
            requires=subtask.requires,
            tests=tuple(
                case.test.name for case in tests.plan.cases if subtask.name in case.subtasks
            ),
        )
        for subtask in tests.plan.subtasks
    )
    return Manifest(MANIFEST_FORMAT, problem.name, problem.seed, subtasks, tuple(entries))


def _files(tests: tuple[ManifestTest, ...]) -> dict[str, str]:
    files = {}
    for test in tests:
        files[str(test.input)] = str(test.input_sha256)
        if test.answer:
            files[str(test.answer)] = str(test.answer_sha256)
    return files


def _earlier_tests(folder: OutputFolder, problem: str) -> tuple[tuple[ManifestTest, ...], set[str]]:
    """The tests in the folder's manifest, and its files that we did not write."""
    path = folder.path / _MANIFEST
    if not os.path.lexists(path):
        return (), set()
    try:
        saved = json.loads(path.read_bytes())
        if (saved["format"], saved["version"]) != (
            MANIFEST_FORMAT,
            JSON_VERSION,
        ) or path.is_symlink():
            folder.refuse([_MANIFEST])
        tests, found = tuple(ManifestTest(**test) for test in saved["tests"]), set(saved["found"])
        owner = saved["problem"]
    except (ValueError, KeyError, TypeError, IsADirectoryError, FileNotFoundError):
        folder.refuse([_MANIFEST])
    if owner != problem:
        message = f"it holds the tests of '{owner}'; choose another --out"
        raise ConfigError(message, Place(str(folder.path)))
    return tests, found
