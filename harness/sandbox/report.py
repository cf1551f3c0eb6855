"""Says which protections this machine gives."""

from __future__ import annotations

import os

from harness.sandbox.supervisor import features
from harness.sandbox.values import Protection


def disabled_features() -> str:
    """The kernel features that the user has switched off, separated by commas."""
    return os.environ.get("HARNESS_DISABLE_PROTECTION", "").lower()


def protections() -> tuple[Protection, ...]:
    """Each protection, with what gives it or else what a run can do without it."""
    found = features.probe(disabled_features())
    landlock = f"Landlock ABI {found.landlock_abi}" if found.landlock_abi else None
    seccomp = "seccomp" if found.seccomp else None
    notify = "seccomp notification" if found.notify else None
    signals = landlock if found.scopes_signals else notify
    return (
        _protection("files", landlock, "no Landlock: a run can read and write the user's files"),
        _protection(
            "file attributes",
            notify,
            "no seccomp notification: a run can change the modes and times of the user's files",
        ),
        _protection("network", seccomp, "no seccomp: a run can use the network"),
        _protection(
            "other processes",
            seccomp and signals,
            "a run can signal or slow down the user's other processes",
        ),
        _protection(
            "process count",
            notify,
            "no seccomp notification: a run can pass the count before it is stopped",
        ),
        _protection(
            "memory watch",
            "/proc" if found.proc else None,
            "no /proc: memory is known only when a run ends, and detached children are missed",
        ),
    )


def _protection(name: str, given_by: str | None, otherwise: str) -> Protection:
    return Protection(name, given_by is not None, given_by or otherwise)


def missing_protections() -> tuple[str, ...]:
    """Each protection that is off, with what that means."""
    return tuple(f"{one.name} ({one.detail})" for one in protections() if not one.active)
