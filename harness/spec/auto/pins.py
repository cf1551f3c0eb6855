"""Turns an idea into keys of `random`: first the sizes, then the shape and the ranges of values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from harness.authoring import Rng
from harness.authoring._graph import pairs_of
from harness.model.errors import ConfigError, Place
from harness.spec.auto.ideas import FULL, LARGE, MIDDLE, SMALL, SMALLEST, TINY, Idea
from harness.spec.auto.parts import Parts, Pins, ranges_of
from harness.spec.errors import Mistake
from harness.spec.expressions import Expr, calculate, names_in, spell_decimal
from harness.spec.generate.steps import MAX_VALUES, PairStep, keys_of
from harness.spec.solve.intervals import longest

_MOST_VALUES = 2_000_000  # where no constraint bounds a product, unless one grid needs more
_PACKED_VALUES = 20_000  # in a file of small test cases
_MIDDLE_SIZES = (1000, 1000, 40, 12, 6)  # by the number of dimensions
_SHORT_WORD = 20
_SUMS = ("sum", "stretch", "prefix", "cheapest", "running_sum", "deadline")

_Range = tuple[int, int]


def _around(centre: int, reach: int, low: int, high: int) -> _Range:
    centre = min(max(centre, low), high)
    return centre - reach * (2 if centre == high else 1), centre + reach * (1 + (centre == low))


RANGES: dict[str, Callable[[int, int, int], _Range]] = {
    "any": lambda low, high, step: (low, high),
    "few": lambda low, high, step: _around(0, step, low, high),
    "small": lambda low, high, step: _around(0, 5 * step, low, high),
    "top": lambda low, high, step: (high - 2 * step, high),
    "bottom": lambda low, high, step: (low, low + 2 * step),
    "length": lambda low, high, step: (max(low, 0), max(low, 0) + step - 1),
    "zero": lambda low, high, step: _around(0, step - 1, low, high),
    "negative": lambda low, high, step: (low, -1),
    "positive": lambda low, high, step: (1, high),
    "middling": lambda low, high, step: (high - (high - max(low, 0)) * 2 // 3, high - high // 4),
    "root": lambda low, high, step: (math.isqrt(abs(high)) // 2, math.isqrt(abs(high)) * 2),
}
"""A part of the range from `low` to `high`. `step` is 1, or more where that leaves too few values.
For `length` it starts at the greatest size.

An idea may also want `min`, `max`, `magnitude` for up to any number of bits, one of the `MIXTURES`,
and `mostly` of a form.
"""

MIXTURES = {
    "mixed": ("min", "max", "any", "any", "small", "magnitude", "magnitude", *RANGES),
    "mixed_low": ("min", "few", "small", "magnitude", "magnitude"),
}
"""Each number takes one of these as the seed chooses, or else the test's one of `_COMMON`."""

_COMMON = {
    "mixed": ("any", "any", "small", "small", "root", "few"),
    "mixed_low": ("few", "few", "small"),
}
_COMMON_SHARE = 0.6  # Values bear on each other only where they are of like size.


