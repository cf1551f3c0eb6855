"""Runs a crash in C or C++ again with sanitizers, which name the line at fault."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.jobs import Compile, RunTest
from harness.execution.runs import FRESH, Launch
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestFiles
from harness.execution.worker import Worker
from harness.model.verdicts import Check, Verdict

SANITIZED = "run again with sanitizers:"
_TIME_FACTOR = 5


def sanitized(launch: Launch) -> Launch | None:
    """The solution with sanitizers and the time that they need, unless it has them or cannot."""
    program = launch.program
    if program.sanitize or not program.language.can_sanitize:
        return None
    slower = launch.within(_TIME_FACTOR * launch.limits.time_ms)
    return replace(slower, program=replace(program, sanitize=True))


def is_crash(launch: Launch, check: Check) -> bool:
    """Whether a signal ended a solution that can be sanitized."""
    is_killed = check.verdict is Verdict.RE and "killed by" in check.message.partition("\n")[0]
    return is_killed and sanitized(launch) is not None


class ExplainCrash(Struct, frozen=True):
    """The job that gives `check` back, with any report of the sanitizers in its message."""

    launch: Launch
    task: TaskType
    test: TestFiles
    check: Check
    reuse: bool = False

    def run(self, worker: Worker) -> Check:
        launch = sanitized(self.launch)
        if launch is None or Compile(launch.program, admits_faults=True).run(worker):
            return self.check
        job = RunTest(launch, self.task.unchecked(), self.test, FRESH, False, True, self.reuse)
        again = job.run(worker).check
        report = again.message.partition("\n")[2]
        if again.verdict is not Verdict.RE or not report:
            return self.check
        known = self.check.message.splitlines()
        lines = [line for line in report.splitlines() if line not in known]
        return replace(self.check, message="\n".join([*known, SANITIZED, *lines]))
