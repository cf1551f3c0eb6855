"""Chooses for a search the subtasks to draw in, the generators, and the solutions to trust.

Where a subtask is None, it stands for the whole problem.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from harness.execution.crashes import sanitized
from harness.execution.runs import Launch
from harness.execution.task_types import TaskType
from harness.execution.test_maker import Reference
from harness.judging.jury import Jury
from harness.model.checkers import Comparison
from harness.model.errors import ConfigError, Place
from harness.model.verdicts import Verdict
from harness.problem.definition import (
    RANDOM,
    SEED_MARK,
    Command,
    FixedFiles,
    Problem,
    Recipe,
    Subtask,
    Test,
)
from harness.problem.outline import Outline, outline_of
from harness.problem.recipes import is_auto
from harness.spec import Spec
from harness.spec.solve.unstated import unstated_ends
from harness.stress import scaling
from harness.stress.cross_check import CrossCheck
from harness.stress.inputs import (
    NOTHING_TO_DRAW,
    BruteSubtask,
    Generator,
    InputSeries,
    SubtaskInputs,
)


def drawable(problem: Problem) -> list[Subtask]:
    """The subtasks that stand for a class of inputs. One of samples alone does not."""
    return [
        subtask
        for subtask in problem.subtasks
        if subtask.includes
        or (problem.shares_tests and subtask.points)
        or subtask.spec is not problem.spec
        or any(not isinstance(test.source, FixedFiles) for test in subtask.tests)
    ]


def brute_subtasks(problem: Problem) -> list[Subtask]:
    """The subtasks in which the config expects the brute force to pass."""
    passed = {
        expectation.subtask
        for solution in problem.solutions
        if solution.path == problem.brute
        for expectation in solution.expectations
        if expectation.allowed == (Verdict.AC,)
    }
    return [subtask for subtask in drawable(problem) if {subtask.name, None} & passed]


def with_validations(jury: Jury, subtasks: Sequence[Subtask]) -> tuple[BruteSubtask, ...]:
    """The subtasks, each with the means to tell whether an input lies in it."""
    is_everywhere = len(subtasks) == len(drawable(jury.problem))
    found = []
    for subtask in subtasks:
        whole = jury.validation([subtask])
        # The input has passed the problem's own validators already.
        own = replace(whole, validators=tuple(call for call in whole.validators if call.subtask))
        found.append(BruteSubtask(subtask.name, own if is_everywhere or not own.is_empty else None))
    return tuple(found)


def generators_outline(problem: Problem) -> Outline | None:
    file = problem.generators
    return outline_of(file.path, problem.shown(file.path)) if file else None


def own_generators(jury: Jury, subtask: Subtask | None) -> tuple[tuple[Generator, ...], ...]:
    """Two groups, both scaled to each iteration's size: `random`, and the tests' own recipes.

    `random` would guess at a bound that is not stated, so there the others draw alone.
    """
    problem = jury.problem
    outline = generators_outline(problem)
    tests = subtask.tests if subtask else [test for one in problem.subtasks for test in one.tests]
    found = (generator_of(jury, test, outline) for test in tests)
    own = tuple({one.recipe: one for one in found if one}.values())
    uses_random = any(
        is_auto(test.source)
        or (isinstance(test.source, Recipe) and test.source.generator == RANDOM)
        for test in tests
    )
    spec = subtask.spec if subtask else problem.spec
    if own and spec and not (uses_random or problem.validators) and unstated_ends(spec):
        return (own,)
    built_in = (Generator(Recipe(RANDOM), scales=True),) if problem.spec else ()
    return tuple(group for group in (built_in, own) if group)


def generator_of(jury: Jury, test: Test, outline: Outline | None) -> Generator | None:
    """The recipe or program of a test. None if it gives nothing that `random` does not."""
    recipe, spec = test.source, jury.problem.spec
    if isinstance(recipe, FixedFiles) or is_auto(recipe):
        return None
    if isinstance(recipe, Command):
        if recipe.output_name:  # It prints no input.
            return None
        words = tuple(word.replace(str(test.seed), SEED_MARK) for word in recipe.arguments)
        # Only a validator can tell whether other arguments still give a valid input.
        scales = bool(spec or jury.problem.validators)
        tool = jury.tool(replace(recipe, arguments=words))
        varies = scales or words != recipe.arguments
        return Generator(tool, scales, place=test.place) if varies else None
    if spec is None:
        return Generator(recipe, scales=False, place=test.place)
    if recipe.generator == RANDOM:
        shaped = unpinned(recipe, spec)
        return Generator(shaped, scales=True, place=test.place) if shaped.arguments else None
    parameters = parameters_of(recipe, outline)
    # With no size to lower, it would make a full-sized test at every call.
    if not (recipe.arguments or set(scaling.size_names(spec)) & set(parameters)):
        return None
    return Generator(recipe, True, parameters, test.place)


def unpinned(recipe: Recipe, spec: Spec) -> Recipe:
    """`random` with only such keys as `shape`, since each iteration pins the variables."""
    return Recipe(RANDOM, tuple(pair for pair in recipe.arguments if pair[0] not in spec.names))


def parameters_of(recipe: Recipe, outline: Outline | None) -> tuple[str, ...]:
    """Those of the function that the recipe calls, as far as they are known."""
    signature = outline.names.get(recipe.generator) if outline else None
    return (signature and signature.allowed) or ()


def series_for(
    jury: Jury, subtasks: Sequence[Subtask | None], generators: Sequence[Generator] | None = None
) -> InputSeries:
    """Draws from the `generators` in each subtask, or else from the subtask's own."""
    problem, inputs = jury.problem, []
    for subtask in subtasks:
        groups = own_generators(jury, subtask) if generators is None else (tuple(generators),)
        maker = jury.input_maker(subtask)
        recipes = (one.recipe for group in groups for one in group)
        if not any(isinstance(one, Recipe) and one.generator != RANDOM for one in recipes):
            maker = replace(maker, code=None)  # so that a fault is not blamed on that file
        name = subtask.name if subtask else None
        uses_auto = generators is None and any(group[0].is_random for group in groups)
        inputs.append(
            SubtaskInputs(**asdict(maker), name=name, generators=groups, uses_auto=uses_auto)
        )
    brute = with_validations(jury, brute_subtasks(problem))
    rank = scaling.rank_of(problem.spec) if problem.spec else 1
    has_bounds = problem.spec is not None and not unstated_ends(problem.spec)
    return InputSeries(tuple(inputs), brute, problem.seed, rank, has_bounds)


