"""Sentinels, `if`, forms of several lines, fixed tokens and sizes from a row, in every tool."""

import random
import zlib
from typing import NamedTuple

import pytest

from harness.authoring import Rng
from harness.model.errors import ConfigError, Place
from harness.slowest.candidates import Leaders
from harness.slowest.edits import edited
from harness.slowest.proposals import Proposer
from harness.spec import InvalidInput
from harness.spec.auto import ideas
from harness.spec.auto.draw import draw_input
from harness.stress.scaling import InputSize, Spread, random_for
from tests.formats.export.test_validator import damaged, hold_agreement
from tests.shrink.contract import shrunk
from tests.slowest.test_edits import entry
from tests.spec.formats import pins, spec_of
from tests.support import slow_except


class Case(NamedTuple):
    """`|` ends each line of an input but the last."""

    description: str
    constraints: str
    sample: str
    smallest: str

    @property
    def spec(self):
        return spec_of(self.description, self.constraints)


def data_of(text):
    return (text.replace("|", "\n") + "\n").encode()


CASES = {
    "sentinel": Case('repeat until "0 0":;   n m', "0 <= n, m <= 2; passes <= 9", "1 2|0 1|0 0", "0 0"),
    "cases": Case('repeat t until "0":;   n;   a[n]', "1 <= t <= 5; 0 <= n <= 6; 0 <= a <= 2", "1|0|2|1 0|0", "1|0|0"),
    "inner sentinel": Case('t; repeat t:;   repeat k until "-1": x;   s:word', "1 <= t <= 4; k <= 4; -1 <= x <= 2; len(s) <= 3", "2|-1|a|1|0|-1|bc", "1|-1|a"),
    "word sentinel": Case('repeat until "a": s:word', 'passes <= 9; s in "ab"; len(s) <= 2', "b|aa|a", "a"),
    "row sentinel": Case('repeat until "1 0": a[2]', "passes <= 6; 0 <= a <= 1", "0 1|1 1|1 0", "1 0"),
    "blank sentinel": Case('repeat until "": s:line; repeat until end: q', "passes <= 4; passes2 <= 4; len(s) <= 2; 1 <= q <= 3", "a||1|2", ""),
    "end": Case("repeat t until end:;   n;   repeat n: u v", "1 <= t <= 4; 0 <= n <= 4; 1 <= u < v <= n", "2|1 2|1 2|0", "0"),
    "if": Case("n kind; if kind == 2:;   w[n]", "1 <= n <= 9; kind in (1, 2); 0 <= w <= 4; distinct(w)", "2 2|1 0", "1 1"),
    "if in a block": Case("q; repeat q:;   k;   if k == 1: x;   if k == 2: y z:real;   if index > 2: c:char", "1 <= q <= 9; 1 <= k <= 3; 1 <= x, y <= q; 0 <= z <= y; sum(x) <= 6", "3|1|3|2|1 0.5|3|a", "1|3"),
    "if on text": Case('q; repeat q:;   s:word c:char;   if s == "push": x;   if c == "+": b[2]', '1 <= q <= 6; len(s) <= 4; c in "+-"; 1 <= x, b <= 5', "2|push +|3|1 2|pop -", "1|a -"),
    "graph in an if": Case("k; if k > 0:;   n;   repeat n-1: u v;   if n % 2 == 0: g[n][k]:char; z", "0 <= k <= 2; 1 <= n <= 6; tree(n, u, v); 0 <= z <= 5", "1|2|1 2|a|b|0", "0|0"),
    "subscripts in an if": Case("n k; if k == 2: w[n]", "1 <= n <= 4; 1 <= k <= 2; 0 <= w <= 99; w[i] < w[i+1]", "2 2|1 5", "1 1"),
    "long forms": Case("q; repeat q:;   one of:;     add = 1 k;       b[k];     ask = 2 m;       repeat m: l r;     undo = 3", "1 <= q <= 6; 0 <= k, m <= 4; 1 <= b <= k; 1 <= l <= r <= m; sorted(b); total(k) <= 9", "3|1 2|1 2|3|2 1|1 1", "1|3"),
    "forms in forms": Case("q; repeat q:;   one of:;     a = A k;       one of:;         b = B x;         c = C;       if k == 1: y;     d = D", "1 <= q <= 6; 0 <= k <= 2; k <= x <= 5; 1 <= y <= 3; count(b) <= 2", "3|A 1|B 2|3|D|A 0|C", "1|D"),
    "form as sentinel": Case('repeat until "1 0":;   one of:;     a = 1 x;     b = 2 y', "passes <= 6; 0 <= x, y <= 1", "1 1|2 0|1 0", "1 0"),
    "fixed": Case('t; repeat t:;   "CASE" id "of" n;   "";   repeat n: "* *"; a[2]', "1 <= t <= 4; id == index; 0 <= n <= 3", "2|CASE 1 of 1||* *|CASE 2 of 0||3 4", "1|CASE 1 of 0||0 0"),
    "sizes in a row": Case("n; s[n]; repeat n: h[s[index]]", "1 <= n <= 5; s <= 9; 1 <= h <= 4; distinct(h)", "3|2 0 1|1 2||4", "1|0|"),
    "sizes in a block": Case("t; repeat t:;   n;   repeat n: s;   repeat n:;     p;     repeat s[p]: x", "1 <= t, n <= 3; 0 <= s <= 3; 1 <= p <= n; 0 <= x <= 9", "1|2|0|2|2|5|6|1", "1|1|0|1"),
    "rest of the line": Case("t; repeat t:;   k a[n until end];   repeat n: x", "1 <= t <= 3; 0 <= n <= 4; 0 <= k, a, x <= n; distinct(a)", "2|1 0 2|1|2|0", "1|0"),
    "letters in a form": Case("q; repeat q:;   one of:;     a = A s[n until end]:char;     b = B", '1 <= q <= 4; 1 <= n <= 5; s in "ab"; s[i] != s[i+1]', "2|A bab|B", "1|B"),
    "spaces at the end": Case("n; repeat n: s:line+space", "1 <= n <= 5; len(s) <= 3", "3|a  | |b", "1|"),
    "allowances": Case("n; repeat n: x:real+minus0 s:line+space", "1 <= n <= 5; -1 <= x <= 1; decimals(x) == 2; len(s) <= 3", "2|-0.00 |0.50 a b", "1|0.00 "),
}  # fmt: skip
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
each_slowly = pytest.mark.parametrize("name", slow_except(CASES, "sentinel", "if"))


