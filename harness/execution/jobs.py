"""The jobs that judging is made of: build a solution, run it on one test, grade a group."""

from __future__ import annotations

import os
import platform
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.checking.hints import near_miss
from harness.checking.protocols import Call
from harness.checking.runs import bounds_for
from harness.execution.evaluation import evaluate, evaluate_each
from harness.execution.runs import GRADED, Evaluation, Launch, Mode
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestFiles
from harness.execution.tools import Tool, jury_limits
from harness.execution.worker import Worker
from harness.languages import (
    CompileFailed,
    Language,
    MissingToolchain,
    Program,
    SelfTest,
    self_test,
)
from harness.model.errors import HarnessError, JudgeError, MachineFault, Place
from harness.model.limits import MIB
from harness.model.text import excerpt, printable, whole_characters
from harness.model.verdicts import Check, Verdict
from harness.sandbox.shortages import ulimits
from harness.store import Store, key_of

BATCH_MS = 50
"""How long a batch of runs is meant to take."""
_MOST_BATCH_MS = 250
_FAILURES_OF_FILES = (Verdict.WA, Verdict.RE, Verdict.TLE)
_INPUT_NAME = rb"""(?i)["']([\w.-]{1,40}\.(?:in|inp|dat)|(?:in|input)\.txt)["']"""
# Templates read a file on their author's machine only.
_GUARD = rb"ONLINE_JUDGE|LOCAL|DEBUG|[eE]xists|isfile|if ?\( ?fopen"
_KEPT_STDERR_BYTES = 1000
_KEPT_OUTPUT_BYTES = MIB
_SHORT_OUTPUT_BYTES = MIB // 16
"""Of a run that did not end well, where the rest explains nothing."""
_CODES = {Verdict.RE: "RTE", Verdict.MLE: "RTE", Verdict.OLE: "WA"}
_RULING = re.compile(
    rb"\s*(AC|WA|TLE|RTE|MLE|OLE)\s+(-?\d{1,40}(?:\.\d{0,40})?(?:e[+-]?\d\d?)?)\s*"
)

Standing = tuple[Verdict, Fraction]
"""A test's or a group's verdict and score. One that passes is AC, whatever its score."""


class Compile(Struct, frozen=True):
    """Builds a solution. The result is None, or the verdict that it gets without a run.

    A MachineFault is raised, unless it `admits_faults`: then it is JE.
    """

    program: Program
    admits_faults: bool = False

    def run(self, worker: Worker) -> Check | None:
        try:
            worker.build(self.program)
        except CompileFailed as failure:
            return Check(Verdict.CE, message=printable(failure.message, keep_newlines=True))
        except MissingToolchain as missing:
            if worker.name:  # Other workers may have it, and a result must not depend on luck.
                raise
            return Check(Verdict.SKIPPED, message=missing.message)
        except MachineFault as fault:
            if not self.admits_faults:
                raise
            return Check(Verdict.JE, message=fault.message)
        return None


class RunSelfTest(Struct, frozen=True):
    """Builds and runs a tiny program, to see whether a language works here."""

    language: Language

    def run(self, worker: Worker) -> SelfTest:
        return self_test(self.language, worker.store, worker.sandbox)


class KeyOf(Struct, frozen=True):
    """The cache key of some jobs' data. None if one of its programs cannot be built."""

    data: object

    def run(self, worker: Worker) -> str | None:
        try:
            return worker.key(self.data)
        except (HarnessError, CompileFailed):
            return None


