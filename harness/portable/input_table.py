"""Reads an input strictly into one flat column for each variable.

A level is a set of positions: level 0 has one, a block's level has one for each pass, and an
array's has one for each element. Tokens are gathered line by line and converted a column at a time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from typing import Any, NoReturn

from harness.portable.arithmetic import MAX_DIGITS, Expr, calculate, is_met
from harness.portable.outcome import Invalid

_MAX_EMPTY_PASSES = 100_000
_CONTROLS = bytes(byte for byte in range(32) if byte != 10)
_BATCH = 1 << 16
# Each finds the start of a token that is malformed, among tokens that each follow a newline.
_MALFORMED = {
    "int": re.compile(r"\n(?!0$|-?[1-9][0-9]*$)", re.M),
    "real": re.compile(
        r"\n(?!(?!-0(?:\.0*)?$)-?(?:0|[1-9][0-9]{0,3999})(?:\.[0-9]{1,40})?$)", re.M
    ),
    "real+minus0": re.compile(r"\n(?!-?(?:0|[1-9][0-9]{0,3999})(?:\.[0-9]{1,40})?$)", re.M),
    "word": re.compile(r"\n$", re.M),
    "char": re.compile(r"\n(?![!-~]$)", re.M),
}
_NOUNS = {"int": "an integer", "real": "a decimal number", "word": "a word", "char": "a character"}


class Table:
    """An input's values. A real's column holds integers, to be divided by its `bottoms`."""

    def __init__(self, description: Mapping[str, Any]) -> None:
        self.levels: Sequence[tuple[int, tuple[Expr, ...]]] = description["levels"]
        self.variables: Mapping[str, tuple[str, int, int]] = description["variables"]
        self.allowances: Mapping[str, str] = description["allowances"]
        self.counters: Mapping[str, str] = description["counters"]  # of rows `until end`
        self.columns: dict[str, list[Any]] = {name: [] for name in self.variables}
        self.bottoms: dict[str, int] = {}
        self.decimals: dict[str, list[int]] = {}
        self.counts: dict[int, list[int]] = {level: [] for level in range(len(self.levels))}
        self.shapes: dict[int, list[tuple[int, int]]] = {}
        self.counts[0].append(1)

    def lengths(self, level: int, outer: int) -> list[int]:
        """How many positions of `level` lie within each position of `outer`."""
        if level == outer:
            return [1] * sum(self.counts[level])
        parent, counts = self.levels[level][0], self.counts[level]
        if parent == outer:
            return counts
        return list(map(sum, cut(counts, self.lengths(parent, outer))))


def cut(values: list[Any], lengths: list[int]) -> Iterator[list[Any]]:
    """`values` in runs of these lengths."""
    runs = map(slice, accumulate(chain([0], lengths)), accumulate(lengths))
    return map(values.__getitem__, runs)


def read_table(description: Mapping[str, Any], data: bytes) -> Table:
    """Raises Invalid if the input does not have the description's form."""
    reader = _Reader(Table(description), _lines_of(data), description["needed"])
    reader.one_pass(description["body"], 0)
    if reader.spaced:
        raise Invalid(f"line {min(reader.spaced)}: the line has a trailing space")
    if reader.position < len(reader.lines):
        raise Invalid(f"line {reader.position + 1}: expected the end of the input")
    for name in reader.table.variables:
        _convert(reader.table, name)
    return reader.table


def _lines_of(data: bytes) -> list[str]:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise Invalid("the input is not UTF-8 text") from None
    if text.startswith("\ufeff"):
        raise Invalid("the input starts with a byte order mark")
    if len(data.translate(None, _CONTROLS)) < len(data):
        raise Invalid("the input has a tab, a carriage return or another control character")
    lines = text.split("\n")
    if lines.pop():
        raise Invalid("the last line has no newline at its end")
    return lines


