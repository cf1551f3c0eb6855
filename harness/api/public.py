"""The functions that `harness` exports. Warnings go to the logger `harness`."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from harness.api import generating, judging, listing
from harness.api.session import Building, Options, Session, open_session
from harness.model.counterexample import Search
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
    checker: str | None = None,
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
    limits = _limits(time_limit, memory_limit)
    options = Options(jobs, seed, _several(subtasks), *limits, time_factor, require_sandbox)
    building = Building(language, sanitize)
    with _session(options) as session:
        return judging.judge(
            session,
            _named(problem),
            _several(sources),
            building,
            judging.Judging(all_tests, checker),
        )


def stress(
    problem: _Path | ProblemSummary | None,
    source: _Path,
    *,
    against: _Path | None = None,
    describe: str | None = None,
    where: str | Iterable[str] = (),
    recipes: str | Iterable[str] = (),
    generator: _Path | None = None,
    checker: str | None = None,
    iterations: int | None = None,
    budget: str | None = None,
    subtasks: str | Iterable[str] = (),
    time_limit: str | None = None,
    memory_limit: str | None = None,
    time_factor: float = 1,
    language: str | None = None,
    sanitize: bool = False,
    require_sandbox: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
) -> Search:
    """Finds and shrinks a failing input, as `harness stress` does. `problem` may be None."""
    from harness.api import searching

    quest = searching.Quest(
        problem=None if problem is None else _named(problem),
        source=os.fspath(source),
        building=Building(language, sanitize),
        against=None if against is None else os.fspath(against),
        recipes=_several(recipes),
        generator=None if generator is None else os.fspath(generator),
        describe=describe,
        where=_several(where),
        checker=checker,
        budget_ms=_quantity(budget, parse_duration_ms, "budget"),
    )
    limits = _limits(time_limit, memory_limit)
    options = Options(jobs, seed, _several(subtasks), *limits, time_factor, require_sandbox)
    with _session(options) as session:
        search = searching.stress(session, quest, iterations)
    if search.stopped_by == "interrupt":
        raise KeyboardInterrupt
    return search


def _limits(time_limit: str | None, memory_limit: str | None) -> tuple[int | None, int | None]:
    return (
        _quantity(time_limit, parse_duration_ms, "time_limit"),
        _quantity(memory_limit, parse_size_bytes, "memory_limit"),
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
