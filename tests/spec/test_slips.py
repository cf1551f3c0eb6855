"""Spellings that would otherwise mean something that their author did not."""

import pytest

from harness.model.errors import ConfigError, Written
from harness.spec import Spec


def parsed(constraint):
    return Spec.parse([Written("n s:word")], [Written(constraint)])


@pytest.mark.parametrize(
    ("constraint", "words"),
    [
        ("1 <= n <= 1,500", "not 1,500"),
        ("1 <= n <= 100,000", "no comma"),
        ("1 <= n <= 010", "write it without"),
        ("1 <= n <= 200.000", "could be 200 or 200000"),
        ("1 == n, len(s) == 2", "separate constraints with ';'"),
        ("5 <= n, len(s) >= 2", "between '<=' and '>='"),
        ('s in "+-/"', "range of signs"),
        ('s in "[a-z]"', "no brackets"),
    ],
)
def test_a_slip_is_refused(constraint, words):
    with pytest.raises(ConfigError, match=words):
        parsed(constraint)


def test_what_looks_like_one_is_not():
    assert parsed("0 < n, len(s) <= 2; n, len(s) == 2").read(b"2 ab\n")["n"] == 2
    assert parsed('n in (1,500); s in "()[]"').read(b"500 [(\n")["n"] == 500
    assert parsed('s in "!-~"').read(b"0 {a}\n")["s"] == "{a}"


def test_two_bounds_by_earlier_names_are_not_taken_for_a_list():
    def parse(constraint):
        return Spec.parse([Written("n m u v")], [Written(constraint)])

    with pytest.raises(ConfigError, match="n and v would both lie between u and m"):
        parse("1 <= u <= n, v <= m")
    assert parse("n <= u, v <= m").read(b"1 5 2 4\n")["v"] == 4
    assert parse("1 <= u <= n, 1 <= v <= m").read(b"9 2 9 1\n")["u"] == 9
