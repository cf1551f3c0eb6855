"""`random shape=...`: the shape is there, the constraints hold, and the bytes never change."""

import hashlib
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from harness.authoring import Rng, strings
from harness.model.errors import ConfigError, Place
from harness.spec.generate.targets import SHAPES
from tests.spec.formats import FORMATS, is_connected, pins, spec_of

ARRAY = "n; a[n]", "1 <= n <= 100; 1 <= a <= 10^9"
TREE = "n; a[n]; repeat n-1: u v", "1 <= n <= 60; 1 <= a <= 10^9; 1 <= u, v <= n; tree(n, u, v)"
EDGES = "n m; repeat m: u v w"
ROADS = EDGES, "1 <= n <= 30; 0 <= m <= 500; 1 <= u, v <= n; 1 <= w <= 10^9; simple(u, v)"
TESTS = "t; repeat t:;   n;   a[n]", "1 <= t <= 50; 1 <= n; total(n) <= 500; 1 <= a <= 10^9"
RANGES = "n; repeat n: l r", "1 <= n <= 99; 1 <= l <= r <= 10^9"
WORDS = "s:word; p:line", '1 <= len(s), len(p) <= 99; s in "x-z"; s != p'

# Descriptions beside those of FORMATS, each with pins that keep it tiny.
OTHERS = {
    "tree_with_values": (*TREE, "n=1..3 a=1..2"),
    "roads": (*ROADS, "n=1..4 m=0..5 w=1..3"),
    "words": (*WORDS, "s=1..2 p=1..2"),
    "multigraph": (
        EDGES,
        "1 <= n <= 20; 0 <= m <= 99; 0 <= u, v <= n-1; 0 <= w <= 10^30",
        "n=1..3",
    ),
    "arcs": (
        "n m; repeat m: w u v",
        "2 <= n <= 20; 1 <= u, v <= n; u != v; distinct(u, v); |w| <= 99",
        "w=1..5 v=1..9 n=3 m=max",
    ),
    "rows_of_ends": (
        "m n; u[m]; v[m]",
        "1 <= n <= 20; m <= 50; 1 <= v < u <= n; connected(n, u, v)",
        "n=1..3",
    ),
    "earlier_parents": ("n; p[n-1]", "1 <= n <= 50; 1 <= p <= index", "n=1..3"),
    "rooted_tests": (
        "t; repeat t:;   n;   p[n]",
        "1 <= t <= 9; 1 <= n; total(n) <= 99; -1 <= p < n; tree(n, p)",
        "n=1..2",
    ),
    "bits": ("t; repeat t:;   n;   s[n]:char", '1 <= t <= 9; 0 <= n <= 50; s in "01"', "n=0..2"),
    "keys": ("n; a[n]", "0 <= n <= 50; |a| <= 10^30; distinct(a)", "n=0..3 a=-2..2"),
    "remainders": ("n; a[n]", "1 <= n <= 50; 0 <= a; a % 7 == 3; sum(a) <= 10^9", "n=1..3"),
    "linked_rows": ("n; a[n]; b[n]", "1 <= n <= 9; 1 <= a < b <= 10^9", "b=2..5"),
}
CASES = {
    name: (form.description, form.constraints, form.small) for name, form in FORMATS.items()
} | OTHERS


def drawn(description, constraints, recipe, seed=0):
    spec = spec_of(description, constraints)
    return spec.read(spec.write(spec.draw(Rng(seed), pins(recipe))))


def digest(name, shapes):
    """Of valid inputs in each of these shapes, tiny and not."""
    description, constraints, small = CASES[name]
    spec, hashed = spec_of(description, constraints), hashlib.sha256()
    assert shapes
    for shape in shapes:
        for seed in range(3):
            data = spec.write(spec.draw(Rng(seed), pins(f"{small if seed else ''} shape={shape}")))
            spec.read(data)
            assert name not in FORMATS or FORMATS[name].accepts(data)
            hashed.update(data)
    return hashed.hexdigest()[:12]


