"""The folder that `generate` wrote, as the problem that it came from."""

from __future__ import annotations

import json
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

from msgspec.structs import asdict, replace

from harness.formats.judging_rules import (
    FILES_FOLDER,
    StoredRules,
    StoredSubtask,
    StoredTest,
    arguments_for,
    programs_of,
    read_stored,
    with_rules,
)
from harness.formats.package import Package, check_links
from harness.formats.plain import tests_in
from harness.model.errors import ConfigError, Place
from harness.model.findings import Finding
from harness.model.json_output import JSON_VERSION
from harness.model.limits import Limits
from harness.model.manifest import MANIFEST_FILE, MANIFEST_FORMAT, Manifest
from harness.model.text import excerpt, some_of
from harness.model.text_files import cleaned
from harness.problem.assembly import Assembling
from harness.problem.definition import FixedFiles, Form, Problem, Scoring, Subtask, Test
from harness.store import digest_of

ADDED_TESTS = "added tests"
"""The subtask, of no points, for tests that were put into the folder but in no subtask's."""
_AGAIN = "copy the whole folder again, or run `harness generate` again"


def is_generated(folder: Path) -> bool:
    """Whether the folder has a manifest of ours, sound or not."""
    try:
        return f'"{MANIFEST_FORMAT}"'.encode() in (folder / MANIFEST_FILE).read_bytes()
    except OSError:
        return False


def read_manifest(folder: Path) -> Manifest:
    """Raises ValueError unless the folder has a sound manifest of ours."""
    try:
        saved = json.loads((folder / MANIFEST_FILE).read_bytes())
    except (OSError, RecursionError):
        raise ValueError("it cannot be read") from None
    mark = (saved.get("format"), saved.get("version")) if isinstance(saved, dict) else None
    if mark != (MANIFEST_FORMAT, JSON_VERSION):
        raise ValueError("its format or version is unknown")
    manifest: Manifest = read_stored(saved, Manifest)
    return manifest


def read(package: Package) -> Problem:
    try:
        manifest = read_manifest(package.root)
        return _problem(package, manifest, _checked_rules(manifest, package.root))
    except (ValueError, RecursionError) as error:
        message = f"it is damaged, or from a later release: {error}"
        raise ConfigError(message, Place(str(package.source / MANIFEST_FILE))) from None


def _checked_rules(manifest: Manifest, folder: Path) -> StoredRules | None:
    """Anybody may have written a manifest, so none of its names may lead out of a folder."""

    def path_of(name: str) -> Path:
        if name not in manifest.files:
            raise ValueError(f"'{excerpt(name, 100)}' is not among its `files`")
        return folder / name

    rules: StoredRules | None = read_stored(manifest.judging, StoredRules | None, path_of)
    names, plain = [*manifest.digests, *(test.name for test in manifest.tests)], []
    if rules:
        for build in (*rules.assembling.programs.values(), *rules.assembling.additions.values()):
            names += [*dict(build.files), *build.linked]
        plain = [name for name in (rules.input_name, rules.output_name) if name]
    for name in (*names, *plain):
        if {"", ".", ".."} & {*name.split("/")} or "\0" in name or (name in plain and "/" in name):
            raise ValueError(f"'{excerpt(name, 100)}' cannot be a file's name there")
    return rules


def _problem(package: Package, manifest: Manifest, rules: StoredRules | None) -> Problem:
    folder, source, place = package.root, package.source, Place(str(package.source))
    problem = Problem(package.name, package.name, source, folder, Limits(), ())
    if rules:
        problem = with_rules(problem, rules, package.languages)
    if programs_of(problem) or problem.graders:
        problem = replace(problem, root=folder / FILES_FOLDER)
    if problem.root != folder or problem.assembling != Assembling():
        check_links(folder, place)
        problem = replace(problem, is_untrusted=True)
    resaved = _check_files(manifest, folder, place)
    tests: dict[str, list[Test]] = defaultdict(list)
    shared = _shared(manifest)
    for one in manifest.tests:
        own = (rules and rules.tests.get(one.name)) or StoredTest()
        files = FixedFiles(folder / one.input, folder / one.answer if one.answer else None)
        form = Form.SPACED if resaved & {one.input, one.answer} else Form.BINARY
        if own.saved:
            files, form = FixedFiles(own.saved.input, own.saved.answer), Form.TIDY
        weight = Fraction(1) if own.weight is None else own.weight
        arguments = arguments_for(own.tools) or None
        test = Test(one.name, files, one.recipe, one.seed, place, weight, arguments, form=form)
        limits = Limits(**asdict(own.limits)) if own.limits else None
        tests[one.subtask].append(replace(test, limits=limits, shared=shared[one.name]))
    added, findings = tests_in(folder, source, {MANIFEST_FILE, *manifest.digests})
    if added and problem.tree:
        names = some_of([test.name for test in added])
        raise ConfigError(f"the manifest's groups do not have {names}; take it out", place)
    for test in added:
        owner = test.name.rpartition("/")[0]
        tests[owner if owner in tests else ADDED_TESTS].append(test)
    if rules is None:
        findings += (_without_rules(manifest, place),)
    subtasks = _subtasks(manifest, rules.subtasks if rules else {}, tests)
    problem = replace(problem, subtasks=subtasks, findings=findings)
    _check_subtasks(manifest, problem)
    return problem


