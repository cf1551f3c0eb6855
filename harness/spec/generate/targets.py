"""Finds the parts of an input that can take a shape, and the shapes that each can take."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from harness.spec.expressions import AGGREGATES, INEQUALITIES, Expr, name, names_in, number, walk
from harness.spec.generate.steps import (
    Domain,
    NumberStep,
    PairStep,
    Plan,
    TextStep,
    domains_of,
    keys_of,
)
from harness.spec.layout import Layout
from harness.spec.predicates import PREDICATES, Trait, traits_of
from harness.spec.solve import polynomials as P

ORDERS = ("sorted", "reversed", "organ_pipe", "sawtooth")
COPIES = ("all_equal", "few_distinct")
KEYS = ("hash_collisions", "dict_collisions")
MAZES = ("maze", "snake")
GRIDS = ("gradient", "spikes", *MAZES)
STRINGS = ("periodic", "fibonacci", "thue_morse")
TREES = ("uniform", "path", "star", "caterpillar", "binary", "broom")
GRAPHS = ("connected", "dag", "bipartite", "grid", "dense", "cycle", "anti_spfa")
NUMBERINGS = ("relabelled", "ordered", "rerooted")
SHAPES = (*ORDERS, *COPIES, "partition", *KEYS, *GRIDS, *STRINGS, *TREES, *GRAPHS, *NUMBERINGS)

_MISFITS = {  # the shapes that a graph with any of these traits cannot have
    Trait.UNBRANCHED: ("uniform", *TREES[2:]),
    Trait.ACYCLIC | Trait.UNICYCLIC: ("grid", "dense", "anti_spfa"),
    Trait.CLIQUES: (*TREES, "connected", "bipartite", "grid", "anti_spfa"),
    Trait.TWO_SIDED | Trait.FORWARD | Trait.DEGREE: ("anti_spfa",),
    Trait.ACYCLIC | Trait.UNICYCLIC | Trait.CLIQUES | Trait.FORWARD: ("cycle",),
}
_FEWEST_KEYS = 1000  # among fewer values, no bucket gets long
_FEWEST_LENGTHS = 20


class Target(Struct, frozen=True):
    """A variable, the lengths of a text, or the variables of a graph."""

    names: tuple[str, ...]
    shapes: tuple[str, ...]
    rank: int  # a shape that names no variable goes to the targets of the least rank
    graph: PairStep | None = None

    def belongs_to(self, variable: str) -> bool:
        return variable in self.names or f"len({variable})" in self.names


def targets_of(plan: Plan) -> list[Target]:
    graphs = list(_stated_graphs(plan))
    graphs += _implied_parents(plan)
    graphs = graphs or list(_implied_graphs(plan))[:1]
    ends = {variable for graph in graphs for variable in graph.names}
    found = []
    for step in plan.steps:
        key = keys_of(step)[0]
        if isinstance(step, NumberStep) and step.sums and plan.atoms[key].op == "len":
            text = plan.atoms[key].of
            if _is_capped(plan, Expr("len", (name(text),))):
                found.append(Target((key,), ("partition",), 3))
        if not all(key in plan.layout.variables for key in keys_of(step)):
            continue
        if isinstance(step, PairStep):
            shapes = _point_shapes(plan, step)
        elif isinstance(step, TextStep):
            shapes = _text_shapes(plan, step)
        else:
            shapes = _number_shapes(plan, step)
        variable = plan.layout.variables[key]
        is_outer = any(level.parent == variable.level for level in plan.layout.levels)
        is_row = variable.rank or variable.kind in ("word", "line")
        rank = 2 if key in ends else 0 if is_row else 1 + is_outer
        shapes = tuple(x for x in shapes if x not in TREES or key not in ends)
        found.append(Target((key,), shapes, rank))
    unshaped = {
        variable
        for rule in plan.rules
        if rule.expr.op in PREDICATES and not PREDICATES[rule.expr.op].allows_shapes
        for variable in names_in(rule.expr)
        if plan.layout.variables[variable].level >= rule.expr.value
    }
    return [one for one in found + graphs if one.shapes and unshaped.isdisjoint(one.names)]


def is_wide_enough(plan: Plan, target: Target, shape: str) -> bool:
    """Whether the values range widely enough for the shape to slow a solution down."""
    step = plan.steps[position_of(plan, target.names[0])]
    if shape in KEYS and isinstance(step, NumberStep):
        domain, least = step.domain, _FEWEST_KEYS
    elif shape == "anti_spfa" and target.graph and target.graph.weight:
        domain, least = target.graph.weight, _FEWEST_LENGTHS
    else:
        return True
    return domain.high is None or domain.high - max(domain.low or 0, 0) >= least


def is_data_column(layout: Layout, key: str) -> bool:
    """Whether the key is a variable with many values that is neither a form nor a size."""
    variable = layout.variables.get(key)
    return bool(variable and variable.level and variable.kind != "flag") and key not in layout.sizes


def position_of(plan: Plan, key: str) -> int:
    return next(position for position, step in enumerate(plan.steps) if key in keys_of(step))


def maze_letters(step: TextStep) -> str:
    """The floor and the wall, or nothing if the alphabet lacks two letters that may abound."""
    counted = "".join(letters for _, letters in step.marked)
    letters = ".#" if {".", "#"} <= set(step.letters) else step.letters
    free = [letter for letter in letters if letter not in counted]
    return "".join(sorted(free[:2], key=lambda x: (x == "#", x != "."))) if free[1:] else ""


def _rules_on(plan: Plan, *keys: str) -> list[Expr]:
    return [rule.expr for key in keys for rule in plan.rules if key in names_in(rule.expr)]


def _has_index(expr: Expr) -> bool:
    return any(node.op == "index" for node in walk(expr))


def _can_move(plan: Plan, key: str) -> bool:
    """Whether a run's values may be reordered: none is tied to its index or an earlier column."""
    variables, position = plan.layout.variables, position_of(plan, key)
    level, step = variables[key].level, plan.steps[position]
    for expr in _rules_on(plan, key):
        beside = [other for other in names_in(expr) if variables[other].level == level]
        if _has_index(expr) or any(position_of(plan, other) < position for other in beside):
            return False
    if not isinstance(step, NumberStep):
        return True
    atoms = [plan.atoms[x] for line in step.domain.linear for poly in line for x in P.keys_of(poly)]
    return all(atom.level != level or atom.op == "mark" for atom in atoms)


