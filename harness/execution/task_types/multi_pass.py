"""The solution runs several times on a test, each time afresh, on what the last pass led to.

Who makes the next input depends on the problem's checker or interactor:

    a Python function       returns `NextPass`, or a verdict that ends the test
    a Kattis program        writes nextpass.in, or ends the test; its feedback folder is kept
    a testlib interactor    writes it to `tout`, in each pass but the last
    any other checker       nobody: a pass reads the last one's output

In the last two cases the checker rules on the final output alone, with the test's own input.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self

from msgspec.structs import replace

from harness.execution.author_code import Code
from harness.execution.checker import Checker
from harness.execution.problem_tools import ProblemTools
from harness.execution.runs import Evaluation, Launch, Mode
from harness.execution.task_types.base import TaskType
from harness.execution.task_types.batch import Batch
from harness.execution.task_types.interactive import Interactive
from harness.execution.test_files import Content, TestData, bytes_of
from harness.execution.tools import Handover, Tool
from harness.execution.worker import Worker
from harness.model.checkers import Arguments, Protocol, passes
from harness.model.text import printable
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.portable.streams import Text
from harness.problem.definition import Problem

_SHOWN_BYTES = 1 << 14
_NO_ANSWER_YET = (
    "there is no answer yet, so `answer` is this pass's own output; read it in the last pass only"
)


class MultiPass(TaskType, frozen=True):
    """The limits hold for each pass, and a test's time and memory are the most of any pass.

    A `pass_checker` rules on each pass, and the task then has no `checker` for the last output.
    While the task `writes_answer`, a pass's own output stands in for an answer that is missing.
    """

    passes: int = 2
    pass_checker: Checker | None = None
    writes_answer: bool = False

    @classmethod
    def for_problem(cls, problem: Problem) -> type[TaskType]:
        return InteractiveMultiPass if problem.interactor else MultiPass

    @classmethod
    def for_subtask(cls, tools: ProblemTools, arguments: Arguments) -> Self:
        checker, count = tools.checker(arguments), tools.problem.passes
        method = checker.method if checker else None
        if isinstance(method, Code) or _speaks(method, Protocol.KATTIS):
            return cls(None, count, checker)
        return cls(checker, count)

    def unchecked(self) -> Self:
        """Without its `pass_checker` there would be no next pass, so that still rules."""
        return replace(self, checker=None, writes_answer=True)

    def run(
        self, worker: Worker, launch: Launch, tests: Sequence[TestData], mode: Mode
    ) -> Iterator[Evaluation]:
        for test in tests:
            yield _combined([run for _, run in self.each_pass(worker, launch, test, mode)])

    def each_pass(
        self, worker: Worker, launch: Launch, test: TestData, mode: Mode
    ) -> Iterator[tuple[TestData, Evaluation]]:
        """Runs the passes of one test, and gives what each was run on, with its result."""
        test = TestData(test.input, test.answer)
        for number in range(1, self.passes + 1):
            run = self.run_pass(worker, launch, test, mode, number)
            if isinstance(run.check, Handover) and number == self.passes:
                role = "interactor" if self.has_interactor else "checker"
                fault = f"the {role} asked for another pass, and the problem allows {number}"
                run = replace(run, check=Check(Verdict.JE, message=fault))
            yield test, run
            if not isinstance(run.check, Handover):
                return
            test = TestData(run.check.input, test.answer, kept=run.check.kept)

    def run_pass(
        self, worker: Worker, launch: Launch, test: TestData, mode: Mode, number: int
    ) -> Evaluation:
        """One pass, on the input in `test`. Its ruling is a `Handover` if another is to follow."""
        (run,) = Batch().run(worker, launch, [test], mode)
        run = replace(run, transcript=_lines("<", test.input) + _lines(">", run.output))
        if run.check.verdict is not Verdict.AC:
            return run
        return replace(run, check=self.rule_on_pass(worker, test, run.output, number))

    def rule_on_pass(self, worker: Worker, test: TestData, output: Content, number: int) -> Check:
        """The ruling on the output of a pass that ended well."""
        if (checker := self.pass_checker) is None:
            return ACCEPTED if number == self.passes else Handover(input=bytes_of(output))
        lacks_answer = self.writes_answer and not test.answer
        test = replace(test, answer=output) if lacks_answer else test
        check = checker.rule_on_pass(worker, test, output)
        if check.verdict is Verdict.JE and lacks_answer and "answer line" in check.message:
            return replace(check, message=f"{check.message}\n{_NO_ANSWER_YET}")
        return check


class InteractiveMultiPass(MultiPass, frozen=True):
    """The same with an interactor. It talks in the `talking` passes, or if none is named in all."""

    dialogue: Interactive = Interactive()
    talking: tuple[int, ...] = ()

    has_answers = False
    has_interactor = True

    @classmethod
    def for_subtask(cls, tools: ProblemTools, arguments: Arguments) -> Self:
        problem, dialogue = tools.problem, Interactive.for_subtask(tools, arguments)
        count, talking = problem.passes, problem.interactor_passes
        return cls(passes=count, dialogue=dialogue, talking=talking)

    def unchecked(self) -> Self:
        return replace(self, dialogue=self.dialogue.unchecked())

    def each_pass(
        self, worker: Worker, launch: Launch, test: TestData, mode: Mode
    ) -> Iterator[tuple[TestData, Evaluation]]:
        checker = _speaks(self.dialogue.interactor, Protocol.TESTLIB) and self.dialogue.checker
        for own, run in super().each_pass(worker, launch, test, mode):
            if checker and run.check.verdict is Verdict.AC and not isinstance(run.check, Handover):
                yield own, replace(run, check=checker.rule(worker, test, run.output))
            else:
                yield own, run

    def run_pass(
        self, worker: Worker, launch: Launch, test: TestData, mode: Mode, number: int
    ) -> Evaluation:
        if self.talking and number not in self.talking:
            return super().run_pass(worker, launch, test, mode, number)
        run = self.dialogue.run_pass(worker, launch, test, mode)
        if number < self.passes and _speaks(self.dialogue.interactor, Protocol.TESTLIB):
            return replace(run, check=_handed_on(run.check, run.output))
        return run


def _speaks(tool: object, protocol: Protocol) -> bool:
    return isinstance(tool, Tool) and tool.protocol is protocol


def _handed_on(check: Check, written: Content) -> Check:
    """A testlib interactor's ruling before the last pass. What it has `written` is the next input.

    With a part of the points and nothing written, it ends the test.
    """
    given = bytes_of(written) if passes(check.verdict) else b""
    if check.verdict is not Verdict.AC and not given:
        return check
    return Handover(check.verdict, check.share, check.message, input=given)


def _combined(runs: Sequence[Evaluation]) -> Evaluation:
    """The last pass's result, unless an earlier one earned less."""
    number, check = len(runs), runs[-1].check
    for earlier, run in enumerate(runs[:-1], 1):
        if run.check.verdict is Verdict.PARTIAL and run.check.share < check.share:
            number, check = earlier, Check(Verdict.PARTIAL, run.check.share, run.check.message)
    if check.verdict is not Verdict.AC:
        check = replace(check, message=f"pass {number}: {check.message}".removesuffix(": "))
    return replace(
        runs[-1],
        check=check,
        cpu_ms=max(run.cpu_ms for run in runs),
        wall_ms=max(run.wall_ms for run in runs),
        memory_kib=max(run.memory_kib for run in runs),
        output_bytes=max(run.output_bytes for run in runs),
        transcript=b"".join(
            b"--- pass %d\n%b" % (at, run.transcript or b"") for at, run in enumerate(runs, 1)
        ),
    )


def _lines(mark: str, content: Content) -> bytes:
    """The start of a pass's input or output, as lines of a dialogue."""
    with Text(content).open() as file:
        start, is_cut = file.read(_SHOWN_BYTES), bool(file.read(1))
    lines = [f"{mark} {printable(line)}\n" for line in start.splitlines()]
    return "".join([*lines, "... (the rest is left out)\n" * is_cut]).encode()
