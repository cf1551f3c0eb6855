"""The supervisor's start: sets the process up, and turns any fault into a reply."""

from __future__ import annotations

import os
import sys

from . import features, seccomp, wire
from .forker import Forker
from .launcher import Launcher
from .libc import LIBC, LINUX, PR_SET_CHILD_SUBREAPER, prctl
from .serve import serve


def main() -> None:
    folder, disabled, harness_pid = sys.argv[2:]
    try:
        os.umask(0o022)
        set_mask = 2 if LINUX else 3
        LIBC.sigprocmask(set_mask, bytes(128), None)
        if LINUX:
            prctl(PR_SET_CHILD_SUBREAPER, 1)
        found = features.probe(disabled)
        starter = _starter(found)
        try:
            serve(os.fsencode(folder), int(harness_pid), found, starter)
        finally:
            starter.close()
    except wire.Failure as failure:
        wire.send(1, str(failure))
    except OSError as error:
        path = f" ({os.fsdecode(error.filename)})" if isinstance(error.filename, bytes) else ""
        wire.send(1, f"the sandbox failed: {error.strerror or error}{path}")
    except Exception as error:
        wire.send(1, f"the sandbox failed: {error!r}")
    os._exit(0)


def _starter(found: features.Features) -> Forker | Launcher:
    password = int.from_bytes(os.urandom(8)) >> 1
    program = None
    if found.seccomp:
        guard = not found.scopes_signals
        program = seccomp.build(notify=found.notify, guard_signals=guard, password=password)
    if found.launcher:
        return Launcher(program, password, listen=found.notify)
    return Forker(program)
