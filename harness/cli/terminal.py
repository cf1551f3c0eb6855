"""Prints lines and tables within the width of the screen, with rich.

Users' text is escaped as it enters, by `styled` or `joined`, and is never read as markup.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from harness.model.limits import KIB, format_duration, format_size
from harness.model.text import printable
from harness.model.verdicts import Difference, Verdict

Part = str | Text
NEWLINE = Text("\n")
"""Starts another line in a table's cell."""
GAP_COLUMNS = 2

_USUAL_COLUMNS = 80
_LEAST_COLUMNS = 40
_LABEL_COLUMNS = 12
_COLOURS = {Verdict.AC: "green", Verdict.PARTIAL: "yellow", Verdict.SKIPPED: "dim"}
_NOTHING = "(nothing more)"
# While a line is wrapped, a Pasteable is one word: it opens with a mark of no width, and has
# another character for its spaces. `printable` lets neither through from users.
_MARK, _SPACE = "\u2060", "\ue000"
_UNMARKED = str.maketrans({_MARK: "", _SPACE: " "})
_RENDERER = Console(force_terminal=True, color_system="standard", no_color=False)


class Pasteable(str):
    """A path, a command or a recipe, which is printed on one line however long it is."""


def styled(text: str, style: str = "") -> Text:
    """`style` is rich's, such as `bold red`."""
    return Text(printable(text), style)


def joined(*parts: Part) -> Text:
    return Text.assemble(*(styled(part) if isinstance(part, str) else part for part in parts))


def verdict_text(verdict: Verdict) -> Text:
    return styled(verdict, _COLOURS.get(verdict, "bold red"))


def time_and_memory(time_ms: int, memory_kib: int) -> tuple[str, str]:
    return format_duration(time_ms), format_size(memory_kib * KIB)


def short_path(path: Path) -> Pasteable:
    """A path that can be pasted into a shell."""
    inside = path.is_relative_to(Path.cwd())
    text = os.path.relpath(path) if inside else str(path)
    return Pasteable(shlex.quote(f"./{text}" if text.startswith("-") else text))


def clipped(text: str, columns: int) -> str:
    """The text, or as much of it as leaves room for `...`."""
    return text if cell_len(text) <= columns else set_cell_size(text, columns - 3) + "..."


def column_width(cells: Sequence[Part]) -> int:
    """What a table's column takes if none of its cells is folded, with the gap after it."""
    texts = (printable(cell) if isinstance(cell, str) else cell.plain for cell in cells)
    return max(cell_len(line) for text in texts for line in text.split("\n")) + GAP_COLUMNS


def width(stream: TextIO | None = None) -> int:
    """The width of stdout, or of `stream`: a terminal's own, and 80 for a pipe or a file."""
    stream = stream or sys.stdout
    if not stream.isatty():
        return _USUAL_COLUMNS
    chosen = os.environ.get("COLUMNS", "")
    columns = int(chosen) if chosen.isdecimal() else os.get_terminal_size(stream.fileno()).columns
    return max(columns or _USUAL_COLUMNS, _LEAST_COLUMNS)


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(*parts: Part, hang: int = 2, stream: TextIO | None = None) -> None:
    """Prints a line within the width. Its later rows are indented by `hang` more than its first."""
    stream = stream or sys.stdout
    words = (
        Text(_MARK + printable(part).replace(" ", _SPACE)) if isinstance(part, Pasteable) else part
        for part in parts
    )
    for row in _wrapped(joined(*words), width(stream), hang):
        _print(row, stream)


def say_wrapped(text: str, indent: str = "") -> None:
    """Prints a paragraph, if there is any text."""
    if text := text.strip():
        say(indent, text, hang=0)


def say_indented(message: str, indent: str = "  ") -> None:
    for line in message.splitlines():
        say(indent, line.expandtabs())


def show_table(
    headers: Sequence[Part],
    rows: Sequence[Sequence[Part]],
    right: Collection[int] = (),
    notes: Sequence[str] = (),
) -> None:
    """`right` are the columns that align to the right. A row may lack its last cells.

    A row's note follows it on its line if there is room, and otherwise below it.
    The widest columns are folded until the table fits. Rich's own Table is several times slower.
    """
    table, room = [headers, *rows], width() + GAP_COLUMNS
    widths = [min(column_width(column), room) for column in zip_longest(*table, fillvalue="")]
    while sum(widths) > room and max(widths) > GAP_COLUMNS + 2:  # A letter may take two columns.
        widths[widths.index(max(widths))] -= 1
    widths = [one - GAP_COLUMNS for one in widths]
    noted = list(zip_longest(table, ["", *notes], fillvalue=""))
    for row, note in noted if any(headers) else noted[1:]:
        cells = list(map(_folded, row, widths))
        if row is headers:  # They stand on their last line.
            cells = [[Text()] * (max(map(len, cells)) - len(cell)) + cell for cell in cells]
        for pieces in zip_longest(*cells, fillvalue=Text()):
            line = Text(style="bold" if row is headers else "")
            for index, piece in enumerate(pieces):
                padding = " " * (widths[index] - piece.cell_len)
                before, after = (padding, "") if index in right else ("", padding)
                line.append(before).append(piece).append(after + " " * GAP_COLUMNS)
            if note and "\n" not in note and line.cell_len + cell_len(note) <= width():
                line, note = line.append(styled(note)), ""
            _print(line, sys.stdout)
        say_indented(note)


def _folded(cell: Part, columns: int) -> list[Text]:
    text = styled(cell) if isinstance(cell, str) else cell
    if text.cell_len <= columns and "\n" not in text.plain:
        return [text]
    lines = list(text.wrap(_RENDERER, columns, overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines


def show_difference(difference: Difference) -> None:
    """Both lines, cut to the width around the place where they part, and a caret there."""
    room, start, column = width() - 12, 0, difference.offset
    while cell_len(difference.got[start:column]) > room - len(_NOTHING) - 3:
        start += 1
    cut = "..." * bool(start)
    for label, text in (("expected", difference.expected), ("got", difference.got)):
        ending = styled(_NOTHING * (len(text) <= column), "dim")
        say(f"  {label:10}", clipped(cut + text[start:], room), ending)
    say(" " * (12 + cell_len(cut + difference.got[start:column])), styled("^", "bold red"))


def _wrapped(line: Text, columns: int, hang: int) -> Iterator[Text]:
    """The rows of a line. A path or a Pasteable sticks out, alone or after a short label."""
    indent = " " * min(len(line) - len(line.plain.lstrip()) + hang, columns // 2)
    while (start := line[: 4 * columns]).cell_len > columns:
        end = len(start.wrap(_RENDERER, columns)[0])
        for word in re.finditer(r"\S+", line.plain):
            if cell_len(line.plain[: word.start()]) > max(_LABEL_COLUMNS, len(indent)):
                break
            if "/" in word[0] or _MARK in word[0]:
                end = max(end, word.end())
        yield line[:end]
        if not (rest := line.plain[end:].lstrip()):
            return
        line = joined(indent, line[-len(rest) :])
    yield line


def _print(row: Text, stream: TextIO) -> None:
    row.rstrip()
    text = row.plain
    if has_colour(stream):
        with _RENDERER.capture() as capture:
            _RENDERER.print(row, end="", soft_wrap=True)
        text = capture.get()
    print(text.translate(_UNMARKED), file=stream)
