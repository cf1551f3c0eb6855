"""The tests that `auto` makes, the most valuable first.

A family is a function that yields ideas, its best first. `FAMILIES` says how many of the usual 40
tests each one gets. To add an idea, yield it from a family; if it needs new values, add a range to
`pins.RANGES`, or a function to `patterns.PATTERNS`, `texts.REWRITES` or `relations.STATISTICS`.
"""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from harness.model.errors import suggestion
from harness.model.text import excerpt
from harness.spec.auto.parts import Parts, Pins, parts_of
from harness.spec.errors import Mistake
from harness.spec.expressions import number
from harness.spec.generate.targets import GRAPHS, KEYS, MAZES, TREES
from harness.spec.spec import Spec

USUAL_COUNT = 40
ONLY = "only"
"""The key of a recipe that names one idea."""
ANY = "any"
WIDE_RANGE = 20
"""A real with a wider range is rounded to whole numbers where values are to tie."""

_MOST_NAME_LENGTH = 50
_MOST_PAIRS = 12
_MOST_KINDS = 8  # A column with no more values tells kinds apart, as letters do.

Wants = tuple[tuple[str, str], ...]


class Scale(IntEnum):
    """How large an input is. Below `LARGE`, a file is filled with test cases if it may have any."""

    SMALLEST = 0
    TINY = 1  # sizes up to 4
    SMALL = 2  # sizes near 10
    MIDDLE = 3  # about 1,000 values
    LARGE = 4  # sizes somewhere between a third of their limits and the limits
    FULL = 5


SMALLEST, TINY, SMALL, MIDDLE, LARGE, FULL = Scale


class Relation(Struct, frozen=True):
    """`target` is this statistic of `source`, plus `offset`; with None, plus -1, 0 or 1."""

    target: str
    statistic: str
    source: str
    offset: int | None = 0


class Idea(Struct, frozen=True):
    """One test. `sizes` are settled in their order, and the others then follow the `scale`.

    A size that is `mixed` lies anywhere within the scale, and one that is `any` varies up to it.
    `values` has a key of `pins.RANGES` for some numbers, and `rest` one for all the others.
    The draw meets those of the further `constraints` that the problem's own allow. Its texts are
    then changed by `rewrites`, its values by `patterns`, and by `relations`. Last, the
    numbers that are `pushed` rise until a constraint stops them.
    """

    name: str
    scale: Scale
    sizes: Wants = ()
    values: Wants = ()
    rest: str = "any"
    shape: str = ""
    constraints: tuple[str, ...] = ()
    patterns: Wants = ()
    rewrites: Wants = ()
    relations: tuple[Relation, ...] = ()
    pushed: tuple[str, ...] = ()


def _each(names: Iterable[str], want: str) -> Wants:
    return tuple((name, want) for name in names)


def _all_data(parts: Parts, name: str, scale: Scale, want: str) -> Idea:
    """All numbers in one range, and all texts from the matching letters.

    Few values are whole where a real's range is wide, so that points line up and figures touch.
    """
    letters = {"min": "least", "max": "greatest", "few": "two_values"}[want]
    reals = (x for x in parts.numbers if parts.layout.variables[x].kind == "real")
    wide = (x for x in reals if parts.ranges[x][1] - parts.ranges[x][0] > WIDE_RANGE)
    whole = tuple(f"decimals({x}) == 0" for x in wide if want == "few")
    idea = Idea(name, scale, rest=want, constraints=whole, patterns=_each(parts.texts, letters))
    return replace(idea, rewrites=_each(parts.matched * (want != "max"), "two_letters"))


def _in_turns(*groups: Iterable[Idea]) -> Iterator[Idea]:
    return (idea for turn in itertools.zip_longest(*groups) for idea in turn if idea)


def extremes(parts: Parts) -> Iterator[Idea]:
    """All variables at their limits together, and the plainest inputs."""
    yield _all_data(parts, "all_max", FULL, "max")
    yield _all_data(parts, "all_min", SMALLEST, "min")
    yield Idea("random", FULL)
    yield _all_data(parts, "few_values", TINY, "few")
    lone = _each(reversed(parts.sizes), "one")  # A list may be empty, or need more than a vertex.
    has_data = bool(parts.numbers or parts.texts)
    if has_data and (parts.sizes or parts.cases):
        yield _all_data(parts, "min_values", FULL, "min")
        yield replace(_all_data(parts, "max_values", SMALLEST, "max"), sizes=lone)
    if widest := max(parts.columns, key=lambda name: parts.ranges[name][1], default=None):
        others = _each((name for name in parts.numbers if name != widest), "max")
        yield Idea(f"{widest}_up_to_max", FULL, values=others, patterns=((widest, "up_to_max"),))
    yield Idea("random", SMALLEST, lone) if has_data else Idea("random", TINY)


