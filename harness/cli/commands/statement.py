"""`statement`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from harness.api import statement as statement_api
from harness.api.statement import StatementFile
from harness.cli import options
from harness.cli.completion import completes
from harness.cli.messages import Exit
from harness.cli.terminal import Pasteable, say
from harness.model.text import counted


@click.command()
@options.problem
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A .pdf or an .html file.",
)
@click.option(
    "--language",
    metavar="CODE",
    shell_complete=completes("translation"),
    help="The translation, such as sv. [default: the first]",
)
@options.together(options.seed, options.compiling_jury, options.running)
def statement(problem: str, out: Path, language: str | None, as_json: bool, **shared: Any) -> Exit:
    """Write a statement or a booklet, as PDF or HTML.

    The text is the config's `statement`, in Markdown with LaTeX formulas. The limits, constraints,
    subtasks and samples come from the config.

    \b
    Examples:
      harness statement coffee --out coffee.pdf
      harness statement contest.yaml --language sv --out booklet.html
    """
    with options.session_with(shared) as session:
        result = statement_api.statement(session, problem, out, language)
    options.print_result(result, as_json, _show)
    return Exit.OK


def _show(result: StatementFile) -> None:
    first = result.problems[0]
    what = f"{first.name}: a statement with {counted(first.samples, 'sample')}"
    if first.label:
        what = f"a booklet of {counted(len(result.problems), 'problem')}"
    say(f"{what} in ", Pasteable(result.out))
