"""Reads an input strictly into a Table, each line of the description for all its passes at once.

A flaw does not stop the reading: it is noted, and harmless values take the place of bad ones.
What is misread after a flaw lies later in the file, so the earliest flaw noted is the true one.
"""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

import numpy as np

from harness.model.text import counted, excerpt
from harness.spec import exact
from harness.spec.check.evaluate import decide, sizes_of
from harness.spec.errors import InvalidInput
from harness.spec.exact import Array, Ints
from harness.spec.expressions import MAX_DECIMALS, MAX_DIGITS, names_in, show, show_number
from harness.spec.io import block_starts
from harness.spec.io.tokens import ANY_REAL, REAL, Picks, Tokens
from harness.spec.layout import Fixed, If, Layout, Line, OneOf, Repeat, Statement, Variable
from harness.spec.runs import Runs
from harness.spec.table import Reals, Table, objects, settle


def read_table(layout: Layout, data: bytes) -> Reading:
    may_end_in_space = any(one.allows == "space" for one in layout.variables.values())
    reading = Reading(layout, tokens := Tokens(data, may_end_in_space=may_end_in_space))
    end = int(reading.body(layout.body, 0, np.zeros(1, dtype=np.int64))[0])
    if tokens.spaced.any():
        at = tokens.ends[tokens.lasts[tokens.spaced.argmax()]]
        reading.report(len(data[:at].rstrip(b" ")), "the line has a trailing space")
    if end < tokens.line_count:
        token = int(tokens.firsts[end])
        found = f"'{excerpt(tokens.text(token))}'" if tokens.counts[end] else "an empty line"
        reading.report(tokens.starts[token], f"expected the end of the input, found {found}")
    return reading