def _shared(manifest: Manifest) -> dict[str, tuple[str, ...]]:
    """For each test, the subtasks that list it though they neither own nor include it."""
    owners = {test.name: test.subtask for test in manifest.tests}
    shared: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for subtask in manifest.subtasks:
        for name in subtask.tests:
            if owners.get(name) not in (subtask.name, *subtask.includes):
                shared[name] += (subtask.name,)
    return shared


def _check_subtasks(manifest: Manifest, problem: Problem) -> None:
    """Each must have tests, and no name may be unknown."""
    own = {one.name: {test.name for test in one.tests} for one in problem.subtasks}
    known = set[str]().union(*own.values())
    for one in manifest.subtasks:
        if not one.tests or not known.issuperset(one.tests) or {*one.requires} - own.keys():
            raise ValueError(f"the subtask '{excerpt(one.name)}' does not agree with the rest")
    tree = None if any(one.is_absent for one in problem.subtasks) else problem.tree
    if tree and (unknown := sorted({*tree.tests()} - known)):
        raise ValueError(f"its groups name other tests: {some_of(unknown)}")
    if not manifest.subtasks:
        raise ValueError("it has no subtasks")


def _check_files(manifest: Manifest, folder: Path, place: Place) -> set[str]:
    """Refuses a missing or changed file. Returns those that differ only as in their line ends."""
    digests = manifest.digests
    if missing := [name for name in digests if not (folder / name).is_file()]:
        raise ConfigError(f"the folder lacks {some_of(missing)}; {_AGAIN}", place)
    resaved = [name for name in digests if digest_of(folder / name) != digests[name]]
    if changed := [
        name
        for name in resaved
        if digest_of(cleaned((folder / name).read_bytes(), keep_spacing=True)[0]) != digests[name]
    ]:
        raise ConfigError(f"{some_of(changed)} changed after `generate`; {_AGAIN}", place)
    return {*resaved}


def _without_rules(manifest: Manifest, place: Place) -> Finding:
    lack = f"its {MANIFEST_FILE} does not have the problem's limits and checker"
    if not all(test.answer for test in manifest.tests):
        raise ConfigError(f"{lack}, and tests have no answers; run `harness generate` again", place)
    advice = "run `harness generate` again, or give --checker, --time-limit and --memory-limit"
    return Finding("old-manifest", f"{place.file}: {lack}, so the defaults apply; {advice}")


def _subtasks(
    manifest: Manifest, stored: dict[str, StoredSubtask], tests: dict[str, list[Test]]
) -> tuple[Subtask, ...]:
    """The manifest's, those that `generate --subtask` left out, and one for added tests."""
    subtasks = {
        name: Subtask(name, Fraction(0), tuple(tests.get(name, ())), is_absent=name != ADDED_TESTS)
        for name in (*stored, *tests)
    }
    for one in manifest.subtasks:
        own, scoring = tuple(tests.get(one.name, ())), Scoring(one.scoring)
        subtasks[one.name] = Subtask(one.name, one.points, own, scoring, one.includes, one.requires)
    for name, rules in stored.items():
        arguments = arguments_for(rules.tools) or tuple(rules.args.items())
        subtasks[name] = replace(
            subtasks[name],
            arguments=arguments,
            requires_points=rules.requires_points,
            say=rules.say,
        )
    order = dict.fromkeys([*stored, *(one.name for one in manifest.subtasks), *subtasks])
    return tuple(subtasks[name] for name in order)