def _sides(expr: Expr) -> tuple[Expr, ...]:
    """The lesser and the greater side of an inequality."""
    return expr.args if expr.op in ("<", "<=") else expr.args[::-1]


def _aggregates(expr: Expr, key: str) -> list[Expr]:
    return [node for node in walk(expr) if node.op in AGGREGATES and key in names_in(node)]


def _is_capped(plan: Plan, quantity: Expr) -> bool:
    """Whether a rule bounds the sum of a variable, or of its lengths, from above."""
    (key,) = names_in(quantity)
    return any(
        node.op in ("sum", "total") and node.args == (quantity,)
        for expr in _rules_on(plan, key)
        if expr.op in (*INEQUALITIES, "==")
        for node in _aggregates(expr if expr.op == "==" else _sides(expr)[0], key)
    )


def _is_tight(plan: Plan, key: str) -> bool:
    """Whether an aggregate leaves so little slack that other values would hardly ever do."""
    return any(
        expr.op not in INEQUALITIES or node.args != (name(key),)
        for expr in _rules_on(plan, key)
        for node in _aggregates(expr, key)
    )


def _is_interval(plan: Plan, step: NumberStep, also: str, *traits: Trait) -> bool:
    """Whether a shape may pick its own values between the bounds.

    Besides inequalities, the rules may have the operator `also` and predicates of just one trait.
    """
    key = step.domain.key
    plain = all(
        expr.op in (*INEQUALITIES, also) or traits_of(expr) in traits
        for expr in _rules_on(plan, key)
    )
    is_tied = step.strides or step.peaks or _is_capped(plan, name(key)) or _is_tight(plan, key)
    return plain and not is_tied


