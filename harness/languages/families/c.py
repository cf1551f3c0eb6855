"""C and C++, with GCC or Clang."""

from __future__ import annotations

import os
import platform
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Self

from msgspec.structs import replace

from harness.languages.companions import LinkedLanguage
from harness.languages.compilation import (
    Built,
    Compilation,
    CompileFailed,
    Oversized,
    Rejected,
    operand,
)
from harness.languages.language import CommandLine, Language
from harness.languages.programs import Program
from harness.languages.toolchains import Toolchain, ask, files_key, installation
from harness.model.errors import MachineFault
from harness.model.limits import MIB
from harness.store import key_of

TOO_FAR_APART = r"relocation (truncated to fit|R_\w+ out of range)|failed to convert GOTPCREL"

_INCLUDE = r'(?m)^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n\0]{1,250})"|<([^>\n\0]{1,250})>)'
# A library's header, or the folder of its headers.
_LIBRARY = r'#[ \t]*include[ \t]*[<"](\w[\w.+-]{0,200})'
_INCLUDE_FOLDERS = ("/usr/local/include", "/usr/include")
_UNIVERSAL_HEADER = "bits/stdc++.h"
# After one of these pragmas, GCC would not use the precompiled header.
_HEADER_OR_PRAGMA = (
    rb'(?m)^[^\w/\n]{0,20}#\s*(?:(?P<header>include\s*[<"]bits/stdc\+\+\.h[>"])'
    rb"|pragma\s+GCC\s+(?:optimize|target))"
)
_SANITIZE = (
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    # A container's spare capacity is valid memory, so only the library knows where its items end.
    "-D_GLIBCXX_ASSERTIONS",
    "-D_GLIBCXX_SANITIZE_VECTOR",
    "-fdebug-prefix-map=/proc/self/cwd=.",
)
# GCC records this spelling of its folder, which `_SANITIZE` then maps away.
_OWN_FOLDER = {"PWD": "/proc/self/cwd"}
_SANITIZER_ENV = {
    "ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=64:color=never"
    ":handle_abort=1:handle_sigill=1",
    "UBSAN_OPTIONS": "print_stacktrace=1:color=never",
}


