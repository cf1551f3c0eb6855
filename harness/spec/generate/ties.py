"""Plans how `random` meets subscripts and membership: by mending what a step has drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from harness.spec.expressions import Expr, has_subscripts, names_in, walk
from harness.spec.generate.steps import PairStep, Plan, keys_of
from harness.spec.layout import Layout
from harness.spec.parse.rules import Rule, scope_of, type_of
from harness.spec.predicates import Trait, call_of, traits_of
from harness.spec.solve.intervals import Box
from harness.spec.solve.members import tests_in
from harness.spec.solve.weaves import add_chains, as_chain, weaves_of


def subscripted(layout: Layout, rules: Sequence[Rule]) -> list[str]:
    """The rows that are best drawn first, so that those which are linked to them follow them."""
    nodes = (node for rule in rules if has_subscripts(rule.expr) for node in walk(rule.expr))
    rows = {x for node in nodes if node.op in ("at", "second") for x in names_in(node.args[0])}
    return [name for name in layout.variables if name in rows]


def rows_of_members(rules: Sequence[Rule]) -> list[tuple[str, str]]:
    """Each `who` and `names` of `who in names`, and likewise of `any(who <= names[j])`."""
    tests = (test for rule in rules for test in tests_in(rule, "member"))
    found = [(test.args[0].value, row) for test in tests for row in names_in(test.args[1])]
    for sides in (rule.expr.args[1:] for rule in rules if rule.expr.op == "any"):
        rows = [row for side in sides if side.op == "second" for row in names_in(side)]
        own = [side.value for side in sides if side.op == "name" and side.value not in rows]
        found += product(own, rows)
    return found


def named_edges(layout: Layout, rules: Sequence[Rule], rule: Rule) -> list[Expr]:
    """For `simple(a, b)` of words, the tests `a in names` and `b in names`, if both are rules."""
    ends = rule.expr.args
    if Trait.EDGES not in traits_of(rule.expr) or type_of(layout, ends[0]) != "text":
        return []
    members = {one.expr.args[0]: one.expr for one in rules if one.expr.op == "member"}
    tests = [members[end] for end in ends if end in members and end.op == "name"]
    is_one_row = len(tests) == 2 and tests[0].args[1] == tests[1].args[1]
    is_beside = all(scope_of(layout, end) == (rule.expr.value, ()) for end in ends)
    return tests if is_one_row and is_beside else []


def anchors_of(layout: Layout, rule: Rule) -> dict[str, int]:
    """The numbers that may move to meet an `any`, each with the closest side of line `j`."""
    condition, *sides = rule.expr.args
    found: dict[str, int] = {}
    for numbers in sorted(_sides_by_node(condition), key=len):
        if seconds := [k for k in numbers if sides[k].op == "second"]:
            for name in (sides[k].value for k in numbers if sides[k].op == "name"):
                variable = layout.variables[name]
                is_free = name not in layout.sizes | layout.deciders and not variable.forms
                if is_free and variable.kind in ("int", "real") and variable.level == rule.level:
                    found.setdefault(name, seconds[0])
    return found


def _sides_by_node(condition: Expr) -> Iterator[list[int]]:
    return ([x.value for x in walk(node) if x.op == "side"] for node in walk(condition))


def with_weaves(plan: Plan, box: Box) -> Plan:
    """A weave follows the last step of its columns, where all the rules on them are due."""
    turns = {key: position for position, step in enumerate(plan.steps) for key in keys_of(step)}
    weaves = {max(map(turns.__getitem__, x.names)): x for x in weaves_of(box, plan.rules, turns)}
    checks = [list(rules) for rules in plan.checks]
    for turn, weave in weaves.items():
        woven = {(link.rule.text, link.rule.place) for link in weave.links}
        for rules in checks[:turn]:
            own = [rule for rule in rules if set(weave.names).intersection(names_in(rule.expr))]
            checks[turn] += own
            for rule in own:
                if rule in weave.apart or (
                    has_subscripts(rule.expr) and (rule.text, rule.place) in woven
                ):
                    rules.remove(rule)
    for turn, due in enumerate(plan.checks):  # What a later step moves is checked again.
        moved = {x for rule in due if rule.expr.op == "any" for x in anchors_of(plan.layout, rule)}
        ends = (test for rule in due for test in named_edges(plan.layout, plan.rules, rule))
        moved |= {test.args[0].value for test in ends}
        earlier = (rule for rules in plan.checks[:turn] for rule in rules)
        checks[turn] += [rule for rule in earlier if moved.intersection(names_in(rule.expr))]
    strict = [names_in(rule.expr) for rule in add_chains(box, plan.rules)]
    steps = tuple(
        replace(step, distinct=True)
        if not isinstance(step, PairStep) and keys_of(step) in strict
        else step
        for step in plan.steps
    )
    return replace(plan, steps=steps, checks=tuple(map(tuple, checks)), weaves=weaves)


def with_second_try(plan: Plan, plan_for: Callable[[tuple[Rule, ...]], Plan]) -> Plan:
    """Adds a plan that builds more and leaves less to chance. It cannot come first, as a recipe
    keeps its bytes.

    There `sorted(a)` is a chain, which is mended with all else on its lines, and an `or` is its
    first remainder or predicate.
    """
    built = []
    for rule in plan.rules:
        if rule.expr.op == "or" and (part := next(filter(_is_built, rule.expr.args), None)):
            level, forms = scope_of(plan.layout, part)
            rule = replace(rule, expr=part, level=level, forms=forms)
        built.append(rule)
    rules = tuple(as_chain(plan.layout, rule, built) or rule for rule in built)
    has_remainder = any(node.op == "%" for rule in rules for node in walk(rule.expr))
    plan = replace(plan, has_products=any(_has_product(plan.layout, rule) for rule in plan.rules))
    last = _last_try(plan, plan_for)
    if rules == plan.rules and not (plan.shapings and has_remainder):
        return replace(plan, second_try=last)
    return replace(plan, second_try=lambda: replace(plan_for(rules), sifts=True, second_try=last))


def _last_try(
    plan: Plan, plan_for: Callable[[tuple[Rule, ...]], Plan]
) -> Callable[[], Plan] | None:
    """Builds a row that may have a few exceptions with none at first. Or else it draws plainly,
    which makes the values of products, and the radii of points that lie apart, ever smaller."""
    strict = tuple(without_exceptions(plan.layout, rule) or rule for rule in plan.rules)
    if strict != plan.rules:
        return lambda: replace(plan_for(strict), lenient=plan.rules)
    if plan.has_products or any(weave.apart for weave in plan.weaves.values()):
        return lambda: replace(plan, is_plain=True)
    return None


def without_exceptions(layout: Layout, rule: Rule) -> Rule | None:
    """For a rule such as `count(a[i] > a[i+1]) <= 1`, the stricter one that it never happens."""
    op, args, _ = rule.expr
    if op not in ("<", "<=", ">", ">=") or (count := args[">" in op]).op != "sum":
        return None
    (condition,) = count.args
    if type_of(layout, condition) != "condition" or not has_subscripts(condition):
        return None
    level, forms = scope_of(layout, condition)
    return replace(rule, expr=Expr("not", (condition,)), level=level, forms=forms)


def _has_product(layout: Layout, rule: Rule) -> bool:
    """Whether the rule multiplies values of its own line."""

    def is_on_line(expr: Expr) -> bool:
        return any(layout.variables[name].level == rule.level for name in names_in(expr))

    products = (node.args for node in walk(rule.expr) if node.op == "*")
    return bool(rule.level) and any(all(map(is_on_line, factors)) for factors in products)


def _is_built(expr: Expr) -> bool:
    is_remainder = expr.op == "==" and "%" in (arg.op for arg in expr.args)
    return bool(call_of(expr) or (is_remainder and names_in(expr)))
