"""The shapes of `harness.authoring`: what each promises, its errors, and its fixed output."""

import hashlib
import itertools
from collections import Counter

import numpy as np
import pytest

from harness.authoring import Graph, Rng, arrays, graphs, grids, keys, strings, trees
from tests.spec.formats import is_connected


def edges(graph):
    return list(zip(graph.u.tolist(), graph.v.tolist(), strict=True))


def test_arrangements():
    values = [3, 1, 4, 0, 5, 2, 6]
    assert arrays.sorted(values).tolist() == [0, 1, 2, 3, 4, 5, 6]
    assert arrays.reversed(values).tolist() == [6, 5, 4, 3, 2, 1, 0]
    assert arrays.organ_pipe(values).tolist() == [0, 2, 4, 6, 5, 3, 1]
    assert arrays.sawtooth(values, 3).tolist() == [0, 3, 6, 1, 4, 2, 5]
    assert arrays.sorted([2**63 + 1, -1]).tolist() == [-1, 2**63 + 1]
    assert arrays.sawtooth([]).size == 0


@pytest.mark.parametrize(
    ("n", "high", "kinds"), [(0, 9, 0), (2, 9, 2), (50, 2, 2), (50, 10**30, 3)]
)
def test_few_distinct(n, high, kinds):
    values = arrays.few_distinct(Rng(0), n, 1, high).tolist()
    assert (len(values), len(set(values))) == (n, kinds)


@pytest.mark.parametrize(
    ("total", "parts", "low", "high"),
    [
        (0, 0, 1, None),
        (5, 1, 1, None),
        (5, 5, 1, None),
        (0, 9, -3, 3),
        (890, 100, 0, 9),
        (10**30, 7, 1, None),
        (10**19, 12, 1, 10**18),
        (9 * 10**18, 10, 0, 10**18),
    ],
)
def test_partitions(total, parts, low, high):
    for seed in range(20):
        values = arrays.partition(Rng(seed), total, parts, low, high).tolist()
        assert (len(values), sum(values)) == (parts, total)
        assert all(low <= value <= (high or total) for value in values)


def test_partitions_and_uniform_trees_are_uniform():
    rng = Rng(0)
    splits = Counter(tuple(arrays.partition(rng, 6, 3)) for _ in range(2000))
    assert len(splits) == 10 and min(splits.values()) > 150
    drawn = (trees.uniform(rng, 4).relabelled(rng) for _ in range(3200))
    kinds = Counter(frozenset(map(frozenset, edges(tree))) for tree in drawn)
    assert len(kinds) == 16 and 150 < min(kinds.values()) <= max(kinds.values()) < 250


def test_small_trees():
    assert trees.path(4).parents().tolist() == [0, 1, 2, 3]
    assert trees.star(4).numbered_from(0).parents().tolist() == [-1, 0, 0, 0]
    assert trees.binary(6).parents().tolist() == [0, 1, 1, 2, 2, 3]
    assert trees.broom(6).parents().tolist() == [0, 1, 2, 3, 3, 3]


@pytest.mark.parametrize("n", [1, 2, 3, 50])
@pytest.mark.parametrize("kind", trees.__all__)
def test_trees_stay_trees(kind, n):
    rng = Rng(n)
    tree = getattr(trees, kind)(*[rng] * (kind in ("uniform", "caterpillar")), n)
    assert tree.m == n - 1 and all(u < v for u, v in edges(tree))
    assert tree.relabelled(rng).shuffled(rng, directed=True).parents()[0] == 0
    mixed = tree.numbered_from(0).relabelled(rng, keep_first=False).shuffled(rng)
    assert is_connected(range(n), edges(mixed))


GRAPHS = {
    "connected": lambda n, m: graphs.connected(Rng(m), n, m, trees.star(n)),
    "dag": lambda n, m: graphs.dag(Rng(m), n, m),
    "bipartite": lambda n, m: graphs.bipartite(Rng(m), n, m),
    "dense": graphs.dense,
    "anti_spfa": lambda n, m: graphs.anti_spfa(Rng(m), n, m, 2, 9),
}


