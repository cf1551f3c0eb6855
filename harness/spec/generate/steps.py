"""The steps of `random`, as plain data."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_

from msgspec import Struct

from harness.spec.layout import Layout, Variable
from harness.spec.parse.rules import Rule
from harness.spec.predicates import Call, Trait
from harness.spec.solve.analysis import Decimals
from harness.spec.solve.polynomials import Poly
from harness.spec.solve.system import Atom, Forms, Sources
from harness.spec.solve.weaves import Weave

MAX_VALUES = 30_000_000  # of one variable
TOO_LARGE = f"random draws at most {MAX_VALUES:,} values of a variable; pin smaller sizes"

Linear = tuple[Poly, Poly]  # slope and rest of `slope * x + rest >= 0`
Choice = tuple[tuple[Linear, ...], ...]  # alternatives, each with all of its inequalities


class Domain(Struct, frozen=True):
    """The values that an atom may take, given those that were drawn before it."""

    key: str
    level: int
    low: int | None
    high: int | None
    linear: tuple[Linear, ...]
    nonlinear: tuple[Poly, ...]  # each is 0 or more
    sources: Sources  # the constraints and pins to blame if it is empty
    extreme: str  # `min` or `max`, if a pin asks for that end


class NumberStep(Struct, frozen=True):
    """Draws the column of one numeric atom."""

    domain: Domain
    level: int
    forms: Forms
    sums: tuple[Domain, ...]
    clauses: tuple[Choice, ...]  # one alternative of each must hold
    strides: tuple[tuple[Poly, Poly], ...]  # a remainder, and its modulus
    peaks: tuple[str, ...]  # atoms such as `least(a)`, which some value of each run must equal
    distinct: bool
    ascending: bool
    is_size: bool
    is_factor: bool  # of a bounded product, whose other factor comes later
    is_even: bool  # all positions of a run have the same bounds
    chance: float | None  # of 1, for a form
    wishes: tuple[Choice, ...] = ()  # the clauses of `if`s, which hold only where they can


class PairStep(Struct, frozen=True):
    """Two columns that are drawn together, or one column of parents.

    `shape` is `points`, directed `arcs` or `edges` if no pair may repeat, and `links` if any may.
    It is `own` where the predicate in `call` draws its columns itself. A graph that must be more
    than connected or simple has the predicates and functions that say so in `demands`.
    """

    ends: tuple[Domain, ...]  # in the order of drawing
    level: int
    forms: Forms
    shape: str
    connected: bool = False
    first: int = 0  # the number of the first vertex
    vertices: Poly | None = None  # their number; None for parents that only `index` bounds
    loops: bool = False  # whether an edge may join a vertex to itself
    call: Call | None = None
    singles: tuple[Poly, ...] = ()  # the single values of `call`, or the ends of a route
    undirected: bool = False  # whether a shape may turn an edge
    weight: Domain | None = None  # the column in which a shape may put the lengths of edges
    demands: tuple[Call, ...] = ()
    is_ordered: bool = False  # a rule such as `u < v` directs the edges

    @property
    def traits(self) -> Trait:
        return reduce(or_, (call.predicate.traits for call in self.demands), Trait(0))


class TextStep(Struct, frozen=True):
    """Draws the column of a word, a line or a character."""

    variable: Variable
    level: int
    forms: Forms
    letters: str
    options: list[str] | None
    length: Domain | None
    marked: tuple[tuple[str, str], ...]  # a `mark` atom, and the letters for where it is 1
    ascending: bool
    distinct: bool
    wishes: tuple[str, ...] = ()  # texts that some `if` looks for


Step = NumberStep | PairStep | TextStep


class Shaping(Struct, frozen=True):
    """The shapes that replace the usual drawing of a step."""

    content: str  # the shape that decides the values or the edges, if any
    order: str  # the shape that then arranges them, if any
    graph: PairStep | None
    counts_edges: bool = False  # the step only draws how many edges the graph has


class Fit(Struct, frozen=True):
    """A predicate's `fit` of the variable `key`, which is its argument at `position`.

    With `deciders`, which say what kind each line is, it is instead its `order_lines` of those.
    """

    call: Call
    key: str
    position: int
    is_last: bool  # the other arguments are drawn already
    deciders: tuple[str, ...] = ()


class Plan(Struct, frozen=True):
    """All that `random` works out before it draws, for one description and one set of pins."""

    layout: Layout
    rules: tuple[Rule, ...]
    atoms: Mapping[str, Atom]
    scales: Mapping[str, int]
    decimals: Decimals
    steps: tuple[Step, ...]
    checks: tuple[tuple[Rule, ...], ...]  # the rules that each step completes
    sums: Mapping[str, list[str]]
    pins: Sources
    shapings: Mapping[int, Shaping] = {}  # by the position of a step
    fits: Mapping[int, list[Fit]] = {}  # likewise
    decisions: Mapping[int, list[str]] = {}  # the `if`s whose values a step completes
    weaves: Mapping[int, Weave] = {}  # likewise
    second_try: Callable[[], Plan] | None = None  # for when this plan finds no input
    sifts: bool = False  # a shape starts from values that each meet the rules
    spares_rare_letters: bool = False  # `random` cannot, as a recipe keeps its bytes
    lenient: tuple[Rule, ...] = ()  # the rules as written, where `rules` allow no exceptions
    is_plain: bool = False  # even a first draw is uniform
    has_products: bool = False  # of a line's own values

    @property
    def narrows(self) -> bool:
        """Whether failing positions are drawn again in ever smaller ranges."""
        return self.is_plain and self.has_products


def domains_of(step: Step) -> tuple[Domain, ...]:
    """Those of the numbers that the step draws."""
    if isinstance(step, TextStep):
        return ()
    return step.ends if isinstance(step, PairStep) else (step.domain,)


def keys_of(step: Step) -> list[str]:
    if isinstance(step, TextStep):
        return [step.variable.name]
    return [domain.key for domain in domains_of(step)]
