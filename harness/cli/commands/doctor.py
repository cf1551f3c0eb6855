"""`list`, `doctor` and `clean`."""

from __future__ import annotations

from typing import Any

import click

from harness.api import doctor as doctor_api
from harness.api import problems
from harness.api.doctor import Cleaned, Health
from harness.api.problems import Listing
from harness.cli import options
from harness.cli.messages import Exit
from harness.cli.terminal import (
    Part,
    say,
    say_indented,
    short_path,
    show_table,
    styled,
    time_and_memory,
)
from harness.model.limits import format_size
from harness.model.text import points


@click.command("list")
@options.as_json
def list_problems(as_json: bool) -> Exit:
    """List the workspace's problems and the bundled ones.

    \b
    Example:
      harness list
    """
    with options.session_with({}) as session:
        found = problems.list_problems(session)
    options.print_result(found, as_json, _show_listing)
    return Exit.USAGE if found.broken else Exit.OK


@click.command()
@options.together(options.jobs, options.as_json)
def doctor(as_json: bool, **shared: Any) -> Exit:
    """Show languages, protections and the cache.

    Exits with 1 if a language is installed but fails its self-test.

    \b
    Example:
      harness doctor
    """
    with options.session_with(shared) as session:
        health = doctor_api.doctor(session)
    options.print_result(health, as_json, _show_health)
    broken = any(test.version and not test.passed for test in health.languages)
    return Exit.FINDING if broken else Exit.OK


@click.command()
@options.as_json
def clean(as_json: bool) -> Exit:
    """Empty the cache.

    What a running command uses is left to it.

    \b
    Example:
      harness clean
    """
    with options.session_with({}) as session:
        cleaned = doctor_api.clean(session)
    options.print_result(cleaned, as_json, _show_cleaned)
    return Exit.OK


def _show_listing(listing: Listing) -> None:
    rows = [
        [
            one.name,
            one.title,
            ", ".join(time_and_memory(one.time_limit_ms, one.memory_limit_kib)),
            "+".join(points(subtask.points) for subtask in one.subtasks),
            str(one.tests),
            "bundled" if one.bundled else "workspace",
        ]
        for one in listing.problems
    ]
    show_table(["problem", "title", "limits", "points", "tests", "from"], rows, right=(4,))
    for broken in listing.broken:
        say(broken.name, ": ", styled("cannot be read", "bold red"))
        say_indented(broken.message)


def _show_health(health: Health) -> None:
    rows: list[list[Part]] = []
    for test in health.languages:
        failure = styled("FAILED", "bold red") if test.version else styled("missing", "yellow")
        state = styled("ok", "green") if test.passed else failure
        rows.append([test.name, state, test.version or ""])
    show_table(["language", "self-test", "version"], rows)
    for test in health.languages:
        if not test.passed:
            say_indented(f"{test.name}: {test.detail}")
    say("Add or change languages in:")
    for path in health.language_files:
        say("  ", short_path(path))
    say()
    states = {True: styled("on", "green"), False: styled("OFF", "bold red")}
    rows = [[one.name, states[one.active], one.detail] for one in health.protections]
    show_table(["protection", "state", ""], rows)
    say()
    fork = "fork, with the same protections; a working C compiler on Linux makes it faster"
    say(styled("start", "bold"), "  by ", "the C launcher" if health.launcher else fork)
    cache = health.cache
    sizes = f"{format_size(cache.size_bytes)} of {format_size(cache.cap_bytes)}"
    say(styled("cache", "bold"), f"  {sizes} in ", short_path(cache.folder))


def _show_cleaned(cleaned: Cleaned) -> None:
    say(f"Freed {format_size(cleaned.freed_bytes)} in ", short_path(cleaned.folder))
    if cleaned.kept_bytes:
        say(f"Left {format_size(cleaned.kept_bytes)} that a running command uses.")
