"""Draws two columns together: different points, or the edges of trees and graphs."""

from __future__ import annotations

import numpy as np

from harness.authoring import Rng
from harness.spec import exact
from harness.spec.exact import Array, Ints
from harness.spec.expressions import name
from harness.spec.generate import sampling
from harness.spec.generate.draft import Draft, Drawn, Part, Stuck
from harness.spec.generate.sampling import count_between
from harness.spec.generate.steps import PairStep, keys_of
from harness.spec.predicates import Call, Trait, traits_of
from harness.spec.runs import Runs
from harness.spec.solve import polynomials as P
from harness.spec.table import objects


def draw_pairs(part: Part, step: PairStep, *, plain: bool) -> Drawn:
    """Marks the positions where the columns leave their bounds."""
    if step.call:
        columns = _by_predicate(part, step, step.call)
    elif step.shape == "points":
        columns = _points(part, step)
    else:
        columns = _parents(part, step) if len(step.ends) == 1 else _graph(part, step, plain)
    return dict(zip(keys_of(step), columns, strict=True)), outside(part, step, columns)


def rounded_down(draft: Draft, poly: P.Poly, level: int) -> Ints:
    """The values of a polynomial whose coefficients may be fractions."""
    scale = P.denominator([poly])
    return exact.divide(draft.poly(P.scaled(poly, scale), level), scale)


def for_each_run(part: Part, poly: P.Poly | None) -> Array:
    """A predicate's argument that is no column, such as the number of vertices."""
    assert poly is not None
    outer = part.draft.plan.layout.levels[part.level].parent
    return exact.spread(rounded_down(part.draft, poly, outer), len(part.runs))


def outside(part: Part, step: PairStep, columns: list[Array]) -> Array:
    """Puts the columns in the draft, and marks the positions where they leave their bounds."""
    marks = np.zeros(part.size, dtype=bool)
    for end, column in zip(step.ends, columns, strict=True):
        low, high = map(part.of, part.draft.bounds(end))
        marks |= exact.below(column, low) | exact.below(high, column)
        part.draft.put(end.key, part.column(column))
    return marks


def stuck_on(step: PairStep) -> Stuck:
    return Stuck(step.ends[0].sources | step.ends[-1].sources)


def _uniform(part: Part, step: PairStep) -> tuple[list[Array], list[tuple[Array, Array]]]:
    """Uniform values for the columns, and their bounds, which may depend on the first column."""
    columns, ranges = [], []
    for end in step.ends:
        low, high = part.bounds(end)
        ranges.append((low, high := exact.larger(low, high)))
        columns.append(sampling.uniform(part.rng, low, high, part.size))
        part.draft.put(end.key, part.column(columns[-1]))
    return columns, ranges


def _by_predicate(part: Part, step: PairStep, call: Call) -> list[Array]:
    """Calls the predicate's `draw` for each run."""
    assert call.predicate.draw
    runs, names = part.runs, [column.value for column in call.columns]
    bounds = {
        end.key: (runs.reduce(np.minimum, low), runs.reduce(np.maximum, high))
        for end, (low, high) in zip(step.ends, _uniform(part, step)[1], strict=True)
    }
    singles = [for_each_run(part, single) for single in step.singles]
    drawn: dict[str, list[int]] = {key: [] for key in names}
    for run in np.flatnonzero(runs.lengths).tolist():
        ranges = [tuple(end.item(run) for end in bounds[key]) for key in names]
        arguments = call.in_order([single.item(run) for single in singles], ranges)
        built = call.predicate.draw(part.rng, runs.lengths.item(run), *arguments, **call.keywords)
        for key, values in zip(names, built, strict=True):
            drawn[key] += map(int, values)
    return in_stated_order(part, step, [exact.compact(objects(drawn[x.key])) for x in step.ends])


def in_stated_order(part: Part, step: PairStep, columns: list[Array]) -> list[Array]:
    """The pairs, with any further columns, sorted by those of the two that must be ascending."""
    rules = (rule.expr for rule in part.draft.plan.rules)
    ascending = {expr.args for expr in rules if Trait.ASCENDING in traits_of(expr)}
    for at, key in enumerate(keys_of(step)):
        if (name(key),) in ascending:
            order = part.runs.order(columns[at])
            columns = [column[order] for column in columns]
    return columns


def _points(part: Part, step: PairStep) -> list[Array]:
    """Different cells of the rectangle, or chance if the second range hangs on the first value."""
    rng, runs = part.rng, part.runs
    loose, ranges = _uniform(part, step)
    if any((runs.each(runs.reduce(np.maximum, x)) != x).any() for bounds in ranges for x in bounds):
        return loose
    widths = [exact.larger(runs.reduce(np.maximum, count_between(*ends)), 1) for ends in ranges]
    if rng.chance(0.3):  # few columns, so that many points share one
        fewest = exact.add(exact.divide(runs.lengths, widths[1]), rng.integer(1, 9))
        widths[0] = exact.smaller(widths[0], fewest)
    areas = exact.multiply(*widths)
    if (areas < runs.lengths).any():
        raise stuck_on(step)
    cells, height = sampling.distinct(rng, runs, areas), runs.each(widths[1])
    offsets = exact.divide(cells, height), exact.modulo(cells, height)
    return [exact.add(bounds[0], offset) for bounds, offset in zip(ranges, offsets, strict=True)]


