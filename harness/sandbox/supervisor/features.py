"""Finds out what the kernel offers, by asking it."""

from __future__ import annotations

import os

from . import landlock, seccomp
from .libc import LINUX


class Features:
    """What a supervisor can use. `disabled` names features to treat as missing."""

    def __init__(self, disabled: set[str]) -> None:
        self.proc = LINUX and "proc" not in disabled and os.path.exists("/proc/self/stat")
        self.landlock_abi = 0 if "landlock" in disabled else landlock.abi()
        for name in disabled:  # "landlock3" turns off ABI 3 and all after it
            if name.startswith("landlock") and name[8:].isdecimal():
                self.landlock_abi = max(0, min(self.landlock_abi, int(name[8:]) - 1))
        self.scopes_signals = self.landlock_abi >= landlock.SCOPES_ABI
        self.seccomp = "seccomp" not in disabled and seccomp.is_available()
        self.notify = (
            "notify" not in disabled and self.seccomp and self.proc and seccomp.can_notify()
        )


def probe(disabled: str) -> Features:
    return Features({name.strip() for name in disabled.split(",")})
