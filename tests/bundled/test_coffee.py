"""The coffee problem: its right solutions agree, and its generators do what they claim."""

import io
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from generators import coffee as generators
from harness.authoring import Rng
from solutions.coffee import brute, optimized, reference

SAMPLE = Path(__file__).parents[2] / "configs/coffee/sample.in"
METHODS = [brute, reference, optimized]


@pytest.fixture
def answers(monkeypatch, capsys):
    """What each method prints for an input."""

    def run(text):
        for method in METHODS:
            monkeypatch.setattr("sys.stdin", io.StringIO(text))
            method.main()
            yield capsys.readouterr().out

    return run


@pytest.fixture(params=range(5))
def rng(request):
    return Rng(request.param)


def matches(values):
    """Every rectangle that sums to k, as top, bottom, left and right, with the ends left out."""
    n, m, k, grid = (values[name] for name in "nmka")
    assert grid.shape == (n, m)
    assert 0 <= k <= 10**4
    assert 0 <= grid.min() <= grid.max() <= 100
    found = []
    for top, bottom in combinations(range(n + 1), 2):
        prefix = np.r_[0, grid[top:bottom].sum(axis=0).cumsum()]
        sides = np.argwhere(prefix - prefix[:, None] == k).tolist()
        found += [(top, bottom, left, right) for left, right in sides if left < right]
    return found


def holding(found, row, column):
    return [each for each in found if each[0] <= row < each[1] and each[2] <= column < each[3]]


def test_the_sample(answers):
    expected = SAMPLE.with_suffix(".ans").read_text().split()
    assert [output.split() for output in answers(SAMPLE.read_text())] == [expected] * len(METHODS)


@pytest.mark.parametrize("high", [1, 3, 100])
def test_the_methods_agree(answers, rng, high):
    for _ in range(25):
        n, m = rng.integer(1, 7), rng.integer(1, 7)
        values = generators.some_rectangle(rng, n, m, low=rng.integer(0, 1), high=high)
        k = rng.choice([values["k"], values["k"], rng.integer(0, 6)])
        text = "".join(" ".join(map(str, row)) + "\n" for row in [(n, m, k), *values["a"]])
        assert len(set(answers(text))) == 1, text


def test_some_rectangle_matches_even_where_most_sums_pass_the_limit(rng):
    assert matches(generators.some_rectangle(rng, 30, 30, low=90, high=100))


def test_sparse_has_its_beans_and_keeps_one(rng):
    values = generators.sparse(rng, 9, 12, beans=5)
    assert np.count_nonzero(values["a"]) == 5
    assert values["k"] > 0
    assert matches(values)


@pytest.mark.parametrize(("diagonal", "corner"), [("falling", 0), ("rising", -1)])
def test_a_far_pair_needs_the_whole_grid(rng, diagonal, corner):
    values = generators.far_pair(rng, 6, 9, diagonal)
    assert values["a"][0, corner] > 0
    assert matches(values) == [(0, 6, 0, 9)]


@pytest.mark.parametrize("low", [0, 3])
@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 6), (4, 3), (24, 22)])
def test_one_match_is_the_only_one(rng, height, width, low):
    values = generators.one_match(rng, 25, 24, height, width, low=low)
    [(top, bottom, left, right)] = matches(values)
    assert (bottom - top, right - left) == (height, width)
    assert values["a"].min() >= low


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("top_left", (0, 2, 0, 3)),
        ("top_right", (0, 2, 4, 7)),
        ("bottom_left", (4, 6, 0, 3)),
        ("bottom_right", (4, 6, 4, 7)),
    ],
)
def test_one_match_lies_in_its_place(place, expected):
    assert matches(generators.one_match(Rng(1), 6, 7, 2, 3, place)) == [expected]


