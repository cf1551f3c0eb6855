"""Builds a checker or an interactor in C or C++ for a judge that compiles none."""

from __future__ import annotations

import platform
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.tools import Tool
from harness.execution.worker import Worker
from harness.formats.export.package import Package, refuse
from harness.languages import Program
from harness.problem.definition import Command

_HAND_BACK = Path(__file__).with_name("hand_back.c")


def static_build(package: Package, command: Command, program: Program) -> str:
    """The digest of an executable that needs no library, for `harness.portable.one_process`."""
    shown, extra = package.problem.shown(command.path), f"harness-end{Path(program.source).suffix}"
    files = (*program.files, (extra, package.jury.stored(_HAND_BACK)))
    program = replace(program, files=tuple(sorted(files)), graders=(*program.graders, extra))
    (digest,) = package.scheduler.in_order([_Build(Tool(shown, program))], shown)
    if not digest:
        role = "checker" if command == package.problem.checker else "interactor"
        need = "a static build, which takes Linux with glibc 2.34 or later and its static libraries"
        refuse(package.problem, role, f"{shown} needs {need}")
    package.warn(f"{shown} is built here, so the judge's workers must be {platform.machine()} too")
    return digest


class _Build(Struct, frozen=True):
    tool: Tool

    def run(self, worker: Worker) -> str:
        """Empty if this machine cannot link statically."""
        built = self.tool.build(worker).built
        return worker.store.add_file(Path(built.path)) if built.toolchain.facts["static"] else ""
