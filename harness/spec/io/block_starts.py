"""Finds the line on which each pass of a block starts, when passes differ in their lines.

This is the one part of reading that goes pass by pass, since a pass starts where the one before
it ends. It looks only at the values that decide heights and trusts them: whatever is wrong
with them is reported when their lines are read.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

from harness.portable.arithmetic import is_met
from harness.spec.expressions import Expr, calculate, walk
from harness.spec.io.tokens import ANY_REAL, Tokens
from harness.spec.layout import Fixed, Form, If, Layout, Line, OneOf, Repeat, Statement

MAX_EMPTY_PASSES = 100_000

_Step = Callable[[int], int]  # from the first line of some statements to the line after them


def is_flat(layout: Layout, body: tuple[Statement, ...]) -> bool:
    """Whether every statement takes exactly one line."""
    return all(
        all(len(form.body) == 1 for form in statement.forms)
        if isinstance(statement, OneOf)
        else isinstance(statement, Line) and not layout.grid_height(statement)
        for statement in body
    )


class PassFinder:
    """Steps through a block's lines, reading only the values that sizes and `if` depend on.

    The caller puts those from outside the block into `known`, each row as a list.
    """

    def __init__(self, layout: Layout, tokens: Tokens) -> None:
        self.layout = layout
        self.tokens = tokens
        unsized = {one.name for one in layout.variables.values() if one.counter}
        self.needed = layout.sizes | layout.deciders | unsized
        exprs = [size for level in layout.levels for size in level.sizes]
        exprs += [condition.expr for condition in layout.conditions.values()]
        nodes = [node for expr in exprs for node in walk(expr)]
        self.indexed = any(node.op == "index" for node in nodes)
        self.rows = {node.args[0].value for node in nodes if node.op == "at"}
        self.known: dict[str, Any] = {}

    def finder(self, block: Repeat) -> Callable[[int, int], list[int]]:
        """Given the first line and the most passes, it finds each pass's first line and the next.

        It stops early at a sentinel and at the end of the input.
        """
        known, end, until = self.known, self.tokens.line_count, block.until
        step = self.steps(block.body)
        sentinel = until.sentinel if until else None
        stops = [] if sentinel is None else self.tokens.lines_of(sentinel.encode()).tolist()
        stops += [end, end + 1] if until else [end + 1]
        stop_set = set(stops)
        rows = [name for name in self.rows if self.layout.level_of(name) == block.level]
        is_plain = is_flat(self.layout, block.body) and not rows

        def flat_starts(line: int, most: int) -> list[int]:
            height, line = len(block.body), min(line, end + 1)
            later = map(stops.__getitem__, range(bisect_left(stops, line), len(stops)))
            stop = next(x for x in later if x >= end or (x - line) % height == 0)
            return list(islice(range(line, stop + height, height), most + 1))

        def starts(line: int, most: int) -> list[int]:
            found, outer_index = [line := min(line, end + 1)], known.get("index")
            columns: dict[str, list[int]] = {name: [] for name in rows}
            for index in range(1, min(most, end + MAX_EMPTY_PASSES) + 1):
                if line in stop_set:
                    break
                known["index"] = index
                line = step(line)
                for name, column in columns.items():
                    column.append(known[name])
                if line == found[-1] and not self.indexed:
                    break  # nothing was read, so the other passes are as empty
                found.append(line := min(line, end + 1))
            known.update(columns, index=outer_index)
            return found

        return flat_starts if is_plain else starts

    def steps(self, body: tuple[Statement, ...]) -> _Step:
        steps = list(map(self.step, body))

        def in_turn(line: int) -> int:
            for step in steps:
                line = step(line)
            return line

        return steps[0] if len(steps) == 1 else in_turn

    def step(self, statement: Statement) -> _Step:
        if isinstance(statement, Repeat):
            return self.block(statement)
        if isinstance(statement, If):
            expr, body = self.layout.conditions[statement.name].expr, self.steps(statement.body)
            return lambda line: body(line) if is_met(expr, self.known) else line
        if isinstance(statement, OneOf):
            forms = {form.tag.encode(): self.form(statement, form) for form in statement.forms}
            other = next(iter(forms.values()))
            return lambda line: forms.get(self.tokens.text(self.first(line)), other)(line)
        if height := self.layout.grid_height(statement):
            return lambda line: line + self.count(height)
        fields = list(statement.fields)
        while fields and fields[-1] not in self.needed:
            fields.pop()
        return partial(self.note, fields) if fields else lambda line: line + 1

    def form(self, choice: OneOf, form: Form) -> _Step:
        body = self.steps(form.body)
        flags = {one.name: one is form for one in choice.forms if one.name in self.needed}

        def flagged(line: int) -> int:
            self.known.update(flags)
            return body(line)

        return flagged if flags else body

    def block(self, block: Repeat) -> _Step:
        size, until = self.layout.levels[block.level].sizes[0], block.until
        has_rows = any(self.layout.level_of(name) == block.level for name in self.rows)
        if not (until or has_rows) and is_flat(self.layout, block.body):
            return lambda line: line + self.count(size) * len(block.body)
        starts = self.finder(block)

        def through(line: int) -> int:
            if not until:
                return starts(line, self.count(size))[-1]
            found = starts(line, self.tokens.line_count)
            self.known[until.counter] = len(found) - 1
            return found[-1] + 1

        return through

    def first(self, line: int) -> int:
        """The line's first token."""
        return int(self.tokens.firsts.item(min(line, self.tokens.line_count)))

    def note(self, fields: list[str | Fixed], line: int) -> int:
        """Remembers the values of this line that are needed."""
        tokens, token = self.tokens, self.first(line)
        for field in fields:
            count = 1
            if isinstance(field, str):
                variable = self.layout.variables[field]
                if variable.counter:
                    self.known[variable.counter] = self.rest(variable.kind, token, line)
                if variable.rank:
                    count = self.count(self.layout.levels[variable.level].sizes[0])
                    count = min(count, 1) if variable.kind == "char" else count
                    if field in self.rows:
                        row = range(token, token + count)[
                            : tokens.counts.item(min(line, tokens.line_count))
                        ]
                        self.known[field] = list(map(tokens.integer, row))
                elif variable.kind == "int":
                    self.known[field] = tokens.integer(token)
                elif field in self.needed:
                    self.known[field] = self.value(variable.kind, token, line)
            token += count
        return line + 1

    def rest(self, kind: str, token: int, line: int) -> int:
        """The length of a row that runs from this token to the end of the line."""
        left = self.first(line) + self.tokens.counts.item(min(line, self.tokens.line_count)) - token
        return int(self.tokens.lengths.item(token) if kind == "char" and left > 0 else max(left, 0))

    def value(self, kind: str, token: int, line: int) -> str | Fraction:
        """A real or a text, or some other one if the line lacks it."""
        tokens, text = self.tokens, ""
        if token <= (last := tokens.lasts.item(min(line, tokens.line_count))):
            stop = tokens.ends[last if kind == "line" else token]
            text = tokens.data[tokens.starts[token] : stop].decode()
        if kind != "real":
            return text
        return Fraction(text if ANY_REAL.fullmatch(text) else 0)

    def count(self, size: Expr) -> int:
        try:
            return max(int(calculate(size, self.known)), 0)
        except ArithmeticError:
            return 0
