"""Simple graphs on the vertices 1 to `n`, connected whenever they have `n - 1` edges or more.

    graphs.connected(rng, n, m, trees.path(n)).relabelled(rng).shuffled(rng)

Every edge leads from its lesser end, but for the one that closes a `cycle` and those of a tree that
was passed in. Golden vectors pin the output of every shape: change none.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from harness.authoring import trees
from harness.authoring._arguments import bounds, exact_type, require_rng, whole
from harness.authoring._graph import Graph, filled, lattice, packed, pairs_of, scattered, shortest
from harness.authoring._rng import Rng

__all__ = ["anti_spfa", "bipartite", "connected", "cycle", "dag", "dense", "grid"]


def connected(rng: Rng, n: int, m: int, tree: Graph | None = None) -> Graph:
    """A spanning tree, uniform unless given, and then random edges."""
    n, m = _sizes(n, m, spanning=True)
    require_rng(rng)
    if tree is None:
        tree = trees.uniform(rng, n)
    elif not isinstance(tree, Graph) or (tree.n, tree.m) != (n, n - 1):
        raise ValueError(f"tree must be a tree on {n} vertices, such as trees.path({n})")
    return filled(tree.numbered_from(1), scattered(rng, n, m), m)


def cycle(n: int, m: int | None = None) -> Graph:
    """One cycle through all the vertices, closed by an edge from `n` to 1.

    Further edges join close numbers, so that it stays long. With too few, it is a path.
    """
    n, m = _sizes(n, min(whole("n", n, 1), pairs_of(n)) if m is None else m)
    around = np.arange(1, n + (n > 2))
    return filled(Graph(n, around, around % n + 1), shortest(n, m), m)


def dag(rng: Rng, n: int, m: int) -> Graph:
    """No directed cycle. With `n - 1` edges or more, vertex 1 reaches all the others."""
    n, m = _sizes(n, m)
    require_rng(rng)
    return connected(rng, n, m) if m >= n - 1 else scattered(rng, n, m)


def bipartite(rng: Rng, n: int, m: int, left: int | None = None) -> Graph:
    """Every edge leaves one of the first `left` vertices, half by default, for one of the rest."""
    require_rng(rng)
    n = whole("n", n, 1)
    left = (n + 1) // 2 if left is None else whole("left", left, 1, max(n - 1, 1))
    right = n - left
    m = whole("m", m, 0, left * right)
    u, v = np.divmod(rng.distinct(0, left * right - 1, m), max(right, 1))
    spare = Graph(n, u + 1, v + left + 1)
    if m < n - 1:
        return spare
    # The sides take turns to add a vertex, which joins an earlier one of the other side.
    lefts, rights = np.arange(2, left + 1), np.arange(1, right + 1)
    u = np.concatenate([lefts, rng.integers(1, np.minimum(rights, left))])
    v = np.concatenate([rng.integers(1, np.minimum(lefts - 1, right)), rights])
    return filled(Graph(n, u, v + left), spare, m)


def grid(rows: int, columns: int) -> Graph:
    """Each vertex is joined to those beside, above and below it. Numbers run along the rows."""
    rows, columns = whole("rows", rows, 1), whole("columns", columns, 1)
    return lattice(rows * columns, columns)


def dense(n: int, m: int | None = None) -> Graph:
    """A clique on as few vertices as can be, with the rest as its tail. Complete by default."""
    n, m = _sizes(n, pairs_of(whole("n", n, 1)) if m is None else m)
    return filled(trees.path(n), packed(n, m), m) if m >= n - 1 else packed(n, m)


def anti_spfa(rng: Rng, n: int, m: int, low: int, high: int) -> Graph:
    """Lengths `w` on which a queue-based Bellman-Ford from vertex 1 scans most edges k times.

    A chain of k vertices leaves vertex 1. Each offers a hub a slightly shorter way than the one
    before, and all other vertices hang on the hub, so each offer sends them through the queue
    again. That holds whether the edges are read as directed or not. k is the least of `n / 2`,
    `m - n + 2` and about `high / (low + 1)`. The edges come shuffled, since a chain in order
    can be settled in one round.
    """
    n, m = _sizes(n, m, spanning=True)
    require_rng(rng)
    low, high = bounds(low, whole("high", high, 1))
    short = max(low, 1)
    k = max(1, min(n // 2, m - n + 2, (high + 1) // (short + 1)))
    if n == 1:
        return replace(trees.path(1), w=np.zeros(0, dtype=np.int64))
    tree, offers = trees.broom(n, handle=k + 1), np.arange(1, k)
    u, v = np.concatenate([tree.u, offers]), np.concatenate([tree.v, np.full(k - 1, k + 1)])
    w = np.full(m, high, dtype=exact_type(high))  # too long to be a short cut to the hub
    w[: n - 1] = short
    if k > 1:
        w[n - 1 : len(u)] = short + (short + 1) * (k - offers).astype(w.dtype)
    graph = filled(Graph(n, u, v), scattered(rng, n, m), m)
    return replace(graph, w=w).shuffled(rng, directed=True)


def _sizes(n: int, m: int, *, spanning: bool = False) -> tuple[int, int]:
    n, m = whole("n", n, 1), whole("m", m, 0)
    if m > pairs_of(n):
        raise ValueError(f"{n} vertices have room for {pairs_of(n)} different edges, not {m}")
    if spanning and m < n - 1:
        raise ValueError(f"it takes {n - 1} edges to connect {n} vertices, and m is {m}")
    return n, m
