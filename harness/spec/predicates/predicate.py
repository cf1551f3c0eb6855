"""What the file of a predicate declares, and a call of a predicate in a constraint."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Flag, auto
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from msgspec import Struct

from harness.spec.expressions import Expr, show

if TYPE_CHECKING:  # these need numpy, or import this file
    from harness.authoring import Rng
    from harness.spec.exact import Array
    from harness.spec.generate.fits import Fitting
    from harness.spec.runs import Runs
    from harness.spec.solve.implications import Facts

_T = TypeVar("_T")


class Trait(Flag):
    """Something that is true of a predicate's columns whenever it holds.

    `random` builds columns that have all the traits of all their predicates, which is how two of
    them are met at once. The shrinker keeps the traits while it deletes.
    """

    NO_REPEATS = auto()  # no value, pair or edge occurs twice
    ASCENDING = auto()  # no value is less than the one before it
    NUMBERED = auto()  # values name vertices or positions, from 0 or 1 as their bounds imply
    EDGES = auto()  # of a graph, as two columns of ends or one of parents
    CONNECTED = auto()  # the edges join all NUMBERED vertices, which the first argument counts
    ACYCLIC = auto()  # the edges make no cycle
    UNBRANCHED = auto()  # no vertex has more than two edges
    TWO_SIDED = auto()  # the edges make no cycle of odd length
    CLIQUES = auto()  # each component has an edge between every two of its vertices
    UNICYCLIC = auto()  # each component has exactly one cycle
    FORWARD = auto()  # the edges lead from the first column to the second, and never round a cycle
    ROUTE = auto()  # such edges lead from the last argument but one to the last
    DEGREE = auto()  # the function's value is the most edges at one vertex
    COUNTS_TEXT = auto()  # its value is how often the second argument occurs in the first
    TREE = CONNECTED | ACYCLIC


class Signature(NamedTuple):
    """One way to call a predicate, and what that call says in a sentence.

    In `parameters`, `[]` marks a column: an array, or a variable of a block. The others are single
    values. A last `...` allows any number of further columns. `words` has the parameters in braces.
    """

    parameters: str
    words: str

    @property
    def names(self) -> list[str]:
        return [one.removesuffix("[]") for one in self.parameters.split(", ") if one != "..."]

    def are_columns(self, count: int) -> list[bool] | None:
        """Which of `count` arguments are columns, or None if the signature takes another number."""
        marks = [one.endswith("[]") for one in self.parameters.split(", ") if one != "..."]
        if self.parameters.endswith("..."):
            marks += [True] * (count - len(marks))
        return marks if len(marks) == count else None


class Finding(NamedTuple):
    """The result of checking many runs at once. A run is a column's values in one test case."""

    passed: Array  # for each run
    marks: Array  # the elements to blame; a run can fail with none
    reason: Callable[[int], str]  # why the run of this number failed

    @staticmethod
    def blaming(runs: Runs, marks: Array, reason: str) -> Finding:
        """The runs with a marked element fail, all for one reason."""
        return Finding(~runs.have(marks), marks, lambda run: reason)


class Predicate(Struct, frozen=True, kw_only=True):
    """Only `signatures` and `check` are needed.

    With nothing else, `random` draws again until the check passes, the shrinker drops the edits
    that fail it, and a failure is explained by the signature's words. A predicate with no column
    is checked on each value, as a comparison is.

    The functions get the arguments in written order, and `first=0` or `first=1` if NUMBERED.
    """

    signatures: Sequence[Signature]

    check: Callable[..., int]
    """The definition, on one test case, with a list for each column.

    An export copies its source, so it keeps to Python 3.9. It may use built-ins, modules of the
    standard library that its file imports whole, and other functions that keep these rules.
    """

    takes: Literal["integers", "numbers", "text", "integers or text", "anything ordered"] = (
        "integers"
    )
    """Reals come as integers, each column scaled by itself. A row of characters is one text."""

    is_function: bool = False
    """Whether `check` gives an integer, which constraints compare, as in `kinds(a) <= 5`."""

    order_lines: Callable[[Rng, list[bool], list[bool]], list[int]] | None = None
    """For two columns in different forms of a `one of`, each None on the lines that lack it.

    It is told which lines of a test case have each, and gives an order of them that can be valid.
    """

    traits: Trait = Trait(0)

    fast_check: Callable[..., Finding] | None = None
    """`check` on all test cases at once, which also explains: `fast_check(runs, *arrays)`."""

    implies: Callable[[Facts], None] | None = None
    """Adds the inequalities that follow, which limit sizes and show impossible constraints."""

    draw: Callable[..., Sequence[Sequence[int]]] | None = None
    """Builds one or two integer columns of one test case, where traits and retrying are too weak.

    In `draw(rng, length, *arguments)`, a column's argument is its least and greatest value.
    """

    longest: Callable[..., int] | None = None
    """The greatest length up to `length` that `draw` manages: `longest(length, *ranges)`."""

    fit: Callable[[Fitting], Sequence[Any]] | None = None
    """Moves the values of one argument, which were just drawn as usual, to some that are valid."""

    repair: Callable[..., Array] | None = None
    """Mends the first argument after an edit: `repair(runs, *arrays)` gives its new values."""

    allows_shapes: bool = False
    """Whether any `shape=` that keeps the traits keeps the predicate too."""

    is_common: bool = False
    """Whether hints name it, and the shrinker assumes it where every known input meets it."""

    def signature_for(self, count: int) -> Signature | None:
        return next((one for one in self.signatures if one.are_columns(count)), None)

    def usage(self, name: str) -> str:
        return " or ".join(f"{name}({', '.join(one.names)})" for one in self.signatures)


class Call(Struct, frozen=True):
    """A predicate with its arguments."""

    predicate: Predicate
    args: tuple[Expr, ...]
    level: int  # that of the columns, or 0 if there is none
    first: int | None = None  # the number of the first vertex or position, if NUMBERED
    limits: tuple[tuple[str, Expr], ...] = ()  # of a function's value, such as `<=` and 5

    @property
    def signature(self) -> Signature:
        signature = self.predicate.signature_for(len(self.args))
        assert signature
        return signature

    @property
    def are_columns(self) -> list[bool]:
        if self.level and self.predicate.takes == "text":
            return [True]
        return self.signature.are_columns(len(self.args)) or []

    @property
    def columns(self) -> tuple[Expr, ...]:
        return tuple(compress(self.args, self.are_columns))

    @property
    def singles(self) -> tuple[Expr, ...]:
        return tuple(compress(self.args, (not mark for mark in self.are_columns)))

    @property
    def vertices(self) -> Expr | None:
        """The argument that counts the vertices."""
        is_counted = Trait.NUMBERED in self.predicate.traits and not self.are_columns[0]
        return self.args[0] if is_counted else None

    @property
    def lists_parents(self) -> bool:
        return Trait.EDGES in self.predicate.traits and len(self.columns) == 1

    @property
    def keywords(self) -> dict[str, Any]:
        """What the predicate's functions get after the arguments."""
        return {} if self.first is None else {"first": self.first}

    def in_order(self, singles: Iterable[_T], columns: Iterable[_T]) -> list[_T]:
        """Something for each single value and for each column, merged into written order."""
        kinds = iter(singles), iter(columns)
        return [next(kinds[is_column]) for is_column in self.are_columns]

    def in_words(self) -> str:
        *names, last = self.signature.names
        texts = [show(arg) for arg in self.args]
        filled = dict(zip(names, texts, strict=False)) | {last: ", ".join(texts[len(names) :])}
        return self.signature.words.format_map(filled)
