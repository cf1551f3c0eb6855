"""Takes sources through compiling, running and scoring to their results."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.calls import Call
from harness.execution.crashes import ExplainCrash, is_crash
from harness.execution.jobs import Compile, GradeGroup, Outcome, Standing
from harness.execution.runs import Launch
from harness.execution.scheduler import Scheduler
from harness.execution.worker import Worker
from harness.judging.failure_files import keep_failure
from harness.judging.grading import Grading, grade
from harness.judging.jury import Jury
from harness.judging.scoring import Tally, first_failure, score
from harness.judging.testset import TestSet
from harness.languages import Program
from harness.model.checkers import Comparison
from harness.model.results import Submission, SubtaskResult, TestResult
from harness.model.text import counted
from harness.model.verdicts import ACCEPTED, Check, Verdict
from harness.problem.cases import Case
from harness.problem.definition import Command, FixedFiles, Say


class Entry(Struct, frozen=True):
    """A source to judge, under the name to report. Without a `launch` it has a `refusal`."""

    source: str
    launch: Launch | None
    refusal: Check | None = None


class Judged(Struct, frozen=True):
    """A result, with the verdicts that decided each subtask and how many runs it took.

    `standings` are those of the problem's groups and subtasks. `phrases` has each test's
    `Check.phrases`, by its name. What is expected of the whole does not hold for the `ignored`.
    """

    submission: Submission
    verdicts: dict[str, set[Verdict]]
    runs: int = 0
    reused_runs: int = 0
    standings: dict[str, Standing] = {}
    phrases: dict[str, tuple[str, ...]] = {}
    ignored: frozenset[str] = frozenset()


def compiled(
    entries: Sequence[Entry], stage: str, scheduler: Scheduler, *, admits_faults: bool = False
) -> list[Entry]:
    """The entries, with a refusal for each that cannot be built.

    A fault of the machine is raised, or with `admits_faults` becomes that entry's JE.
    """
    programs = {at: entry.launch.program for at, entry in enumerate(entries) if entry.launch}
    is_queued = len(programs) > scheduler.workers > 1
    order = scheduler.run(Call(_build_order, programs)) if is_queued else [*programs]
    jobs = [Compile(programs[at], admits_faults) for at in order]
    refusals = dict(zip(order, scheduler.in_order(jobs, f"{stage}: compile"), strict=True))
    return [replace(one, refusal=refusals.get(at, one.refusal)) for at, one in enumerate(entries)]


def _build_order(worker: Worker, programs: dict[int, Program]) -> list[int]:
    """While one build precompiles a header, the other workers get builds that need not wait."""
    sharing = [
        at
        for at, program in programs.items()
        if program.language.shares_header(worker.store.path(one) for _, one in program.files)
    ]
    return [*sharing[:1], *sorted(programs.keys() - sharing), *sharing[1:]]


def judge_entries(
    jury: Jury, tests: TestSet, entries: Sequence[Entry], grading: Grading, scheduler: Scheduler
) -> list[Judged]:
    """The result of each entry that `compiled` gave."""
    return judge_problems([(jury, tests, entries)], grading, scheduler)


def judge_problems(
    problems: Sequence[tuple[Jury, TestSet, Sequence[Entry]]],
    grading: Grading,
    scheduler: Scheduler,
    on_interrupt: Callable[[list[Judged]], object] | None = None,
) -> list[Judged]:
    """`judge_entries` for several problems, in their order. All their runs share one queue.

    On Ctrl-C, `on_interrupt` gets the results so far, in which an unfinished entry is SKIPPED.
    """
    runnable = [
        (jury, tests, [one.launch for one in entries if one.launch and not one.refusal])
        for jury, tests, entries in problems
    ]
    runs = [(jury, tests, one) for jury, tests, launches in runnable for one in launches]
    graded = [Tally(tests.plan, grading.all_tests) for _, tests, _ in runs]

    def results() -> list[Judged]:
        tallies = iter(graded)
        return [
            _refused(jury, tests, entry, entry.refusal)
            if entry.refusal
            else _scored(jury, tests, entry, next(tallies), scheduler)
            for jury, tests, entries in problems
            for entry in entries
        ]

    try:
        grade(runnable, graded, grading, scheduler)
    except KeyboardInterrupt:
        if on_interrupt:
            on_interrupt(results())
        raise
    if grading.explains_failures:
        _explain_crashes(runs, graded, grading, scheduler)
        for (jury, tests, _), tally in zip(runs, graded, strict=True):
            _add_hints(jury, tests, tally)
    return results()


def _explain_crashes(
    runs: Sequence[tuple[Jury, TestSet, Launch]],
    tallies: Sequence[Tally],
    grading: Grading,
    scheduler: Scheduler,
) -> None:
    """Adds to the message of each tally's first crash. No verdict changes."""
    crashes = []
    for (jury, tests, launch), tally in zip(runs, tallies, strict=True):
        outcomes = tally.outcomes
        own = (at for at in outcomes if tally.counts(at) and is_crash(launch, outcomes[at].check))
        if (first := min(own, default=None)) is not None:
            case = tests.plan.cases[first]
            task, files = jury.task(case.arguments), tests.made[case.test.name].files
            job = ExplainCrash(launch, task, files, outcomes[first].check, grading.reuse)
            crashes.append((outcomes, first, job))
    checks = scheduler.in_order([job for _, _, job in crashes], "sanitizers") if crashes else ()
    for (outcomes, first, _), check in zip(crashes, checks, strict=True):
        outcomes[first] = replace(outcomes[first], check=check)


