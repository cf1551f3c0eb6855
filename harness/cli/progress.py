"""Shows a command's events on stderr: a bar on a terminal, and warnings anywhere."""

from __future__ import annotations

import sys
import threading
from typing import TYPE_CHECKING, NoReturn, Self

from harness.cli.messages import tell
from harness.model.events import Event, Notice, Progress
from harness.model.text import printable

if TYPE_CHECKING:
    from tqdm import tqdm

_BAR = "{desc} {percentage:3.0f}%|{bar}| {unit} [{elapsed}]"


class ProgressView:
    """A listener. The bar leaves nothing behind."""

    def __init__(self) -> None:
        self._has_terminal = sys.stderr.isatty()
        self._bar: tqdm[NoReturn] | None = None
        self._stage = ""
        self._closed = threading.Event()
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._close()
            tell(f"warning: {printable(event.message)}")
        elif self._has_terminal:
            self._advance(event)

    def _advance(self, progress: Progress) -> None:
        if progress.stage != self._stage or progress.done >= progress.total:
            self._close()
        if progress.done >= progress.total:
            return
        note = progress.note or f"{progress.done:,}/{progress.total:,}"
        if self._bar is None:
            from tqdm import tqdm

            # Its default lock is for several processes, and would leak a semaphore on a kill.
            tqdm.set_lock(self._lock)
            self._stage = progress.stage
            self._bar = tqdm(
                desc=printable(progress.stage),
                total=progress.total,
                leave=False,
                miniters=0,
                unit=note,
                dynamic_ncols=True,
                bar_format=_BAR,
            )
            self._closed = threading.Event()
            threading.Thread(target=self._tick, args=(self._bar, self._closed), daemon=True).start()
        self._bar.unit = note
        self._bar.update(progress.done - self._bar.n)

    def _close(self) -> None:
        if self._bar is not None:
            with self._lock:
                self._closed.set()
                self._bar.close()
            self._bar = None

    def _tick(self, bar: tqdm[NoReturn], closed: threading.Event) -> None:
        """Keeps the bar's clock going through a long step."""
        while not closed.wait(1):
            with self._lock:
                if not closed.is_set():
                    bar.refresh()