def _number_shapes(plan: Plan, step: NumberStep) -> tuple[str, ...]:
    key = step.domain.key
    variable = plan.layout.variables[key]
    if not step.level or variable.kind == "flag":
        return ()
    shapes = ["partition"] if step.sums and _is_capped(plan, name(key)) else []
    if key in plan.layout.sizes:
        return tuple(shapes)
    shapes.append("uniform")
    if not _can_move(plan, key):
        return tuple(shapes)
    shapes += ORDERS[:1] if step.ascending else ORDERS
    if not (step.distinct or _is_tight(plan, key)):
        shapes += COPIES
    if variable.kind == "int" and _is_interval(plan, step, "!=", Trait.NO_REPEATS, Trait.ASCENDING):
        shapes += KEYS
    if variable.rank == 2 and not step.ascending:
        shapes += GRIDS if _is_interval(plan, step, "in") else GRIDS[:1]
    return tuple(shapes)


def _point_shapes(plan: Plan, step: PairStep) -> tuple[str, ...]:
    """Different points move as wholes, by their first column."""
    keys = keys_of(step)
    is_free = all(_can_move(plan, key) and key not in plan.layout.sizes for key in keys)
    is_sorted = Trait.ASCENDING in traits_of(*_rules_on(plan, *keys))
    return ORDERS if step.shape == "points" and is_free and not is_sorted else ()


def _text_shapes(plan: Plan, step: TextStep) -> tuple[str, ...]:
    variable = step.variable
    can_move = step.level and _can_move(plan, variable.name)
    shapes = ["uniform", *((ORDERS[:1] if step.ascending else ORDERS) if can_move else ())]
    if variable.kind != "char":
        if step.options is None and not step.distinct:
            shapes += ("all_equal", *(STRINGS if len(step.letters.replace(" ", "")) > 1 else ()))
        return tuple(shapes)
    if not can_move:
        return tuple(shapes)
    is_free = not (step.ascending or step.distinct)
    if not (step.distinct or step.marked):
        shapes += COPIES
    if is_free and not step.marked and len(step.letters) > 1:
        shapes += STRINGS
    if is_free and variable.rank == 2 and maze_letters(step):
        shapes += MAZES
    return tuple(shapes)


def _stated_graphs(plan: Plan) -> Iterator[Target]:
    """The graphs that predicates speak of."""
    for step in plan.steps:
        if isinstance(step, PairStep) and step.shape not in ("points", "own"):
            keys = keys_of(step)
            traits = traits_of(*_rules_on(plan, *keys)) | step.traits
            if all(key in plan.layout.variables for key in keys):
                graph = replace(step, undirected=Trait.EDGES in traits)
                yield _graph_target(plan, graph, is_tree=Trait.TREE in traits)


def _implied_parents(plan: Plan) -> Iterator[Target]:
    """Columns such as `1 <= p <= index`, which are trees whatever their values."""
    for step in plan.steps:
        if not isinstance(step, NumberStep) or step.forms or step.domain.low not in (-1, 0, 1):
            continue
        key = step.domain.key
        rules = _rules_on(plan, key)
        if (
            _is_plain_integer(plan, key)
            and plan.layout.variables[key].rank < 2
            and all(expr.op in INEQUALITIES and not _aggregates(expr, key) for expr in rules)
            and any(_sides(x)[0] == name(key) and _is_index(_sides(x)[1]) for x in rules)
        ):
            graph = PairStep((step.domain,), step.level, (), "links", connected=True)
            yield _graph_target(plan, graph, is_tree=True)


def _is_index(expr: Expr) -> bool:
    return expr.op == "index" or (
        expr.op in ("+", "-") and [arg.op for arg in expr.args] == ["index", "number"]
    )


def _is_plain_integer(plan: Plan, key: str) -> bool:
    return is_data_column(plan.layout, key) and plan.layout.variables[key].kind == "int"


