"""Runs a plan: the built-in `random`.

Each step builds its column within the bounds that the earlier ones set, and the rules that it
completes are checked at once. Positions that fail are drawn again, together with the steps just
before them. If that does not help, the whole input starts again, with smaller sizes as failures
mount. No input is returned that has not passed every rule.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from harness.authoring import Rng
from harness.spec import exact
from harness.spec.check.evaluate import check_columns, decide, holds
from harness.spec.errors import Mistake
from harness.spec.generate import shaped_graphs, shaped_values
from harness.spec.generate.columns import draw_numbers
from harness.spec.generate.draft import Draft, Drawn, Part, Stuck, TooLarge
from harness.spec.generate.exceptions import add_exceptions
from harness.spec.generate.fits import fitted
from harness.spec.generate.mend import mend
from harness.spec.generate.output_size import check_bytes
from harness.spec.generate.pairs import draw_pairs
from harness.spec.generate.restricted_graphs import draw_restricted_graph
from harness.spec.generate.steps import (
    MAX_VALUES,
    TOO_LARGE,
    NumberStep,
    PairStep,
    Plan,
    Shaping,
    Step,
    TextStep,
    domains_of,
    keys_of,
)
from harness.spec.generate.texts import draw_texts, lengths_of
from harness.spec.io.writer import ends_early
from harness.spec.parse.rules import Rule
from harness.spec.predicates import Trait, call_of
from harness.spec.solve.analysis import listed
from harness.spec.solve.system import Sources
from harness.spec.table import Table

_USUAL_VALUES = 5_000_000  # free sizes are drawn again, smaller, when they come to more
_ATTEMPTS = 100
_REPAIRS = 60
_MAX_WORK = 40_000_000  # values drawn, with a charge for each step
_STEP_WORK = 3000
_DENSE_PAIRS = 3000  # A check of all pairs is charged for at most so many values.


def draw_table(plan: Plan, rng: Rng, most_work: int = _MAX_WORK) -> Table:
    """A valid input. Raises Mistake, naming the constraints in the way, if none is found."""
    obstacles: Counter[Sources] = Counter()
    oversized = work = 0
    for _ in range(_ATTEMPTS):
        most = _USUAL_VALUES if oversized < 12 else MAX_VALUES
        failures = obstacles.total()
        shrink_bits = oversized * (oversized + 1) // 2 + failures // 2 % 24
        draft = Draft(plan, rng, most, shrink_bits)
        try:
            for position in range(len(plan.steps)):
                take_step(draft, position)
            add_exceptions(draft, plan.lenient)
            _finish(draft)
            return draft.table
        except TooLarge:
            oversized += 1
        except Stuck as stuck:
            obstacles[stuck.sources] += 1
        if (work := work + draft.work) > most_work:
            break
    if not obstacles:
        raise Mistake(TOO_LARGE)
    if plan.second_try:
        with suppress(Mistake):
            second = plan.second_try()
            return draw_table(
                replace(second, is_plain=True) if plan.is_plain else second, rng, most_work
            )
    sources = obstacles.most_common(1)[0][0]
    raise Mistake(
        f"random found no input that satisfies {listed(sources | plan.pins, plan.rules)}; "
        "pin other values, or write a generator"
    )


def take_step(draft: Draft, position: int) -> None:
    """Takes one step, and draws its failing positions again. Raises Stuck if that does not help."""
    step = draft.plan.steps[position]
    draft.open(step.level)
    check_bytes(draft, position)
    failing, sources = _draw_steps(draft, [position], True, plain=False)
    if failing is False:
        return
    chain, work = _repairable_steps(draft.plan, position), draft.work
    for repair in range(_REPAIRS):
        steps = chain if repair >= 2 else chain[-1:]
        wanted, bits = _widened(draft, position, failing), repair * draft.plan.narrows
        failing, sources = _draw_steps(draft, steps, wanted, plain=True, narrow_bits=bits)
        if failing is False:
            return
        hopeless = repair >= 10 and exact.everywhere(failing) and not draft.plan.narrows
        if hopeless or draft.work - work > _MAX_WORK // 4:
            break
    raise Stuck(sources)


def _finish(draft: Draft) -> None:
    """Opens the blocks that have no variable. Raises Stuck if a pass would end its block."""
    for level, about in enumerate(draft.plan.layout.levels):
        if about.is_block:
            draft.open(level)
    if ends_early(draft.table):
        raise Stuck(frozenset(["until"]))


def _repairable_steps(plan: Plan, position: int) -> list[int]:
    """The step and those just before it whose values can be replaced one position at a time."""
    steps, start = plan.steps, position
    while start and steps[position].level and steps[start - 1].level == steps[position].level:
        if _is_joint(steps[start - 1]) or start - 1 in plan.shapings or _fits_runs(plan, start - 1):
            break
        start -= 1
    return list(range(start, position + 1))


def _fits_runs(plan: Plan, position: int) -> bool:
    return any(fit.call.columns for fit in plan.fits.get(position, ()))


def _is_joint(step: Step) -> bool:
    """Whether the values of a run are built together."""
    if isinstance(step, NumberStep):
        return bool(step.sums or step.peaks or step.ascending or step.distinct)
    return isinstance(step, PairStep) or step.ascending


def _widened(draft: Draft, position: int, failing: Any) -> Any:
    """The positions to draw again: whole runs, where part of one would spoil the rest."""
    step, shaping = draft.plan.steps[position], draft.plan.shapings.get(position)
    if shaping:
        whole = not shaping.counts_edges and bool(step.level)
    elif isinstance(step, NumberStep):
        whole = bool(step.sums or step.peaks or step.ascending or (step.distinct and step.is_even))
    else:
        whole = step.shape != "points" if isinstance(step, PairStep) else step.ascending
    if not (whole or _fits_runs(draft.plan, position)) or not exact.is_array(failing):
        return failing
    runs = draft.table.runs(step.level)
    return runs.each(runs.have(failing))


def _draw_steps(
    draft: Draft, positions: list[int], wanted: Any, *, plain: bool, narrow_bits: int = 0
) -> tuple[Any, Sources]:
    """Draws these steps where `wanted`. Returns marks on what fails, or False, and the cause.

    Ranges are halved `narrow_bits` times. That of the last step, which follows them, later.
    """
    failing: Any = False
    sources: Sources = frozenset()
    for position in positions:
        step = draft.plan.steps[position]
        before = dict(draft.values) if wanted is not True else {}
        part = Part(draft, step)
        part.narrow_bits = max(narrow_bits - _REPAIRS // 2 * (position == positions[-1]), 0)
        shaping = draft.plan.shapings.get(position)
        is_plain = plain or (draft.plan.is_plain and not shaping)
        drawn = _draw(part, step, shaping, plain=is_plain)
        columns, stuck = fitted(part, step, draft.plan.fits.get(position, ()), drawn)
        for key, values in columns.items():
            is_text = isinstance(step, TextStep) and key == step.variable.name
            column = part.column(values, "" if is_text else 0)
            draft.put(key, column if wanted is True else exact.where(wanted, column, before[key]))
        mend(draft, position)
        for flag in draft.plan.decisions.get(position, ()):
            draft.put(flag, decide(draft.table, flag))
        draft.work += draft.table.positions[step.level] + _STEP_WORK
        if exact.anywhere(stuck) and exact.anywhere(stuck := part.column(stuck, False) & wanted):
            failing, sources = failing | stuck, sources | _sources(step)
        if wanted is not True and isinstance(step, NumberStep) and step.sums:
            _check_sums(draft, step)
        for rule in draft.plan.checks[position]:
            if not exact.everywhere(verdicts := holds(draft.table, rule)):
                failing = failing | _to_draw_again(draft.table, rule, verdicts, step.level)
                sources |= {rule.text}
                if rule.expr.op == "pairs":
                    pairs = min(draft.table.positions[step.level], _DENSE_PAIRS) ** 2
                    draft.work += pairs // 20 if exact.anywhere(verdicts) else pairs
    if failing is not False and not (exact.anywhere(failing) and draft.table.positions[step.level]):
        raise Stuck(sources)
    return failing if exact.is_array(failing) else bool(failing), sources


def _to_draw_again(table: Table, rule: Rule, verdicts: Any, level: int) -> Any:
    """Marks the positions of `level` that are to blame for a broken rule."""
    marks, own, call = exact.negated(verdicts), rule.level, call_of(rule.expr)
    is_distinct = call and call.predicate.traits == Trait.NO_REPEATS
    if call and is_distinct and (repeats := check_columns(table, call).marks).any():
        marks, own = repeats, call.level  # the rest of the run may stay
    return table.lift(marks, own, level) if table.layout.encloses(own, level) else True


def _draw(part: Part, step: Step, shaping: Shaping | None, *, plain: bool) -> Drawn:
    if isinstance(step, TextStep):
        name = step.variable.name
        if shaping:
            texts = shaped_values.draw_shaped_texts(part, step, shaping, again=plain)
        else:
            texts = draw_texts(part, step, plain=plain)
        lengths = {f"len({name})": lengths_of(texts)} if step.length else {}
        return {name: texts, **lengths}, False
    if not part.size:
        return dict.fromkeys(keys_of(step), np.zeros(0, dtype=np.int64)), False
    graph = shaping.graph if shaping and not shaping.counts_edges else step
    if isinstance(graph, PairStep) and graph.demands:
        return draw_restricted_graph(part, graph, shaping, plain=plain)
    if shaping and shaping.graph and not shaping.counts_edges:
        return shaped_graphs.draw_shaped_graph(part, shaping.graph, shaping)
    if isinstance(step, PairStep):
        if shaping:
            return shaped_values.draw_shaped_points(part, step, shaping)
        return draw_pairs(part, step, plain=plain)
    if not shaping:
        return draw_numbers(part, step, plain=plain)
    if shaping.counts_edges:
        return shaped_graphs.draw_edge_count(part, step, shaping)
    return shaped_values.draw_shaped_numbers(part, step, shaping, again=plain)


def _check_sums(draft: Draft, step: NumberStep) -> None:
    """A repair of some runs can carry a total out of its domain, which only a pin may know of."""
    for domain in step.sums:
        total = draft.values[domain.key]
        if not domain.level and np.any(exact.below(*draft.bounds(domain, total, total)[::-1])):
            raise Stuck(domain.sources)


def _sources(step: Step) -> Sources:
    sums = step.sums if isinstance(step, NumberStep) else ()
    return frozenset[str]().union(*(domain.sources for domain in (*domains_of(step), *sums)))
