"""The functions that `harness` exports. Warnings go to the logger `harness`.

Keywords are read as the command line reads its options. A value of the wrong type is a ConfigError
that names its keyword. None stands for one left out.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import TypeVar

import click
from msgspec.structs import replace

from harness.api import generate as generating
from harness.api import grade as grading
from harness.api import judge as judging
from harness.api import problems
from harness.languages.compiler_options import CompilerOptions
from harness.model.counterexample import Search
from harness.model.errors import ConfigError, Place
from harness.model.events import Event, Notice
from harness.model.limits import parse_duration_ms, parse_size_bytes
from harness.model.manifest import Manifest
from harness.model.results import Judgement
from harness.model.standings import Standings
from harness.model.summary import ProblemSummary
from harness.model.text import excerpt
from harness.session.session import Building, Options, open_session

_T = TypeVar("_T")
PathLike = str | os.PathLike[str]


def load_problem(problem: PathLike) -> ProblemSummary:
    """Reads a problem, given as on the command line. Raises ConfigError if it is bad."""
    with open_session(Options(), _log) as session:
        return problems.summary_of(session.load(_problem_name(problem)))


def generate(
    problem: PathLike | ProblemSummary,
    out: PathLike,
    *,
    numbered: bool = False,
    subtasks: str | Iterable[str] = (),
    time_factor: float | None = None,
    require_sandbox: bool | None = None,
    trust: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    include: PathLike | Iterable[PathLike] = (),
    define: str | Iterable[str] = (),
    std: str | None = None,
) -> Manifest:
    """Writes the problem's tests into `out`, as `harness generate` does."""
    options = _options_of(jobs, seed, subtasks, time_factor, require_sandbox, trust)
    options = replace(options, compiler=_compiler_of(include, define, std, for_jury=True))
    with open_session(options, _log) as session:
        return generating.generate(session, _problem_name(problem), Path(out), numbered=numbered)


def judge(
    problem: PathLike | ProblemSummary,
    sources: PathLike | Iterable[PathLike],
    *,
    all_tests: bool = False,
    checker: str | None = None,
    interactor: str | None = None,
    files: str | None = None,
    scoring: str | None = None,
    subtasks: str | Iterable[str] = (),
    time_limit: str | None = None,
    memory_limit: str | None = None,
    time_factor: float | None = None,
    language: str | None = None,
    sanitize: bool = False,
    require_sandbox: bool | None = None,
    trust: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    include: PathLike | Iterable[PathLike] = (),
    define: str | Iterable[str] = (),
    std: str | None = None,
) -> Judgement:
    """Grades sources, as `harness judge` does. Limits have units: `"1.5s"`, `"256MiB"`."""
    options = _options_of(
        jobs, seed, subtasks, time_factor, require_sandbox, trust, time_limit, memory_limit
    )
    options = replace(
        options,
        interactor=_text_of(interactor, "interactor"),
        files=_text_of(files, "files"),
        scoring=_text_of(scoring, "scoring"),
        compiler=_compiler_of(include, define, std),
    )
    building = Building(language, sanitize)
    with open_session(options, _log) as session:
        how = judging.Judging(all_tests, _text_of(checker, "checker"))
        return judging.judge(session, _problem_name(problem), _several(sources), building, how)


def grade(
    contest: PathLike,
    submissions: PathLike | Iterable[PathLike],
    *,
    attempt: str = "best",
    scoring: str | None = None,
    interactor: str | None = None,
    files: str | None = None,
    similar: bool = False,
    resume: bool = False,
    all_tests: bool = False,
    time_limit: str | None = None,
    memory_limit: str | None = None,
    time_factor: float | None = None,
    require_sandbox: bool | None = None,
    trust: bool = False,
    jobs: int | None = None,
    include: PathLike | Iterable[PathLike] = (),
    define: str | Iterable[str] = (),
    std: str | None = None,
) -> Standings:
    """Grades a class on a whole contest, as `harness grade` does."""
    options = replace(
        _options_of(jobs, None, (), time_factor, require_sandbox, trust, time_limit, memory_limit),
        interactor=_text_of(interactor, "interactor"),
        files=_text_of(files, "files"),
        compiler=_compiler_of(include, define, std),
    )
    how = grading.ContestGrading(attempt, _text_of(scoring, "scoring"), all_tests, resume, similar)
    with open_session(options, _log) as session:
        return grading.grade(session, os.fspath(contest), _several(submissions), how)