class CFamily(LinkedLanguage, frozen=True):
    family = "c"
    suffix = ".c"
    header_extensions = (
        ".h",
        ".hh",
        ".hpp",
        ".hxx",
        ".h++",
        ".inc",
        ".inl",
        ".ipp",
        ".tcc",
        ".tpp",
    )
    can_sanitize = True
    spans_folders = True
    unbuffering_source = b"""\
#include <stdio.h>
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
"""
    out_of_memory_pattern = (
        r"^terminate called .* 'std::bad_alloc'|terminating .* std::bad_alloc"
        r"|harness: an allocation was refused|AddressSanitizer: (allocator is )?out.of.memory"
    )
    crash_pattern = (
        r"ERROR: \w+Sanitizer|^.{0,300}: runtime error: |Assertion .* failed|^terminate called"
    )
    # The frames of libraries, and addresses, would crowd out the program's own lines.
    noise_pattern = (
        r"^ +#\d+ .*( /usr/| \(/| \.+/\S*/\S*| \w+/\w+\.c:\d+$| _start ).*"
        r"|0x[0-9a-f]+ in "
        r"|^(AddressSanitizer:DEADLYSIGNAL|=+)$|^==\d+==| (at|\()pc 0x.*"
        r"|ERROR: \w+: ABRT .*|^(SUMMARY: |\w+Sanitizer can not provide)(?s:.*)"
    )
    defines_pattern = (
        r"\b(\w++)(?:::~?(\w++))?\s*+\([^(){};]*+\)[\s\w]{0,40}[{:]"
        r"|(?m:^(?!extern)\w[\w:<>*& ]{0,80}?[ *&](\w++)\s*+[=;\[])"
    )
    uses_pattern = (
        r"(?:\b(?!return|else)\w++|[>*&])\s++[*&]*+(\w++)\s*+\([^(){};]*+\)[\s\w]{0,40};"
        r"|\b(?:class|struct)\s++(\w++)|\bextern\b[\w\s:<>*&]{0,80}?(\w++)\s*+[;\[]"
    )
    gcc_name: ClassVar[str] = "gcc"
    dialect: ClassVar[str] = "gnu"
    """Goes before a `standard` that is only a number."""
    compiler_proper: ClassVar[str] = "cc1"
    static_archives: ClassVar[tuple[str, ...]] = ("libc.a", "libm.a")
    standard_pattern: ClassVar[str] = r"(c|gnu)\w\w|89|9[09]|1[178]|23"
    """Matches the values of `--std` that are meant for this language."""

    def with_options(self, macros: Sequence[str], standard: str | None) -> Self:
        flags = (*self.flags, *(f"-D{macro}" for macro in macros))
        if not (standard and re.fullmatch(self.standard_pattern, standard.lower())):
            return replace(self, flags=flags)
        flags = tuple(flag for flag in flags if not flag.startswith(("-std=", "--std=")))
        return replace(self, flags=flags, standard=standard.lower())

    def named_files(self, text: str, file: Path, main: Path) -> Iterator[Path]:
        for quoted, angled in re.findall(_INCLUDE, text):
            name = quoted or angled
            if name.startswith("/"):
                continue
            if quoted:
                yield file.parent / name
            if name.lower().endswith(self.header_extensions):
                yield main.parent / name

    def library_names(self, text: str) -> list[str]:
        names = (quoted or angled for quoted, angled in re.findall(_INCLUDE, text))
        return [name for name in names if not name.startswith("/")]

    def libraries_key(self, texts: Iterable[str], toolchain: Toolchain) -> str:
        names = {name for text in texts for name in re.findall(_LIBRARY, text)}
        folders = [*_INCLUDE_FOLDERS, *(f for f in toolchain.readable if f.endswith("/include"))]
        return files_key(sorted({f"{folder}/{name}" for folder in folders for name in names}))

    def probe(self, found: str) -> Toolchain:
        banner = ask(self, found, "--version")
        return Toolchain(
            found,
            banner.partition("\n")[0],
            readable=installation(found),
            watched_files=[ask(self, found, f"-print-prog-name={self.compiler_proper}")],
            facts={
                "gcc": "Free Software Foundation" in banner,
                "static": links_statically(self, found, self.static_archives),
            },
        )

    def build(self, compilation: Compilation) -> str:
        program, toolchain = compilation.program, compilation.toolchain
        flags = self._compile_flags(program)
        sources = compilation.sources(".c", ".cpp", ".cc", ".cxx", ".c++")
        files = compilation.files
        headers = self._precompiled(compilation)
        command = [toolchain.program, "-idirafter", f"./{os.path.dirname(program.source)}"]
        command += [f"-I./{folder}" for folder in program.include_folders]
        command += [f"-I{folder}" for folder in headers]

        static = []
        if self._is_sanitized(program):
            # The sanitizers' fixed address ranges can collide with a randomly placed executable.
            command += ["-no-pie"] if sys.platform == "linux" else []
        elif sys.platform == "linux":
            watch = f"harness-watch{Path(program.source).suffix}"
            files[watch] = Path(__file__).with_name("watch.c")
            sources.append(watch)
            command += [f"-Wl,--wrap={name}" for name in ("malloc", "calloc", "realloc")]
            if toolchain.facts["static"] and not any(flag.startswith("-l") for flag in flags):
                static = ["-static", "-s"]
        command += [*map(operand, sources), *flags, "-lm", "-o", "program"]

        def attempt(*more: str) -> None:
            compilation.run([*command, *more], files=files, readable=headers, env=_OWN_FOLDER)

        try:
            attempt(*static)
        except Rejected as rejection:
            if not compilation.has_complained(TOO_FAR_APART, rejection):
                raise
            try:
                # Static data past 2 GiB needs wider addresses, which the static libc lacks.
                attempt("-mcmodel=medium")
            except Rejected:
                raise Oversized from None
        return compilation.keep("program")

    def command_line(self, built: Built, memory_bytes: int) -> CommandLine:
        if not self._is_sanitized(built.program):
            return CommandLine([built.path])
        argv, room_bytes = [built.path], 3 * memory_bytes + 256 * MIB
        return CommandLine(
            argv, _SANITIZER_ENV, room_bytes, reserves_address_space=True, out_of_memory_codes=(1,)
        )

    def setting_flags(self) -> list[str]:
        """The language's settings as compiler flags."""
        standard = self.dialect + self.standard if self.standard.isdigit() else self.standard
        macros = ["-DONLINE_JUDGE"] if self.online_judge else []
        return [f"-std={standard}", *macros, *self.flags]

    def header_flags(self, program: Program) -> list[str]:
        """The flags to precompile a header with: all but the linker's."""
        flags = self._compile_flags(program)
        return [flag for flag in flags if not flag.startswith(("-l", "-L", "-Wl,"))]

    def _compile_flags(self, program: Program) -> list[str]:
        sanitize = _SANITIZE if program.sanitize else ()
        return ["-O2", "-pipe", "-pthread", *sanitize, *self.setting_flags()]

    def _is_sanitized(self, program: Program) -> bool:
        return program.sanitize or any(flag.startswith("-fsanitize") for flag in self.flags)

    def _precompiled(self, compilation: Compilation) -> list[Path]:
        """The folders with precompiled headers that the program can use."""
        return []


