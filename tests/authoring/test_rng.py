from collections import Counter

import numpy
import pytest

from harness.authoring import Rng

DRAWS = {
    "integer": lambda rng: [rng.integer(1, 6), rng.integer(-5, 5), rng.integer(0, 10**25)],
    "integers": lambda rng: rng.integers(0, 99, (2, 3)).tolist(),
    "integers that are redrawn": lambda rng: rng.integers(-(2**62), 2**63 - 1, 3).tolist(),
    "integers by element": lambda rng: rng.integers([1, 10, 100], [9, 99, 999]).tolist(),
    "huge integers": lambda rng: rng.integers(0, 10**20, 2).tolist(),
    "reals": lambda rng: [rng.real(), *rng.reals(-1, 1, 2).tolist()],
    "chance": lambda rng: [rng.chance(0.5), *rng.chance(0.5, 7).tolist()],
    "choice": lambda rng: [
        rng.choice("abc"),
        *rng.choice([1, 2, 3], 6, weights=[1, 0, 2]).tolist(),
    ],
    "permutation": lambda rng: rng.permutation(8).tolist(),
    "shuffled": lambda rng: rng.shuffled(["a", "b", "c", "d"]),
    "distinct": lambda rng: [rng.distinct(1, 5, 3).tolist(), rng.distinct(1, 999, 3).tolist()],
    "word": lambda rng: rng.word(12, "a-c0-1"),
}
# Users' tests are made from these streams, so a change here breaks a promise.
GOLDEN = {
    "integer": [1, 5, 3402715264831256897418201],
    "integers": [[76, 41, 5], [12, 98, 0]],
    "integers that are redrawn": [7855201710306020072, -3699197590896690204, 1096696398336844001],
    "integers by element": [7, 11, 505],
    "huge integers": [14436115879582225200, 14211831091835235865],
    "reals": [0.6758313379812818, -0.5713535975234847, -0.3810959382366166],
    "chance": [False, True, True, False, False, True, True, True],
    "choice": ["a", 1, 1, 3, 3, 1, 1],
    "permutation": [7, 6, 8, 2, 3, 1, 4, 5],
    "shuffled": ["b", "c", "a", "d"],
    "distinct": [[2, 3, 1], [120, 67, 295]],
    "word": "bbac0ababbb0",
}


@pytest.mark.parametrize("name", DRAWS)
def test_golden_vectors(name):
    assert DRAWS[name](Rng(2024)) == GOLDEN[name]


def test_both_ends_come_equally_often():
    counts = Counter(Rng(1).integers(-1, 2, 40_000).tolist())
    assert sorted(counts) == [-1, 0, 1, 2]
    assert all(9500 < count < 10_500 for count in counts.values())


def test_a_span_near_two_to_the_64_is_not_biased():
    low = -(2**63)
    values = Rng(1).integers(low, 2**62 - 1, 30_000)
    assert 0.31 < (values < low + 2**62).mean() < 0.36
    rng = Rng(2)
    assert 0.29 < numpy.mean([rng.integer(0, 3 * 2**62 - 1) < 2**62 for _ in range(3000)]) < 0.38


def test_every_order_comes_equally_often():
    rng = Rng(3)
    counts = Counter(tuple(rng.permutation(3).tolist()) for _ in range(6000))
    assert len(counts) == 6
    assert all(850 < count < 1150 for count in counts.values())


@pytest.mark.parametrize(("low", "high"), [(1, 100), (1, 450), (10**30, 10**30 + 99), (0, 10**30)])
def test_distinct(low, high):
    values = Rng(4).distinct(low, high, 100).tolist()
    assert len(set(values)) == 100
    assert low <= min(values) and max(values) <= high


def test_empty_results():
    rng = Rng(5)
    assert (rng.integers(1, 0, 0).size, rng.permutation(0).size, rng.word(0)) == (0, 0, "")


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.integer(2, 1),
        lambda rng: rng.integers([1, 3], 2),
        lambda rng: rng.distinct(1, 3, 4),
        lambda rng: rng.choice([]),
        lambda rng: rng.word(1, "z-a"),
    ],
)
def test_impossible_draws(draw):
    with pytest.raises(ValueError):
        draw(Rng(6))


@pytest.mark.parametrize(
    ("low", "high"), [(0, 0), (-9, 9), (1, 10**6), (-(2**62), 2**62 - 1), (-(2**62), 2**61)]
)
def test_plain_bounds_give_what_arrays_of_them_give(low, high):
    plain, general = Rng(5), Rng(5)
    drawn = plain.integers(low, high, 70_000)
    assert drawn.tolist() == general.integers([low], [high], (70_000,)).tolist()
    assert plain.integer(0, 10**9) == general.integer(0, 10**9)
