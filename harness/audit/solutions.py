"""Finds solution files that the config leaves out, and says which tests catch the wrong ones."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from harness.audit.auditor import Auditor
from harness.judging.verification import solutions_of
from harness.model.findings import Finding
from harness.model.results import Catch, Submission
from harness.model.verdicts import Verdict
from harness.problem.cases import Plan
from harness.problem.definition import Command
from harness.problem.files import files_below


def unlisted_solutions(auditor: Auditor) -> Iterator[Finding]:
    problem, jury = auditor.problem, auditor.jury
    folder = problem.root / "solutions" / problem.name
    if not os.path.isdir(folder):
        return
    named = {problem.reference, problem.brute, *(one.path for one in problem.solutions)}
    sources = [test.source for subtask in problem.subtasks for test in subtask.tests]
    named |= {tool.path for tool in (*problem.tools, *sources) if isinstance(tool, Command)}
    named |= {path for paths in problem.graders.values() for path in paths}
    known = {os.path.realpath(path) for path in named if path}
    extensions = {extension for language in jury.languages for extension in language.extensions}
    unlisted = [
        path
        for path in files_below(folder)
        if path.suffix.lower() in extensions and os.path.realpath(path) not in known
    ]
    if not unlisted:
        return
    programs = [jury.submitted(one.path).program for one in solutions_of(problem)]
    parts = {name for program in programs for name, _ in program.files if name != program.main}
    for path in unlisted:
        if not any(path.as_posix().endswith(f"/{name}") for name in parts):
            yield Finding(
                "unlisted-solution",
                "this solution is not in the config, so it is never run",
                f"Add `{problem.shown(path)}: AC` under `solutions`, or the verdict it should get.",
                problem.shown(path),
            )


def catches(plan: Plan, submissions: Sequence[Submission]) -> tuple[Catch, ...]:
    return tuple(
        Catch(submission.source, test.name, test.verdict, case.subtasks, test.recipe)
        for submission in submissions
        for case, test in zip(plan.cases, submission.tests, strict=False)
        if test.verdict.is_failure and test.verdict is not Verdict.JE
    )
