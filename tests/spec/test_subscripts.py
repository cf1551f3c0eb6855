"""Subscripts, regular expressions and members of a row, against plain Python."""

import itertools
import json
import random
import re

import pytest

from harness.authoring import Rng
from harness.formats.export.description import checks_source, plain_layout, plain_rules
from harness.model.errors import ConfigError
from harness.portable.constraints import check_rules
from harness.portable.input_table import read_table
from harness.portable.outcome import Invalid
from harness.spec import InvalidInput
from tests.spec.formats import spec_of

ROWS = "t; repeat t:;   n d;   a[n];   b[n]"
GRID = "t; repeat t:;   n d;   g[n][n]"


def near(a, step=1):
    return zip(a, a[step:], strict=False)


def places(a):
    return itertools.product(range(len(a)), repeat=2)


ON_ROWS = {
    "a[i] < a[i+1]": lambda a, b, d: all(x < y for x, y in near(a)),
    "a_{i-2} + d <= a_i": lambda a, b, d: all(x + d <= y for x, y in near(a, 2)),
    "|a[i] - a[i-1]| <= 1": lambda a, b, d: all(abs(x - y) <= 1 for x, y in near(a)),
    "b[i] < a[i+1]": lambda a, b, d: all(x < y for x, y in zip(b, a[1:], strict=False)),
    "not a[i] == a[i+1] or b[i] > 1": lambda a, b, d: all(
        x != y or z > 1 for (x, y), z in zip(near(a), b, strict=False)
    ),
    "a[i] != i": lambda a, b, d: all(x != i for i, x in enumerate(a, 1)),
    "a[2] == 1": lambda a, b, d: a[1:2] in ([], [1]),
    "a[n] > d": lambda a, b, d: not a or a[-1] > d,
    "a[i] == a[n+1-i]": lambda a, b, d: a == a[::-1],
    "a[i] <= a[2*i]": lambda a, b, d: all(x <= y for x, y in zip(a, a[1::2], strict=False)),
    "a[b[i]] <= a[i]": lambda a, b, d: all(
        a[y - 1] <= x for x, y in zip(a, b, strict=True) if 1 <= y <= len(a)
    ),
    "count(a[i] > a[i+1]) == 1": lambda a, b, d: sum(x > y for x, y in near(a)) == 1,
    "distinct(a[i+1] - a[i])": lambda a, b, d: len({y - x for x, y in near(a)}) >= len(a) - 1,
    "i == j or abs(a[i] - a[j]) > d": lambda a, b, d: all(
        i == j or abs(a[i] - a[j]) > d for i, j in places(a)
    ),
    "a[i] + d != b[j]": lambda a, b, d: all(x + d != y for x in a for y in b),
    "d in a": lambda a, b, d: d in a,
    "b not in a": lambda a, b, d: not set(a) & set(b),
}
ON_GRIDS = {
    "g[i][j] == g[j][i]": lambda g, d: all(g[i][j] == g[j][i] for i, j in places(g)),
    "g[i][i] > 0": lambda g, d: all(g[i][i] > 0 for i in range(len(g))),
    "i >= j or g[i][j] > 0": lambda g, d: all(i >= j or g[i][j] > 0 for i, j in places(g)),
    "g[i][j] <= g[i+1][j]": lambda g, d: all(list(x) == sorted(x) for x in zip(*g, strict=True)),
    "g[d][1] != 2": lambda g, d: not 1 <= d <= len(g) or g[d - 1][0] != 2,
}


def verdicts(spec, data):
    """Whether the harness accepts the input, and whether an exported validator does."""
    layout, rules = json.loads(
        json.dumps([plain_layout(spec.layout), plain_rules(spec.layout, spec.rules)])
    )
    exec(checks_source(spec.rules), names := {})
    found = []
    for check in (spec.read, lambda x: check_rules(read_table(layout, x), rules, names["CHECKS"])):
        try:
            check(data)
            found.append(True)
        except (InvalidInput, Invalid):
            found.append(False)
    return found


def text(*rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


@pytest.mark.parametrize("rule", [*ON_ROWS, *ON_GRIDS])
def test_both_validators_agree_with_plain_python(rule):
    spec, chance, seen = spec_of(ROWS if rule in ON_ROWS else GRID, rule), random.Random(1), set()
    for _ in range(60):
        lines, expected = [[chance.randint(1, 2)]], True
        for _ in range(lines[0][0]):
            n, d = chance.randint(0, 4), chance.randint(0, 2)
            rows = [chance.choices(range(4), k=n) for _ in range(2 if rule in ON_ROWS else n)]
            expected &= ON_ROWS[rule](*rows, d) if rule in ON_ROWS else ON_GRIDS[rule](rows, d)
            lines += [[n, d], *rows]
        assert verdicts(spec, text(*lines)) == [expected] * 2, lines
        seen.add(expected)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("i == j or abs(x[i] - x[j]) > 2", lambda p, q: abs(p[0] - q[0]) > 2),
        ("i == j or (x[i]-x[j])^2 + (y[i]-y[j])^2 > 1000", lambda p, q: (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 > 1000),
        ("i == j or not (x[i] * 2 == y[j] / 2)", lambda p, q: p[0] * 4 != q[1]),
    ],
)  # fmt: skip
def test_skipping_distant_pairs_misses_no_fault(rule, holds):
    spec, chance, seen = spec_of("n; repeat n: x y", rule), random.Random(2), set()
    for _ in range(12):
        width = chance.choice([1000, 20_000])
        points = [[chance.randint(-width, width) for _ in "xy"] for _ in range(80)]
        expected = all(holds(p, q) for p, q in itertools.permutations(points, 2))
        assert verdicts(spec, text([80], *points)) == [expected] * 2
        seen.add(expected)
    assert seen == {True, False}


