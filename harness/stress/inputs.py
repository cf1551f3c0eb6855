"""Makes the input of each iteration, from nothing but the seed and the iteration's number."""

from __future__ import annotations

import contextlib
import random
import shlex
import signal
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from harness.checking.protocols import Call
from harness.execution.author_loader import Loader
from harness.execution.generators import InputMaker
from harness.execution.repair import loosened
from harness.execution.runs import Evaluation, Launch, failure_of
from harness.execution.test_files import bytes_of, on_disk
from harness.execution.tools import Tool, jury_limits
from harness.execution.validator import Rejection, Validation
from harness.execution.worker import Worker
from harness.model.errors import ConfigError, HarnessError, JudgeError, Place
from harness.model.text_files import cleaned
from harness.problem.definition import RANDOM, Recipe, with_seed
from harness.problem.recipes import AUTO, SEED_BITS, is_auto
from harness.spec import Spec
from harness.store import key_of
from harness.stress import scaling
from harness.stress.generator_server import looped_outputs
from harness.stress.scaling import InputSize, SizeLimit, size_for

NOTHING_TO_DRAW = "there is nothing to draw inputs from: give --describe or --generator"
_CACHED_BYTES = 1 << 16
_STALL_MS = 500
"""Of CPU time, for a generator that may loop for ever at a size that its author never meant."""


class Generator(Struct, frozen=True):
    """A recipe, or a program with `{seed}` among its arguments.

    One that `scales` is rewritten for each iteration's size, and is skipped where that fails. Any
    other must work as it is. `parameters` are those of the function that a recipe calls.
    """

    recipe: Recipe | Tool
    scales: bool
    parameters: tuple[str, ...] = ()
    place: Place = Place()

    @property
    def is_random(self) -> bool:
        return isinstance(self.recipe, Recipe) and self.recipe.generator == RANDOM

    @property
    def is_built_in(self) -> bool:
        return self.is_random or self == _AUTO


_AUTO = Generator(Recipe(AUTO, (("only", "any"),)), scales=True)
_AUTO_SHARE, _LARGE_AUTO_SHARE = 1 / 6, 2 / 3  # It is slower to draw than `random`.


class SubtaskInputs(InputMaker, frozen=True, kw_only=True):
    """How to draw in one subtask or, without a `name`, in the whole problem.

    Each group of `generators` is equally likely. If it `uses_auto`, some inputs come from that.
    """

    name: str | None
    generators: tuple[tuple[Generator, ...], ...]
    uses_auto: bool = False


class BruteSubtask(Struct, frozen=True):
    """A subtask in which the brute force is expected to pass.

    `validation` tells whether a valid input of another subtask lies in it. None if nothing can.
    """

    name: str
    validation: Validation | None


class DrawnInput(Struct, frozen=True):
    """An input of the subtask at `subtask_index` in its `InputSeries`.

    `size` is None if it was not made to a size. It `suits_brute` if it lies in a `BruteSubtask`.
    """

    data: bytes
    subtask_index: int
    recipe: str | None = None
    size: InputSize | None = None
    suits_brute: bool = False

    @property
    def is_unanswered(self) -> bool:
        return self.size is not None and self.size.is_unanswered


Attempt = DrawnInput | JudgeError | None
"""A valid input, the fault of a generator that had to work, or None for a skipped iteration."""


class _Iteration(Struct, frozen=True):
    subtask_index: int
    generator: Generator
    size: InputSize
    seed: int
    index: int

    def rejected(self, drawn: DrawnInput, rejection: Rejection) -> JudgeError | None:
        """An invalid input is a fault only of an author's generator that was run as it is."""
        if self.generator.scales or self.generator.is_random:
            return None
        message = f"a generated input is {rejection}\nrecipe: {drawn.recipe}"
        return JudgeError(message, self.generator.place)