class CppFamily(CFamily, frozen=True):
    family = "cpp"
    suffix = ".cpp"
    gcc_name = "g++"
    dialect = "gnu++"
    compiler_proper = "cc1plus"
    static_archives = (*CFamily.static_archives, "libstdc++.a")
    standard_pattern = r"(c|gnu)\+\+\w\w|(?!89|9[09]|18)\d\d"

    def shares_header(self, sources: Iterable[Path]) -> bool:
        firsts = (re.search(_HEADER_OR_PRAGMA, source.read_bytes()) for source in sources)
        return any(first and first["header"] for first in firsts)

    def _precompiled(self, compilation: Compilation) -> list[Path]:
        """The folder with <bits/stdc++.h> precompiled for these flags, if the program uses it."""
        toolchain = compilation.toolchain
        if not toolchain.facts["gcc"] or not self.shares_header(compilation.files.values()):
            return []
        flags = self.header_flags(compilation.program)

        def fill(folder: Path) -> None:
            files = {"all.h": compilation.written(f"#include <{_UNIVERSAL_HEADER}>\n".encode())}
            command = [toolchain.program, *flags, "-x", "c++-header", "all.h", "-o", "all.gch"]
            compilation.run(command, files=files, env=_OWN_FOLDER, preparing=True)
            compilation.keep("all.gch", folder / f"{_UNIVERSAL_HEADER}.gch")
            # GCC opens this where it cannot use the precompiled one, as on a second include.
            (folder / _UNIVERSAL_HEADER).write_text(
                f"#pragma GCC system_header\n#include_next <{_UNIVERSAL_HEADER}>\n"
            )

        try:
            return [compilation.store.folder(key_of("header", toolchain.identity, flags), fill)]
        except (CompileFailed, MachineFault):
            return []  # The build itself needs less room, and will say what is wrong.


C = CFamily(
    "c",
    (".c",),
    aliases=("gcc",),
    programs=("gcc", "clang", "cc"),
    standard="gnu17",
    debian_package="gcc",
    self_test="#include <stdio.h>\n"
    'int main(void) { int n; return scanf("%d", &n) != 1 || printf("%d", 2 * n) < 0; }',
)
CPP = CppFamily(
    "cpp",
    (".cpp", ".cc", ".cxx", ".c++"),
    aliases=("g++",),
    programs=("g++", "clang++", "c++"),
    standard="gnu++20",
    debian_package="g++",
    self_test="#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
)


def links_statically(language: Language, compiler: str, archives: Iterable[str]) -> bool:
    """Whether a static link, which starts sooner, is possible. Old glibc breaks threads in one."""
    if sys.platform != "linux":
        return False
    name, version = platform.libc_ver()
    if name == "glibc" and [int(part) for part in version.split(".")[:2]] < [2, 34]:
        return False
    paths = (ask(language, compiler, f"-print-file-name={name}") for name in archives)
    return all(map(os.path.isabs, paths))
