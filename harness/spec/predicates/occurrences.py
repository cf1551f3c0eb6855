"""`occurrences(s, t)`: the number of places in a word or a line where the text `t` starts."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from harness.spec.expressions import Expr
from harness.spec.predicates.predicate import Predicate, Signature, Trait
from harness.spec.solve import polynomials as P

if TYPE_CHECKING:
    from harness.spec.solve.implications import Facts


def places_of(text: str, part: str) -> list[int]:
    return [found.start() for found in re.finditer(f"(?={re.escape(part)})", text)]


def count_occurrences(text: str, part: str) -> int:
    return text.count(part) if len(part) == 1 else len(places_of(text, part))


def implies(facts: Facts) -> None:
    """Each occurrence takes a letter, and the last one all of its own."""
    text, part = facts.call.args
    if text.op == "name" and part.op == "text":
        length = facts.box.system.exact(Expr("len", (text,)))
        for least in facts.limits(1):
            rest = len(part.value) - 1 if facts.box.span(least)[0] > 0 else 0
            facts.require(P.minus(length, least, rest))


PREDICATE = Predicate(
    signatures=[Signature("s, t", "the number of times that {t} occurs in {s}")],
    check=count_occurrences,
    takes="text",
    is_function=True,
    traits=Trait.COUNTS_TEXT,
    implies=implies,
    allows_shapes=True,
)