def splits(parts: Parts) -> Iterator[Idea]:
    """Each size as large or as small as it can be, while the others take what is left."""
    names = [*filter(None, [parts.cases]), *parts.sizes]
    names = [name for name in names if parts.ranges[name][0] < parts.ranges[name][1]]
    if len(names) > 1:
        for name in sorted(names, key=lambda name: name in parts.texts and name in parts.lists):
            others = _each((other for other in names if other != name), "min")
            yield Idea(f"{name}_max_others_min", FULL, ((name, "max"), *others))
        for name in parts.shared if parts.cases else ():
            yield Idea(
                f"{name}_split_unevenly", FULL, ((names[0], "few"),), shape=f"{name}:partition"
            )
        for name, want in itertools.product(names, ("max", "min", "min+1", "root")):
            if len(names) > 2 or want != "min":
                yield Idea(f"{name}_{want.replace('+', '_plus_')}", FULL, ((name, want),))
    if parts.sizes:
        yield Idea("sizes_below_max", FULL, _each(parts.sizes, "max-1"))
        yield Idea("sizes_at_half", FULL, _each(parts.sizes, "half"))
        yield Idea("sizes_past_a_power_of_two", FULL, _each(parts.sizes, "2^k+1"))


def limits(parts: Parts) -> Iterator[Idea]:
    """Each number at each limit, alone and against the others. Each form on nearly every line."""
    numbers = parts.numbers if len(parts.numbers) > 1 else ()
    ends = (("max", "min"), ("min", "max"))
    opposed = (
        Idea(f"{name}_{end}_others_{other}", FULL, values=((name, end),), rest=other)
        for end, other in (ends if len(numbers) > 2 else ends[:1])
        for name in numbers
    )
    alone = (
        Idea(f"{name}_{end}", scale, values=((name, end),))
        for scale in (FULL, SMALL)
        for name in sorted(numbers, key=lambda name: name not in parts.singles)
        for end in ("max", "min")
    )
    forms = (
        Idea(f"mostly_{form}", scale, values=((form, "mostly"),))
        for scale in (FULL, SMALL)
        for form in parts.forms
    )
    beside_small = (
        Idea(f"{name}_{want}_others_{rest}", FULL, values=((name, want),), rest=rest)
        for name in (() if parts.sizes or parts.cases or len(numbers) < 3 else numbers)
        for want, rest in (("max", "few"), ("min", "small"), ("root", "few"), ("max", "small"))
    )
    return _in_turns(opposed, beside_small, alone, forms)


def ties(parts: Parts) -> Iterator[Idea]:
    """Small values, few distinct values and near ties, at every size."""
    return (idea for idea in _ties(parts) if parts.numbers or idea.patterns or idea.rewrites)


def _ties(parts: Parts) -> Iterator[Idea]:
    yield Idea("small_values", SMALL, rest="small")
    yield _all_data(parts, "few_values", FULL, "few")
    if any(parts.ranges[name][0] < 0 for name in parts.numbers):
        yield Idea("zeros", SMALLEST, rest="zero")
        yield Idea("negative", SMALL, rest="negative")
        yield Idea("positive", MIDDLE, rest="positive")
    if lists := [name for name in parts.lists if name in parts.sizes]:
        sizes, rewrites = _each(lists, "any"), _each(lists, "shortest_first")
        yield Idea("shortest_first", FULL, sizes, rewrites=rewrites)
        rewrites += _each(lists, "late_stranger")
        yield Idea("late_stranger", LARGE, sizes, rewrites=rewrites)
    longest = max((parts.ranges[name][1] for name in parts.sizes), default=math.inf)
    if wide := [name for name in parts.columns if parts.ranges[name][1] > 2 * longest]:
        yield Idea("valley_up_to_length", FULL, rest="length", patterns=_each(wide[:1], "valley"))
    yield Idea("near_max", FULL, rest="top")
    yield _all_data(parts, "few_values", SMALL, "few")
    if parts.columns:
        yield Idea("one_value", MIDDLE, patterns=_each(parts.columns, "one_value"))
    yield from [Idea("values_up_to_length", FULL, rest="length")] if wide else []
    yield Idea("small_values", MIDDLE, rest="small")
    yield Idea("small_values", FULL, rest="small")
    yield Idea("near_max", SMALL, rest="top")
    yield Idea("small_values", TINY, rest="small")
    yield _all_data(parts, "few_values", MIDDLE, "few")
    yield Idea("near_min", MIDDLE, rest="bottom")
    for scale in (SMALL, TINY, FULL):
        for pattern in ("one_value", "two_kinds") if parts.columns else ():
            yield Idea(pattern, scale, patterns=_each(parts.columns, pattern))


