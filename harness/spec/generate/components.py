"""Builds graphs whose components are all of one kind: cliques, or with one cycle each.

Each function gives a row for each edge, with its two ends counted from 0.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from harness.authoring import Rng
from harness.authoring._graph import pairs_of
from harness.spec.exact import Array
from harness.spec.generate import pairs, sampling
from harness.spec.runs import Runs


def cliques(rng: Rng, n: int, m: int, largest: int, *, is_dense: bool) -> Array | None:
    """Cliques of up to `largest` vertices, or None if no such have `m` edges among `n` vertices.

    Their sizes are chosen freely, all alike or all small for as long as the rest can still fit.
    """
    sizes: list[int] = []
    top = min(largest, _largest_clique(m))
    if not is_dense and top >= 2:
        fewest = min(top, 2 * m // n + 2)  # smaller ones soon use up the vertices
        high = rng.choice([top, rng.integer(fewest, top), min(top, fewest + 2)])
        low = rng.choice([2, high])
        for size in rng.integers(low, high, min(n // low, m // pairs_of(low))).tolist():
            if pairs_of(size) <= m and _packed(n - size, m - pairs_of(size), top, tries=1):
                sizes.append(size)
                n, m = n - size, m - pairs_of(size)
    if (rest := _packed(n, m, top, tries=top)) is None:
        return None
    sizes += (size for size, count in rest for _ in range(count))
    groups = Runs(np.array(sizes, dtype=np.int64))
    edges = Runs(groups.offsets)  # from each vertex to the earlier ones of its clique
    later = edges.owners
    return np.column_stack([later - edges.each(groups.offsets) + edges.offsets, later])


def _largest_clique(edges: int) -> int:
    return (1 + math.isqrt(1 + 8 * edges)) // 2


@lru_cache(maxsize=1 << 16)
def _packed(n: int, m: int, largest: int, tries: int) -> tuple[tuple[int, int], ...] | None:
    """Sizes of cliques, each with how often it occurs, that have `m` edges and fit in `n` vertices.

    It tries so many sizes for the largest, and takes as many as it can of that size.
    """
    if not m:
        return ((0, 0),) if n >= 0 else None
    top = min(largest, _largest_clique(m))
    for size in range(top, max(top - tries, 1), -1):
        if 2 * m > n * (size - 1):
            break
        most = m // pairs_of(size)
        for count in range(most, max(most - min(tries, size), 0), -1):
            if rest := _packed(n - count * size, m - count * pairs_of(size), size - 1, tries):
                return (size, count), *rest
    return None


def cycles(rng: Rng, n: int, shortest: int) -> Array:
    """Trees of at least `shortest` vertices, each with a further edge that closes such a cycle."""
    high = rng.choice([shortest, shortest + 3, max(math.isqrt(n), shortest), n])
    ends = rng.integers(rng.choice([shortest, high]), high, n // shortest).cumsum()
    sizes = np.diff(ends[ends <= n - shortest], prepend=0, append=n)
    starts, branches = Runs(sizes).starts, Runs(sizes - 1)
    parents, children = (x + branches.each(starts) for x in pairs.random_tree(rng, branches))
    lasts = starts + sizes - 1  # each is a leaf
    others = sampling.many(rng, starts, lasts - shortest + 1, len(sizes), plain=False)
    if shortest > 2:
        others = others + (others >= parents[branches.ends - 1])
    return np.column_stack([np.append(parents, lasts), np.append(children, others)])
