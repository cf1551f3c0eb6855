"""`unicyclic(n, u, v)`: each component has exactly one cycle, and so as many edges as vertices.

Such a graph comes of each vertex choosing one edge. If connected, it is a tree and one more edge.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from harness.spec.predicates.forest import are_vertices, component_sizes
from harness.spec.predicates.predicate import Predicate, Signature, Trait
from harness.spec.solve import polynomials as P

if TYPE_CHECKING:
    from harness.spec.solve.implications import Facts


def is_unicyclic(n: int, u: list[int], v: list[int], *, first: int) -> bool:
    is_even = all(edges == size for size, edges in component_sizes(u, v))
    return is_even and len(u) == n and are_vertices(n, u + v, first)


def implies(facts: Facts) -> None:
    facts.limit_values(facts.vertices)
    facts.require(P.minus(facts.length, facts.vertices))
    facts.require(P.minus(facts.vertices, facts.length))


PREDICATE = Predicate(
    signatures=[
        Signature(
            "n, u[], v[]",
            "the edges ({u}, {v}) make exactly one cycle in each component of the {n} vertices",
        )
    ],
    check=is_unicyclic,
    traits=Trait.NUMBERED | Trait.EDGES | Trait.UNICYCLIC,
    implies=implies,
    allows_shapes=True,
)