def middling(parts: Parts) -> Iterator[Idea]:
    """Nothing at a limit, and single values of every magnitude beside data of full size."""
    yield Idea("random", SMALL)
    yield Idea("middling", LARGE, rest="middling")
    yield Idea("random", MIDDLE)
    for want in ("root", "small", "middling") if parts.columns or parts.sizes else ():
        for name in parts.singles:
            yield Idea(f"{name}_{want}", FULL, values=((name, want),))
    yield Idea("random", LARGE)


def _thresholds(parts: Parts) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each variable that may be compared with another, that other, and the statistics that suit."""
    layout, variables = parts.layout, parts.layout.variables
    bounds = [name for name in parts.sizes if variables[name].kind == "int"]
    capacities = [name for name in bounds if name not in layout.sizes]
    amounts = [name for name in parts.columns if parts.bounds.get(name) not in layout.sizes]
    of_rows = ("sum", "element", "stretch", "difference", "prefix", "pair", "mean", "max", "min")
    for target, source in itertools.product((*parts.singles, *capacities), amounts):
        best = ("mean",) * (variables[target].kind == "real")
        if parts.ranges[target][1] <= 2 * parts.ranges[source][1]:  # too low for a whole sum
            best += ("pair", "element")
        if target in parts.singles or parts.ranges[target][1] > 10**6:
            yield target, source, (*best, *of_rows, "cheapest", "gap", "median")
    for source, target in itertools.combinations(parts.columns, 2):
        if source not in amounts and target not in amounts:
            yield target, source, ("copy", "element")
            continue
        if variables[source].level != variables[target].level:
            yield target, source, ("element", "prefix", *of_rows)
            continue
        source, target = sorted((source, target), key=lambda name: parts.ranges[name][1])
        yield target, source, ("copy", "running_sum", "deadline", "element")
        yield source, target, ("running_sum", "deadline")
    for source, target in itertools.combinations(parts.singles, 2):
        yield target, source, ("copy", "multiple", "total", "product", "square")
        yield source, target, ("multiple", "total", "product")
    for target, source in itertools.product(parts.singles, bounds):
        yield target, source, ("copy", "half")
    for target, source in itertools.product(parts.columns, parts.singles):
        yield target, source, ("copy", "half")
    for source, target in itertools.permutations(parts.texts, 2):
        yield target, source, ("substring",)


def _twins(parts: Parts, name: str) -> list[str]:
    """The other single values with a single's limits, which likely play the same part."""
    same = [x for x in parts.singles if parts.ranges[x] == parts.ranges[name]]
    return [x for x in same if x != name and name in same]


def relations(parts: Parts) -> Iterator[Idea]:
    """One variable exactly at a value that follows from another, and one off on either side."""

    def of_pair(target: str, source: str, statistics: tuple[str, ...], turn: int) -> Iterator[Idea]:
        is_many = parts.layout.variables[target].level > 0
        offsets = (None, 0, -1) if is_many else (0, -1, 1)
        twins = _twins(parts, target) if source in parts.columns else []
        ways = list(itertools.product(enumerate(dict.fromkeys(statistics)), enumerate(offsets)))
        ways.sort(key=lambda way: way[0][0] + 2.5 * way[1][0])
        for again in range(2):
            for at, ((_, statistic), (_, offset)) in enumerate(ways):
                word = {0: "is", -1: "below", 1: "above", None: "near"}[offset]
                scale = (SMALL, FULL, SMALL, MIDDLE)[(turn + at + again) % 4]
                name = f"{target}_{word}_{statistic}_of_{source}"
                related = (Relation(x, statistic, source, offset) for x in (target, *twins))
                yield Idea(name, scale, relations=tuple(related))

    pairs = itertools.islice(_thresholds(parts), _MOST_PAIRS)
    return _in_turns(*(of_pair(*pair, turn) for turn, pair in enumerate(pairs)))


