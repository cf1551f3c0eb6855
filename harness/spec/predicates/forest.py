"""`forest(n, u, v)`: the edges make no cycle. A loop is one, and so is a repeated edge."""

from __future__ import annotations

import collections
from typing import TYPE_CHECKING

from harness.spec.predicates.predicate import Predicate, Signature, Trait
from harness.spec.solve import polynomials as P

if TYPE_CHECKING:
    from harness.spec.solve.implications import Facts


def are_vertices(n: int, values: list[int], first: int) -> bool:
    return not values or first <= min(values) <= max(values) < first + n


def root_of(above: dict[int, int], vertex: int) -> int:
    """The root in a union-find structure, where `above` has the parents of all but the roots."""
    while vertex in above:
        above[vertex] = above.get(above[vertex], above[vertex])
        vertex = above[vertex]
    return vertex


def component_sizes(u: list[int], v: list[int]) -> list[tuple[int, int]]:
    """The numbers of vertices and of edges in each component that has an edge."""
    above: dict[int, int] = {}
    for index, start in enumerate(u):
        one, other = root_of(above, start), root_of(above, v[index])
        if one != other:
            above[one] = other
    vertices = collections.Counter(root_of(above, vertex) for vertex in {*u, *v})
    edges = collections.Counter(root_of(above, vertex) for vertex in u)
    return [(vertices[root], edges[root]) for root in vertices]


def is_forest(n: int, u: list[int], v: list[int], *, first: int) -> bool:
    above: dict[int, int] = {}
    for index, start in enumerate(u):
        one, other = root_of(above, start), root_of(above, v[index])
        if one == other:
            return False
        above[one] = other
    return are_vertices(n, u + v, first)


def implies(facts: Facts) -> None:
    facts.limit_values(facts.vertices)
    facts.limit_length([(P.minus(facts.vertices, {}, 1), frozenset())])


PREDICATE = Predicate(
    signatures=[Signature("n, u[], v[]", "the edges ({u}, {v}) form a forest on {n} vertices")],
    check=is_forest,
    traits=Trait.NUMBERED | Trait.EDGES | Trait.ACYCLIC,
    implies=implies,
    allows_shapes=True,
)
