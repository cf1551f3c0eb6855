"""Programs that need no toolchain: binaries, `#!` scripts, and folders that build themselves."""

from __future__ import annotations

import os
import re
import shutil
import sys

from harness.languages.compilation import Built, Compilation, Rejected
from harness.languages.families.c import C
from harness.languages.families.go import GO
from harness.languages.families.python import PYTHON
from harness.languages.families.rust import RUST
from harness.languages.language import CommandLine, Language
from harness.languages.toolchains import MissingToolchain, Toolchain

_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0\x02")
_EXECUTABLE_STARTS = (b"\x7fELF", b"#!", *_MACH_O)
_RUNNABLE_TYPES = (b"\2\0", b"\3\0", b"\0\2", b"\0\3")
# A zip may have lost the files' modes, and only regular files leave the sandbox.
_BUILD = """\
set -e
chmod -R u+rwx .
if [ -f build ]; then ./build; fi
if [ ! -f run ]; then echo "the build script made no file 'run'" >&2; exit 1; fi
if [ -h run ]; then cp -L run run.copy; mv -f run.copy run; fi
"""


class Executable(Language, frozen=True):
    family = "executable"
    suffix = ""
    setting_keys = ()
    is_source = False
    out_of_memory_pattern = "|".join(one.out_of_memory_pattern for one in (C, GO, PYTHON, RUST))
    crash_pattern = "|".join(one.crash_pattern for one in (C, GO, RUST))

    def probe(self, found: str) -> Toolchain:
        system = os.uname()
        return Toolchain("", f"{system.sysname} {system.machine}")

    def build(self, compilation: Compilation) -> str:
        with open(compilation.files[compilation.program.source], "rb") as file:
            start = file.read(256)
        if not is_executable(start):
            raise Rejected("not an executable: it is no ELF or Mach-O binary and has no #! line")
        if start.startswith(b"#!"):
            _check_script(start.partition(b"\n")[0])
        else:
            _check_binary(start)
        compilation.keep_sources()
        return compilation.program.source

    def command_line(self, built: Built, memory_bytes: int) -> CommandLine:
        # It may have been built with a sanitizer.
        return CommandLine.of_any_runtime([built.path], {"ASAN_OPTIONS": "detect_leaks=0"})


class Scripts(Executable, frozen=True):
    """A Kattis program that is a folder with a `run` file, or a `build` script that makes one."""

    family = "scripts"
    is_source = True

    def build(self, compilation: Compilation) -> str:
        files = compilation.files
        del files[compilation.program.source]
        compilation.run(["/bin/sh", "-c", _BUILD], files=files)
        compilation.keep_all()
        return "run"

    def command_line(self, built: Built, memory_bytes: int) -> CommandLine:
        # The shell runs a script that has no #! line, which the kernel would not.
        return CommandLine.of_any_runtime(["/bin/sh", "-c", 'exec "$0" "$@"', built.path], {})


class Outputs(Executable, frozen=True):
    """Stands where a submission's language would, if the submission is a set of outputs."""

    family = "outputs"

    def build(self, compilation: Compilation) -> str:
        return Language.build(self, compilation)


EXECUTABLE = Executable(
    "executable", aliases=("binary", "exe"), self_test="#!/bin/sh\nread n\necho $((2 * n))\n"
)
SCRIPTS = Scripts("scripts", online_judge=False)
OUTPUTS = Outputs("outputs")


def is_executable(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a binary or a script with a `#!` line."""
    return start.startswith(_EXECUTABLE_STARTS)


def _check_script(first_line: bytes) -> None:
    if first_line.endswith(b"\r"):
        raise Rejected("its #! line ends in CRLF; save the script with LF line ends")
    interpreter, name, *_ = [*os.fsdecode(first_line[2:]).split(), "", ""]
    is_there = os.path.isfile(interpreter)
    if interpreter.endswith("/env") and re.fullmatch(r"\w[\w.+-]*", name):
        interpreter, is_there = name, bool(shutil.which(name, path="/usr/local/bin:/usr/bin:/bin"))
    if not is_there:
        raise MissingToolchain(f"its #! line names '{interpreter}', which is not on this machine")


def _check_binary(start: bytes) -> None:
    """Refuses a binary that starts with these bytes, if it plainly cannot run here."""
    is_elf = start.startswith(b"\x7fELF")
    if is_elf == (sys.platform == "darwin"):
        raise MissingToolchain(f"it was built for {'Linux' if is_elf else 'macOS'}")
    if is_elf:
        with open(sys.executable, "rb") as file:
            own = file.read(20)
        if start[16:18] not in _RUNNABLE_TYPES:
            raise Rejected("it is an ELF file, but not a program")
        if own.startswith(b"\x7fELF") and start[18:20] != own[18:20]:
            raise MissingToolchain("it was built for another kind of processor")
