"""Integer keys that make a hash table slow when they are inserted in the order given.

Keys repeat unless `distinct` is set, since looking up a costly key again is the strongest attack.
A range with few values leaves little to collide. Golden vectors pin the output: change none.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from harness.authoring._arguments import MAX_INT64, Array, bounds, require_rng, whole
from harness.authoring._rng import Rng

__all__ = ["dict_collisions", "hash_collisions"]

# The bucket counts that a std::unordered_map of g++ 12 goes through. It takes the next on
# receiving more keys than it has buckets, and an integer's bucket is its remainder.
_BUCKETS = (
    *(0, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229),
    *(172933, 351061, 712697, 1447153, 2938679, 5967347),
)
_MAX_OWN_HASH = (1 << 61) - 2  # up to here a Python integer is its own hash
_MAX_BLOCKS = 64
_REPEATED_KEYS = 8


def hash_collisions(rng: Rng, n: int, low: int, high: int, *, distinct: bool = False) -> Array:
    """Keys that share buckets in libstdc++'s `unordered_map` and `unordered_set`."""
    n, low, high = _room(rng, n, low, high, distinct, MAX_INT64)
    span = high - low + 1
    count = n if distinct else min(n, span)
    stages = [(before, size) for before, size in pairwise(_BUCKETS) if before < count]
    if not stages:
        return np.zeros(0, dtype=np.int64)

    def steps(stage: tuple[int, int]) -> int:
        before, size = stage
        chain = min(-(-span // size), size, n)
        return ((min(n, size) if distinct else n) - before) * chain

    before, size = max(stages, key=steps)
    if not distinct:
        # Just enough keys to reach this bucket count, then the longest chain again and again.
        chain = min(-(-span // size), size, n)
        keys = _by_bucket(low, span, size, max(chain, before + 1))
        return np.concatenate([keys, keys[rng.integers(0, chain - 1, n - len(keys))]])
    keys = _by_bucket(low, span, size, min(n, size))
    for later in [*(later for _, later in stages if later > size), n]:
        keys = _extended(keys, _by_bucket(low, span, later, min(n, later)), min(n, later))
    return keys


def _by_bucket(low: int, span: int, buckets: int, count: int) -> Array:
    """The first `count` values of the range, taken one whole bucket at a time."""
    depth, deeper = divmod(span, buckets) if count else (0, 0)
    if depth >= count:
        return low + buckets * np.arange(count)
    places = np.arange(count)
    beyond = places - deeper * (depth + 1)  # past the buckets that have one value more
    bucket = np.where(beyond < 0, places // (depth + 1), deeper + beyond // max(depth, 1))
    turn = np.where(beyond < 0, places % (depth + 1), beyond % max(depth, 1))
    return np.asarray(low + bucket + buckets * turn)


def dict_collisions(rng: Rng, n: int, low: int, high: int, *, distinct: bool = False) -> Array:
    """Keys that take long to find in CPython's `dict` and `Counter`.

    Once a key's high bits are used up, its probes follow `slot -> 5*slot + 1`, one cycle through
    the table. The first keys fill half of that cycle, each in its own slot. The others are chosen
    to find every early probe taken, so they walk the rest of that half.
    """
    n, low, high = _room(rng, n, low, high, distinct, _MAX_OWN_HASH)
    span = high - low + 1
    # A table of `size` slots holds from a third to two thirds as many keys.
    limit = min(n * 3 // 2 if distinct else n * 4 // 3, span // 2)
    size = 1 << max(limit.bit_length() - 1, 0)
    if size < 8:
        return rng.distinct(low, high, n) if distinct else rng.integers(low, high, n)
    cycle = _probe_cycle(size)
    place = np.empty(size, dtype=np.int64)
    place[cycle] = np.arange(size)
    wall = low + (cycle[: size // 2] - low) % size
    wanted = size * 2 // 3 - len(wall)
    found, walks = [wall[:0]], [wall[:0]]
    for block in range(1, min(span // size, _MAX_BLOCKS)):
        keys, walk = _walkers(wall + block * size, place)
        found.append(keys)
        walks.append(walk)
        if sum(map(len, found)) >= 2 * wanted:
            break
    walkers = np.concatenate(found)[np.argsort(-np.concatenate(walks), kind="stable")][:wanted]
    if distinct:
        return _extended(np.concatenate([wall, walkers]), low + np.arange(n), n)
    worst = walkers[: min(_REPEATED_KEYS, len(walkers) // 16 + 1)] if len(walkers) else wall
    return np.concatenate([wall, worst[rng.integers(0, len(worst) - 1, n - len(wall))]])


def _probe_cycle(size: int) -> Array:
    slots = np.zeros(1, dtype=np.int64)
    factor, offset = 5, 1  # `len(slots)` probes in one step
    while len(slots) < size:
        slots = np.concatenate([slots, (slots * factor + offset) % size])
        factor, offset = factor * factor % size, (factor * offset + offset) % size
    return slots


def _walkers(keys: Array, place: Array) -> tuple[Array, Array]:
    """The keys whose early probes all hit the first half of the cycle, and their walks' lengths."""
    size = len(place)
    slots, bits = keys % size, keys.view(np.uint64)
    while (bits := bits >> np.uint64(5)).any():
        slots = (5 * slots + 1 + bits.astype(np.int64)) % size
        hit = place[slots] < size // 2
        keys, slots, bits = keys[hit], slots[hit], bits[hit]
    return keys, size // 2 - place[slots]


def _extended(keys: Array, spare: Array, count: int) -> Array:
    return np.concatenate([keys, spare[~np.isin(spare, keys, assume_unique=True)]])[:count]


def _room(rng: Rng, n: int, low: int, high: int, distinct: bool, most: int) -> tuple[int, int, int]:
    """`n`, and the part of the range in which keys hash to themselves, positive where it can be."""
    require_rng(rng)
    n, (low, high) = whole("n", n, 0), bounds(low, high)
    needed = max(n if distinct else 1, 1)
    if high - low + 1 < needed:
        raise ValueError(f"there are not {n} different integers from {low} to {high}")
    start = 1 if low < 1 and high >= max(needed, min(-low, 1 << 40) // 2) else max(low, -most // 2)
    stop = min(high, most, start + most - 1)
    if stop - start + 1 < needed:
        raise ValueError(f"colliding keys need room between {-most // 2} and {most}")
    return n, start, stop
