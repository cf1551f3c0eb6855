"""`export`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from harness.api import export as export_api
from harness.api.export import ContestExport, Export
from harness.cli import options
from harness.cli.messages import Exit
from harness.cli.terminal import Pasteable, say, show_table
from harness.contest.reading import is_contest
from harness.formats.export import TARGETS
from harness.model.text import counted, points


@click.command()
@options.problem
@click.option("--format", required=True, type=click.Choice(TARGETS), help="The judge to write for.")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The package's folder; for DOMjudge, also a .zip.",
)
@options.together(options.seed, options.running)
def export(problem: str, format: str, out: Path, as_json: bool, **shared: Any) -> Exit:
    """Write a problem or a contest for a real judge.

    The package has the tests, scoring, limits, validator, checker, solutions and statement, and
    runs without harness. No file that harness did not write is changed. A contest file gives
    a package for each problem, with the judge's own list of them.

    \b
    Examples:
      harness export logo --format kattis --out kattis/logo
      harness export logo --format domjudge --out logo.zip
    """
    if is_contest(problem):
        with options.session_with(shared) as session:
            contest = export_api.export_contest(session, problem, format, out)
        options.print_result(contest, as_json, _show_contest)
        return Exit.OK
    with options.session_with(shared) as session:
        result = export_api.export(session, problem, format, out)
    options.print_result(result, as_json, _show)
    return Exit.OK


def _show(result: Export) -> None:
    if result.solutions:
        rows = [[one.source, one.path.rpartition("/")[0]] for one in result.solutions]
        show_table(["solution", "filed in"], rows)
    _say_where(result)


def _show_contest(contest: ContestExport) -> None:
    for result in contest.problems:
        _say_where(result)
    problems = counted(len(contest.problems), "problem")
    say(f"{contest.title}: a {contest.format} contest of {problems} in ", Pasteable(contest.out))


def _say_where(result: Export) -> None:
    name = f"{result.label} ({result.problem})" if result.label else result.problem
    worth = f"{points(result.max_score)} point" + "s" * (result.max_score != 1)
    contents = f"{counted(result.tests, 'test')} and {worth}"
    where = Pasteable(result.zip or result.out)
    say(f"{name}: a {result.format} package with {contents} in ", where)
