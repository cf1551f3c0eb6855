"""Rules on an output with whichever kind of checker the problem has."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.checking.compare import compare
from harness.checking.protocols import Call
from harness.execution.author_code import Code
from harness.execution.author_loader import Loader
from harness.execution.host import HostCall
from harness.execution.test_files import Content, TestData, on_disk
from harness.execution.tools import Handover, Tool, as_final, phrases_found
from harness.execution.worker import Worker
from harness.model.checkers import Arguments, Comparison, Protocol
from harness.model.errors import JudgeError
from harness.model.text import printable
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.portable.calling import call_check
from harness.portable.feedback import STATE
from harness.portable.outcome import AnotherPass
from harness.portable.protocols import checker_arguments

_MESSAGE_CHARACTERS = 2000
_Files = tuple[Path, Path, Path]  # the input, the output and the answer


class Checker(Struct, frozen=True):
    """A built-in comparison, an author's Python function or a program.

    `arguments` are a subtask's `args`, for a function. A program has them among its own.

    One that `rules_failed_runs` may give points for the output of a run that did not end well.
    `sought` are the phrases to look for in its messages, which a package expects of a solution.
    """

    method: Comparison | Code | Tool
    arguments: Arguments
    jury_time_ms: int
    rules_failed_runs: bool = False
    sought: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Its file, or the name of the comparison."""
        method = self.method
        if isinstance(method, Comparison):
            return method.method
        return method.main if isinstance(method, Code) else method.name

    def rule(self, worker: Worker, test: TestData, output: Content) -> Check:
        """The ruling on an output. A checker that fails gives JE."""
        return as_final(self.rule_on_pass(worker, test, output), self.name, "checker")

    def rule_on_pass(self, worker: Worker, test: TestData, output: Content) -> Check:
        """As `rule`, where the ruling may be a `Handover`."""
        if output == test.accepted:
            return ACCEPTED
        if isinstance(self.method, Comparison):
            return self._compare(self.method, test, output)
        with on_disk(worker.store, test.input, output, test.answer) as (given, written, answer):
            try:
                return self._call(worker, self.method, (given, written, answer), test.kept)
            except JudgeError as error:
                return Check(Verdict.JE, message=str(error))

    def _compare(self, rule: Comparison, test: TestData, output: Content) -> Check:
        check = compare(rule, output, test.answer)
        if not check.share and test.spaced_answer and rule.sees_trailing_spaces:
            as_saved = compare(rule, output, test.spaced_answer)
            check = as_saved if as_saved.share else check
        return replace(check, phrases=tuple(one for one in self.sought if one in check.message))

    def _call(
        self, worker: Worker, tool: Code | Tool, files: _Files, kept: Mapping[str, bytes]
    ) -> Check:
        if isinstance(tool, Code):
            function = partial(_call_check, tool, self.arguments, files, kept.get(STATE))
            return worker.host.call(HostCall(function, ("checker", tool.main)), self.jury_time_ms)
        words = checker_arguments(tool.protocol, files, worker.jury_sandbox.scratch, tool.layout)
        stdin = files[1] if tool.protocol is Protocol.KATTIS else None
        with on_disk(worker.store, *kept.values()) as paths:
            call = Call(words, stdin, files=dict(zip(kept, paths, strict=True)))
            reply = tool.ask(worker, call, self.jury_time_ms, files)
        check = tool.handover(worker.jury_sandbox, reply.run)
        check = check or tool.ruling(reply, files[1], uses_pc=tool.uses_pc(worker))
        check = tool.blamed(check, "checker")
        return replace(check, phrases=phrases_found(worker.jury_sandbox, self.sought))


def _call_check(
    code: Code, arguments: Arguments, files: _Files, state: bytes | None, loader: Loader
) -> Check:
    """Calls an author's `check`, in the host. A later pass finds none of its globals changed."""
    with (
        open(files[0], "rb") as given,
        open(files[1], "rb") as output,
        open(files[2], "rb") as answer,
        loader.calling(code, "check", "checker", afresh=state is not None) as check,
    ):
        try:
            share, message = call_check(check, (given, output, answer), dict(arguments), state)
        except AnotherPass as asked:
            return Handover(input=asked.input, kept=asked.kept)
    return Check.of_share(share, printable(message[:_MESSAGE_CHARACTERS], keep_newlines=True))