class Reading:
    """Fills `table` from the tokens, and keeps what is needed to point at any of its values."""

    def __init__(self, layout: Layout, tokens: Tokens) -> None:
        self.layout = layout
        self.variables = layout.variables
        self.tokens = tokens
        self.table = Table(layout)
        self.rows: dict[str, tuple[Array, Runs | None]] = {}  # first tokens, and an array's rows
        self.shared: dict[str, tuple[Array, Array]] = {}  # what earlier forms had of a variable
        self.flaw: tuple[int, InvalidInput] | None = None  # the first, with its byte offset

    def offset(self, name: str, position: int) -> int:
        """Where in the bytes a variable's value starts."""
        firsts, rows = self.rows[name]
        if rows is None:
            return int(self.tokens.starts[firsts[position]])
        row = rows.owner(position)
        within = position - int(rows.starts[row])
        if self.variables[name].kind == "char":
            return int(self.tokens.starts[firsts[row]]) + within
        return int(self.tokens.starts[firsts[row] + within])

    def report(self, at: Any, message: str, variable: str | None = None) -> None:
        """Notes a flaw at this byte offset, unless an earlier one is known."""
        if self.flaw is None or at < self.flaw[0]:
            self.flaw = int(at), self.tokens.error(int(at), message, variable)

    def body(
        self, body: tuple[Statement, ...], block: int, lines: Array, active: Any = True
    ) -> Array:
        """Reads the `active` passes that start on these lines, and returns the line after each."""
        for statement in body:
            if isinstance(statement, Repeat):
                lines = self.repeat(statement, lines, active)
            elif isinstance(statement, OneOf):
                lines = self.one_of(statement, block, lines, active)
            elif isinstance(statement, If):
                met = exact.spread(decide(self.table, statement.name), len(lines)) > 0
                lines = self.body(statement.body, block, lines, met)
            elif self.layout.grid_height(statement):
                lines = self.grid(self.variables[statement.names[0]], lines)
            else:
                self.line(statement, lines, active)
                lines = lines + active
        return lines

    def line(self, line: Line, lines: Array, active: Any) -> None:
        labels = [x if isinstance(x, str) else f"'{excerpt(x.text)}'" for x in line.fields]
        cursor = _Cursor(self, lines, labels[0] if labels else "", active)
        for field in line.fields:
            if isinstance(field, Fixed):
                cursor.expect(field.text)
            else:
                self.keep(self.variables[field], *self.field(self.variables[field], cursor))
        cursor.finish(labels[-1] if labels else "")

    def sizes(
        self, level: int, lines: Array, offsets: Array | None = None, active: Any = True
    ) -> list[Array]:
        """A level's dimensions for each pass, as far as they are whole numbers."""
        dimensions, faults = sizes_of(self.table, level)
        if len(lines) and exact.anywhere(faults := faults & active):
            first = int(np.argmax(faults))
            sizes = self.layout.levels[level].sizes
            token = self.tokens.firsts[min(lines[first], self.tokens.line_count)]
            self.report(
                self.tokens.starts[token] if offsets is None else offsets[first],
                f"the size {' by '.join(map(show, sizes))} is not a whole number, 0 or more",
                next((name for size in sizes for name in names_in(size)), None),
            )
        return [exact.spread(size, len(lines)) for size in dimensions]

    @staticmethod
    def capped(counts: Array, most: int) -> Array:
        """`counts`, cut so that they add up to no more than `most`."""
        counts = exact.smaller(counts, most).astype(np.int64)
        return np.asarray(np.diff(np.minimum(counts.cumsum(), most), prepend=0))

    def repeat(self, block: Repeat, lines: Array, active: Any) -> Array:
        if block.until:
            return self.repeat_until(block, lines, active)
        (claimed,) = self.sizes(block.level, lines)
        most = self.tokens.line_count + 1
        if self.layout.can_be_empty(block.body):
            most += block_starts.MAX_EMPTY_PASSES
        counts = self.capped(claimed, most)
        self.table.open(block.level, [counts])
        runs = self.table.runs(block.level)
        if block_starts.is_flat(self.layout, block.body):
            starts = runs.each(lines) + runs.offsets * len(block.body)
            after = lines + counts * len(block.body)
        else:
            starts, after, _ = self.pass_starts(block, lines, counts)
        self.body(block.body, block.level, starts)
        if (cut := counts != claimed).any():
            passes = show_number(int(claimed[cut.argmax()]))
            self.report(len(self.tokens.data), f"the input is too short for {passes} passes")
        return np.asarray(after)

    def repeat_until(self, block: Repeat, lines: Array, active: Any) -> Array:
        assert block.until
        tokens, sentinel, counter = self.tokens, block.until.sentinel, block.until.counter
        most = exact.spread(active * tokens.line_count, len(lines))
        starts, after, counts = self.pass_starts(block, lines, most)
        self.table.store(self.variables[counter], counts)
        self.rows[counter] = tokens.firsts[np.minimum(after, tokens.line_count)], None
        self.table.open(block.level, [counts])
        self.body(block.body, block.level, starts)
        if sentinel is None:
            return after
        if ((after >= tokens.line_count) & active).any():
            wanted = f"the line '{excerpt(sentinel)}'" if sentinel else "an empty line"
            self.report(len(tokens.data), f"the input ends early: expected {wanted}")
        return np.asarray(after + active)

    def pass_starts(self, block: Repeat, lines: Array, counts: Array) -> tuple[Array, ...]:
        """The first line of each pass. For each run, the line after it and its number of passes."""
        finder = block_starts.PassFinder(self.layout, self.tokens)
        find, parent = finder.finder(block), self.layout.parent(block.level)
        read = (name for name in finder.needed if name in self.table.columns)
        outer = {name: x for name in read if (x := self.seen_from(parent, name))}
        starts, after, passes = [], [], []
        left = self.tokens.line_count + 1  # only after a flaw can runs overlap, and exceed this
        for run, (line, count) in enumerate(zip(lines.tolist(), counts.tolist(), strict=True)):
            finder.known.update((name, values[run]) for name, values in outer.items())
            found = find(line, min(count, left) if block.until else count)
            count = len(found) - 1 if block.until else count
            left -= count
            starts += found[:count] + found[-1:] * (count - len(found))
            after.append(found[-1])
            passes.append(count)
        return tuple(np.array(one, dtype=np.int64) for one in (starts, after, passes))

    def seen_from(self, block: int, name: str) -> list[Any]:
        """A variable's value, or its row, for each pass of a block that has it at hand."""
        table, level = self.table, self.variables[name].level
        column = table.columns[name]
        if not self.layout.encloses(level, block):
            level, rows = self.layout.parent(level), table.runs(level).cut(column.tolist())
            if not self.layout.encloses(level, block):
                return []
            owners = table.runs(block, level).owners
            return list(map(rows.__getitem__, owners.tolist()))
        values = table.lift(column.units if isinstance(column, Reals) else column, level, block)
        found = exact.spread(values, table.positions[block]).tolist()
        return (
            [Fraction(x, 10**column.scale) for x in found] if isinstance(column, Reals) else found
        )

    def grid(self, variable: Variable, lines: Array) -> Array:
        claimed, widths = self.sizes(variable.level, lines)
        runs = Runs(self.capped(claimed, self.tokens.line_count + 1))
        cursor = _Cursor(self, runs.each(lines) + runs.offsets, variable.name)
        firsts, lengths = cursor.take(variable, runs.each(widths))
        cursor.finish(variable.name)
        fitted = exact.smaller(widths, 1 << 32).astype(np.int64)
        self.table.open(variable.level, [runs.lengths, fitted])
        self.store(variable, firsts, Runs(lengths))
        return np.asarray(lines + runs.lengths)

    def field(self, variable: Variable, cursor: _Cursor) -> tuple[Array, Array]:
        if not variable.rank:
            return cursor.take(variable, 1)
        if variable.counter:
            firsts = np.minimum(cursor.next, cursor.lasts)
            left = (cursor.stops - cursor.next) * cursor.active
            counts = self.tokens.lengths[firsts] * (left > 0) if variable.kind == "char" else left
            self.table.store(self.variables[variable.counter], counts)
            self.rows[variable.counter] = firsts, None
        offsets = self.tokens.starts[np.minimum(cursor.next, cursor.lasts)]
        (claimed,) = self.sizes(variable.level, cursor.lines, offsets, cursor.active)
        return cursor.take(variable, claimed)

    def keep(self, variable: Variable, firsts: Array, lengths: Array) -> None:
        if before := self.shared.get(variable.name):
            firsts, lengths = np.where(before[1] > 0, before[0], firsts), before[1] + lengths
        self.shared[variable.name] = firsts, lengths
        if variable.rank and (variable.forms or variable.level not in self.table.dimensions):
            self.table.open(variable.level, [lengths])
        self.store(variable, firsts, Runs(lengths))

    def one_of(self, choice: OneOf, block: int, lines: Array, active: Any) -> Array:
        tokens = self.tokens
        tags = tokens.firsts[np.minimum(lines, tokens.line_count)]
        taken = [tokens.equal(tags, form.tag.encode()) & active for form in choice.forms]
        if (unknown := ~np.logical_or.reduce(taken) & active).any():
            first = int(unknown.argmax())
            found = f"'{excerpt(tokens.text(tags[first]))}'"
            found = found if lines[first] < tokens.line_count else "the end of the input"
            options = " or ".join(f"'{form.tag}' ({form.name})" for form in choice.forms)
            self.report(tokens.starts[tags[first]], f"expected {options}, found {found}")
        for form, marks in zip(choice.forms, taken, strict=True):
            self.table.columns[form.name] = settle(marks.astype(np.int64), block)
            self.rows[form.name] = tags, None
        after = lines + unknown
        for form, marks in zip(choice.forms, taken, strict=True):
            after = np.where(marks, self.body(form.body, block, lines, marks), after)
        return np.asarray(after)

    def store(self, variable: Variable, firsts: Array, rows: Runs) -> None:
        """Converts the tokens of a variable. A scalar's row is empty where it has no token."""
        tokens = self.tokens
        self.rows[variable.name] = firsts, rows if variable.rank else None
        if variable.kind == "char":
            values = self.chars(variable, firsts, rows)
        elif variable.kind == "line":
            present = firsts[rows.lengths > 0]
            lasts = tokens.lasts[np.searchsorted(tokens.lasts, present)]
            values = objects(tokens.texts(tokens.starts[present], tokens.ends[lasts]))
        else:
            values = self.converted(variable, _picks(firsts, rows))
        self.table.store(variable, values, True if variable.rank else rows.lengths > 0)

    def converted(self, variable: Variable, picks: Picks) -> Array:
        tokens = self.tokens
        if variable.kind == "int":
            values, malformed = tokens.read_integers(picks)
        else:
            values = objects(tokens.texts(tokens.starts[picks], tokens.ends[picks]))
            malformed = tokens.lengths[picks] == 0
            if variable.kind == "real":
                pattern = ANY_REAL if variable.allows else REAL
                malformed = ~objects(list(map(pattern.fullmatch, values))).astype(bool)
                values[malformed] = "0"
        if malformed.any():
            first = int(malformed.argmax())
            token = picks.start + first if isinstance(picks, slice) else int(picks[first])
            message = _malformed(variable, tokens.text(token))
            self.report(tokens.starts[token], message, variable.name)
        return values

    def chars(self, variable: Variable, firsts: Array, rows: Runs) -> Array:
        starts = self.tokens.starts[np.minimum(firsts, len(self.tokens.starts) - 1)]
        offsets = rows.each(starts) + rows.offsets
        codes = self.tokens.bytes[offsets]
        if (foreign := codes > 126).any():
            message = f"{variable.name} must have only printable ASCII characters"
            self.report(offsets[foreign.argmax()], message, variable.name)
        return np.asarray(codes.astype("<u4").view("<U1"))


