"""Draws the column of a word, a line or a character."""

from __future__ import annotations

import numpy as np

from harness.authoring import Rng
from harness.spec.exact import Array
from harness.spec.generate import sampling
from harness.spec.generate.draft import Part
from harness.spec.generate.steps import TextStep
from harness.spec.runs import Runs, numbered
from harness.spec.table import chars, joined, objects

_ATTEMPTS = 20


def draw_texts(part: Part, step: TextStep, *, plain: bool) -> Array:
    if step.variable.kind == "char":
        texts = _characters(part, step, plain=plain)
    elif step.options is not None:
        last = len(step.options) - 1
        picks = sampling.many(part.rng, 0, last, part.size, plain=plain or not part.size)
        texts = objects(step.options)[picks]
    else:
        lengths = planned_lengths(part, step)
        texts = _words(part.rng, step.letters, Runs(lengths), plain=plain or step.distinct)
        if step.distinct:
            _redraw_repeats(part, step, texts, lengths.copy())
        part.draft.work += int(lengths.sum())
    if step.wishes and not (plain or step.distinct or step.marked or step.options):
        _plant_wishes(part, step, texts)
    return texts[part.runs.order(texts)] if step.ascending else texts


def _plant_wishes(part: Part, step: TextStep, texts: Array) -> None:
    """Puts in the texts that `if`s look for, which chance would seldom spell."""
    picks = part.rng.integers(0, len(step.wishes), part.size)
    for number, text in enumerate(step.wishes):
        texts[picks == number] = text


def planned_lengths(part: Part, step: TextStep) -> Array:
    """The lengths that an earlier step drew for the words or lines. Raises TooLarge."""
    lengths = part.array(part.draft.values[f"len({step.variable.name})"])
    part.draft.check_size(lengths, part.size)
    return lengths


def lengths_of(texts: Array) -> Array:
    return np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))


def _redraw_repeats(part: Part, step: TextStep, texts: Array, lengths: Array) -> None:
    """Draws repeated words again, longer where they may be if that alone does not help."""
    assert step.length
    longest = part.bounds(step.length)[1]
    numbers: dict[str, int] = {}
    again, keys = np.arange(part.size), np.zeros(part.size, dtype=np.int64)
    for attempt in range(_ATTEMPTS):
        keys[again] = numbered(texts[again], numbers, attempt * part.size)
        suspects = np.isin(keys, keys[again])  # Only the new words can have brought repeats.
        again = np.flatnonzero(suspects)[part.runs.only(suspects).repeats(keys[suspects])]
        if not len(again):
            return
        if attempt % 2:
            lengths[again] += lengths[again] < longest[again]
        texts[again] = _words(part.rng, step.letters, Runs(lengths[again]), plain=True)
        part.draft.work += part.size


def _letters(rng: Rng, alphabet: str, count: int, *, plain: bool) -> Array:
    """Often all letters alike; else a few of them, one above all, or a short period."""
    letters = chars(alphabet)
    style = 0 if plain else rng.integer(0, 9)
    if style < 5:
        return np.asarray(letters[rng.integers(0, len(letters) - 1, count)])
    few = letters[rng.integers(0, len(letters) - 1, rng.integer(1, 4))]
    if style < 7:
        return np.asarray(few[rng.integers(0, len(few) - 1, count)])
    if style < 9:
        rare = letters[rng.integers(0, len(letters) - 1, count)]
        return np.asarray(np.where(rng.chance(0.1, count), rare, few[0]))
    return np.asarray(few[np.arange(count) % len(few)])


def _words(rng: Rng, alphabet: str, runs: Runs, *, plain: bool) -> Array:
    letters = _letters(rng, alphabet, runs.size, plain=plain)
    if " " in alphabet:  # a line neither starts nor ends with a space
        filled = runs.lengths > 0
        edges = np.concatenate([runs.starts[filled], runs.ends[filled] - 1])
        blank = edges[letters[edges] == " "]
        letters[blank] = _letters(rng, alphabet.replace(" ", ""), len(blank), plain=True)
    return objects(joined(np.insert(letters, runs.ends, "\n")).split("\n")[:-1])


def _characters(part: Part, step: TextStep, *, plain: bool) -> Array:
    rng = part.rng
    if step.distinct and (runs := part.runs).lengths.max(initial=0) <= len(step.letters):
        widths = np.full(len(runs), len(step.letters))
        return np.asarray(chars(step.letters)[sampling.distinct(rng, runs, widths)])
    counted = "".join(letters for _, letters in step.marked)
    others = "".join(letter for letter in step.letters if letter not in counted)
    texts = _letters(rng, others or step.letters, part.size, plain=plain)
    marked = [(part.array(part.draft.atom(key, step.level)) > 0, x) for key, x in step.marked if x]
    if part.draft.plan.spares_rare_letters:  # Many walls would overwrite the one start.
        marked.sort(key=lambda one: -one[0].sum())
    for marks, letters in marked:
        texts[marks] = _letters(rng, letters, int(marks.sum()), plain=plain)
    return texts
