"""Writes a problem as another judge's package.

    judge = target("kattis")
    judge.check(jury)  # before any test is made
    judge.write(package, "logo")

A target is a file here with the two functions of `Target`, and its name in `TARGETS`. If its
judge has task types beyond batch and interactive, it names them in `TYPES`. `contests.py` lists a
contest's packages, and the code that a package runs on its judge is in `harness.portable`.
"""

from __future__ import annotations

import importlib
from typing import Protocol, cast

from harness.formats.export.package import Package
from harness.judging.jury import Jury

TARGETS = ("kattis", "dmoj", "cms", "domjudge")
"""The choices of `export --format`."""


class Target(Protocol):
    """The module that knows one judge's format."""

    def check(self, jury: Jury, /) -> None:
        """Calls `refuse` if the judge cannot express something that decides a verdict or score."""

    def write(self, package: Package, folder_name: str, /) -> None:
        """Adds the files to `package`, which will lie in a folder of this name."""


def target(name: str) -> Target:
    return cast("Target", importlib.import_module(f"{__name__}.{name}"))
