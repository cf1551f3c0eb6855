"""Finds the time limits that separate the right solutions from the slow ones.

Noise only adds time. So a run that looks near the limit from below is repeated alone, and its
least time counts. One that is barely over may just have ended its subtask early, so the tests
after it get their turn.
"""

from __future__ import annotations

import math
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from msgspec import Struct

from harness.audit.auditor import Auditor
from harness.checking.runs import CPU_CAP
from harness.execution.jobs import RunTest
from harness.execution.runs import Launch
from harness.execution.worker import Worker
from harness.model.findings import Finding
from harness.model.limits import format_duration
from harness.model.results import Submission, TestResult, Timing
from harness.model.verdicts import Verdict
from harness.problem.cases import Case
from harness.problem.definition import Expectation, Solution

RIGHT_SHARE, SLOW_SHARE = 0.75, 1.25
"""Of the limit: a right solution should stay below the one, and a slow one pass the other."""
_REPEATS = 3
_USUAL_LEAST_MS = 1000
_ROUND_STEPS_MS = (1000, 500, 100, 50, 10, 1)


class Retime(Struct, frozen=True):
    """Gives the least CPU time of up to `repeats` runs, which stop at one within `enough_ms`."""

    job: RunTest
    repeats: int
    enough_ms: int

    def cache_key(self, worker: Worker) -> object:
        return platform.node(), self.job, self.repeats

    def run(self, worker: Worker) -> int:
        times: list[int] = []
        while len(times) < self.repeats and not (times and times[-1] <= self.enough_ms):
            outcome = self.job.run(worker)
            times.append(_counted_ms(outcome.check.verdict, outcome.cpu_ms, self.job.launch))
        return min(times)


@dataclass
class SolutionTimes:
    """One solution's time on each test of some subtasks, or None where it was not run."""

    source: str
    launch: Launch
    subtask: str | None
    times_ms: dict[Case, int | None]

    @property
    def slowest(self) -> tuple[Case, int]:
        return max(((case, ms or 0) for case, ms in self.times_ms.items()), key=lambda x: x[1])

    @property
    def share(self) -> float:
        """Of its own limit, which has its language's time factor."""
        return self.slowest[1] / self.launch.limits.time_ms


@dataclass
class Margins:
    """The runs that must stay within the time limit, and the groups in which one must pass it.

    The `other_` ones bound the limit too, but get no warning: their solution is wrong in some
    other way, or has missed its expectation.
    """

    auditor: Auditor
    right: list[SolutionTimes]
    slow: list[SolutionTimes]
    other_in_time: list[SolutionTimes] = field(default_factory=list)
    other_slow: list[SolutionTimes] = field(default_factory=list)

    @property
    def slowest_right(self) -> Timing | None:
        return max(map(self._timing, self.right), key=lambda one: one.time_ms, default=None)

    @property
    def fastest_slow(self) -> Timing | None:
        return min(map(self._timing, self.slow), key=lambda one: one.time_ms, default=None)

    @property
    def least_limit(self) -> Timing | None:
        timings = map(self._timing, self.right + self.other_in_time)
        return max(timings, key=lambda one: one.time_ms, default=None)

    @property
    def most_limit(self) -> Timing | None:
        timings = map(self._timing, self.slow + self.other_slow)
        return min(timings, key=lambda one: one.time_ms, default=None)

    def _timing(self, runs: SolutionTimes) -> Timing:
        time_ms = round(min(runs.share, CPU_CAP) * self.auditor.problem.limits.time_ms)
        return Timing(runs.source, runs.slowest[0].name, time_ms)

    def findings(self) -> Iterator[Finding]:
        """Warns of each solution whose time is near the limit, once more runs have confirmed it."""
        for runs in self.right:
            settled: set[Case] = set()
            while runs.share > RIGHT_SHARE and (case := runs.slowest[0]) not in settled:
                settled.add(case)
                runs.times_ms[case] = min(runs.slowest[1], self._retimed(runs, case, _REPEATS))
            if runs.share > RIGHT_SHARE:
                advice = "A slower judge may fail it. Raise `limits.time`, or give its language a "
                yield self._finding(runs, "should pass, but takes", advice + "`time_factor`.")
        reported = set()
        for runs in self.slow:
            for case in [case for case, ms in reversed(runs.times_ms.items()) if ms is None]:
                if runs.share < SLOW_SHARE:
                    runs.times_ms[case] = self._retimed(runs, case, 1)
            if runs.share < SLOW_SHARE and runs.source not in reported:
                reported.add(runs.source)
                advice = "A faster judge may pass it. Lower `limits.time`, or add a harder test: "
                advice += "`harness slowest` seeks one."
                yield self._finding(runs, "should be too slow, but takes only", advice)

    def _retimed(self, runs: SolutionTimes, case: Case, repeats: int) -> int:
        auditor = self.auditor
        files = auditor.tests.made[case.test.name].files
        task = auditor.jury.task(case.arguments).unchecked()
        job = RunTest(runs.launch, task, files, keep_output=False)
        enough_ms = int(runs.launch.limits.time_ms * RIGHT_SHARE)
        (time_ms,) = auditor.each([Retime(job, repeats, enough_ms)], int)
        return time_ms

    def _finding(self, runs: SolutionTimes, verb: str, advice: str) -> Finding:
        case, time_ms = runs.slowest
        limit = format_duration(runs.launch.limits.time_ms)
        message = f"it {verb} {format_duration(time_ms)} on {case.name}, with a limit of {limit}"
        return Finding("thin-margin", message, advice, runs.source, subtask=runs.subtask)


