r"""Puts a description's constraints as a statement has them, in Markdown.

    1 <= a <= 2e5      $1 \le a_{i} \le 2 \cdot 10^{5}$
    tree(n, u, v)      the edges ($u_{i}$, $v_{i}$) form a tree on $n$ vertices

Each line is parsed again, since its rules have lost its chains and its subscripts. Words and
mathematics mix, so each piece of mathematics is marked, and neighbours are joined at the end.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product, takewhile
from typing import NamedTuple

from harness.spec import Spec
from harness.spec.expressions import COMPARISONS, MAX_DECIMALS, Expr, Number, spell_decimal, walk
from harness.spec.layout import Layout, Line, Repeat, statements
from harness.spec.parse.subscripts import LETTERS
from harness.spec.parse.syntax import parse_conditions
from harness.spec.predicates import PREDICATES
from harness.statement.markdown import as_code
from harness.statement.words import Words, predicate_key

_OPEN, _CLOSE = "\0", "\1"
_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "*": r"\cdot", "%": r"\bmod"}
_COMPARED = {"<=": "at_most", ">=": "at_least", "==": "exactly"}
_OR, _AND, _TEST, _WORDS, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
"""How tightly an expression holds together. One that is looser than its place gets parentheses."""
_Piece = tuple[str, int]


def constraints_of(spec: Spec | None, words: Words, beyond: Spec | None = None) -> list[str]:
    """An item for each constraint of `spec` that `beyond` does not have."""
    if spec is None:
        return []
    known = {rule.line for rule in beyond.rules} if beyond else set()
    lines = dict.fromkeys(rule.line for rule in spec.rules if rule.line not in known)
    items = []
    for line in lines:
        for condition, _ in parse_conditions(line, spec.names):
            marked = _Writer(spec.layout, words, condition).constraint()
            joined = re.sub(f"{_CLOSE} ?{_OPEN}", " ", marked)
            items.append(re.sub(f"[{_OPEN}{_CLOSE}]", "$", joined))
    return items


def number_in_latex(value: Number) -> str:
    r"""As statements write it: `1000`, `2 \cdot 10^{5}`, `10^{9} + 7`, `2^{31} - 1`, `12\,345`."""
    if value < 0:
        return "-" + number_in_latex(-value) if _is_term(-value) else "-" + _grouped(int(-value))
    if value.denominator != 1:
        if value.numerator == 1 and re.fullmatch("10{4,}", str(value.denominator)):
            return f"10^{{-{len(str(value.denominator)) - 1}}}"
        if (scaled := value * 10**MAX_DECIMALS).denominator == 1:
            return spell_decimal(int(scaled), MAX_DECIMALS).rstrip("0")
        return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
    whole = int(value)
    if found := re.fullmatch("([1-9])(0{4,})", str(whole)):
        return ("" if found[1] == "1" else rf"{found[1]} \cdot ") + f"10^{{{len(found[2])}}}"
    if found := re.fullmatch("1(0{7,})([1-9])", str(whole)):
        return f"10^{{{len(found[1]) + 1}}} + {found[2]}"
    for less in (0, 1):
        if whole >= 2**20 - 1 and (whole + less).bit_count() == 1:
            return f"2^{{{(whole + less).bit_length() - 1}}}" + " - 1" * less
    return _grouped(whole)


def _is_term(value: Number) -> bool:
    return not re.search(" [+-] ", number_in_latex(value))


def _grouped(whole: int) -> str:
    return f"{whole:,}".replace(",", r"\," * (whole >= 10_000))


def _math(latex: str) -> str:
    return f"{_OPEN}{latex}{_CLOSE}"


def _as_latex(marked: str) -> str:
    """All of it as mathematics, for a subscript or an exponent."""
    parts = re.split(f"[{_OPEN}{_CLOSE}]", marked)
    words = (re.sub(r"[^\w ]", "", part) for part in parts[::2])
    parts[::2] = [rf"\text{{{one}}}" if one.strip() else " " for one in words]
    return "".join(parts).strip()


def _between(opening: str, marked: str, closing: str) -> str:
    return _math(opening) + marked + _math(closing)


def _listed(items: Sequence[str]) -> str:
    return f"{_math(',')} ".join(items)


class _Chain(NamedTuple):
    """Comparisons such as `1 <= n, m <= 9`: lists of values, with a sign between each two."""

    lists: list[list[Expr]]
    signs: list[str]


def _chains(links: Sequence[Expr]) -> list[Expr | _Chain]:
    """Conditions that all hold, with their comparisons gathered into chains."""
    parts: list[Expr | _Chain] = []
    while links:
        if links[0].op not in COMPARISONS:
            parts, links = [*parts, links[0]], links[1:]
            continue
        lefts, rights = _lists(links)
        if not (parts and isinstance(chain := parts[-1], _Chain) and chain.lists[-1] == lefts):
            parts.append(chain := _Chain([lefts], []))
        chain.lists.append(rights)
        chain.signs.append(links[0].op)
        links = links[len(lefts) * len(rights) :]
    return parts


def _lists(links: Sequence[Expr]) -> tuple[list[Expr], list[Expr]]:
    """The two longest lists whose values the first links compare, each with each."""
    run = [link.args for link in takewhile(lambda link: link.op == links[0].op, links)]
    rights = [right for _, right in takewhile(lambda pair: pair[0] == run[0][0], run)]
    lefts: list[Expr] = []
    while run and run[: len(rights)] == list(product([run[0][0]], rights)):
        lefts, run = [*lefts, run[0][0]], run[len(rights) :]
    return lefts, rights


@dataclass
class _Writer:
    """Writes one constraint. With `is_whole`, a row's name stands for the row, not for a value."""

    layout: Layout
    words: Words
    condition: Expr
    is_whole: bool = False
    notes: list[str] = field(default_factory=list)

    def constraint(self) -> str:
        text = self.write(self.condition)
        return text + "".join(f" ({note})" for note in dict.fromkeys(self.notes))

    def write(self, expr: Expr, least: int = _OR) -> str:
        text, binding = self.piece(expr)
        if binding >= least:
            return text
        return f"({text})" if binding < _SUM else _between("(", text, ")")

    def whole(self, expr: Expr) -> str:
        return replace(self, is_whole=expr.op == "name").write(expr)

    def text(self, expr: Expr) -> str:
        """A row of characters is one text, and a row of words is many."""
        kinds = {self.layout.variables[name].kind for name in self.names_in(expr)}
        return self.whole(expr) if kinds == {"char"} else self.write(expr)

    def piece(self, expr: Expr) -> _Piece:
        op, args = expr.op, expr.args
        if op == "number":
            latex = number_in_latex(expr.value)
            is_sum = expr.value < 0 or not _is_term(expr.value)
            return _math(
                latex
            ), _SUM if is_sum else _PRODUCT if "\\" in latex or "^" in latex else _ATOM
        if op == "text":
            typed = re.sub("[_#&%{}]", r"\\\g<0>", expr.value)
            is_plain = re.fullmatch(r"(?: ?[\w#&%{}.,:;!?+*/=()<>@|\[\]-])+", expr.value)
            return _math(rf"\texttt{{{typed}}}") if is_plain else as_code(expr.value), _ATOM
        if op == "name":
            return self.name(expr.value)
        if op == "at":
            subscripts = [_as_latex(self.write(arg)) for arg in args[1:]]
            return _math(_variable(args[0].value, subscripts)), _ATOM
        if op == "call":
            return self.call(expr.value, args)
        if op == "or":
            return f" {self.words('or')} ".join(self.write(arg, _TEST) for arg in args), _OR
        if op == "and" or op in COMPARISONS:
            parts = [self.chain(part) for part in _chains(args if op == "and" else [expr])]
            return f" {self.words('and')} ".join(parts), _AND if len(parts) > 1 else _TEST
        if op in ("in", "member", "alphabet", "matches"):
            return self.test(expr, is_negated=False), _TEST
        if op == "not" and args[0].op in ("in", "member", "matches"):
            return self.test(args[0], is_negated=True), _TEST
        if op == "not":
            return _math(r"\neg") + self.write(args[0], _ATOM), _TEST
        return self.arithmetic(op, *args)

    def chain(self, chain: Expr | _Chain) -> str:
        if isinstance(chain, Expr):
            return self.write(chain, _AND)
        if len(chain.signs) == 1 and (key := _COMPARED.get(chain.signs[0])):
            pairs = [(self.piece(x), self.write(y, _SUM)) for x, y in product(*chain.lists)]
            if all(binding == _WORDS for (_, binding), _ in pairs):
                sentences = (self.words(key, x=text, y=limit) for (text, _), limit in pairs)
                return f" {self.words('and')} ".join(sentences)
        first, *others = (_listed([self.write(x, _SUM) for x in one]) for one in chain.lists)
        links = zip(chain.signs, others, strict=True)
        return first + "".join(f" {_math(_SIGNS.get(sign, sign))} {side}" for sign, side in links)

    def test(self, expr: Expr, *, is_negated: bool) -> str:
        item, *others = expr.args
        if expr.op == "alphabet":
            letters, is_banned = expr.value
            key = "banned" if is_banned else "alphabet"
            return self.words(key, s=self.text(item), letters=as_code(letters))
        if expr.op == "matches":
            key = "mismatches" if is_negated else "matches"
            return self.words(key, s=self.text(item), pattern=as_code(expr.value))
        options = _between(r"\{", _listed([self.write(one) for one in others]), r"\}")
        sign = _math(r"\notin" if is_negated else r"\in")
        return f"{self.write(item)} {sign} {options if expr.op == 'in' else self.whole(others[0])}"

    def arithmetic(self, op: str, left: Expr, right: Expr) -> _Piece:
        if op == "^":
            exponent = _as_latex(self.write(right))
            return self.write(left, _ATOM) + _math(f"^{{{exponent}}}"), _POWER
        if op == "-" and left.op == "number" and left.value == 0:
            return _math("-") + self.write(right, _PRODUCT), _SUM
        binding = _SUM if op in "+-" else _PRODUCT
        is_loose = op in "+*" and right.op == "number"
        sides = self.write(left, binding), self.write(right, binding + (not is_loose))
        text = f" {_math(_SIGNS.get(op, op[0]))} ".join(sides)
        return (_between(r"\lfloor", text, r"\rfloor"), _ATOM) if op == "//" else (text, binding)

    def call(self, function: str, args: Sequence[Expr]) -> _Piece:
        first = args[0]
        if function in PREDICATES:
            return self.predicate(function, args)
        if function == "any":
            return self.words("any", x=self.write(first), j=_math("j")), _WORDS
        if function in ("|", "abs", "len"):
            return _between(r"\lvert", self.write(first), r"\rvert"), _ATOM
        if function == "decimals":
            return self.words("decimals", x=self.write(first)), _WORDS
        if function in ("min", "max"):
            values = _listed([self.write(arg) for arg in args])
            over = "" if len(args) > 1 else self.range_of(first)
            return _between(rf"\{function}{over}(", values, ")"), _ATOM
        if function == "count":
            if tag := self.tag_of(first.value if first.op == "name" else ""):
                return self.words("lines", tag=tag), _WORDS
            return self.words("count", x=self.write(first)), _WORDS
        if function == "total":
            calls = {node.value for node in walk(self.condition) if node.op == "call"}
            if "sum" in calls:
                return self.words("total", x=self.write(first, _PRODUCT)), _WORDS
            self.notes.append(self.words("overall"))
        return _math(r"\sum") + " " + self.write(first, _PRODUCT), _SUM

    def predicate(self, name: str, args: Sequence[Expr]) -> _Piece:
        predicate = PREDICATES[name]
        signature = predicate.signature_for(len(args))
        assert signature
        is_row = sum(signature.are_columns(len(args)) or ()) == 1
        write = self.text if predicate.takes == "text" else self.whole if is_row else self.write
        texts = list(map(write, args))
        *names, last = signature.names
        values = dict(zip(names, texts, strict=False)) | {last: ", ".join(texts[len(names) :])}
        key = predicate_key(name, predicate.signatures.index(signature))
        return self.words(key, **values), _WORDS if predicate.is_function else _TEST

    def name(self, name: str) -> _Piece:
        variables = self.layout.variables
        if tag := self.tag_of(name):
            return self.words("line", tag=tag), _TEST
        if name == "index":
            ranks = [variables[one].rank for one in self.names_in(self.condition)]
            return _math(self.letters[2 in ranks]), _ATOM
        if name in variables and name not in LETTERS:
            return _math(_variable(name, [] if self.is_whole else self.subscripts(name))), _ATOM
        stem, _, subscript = name.rpartition("_")
        subscripts = list(subscript) if subscript in ("ij", "ji") else [_variable(subscript, [])]
        return _math(_variable(stem, subscripts) if stem else name), _ATOM

    @property
    def letters(self) -> list[str]:
        """For subscripts. None is a variable's name."""
        return [x for x in "ijklpqrst" if x not in self.layout.variables] + ["i'", "j'"]

    def names_in(self, expr: Expr) -> list[str]:
        return [x.value for x in walk(expr) if x.op == "name" and x.value in self.layout.variables]

    def range_of(self, expr: Expr) -> str:
        """The subscript of `max` over the values of a row."""
        letters = max(map(self.subscripts, self.names_in(expr)), key=len, default=[])
        return f"_{{{','.join(letters)}}}" if letters else ""

    def subscripts(self, name: str) -> list[str]:
        """A row's values have one, as have those of a block of single lines. A test case's none."""
        variables = self.layout.variables
        variable = variables[name]
        if variable.rank or not variable.level:
            return self.letters[: variable.rank]
        blocks = (one for one in statements(self.layout.body) if isinstance(one, Repeat))
        match next(one.body for one in blocks if one.level == variable.level):
            case (Line() as line,) if not any(variables[one].rank for one in line.names):
                return self.letters[:1]
        levels = (variables[one].level for one in self.names_in(self.condition))
        is_numbered = Expr("name", (), "index") in walk(self.condition)
        return self.letters[: is_numbered and variable.level == max(levels)]

    def tag_of(self, name: str) -> str | None:
        """What the lines of the form `name` start with."""
        forms = (form for choice in self.layout.choices for form in choice.forms)
        return next((as_code(form.tag) for form in forms if form.name == name), None)


def _variable(name: str, subscripts: Sequence[str]) -> str:
    r"""`x1` is `x_{1}`, and `cost` is `\mathit{cost}`."""
    if found := re.fullmatch("([A-Za-z])_?([0-9]+)", name):
        name, subscripts = found[1], [found[2], *subscripts]
    if len(name) > 1 and not name.isdigit():
        name = r"\mathit{" + name.replace("_", r"\_") + "}"
    return name + (f"_{{{','.join(subscripts)}}}" if subscripts else "")
