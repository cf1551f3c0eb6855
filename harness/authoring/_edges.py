"""Lists of different edges on the vertices 1 to `n`, each from its lesser end, to fill graphs."""

from __future__ import annotations

import math

import numpy as np

from harness.authoring._arguments import Array, offsets_in
from harness.authoring._graph import Graph
from harness.authoring._rng import Rng


def pairs_of(n: int) -> int:
    return n * (n - 1) // 2


def scattered(rng: Rng, n: int, m: int) -> Graph:
    """Random edges. Edge `code` joins `code % n` to the vertex `code // n + 1` further round."""
    steps, one = np.divmod(rng.distinct(0, pairs_of(n) - 1, m), n)
    other = (one + steps + 1) % n
    return Graph(n, np.minimum(one, other) + 1, np.maximum(one, other) + 1)


def shortest(n: int, m: int) -> Graph:
    """The edges whose ends have the closest numbers."""
    counts = np.arange(n - 1, 0, -1)
    counts = counts[: np.searchsorted(counts.cumsum(), m) + 1]
    u = offsets_in(counts)[:m] + 1
    return Graph(n, u, u + (n - counts).repeat(counts)[:m])


def packed(n: int, m: int) -> Graph:
    """The edges among the fewest vertices."""
    counts = np.arange(math.isqrt(2 * m) + 2)
    return Graph(n, offsets_in(counts)[:m] + 1, counts.repeat(counts)[:m] + 1)


def lattice(n: int, columns: int) -> Graph:
    """Rows of `columns` vertices, the last of which may be short. A spanning tree comes first."""
    later = np.arange(2, n + 1)
    starts_row = (later - 1) % columns == 0
    below = later[(later > columns) & ~starts_row]
    u = np.concatenate([later - np.where(starts_row, columns, 1), below - columns])
    return Graph(n, u, np.concatenate([later, below]))


def filled(base: Graph, spare: Graph, m: int) -> Graph:
    """The first `m` edges of `base` and then of `spare`, leaving out any that both have."""

    def codes(graph: Graph) -> Array:
        return np.asarray(np.minimum(graph.u, graph.v) * spare.n + np.maximum(graph.u, graph.v))

    if base.m >= m:
        return Graph(spare.n, base.u[:m], base.v[:m])
    fresh = ~np.isin(codes(spare), codes(base), assume_unique=True)
    u, v = np.concatenate([base.u, spare.u[fresh]]), np.concatenate([base.v, spare.v[fresh]])
    return Graph(spare.n, u[:m], v[:m])
