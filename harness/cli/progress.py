"""Shows a command's events on stderr: a bar on a terminal, and warnings anywhere."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from harness.cli.messages import print_message
from harness.cli.terminal import has_colour
from harness.model.events import Event, Notice, Progress
from harness.model.text import printable

if TYPE_CHECKING:
    from rich import progress as bars


class ProgressView:
    """A listener for a command's events. Its bar is erased when a stage ends, and by `close`."""

    def __init__(self) -> None:
        self._has_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._bar: bars.Progress | None = None
        self._stage = ""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.close()
            print_message(f"warning: {printable(event.message)}")
        elif self._has_terminal:
            self._advance(event)

    def _advance(self, progress: Progress) -> None:
        if progress.stage != self._stage or progress.done >= progress.total:
            self.close()
        if progress.done >= progress.total:
            return
        self._stage, bar = progress.stage, self._bar or _new_bar(progress.stage)
        note = printable(progress.note) or f"{progress.done:,}/{progress.total:,}"
        bar.update(bar.task_ids[0], total=progress.total, completed=progress.done, note=note)
        if not self._bar:
            self._bar = bar
            bar.start()
            bar.console.show_cursor()  # Rich hides it, and a kill or Ctrl-Z would leave it so.

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def _new_bar(stage: str) -> bars.Progress:
    from rich import progress as bars  # slow to import, and only a terminal needs it
    from rich.console import Console

    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.TaskProgressColumn(),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[note]}", markup=False),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True, color_system="standard" if has_colour(sys.stderr) else None),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(printable(stage))
    return bar