_BEST_SHAPES = (
    *("path", "star", "snake", "sorted", "reversed", "cycle", "maze", "anti_spfa", "periodic"),
    *("dense", "caterpillar", "binary", "thue_morse", "few_distinct", "dag", "grid", "broom"),
    *("gradient", "organ_pipe", "hash_collisions", "spikes", "fibonacci", "bipartite", "all_equal"),
    *("dict_collisions", "sawtooth", "connected", "uniform"),
)


def _shapes(parts: Parts, *, of_graphs: bool) -> Iterator[tuple[str, str]]:
    """Each shape that fits, with the key that gives it to every variable that can take it."""
    for shape in _BEST_SHAPES:
        targets = [one for one in parts.targets if shape in one.shapes and one.rank < 2]
        targets = [one for one in targets if bool(one.graph) == of_graphs]
        names = [one.names[0] for one in targets if one.names[0] not in parts.singles]
        names = names or [one.names[0] for one in targets if one.names[0] in parts.texts]
        if names and (of_graphs or shape != "uniform"):
            yield shape, "+".join(f"{name}:{shape}" for name in names)


def graphs(parts: Parts) -> Iterator[Idea]:
    """Each shape of tree or graph at three sizes, variously numbered and weighted."""
    shapes = dict(_shapes(parts, of_graphs=True))
    ends = [one.names[0] for one in parts.targets if one.graph]

    def shaped(shape: str, scale: Scale, numbering: str = "", rest: str = "any") -> Idea:
        name = "_".join(filter(None, (shape, numbering, f"{rest}_values" * (rest != "any"))))
        key = shapes[shape] + "".join(f"+{end}:{numbering}" for end in ends if numbering)
        is_open = scale < FULL or shape in ("path", "star", "cycle", "grid", "anti_spfa")
        sizes = _each(parts.edge_counts, "free") if is_open else ()
        if shape == "dense" and parts.edge_counts:
            sizes = (*_each(parts.edge_counts, "max"), *_each(parts.sizes, "min"))
            sizes = sizes if scale is FULL else _each(parts.edge_counts, "free")
        return Idea(name, scale, sizes, rest=rest, shape=key)

    def counted(name: str, shape: str, rule: str, scale: Scale, rest: str = "any") -> list[Idea]:
        """The shape, with as many edges `m` as a rule gives its `n` vertices."""
        if not (shape in shapes and parts.edge_counts and (n := parts.bounds.get(ends[0]))):
            return []
        m = parts.edge_counts[0]
        sizes, rules = ((n, ""), (m, "free")), (rule.format(n=n, m=m),)
        return [Idea(name, scale, sizes, rest=rest, shape=shapes[shape], constraints=rules)]

    all_pairs = "2*{m} == {n}*({n}-1)"
    complete = partial(counted, "complete", "dense", all_pairs)
    nearly_a_tree = partial(counted, "nearly_a_tree", "connected", "{m} == {n} + 1")

    if "path" in shapes:
        yield shaped("path", FULL, "ordered", "max" if parts.numbers else "any")
        yield from [shaped("star", FULL, "rerooted")] if "star" in shapes else []
        yield shaped("path", SMALL, "rerooted")
    yield from nearly_a_tree(SMALL)
    yield from complete(FULL)
    yield from [shaped("anti_spfa", FULL)] if "anti_spfa" in shapes else []
    yield from [shaped("path", FULL, "rerooted")] if "path" in shapes else []
    yield from complete(SMALL)
    yield from [shaped("cycle", FULL)] if "cycle" in shapes else []
    if parts.columns:
        yield from counted("complete_near_max_values", "dense", all_pairs, FULL, "top")
    if parts.edge_counts:
        vertices = [name for name in parts.sizes if name not in parts.edge_counts]
        most, alike = _each(parts.edge_counts, "most"), _each(parts.texts, "one_value")
        if any(one.graph and one.graph.shape == "links" for one in parts.targets):
            sizes = (*_each(vertices, "min+1"), *_each(parts.edge_counts, "max"))
            key = "+".join(f"{end}:path" for end in ends if "path" in shapes)
            yield Idea("parallel_edges", FULL, sizes, rest="few", shape=key, patterns=alike)
        for scale in (LARGE, SMALL):
            yield Idea("most_edges", scale, (*_each(vertices, ""), *most))
    yield from nearly_a_tree(LARGE)
    for turn in range(3):
        for at, shape in enumerate(sorted(shapes, key=lambda shape: shape in ("path", "star"))):
            scale = (FULL, MIDDLE, FULL, SMALL)[at % 4] if not turn else (SMALL, MIDDLE)[turn - 1]
            yield shaped(shape, scale, "rerooted" * (shape in TREES and at % 2))
        yield from (shaped(x, FULL, rest=("max", "min", "few")[turn]) for x in TREES if x in shapes)
    yield from (shaped(shape, FULL) for shape in GRAPHS if shape in shapes)


