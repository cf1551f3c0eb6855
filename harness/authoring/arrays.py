"""Adversarial arrays. Some shapes make values, and the others arrange the values given them.

    arrays.sawtooth(rng.permutation(n), teeth=10)
    arrays.sorted(arrays.few_distinct(rng, n, 1, 10**9))

Golden vectors pin the output of every shape: change none.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from harness.authoring._arguments import Array, bounds, exact_type, require_rng, whole
from harness.authoring._rng import Rng

__all__ = ["all_equal", "few_distinct", "organ_pipe", "partition", "reversed", "sawtooth", "sorted"]


def sorted(values: ArrayLike) -> Array:
    """The values from least to greatest."""
    row = np.asarray(values)
    if row.ndim != 1:
        raise ValueError(f"values must be one row, not an array with {row.ndim} axes")
    if isinstance(values, list | tuple | range) and row.dtype.kind in "uf":
        integers = [int(value) for value in values if isinstance(value, int | np.integer)]
        if len(integers) == len(row):  # numpy would round a mix of small and 64-bit integers
            row = np.array(integers, dtype=exact_type(0, *integers))
    return np.sort(row)


def reversed(values: ArrayLike) -> Array:
    """The values from greatest to least."""
    return sorted(values)[::-1].copy()


def organ_pipe(values: ArrayLike) -> Array:
    """The values rising to the middle, then falling."""
    row = sorted(values)
    return np.concatenate([row[::2], row[1::2][::-1]])


def sawtooth(values: ArrayLike, teeth: int | None = None) -> Array:
    """The values in rising runs that each span their range; by default about √n runs."""
    row = sorted(values)
    teeth = math.isqrt(len(row)) + (len(row) < 4) if teeth is None else whole("teeth", teeth, 1)
    tooth = np.arange(len(row)) % min(teeth, len(row) + 1)
    return row[np.argsort(tooth, kind="stable")]


def all_equal(rng: Rng, n: int, low: int, high: int) -> Array:
    """`n` copies of one integer."""
    return few_distinct(rng, n, low, high, kinds=1)


def few_distinct(rng: Rng, n: int, low: int, high: int, kinds: int = 3) -> Array:
    """`n` integers with `kinds` different values, or as many as `n` and the range allow."""
    require_rng(rng)
    n, (low, high) = whole("n", n, 0), bounds(low, high)
    kinds = min(whole("kinds", kinds, 1), high - low + 1, max(n, 1))
    picks = rng.integers(0, kinds - 1, n)
    picks[:kinds] = np.arange(min(kinds, n))
    return np.asarray(rng.distinct(low, high, kinds)[rng.shuffled(picks)])


def partition(rng: Rng, total: int, parts: int, low: int = 1, high: int | None = None) -> Array:
    """`parts` integers that add up to `total`. Unless `high` binds, all such are equally likely."""
    require_rng(rng)
    total, parts, low = whole("total", total), whole("parts", parts, 0), whole("low", low)
    slack = total - parts * low
    room = slack if high is None else min(slack, whole("high", high, low) - low)
    if not 0 <= slack <= room * parts:
        span = f"at least {low}" if high is None else f"{low} to {high}"
        raise ValueError(f"no {parts} parts of {span} each add up to {total}")
    if not parts:
        return np.zeros(0, dtype=np.int64)
    # Stars and bars: the parts are the gaps between the bars.
    bars = np.full(parts + 1, slack + parts, dtype=exact_type(slack + parts))
    bars[0], bars[1:-1] = 0, np.sort(rng.distinct(1, slack + parts - 1, parts - 1))
    shares = np.minimum(np.diff(bars) - 1, room)
    if excess := slack - int(shares.sum()):
        order = rng.permutation(parts, start=0)
        free = (room - shares[order]).astype(exact_type(room * parts))
        dealt = np.diff(np.minimum(free.cumsum(), excess), prepend=0)
        shares[order] += dealt.astype(shares.dtype)
    values = shares.astype(exact_type(room, low, low + room)) + low
    return np.asarray(values, dtype=exact_type(low, low + room))