def _implied_graphs(plan: Plan) -> Iterator[Target]:
    """Neighbouring columns such as `1 <= u, v <= n`, unless `l <= r` makes them ranges."""
    for one, other in pairwise(plan.layout.variables.values()):
        keys = (one.name, other.name)
        if one.level != other.level or one.forms or other.forms or one.rank == 2:
            continue
        if not all(_is_plain_integer(plan, key) for key in keys):
            continue
        rules = _rules_on(plan, *keys)
        links = {
            "no repeats" if traits_of(expr) == Trait.NO_REPEATS else expr.op
            for expr in rules
            if set(expr.args) == set(map(name, keys))
        }
        steps = [plan.steps[at] for at in sorted({position_of(plan, key) for key in keys})]
        domains = tuple(domain for step in steps for domain in domains_of(step))
        tops = [_vertex_bound(plan, key) for key in keys]
        top = (tops[0] or tops[1]) if links & {"<", ">"} else tops[0] == tops[1] and tops[0]
        is_plain = all(
            (expr.op in INEQUALITIES or set(expr.args) == set(map(name, keys)))
            and not (_has_index(expr) or any(_aggregates(expr, key) for key in keys))
            for expr in rules
        )
        if not (top and is_plain and len(domains) == 2) or links - {"<", ">", "!=", "no repeats"}:
            continue
        if position_of(plan, top[0]) < max(position_of(plan, key) for key in keys):
            shape = "arcs" if "no repeats" in links else "links"
            graph = PairStep(domains, one.level, (), shape, False, top[1], P.single(top[0]))
            is_tree = plan.layout.levels[one.level].sizes == (Expr("-", (name(top[0]), number(1))),)
            yield _graph_target(plan, graph, is_tree=is_tree)


def _vertex_bound(plan: Plan, key: str) -> tuple[str, int] | None:
    """The `n` of `u <= n`, `u < n` or `u <= n-1`, and the first vertex that this implies."""
    variables = plan.layout.variables
    outer = plan.layout.levels[variables[key].level].parent
    for expr in _rules_on(plan, key):
        if expr.op not in INEQUALITIES or _sides(expr)[0] != name(key):
            continue
        top, first = _sides(expr)[1], int("=" in expr.op)
        if first and top.op == "-" and top.args[1:] == (number(1),):
            top, first = top.args[0], 0
        variable = variables[top.value] if top.op == "name" else None
        if variable and variable.kind == "int" and plan.layout.encloses(variable.level, outer):
            return variable.name, first
    return None


def _graph_target(plan: Plan, graph: PairStep, *, is_tree: bool) -> Target:
    keys = keys_of(graph)
    names = tuple(key for key in plan.layout.variables if key in keys)
    is_numbered = any(map(_has_index, _rules_on(plan, *keys)))
    numberings = ("ordered", "rerooted")[: 3 - len(keys)] if is_numbered else NUMBERINGS
    shapes = [*TREES, *numberings]
    if not is_tree:
        graph = replace(graph, weight=_weight(plan, graph))
        shapes += GRAPHS if graph.weight else GRAPHS[:-1]
    for traits, misfits in _MISFITS.items():
        shapes = [shape for shape in shapes if not (graph.traits & traits and shape in misfits)]
    return Target(names, tuple(shapes), 0, graph)


def _weight(plan: Plan, graph: PairStep) -> Domain | None:
    """The first column beside the ends that may hold any lengths within its bounds."""
    ends = keys_of(graph)
    for key, variable in plan.layout.variables.items():
        if key in ends or (variable.level, variable.forms) != (graph.level, graph.forms):
            continue
        step = plan.steps[position_of(plan, key)]
        if (
            isinstance(step, NumberStep)
            and _is_plain_integer(plan, key)
            and _can_move(plan, key)
            and _is_interval(plan, step, "!=")
            and (step.domain.high is None or step.domain.high > 0)
        ):
            return step.domain
    return None
