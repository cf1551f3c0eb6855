"""Seeded properties of the parser, the writer and the validator."""

import operator
from contextlib import suppress
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from harness.authoring import Rng
from harness.model.errors import ConfigError
from harness.spec import InvalidInput
from tests.spec.formats import spec_of

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
integers = st.integers(-4, 4) | st.integers(-(2**65), 2**65)
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "min": min,
    "max": max,
}
terms = st.recursive(
    st.sampled_from(["a", "b", "n"]) | st.integers(1, 5),
    lambda inner: st.tuples(
        st.sampled_from(["+", "-", "*", "/", "//", "%", "min", "max"]), inner, inner
    ),
    max_leaves=4,
)
comparisons = st.tuples(st.sampled_from(["<", "<=", "==", "!="]), terms, terms)


def text_of(tree):
    if not isinstance(tree, tuple):
        return str(tree)
    op, a, b = tree[0], text_of(tree[1]), text_of(tree[2])
    return f"{op}({a}, {b})" if op.isalpha() else f"({a} {op} {b})"


def value_of(tree, known):
    if not isinstance(tree, tuple):
        return known.get(tree, tree)
    return OPERATORS[tree[0]](value_of(tree[1], known), value_of(tree[2], known))


def is_true(tree, **known):
    with suppress(ZeroDivisionError):
        return value_of(tree, known)
    return False


@seeded
@given(comparisons, integers, st.lists(st.tuples(integers, integers), min_size=2, max_size=2))
def test_the_validator_agrees_with_python(tree, n, pairs):
    data = f"{n}\n" + "".join(f"{a} {b}\n" for a, b in pairs)
    try:
        accepted = bool(spec_of("n; repeat 2: a b", text_of(tree)).read(data.encode()))
    except (InvalidInput, ConfigError):
        accepted = False
    assert accepted == all(is_true(tree, n=n, a=a, b=b) for a, b in pairs)


@seeded
@given(st.lists(comparisons, min_size=1, max_size=2))
def test_random_finds_an_input_just_when_there_is_one(trees):
    cube = [
        {"n": n, "a": a, "b": b} for n in range(-1, 3) for a in range(-1, 3) for b in range(-1, 3)
    ]
    valid = [known for known in cube if all(is_true(tree, **known) for tree in trees)]
    try:
        spec = spec_of("n a b", "; ".join(["-1 <= n, a, b <= 2", *map(text_of, trees)]))
        assert spec.draw(Rng(0)) in valid
    except ConfigError:
        assert not valid


words = st.text("ab#é-0", min_size=1, max_size=3)
reals = st.builds(
    "{}{}".format, integers, st.sampled_from(["", ".0", ".50", ".007", "." + "3" * 22])
)


@seeded
@given(
    st.lists(
        st.tuples(words, st.lists(integers, max_size=3), st.lists(reals, max_size=2)), max_size=3
    )
)
def test_what_is_written_is_read_back(cases):
    spec = spec_of("t; repeat t:;   s:word k a[k] m;   repeat m: x:real")
    passes = [{"s": s, "k": len(a), "a": a, "m": len(x), "x": x} for s, a, x in cases]
    data = spec.write({"t": passes})
    values = spec.read(data)
    assert [row.tolist() for row in values["a"]] == [a for _, a, _ in cases]
    assert [row.tolist() for row in values["x"]] == [list(map(float, x)) for _, _, x in cases]
    assert list(values["s"]) == [s for s, _, _ in cases]
    assert spec.write(values) == data


PIECES = 'n a s x 1 0.5 "a" ( ) ( ) , < <= == + - * ^ % | in not or .. index sum max len tree'


@seeded
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=8).map(" ".join),
    st.sampled_from(["", "n <= "]),
)
def test_any_constraint_is_parsed_or_refused_at_its_place(text, start):
    try:
        assert spec_of("n s:word x:real; a[n]", start + text).names == ("n", "s", "x", "a")
    except ConfigError as error:
        assert error.place.line == 1


@seeded
@given(st.text("0123 \n\n-a.", max_size=20))
def test_any_bytes_are_refused_or_written_back(text):
    spec = spec_of(
        "t; repeat t:;   n c[n]:char;   a[n][t];   one of:;     f = 1 k b[k];     g = a s:line"
    )
    try:
        assert spec.write(spec.read(f"1\n{text}\n".encode())) == f"1\n{text}\n".encode()
    except InvalidInput as error:
        assert error.line <= text.count("\n") + 3
