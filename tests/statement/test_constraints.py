"""Constraints read as a statement has them."""

import re
from pathlib import Path

import pytest

from harness.model.errors import Place, Written
from harness.spec import Spec
from harness.statement.constraints import constraints_of
from harness.statement.markdown import read_markdown
from harness.statement.words import Words, _tables, english

DESCRIPTION = """\
t
repeat t:
  n m q
  a[n]
  g[n][m]:char
  s:word
  repeat n-1: u v
  repeat m: x1 max_w:real
  repeat q:
    one of:
      add = + p
      ask = ASK l r
"""


def written(constraint, language="en"):
    lines = [Written(line) for line in DESCRIPTION.splitlines()]
    return constraints_of(Spec.parse(lines, [Written(constraint)]), Words(language))


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        ("1 <= n, m <= 2e5", r"$1 \le n , m \le 2 \cdot 10^{5}$"),
        (r"$1 \le a_{i} \le 200\,001$", r"$1 \le a_{i} \le 200\,001$"),
        ("-10^9 <= a < 10^9+7", r"$-10^{9} \le a_{i} < 10^{9} + 7$"),
        ("-2^31+1 <= a <= 2^31-1", r"$-2\,147\,483\,647 \le a_{i} \le 2^{31} - 1$"),
        ("a <= n - (10^9+7) + 2*(2^31-1)", r"$a_{i} \le n - ( 10^{9} + 7 ) + 4\,294\,967\,294$"),
        ("a <= n * (10^9+7)", r"$a_{i} \le n \cdot ( 10^{9} + 7 )$"),
        ("a <= n / (2*10^5)", r"$a_{i} \le n / ( 2 \cdot 10^{5} )$"),
        ("a <= n - (m - 1)", r"$a_{i} \le n - ( m - 1 )$"),
        ("a <= (n+1)//2 + 2^(m-1)", r"$a_{i} \le \lfloor ( n + 1 ) / 2 \rfloor + 2 ^{m - 1}$"),
        ("a[i] < a[i+1]", r"$a_{i} < a_{i + 1}$"),
        ("1 <= l <= r <= n", r"$1 \le l \le r \le n$"),
        ("1e-6 <= max_w <= 0.5", r"$10^{-6} \le \mathit{max\_w}_{i} \le 0.5$"),
        ("x1 in (1, 2)", r"$x_{1,i} \in \{ 1 , 2 \}$"),
        ("x1 not in a", r"$x_{1,i} \notin a$"),
        ("n == 1 or n > 2 and m > 3", r"$n = 1$ or ($n > 2$ and $m > 3$)"),
        ("total(n) <= 500", r"$\sum n \le 500$ (summed over the whole input)"),
        ("max(a) <= len(s)", r"$\max_{i}( a_{i} ) \le \lvert s \rvert$"),
        ('s in ("{a|é_}", "[%]", "^")', r"$s \in \{ \texttt{\{a|é\_\}} , \texttt{[\%]} ,$ `^`$\}$"),
        ('g in ".#"', "$g$ has only the characters `.#`"),
        ('s not matches "a+"', "$s$ does not match the regular expression `a+`"),
        ('count(g == "#") <= 5', r"the number of places where $g_{i,j} = \texttt{\#}$ is at most $5$"),
        ("1 <= count(ask) <= 9", r"$1 \le$ (the number of `ASK` lines) $\le 9$"),
        ("index != q or ask", r"$i \ne q$ or the line starts with `ASK`"),
        ("tree(n, u, v)", "the edges ($u_{i}$, $v_{i}$) form a tree on $n$ vertices"),
        ("any(a[j] <= x1)", r"$a_{j} \le x_{1,i}$ for some $j$"),
        ('occurrences(s, "ab") <= 2', r"the number of times that $\texttt{ab}$ occurs in $s$ is at most $2$"),
        ("kinds(a) >= 2", "the number of different values of $a$ is at least $2$"),
    ],
)  # fmt: skip
def test_a_constraint(constraint, expected):
    assert written(constraint) == [expected]
    faults = []
    passage = read_markdown(expected, Path(), Place(), faults)
    assert (faults, len(passage.spans("math"))) == ([], expected.count("$") // 2)


def test_words_follow_the_language():
    assert written("distinct(a); n == 1 or n == 3", "sv") == [
        "alla värden i $a$ är olika",
        "$n = 1$ eller $n = 3$",
    ]


def test_a_translation_has_the_keys_and_the_values_of_english():
    for language, table in _tables().items():
        assert table.keys() >= {"input", "samples", "time", "or"}, language
        for key, text in table.items():
            own, usual = (set(re.findall(r"\{\w+\}", one)) for one in (text, english()[key]))
            assert own | {"{n}"} == usual | {"{n}"}, (language, key)
