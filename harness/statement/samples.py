"""A problem's samples: which tests they are, and what a statement shows of each."""

from __future__ import annotations

import re
from itertools import groupby

from msgspec import Struct

from harness.execution.evaluation import evaluate
from harness.execution.runs import FRESH, Launch
from harness.execution.scheduler import Scheduler
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestFiles
from harness.execution.worker import Worker
from harness.judging.jury import Jury
from harness.judging.testset import build_tests
from harness.model.errors import JudgeError, Place
from harness.model.events import Notice
from harness.model.limits import KIB, format_size
from harness.model.results import SAMPLE_NAMES
from harness.model.text import printable
from harness.model.text_files import cleaned
from harness.model.verdicts import Check, Verdict
from harness.problem.cases import Case, Plan
from harness.problem.definition import FixedFiles, Problem, Subtask, Test

MAX_BYTES = 16 * KIB
"""Of one input, answer or dialogue, as a statement shows it."""
_CUT = "\N{VERTICAL ELLIPSIS}"


class Turn(Struct, frozen=True):
    """Lines that one side of a dialogue writes."""

    is_solution: bool
    text: str


class Sample(Struct, frozen=True):
    """An input with its answer, or else the turns of each pass of a dialogue."""

    input: str = ""
    answer: str | None = None
    passes: tuple[tuple[Turn, ...], ...] = ()


class RecordDialogue(Struct, frozen=True):
    """The job that runs a solution on a test, for its verdict and for what was said."""

    launch: Launch
    task: TaskType
    test: TestFiles

    def run(self, worker: Worker) -> tuple[Check, bytes]:
        run = evaluate(worker, self.launch, self.task, self.test.data(worker.store), FRESH)
        return run.check, run.transcript or b""


def sample_subtask(problem: Problem) -> Subtask | None:
    """The subtask whose tests contestants may see: by its name, and since it scores nothing."""
    named = (one for one in problem.subtasks if one.name.lower() in SAMPLE_NAMES)
    return next((one for one in named if not (one.points or one.includes or one.is_absent)), None)


def samples_of(jury: Jury, scheduler: Scheduler) -> list[Sample]:
    """Makes the samples as judging does, so they are valid and their answers right."""
    subtask = sample_subtask(jury.problem)
    if subtask is None:
        return []
    cases = (
        Case(test.name, test, test.arguments or subtask.arguments, (subtask.name,))
        for test in subtask.tests
    )
    tests = build_tests(jury, Plan((subtask,), tuple(cases)), scheduler)

    def shown(test: Test, content: bytes) -> str:
        text = cleaned(content[:MAX_BYTES], keep_spacing=True)[0].decode(errors="replace")
        lines = [printable(line.expandtabs()) for line in text.removesuffix("\n").split("\n")]
        if len(content) > MAX_BYTES:
            scheduler.listener(Notice(f"the sample {test.name} is cut at {format_size(MAX_BYTES)}"))
            lines.append(_CUT)
        return "\n".join(lines)

    def stored(test: Test, digest: str) -> str:
        with open(jury.store.path(digest), "rb") as file:
            return shown(test, file.read(MAX_BYTES + 1))

    samples = []
    for case in tests.plan.cases:
        test, files = case.test, tests.made[case.test.name].files
        if not (jury.task_type.has_interactor or jury.problem.passes > 1):
            answer = stored(test, files.answer) if files.answer else None
            samples.append(Sample(stored(test, files.input), answer))
        elif dialogue := _dialogue(jury, case, files, scheduler):
            samples.append(Sample(passes=_passes(stored(test, dialogue))))
    return samples


def _dialogue(jury: Jury, case: Case, files: TestFiles, scheduler: Scheduler) -> str | None:
    """The digest of the `.interaction` file beside the input, or of the reference's dialogue."""
    problem, test = jury.problem, case.test
    if isinstance(test.source, FixedFiles):
        written = test.source.input.with_suffix(".interaction")
        if written.is_file() and written.resolve().parent == test.source.input.resolve().parent:
            return jury.stored(written)
    if problem.reference is None:
        advice = "it needs a `reference`, or an .interaction file beside its input"
        scheduler.listener(Notice(f"the sample {test.name} is left out: {advice}"))
        return None
    launch = jury.launch(jury.solution(problem.reference, is_jurys=True))
    launch = launch.within(max(launch.limits.time_ms, problem.jury_time_ms))
    job = RecordDialogue(launch, jury.task(case.arguments), files)
    check, transcript = scheduler.run(job)
    if check.verdict is not Verdict.AC:
        message = f"the reference gets {check.verdict} on the sample {test.name}\n{check.message}"
        raise JudgeError(message.strip(), Place(problem.shown(problem.reference)))
    return jury.store.add_bytes(transcript)


def _passes(dialogue: str) -> tuple[tuple[Turn, ...], ...]:
    """Reads lines that start with `<` to the solution, `>` from it, and `---` between passes."""
    passes = []
    for part in re.split(r"(?m)^---.*$", dialogue):
        lines = [line if line[0] in "<>" else f"<{line}" for line in part.split("\n") if line]
        turns = tuple(
            Turn(side == ">", "\n".join(line[1:].removeprefix(" ") for line in said))
            for side, said in groupby(lines, key=lambda line: line[0])
        )
        passes += [turns] if turns else []
    return tuple(passes)