class Outcome(Struct, frozen=True):
    """What is kept of an `Evaluation`: plain data, which can be cached or sent between machines.

    For a failure, `output` and `transcript` are the digests of files in the cache, unless the job
    did not ask for them: then it `lacks_files`. One that is `reused` came from the cache.
    """

    check: Check
    cpu_ms: int = 0
    wall_ms: int = 0
    memory_kib: int = 0
    output_bytes: int = 0
    output: str | None = None
    transcript: str | None = None
    reused: bool = False
    stderr: str = ""
    worker: str | None = None
    lacks_files: bool = False

    def save(self, store: Store, key: str) -> None:
        """Puts it into the cache. A JE may not happen again, so it is left out."""
        if self.check.verdict is not Verdict.JE:
            store.remember(key, replace(self, reused=True))

    def with_hint(self, store: Store, task: TaskType, test: TestFiles) -> Outcome:
        """Adds to a WA's message the `--checker` that would accept its output, if there is one."""
        check = self.check
        if not (check.verdict is Verdict.WA and check.difference and task.checker and self.output):
            return self
        output, answer = store.path(self.output), test.data(store).answer
        hint = near_miss(task.checker.method, check.difference, output, answer)
        return replace(self, check=replace(check, message=f"{check.message}\n{hint}".strip()))


class RunTest(Struct, frozen=True):
    """The job that runs one solution on one test.

    With `keep_output`, a failure's output is stored for the user to look at, and with `keep_short`
    only if it is short. With `save` the outcome goes into the cache, under a key of all that it
    depends on, and with `reuse` one that is there already is returned without a run.
    """

    launch: Launch
    task: TaskType
    test: TestFiles
    mode: Mode = GRADED
    keep_output: bool = True
    save: bool = False
    reuse: bool = False
    keep_short: bool = False

    def run(self, worker: Worker, series: Iterator[Evaluation] | None = None) -> Outcome:
        """In a batch, its evaluation is the next of a `series`."""
        if not self.save:
            return self._judge(worker, series)
        machine = platform.node(), ulimits(bounds_for(self.launch.limits))
        key = key_of(machine, worker.common_key(self.launch, self.task, self.mode), self.test)
        outcome = worker.store.recall(key, Outcome) if self.reuse else None
        if outcome is None:
            outcome = self._judge(worker, series)
            outcome.save(worker.store, key)
        return outcome

    def _judge(self, worker: Worker, series: Iterator[Evaluation] | None) -> Outcome:
        """An input that was saved with trailing spaces is tried without them, and then with."""
        try:
            outcome = self._judge_once(worker, series)
            if outcome.check.verdict not in (Verdict.WA, Verdict.RE) or not self.test.spaced_input:
                return outcome
            test = replace(self.test, input=self.test.spaced_input)
            as_saved = replace(self, test=test, keep_output=False)._judge_once(worker, None)
        except MachineFault as fault:
            return Outcome(Check(Verdict.JE, message=fault.message), worker=worker.name)
        return as_saved if as_saved.check.verdict is Verdict.AC else outcome

    def _judge_once(self, worker: Worker, series: Iterator[Evaluation] | None) -> Outcome:
        launch, store = self.launch, worker.store
        if series:
            run = next(series)
        else:
            run = evaluate(worker, launch, self.task, self.test.data(store), self.mode)
        check = run.check
        has_streams = launch.allows_streams or not (launch.input_name or launch.output_name)
        if check.verdict in _FAILURES_OF_FILES and has_streams:
            source = store.path(launch.program.layout[launch.program.source])
            scratch, has_printed = worker.sandbox.scratch, run.output_bytes > 0
            if note := _named_files_note(source, scratch, launch, has_printed=has_printed):
                check = replace(check, message=f"{check.message}\n{note}".strip())
        used = round(run.cpu_ms), run.wall_ms, run.memory_kib, run.output_bytes
        outcome = Outcome(check, *used, worker=worker.name)
        if check.verdict is Verdict.AC:
            return outcome
        length = max(run.output_bytes, len(run.transcript or b""))
        if not (self.keep_output or (self.keep_short and length <= _SHORT_OUTPUT_BYTES)):
            return replace(outcome, lacks_files=True)
        return _with_files(outcome, run, store)


