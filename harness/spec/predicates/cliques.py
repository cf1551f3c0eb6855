"""`cliques(n, u, v)`: in each component, exactly one edge joins every two vertices.

Statements say it as "a friend of a friend is a friend".
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from harness.spec.predicates.forest import are_vertices, component_sizes
from harness.spec.predicates.predicate import Predicate, Signature, Trait
from harness.spec.predicates.simple import is_simple
from harness.spec.solve import polynomials as P

if TYPE_CHECKING:
    from harness.spec.solve.implications import Facts


def are_cliques(n: int, u: list[int], v: list[int], *, first: int) -> bool:
    is_full = all(2 * edges == size * (size - 1) for size, edges in component_sizes(u, v))
    return is_full and is_simple(u, v) and are_vertices(n, u + v, first)


def implies(facts: Facts) -> None:
    n = facts.vertices
    facts.limit_values(n)
    facts.limit_edges(directed=False)
    if Trait.CONNECTED in facts.traits:
        facts.require(P.minus(P.scaled(facts.length, 2), P.times(n, P.minus(n, {}, 1))))


PREDICATE = Predicate(
    signatures=[
        Signature(
            "n, u[], v[]",
            "the edges ({u}, {v}) split the {n} vertices into groups, with exactly one edge "
            "between every two vertices of a group and no other edge",
        )
    ],
    check=are_cliques,
    traits=Trait.NUMBERED | Trait.EDGES | Trait.NO_REPEATS | Trait.CLIQUES,
    implies=implies,
    allows_shapes=True,
)
