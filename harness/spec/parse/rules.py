"""Turns written constraints into rules: names resolved, types checked, each on one level."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from harness.authoring._alphabets import letters_of
from harness.model.errors import Place, Written, suggestion
from harness.spec.errors import Mistake, at
from harness.spec.expressions import (
    AGGREGATES,
    COMPARISONS,
    TESTS,
    Expr,
    name,
    names_in,
    number,
    show,
    walk,
)
from harness.spec.layout import TEXT_KINDS, Layout
from harness.spec.parse.notation import as_constraints
from harness.spec.parse.pasted import QUOTED, as_typed, check_ranges, check_whole
from harness.spec.parse.patterns import parse_pattern
from harness.spec.parse.prose import check_not_prose
from harness.spec.parse.subscripts import (
    LETTERS,
    as_names,
    axes_of,
    check_cell,
    letters_in,
    rewritten,
    tied,
)
from harness.spec.parse.syntax import folded, parse_conditions, without_comment
from harness.spec.predicates import PREDICATES, Call, Trait, is_function

MAX_CONSTRAINTS = 200
MAX_RULES = 1000
MAX_LETTERS = 30_000

_ARGUMENTS = {
    "abs": (1, 1, "abs(x)"),
    "len": (1, 1, "len(s)"),
    "decimals": (1, 1, "decimals(x)"),
    "min": (1, 99, "min(a) or min(n, m)"),
    "max": (1, 99, "max(a) or max(n, m)"),
    "sum": (1, 1, "sum(a)"),
    "total": (1, 1, "total(n)"),
    "count": (1, 1, 'count(form) or count(g == "#")'),
}
_ANY = "any(l[j] <= x <= r[j])"
_NOUNS = {"number": "a number", "text": "text", "condition": "a condition"}


class Rule(Struct, frozen=True):
    """A condition that holds at every position of `level` that takes one of `forms`."""

    expr: Expr
    level: int
    forms: tuple[str, ...]
    text: str
    place: Place
    line: str = ""  # `text` with the other constraints beside it


def parse_rules(layout: Layout, lines: Sequence[Written]) -> tuple[Rule, ...]:
    """One rule for each comparison or other condition. Raises ConfigError at a faulty line."""
    rules: list[Rule] = []
    written = 0
    for line in lines:
        with at(line.place):
            if not (text := without_comment(line.text).strip()):
                continue
            if (written := written + 1) > MAX_CONSTRAINTS or len(rules) > MAX_RULES:
                raise Mistake(
                    f"there may be at most {MAX_CONSTRAINTS} lines of constraints, "
                    f"with {MAX_RULES} comparisons in all"
                )
            typed = as_constraints(layout, text)
            try:
                rules += _rules_of(layout, typed, line.place)
            except Mistake:
                check_not_prose(typed, layout.variables)
                raise
    return tuple(rules)


def _rules_of(layout: Layout, text: str, place: Place) -> Iterator[Rule]:
    conditions = parse_conditions(text, tuple(layout.variables))
    _check_whole_bounds(layout, as_typed(text))
    for condition, own in conditions:
        for part in _conjuncts(condition):
            is_any = (part.op, part.value, len(part.args)) == ("call", "any", 1)
            expr = _Resolver(layout, part).typed(part.args[0] if is_any else part, "condition")
            expr = _on_any(layout, expr) if is_any else _indexed(layout, expr, True)
            yield Rule(expr, *scope_of(layout, expr), own, place, text)


def _check_whole_bounds(layout: Layout, text: str) -> None:
    """Raises Mistake for `n <= 1.500`, unless the line has a real or a quotient in it."""
    words = {word.partition("_i")[0] for word in re.findall(r"\w+", text)}
    has_real = any(layout.variables[x].kind == "real" for x in words & layout.variables.keys())
    if not has_real and "/" not in text:
        for bound in re.findall(r"[<=≤⩽≦]\s*([0-9.]+)\s*(?:[;,]|$)", QUOTED.sub("", text)):
            check_whole(bound)


def _conjuncts(expr: Expr) -> list[Expr]:
    if expr.op != "and":
        return [expr]
    return [part for arg in expr.args for part in _conjuncts(arg)]


def scope_of(layout: Layout, *exprs: Expr) -> tuple[int, tuple[str, ...]]:
    """The level on which the expressions have their values, and the forms that they need."""
    level, deepest = 0, ""
    forms: tuple[str, ...] = ()
    for leaf in (leaf for expr in exprs for leaf in leaves(expr)):
        (own, needed), label = _scope_of_leaf(layout, leaf), ", ".join(names_in(leaf))
        if layout.encloses(level, own):
            level, deepest = own, label
        elif not layout.encloses(own, level):
            raise Mistake(
                f"'{deepest}' and '{label}' are in different blocks or have different sizes, so "
                f"their values do not pair up; compare with min({label}) or max({label})"
            )
        if needed:
            forms = layout.common_forms(forms or needed, needed)
            if not forms:
                raise Mistake(f"no form or 'if' has '{label}' together with the others here")
    return level, layout.undecided(level, forms)


def leaves(expr: Expr) -> Iterator[Expr]:
    """The names, indexes, aggregates and predicates of columns, without what is inside them.

    A subscripted name is a leaf too, and so are the leaves of its subscripts.
    """
    whole = ("name", "index", "row", "values", "second", *AGGREGATES)
    if expr.op in whole or (expr.op in PREDICATES and expr.value):
        yield expr
    elif expr.op == "at":
        yield expr
        yield from (leaf for arg in expr.args[1:] for leaf in leaves(arg))
    else:
        for arg in expr.args:
            yield from leaves(arg)


def _scope_of_leaf(layout: Layout, leaf: Expr) -> tuple[int, tuple[str, ...]]:
    if leaf.op == "name":
        return layout.variables[leaf.value].level, layout.variables[leaf.value].forms
    if leaf.op in ("index", "row"):
        return leaf.value or 0, ()
    if leaf.op == "at":
        return layout.parent(axes_of(layout, leaf)[0].value), ()
    if leaf.op == "total":
        return 0, ()
    return layout.parent(leaf.value), layout.levels[leaf.value].forms


def _indexed(layout: Layout, expr: Expr, is_rule: bool = False) -> Expr:
    """`expr` with its letters tied to levels, and an open `index` to that of its variables."""
    expr = _without_letters(layout, expr)
    for node in walk(expr):
        if node.op == "at":
            check_cell(layout, node)
        if node.op == "decimals" and node.args[0].op == "at":
            raise Mistake("decimals takes a plain name, as in decimals(x)")
    if any(node.op == "second" for node in walk(expr)):
        if not is_rule:
            raise Mistake("'i' and 'j' run over all pairs only in a whole constraint")
        expr = _on_pairs(expr)
    if not any(node == Expr("index") for node in walk(expr)):
        return expr
    level = scope_of(layout, expr)[0]
    if not level:
        raise Mistake("'index' needs a variable of an array or a block beside it")

    def tie(node: Expr) -> Expr:
        if node == Expr("index"):
            return Expr("index", (), level)
        return node._replace(args=tuple(map(tie, node.args)))

    return tie(expr)


def _without_letters(layout: Layout, expr: Expr) -> Expr:
    if not letters_in(expr):
        return expr
    if plain := as_names(expr):
        with suppress(Mistake):  # Rows of different sizes pair up as far as both reach.
            scope_of(layout, plain)
            return plain
    for cell in (node for node in walk(expr) if node.op == "at"):
        check_cell(layout, cell)
    cells = [leaf for leaf in leaves(expr) if leaf.op == "at" and letters_in(leaf)]
    levels = {layout.variables[cell.args[0].value].level for cell in cells}
    beside = (x for x in leaves(expr) if x.op in ("name", "index"))
    is_placed = any(x.op == "index" or _scope_of_leaf(layout, x)[0] in levels for x in beside)
    return tied(layout, expr, may_shift=not is_placed)


def key_of_pairs(expr: Expr) -> Expr | None:
    """`y`, for a rule on all pairs that reads `i == j or y[i] != y[j] or ...`."""
    if expr.op != "pairs" or expr.args[0].op != "or":
        return None
    condition, *sides = expr.args
    compared = {}
    for op, operands, _ in condition.args:
        if op in ("==", "!=") and all(one.op == "side" for one in operands):
            first, second = (sides[at] for at in sorted(one.value for one in operands))
            if second.op == "second" and second.args[0] == first:
                compared[op, first.op == "index"] = first
    return compared.get(("!=", False)) if ("==", True) in compared else None


def _on_any(layout: Layout, expr: Expr) -> Expr:
    """The rule that the condition holds for some `j`, at each position of its other values."""
    if "j" not in letters_in(expr):
        raise Mistake(f"any needs the subscript j, as in {_ANY}")
    rule = _indexed(layout, tied(layout, expr, may_shift=False, free="j"), True)
    if rule.op != "pairs" or rule.args[1].op == "second":
        raise Mistake(f"any needs a value without j, as in {_ANY}; or write count(...) >= 1")
    return rule._replace(op="any")


def _on_pairs(expr: Expr) -> Expr:
    """A `pairs` of the condition and of the columns that it reads, the `second` ones last."""
    if expr.op in ("!=", "<", ">"):
        one, other = (arg.args[0] if arg.op == "second" else arg for arg in expr.args)
        if one == other:
            raise Mistake(
                f"this is false where i is j; write distinct({show(one)}), or put 'i == j or' first"
            )

    def is_side(node: Expr) -> bool:
        return node.op in ("len", "decimals") or next(leaves(node), None) == node

    sides: list[Expr] = []

    def collect(node: Expr) -> Expr | None:
        if node.op == "member":
            raise Mistake("'in' a row cannot be part of a constraint on all pairs")
        if is_side(node) and node not in sides:
            sides.append(node)
        return node if is_side(node) else None

    rewritten(expr, collect)
    sides.sort(key=lambda side: side.op == "second")
    condition = rewritten(expr, lambda x: Expr("side", (), sides.index(x)) if x in sides else None)
    return Expr("pairs", (condition, *sides))


def parse_alphabet(alphabet: str) -> str:
    """The printable letters of an alphabet such as `a-z0-9_`."""
    check_ranges(alphabet)
    ranges = re.findall(r"(.)-(.)", alphabet)
    if ranges and alphabet.startswith("[") and alphabet.endswith("]"):
        raise Mistake(f'an alphabet takes no brackets: write "{alphabet[1:-1]}"')
    for first, last in ranges:
        if first < last < "~" and not (first.isalnum() or last.isalnum()):
            raise Mistake(f"'{first}-{last}' would be a range of signs; put a plain '-' last")
    try:
        letters = letters_of(alphabet, MAX_LETTERS)
    except ValueError as error:
        raise Mistake(str(error)) from None
    if not (printable := "".join(filter(str.isprintable, letters))):
        raise Mistake("the alphabet is empty")
    return printable


def type_of(layout: Layout, expr: Expr) -> str:
    """`number`, `text` or `condition`."""
    if expr.op in ("at", "second", "values"):
        return type_of(layout, expr.args[0])
    if expr.op == "name":
        kind = layout.variables[expr.value].kind
        return "text" if kind in TEXT_KINDS else "condition" if kind == "flag" else "number"
    if expr.op in (*COMPARISONS, *PREDICATES, *TESTS, "pairs", "any") and not is_function(expr):
        return "condition"
    return "text" if expr.op == "text" else "number"


class _Resolver:
    """Resolves the names in a parsed expression, checks its types, and finds its levels."""

    def __init__(self, layout: Layout, whole: Expr) -> None:
        self.layout = layout
        # Where the input has an `i` of its own, `a[i]` means it only beside others of its line.
        bare = rewritten(whole, lambda node: number(0) if node.op == "at" else None)
        variables = layout.variables
        near = {variables[one].level for one in names_in(bare) if one in variables}
        near -= {0} if not set(LETTERS) & set(names_in(bare)) else set()
        self.letters = [x for x in LETTERS if x not in variables or variables[x].level not in near]

    def typed(self, expr: Expr, wanted: str) -> Expr:
        return self.require(self.resolve(expr), wanted)

    def require(self, expr: Expr, wanted: str) -> Expr:
        if (found := type_of(self.layout, expr)) == wanted:
            return expr
        if wanted == "condition":
            raise Mistake(f"expected a condition such as '1 <= n <= 100', found {_NOUNS[found]}")
        if expr.op != "name":
            raise Mistake(f"expected {_NOUNS[wanted]}, found {_NOUNS[found]}")
        hint = {"text": f"; its length is len({expr.value})", "number": ""}.get(
            found, f"; the number of such lines is count({expr.value})"
        )
        raise Mistake(f"'{expr.value}' is not {_NOUNS[wanted]}{hint}")

    def resolve(self, expr: Expr) -> Expr:
        op, args = expr.op, expr.args
        if op in ("number", "text"):
            return expr
        if op == "name":
            return self.variable(expr.value)
        if op == "at":
            if (row := self.variable(args[0].value)).op != "name":
                raise Mistake(f"'{args[0].value}' is no variable, so it takes no subscript")
            return Expr(op, (row, *(self.typed(arg, "number") for arg in args[1:])))
        if op == "matches":
            text = self.typed(args[0], "text")
            return Expr(op, (text,), (expr.value, parse_pattern(expr.value)))
        if op == "member":
            row = _indexed(self.layout, self.resolve(args[1]))
            if not (level := scope_of(self.layout, row)[0]):
                raise Mistake(
                    f"'{show(row)}' is a single value; 'in' needs a row, a list or a range"
                )
            item = self.typed(args[0], "text" if type_of(self.layout, row) == "text" else "number")
            return Expr(op, (item, Expr("values", (row,), level)))
        if op == "call":
            return self.call(expr.value, [self.resolve(arg) for arg in args])
        if op in ("and", "or", "not"):
            return Expr(op, tuple(self.typed(arg, "condition") for arg in args))
        if op == "alphabet":
            letters, banned = expr.value
            return Expr(op, (self.typed(args[0], "text"),), (parse_alphabet(letters), banned))
        if op == "in" or op in COMPARISONS:
            sides = [self.resolve(arg) for arg in args]
            all_text = all(type_of(self.layout, side) == "text" for side in sides)
            wanted = "text" if all_text or any(side.op == "text" for side in sides) else "number"
            return Expr(op, tuple(self.require(side, wanted) for side in sides))
        return folded(op, *(self.typed(arg, "number") for arg in args))

    def variable(self, text: str) -> Expr:
        if text == "index":
            return Expr("index")
        if text in self.letters:
            return Expr("letter", (), text)
        if text in self.layout.variables:
            return name(text)
        stem, _, subscript = text.rpartition("_")
        if stem in self.layout.variables:
            if subscript.isdigit():
                return Expr("at", (name(stem), number(int(subscript[:20]))))
            if subscript in ("i", "j", "ij", "ji"):
                return Expr("at", (name(stem), *(Expr("letter", (), x) for x in subscript)))
            if subscript in self.layout.variables:
                return Expr("at", (name(stem), name(subscript)))
        if text[-1] in "ij" and (stem := text.rstrip("ij")) in self.layout.variables:
            raise Mistake(f"unknown name '{text}'; for each value of {stem}, write {stem}")
        known = [*self.layout.variables, "index"]
        raise Mistake(f"unknown name '{text}'{suggestion(text, known)}")

    def call(self, function: str, args: list[Expr]) -> Expr:
        if function == "|":
            function = "len" if type_of(self.layout, args[0]) == "text" else "abs"
        if function in PREDICATES:
            return self.predicate(function, args)
        if function == "any":
            raise Mistake(f"any takes one condition and is a whole constraint, as in {_ANY}")
        if function not in _ARGUMENTS:
            hint = suggestion(function, [*_ARGUMENTS, *PREDICATES])
            raise Mistake(f"unknown function '{function}'{hint}")
        fewest, most, usage = _ARGUMENTS[function]
        if not fewest <= len(args) <= most:
            raise Mistake(f"{function} is written {usage}")
        if function in ("len", "decimals"):
            kinds = ("real",) if function == "decimals" else ("word", "line")
            named = args[0].args[0] if args[0].op == "at" else args[0]
            if named.op != "name" or self.layout.variables[named.value].kind not in kinds:
                raise Mistake(f"{function} needs a variable of type {' or '.join(kinds)}")
            return Expr(function, (args[0],))
        if function == "abs" or (function in ("min", "max") and len(args) > 1):
            return folded(function, *(self.require(arg, "number") for arg in args))
        if function == "count":
            self.require(args[0], "condition")
        elif function in ("min", "max") or type_of(self.layout, args[0]) == "text":
            self.require(args[0], "number")
        inner = _indexed(self.layout, args[0])
        level = scope_of(self.layout, inner)[0]
        if not level:
            if function in ("total", "count", "sum") and type_of(self.layout, inner) == "condition":
                return Expr("total", (inner,), 0)
            raise Mistake(f"{function} needs an array or a variable of a block, as in {usage}")
        op = {"min": "least", "max": "greatest", "count": "sum"}.get(function, function)
        return Expr(op, (inner,), level)

    def check_lines(self, function: str, columns: list[Expr]) -> None:
        """Raises Mistake unless these are different variables on the lines of one block."""
        variables = [self.layout.variables[x.value] for x in set(columns) if x.op == "name"]
        if len(variables) < len(columns) or len({x.level for x in variables}) > 1:
            raise Mistake(
                f"{function} needs two different variables of one block, as in {function}(y, x) "
                "for the forms 'add = 1 x' and 'take = 2 y'"
            )

    def predicate(self, function: str, args: list[Expr]) -> Expr:
        layout, predicate = self.layout, PREDICATES[function]
        usage = predicate.usage(function)
        if not predicate.signature_for(len(args)):
            raise Mistake(f"{function} is written {usage}")
        first = layout.variables.get(args[0].value) if args[0].op == "name" else None
        is_letters = predicate.takes == "text" and first and first.kind == "char"
        if is_letters and len(args) > 1:
            raise Mistake(f'{function} needs a word or a line; for characters, count(g == "#")')
        if is_letters and first and first.rank == 2:
            raise Mistake(f"{function} needs a word, a line or a row of characters, not a grid")
        call = Call(predicate, tuple(args), first.level if is_letters and first else 0)
        columns = [_indexed(layout, column) for column in call.columns]
        if predicate.order_lines:
            self.check_lines(function, columns)
        level = scope_of(layout, *columns[: 1 if predicate.order_lines else None])[0]
        if any(not scope_of(layout, column)[0] for column in columns):
            raise Mistake(f"{function} needs arrays or variables of a block, as in {usage}")
        args = call.in_order(call.singles, columns)
        takes = predicate.takes
        if takes == "integers or text":
            takes = "text" if type_of(layout, args[0]) == "text" else "integers"
        for arg in args if takes != "anything ordered" else ():
            self.require(arg, "text" if takes == "text" else "number")
            if takes == "integers" and any(
                layout.variables[x].kind == "real" for x in names_in(arg)
            ):
                raise Mistake(f"{function} needs integers, as in {usage}")
        outer = layout.parent(level)
        for single in call.singles if columns else ():
            if not layout.encloses(scope_of(layout, single)[0], outer):
                fault = f"'{show(single)}' must be a single value here"
                fault = "the number of vertices comes first" if single is call.vertices else fault
                raise Mistake(f"{fault}, as in {usage}")
        if Trait.NUMBERED in predicate.traits:
            args.append(Expr("first"))  # the bounds decide its value later
        return Expr(function, tuple(args), level)
