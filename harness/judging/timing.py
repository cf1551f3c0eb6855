"""Finds the time limit of a problem that leaves it to the speed of its own solutions."""

from __future__ import annotations

import math
import platform
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from harness.execution.backend import Backend
from harness.execution.ruling import TestFiles
from harness.execution.running import Run
from harness.judging.batches import in_order
from harness.judging.kit import Kit
from harness.judging.submissions import Entry, compiled
from harness.model.errors import ConfigError
from harness.model.events import Listener
from harness.model.findings import Finding
from harness.model.limits import format_duration
from harness.model.verdicts import Verdict
from harness.problem.cases import plan_of
from harness.problem.definition import FixedFiles, Problem
from harness.store import key_of

LONGEST_RUN_MS = 30_000
"""A solution that takes longer on a test sets no limit."""
_Opener = Callable[[], AbstractContextManager[Backend]]


def with_time_limit(kit: Kit, open_backend: _Opener, listener: Listener) -> Problem:
    """The problem under the limit that its `timing` gives. The cache keeps what was measured."""
    problem = kit.problem
    if problem.timing is None:
        return problem
    runs = dict(_runs(kit))
    parts = [
        (entry.launch and entry.launch.program.key, sorted(job.test.input for job in jobs))
        for entry, jobs in runs.items()
    ]
    key = key_of("timing", platform.node(), parts, problem.limits.memory_bytes)
    slowest = kit.store.read_record(key)
    if slowest is None and runs:
        with open_backend() as backend:
            slowest = _slowest(runs, f"{problem.name}: time limit", backend, listener)
        if slowest:
            kit.store.write_record(key, slowest)
    limits, timing = problem.limits, problem.timing
    reason = "no accepted solution could be timed"
    if slowest:
        steps = max(1, math.ceil(slowest["cpu_ms"] * timing.factor / timing.step_ms))
        limits = replace(limits, time_ms=steps * timing.step_ms)
        took = f"the {format_duration(slowest['cpu_ms'])} of {slowest['source']}"
        reason = f"{float(timing.factor):g} times {took}, rounded up"
    message = f"the package has no time limit, so it is {format_duration(limits.time_ms)}: {reason}"
    findings = (*problem.findings, Finding("derived-limit", message, "--time-limit sets another"))
    return replace(problem, limits=limits, timing=None, findings=findings)


def _runs(kit: Kit) -> Iterator[tuple[Entry, list[Run]]]:
    problem = kit.problem
    assert problem.timing is not None
    tests = {}
    for case in plan_of(problem).cases:
        if isinstance(case.test.source, FixedFiles):
            saved = kit.saved(case.test)
            tests[case.name] = TestFiles(saved.input, saved.answer), kit.interactor(case.arguments)
    for path in dict.fromkeys(timed.path for timed in problem.timing.runs):
        try:
            launch = kit.launch(kit.solution(path))
        except ConfigError:
            continue
        launch = replace(launch, limits=replace(launch.limits, time_ms=LONGEST_RUN_MS))
        chosen = [timed.tests for timed in problem.timing.runs if timed.path == path]
        wanted = [tests[name] for name in tests if any(not one or name in one for one in chosen)]
        jobs = [Run(launch, files, None, talker, False) for files, talker in dict.fromkeys(wanted)]
        yield Entry(problem.shown(path), launch), jobs


def _slowest(
    runs: dict[Entry, list[Run]], stage: str, backend: Backend, listener: Listener
) -> dict[str, Any]:
    slowest: dict[str, Any] = {}
    for entry in compiled(list(runs), stage, backend, listener):
        jobs, most_ms = [] if entry.refusal else runs[entry], -1
        for outcome in in_order(backend, jobs, len(jobs), stage, listener):
            if outcome.check.verdict in (Verdict.TLE, Verdict.JE):
                most_ms = -1
                break
            most_ms = max(most_ms, outcome.cpu_ms)
        if most_ms > slowest.get("cpu_ms", -1):
            slowest = {"source": entry.source, "cpu_ms": most_ms}
    return slowest
