"""Parses an input description into a Layout."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from harness.model.errors import ConfigError, Place, Written, suggestion
from harness.model.text import excerpt
from harness.spec.errors import Mistake
from harness.spec.expressions import ARITHMETIC, COMPARISONS, Expr, walk
from harness.spec.layout import (
    Condition,
    Fixed,
    Form,
    If,
    Kind,
    Layout,
    Level,
    Line,
    OneOf,
    Repeat,
    Statement,
    Until,
    Variable,
)
from harness.spec.parse.rules import parse_rules
from harness.spec.parse.syntax import KEYWORDS, folded, parse_size, unquoted, without_comment

RESERVED = ("count", "seed", "shape", "index")
MAX_LINES = 200
MAX_VARIABLES = 200
MAX_BLOCK_DEPTH = 8

_TOO_DEEP = f"blocks may be nested at most {MAX_BLOCK_DEPTH} deep"
_TYPES = ("int", "real", "word", "line", "char")
_MEANT = {"str": "word", "string": "word", "float": "real", "double": "real", "long": "int"}
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_QUOTED = "|".join(f"{quote}[^{quote}]*{quote}" for quote in "'\"")
_FIELD = re.compile(
    rf"({_NAME})((?:\[(?:[^\[\]]|\[[^\[\]]*\])*\])*)(?::\s*(\w+)(?:\+(\w+))?)?(?:\s+|$)"
)
_SIZE = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_ITEM = re.compile(rf"({_NAME})\s*\[([^\[\]]*)\]")
_FIXED = re.compile(rf"({_QUOTED})(?:\s+|$)")
_HEAD = re.compile(rf"""(repeat\b|if(?=[\s(]))((?:{_QUOTED}|[^:"'])*):\s*(.*)""")
_UNTIL = re.compile(rf"\s*(?:({_NAME})\s+)?until(?:\s+|(?=['\"]))(?![-+*/%^\s])(.+?)\s*")
_FORM = re.compile(rf"""({_NAME})\s*=\s*("[^"\s]+"|'[^'\s]+'|\S+)\s*(.*?)\s*:?""")
_ALLOWANCES = {"line": "space", "real": "minus0"}
_IN_CONDITIONS = (*ARITHMETIC, *COMPARISONS, "and", "or", "not", "in", "alphabet", "len")


class _Row(Struct, frozen=True):
    indent: int
    text: str
    place: Place


def parse_description(lines: Sequence[Written]) -> Layout:
    builder = _Builder()
    try:
        return builder.build(lines)
    except Mistake as mistake:
        raise ConfigError(str(mistake), builder.place) from None


class _Builder:
    """Reads the lines of a description in order. `place` is that of the current one."""

    def __init__(self) -> None:
        self.place = Place()
        self.rows: list[_Row] = []
        self.levels = [Level(0, (), (), is_block=True)]
        self.variables: dict[str, Variable] = {}
        self.choices: list[OneOf] = []
        self.conditions: dict[str, Condition] = {}
        self.around: dict[str, tuple[str, ...]] = {}
        self.context: tuple[str, ...] = ()  # the forms that the current line lies in
        self.siblings: dict[str, tuple[str, ...]] = {}  # the earlier forms of each one's `one of`
        self.words: set[str] = set()
        self.has_ended = False  # by `until end`

    def build(self, lines: Sequence[Written]) -> Layout:
        for line in lines:
            self.place = line.place
            text = without_comment(line.text).expandtabs(4)
            if text.strip():
                self.rows.append(_Row(len(text) - len(text.lstrip()), text.strip(), line.place))
            if len(self.rows) > MAX_LINES:
                raise Mistake(f"a description may have at most {MAX_LINES} lines")
        if not self.rows:
            raise Mistake("the input description is empty")
        self.words = {word for row in self.rows for word in re.findall(_NAME, row.text)}
        self.rows.reverse()
        return self.layout(self.body(0, -1))

    def layout(self, body: tuple[Statement, ...] = (), *further: Variable) -> Layout:
        variables = self.variables | {variable.name: variable for variable in further}
        levels, choices = tuple(self.levels), tuple(self.choices)
        return Layout(body, levels, variables, choices, self.conditions, self.around)

    def forms(self, block: int) -> tuple[str, ...]:
        """The form of this block that the current line lies directly in, if any."""
        return tuple(form for form in self.context[-1:] if self.layout().level_of(form) == block)

    @contextmanager
    def within(self, form: str) -> Iterator[None]:
        outer = self.around[form] = self.context
        if len(outer) >= MAX_BLOCK_DEPTH:
            raise Mistake(_TOO_DEEP)
        self.context += (form,)
        yield
        self.context = outer

    def indented(self, outer: int) -> Iterator[_Row]:
        """Takes the rows of a block, one at a time, so that an inner block can take its own."""
        if not self.rows or self.rows[-1].indent <= outer:
            raise Mistake("expected indented lines after the ':'")
        indent = self.rows[-1].indent
        while self.rows and self.rows[-1].indent > outer:
            row = self.rows.pop()
            self.place = row.place
            if row.indent != indent:
                raise Mistake(
                    "this line is indented differently from the lines before it in its block"
                )
            yield row

    def body(self, block: int, outer: int) -> tuple[Statement, ...]:
        return tuple(self.statement(row.text, block, row.indent) for row in self.indented(outer))

    def statement(self, text: str, block: int, indent: int) -> Statement:
        if self.has_ended:
            raise Mistake("nothing can follow a block that runs until the end of the input")
        if re.match(r"one\s+of\b", text):
            if not re.fullmatch(r"one\s+of\s*:", text):
                raise Mistake("write 'one of:', then each form on an indented line")
            return self.one_of(block, indent)
        if head := _HEAD.fullmatch(text):
            parse = self.repeat if head[1] == "repeat" else self.conditional
            return parse(head[2], head[3], block, indent)
        if re.match(r"repeat\b", text):
            raise Mistake("expected ':' after the number of passes, as in 'repeat n: u v'")
        if re.match(r"if\b.*[=<>]|else\s*:|elif\b.*:$", text):
            raise Mistake("write each case as an 'if' with a ':', as in 'if kind != 2:'")
        return Line(self.fields(text, block))

    def nested(self, rest: str, block: int, indent: int) -> tuple[Statement, ...]:
        """What follows a ':', on the same line or else indented below it."""
        return (self.statement(rest, block, indent),) if rest else self.body(block, indent)

    def repeat(self, head: str, rest: str, block: int, indent: int) -> Repeat:
        place, until = self.place, self.until(head, block)
        size = self.size(until.counter if until else head, block)
        path = (*self.levels[block].path, level := len(self.levels))
        if len(path) > MAX_BLOCK_DEPTH:
            raise Mistake(_TOO_DEEP)
        self.levels.append(Level(block, (size,), path, is_block=True, forms=self.forms(block)))
        body = self.nested(rest, level, indent)
        if until and self.layout().can_be_empty(body):
            self.place = place
            raise Mistake("a block that runs 'until' needs a line that each of its passes has")
        self.has_ended = bool(until and until.sentinel is None)
        return Repeat(level, body, until)

    def until(self, head: str, block: int) -> Until | None:
        if not (match := _UNTIL.fullmatch(head)):
            return None
        sentinel = None if match[2] == "end" else match[2][1:-1]
        if sentinel is None and (block or any(x in self.variables for x in self.context)):
            raise Mistake("a block inside another, or in a form, cannot run until the end")
        if sentinel is not None:
            if not re.fullmatch(_QUOTED, match[2]):
                raise Mistake("""write 'until end', or the last line in quotes: 'until "0 0"'""")
            _tokens_of(sentinel)
        usual = (f"passes{number if number > 1 else ''}" for number in count(1))
        counter = match[1] or next(x for x in usual if x not in {*self.words, *self.variables})
        self.declare(Variable(counter, "int", block, block, 0, self.forms(block)))
        return Until(counter, sentinel)

    def conditional(self, head: str, rest: str, block: int, indent: int) -> If:
        condition = Condition(self.condition(head, block), block, self.forms(block))
        same = (name for name, other in self.conditions.items() if other == condition)
        name = next(same, f"if#{len(self.conditions) + 1}")
        self.conditions[name] = condition
        with self.within(name):
            return If(name, self.nested(rest, block, indent))

    def condition(self, text: str, block: int) -> Expr:
        """Parsed as a constraint, beside a variable of the block that gives `index` its level."""
        layout = self.layout((), Variable("_here", "flag", block, block))
        if not text.strip() or text.count("(") != text.count(")"):
            raise Mistake("expected a condition such as 'if kind == 2:'")
        (rule, *_) = parse_rules(layout, [Written(f"({text}) or _here", self.place)])
        expr = rule.expr.args[0]
        for node in walk(expr):
            if node.op not in (*_IN_CONDITIONS, "name", "number", "text", "index"):
                raise Mistake("an 'if' may compare single values, their lengths and 'index'")
            if node.op == "name" and not self.is_at_hand(self.variables[node.value], block):
                raise Mistake(f"an 'if' cannot use '{node.value}': it is not a single value here")
        return expr

    def is_at_hand(self, variable: Variable, block: int) -> bool:
        """Whether the current line always has just one value of it, or one row."""
        forms = variable.forms or self.around.get(variable.name, ())[-1:]
        is_taken = not forms or any(form in self.context for form in forms)
        return is_taken and variable.level in (0, *self.levels[block].path)

    def one_of(self, block: int, outer: int) -> OneOf:
        forms: list[Form] = []
        for row in self.indented(outer):
            match = _FORM.fullmatch(row.text)
            if not match:
                raise Mistake("a form is a name, '=', a first token and the rest: 'ask = 2 l r'")
            name, tag, rest = match[1], unquoted(match[2]), match[3]
            if any(form.tag == tag for form in forms) or not tag.isprintable():
                raise Mistake(f"each form needs a first token of its own, unlike '{excerpt(tag)}'")
            self.declare(Variable(name, "flag", block, block))
            self.siblings[name] = tuple(form.name for form in forms)
            with self.within(name):
                body: tuple[Statement, ...] = (Line(self.fields(rest, block, Fixed(tag))),)
                if self.rows and self.rows[-1].indent > row.indent:
                    body += self.body(block, row.indent)
            forms.append(Form(name, tag, body))
        self.share_levels(forms)
        self.choices.append(OneOf(tuple(forms)))
        return self.choices[-1]

    def share_levels(self, forms: list[Form]) -> None:
        """Gives each array its level, now that all the forms that have it are known."""
        for name in dict.fromkeys(name for form in forms for name in form.names):
            variable = self.variables[name]
            if variable.rank:
                sizes = self.levels[variable.level].sizes
                level = self.array_level(variable.block, sizes, variable.forms)
                self.variables[name] = replace(variable, level=level)

    def fields(self, text: str, block: int, *first: Fixed) -> tuple[str | Fixed, ...]:
        fields: list[str | Fixed] = [*first]
        if not fields and text in ('""', "''"):
            return ()
        while text:
            if fixed := _FIXED.match(text):
                if not (tokens := _tokens_of(fixed[1][1:-1])):
                    raise Mistake('"" stands for an empty line, so it must be alone on its line')
                fields += map(Fixed, tokens)
                text = text[fixed.end() :]
                continue
            if not (match := _FIELD.match(text)):
                raise Mistake(
                    f"cannot read '{excerpt(text)}'; expected variables such as 'n', 'a[n]' or "
                    "'s:word', or a fixed token in quotes, with spaces between them"
                )
            text = text[match.end() :]
            variable = self.variable(match, block)
            if variable.rank == 2 and (fields or text):
                raise Mistake(f"the grid '{variable.name}' must be alone on its line")
            if variable.kind == "line" and (variable.rank or text):
                raise Mistake(
                    f"'{variable.name}' takes the rest of its line: put it last, with no size"
                )
            if variable.counter and text:
                raise Mistake(f"'{variable.name}' takes the rest of its line: put it last")
            earlier = self.variables.get(variable.name)
            siblings = self.siblings.get(variable.forms[0], ()) if variable.forms else ()
            if earlier and earlier.forms and earlier.forms[-1] in siblings and variable.rank < 2:
                self.share(earlier, variable)
            else:
                self.declare(variable)
            fields.append(variable.name)
        return tuple(fields)

    def variable(self, field: re.Match[str], block: int) -> Variable:
        name, kind, allows = field[1], field[3] or "int", field[4] or ""
        if kind not in _TYPES:
            hint = suggestion(_MEANT.get(kind, kind), _TYPES)
            raise Mistake(f"unknown type '{excerpt(kind)}'{hint}")
        if allows and allows != _ALLOWANCES.get(kind):
            known = " and ".join(f"'{one}+{extra}'" for one, extra in _ALLOWANCES.items())
            raise Mistake(f"unknown type '{kind}+{excerpt(allows)}'; there are {known}")
        forms, texts, counter = self.forms(block), _SIZE.findall(field[2]), ""
        if until := next(filter(None, map(_UNTIL.fullmatch, texts)), None):
            if not (counter := until[1]) or until[2] != "end" or texts[1:]:
                raise Mistake(f"a row of unwritten length is written {name}[n until end]")
            self.declare(Variable(counter, "int", block, block, 0, forms))
        sizes = tuple(self.size(counter or size, block) for size in texts)
        if len(sizes) > 2:
            raise Mistake(f"'{name}' has more than two sizes; put a grid under 'repeat'")
        level = self.array_level(block, sizes, forms) if sizes else block
        return Variable(name, cast(Kind, kind), level, block, len(sizes), forms, allows, counter)

    def share(self, earlier: Variable, again: Variable) -> None:
        shapes = {
            (v.kind, v.allows, v.rank, v.rank and self.levels[v.level].sizes)
            for v in (earlier, again)
        }
        if len(shapes) > 1 or earlier.counter != again.counter:
            raise Mistake(f"'{again.name}' has another type or size in an earlier form")
        self.variables[again.name] = replace(earlier, forms=earlier.forms + again.forms)

    def declare(self, variable: Variable) -> None:
        name = variable.name
        if name in RESERVED or name in KEYWORDS or name == "repeat":
            raise Mistake(f"'{name}' is reserved, so it cannot name a variable or a form")
        if name in self.variables:
            raise Mistake(f"the name '{name}' is used twice")
        if len(self.variables) >= MAX_VARIABLES:
            raise Mistake(f"a description may have at most {MAX_VARIABLES} variables")
        self.variables[name] = variable

    def array_level(self, block: int, sizes: tuple[Expr, ...], forms: tuple[str, ...]) -> int:
        wanted = (block, sizes, False, forms)
        for found, level in enumerate(self.levels):
            if (level.parent, level.sizes, level.is_block, level.forms) == wanted:
                return found
        path = (*self.levels[block].path, len(self.levels))
        self.levels.append(Level(block, sizes, path, is_block=False, forms=forms))
        return path[-1]

    def size(self, text: str, block: int) -> Expr:
        items: dict[str, Expr] = {}

        def named(match: re.Match[str]) -> str:
            key = f"_item{len(items)}"
            items[key] = self.item(match[1], match[2], block)
            return f" {key} "

        resolved = self.resolved(parse_size(_ITEM.sub(named, text)), block, items)
        if resolved.op == "number" and (resolved.value < 0 or resolved.value.denominator != 1):
            raise Mistake("a size must be a whole number, 0 or more")
        return resolved

    def earlier(self, name: str) -> Variable:
        if name not in self.variables:
            hint = suggestion(name, self.variables)
            raise Mistake(f"the size uses '{name}', which is not read before it{hint}")
        return self.variables[name]

    def item(self, name: str, subscript: str, block: int) -> Expr:
        """One value of a row, or of a variable of a block that has ended, as in `h[s[index]]`."""
        row = self.earlier(name)
        about = self.levels[row.level]
        whole = replace(row, level=about.parent, forms=about.forms)
        is_row = row.rank == 1 or (not row.rank and not row.forms)
        is_over = row.level not in (0, *self.levels[block].path)
        if row.kind != "int" or not (is_row and is_over and self.is_at_hand(whole, block)):
            raise Mistake(f"'{name}[...]' cannot be a size: '{name}' is not a row of integers here")
        return Expr("at", (Expr("name", (), name), self.size(subscript, block)))

    def resolved(self, expr: Expr, block: int, items: dict[str, Expr]) -> Expr:
        if expr.op == "number":
            return expr
        if expr.op == "name" and expr.value == "index":
            if not block:
                raise Mistake("'index' has no meaning outside a block")
            return Expr("index", (), block)
        if expr.op == "name":
            if expr.value in items:
                return items[expr.value]
            variable = self.earlier(expr.value)
            if variable.kind != "int" or not self.is_at_hand(variable, block):
                raise Mistake(f"'{expr.value}' cannot be a size: it is not a single integer here")
            return expr
        op = expr.value if expr.op == "call" else expr.op
        if op not in ARITHMETIC or (len(expr.args) == 1) != (op == "abs"):
            raise Mistake("a size may use numbers, earlier integers, arithmetic, abs, min and max")
        return folded(op, *(self.resolved(arg, block, items) for arg in expr.args))


def _tokens_of(text: str) -> list[str]:
    """The tokens of a text that was in quotes."""
    if " ".join(text.split()) != text or not text.isprintable():
        raise Mistake(f'"{excerpt(text)}" must be printable, with single spaces between its tokens')
    return text.split()
