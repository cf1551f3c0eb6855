"""Commands as a user meets them: on a terminal, and running on while files are saved."""

import contextlib
import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time


class Screen:
    """What a process has written to a descriptor."""

    def __init__(self, descriptor):
        self.descriptor = descriptor
        self._unread = b""

    def until(self, mark=None, seconds=90):
        """All new text up to the end of `mark`, or with none, until the writer has gone."""
        deadline, wanted = time.monotonic() + seconds, (mark or "").encode()
        while not (wanted and wanted in self._unread):
            ready = select.select([self.descriptor], [], [], max(0, deadline - time.monotonic()))
            assert ready[0], f"no {mark!r} in {self._unread!r}"
            data = b""
            with contextlib.suppress(OSError):  # how a terminal says that it is closed
                data = os.read(self.descriptor, 1 << 16)
            assert data or not mark, f"it ended with no {mark!r} in {self._unread!r}"
            if not data:
                break
            self._unread += data
        end = self._unread.index(wanted) + len(wanted) if wanted else len(self._unread)
        text, self._unread = self._unread[:end], self._unread[end:]
        return text.decode().replace("\r\n", "\n")


@contextlib.contextmanager
def terminal(columns=80):
    """A screen, and the descriptor of its terminal, which the caller closes once it is passed on."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
    try:
        yield Screen(ours), theirs
    finally:
        os.close(ours)


class Watcher:
    def __init__(self, process):
        self.process = process
        self.screen = Screen(process.stdout.fileno())

    def round(self):
        """All that is printed until it next waits."""
        return self.screen.until("Ctrl-C ends it.\n")

    def interrupt(self):
        """The exit code, and the last words."""
        self.process.send_signal(signal.SIGINT)
        words = self.screen.until()
        return self.process.wait(60), words


@contextlib.contextmanager
def watching(space, *arguments):
    with space.start(*arguments, stderr=subprocess.STDOUT) as process:
        try:
            yield Watcher(process)
        finally:
            process.kill()
