"""Loads and calls authors' code inside the host process."""

from __future__ import annotations

import contextlib
import io
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from harness.execution.author_code import Code
from harness.model.errors import JudgeError, Place
from harness.model.text import printable
from harness.portable.calling import describe_crash, load_module

_KEPT_CHARACTERS = 500
_CONFINEMENT = (
    "it may read only its workspace and installed packages, write only new files in its current "
    "folder, and use no network"
)


@dataclass
class _Loaded:
    folder: Path
    as_unpacked: object
    modules: dict[str, ModuleType] = field(default_factory=dict)
    main: ModuleType | None = None


class _Tail(io.RawIOBase):
    """A sink that remembers only the end of what was printed."""

    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: object) -> int:
        chunk = bytes(data)  # type: ignore[call-overload]
        self.kept = (self.kept + chunk[-_KEPT_CHARACTERS:])[-_KEPT_CHARACTERS:]
        return len(chunk)


class Loader:
    """Keeps each `Code` in a folder and a set of modules of its own.

    `notes` is for tasks to remember things in, for as long as this process lives.
    """

    def __init__(self, folder: Path, files: Path) -> None:
        self._folder = folder
        self._files = files
        self._loaded: dict[Code, _Loaded] = {}
        self.notes: dict[tuple[str, str], int] = {}

    @contextlib.contextmanager
    def calling(
        self, code: Code, name: str, role: str, *, seed: int | None = None, afresh: bool = False
    ) -> Iterator[Callable[..., object]]:
        """Gives the function `name`. Whatever the block raises becomes a JudgeError in its file.

        `seed` goes to the global generators, and with `afresh` the file runs anew. With either, the
        call finds its folder as it was unpacked. With both, no earlier call can change the result.
        """
        loaded = self._loaded.get(code) or self._unpack(code)
        wants_clean = code.may_open and (afresh or seed is not None)
        if wants_clean and _state_of(loaded.folder) != loaded.as_unpacked:
            shutil.rmtree(loaded.folder, ignore_errors=True)
            loaded = self._unpack(code)
        if code.may_open:
            _prepare_process(loaded.folder)
        if afresh:
            loaded.modules, loaded.main = {}, None
        if seed is not None:
            _seed_global_generators(seed)
        printed = _Tail()
        sink = io.TextIOWrapper(io.BufferedWriter(printed), errors="replace")
        try:
            with (
                _importing(loaded, code),
                contextlib.redirect_stdout(sink),
                contextlib.redirect_stderr(sink),
            ):
                loaded.main = loaded.main or load_module(str(loaded.folder / code.main))
                yield getattr(loaded.main, name)
        except BaseException as error:
            what, file, line = describe_crash(error, str(loaded.folder))
            what = what.replace(f"{loaded.folder}/", "")
            message = f"the {role} failed: {printable(what, keep_newlines=True)}"
            if isinstance(error, PermissionError):
                message += f" ({_CONFINEMENT})"
            if not sink.closed:
                sink.flush()
            if printed.kept.strip():
                message += f"\nit printed: {printable(printed.kept.strip(), keep_newlines=True)}"
            raise JudgeError(message, Place(file or code.main, line)) from None

    def _unpack(self, code: Code) -> _Loaded:
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        for name, digest in code.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self._files / digest, folder / name)
            os.utime(folder / name, (0, 0))  # so that even the earliest write shows
        if code.workspace:
            _link_the_rest(folder, Path(code.workspace))
        self._loaded[code] = _Loaded(folder, _state_of(folder))
        return self._loaded[code]


def _state_of(folder: Path | str) -> object:
    """Differs once anything below `folder` is added, removed or changed."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return {
            entry.name: entry.is_symlink()
            or (_state_of(entry.path) if entry.is_dir() else entry.stat().st_mtime_ns)
            for entry in entries
        }
    return None


def _prepare_process(folder: Path) -> None:
    """Points temporary files to `folder`, and has every start method of `multiprocessing` fork.

    A fresh interpreter could not import the author's file, and the sandbox forbids the socket of
    a fork server.
    """
    from multiprocessing import context  # here, to keep it out of a plain `judge`

    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
    methods, default = vars(context)["_concrete_contexts"], vars(context)["_default_context"]
    default._default_context = methods["spawn"] = methods["forkserver"] = methods["fork"]
    default._actual_context = None  # so that each call may use `set_start_method`


def _link_the_rest(copy: Path, original: Path) -> None:
    """Adds to `copy`, as links, whatever of `original` was not copied."""
    with contextlib.suppress(PermissionError):  # a link out of the workspace
        for name in os.listdir(original):
            if (copy / name).is_dir():
                _link_the_rest(copy / name, original / name)
            elif not (copy / name).exists():
                (copy / name).symlink_to(original / name)


def _seed_global_generators(seed: int) -> None:
    import numpy  # here, to keep it out of a plain `judge`

    random.seed(seed)
    numpy.random.seed(seed % (1 << 32))


@contextlib.contextmanager
def _importing(loaded: _Loaded, code: Code) -> Iterator[None]:
    """Lets this code, and no other author's, be imported."""
    search, known = sys.path[:], len(sys.modules)
    # After the standard library, which a problem named `queue` must not hide.
    library = os.path.dirname(os.__file__)
    standard = library, f"{library}/lib-dynload"
    position = 1 + max((index for index, path in enumerate(search) if path in standard), default=-1)
    sys.path[position:position] = [str((loaded.folder / code.main).parent), str(loaded.folder)]
    sys.modules.update(loaded.modules)
    os.chdir(loaded.folder)
    try:
        yield
    finally:
        if len(sys.modules) != known + len(loaded.modules):
            loaded.modules = {
                name: module
                for name, module in list(sys.modules.items())
                if _lies_in(module, str(loaded.folder))
            }
        for name in loaded.modules:
            sys.modules.pop(name, None)
        sys.path[:] = search


def _lies_in(module: ModuleType, folder: str) -> bool:
    attributes = getattr(module, "__dict__", {})
    places = [attributes.get("__file__") or "", *(attributes.get("__path__") or ())]
    return any(str(place).startswith(folder + "/") for place in places)