def random_tree(rng: Rng, edges: Runs) -> tuple[Array, Array]:
    """The parent and child of each edge, from 0, with every parent below its child."""
    last, style = edges.offsets, rng.integer(0, 9)
    width = (0, 0, 1, 4)[rng.integer(0, 3)]
    low = np.maximum(last - width, 0) if style < 3 else 0  # a path, or nearly
    high = np.minimum(last, width) if style in (3, 4) else last  # a star, or a few
    return sampling.uniform(rng, low, high, edges.size), last + 1


def relabelled(rng: Rng, points: Runs, edges: Runs, *ends: Array, root: bool) -> list[Array]:
    """The ends with each graph's vertices renumbered at random; with `root`, all but vertex 0."""
    order = sampling.shuffle_order(rng, points)
    if root:
        order = order[points.order(points.offsets[order] > 0)]
    labels = points.offsets[order]
    return [labels[edges.each(points.starts) + end] for end in ends]


def _parents(part: Part, step: PairStep) -> list[Array]:
    vertices = for_each_run(part, step.vertices)
    if (vertices < 1).any():
        raise stuck_on(step)
    points, edges = rooted_runs(part, step, vertices)
    tree = random_tree(part.rng, edges)
    shuffled = relabelled(part.rng, points, edges, *tree, root=points.size > part.size)
    return parent_column(part, step, points, edges, [shuffled, list(tree)])


def rooted_runs(part: Part, step: PairStep, vertices: Array) -> tuple[Runs, Runs]:
    """The vertices and the edges of trees that list each vertex's parent, or all but the root's."""
    if ((vertices != part.runs.lengths) & (vertices != part.runs.lengths + 1)).any():
        raise stuck_on(step)
    return Runs(vertices), Runs(np.maximum(vertices - 1, 0))


def parent_column(
    part: Part, step: PairStep, points: Runs, edges: Runs, numberings: list[list[Array]]
) -> list[Array]:
    """The column for the first numbering of parents and children that is in bounds, or the last."""
    markers = exact.smaller(part.bounds(step.ends[0])[0], step.first - 1)
    listed = points.each(points.lengths == part.runs.lengths) | (points.offsets > 0)
    for parents, children in numberings:
        column = np.full(points.size, -1)
        column[edges.each(points.starts) + children] = parents
        values = exact.where(column[listed] < 0, markers, column[listed] + step.first)
        if not outside(part, step, [values]).any():
            break
    return [values]


def _graph(part: Part, step: PairStep, plain: bool) -> list[Array]:
    rng, runs, vertices = part.rng, part.runs, for_each_run(part, step.vertices)
    most_edges = exact.multiply(vertices, exact.subtract(vertices, 1))
    most_edges = most_edges if step.shape == "arcs" else exact.divide(most_edges, 2)
    is_crowded = step.shape != "links" and (most_edges < runs.lengths).any()
    is_sparse = step.connected and (vertices > runs.lengths + 1).any()
    if is_crowded or is_sparse or ((vertices < 1) & (runs.lengths > 0)).any():
        raise stuck_on(step)
    if step.connected:
        vertices = np.maximum(vertices, 1)
        u, v = _connected(rng, step, runs, vertices, most_edges)
    else:
        u, v = different_edges(rng, runs, vertices, most_edges)
    if step.connected and rng.chance(0.5 if plain else 0.1):
        flipped = np.zeros(runs.size, dtype=bool)  # in the order of construction
    else:
        if step.connected:
            order = sampling.shuffle_order(rng, runs)
            u, v = relabelled(rng, Runs(vertices), runs, u[order], v[order], root=False)
        flipped = rng.chance(0.5 * (step.shape != "arcs"), runs.size)
    u, v = exact.add(u, step.first), exact.add(v, step.first)
    flipped ^= outside(part, step, swapped(u, v, flipped))
    return swapped(u, v, flipped)


def swapped(u: Array, v: Array, flipped: Array) -> list[Array]:
    """The edges, with the ends of the `flipped` ones exchanged."""
    return [exact.where(flipped, v, u), exact.where(flipped, u, v)]


def different_edges(
    rng: Rng, runs: Runs, vertices: Array, most_edges: Array
) -> tuple[Array, Array]:
    """Edge `code` joins `code % n` to the vertex `code // n + 1` further round a circle."""
    codes, n = sampling.distinct(rng, runs, exact.larger(most_edges, 0)), runs.each(vertices)
    u = exact.modulo(codes, n)
    return u, exact.modulo(exact.add(u, exact.add(exact.divide(codes, n), 1)), n)


def _connected(
    rng: Rng, step: PairStep, runs: Runs, vertices: Array, most_edges: Array
) -> tuple[Array, Array]:
    """A spanning tree of each graph, then its other edges."""
    spanning = Runs(vertices - 1)
    tree = random_tree(rng, spanning)
    if spanning.size == runs.size:
        return tree
    if step.shape == "links":
        n = runs.each(vertices)
        u = sampling.uniform(rng, 0, n - 1, runs.size)
        loops = (n == 1) | (step.loops and rng.chance(0.5))
        extra = u, (u + sampling.uniform(rng, 1 - loops, n - 1, runs.size)) % n
    else:
        extra = different_edges(rng, runs, vertices, most_edges)
    both = Runs(spanning.lengths + runs.lengths)
    order = np.argsort(np.concatenate([spanning.owners, runs.owners]), kind="stable")
    u, v = (np.concatenate(ends)[order] for ends in zip(tree, extra, strict=True))
    if step.shape != "links":
        fresh = ~both.repeats(np.minimum(u, v) * both.each(vertices) + np.maximum(u, v))
        u, v, both = u[fresh], v[fresh], both.only(fresh)
    kept = both.offsets < both.each(runs.lengths)
    return u[kept], v[kept]