# A released shape never changes its output.
GOLDEN = {
    "array": "34042ac1df78",
    "permutation": "c6e69286f450",
    "strings": "ffc7b89c283a",
    "maze": "4d95cb7a7a5c",
    "tree": "b6e58c800fad",
    "parents": "e8a4d6dfcbb2",
    "weighted_graph": "474c63c948c3",
    "queries": "4ae50788f13e",
    "multi_test": "babcbf40c5da",
    "many_graphs": "ddb8b9d54ad2",
    "decimals": "707d5e9cad10",
    "huge_values": "7dcdaa8ff393",
    "lists": "ff1301bacb59",
    "triangle": "6b310f459593",
    "coffee": "af5ace932582",
    "logo": "c61cbb983106",
    "tree_with_values": "8266bea41e08",
    "roads": "ceae94c8f2ab",
    "words": "90c23d833b9f",
    "multigraph": "efb34390842e",
    "arcs": "9f6aec92f937",
    "rows_of_ends": "c577be40186b",
    "earlier_parents": "08303f339859",
    "rooted_tests": "2efa920c06d4",
    "bits": "8659e94bfa09",
    "keys": "c796f1b56f40",
    "remainders": "7481a23b34be",
    "linked_rows": "7b80c6d7282d",
}
# A shape that comes to fit a description gets a vector of its own, so those above stay as they are.
GOLDEN_APART = {
    "strings": {"partition": "5623ae7dbe58"},
    "weighted_graph": {"cycle": "357256cee9e9"},
    "many_graphs": {"cycle": "456ae24f8198"},
    "roads": {"cycle": "16cbbd8c4469"},
    "multigraph": {"cycle": "30ec989a3a34"},
    "arcs": {"cycle": "c43c585ea781"},
    "rows_of_ends": {"cycle": "0bff1d6e6753"},
}


def further_shapes(name):
    """`rerooted`, and `uniform` where it is no tree's. One vector holds them for all cases."""
    shapes = spec_of(*CASES[name][:2]).shapes
    return [x for x in shapes if x == "rerooted" or (x == "uniform" and "path" not in shapes)]


def test_rerooted_and_uniform_rows_give_valid_and_fixed_bytes():
    digests = "".join(digest(name, further_shapes(name)) for name in GOLDEN if further_shapes(name))
    assert hashlib.sha256(digests.encode()).hexdigest()[:12] == "88fafac0a14f"


@pytest.mark.parametrize("name", CASES)
def test_every_listed_shape_gives_valid_and_fixed_bytes(name):
    apart = GOLDEN_APART.get(name, {})
    shapes = [shape for shape in spec_of(*CASES[name][:2]).shapes if shape not in apart]
    assert digest(name, [x for x in shapes if x not in further_shapes(name)]) == GOLDEN[name]
    assert {shape: digest(name, [shape]) for shape in apart} == apart


def test_those_descriptions_cover_every_shape():
    assert {shape for case in CASES.values() for shape in spec_of(*case[:2]).shapes} == set(SHAPES)


def falls(values):
    return sum(a > b for a, b in pairwise(values))


def degrees(u, v):
    return Counter([*u, *v])


def reaches(u, v):
    """What vertex 1 reaches by edges that each have all their ways in behind them."""
    waiting, found = Counter(v), [1]
    for vertex in found:
        for other in v[u == vertex]:
            waiting[other] -= 1
            found += [other] * (not waiting[other])
    return len(found)


def has_odd_cycle(n, u, v):
    return is_connected(
        range(2, 2 * n + 2),
        [*zip(2 * u, 2 * v + 1, strict=True), *zip(2 * u + 1, 2 * v, strict=True)],
    )