def draws(spec, keys="", count=20):
    return [spec.draw_input(Rng(seed), pins(keys)) for seed in range(count)]


@each_case
def test_samples_and_draws_are_valid_and_written_back(case):
    spec = case.spec
    drawn = draws(spec)
    assert len(set(drawn)) > 8
    for data in (data_of(case.sample), data_of(case.smallest), *drawn):
        assert spec.write(spec.read(data)) == data


@each_case
def test_the_exported_validator_agrees(case):
    chance, valid = random.Random(1), [data_of(case.sample), *draws(case.spec, count=4)]
    hold_agreement(case.spec, valid, [damaged(data, chance) for data in valid for _ in range(30)])


@each_case
def test_what_always_fails_becomes_the_smallest_input(case):
    result = shrunk(case.spec, data_of(case.sample), lambda values, text: True)
    assert result.text.encode() == data_of(case.smallest)


def test_a_generator_may_leave_out_the_length_of_a_row_until_the_end():
    spec = CASES["rest of the line"].spec
    values = {"t": 2, "k": [1, 0], "a": [[0, 2], []], "x": [[1, 2], []]}
    assert spec.write(values) == data_of("2|1 0 2|1|2|0")
    assert spec_of("s[n until end]:char").write({"s": "abc"}) == b"abc\n"


def test_shrinking_a_size_cannot_bring_a_row_from_nowhere():
    spec = spec_of("n; if n == 2: a[n]", "1 <= n <= 3")
    assert shrunk(spec, b"3\n", lambda values, text: values["n"] > 1).text == "3\n"


@each_slowly
def test_the_shrinker_tries_only_valid_inputs(name):
    spec = CASES[name].spec
    data = max(draws(spec, count=6), key=len)

    def fails(values, text):
        return text.encode() == data or zlib.crc32(text.encode()) % 8 == 0

    assert shrunk(spec, data, fails, budget=300).calls


