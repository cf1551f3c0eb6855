"""`generate`, `validate` and `check`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import click

from harness.api import generate as generate_api
from harness.api import validate as validate_api
from harness.api.validate import Validated
from harness.cli import options
from harness.cli.messages import Exit
from harness.cli.terminal import (
    Pasteable,
    say,
    say_indented,
    show_difference,
    show_table,
    styled,
    verdict_text,
)
from harness.contest.reading import is_contest
from harness.model.json_output import to_json
from harness.model.manifest import Manifest
from harness.model.text import counted, points
from harness.model.verdicts import Check, Verdict

_CHECK_KEYS = ("verdict", "share", "message", "difference")


@click.command()
@options.problem
@options.out_option("The folder to write into.", required=True)
@click.option("--numbered", is_flag=True, help="Name the tests 01, 02 and so on.")
@options.together(options.subtasks, options.seed, options.time_factor)
@options.together(options.compiling_jury, options.running)
def generate(problem: str, out: Path, numbered: bool, as_json: bool, **shared: Any) -> Exit:
    """Write a problem's tests, answers and manifest.

    Files go to DIR/SUBTASK/TEST.in and .ans. No file that harness did not write is changed.
    For a contest file, each problem's go below DIR/LABEL.

    \b
    Example:
      harness generate coffee --out tests
    """
    if is_contest(problem):
        with options.session_with(shared) as session:
            manifests = generate_api.generate_contest(session, problem, out, numbered=numbered)
        if as_json:
            labelled = [{"label": label, **vars(one)} for label, one in manifests.items()]
            print(to_json({"problems": labelled}))
        for label, manifest in () if as_json else manifests.items():
            _show_manifest(manifest, str(out / label))
        return Exit.OK
    with options.session_with(shared) as session:
        manifest = generate_api.generate(session, problem, out, numbered=numbered)
    options.print_result(manifest, as_json, partial(_show_manifest, out=str(out)))
    return Exit.OK


@click.command()
@options.problem
@click.argument("files", nargs=-1, required=True, metavar="FILE...", shell_complete=options.FILE)
@options.together(options.subtasks, options.compiling_jury, options.running)
def validate(problem: str, files: tuple[str, ...], as_json: bool, **shared: Any) -> Exit:
    """Check inputs, and name the subtasks that each fits.

    A folder stands for its .in files, and - for the standard input.

    \b
    Example:
      harness validate coffee mine.in --subtask tiny
    """
    with options.session_with(shared) as session:
        validated = validate_api.validate(session, problem, files)
    options.print_result(validated, as_json, _show_validated)
    return Exit.OK if all(file.valid for file in validated.files) else Exit.FINDING


@click.command()
@options.problem
@click.argument("given", metavar="INPUT", shell_complete=options.FILE)
@click.argument("output", shell_complete=options.FILE)
@click.argument("answer", required=False, shell_complete=options.FILE)
@options.subtask_option("Give the checker this subtask's args.")
@options.together(options.checker, options.compiling_jury, options.running)
def check(
    problem: str, given: str, output: str, answer: str | None, as_json: bool, **shared: Any
) -> Exit:
    """Run the checker on one output.

    With no ANSWER the reference writes one. One file may be -, the standard input.

    \b
    Example:
      ./mine < a.in | harness check logo a.in -
    """
    checker = shared.pop("checker")
    with options.session_with(shared) as session:
        ruling = validate_api.check(session, problem, given, output, answer, checker)
    if as_json:
        print(to_json({key: getattr(ruling, key) for key in _CHECK_KEYS}))
    else:
        _show_check(ruling)
    return {"AC": Exit.OK, "JE": Exit.JUDGE_ERROR}.get(ruling.verdict, Exit.FINDING)


def _show_manifest(manifest: Manifest, out: str) -> None:
    rows = []
    for subtask in manifest.subtasks:
        own = sum(test.subtask == subtask.name for test in manifest.tests)
        rows.append([subtask.name, points(subtask.points), str(own), str(len(subtask.tests) - own)])
    show_table(["subtask", "points", "tests", "included"], rows, right=(1, 2, 3))
    if rejected := sum(test.rejected_draws for test in manifest.tests):
        say(f"The validator rejected {counted(rejected, 'draw')} of `random`, drawn again.")
    tests = counted(len(manifest.tests), "test")
    say(f"{manifest.problem}: {tests} and manifest.json in ", Pasteable(out))


def _show_validated(validated: Validated) -> None:
    for file in validated.files:
        if file.valid:
            fits = ", ".join(file.subtasks) or "no subtask"
            say(file.file, ": ", styled("valid", "green"), f"; fits {fits}")
            continue
        say(file.file, ": ", styled("invalid", "bold red"))
        lines = [file.message, *file.flaws]
        if file.message == "; ".join(file.flaws):
            lines = [*file.flaws, "(otherwise valid, and judged like a clean file)"]
        say_indented("\n".join(lines))


def _show_check(check: Check) -> None:
    share = f" {float(check.share):.4g} of the points" if check.verdict is Verdict.PARTIAL else ""
    say(verdict_text(check.verdict), share)
    say_indented(check.message)
    if check.difference:
        show_difference(check.difference)
