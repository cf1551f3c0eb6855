"""Values within one variable that chance would not draw. Each pattern serves texts too."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from harness.authoring import Rng
from harness.spec import exact
from harness.spec.exact import Array, Ints
from harness.spec.generate import sampling
from harness.spec.runs import Runs
from harness.spec.table import objects

_WORD_LIMITS = (1 << 15, 46_341, 1 << 16, 1 << 24, 1 << 31, 3_037_000_500, 1 << 32, 94_906_267)
_WIDE_LIMITS = (10**9 + 7, 998_244_353, 1 << 53, 1 << 62, 1 << 63, 1 << 64)
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)
_POOL = 8  # how many special values a pattern chooses among
_MOST_SEARCHED = 1 << 64


class Column(Struct, frozen=True):
    """A variable's drawn values, cut into rows or words, and its limits."""

    rng: Rng
    values: Array
    runs: Runs
    low: int
    high: int

    def between(self, low: Ints, high: Ints) -> Array:
        return sampling.uniform(self.rng, low, high, self.runs.size)

    def high_where(self, marks: Array) -> Array:
        """The greatest value at the marks, and the least elsewhere."""
        return np.asarray(exact.where(marks, self.high, self.low))

    def among(self, options: Iterable[int]) -> Array:
        """Values from the greatest few of the options that are in range, or their negatives."""
        inside = (y for x in options for y in (x, -x) if self.low <= y <= self.high)
        pool = sorted(set(inside), key=lambda x: (abs(x), x))[-_POOL * (1 + self.runs.size // 4) :]
        return exact.compact(objects(pool))[self.between(0, len(pool) - 1)] if pool else self.values

    @property
    def from_end(self) -> Array:
        return np.asarray(self.runs.each(self.runs.lengths) - 1 - self.runs.offsets)

    @property
    def reach(self) -> int:
        return max(-self.low, self.high, 1)


def _near(values: Iterable[int]) -> list[int]:
    return [value + offset for value in values for offset in (-1, 0, 1)]


def _powers(base: int, most: int) -> Iterable[int]:
    return itertools.takewhile(lambda x: x <= most + 1, (base**k for k in itertools.count()))


def every_magnitude(one: Column) -> Array:
    """Each number of bits is as likely as any other."""
    tops = exact.compact(objects(list(_powers(2, 2 * one.reach))))
    tops = tops[one.between(0, len(tops) - 1)]
    sizes = one.between(exact.divide(tops, 2), tops)
    is_negative = one.rng.chance(0.5, one.runs.size) & (one.low < 0)
    return np.asarray(exact.where(is_negative, -sizes, exact.add(sizes, max(one.low - 1, 0))))


def near_ties(one: Column) -> Array:
    """Large values that differ by one or two, which a float cannot tell apart."""
    base = one.high - min(2, one.high - one.low) - (one.high - one.low) // 7
    return one.between(base, base + 2)


def primes(one: Column) -> Array:
    """The greatest primes, and the squares and products of those near the root."""

    def below(top: int) -> list[int]:
        likely = (x for x in range(top, 1, -1) if all(pow(p, x, x) == p % x for p in _PRIMES))
        return list(itertools.islice(likely, 3))

    top = min(one.reach, _MOST_SEARCHED)
    roots = below(math.isqrt(top))
    return one.among([*below(top), *(p * q for p in roots[:1] for q in roots[:2])])


def many_divisors(one: Column) -> Array:
    """The numbers in range that have the most divisors."""
    top = min(one.reach, _MOST_SEARCHED)
    found = layer = [(1, 1, 64)]  # divisors, value, and the exponent of its last prime
    for prime in _PRIMES:
        layer = [
            (divisors * (k + 1), value * prime**k, k)
            for divisors, value, most in layer
            for k in range(1, min(most, 10) + 1)
            if value * prime**k <= top
        ]
        found = found + layer
    return one.among(value for _, value, _ in sorted(found)[-3:])


def common_divisor(one: Column) -> Array:
    divisor = max(math.isqrt(one.reach) // 6 * 6, 2)
    return np.asarray(exact.multiply(exact.larger(exact.divide(one.values, divisor), 1), divisor))


def even_steps(one: Column) -> Array:
    """Equal gaps, so that sums, differences and the mean all tie."""
    step = max((one.high - one.low) // max(int(one.runs.lengths.max()), 1), 1)
    return np.asarray(exact.add(one.low, exact.multiply(one.runs.offsets, step)))


def whole_mean(one: Column) -> Array:
    """Some values are one less, so that each run's length divides its sum."""
    runs = one.runs
    values = exact.smaller(exact.larger(one.values, one.low + 1), one.high)
    excess = exact.modulo(runs.sums(values), np.maximum(runs.lengths, 1))
    return np.asarray(exact.subtract(values, (runs.offsets < runs.each(excess)).astype(np.int64)))


def palindrome(one: Column) -> Array:
    mirrored = np.minimum(one.runs.offsets, one.from_end)
    return np.asarray(one.values[one.runs.each(one.runs.starts) + mirrored])


def nearly_sorted(one: Column) -> Array:
    """In order, but for one pair in each run."""
    runs, values = one.runs, one.values[one.runs.order(one.values)]
    starts, ends = runs.starts[runs.lengths > 0], runs.ends[runs.lengths > 0]
    i, j = (one.rng.integers(starts, ends - 1) for _ in range(2))
    values[i], values[j] = values[j], values[i]
    return np.asarray(values)


def valley(one: Column) -> Array:
    """Falling, then rising, in each run."""
    runs, ordered = one.runs, one.values[one.runs.order(one.values)]
    ranks = np.maximum(one.from_end - runs.offsets, runs.offsets - one.from_end - 1)
    return np.asarray(ordered[runs.each(runs.starts) + ranks])


def long_runs(one: Column) -> Array:
    """Stretches of equal values, about as many as each is long."""
    changes = one.rng.chance(1 / (math.isqrt(int(one.runs.lengths.max())) + 1), one.runs.size)
    return np.asarray(one.values[np.maximum.accumulate(np.arange(one.runs.size) * changes)])


def skewed(one: Column) -> Array:
    """Up to three stretches, in each of which a few of the values have shares of their own."""
    rng, lengths = one.rng, one.runs.each(one.runs.lengths)
    stretches = one.runs.offsets * rng.integer(1, 3) // lengths
    kinds = rng.distinct(one.low, one.high, min(one.high - one.low + 1, rng.integer(3, 8)))
    shares = [rng.integers(1, 4, len(kinds)) ** 2 for _ in range(3)]
    options = [rng.choice(kinds, one.runs.size, weights=weights) for weights in shares]
    return np.asarray(np.choose(stretches, options))


def common_prefix(one: Column) -> Array:
    """Runs that differ only near their ends."""
    return np.asarray(np.where(one.from_end < 2, one.values, one.values[one.runs.offsets]))


def equal_halves(one: Column) -> Array:
    half = one.runs.each((one.runs.lengths + 1) // 2)
    return np.asarray(one.values[one.runs.each(one.runs.starts) + one.runs.offsets % half])


def few_kinds(one: Column, kinds: int) -> Array:
    """So many of the drawn values, in random order."""
    pool = one.values[one.rng.integers(0, one.runs.size - 1, kinds)]
    return np.asarray(pool[one.between(0, kinds - 1)])


def nested_pairs(one: Column) -> Array:
    """Equal values at the two ends of each pair of brackets, in a random balanced sequence."""
    values, opens = one.values.copy(), one.rng.chance(0.5, one.runs.size).tolist()
    waiting: list[int] = []
    for at, left in enumerate(one.from_end.tolist()):
        if waiting and (len(waiting) > left or not opens[at]):
            values[at] = values[waiting.pop()]
        elif left:
            waiting.append(at)
    return np.asarray(values)


def _shuffled(one: Column, values: Array) -> Array:
    return np.asarray(values[one.runs.order(one.rng.permutation(one.runs.size))])


def _cycles(one: Column, length: Ints) -> Array:
    """Each place names the next, in cycles of this length. The last cycle takes what is left."""
    places, lengths = one.runs.offsets, one.runs.each(one.runs.lengths)
    starts = np.minimum(places // length, np.maximum(lengths // length - 1, 0)) * length
    ends = np.where(starts + 2 * length > lengths, lengths, starts + length)
    return np.asarray(exact.add(np.where(places + 1 < ends, places + 1, starts), one.low))


def random_cycles(one: Column) -> Array:
    order = _shuffled(one, np.arange(one.runs.size))
    cycles = _cycles(one, one.rng.integer(2, math.isqrt(int(one.runs.lengths.max())) + 2))
    successors = order[one.runs.each(one.runs.starts) + cycles - one.low]
    return np.asarray(one.runs.offsets[successors][np.argsort(order)] + one.low)


def _one_in_each_run(one: Column) -> Array:
    places = one.rng.integers(0, np.maximum(one.runs.lengths - 1, 0))
    return np.asarray(one.runs.offsets == one.runs.each(places))


PATTERNS: dict[str, Callable[[Column], Array]] = {
    "least": lambda one: one.between(one.low, one.low),
    "greatest": lambda one: one.between(one.high, one.high),
    "two_values": lambda one: one.between(one.low, one.low + 1),
    "both_limits": lambda one: one.high_where(one.between(0, 1) > 0),
    "mostly_least": lambda one: one.high_where(one.between(0, 6) == 0),
    "mostly_greatest": lambda one: one.high_where(one.between(0, 6) > 0),
    "first_greatest": lambda one: one.high_where(one.runs.offsets == 0),
    "last_greatest": lambda one: one.high_where(one.from_end == 0),
    "one_least": lambda one: one.high_where(~_one_in_each_run(one)),
    "zigzag": lambda one: one.high_where(one.runs.offsets % 2 == 0),
    "high_ends": lambda one: exact.where(
        np.minimum(one.runs.offsets, one.from_end) == 0, one.high, one.between(-9, 0)
    ),
    "word_limits": lambda one: one.among(_near(_WORD_LIMITS + _WIDE_LIMITS)),
    "powers_of_two": lambda one: one.among(_near(_powers(2, one.reach))),
    "powers_of_ten": lambda one: one.among(_near(_powers(10, one.reach))),
    "squares": lambda one: one.among(_near((math.isqrt(one.reach) - k) ** 2 for k in range(3))),
    "every_magnitude": every_magnitude,
    "near_ties": near_ties,
    "primes": primes,
    "many_divisors": many_divisors,
    "common_divisor": common_divisor,
    "even_steps": even_steps,
    "whole_mean": whole_mean,
    "palindrome": palindrome,
    "nearly_sorted": nearly_sorted,
    "valley": valley,
    "rare_greatest": lambda one: one.high_where(one.between(0, math.isqrt(one.runs.size)) == 0),
    "long_runs": long_runs,
    "skewed": skewed,
    "common_prefix": common_prefix,
    "equal_halves": equal_halves,
    "one_value": lambda one: few_kinds(one, 1),
    "two_kinds": lambda one: few_kinds(one, 2),
    "up_to_max": lambda one: exact.subtract(one.high, one.from_end),
    "nested_pairs": lambda one: nested_pairs(replace(one, values=few_kinds(one, 300))),
    "pairs": lambda one: _shuffled(one, equal_halves(one)),
    "random_cycles": random_cycles,
    "permutation": lambda one: _shuffled(one, exact.add(one.runs.offsets, one.low)),
    "one_cycle": lambda one: _cycles(one, one.runs.size),
    "short_cycles": lambda one: _cycles(one, 2),
    "chain": lambda one: exact.add(abs(one.runs.offsets - 1), one.low),
}
