"""Finds a contest's problems: in our contest file, in another judge's, or in a plain folder."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.names import folded
from harness.formats.archive import extracted
from harness.formats.package import Package, entries, milliseconds, text_of
from harness.formats.polygon.document import read_xml
from harness.formats.registry import format_of, is_main_file
from harness.model.errors import ConfigError, Place, suggestion
from harness.model.limits import parse_duration_ms, parse_size_bytes
from harness.problem.document import Node
from harness.problem.files import is_litter, natural_order, place_of
from harness.problem.workspace import CONFIG_SUFFIXES, bundled_workspace, configs_in, find_workspace
from harness.problem.yaml_parser import read_document
from harness.session.lookup import belongs_to
from harness.session.overrides import Override
from harness.store import Store

CONTEST_VERSION = 1
_CONTEST_FILES = ("contest.yaml", "contest.yml", "problems.yaml", "contest.xml")
_AS_OPTIONS = ("files", "scoring", "checker", "interactor")
_PROBLEM_KEYS = ("problem", "points", "time_limit", "memory_limit", "aliases", *_AS_OPTIONS)
_LABEL = r"[^/\x00-\x1f]{1,255}"
_ZIP_SUFFIXES = (".zip", ".kpp")
_ONE_PROBLEM = "this is one problem, not a contest; `harness judge` grades a class on one"


class Listed(Struct, frozen=True):
    """A problem as its contest lists it. `path` is its config, folder or zip.

    A source may carry the `label`, the problem's own name or one of the `aliases`. The points and
    the limits replace the problem's own. `keys` stand for the options of their names.
    """

    label: str
    path: Path
    place: Place
    aliases: tuple[str, ...] = ()
    points: Fraction | None = None
    time_ms: int | None = None
    memory_bytes: int | None = None
    keys: Mapping[str, Override] = {}

    @property
    def name(self) -> str:
        return _name_of(self.path)


class Contest(Struct, frozen=True):
    title: str
    problems: tuple[Listed, ...]


def is_contest(wanted: str) -> bool:
    """Whether a PROBLEM on the command line is a contest file, or a folder with one."""
    path = Path(wanted)
    if wanted and os.path.isdir(path):
        return not format_of(path) and any(os.path.isfile(path / one) for one in _CONTEST_FILES)
    if not os.path.isfile(path) or is_main_file(path.absolute()):
        return False
    if path.suffix.lower() not in CONFIG_SUFFIXES:
        return path.suffix.lower() == ".xml"
    with suppress(ConfigError):  # Reading it as a problem will give the error.
        keys = read_document(path).value
        names = set(keys) if isinstance(keys, dict) else set()
        is_listing = path.name in _CONTEST_FILES or names & {"problems", "tasks", "problemi"}
        return bool(is_listing) and "subtasks" not in names
    return False


def read_contest(wanted: str, store: Store, apart: Collection[str | Path] = ()) -> Contest:
    """The contest in a file, a folder or a zip. No path in `apart` is taken for a problem."""
    path, place = Path(os.path.abspath(wanted)), Place(wanted)
    if not (wanted and os.path.exists(path)):
        raise ConfigError("there is no such contest file, folder or zip", place)
    title = _name_of(path)
    if not path.is_dir() and path.suffix.lower() == ".zip":
        path = _inside_wrapper(extracted(path, store, place))
    if path.is_dir():
        path = next(filter(os.path.isfile, (path / name for name in _CONTEST_FILES)), path)
    if path.is_dir():
        contest = Contest(title, _plain_folder(path, apart, place))
    elif path.suffix.lower() == ".xml":
        contest = _polygon(path, title, store)
    elif path.suffix.lower() in CONFIG_SUFFIXES:
        contest = _yaml(path, title)
    else:
        raise ConfigError("this is not a contest file, a folder or a zip", place)
    if not contest.problems:
        raise ConfigError("the contest has no problems", place)
    labels: dict[str, Listed] = {}
    for one in contest.problems:
        if (
            not folded(one.label)
            or one.label.startswith(".")
            or not re.fullmatch(_LABEL, one.label)
        ):
            raise ConfigError(f"the label '{one.label}' cannot be a folder's name", one.place)
        if (first := labels.setdefault(folded(one.label), one)) is not one:
            both = f"{first.path.name} and {one.path.name}"
            raise ConfigError(f"{both} both have the label '{one.label}'", one.place)
    return contest


def _name_of(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _problems_in(folder: Path) -> list[Path]:
    """The subfolders and zips, in natural order."""
    names = sorted(os.listdir(folder), key=natural_order)
    paths = [folder / name for name in names if not is_litter(name)]
    return [path for path in paths if path.is_dir() or path.suffix.lower() in _ZIP_SUFFIXES]


def _inside_wrapper(folder: Path) -> Path:
    """The folder that was zipped, unless it is the contest's only problem."""
    inner = [folder / name for name in os.listdir(folder)]
    is_wrapped = len(inner) == 1 and inner[0].is_dir() and not format_of(inner[0])
    return inner[0] if is_wrapped and _problems_in(inner[0]) else folder


def _plain_folder(folder: Path, apart: Collection[str | Path], place: Place) -> tuple[Listed, ...]:
    others = set(map(os.path.realpath, apart))
    paths = [path for path in _problems_in(folder) if os.path.realpath(path) not in others]
    if format_of(folder):
        raise ConfigError(_ONE_PROBLEM, place)
    if not paths:
        advice = "`harness judge` grades a class on one problem"
        raise ConfigError(f"a contest's folder has a subfolder or zip a problem; {advice}", place)
    return tuple(Listed(_name_of(path), path, place) for path in paths)


