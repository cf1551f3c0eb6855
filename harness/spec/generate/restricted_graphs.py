"""Draws graphs that must be more than connected or simple: acyclic, bipartite, of low degree...

One construction serves every mixture of traits. It grows a tree, in which a route is the way down
from one vertex to another and the sides are the odd and even depths. It adds the further edges
that the traits allow, directs them, and numbers the vertices. A shape supplies the tree and the
first further edges to try. A graph that could not be completed fails its rules and is drawn again.

Only cliques, and several components with a cycle each, come from `components.py` instead.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
from msgspec import Struct

from harness.authoring import Rng
from harness.authoring._graph import pairs_of
from harness.spec import exact
from harness.spec.exact import Array
from harness.spec.generate import components, pairs, sampling, shaped_graphs
from harness.spec.generate.draft import Drawn, Part, Stuck
from harness.spec.generate.fits import limits_of
from harness.spec.generate.steps import PairStep, Shaping, keys_of
from harness.spec.predicates import Trait
from harness.spec.runs import Runs

_Edge = tuple[int, int]
_TRAIT_OF_SHAPE = {"connected": Trait.CONNECTED, "dag": Trait.FORWARD, "bipartite": Trait.TWO_SIDED}
_ONE_CYCLE = Trait.TWO_SIDED | Trait.ROUTE | Trait.DEGREE  # these are met in a single component
_ROUNDS = 8
_SWITCH_TRIES = 300


class _Demands(Struct, frozen=True):
    """What all the graphs of a step have in common. `content` and `order` are shapes, or empty."""

    step: PairStep
    traits: Trait
    content: str
    order: str


def draw_restricted_graph(
    part: Part, step: PairStep, shaping: Shaping | None, *, plain: bool
) -> Drawn:
    """Marks the positions where the columns leave their bounds."""
    keys = keys_of(step)
    content, order = (shaping.content, shaping.order or "relabelled") if shaping else ("", "")
    if plain and not shaping and part.rng.chance(0.1):  # for a rule such as `v == index + 1`
        order = "ordered"
    traits = step.traits | _TRAIT_OF_SHAPE.get(content, Trait(0))
    if Trait.UNICYCLIC in traits and (content or traits & _ONE_CYCLE or part.rng.chance(0.25)):
        traits |= Trait.CONNECTED
    demands = _Demands(step, traits, "" if content in _TRAIT_OF_SHAPE else content, order)
    runs, outer = part.runs, part.draft.plan.layout.parent(part.level)
    limits = [x for call in step.demands for x in call.limits]
    least, most = limits_of(part.draft.table, limits, outer)
    most = exact.smaller(2 * runs.lengths, 2 * part.size if most is None else most)
    most = exact.smaller(most, 2) if Trait.UNBRANCHED in traits else most
    ends = [pairs.for_each_run(part, end) - step.first for end in step.singles] or [0 * most] * 2
    lengths = [runs.reduce(np.maximum, x) for x in part.bounds(step.weight)] if step.weight else []
    sizes = pairs.for_each_run(part, step.vertices), least, most, *ends, *lengths
    table = sampling.by_run(runs, partial(_edge_table, part.rng, demands), *sizes)
    if order != "ordered":
        table = table[sampling.shuffle_order(part.rng, runs)]
    columns = [exact.compact(column) for column in table.T]
    directed = min(step.demands, key=lambda call: Trait.ROUTE not in call.predicate.traits)
    direction = 1 if directed.columns[0].value == keys[0] else -1
    u, v = (exact.add(end, step.first) for end in columns[:2][::direction])
    columns[:2] = pairs.swapped(u, v, pairs.outside(part, step, [u, v]))
    columns = pairs.in_stated_order(part, step, columns)
    keys += [step.weight.key] if step.weight else []
    return dict(zip(keys, columns, strict=True)), pairs.outside(part, step, columns[:2])


def _edge_table(
    rng: Rng,
    demands: _Demands,
    m: int,
    n: int,
    least: int,
    most: int,
    s: int,
    t: int,
    *lengths: int,
) -> Array:
    """A row for each of `m` edges: its ends from 0, and its length if the shape has any."""
    step, traits = demands.step, demands.traits
    if not 0 <= min(s, t) <= max(s, t) < n or (Trait.CONNECTED in traits and n > m + 1):
        raise pairs.stuck_on(step)
    count = min(n, 2 * m + 2)  # further vertices could have no edge
    if lengths:
        table = shaped_graphs.edge_table(rng, step, demands.content, m, count, *lengths)
        route = [0, int(table[:, 1].max())][: 1 + (s != t)]
    else:
        if Trait.CLIQUES in traits or (Trait.UNICYCLIC in traits and Trait.CONNECTED not in traits):
            table, route = _components(rng, demands, m, count, most), []
        else:
            graph = _Graph(rng, demands, m, count, most)
            longest = min(m, abs(s - t)) if step.is_ordered or s == t else m
            route = graph.build(least, longest)
            table = np.array(graph.edges)
        if demands.order == "ordered":
            table = table[np.argsort(table.max(axis=1), kind="stable")]
        if Trait.FORWARD in traits:
            table = _forward(rng, table, count, route, is_shaped=bool(demands.order))
    labels = _labels(rng, demands, n, count, route if Trait.ROUTE in traits else [], (s, t))
    return np.column_stack([labels[table[:, :2].astype(np.int64)], table[:, 2:]])


def _components(rng: Rng, demands: _Demands, m: int, n: int, most: int) -> Array:
    step, table = demands.step, None
    if Trait.CLIQUES in demands.traits:
        table = components.cliques(rng, n, m, most + 1, is_dense=demands.content == "dense")
    elif m == n >= (shortest := 1 if step.loops else 2 if step.shape == "links" else 3):
        table = components.cycles(rng, n, shortest)
    if table is None:
        raise Stuck(frozenset(call.in_words() for call in step.demands if call.vertices))
    turns = rng.chance(0.5 * (demands.order != "ordered"), m)
    return np.column_stack(pairs.swapped(table[:, 0], table[:, 1], turns))


class _Graph:
    """`m` edges among `count` vertices, with at most `most` at each."""

    def __init__(self, rng: Rng, demands: _Demands, m: int, count: int, most: int) -> None:
        self.rng, self.demands, self.m, self.count, self.most = rng, demands, m, count, most
        step, traits = demands.step, demands.traits
        self.is_two_sided = Trait.TWO_SIDED in traits
        self.is_unique = step.shape != "links"
        self.is_two_way = step.shape == "arcs" and Trait.FORWARD not in traits
        self.has_loops = step.loops and not self.is_unique and rng.chance(0.5)
        self.edges: list[_Edge] = []
        self.seen: set[_Edge] = set()
        self.room = [most] * count
        self.sides = [0] * count

    def build(self, hub_degree: int, longest_route: int) -> list[int]:
        """Fills `edges`, and returns the vertices of a route that has at most so many."""
        rng, demands, m = self.rng, self.demands, self.m
        size = min(self.count, m + 1) if demands.content or rng.chance(0.5) else self.count
        if demands.content:
            shape = shaped_graphs.shaped(rng, demands.content, size, min(m, pairs_of(size)))
            wanted, further = shape.u[: size - 1] - 1, np.column_stack([shape.u, shape.v]) - 1
        else:
            wanted, further = (
                pairs.random_tree(rng, Runs(np.array([size - 1])))[0],
                np.zeros((0, 2)),
            )
        wanted[:hub_degree] = 0
        parents = self.grow(wanted.tolist(), is_balanced=False)
        if self.is_two_sided and self.capacity() < m:
            parents = self.grow(wanted.tolist(), is_balanced=True)
        route = self.route(parents, longest_route)
        self.add((parents[child], child) for child in route[1:])
        children = [*range(1, min(hub_degree + 1, size))]
        rest = rng.shuffled(range(len(children) + 1, size))
        if not (demands.content or demands.traits & Trait.TREE):
            del rest[rng.choice([0, rng.integer(0, size), size, size]) :]
        placed = set(route[1:])
        tree = [(parents[x], x) for x in children + rest if parents[x] >= 0 and x not in placed]
        self.add(self.turned(tree + further[size - 1 :].tolist()))
        if len(self.edges) < m:
            others = self.random_pairs()
            self.add(others if self.is_two_way else self.turned(others))
            self.pair_up(size - 1 if demands.traits & Trait.TREE else len(route) - 1 + hub_degree)
        self.edges += [(loop % self.count,) * 2 for loop in range(m - len(self.edges))]
        return route

    def grow(self, wanted: list[int], *, is_balanced: bool) -> list[int]:
        """Each vertex's parent, or -1: the `wanted` one if that has room. Also sets `sides`."""
        parents, degrees, sides, spare = [-1], [0] * self.count, self.sides, 0
        for child, parent in enumerate(wanted, 1):
            parent += is_balanced and (child - parent) % 2 == 0
            if degrees[parent] >= self.most:
                while spare < child and degrees[spare] >= self.most:
                    spare += 1
                parent = child - 1 if is_balanced else spare
            if parent == child or degrees[parent] >= self.most:
                parent, sides[child] = -1, child % 2
            else:
                degrees[parent] += 1
                degrees[child], sides[child] = 1, 1 - sides[parent]
            parents.append(parent)
        ones = sum(sides[: len(parents)])
        for vertex in range(len(parents), self.count):
            sides[vertex] = int(2 * ones < vertex)
            ones += sides[vertex]
        return parents

    def capacity(self) -> float:
        """The most edges between the two sides."""
        one, other = sorted([sum(self.sides), self.count - sum(self.sides)])
        return min(one * self.most, one * other << self.is_two_way if self.is_unique else math.inf)

    def route(self, parents: list[int], longest: int) -> list[int]:
        """The way down to the deepest vertex or to any, mostly from as far up as it may start."""
        rng, depths = self.rng, [0]
        if not longest or len(parents) < 2:
            return [0]
        for parent in parents[1:]:
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        route = [rng.integer(1, len(parents) - 1)]
        if self.demands.content or not depths[route[0]] or rng.chance(0.6):
            route = [depths.index(max(depths))]
        length = min(longest, depths[route[0]])
        if length and not self.demands.content and rng.chance(0.3):
            length = rng.integer(1, length)
        for _ in range(length):
            route.append(parents[route[-1]])
        return route[::-1]

    def turned(self, edges: list[_Edge]) -> list[_Edge]:
        """In random directions, unless a shape, or now and then chance, keeps those of a route."""
        demands = self.demands
        is_kept = Trait.ROUTE in demands.traits and (demands.order or self.rng.chance(0.3))
        if is_kept or demands.order == "ordered":
            return edges
        turns = self.rng.chance(0.5, len(edges)).tolist()
        return [(b, a) if turn else (a, b) for (a, b), turn in zip(edges, turns, strict=True)]

    def key(self, a: int, b: int) -> _Edge:
        return (a, b) if a < b or self.is_two_way else (b, a)

    def allows(self, a: int, b: int) -> bool:
        is_misplaced = self.sides[a] == self.sides[b] if self.is_two_sided else a == b
        return not (self.key(a, b) in self.seen or (is_misplaced and not self.has_loops))

    def add(self, edges: Iterable[_Edge]) -> None:
        """Adds those that break no rule, until there are enough."""
        room = self.room
        for a, b in edges:
            if len(self.edges) == self.m:
                return
            if room[a] > (a == b) and room[b] > 0 and self.allows(a, b):
                self.edges.append((a, b))
                room[a] -= 1
                room[b] -= 1
                if self.is_unique:
                    self.seen.add(self.key(a, b))

    def random_pairs(self) -> list[_Edge]:
        """As many as there are edges in all, which is enough unless degrees rule some out."""
        rng, count = self.rng, self.count
        left, right = (np.flatnonzero(np.array(self.sides) == side) for side in (0, 1))
        total = len(left) * len(right) if self.is_two_sided else pairs_of(count)
        codes = total << self.is_two_way
        if self.is_unique or not total:
            picks = rng.distinct(0, codes - 1, min(self.m, codes))
        else:
            picks = rng.integers(0, codes - 1, self.m)
        if self.is_two_sided:
            u, v = np.divmod(picks % max(total, 1), max(len(right), 1))
            u, v = pairs.swapped(left[u], right[v], picks >= total)
        else:
            steps, u = np.divmod(picks, count)
            v = (u + steps + (rng.integers(0, count, len(u)) > 0 if self.has_loops else 1)) % count
        return list(zip(u.tolist(), v.tolist(), strict=True))

    def pair_up(self, fixed: int) -> None:
        """Joins vertices that still have room. Two that cannot be joined take an edge's ends."""
        rng = self.rng
        for turn in range(3 * _ROUNDS):
            if not (missing := self.m - len(self.edges)):
                return
            ends = rng.shuffled(np.arange(self.count).repeat(np.minimum(self.room, 1 + turn % 3)))
            is_left = (
                np.array(self.sides)[ends] if self.is_two_sided else np.arange(len(ends))
            ) % 2 < 1
            found = list(zip(ends[is_left].tolist(), ends[~is_left].tolist(), strict=False))
            self.add(self.turned(found))
            for a, b in found[:missing] if turn >= _ROUNDS and fixed < len(self.edges) else ():
                if self.room[a] > (a == b) and self.room[b] > 0 and len(self.edges) < self.m:
                    self.switch(a, b, fixed)

    def switch(self, a: int, b: int, fixed: int) -> None:
        """Replaces some edge (c, d), but none of the `fixed` first, by (a, c) and (d, b)."""
        for at in self.rng.integers(fixed, len(self.edges) - 1, _SWITCH_TRIES).tolist():
            for c, d in (self.edges[at], self.edges[at][::-1]):
                if self.allows(a, c) and self.allows(d, b) and self.key(a, c) != self.key(d, b):
                    self.seen.discard(self.key(*self.edges.pop(at)))
                    self.room[c] += 1
                    self.room[d] += 1
                    self.add([(a, c), (d, b)])
                    return


