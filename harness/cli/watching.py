"""`--watch`: runs a command in rounds, a new one after each save."""

from __future__ import annotations

import contextlib
import itertools
import os
import select
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness.api.retrying import History, Retried
from harness.api.session import Options, Session, open_session
from harness.api.watchlist import Stamp, Watched, Watchlist
from harness.cli.exits import Exit
from harness.cli.judgements import show_failure
from harness.cli.messages import fail_with, tell
from harness.cli.progress import ProgressView
from harness.cli.styling import styled
from harness.cli.terminal import say, short_path, verdict_text
from harness.model.errors import ConfigError
from harness.model.events import Event
from harness.model.limits import format_duration
from harness.model.results import Judgement
from harness.model.text import counted

Run = Callable[[Session, list[Judgement]], Exit]
"""Runs the command once, prints its results, and adds each judgement to the list."""
_LEAST_PAUSE_SECONDS = 0.1
_SETTLING_SECONDS = 0.05
_PAUSE_PER_SCAN = 20
"""Pauses last this many scans, so that watching thousands of files takes little of a core."""


class _Outdated(BaseException):
    """Ends a round because a file was saved. Like an interrupt, nothing below may catch it."""


class _Lookout:
    """Compares the files with what they were when the round began."""

    def __init__(self, watched: Watched) -> None:
        self.watchlist = Watchlist(watched)
        self._next_scan = 0.0
        self.stamps = self._scan()

    def _scan(self) -> dict[Path, Stamp]:
        start = time.thread_time()
        stamps = self.watchlist.scan()
        pause = max(_LEAST_PAUSE_SECONDS, _PAUSE_PER_SCAN * (time.thread_time() - start))
        self._next_scan = time.monotonic() + pause
        logs = [os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr)]
        return {
            path: stamp
            for path, stamp in stamps.items()
            if not any(log.st_ino == stamp[0] and _is_at(log, path) for log in logs)
        }

    def sees_change(self) -> bool:
        """Looks only if it is time to."""
        return time.monotonic() >= self._next_scan and self._scan() != self.stamps

    def settle(self) -> list[Path]:
        """Waits for the writing to end, and gives the files that changed, the latest first."""
        before, self.stamps = self.stamps, self._scan()
        while True:
            time.sleep(_SETTLING_SECONDS)
            earlier, self.stamps = self.stamps, self._scan()
            if earlier == self.stamps:
                break
        changed = {path for path, _ in before.items() ^ self.stamps.items()}
        return sorted(changed, key=lambda path: self.stamps.get(path, (0,))[-1], reverse=True)


def _is_at(status: os.stat_result, path: Path) -> bool:
    try:
        return os.path.samestat(status, os.stat(path))
    except OSError:
        return False


def watch(watched: Watched, shared: dict[str, Any], run: Run) -> Exit:
    """Goes on until Ctrl-C, or until nobody reads the output."""
    options, lookout, history = Options(**shared), _Lookout(watched), History()

    def run_round(*, is_first: bool) -> Exit:
        done: list[Judgement] = []
        try:
            lookout.watchlist.hold_workspace()
            with _session(options, lookout) as session:
                for retried in history.retry(session, watched):
                    _show_retried(retried)
                return run(session, done)
        except Exception as error:
            if is_first and isinstance(error, ConfigError) and lookout.watchlist.lacks_argument:
                raise  # A slip in the command line is mended there.
            return fail_with(error, as_json=False)
        finally:
            history.record(done)

    with contextlib.suppress(KeyboardInterrupt):
        for number in itertools.count():
            with contextlib.suppress(_Outdated):
                if run_round(is_first=not number) is Exit.INTERRUPTED:
                    break
                if not _wait(lookout):
                    return Exit.OK
            _announce(lookout.settle())
    tell("")
    return Exit.INTERRUPTED


@contextlib.contextmanager
def _session(options: Options, lookout: _Lookout) -> Iterator[Session]:
    """A session that ends at its next step once a file is saved."""

    def listener(event: Event) -> None:
        view(event)
        if threading.current_thread() is threading.main_thread() and lookout.sees_change():
            raise _Outdated

    with ProgressView() as view, open_session(options, listener) as session:
        yield session


def _wait(lookout: _Lookout) -> bool:
    """True at the next save, and False if the reader of our output leaves first."""
    tell(f"Watching {counted(len(lookout.stamps), 'file')}. Ctrl-C ends it.")
    reader = select.poll()
    reader.register(sys.stdout, select.POLLERR | select.POLLHUP)
    while not lookout.sees_change():
        events = reader.poll(_SETTLING_SECONDS * 1000)
        if any(event & (select.POLLERR | select.POLLHUP) for _, event in events):
            return False
        if events:  # Some systems cannot poll a terminal.
            time.sleep(_SETTLING_SECONDS)
    return True


def _announce(changed: list[Path]) -> None:
    name = short_path(changed[0]) if changed else "a file"
    others = f" and {counted(len(changed) - 1, 'other file')}" * (len(changed) > 1)
    tell("")
    tell(f"--- {time.strftime('%H:%M:%S')} {name}{others} changed", name)


def _show_retried(retried: Retried) -> None:
    source, test = retried.source, retried.test
    say(styled(f"Last failure first (it was {retried.before}):", "dim"))
    if test.verdict.is_failure:
        show_failure(source, test)
    else:
        where = f" {source} on test ", styled(test.name, "bold")
        say(verdict_text(test.verdict), *where, f" in {format_duration(test.cpu_ms)}")
    say()
