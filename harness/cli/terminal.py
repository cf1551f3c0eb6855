"""Prints lines and tables. Users' text is escaped here, and never read as markup."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.cli.wrapping import cells, clipped, columns_of, glued, row_spans
from harness.model.results import Difference, Verdict
from harness.model.text import printable

_COLOURS = {Verdict.AC: "green", Verdict.PARTIAL: "yellow", Verdict.SKIPPED: "dim"}
_NOTHING = "(nothing more)"
Part = str | Text


class Pasteable(str):
    """A path, a command or a recipe, which is printed on one line however long it is."""


def width() -> int:
    return columns_of(sys.stdout)


def _console() -> Console:
    plain = not sys.stdout.isatty() or bool(os.environ.get("NO_COLOR"))
    return Console(
        width=width(), markup=False, highlight=False, color_system=None if plain else "auto"
    )


def styled(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def verdict_text(verdict: Verdict) -> Text:
    return Text(verdict, _COLOURS.get(verdict, "bold red"))


def joined(*parts: Part) -> Text:
    return Text.assemble(*(printable(part) if isinstance(part, str) else part for part in parts))


def say(*parts: Part, hang: int = 2) -> None:
    """Prints a line within the width. Its later rows are indented by `hang`."""
    texts = [joined(part) for part in parts]
    layout = "".join(
        glued(text.plain) if isinstance(part, Pasteable) else text.plain
        for part, text in zip(parts, texts, strict=True)
    )
    line, console = joined(*texts), _console()
    for indent, start, end in row_spans(layout, width(), hang):
        console.print(joined(" " * indent, line[start:end]), soft_wrap=True)


def say_wrapped(text: str, indent: str = "") -> None:
    """Prints a paragraph, if there is any text."""
    if text := text.strip():
        say(indent, text, hang=0)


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
    """Both lines, cut to the width around the place where they part, and a caret there."""
    room, start, column = width() - 12, 0, difference.column
    while cells(difference.got[start:column]) > room - len(_NOTHING) - 3:
        start += 1
    cut = "..." * bool(start)
    for label, text in (("expected", difference.expected), ("got", difference.got)):
        ending = styled(_NOTHING * (len(text) <= column), "dim")
        say(f"  {label:10}", clipped(cut + text[start:], room), ending)
    say(" " * (12 + cells(cut + difference.got[start:column])), styled("^", "bold red"))


def short_path(path: Path) -> Pasteable:
    """A path that can be pasted into a shell."""
    inside = path.is_relative_to(Path.cwd())
    text = os.path.relpath(path) if inside else str(path)
    return Pasteable(shlex.quote(f"./{text}" if text.startswith("-") else text))