@each_slowly
def test_the_moves_of_slowest_keep_an_input_valid(name):
    spec = CASES[name].spec
    proposer, starts = Proposer(spec, [], 1, may_vary=True), draws(spec, count=3)
    starts.append(data_of(CASES[name].sample))
    changed = set()
    for start in starts * 15:
        data, _ = edited(spec, start, proposer.next(Leaders([entry(1, start)])).origin.moves)
        spec.read(data)
        changed.add(data)
    assert changed - set(starts)


def test_different_words_keep_their_bytes():
    spec = spec_of("t; repeat t:;   n;   s[n]:word", "t == 3; n == 400; len(s) <= 3; distinct(s)")
    assert zlib.crc32(b"".join(draws(spec, count=5))) == 1581931909


@each_slowly
def test_auto_draws_valid_inputs(name):
    spec = CASES[name].spec
    chosen = ideas.chosen(spec, (), count=14)
    assert len(chosen) > 8
    for seed, idea in enumerate(chosen):
        spec.read(draw_input(spec, (("only", idea.name),), Rng(seed), 0, Place()))


@each_case
def test_stress_finds_a_recipe(case):
    assert random_for(case.spec, InputSize(3, Spread.TIES))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("sentinel", "1 2|2 1", "line 3.*expected the line '0 0'"),
        ("sentinel", "1 2|0 0|1 1", "line 3.*expected the end of the input"),
        ("cases", "0", "t = 0 breaks"),
        ("end", "2|1 2", "line 3.*the input ends early"),
        ("if", "2 1|1 0", "line 2.*expected the end of the input"),
        ("if", "2 2", "line 2.*expected a line for w"),
        ("if in a block", "1|1|2", "line 3.*x = 2 .with q = 1. breaks"),
        ("long forms", "2|1 2|3", "line 3.*expected 2 values for b"),
        ("forms in forms", "1|A 0|D", "line 3.*expected 'B' .b. or 'C' .c., found 'D'"),
        ("fixed", "1|Case 1 of 0||0 0", "line 2, column 1.*expected 'CASE', found 'Case'"),
        ("sizes in a row", "2|1 2|1|1", "line 4.*expected 2 values for h"),
        ("sizes in a block", "1|1|0|2", "size s.p. is not"),
        ("allowances", "1 |0.00 a", "line 1.*trailing space"),
        ("allowances", "1 |0.00 a", "line 1.*trailing space"),
    ],
)
def test_a_fault_is_named_at_its_place(name, text, message):
    with pytest.raises(InvalidInput, match=message):
        CASES[name].spec.read(data_of(text))


def test_a_short_row_of_sizes_is_the_fault():
    with pytest.raises(InvalidInput, match=r"line 3.*expected 2 values for s"):
        spec_of("n; a[n]; s[n]; repeat n: h[s[index]]").read(data_of("2|1 1|1|1|1"))


@pytest.mark.parametrize(
    ("description", "text", "hint"),
    [("h s:line", "2 ", "trailing space"), ("x:real", "-0.00", r"real\+minus0")],
)
def test_an_allowance_must_be_asked_for(description, text, hint):
    with pytest.raises(InvalidInput, match=hint):
        spec_of(description).read(data_of(text))


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("repeat until 0 0: n", "in quotes"),
        ("repeat until end: n; m", "nothing can follow"),
        ("t; repeat t:;   repeat until end: n", "cannot run until the end"),
        ('k; repeat until "0":;   if k > 0: n', "each of its passes"),
        ("n; a[n]; if a > 0: x", "not a single value"),
        ("k; if k == 1: x; else: y", "write each case as an 'if'"),
        ("k; if k == 1: n; a[n]", "not a single integer"),
        ("if k == 1: x; k", "unknown name 'k'"),
        ("n; s[n]:word; repeat n: h[s[index]]", "not a row of integers"),
        ('"a  b" n', "single spaces"),
        ("a[n until end] b", "put it last"),
        ('a[n until "0"]', r"a\[n until end\]"),
        ("n:int+minus0", "unknown type"),
    ],
)
def test_a_faulty_description_is_refused(description, message):
    with pytest.raises(ConfigError, match=message):
        spec_of(description)


