"""A folder that runs by itself: `harness.portable`, the problem's tools and settings."""

from __future__ import annotations

import json
import math
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.checking.protocols import flags, taken_by
from harness.formats.export.archives import tarred, zipped
from harness.formats.export.package import Package, keys_of
from harness.formats.export.python_sources import foreign_imports, too_new
from harness.judging.jury import Jury
from harness.languages import Program
from harness.languages.families.c import CFamily
from harness.model.checkers import Arguments, Points, Protocol
from harness.portable.programs import DATA_FOLDER
from harness.portable.testlib import uses_pc
from harness.problem.assembly import Assembly
from harness.problem.definition import Command, PythonFile
from harness.store import key_of

_HARNESS = Path(__file__).absolute().parents[2]
_PROTOCOLS = (Protocol.TESTLIB, Protocol.KATTIS, Protocol.CMS)
_ENTRY = '''\
#!/usr/bin/env python3
"""Written by `harness export`. It needs Python 3.9 or later, and no other package."""

import json
import os
import sys

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), {inside!r})
sys.path.insert(0, FOLDER)
with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as file:
    SETTINGS = json.load(file)

{ending}
'''
# Without scripts a judge picks the interpreter, and PyPy takes several times as long to start.
_RUN_SCRIPT = '#!/bin/sh\nexec python3 -S "$(dirname "$0")/main.py" "$@"\n'
PYTHON_LINE = b"#!/usr/bin/env python3\n"
_TAR = "files.tar"


class NotPortable(Exception):
    """Why a tool cannot run on another judge."""


