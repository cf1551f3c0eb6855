"""Graphs, polygons, primes and the like are checked, drawn, shrunk and exported alike."""

import hashlib
import itertools
import math
import random
from collections import Counter

import pytest
from msgspec.structs import replace

from harness.authoring import Rng
from harness.model.errors import ConfigError, Place
from harness.problem.definition import Recipe
from harness.problem.recipes import auto_recipes
from harness.shrink import shrink
from harness.slowest.candidates import Move
from harness.slowest.edits import edited
from harness.slowest.moves import FILLS, ORDERS
from harness.spec import InvalidInput
from harness.spec.auto.draw import draw_input
from harness.spec.generate.draw import draw_table
from harness.spec.predicates import PREDICATES
from tests.formats.export.test_validator import exported, values_here, values_there
from tests.spec.formats import pins, spec_of

GRAPH, TREE = "n m; repeat m: u v", "n; repeat n-1: u v"
ROUTE, POINTS, ROW = "n m s t; repeat m: u v", "n; repeat n: x y", "n; a[n]"
QUERIES = "q; repeat q:;   one of:;     add = 1 x;     take = 2 y;     ask = 3"
CASES = "T; repeat T:;   n m;   repeat m: u v"
EDGES = "1 <= n <= 10^5; 0 <= m <= 2e5; 1 <= u, v <= n; "
PLANE = "3 <= n <= 10^5; |x|, |y| <= 10^9; "
VALUES = "1 <= n <= 10^5; 1 <= a <= 10^9; "
SET = "1 <= q <= 2e5; 1 <= x, y <= 10^9; present(y, x)"

# A description, its constraints, a valid input, an invalid one, and the keys of a full-sized one.
PROMISES = {
    "dag": (GRAPH, EDGES + "dag(n, u, v)", "3 3|3 1|1 2|3 1", "3 3|1 2|2 3|3 1", "n=max m=max"),
    "connected dag": (GRAPH, EDGES + "connected(n, u, v); simple(u, v); dag(n, u, v)",
                      "3 2|3 1|2 1", "3 1|1 2", "n=max m=max"),
    "complete dag": (GRAPH, EDGES + "distinct(u, v); dag(n, u, v)", "2 1|2 1", "2 2|1 2|2 1",
                     "n=600 m=max"),
    "dags": (CASES, EDGES + "1 <= T <= 10^4; total(n) <= 10^5; total(m) <= 2e5; dag(n, u, v)",
             "2|1 0|2 1|2 1", "2|1 0|2 1|2 2", "T=max"),
    "from zero": (GRAPH, "1 <= n <= 999; 0 <= m <= 999; 0 <= u, v < n; forest(n, u, v)",
                  "2 1|0 1", "2 2|0 1|1 0", "n=max m=max"),
    "forest": (GRAPH, EDGES + "forest(n, u, v)", "4 2|1 2|4 3", "2 1|1 1", "n=max m=max"),
    "path": (TREE, "1 <= n <= 10^5; path(n, u, v)", "3|3 1|2 1", "4|1 2|1 3|1 4", "n=max"),
    "bipartite": (GRAPH, EDGES + "bipartite(n, u, v); simple(u, v); connected(n, u, v)",
                  "3 2|1 2|3 2", "3 3|1 2|2 3|1 3", "n=max m=max"),
    "dense bipartite": (GRAPH, EDGES + "bipartite(n, u, v); simple(u, v); u < v", "2 1|1 2",
                        "3 3|1 2|2 3|1 3", "n=501 m=max"),
    "two sides": ("n k m; repeat m: u v", "1 <= n, k <= 10^5; 1 <= m <= 10^5; 1 <= u <= n; "
                  "n < v <= n + k; bipartite(n + k, u, v); simple(u, v)", "1 1 1|1 2",
                  "1 2 2|1 2|1 2", "n=max k=max m=max"),
    "sorted dag": (GRAPH, EDGES + "dag(n, u, v); sorted(u)", "3 2|1 2|3 1", "2 2|1 2|2 1",
                   "n=9999 m=20000"),
    "binary tree": (TREE, "1 <= n <= 10^5; tree(n, u, v); degree(u, v) <= 3", "4|1 2|1 3|1 4",
                    "5|1 2|1 3|1 4|1 5", "n=max"),
    "cubic": (GRAPH, EDGES + "simple(u, v); degree(u, v) <= 3", "2 1|1 2", "5 4|1 2|1 3|1 4|1 5",
              "n=max m=max"),
    "degree k": ("n m k; repeat m: u v", EDGES + "1 <= k <= 9; u != v; degree(u, v) <= k",
                 "2 2 2|1 2|2 1", "2 2 1|1 2|2 1", "n=max m=max"),
    "reaches": (ROUTE, EDGES + "s != t; reaches(n, u, v, s, t)", "3 2 3 2|1 2|3 1",
                "3 2 3 2|2 1|3 1", "n=max m=max"),
    "first to last": (GRAPH, EDGES + "u < v; distinct(u, v); reaches(n, u, v, 1, n)", "3 1|1 3",
                      "3 1|1 2", "n=max m=max"),
    "route in a dag": (ROUTE, EDGES + "dag(n, u, v); simple(u, v); reaches(n, u, v, s, t)",
                       "2 1 2 1|2 1", "2 1 1 2|2 1", "n=max m=max"),
    "convex": (POINTS, PLANE + "convex(x, y)", "3|0 0|0 2|2 0", "4|0 0|1 0|2 0|0 2", "n=max"),
    "cramped convex": (POINTS, "3 <= n <= 10^5; 0 <= x, y <= 100; convex(x, y)", "3|0 0|2 0|0 2",
                       "5|0 4|8 4|1 0|4 7|7 0", "n=max"),
    "real convex": ("n; repeat n: x:real y:real", "3 <= n <= 999; |x|, |y| <= 9; convex(x, y)",
                    "3|0 0|0.5 0|0 0.25", "3|0 0|0.5 0.25|1 0.5", "n=max"),
    "polygon": (POINTS, PLANE + "polygon(x, y)", "4|0 0|1 0|2 0|0 2", "4|0 0|2 2|2 0|0 2", "n=max"),
    "general": (POINTS, PLANE + "general(x, y)", "4|0 0|2 2|2 0|0 2", "4|0 0|5 1|1 1|2 2", "n=max"),
    "general polygon": (POINTS, "3 <= n <= 999; |x|, |y| <= 10^4; general(x, y); polygon(x, y)",
                        "3|0 0|2 0|0 2", "4|0 0|1 0|2 0|0 2", "n=max"),
    "prime": ("p", "1 <= p <= 10^18; prime(p)", "1000000007", "3215031751", "p=max"),
    "distinct primes": (ROW, VALUES + "prime(a); distinct(a)", "2|7 2", "2|7 1", "n=max"),
    "all primes": (ROW, "1 <= n <= 10^5; 1 <= a <= 10^4; prime(a); distinct(a); sorted(a)",
                   "2|2 7", "2|2 9", "n=max"),
    "prime size": (ROW, VALUES + "prime(n)", "2|1 1", "1|1", "n=max"),
    "coprime": ("n; repeat n: a b", VALUES + "1 <= b <= 10^9; gcd(a, b) == 1", "1|9 4", "1|9 6",
                "n=max"),
    "common divisor": ("n g; a[n]", VALUES + "2 <= g <= 999; gcd(a) == g", "2 3|6 9", "2 3|6 12",
                       "n=max"),
    "few kinds": (ROW, VALUES + "kinds(a) <= 2", "3|7 1 7", "3|7 1 8", "n=max"),
    "k kinds": ("n k; a[n]", VALUES + "1 <= k <= n; kinds(a) == k", "3 2|7 1 7", "3 2|7 7 7",
                "n=max k=max/2"),
    "kinds of letter": ("n; c[n]:char", '1 <= n <= 10^5; c in "a-z"; kinds(c) <= 2', "3|aba",
                        "3|abc", "n=max"),
    "brackets": ("n; s:word", '1 <= n <= 10^5; len(s) == n; s in "()[]"; brackets(s)', "4|([])",
                 "4|([)]", "n=max"),
    "row of brackets": ("n; s[n]:char", '1 <= n <= 99999; s in "()"; brackets(s)', "2|()", "2|)(",
                        "n=max"),
    "present": (QUERIES, SET, "3|1 5|3|2 5", "3|1 5|2 5|2 5", "q=max"),
    "present once": (QUERIES, SET + "; distinct(x)", "2|1 5|2 5", "2|2 5|1 5", "q=max take=max"),
    "present if": ("q; repeat q:;   k;   if k == 1:;     x;   if k == 2:;     y", SET + "; 1 <= k <= 3",
                   "2|1|5|2|5", "2|1|5|2|6", "q=max"),
    "present words": ("q; repeat q:;   one of:;     take = 2 y:word;     add = 1 x:word",
                      "1 <= q <= 10^4; 1 <= len(x), len(y) <= 9; present(y, x)", "2|1 ab|2 ab",
                      "2|1 ab|2 a", "q=max"),
}  # fmt: skip
FIRST_PROMISES = list(PROMISES)
CYCLES, WORDS = "n; repeat n: u v", "n k; repeat n: s:word"
PROMISES |= {
    "cliques": (GRAPH, EDGES + "cliques(n, u, v)", "6 4|1 2|4 5|3 1|2 3", "3 2|1 2|2 3",
                "n=max m=max"),
    "small cliques": (GRAPH, EDGES + "u < v; cliques(n, u, v); degree(u, v) <= 4", "4 2|1 2|3 4",
                      "3 3|1 2|1 2|2 3", "n=max m=max"),
    "unicyclic": (CYCLES, "2 <= n <= 10^5; u != v; unicyclic(n, u, v)", "4|1 2|2 1|3 4|4 3",
                  "4|1 2|2 1|1 2|4 3", "n=max"),
    "simple unicyclic": (GRAPH, EDGES + "simple(u, v); unicyclic(n, u, v)", "4 4|1 2|2 3|3 1|4 1",
                         "4 3|1 2|2 3|3 1", "n=max"),
    "one more edge": (CYCLES, "1 <= n <= 10^5; unicyclic(n, u, v); connected(n, u, v)",
                      "2|1 1|2 1", "2|1 1|2 2", "n=max"),
    "occurrences": (WORDS, '1 <= n <= 999; 0 <= k <= 40; 1 <= len(s) <= 99; s in "ab"; '
                    'occurrences(s, "aba") == k', "1 2|ababa", "1 2|abaa", "n=max k=max"),
    "as many parts": ("n; repeat n: s:line", '1 <= n <= 100; s matches "[a-z]{1,3}(, [a-z]{1,3})*"; '
                      'len(s) <= 300; occurrences(s, ",") == occurrences(s[1], ",")', "2|a, b|cd, e",
                      "2|a, b|c", "n=max s=200..max"),
    "named edges": ("n m; s[n]:word; repeat m: u:word v:word", "1 <= n <= 400; 0 <= m <= n*(n-1)/2; "
                    "1 <= len(s) <= 5; distinct(s); u in s; v in s; simple(u, v)", "2 1|a b|b a",
                    "3 2|a b c|a b|b a", "n=max m=max"),
    "lettered edges": ("m; repeat m: u:char v:char", "1 <= m <= 30; simple(u, v)", "2|a b|a c",
                       "1|a a", "m=max"),
    "in some range": ("n q; repeat n: l r; x[q]", "1 <= n, q <= 2e4; 1 <= l <= r <= 10^9; "
                      "r - l <= 9; 1 <= x <= 10^9; any(l[j] <= x <= r[j])", "2 2|1 2|5 6|6 1",
                      "2 2|1 2|5 6|6 3", "n=max q=max"),
    "in some circle": ("T; repeat T:;   n q;   repeat q: a:real b:real;   repeat n: x y r",
                       "1 <= T <= 9; 1 <= n, q <= 999; |a|, |b|, |x|, |y| <= 10^6; 1 <= r <= 99; "
                       "any((a - x[j])^2 + (b - y[j])^2 < r[j]^2)", "1|1 1|0.5 0|0 0 1",
                       "2|1 1|0 0|0 0 1|1 1|0 0|1 0 1", "n=max q=max"),
    "near some value": ("n k; a[n]", VALUES + "1 <= k <= 10^9; any(abs(a[j] - k) == 1)", "2 4|9 5",
                        "2 4|9 4", "n=max"),
}  # fmt: skip
each_promise = pytest.mark.parametrize("key", PROMISES)


def spec_for(key):
    return spec_of(*PROMISES[key][:2])


def as_input(text):
    return text.replace("|", "\n").encode() + b"\n"


def small_keys(spec, most):
    sizes = [name for name in ("T", "n", "q") if name in spec.names]
    return pins(" ".join(f"{name}=1..{most}" for name in sizes) + " m=0..30" * ("m" in spec.names))


@each_promise
def test_it_is_checked_and_drawn_here_and_in_an_export(key):
    spec, (valid, invalid) = spec_for(key), map(as_input, PROMISES[key][2:4])
    there = exported(spec)
    with pytest.raises(InvalidInput, match="breaks"):
        spec.read(invalid)
    assert values_there(there, invalid) is None
    drawn = {spec.draw_input(Rng(seed), small_keys(spec, 12)) for seed in range(20)}
    assert len(drawn) >= 8
    for data in (valid, *drawn):
        assert values_there(there, data) == values_here(spec, data) is not None


@pytest.mark.slow
@each_promise
def test_the_largest_is_built(key):
    spec, keys = spec_for(key), pins(PROMISES[key][4])
    values = spec.read(spec.draw_input(Rng(1), keys))
    expected = {"all primes": 1229, "prime size": 99991, "row of brackets": 99998}
    assert key not in expected or values["n"] == expected[key]
    assert key != "cubic" or values["m"] == 150_000


@pytest.mark.slow
@each_promise
def test_each_shape_that_is_offered_can_be_drawn(key):
    spec = spec_for(key)
    for shape in spec.shapes:
        keys = [(name, "T" if name == "T" else "40") for name in ("n", "q") if name in spec.names]
        keys = [("n", "41")] if key == "prime size" else keys + [("T", "3")] * (key == "dags")
        assert spec.read(spec.draw_input(Rng(2), [*keys, ("shape", shape)]))


@pytest.mark.slow
@each_promise
def test_it_is_shrunk_and_edited_within_its_constraints(key):
    spec = spec_for(key)
    data = max((spec.draw_input(Rng(seed), small_keys(spec, 24)) for seed in range(9)), key=len)
    least = min(8, len(data.split()))

    def still_fails(candidate):
        assert spec.read(candidate)
        return len(candidate.split()) >= least

    smallest = shrink(spec, data, still_fails)
    assert len(smallest.split()) <= least + 3 and len(smallest) <= 12 * least
    names = [x.name for x in spec.layout.variables.values() if x.level and x.kind != "flag"]
    for kind, name in itertools.product([*FILLS, *ORDERS], set(names) - spec.layout.sizes):
        assert spec.read(edited(spec, data, (Move(kind, name),))[0])


@pytest.mark.slow
@each_promise
def test_auto_draws_each_of_its_tests(key):
    sizes = [f"{name} <= 60" for name in ("T", "n", "m", "q") if name in spec_for(key).names]
    spec = spec_of(PROMISES[key][0], "; ".join([PROMISES[key][1], *sizes]))
    recipes = list(auto_recipes(Recipe("auto"), 16, spec, Place()))
    tests = {draw_input(spec, recipe.arguments, Rng(3), 0, Place()) for recipe in recipes}
    assert len(tests) >= 4 and all(map(spec.read, tests))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (FIRST_PROMISES, "196cb4da61a410af"),
        (list(PROMISES)[len(FIRST_PROMISES) :], "de976ec57bbedd11"),
    ],
)
def test_the_bytes_are_fixed(keys, expected):
    digest = hashlib.sha256()
    for spec, seed in itertools.product(map(spec_for, keys), range(3)):
        digest.update(spec.draw_input(Rng(seed), small_keys(spec, 30)))
    assert digest.hexdigest()[:16] == expected


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def is_simple_polygon(points):
    def lies_on(p, a, b):
        return not turn(a, b, p) and min(a, b) <= p <= max(a, b)

    sides = list(zip(points, points[1:] + points[:1], strict=True))
    return (
        len(set(points)) == len(points) >= 3
        and not any(lies_on(p, *side) for side in sides for p in points if p not in side)
        and not any(
            turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
            for (a, b), (c, d) in itertools.combinations(sides, 2)
        )
    )


def is_convex(points):
    turns = [turn(*three) for three in itertools.combinations(points, 3)]
    return bool(turns) and (min(turns) > 0 or max(turns) < 0)


def is_general(points):
    threes = itertools.combinations(points, 3)
    return len(set(points)) == len(points) and all(turn(*three) for three in threes)


@pytest.mark.parametrize(
    ("key", "definition"),
    [("convex", is_convex), ("polygon", is_simple_polygon), ("general", is_general)],
)
def test_points_are_checked_as_defined(key, definition):
    chance, seen = random.Random(key), Counter()
    for _ in range(4000):
        side = chance.choice([2, 3, 4, 6])
        points = [tuple(chance.choices(range(side + 1), k=2)) for _ in range(chance.randint(0, 6))]
        expected = definition(points)
        assert PREDICATES[key].check([x for x, _ in points], [y for _, y in points]) == expected
        seen[expected] += len(points) > 3
    assert min(seen[True], seen[False]) > 20


def closure(n, edges):
    reached = set(edges)
    for via, a, b in itertools.product(range(1, n + 1), repeat=3):
        if (a, via) in reached and (via, b) in reached:
            reached.add((a, b))
    return reached


def is_forest(n, edges):
    others = (edges[:at] + edges[at + 1 :] for at in range(len(edges)))
    return all(
        a != b and (a, b) not in closure(n, rest + [edge[::-1] for edge in rest])
        for (a, b), rest in zip(edges, others, strict=True)
    )


GRAPH_DEFINITIONS = {
    "dag": lambda n, edges: all(a != b for a, b in closure(n, edges)),
    "forest": is_forest,
    "cliques": lambda n, edges: (
        sorted(both := edges + [edge[::-1] for edge in edges])
        == sorted((a, b) for a, b in closure(n, both) if a != b)
    ),
    "unicyclic": lambda n, edges: any(
        sorted(owners) == [*range(1, n + 1)] for owners in itertools.product(*edges)
    ),
    "reaches": lambda n, edges: n == 1 or (1, n) in closure(n, edges),
    "bipartite": lambda n, edges: any(
        all((sides >> a ^ sides >> b) & 1 for a, b in edges) for sides in range(2 << n)
    ),
    "path": lambda n, edges: any(
        sorted(map(sorted, itertools.pairwise(order))) == sorted(map(sorted, edges))
        for order in itertools.permutations(range(1, n + 1))
    ),
}


@pytest.mark.parametrize("key", GRAPH_DEFINITIONS)
def test_graphs_are_checked_as_defined(key):
    chance, seen = random.Random(key), Counter()
    for _ in range(3000):
        n = chance.randint(1, 5)
        u, v = (chance.choices(range(1, n + 1), k=m) for m in [n - chance.choice([0, 1, 1])] * 2)
        expected, ends = GRAPH_DEFINITIONS[key](n, list(zip(u, v, strict=True))), (1, n)
        assert PREDICATES[key].check(n, u, v, *ends * (key == "reaches"), first=1) == expected
        seen[expected] += n > 2
    assert min(seen[True], seen[False]) > 20


