"""`simple(u, v)`: no edge is a loop, and none occurs twice in either direction.

The ends may be names.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from harness.spec.predicates.predicate import Finding, Predicate, Signature, Trait

if TYPE_CHECKING:
    from harness.spec.exact import Array
    from harness.spec.runs import Runs


def is_simple(u: list[int], v: list[int]) -> bool:
    edges = {(a, b) if a < b else (b, a) for a, b in zip(u, v) if a != b}  # noqa: B905 (Python 3.9)
    return len(edges) == len(u)


def fast_check(runs: Runs, u: Array, v: Array) -> Finding:
    import numpy as np  # here, since parsing must not load it

    marks = (u == v) | runs.repeats(np.where(u < v, u, v), np.where(u < v, v, u))
    return Finding.blaming(runs, marks, "the edge is a loop, or occurs earlier too")


PREDICATE = Predicate(
    signatures=[Signature("u[], v[]", "no edge ({u}, {v}) is a loop or occurs twice")],
    check=is_simple,
    takes="integers or text",
    traits=Trait.EDGES | Trait.NO_REPEATS,
    fast_check=fast_check,
    implies=lambda facts: facts.limit_edges(directed=False),
    allows_shapes=True,
    is_common=True,
)
