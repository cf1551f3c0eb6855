"""Changes the values of a drawn input, as far as its constraints allow."""

from __future__ import annotations

from typing import Any

import numpy as np

from harness.spec import exact
from harness.spec.check.evaluate import holds
from harness.spec.edit.mending import mended
from harness.spec.edit.tables import column, with_columns
from harness.spec.exact import Array
from harness.spec.expressions import names_in
from harness.spec.generate.sampling import clamped
from harness.spec.generate.steps import Plan, TextStep
from harness.spec.generate.texts import lengths_of
from harness.spec.runs import Runs
from harness.spec.table import Reals, Table, chars, joined, objects, powers_of_ten

_ROUNDS = 4


class Editor:
    """Gives and takes each variable as integers, without the fillers on lines of other forms.

    A real counts units of its last decimal. A text is its letters, each as its place in the
    alphabet; spaces and letters that a constraint counts are -1, and stay as they are.
    """

    def __init__(self, plan: Plan, table: Table, ranges: dict[str, tuple[int, int]]) -> None:
        self.plan, self.table, self.ranges = plan, table, dict(ranges)
        self.alphabets: dict[str, Array] = {}
        self.distinct: set[str] = set()
        for step in plan.steps:
            if isinstance(step, TextStep):
                self.distinct |= {step.variable.name} if step.distinct else set()
                kept = " " + "".join(letters for _, letters in step.marked)
                letters = sorted(set(step.letters) - set(kept), key=lambda x: (x != ".", x))
                self.alphabets[step.variable.name] = chars("".join(letters or step.letters))
                self.ranges[step.variable.name] = 0, max(len(letters) - 1, 0)

    def unit(self, name: str) -> int:
        return int(10 ** self.plan.scales.get(name, 0))

    def present(self, name: str) -> Array:
        """Marks the positions of the variable's level that have it."""
        variable = self.table.layout.variables[name]
        taken = self.table.taking(variable.forms, variable.level)
        return exact.spread(taken, self.table.positions[variable.level])

    def runs(self, name: str, outer: int | None = None) -> Runs:
        """The values by row or block, or by the positions of `outer`. A word is one run."""
        variable = self.table.layout.variables[name]
        if variable.kind in ("word", "line"):
            return Runs(lengths_of(self._column(name)[self.present(name)]))
        runs = self.table.runs(variable.level, outer if variable.level else 0)
        return runs.only(self.present(name))

    def get(self, name: str) -> Array:
        values = self._column(name)[self.present(name)]
        if name not in self.alphabets:
            return np.asarray(values)
        codes, alphabet = self._letters(values).view("<u4"), self.alphabets[name].view("<u4")
        places = np.full(max(int(codes.max(initial=0)), int(alphabet.max())) + 1, -1)
        places[alphabet] = np.arange(len(alphabet))
        return np.asarray(places[codes])

    def put(self, name: str, wanted: Array) -> None:
        """Takes the values, or else the same in order, or else those that break no constraint."""
        old, present = self._column(name), self.present(name)
        wanted = exact.spread(clamped(wanted, *self.ranges[name]), len(wanted))
        if name in self.alphabets:
            letters = self._letters(old[present])
            wanted = np.where(self.get(name) < 0, letters, self.alphabets[name][wanted])
            if old.dtype == object:
                wanted = objects(self.runs(name).cut(joined(wanted)))
        new = old.astype(object if wanted.dtype == object else old.dtype)
        new[present] = wanted
        new = self._mended(name, new)
        if self._take(name, new) is None:
            return
        level = self.table.layout.variables[name].level
        may_sort = level and present.all() and name not in self.alphabets
        if may_sort and self._take(name, new[self.table.runs(level).order(new)]) is None:
            return
        self._take_valid(name, new)

    def push(self, name: str) -> None:
        """Raises each value in ever shorter steps, until a constraint holds it back."""
        low, high = self.ranges[name]
        for bit in reversed(range((high - low).bit_length())):
            old = self._column(name)
            raised = exact.smaller(exact.add(old, 1 << bit), high)
            self._take_valid(name, np.where(self.present(name), raised, old))

    def texts(self, name: str) -> tuple[list[str], Runs]:
        """The words, lines or rows of characters, and how many each row or block has."""
        variable, values = self.table.layout.variables[name], self._column(name)
        if values.dtype == object:
            present = self.present(name)
            return values[present].tolist(), self.table.runs(variable.level).only(present)
        rows = self.table.rows(variable.level).only(self.present(name))
        return rows.cut(joined(values[self.present(name)])), Runs(np.array([len(rows)]))

    def put_texts(self, name: str, wanted: list[str]) -> None:
        """Takes the texts, or else the same at the old lengths, as far as they are valid."""
        (old, runs), new = self.texts(name), self._column(name).copy()
        resized = [(text + x[len(text) :])[: len(x)] for text, x in zip(wanted, old, strict=True)]
        if new.dtype != object:
            new[self.present(name)] = chars("".join(resized))
            return self._take_valid(name, new)
        for attempt in (wanted, resized):
            texts = objects([text.strip() or x for text, x in zip(attempt, old, strict=True)])
            repeats = runs.repeats(texts) & (name in self.distinct)
            new[self.present(name)] = np.where(repeats, objects(old), texts)
            self._take_valid(name, new)
            if self.texts(name)[0] != old:
                break
        return None

    def _take_valid(self, name: str, new: Array) -> None:
        """Takes the values that break no constraint, and keeps the old ones elsewhere."""
        old = self._column(name)
        for _ in range(_ROUNDS):
            broken = self._take(name, new)
            if broken is None or not (broken & (new != old)).any():
                return
            new = np.where(broken, old, new)

    def _mended(self, name: str, values: Array) -> Array:
        """The values as the rules with subscripts have them: mirrored, say, or strictly rising."""
        for weave in (one for one in self.plan.weaves.values() if one.names == (name,)):
            table = with_columns(self.table, {name: self._stored(name, values)})
            if name not in self.alphabets:
                return mended(table, weave, {name: self.ranges[name]})[name]
            letters = "" if values.dtype == object else joined(self.alphabets[name])
            return mended(table, weave, {name: letters})[name]
        return values

    def _column(self, name: str) -> Array:
        values = self.table.columns[name]
        if isinstance(values, Reals):
            shift = powers_of_ten(self.plan.scales[name] - values.scale)
            return exact.spread(exact.multiply(values.units, shift), 1)
        return column(self.table, name)

    def _letters(self, texts: Array) -> Array:
        return chars("".join(texts.tolist())) if texts.dtype == object else texts.astype("<U1")

    def _take(self, name: str, values: Array) -> Array | None:
        """Keeps the column if it breaks no constraint. Otherwise marks the positions to blame."""
        layout, stored = self.table.layout, self._stored(name, values)
        table, level = with_columns(self.table, {name: stored}), layout.variables[name].level
        broken, is_valid = np.zeros(len(values), dtype=bool), True
        for rule in self.plan.rules:
            if name in names_in(rule.expr) and not exact.everywhere(kept := holds(table, rule)):
                marks, is_valid = exact.negated(kept), False
                if not exact.is_array(marks) or len(marks) != table.positions[rule.level]:
                    broken |= True
                elif layout.encloses(rule.level, level):
                    broken |= table.lift(marks, rule.level, level)
                elif layout.encloses(level, rule.level):
                    broken |= table.runs(rule.level, level).have(marks)
                else:
                    broken |= True
        if is_valid:
            self.table = table
        return None if is_valid else broken

    def _stored(self, name: str, values: Array) -> Any:
        if name in self.alphabets:
            return values
        units = exact.compact(values)
        if name not in self.plan.scales:
            return units
        scale, fewest = self.plan.scales[name], self.plan.decimals[name][0]
        needed = (exact.modulo(units, 10 ** (scale - at)) != 0 for at in range(fewest, scale))
        return Reals(units, scale, sum(needed, np.full(len(units), fewest)))
