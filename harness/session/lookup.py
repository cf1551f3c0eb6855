"""Finds what a user means by PROBLEM, and the settings that apply where they stand."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from pathlib import Path

import platformdirs
from msgspec.structs import replace

from harness.formats.archive import unpacked, unwrapped
from harness.formats.companion import CPH_SUFFIX, read_cph, read_samples
from harness.formats.registry import format_of, is_main_file, read_package
from harness.languages import BUILT_IN, Language
from harness.model.errors import ConfigError, Place, suggestion
from harness.model.findings import Finding
from harness.model.manifest import EXPORT_RECORD, MANIFEST_FILE, MANIFEST_FORMAT
from harness.problem.building import with_choices
from harness.problem.config import read_config
from harness.problem.definition import Problem
from harness.problem.languages_file import read_languages
from harness.problem.workspace import CONFIG_SUFFIXES, find_workspace, known_configs
from harness.store import Store

LANGUAGES_FILE = "languages.yaml"
HIDDEN_PROBLEM = "hidden-problem"
_ZIP_SUFFIXES = (".zip", ".kpp")


def find_problem(
    wanted: str,
    store: Store,
    languages: Collection[str],
    seed: int | None,
    needs_answers: bool = True,
) -> Problem:
    """Tries `wanted` as a path, then as a name in the workspace, then as a bundled problem's.

    Unless it `needs_answers`, a plain folder may hold inputs alone.
    """
    path = Path(os.path.abspath(wanted))
    fault = "there is no such problem, file or folder"
    namesake = known_configs().get(wanted) if "/" not in wanted and path.is_dir() else None
    if wanted and os.path.exists(path) and not (namesake and belongs_to(path, namesake)):
        if is_main_file(path):
            path = path.parent
        if path.suffix.lower() in CONFIG_SUFFIXES and not path.is_dir():
            return _config(path, languages, seed)
        if path.suffix == CPH_SUFFIX and not path.is_dir():
            return read_cph(path, store, needs_answers)
        fault = "this is not a YAML config, a folder or a zip"
        if path.is_dir() or path.suffix.lower() in _ZIP_SUFFIXES:
            folder = _folder_of(path, store)
            package = read_package(folder, path, store, known_languages())
            if problem := package or read_samples(folder, path, needs_answers):
                return _with_hidden_warning(problem, namesake) if namesake else problem
            fault = "it holds no .in files"
    configs = known_configs()
    workspace = find_workspace(Path.cwd()) or Path.cwd()
    # A config that is too broken to be known as ours should still get its error.
    for suffix in CONFIG_SUFFIXES:
        if os.path.isfile(own := workspace / "configs" / (wanted + suffix)):
            configs.setdefault(wanted, own)
    if wanted in configs:
        return _config(configs[wanted], languages, seed)
    hint = "" if os.path.exists(path) else suggestion(path.stem, configs)
    raise ConfigError(fault + hint, Place(wanted))


def _config(path: Path, languages: Collection[str], seed: int | None) -> Problem:
    problem = read_config(path, languages, seed)
    if problem.assembling.choices or not problem.assembling.online_judge:
        return replace(problem, assembling=with_choices(problem.assembling, known_languages()))
    return problem


def is_problem(word: str) -> bool:
    """Whether a word that may also be a source stands for a problem."""
    path = Path(word)
    if not os.path.isfile(path):
        return os.path.isdir(path) or word in known_configs() or not path.suffix
    suffixes = (*CONFIG_SUFFIXES, *_ZIP_SUFFIXES, CPH_SUFFIX)
    return path.suffix.lower() in suffixes or is_main_file(path) or word in known_configs()


def belongs_to(folder: Path, config: Path) -> bool:
    """Whether a folder of a problem's name holds its fixed tests, generated ones, or its export."""
    manifest, export = (_object_in(folder / name) for name in (MANIFEST_FILE, EXPORT_RECORD))
    record = manifest if manifest.get("format") == MANIFEST_FORMAT else export
    return record.get("problem") == config.stem or folder == config.with_suffix("")


def _object_in(path: Path) -> dict[str, object]:
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return saved if isinstance(saved, dict) else {}


def _with_hidden_warning(problem: Problem, namesake: Path) -> Problem:
    message = f"'{problem.name}' is taken as the folder here; for the problem, name {namesake}"
    return replace(problem, findings=(Finding(HIDDEN_PROBLEM, message), *problem.findings))


def _folder_of(path: Path, store: Store) -> Path:
    """Where the problem's files lie: in the unpacked zip, the folder, or its only subfolder."""
    if not path.is_dir():
        return unpacked(path, store)
    inner = unwrapped(path) if os.access(path, os.R_OK) else path
    return inner if format_of(inner) else path


def languages_files() -> list[Path]:
    """Where languages may be declared: for the user, and then for the workspace."""
    folders = [platformdirs.user_config_path("judge-harness"), find_workspace(Path.cwd())]
    return [folder / LANGUAGES_FILE for folder in folders if folder]


def known_languages() -> tuple[Language, ...]:
    """The built-in languages, as changed and added to by each languages.yaml."""
    languages, files = BUILT_IN, languages_files()
    for path in filter(os.path.isfile, files):
        languages = read_languages(path, languages, is_users_own=path == files[0])
    return languages
