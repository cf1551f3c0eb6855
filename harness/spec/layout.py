"""The shape of an input: its lines, its variables and the levels that they live on.

A level is a set of positions. Level 0 has one, the file. A block's level has one for each pass,
and an array's has one for each element. Arrays of one block with the same sizes share a level,
so that `a <= b` compares them element by element. A variable has one value at each position of
its level.

The forms of a `one of` add no level. Each form's name is a flag, 1 on the passes that take it,
and a variable of a form has a filler on the passes that lack it. An `if` counts as a form too. Its
flag is no variable: it follows from a Condition.

A block that runs `until` some line has a variable for its number of passes, as any other block
does. That variable is just not written in the file.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec import Struct

from harness.spec.expressions import Expr, names_in, walk

Kind = Literal["int", "real", "word", "line", "char", "flag"]
TEXT_KINDS = ("word", "line", "char")


class Level(Struct, frozen=True):
    parent: int
    sizes: tuple[Expr, ...]  # on the parent's level: a block's passes, or an array's dimensions
    path: tuple[int, ...]  # the levels from below the file down to this one
    is_block: bool
    forms: tuple[str, ...] = ()  # the forms that have it: it is empty on the other passes


class Variable(Struct, frozen=True):
    name: str
    kind: Kind
    level: int
    block: int  # the level of its line; that of a scalar itself
    rank: int = 0
    forms: tuple[str, ...] = ()  # the forms of its block that have it, or none if all passes do
    allows: str = ""  # `space` at the end of a line, or `minus0` for a real
    counter: str = ""  # the unwritten length of a row that runs until the end of its line


class Fixed(Struct, frozen=True):
    """A token that is always the same."""

    text: str


class Line(Struct, frozen=True):
    """A line of input, or all the lines of a grid."""

    fields: tuple[str | Fixed, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(field for field in self.fields if isinstance(field, str))


class Form(Struct, frozen=True):
    name: str
    tag: str
    body: tuple[Statement, ...]  # its first line starts with the tag

    @property
    def names(self) -> tuple[str, ...]:
        lines = (line for line in statements(self.body) if isinstance(line, Line))
        return tuple(name for line in lines for name in line.names)


class OneOf(Struct, frozen=True):
    forms: tuple[Form, ...]


class If(Struct, frozen=True):
    name: str  # of its Condition
    body: tuple[Statement, ...]


class Until(Struct, frozen=True):
    counter: str  # the variable for the number of passes
    sentinel: str | None  # the line after the last pass, or None for the end of the input


class Repeat(Struct, frozen=True):
    level: int
    body: tuple[Statement, ...]
    until: Until | None = None


Statement = Line | OneOf | If | Repeat


class Condition(Struct, frozen=True):
    """The flag of an `if`: 1 on the passes of `level` that take one of `forms` and meet `expr`."""

    expr: Expr
    level: int
    forms: tuple[str, ...]


def statements(body: tuple[Statement, ...]) -> Iterator[Statement]:
    """The statements and all that are within them, in written order."""
    for statement in body:
        yield statement
        if isinstance(statement, OneOf):
            for form in statement.forms:
                yield from statements(form.body)
        elif not isinstance(statement, Line):
            yield from statements(statement.body)


@dataclass(frozen=True, eq=False)
class Layout:
    body: tuple[Statement, ...]
    levels: tuple[Level, ...]
    variables: Mapping[str, Variable]  # in the order of the file, with the flags of `one of`
    choices: tuple[OneOf, ...]
    conditions: Mapping[str, Condition]
    around: Mapping[str, tuple[str, ...]]  # for each form, those that it lies in, outermost first

    @cached_property
    def deciders(self) -> frozenset[str]:
        """The variables that some `if` depends on."""
        return frozenset(name for one in self.conditions.values() for name in names_in(one.expr))

    @cached_property
    def sizes(self) -> frozenset[str]:
        """The variables that the size of some array or block depends on."""
        return frozenset(
            name for level in self.levels for size in level.sizes for name in names_in(size)
        )

    @cached_property
    def counters(self) -> frozenset[str]:
        """The variables that are a block's number of passes, as `t` is in `repeat t:`."""
        sizes = (level.sizes[0] for level in self.levels[1:] if level.is_block)
        return frozenset(size.value for size in sizes if size.op == "name")

    @cached_property
    def unwritten(self) -> tuple[str, ...]:
        """The counters of the blocks and the rows that run `until`."""
        blocks = (one for one in statements(self.body) if isinstance(one, Repeat))
        rows = (one.counter for one in self.variables.values() if one.counter)
        return *(block.until.counter for block in blocks if block.until), *rows

    def sizes_around(self, level: int) -> list[str]:
        """The variables that decide how many positions a level has, outermost first."""
        sizes = (size for outer in self.levels[level].path for size in self.levels[outer].sizes)
        return list(dict.fromkeys(name for size in sizes for name in names_in(size)))

    def plain_sizes(self, level: int) -> list[Expr]:
        """A level's sizes, with `s` for `s[index]` where `s` has a value for each pass."""

        def plain(size: Expr) -> Expr:
            if size.op != "at":
                return size._replace(args=tuple(map(plain, size.args)))
            row, subscript = size.args
            is_own = subscript.op == "index"
            return (
                row if is_own and self.pair_up(self.level_of(row.value), subscript.value) else size
            )

        return list(map(plain, self.levels[level].sizes))

    def pair_up(self, one: int, other: int) -> bool:
        """Whether two levels always have as many positions as each other."""
        a, b = self.levels[one], self.levels[other]
        return (a.parent, a.sizes, a.forms) == (b.parent, b.sizes, b.forms)

    def parent(self, level: int) -> int:
        return self.levels[level].parent

    def encloses(self, outer: int, inner: int) -> bool:
        """Whether `outer` is `inner` or lies around it."""
        return outer == 0 or outer in self.levels[inner].path

    def reaches(self, outer: int, inner: int) -> bool:
        """Whether `outer` encloses `inner`, or has the `s` of an `h[s[index]]` on the way there."""
        blocks = (one for one in self.levels[inner].path if self.levels[one].is_block)
        return self.encloses(outer, inner) or (
            outer in self._size_rows
            and any(self.pair_up(outer, block) for block in blocks if block > outer)
        )

    @cached_property
    def _size_rows(self) -> set[int]:
        nodes = (node for level in self.levels for size in level.sizes for node in walk(size))
        return {self.level_of(node.args[0].value) for node in nodes if node.op == "at"}

    def between(self, outer: int, inner: int) -> tuple[int, ...]:
        """The levels from below `outer` down to `inner`."""
        return self.levels[inner].path[len(self.levels[outer].path) :]

    def grid_height(self, statement: Statement) -> Expr | None:
        """The number of lines, if the statement is a grid."""
        names = statement.names if isinstance(statement, Line) else ()
        if names and (first := self.variables[names[0]]).rank == 2:
            return self.levels[first.level].sizes[0]
        return None

    def can_be_empty(self, body: tuple[Statement, ...]) -> bool:
        """Whether the statements might take no line at all."""
        for statement in body:
            height = self.grid_height(statement)
            if isinstance(statement, Repeat) and not statement.until:
                height = self.levels[statement.level].sizes[0]
                if self.can_be_empty(statement.body):
                    continue
            is_sure = height is None or (height.op == "number" and height.value > 0)
            if is_sure and not isinstance(statement, If):
                return False
        return True

    def level_of(self, name: str) -> int:
        """The level of a variable, or of the flag of an `if`."""
        return (self.variables.get(name) or self.conditions[name]).level

    def outer_forms(self, form: str) -> tuple[str, ...]:
        """The form of its own block that this one lies directly in, if any."""
        level = self.level_of(form)
        return tuple(outer for outer in self.around[form][-1:] if self.level_of(outer) == level)

    def implies(self, form: str, forms: tuple[str, ...]) -> bool:
        """Whether a pass that takes `form` is sure to take one of `forms`."""
        return any(one in forms for one in (form, *self.around[form]))

    def common_forms(self, some: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
        """The forms that imply one of `some` and one of `others`."""
        both = dict.fromkeys((*some, *others))
        return tuple(x for x in both if self.implies(x, some) and self.implies(x, others))

    def undecided(self, level: int, forms: tuple[str, ...]) -> tuple[str, ...]:
        """`forms`, or none if the level lies in a block that only they have."""
        blocks = (self.levels[outer] for outer in self.levels[level].path)
        given = (form for block in blocks if block.is_block for form in block.forms)
        return () if any(self.implies(form, forms) for form in given) else forms
