"""What the rules allow a word, a line or a character to be made of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from harness.portable.patterns import Pattern, admits
from harness.spec.expressions import COMPARISONS, Expr, names_in, walk
from harness.spec.layout import TEXT_KINDS, Layout, Variable
from harness.spec.parse.patterns import letter_sets
from harness.spec.parse.rules import Rule
from harness.spec.solve.system import Conflict

_PRINTABLE = "".join(map(chr, range(ord(" "), ord("~") + 1)))


def is_about(expr: Expr, name: str) -> bool:
    """Whether the condition only compares this variable's text with fixed texts."""
    plain = ("name", "text", "and", "or", "not", "in", "alphabet", *COMPARISONS)
    return names_in(expr) == [name] and all(node.op in plain for node in walk(expr))


def accepts(expr: Expr, text: str) -> bool:
    """Whether a condition that `is_about` a variable holds for this text."""
    if expr.op in ("and", "or", "not"):
        results = [accepts(arg, text) for arg in expr.args]
        return all(results) if expr.op == "and" else any(results) != (expr.op == "not")
    first, *rest = (text if arg.op == "name" else arg.value for arg in expr.args)
    if expr.op == "alphabet":
        letters, banned = expr.value
        return all((letter in letters) != banned for letter in first)
    return first in rest if expr.op == "in" else bool(COMPARISONS[expr.op](first, rest[0]))


def own_rules(variable: Variable, rules: Sequence[Rule]) -> list[Rule]:
    return [rule for rule in rules if is_about(rule.expr, variable.name)]


def options(variable: Variable, rules: Sequence[Rule]) -> list[str] | None:
    """The texts that a word or a line must be one of, if the rules list them."""
    own = [rule.expr for rule in own_rules(variable, rules)]
    for expr in own:
        if all(node.op in ("name", "text", "in", "==", "or") for node in walk(expr)):
            texts = dict.fromkeys(node.value for node in walk(expr) if node.op == "text")
            fits = [x for x in texts if variable.kind == "line" or (x and " " not in x)]
            return [text for text in fits if all(accepts(other, text) for other in own)]
    return None


def unstated(layout: Layout, rules: Sequence[Rule]) -> Iterator[str]:
    """The texts whose letters no alphabet, list or regular expression gives."""
    for variable in layout.variables.values():
        if variable.kind in TEXT_KINDS and options(variable, rules) is None:
            own = (rule.expr for rule in rules if names_in(rule.expr) == [variable.name])
            if not any(x.op == "matches" or (x.op == "alphabet" and not x.value[1]) for x in own):
                yield variable.name


def alphabet(variable: Variable, rules: Sequence[Rule], wanted: str | None = None) -> str:
    """The letters to draw from: the `wanted`, or else the named or a-z, that the rules allow."""
    own = [rule.expr for rule in own_rules(variable, rules)]
    nodes = [
        node for rule in rules if variable.name in names_in(rule.expr) for node in walk(rule.expr)
    ]
    named = "".join(node.value[0] for node in nodes if node.op == "alphabet" and not node.value[1])
    if patterns := [node.value[1] for node in nodes if node.op == "matches"]:
        named += "".join(_letters_of(one) for pattern in patterns for one in letter_sets(pattern))
        named += "".join(node.value for node in nodes if node.op == "text")
    usual = named or ascii_lowercase + " "
    if variable.kind == "char":
        usual += "".join(node.value for node in nodes if node.op == "text" and len(node.value) == 1)
    else:
        own = [expr for expr in own if expr.op == "alphabet"]

    def allowed(letters: str) -> str:
        return "".join(
            letter
            for letter in dict.fromkeys(letters)
            if (letter != " " or variable.kind == "line")
            and (letter in _PRINTABLE or variable.kind != "char")
            and all(accepts(expr, letter) for expr in own)
        )

    return allowed(wanted) if wanted is not None else allowed(usual) or allowed(_PRINTABLE)


def _letters_of(letter: Pattern) -> str:
    """What a class such as `[^a]` has of printable ASCII, and some others that it names."""
    named = (chr(x) for low, high in letter[1] for x in range(low, min(high, low + 99) + 1))
    return "".join(x for x in (*_PRINTABLE, *named) if x.isprintable() and admits(letter, x))


def check(layout: Layout, rules: Sequence[Rule]) -> None:
    """Raises Conflict if the rules leave some variable no text."""
    for variable in layout.variables.values():
        if variable.kind in TEXT_KINDS:
            listed = None if variable.kind == "char" else options(variable, rules)
            if not (alphabet(variable, rules) if listed is None else listed):
                raise Conflict(frozenset(rule.text for rule in own_rules(variable, rules)))