@dataclass
class Bundle:
    """`files` are digests by name. `_too_new` names the Python that old judges cannot parse.

    `prebuild` is for a judge that compiles no tool and gives it a single process. It returns the
    digest of the executable of a tool in C or C++.
    """

    jury: Jury
    prebuild: Callable[[Command, Program], str] | None = None
    files: dict[str, str] = field(default_factory=dict)
    _too_new: list[str] = field(default_factory=list)
    _tools: int = 0
    _builds: list[str] = field(default_factory=list)

    def add_tool(self, source: PythonFile | Command, function: str) -> dict[str, object]:
        """Returns its settings. Raises NotPortable, with nothing added."""
        # It sorts after main.py, so that a judge never starts an author's file of that name.
        folder = f"tool{self._tools + 1}"
        problem, keys = self.jury.problem, keys_of(self.jury.problem)
        args = {"": (), **{keys[subtask.name]: subtask.arguments for subtask in problem.subtasks}}
        if isinstance(source, Command):
            files, settings = self._program(source, function, folder, args)
        else:
            self.jury.needs(source.path).require_all()
            code = self.jury.code(source)
            files = dict(code.files)
            self._check_python(files, function)
            settings = {
                "function": function,
                "file": code.main,
                "args": {key: dict(arguments) for key, arguments in args.items()},
                "runner": "harness.portable.functions",
            }
        self._tools += 1
        self.files |= {f"{folder}/{name}": digest for name, digest in files.items()}
        return {"folder": folder, **settings}

    def finish(
        self, entry: str, ending: str, settings: Mapping[str, object], inside: str = ""
    ) -> None:
        """Adds the entry file, whose last lines are `ending`, and all that it rests on.

        With `inside`, all else moves into that folder and the entry file names it in quotes, which
        is how `needs_of` finds it when the package is judged in place.
        """
        self._add("harness/__init__.py", b'"""The parts of harness that need no library."""\n')
        for path in (_HARNESS / "authoring/__init__.py", *(_HARNESS / "portable").rglob("*.py")):
            self._add(f"harness/{path.relative_to(_HARNESS)}", path.read_bytes())
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in settings.items()]
        self._add("settings.json", ("{\n" + ",\n".join(lines) + "\n}\n").encode())
        text = _ENTRY.format(inside=inside, ending=ending)
        if inside:
            self.files = {f"{inside}/{name}": digest for name, digest in self.files.items()}
            text += "\n\n# It needs these files:\n"
            text += "".join(f"#   {name!a}\n" for name in sorted(self.files))
        self._add(entry, text.encode())

    def add_to(self, package: Package, folder: str, *, scripts: bool) -> None:
        """With `scripts`, it gets Kattis's `build` and `run`."""
        package.add_folder(folder, self.files)
        if scripts:
            build = "\n".join(["#!/bin/sh", "set -e", *self._builds, ""])
            for name, text in (("build", build), ("run", _RUN_SCRIPT)):
                package.add_text(f"{folder}/{name}", text)
                package.executable.add(f"{folder}/{name}")
        self._warn(package)

    def add_flat(self, package: Package, folder: str) -> None:
        """As `add_to` with scripts, for a judge that takes no subfolder: `build` unpacks a tar."""
        self.files = {_TAR: tarred(self.files, self.jury.store)}
        self._builds.insert(0, f"tar -x --no-same-owner -f {_TAR}")
        self.add_to(package, folder, scripts=True)

    def add_as_executable(self, package: Package, name: str) -> None:
        """As one file, which unpacks itself and runs its main.py."""
        self.files["__main__.py"] = self.files["harness/portable/unpacking.py"]
        package.files[name] = zipped(self.files, self.jury.store, opening=PYTHON_LINE)
        package.executable.add(name)
        self._warn(package)

    def _warn(self, package: Package) -> None:
        for name in self._too_new:
            package.warn(f"{name} has syntax that Python 3.9 lacks, and some judges run that")

    def _add(self, name: str, content: bytes) -> None:
        self.files[name] = self.jury.store.add_bytes(content)

    def _check_python(self, files: Mapping[str, str], role: str | None) -> None:
        if foreign := ", ".join(foreign_imports(files, self.jury.store, role)):
            raise NotPortable(f"it imports {foreign}, and a judge has the standard library only")
        self._too_new += too_new(files, self.jury.store)

    def _program(
        self, command: Command, role: str, folder: str, args: dict[str, Arguments]
    ) -> tuple[dict[str, str], dict[str, object]]:
        jury, protocol = self.jury, command.protocol
        if protocol not in _PROTOCOLS:
            known = ", ".join(_PROTOCOLS)
            raise NotPortable(f"its protocol is {protocol}, and only {known} can be exported")
        own = jury.problem.assembling.programs.get(command.path, Assembly())
        if own.files or own.flags or own.is_unbuffered:
            raise NotPortable("it is built with files or flags that an export cannot give it")
        if protocol is Protocol.CMS and role != "check":
            raise NotPortable("of the cms protocol, only a checker can be exported")
        if command.points is not Points.SHARE:
            raise NotPortable(f"its `scores` are {command.points}, and not a share")
        language = jury.language(command.path)
        program = jury.assemble(command.path, language, Assembly(), trusted=True)
        program, data = jury.among_needs(command.path, program), jury.data(command.path, program)
        files, build, run = program.layout, [], ["{}/built"]
        if language.family == "python":
            self._check_python(files, None)
            run = ["python3", f"{{}}/{program.source}"]
        elif isinstance(language, CFamily) and self.prebuild:
            files["built"] = self.prebuild(command, program)
        elif isinstance(language, CFamily):
            beside = f"./{Path(program.source).parent}"
            build = [language.gcc_name, "-O2", *language.setting_flags()]
            build += ["-idirafter", beside, "-o", "built", f"./{program.source}", "-lm"]
            self._builds.append(f"(cd {folder} && {shlex.join(build)})")
        else:
            raise NotPortable(
                f"it is in {language.name}, and only C, C++ and Python can be exported"
            )
        if protocol is Protocol.TESTLIB and role != "validate":
            source = jury.store.path(files[program.source]).read_bytes()
            args = {key: taken_by(source, arguments) for key, arguments in args.items()}
        files |= {f"{DATA_FOLDER}/{name}": digest for name, digest in data}
        # An interactor also waits for the solution.
        wall_ms = 3 * (jury.problem.jury_time_ms + jury.problem.limits.time_ms)
        return files, {
            "runner": "harness.portable.programs",
            "one_process": bool(self.prebuild),
            "name": command.path.name,
            "protocol": protocol.value,
            "full_score": command.full_score and str(command.full_score),
            "uses_pc": uses_pc((name, jury.store.path(digest)) for name, digest in files.items()),
            "build": build,
            "run": run,
            "args": {
                key: [*command.arguments, *flags(arguments, protocol)]
                for key, arguments in args.items()
            },
            "seconds": math.ceil(wall_ms / 1000),
            "digest": key_of(files, build),
        }