def _add_hints(jury: Jury, tests: TestSet, tally: Tally) -> None:
    """For the first failure of each subtask."""
    for index, outcome in tally.outcomes.items():
        if outcome.output and tally.may_fail_first(index):
            case = tests.plan.cases[index]
            task, files = jury.task(case.arguments), tests.made[case.test.name].files
            tally.outcomes[index] = outcome.with_hint(jury.store, task, files)


def _refused(jury: Jury, tests: TestSet, entry: Entry, refusal: Check) -> Judged:
    subtasks = tuple(
        SubtaskResult(subtask.name, refusal.verdict, Fraction(0), subtask.points)
        for subtask in tests.plan.subtasks
    )
    verdicts = {subtask.name: {refusal.verdict} for subtask in subtasks}
    return Judged(_submission(jury, entry, refusal, subtasks, ()), verdicts)


def _scored(jury: Jury, tests: TestSet, entry: Entry, tally: Tally, scheduler: Scheduler) -> Judged:
    outcomes = {index: one for index, one in tally.outcomes.items() if tally.counts(index)}
    shown = {index for index in outcomes if tally.may_fail_first(index) or tally.earns_alone(index)}
    results = tuple(
        _test_result(jury, tests, case, outcomes.get(index), index in shown)
        for index, case in enumerate(tests.plan.cases)
    )
    if any(tally.counts(at) and at not in outcomes for at in range(len(results))):
        return _unfinished(jury, tests, entry, results)
    failure = first_failure(outcomes)
    check = ACCEPTED if failure is None else outcomes[failure].check

    def run_grader(program: Command, members: tuple[Standing, ...]) -> Standing:
        return scheduler.run(GradeGroup(jury.tool(program), members, jury.problem.jury_time_ms))

    scores = score(tally, jury.problem.tree, jury.problem.blame, run_grader)
    submission = _submission(jury, entry, check, scores.subtasks, results)
    if scores.root and submission.score is not None:
        submission = _with_standing(submission, scores.root)
    reused = sum(outcome.reused for outcome in outcomes.values())
    phrases = {results[index].name: one.check.phrases for index, one in outcomes.items()}
    ignored = frozenset(one.name for one in tests.plan.subtasks if one.say is Say.IGNORED)
    return Judged(
        submission, scores.verdicts, len(outcomes), reused, scores.standings, phrases, ignored
    )


def _unfinished(
    jury: Jury, tests: TestSet, entry: Entry, results: tuple[TestResult, ...]
) -> Judged:
    """An entry whose runs were interrupted. A subtask has a verdict if its runs settle one."""
    subtasks = []
    for subtask in tests.plan.subtasks:
        own = [test for test in results if subtask.name in test.subtasks]
        verdict = next((test.verdict for test in own if test.verdict is not Verdict.AC), Verdict.AC)
        use = max(test.cpu_ms for test in own), max(test.memory_kib for test in own)
        subtasks.append(SubtaskResult(subtask.name, verdict, None, subtask.points, *use))
    done = sum(test.verdict is not Verdict.SKIPPED for test in results)
    message = f"interrupted after {done:,} of {counted(len(results), 'test')}"
    check = Check(Verdict.SKIPPED, message=message)
    return Judged(_submission(jury, entry, check, tuple(subtasks), results), {})


