"""The solution talks to an interactor, which rules on it and may leave an output for a checker."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from harness.checking.protocols import Call
from harness.checking.runs import bounds_for
from harness.execution.problem_tools import ProblemTools
from harness.execution.runs import Evaluation, Launch, Mode, failure_of
from harness.execution.task_types.base import TaskType
from harness.execution.test_files import TestData, on_disk
from harness.execution.tools import Tool, as_final, jury_limits, phrases_found, reply_of
from harness.execution.worker import Worker
from harness.model.checkers import Arguments, Points, Protocol, passes
from harness.model.text import printable
from harness.model.verdicts import Check, Verdict
from harness.portable import protocols, testlib
from harness.problem.definition import Command
from harness.sandbox import Dialogue, Request, Stop, converse

_WAITING_MS = 1000
_PIPE_BYTES = 1 << 16
_MANAGER_SCORE = "harness-score"


class Interactive(TaskType, frozen=True):
    """A subtask's `args` are among the interactor's arguments. `sought` are as a `Checker`'s."""

    interactor: Tool | None = None
    jury_time_ms: int = 0
    sought: tuple[str, ...] = ()

    has_answers = False
    has_interactor = True

    @classmethod
    def for_subtask(cls, tools: ProblemTools, arguments: Arguments) -> Self:
        problem, checker = tools.problem, tools.checker(arguments)
        source = problem.interactor
        if variant := problem.variants.get(arguments):
            source, arguments = variant.interactor, ()
        assert source is not None
        if isinstance(source, Command):
            tool = tools.ruling_tool(source, arguments)
        else:
            main, program = tools.with_runner(source.path, "portable/interactor.py")
            words = main, json.dumps(dict(arguments))
            name, data = problem.shown(source.path), tools.data(source.path, program)
            tool = Tool(name, program, words, Protocol.KATTIS, data=data)
        return cls(checker, tool, problem.jury_time_ms, tools.sought)

    def run(
        self, worker: Worker, launch: Launch, tests: Sequence[TestData], mode: Mode
    ) -> Iterator[Evaluation]:
        assert self.interactor is not None
        for test in tests:
            run = self.run_pass(worker, launch, test, mode)
            yield replace(run, check=as_final(run.check, self.interactor.name, "interactor"))

    def run_pass(self, worker: Worker, launch: Launch, test: TestData, mode: Mode) -> Evaluation:
        """One dialogue. Its ruling may be a `Handover`."""
        with on_disk(worker.store, test.input, test.answer, *test.kept.values()) as paths:
            kept = dict(zip(test.kept, paths[2:], strict=True))
            return self._talk(worker, launch, (paths[0], paths[1]), kept, mode)

    def _talk(
        self,
        worker: Worker,
        launch: Launch,
        files: tuple[Path, Path],
        kept: dict[str, Path],
        mode: Mode,
    ) -> Evaluation:
        """Only the interactor sees the input and the answer, in `files`, and what it has `kept`."""
        tool, limits, sandbox = self.interactor, launch.limits, worker.jury_sandbox
        assert tool is not None
        built = worker.build(launch.program)
        bounds = bounds_for(limits, cap=mode.cpu_cap, waiting_ms=_WAITING_MS + limits.time_ms)
        own_limits = jury_limits(self.jury_time_ms)
        words = protocols.interactor_arguments(tool.protocol, files, sandbox.scratch, tool.layout)
        own = tool.request(worker, Call(words, files=kept), own_limits, files)
        is_manager = tool.protocol is Protocol.CMS
        own = _as_manager(own, files[0]) if is_manager else own
        has_pc = tool.uses_pc(worker)
        dialogue = converse(
            (worker.sandbox, built.request(bounds)),
            (sandbox, own),
            accepting_codes=protocols.accepting_codes(tool.protocol, uses_pc=has_pc),
        )
        score = sandbox.produced(_MANAGER_SCORE) if is_manager else None
        reply = reply_of(sandbox, dialogue.interactor, score.read_bytes() if score else b"")
        ruled = tool.handover(sandbox, reply.run)
        ruled = ruled or tool.ruling(reply, worker.sandbox.stdout, uses_pc=has_pc)
        if reply.run.stopped and (overrun := failure_of(tool.build(worker), reply.run, own_limits)):
            ruled = Check(Verdict.JE, message=f"{overrun.verdict}: {overrun.message}")
        failure = failure_of(built, dialogue.solution, limits)
        if dialogue.solution.stopped is Stop.WALL and failure and failure.verdict is Verdict.TLE:
            failure = replace(failure, message=f"{failure.message}; is its output flushed?")
        # A package's own judge blames the interactor for this too.
        has_starved = tool.points is Points.SHARE and dialogue.interactor_saw_end
        has_starved &= testlib.has_starved(reply.run.exit_code, reply.kept_stderr)
        if failure and (has_starved or _was_flooded(dialogue, failure)):
            ruled = failure
        # In CMS a solution's failure goes before any score of the manager's.
        saw_end = dialogue.interactor_saw_end or is_manager
        check = decide(tool.blamed(ruled, "interactor"), failure, saw_end)
        check = replace(check, phrases=phrases_found(sandbox, self.sought))
        left = sandbox.produced(protocols.INTERACTOR_OUTPUT)
        output = left.read_bytes() if left else b""
        return Evaluation.of(dialogue.solution, check, output, _transcript(dialogue))


def _as_manager(request: Request, given: Path) -> Request:
    """CMS's manager talks through the two files that its arguments name, here 3 and 4.

    That frees its stdin for the input, which is also `input.txt`, and its stdout for the score.
    """
    script = f'exec "$@" 3<&0 4>&1 <input.txt >{_MANAGER_SCORE}'
    return replace(
        request,
        argv=("/bin/sh", "-c", script, "sh", *request.argv),
        readable=(*request.readable, Path(request.argv[0])),
        files={**request.files, "input.txt": given},
    )


def decide(ruled: Check, failure: Check | None, interactor_saw_end: bool) -> Check:
    """The verdict, from causes and not from which process happened to end first.

    An interactor that fails is at fault whatever the solution did. One that rejects without meeting
    the end of the solution's output has reasons of its own, and the solution's end follows from it.
    """
    if failure is None or ruled.verdict is Verdict.JE:
        return ruled
    return failure if passes(ruled.verdict) or interactor_saw_end else ruled


def _was_flooded(dialogue: Dialogue, failure: Check) -> bool:
    """Whether the interactor passed a limit on a backlog that the solution wrote until its own.

    A plain pipe would have held the solution back, and the interactor would not be at fault.
    """
    solution = dialogue.solution
    is_behind = bool(dialogue.interactor.stopped) and not dialogue.interactor_saw_end
    was_busy = failure.verdict in (Verdict.OLE, Verdict.TLE) and solution.stopped is not Stop.WALL
    return is_behind and was_busy and solution.output_bytes > _PIPE_BYTES


def _transcript(dialogue: Dialogue) -> bytes:
    """A line for each line sent: `>` from the solution, `<` to it."""
    lines = []
    for index, (from_solution, text) in enumerate(dialogue.transcript):
        if index == dialogue.transcript_gap:
            lines.append("... (the middle is left out)\n")
        lines += [
            f"{'>' if from_solution else '<'} {printable(one)}\n" for one in text.splitlines()
        ]
    return "".join(lines).encode()
