"""Prints lines and tables. Users' text is escaped here, and never read as markup."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Collection, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.model.results import Difference, Verdict
from harness.model.text import printable

_COLOURS = {Verdict.AC: "green", Verdict.PARTIAL: "yellow", Verdict.SKIPPED: "dim"}
Part = str | Text


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 80


def _console() -> Console:
    plain = not sys.stdout.isatty() or bool(os.environ.get("NO_COLOR"))
    return Console(
        width=width(), markup=False, highlight=False, color_system=None if plain else "auto"
    )


def styled(text: str, style: str = "") -> Text:
    return Text(printable(text, keep_newlines=True), style)


def verdict_text(verdict: Verdict) -> Text:
    return Text(verdict, _COLOURS.get(verdict, "bold red"))


def joined(*parts: Part) -> Text:
    return Text.assemble(*(printable(part) if isinstance(part, str) else part for part in parts))


def say(*parts: Part) -> None:
    """Prints one line unbroken, so that a path in it can be copied."""
    _console().print(joined(*parts), soft_wrap=True)


def say_wrapped(text: str, indent: str = "") -> None:
    """Prints prose within the width."""
    for line in textwrap.wrap(
        text, width() - len(indent), break_long_words=False, break_on_hyphens=False
    ):
        say(indent, line)


def say_indented(message: str, indent: str = "  ") -> None:
    for line in message.splitlines():
        say(indent, line.expandtabs())


def show_table(
    headers: Sequence[Part], rows: Sequence[Sequence[Part]], right: Collection[int] = ()
) -> None:
    """`right` are the columns that align to the right."""
    table = Table(box=None, pad_edge=False, header_style="bold", show_header=any(headers))
    for index, header in enumerate(headers):
        table.add_column(
            joined(header), justify="right" if index in right else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(joined, row))
    console = _console()
    for segments in console.render_lines(table, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def show_difference(difference: Difference) -> None:
    for label, text in (("expected", difference.expected), ("got", difference.got)):
        ends_here = len(text) <= difference.column
        say(f"  {label:10}", text, styled("(nothing more)" * ends_here, "dim"))
    say(" " * (12 + Text(difference.got[: difference.column]).cell_len), styled("^", "bold red"))


def short_path(path: Path) -> str:
    """A path that can be pasted into a shell."""
    inside = path.is_relative_to(Path.cwd())
    text = os.path.relpath(path) if inside else str(path)
    return shlex.quote(f"./{text}" if text.startswith("-") else text)
