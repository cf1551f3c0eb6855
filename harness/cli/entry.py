"""Runs a command, and turns however it ends into a message and an exit code."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn, TextIO

import click
from click.shell_completion import BashComplete, add_completion_class

from harness.cli.commands import harness
from harness.cli.messages import Exit, fail, fail_with, print_message

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_OBJECTS_PER_COLLECTION = 50_000  # Python's 700 would search the imports for garbage 200 times.


@add_completion_class
class _Bash(BashComplete):
    def get_completion_args(self) -> tuple[list[str], str]:
        """Bash makes three words of `--option=value`, and click would take `=` for the value."""
        words, typed = super().get_completion_args()
        pairs = zip(["", *words], words, strict=False)
        return [word for last, word in pairs if word != "=" or not last.startswith("--")], typed


class _Output(io.FileIO):
    """Output whose reader may leave, as `head` does, without changing the exit code."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def _reopened(stream: TextIO | None) -> TextIO:
    output = _Output(stream.fileno(), "w", closefd=False) if stream else _Output(os.devnull, "w")
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(
        io.BufferedWriter(output), encoding, "backslashreplace", line_buffering=True
    )


def main() -> NoReturn:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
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
    try:
        sys.stdout.flush()
    except OSError:  # It has been reported. Python's own last flush would change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # The collections at exit would take a tenth of a second.
    sys.exit(128 + received[0] if received and code == Exit.INTERRUPTED else code)


def run(arguments: Sequence[str]) -> int:
    """The exit code of one command line."""
    as_json = "--json" in (arguments[: arguments.index("--")] if "--" in arguments else arguments)
    try:
        code = harness.main(arguments, "harness", standalone_mode=False)
        sys.stdout.flush()
        return int(code or 0)
    except (click.Abort, KeyboardInterrupt):
        return fail(Exit.INTERRUPTED, "interrupted", as_json)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.USAGE
    except click.ClickException as error:
        fail(Exit.USAGE, error.format_message().replace("\n\t", " "), as_json)
        if isinstance(error, click.UsageError) and error.ctx and not as_json:
            print_message(error.ctx.get_usage())
            print_message(f"Try '{error.ctx.command_path} --help' for the options and an example.")
        return Exit.USAGE
    except Exception as error:
        return fail_with(error, as_json)
