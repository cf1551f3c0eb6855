"""The config keys that `import` writes, as a person might write them."""

from fractions import Fraction

import pytest

from harness.model.errors import ConfigError
from harness.problem.config import read_config

CONFIG = """\
version: 1
limits: {time: 1s, memory: 64MiB}
subtasks:
  - {name: all, points: 100/3, tests: [{file: 1.in%s}]%s}
%s
"""


def loaded(space, test="", subtask="", top=""):
    space.write({"1.in": "1\n", "t.py": "check = None\n", "a.yaml": CONFIG % (test, subtask, top)})
    return read_config(space.folder / "a.yaml", ["cpp", "python"])


def test_a_test_has_its_own_weight_and_checker(space):
    problem = loaded(space, ", weight: 2.5, checker: exact", ", scoring: sum")
    (subtask,) = problem.subtasks
    (test,) = subtask.tests
    assert (subtask.points, test.weight) == (Fraction(100, 3), Fraction(5, 2))
    methods = [problem.variants[key].checker.method for key in (test.arguments, subtask.arguments)]
    assert methods == ["exact", "tokens"]


def test_a_build_is_read_by_language(space):
    top = "build: {only: cpp, cpp: {flags: -DA -DB, prelude: x, unbuffered: true, linked: t.py}}"
    rules = loaded(space, top=top).assembling
    own = rules.additions["cpp"]
    assert (rules.languages, own.flags, own.linked) == (("cpp",), ("-DA", "-DB"), ("t.py",))
    assert (own.prelude, own.is_unbuffered) == ("x\n", True)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"test": ", weight: 2"}, "goes with `scoring: sum`"),
        ({"subtask": ", checker: exact, args: {a: 1}"}, "go with the problem's tools"),
        ({"subtask": ", checker: exact", "top": "checker: t.py"}, "give a subtask `args`"),
        ({"subtask": ", interactor: {run: t.py, protocol: kattis}"}, "with an `interactor`"),
        ({"subtask": ", requires: [], requires_passing: []"}, "not both"),
        ({"top": "build: {cp: {standard: c++11}}"}, "did you mean 'cpp'?"),
        ({"top": "build: {t.py: {prelude: x}}"}, "unknown key 'prelude'"),
        ({"top": "checker: {run: t.py, protocol: dmoj, keywords: '[1]'}"}, "a JSON object"),
        ({"top": "interactor: {run: t.py, protocol: kattis, fifos: true}"}, "the cms protocol"),
        ({"top": "interactor: {run: t.py, protocol: cms, processes: 0}"}, "1 to 32 processes"),
        ({"top": "checker: {run: t.py, protocol: cms, scores: open}"}, "always gives a share"),
        ({"top": "checker: {run: t.py, protocol: kattis, scores: refused}"}, "'refused'"),
        ({"top": "checker: {use: tokens, like: katis}"}, "did you mean 'kattis'?"),
        ({"top": "checker: {use: tokens, spacing: row}"}, "did you mean 'rows'?"),
        ({"top": "build: {only: [pyton]}"}, "did you mean 'python'?"),
        ({"top": "build: {cpp: {linked: gone.cpp}}"}, "gone.cpp"),
        ({"top": "files: {input: a, optional: maybe}"}, "true or false"),
        ({"top": "verdict: none"}, "'none'"),
        ({"subtask": ", verdict: ignore"}, "did you mean 'ignored'?"),
    ],
)
def test_a_mistake_is_refused_with_its_line(space, parts, cause):
    with pytest.raises(ConfigError) as caught:
        loaded(space, **parts)
    assert cause in str(caught.value)
    assert caught.value.place.line
