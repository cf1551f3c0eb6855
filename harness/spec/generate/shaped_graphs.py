"""Draws the columns of a tree or a graph that has a shape."""

from __future__ import annotations

import dataclasses
import math
from functools import partial

import numpy as np
from msgspec.structs import replace

from harness.authoring import Graph, Rng, graphs, trees
from harness.authoring._graph import filled, lattice, pairs_of, shortest
from harness.spec import exact
from harness.spec.exact import Array
from harness.spec.generate import pairs, sampling
from harness.spec.generate.columns import draw_numbers
from harness.spec.generate.draft import Drawn, Part
from harness.spec.generate.pairs import for_each_run, outside, relabelled, stuck_on, swapped
from harness.spec.generate.sampling import by_run
from harness.spec.generate.steps import NumberStep, PairStep, Shaping, keys_of
from harness.spec.generate.targets import TREES
from harness.spec.runs import Runs

_DIRECTED = ("dag", "anti_spfa")
_SPARE_VERTICES = 1_000_000  # a graph may have far more vertices than its edges can touch


def draw_edge_count(part: Part, step: NumberStep, shaping: Shaping) -> Drawn:
    """A number of edges that the shape can have and, where no pin decides, that suits it best."""
    graph, content = shaping.graph, shaping.content
    assert graph and graph.vertices
    n = pairs.rounded_down(part.draft, graph.vertices, step.level)
    complete = exact.divide(exact.multiply(n, exact.subtract(n, 1)), 2)
    low, high = part.draft.bounds(step.domain)
    if content == "connected":
        low = exact.larger(low, exact.subtract(n, 1))
    if graph.shape != "links" and content in ("bipartite", "dag"):
        across = exact.divide(exact.multiply(n, n), 4)
        high = exact.smaller(high, complete if content == "dag" else across)
    best = {"dense": complete, "cycle": n, "anti_spfa": exact.multiply(n, 4)}.get(content)
    if content in TREES:
        best = exact.subtract(n, 1)
    elif content == "grid":
        best = _lattice_size(n) if type(n) is int else np.array([*map(_lattice_size, n.tolist())])
    if best is not None and not (step.domain.extreme or part.draft.shrink_bits):
        high = exact.smaller(high, exact.larger(low, best))
        step = replace(step, domain=replace(step.domain, extreme="max"))
    return draw_numbers(part, step, plain=False, bounds=(low, high))


def _lattice_width(n: int) -> int:
    return math.isqrt(max(n, 1))


def _lattice_size(n: int) -> int:
    return 2 * n - _lattice_width(n) + -n // _lattice_width(n)


def draw_shaped_graph(part: Part, graph: PairStep, shaping: Shaping) -> Drawn:
    """Marks the positions where the columns leave their bounds."""
    columns = (_parents if len(graph.ends) == 1 else _edges)(part, graph, shaping)
    keys = keys_of(graph) + ([graph.weight.key] if graph.weight else [])
    return dict(zip(keys, columns, strict=True)), outside(part, graph, columns[:2])


def _tree(rng: Rng, content: str, n: int) -> Graph:
    content = content or "uniform"
    build = getattr(trees, content)
    tree: Graph = build(rng, n) if content in ("uniform", "caterpillar") else build(n)
    return tree


def _parents(part: Part, graph: PairStep, shaping: Shaping) -> list[Array]:
    rng = part.rng
    if graph.vertices is None:
        # The first element can only be the root's mark, or else the root itself.
        low = int(part.bounds(graph.ends[0])[0][0])
        has_root = part.draft.plan.layout.levels[graph.level].sizes[0].op == "name" and low < 1
        graph, vertices = replace(graph, first=low + has_root), part.runs.lengths + (not has_root)
    else:
        vertices = for_each_run(part, graph.vertices)
    points, edges = pairs.rooted_runs(part, graph, vertices)
    parents = edges.offsets

    def build(m: int) -> Array:
        above = _tree(rng, shaping.content, m + 1).u - 1
        return _rerooted(above, rng.integer(1, m)) if shaping.order == "rerooted" else above

    if edges.size:
        parents = by_run(edges, build)
    numberings = [[parents, edges.offsets + 1]]
    if shaping.order != "ordered" and graph.vertices:
        numberings.insert(0, relabelled(rng, points, edges, *numberings[0], root=True))
    return pairs.parent_column(part, graph, points, edges, numberings)


