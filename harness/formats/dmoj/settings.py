"""The settings of `init.yml`, where each level inherits from the one above it."""

from __future__ import annotations

import os
from pathlib import Path

from harness.formats.archive import extracted
from harness.formats.links import stays_inside
from harness.formats.package import Package, entries, text_of
from harness.model.errors import ConfigError
from harness.model.frozen import frozen
from harness.problem.document import Node, Settings


def refuse_code(node: Node) -> None:
    """DMOJ evaluates the value of a key that ends in `+` as Python, with the judge's rights."""
    if isinstance(node.value, dict):
        for key, value in node.value.items():
            if key.endswith("+"):
                value.fail_at_key(
                    f"the key '{key}' runs Python code, and is refused; write its value"
                )
            refuse_code(value)
    elif isinstance(node.value, list):
        for item in node.value:
            refuse_code(item)


def below(above: Settings, node: Node | None) -> Settings:
    """A level's settings. Keys may have `-` for `_`."""
    return above | {key.replace("-", "_"): value for key, value in entries(node).items()}


def is_set(settings: Settings, key: str, *, default: bool = False) -> bool:
    return settings[key].as_flag() if key in settings else default


@frozen
class Files:
    """A problem's files, which lie in its folder or else in its `archive`."""

    package: Package
    archive: Path | None

    @staticmethod
    def of(package: Package, archive: Node | None) -> Files:
        if archive is None or not text_of(archive):
            return Files(package, None)
        path = package.file(text_of(archive), archive.place)
        return Files(package, extracted(path, package.store, package.place(path)))

    def find(self, node: Node) -> Path:
        name = text_of(node)
        if os.path.isfile(path := self.package.path(name, node.place)):
            return path
        if self.archive:
            path = self.archive / path.relative_to(self.package.root)
            if os.path.isfile(path) and stays_inside(path, self.archive):
                return path
        where = " or its archive" if self.archive else ""
        raise ConfigError(f"there is no file '{name}' in the package{where}", node.place)