@pytest.mark.parametrize("low", [0, 1])
@pytest.mark.parametrize(("k", "height", "width"), [(50, 1, 6), (300, 4, 3), (10**4, 20, 22)])
def test_an_exact_match_is_the_only_one_but_for_zeros(rng, k, height, width, low):
    values = generators.exact_match(rng, 25, 24, k, height, width, low)
    (top, bottom, left, right), *others = sorted(
        matches(values), key=lambda each: each[1] - each[0] + each[3] - each[2]
    )
    assert (values["k"], bottom - top, right - left) == (k, height, width)
    assert values["a"].min() >= low
    assert all(t <= top and b >= bottom and x <= left and y >= right for t, b, x, y in others)


def test_a_pinwheel_has_four_arms(rng):
    values = generators.pinwheel(rng, 9, 10, arm=3)
    [(row, column)] = np.argwhere(values["a"] % 2)
    assert set(matches(values)) >= {
        (row - 3, row + 1, column, column + 1),
        (row, row + 4, column, column + 1),
        (row, row + 1, column - 3, column + 1),
        (row, row + 1, column, column + 4),
    }


def test_only_the_bridge_keeps_its_middle(rng):
    values = generators.bridge(rng, 5, 6)
    found = matches(values)
    [(row, _, left, _)] = [each for each in found if each[3] - each[2] == 3]
    assert [len(holding(found, row, left + step)) for step in range(3)] == [3, 1, 3]


def test_only_the_wide_bridge_keeps_its_inside(rng):
    found = matches(generators.wide_bridge(rng, 12, 12, height=6, width=7))
    [(top, bottom, left, right)] = [each for each in found if each[3] - each[2] > 1]
    assert (bottom - top, right - left) == (6, 7)
    assert all(len(holding(found, y, x)) > 1 for y in (top, bottom - 1) for x in (left, right - 1))


@pytest.mark.parametrize("odd", [0, 3])
def test_every_match_holds_one_of_the_few_odd_cells(rng, odd):
    values = generators.few_odd(rng, 30, 30, k=1001, odd=odd)
    found, odd_cells = matches(values), np.argwhere(values["a"] % 2)
    assert (len(odd_cells), bool(found)) == (odd, odd > 0)
    assert set(found) == {each for cell in odd_cells for each in holding(found, *cell)}


@pytest.mark.parametrize(("extra", "expected"), [(0, [(0, 4, 0, 5)]), (1, [])])
def test_the_whole_grid_matches_or_just_falls_short(rng, extra, expected):
    assert matches(generators.whole_grid(rng, 4, 5, low=1, high=100, extra=extra)) == expected


def test_a_lone_bean_can_lie_in_65536_matches():
    assert len(matches(generators.lone_bean(Rng(1), 31, 31, row=16, column=16))) == 1 << 16


def test_a_crowd_keeps_each_corner_by_one_match(rng):
    found = matches(generators.crowd(rng, 12, 12))
    assert len(holding(found, 6, 6)) > 1000
    for row in (0, 11):
        for column in (0, 11):
            assert holding(found, row, column) == [(row, row + 1, column, column + 1)]


def test_a_diagonal_crowd_ends_most_windows_in_a_match(rng):
    found = matches(generators.crowd(rng, 30, 30, "diagonal"))
    assert len({(top, bottom, right) for top, bottom, _, right in found}) > 30 * 31 // 2 * 30 / 2
    assert holding(found, 29, 29) == [(29, 30, 29, 30)]


@pytest.mark.parametrize("total", [40, 1 << 14])
def test_the_sum_outside_the_match_is_as_asked(rng, total):
    values = generators.outside_sum(rng, 20, 20, k=1006, height=20, width=1, total=total)
    assert values["a"].sum() == values["k"] + total
    assert {(top, bottom, right) for top, bottom, _, right in matches(values)} == {(0, 20, 20)}


@pytest.mark.parametrize(("level", "extreme"), [("least", np.min), ("greatest", np.max)])
def test_a_plateau_is_the_only_match(rng, level, extreme):
    values = generators.plateau(rng, 20, 20, 5, 6, level)
    [(top, bottom, left, right)] = matches(values)
    assert (values["a"][top:bottom, left:right] == extreme(values["a"])).all()
