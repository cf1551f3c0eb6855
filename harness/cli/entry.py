"""Runs a command, and turns however it ends into a message and an exit code."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn, TextIO

import click

from harness.cli.commands import harness
from harness.cli.exits import Exit

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Outlet(io.FileIO):
    """Output whose reader may leave, as `head` does, without changing the exit code."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def _reopened(stream: TextIO | None) -> TextIO:
    outlet = _Outlet(stream.fileno(), "w", closefd=False) if stream else _Outlet(os.devnull, "w")
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(
        io.BufferedWriter(outlet), encoding, "backslashreplace", line_buffering=True
    )


def main() -> NoReturn:
    sys.stdout, sys.stderr = _reopened(sys.stdout), _reopened(sys.stderr)
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        if received:  # The second time, nothing is waited for. Every child ends with us.
            os._exit(128 + number)
        received.append(number)
        raise KeyboardInterrupt

    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
    code = run(sys.argv[1:])
    sys.exit(128 + received[0] if received and code == Exit.INTERRUPTED else code)


def run(arguments: Sequence[str]) -> int:
    """The exit code of one command line."""
    as_json = "--json" in (arguments[: arguments.index("--")] if "--" in arguments else arguments)
    try:
        code = harness.main(arguments, "harness", standalone_mode=False)
        sys.stdout.flush()
        return int(code or 0)
    except click.ClickException as error:
        if not as_json:
            error.show()
            return Exit.USAGE
        return _fail(Exit.USAGE, error.format_message(), as_json)
    except (click.Abort, KeyboardInterrupt):
        return _fail(Exit.INTERRUPTED, "interrupted", as_json)
    except Exception as error:
        return _fail_with(error, as_json)


def _fail_with(error: Exception, as_json: bool) -> int:
    from harness.model.errors import ConfigError, HarnessError, NotCompiled

    if os.environ.get("HARNESS_TRACEBACK"):
        raise error
    if isinstance(error, HarnessError):
        code = Exit.USAGE if isinstance(error, ConfigError) else Exit.JUDGE_ERROR
        code = Exit.FINDING if isinstance(error, NotCompiled) else code
        return _fail(code, str(error), as_json, error.place.file, error.place.line)
    if isinstance(error, OSError):
        if error.filename is None and error.errno == errno.ENOSPC:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        place = f"{error.filename}: " if error.filename else ""
        return _fail(Exit.JUDGE_ERROR, f"{place}{error.strerror or error}", as_json)
    message = f"the harness failed: {error!r}; HARNESS_TRACEBACK=1 shows where"
    return _fail(Exit.JUDGE_ERROR, message, as_json)


def _fail(
    code: Exit, message: str, as_json: bool, file: str | None = None, line: int | None = None
) -> int:
    from harness.model.serial import to_json
    from harness.model.text import printable

    label = {
        Exit.JUDGE_ERROR: "judge error (JE): ",
        Exit.USAGE: "error: ",
        Exit.FINDING: "CE ",
    }.get(code, "")
    with contextlib.suppress(OSError):
        text = printable(message, keep_newlines=True).replace("\n", "\n  ")
        print(label + text, file=sys.stderr)
        if as_json:
            print(to_json({"error": {"message": message, "file": file, "line": line}}), flush=True)
    return code
