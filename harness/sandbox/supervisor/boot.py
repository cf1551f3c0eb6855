"""The supervisor's start: takes its folder, and makes the launcher while it is still small."""

from __future__ import annotations

import os
import sys

from . import features, seccomp, wire
from .launcher import Forker, Launcher
from .libc import LIBC, LINUX, PR_SET_CHILD_SUBREAPER, prctl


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

        from .serve import serve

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