def default_subtasks(jury: Jury) -> list[Subtask | None]:
    """The subtasks that have something to draw from, or else the whole problem."""
    subtasks = [one for one in drawable(jury.problem) if own_generators(jury, one)]
    if not subtasks and not own_generators(jury, None):
        raise ConfigError(NOTHING_TO_DRAW, Place(jury.problem.name or None))
    return [*subtasks] or [None]


def tasks_for(jury: Jury, subtasks: Sequence[Subtask | None]) -> tuple[TaskType, ...]:
    return tuple(jury.task(subtask.arguments if subtask else ()) for subtask in subtasks)


def cross_check_for(
    jury: Jury, solution: Launch, subtasks: Sequence[Subtask | None], against: Path | None = None
) -> CrossCheck:
    """`against` replaces brute force and reference. With nothing to trust, no output is checked."""
    problem, has_answers = jury.problem, jury.task_type.has_answers
    if against and not has_answers:
        raise ConfigError("an interactive problem's interactor gives the verdict; drop --against")
    brute, reference = None, None if against else jury.reference
    if (path := against or problem.brute) and has_answers:
        launch = jury.launch(jury.solution(path))
        # Twice the time, so that what is expected to pass also does on a busy machine.
        limits = replace(launch.limits, time_ms=2 * launch.limits.time_ms)
        limits = replace(limits, memory_bytes=max(limits.memory_bytes, 1 << 30))
        role = "trusted solution" if against else "brute force"
        brute = jury.trusted(problem.shown(path), replace(launch, limits=limits), role)

    def is_solution(trusted: Reference | None) -> bool:
        return trusted is not None and trusted.launch.program.key == solution.program.key

    if is_solution(brute) and reference:
        brute = None
    needs_answers = has_answers and isinstance(problem.checker, Comparison | Command)
    tasks = tasks_for(jury, subtasks)
    if needs_answers and not (brute or reference):
        unchecked = tuple(task.unchecked() for task in tasks)
        return CrossCheck(solution, None, None, False, unchecked, sanitized=sanitized(solution))
    only_brute = brute is not None and is_solution(reference)
    return CrossCheck(solution, brute, reference, bool(brute_subtasks(problem)), tasks, only_brute)