def margins_of(
    auditor: Auditor, results: Sequence[tuple[Solution, Launch | None, Submission]]
) -> Margins:
    """Only an expectation of exactly AC or exactly TLE that was met gives `right` or `slow`."""
    margins = Margins(auditor, [], [])
    if auditor.jury.task_type.takes_outputs:  # Contestants have no time limit.
        return margins
    for solution, launch, submission in results:
        if launch is None or launch.program.sanitize or not submission.tests:
            continue
        tests = dict(zip(auditor.tests.plan.cases, submission.tests, strict=True))
        right = SolutionTimes(submission.source, launch, None, {})
        for expectation in solution.expectations:
            name = expectation.subtask
            if expectation.allowed == (Verdict.TLE,) and not (name or auditor.is_whole):
                continue  # Its slowest test may lie in a subtask that was left out.
            own = {case: test for case, test in tests.items() if not name or name in case.subtasks}
            verdicts = {test.verdict for test in own.values()}
            times = {case: _time_ms(test, launch) for case, test in own.items()}
            if expectation.allowed == (Verdict.AC,) and verdicts == {Verdict.AC}:
                right.times_ms |= times
            elif expectation.allowed == (Verdict.TLE,) and Verdict.TLE in verdicts:
                margins.slow.append(replace(right, subtask=name, times_ms=times))
            else:
                covered = {c: own[c] for c in own if expectation.covers(c.name, c.subtasks)}
                _add_others(margins, replace(right, subtask=name), expectation, covered)
        if right.times_ms:
            margins.right.append(right)
    return margins


def proposed_limit_ms(least: Timing | None, most: Timing | None) -> int | None:
    """A round limit from `least` to below `most`, if there is one.

    It is twice the time that must pass, and a second at least. If that would be over half of the
    time that must not, it goes down to that half, but not below the middle of the two.
    """
    if not (least or most):
        return None
    low, high = max(1, least.time_ms if least else 0), most.time_ms if most else math.inf
    aim = min(max(2 * low, _USUAL_LEAST_MS), max(high / 2, math.sqrt(low * high)))
    ranges = (  # with wide margins, with those that get no warning, and with none
        (2 * low, min(high / 2, 1.5 * aim)),
        (low / RIGHT_SHARE, high / SLOW_SHARE),
        (low, high - 1),
    )
    for first, last in ranges:
        for step in _ROUND_STEPS_MS:
            near = (step * math.floor(aim / step), step * math.ceil(aim / step))
            if fitting := [one for one in near if first <= one <= last]:
                return min(fitting, key=lambda one: abs(one - aim))
    return None


def _add_others(
    margins: Margins, blank: SolutionTimes, expected: Expectation, tests: dict[Case, TestResult]
) -> None:
    """Adds the runs that would miss the expectation on the other side of the limit."""
    times = {case: _time_ms(test, blank.launch) for case, test in tests.items()}
    times = {case: time_ms for case, time_ms in times.items() if time_ms is not None}
    needed, verdicts = (
        {*(expected.required or expected.overall)},
        {t.verdict for t in tests.values()},
    )
    if not times:
        return
    if not expected.permits(Verdict.TLE):
        margins.other_in_time.append(replace(blank, times_ms=times))
    elif Verdict.TLE in needed and needed & verdicts <= {Verdict.TLE}:
        margins.other_slow.append(replace(blank, times_ms=times))
    elif expected.score:
        for case, time_ms in times.items():
            is_slow = tests[case].verdict is Verdict.TLE
            side = margins.other_slow if is_slow else margins.other_in_time
            side.append(replace(blank, times_ms={case: time_ms}))


def _time_ms(test: TestResult, launch: Launch) -> int | None:
    was_run = test.verdict is not Verdict.SKIPPED
    return _counted_ms(test.verdict, test.cpu_ms, launch) if was_run else None


def _counted_ms(verdict: Verdict, cpu_ms: int, launch: Launch) -> int:
    """A run that was stopped while it waited counts as one that was stopped while it worked."""
    limit_ms = launch.limits.time_ms
    return CPU_CAP * limit_ms if verdict is Verdict.TLE and cpu_ms <= limit_ms else cpu_ms
