"""Reads the `shape=` of a `random` recipe, and attaches its shapes to the steps of a plan."""

from __future__ import annotations

from dataclasses import replace

from harness.model.errors import suggestion
from harness.model.text import excerpt
from harness.spec import polynomials as P
from harness.spec.errors import Mistake
from harness.spec.steps import NumberStep, Plan, Shaping
from harness.spec.targets import (
    KEYS,
    NUMBERINGS,
    ORDERS,
    SHAPES,
    Target,
    has_room_for_keys,
    position_of,
    targets_of,
)

_ARRANGEMENTS = (*ORDERS, "gradient", *NUMBERINGS)  # these move what another shape has made


def shapes_of(plan: Plan, variable: str = "") -> tuple[str, ...]:
    """The shapes that fit this variable, or else some part of the input."""
    fitting = {
        shape
        for target in targets_of(plan)
        if not variable or variable in target.names
        for shape in target.shapes
        if shape not in KEYS or has_room_for_keys(plan, target)
    }
    return tuple(shape for shape in SHAPES if shape in fitting)


def shaped(plan: Plan, unpinned: Plan, text: str) -> Plan:
    """`plan` under `shape=text`. What fits is judged on the plan that has no pins."""
    targets = targets_of(plan)
    chosen: dict[int, dict[bool, str]] = {}  # by target, then by whether it is an arrangement
    aimed: set[tuple[int, bool]] = set()
    for variable, shape in sorted(_parts(unpinned, text), key=lambda part: not part[0]):
        fitting = [
            number
            for number, target in enumerate(targets)
            if shape in target.shapes
            and (not variable or variable in target.names)
            and any(shape in shapes_of(unpinned, name) for name in target.names)
        ]
        if not fitting:
            raise Mistake(f"the shape '{shape}' does not fit together with the other keys")
        moves = shape in _ARRANGEMENTS
        if not variable:
            fitting = [number for number in fitting if (number, moves) not in aimed] or fitting
        rank = min(targets[number].rank for number in fitting)
        for number in (number for number in fitting if targets[number].rank == rank):
            if (other := chosen.setdefault(number, {}).setdefault(moves, shape)) != shape:
                raise _clash(other, shape, targets[number].names[0])
            if variable:
                aimed.add((number, moves))
    return _attached(plan, [(targets[number], shapes) for number, shapes in chosen.items()], text)


def _parts(plan: Plan, text: str) -> list[tuple[str, str]]:
    """Each variable, or none, with its shape."""
    parts = []
    for part in text.strip("\"'").split("+"):
        variable, colon, shape = part.rpartition(":")
        if colon and variable not in plan.layout.variables:
            hint = suggestion(variable, plan.layout.variables)
            raise Mistake(
                f"'{excerpt(variable)}' in the shape is not a variable of the input{hint}"
            )
        if shape not in (fitting := shapes_of(plan, variable)):
            subject = f"'{variable}'" if variable else "this input"
            fault = f"the shape '{shape}' does not fit {subject}; those that do"
            if shape not in SHAPES:
                fault = f"there is no shape '{excerpt(shape)}'; those that fit {subject}"
            raise Mistake(f"{fault}: {', '.join(fitting) or 'none'}")
        parts.append((variable, shape))
    return parts


def _clash(one: str, other: str, variable: str) -> Mistake:
    return Mistake(
        f"the shapes '{one}' and '{other}' both apply to '{variable}'; aim each at a variable, "
        f"as in shape={variable}:{one}, or put a comma between them to make a test of each"
    )


def _attached(plan: Plan, chosen: list[tuple[Target, dict[bool, str]]], text: str) -> Plan:
    shapings: dict[int, Shaping] = {}
    checks, owners = list(plan.checks), dict[str, str]()
    for target, shapes in chosen:
        network, names = target.network, list(target.names)
        shaping = Shaping(shapes.get(False, ""), shapes.get(True, ""), network)
        if network and network.weight and shaping.content == "anti_spfa":
            names.append(network.weight.key)
        for name in names:
            if name in owners:
                raise _clash(owners[name], shaping.content or shaping.order, name)
            owners[name] = shaping.content or shaping.order
        # The last step of a graph replaces all its columns, so the rules since the first are due.
        positions = [position_of(plan, name) for name in names]
        due = plan.checks[min(positions) : max(positions) + 1]
        checks[max(positions)] = tuple(rule for rules in due for rule in rules)
        shapings[max(positions)] = shaping
        if (counter := _edge_counter(plan, shaping)) is not None:
            shapings.setdefault(counter, replace(shaping, counts_edges=True))
    pins = plan.pins | {f"shape={text}"}
    return replace(plan, checks=tuple(checks), pins=pins, shapings=shapings)


def _edge_counter(plan: Plan, shaping: Shaping) -> int | None:
    """The step that draws a graph's number of edges, if it follows the number of vertices."""
    network = shaping.network
    if not network or not network.vertices or network.forms or len(network.ends) == 1:
        return None
    level = plan.layout.levels[network.level]
    if level.sizes[0].op != "name":
        return None
    position = position_of(plan, level.sizes[0].value)
    step = plan.steps[position]
    known = all(
        key in plan.layout.variables and position_of(plan, key) < position
        for key in P.keys_of(network.vertices)
    )
    return (
        position if known and isinstance(step, NumberStep) and step.level == level.parent else None
    )
