"""Expands the FreeMarker that Polygon's scripts commonly use, and refuses the rest by name.

That is `<#list 1..9 as i>`, `<#list ["a", "b"] as s>`, `<#assign n = 5>`, `${n * i}` and comments.
"""

from __future__ import annotations

import ast
import operator
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.model.errors import ConfigError, Place, Written
from harness.model.text import excerpt

_TAG = re.compile(r"(<#--(?s:.*?)(?:-->|\Z)|</?[#@][^>\n]*>?|\$\{[^}\n]*\}?|\n)")
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
}
_MOST_STEPS = 1_000_000
_MOST_CHARACTERS = 1 << 24
_MOST_DEPTH = 20
_LARGEST = 10**40
_Value = int | str | list["_Value"]


def expanded(text: str, file: str) -> list[Written]:
    """The lines that a template stands for, each with the place where it ends."""
    pieces, line = [], 1
    for piece in filter(None, _TAG.split(text + "\n")):
        pieces.append(Written(piece, Place(file, line)))
        line += piece.count("\n")
    lines, current = [], []
    for part in _Expansion().of(_nested(iter(pieces), None, 0)):
        current.append(part.text)
        if part.text == "\n":
            lines.append(Written("".join(current).strip(), part.place))
            current = []
    return lines


@dataclass
class _Loop:
    tag: Written
    body: list[Written | _Loop]


def _nested(
    pieces: Iterator[Written], opening: Written | None, depth: int
) -> list[Written | _Loop]:
    body: list[Written | _Loop] = []
    for piece in pieces:
        if opening and re.fullmatch(r"</#list\s*>", piece.text):
            return body
        if not re.match(r"<#list\b", piece.text):
            body.append(piece)
        elif depth < _MOST_DEPTH:
            body.append(_Loop(piece, _nested(pieces, piece, depth + 1)))
        else:
            raise ConfigError(f"loops may nest at most {_MOST_DEPTH} deep", piece.place)
    if opening:
        raise ConfigError("this <#list> has no </#list>", opening.place)
    return body


@dataclass
class _Expansion:
    names: dict[str, _Value] = field(default_factory=dict)
    steps: int = 0
    characters: int = 0

    def of(self, body: list[Written | _Loop]) -> Iterator[Written]:
        for piece in body:
            if isinstance(piece, _Loop):
                yield from self._repeated(piece)
            else:
                text = self._text(piece)
                self._count(piece.place, len(text) + len(piece.text))
                yield Written(text, piece.place)

    def _count(self, place: Place, characters: int = 0) -> None:
        self.steps += 1
        self.characters += characters
        if self.steps > _MOST_STEPS or self.characters > _MOST_CHARACTERS:
            raise ConfigError("the script expands to too much text", place)

    def _text(self, piece: Written) -> str:
        text = piece.text
        if text.startswith("<#--") and text.endswith("-->"):
            return ""
        if assignment := re.fullmatch(r"<#assign\s+(\w+)\s*=(.*?)/?>", text):
            self.names[assignment[1]] = self._value(assignment[2], piece)
            return ""
        if text.startswith("${") and text.endswith("}"):
            value = self._value(text[2:-1], piece)
            if not isinstance(value, list):
                return str(value)
        if text.startswith(("<#", "</#", "<@", "</@", "${")):
            raise _refusal(piece)
        return text

    def _repeated(self, loop: _Loop) -> Iterator[Written]:
        tag = re.fullmatch(r"<#list(.*)\sas\s+(\w+)\s*>", loop.tag.text)
        if not tag:
            raise _refusal(loop.tag)
        name, outer = tag[2], self.names.get(tag[2])
        for value in self._items(tag[1], loop.tag):
            self._count(loop.tag.place)
            self.names[name] = value
            yield from self.of(loop.body)
        self.names.pop(name, None)
        self.names |= {} if outer is None else {name: outer}

    def _items(self, text: str, tag: Written) -> range | list[_Value]:
        ends = re.fullmatch(r"([^\"'.]+)\.\.([<!]?)(.+)", text)
        if not ends:
            if isinstance(items := self._value(text, tag), list):
                return items
            raise _refusal(tag)
        first, last = self._value(ends[1], tag), self._value(ends[3], tag)
        if not (isinstance(first, int) and isinstance(last, int)):
            raise _refusal(tag)
        step = 1 if first <= last else -1
        return range(first, last if ends[2] else last + step, step)

    def _value(self, text: str, piece: Written) -> _Value:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(re.sub(r"\?c\b", "", text).strip(), mode="eval")
            return self._evaluated(tree.body)
        except KeyError as error:
            raise ConfigError(f"{error} has no value here", piece.place) from None
        except (SyntaxError, ValueError, ZeroDivisionError, RecursionError, MemoryError):
            raise _refusal(piece) from None

    def _evaluated(self, node: ast.expr) -> _Value:
        """Raises ValueError unless it is whole-number arithmetic, a text or a list."""
        match node:
            case ast.Constant(value=int() | str() as value) if "${" not in str(value):
                return value
            case ast.Name(id=name):
                return self.names[name]
            case ast.List(elts=items):
                return [self._evaluated(item) for item in items]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._evaluated(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                a, b = self._evaluated(left), self._evaluated(right)
                if isinstance(a, int) and isinstance(b, int) and max(abs(a), abs(b)) < _LARGEST:
                    # FreeMarker would give a fraction, or a remainder of another sign.
                    is_inexact = isinstance(sign, ast.Div) and a % b
                    if not (is_inexact or (isinstance(sign, ast.Mod) and min(a, b) < 0)):
                        return int(_OPERATORS[type(sign)](a, b))
        raise ValueError


def _refusal(piece: Written) -> ConfigError:
    return ConfigError(
        f"cannot expand the FreeMarker '{excerpt(piece.text)}'; a script may have <#list>, "
        "<#assign> and ${...} of whole numbers and texts. Write its lines out",
        piece.place,
    )
