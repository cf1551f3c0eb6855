"""The command `mutate`, from the user's request to the result."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.calls import Call
from harness.execution.runs import Launch
from harness.execution.scheduler import Deadline, Scheduler
from harness.execution.test_maker import Reference
from harness.judging.expectations import must_pass
from harness.judging.jury import Jury
from harness.judging.submissions import Entry
from harness.judging.testset import build_tests
from harness.languages import Program, is_installed, language_of
from harness.model.errors import ConfigError, JudgeError, Place
from harness.model.events import Notice
from harness.model.mutants import Fate, Mutant, Mutation
from harness.model.verdicts import Check, Verdict
from harness.mutate.builds import edits_of, source_of, why_unsupported
from harness.mutate.edits import fair_order
from harness.mutate.holes import HoleShrinker
from harness.mutate.jobs import KnownTest, run_original
from harness.mutate.runner import MutantRunner, MutantState
from harness.problem.cases import Plan, plan_of, subtasks_named
from harness.problem.definition import Problem, Subtask
from harness.session.kept_tests import check_keepable
from harness.session.session import Building, Session
from harness.session.sources import require_built, source_path
from harness.store import Store, key_of
from harness.stress import setup
from harness.stress.cross_check import CrossCheck
from harness.stress.loop import StressLoop
from harness.stress.saving import Saver

DRAWS = 500


class MutateRequest(Struct, frozen=True):
    """What to mutate, and how far. Fields are the options of the command."""

    problem: str
    source: str | None = None
    language: str | None = None
    iterations: int | None = None
    budget_ms: int | None = None
    keep: bool = False


def find_holes(session: Session, problem: Problem, request: MutateRequest) -> Mutation:
    """The budget starts once the tests are made and the original has passed them."""
    if request.keep:
        check_keepable(problem)
    jury, plan = session.jury(problem), plan_of(problem, session.options.subtasks)
    if request.source:
        name, path, why = request.source, source_path(request.source, problem), None
    else:
        path, why = _default_source(jury, plan)
        name = problem.shown(path)
    original = jury.launch(jury.solution(path, request.language))
    if reason := why_unsupported(original.program.language):
        raise ConfigError(reason, Place(name))
    with session.scheduler([problem], [path]) as scheduler:
        require_built([Entry(name, original)], "mutate", scheduler)
        edits = edits_of(original.program, jury.store, name)
        if not edits:
            raise ConfigError("there is no place in it to plant a bug", Place(name))
        tests = _passed_tests(jury, plan, scheduler, original, name)
        subtasks = _subtasks_to_draw_in(session, jury)
        runner = MutantRunner(
            _shrinker(jury, scheduler, jury.trusted(name, original, "original"), subtasks),
            source_of(original.program, jury.store),
            tests,
            [MutantState(edit) for edit in fair_order(edits, problem.seed)],
            (request.iterations or DRAWS) if subtasks else 0,
        )
        deadline = Deadline(request.budget_ms / 1000 if request.budget_ms else None)
        stopped_by = runner.run(deadline)
        seconds = round(deadline.spent_seconds, 3)
        building = Building(request.language)
        saver = Saver(session, jury, scheduler, "mutate", request.problem, building)
        mutants = tuple(
            _reported(state, runner.source, saver, subtasks, keep=request.keep)
            for state in sorted(runner.mutants, key=lambda one: one.edit)
        )
    fates = Counter(mutant.fate for mutant in mutants)
    counts, inputs = {fate: fates[fate] for fate in Fate}, len(runner.drawn_tests)
    return Mutation(
        problem.name, name, why, len(tests), inputs, seconds, stopped_by, counts, mutants
    )


def _default_source(jury: Jury, plan: Plan) -> tuple[Path, str]:
    """A right solution, and why that one."""
    problem = jury.problem
    right = [one.path for one in problem.solutions if must_pass(one, plan.subtasks)]
    right = list(dict.fromkeys([*right, *filter(None, [problem.reference])]))
    right = [path for path in right if not jury.is_outputs(path)]
    if not right:
        raise ConfigError(f"{problem.name} has no right solution to mutate: name a SOURCE")
    languages = {path: language_of(path, jury.languages) for path in right}
    usable = [
        one for one in right if not why_unsupported(languages[one]) and is_installed(languages[one])
    ]
    if len(usable) < 2:
        return (usable or right)[0], "it is the only right solution that can be mutated"
    others = [path for path in usable if path not in (problem.reference, problem.brute)]
    if not others:
        return (
            problem.reference if problem.reference in usable else usable[0]
        ), "it is the reference"
    why = "it is the first right solution besides the reference and the brute force"
    scripts = [path for path in others if languages[path].family == "python"]
    if scripts and scripts[0] != others[0]:
        return scripts[0], f"{why} that needs no compiling"
    return others[0], why


def _passed_tests(
    jury: Jury, plan: Plan, scheduler: Scheduler, original: Launch, name: str
) -> dict[str, KnownTest]:
    """Every test by name, once the original has passed it."""
    built = build_tests(jury, plan, scheduler)
    made, plan = built.made, built.plan
    known = (KnownTest(made[one.test.name].files, jury.task(one.arguments)) for one in plan.cases)
    jobs = [Call(run_original, original, test) for test in known]
    results = scheduler.in_order(jobs, "the original")
    tests = {}
    for result, case in zip(results, plan.cases, strict=True):
        if not isinstance(result, Check):
            tests[case.name] = result
        elif result.verdict is Verdict.JE:
            raise JudgeError(f"{result.message}\ntest: {case.name}")
        else:
            message = f"only a right solution can be mutated, and this gets {result.verdict}"
            raise ConfigError(f"{message} on {case.name}\n{result.message}".strip(), Place(name))
    return tests


def _subtasks_to_draw_in(session: Session, jury: Jury) -> list[Subtask | None]:
    """Where to draw the inputs that survivors are stressed on."""
    chosen = subtasks_named(jury.problem, session.options.subtasks)
    subtasks: list[Subtask | None] = [one for one in chosen if setup.own_generators(jury, one)]
    if not chosen and setup.own_generators(jury, None):
        subtasks = setup.default_subtasks(jury)
    if not subtasks:
        message = "there is no input description or generator to draw from"
        session.listener(Notice(f"{message}, so no survivor can be proved a hole"))
    return subtasks


def _shrinker(
    jury: Jury, scheduler: Scheduler, original: Reference, subtasks: Sequence[Subtask | None]
) -> HoleShrinker:
    """A hole's answer is the reference's where there is one, as a kept test's will be."""
    tasks = setup.tasks_for(jury, subtasks)
    cross_check = CrossCheck(original.launch, None, jury.reference or original, False, tasks)
    loop = StressLoop(cross_check, setup.series_for(jury, subtasks), scheduler, jury.store)
    return HoleShrinker(loop, [setup.series_for(jury, [one], []) for one in subtasks])


def _reported(
    state: MutantState, source: bytes, saver: Saver, subtasks: Sequence[Subtask | None], keep: bool
) -> Mutant:
    """A mutant as the result shows it. A hole's source and input are saved."""
    edit, ran, problem = state.edit, state.twin or state, saver.jury.problem
    mutant = Mutant(edit.kind, edit.line(source), *edit.diff(source), ran.fate, ran.inputs)
    if ran.hole is None or state.launch is None:
        return replace(mutant, message=ran.message)
    file = _saved_source(state.launch.program, saver.jury.store)
    drawn_in = subtasks[ran.hole.failure.best.drawn.subtask_index]
    subtask = drawn_in if drawn_in and drawn_in.arguments else None
    among = subtasks_named(problem, saver.session.options.subtasks) or problem.subtasks
    failure = saver.counterexample(file, ran.hole.failure, subtask, among if keep else None)
    return replace(mutant, failure=failure, file=file)


def _saved_source(program: Program, store: Store) -> Path:
    """The mutant's source, beside what it includes or imports."""

    def fill(folder: Path) -> None:
        for name, digest in program.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(store.path(digest), folder / name)

    return store.folder(key_of("mutant", program.files)[:16], fill) / program.main