def _yaml(path: Path, title: str) -> Contest:
    """Tells the formats apart by their keys, since ours, ICPC's and CMS's may share a file name."""
    document, folder = read_document(path), path.parent
    if isinstance(document.value, list):
        return Contest(folder.name, _icpc(document, folder))
    keys = entries(document)
    named = text_of(keys.get("name")) or title
    if tasks := keys.get("tasks") or keys.get("problemi"):
        return Contest(text_of(keys.get("description")) or named, _cms(tasks, keys, folder))
    listing = folder / "problems.yaml"
    if "problems" not in keys and path.name == "contest.yaml" and os.path.isfile(listing):
        return Contest(named, _yaml(listing, title).problems)
    if "problems" in keys and _is_icpc(keys["problems"]):
        return Contest(named, _icpc(keys["problems"], folder))
    if "subtasks" in keys:
        document.fail(_ONE_PROBLEM)
    return _ours(document, folder, title)


def _ours(document: Node, folder: Path, title: str) -> Contest:
    version = document.as_map().get("version")
    if version and version.as_integer() != CONTEST_VERSION:
        version.fail(f"this harness reads contest files of version {CONTEST_VERSION}")
    keys = document.as_map(("version", "title", "problems"), required=["problems"])
    problems = [_listed(label, node, folder) for label, node in keys["problems"].as_map().items()]
    return Contest(keys["title"].as_text() if "title" in keys else title, tuple(problems))


def _listed(label: str, node: Node, folder: Path) -> Listed:
    is_map = isinstance(node.value, dict)
    keys = node.as_map(_PROBLEM_KEYS, required=["problem"]) if is_map else {"problem": node}
    points = keys.get("points")
    time, memory = keys.get("time_limit"), keys.get("memory_limit")
    return Listed(
        label,
        _problem_path(keys["problem"], folder),
        node.place,
        aliases=_texts(keys.get("aliases")),
        points=Fraction(points.as_number()) if points else None,
        time_ms=time.as_parsed(parse_duration_ms, "a time") if time else None,
        memory_bytes=memory.as_parsed(parse_size_bytes, "a size") if memory else None,
        keys={key: Override(keys[key], folder) for key in _AS_OPTIONS if key in keys},
    )


def _problem_path(node: Node, folder: Path) -> Path:
    """A path from the file or its workspace, or else a name in that workspace or a bundled one."""
    name, workspace = node.as_text("a problem"), find_workspace(folder) or folder
    configs = configs_in(bundled_workspace()) | configs_in(workspace)
    config = configs.get(name)
    paths = filter(os.path.exists, (folder / name, workspace / name))
    path = next((one for one in paths if not (config and belongs_to(one, config))), config)
    if path is None:
        hint = f"; paths start from {folder}" if "/" in name else suggestion(name, configs)
        node.fail(f"there is no problem, file or folder '{name}'{hint}")
    return Path(os.path.normpath(path.parent if is_main_file(path) else path))


def _cms(tasks: Node, keys: Mapping[str, Node], folder: Path) -> tuple[Listed, ...]:
    """`labels` and `aliases`, by task, are what `export` adds to CMS's own keys."""
    labels, aliases = entries(keys.get("labels")), entries(keys.get("aliases"))
    return tuple(
        _beside(folder, text_of(labels.get(name)) or name, name, task, _texts(aliases.get(name)))
        for task in tasks.as_list()
        for name in [task.as_text()]
    )


def _texts(node: Node | None) -> tuple[str, ...]:
    return tuple(one.as_text() for one in node.as_list()) if node else ()


def _is_icpc(problems: Node) -> bool:
    is_list = isinstance(problems.value, list)
    return is_list and all(isinstance(one.value, dict) for one in problems.children)


def _icpc(problems: Node, folder: Path) -> tuple[Listed, ...]:
    """Older files say `short-name` and `letter` for `id` and `label`.

    `points` and `aliases` are what `export` adds to ICPC's own keys.
    """
    listed = []
    for node in problems.as_list():
        keys = entries(node)
        name = (keys.get("id") or keys.get("short-name") or node.fail("it has no `id`")).as_text()
        label = text_of(keys.get("label") or keys.get("letter")) or name
        title, time = keys.get("name"), keys.get("time_limit")
        titles = [text_of(one) for one in title.children or [title]] if title else []
        time_ms = milliseconds(time) if time else None
        one = _beside(folder, label, name, node, (*titles, *_texts(keys.get("aliases"))), time_ms)
        points = Fraction(keys["points"].as_number()) if "points" in keys else None
        listed.append(replace(one, points=points))
    return tuple(listed)


def _polygon(path: Path, title: str, store: Store) -> Contest:
    root, folder = read_xml(Package(path.parent, path.parent, store, ()), path), path.parent
    if root.tag != "contest":
        root.fail(_ONE_PROBLEM if root.tag == "problem" else "expected Polygon's <contest>")
    problems = []
    for one in root.every("problems/problem"):
        label, url = one.value("index").as_text().upper(), one.value("url")
        problems.append(_beside(folder, label, url.as_text().rstrip("/").rpartition("/")[2], url))
    name = root.first("names/name")
    return Contest((name and name.get("value")) or title, tuple(problems))


def _beside(
    folder: Path,
    label: str,
    name: str,
    node: Node,
    titles: Sequence[str] = (),
    time_ms: int | None = None,
) -> Listed:
    """The problem that another judge's contest file names: beside the file, or in `problems/`."""
    parents = filter(os.path.isdir, (folder / "problems", folder))
    paths = [one for parent in parents for one in _problems_in(parent) if _name_of(one) == name]
    if not paths:
        node.fail(f"there is no folder or zip '{name}' in {place_of(folder)}, or in its problems/")
    return Listed(label, paths[0], node.place, tuple(titles), time_ms=time_ms)
