"""Builds the tests that a plan needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.checker import Checker
from harness.execution.jobs import KeyOf
from harness.execution.scheduler import Scheduler
from harness.execution.test_maker import MadeTest, MakeTest, TestFault
from harness.execution.validator import Validation
from harness.judging.failure_files import keep_files
from harness.judging.jury import Jury
from harness.judging.left_out import undrawn_notices, without_left_out
from harness.judging.sharing import with_shared_tests
from harness.model.checkers import Arguments, Comparison
from harness.model.errors import ConfigError, JudgeError
from harness.model.events import Listener, Notice
from harness.model.text import counted
from harness.problem.cases import Plan, homes_of, plan_of
from harness.problem.definition import Command, FixedFiles, Problem, Subtask, Test
from harness.store import harness_version, key_of


class TestSet(Struct, frozen=True):
    """A plan with its tests made, by name. It lacks those that `auto` left out.

    `notices` tell a setter of the ones that could not be drawn.
    """

    __test__ = False  # not one of pytest's

    plan: Plan
    made: dict[str, MadeTest]
    input_bytes: dict[str, int]
    notices: tuple[Notice, ...] = ()


def build_tests(jury: Jury, plan: Plan, scheduler: Scheduler) -> TestSet:
    """Generates, validates and answers. The first test that fails raises, by config order."""
    (tests,) = build_test_sets([(jury, plan)], scheduler)
    return tests


def build_test_sets(problems: Sequence[tuple[Jury, Plan]], scheduler: Scheduler) -> list[TestSet]:
    """`build_tests` for several problems, whose jobs share one queue."""
    makers = [_SetMaker(jury, plan, scheduler) for jury, plan in problems]
    jobs = [job for maker in makers if not maker.made for job in maker.jobs]
    stage = stage_of([jury for jury, _ in problems], "tests")
    with closing(scheduler.in_order(jobs, stage)) as results:
        return [maker.test_set(results) for maker in makers]


def stage_of(juries: Sequence[Jury], work: str) -> str:
    """What a progress bar is called."""
    return f"{juries[0].problem.name if len(juries) == 1 else 'contest'}: {work}"


class _SetMaker:
    """Each step of a test is cached. So is the whole set, to spare an unchanged one its jobs."""

    def __init__(self, jury: Jury, plan: Plan, scheduler: Scheduler) -> None:
        self._jury, self._wanted, self._scheduler = jury, plan, scheduler
        # Any test may turn out to be shared with a subtask that is wanted.
        self._plan = plan_of(jury.problem) if jury.problem.shares_tests else plan
        self._tests = tests = {case.test.name: case.test for case in self._plan.cases}
        for test in tests.values():
            _check_answer(jury, test)
        jobs = dict(_jobs(jury, tests))
        self._ready = {name: job.at_once(jury.store) for name, job in jobs.items()}
        self._due = [name for name, made in self._ready.items() if not made]
        self.jobs = tuple(jobs[name] for name in self._due)
        self._slot = key_of("test set", harness_version(), str(jury.problem.source), *self._due)
        saved = jury.store.recall(self._slot, tuple[str, list[MadeTest]])
        # The key needs every program built. A new set's jobs build them first, side by side.
        self.made = saved[1] if saved and saved[0] == scheduler.run(KeyOf(self.jobs)) else []

    def test_set(self, results: Iterator[MadeTest]) -> TestSet:
        """Unless the set was in the cache, the next `results` are those of its `jobs`."""
        jury, tests = self._jury, self._tests
        if self.jobs and not self.made:
            for name in self._due:
                try:
                    self.made.append(next(results))
                except TestFault as fault:
                    raise _explained(jury, tests[name], fault) from None
            if key := self._scheduler.run(KeyOf(self.jobs)):
                jury.store.remember(self._slot, (key, self.made))
        by_workers = dict(zip(self._due, self.made, strict=True))
        made = {name: self._ready[name] or by_workers[name] for name in tests}
        plan = without_left_out(jury.problem, self._plan, made)
        if jury.problem.shares_tests:
            plan = with_shared_tests(jury, plan, self._wanted, made, self._scheduler)
        notices = tuple(map(Notice, undrawn_notices(jury.problem, made)))
        made = {case.test.name: made[case.test.name] for case in plan.cases}
        _report_flaws(jury.problem, tests, made, self._scheduler.listener)
        sizes = {name: jury.store.size_of(test.files.input) for name, test in made.items()}
        return TestSet(plan, made, sizes, notices)


def _jobs(jury: Jury, tests: dict[str, Test]) -> Iterator[tuple[str, MakeTest]]:
    problem = jury.problem
    for owner in problem.subtasks:
        wanted = [test for test in owner.tests if test.name in tests]
        if not wanted:
            continue
        subtasks = homes_of(owner, problem.subtasks)
        tools = {own: _tools(jury, subtasks, own) for own in {test.arguments for test in wanted}}
        for test in wanted:
            validation, checkers = tools[test.arguments]
            is_answered = _has_answer(test) and (problem.trusts_answers or not checkers)
            arguments = test.arguments or owner.arguments
            reference = None if is_answered else jury.answerer(arguments, test.name)
            answer = jury.stored(test.answer, test.form) if test.answer else None
            source = jury.source(test, owner)
            yield test.name, MakeTest(source, validation, reference, checkers, answer, test.form)


def _tools(
    jury: Jury, subtasks: Sequence[Subtask], own: Arguments | None
) -> tuple[Validation, tuple[Checker, ...]]:
    """For a test that counts in these subtasks, and may have `args` of its own."""
    subtasks = [replace(subtask, arguments=own or subtask.arguments) for subtask in subtasks]
    checkers = (jury.task(one).checker for one in dict.fromkeys(x.arguments for x in subtasks))
    return jury.validation(subtasks), tuple(filter(None, checkers))


def _has_answer(test: Test) -> bool:
    source = test.source
    if isinstance(source, FixedFiles):
        return source.answer is not None
    return test.answer is not None or (isinstance(source, Command) and source.prints_answer)


def _check_answer(jury: Jury, test: Test) -> None:
    """A comparison needs an answer for every test. A special judge may do without."""
    problem = jury.problem
    is_answered = _has_answer(test) or (problem.reference and jury.task_type.has_answers)
    if is_answered or not isinstance(problem.checker, Comparison):
        return
    if not isinstance(test.source, FixedFiles):
        raise ConfigError("a generated test needs a `reference` to write its answer", test.place)
    answer = problem.shown(test.source.input.with_suffix(".ans"))
    raise ConfigError(f"there is no {answer}, and no `reference` to write it", test.place)


def _explained(jury: Jury, test: Test, fault: TestFault) -> JudgeError:
    lines = [fault.message, f"test: {test.name}"]
    if test.recipe:
        lines.append(f"recipe: {test.recipe}")
    if isinstance(test.source, FixedFiles):
        lines.append(f"input: {jury.problem.shown(test.source.input)}")
    elif fault.input:
        lines.append(f"input: {keep_files(jury.store, test.name, {'.in': fault.input})['.in']}")
    return JudgeError("\n".join(lines), fault.place if fault.place.file else test.place)


def _report_flaws(
    problem: Problem, tests: dict[str, Test], made: dict[str, MadeTest], listener: Listener
) -> None:
    flawed = [tests[name].source for name, test in made.items() if test.flaws]
    if flawed and isinstance(flawed[0], FixedFiles):
        kinds = ", ".join(dict.fromkeys(flaw.what for test in made.values() for flaw in test.flaws))
        others = f" and {counted(len(flawed) - 1, 'more input')}" if len(flawed) > 1 else ""
        listener(Notice(f"{problem.shown(flawed[0].input)}{others}: ignored {kinds}"))