def arrangements(parts: Parts) -> Iterator[Idea]:
    """Each shape of row, grid or text at three sizes, and each column sorted against the others."""
    shapes = list(_shapes(parts, of_graphs=False))
    if grids := [name for name in parts.texts if parts.layout.variables[name].rank == 2]:
        rare = _each(grids, "rare_greatest")
        yield Idea("thin_and_sparse", FULL, _each(parts.sizes[:1], "three"), patterns=rare)
    for turn in range(3):
        for at, (shape, key) in enumerate(shapes):
            scales = (MIDDLE, FULL, SMALL) if at % 3 == 2 else (FULL, SMALL, MIDDLE)
            is_for_time = shape in (*KEYS, *MAZES, "thue_morse", "organ_pipe")
            scale = (FULL, SMALL, MIDDLE)[turn] if is_for_time else scales[turn]
            if not (turn and shape in KEYS):
                yield Idea(shape, scale, shape=key)
            if shape == "reversed" and "+" in key:
                crossed = key.replace(":reversed", ":sorted", 1)
                yield Idea("sorted_against_reversed", scale, shape=crossed)


_NUMBER_PATTERNS = (
    *(("word_limits", SMALL), ("both_limits", MIDDLE), ("every_magnitude", MIDDLE)),
    *(("whole_mean", SMALL), ("last_greatest", FULL), ("zigzag", FULL)),
    *(("near_ties", SMALL), ("high_ends", LARGE)),
    *(("powers_of_two", SMALL), ("primes", MIDDLE), ("many_divisors", MIDDLE)),
    *(("common_divisor", SMALL), ("even_steps", MIDDLE), ("palindrome", SMALL)),
    *(("squares", SMALL), ("powers_of_ten", SMALL), ("nearly_sorted", MIDDLE)),
    *(("first_greatest", SMALL), ("one_least", MIDDLE), ("mostly_least", FULL)),
    *(("mostly_greatest", FULL), ("long_runs", MIDDLE)),
)
_TEXT_PATTERNS = (
    *(("last_greatest", FULL), ("mostly_least", MIDDLE), ("palindrome", MIDDLE)),
    *(("mostly_greatest", SMALL), ("zigzag", FULL), ("long_runs", MIDDLE)),
    *(("common_prefix", MIDDLE), ("first_greatest", SMALL), ("one_least", SMALL)),
    ("rare_greatest", MIDDLE),
)
_OF_SINGLE_VALUES = (
    *("word_limits", "every_magnitude", "near_ties", "powers_of_two", "primes"),
    *("many_divisors", "common_divisor", "squares", "powers_of_ten"),
)


def patterns(parts: Parts) -> Iterator[Idea]:
    """Values that overflow, and others that chance would not draw, at their best size first."""

    def of(names: tuple[str, ...], table: tuple[tuple[str, Scale], ...]) -> Iterator[Idea]:
        for turn in range(3):
            for pattern, best in table:
                scale = list(dict.fromkeys((best, FULL, SMALL, MIDDLE)))[turn]
                own = names
                if pattern in _OF_SINGLE_VALUES:
                    own = parts.numbers
                    if pattern == "word_limits":
                        own = tuple(
                            x for x in own if max(-parts.ranges[x][0], parts.ranges[x][1]) > 46_340
                        )
                if own:
                    yield Idea(pattern, scale, patterns=_each(own, pattern))

    return _in_turns(of(parts.columns, _NUMBER_PATTERNS), of(parts.texts, _TEXT_PATTERNS))