class _Cursor:
    """The next token on each of several lines. Only the `active` ones are read."""

    def __init__(self, reader: Reading, lines: Array, name: str, active: Any = True) -> None:
        self.reader = reader
        self.tokens = tokens = reader.tokens
        self.lines = lines
        self.active = active
        if len(lines) and lines.max() >= tokens.line_count:
            if ((lines >= tokens.line_count) & active).any():
                wanted = f"a line for {name}" if name else "an empty line"
                self.report(len(tokens.data), f"the input ends early: expected {wanted}", name)
            lines = np.minimum(lines, tokens.line_count)
        self.next = tokens.firsts[lines]
        self.lasts = tokens.lasts[lines]
        self.stops = self.next + tokens.counts[lines]

    def report(self, at: Any, message: str, name: str) -> None:
        self.reader.report(at, message, name if name in self.reader.variables else None)

    def expect(self, text: str) -> None:
        """Takes a fixed token."""
        tokens, firsts = self.tokens, np.minimum(self.next, self.lasts)
        there = (self.next < self.stops) & self.active
        if (wrong := ~(there & tokens.equal(firsts, text.encode())) & self.active).any():
            first = int(wrong.argmax())
            at, found = tokens.ends[self.lasts[first]], "the end of the line"
            if there[first]:
                at, token = tokens.starts[firsts[first]], tokens.text(firsts[first])
                found = f"'{excerpt(token)}'" if token else "an extra space"
            self.reader.report(at, f"expected '{excerpt(text)}', found {found}")
        self.next = self.next + there

    def take(self, variable: Variable, claimed: Ints) -> tuple[Array, Array]:
        """The first token of the variable on each line, and how many values are there."""
        firsts, left = np.minimum(self.next, self.lasts), self.stops - self.next
        if self.active is not True:
            claimed = exact.where(self.active, claimed, 0)
        if variable.kind == "line":
            if variable.allows:
                lines = self.lines[exact.spread(self.active, len(left))]
                self.tokens.spaced[np.minimum(lines, self.tokens.line_count)] = False
            self.next = np.where(self.active, self.stops, self.next)
            return firsts, np.minimum(left, claimed)
        wanted = exact.smaller(claimed, 1) if variable.kind == "char" else claimed
        counts = exact.smaller(left, wanted).astype(np.int64, copy=False)
        if (short := counts != wanted).any():
            first = int(short.argmax())
            what = "a value"
            if variable.rank:
                size = int(exact.spread(claimed, len(left))[first])
                noun = "character" if variable.kind == "char" else "value"
                what = f"{show_number(size)} {noun}{'' if size == 1 else 's'}"
            found = counted(int(left[first]), "value") if left[first] else "the end of the line"
            message = f"expected {what} for {variable.name}, found {found}"
            self.reader.report(self.tokens.ends[self.lasts[first]], message, variable.name)
        self.next = self.next + counts
        if variable.kind == "char":
            return firsts, self.characters(variable, firsts, counts, claimed)
        return firsts, counts

    def characters(self, variable: Variable, firsts: Array, counts: Array, claimed: Ints) -> Array:
        lengths = self.tokens.lengths[firsts] * counts
        if (wrong := (lengths != claimed) & (counts > 0)).any():
            first = int(wrong.argmax())
            text = self.tokens.text(firsts[first])
            size = show_number(int(exact.spread(claimed, len(counts))[first]))
            message = (
                f"{variable.name} must have length {size}, but '{excerpt(text)}' has {len(text)}"
            )
            if not text or not text.isascii():
                message = _malformed(variable, text)
            self.reader.report(self.tokens.starts[firsts[first]], message, variable.name)
        return np.asarray(exact.smaller(lengths, claimed), dtype=np.int64)

    def finish(self, name: str) -> None:
        if (extra := (self.next < self.stops) & self.active).any():
            token = int(self.next[extra.argmax()])
            text = self.tokens.text(token)
            found = f"'{excerpt(text)}'" if text else "an extra space"
            wanted = f"the end of the line after {name}" if name else "an empty line"
            self.report(self.tokens.starts[token], f"expected {wanted}, found {found}", name)


def _picks(firsts: Array, rows: Runs) -> Picks:
    if len(rows) == 1 or (len(rows) and np.array_equal(firsts - firsts[0], rows.starts)):
        return slice(int(firsts[0]), int(firsts[0]) + rows.size)
    return np.asarray(rows.each(firsts) + rows.offsets)


def _malformed(variable: Variable, text: bytes) -> str:
    if not text:
        return f"expected {variable.name}, found an extra space"
    wanted = {"int": "an integer", "real": "a decimal number"}.get(variable.kind, "ASCII text")
    if re.fullmatch(rb"-?0[0-9][0-9.]*", text):
        wanted += " with no leading zero"
    elif re.fullmatch(rb"\+[0-9.]+|-0|-0\.0+", text):
        wanted += " with no needless sign"
        if variable.kind == "real" and text.startswith(b"-"):
            wanted += " (the type real+minus0 allows it)"
    elif re.fullmatch(rb"-?[0-9]+", text):
        wanted += f" of at most {MAX_DIGITS} digits (a longer one is a word)"
    elif variable.kind == "real":
        wanted += f" such as -12.5, with at most {MAX_DECIMALS} decimals"
    return f"{variable.name} must be {wanted}, found '{excerpt(text)}'"