@pytest.mark.parametrize(
    "pattern", ["a*b?", "^(a|bb)+$", "[^a]{2,3}", r"\d?\D*", "(a*)*b", "a|b.|", "(?:ab?){2}1*?"]
)
def test_a_pattern_means_what_it_does_in_python(pattern):
    word, row = (spec_of(x, f's matches "{pattern}"') for x in ("n; s:word", "n; s[n]:char"))
    for length in range(1, 4):
        for letters in map("".join, itertools.product("ab1", repeat=length)):
            data, expected = text([length], [letters]), bool(re.fullmatch(pattern, letters))
            assert verdicts(word, data) + verdicts(row, data) == [expected] * 4, letters


def test_a_pattern_does_not_backtrack_on_a_long_line():
    assert verdicts(spec_of("s:word", 's matches "(a+)+b"'), text(["a" * 10**5])) == [False] * 2


@pytest.mark.parametrize(
    ("description", "rule", "data", "message"),
    [
        ("n; a[n]", "n > 0, a[i] < a[i+1]", "3\n1 4 4\n", "line 2, column 5: a[3] = 4 (with a[2] = 4) breaks 'a[i] < a[i+1]'"),
        ("n; a[n]", "a[n] == 5", "3\n1 4 4\n", "line 2, column 5: a[3] = 4 breaks 'a[n] == 5'"),
        ("g[2][2]", "g[i][j] == g[j][i]", "0 5\n6 0\n", "line 2, column 1: g[2][1] = 6 (with g[1][2] = 5) breaks 'g[i][j] == g[j][i]'"),
        ("a[2]; repeat 2: x k", "k <= a[x]", "3 4\n1 3\n2 5\n", "line 3, column 3: k = 5 (with a[2] = 4) breaks 'k <= a[x]'"),
        ("a[3]", "i == j or a[i] != a[j]", "7 8 7\n", "line 1, column 5: a[3] = 7 (with a[1] = 7) breaks 'i == j or a[i] != a[j]'"),
        ("g[2][2]:char", 'g matches "a."', "ab\nba\n", "line 2, column 1: g = 'ba' breaks 'g matches \"a.\"'"),
        ("s[2]:word; who:word", "who in s", "a b\nc\n", "line 2, column 1: who = 'c' breaks 'who in s'"),
    ],
)  # fmt: skip
def test_a_fault_is_shown_at_its_place(description, rule, data, message):
    with pytest.raises(InvalidInput) as caught:
        spec_of(description, rule).read(data.encode())
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("rule", "hint"),
    [
        ("a[0] == 1", "the first value is a[1]"),
        ("g[i] < g[i+1]", "two subscripts"),
        ("a[i][j] < a[j][i]", "too many subscripts"),
        ('s[1] == "a"', "s[n until end]:char"),
        ("count(a[i] < a[j]) > 1", "only in a whole constraint"),
        ('s matches "(a"', "faulty: missing )"),
        (r's matches "(a)\1"', "no back-reference"),
        ("a in n", "single value"),
    ],
)
def test_a_slip_is_refused_with_a_hint(rule, hint):
    with pytest.raises(ConfigError, match=re.escape(hint)):
        spec_of("n s:word; a[n]; g[n][n]", rule)


def test_a_variable_named_i_is_a_subscript_beside_its_own_line():
    spec = spec_of("a[2]; repeat 1: i k", "1 <= a[i] <= 5; k <= a[i]")
    inputs = (b"1 5\n2 5\n", b"1 5\n1 5\n", b"1 6\n1 1\n")
    assert [verdicts(spec, data) for data in inputs] == [[True] * 2, [False] * 2, [False] * 2]


def test_a_subscript_counts_from_zero_if_its_bounds_say_so():
    spec = spec_of("n; a[n]; x k", "0 <= x < n; k == a[x]")
    inputs = (b"2\n7 8\n0 7\n", b"2\n7 8\n1 8\n", b"2\n7 8\n0 8\n", b"2\n7 8\n1 7\n")
    assert [verdicts(spec, data) for data in inputs] == [[True] * 2] * 2 + [[False] * 2] * 2


SEGMENTS = "i == j or y[i] != y[j] or r[i] < l[j] or r[j] < l[i]"


def are_apart(segments):
    pairs = itertools.combinations(segments, 2)
    return all(p[2] != q[2] or p[1] < q[0] or q[1] < p[0] for p, q in pairs)


def test_segments_are_compared_within_their_row_alone():
    spec, chance, seen = spec_of("n; repeat n: l r y", SEGMENTS), random.Random(3), set()
    for rows in (1, 2, 30, 900) * 6:
        starts = [chance.randint(0, 30_000 // rows) for _ in range(70)]
        segments = [[at, at + 5, chance.randint(1, rows)] for at in starts]
        assert verdicts(spec, text([70], *segments)) == [are_apart(segments)] * 2
        seen.add(are_apart(segments))
    assert seen == {True, False}


def test_many_segments_are_drawn_apart():
    spec = spec_of(
        "n; repeat n: l r y", f"n == 2000; 0 <= l <= r <= 99; 1 <= y <= 5000; {SEGMENTS}"
    )
    lines = spec.write(spec.draw(Rng(1))).splitlines()[1:]
    assert are_apart([[*map(int, line.split())] for line in lines])