_OF_PLACES = (
    *(("random_cycles", SMALL), ("one_cycle", FULL), ("chain", FULL), ("short_cycles", FULL)),
    ("permutation", FULL),
)
_OF_PAIRS = (
    *(("pairs", SMALL), ("nested_pairs", FULL), ("palindrome", FULL), ("equal_halves", SMALL)),
    *(("pairs", FULL), ("equal_halves", FULL)),
)


def structures(parts: Parts) -> Iterator[Idea]:
    """What a column's length hints at: `1 <= a <= n` in `a[n]` names places, `a[2*n]` has pairs."""
    for name in parts.columns:
        low, high = parts.ranges[name]
        for size in parts.layout.levels[parts.layout.variables[name].level].sizes[-1:]:
            table: tuple[tuple[str, Scale], ...] = ()
            if size.op == "name" and size.value in parts.sizes:
                is_place = low in (0, 1) and high - low + 1 == parts.ranges[size.value][1]
                is_place &= parts.bounds.get(name) == size.value
                table = _OF_PLACES if is_place else ()
            elif size.op == "*" and number(2) in size.args:
                table = _OF_PAIRS
            for pattern, scale in table:
                yield Idea(f"{name}_{pattern}", scale, patterns=((name, pattern),))


def intervals(parts: Parts) -> Iterator[Idea]:
    """Intervals that are short, up to the root of their range, or of every length.

    By chance, nearly all would be long.
    """
    short, root, uneven = [], [], []
    for start, end in parts.intervals:
        width = int(parts.ranges[end][1] - parts.ranges[start][0])
        short.append(f"{end} - {start} <= 4")
        root.append(f"{end} - {start} <= {2 * math.isqrt(max(width, 0))}")
        uneven.append(Relation(end, "beyond", start))
    crowded = _each((parts.bounds[x] for _, x in parts.intervals if x in parts.bounds), "dozens")
    for scale in (FULL, SMALL, LARGE) if parts.intervals else ():
        yield Idea("crowded_intervals", MIDDLE, crowded, constraints=tuple(short))
        yield Idea("short_intervals", scale, constraints=tuple(short))
        yield Idea("uneven_intervals", MIDDLE, _each(parts.sizes, "mixed"), relations=tuple(uneven))
        yield Idea("root_intervals", scale if scale > SMALL else MIDDLE, constraints=tuple(root))
        yield Idea("uneven_intervals", scale, relations=tuple(uneven))


def boundaries(parts: Parts) -> Iterator[Idea]:
    """Numbers that only just meet a formula: points on the rim, or circles that nearly touch."""
    for scale, rest in ((SMALL, "any"), (TINY, "small"), (MIDDLE, "any")):
        for name in reversed(parts.linked):
            yield Idea(f"{name}_at_its_bound", scale, rest=rest, pushed=(name,))


_IN_ONE_TEXT = (
    *(("keyword_pieces", SMALL), ("keyword_at_start", SMALL), ("keyword_at_end", FULL)),
    *((f"keyword_letter_{slip}", SMALL) for slip in ("missing", "extra", "wrong", "swapped")),
    *(("keyword_pieces", FULL), ("keyword_pieces", MIDDLE), ("keyword_near_misses", SMALL)),
    *(("keyword_at_end", SMALL), ("keyword_inside", MIDDLE)),
)
_AMONG_TEXTS = (
    *(("few_keywords", SMALL), ("one_keyword", SMALL), ("keywords_last", SMALL)),
    *(("keywords_last_reversed", FULL), ("few_keywords", TINY), ("one_keyword", TINY)),
    *(("keywords_first", SMALL), ("one_keyword", FULL), ("many_keywords", SMALL)),
)


def keywords(parts: Parts) -> Iterator[Idea]:
    """The setter's keywords: within a text, or where there are many texts, as some of them."""
    names = [name for name in parts.texts if name in parts.keywords]
    inside = [Idea(how, scale, rewrites=_each(names, how)) for how, scale in _IN_ONE_TEXT]
    among = [Idea(how, scale, rewrites=_each(names, how)) for how, scale in _AMONG_TEXTS]
    if set(names) & set(parts.lists):
        return _in_turns(among, among[:2] * 2, inside)
    return iter(inside * 2 if names else ())


