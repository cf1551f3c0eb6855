"""`doctor` and `clean`: the state of this machine and of the cache."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from harness.execution.jobs import RunSelfTest
from harness.languages import SelfTest
from harness.sandbox import Protection, Sandbox, protections
from harness.session.lookup import languages_files
from harness.session.session import Session


class CacheState(Struct, frozen=True):
    folder: Path
    size_bytes: int
    cap_bytes: int


class Health(Struct, frozen=True):
    """`language_files` are the places where languages may be declared.

    `launcher` says that programs are started by the C launcher, and not by the slower `fork`.
    """

    languages: tuple[SelfTest, ...]
    language_files: tuple[Path, ...]
    protections: tuple[Protection, ...]
    launcher: bool
    cache: CacheState


class Cleaned(Struct, frozen=True):
    """`kept_bytes` are in use by another command."""

    folder: Path
    freed_bytes: int
    kept_bytes: int


def doctor(session: Session) -> Health:
    """Tries each language, and looks at the sandbox's protections and the cache."""
    jobs, store = [RunSelfTest(language) for language in session.languages], session.store
    with session.scheduler([]) as scheduler:
        tests = tuple(scheduler.in_order(jobs, "self-tests"))
    with Sandbox() as sandbox:
        has_launcher = sandbox.has_launcher()
    cache = CacheState(store.location, store.size_bytes(), store.cap_bytes)
    return Health(tests, tuple(languages_files()), protections(), has_launcher, cache)


def clean(session: Session) -> Cleaned:
    """Empties the cache of all that no running command uses."""
    store = session.store
    return Cleaned(store.location, store.clear(), store.size_bytes())