class _Reader:
    """`known` has the latest value of each variable that a size or an `if` has `needed`."""

    def __init__(self, table: Table, lines: list[str], needed: Sequence[str]) -> None:
        self.table = table
        self.lines = lines
        self.position = 0
        self.known: dict[str, Any] = {}
        self.needed = set(needed)
        self.spaced = {number for number, line in enumerate(lines, 1) if line.endswith(" ")}
        self.passes = [0] * len(table.levels)  # that have been read
        # For each block, the lists that get an item in each pass, and the item if it lacks them.
        self.fillers: list[list[tuple[list[Any], Any]]] = [[] for _ in table.levels]
        for name, (kind, level, rank) in table.variables.items():
            if not rank:
                self.fillers[level].append((table.columns[name], False if kind == "flag" else None))
        for level, (parent, sizes) in list(enumerate(table.levels))[1:]:
            self.fillers[parent].append((table.counts[level], 0))
            if len(sizes) == 2:
                self.fillers[parent].append((table.shapes.setdefault(level, []), (0, 0)))
        self.passes_left = [len(lines) + 1 + _MAX_EMPTY_PASSES] * len(table.levels)
        # Arrays of one size share a level, whose lengths only one of them records.
        self.recorders = set({about[1]: name for name, about in table.variables.items()}.values())

    def fail(self, reason: str) -> NoReturn:
        raise Invalid(f"line {self.position}: {reason}")

    def tokens(self) -> list[str]:
        self.position += 1
        if self.position > len(self.lines):
            self.fail("the input ends early")
        line = self.lines[self.position - 1]
        if self.position in self.spaced:
            return line[:-1].split(" ")
        return line.split(" ") if line else []

    def size(self, expr: Expr) -> int:
        try:
            size = calculate(expr, self.known)
        except ArithmeticError:
            size = -1
        if size < 0 or size.denominator != 1:
            self.fail("a size is not a whole number, 0 or more")
        return int(size)

    def one_pass(self, body: Sequence[Any], level: int) -> None:
        self.body(body)
        self.passes[level] += 1
        for items, filler in self.fillers[level]:
            if len(items) < self.passes[level]:
                items.append(filler)

    def body(self, body: Sequence[Any]) -> None:
        for statement in body:
            kind, content = statement[0], statement[1]
            if kind == "line":
                self.fields(content)
            elif kind == "one of":
                self.one_of(content)
            elif kind == "grid":
                self.grid(content)
            elif kind == "repeat":
                self.repeat(content, *statement[2:])
            elif is_met(statement[2], self.known):
                flags = self.table.columns[content]  # two `if` may share them
                flags[self.passes[self.table.variables[content][1]] :] = [True]
                self.body(statement[3])

    def repeat(self, level: int, body: Sequence[Any], counter: str, sentinel: str | None) -> None:
        """Only a block that runs `until` has a counter."""
        table, outer_index = self.table, self.known.get("index", 0)
        if counter:
            count = 0
            while self.lines[self.position : self.position + 1] not in ([], [sentinel]):
                self.known["index"] = count = count + 1
                self.one_pass(body, level)
            if sentinel is not None:
                self.tokens()
            self.keep(counter, str(count))
        else:
            count = self.size(table.levels[level][1][0])
            self.passes_left[level] -= count
            if self.passes_left[level] < 0:
                self.fail("the input is too short for so many passes")
            if not (
                len(body) == 1 and body[0][0] == "line" and self.took_columns(body[0][1], count)
            ):
                for index in range(1, count + 1):
                    self.known["index"] = index
                    self.one_pass(body, level)
            else:
                self.passes[level] += count
        table.counts[level].append(count)
        self.known["index"] = outer_index
        for name in self.needed:
            if table.variables[name][1] == level:
                self.know_row(name, count)

    def know_row(self, name: str, length: int) -> None:
        tokens = self.table.columns[name][-length:] if length else []
        if self.table.variables[name][0] == "int" and None not in tokens:
            _check_form(self.table, name, tokens)
            self.known[name] = list(map(int, tokens))

    def took_columns(self, names: Sequence[Any], count: int) -> bool:
        """Reads lines of single values all at once, unless one of them is amiss."""
        variables = self.table.variables
        if not all(isinstance(name, str) for name in names):
            return False
        if any(variables[name][2] or variables[name][0] == "line" for name in names):
            return False
        lines = self.lines[self.position : self.position + count]
        if len(lines) < count or {line.count(" ") for line in lines} != {len(names) - 1}:
            return False
        tokens = " ".join(lines).split(" ")
        for offset, name in enumerate(names):
            self.table.columns[name] += tokens[offset :: len(names)]
        self.position += count
        return True

    def grid(self, name: str) -> None:
        level = self.table.variables[name][1]
        height, width = map(self.size, self.table.levels[level][1])
        for _ in range(height):
            tokens = self.tokens()
            self.finish(tokens, self.row(name, width, tokens, 0))
        if name in self.recorders:
            self.table.counts[level].append(height * width)
            self.table.shapes[level].append((height, width))

    def one_of(self, forms: Mapping[str, Any]) -> None:
        tokens = self.tokens()
        if not tokens or tokens[0] not in forms:
            self.fail(f"expected {' or '.join(map(repr, forms))}")
        for tag, (flag, _) in forms.items():
            self.table.columns[flag].append(tag == tokens[0])
            self.known[flag] = tag == tokens[0]
        self.position -= 1
        self.body(forms[tokens[0]][1])

    def fields(self, fields: Sequence[Any]) -> None:
        """Each is a name, or a fixed token in a list of its own."""
        table, tokens, at = self.table, self.tokens(), 0
        for name in fields:
            if not isinstance(name, str):
                if tokens[at : at + 1] != list(name):
                    self.fail(f"expected {name[0]!r}")
                at += 1
                continue
            kind, level, rank = table.variables[name]
            if name in table.counters:
                rest = "".join(tokens[at : at + 1]) if kind == "char" else tokens[at:]
                self.keep(table.counters[name], str(len(rest)))
            if rank:
                length = self.size(table.levels[level][1][0])
                at = self.row(name, length, tokens, at)
                if name in self.recorders:
                    table.counts[level].append(length)
                if name in self.needed:
                    self.know_row(name, length)
            elif kind == "line":
                if name in table.allowances and self.position in self.spaced:
                    self.spaced.remove(self.position)
                    tokens.append("")
                self.keep(name, " ".join(tokens[at:]))
                at = len(tokens)
            elif at == len(tokens):
                self.fail(f"expected a value for {name}")
            else:
                self.keep(name, tokens[at])
                at += 1
        self.finish(tokens, at)

    def keep(self, name: str, token: str) -> None:
        self.table.columns[name].append(token)
        if name in self.needed:
            _check_form(self.table, name, [token])
            convert: Any = {"int": int, "real": Fraction}.get(self.table.variables[name][0], str)
            self.known[name] = convert(token)

    def row(self, name: str, length: int, tokens: list[str], at: int) -> int:
        """Takes `length` values from `at` on, and returns the place after them."""
        values: Sequence[str]
        if self.table.variables[name][0] == "char" and length:
            values, after = "".join(tokens[at : at + 1]), at + 1
        else:
            values, after = tokens[at : at + min(length, len(tokens))], at + length
        if len(values) != length:
            self.fail(f"{name} has the wrong length, {len(values)}")
        self.table.columns[name] += values
        return after

    def finish(self, tokens: list[str], at: int) -> None:
        if at < len(tokens):
            self.fail("expected the end of the line")


