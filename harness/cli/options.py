"""The options that commands share, so that each means the same everywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec import Struct
from msgspec.structs import replace

from harness.cli.completion import completes
from harness.cli.progress import ProgressView
from harness.formats.folder_scoring import FolderScoring
from harness.languages.compiler_options import CompilerOptions
from harness.model.json_output import to_json
from harness.model.limits import parse_duration_ms, parse_size_bytes
from harness.output.file import Output
from harness.report.files import Reports
from harness.session.session import Options, Session, open_session

_Result = TypeVar("_Result")
_Struct = TypeVar("_Struct", bound=Struct)
_Command = TypeVar("_Command", bound=Callable[..., Any])


class Quantity(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """A time or a size, with its unit."""

    def __init__(self, name: str) -> None:
        self.name = name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return (parse_duration_ms if self.name == "time" else parse_size_bytes)(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


def together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def apply(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def subtask_option(meaning: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--subtask",
        "subtasks",
        multiple=True,
        metavar="NAME",
        shell_complete=completes("subtask"),
        help=meaning,
    )


def budget_option(meaning: str) -> Callable[[_Command], _Command]:
    return click.option("--budget", "budget_ms", type=Quantity("time"), help=meaning)


def out_option(meaning: str, *, required: bool = False) -> Callable[[_Command], _Command]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--out", type=folder, required=required, metavar="DIR", help=meaning)


def compiler_options(*, for_jury: bool = False) -> Callable[[_Command], _Command]:
    """`-I`, `-D` and `--std`, as one value. A command that takes no source has them `for_jury`."""

    def note(ctx: click.Context, param: click.Parameter, value: object) -> None:
        before = ctx.params.get("compiler", CompilerOptions(for_jury=for_jury))
        ctx.params["compiler"] = replace(before, **{str(param.name): value})

    option = partial(click.option, callback=note, expose_value=False)
    several = partial(option, multiple=True)
    return together(
        several(
            "-I",
            "include_folders",
            type=click.Path(file_okay=False),
            metavar="DIR",
            help="Look for C and C++ headers here. Repeatable.",
        ),
        several("-D", "macros", metavar="NAME[=VALUE]", help="Define a macro. Repeatable."),
        option("--std", "-std", "standard", metavar="STANDARD", help="Such as c++17 or c11."),
    )


PROBLEM, FILE = completes("problem"), completes("file")
problem = click.argument("problem", shell_complete=PROBLEM)
words = partial(click.argument, "words", nargs=-1, required=True, shell_complete=completes("words"))
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
jobs = click.option(
    "-j", "--jobs", type=int, metavar="N", help="Run N jobs at once. [default: one a core]"
)
seed = click.option("--seed", type=int, metavar="N", help="Use this seed, not the config's.")
subtasks = subtask_option("Only this subtask. Repeatable.")
all_tests = click.option("--all-tests", is_flag=True, help="Go on after a subtask has failed.")
resume = click.option(
    "--resume", is_flag=True, help="Repeat only the runs that are missing or changed."
)
verbose = click.option("-v", "--verbose", is_flag=True, help="List every test.")
language = click.option(
    "--language",
    metavar="NAME",
    shell_complete=completes("language"),
    help="Use this language, whatever the suffix.",
)
sanitize = click.option("--sanitize", is_flag=True, help="Build C and C++ with ASan and UBSan.")
checker = click.option(
    "--checker",
    metavar="CHECKER",
    shell_complete=completes("checker"),
    help="As the config's key: lines, check.py, ...",
)
interactor = click.option(
    "--interactor",
    metavar="INTERACTOR",
    shell_complete=FILE,
    help="As the config's key: talk.py, ...",
)
files = click.option("--files", metavar="IN,OUT", help="Solutions may use files of these names.")
scoring = click.option(
    "--scoring",
    type=click.Choice([way.value for way in FolderScoring]),
    help="Of a plain folder: all or nothing, by test, or by group.",
)
budget = budget_option("Search this long, such as 30s.")
description = together(
    click.option("--describe", metavar="LINES", help="The input's description; ; separates lines."),
    click.option("--where", multiple=True, metavar="CONSTRAINT", help="A constraint. Repeatable."),
)
watch = click.option("--watch", is_flag=True, help="Run again on every save, last failure first.")
keep = click.option("--keep", is_flag=True, help="Add what is found to the problem's tests.")
time_factor = click.option(
    "--time-factor",
    type=float,
    default=1,
    metavar="X",
    envvar="HARNESS_TIME_FACTOR",
    help="Multiply time limits by X, for a slow machine.",
)
time_limit = click.option("--time-limit", "time_ms", type=Quantity("time"), help="Such as 1.5s.")
memory_limit = click.option(
    "--memory-limit", "memory_bytes", type=Quantity("size"), help="Such as 256MiB."
)
limits = together(time_limit, memory_limit, time_factor)
running = together(
    jobs,
    click.option(
        "--require-sandbox",
        is_flag=True,
        envvar="HARNESS_REQUIRE_SANDBOX",
        help="Stop if a protection is missing.",
    ),
    click.option("--trust", is_flag=True, help="Run others' programs even without protection."),
    as_json,
)
compiling, compiling_jury = compiler_options(), compiler_options(for_jury=True)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run the jobs on a Dask cluster.")
_FILE = click.Path(path_type=Path)
reports = together(
    click.option("--html", type=_FILE, metavar="FILE", help="Write a page to look at and pass on."),
    click.option("--csv", type=_FILE, metavar="FILE", help="Write a row for each submission."),
    click.option("--junit", type=_FILE, metavar="FILE", help="Write JUnit XML, for CI."),
)


def problem_and_source(words: tuple[str, ...], usage: str) -> dict[str, str | None]:
    """Reads `[PROBLEM] SOURCE`."""
    if not 1 <= len(words) <= 2:
        raise click.UsageError(f"Expected {usage}.")
    return {"problem": words[0] if len(words) == 2 else None, "source": words[-1]}


def take(kind: type[_Struct], given: dict[str, Any], **others: Any) -> _Struct:
    """A struct of the options that are named as its fields. They are taken out of `given`."""
    own = {name: given.pop(name) for name in kind.__struct_fields__ if name in given}
    return kind(**own, **others)


def outputs_of(reports: Reports) -> tuple[Output, ...]:
    """The reports, and stdout and stderr, which may go to files."""
    return (*filter(None, (reports.csv, reports.junit, reports.html)), 1, 2)


def print_result(result: _Result, as_json: bool, show: Callable[[_Result], None]) -> None:
    """Prints a command's result as `--json` asks, or else for people, with `show`."""
    if as_json:
        print(to_json(result))
    else:
        show(result)


@contextmanager
def session_with(options: dict[str, Any]) -> Iterator[Session]:
    """A session for the shared options, whose progress and warnings go to stderr."""
    with closing(ProgressView()) as view, open_session(Options(**options), view) as session:
        yield session
