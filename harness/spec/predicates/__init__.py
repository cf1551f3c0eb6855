"""The predicates that a constraint may call, such as `tree(n, u, v)`, with one file for each.

To add one, write `NAME.py` here with a `PREDICATE` in it, and add NAME to the list below.
`predicate.py` says what can be declared, and `sorted.py` is a short example. Other code never
names a predicate. It asks what a parsed constraint demands:

    if Trait.CONNECTED in traits_of(rule.expr): ...

Parsing imports these files and must not load numpy, so their fast checks import it themselves.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module

from msgspec.structs import replace

from harness.spec.expressions import Expr
from harness.spec.predicates.predicate import Call, Predicate, Trait

__all__ = [
    "PREDICATES",
    "Call",
    "Predicate",
    "Trait",
    "call_of",
    "calls_in",
    "common_predicates",
    "is_function",
    "traits_of",
]

_MIRRORED = {"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}

# Of several that could `draw` the same columns, the earliest does.
_NAMES = (
    "distinct",
    "sorted",
    "permutation",
    "tree",
    "connected",
    "simple",
    "path",
    "forest",
    "dag",
    "bipartite",
    "cliques",
    "unicyclic",
    "degree",
    "reaches",
    "convex",
    "polygon",
    "general",
    "prime",
    "gcd",
    "kinds",
    "brackets",
    "occurrences",
    "present",
)

PREDICATES: Mapping[str, Predicate] = {
    name: import_module(f"{__name__}.{name}").PREDICATE for name in _NAMES
}


def call_of(expr: Expr) -> Call | None:
    """The expression as a call of a predicate, or None if it is anything else."""
    predicate = PREDICATES.get(expr.op)
    if predicate is None:
        return None
    if Trait.NUMBERED in predicate.traits:
        return Call(predicate, expr.args[:-1], expr.value, expr.args[-1].value)
    return Call(predicate, expr.args, expr.value)


def is_function(expr: Expr) -> bool:
    """Whether the expression is a call that gives a number, such as `gcd(a, b)`."""
    return expr.op in PREDICATES and PREDICATES[expr.op].is_function


def calls_in(conditions: Iterable[Expr]) -> list[Call]:
    """The conditions that are predicates, then each function that they limit, with its limits."""
    calls: list[Call] = []
    limits: dict[Expr, list[tuple[str, Expr]]] = {}
    for expr in conditions:
        if call := call_of(expr):
            calls.append(call)
        elif expr.op in _MIRRORED:
            for op, (side, other) in ((expr.op, expr.args), (_MIRRORED[expr.op], expr.args[::-1])):
                if is_function(side):
                    limits.setdefault(side, []).append((op, other))
    functions = ((call_of(expr), tuple(own)) for expr, own in limits.items())
    return calls + [replace(call, limits=own) for call, own in functions if call]


def traits_of(*exprs: Expr) -> Trait:
    """All that the predicates among these conditions demand."""
    traits = Trait(0)
    for expr in exprs:
        if expr.op in PREDICATES:
            traits |= PREDICATES[expr.op].traits
    return traits


def common_predicates(*, singles: int = 0, columns: int) -> list[str]:
    """The names of the common predicates that usually take so many single values, then columns."""
    wanted = [False] * singles + [True] * columns
    return [
        name
        for name, predicate in PREDICATES.items()
        if predicate.is_common and predicate.signatures[0].are_columns(len(wanted)) == wanted
    ]