@pytest.mark.parametrize("kind", GRAPHS)
def test_graphs_of_every_small_size(kind):
    for n in range(1, 10):
        least = n - 1 if kind in ("connected", "anti_spfa") else 0
        for m in range(least, (n * n // 4 if kind == "bipartite" else n * (n - 1) // 2) + 1):
            graph = GRAPHS[kind](n, m)
            pairs = edges(graph)
            assert len(pairs) == len(set(pairs)) == m and all(1 <= u < v <= n for u, v in pairs)
            assert m < n - 1 or is_connected(range(1, n + 1), pairs)
            assert kind != "bipartite" or all(u <= (n + 1) // 2 < v for u, v in pairs)
            assert kind != "anti_spfa" or (len(graph.w) == m and set(graph.w) <= set(range(2, 10)))


def test_a_cycle_closes_once_it_has_the_edges():
    assert edges(graphs.cycle(4)) == [(1, 2), (2, 3), (3, 4), (4, 1)]
    for n in range(1, 8):
        for m in range(n * (n - 1) // 2 + 1):
            pairs = edges(graphs.cycle(n, m))
            assert len({frozenset(pair) for pair in pairs}) == m
            assert ((n, 1) in pairs) == (m >= n)


def test_a_grid_graph():
    assert sorted(edges(graphs.grid(2, 3))) == [
        (1, 2),
        (1, 4),
        (2, 3),
        (2, 5),
        (3, 6),
        (4, 5),
        (5, 6),
    ]


def test_strings():
    assert strings.fibonacci(13) == "abaababaabaab"
    assert strings.thue_morse(10, "0-9") == "0110100110"
    for seed in range(30):
        text = strings.periodic(Rng(seed), 21, 4, "ab")
        assert len(text) == 21 and (text[4:] == text[:-4]) and text[2:] != text[:-2]


def test_gradients_and_spikes():
    assert grids.gradient(2, 3, 0, 9).tolist() == [[0, 3, 6], [3, 6, 9]]
    assert grids.gradient(2, 1, -(10**20), 10**20).tolist() == [[-(10**20)], [10**20]]
    assert Counter(grids.spikes(Rng(0), 4, 4, 1, 7).ravel()) == {1: 12, 7: 4}


def test_the_floor_of_a_maze_is_a_tree():
    for rows, columns in [*itertools.product(range(1, 8), repeat=2), (40, 51)]:
        maze = grids.maze(Rng(rows), rows, columns, 0, 1)
        assert maze[0, 0] == maze[-1, -1] == 0
        for grid in (maze, grids.snake(rows, columns, 0, 1)):
            floor = list(map(tuple, np.argwhere(grid == 0).tolist()))
            doors = [((i, j), x) for i, j in floor for x in {(i + 1, j), (i, j + 1)} & set(floor)]
            assert len(doors) == len(floor) - 1 and is_connected(floor, doors)


@pytest.mark.parametrize("collide", [keys.hash_collisions, keys.dict_collisions])
def test_keys_keep_to_their_range(collide):
    ranges = [
        (1, 300),
        (-150, 149),
        (-400, -1),
        (5, 10**4),
        (-(10**30), 10**30),
        (10**18, 2 * 10**18),
    ]
    for (low, high), n, distinct in itertools.product(
        ranges, [0, 1, 2, 14, 100, 300], [False, True]
    ):
        values = collide(Rng(0), n, low, high, distinct=distinct).tolist()
        assert len(values) == n and all(low <= value <= high for value in values)
        assert not distinct or len(set(values)) == n
    assert collide(Rng(0), 40, 7, 7).tolist() == [7] * 40


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: trees.path(0), "n must be at least 1, not 0"),
        (lambda: trees.path(2e5), "n must be an integer, not 200000.0"),
        (lambda: trees.uniform(5, 5), "rng must be the generator's Rng"),
        (lambda: trees.broom(5, 6), "handle must be at most 5"),
        (lambda: trees.path(99).shuffled(Rng(0)).parents(), "from parent to child"),
        (lambda: graphs.connected(Rng(0), 5, 3), "it takes 4 edges"),
        (lambda: graphs.connected(Rng(0), 5, 5, trees.path(4)), "a tree on 5 vertices"),
        (lambda: graphs.dag(Rng(0), 5, 11), "room for 10 different edges"),
        (lambda: graphs.bipartite(Rng(0), 5, 7), "m must be at most 6"),
        (lambda: graphs.anti_spfa(Rng(0), 5, 7, 9, 3), "high must be at least 9"),
        (lambda: arrays.partition(Rng(0), 10, 3, 1, 3), "no 3 parts of 1 to 3 each add up to 10"),
        (lambda: arrays.partition(Rng(0), 10, 0), "no 0 parts"),
        (lambda: arrays.sorted([[1]]), "one row"),
        (lambda: strings.fibonacci(5, "a"), "too few letters"),
        (lambda: strings.periodic(Rng(0), 5, 2, "z-a"), "runs backwards"),
        (lambda: grids.maze(Rng(0), 3, 3, 0), "two characters or two integers"),
        (lambda: grids.spikes(Rng(0), 2, 2, 0, 1, 5), "count must be at most 4"),
        (lambda: keys.hash_collisions(Rng(0), 9, 1, 5, distinct=True), "not 9 different"),
        (lambda: keys.dict_collisions(Rng(0), 9, 10**19, 10**20), "need room between"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


CALLS = {
    "arrays.sorted": lambda rng: arrays.sorted(rng.integers(1, 99, 50)),
    "arrays.reversed": lambda rng: arrays.reversed(rng.integers(1, 99, 50)),
    "arrays.organ_pipe": lambda rng: arrays.organ_pipe(rng.integers(1, 99, 50)),
    "arrays.sawtooth": lambda rng: arrays.sawtooth(rng.integers(1, 99, 50)),
    "arrays.all_equal": lambda rng: arrays.all_equal(rng, 9, 1, 10**9),
    "arrays.few_distinct": lambda rng: arrays.few_distinct(rng, 50, 1, 10**9),
    "arrays.partition": lambda rng: arrays.partition(rng, 1000, 50, 2, 40),
    "trees.uniform": lambda rng: trees.uniform(rng, 99).relabelled(rng).shuffled(rng),
    "trees.path": lambda rng: trees.path(99).relabelled(rng, keep_first=False),
    "trees.star": lambda rng: trees.star(99).shuffled(rng, directed=True),
    "trees.caterpillar": lambda rng: trees.caterpillar(rng, 99),
    "trees.binary": lambda rng: trees.binary(99),
    "trees.broom": lambda rng: trees.broom(99),
    "graphs.connected": lambda rng: graphs.connected(rng, 50, 200),
    "graphs.dag": lambda rng: graphs.dag(rng, 50, 30),
    "graphs.bipartite": lambda rng: graphs.bipartite(rng, 50, 200),
    "graphs.grid": lambda rng: graphs.grid(5, 7),
    "graphs.cycle": lambda rng: graphs.cycle(50, 70),
    "graphs.dense": lambda rng: graphs.dense(50, 200),
    "graphs.anti_spfa": lambda rng: graphs.anti_spfa(rng, 50, 200, 1, 10**9),
    "strings.periodic": lambda rng: strings.periodic(rng, 99, 7),
    "strings.fibonacci": lambda rng: strings.fibonacci(99),
    "strings.thue_morse": lambda rng: strings.thue_morse(99),
    "grids.gradient": lambda rng: grids.gradient(9, 12, -5, 1000),
    "grids.spikes": lambda rng: grids.spikes(rng, 9, 12, 0, 9),
    "grids.maze": lambda rng: grids.maze(rng, 20, 30),
    "grids.snake": lambda rng: grids.snake(9, 12),
    "keys.hash_collisions": lambda rng: [
        keys.hash_collisions(rng, 3000, 0, 10**6, distinct=x).tolist() for x in (False, True)
    ],
    "keys.dict_collisions": lambda rng: [
        keys.dict_collisions(rng, 3000, 0, 10**9, distinct=x).tolist() for x in (False, True)
    ],
}

# A released shape never changes its output.
GOLDEN = {
    "arrays.sorted": "33fd7092aa6e",
    "arrays.reversed": "c8289e6c8701",
    "arrays.organ_pipe": "3563fca758cc",
    "arrays.sawtooth": "80d5e4d60764",
    "arrays.all_equal": "f33914e89a6c",
    "arrays.few_distinct": "938de329c3d5",
    "arrays.partition": "af7d5939ab3b",
    "trees.uniform": "e73c17fb2cfd",
    "trees.path": "5ae138f889d8",
    "trees.star": "26c7563f74f1",
    "trees.caterpillar": "21dc6aeda5c7",
    "trees.binary": "e88ea1a386ef",
    "trees.broom": "f70b600d8b7c",
    "graphs.connected": "e33dbd0209ea",
    "graphs.dag": "fc01e4c1c591",
    "graphs.bipartite": "e084e3890036",
    "graphs.grid": "4f022c217057",
    "graphs.cycle": "b232a67f0379",
    "graphs.dense": "46337e7f7651",
    "graphs.anti_spfa": "3e26d26ab514",
    "strings.periodic": "d86ecb623e61",
    "strings.fibonacci": "3fc00960de41",
    "strings.thue_morse": "9c25d06087bb",
    "grids.gradient": "e91835013881",
    "grids.spikes": "6e64e9ddba7f",
    "grids.maze": "8f51a36accd6",
    "grids.snake": "de5baf030c49",
    "keys.hash_collisions": "9ee51d508b91",
    "keys.dict_collisions": "922537a76b98",
}


def digest(name):
    rng = Rng(2024)
    made = CALLS[name](rng)
    parts = [made.u, made.v, made.w] if isinstance(made, Graph) else [made]
    plain = [part.tolist() if isinstance(part, np.ndarray) else part for part in parts]
    # The next draw pins how much of the stream the shape has used.
    return hashlib.sha256(repr([plain, rng.integer(0, 10**9)]).encode()).hexdigest()[:12]


def test_every_shape_has_its_golden_vector():
    modules = (arrays, graphs, grids, keys, strings, trees)
    names = [f"{x.__name__.rpartition('.')[2]}.{name}" for x in modules for name in x.__all__]
    assert {name: digest(name) for name in names} == GOLDEN