def mixtures(parts: Parts) -> Iterator[Idea]:
    """Sizes, ranges and shares of letters that the seed chooses. There is no end to these.

    Of just a few numbers, the first often counts steps, so it ranges widely while others are low.
    """
    kinds = [x for x in parts.columns if parts.ranges[x][1] - parts.ranges[x][0] < _MOST_KINDS]
    sizes, skewed = _each(parts.sizes, "mixed"), _each((*parts.texts, *kinds), "skewed")
    for scale in itertools.cycle((SMALL, MIDDLE, TINY, MIDDLE, SMALL, LARGE, MIDDLE)):
        yield Idea("mixed", scale, sizes, rest="mixed", patterns=skewed)
        if not (parts.sizes or parts.cases):
            steps = _each(parts.numbers[:1] * (len(parts.numbers) > 2), "magnitude")
            yield Idea("mixed_low", scale, values=steps, rest="mixed_low")


FAMILIES: dict[Callable[[Parts], Iterator[Idea]], int] = {
    extremes: 10,
    ties: 6,
    graphs: 9,
    boundaries: 3,
    relations: 7,
    splits: 3,
    limits: 4,
    arrangements: 4,
    patterns: 4,
    structures: 4,
    intervals: 9,
    middling: 3,
    mixtures: 10,
    keywords: 24,
}
"""Each family's share. What one family lacks goes to the others."""

_OF_A_FEW_NUMBERS = FAMILIES | {mixtures: 26, limits: 12, relations: 4}
"""The shares where no input is larger than another."""


def _ranked(parts: Parts) -> Iterator[Idea]:
    """All ideas, the most valuable first and with no end, under their final names."""
    queues = {family: (Fraction(0), family(parts)) for family in FAMILIES}
    is_sized = bool(parts.sizes or parts.cases)
    shares = FAMILIES if is_sized else _OF_A_FEW_NUMBERS
    seen: set[Idea] = set()
    names: dict[str, int] = {}
    while True:
        family = min(queues, key=lambda one: queues[one][0])
        spent, queue = queues[family]
        if (idea := next(queue, None)) is None:
            del queues[family]
            continue
        content = replace(idea, name="", scale=idea.scale if is_sized else FULL)
        if content in seen and family not in (mixtures, intervals, keywords):
            continue
        seen.add(content)
        queues[family] = spent + Fraction(1, shares[family]), queue
        name = idea.name[:_MOST_NAME_LENGTH] + f"-{idea.scale.name.lower()}" * is_sized
        repeat = names[name.casefold()] = names.get(name.casefold(), 0) + 1
        yield replace(idea, name=name + f"-{repeat}" * (repeat > 1))


def chosen(spec: Spec, pins: Pins, count: int) -> list[Idea]:
    """The `count` most valuable ideas, smallest first. Raises Mistake if `random` would."""
    return sorted(itertools.islice(_ranked(parts_of(spec, pins)), count), key=lambda x: x.scale)


@lru_cache(maxsize=64)
def all_ideas(spec: Spec, pins: Pins) -> dict[str, Idea]:
    """By name. `mixed`, which has no end, is among them a few dozen times."""
    found = {}
    for idea in _ranked(parts_of(spec, pins)):
        found[idea.name] = idea
        if idea.name.startswith("mixed") and idea.name.endswith("-80"):
            break
    return found


def own_pins(arguments: Pins) -> Pins:
    """A recipe's keys but for `only`."""
    return tuple(pair for pair in arguments if pair[0] != ONLY)


def candidates(spec: Spec, arguments: Pins) -> list[Idea]:
    """The idea that the key `only` names, or all of them for `any`. Raises Mistake for none."""
    ideas, name = all_ideas(spec, own_pins(arguments)), dict(arguments)[ONLY]
    if name == ANY:
        return list(ideas.values())
    if name.startswith("mixed"):
        name = re.sub(r"-[0-9]+$", "", name)
    if name not in ideas:
        raise Mistake(f"auto makes no test '{excerpt(name)}' here{suggestion(name, ideas)}")
    return [ideas[name]]