SHOWN = [
    (*ARRAY, "n=max shape=sorted", lambda a, **_: falls(a) == 0 and len(set(a)) > 90),
    (
        *ARRAY,
        "n=max a=5..9 shape=reversed",
        lambda a, **_: falls(-a) == 0 and set(a) == {5, 6, 7, 8, 9},
    ),
    (*ARRAY, "n=max shape=organ_pipe", lambda a, **_: falls(a[:50]) == falls(-a[50:]) == 0),
    (*ARRAY, "n=max shape=sawtooth", lambda a, **_: falls(a) == 9),
    (*ARRAY, "n=max shape=all_equal", lambda a, **_: len(set(a)) == 1),
    (*ARRAY, "n=max shape=few_distinct", lambda a, **_: len(set(a)) == 3 < falls(a)),
    (*ARRAY, "n=max shape=few_distinct+sorted", lambda a, **_: len(set(a)) == 3 and not falls(a)),
    (
        "p[9]",
        "0 <= p < 9; permutation(p)",
        "shape=reversed",
        lambda p: list(p) == [*range(8, -1, -1)],
    ),
    ("a[9]", "1 <= a <= 99; sum(a) <= 500", "shape=partition", lambda a: sum(a) == 500),
    (*TESTS, "t=9 shape=partition", lambda n, **_: sum(n) == 500 and len(set(n)) > 3),
    *(
        (
            "t; repeat t: s:word",
            "total(len(s)) <= 500",
            f"t=9 shape={shape}+all_equal",
            lambda t, s: (
                len("".join(s)) == 500
                and len(set(map(len, s))) > 3
                and all(len(set(x)) == 1 for x in s)
            ),
        )
        for shape in ("partition", "s:partition")
    ),
    (
        *TESTS,
        "t=9 shape=sorted",
        lambda a, **_: not any(map(falls, a)) and falls(np.concatenate(a)),
    ),
    (*RANGES, "n=max shape=r:sorted", lambda r, **_: falls(r) == 0 and len(set(r)) > 90),
    (*RANGES, "n=max r=1..999 shape=sorted", lambda l, r, **_: falls(l) == 0 and max(r) < 1000),  # noqa: E741
    ("a[50]; b[50]", "", "shape=sorted+b:reversed", lambda a, b: falls(a) == falls(-b) == 0),
    ("repeat 50: x y", "distinct(x, y)", "shape=sorted", lambda x, y: falls(x) == 0 < falls(y)),
    ("s[50]:word", "distinct(s)", "shape=reversed", lambda s: falls(s) == 49),
    (
        *TREE,
        "n=max shape=a:sorted+path",
        lambda a, u, v, **_: not falls(a) and max(degrees(u, v).values()) == 2,
    ),
    (*TREE, "n=max shape=path", lambda u, v, **_: degrees(u, v)[1] == 1 and max(abs(u - v)) > 9),
    (
        *TREE,
        "n=max shape=path+ordered",
        lambda u, v, **_: list(u) == list(v - 1) == [*range(1, 60)],
    ),
    (*TREE, "n=max shape=star", lambda u, v, **_: degrees(u, v)[1] == 59),
    (*TREE, "n=max shape=broom", lambda u, v, **_: max(degrees(u, v).values()) == 31),
    (
        "n; p[n-1]",
        "0 <= p < n; tree(n, p)",
        "n=6 shape=binary+ordered",
        lambda n, p: list(p) == [0, 0, 1, 1, 2],
    ),
    ("n; p[n]", "0 <= p <= n; tree(n, p)", "n=4 shape=star", lambda n, p: list(p) == [0, 1, 1, 1]),
    ("n; p[n]", "0 <= p < index", "n=4 shape=path", lambda n, p: list(p) == [0, 1, 2, 3]),
    ("n; p[n]", "-1 <= p < index - 1", "n=4 shape=path", lambda n, p: list(p) == [-1, 0, 1, 2]),
    ("n; p[n-1]", "0 <= p < index", "n=4 shape=path", lambda n, p: list(p) == [0, 1, 2]),
    ("n; repeat n-1: p", "1 <= p <= index", "n=4 shape=star", lambda n, p: list(p) == [1, 1, 1]),
    (
        "t; repeat t:;   n;   repeat n-1: u v",
        "0 <= u < v < n; tree(n, u, v)",
        "t=700 n=2..9 shape=star",
        lambda n, u, v, **_: [degrees(*ends)[0] + 1 for ends in zip(u, v, strict=True)] == list(n),
    ),
    (*ROADS, "n=max shape=path", lambda m, u, v, **_: m == 29 and max(degrees(u, v).values()) == 2),
    (
        *ROADS,
        "n=max m=29 shape=connected",
        lambda u, v, **_: is_connected(range(1, 31), zip(u, v, strict=True)),
    ),
    (*ROADS, "n=max m=99 shape=dag", lambda u, v, **_: reaches(u, v) == 30 and (u > v).any()),
    (
        *ROADS,
        "n=max m=max shape=bipartite",
        lambda n, m, u, v, w: m == 225 and not has_odd_cycle(n, u, v),
    ),
    (*ROADS, "n=max shape=cycle", lambda m, u, v, **_: (m, {*degrees(u, v).values()}) == (30, {2})),
    (*ROADS, "n=max shape=dense", lambda n, m, u, v, w: m == 435 and has_odd_cycle(n, u, v)),
    (
        *ROADS,
        "n=25 shape=grid",
        lambda u, v, **_: Counter(degrees(u, v).values()) == {2: 4, 3: 12, 4: 9},
    ),
    (*WORDS, "s=8 shape=s:fibonacci", lambda s, p: s == "xyxxyxyx"),
    (*WORDS, "s=8:yz p=8:01 shape=thue_morse", lambda s, p: (s, p) == ("yzzyzyyz", "01101001")),
    (
        *WORDS,
        "s=max shape=periodic",
        lambda s, p: len(set(s)) > 1 and any(s[i:] == s[:-i] for i in range(2, 10)),
    ),
    ("s[21]:char", "", "shape=fibonacci", lambda s: "".join(s) == strings.fibonacci(21)),
    (
        "g[9][7]",
        "0 <= g <= 10^6",
        "shape=gradient",
        lambda g: all(len(set(np.diff(g, axis=x).ravel() > 0)) == 1 for x in (0, 1)),
    ),
    ("g[9][9]", "1 <= g <= 50", "shape=spikes", lambda g: (g == 1).sum() >= 72 and g.max() == 50),
    ("g[3][3]:char", 'g in "#."', "shape=snake", lambda g: "".join(g.ravel()) == "...##...."),
    (
        FORMATS["maze"].description,
        FORMATS["maze"].constraints,
        "n=9 m=9 shape=maze",
        lambda g, **_: {g[0, 0], g[8, 8]} == {"S", "T"} and (g == "#").sum() == 32,
    ),
]