def _forward(rng: Rng, table: Array, count: int, route: list[int], *, is_shaped: bool) -> Array:
    """The edges directed along one order: that of the tree, or any that keeps the route."""
    ranks = np.arange(count) if is_shaped or rng.chance(0.5) else rng.permutation(count)
    ranks[route] = np.sort(ranks[route])
    u, v = table.T
    return np.column_stack(pairs.swapped(u, v, ranks[u] > ranks[v]))


def _labels(
    rng: Rng, demands: _Demands, n: int, count: int, route: list[int], ends: _Edge
) -> Array:
    """A number below `n` for each vertex. Where edges must rise or fall, so does the route."""
    is_plain = demands.order == "ordered" or (demands.step.is_ordered and demands.step.weight)
    labels = list(range(count)) if is_plain else rng.distinct(0, n - 1, count).tolist()
    wanted = [] if demands.order in ("", "rerooted") else [(0, 0)]
    if route[2:] and demands.step.is_ordered:
        between = rng.distinct(min(ends) + 1, max(ends) - 1, len(route) - 2).tolist()
        wanted += zip(route[1:-1], sorted(between, reverse=ends[0] > ends[1]), strict=True)
    wanted += zip(route[:1] + route[-1:], ends, strict=False)
    owners = {label: vertex for vertex, label in enumerate(labels)}
    for vertex, label in wanted:
        if (other := owners.get(label)) is not None:
            labels[other], owners[labels[vertex]] = labels[vertex], other
        else:
            del owners[labels[vertex]]
        labels[vertex], owners[label] = label, vertex
    return np.asarray(exact.compact(np.array(labels, dtype=object)))
