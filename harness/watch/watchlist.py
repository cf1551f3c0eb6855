"""`--watch`: the files that a command depends on, and the state that they are in.

The config's loader says which files it asked for, even when it fails. So the list also has places
where no file is yet, such as that of a missing header. Looking at each in turn works alike for a
save by rename, through a link, and on a network disk, which sends no notifications.
"""

from __future__ import annotations

import itertools
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.reading import is_contest, read_contest
from harness.execution.author_code import named_files, needs_of
from harness.formats.archive import unwrapped
from harness.formats.pairing import paired
from harness.formats.registry import format_of
from harness.languages import BUILT_IN, Language, language_of
from harness.languages.language import text_of
from harness.model.errors import ConfigError, HarnessError, Place
from harness.model.identities import identities_of
from harness.model.limits import MIB
from harness.output.file import Output
from harness.problem.config import config_files
from harness.problem.definition import OUTPUT_ONLY, Command, PythonFile
from harness.problem.files import answer_beside, files_below, files_like, is_litter
from harness.problem.tools import checker_option, read_checker
from harness.problem.workspace import (
    CONFIG_SUFFIXES,
    find_workspace,
    known_configs,
    root_of,
    workspace_configs,
)
from harness.session.lookup import known_languages, languages_files
from harness.session.overrides import Override
from harness.session.session import Building
from harness.store import Store, default_folder

_MOST_SOURCE_BYTES = 4 * MIB
_MOST_WORKSPACE_FILES = 10_000
_BACKUP_ENDINGS = ("~", "#")
_TOOL_KEYS = ("checker", "interactor")
_VIM_PROBE = "4913"
"""A file that Vim makes and removes at every save."""
_UNREADABLE = (HarnessError, OSError, ValueError)


class Stamp(NamedTuple):
    """What a save changes at least one of."""

    inode: int
    size_bytes: int
    written_ns: int
    changed_ns: int


class Watched(Struct, frozen=True):
    """What a command was given. Without `sources` it is `verify`. `outputs` are what it writes."""

    problems: tuple[str, ...]
    sources: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    checker: str | None = None
    building: Building = Building()
    outputs: tuple[Output, ...] = ()
    interactor: str | None = None
    libraries: tuple[str, ...] = ()

    def wanted(self) -> tuple[str, ...]:
        """The problems that were named, or else those that `verify` takes now."""
        return self.problems or tuple(map(str, (workspace_configs() or known_configs()).values()))


class _Loaded(Struct, frozen=True):
    """The paths and patterns that a config names, and the folders that its code may read whole."""

    paths: frozenset[Path] = frozenset()
    folders: frozenset[Path] = frozenset()
    takes_outputs: bool = False