class RunTests(Struct, frozen=True):
    """Runs that go to a worker as one batch, since handing over a job costs as much as a tiny run.

    The result has the outcomes of the first few. It ends at a failure, after which the others may
    not be needed, or when it turns out slow, so that other workers can share them.
    """

    runs: tuple[RunTest, ...]

    def run(self, worker: Worker) -> list[Outcome]:
        # A series runs ahead. By the clock, a run that hung would be dropped and get another try.
        outcomes, spent_ms = [], 0
        for outcome in self._outcomes(worker):
            outcomes.append(outcome)
            spent_ms += outcome.wall_ms
            if outcome.check.verdict is not Verdict.AC or spent_ms > _MOST_BATCH_MS:
                break
        return outcomes

    def _outcomes(self, worker: Worker) -> Iterator[Outcome]:
        """Runs that differ only in their tests are evaluated together, unless some may be saved."""
        way = attrgetter("launch", "task", "mode", "reuse")
        for (launch, task, mode, reuse), group in groupby(self.runs, way):
            runs = [*group]
            tests = [run.test.data(worker.store) for run in runs]
            series = None if reuse else evaluate_each(worker, launch, task, tests, mode)
            yield from (run.run(worker, series) for run in runs)


def _with_files(outcome: Outcome, run: Evaluation, store: Store) -> Outcome:
    """Adds what explains a failure: the end of stderr, and the output or the dialogue."""
    if run.check.verdict is not Verdict.RE:  # whose message has it already
        end = whole_characters(run.stderr, len(run.stderr) - _KEPT_STDERR_BYTES)
        outcome = replace(outcome, stderr=printable(end.strip(), keep_newlines=True))
    if run.transcript is not None:
        return replace(outcome, transcript=store.add_bytes(run.transcript))
    if isinstance(run.output, bytes):
        return replace(outcome, output=store.add_bytes(run.output)) if run.output else outcome
    if not run.check.verdict.is_failed_run:
        return replace(outcome, output=store.add_file(run.output))
    with open(run.output, "rb") as file:
        return replace(outcome, output=store.add_bytes(file.read(_KEPT_OUTPUT_BYTES)))


def _named_files_note(source: Path, scratch: Path, launch: Launch, *, has_printed: bool) -> str:
    """A hint for a solution that seems to use files that the problem does not have.

    `scratch` is the folder that it ran in.
    """
    text = source.read_bytes()
    written = [] if has_printed or not os.access(scratch, os.R_OK) else os.listdir(scratch)
    allowed = [name for name in (launch.input_name, launch.output_name) if name]
    given = {*allowed, *(name.partition("/")[0] for name, _ in launch.program.data)}
    if written := sorted(name for name in {*written} - given if not name.startswith(".")):
        sign = f"it printed nothing, and wrote the file {printable(written[0])}"
    elif (name := re.search(_INPUT_NAME, text)) and not re.search(_GUARD, text):
        if name[1].decode() in allowed:
            return ""
        sign = f"the source names the file {name[1].decode()}"
    else:
        return ""
    if allowed:
        return f"{sign}; this problem uses {' and '.join(allowed)}, or stdin and stdout"
    return f"{sign}; this problem uses stdin and stdout (--files or a config's `files` adds files)"


class GradeGroup(Struct, frozen=True):
    """Has a problem's own program rule on a group of tests, by the Kattis protocol for graders."""

    tool: Tool
    members: tuple[Standing, ...]
    time_ms: int

    def run(self, worker: Worker) -> Standing:
        lines = [f"{_CODES.get(one, one)} {float(score)}\n" for one, score in self.members]
        given = worker.store.path(worker.store.add_bytes("".join(lines).encode()))
        reply = self.tool.ask(worker, Call((), stdin=given), self.time_ms)
        self.tool.require_success(worker, reply.run, jury_limits(self.time_ms))
        if not (ruling := _RULING.fullmatch(reply.stdout)):
            message = f"the grader printed '{excerpt(reply.stdout)}', not a verdict and a score"
            raise JudgeError(message, Place(self.tool.name))
        return Verdict(ruling[1].decode().replace("RTE", "RE")), Fraction(ruling[2].decode())
