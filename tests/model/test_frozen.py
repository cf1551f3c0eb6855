import dataclasses
import pickle
import typing
from dataclasses import dataclass, field, replace
from functools import cached_property

import pytest

import harness
from harness.model.frozen import frozen


def defined_with(decorator):
    @decorator
    class Thing:
        state: int
        label: str = "x"
        items: tuple = field(default_factory=tuple)
        note: str = field(default="", compare=False, repr=False)

        def __post_init__(self):
            if self.state < 0:
                raise ValueError("negative")

        @cached_property
        def double(self):
            return 2 * self.state

    @decorator
    class Child(Thing):
        more: int = 7

    return Thing, Child


def outcome(action, classes):
    try:
        return action(*classes)
    except Exception as error:
        return type(error)


@pytest.mark.parametrize(
    "action",
    [
        lambda Thing, Child: repr(Thing(1)),
        lambda Thing, Child: repr(Child(1, "y", (2,), "z", more=8)),
        lambda Thing, Child: (Child(1).more, vars(Thing(state=1, items=(3,)))),
        lambda Thing, Child: (Thing(1) == Thing(1, note="n"), Thing(1) == Thing(2)),
        lambda Thing, Child: (Thing(1) == Child(1), Thing(1) != 1),
        lambda Thing, Child: len({Thing(1), Thing(1, note="n"), Thing(1, "y")}),
        lambda Thing, Child: (repr(replace(Thing(1), label="y")), Thing(2).double),
        lambda Thing, Child: dataclasses.asdict(Child(1)),
        lambda Thing, Child: Thing(),
        lambda Thing, Child: Thing(1, state=1),
        lambda Thing, Child: Thing(1, more=1),
        lambda Thing, Child: Thing(-1),
        lambda Thing, Child: setattr(Thing(1), "state", 2),
        lambda Thing, Child: delattr(Thing(1), "state"),
    ],
)
def test_it_behaves_as_a_frozen_dataclass(action):
    expected = outcome(action, defined_with(dataclass(frozen=True)))
    assert outcome(action, defined_with(frozen)) == expected


@frozen
class Single:
    value: int


def test_it_survives_pickling():
    assert pickle.loads(pickle.dumps(Single(3))) == Single(3) != Single(4)


def test_the_python_api_gives_only_ordinary_dataclasses():
    public = {name: getattr(harness, name) for name in harness.__all__}
    waiting, seen = [*public.values(), type(harness.ConfigError("").place)], set()
    while waiting:
        kind = waiting.pop()
        waiting += typing.get_args(kind)
        if dataclasses.is_dataclass(kind) and kind not in seen:
            seen.add(kind)
            waiting += typing.get_type_hints(kind, localns=public).values()
    assert {"Place", "TestResult", "Difference"} <= {kind.__name__ for kind in seen}
    assert [kind for kind in seen if not kind.__dataclass_params__.frozen] == []