@pytest.mark.parametrize(
    ("name", "values", "text"),
    [
        ("sentinel", {"n": [1, 0], "m": [0, 2]}, "1 0|0 2|0 0"),
        ("cases", {"t": [{"n": 1, "a": [2]}]}, "1|2|0"),
        ("if", {"n": 2, "kind": 1}, "2 1"),
        ("if", {"n": 2, "kind": 1, "w": [3, 4]}, "2 1"),
        ("long forms", {"q": [{"k": 1, "b": [1]}, {"undo": True}]}, "2|1 1|1|3"),
        ("sizes in a row", {"n": 2, "s": [1, 2], "h": [[1], [2, 3]]}, "2|1 2|1|2 3"),
    ],
)
def test_a_generators_values_are_written(name, values, text):
    assert CASES[name].spec.write(values) == data_of(text)


def test_a_generator_cannot_write_the_sentinel_as_a_pass():
    with pytest.raises(InvalidInput, match="would end its block"):
        CASES["sentinel"].spec.write({"n": [1, 0], "m": [1, 0]})


def test_a_limit_keeps_clear_of_the_sentinel():
    assert CASES["cases"].spec.limit("n", "min", {}, Place()) == 1


def test_an_input_with_no_pass_is_drawn_only_when_asked_for():
    spec = CASES["sentinel"].spec
    assert b"0 0\n" not in draws(spec, count=60)
    assert draws(spec, "passes=0", 1) == [b"0 0\n"]


@pytest.mark.parametrize("condition", ["k == 77777", "k == m", 's == "hello"'])
def test_a_rare_condition_is_met_and_missed(condition):
    spec = spec_of(f"k m s:word; if {condition}: x", "1 <= k, m <= 10^6; len(s) <= 9")
    heights = [data.count(b"\n") for data in draws(spec, count=40)]
    assert min(heights.count(1), heights.count(2)) >= 8


@pytest.mark.parametrize(
    ("description", "constraints", "keys", "lines"),
    [
        ('repeat t until "0 0": n m', "t <= 10^5; 0 <= n, m <= 1", "t=max", 10**5 + 1),
        ("repeat until end: u v", "passes <= 10^5; 1 <= u, v <= 500; simple(u, v)", "passes=max", 10**5),
        ("n k; if k == 2: repeat n-1: u v", "1 <= n <= 10^5; 1 <= k <= 2; tree(n, u, v)", "n=max k=2 shape=path", 10**5),
        ("n k; if k == 2: w[n]", "1 <= n <= 10^5; 1 <= k <= 2; 1 <= w <= 9; distinct(w)", "n=max", 1),
        ("q; repeat q:;   k;   if k == 1: x;   if k == 2: y", "q <= 10^5; 1 <= k <= 2; 1 <= x, y <= 10^9; distinct(y); sum(x) <= 9", "q=max", 200_001),
        ("q; repeat q:;   one of:;     a = 1 k;       b[k];     c = 2;       x", "q <= 10^5; 1 <= k; total(k) <= 2e5; distinct(b); 1 <= b <= 10^9", "q=max", 200_001),
        ("n; s[n]; repeat n: h[s[index]]", "n <= 10^5; 1 <= s <= 10^5; sum(s) <= 3e5; 1 <= h <= 10^6; sorted(h)", "n=max", 100_002),
        ("n; s[n]; repeat n: h[s[index]]", "n <= 500; 1 <= s <= 500; permutation(h)", "n=max s=max", 502),
        ("n; s[n]; repeat n: h[s[index]]", "n <= 10^4; s <= 10^5; 1 <= h <= 9; sum(h) <= 20", "n=max", 10_002),
    ],
)  # fmt: skip
@pytest.mark.slow
def test_the_largest_sizes_are_drawn(description, constraints, keys, lines):
    spec = spec_of(description, constraints)
    for data in draws(spec, keys, 3):
        spec.read(data)
        assert data.count(b"\n") == lines