def _with_standing(submission: Submission, root: Standing) -> Submission:
    """The submission with the root group's score and verdict.

    One that is accepted for a part of the points keeps the verdict of its first failing test.
    """
    verdict, points = root
    if verdict is not Verdict.AC:
        message = next((test.message for test in submission.tests if test.verdict is verdict), "")
        return dataclasses.replace(submission, verdict=verdict, score=Fraction(0), message=message)
    if points >= submission.max_score > 0:
        return dataclasses.replace(submission, verdict=verdict, score=points, message="")
    return dataclasses.replace(submission, score=points)


def _submission(
    jury: Jury,
    entry: Entry,
    check: Check,
    subtasks: tuple[SubtaskResult, ...],
    tests: tuple[TestResult, ...],
) -> Submission:
    launch, tree = entry.launch, jury.problem.tree
    most = sum((subtask.max_score for subtask in subtasks), Fraction())
    if tree and [one.name for one in subtasks] == [one.name for one in jury.problem.subtasks]:
        most = tree.max_score
    is_graded = check.verdict not in (Verdict.SKIPPED, Verdict.JE)
    is_graded &= all(test.verdict is not Verdict.JE for test in tests)
    if not is_graded:
        subtasks = tuple(dataclasses.replace(one, score=None) for one in subtasks)
    return Submission(
        source=entry.source,
        language=launch.program.language.name if launch else None,
        verdict=check.verdict,
        score=Fraction(sum(one.score or 0 for one in subtasks)) if is_graded else None,
        max_score=most,
        message=check.message,
        time_limit_ms=(launch or jury.problem).limits.time_ms,
        subtasks=subtasks,
        tests=tests,
        files=_own_files(jury, launch.program) if launch else (),
    )


def _own_files(jury: Jury, program: Program) -> tuple[tuple[str, Path], ...]:
    """The program's sources, the main one first, without all that the problem has added."""
    if not program.language.is_source:
        return ()
    store, additions = jury.store, jury.problem.assembling.additions.values()
    folder, files = os.path.dirname(program.main), dict(program.files)
    added = {os.path.join(folder, name) for one in additions for name, _ in one.files}
    main = store.path(files.pop(program.main))
    if any(one.prelude for one in additions):
        main = store.path(store.add_bytes(main.read_bytes().split(b"#line 1\n", 1)[-1]))
    added.update(program.graders, program.spare, program.borrowed)
    others = [name for name in files if name not in added]
    return (program.main, main), *((name, store.path(files[name])) for name in others)


def _test_result(
    jury: Jury, tests: TestSet, case: Case, outcome: Outcome | None, is_shown: bool
) -> TestResult:
    recipe, input_bytes = case.test.recipe, tests.input_bytes[case.test.name]
    if outcome is None:
        return TestResult(
            case.name,
            Verdict.SKIPPED,
            recipe=recipe,
            input_bytes=input_bytes,
            subtasks=case.subtasks,
        )
    check = outcome.check
    result = TestResult(
        name=case.name,
        verdict=check.verdict,
        share=check.share,
        cpu_ms=outcome.cpu_ms,
        wall_ms=outcome.wall_ms,
        memory_kib=outcome.memory_kib,
        output_bytes=outcome.output_bytes,
        message=check.message,
        recipe=recipe,
        difference=check.difference,
        input_bytes=input_bytes,
        worker=outcome.worker,
        subtasks=case.subtasks,
    )
    if not (is_shown and check.verdict.is_failure):
        return result
    made, source = tests.made[case.test.name], case.test.source
    paths = keep_failure(jury.store, case.name, made.files, outcome)
    if isinstance(source, FixedFiles) and not source.input.is_relative_to(jury.store.location):
        paths |= {".ans": source.answer} if source.answer else {}
        paths |= {} if made.flaws else {".in": source.input}
    checker = jury.checker(case.arguments) if check.difference else None
    return dataclasses.replace(
        result,
        comparison=checker.method if checker and isinstance(checker.method, Comparison) else None,
        stderr=outcome.stderr,
        input_file=paths[".in"],
        output_file=paths.get(".out"),
        answer_file=paths.get(".ans"),
        transcript_file=paths.get(".talk"),
    )
