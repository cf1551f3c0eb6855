"""The process behind `Host`: a watchdog, and below it a loop that serves tasks."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import resource
import select
import signal
import sys
from pathlib import Path
from typing import NoReturn

from harness.execution.loading import Loader
from harness.model.errors import HarnessError, JudgeError
from harness.model.limits import GIB

MEMORY_BYTES = 4 * GIB
FILE_BYTES = GIB


def main() -> NoReturn:
    lifeline, folder, files = int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
    # The server holds one end of this pipe, so the other closes when it dies.
    death, life = os.pipe()
    if server := os.fork():
        os.close(life)
        _watch(server, [lifeline, death])
    os.setpgid(0, 0)
    os.close(lifeline)
    os.close(death)
    _serve(Loader(folder, files), life)


def _watch(server: int, pipes: list[int]) -> NoReturn:
    os.close(0)
    os.close(1)
    poller = select.poll()
    for pipe in pipes:
        poller.register(pipe, select.POLLIN)
    poller.poll()
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(server, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(server, 0)[1])
    os._exit(code if code >= 0 else 128 - code)


def _serve(loader: Loader, life: int) -> NoReturn:
    gc.set_threshold(20_000)  # imports make that many objects, and little garbage
    for kind, most in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_FSIZE, FILE_BYTES)):
        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force already
            resource.setrlimit(kind, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        private = (life, requests.fileno(), replies.fileno())
        os.register_at_fork(after_in_child=lambda: [os.dup2(nothing, fd) for fd in private])
        replies.write(b".")
        replies.flush()
        while requests.peek(1):
            try:
                reply = True, pickle.load(requests).run(loader)
            except (HarnessError, OSError) as error:
                reply = False, error
            except Exception as error:
                import traceback

                trace = traceback.format_exc()
                reply = False, JudgeError(f"the harness failed: {error!r}\n{trace}")
            pickle.dump(reply, replies)
            replies.flush()
    os._exit(0)
