"""`Language`, the base class of every language. Its defaults suit a plain interpreted one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from harness.languages.toolchains import Toolchain, ask, installation
from harness.model.limits import MIB
from harness.model.text_files import decoded
from harness.sandbox import ForkServer

if TYPE_CHECKING:  # These hold a Language themselves.
    from harness.languages.compilation import Built, Compilation

COMPILER_KEYS = ("compiler", "standard", "flags")
"""The `setting_keys` of a compiled language."""
NEVER = r"(?!)"
"""A pattern that matches nothing."""
_MOST_SCANNED_BYTES = MIB


class CommandLine(Struct, frozen=True):
    """How a build starts under one memory limit."""

    argv: Sequence[str]
    env: Mapping[str, str] = {}
    # Set where resident size overstates the program's own use, and this bound replaces the limit.
    resident_bytes: int | None = None
    reserves_address_space: bool = False
    # How the runtime exits when it is refused memory, unless it dies of a signal. After any other
    # end, words that match `out_of_memory_pattern` are only the program's own.
    out_of_memory_codes: tuple[int, ...] = ()

    @classmethod
    def of_any_runtime(cls, argv: Sequence[str], env: Mapping[str, str]) -> Self:
        """For a program whose runtime is unknown. It may exit as Python, Go or Java does."""
        return cls(argv, env, reserves_address_space=True, out_of_memory_codes=(1, 2, 3))


class Language(Struct, frozen=True):
    """One way to build and start sources.

    A subclass is a family: the code for one kind of toolchain. An instance is a language: a family
    with settings, which `languages.yaml` or a package may change. CPython and PyPy are two
    languages of one family.
    """

    name: str
    extensions: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    """The compilers or interpreters to look for on the PATH, best first."""
    standard: str = ""
    flags: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    online_judge: bool = True
    """Whether programs are built and run with ONLINE_JUDGE set."""
    debian_package: str = ""
    self_test: str = ""
    """A source that reads a number and prints its double, for `harness doctor`."""
    workspace: str = ""
    """Set if a workspace chose its programs. They may be a stranger's, so they run sandboxed."""

    family: ClassVar[str]
    """A problem's `graders` and `languages` take this name for every language of the family."""
    setting_keys: ClassVar[tuple[str, ...]] = ("interpreter", "flags")
    """What `languages.yaml` may set, besides `extensions` and `readable`."""
    suffix: ClassVar[str | None] = None
    """The source's extension in a build, where the toolchain insists on one."""
    header_extensions: ClassVar[tuple[str, ...]] = ()
    is_source: ClassVar[bool] = True
    """False for ready executables, to which graders and the source size limit do not apply."""
    can_sanitize: ClassVar[bool] = False
    spans_folders: ClassVar[bool] = False
    """Whether a project keeps its files in folders side by side, such as `src` and `include`."""
    imports_by_file_name: ClassVar[bool] = False
    """Whether a package's grader may import the solution by the name that its author gave it."""
    unbuffering_flags: ClassVar[tuple[str, ...]] = ()
    unbuffering_source: ClassVar[bytes] = b""
    """Flags, or a source to link in, that turn off the buffering of stdout."""
    out_of_memory_pattern: ClassVar[str] = NEVER
    """Matches the stderr of a run that failed because it was refused memory."""
    crash_pattern: ClassVar[str] = NEVER
    """Matches where a crash report starts in stderr. Without a match, its end is shown."""
    noise_pattern: ClassVar[str] = NEVER
    """Matches what a crash report is clearer without."""

    # The toolchain.

    def required_programs(self) -> list[Sequence[str]]:
        """For each program that must be installed, the names that it may have."""
        return [self.programs] if self.programs else []

    def usual_programs(self) -> Sequence[str]:
        """The names that a workspace may choose and still have probed outside the sandbox."""
        return self.programs

    def with_program(self, program: str) -> Self:
        """The language with a compiler or interpreter that the user chose."""
        return replace(self, programs=(program,), debian_package="")

    def with_options(self, macros: Sequence[str], standard: str | None) -> Self:
        """The language under `-D` and `--std`, if it has such options."""
        return self

    def probe(self, found: str) -> Toolchain:
        """Asks the program at the path `found` about itself. Raises Unusable."""
        version = ask(self, found, "--version", with_stderr=True).partition("\n")[0]
        return Toolchain(found, version, readable=installation(found))

    # A program's files. These go by the text alone, so they may name too many.

    def named_files(self, text: str, file: Path, main: Path) -> Iterable[Path]:
        """What `file`, which has this text and is part of the program `main`, may import."""
        return ()

    def library_names(self, text: str) -> Iterable[str]:
        """What a file with this text may look for in the folders of `-I`."""
        return ()

    def companions(self, file: Path, main: Path, more: Iterable[Path] = ()) -> list[Path]:
        """Sources beside `file`, `main` or any of `more` that `file` needs and does not name."""
        return []

    def is_program(self, text: str) -> bool:
        """Whether a source with this text is a program by itself, rather than a library."""
        return True

    def has_entry_point(self, path: Path) -> bool:
        """`is_program` for a file. One that cannot be read counts as a program."""
        text = start_of(path)
        return text is None or self.is_program(text)

    def libraries_key(self, texts: Iterable[str], toolchain: Toolchain) -> str:
        """A key that changes whenever an installed library that these sources use does."""
        return ""

    # Building and starting.

    def shares_header(self, sources: Iterable[Path]) -> bool:
        """Whether these files use a header that their first build precompiles for all others."""
        return False

    def build(self, compilation: Compilation) -> str:
        """Fills the build's folder and returns the entry point. Raises CompileFailed."""
        compilation.keep_sources()
        return compilation.entry(*self.extensions)

    def command_line(self, built: Built, memory_bytes: int) -> CommandLine:
        """The command that starts a build under this memory limit."""
        return CommandLine([built.toolchain.program, *self.flags, built.path])

    def fork_server(self, built: Built) -> ForkServer | None:
        """A quicker way to start a build many times, if there is one."""
        return None


def text_of(source: bytes) -> str:
    """A source as text, whichever editor saved it."""
    return decoded(source, "replace").replace("\r\n", "\n")


def start_of(path: Path) -> str | None:
    """The start of a source as text, or None if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with open(path, "rb") as file:
                return text_of(file.read(_MOST_SCANNED_BYTES))
    return None