class Sizer:
    """Settles the sizes one by one, each within the limits that the earlier ones leave it."""

    def __init__(self, parts: Parts, idea: Idea, rng: Rng) -> None:
        self.parts, self.idea, self.rng = parts, idea, rng
        self.known: dict[str, int] = {}
        self.pins: dict[str, str] = {}
        self.names = [*parts.sizes, *filter(None, [parts.cases])]
        self.common = 0  # the value that mixed sizes lie around

    def settle(self) -> Pins:
        parts, wants = self.parts, dict(reversed(self.idea.sizes))
        for name, text in parts.fixed:
            if name in self.names and text in ("min", "max"):
                self.choose(name, text)
        order = dict.fromkeys([*(name for name, _ in self.idea.sizes), *self.names])
        for name in (name for name in order if name not in dict(parts.fixed)):
            if wants.get(name) != "free":
                self.choose(name, wants.get(name, ""))
        return tuple(self.pins.items())

    def limit(self, name: str, end: Literal["min", "max"], /, **more: int) -> int:
        with suppress(ConfigError):
            return int(self.parts.spec.limit(name, end, self.known | more, Place()))
        return int(self.parts.ranges[name][end == "max"])

    def choose(self, name: str, want: str) -> None:
        parts, scale = self.parts, self.idea.scale
        manner, want = (want, "") if want in ("mixed", "any") else ("", want)
        low = self.limit(name, "min")
        limit = max(low, self.limit(name, "max"))
        is_packed = name == parts.cases and scale < LARGE and not want
        high = self.affordable(name, low, limit, _PACKED_VALUES if is_packed else _MOST_VALUES)
        if name == parts.cases and not want:
            value = high
        elif not want and scale is FULL and self.idea.rest != "max" and self.is_all(name, high):
            value = self.rng.integer(high // 8, high // 2)  # To choose all is no choice.
        elif want or scale is FULL:
            value = self.wanted(want, high) if want else self.balanced(name, low, high)
        else:
            value = self.scaled(name, self.balanced(name, low, high) if scale is LARGE else high)
            value = self.mixed(value, low, high) if manner == "mixed" else value
        value = min(max(value, low), high)
        is_repeated = self.repeats(name) > 1
        if value == limit and is_repeated and name in parts.shared:
            self.pins[name] = "max"  # `random` shares the total out
            return
        self.known[name], self.pins[name] = value, str(value)
        if parts.layout.variables[name].level and scale < FULL and not want:
            self.pins[name] = f"{low if scale <= SMALL else max(low, value // 2)}..{value}"
        is_shared = name in parts.shared and is_repeated and scale is not SMALLEST
        if is_shared or manner == "any" or (not want and self.has_any_length(name)):
            self.pins[name] = f"{low}..{value}"
        if manner == "any":  # The later sizes have the room that its mean leaves.
            self.known[name] = (low + value + 1) // 2

    def is_all(self, name: str, value: int) -> bool:
        """Whether so many would be all the places, or all the edges, that there are to choose."""
        vertices = self.known.get(self.parts.bare_graphs.get(name, ""))
        return name in self.parts.subsets or bool(vertices and value >= pairs_of(vertices))

    def has_any_length(self, name: str) -> bool:
        """A short word beside larger data is a value, whose length only some ideas care about."""
        parts, idea = self.parts, self.idea
        is_short = name in parts.texts and parts.ranges[name][1] <= _SHORT_WORD
        is_plain = idea.rest not in ("max", "top") and not idea.shape
        return is_short and is_plain and bool(parts.layout.sizes - {parts.cases})

    def wanted(self, want: str, high: int) -> int:
        values = {"min": 0, "one": 1, "min+1": 2, "three": 3, "few": 8, "dozens": 60}
        values |= {"root": math.isqrt(high), "half": (high + 1) // 2, "most": high * 4 // 5}
        values |= {"max-1": high - 1, "max": high}
        return values.get(want, (1 << max(high - 1, 1).bit_length() - 1) + 1)

    def scaled(self, name: str, high: int) -> int:
        scale, rng = self.idea.scale, self.rng
        if scale is LARGE:
            return rng.integer(high // 3, high * 9 // 10)
        most = {SMALLEST: 0, TINY: 4, SMALL: 12}.get(scale, _MIDDLE_SIZES[min(self.rank(), 4)])
        most *= 2 if name in self.parts.edge_counts else 1
        if scale is MIDDLE and self.parts.cases:
            most = most // 4 + 8
        most = min(most, high)
        least = min(3, most) if scale is TINY else (most + 1) // 2  # Less is `SMALLEST` again.
        return most if self.parts.cases else rng.integer(least, most)

    def mixed(self, usual: int, low: int, high: int) -> int:
        """Near the first size, or of any lesser magnitude. Middling sizes fill the gap to small."""
        rng, scale = self.rng, self.idea.scale
        if not self.common:
            self.common = _any_magnitude(rng, min(16, usual), usual) if scale is MIDDLE else usual
            return max(self.common, 1)
        most = usual if scale is LARGE else min(2 * self.common, high)
        if scale is MIDDLE and rng.chance(0.3):
            most = high if high <= 2 * _MIDDLE_SIZES[0] else usual
        most = max(most, low)
        return rng.integer(low, most) if rng.chance(0.6) else _any_magnitude(rng, low, most)

    def balanced(self, name: str, low: int, high: int) -> int:
        """The most that leaves each later size as much, or all that it could have."""
        later = {
            other: self.limit(other, "max")
            for other in self.parts.sizes
            if other != name and other not in self.pins
        }

        def is_fair(extra: int) -> bool:
            value = low + extra
            shares = {other: min(value, most) for other, most in later.items()}
            return self.count({name: value, **shares}) <= MAX_VALUES and all(
                self.limit(other, "max", **{name: value}) >= shares[other] for other in later
            )

        return high if is_fair(high - low) else low + longest(is_fair, high - low)

    def affordable(self, name: str, low: int, high: int, budget: int) -> int:
        """The greatest value with which the input stays within the budget, or is one array."""

        def fits(extra: int) -> bool:
            count = self.count({name: low + extra})
            is_one_array = name != self.parts.cases and count <= self.count({name: low + extra}, 1)
            return count <= (MAX_VALUES if is_one_array else max(budget, least))

        least = self.count({name: low})
        return high if fits(high - low) else low + longest(fits, high - low)

    def count(self, more: dict[str, int], depth: int | None = None) -> int:
        """The most values that any variable has, or with a `depth`, any of its innermost runs.

        A size that is not settled counts as its least value.
        """
        layout = self.parts.layout
        known = {name: int(self.parts.ranges[name][0]) for name in self.names} | self.known | more
        counts = [1]
        for name, variable in layout.variables.items():
            factors = [
                math.prod(_size(size, known) for size in layout.levels[level].sizes)
                for level in layout.levels[variable.level].path
            ]
            if variable.kind in ("word", "line"):
                is_shared = name in self.parts.shared and name not in more
                factors.append(1 if is_shared else max(known.get(name, 1), 1))
            counts.append(math.prod(factors[-depth:] if depth else factors))
        return max(counts)

    def repeats(self, name: str) -> int:
        """How many values a size has, as far as the sizes around it are settled."""
        layout = self.parts.layout
        around = layout.sizes_around(layout.variables[name].level)
        return math.prod(self.known.get(one, 1 + (one != self.parts.cases)) for one in around)

    def rank(self) -> int:
        """The most sizes that multiply in one test case."""
        layout = self.parts.layout
        ranks = (
            sum(
                bool(names_in(x))
                for at in layout.levels[one.level].path
                for x in layout.levels[at].sizes
            )
            + (one.kind in ("word", "line"))
            for one in layout.variables.values()
        )
        return max(max(ranks) - bool(self.parts.cases), 1)


def _any_magnitude(rng: Rng, low: int, high: int) -> int:
    """A number in the range, where each count of bits is as likely as any other."""
    bits = rng.integer(low.bit_length(), high.bit_length())
    return rng.integer(max(low, (1 << bits) // 2), min(high, (1 << bits) - 1))


def _size(size: Expr, known: dict[str, int]) -> int:
    """A size, or an estimate of one that varies."""
    try:
        return max(int(calculate(size, known)), 1)
    except ArithmeticError:
        return MAX_VALUES + 1
    except (KeyError, TypeError):
        return max([1, *(known.get(name, 1) for name in names_in(size) or known)])


def fitting(parts: Parts, settled: Pins, options: Sequence[Sequence[tuple[str, str]]]) -> Pins:
    """`settled`, and of each list of options the first that `random` accepts beside the others.

    All give way evenly at first, so that distinct points fill a square and not a strip.
    """

    def fits(pins: Pins) -> bool:
        with suppress(Mistake):
            return bool(parts.spec.plan(pins))
        return False

    options = [own for own in options if own and own[0][0] not in dict(settled)]
    for turn in range(max(map(len, options), default=1)):
        taken = [own[min(turn, len(own) - 1)] for own in options]
        if fits((*settled, *taken)):
            for at, own in enumerate(options if turn else ()):
                better = (
                    x for x in own[:turn] if fits((*settled, *taken[:at], x, *taken[at + 1 :]))
                )
                taken[at] = next(better, taken[at])
            return (*settled, *taken)
    for own in options:
        settled = next(((*settled, pin) for pin in own if fits((*settled, pin))), settled)
    return settled


def size_pins(parts: Parts, idea: Idea, rng: Rng, *, is_exact: bool) -> Pins:
    """The recipe's own keys, and each size at the value that the idea wants, or else near it."""

    def options(name: str, text: str) -> list[tuple[str, str]]:
        if not text.isdigit():
            return [(name, text)]
        (low, high), value = parts.ranges[name], int(text)
        slack = value // 10 + 2
        near = f"{max(value - slack, low)}..{min(value + slack, high)}"
        return [(name, text), (name, near)][not is_exact :]

    return fitting(parts, parts.fixed, [options(*pin) for pin in Sizer(parts, idea, rng).settle()])


def value_pins(parts: Parts, idea: Idea, sizes: Pins, rng: Rng) -> Pins:
    """`sizes` with the shape and the values that the idea wants, as far as they fit."""
    plan = parts.spec.plan(sizes)
    ranges = ranges_of(plan)
    length = max([1, *(ranges[name][1] for name in parts.sizes if name in parts.layout.sizes)])
    wants = dict(idea.values) | {x: idea.rest for x in parts.numbers if x not in dict(idea.values)}

    is_shared = len(parts.numbers) > 2 or bool(parts.columns)
    common = rng.choice(_COMMON[idea.rest]) if is_shared and idea.rest in _COMMON else ""
    points = [x for step in plan.steps if isinstance(step, PairStep) for x in keys_of(step)]

    def options(name: str, want: str) -> Iterator[str]:
        if want == "mostly":
            yield "0.98"
            return
        if want in MIXTURES:
            want = common if common and rng.chance(_COMMON_SHARE) else rng.choice(MIXTURES[want])
        (low, high), scale = ranges[name], plan.scales.get(name, 0)
        if want in ("min", "max"):
            yield spell_decimal(high if want == "max" else low, scale) if name in points else want
            want = "bottom" if want == "min" else "top"
        if want == "magnitude":
            start = min(max(low, 0), high)
            want, high = "any", start + (1 << rng.integer(1, max((high - start).bit_length(), 1)))
            low, high = max(low, -high), min(high, ranges[name][1])
        unit = 10**scale if want in ("few", "small") and high - low > 20 * 10**scale else 1
        if name in parts.singles and want in ("few", "small") and parts.columns:
            unit *= min(length, 4 if want == "few" else 100)  # it is often a sum of values
        unit = length * 10**scale if want == "length" else unit
        for step in (unit, unit * (math.isqrt(length // 2) + 1), unit * length, unit * length * 10):
            start, stop = RANGES[want](low, high, step)
            start, stop = max(start, low), min(stop, high, tops.get(name, high))
            if start <= stop and (start, stop) != ranges[name]:
                yield f"{spell_decimal(start, scale)}..{spell_decimal(stop, scale)}"

    tops = {}
    for one in idea.relations:
        if one.source in ranges and one.source in wants:  # so that the statistic is within reach
            shift = plan.scales.get(one.source, 0), plan.scales.get(one.target, 0)
            reach = ranges[one.target][1] * 10 ** shift[0] // 10 ** shift[1]
            reach //= (
                Sizer(parts, idea, rng).count({x: ranges[x][1] for x in parts.sizes}, 1)
                if one.statistic in _SUMS
                else 1
            )
            reach = math.isqrt(abs(reach)) if one.statistic in ("square", "product") else reach
            reach //= 3 if one.statistic in ("multiple", "pair", "total") else 1
            tops[one.source] = max(reach, ranges[one.source][0] + 1)
    keys = [[("shape", shape) for shape in _plainer(idea.shape)]]
    keys += [[(name, text) for text in options(name, want)] for name, want in wants.items()]
    return fitting(parts, sizes, keys)


def _plainer(shape: str) -> list[str]:
    """A shape, then the same for only its first variable."""
    return [shape, shape.partition("+")[0]] if shape else []
