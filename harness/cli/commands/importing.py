"""`import`."""

from __future__ import annotations

import os
import shlex
from typing import Any

import click

from harness.api import importing as import_api
from harness.api.importing import Imported
from harness.cli import options
from harness.cli.messages import Exit
from harness.cli.terminal import Pasteable, say, short_path, styled
from harness.model.text import counted


@click.command("import")
@click.argument("package", shell_complete=options.FILE)
@click.option("--name", help="Call the problem this, not as the package is called.")
@options.together(options.time_limit, options.memory_limit, options.scoring, options.running)
def import_package(package: str, name: str | None, as_json: bool, **shared: Any) -> Exit:
    """Turn another judge's package into a config.

    Writes its config, tests, generator scripts, checker, validators, statement and solutions into
    the workspace, or else into the current folder. No file that exists is changed. What a config
    cannot say is refused by name. A contest's file gives all its problems.

    \b
    Examples:
      harness import bridges.zip
      harness import ../round/contest.xml
    """
    with options.session_with(shared) as session:
        imported = import_api.import_package(session, package, name)
    options.print_result(imported, as_json, _show)
    return Exit.OK


def _show(imported: Imported) -> None:
    for one in imported.problems:
        contents = f"{counted(one.tests, 'test')} and {counted(one.solutions, 'solution')}"
        say("Imported ", styled(one.problem, "bold"), f" with {contents}: ", short_path(one.config))
    first = imported.problems[0]
    is_hidden = os.path.exists(first.problem)  # PROBLEM is tried as a path first
    path = imported.contest or (first.config if is_hidden else None)
    wanted = shlex.quote(os.path.relpath(path)) if path else first.problem
    say("To check it: ", Pasteable(f"harness verify {wanted}"))
