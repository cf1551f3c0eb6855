"""Builds `launcher.c` with the machine's C compiler, and keeps the program in the cache."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from harness.model.errors import ConfigError, JudgeError
from harness.store import Store, default_folder, digest_of, key_of

SOURCE = Path(__file__).with_name("launcher.c")
_COMPILERS = ("cc", "gcc", "clang")
# It only makes system calls, so optimising would cost more than it saves.
_FLAGS = ("-w", "-pipe", "-s")
_PATIENCE_S = 30
_ONE_BUILD = threading.Lock()


def launcher_program() -> bytes:
    """The content of the executable, which is empty where it cannot be built.

    Supervisors run it from memory, so it does not matter what becomes of the cache afterwards, or
    whether programs may be started from there.
    """
    with _ONE_BUILD:
        return _built(os.environ.get("PATH", ""))


@cache
def _built(path: str) -> bytes:
    # A relative folder of the PATH could hold a submission named `cc`.
    folders = os.pathsep.join(filter(os.path.isabs, path.split(os.pathsep)))
    found = filter(None, (shutil.which(name, path=folders) for name in _COMPILERS))
    for compiler in {os.path.realpath(each): each for each in found}.values():
        with (
            suppress(OSError, subprocess.SubprocessError, ConfigError, JudgeError),
            Store(default_folder()) as store,
        ):
            folder = store.folder(_key(compiler), partial(_compile, compiler))
            return (folder / "launcher").read_bytes()
    return b""


def _key(compiler: str) -> str:
    """Machines of different kinds may share a cache."""
    status, system = os.stat(compiler), os.uname()
    machine = system.machine, system.release, compiler, status.st_size, status.st_mtime_ns
    return key_of("launcher", digest_of(SOURCE), _FLAGS, machine)


def _compile(compiler: str, folder: Path) -> None:
    subprocess.run(
        [compiler, *_FLAGS, SOURCE, "-o", "launcher"],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,  # Without a pipe to wait on, the timeout would poll in long steps.
        timeout=_PATIENCE_S,
        check=True,
    )
