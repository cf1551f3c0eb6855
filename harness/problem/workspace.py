"""Finds configs: in the workspace around the current folder, and among the bundled problems."""

from __future__ import annotations

import re
from pathlib import Path

from harness.model.cleaning import without_byte_order_mark

CONFIG_SUFFIXES = (".yaml", ".yml")
_OUR_KEYS = re.compile(rb"""^(?:\{.*|\s*["'])?\b(?:subtasks|limits)["']?\s*:""", re.MULTILINE)


def root_of(config: Path) -> Path:
    """The folder that a config's paths start from."""
    return config.parent.parent if config.parent.name == "configs" else config.parent


def configs_in(workspace: Path) -> dict[str, Path]:
    """The workspace's configs by name. Other tools' YAML files in `configs/` are passed over."""
    try:
        paths = sorted((workspace / "configs").iterdir())
    except OSError:
        return {}
    return {
        path.stem: path
        for path in paths
        if path.suffix.lower() in CONFIG_SUFFIXES
        and not path.name.startswith(".")
        and _is_ours(path)
    }


def _is_ours(path: Path) -> bool:
    try:
        with open(path, "rb") as file:
            return bool(_OUR_KEYS.search(without_byte_order_mark(file.read(1 << 21))))
    except OSError:
        return False


def find_workspace(start: Path) -> Path | None:
    """The nearest workspace from `start` upward."""
    return next((folder for folder in (start, *start.parents) if configs_in(folder)), None)


def workspace_configs() -> dict[str, Path]:
    """The configs of the workspace around the current folder, if there is one."""
    workspace = find_workspace(Path.cwd())
    return configs_in(workspace) if workspace else {}


def known_configs() -> dict[str, Path]:
    """Every problem that has a name here. The workspace's hide bundled ones."""
    own = workspace_configs()
    bundled = configs_in(bundled_workspace())
    return own | {name: path for name, path in bundled.items() if name not in own}


def is_installed_copy(root: Path) -> bool:
    """Whether `root` holds the bundled problems of a wheel, which nothing may change."""
    return root == bundled_workspace() and root.name == "bundled"


def bundled_workspace() -> Path:
    """Where the bundled problems lie: inside the package, or beside it in a checkout."""
    package = Path(__file__).absolute().parent.parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent
