"""Common input formats, each with an independent oracle in plain Python."""

import re
from dataclasses import dataclass
from fractions import Fraction

from harness.model.errors import Place, Written
from harness.spec import Spec


def lines(text, key="constraints"):
    """`;` separates lines."""
    parts = text.replace("; ", "\n").split("\n")
    return [Written(part, Place("p.yaml", number, key)) for number, part in enumerate(parts, 1)]


def spec_of(description, constraints=""):
    return Spec.parse(lines(description, "input"), lines(constraints))


def pins(text):
    return [tuple(pair.split("=", 1)) for pair in text.split()]


class Text:
    def __init__(self, data):
        assert data.endswith(b"\n")
        self.rest = data.decode().split("\n")[-2::-1]

    def line(self):
        return self.rest.pop()

    def ints(self, count=None):
        line = self.line()
        values = [int(token) for token in line.split()]
        assert " ".join(map(str, values)) == line
        assert count is None or len(values) == count
        return values

    def row(self, count, low, high):
        values = self.ints(count)
        assert all(low <= value <= high for value in values)
        return values

    def one(self, low, high):
        return self.row(1, low, high)[0]


@dataclass(frozen=True)
class Format:
    description: str
    constraints: str
    oracle: object
    sample: str
    small: str  # pins that keep draws tiny

    @property
    def spec(self):
        return spec_of(self.description, self.constraints)

    def accepts(self, data):
        try:
            text = Text(data)
            self.oracle(text)
        except (AssertionError, ValueError, IndexError):
            return False
        return not text.rest


FORMATS = {}


def described(description, constraints, sample, small=""):
    def register(oracle):
        FORMATS[oracle.__name__] = Format(description, constraints, oracle, sample, small)

    return register


def is_connected(vertices, edges):
    groups = {vertex: {vertex} for vertex in vertices}
    for u, v in edges:
        small, large = sorted((groups[u], groups[v]), key=len)
        if small is not large:
            large |= small
            groups.update(dict.fromkeys(small, large))
    return len(groups[vertices[0]]) == len(vertices)


@described("n; a[n]", "1 <= n <= 2000; -10^9 <= a <= 10^9", "3\n-5 0 1000000000\n", "n=1..6")
def array(text):
    text.row(text.one(1, 2000), -(10**9), 10**9)


@described("n; p[n]", "1 <= n <= 500; permutation(p)", "3\n2 3 1\n", "n=1..6")
def permutation(text):
    n = text.one(1, 500)
    assert sorted(text.ints()) == list(range(1, n + 1))


@described(
    "n; repeat n: s:word",
    '1 <= n <= 50; len(s) <= 100; s in "a-z"; sum(len(s)) <= 300; distinct(s)',
    "2\nab\nc\n",
    "n=1..4 s=1..3",
)
def strings(text):
    words = [text.line() for _ in range(text.one(1, 50))]
    assert all(re.fullmatch("[a-z]{1,100}", word) for word in words)
    assert len("".join(words)) <= 300 and len(set(words)) == len(words)


@described(
    "n m; g[n][m]:char",
    '2 <= n, m <= 30; g in ".#ST"; count(g == "S") == 1; count(g == "T") == 1',
    "2 3\nS.#\n#.T\n",
    "n=2..4 m=2..4",
)
def maze(text):
    n, m = text.row(2, 2, 30)
    rows = [text.line() for _ in range(n)]
    assert all(len(row) == m for row in rows)
    assert sorted("".join(rows).replace(".", "").replace("#", "")) == ["S", "T"]


@described(
    "n; repeat n-1: u v", "1 <= n <= 300; 1 <= u, v <= n; tree(n, u, v)", "3\n1 2\n3 2\n", "n=1..6"
)
def tree(text):
    n = text.one(1, 300)
    assert is_connected(range(1, n + 1), [text.row(2, 1, n) for _ in range(n - 1)])


@described("n; p[n-1]", "2 <= n <= 300; 0 <= p < n; tree(n, p)", "3\n2 0\n", "n=2..6")
def parents(text):
    n = text.one(2, 300)
    assert is_connected(range(n), enumerate(text.row(n - 1, 0, n - 1), 1))


@described(
    "n m; repeat m: u v w",
    "2 <= n <= 60; n-1 <= m <= n*(n-1)/2; 1 <= u < v <= n; 1 <= w <= 10^9; "
    "connected(n, u, v); simple(u, v)",
    "3 3\n1 2 5\n2 3 7\n1 3 1\n",
    "n=2..5",
)
def weighted_graph(text):
    n, m = text.ints(2)
    assert 2 <= n <= 60
    edges = [text.row(3, 1, 10**9)[:2] for _ in range(m)]
    assert all(u < v <= n for u, v in edges) and len(set(map(tuple, edges))) == m
    assert is_connected(range(1, n + 1), edges)


@described(
    "n q; repeat q:;   one of:;     add = 1 l r x;     ask = 2 l r;     undo = U",
    "1 <= n, q <= 200; 1 <= l <= r <= n; |x| <= 100; count(ask) >= 1",
    "5 3\n1 2 4 -7\nU\n2 1 5\n",
    "n=1..5 q=1..5",
)
def queries(text):
    n, q = text.row(2, 1, 200)
    asked = False
    for _ in range(q):
        if text.rest[-1] == "U":
            text.line()
            continue
        tag, low, high, *rest = text.ints()
        assert 1 <= low <= high <= n and (tag, len(rest)) in ((1, 1), (2, 0))
        assert all(abs(x) <= 100 for x in rest)
        asked |= tag == 2
    assert asked


@described(
    "t; repeat t:;   n k;   a[n]",
    "1 <= t <= 100; 1 <= k <= n <= 1000; 1 <= a <= n; sorted(a); total(n) <= 1000",
    "2\n3 2\n1 1 3\n1 1\n1\n",
    "t=1..3 n=1..4",
)
def multi_test(text):
    total = 0
    for _ in range(text.one(1, 100)):
        n, k = text.row(2, 1, 1000)
        a = text.row(n, 1, n)
        assert k <= n and a == sorted(a)
        total += n
    assert total <= 1000


@described(
    "t; repeat t:;   n m;   repeat m: u v;   g[2][n]",
    "1 <= t <= 20; 1 <= n; 0 <= u, v < n; connected(n, u, v); simple(u, v); "
    "total(m) <= 200; g in (0, 5)",
    "2\n1 0\n0\n5\n2 1\n1 0\n0 0\n5 0\n",
    "t=1..3 n=1..3",
)
def many_graphs(text):
    total = 0
    for _ in range(text.one(1, 20)):
        n, m = text.row(2, 0, 201)
        edges = [text.row(2, 0, n - 1) for _ in range(m)]
        assert len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == m
        assert is_connected(range(n), edges) and set(text.ints(n) + text.ints(n)) <= {0, 5}
        total += m
    assert total <= 200


@described(
    "n r:real; repeat n: x:real y:real",
    "1 <= n <= 50; 0 < r <= 2.5; decimals(r) == 2; -100 <= x, y <= 100; "
    "decimals(x), decimals(y) <= 3; distinct(x, y)",
    "2 0.50\n1.5 -2\n1.50 99.999\n",
    "n=1..4",
)
def decimals(text):
    n, r = text.line().split(" ")
    assert re.fullmatch("[1-9][0-9]?", n) and int(n) <= 50
    assert re.fullmatch(r"\d\.\d\d", r) and 0 < Fraction(r) <= Fraction(5, 2)
    points = set()
    for _ in range(int(n)):
        x, y = text.line().split(" ")
        for token in (x, y):
            assert (
                re.fullmatch(r"-?(0|[1-9]\d*)(\.\d{1,3})?", token) and abs(Fraction(token)) <= 100
            )
            assert Fraction(token) or token[0] != "-"
        points.add((Fraction(x), Fraction(y)))
    assert len(points) == int(n)


@described(
    "n; repeat n: a b",
    "1 <= n <= 50; 1 <= a, b <= 10^18; a*b <= 10^30; sum(a) <= 2*10^19",
    "2\n1000000000000000000 1000000000000\n1 1\n",
    "n=1..4",
)
def huge_values(text):
    pairs = [text.row(2, 1, 10**18) for _ in range(text.one(1, 50))]
    assert all(a * b <= 10**30 for a, b in pairs) and sum(a for a, _ in pairs) <= 2 * 10**19


@described(
    "n; repeat n: k b[k]",
    "0 <= n <= 40; 0 <= k; 1 <= b <= n; distinct(b)",
    "2\n0\n2 2 1\n",
    "n=0..4",
)
def lists(text):
    for _ in range(n := text.one(0, 40)):
        k, *b = text.ints()
        assert k == len(set(b)) == len(b) and all(1 <= x <= n for x in b)


@described(
    "N B R; G[N][N]",
    "1 <= N <= 60; 1 <= B, R <= N; 1 + (R-1)*B <= N; 1 <= G <= 10^6",
    "3 2 2\n1 2 3\n4 5 6\n7 8 1000000\n",
    "N=1..4",
)
def triangle(text):
    n, b, r = text.row(3, 1, 60)
    assert b <= n and 1 + (r - 1) * b <= n
    for _ in range(n):
        text.row(n, 1, 10**6)


@described(
    "n m k; a[n][m]",
    "1 <= n, m <= 100; 0 <= k <= 10^4; 0 <= a <= 100",
    "1 2 0\n0 100\n",
    "n=1..3 m=1..3",
)
def coffee(text):
    n, m, k = text.row(3, 0, 10**4)
    assert 1 <= n <= 100 and 1 <= m <= 100 and k >= 0
    for _ in range(n):
        text.row(m, 0, 100)


@described(
    "W H K; picture[H][W]",
    "1 <= W, H <= 40; 0 <= picture <= 1; 1 <= K < sum(picture); sum(picture) <= 16",
    "3 2 2\n0 1 0\n1 0 1\n",
    "W=1..4 H=1..4",
)
def logo(text):
    w, h, k = text.row(3, 1, 40)
    assert k < sum(sum(text.row(w, 0, 1)) for _ in range(h)) <= 16