def _rerooted(parents: Array, root: int) -> Array:
    """The same tree from another root. Both list the parents of 1, 2, ..., each below its child."""
    above, path = [0, *parents.tolist()], [root]
    while path[-1]:
        path.append(above[path[-1]])
    order = np.concatenate([path, np.setdiff1d(np.arange(len(above)), path)])
    labels = np.argsort(order)
    return np.concatenate([np.arange(len(path) - 1), labels[np.array(above)[order[len(path) :]]]])


def _edges(part: Part, graph: PairStep, shaping: Shaping) -> list[Array]:
    rng, runs, content = part.rng, part.runs, shaping.content
    counts = for_each_run(part, graph.vertices)
    most = 2 * runs.lengths + _SPARE_VERTICES // len(runs)
    vertices = np.where(runs.lengths > 0, exact.smaller(counts, most), 0).astype(np.int64)
    bounds = part.bounds(graph.weight) if graph.weight else []
    lengths = [runs.reduce(np.maximum, end) for end in bounds]
    table = by_run(runs, partial(edge_table, rng, graph, content), vertices, *lengths)
    built = [exact.compact(column) for column in table.T]
    numberings = [built]
    if shaping.order != "ordered":
        order = sampling.shuffle_order(rng, runs)
        mixed = [column[order] for column in built]
        ends = relabelled(rng, Runs(vertices), runs, *mixed[:2], root=shaping.order != "rerooted")
        if graph.undirected and content not in _DIRECTED:
            ends = swapped(ends[0], ends[1], rng.chance(0.5, runs.size))
        numberings = [ends + mixed[2:], mixed, built]
    # Edges lead from the first column in the file, which a pin may have made the second drawn.
    names = list(part.draft.plan.layout.variables)
    direction = 1 if names.index(graph.ends[0].key) < names.index(graph.ends[1].key) else -1
    for columns in numberings:
        ends = [exact.add(end, graph.first) for end in columns[:2][::direction]]
        wrong = outside(part, graph, ends)
        if content in _DIRECTED and wrong.any():
            wrong = np.ones_like(wrong)  # turning only some would change the paths
        ends = swapped(ends[0], ends[1], wrong)
        if not outside(part, graph, ends).any():
            break
    return ends + columns[2:]


def edge_table(rng: Rng, graph: PairStep, content: str, m: int, n: int, *lengths: int) -> Array:
    """A row for each edge: its ends from 0, and its length if the shape has any."""
    spans = graph.connected or content == "connected"
    most_edges = n * n // 4 if content == "bipartite" else pairs_of(n)
    is_reversible = content not in ("dag", "bipartite") and graph.shape != "edges"
    if n < 1 or (spans and m < n - 1) or (lengths and lengths[1] < max(lengths[0], 1)):
        raise stuck_on(graph)
    if m > most_edges and (graph.shape != "links" or n == 1) and not is_reversible:
        raise stuck_on(graph)
    if n == 1:
        return np.array([[0, 0, *lengths[1:]]] * m)
    if content == "anti_spfa":
        # The chain needs edges beyond a spanning tree, so some vertices stay out where they may.
        used = n if spans else min(n, max(3 * m // 4, 1) + 1)
        built = graphs.anti_spfa(rng, used, min(m, pairs_of(used)), *lengths)
    else:
        built = shaped(rng, content, n, min(m, most_edges))
    columns = [built.u - 1, built.v - 1, *([] if built.w is None else [built.w])]
    table = np.column_stack(columns)
    if built.m < m:  # more edges than pairs: they come again, the other way round if they may
        extra = table[np.arange(m - built.m) % built.m]
        if is_reversible and graph.shape != "links":
            extra[:, :2] = extra[:, 1::-1].copy()
        table = np.concatenate([table, extra])
    return table


def shaped(rng: Rng, content: str, n: int, m: int) -> Graph:
    if content == "connected":
        return graphs.connected(rng, n, m)
    if content in ("dag", "bipartite"):
        return (graphs.dag if content == "dag" else graphs.bipartite)(rng, n, m)
    if content == "dense":
        return graphs.dense(n, m)
    if content == "cycle":
        return graphs.cycle(min(n, m if m > 2 else m + 1), m)
    if not content and m != n - 1:
        return graphs.dag(rng, n, m)
    used = min(n, m + 1)
    if content != "grid":
        base = _tree(rng, content, used)
    else:
        base = lattice(used, _lattice_width(used))
        order = np.concatenate([np.arange(used - 1), rng.permutation(base.m - used + 1, used - 1)])
        base = dataclasses.replace(base, u=base.u[order], v=base.v[order])
    # Further edges join close numbers, which keeps a long shape long.
    return filled(base, shortest(used, m), m)
