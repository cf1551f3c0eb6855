"""Runs a problem's program where the judge allows only one process, as CMS does for a manager.

A Python script runs in this interpreter. An executable takes this process over, and as it exits
it starts our entry file again (see `formats/export/hand_back.c`). That repeats the same calls, and
each program that has already run is answered from its record. So the caller must save whatever
else it cannot do twice.
"""

from __future__ import annotations

import contextlib
import gc
import os
import runpy
import shlex
import shutil
import subprocess
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

RECORDS = "records"
"""The folder with a record for each tool. Removing it lets the tools run again."""


def run(
    command: Sequence[str],
    record: Path,
    cwd: str,
    streams: tuple[IO[bytes], IO[bytes] | int],
    env: Mapping[str, str],
) -> subprocess.CompletedProcess[bytes]:
    """As `subprocess.run`. `streams` are its stdin and its stdout, which may be `PIPE`."""
    code, left = record / "code", record / "left"
    if not code.exists():
        record.mkdir(parents=True)
        (record / "cwd").symlink_to(cwd)
        _redirect(record, *streams)
        os.chdir(cwd)
        if command[0] != sys.executable:
            again = shlex.join([sys.executable, "-SB", *sys.argv])
            resume = f"echo $0 >{shlex.quote(str(code))}; exec {again}"
            os.chmod(command[0], 0o755)
            os.execve(command[0], [*command], {**env, "HARNESS_RESUME": resume})
        code.write_text(str(_run_script(command[1:])))
    silence(0, 1, 2)
    os.chdir(record.parents[1])
    if not left.exists():
        shutil.copytree(record / "cwd", left)
    shutil.copytree(left, cwd, dirs_exist_ok=True)
    printed = ((record / name).read_bytes() for name in ("stdout", "stderr"))
    return subprocess.CompletedProcess(command, int(code.read_text()), *printed)


def silence(*descriptors: int) -> None:
    """Points them at /dev/null."""
    nothing = os.open(os.devnull, os.O_RDWR)  # It is one of them, if a script has closed that.
    os.set_inheritable(nothing, True)
    for descriptor in descriptors:
        os.dup2(nothing, descriptor)
    if nothing not in descriptors:
        os.close(nothing)


def _redirect(record: Path, stdin: IO[bytes], stdout: IO[bytes] | int) -> None:
    with open(record / "stdout", "wb") as output, open(record / "stderr", "wb") as errors:
        files = stdin, output if isinstance(stdout, int) else stdout, errors
        for descriptor, file in enumerate(files):
            os.dup2(file.fileno(), descriptor)
        silence(files[1].fileno())  # so that the solution sees it when the program closes stdout


def _run_script(argv: Sequence[str]) -> int:
    """Returns the exit code that it would have had."""
    before = sys.argv, sys.path, sys.stdin, sys.stdout, sys.stderr
    sys.argv, sys.path = [*argv], [os.path.dirname(argv[0]), *sys.path]
    streams = [
        open(number, mode, encoding="utf-8", closefd=False)  # noqa: SIM115
        for number, mode in enumerate("rww")
    ]
    sys.stdin, sys.stdout, sys.stderr = streams
    code: object = 0
    try:
        runpy.run_path(argv[0], run_name="__main__")
    except SystemExit as exiting:
        code = exiting.code or 0
    except Exception:
        code = traceback.format_exc()
    if not isinstance(code, int):
        print(code, file=sys.stderr)
    for stream in streams:
        with contextlib.suppress(OSError):  # from a solution that has stopped reading
            stream.close()
    gc.collect()  # closes the files that it left open
    sys.argv, sys.path, sys.stdin, sys.stdout, sys.stderr = before
    return code & 255 if isinstance(code, int) else 1
