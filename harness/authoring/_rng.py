"""Seeded random values that are the same on every machine and in every release.

numpy promises a stable stream from `PCG64`, but not from the methods of `Generator` (NEP 19), so
every conversion from raw bits is done here. Golden vectors pin each one: change none.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.authoring._alphabets import letters_of

_T = TypeVar("_T")
_Size = int | tuple[int, ...]
_INT64 = range(-(1 << 63), 1 << 63)
_CACHED_VALUES = 1 << 15


class Rng:
    """A stream of random values. Every range of integers includes both of its ends."""

    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(operator.index(seed))

    def integer(self, low: int, high: int) -> int:
        """One integer from `low` to `high`, of any size."""
        low, high = operator.index(low), operator.index(high)
        if low > high:
            raise ValueError(f"there is no integer from {low} to {high}")
        span = high - low + 1
        words = ((span - 1).bit_length() + 63) // 64 or 1
        uneven = (1 << 64 * words) % span
        while True:
            raw = 0
            for _ in range(words):
                raw = raw << 64 | self._bits.random_raw()
            if raw >= uneven:
                return low + raw % span

    def integers(self, low: ArrayLike, high: ArrayLike, size: _Size | None = None) -> NDArray[Any]:
        """An array of integers. `low` and `high` may be arrays, which broadcast.

        The result is int64, or holds Python integers where a bound needs more than 64 bits.
        """
        if (
            type(low) is int
            and type(high) is int
            and type(size) is int
            and size > 0
            and -(1 << 62) <= low <= high < 1 << 62
        ):
            return self._between(low, high, size)
        lows, highs = _integer_array(low), _integer_array(high)
        shape = np.broadcast_shapes(lows.shape, highs.shape) if size is None else _shape(size)
        count = math.prod(shape)
        if count and (lows > highs).any():
            raise ValueError("there is no integer in a range whose low end is above its high end")
        if lows.ndim or highs.ndim or lows.dtype == object or highs.dtype == object:
            lows, highs = (np.broadcast_to(bound, shape).ravel() for bound in (lows, highs))
        if lows.dtype == object or highs.dtype == object:
            drawn = [self.integer(*ends) for ends in zip(lows, highs, strict=True)]
            return np.array(drawn, dtype=object).reshape(shape)
        starts = lows.reshape(-1).view(np.uint64)
        values = self._up_to(highs.reshape(-1).view(np.uint64) - starts, count)
        values += starts
        return values.view(np.int64).reshape(shape)

    def _between(self, low: int, high: int, count: int) -> NDArray[np.int64]:
        """The same values as `_up_to` leads to, in half the steps."""
        raw, span = self._bits.random_raw(count), np.uint64(high - low + 1)
        uneven = np.uint64((1 << 64) % (high - low + 1))
        while raw.min() < uneven:
            again = np.flatnonzero(raw < uneven)
            raw[again] = self._bits.random_raw(again.size)
        for start in range(0, count, _CACHED_VALUES):
            part = raw[start : start + _CACHED_VALUES]
            part -= part // span * span  # numpy divides far faster than it takes remainders
        values = raw.view(np.int64)
        values += low
        return values

    def _up_to(self, tops: NDArray[np.uint64], count: int) -> NDArray[np.uint64]:
        """Uniform values from 0 to `tops`. Raw words that would favour some are drawn again."""
        raw = self._bits.random_raw(count)
        spans = tops + np.uint64(1)  # 0 stands for 2^64, which every raw word fits
        divisors = np.maximum(spans, np.uint64(1))
        uneven = ~tops % divisors
        while (again := np.flatnonzero(raw < uneven)).size:
            raw[again] = self._bits.random_raw(again.size)
        quotients = raw // divisors
        quotients *= spans
        raw -= quotients
        return raw

    def real(self, low: float = 0.0, high: float = 1.0) -> float:
        """One float from `low` up to `high`."""
        return low + (high - low) * ((self._bits.random_raw() >> 11) / (1 << 53))

    def reals(self, low: float, high: float, size: _Size) -> NDArray[np.float64]:
        """An array of floats from `low` up to `high`."""
        shape = _shape(size)
        units = (self._bits.random_raw(math.prod(shape)) >> np.uint64(11)) / float(1 << 53)
        return np.asarray(low + (high - low) * units, dtype=np.float64).reshape(shape)

    @overload
    def chance(self, probability: float) -> bool: ...
    @overload
    def chance(self, probability: float, size: _Size) -> NDArray[np.bool_]: ...
    def chance(self, probability: float, size: _Size | None = None) -> Any:
        """True with this probability; with `size`, an array of such draws."""
        return (self.real() if size is None else self.reals(0, 1, size)) < probability

    @overload
    def choice(
        self, options: Sequence[_T] | NDArray[Any], *, weights: Sequence[float] | None = None
    ) -> _T: ...
    @overload
    def choice(
        self,
        options: Sequence[Any] | NDArray[Any],
        size: _Size,
        *,
        weights: Sequence[float] | None = None,
    ) -> NDArray[Any]: ...
    def choice(
        self,
        options: Sequence[Any] | NDArray[Any],
        size: _Size | None = None,
        *,
        weights: Sequence[float] | None = None,
    ) -> Any:
        """One of the options; with `size`, an array of them, with repeats."""
        if len(options) == 0:
            raise ValueError("there is nothing to choose from")
        last = len(options) - 1
        picked: Any
        if weights is None:
            picked = self.integer(0, last) if size is None else self.integers(0, last, size)
        else:
            if len(weights) != len(options) or min(weights) < 0 or max(weights) <= 0:
                raise ValueError("give each option a weight, none negative and not all zero")
            edges = np.cumsum(weights, dtype=np.float64)
            units = self.real() if size is None else self.reals(0, 1, size)
            picked = np.searchsorted(edges / edges[-1], units, side="right")
        return options[int(picked)] if size is None else _option_array(options)[picked]

    def permutation(self, n: int, start: int = 1) -> NDArray[np.int64]:
        """The `n` integers from `start` on, in random order."""
        # Positions in the low bits make the keys distinct, so every sort gives one order.
        mask = np.uint64((1 << operator.index(n).bit_length()) - 1)
        keys = self._bits.random_raw(n) & ~mask | np.arange(n, dtype=np.uint64)
        keys.sort()
        return (keys & mask).astype(np.int64) + start

    @overload
    def shuffled(self, items: NDArray[Any]) -> NDArray[Any]: ...
    @overload
    def shuffled(self, items: Sequence[_T]) -> list[_T]: ...
    def shuffled(self, items: Any) -> Any:
        """A copy in random order: an array, by its first axis, for an array, or else a list."""
        order = self.permutation(len(items), start=0)
        return items[order] if isinstance(items, np.ndarray) else [items[i] for i in order.tolist()]

    def distinct(self, low: int, high: int, count: int) -> NDArray[Any]:
        """`count` different integers from `low` to `high`, in random order."""
        low, high = operator.index(low), operator.index(high)
        span = max(high - low + 1, 0)
        if count > span:
            raise ValueError(f"there are not {count} different integers from {low} to {high}")
        if span <= 4 * count:
            offsets = self.permutation(span, start=0)[:count]
            return (offsets if low in _INT64 and high in _INT64 else offsets.astype(object)) + low
        values = self.integers(low, high, 0)
        while (missing := count - len(values)) > 0:
            values = np.sort(np.concatenate([values, self.integers(low, high, missing)]))
            values = values[np.concatenate([[True], values[1:] != values[:-1]])]
        return self.shuffled(values)

    def word(self, length: int, alphabet: str = "a-z") -> str:
        """A string over an alphabet, written as in constraints: `"a-z0-9_"`."""
        codes = np.array([ord(letter) for letter in letters_of(alphabet)], dtype="<u4")
        return self.choice(codes, length).tobytes().decode("utf-32-le")


def _shape(size: _Size) -> tuple[int, ...]:
    shape = tuple(map(operator.index, size if isinstance(size, tuple | list) else (size,)))
    if any(length < 0 for length in shape):
        raise ValueError(f"the size {size} is negative")
    return shape


def _integer_array(bound: ArrayLike) -> NDArray[Any]:
    """The bound as int64 where it fits, or else as Python integers."""
    array = np.asarray(bound)
    if array.dtype.kind in "ib":
        return array.astype(np.int64, copy=False)
    exact = np.asarray(bound, dtype=object)
    values = [operator.index(value) for value in exact.ravel().tolist()]
    dtype = np.int64 if all(value in _INT64 for value in values) else object
    return np.array(values, dtype=dtype).reshape(exact.shape)


def _option_array(options: Sequence[Any] | NDArray[Any]) -> NDArray[Any]:
    if isinstance(options, np.ndarray):
        return options
    if all(type(option) is int for option in options):
        return _integer_array(options)
    return np.asarray(list(options))
