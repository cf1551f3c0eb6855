"""The commands `stress` and `shrink`, from the user's request to the result."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.calls import Call
from harness.execution.crashes import ExplainCrash, is_crash
from harness.execution.jobs import Compile, RunTest
from harness.execution.runs import Launch
from harness.execution.scheduler import Deadline, Scheduler
from harness.execution.tools import Tool
from harness.execution.validator import Rejection
from harness.execution.worker import Worker
from harness.judging.jury import Jury
from harness.judging.submissions import Entry
from harness.model.counterexample import Search
from harness.model.errors import ConfigError, JudgeError, Place
from harness.model.events import Notice
from harness.model.text_files import cleaned
from harness.model.verdicts import Verdict
from harness.problem.cases import subtasks_named
from harness.problem.definition import SEED_MARK, Command, FixedFiles, Problem, Recipe, Subtask
from harness.problem.document import Node
from harness.problem.recipes import check_recipe, parse_recipe
from harness.problem.tools import read_command
from harness.session.kept_tests import check_keepable
from harness.session.overrides import WHERE_ALONE, with_checker, with_description
from harness.session.session import Building, Session
from harness.session.sources import report_local_files, require_built, source_path
from harness.stress import inference, setup
from harness.stress.cross_check import Confirmed, tokens_in
from harness.stress.inputs import DrawnInput, Generator, InputSeries
from harness.stress.loop import Compared, Quota, StressLoop, with_input
from harness.stress.minimiser import Minimiser, drawn_inputs
from harness.stress.saving import Saver, Shrunk
from harness.stress.trusted import TrustCheck, saved_cases

STRESS_BUDGET_MS = 10_000
SHRINK_BUDGET_MS = 30_000


class StressRequest(Struct, frozen=True):
    """What to search for. Fields are the options of the commands."""

    problem: str | None
    source: str
    building: Building
    against: str | None = None
    recipes: tuple[str, ...] = ()
    generator: str | None = None
    describe: str | None = None
    where: tuple[str, ...] = ()
    checker: str | None = None
    budget_ms: int | None = None
    keep: bool = False
    out: Path | None = None


def check_iterations(iterations: int | None) -> None:
    if iterations is not None and iterations < 1:
        raise ConfigError(f"iterations must be at least 1, not {iterations}")


@contextmanager
def open_search(session: Session, request: StressRequest) -> Iterator[StressSearch]:
    """Loads the problem as the request changes it, and starts the workers."""
    whole = with_checker(session.load(request.problem), request.checker)
    is_undescribed = whole.spec is None and request.describe is None
    problem = whole if is_undescribed else with_description(whole, request.describe, request.where)
    for subtask in subtasks_named(whole, session.options.subtasks):
        if subtask.name not in (one.name for one in problem.subtasks):
            raise ConfigError(f"no input of the subtask '{subtask.name}' meets --where")
    if problem.reference and setup.brute_subtasks(whole) and not setup.brute_subtasks(problem):
        problem = replace(problem, brute=None)  # --where has ruled out all that it is trusted on
    if request.keep:
        check_keepable(problem)
    jury, building = session.jury(problem), request.building
    source = source_path(request.source, problem)
    against = source_path(request.against, problem) if request.against else None
    others = [against] if against else []
    program = jury.solution(source, building.language, sanitize=building.sanitize, others=others)
    report_local_files(session, request.source, program)
    with session.scheduler([problem], [source, *others]) as scheduler:
        yield StressSearch(session, request, jury, scheduler, jury.launch(program), against, whole)


class StressSearch(Struct, frozen=True):
    """A request whose problem is loaded and whose workers are ready.

    `whole` is the problem before `--describe` and `--where`. It is None under `verify`, which
    runs the trusted solutions on every test itself. `inferred` is a description that nobody gave.
    """

    session: Session
    request: StressRequest
    jury: Jury
    scheduler: Scheduler
    solution: Launch
    against: Path | None = None
    whole: Problem | None = None
    inferred: str | None = None

    @property
    def chosen(self) -> list[Subtask | None]:
        """The subtasks that `--subtask` names."""
        return list(subtasks_named(self.jury.problem, self.session.options.subtasks))

    def stress(self, iterations: int | None) -> Search:
        """Looks for a failing input, and shrinks it. Each of the two has the whole budget."""
        generators, problem = self._given_generators(), self.jury.problem
        has_generators = generators or setup.own_generators(self.jury, None)
        if problem.spec is None and (self.request.where or not has_generators):
            return self._described_first(generators).stress(iterations)
        subtasks = self.chosen or ([None] if generators else setup.default_subtasks(self.jury))
        loop = self.loop(subtasks, generators or None)
        if self.request.keep and not loop.cross_check.checks_outputs:
            raise ConfigError("--keep needs a brute force, to write the test's answer")
        self._check_trusted(loop)
        budget_ms = self.request.budget_ms or (None if iterations else STRESS_BUDGET_MS)
        search = self.run(loop, subtasks, Quota(iterations, seconds=budget_ms and budget_ms / 1000))
        if not search.failure and search.stopped_by != "interrupt":
            _check_variety(loop)
        return search

    def shrink(self, name: str, data: bytes) -> Search:
        """Shrinks the input from the file `name`. There is no failure if the solution passes it."""
        if self.jury.problem.spec is None and self.request.where:
            raise ConfigError(WHERE_ALONE)
        if len(self.chosen) > 1:
            raise ConfigError("`shrink` takes one --subtask, which every step stays in")
        subtask, clock = self.chosen[0] if self.chosen else None, Deadline()
        loop = self.loop([subtask], [])
        given = self.scheduler.run(Call(_tidied, loop.series, data))
        if isinstance(given, Rejection):
            raise ConfigError(f"the input is {given}", Place(name))
        self._check_trusted(loop)
        found = loop.confirm(given)
        loop.counts.add(Compared(tokens_in(given.data), 0, found.against))
        search = self.summary(loop, clock.spent_seconds)
        if not found.outcome.check.verdict.is_failure:
            return search
        if self.jury.problem.spec is None:
            self.session.listener(Notice("without --describe, an input cannot be taken apart"))
        real = self._real_inputs(loop, subtask, given.data)
        generators = self._given_generators() or self._generators_of_test(Path(name).stem)
        smaller = self._scaled_down(subtask, generators)
        if smaller is None and generators:
            smaller = setup.series_for(self.jury, [subtask], generators)
        search = dataclasses.replace(search, stopped_by="failure")
        return self._minimised(search, loop, smaller, subtask, found, real, SHRINK_BUDGET_MS)

    def loop(
        self, subtasks: Sequence[Subtask | None], generators: Sequence[Generator] | None = None
    ) -> StressLoop:
        """A loop whose programs are built, so that compiling takes none of its budget."""
        source, solution = self.request.source, self.solution
        series = setup.series_for(self.jury, subtasks, generators)
        cross_check = setup.cross_check_for(self.jury, solution, subtasks, self.against)
        trusted = [one for one in (cross_check.brute, cross_check.reference) if one]
        if trusted and all(one.launch.program.key == solution.program.key for one in trusted):
            advice = "so it cannot differ; name another solution with --against"
            self.session.listener(Notice(f"{source} is compared with itself, {advice}"))
        recipes = (one.recipe for one in series.generators)
        tools = {one.name: one.program for one in recipes if isinstance(one, Tool)}
        entries = [Entry(source, solution), *(Entry(one.name, one.launch) for one in trusted)]
        entries += [Entry(name, replace(solution, program=one)) for name, one in tools.items()]
        require_built(entries, "stress", self.scheduler)
        probe = cross_check.sanitized
        if probe and self.scheduler.run(Compile(probe.program, admits_faults=True)):
            self.session.listener(Notice(f"{source} cannot be built with sanitizers here"))
            cross_check = replace(cross_check, sanitized=None)
        return StressLoop(cross_check, series, self.scheduler, self.session.store)

    def run(self, loop: StressLoop, subtasks: Sequence[Subtask | None], quota: Quota) -> Search:
        """Runs the loop, and shrinks what it finds."""
        clock = Deadline()
        try:
            found = loop.run(quota)
        except KeyboardInterrupt:
            found, loop.stopped_by = None, "interrupt"
        search = self.summary(loop, clock.spent_seconds)
        if found is None:
            return search
        # Shrinking may leave the subtask that a failure was drawn in, unless that one matters.
        drawn_in = subtasks[found.drawn.subtask_index]
        subtask = drawn_in if self.chosen or (drawn_in and drawn_in.arguments) else None
        shrinking, real = self, drawn_inputs(loop, loop.series)
        if self.jury.problem.spec is None and (seen := inference.from_failure(loop, found)):
            shrinking, found, real = self._described(seen.description), seen.failure, seen.inputs
            search = dataclasses.replace(search, inferred=seen.description)
        smaller = shrinking._scaled_down(subtask, self._given_generators()) or loop.series
        return shrinking._minimised(search, loop, smaller, subtask, found, real, STRESS_BUDGET_MS)

    def _described(self, description: str, assumed: Sequence[str] = ()) -> StressSearch:
        """This search, as if `--describe` had given the description."""
        problem = with_description(self.jury.problem, description, (*self.request.where, *assumed))
        return replace(self, jury=self.session.jury(problem), inferred=description)

    def _described_first(self, generators: Sequence[Generator]) -> StressSearch:
        """With the description of what the generators write, or else of the saved tests."""
        problem = self.jury.problem
        if generators or setup.own_generators(self.jury, None):
            loop = self.loop([None], generators or None)
            return self._described(inference.from_generator(loop))
        files = (one.input for _, one in saved_cases(problem))
        description, assumed = inference.from_samples(files, self.request.where)
        if assumed:
            advice = "--describe and --where alone assume nothing"
            self.session.listener(Notice(f"as in the samples, {'; '.join(assumed)} ({advice})"))
        return self._described(description, assumed)

    def summary(self, loop: StressLoop, seconds: float) -> Search:
        """The result so far, without a failure."""
        counts = loop.counts
        return Search(
            problem=self.jury.problem.name or None,
            source=self.request.source,
            iterations=counts.iterations,
            seconds=round(seconds, 3),
            failure=None,
            stopped_by=loop.stopped_by,
            repeats=counts.repeats,
            skipped=counts.skipped,
            sizes=counts.sizes,
            largest_tokens=counts.largest_tokens,
            against=dict(counts.against),
            unconfirmed_file=loop.unconfirmed_file,
            checked_outputs=loop.cross_check.checks_outputs,
            inferred=self.inferred,
        )

    def _minimised(
        self,
        search: Search,
        loop: StressLoop,
        smaller: InputSeries | None,
        subtask: Subtask | None,
        found: Confirmed,
        real_inputs: Iterable[bytes] | None,
        default_budget_ms: int,
    ) -> Search:
        """The result with its failure: shrunk within the subtask, and saved."""
        session, request, jury = self.session, self.request, self.jury
        deadline = Deadline((request.budget_ms or default_budget_ms) / 1000)
        result = Minimiser(loop, smaller, setup.series_for(jury, [subtask], []), deadline, found)
        result.run(real_inputs)
        self._check_reference_agrees(result.best, subtask)
        if result.assumed:
            assumed, advice = "; ".join(result.assumed), "state wider bounds to shrink further"
            session.listener(Notice(f"shrinking kept to what was seen ({assumed}); {advice}"))
        building, best = request.building, result.best
        task = loop.cross_check.task_for(found.drawn)
        best = replace(best, outcome=best.outcome.with_hint(session.store, task, best.files))
        if is_crash(self.solution, best.outcome.check):
            job = ExplainCrash(self.solution, task, best.files, best.outcome.check)
            best = replace(best, outcome=replace(best.outcome, check=self.scheduler.run(job)))
        elif loop.cross_check.sanitized and best.outcome.check.verdict is Verdict.RE:
            building = replace(building, sanitize=True)
        has_answers = loop.cross_check.checks_outputs and not best.drawn.is_unanswered
        options = request.problem, building, request.checker, request.out, has_answers
        saver = Saver(session, jury, self.scheduler, "stress", *options)
        among = ([subtask] if subtask else jury.problem.subtasks) if request.keep else None
        shrunk = Shrunk(found, best, result.is_complete)
        failure = saver.counterexample(request.source, shrunk, subtask, among)
        return dataclasses.replace(
            search,
            failure=failure,
            stopped_by="interrupt" if result.was_interrupted else search.stopped_by,
            shrink_steps=result.steps,
            shrink_seconds=round(deadline.spent_seconds, 3),
        )

    def _given_generators(self) -> list[Generator]:
        """`--recipe` and `--generator`, which are used as they are."""
        problem, place, generators = self.jury.problem, Place(key="--recipe"), []
        outline = setup.generators_outline(problem)
        spec = (next(iter(self.chosen), None) or problem).spec
        file = f"generators/{problem.name or 'NAME'}.py"
        for text in self.request.recipes:
            if text.startswith("run:"):
                generators.append(self._program(text.removeprefix("run:"), problem.root, place))
                continue
            for recipe in parse_recipe(text, place).recipes:
                check_recipe(recipe, spec, outline, file, place)
                parameters = setup.parameters_of(recipe, outline)
                generators.append(Generator(recipe, False, parameters, place))
        if command := self.request.generator:
            place = Place(key="--generator")
            generators.append(self._program(command, Path.cwd(), place, needs_seed=True))
        return generators

    def _program(
        self, text: str, root: Path, place: Place, *, needs_seed: bool = False
    ) -> Generator:
        path, words = read_command(Node(text, place), root)
        if needs_seed and not any(SEED_MARK in word for word in words):
            words = (*words, SEED_MARK)
        tool = self.jury.tool(Command(path, words))
        return Generator(tool, scales=False, place=Place(tool.name))

    def _generators_of_test(self, stem: str) -> list[Generator]:
        """The recipe of the problem's own test of this name, as `judge` and `generate` save it."""
        problem = self.jury.problem
        tests = (test for subtask in problem.subtasks for test in subtask.tests)
        outline = setup.generators_outline(problem)
        named = (test for test in tests if test.name.endswith(f"/{stem.partition('@')[0]}"))
        return [one for test in named if (one := setup.generator_of(self.jury, test, outline))]

    def _scaled_down(
        self, subtask: Subtask | None, generators: Sequence[Generator]
    ) -> InputSeries | None:
        """These generators, or else the problem's, with sizes that start tiny."""
        spec, scaled = self.jury.problem.spec, []
        if spec is None:
            return None
        for generator in generators:
            recipe = generator.recipe
            if isinstance(recipe, Recipe) and generator.is_random:
                recipe = setup.unpinned(recipe, spec)
            scaled.append(replace(generator, recipe=recipe, scales=True))
        return setup.series_for(self.jury, [subtask], scaled or None)

    def _real_inputs(
        self, loop: StressLoop, subtask: Subtask | None, known: bytes
    ) -> Iterable[bytes] | None:
        """The saved tests and what the generators write. None if there is only the `known` one."""
        jury, given = self.jury, self._given_generators()
        saved = (cleaned(files.input.read_bytes())[0] for _, files in saved_cases(jury.problem))
        tests = (test for one in jury.problem.subtasks for test in one.tests)
        is_generated = any(not isinstance(test.source, FixedFiles) for test in tests)
        if given or (is_generated and setup.own_generators(jury, subtask)):
            series = setup.series_for(jury, [subtask], given or None)
            return chain(saved, drawn_inputs(loop, series))
        other = next((one for one in saved if one != known), None)
        return None if other is None else chain([other], saved)

    def _check_trusted(self, loop: StressLoop) -> None:
        """Raises JudgeError if a trusted solution fails a saved test."""
        assert self.whole is not None
        jury = self.jury if self.whole is self.jury.problem else self.session.jury(self.whole)
        check = TrustCheck(jury, loop.cross_check, self.jury.validation([]), self.scheduler)
        check.run(subtasks_named(self.whole, self.session.options.subtasks))

    def _check_reference_agrees(self, found: Confirmed, subtask: Subtask | None) -> None:
        """Raises JudgeError if the reference contradicts the answer, which then proves nothing."""
        reference = self.jury.reference
        if not (reference and self.whole and found.against) or (
            self.against and not self.request.keep
        ):
            return
        is_solution = reference.launch.program.key == self.solution.program.key
        if is_solution or found.against == reference.name:
            return
        task = self.jury.task(subtask.arguments if subtask else ())
        check = self.scheduler.run(RunTest(reference.launch, task, found.files)).check
        if check.verdict is Verdict.WA:
            message = (
                f"it and {reference.name} disagree, so one of them is wrong: {check.message}\n"
                "stress the one against the other"
            )
            error = JudgeError(message, Place(found.against))
            raise with_input(error, found.drawn.data, self.session.store, found.drawn.recipe)


def _check_variety(loop: StressLoop) -> None:
    """Raises JudgeError if the generator ignores its seed, which `random` never does."""
    counts, generators = loop.counts, loop.series.generators
    if 2 * counts.repeats <= counts.iterations or any(one.is_random for one in generators):
        return
    new = counts.iterations - counts.repeats
    what = f"only {new:,} of {counts.iterations:,} inputs differed"
    if not counts.is_stuck:
        advice = "unless the problem has few more, widen the generator and use all of its seed"
        loop.scheduler.listener(Notice(f"{what}; {advice}"))
        return
    if new == 1:
        what = f"every input was {'the same' if counts.largest_tokens else 'empty'}"
    raise JudgeError(
        f"{what}, so the search shows nothing: the generator must print an input that follows "
        "from the seed that it is given, and not from the clock or a constant",
        generators[0].place,
    )


def _tidied(worker: Worker, series: InputSeries, data: bytes) -> DrawnInput | Rejection:
    """A user's input in its tidy form, or why it is invalid."""
    data = series.subtasks[0].validation.tidied(worker, data)[0]
    return series.validated(worker, DrawnInput(data, 0))
