"""The commands. Each imports its work only when it runs, so that `--help` is instant."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from harness.cli import options
from harness.cli.exits import Exit

if TYPE_CHECKING:
    from harness.model.results import Submission


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80})
@click.version_option(package_name="judge-harness", prog_name="harness")
def harness() -> None:
    """Generate, validate and judge tests for programming contests.

    PROBLEM is a YAML config, a folder or zip of .in files with their .ans or .out, or the name of
    a problem in the workspace or among the bundled ones.

    \b
    Examples:
      harness verify coffee
      harness judge tests/ mine.cpp

    Exit codes: 0 all as wanted, 1 a finding, 2 bad usage or config, 3 the problem's own code or
    the harness failed.
    """


@harness.command()
@click.argument("problems", nargs=-1, metavar="[PROBLEM]...")
@options.together(options.subtasks, options.all_tests, options.limits, options.sanitize)
@click.option("--fresh", is_flag=True, help="Run every solution again, though nothing changed.")
@options.together(options.seed, options.verbose, options.running)
def verify(
    problems: tuple[str, ...],
    all_tests: bool,
    sanitize: bool,
    fresh: bool,
    verbose: bool,
    as_json: bool,
    **shared: Any,
) -> Exit:
    """Hold a problem's solutions to what its config expects.

    Generates and validates every test, then runs every solution. With no PROBLEM it takes all of
    the workspace's, or else the bundled ones.

    \b
    Example:
      harness verify coffee logo
    """
    from harness.api import judging
    from harness.cli import judgements

    done = []
    with options.session_with(shared) as session:
        for one in judging.verify(
            session, problems, all_tests=all_tests, fresh=fresh, sanitize=sanitize
        ):
            done.append(one)
            if not as_json:
                judgements.show_verified(one, verbose=verbose)
    if as_json:
        _print_json({"problems": done})
    else:
        judgements.show_conclusion(done)
    submissions = [submission for one in done for submission in one.submissions]
    return _exit(submissions, any(one.as_expected is False for one in submissions))


@harness.command()
@click.argument("problem")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@options.together(options.subtasks, options.all_tests, options.limits, options.language)
@options.together(options.sanitize, options.seed, options.verbose, options.running)
def judge(
    problem: str,
    sources: tuple[str, ...],
    all_tests: bool,
    language: str | None,
    sanitize: bool,
    verbose: bool,
    as_json: bool,
    **shared: Any,
) -> Exit:
    """Grade sources under time and memory limits.

    A SOURCE is a source file, an executable, or a folder of them. A folder or zip of tests has
    the limits 2s and 256MiB unless told.

    \b
    Examples:
      harness judge coffee mine.cpp
      harness judge tests.zip submissions/ --time-limit 1s
    """
    from harness.api import judging

    building = judging.Building(language, sanitize)
    with options.session_with(shared) as session:
        judgement = judging.judge(session, problem, sources, building, all_tests=all_tests)
    if as_json:
        _print_json(judgement)
    else:
        from harness.cli import judgements

        judgements.show_judged(judgement, verbose=verbose)
    return _exit(judgement.submissions, any(one.verdict != "AC" for one in judgement.submissions))


@harness.command()
@click.argument("problem")
@click.option("--out", required=True, metavar="DIR", help="The folder to write into.")
@options.together(options.subtasks, options.seed, options.time_factor, options.running)
def generate(problem: str, out: str, as_json: bool, **shared: Any) -> Exit:
    """Write a problem's tests, answers and manifest.

    Files go to DIR/SUBTASK/TEST.in and .ans. No file that harness did not write is changed.

    \b
    Example:
      harness generate coffee --out tests
    """
    from pathlib import Path

    from harness.api import generating
    from harness.cli import reports

    with options.session_with(shared) as session:
        manifest = generating.generate(session, problem, Path(out))
    if as_json:
        _print_json(manifest)
    else:
        reports.show_manifest(manifest, out)
    return Exit.OK


@harness.command()
@click.argument("problem")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.together(options.subtasks, options.running)
def validate(problem: str, files: tuple[str, ...], as_json: bool, **shared: Any) -> Exit:
    """Check inputs, and name the subtasks that each fits.

    A folder stands for its .in files, and - for the standard input.

    \b
    Example:
      harness validate coffee mine.in --subtask tiny
    """
    from harness.api import inspecting
    from harness.cli import reports

    with options.session_with(shared) as session:
        validated = inspecting.validate(session, problem, files)
    if as_json:
        _print_json(validated)
    else:
        reports.show_validated(validated)
    return Exit.OK if all(file.valid for file in validated.files) else Exit.FINDING


@harness.command()
@click.argument("problem")
@click.argument("given", metavar="INPUT")
@click.argument("output")
@click.argument("answer", required=False)
@options.together(options.subtasks, options.running)
def check(
    problem: str, given: str, output: str, answer: str | None, as_json: bool, **shared: Any
) -> Exit:
    """Run the checker on one output.

    With no ANSWER the reference writes one. One file may be -, the standard input.

    \b
    Example:
      ./mine < a.in | harness check logo a.in -
    """
    from harness.api import inspecting
    from harness.cli import reports

    with options.session_with(shared) as session:
        ruling = inspecting.check(session, problem, given, output, answer)
    if as_json:
        _print_json(ruling)
    else:
        reports.show_check(ruling)
    return {"AC": Exit.OK, "JE": Exit.JUDGE_ERROR}.get(ruling.verdict, Exit.FINDING)


@harness.command("list")
@options.as_json
def list_problems(as_json: bool) -> Exit:
    """List the workspace's problems and the bundled ones.

    \b
    Example:
      harness list
    """
    from harness.api import listing
    from harness.cli import reports

    with options.session_with({}) as session:
        found = listing.list_problems(session)
    if as_json:
        _print_json(found)
    else:
        reports.show_listing(found)
    return Exit.USAGE if found.broken else Exit.OK


@harness.command()
@options.together(options.jobs, options.as_json)
def doctor(as_json: bool, **shared: Any) -> Exit:
    """Show languages, protections and the cache.

    Exits with 1 if a language is installed but fails its self-test.

    \b
    Example:
      harness doctor
    """
    from harness.api import upkeep
    from harness.cli import reports

    with options.session_with(shared) as session:
        health = upkeep.doctor(session)
    if as_json:
        _print_json(health)
    else:
        reports.show_health(health)
    broken = any(test.version and not test.passed for test in health.languages)
    return Exit.FINDING if broken else Exit.OK


@harness.command()
@options.as_json
def clean(as_json: bool) -> Exit:
    """Empty the cache.

    What a running command uses is left to it.

    \b
    Example:
      harness clean
    """
    from harness.api import upkeep
    from harness.cli import reports

    with options.session_with({}) as session:
        cleaned = upkeep.clean(session)
    if as_json:
        _print_json(cleaned)
    else:
        reports.show_cleaned(cleaned)
    return Exit.OK


def _print_json(result: object) -> None:
    from harness.model.serial import to_json

    print(to_json(result))


def _exit(submissions: Iterable[Submission], has_finding: bool) -> Exit:
    if any(test.verdict == "JE" for submission in submissions for test in submission.tests):
        return Exit.JUDGE_ERROR
    return Exit.FINDING if has_finding else Exit.OK