def test_cliques_are_found_for_every_number_of_edges_that_some_have():
    spec, possible = spec_for("cliques"), [{0}]
    for n in range(1, 13):
        possible.append({m + k * (k - 1) // 2 for k in range(1, n + 1) for m in possible[n - k]})
    for m in possible[12]:
        assert spec.read(spec.draw_input(Rng(m), pins(f"n=12 m={m}")))
    with pytest.raises(ConfigError, match="exactly one edge between"):
        spec.draw_input(Rng(0), pins("n=12 m=65"))


def test_lines_that_fail_a_product_are_drawn_nearer_to_zero():
    spec = spec_of(
        "n; repeat n: x a b c",
        "n == 50; 1 <= x <= 999; |a|, |b|, |c| <= 10^7; 0 <= a*x^2 + b*x + c <= 99; "
        "0 <= a*b + c <= 10^4",
    )
    table = draw_table(spec.plan(), Rng(0), most_work=10**5)
    assert len(set(table.columns["c"].tolist())) > 20


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        ("any(a == k)", "needs the subscript j"),
        ("any(a[j] == 5)", "a value without j"),
        ("k == 1 or any(a[j] == k)", "a whole constraint"),
        ('occurrences(c, "x") == 1', "for characters, count"),
    ],
)
def test_a_misplaced_search_is_refused(constraint, message):
    with pytest.raises(ConfigError, match=message):
        spec_of("n k; a[n]; c[n]:char", constraint)


@pytest.mark.parametrize("most", [1, 50])
def test_a_long_row_has_some_of_the_exceptions_that_it_may_have(most):
    spec = spec_of(ROW, f"n == 500; 1 <= a <= 10^9; count(a[i] > a[i+1]) <= {most}")
    a = draw_table(spec.plan(), Rng(0), most_work=10**5).columns["a"]
    assert most / 10 < (a[:-1] > a[1:]).sum() <= most


def test_many_circles_are_made_small_enough_to_lie_apart():
    spec = spec_of(
        "n; repeat n: x y r",
        "n == 1100; |x|, |y| <= 10^6; 1 <= r <= 10^6; "
        "i == j or (x[i] - x[j])^2 + (y[i] - y[j])^2 > (r[i] + r[j])^2",
    )
    table = draw_table(replace(spec.plan(), is_plain=True), Rng(0), most_work=10**5)
    assert 10**4 < table.columns["r"].max() < 10**5


def test_a_value_with_no_witness_is_named():
    with pytest.raises(InvalidInput, match=r"line 4, column 3: x\[2\] = 3 breaks 'any"):
        spec_for("in some range").read(as_input(PROMISES["in some range"][3]))


def test_primes_are_checked_as_defined():
    is_prime = PREDICATES["prime"].check
    for number in range(-5, 6000):
        expected = number > 1 and all(number % d for d in range(2, math.isqrt(number) + 1))
        assert is_prime(number) == expected
    assert all(map(is_prime, (2**31 - 1, 2**61 - 1, 10**18 + 9, 2**89 - 1)))
    assert not any(map(is_prime, (4759123141, 3825123056546413051, 318665857834031151167461)))


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("few kinds", r"kinds\(a\) = 3 breaks 'kinds\(a\) <= 2'"),
        ("coprime", r"gcd\(a, b\) = 3 \(with b = 6, a = 9\) breaks"),
        ("present", r"line 4, column 3: y = 5 breaks 'present\(y, x\)': no earlier line added it"),
        ("convex", r"line 3, column 1: x = 1 \(with y = 0\) breaks .*: this corner is straight"),
        ("cramped convex", "the sides do not go round just once"),
        ("dag", "it is not true that the edges from u to v make no cycle"),
    ],
)
def test_a_fault_is_explained(key, message):
    with pytest.raises(InvalidInput, match=message):
        spec_for(key).read(as_input(PROMISES[key][3]))


@pytest.mark.parametrize(
    ("description", "constraints", "message"),
    [
        (ROW, "kinds(a)", "expected a condition"),
        (ROW, "prime(a) <= 3", "expected a number"),
        (ROW, "present(a, a)", "two different variables of one block"),
        (ROW, "brackets(a)", "'a' is not text"),
        ("n; g[n][n]:char", "brackets(g)", "not a grid"),
        ("x:real", "prime(x)", "needs integers"),
        ("p", "24 <= p <= 28; prime(p)", "no input satisfies"),
        (GRAPH, "1 <= n <= 5; m >= 5; forest(n, u, v)", "no input satisfies"),
        (POINTS, "n <= 2; convex(x, y)", "no input satisfies"),
    ],
)
def test_a_slip_is_refused(description, constraints, message):
    with pytest.raises(ConfigError, match=message):
        spec_of(description, constraints)
