"""The short, seeded stress that `verify` gives each solution which is expected to pass."""

from __future__ import annotations

import dataclasses

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.jobs import KeyOf
from harness.execution.runs import Launch
from harness.execution.scheduler import Scheduler
from harness.judging.expectations import must_pass
from harness.judging.jury import Jury
from harness.judging.submissions import Entry
from harness.languages import is_installed, language_of
from harness.model.counterexample import Search
from harness.model.events import Notice
from harness.model.results import Submission
from harness.problem.definition import Solution, Subtask
from harness.session.session import Building, Session
from harness.stress import setup
from harness.stress.loop import Quota
from harness.stress.scaling import SizeLimit
from harness.stress.search import StressRequest, StressSearch

ITERATIONS = 100
SECONDS = 5
_LEAST_ITERATIONS = 20
_MOST_DRAWS = 10 * ITERATIONS


class BriefStress(Struct, frozen=True):
    """`name` is the problem as the user named it. With `reuse`, a saved pass stands in for one."""

    session: Session
    scheduler: Scheduler
    jury: Jury
    name: str
    reuse: bool

    def added_to(
        self, solution: Solution, entry: Entry, submission: Submission, seconds: float | None
    ) -> Submission:
        """The submission with its `stress`, if it should get one. A failure is a surprise.

        `seconds` bounds the search, and then the shrinking.
        """
        jury, brute = self.jury, self.jury.problem.brute
        should_pass = submission.as_expected and must_pass(solution, jury.problem.subtasks)
        if not (should_pass and entry.launch and jury.task_type.has_answers):
            return submission
        is_other = brute != solution.path
        if not (brute and is_other and is_installed(language_of(brute, jury.languages))):
            return submission
        search = self._search(entry.source, entry.launch, seconds)
        submission = dataclasses.replace(submission, stress=search)
        if not (search and search.failure):
            return submission
        surprise = f"passes the tests, but stress found an input that gets {search.failure.verdict}"
        return dataclasses.replace(submission, as_expected=False, surprises=(surprise,))

    def _search(self, source: str, launch: Launch, seconds: float | None) -> Search | None:
        """None if there is nowhere to draw inputs that the brute force can answer."""
        jury, building = self.jury, Building(sanitize=launch.program.sanitize)
        budget_ms = None if seconds is None else max(1, round(seconds * 1000))
        request = StressRequest(self.name, source, building, budget_ms=budget_ms)
        stress = StressSearch(self.session, request, jury, self.scheduler, launch)
        easy = [
            one for one in setup.brute_subtasks(jury.problem) if setup.own_generators(jury, one)
        ]
        chosen = [one for one in stress.chosen if not easy or one in easy]
        if (stress.chosen and not chosen) or not setup.own_generators(jury, None):
            return None
        subtasks: list[Subtask | None] = chosen or [*easy] or setup.default_subtasks(jury)
        loop = stress.loop(subtasks)
        loop.cross_check = replace(loop.cross_check, only_brute=True)
        loop.stage, loop.size_limit = f"{jury.problem.name}: stress", SizeLimit(large_tokens=0)

        def run() -> Search:
            if seconds == 0:
                return dataclasses.replace(stress.summary(loop, 0), stopped_by="budget")
            least = _LEAST_ITERATIONS if seconds is None else 1
            quota = Quota(ITERATIONS, _MOST_DRAWS, min(SECONDS, seconds or SECONDS), least)
            return stress.run(loop, subtasks, quota)

        def is_pass(search: Search) -> bool:
            return not (search.failure or search.unconfirmed_file or was_cut_short(search, seconds))

        def lasts(search: Search) -> bool:
            return is_pass(search) and search.iterations >= _LEAST_ITERATIONS

        key = self.scheduler.run(KeyOf(("stress", loop.cross_check, loop.series)))
        loop.caches_inputs = self.reuse and key is not None
        search = jury.store.memo(key, Search, run, reuse=self.reuse, lasts=lasts) if key else run()
        if is_pass(search) and not search.iterations:
            self.session.listener(Notice(f"stress drew no input on which to compare {source}"))
        return dataclasses.replace(search, source=source)


def was_cut_short(search: Search, seconds: float | None) -> bool:
    """Whether Ctrl-C, or a bound of so many seconds, ended it before its usual time."""
    is_short = seconds is not None and search.stopped_by == "budget" and search.seconds < SECONDS
    return is_short or search.stopped_by == "interrupt"