@dataclass
class Watchlist:
    """`lacks_argument` says that the last scan found nothing for a name that the user gave."""

    watched: Watched
    lacks_argument: bool = False
    _stamps: dict[Path, Stamp] = field(default_factory=dict)
    _names: dict[tuple[Path, Path], tuple[Stamp, list[Path]]] = field(default_factory=dict)
    _languages: tuple[Language, ...] = BUILT_IN
    _configs: dict[str, Path] = field(default_factory=dict)
    _outputs: set[tuple[int, int]] = field(default_factory=set)
    _loaded: dict[Path, _Loaded] = field(default_factory=dict)
    _contests: dict[str, list[str]] = field(default_factory=dict)
    _contest_tools: dict[str, list[Override]] = field(default_factory=dict)
    _last_scan: dict[Path, Stamp] | None = None

    def scan(self) -> dict[Path, Stamp]:
        """The stamp of each file that exists. Configs are loaded again only after a change."""
        if self._last_scan is None or self._scan(reloads=False) != self._last_scan:
            self._last_scan = self._scan(reloads=True)
        return self._last_scan

    def _scan(self, *, reloads: bool) -> dict[Path, Stamp]:
        watched, self._stamps, self.lacks_argument = self.watched, {}, False
        self._outputs = identities_of(watched.outputs)
        # A config that is emptied for a while keeps its name.
        self._configs |= known_configs() if watched.problems else workspace_configs()
        for path in languages_files():
            self._add(path)
        with suppress(*_UNREADABLE):
            self._languages = known_languages()
        wanted = watched.problems or [*map(str, self._configs.values())] or watched.wanted()
        wanted = [
            *wanted,
            *(one for name in watched.problems for one in self._listed(name, reloads)),
        ]
        roots = [root for name in wanted for root in self._add_problem(name, reloads)]
        for source in watched.sources:
            self._add_source(source, roots)
        for name in watched.inputs:
            self.lacks_argument |= not os.path.lexists(name)
            self._add_named(_absolute(name), Path.cwd())
        tools = [tool for own in self._contest_tools.values() for tool in own]
        for text in filter(None, (watched.checker, watched.interactor)):
            with suppress(*_UNREADABLE):
                tools.append(Override(checker_option(text), Path.cwd()))
        for tool in tools:
            for path in _tool_paths(tool):
                self._add_named(path, tool.folder)
        cache = f"{default_folder()}/"
        return {path: one for path, one in self._stamps.items() if not str(path).startswith(cache)}

    def check_workspace(self) -> None:
        """Refuses a workspace that has lost its last config: `verify` would take the bundled."""
        if self._configs and not self.watched.problems and not workspace_configs():
            config = next(reversed(self._configs.values()))
            message = "is empty or gone, and the workspace has no other config"
            raise ConfigError(message, Place(os.path.relpath(config)))

    def _listed(self, wanted: str, reloads: bool) -> list[str]:
        """The problems of a contest file. While it is broken, those that it had before."""
        if reloads and is_contest(wanted):
            with suppress(*_UNREADABLE):
                contest = read_contest(wanted, Store(default_folder()))
                self._contests[wanted] = [str(one.path) for one in contest.problems]
                keys = (one.keys.get(key) for one in contest.problems for key in _TOOL_KEYS)
                self._contest_tools[wanted] = [one for one in keys if one]
        return self._contests.get(wanted, [])

    def _add_problem(self, wanted: str, reloads: bool) -> Iterator[Path]:
        """Takes in each thing that the name can mean, and gives their roots."""
        path = _absolute(wanted)
        configs = [self._configs[wanted]] if wanted in self._configs else []
        folder = (find_workspace(Path.cwd()) or Path.cwd()) / "configs"
        configs += filter(os.path.isfile, (folder / (wanted + end) for end in CONFIG_SUFFIXES))
        if os.path.isfile(path) and format_of(path.parent) and path.suffix != ".zip":
            yield self._add_folder(path.parent)
        if os.path.isdir(path):
            yield self._add_folder(path)
        elif self._add(path) and path.suffix.lower() in CONFIG_SUFFIXES:
            configs.append(path)
        self.lacks_argument |= not (configs or os.path.lexists(path))
        for config in dict.fromkeys(configs):
            if reloads or config not in self._loaded:
                self._load(config)
            yield self._add_config(config)

    def _add_folder(self, folder: Path) -> Path:
        """All of a package, and only the tests of any other folder."""
        with suppress(*_UNREADABLE):
            is_package = format_of(folder) or format_of(unwrapped(folder))
            files = {str(path).removeprefix(f"{folder}/"): path for path in files_below(folder, [])}
            pairing = paired(files)
            tests = {*pairing.lone_inputs, *pairing.lone_answers}.union(*pairing.tests.values())
            tests.discard(_VIM_PROBE)
            for name, path in (files | {".timelimit": folder / ".timelimit"}).items():
                if (name in tests or is_package) and not name.endswith(_BACKUP_ENDINGS):
                    self._add(path)
        return folder

    def _load(self, config: Path) -> None:
        self._add(config)  # first, so that a save during the loading counts as a change
        paths, problem = config_files(config, [language.name for language in self._languages])
        named = Counter(map(_absolute, paths))
        if problem is None:  # What it named before still counts.
            before = self._loaded.get(config, _Loaded())
            self._loaded[config] = replace(before, paths=before.paths.union(named))
            return
        if self.watched.sources:  # `judge` runs none of them.
            named -= Counter(solution.path for solution in problem.solutions)
        sources = {test.source for subtask in problem.subtasks for test in subtask.tests}
        for path in {one.path for one in (*sources, *problem.tools) if isinstance(one, Command)}:
            with suppress(*_UNREADABLE):
                named.update(needs_of(path, problem.root).files.values())
        folders = set()
        for code in (problem.generators, problem.drawer, *problem.tools):
            if isinstance(code, PythonFile):
                with suppress(*_UNREADABLE):
                    needs = needs_of(code.path, problem.root)
                    folders.add(needs.workspace if needs.may_open else None)
        takes_outputs = bool(problem.task_type and problem.task_type.text == OUTPUT_ONLY)
        self._loaded[config] = _Loaded(
            frozenset(named), frozenset(filter(None, folders)), takes_outputs
        )

    def _add_config(self, config: Path) -> Path:
        root, loaded = root_of(config), self._loaded[config]
        for path in loaded.paths:
            self._add_named(path, root)
            if loaded.takes_outputs and os.path.isdir(path):
                self._add_outputs_below(path)
        if not self.watched.sources:  # The audit looks for solutions that the config leaves out.
            self._add_sources_below(root / "solutions" / config.stem, None)
        if loaded.folders:
            self._outputs |= identities_of(_written_by_pipeline())
        for folder in loaded.folders:
            for path in itertools.islice(_workspace_files(folder), _MOST_WORKSPACE_FILES):
                self._add(path)
        return root

    def _add_named(self, named: Path, root: Path) -> None:
        """A test with its answer, a program with its parts, or all that a pattern matches."""
        pattern = str(named).removeprefix(f"{root}/")
        for path in (named, *(files_like(pattern, root) if "*" in pattern else ())):
            if self._add(path) and not self._add_program(path, root, None):
                self._add(answer_beside(path) or path)

    def _add_source(self, source: str, roots: Iterable[Path]) -> None:
        if os.path.isdir(source):
            has_sources = self._add_sources_below(_absolute(source), self.watched.building.language)
            if not has_sources or any(one.takes_outputs for one in self._loaded.values()):
                self._add_outputs_below(_absolute(source))
            return
        places = [_absolute(source), *(_absolute(root / source) for root in roots)]
        path = next(filter(self._add, places), None)
        self.lacks_argument |= path is None
        if path:
            self._add_program(path, None, self.watched.building.language)

    def _add_sources_below(self, folder: Path, language: str | None) -> bool:
        """False if there is none."""
        found = [self._add_program(path, None, language) for path in _saved_below(folder)]
        return any(found)

    def _add_outputs_below(self, folder: Path) -> None:
        for path in _saved_below(folder):
            self._add(path)

    def _add_program(self, main: Path, root: Path | None, language: str | None) -> bool:
        """False if it is in no language. With a `root`, Python may name data files too."""
        try:
            chosen = language_of(main, self._languages, language)
        except HarnessError:
            return False

        def parts(file: Path) -> Iterable[Path]:
            if self._stamps[file].size_bytes > _MOST_SOURCE_BYTES:
                return ()
            text, libraries = text_of(file.read_bytes()), self.watched.libraries
            found = [*chosen.named_files(text, file, main)]
            found += [Path(one, name) for one in libraries for name in chosen.library_names(text)]
            found += [] if root else chosen.companions(file, main)
            if root and file.suffix == ".py":
                ours = root / "harness"  # in a checkout
                for path in map(_absolute, named_files(file, main, root)):
                    if path.is_relative_to(root) and not path.is_relative_to(ours):
                        found.append(path)
            return found

        waiting, seen = [main], {main}
        while waiting:
            file = waiting.pop()
            fresh = {*self._read(file, main, partial(parts, file))} - seen
            waiting += fresh
            seen |= fresh
        return True

    def _read(self, file: Path, owner: Path, names: Callable[[], Iterable[Path]]) -> list[Path]:
        """Takes in a file, and gives the paths that it `names`, read anew only after a save."""
        if not self._add(file):
            return []
        stamp, paths = self._names.get((file, owner), (None, []))
        if stamp != self._stamps[file]:
            with suppress(*_UNREADABLE):  # Then what it named before still counts.
                paths = list(dict.fromkeys(map(_absolute, names())))
            self._names[file, owner] = self._stamps[file], paths
        return paths

    def _add(self, path: Path) -> bool:
        """Whether there is such a file, and it is none of the command's outputs."""
        if path not in self._stamps:
            try:
                status = os.stat(path)
            except (OSError, ValueError):
                return False
            if not stat.S_ISREG(status.st_mode) or (status.st_dev, status.st_ino) in self._outputs:
                return False
            stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            self._stamps[path] = Stamp(*stamp)
        return True


def _saved_below(folder: Path) -> list[Path]:
    with suppress(*_UNREADABLE):
        return [one for one in files_below(folder, []) if not one.name.endswith(_BACKUP_ENDINGS)]
    return []


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))


def _tool_paths(tool: Override) -> list[Path]:
    """The paths that reading a checker or an interactor asks for."""
    tool.node.looked_for.clear()
    with suppress(*_UNREADABLE):
        read_checker(tool.node, tool.folder)
    return [_absolute(path) for path in tool.node.looked_for]


def _workspace_files(folder: Path) -> Iterator[Path]:
    """The files below a folder, without hidden ones, backups, the cache and Python environments."""
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names or Path(parent) == default_folder():
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for name in sorted(names):
            if not (is_litter(name) or name.endswith(_BACKUP_ENDINGS) or name == _VIM_PROBE):
                yield Path(parent, name)


def _written_by_pipeline() -> Iterator[Path]:
    """The files that this process's group has open for writing, such as the log of `| tee log`.

    Watched as data, such a file would start another round at the end of each.
    """
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(process.name)) == os.getpgrp():
                for link in (process / "fd").iterdir():
                    with suppress(OSError):
                        yield from [link] if link.lstat().st_mode & stat.S_IWUSR else []