def _check_form(table: Table, name: str, tokens: list[str]) -> None:
    kind = table.variables[name][0]
    if kind == "line":
        return
    malformed = _MALFORMED[table.allowances.get(name, kind)]
    for start in range(0, len(tokens), _BATCH):
        batch = tokens[start : start + _BATCH]
        text = "\n" + "\n".join(batch)
        if match := malformed.search(text):
            token = batch[text.count("\n", 0, match.start())]
            raise Invalid(f"{name} must be {_NOUNS[kind]}, found {token[:40]!r}")
        if kind == "int" and max(map(len, batch)) > MAX_DIGITS:
            raise Invalid(f"{name} must have at most {MAX_DIGITS} digits")


def _convert(table: Table, name: str) -> None:
    """Turns a column's tokens into values. None stands for a line whose form lacks the variable."""
    kind, tokens = table.variables[name][0], table.columns[name]
    if kind == "flag":
        return
    present = [token for token in tokens if token is not None]
    _check_form(table, name, present)
    if len(present) < len(tokens):
        filler = "0" if kind in ("int", "real") else ""
        tokens = table.columns[name] = [filler if token is None else token for token in tokens]
    if kind == "int":
        table.columns[name] = list(map(int, tokens))
    elif kind == "real":
        decimals = table.decimals[name] = [len(token.partition(".")[2]) for token in tokens]
        scale = max(decimals, default=0)
        table.bottoms[name] = 10**scale
        table.columns[name] = [
            int(token.replace(".", "") + "0" * (scale - decimals[index]))
            for index, token in enumerate(tokens)
        ]
