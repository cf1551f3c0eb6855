"""Decides which of a package's tests become generator commands, and which become files.

A command takes the place of saved files only if it makes the same input here, and the reference's
answer passes against the saved one. Generators and the reference run in the sandbox for that.
"""

from __future__ import annotations

import re

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.test_maker import MadeTest, MakeTest
from harness.execution.worker import Worker
from harness.importing.draft import Draft
from harness.judging.jury import Jury
from harness.model.errors import HarnessError, JudgeError
from harness.model.text import some_of
from harness.problem.definition import Command, FixedFiles, Form, Problem, Subtask, Test
from harness.session.session import Session

_NOT_IN_A_SCRIPT = re.compile(r'"|\$\{|</?[#@]|\{seed\}|>\s*[$0-9{]')
_FILE_NAME = re.compile(r"\w[\w.+]{0,99}")


class _Attempt(Struct, frozen=True):
    """The job that makes a test, or gives None if that fails."""

    job: MakeTest

    def run(self, worker: Worker) -> MadeTest | None:
        try:
            return self.job.run(worker)
        except HarnessError:
            return None


def with_tests_settled(session: Session, jury: Jury, draft: Draft) -> Problem:
    """The problem, in which a test is either files, or a script's line with no saved answer."""
    problem, store = draft.problem, jury.store
    tried: dict[str, _Attempt] = {}
    to_make: dict[str, MakeTest] = {}
    kept: list[str] = []
    tests = {test.name: test for subtask in problem.subtasks for test in subtask.tests}
    for owner in problem.subtasks:
        for test in owner.tests:
            command = test.source if isinstance(test.source, Command) else test.origin
            answer = test.source.answer if isinstance(test.source, FixedFiles) else test.answer
            if command is None or (command is test.source and _fits(test, command) and not answer):
                continue
            job = _job(jury, owner, replace(test, source=command, answer=answer))
            is_answered = job.reference or not (answer and answer.stat().st_size)
            if _fits(test, command) and is_answered:
                tried[test.name] = _Attempt(replace(job, form=Form.SPACED))
            if command is test.source:
                to_make[test.name] = replace(job, reference=None) if answer else job
            kept.append(test.name)
    if tried or to_make:
        with session.scheduler([problem], is_local=True) as scheduler:
            stage = f"{problem.name}: generators"
            for name, made in zip(tried, scheduler.in_order([*tried.values()], stage), strict=True):
                test = tests[name]
                is_saved = isinstance(test.source, FixedFiles)
                if made and (not is_saved or made.files.input == jury.saved(test).input):
                    tests[name] = replace(test, source=test.origin or test.source, answer=None)
                    to_make.pop(name, None)
                    kept.remove(name)
            results = scheduler.in_order([*to_make.values()], stage)
            for name in to_make:
                try:
                    files = next(results).files
                except JudgeError as error:
                    raise JudgeError(f"{error.message}\ntest: {name}", error.place) from None
                saved = FixedFiles(store.path(files.input), None)
                saved = replace(saved, answer=store.path(files.answer)) if files.answer else saved
                test = tests[name]
                tests[name] = replace(test, source=saved, answer=None, origin=test.source)
    if kept:
        reason = "a script's line would not give the same input and answer here"
        draft.notes.append(f"kept {some_of(kept)} as files, since {reason}")
    subtasks = (replace(x, tests=tuple(tests[t.name] for t in x.tests)) for x in problem.subtasks)
    return replace(problem, subtasks=tuple(subtasks))


def _fits(test: Test, command: Command) -> bool:
    """Whether a script can say this command."""
    text = " ".join(command.arguments)
    is_named = command.output_name is None or _FILE_NAME.fullmatch(command.output_name)
    is_plain = text.isprintable() and not _NOT_IN_A_SCRIPT.search(text)
    return bool(is_named and is_plain and not command.stdin and test.form is not Form.BINARY)


def _job(jury: Jury, owner: Subtask, test: Test) -> MakeTest:
    arguments = test.arguments or owner.arguments
    return MakeTest(
        jury.source(test, owner),
        jury.validation([replace(owner, arguments=arguments)]),
        jury.answerer(arguments, test.name),
        tuple(filter(None, [jury.checker(arguments)])),
        jury.stored(test.answer, test.form) if test.answer else None,
        test.form,
    )
