"""Command lines that a user can paste to take a failure further."""

from __future__ import annotations

import dataclasses
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from harness.formats.archive import is_zip
from harness.languages.families.executable import OUTPUTS
from harness.model.checkers import Comparison
from harness.model.limits import MIB
from harness.model.results import Judgement, Submission
from harness.model.verdicts import Verdict
from harness.problem.cases import Plan
from harness.problem.definition import Problem
from harness.session.session import Building, Options


def command_line(
    command: str, arguments: Sequence[str | Path], options: Sequence[str | Path]
) -> str:
    words = [_word(word) for word in arguments]
    words = [f"./{word}" if word.startswith("-") else word for word in words]
    return shlex.join(["harness", command, *words, *map(_word, options)])


def _word(word: str | Path) -> str:
    is_near = isinstance(word, Path) and word.is_relative_to(Path.cwd())
    return os.path.relpath(word) if is_near else str(word)


def run_options(options: Options, building: Building, checker: str | None) -> list[str]:
    """The options that decide a verdict, as they were given."""
    memory = options.memory_bytes
    given = {
        "--checker": checker,
        "--language": building.language,
        "--time-limit": options.time_ms and f"{options.time_ms}ms",
        "--memory-limit": memory and (f"{memory}B" if memory % MIB else f"{memory // MIB}MiB"),
        "--time-factor": options.time_factor != 1 and f"{options.time_factor:g}",
    }
    words = [word for flag, value in given.items() if value for word in (flag, str(value))]
    return words + options.compiler.words() + ["--sanitize"] * building.sanitize


def replay_line(
    problem: str | None,
    source: str | Path,
    given: Path,
    subtask: str | None,
    options: Sequence[str],
    *,
    is_alone: bool = True,
) -> str:
    """Judges a source on one input.

    With no problem, the input's folder serves as one. Unless it `is_alone`, others lie there too.
    """
    if problem is None:
        only: list[str | Path] = [] if is_alone else ["--input", given]
        return command_line("judge", [given.parent, source], [*only, *options])
    scope = ["--subtask", subtask] if subtask else []
    return command_line("judge", [problem, source], ["--input", given, *scope, *options])


def with_shrink_commands(
    judgement: Judgement, wanted: str, problem: Problem, plan: Plan, options: Sequence[str]
) -> Judgement:
    """Gives each submission the command that shrinks its first failing test.

    Shrinking takes a description of the input, and a way to rule on new inputs.
    """
    is_answered = any(path and not path.is_dir() for path in (problem.reference, problem.brute))
    can_rule = is_answered or not isinstance(problem.checker, Comparison)
    if not (problem.spec and can_rule):
        return judgement

    def with_command(submission: Submission) -> Submission:
        if submission.language == OUTPUTS.name or any(map(is_zip, Path(submission.source).parents)):
            return submission  # `shrink` takes a program, and none from a zip.
        for case, test in zip(plan.cases, submission.tests, strict=False):
            if test.input_file and test.verdict is not Verdict.JE:
                scope = ["--subtask", case.subtasks[0]] if case.arguments else []
                words: list[str | Path] = [wanted, submission.source, test.input_file]
                command = command_line("shrink", words, [*scope, *options])
                return dataclasses.replace(submission, shrink=command)
        return submission

    submissions = tuple(map(with_command, judgement.submissions))
    return dataclasses.replace(judgement, submissions=submissions)