def stress(
    problem: PathLike | ProblemSummary | None,
    source: PathLike,
    *,
    against: PathLike | None = None,
    describe: str | None = None,
    where: str | Iterable[str] = (),
    recipes: str | Iterable[str] = (),
    generator: PathLike | None = None,
    checker: str | None = None,
    iterations: int | None = None,
    budget: str | None = None,
    subtasks: str | Iterable[str] = (),
    time_limit: str | None = None,
    memory_limit: str | None = None,
    time_factor: float | None = None,
    language: str | None = None,
    sanitize: bool = False,
    require_sandbox: bool | None = None,
    trust: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    include: PathLike | Iterable[PathLike] = (),
    define: str | Iterable[str] = (),
    std: str | None = None,
) -> Search:
    """Finds and shrinks a failing input, as `harness stress` does. `problem` may be None."""
    from harness.api import stress as searching  # keeps numpy out of a plain `judge`

    request = searching.StressRequest(
        problem=None if problem is None else _problem_name(problem),
        source=os.fspath(source),
        building=Building(language, sanitize),
        against=None if against is None else os.fspath(against),
        recipes=_several(recipes),
        generator=None if generator is None else os.fspath(generator),
        describe=_text_of(describe, "describe"),
        where=_several(where),
        checker=_text_of(checker, "checker"),
        budget_ms=_quantity(budget, parse_duration_ms, "budget"),
    )
    options = _options_of(
        jobs, seed, subtasks, time_factor, require_sandbox, trust, time_limit, memory_limit
    )
    options = replace(options, compiler=_compiler_of(include, define, std))
    with open_session(options, _log) as session:
        search = searching.stress(session, request, _whole(iterations, "iterations"))
    if search.stopped_by == "interrupt":
        raise KeyboardInterrupt
    return search


def _log(event: Event) -> None:
    if isinstance(event, Notice):
        logging.getLogger("harness").warning("%s", event.message)


def _options_of(
    jobs: int | None,
    seed: int | None,
    subtasks: str | Iterable[str],
    time_factor: float | None,
    require_sandbox: bool | None,
    trust: bool,
    time_limit: str | None = None,
    memory_limit: str | None = None,
) -> Options:
    """The environment gives `time_factor` and `require_sandbox` where they are None."""
    if time_factor is None:
        time_factor = _from_environment("HARNESS_TIME_FACTOR", click.FLOAT, 1.0)
    if require_sandbox is None:
        require_sandbox = _from_environment("HARNESS_REQUIRE_SANDBOX", click.BOOL, False)
    return Options(
        jobs=_whole(jobs, "jobs"),
        seed=_whole(seed, "seed"),
        subtasks=_several(subtasks),
        time_ms=_quantity(time_limit, parse_duration_ms, "time_limit"),
        memory_bytes=_quantity(memory_limit, parse_size_bytes, "memory_limit"),
        time_factor=_expected(time_factor, Real, "time_factor", "a number"),
        require_sandbox=require_sandbox,
        trust=_expected(trust, bool, "trust", "True or False"),
    )


def _compiler_of(
    include: PathLike | Iterable[PathLike],
    define: str | Iterable[str],
    std: str | None,
    *,
    for_jury: bool = False,
) -> CompilerOptions:
    options = CompilerOptions(_several(include), _several(define), _text_of(std, "std"), for_jury)
    options.check()
    return options


def _from_environment(name: str, read: Callable[[str], _T], default: _T) -> _T:
    """`read` is click's, so that a setting means what it does to the commands."""
    try:
        return read(text) if (text := os.environ.get(name)) else default
    except click.BadParameter as error:
        raise ConfigError(error.message, Place(key=name)) from None


def _expected(value: _T, kind: type, name: str, wanted: str) -> _T:
    if value is not None and not isinstance(value, kind):
        raise ConfigError(f"expected {wanted}, found {excerpt(repr(value))}", Place(key=name))
    return value


def _whole(value: int | None, name: str) -> int | None:
    return None if value is None else int(_expected(value, Integral, name, "a whole number"))


def _text_of(value: str | None, name: str) -> str | None:
    return _expected(value, str, name, "text, as on the command line")


def _problem_name(problem: PathLike | ProblemSummary) -> str:
    return os.fspath(problem.path if isinstance(problem, ProblemSummary) else problem)


def _several(items: PathLike | Iterable[PathLike]) -> tuple[str, ...]:
    each = [items] if isinstance(items, str | os.PathLike) else items
    return tuple(os.fspath(item) for item in each)


def _quantity(text: str | None, parse: Callable[[str], int], name: str) -> int | None:
    try:
        return None if text is None else parse(str(text))
    except ValueError as error:
        raise ConfigError(str(error), Place(key=name)) from None
