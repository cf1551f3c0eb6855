"""The writer takes what generators naturally return, and explains what it cannot take."""

from fractions import Fraction

import numpy as np
import pytest

from harness.spec import InvalidInput
from tests.spec.formats import FORMATS, spec_of

QUERIES = FORMATS["queries"].description
TESTS = "t; repeat t:;   n;   a[n]"


@pytest.mark.parametrize(
    ("description", "values", "text"),
    [
        ("n; a[n]", {"n": np.int8(2), "a": range(2)}, "2\n0 1\n"),
        ("n; a[n]", {"n": 2, "a": np.array([True, False])}, "2\n1 0\n"),
        ("n; a[n]", {"n": 1, "a": np.array([2**64 - 1], dtype=np.uint64)}, f"1\n{2**64 - 1}\n"),
        ("n; a[n]", {"n": 2, "a": (2**63, -1)}, f"2\n{2**63} -1\n"),
        ("n; a[n]", {"n": 0, "a": []}, "0\n\n"),
        ("a[2][2]", {"a": np.arange(4).reshape(2, 2).T}, "0 2\n1 3\n"),
        ("g[2][2]:char", {"g": ["ab", "cd"]}, "ab\ncd\n"),
        ("g[2][2]:char", {"g": np.array(["ab", "cd"])}, "ab\ncd\n"),
        ("g[1][2]:char", {"g": np.array([["#", "."]])}, "#.\n"),
        ("g[1][2]:char", {"g": [[0, 1]]}, "01\n"),
        ("s[3]:char c:char", {"s": "abc", "c": "x"}, "abc x\n"),
        ("x[4]:real", {"x": [1e-7, Fraction(1, 4), 3, "1.50"]}, "0.0000001 0.25 3 1.50\n"),
        (TESTS, {"t": 2, "n": [1, 1], "a": np.array([[5], [6]])}, "2\n1\n5\n1\n6\n"),
        (TESTS, {"t": [{"n": 1, "a": [5]}, {"n": 0, "a": []}]}, "2\n1\n5\n0\n\n"),
        (TESTS, {"t": []}, "0\n"),
        (
            QUERIES,
            {"n": 5, "q": [{"l": 1, "r": 2}, {"undo": True}, {"l": 3, "r": 4, "x": 0}]},
            "5 3\n2 1 2\nU\n1 3 4 0\n",
        ),
        (
            QUERIES,
            {
                "n": 5,
                "q": 2,
                "ask": [1, 0],
                "add": [0, 1],
                "l": [1, 2],
                "r": [3, 4],
                "x": [None, 7],
            },
            "5 2\n2 1 3\n1 2 4 7\n",
        ),
        (
            "t; repeat t:;   m;   repeat m: u",
            {"t": [{"m": [{"u": 4}, {"u": 5}]}, {"m": []}, {"m": 1, "u": [6]}]},
            "3\n2\n4\n5\n0\n1\n6\n",
        ),
    ],
)
def test_natural_values(description, values, text):
    assert spec_of(description).write(values) == text.encode()


def test_floats_take_the_decimals_that_the_constraints_allow():
    spec = spec_of("x[3]:real", "1 <= decimals(x) <= 2")
    assert spec.write({"x": np.array([2 / 3, 5, -0.001])}) == b"0.67 5.0 0.0\n"


def test_an_edited_real_is_written_anew_and_the_others_as_they_were():
    spec = spec_of("x[2]:real")
    values = spec.read(b"1.500 0.12345678901234567890\n")
    values["x"][0] = 2.25
    assert spec.write(values) == b"2.25 0.12345678901234567890\n"


@pytest.mark.parametrize("top", [9, 10**4, 10**9, 2**63 - 1])
def test_long_rows_match_str(top):
    row = [0, top, -top - 1, *(top // k * (-1) ** k for k in range(1, 40_000))]
    for rows in ([row, [], row[:5]], [[abs(x + 1) for x in row if x < top]]):
        text = "".join(" ".join(map(str, [len(a), *a])) + "\n" for a in rows)
        spec = spec_of(f"repeat {len(rows)}: k a[k]")
        assert spec.write({"k": list(map(len, rows)), "a": rows}) == text.encode()
        assert [a.tolist() for a in spec.read(text.encode())["a"]] == rows


@pytest.mark.parametrize(
    ("description", "values", "words"),
    [
        ("n; a[n]", {"n": 1}, "'a' is missing"),
        ("n; a[n]", {"N": 1, "a": [1]}, "did you mean 'n'"),
        ("n; a[n]", {"n": 2, "a": [1]}, "'a' has 1 item, but its size is n = 2"),
        ("n; a[n]", {"n": 10**30, "a": np.ones(1, dtype=int)}, "'a' has 1 item"),
        ("n; a[n]", {"n": -1, "a": []}, "not a whole number"),
        ("n; a[n]", {"n": 1, "a": np.ones(1)}, "needs an integer, found 1.0"),
        ("n; a[n]", {"n": 1, "a": np.ones((1, 1), dtype=int)}, "needs an integer"),
        ("n; a[n]", {"n": 1, "a": 5}, "a list or an array"),
        ("n; a[n]", [1, 2], "expected a dict"),
        ("a[2][3]", {"a": np.ones((3, 2), dtype=int)}, "has 3 items, but its size is 2"),
        ("a[2][1]", {"a": [[1], [1, 2]]}, "in part 2 of 2"),
        ("s:word", {"s": "a b"}, "no spaces"),
        ("s:line", {"s": "a\nb"}, "one line"),
        ("g[2]:char", {"g": "aé"}, "ASCII"),
        ("x:real", {"x": float("nan")}, "finite"),
        (QUERIES, {"n": 1, "q": [{"l": 1}]}, "exactly one of add, ask, undo"),
        (QUERIES, {"n": 1, "q": [{"ask": True, "l": 1}]}, "'r' is missing"),
    ],
)
def test_wrong_values(description, values, words):
    with pytest.raises(InvalidInput) as caught:
        spec_of(description).write(values)
    assert words in str(caught.value)