@pytest.mark.parametrize(
    ("description", "constraints", "recipe", "holds"), SHOWN, ids=[case[2] for case in SHOWN]
)
def test_the_shape_shows(description, constraints, recipe, holds):
    for seed in range(3):
        assert holds(**drawn(description, constraints, recipe, seed))


def test_tests_of_one_size_get_different_trees():
    rows = drawn("repeat 30:;   p[9]", "1 <= p <= index", "shape=uniform")["p"]
    assert len(set(map(tuple, rows))) > 20


@pytest.mark.parametrize(
    ("case", "recipe", "words"),
    [
        (ARRAY, "shape=path", "'path' does not fit this input; those that do: sorted, reversed,"),
        (ARRAY, "shape=sortd", "there is no shape 'sortd'; those that fit this input: sorted,"),
        (ARRAY, "shape=sorted+", "there is no shape ''"),
        (ARRAY, "shape=A:sorted", "did you mean 'a'"),
        (ARRAY, "shape=n:sorted", "does not fit 'n'; those that do: none"),
        (ARRAY, "shape=sorted+reversed", "both apply to 'a'"),
        (ARRAY, "shape=sorted shape=sorted", "twice"),
        (TREE, "shape=a:path", "does not fit 'a'"),
        (TREE, "shape=dense", "does not fit this input"),
        (ROADS, "shape=anti_spfa+w:sorted", "both apply to 'w'"),
        (("a[9]", "distinct(a)"), "shape=all_equal", "does not fit"),
        (("a[9]", "0 <= a <= 9"), "shape=hash_collisions", "does not fit"),
        (("n; repeat n: l r", "1 <= l <= r <= n"), "shape=path", "does not fit"),
    ],
)
def test_shapes_that_do_not_fit(case, recipe, words):
    place = Place("p.yaml", 7)
    with pytest.raises(ConfigError) as caught:
        spec_of(*case).check_pins(pins(recipe), place)
    assert words in caught.value.message and caught.value.place == place


@pytest.mark.parametrize("recipe", ["n=4 m=5 shape=bipartite", "n=9 m=5 shape=connected"])
def test_sizes_that_a_shape_cannot_have(recipe):
    with pytest.raises(ConfigError, match=f"'{recipe.split()[-1]}'"):
        drawn(*ROADS, recipe)


def test_listing_and_checking_shapes_needs_no_numpy():
    script = (
        "import sys; from harness.model.errors import Place, Written; from harness.spec import Spec\n"
        "spec = Spec.parse([Written('a[9]', Place())], [])\n"
        "spec.check_pins([('shape', spec.shapes[0])], Place()); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize(("shape", "usual"), [("path", 1), ("star", 59)])
def test_rerooted_keeps_the_tree_and_moves_the_first_vertex(shape, usual):
    spec, first_degrees = spec_of(*TREE), set()
    for seed in range(5):
        rooted, moved = (
            spec.draw(Rng(seed), pins(f"n=60 shape={key}")) for key in (shape, f"{shape}+rerooted")
        )
        before, after = (degrees(one["u"], one["v"]) for one in (rooted, moved))
        assert (before[1], sorted(before.values())) == (usual, sorted(after.values()))
        first_degrees.add(after[1])
    assert first_degrees - {usual}


def test_a_rerooted_path_of_parents_has_two_branches():
    spec = spec_of("n; p[n-1]", "1 <= n <= 50; 1 <= p <= index")
    children = Counter(spec.draw(Rng(1), pins("n=50 shape=path+rerooted"))["p"].tolist())
    assert (children.pop(1), set(children.values())) == (2, {1})


def test_a_uniform_row_spreads_over_its_range_with_every_seed():
    for seed in range(30):
        a = spec_of(*ARRAY).draw(Rng(seed), pins("n=100 shape=uniform"))["a"]
        assert len(set(a)) == 100
        assert 3 * 10**8 < np.median(a) < 7 * 10**8
