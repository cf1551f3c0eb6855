"""The functions that `harness` exports. Warnings go to the logger `harness`."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from harness.api import generating, judging, listing
from harness.api.session import Options, Session, open_session
from harness.model.errors import ConfigError, Place
from harness.model.events import Event, Notice
from harness.model.limits import parse_duration_ms, parse_size_bytes
from harness.model.manifest import Manifest
from harness.model.results import Judgement
from harness.model.summary import ProblemSummary

_Path = str | os.PathLike[str]


def load_problem(problem: _Path) -> ProblemSummary:
    """Reads a problem, given as on the command line. Raises ConfigError if it is bad."""
    with _session(Options()) as session:
        return listing.summary_of(session.load(_named(problem)))


def generate(
    problem: _Path | ProblemSummary,
    out: _Path,
    *,
    subtasks: str | Iterable[str] = (),
    seed: int | None = None,
    jobs: int | None = None,
) -> Manifest:
    """Writes the problem's tests into `out`, as `harness generate` does."""
    with _session(Options(jobs, seed, _several(subtasks))) as session:
        return generating.generate(session, _named(problem), Path(out))


def judge(
    problem: _Path | ProblemSummary,
    sources: _Path | Iterable[_Path],
    *,
    all_tests: bool = False,
    subtasks: str | Iterable[str] = (),
    time_limit: str | None = None,
    memory_limit: str | None = None,
    time_factor: float = 1,
    language: str | None = None,
    sanitize: bool = False,
    require_sandbox: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
) -> Judgement:
    """Grades sources, as `harness judge` does. Limits have units: `"1.5s"`, `"256MiB"`."""
    options = Options(
        jobs=jobs,
        seed=seed,
        subtasks=_several(subtasks),
        time_ms=_quantity(time_limit, parse_duration_ms, "time_limit"),
        memory_bytes=_quantity(memory_limit, parse_size_bytes, "memory_limit"),
        time_factor=time_factor,
        require_sandbox=require_sandbox,
    )
    building = judging.Building(language, sanitize)
    with _session(options) as session:
        return judging.judge(
            session, _named(problem), _several(sources), building, all_tests=all_tests
        )


def _session(options: Options) -> AbstractContextManager[Session]:
    def log(event: Event) -> None:
        if isinstance(event, Notice):
            logging.getLogger("harness").warning("%s", event.message)

    return open_session(options, log)


def _named(problem: _Path | ProblemSummary) -> str:
    return os.fspath(problem.path if isinstance(problem, ProblemSummary) else problem)


def _several(items: _Path | Iterable[_Path]) -> tuple[str, ...]:
    several = [items] if isinstance(items, str | os.PathLike) else items
    return tuple(os.fspath(item) for item in several)


def _quantity(text: str | None, parse: Callable[[str], int], name: str) -> int | None:
    try:
        return None if text is None else parse(str(text))
    except ValueError as error:
        raise ConfigError(str(error), Place(key=name)) from None
