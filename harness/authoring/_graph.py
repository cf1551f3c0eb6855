"""The value that tree and graph shapes return."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from harness.authoring._arguments import Array, require_rng, whole
from harness.authoring._rng import Rng


@dataclass(frozen=True, eq=False)
class Graph:
    """`n` vertices, numbered from `start`, and an edge from each `u` to its `v`, of length `w`."""

    n: int
    u: Array
    v: Array
    w: Array | None = None
    start: int = 1

    @property
    def m(self) -> int:
        return len(self.u)

    def numbered_from(self, start: int) -> Graph:
        shift = whole("start", start) - self.start
        return replace(self, u=self.u + shift, v=self.v + shift, start=self.start + shift)

    def relabelled(self, rng: Rng, *, keep_first: bool = True) -> Graph:
        """With random numbers on the vertices. The first is the root or source, and keeps its."""
        require_rng(rng)
        kept = min(int(keep_first), self.n)
        labels = np.full(self.n, self.start)
        labels[kept:] = rng.permutation(self.n - kept, start=self.start + kept)
        return replace(self, u=labels[self.u - self.start], v=labels[self.v - self.start])

    def shuffled(self, rng: Rng, *, directed: bool = False) -> Graph:
        """With the edges in random order and, unless `directed`, each turned at random."""
        require_rng(rng)
        order = rng.permutation(self.m, start=0)
        u, v = self.u[order], self.v[order]
        if not directed:
            turned = rng.integers(0, 1, self.m) > 0
            u, v = np.where(turned, v, u), np.where(turned, u, v)
        return replace(self, u=u, v=v, w=None if self.w is None else self.w[order])

    def parents(self) -> Array:
        """Each vertex's parent in a tree; the root has `start - 1`. `[1:]` leaves the first out."""
        parents = np.full(self.n, self.start - 1)
        parents[self.v - self.start] = self.u
        if self.m != self.n - 1 or np.count_nonzero(parents < self.start) != 1:
            raise ValueError(
                "parents() needs a tree whose edges lead from parent to child; "
                "shuffled() turns them unless it is given directed=True"
            )
        return parents