class InputSeries(Struct, frozen=True):
    """An endless, numbered series of inputs, any of which can be made on any worker.

    `rank` is an input's number of dimensions. It `has_bounds` if constraints state all of them.
    Inputs are validated in two steps: the host process applies the description and Python
    validators, and then the worker runs validator programs.
    """

    subtasks: tuple[SubtaskInputs, ...]
    brute_subtasks: tuple[BruteSubtask, ...]
    seed: int
    rank: int
    has_bounds: bool = False

    @property
    def generators(self) -> list[Generator]:
        return [one for subtask in self.subtasks for group in subtask.generators for one in group]

    def recall(self, worker: Worker, indices: Sequence[int], limit: SizeLimit) -> list[Attempt]:
        """`draw` through the cache, for a short series that several solutions get."""
        store, series = worker.store, worker.key("drawn", self, limit)
        saved = {at: store.recall(key_of(series, at), tuple[DrawnInput | None]) for at in indices}
        found: dict[int, Attempt] = {at: one[0] for at, one in saved.items() if one}
        if missing := [at for at in indices if at not in found]:
            for at, attempt in zip(missing, self.draw(worker, missing, limit), strict=True):
                found[at] = attempt
                is_small = isinstance(attempt, DrawnInput) and len(attempt.data) <= _CACHED_BYTES
                if is_small or attempt is None:
                    store.remember(key_of(series, at), (attempt,))
        return [found[at] for at in indices]

    def draw(self, worker: Worker, indices: Sequence[int], limit: SizeLimit) -> list[Attempt]:
        iterations = [self._iteration(index, limit) for index in indices]
        outputs = self._looped(worker, iterations)
        made = [self._printed(worker, one, outputs.get(one.seed)) for one in iterations]
        if any(subtask.spec or subtask.code for subtask in self.subtasks):
            time_ms = self.subtasks[0].jury_time_ms * len(iterations)
            made = worker.host.call(_DrawInHost(self, iterations, made), time_ms)
        for at, (drawn, iteration) in enumerate(zip(made, iterations, strict=True)):
            if isinstance(drawn, DrawnInput):
                result = self._validated_by_programs(worker, drawn)
                if isinstance(result, Rejection):
                    made[at] = iteration.rejected(drawn, result)
                else:
                    made[at] = result
        return made

    def narrowed(self, spec: Spec) -> InputSeries:
        """Draws and accepts only what meets `spec`, which has the constraints of its subtasks."""
        subtasks = (
            replace(one, spec=spec, validation=replace(one.validation, spec=spec))
            for one in self.subtasks
        )
        return replace(self, subtasks=tuple(subtasks))

    def validated(self, worker: Worker, given: DrawnInput) -> DrawnInput | Rejection:
        """An input from elsewhere with `suits_brute` set, or why it is invalid in its subtask."""
        subtask = self.subtasks[given.subtask_index]
        if subtask.spec:
            result = worker.host.call(_ValidateInHost(self, given), subtask.jury_time_ms)
            if isinstance(result, Rejection):
                return result
            given = replace(given, suits_brute=result)
        return self._validated_by_programs(worker, given)

    def in_host(self, loader: Loader, drawn: DrawnInput, *, meets_spec: bool) -> bool | Rejection:
        """Why the input is invalid, or else whether the host sees that it suits the brute force."""
        subtask = self.subtasks[drawn.subtask_index]
        must_read = subtask.validation.author or not meets_spec
        if must_read and (rejection := subtask.validation.in_host(loader, drawn.data)):
            return rejection
        if any(one.name == subtask.name for one in self.brute_subtasks):
            return True
        return any(
            one and one.spec and not one.has_programs and not one.in_host(loader, drawn.data)
            for one in (brute.validation for brute in self.brute_subtasks)
        )

    def _validated_by_programs(self, worker: Worker, drawn: DrawnInput) -> DrawnInput | Rejection:
        """Does what `in_host` cannot: for the input's validity, and for `suits_brute`."""
        subtask = self.subtasks[drawn.subtask_index]
        if subtask.validation.has_programs:
            with on_disk(worker.store, drawn.data) as (path,):
                if rejection := subtask.validation.by_programs(worker, path):
                    return rejection
        for brute in () if drawn.suits_brute else self.brute_subtasks:
            validation, is_inside = brute.validation, brute.name == subtask.name
            if validation and not is_inside and (validation.has_programs or not validation.spec):
                is_inside = validation.rejection_of(worker, drawn.data) is None
            if is_inside:
                return replace(drawn, suits_brute=True)
        return drawn

    def _iteration(self, index: int, limit: SizeLimit) -> _Iteration:
        rng = random.Random(self.seed << 64 | index)
        subtask_index = rng.randrange(len(self.subtasks))
        subtask = self.subtasks[subtask_index]
        generator = rng.choice(rng.choice(subtask.generators))
        seed = (self.seed * 1_000_003 + index + 1) % (1 << SEED_BITS)
        size = size_for(index, rng, limit, self.rank)
        if size.is_unanswered and not self.has_bounds:  # A crash might lie beyond the real ones.
            size = size_for(index, rng, replace(limit, large_tokens=0), self.rank)
        share = _LARGE_AUTO_SHARE if size.is_large else _AUTO_SHARE
        is_due = rng.random() < share or size.tokens == scaling.FULL_TOKENS
        may_be_wide = index >= scaling.FIRST_WIDE and (
            limit.allows_wide_values or size.is_unanswered
        )
        if subtask.uses_auto and is_due and may_be_wide:
            generator = _AUTO
            size = replace(size, spread=scaling.Spread.ANY)
        return _Iteration(subtask_index, generator, size, seed, index)

    def _looped(self, worker: Worker, iterations: Sequence[_Iteration]) -> dict[int, bytes]:
        """By seed, the outputs of those programs that can print many inputs in one run."""
        seeds: dict[Tool, list[int]] = {}
        for one in iterations:
            tool = one.generator.recipe
            if isinstance(tool, Tool) and not tool.data and not one.generator.scales:
                seeds.setdefault(tool, []).append(one.seed)
        outputs: dict[int, bytes] = {}
        for tool, own in seeds.items():
            tool.build(worker)
            arguments = [with_seed(tool.arguments, seed) for seed in own]
            limits = jury_limits(self.subtasks[0].jury_time_ms)
            printed = looped_outputs(worker, tool.program, limits, arguments)
            outputs.update(zip(own, printed, strict=False))
        return outputs

    def _printed(self, worker: Worker, iteration: _Iteration, output: bytes | None) -> Attempt:
        """What a generator program prints. It is run unless its `output` is known already."""
        tool, scales, size = iteration.generator.recipe, iteration.generator.scales, iteration.size
        if not isinstance(tool, Tool):
            return None
        subtask = self.subtasks[iteration.subtask_index]
        words, time_ms = tool.arguments, subtask.jury_time_ms
        if scales:
            words = scaling.scaled_words(words, size.scale, random.Random(iteration.seed))
            time_ms = time_ms if size.is_large else _STALL_MS
        words = with_seed(words, iteration.seed)
        recipe = f"run: {shlex.join([tool.name, *words])}"
        if output is None:
            run = _run(worker, replace(tool, arguments=words), time_ms)
            if run.check.verdict.is_failure:
                fault = f"the generator failed with {run.check.verdict}: {run.check.message}"
                error = JudgeError(f"{fault}\nrecipe: {recipe}", Place(tool.name))
                return None if scales else error
            output = bytes_of(run.output)
        # A throwaway script may print its input with any spacing.
        data = output if subtask.validation.is_empty else cleaned(output)[0]
        return DrawnInput(data, iteration.subtask_index, recipe, size if scales else None)


