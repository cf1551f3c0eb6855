"""Draws one idea of `auto`: its sizes and ranges through `random`, and then its edits."""

from __future__ import annotations

from contextlib import suppress

from msgspec.structs import replace

from harness.authoring import Rng
from harness.model.errors import ConfigError, Place, Undrawable, Written
from harness.spec import exact
from harness.spec.auto import ideas, pins
from harness.spec.auto.editor import Editor
from harness.spec.auto.ideas import Idea
from harness.spec.auto.parts import Parts, Pins, parts_of, ranges_of
from harness.spec.auto.patterns import PATTERNS, Column
from harness.spec.auto.relations import relate
from harness.spec.auto.texts import REWRITES, Texts
from harness.spec.errors import Mistake
from harness.spec.expressions import names_in, walk
from harness.spec.generate.draw import draw_table
from harness.spec.generate.optional_lines import same_lines
from harness.spec.io.writer import ends_early, write_table
from harness.spec.parse.rules import key_of_pairs
from harness.spec.predicates import call_of
from harness.spec.spec import Spec
from harness.spec.table import Table, joined

_MOST_WORK = 2_000_000  # values drawn in vain before an idea is given up
_DRAWS_A_STAGE = 4
_EDITS = {"min": "least", "bottom": "least", "max": "greatest", "top": "greatest"}


def draw_input(spec: Spec, arguments: Pins, rng: Rng, rejected: int, place: Place) -> bytes:
    """`draw_idea` as a file. Raises Undrawable."""
    try:
        return write_table(draw_idea(spec, arguments, rng, rejected))
    except Mistake as mistake:
        raise Undrawable(str(mistake), place) from None


def draw_idea(spec: Spec, arguments: Pins, rng: Rng, rejected: int = 0) -> Table:
    """A valid input for the recipe's keys, of which `only` names the idea. Raises Mistake.

    Where the constraints rule it out, or a validator has `rejected` several draws, the idea gives
    way: first its sizes need only be near those that it wants, and then its values are drawn
    freely and moved to their limits where they can be.
    """
    idea = rng.choice(ideas.candidates(spec, arguments))
    parts = parts_of(spec, ideas.own_pins(arguments))
    wants = dict.fromkeys(parts.numbers, idea.rest) | dict(idea.values)
    edits = tuple((name, _EDITS[want]) for name, want in wants.items() if want in _EDITS)
    free = replace(idea, values=(), rest="any", constraints=(), patterns=(*edits, *idea.patterns))
    stages = list(dict.fromkeys([(idea, True), (idea, False), (free, True), (free, False)]))
    for stage, is_exact in stages[rejected // _DRAWS_A_STAGE : -1]:
        with suppress(Mistake):
            return _drawn(parts, stage, rng, is_exact=is_exact)
    if free.relations:  # They narrow the range of their source, which may leave no input.
        with suppress(Mistake):
            return _drawn(parts, free, rng, is_exact=False)
    if free.shape:  # It may not allow as many edges as the constraints do.
        free = replace(free, sizes=(*((name, "free") for name in parts.edge_counts), *free.sizes))
    return _drawn(parts, replace(free, relations=()), rng, is_exact=False)


def _drawn(parts: Parts, idea: Idea, rng: Rng, *, is_exact: bool) -> Table:
    for line in idea.constraints:
        with suppress(ConfigError, Mistake):
            parts = parts_of(parts.spec.narrowed([Written(line)]), parts.fixed)
    sizes = pins.size_pins(parts, idea, rng, is_exact=is_exact)
    untouched = _costly_to_steer(parts) if idea.scale >= ideas.LARGE else []
    idea = replace(idea, values=(*idea.values, *((name, "any") for name in untouched)))
    plan = parts.spec.plan(pins.value_pins(parts, idea, sizes, rng))
    plan = replace(plan, is_plain=idea.rest != "mixed", spares_rare_letters=True)
    table = draw_table(plan, rng, _MOST_WORK)
    sized = parts.spec.plan(sizes)
    guarded = replace(sized, rules=(*sized.rules, *same_lines(sized.layout)))
    editor, fixed = Editor(guarded, table, ranges_of(sized)), dict(parts.fixed)
    if "shape" in fixed:
        return table
    fixed |= dict.fromkeys(untouched, "")
    for name in parts.numbers if idea.rest in ("few", "small") else ():
        low, high = editor.ranges[name]
        if (unit := editor.unit(name)) > 1 and name not in fixed:  # reals tie only if rounded
            unit //= 2 if high - low > ideas.WIDE_RANGE * unit else min(10, unit)
            editor.put(name, exact.multiply(exact.divide(editor.get(name), unit), unit))
    for name, rewrite in idea.rewrites:
        texts, runs = editor.texts(name)
        if texts:
            letters, keywords = joined(editor.alphabets[name]), parts.keywords.get(name, [])
            editor.put_texts(name, REWRITES[rewrite](Texts(rng, texts, runs, letters, keywords)))
    for name, pattern in idea.patterns:
        if (name in parts.texts or name not in fixed) and len(values := editor.get(name)):
            column = Column(rng, values, editor.runs(name), *editor.ranges[name])
            editor.put(name, PATTERNS[pattern](column))
    for relation in idea.relations:
        if relation.target not in fixed:
            relate(editor, relation, rng)
    for name in idea.pushed:
        if name not in fixed:
            editor.push(name)
    return table if ends_early(editor.table) else editor.table


def _costly_to_steer(parts: Parts) -> list[str]:
    """A polygon's corners, circles, and the key of a rule on all pairs, such as a segment's row.

    In a large input, nearly any narrow range or edit of them is invalid, and a check takes seconds.
    """
    exprs = [rule.expr for rule in parts.spec.rules]
    drawn = [expr for expr in exprs if (call := call_of(expr)) and call.predicate.draw]
    keys = filter(None, map(key_of_pairs, exprs))
    curved = [x for x in exprs if x.op in ("pairs", "any") and "^" in (y.op for y in walk(x))]
    names = (name for expr in (*drawn, *curved, *keys) for name in names_in(expr))
    return [name for name in names if name in parts.numbers]
