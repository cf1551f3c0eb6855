"""Trees on the vertices 1 to `n`, rooted at 1, with each edge from a parent to a greater child.

    trees.caterpillar(rng, n).relabelled(rng).shuffled(rng)

Golden vectors pin the output of every shape: change none.
"""

from __future__ import annotations

import numpy as np

from harness.authoring._arguments import Array, require_rng, whole
from harness.authoring._graph import Graph
from harness.authoring._rng import Rng

__all__ = ["binary", "broom", "caterpillar", "path", "star", "uniform"]


def uniform(rng: Rng, n: int) -> Graph:
    """Once relabelled, each of the n^(n-2) trees is equally likely. The depth is about √n."""
    require_rng(rng)
    children = _children(n)
    # Aldous's construction: a child joins a random vertex if that is older, or else the newest.
    return _tree(np.minimum(rng.integers(1, n, len(children)), children - 1))


def path(n: int) -> Graph:
    """The root is one end."""
    return _tree(_children(n) - 1)


def star(n: int) -> Graph:
    """The root is the centre."""
    return _tree(np.ones_like(_children(n)))


def binary(n: int) -> Graph:
    """Complete, and numbered like a heap."""
    return _tree(_children(n) // 2)


def caterpillar(rng: Rng, n: int, spine: int | None = None) -> Graph:
    """A path of `spine` vertices, half by default, with the rest as leaves at random places."""
    require_rng(rng)
    parents, spine = _children(n) - 1, _stem("spine", spine, n)
    parents[spine - 1 :] = rng.integers(1, spine, n - spine)
    return _tree(parents)


def broom(n: int, handle: int | None = None) -> Graph:
    """A path of `handle` vertices, half by default, with the rest as leaves at its far end."""
    return _tree(np.minimum(_children(n) - 1, _stem("handle", handle, n)))


def _children(n: int) -> Array:
    return np.arange(2, whole("n", n, 1) + 1)


def _stem(name: str, length: int | None, n: int) -> int:
    return (n + 1) // 2 if length is None else whole(name, length, 1, n)


def _tree(parents: Array) -> Graph:
    return Graph(len(parents) + 1, parents, _children(len(parents) + 1))