def _run(worker: Worker, tool: Tool, time_ms: int) -> Evaluation:
    """Runs a generator program: quickly, unless its folder must be filled with data."""
    built, limits = tool.build(worker), jury_limits(time_ms)
    if not tool.data:
        return next(worker.quick.run(Launch(tool.program, limits), [b""], tool.arguments))
    run = worker.jury_sandbox.run(tool.request(worker, Call(()), limits, ()))
    return Evaluation.of(run, failure_of(built, run, limits), worker.jury_sandbox.stdout)


class _ValidateInHost(Struct, frozen=True):
    series: InputSeries
    given: DrawnInput

    @property
    def author(self) -> tuple[str, str] | None:
        return self.series.subtasks[self.given.subtask_index].validation.author

    def run(self, loader: Loader) -> bool | Rejection:
        return self.series.in_host(loader, self.given, meets_spec=False)


class _DrawInHost(Struct, frozen=True):
    """Makes the inputs of recipes, and validates them and those that programs have `printed`."""

    series: InputSeries
    iterations: Sequence[_Iteration]
    printed: Sequence[Attempt]

    @property
    def author(self) -> tuple[str, str] | None:
        code = next((one.code for one in self.series.subtasks if one.code), None)
        first = self.series.subtasks[0]
        return ("generator", code.main) if code else (first.repair or first.validation).author

    def run(self, loader: Loader) -> list[Attempt]:
        results: list[Attempt] = []
        for iteration, drawn in zip(self.iterations, self.printed, strict=True):
            generator = iteration.generator
            try:
                if isinstance(generator.recipe, Recipe):
                    drawn = self._drawn(loader, iteration, generator.recipe)
                if isinstance(drawn, DrawnInput):
                    result = self.series.in_host(loader, drawn, meets_spec=generator.is_built_in)
                    if isinstance(result, Rejection):
                        drawn = iteration.rejected(drawn, result)
                    else:
                        drawn = replace(drawn, suits_brute=result)
            except JudgeError as error:
                drawn = error
            results.append(drawn)
        return results

    def _drawn(self, loader: Loader, iteration: _Iteration, recipe: Recipe) -> DrawnInput | None:
        generator, size = iteration.generator, iteration.size
        subtask = self.series.subtasks[iteration.subtask_index]
        if not generator.scales or (spec := subtask.spec) is None:
            return self._as_written(loader, iteration, recipe, None)
        rng = random.Random(iteration.seed)
        if generator.is_random:
            loose, plain = loosened(spec, subtask.repair), InputSize(size.scale, size.spread)
            scaled = scaling.random_for(loose, plain, recipe.arguments)
        elif generator.is_built_in:
            scaled = scaling.auto_for(loosened(spec, subtask.repair), size, iteration.index, rng)
        elif loader.notes.get(("stalls", recipe.generator), 0) < size.scale:
            scaled = scaling.scaled_recipe(recipe, generator.parameters, spec, size.scale, rng)
        else:
            return None
        skipped = ConfigError if generator.is_built_in else HarnessError  # A repair must work.
        with contextlib.suppress(skipped, _Stalled), _stall_timer(loader, recipe, size):
            return self._as_written(loader, iteration, scaled, size) if scaled else None
        return None

    def _as_written(
        self, loader: Loader, iteration: _Iteration, recipe: Recipe, size: InputSize | None
    ) -> DrawnInput:
        subtask, seed = self.series.subtasks[iteration.subtask_index], iteration.seed
        generator = subtask.generator(recipe, seed, iteration.generator.place)
        call = f"{recipe} seed={seed}"
        try:
            data = generator.in_host(loader, afresh=False)
        except JudgeError as error:
            raise JudgeError(f"{error.message}\nrecipe: {call}", error.place) from None
        return DrawnInput(data, iteration.subtask_index, call, size)


class _Stalled(BaseException):
    """Passes through an author's `except Exception`."""


@contextlib.contextmanager
def _stall_timer(loader: Loader, recipe: Recipe, size: InputSize) -> Iterator[None]:
    """Ends an author's generator that stalls, and notes not to ask it for so small a size again."""
    if size.is_large or recipe.generator == RANDOM or is_auto(recipe):
        yield
        return

    def stop(_number: int, _frame: object) -> None:
        loader.notes["stalls", recipe.generator] = size.scale
        raise _Stalled

    signal.signal(signal.SIGVTALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _STALL_MS / 1000)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
