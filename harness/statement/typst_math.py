"""Writes a formula's MathML as Typst mathematics.

Every character becomes an escape or lies in a string, so nothing in a formula is read as Typst.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from harness.statement.formulas import Formula

_OVER = {"\u0332": "overline", "⏞": "overbrace", "⎴": "overbracket", "⏜": "overparen"}
_UNDER = {"\u0332": "underline", "⏟": "underbrace", "⎵": "underbracket", "⏝": "underparen"}
_COMBINING = {
    "\u02c6": "\u0302",
    "\u02dc": "\u0303",
    "~": "\u0303",
    "\u00af": "\u0304",
    "\u02d9": "\u0307",
    "\u00a8": "\u0308",
    "\u02c7": "\u030c",
    "\u02d8": "\u0306",
    "\u00b4": "\u0301",
    "`": "\u0300",
    "\u02da": "\u030a",
    "→": "\u20d7",
    "←": "\u20d6",
}
"""Each accent as MathML has it, and as Typst takes it."""
_LARGE_OPERATORS = "∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆"  # noqa: RUF001
_TEXT_STYLES = {"code": "mono", "b": "bold", "i": "italic", "em": "italic"}
_BINOMIAL = [("(", None), (None, "0"), (")", None)]
_FENCES = "()[]{}|‖⌊⌋⌈⌉⟨⟩"
_INVISIBLE = "\u2061\u2062\u2063"
_SCRIPTS = {
    "msub": "b",
    "msup": "t",
    "msubsup": "bt",
    "munder": "b",
    "mover": "t",
    "munderover": "bt",
}


def string(text: str) -> str:
    """A Typst string."""
    return '"' + re.sub(r'[\\"\0-\x1f]', lambda char: _escape(char[0]), text) + '"'


def equation(formula: Formula) -> str:
    """Typst code for the formula."""
    math = _row(formula.tree)
    return f"display-formula($ {math} $)" if formula.is_display else f"formula(${math}$)"


def _escape(text: str) -> str:
    return "".join(f"\\u{{{ord(char):x}}}" for char in text)


def _row(element: Element) -> str:
    return "".join(map(_node, element)) or '""'


def _node(element: Element) -> str:
    math, style = _bare(element), element.get("style", "")
    if colour := re.search("color: *(#[0-9A-Fa-f]{6})", style):
        math = f'#text(fill: rgb("{colour[1]}"), ${math}$);'
    if element.tag != "mtable" and (is_display := element.get("displaystyle")):
        math = f"{'display' if is_display == 'true' else 'inline'}({math})"
    return math


def _bare(element: Element) -> str:
    tag, text, children = element.tag, element.text or "", list(element)
    if tag == "mi" and len(text) == 1:
        return f"upright({_escape(text)})" if element.get("mathvariant") else _escape(text)
    if tag in ("mi", "mn"):
        return string(text)
    if tag == "mo":
        return _operator(element)
    if tag == "mtext":
        math = string("".join(element.itertext()))
        for style in filter(None, (_TEXT_STYLES.get(one.tag) for one in element.iter())):
            math = f"{style}({math})"
        return math
    if tag == "mspace":
        return _space(element.get("width") or element.get("style"))
    if tag in _SCRIPTS:
        return _scripted(tag, *children)
    if tag == "mfrac":
        over, under = map(_node, children)
        is_ruled = element.get("linethickness") != "0"
        return f"frac({over},{under})" if is_ruled else f"vec(delim:#none,{over},{under})"
    if tag == "mroot":
        return f"root({_node(children[1])},{_node(children[0])})"
    if tag == "mmultiscripts":
        base, below, above, _, left_below, left_above = [*map(_node, children), *['""'] * 5][:6]
        if children[1].tag == "mprescripts":
            below, above, left_below, left_above = '""', '""', above, _
        return f"attach({base},br:{below},tr:{above},bl:{left_below},tl:{left_above})"
    if tag == "mtable":
        return _table(element)
    if [(one.text, one.get("linethickness")) for one in children] == _BINOMIAL:
        return f"binom({','.join(map(_node, children[1]))})"
    row = _row(element)
    if tag == "menclose":
        return f"boxed({row})" if element.get("notation") == "box" else f"cancel({row})"
    if tag == "mrow" and len(children) > 1 and _is_fence(children[0]) and _is_fence(children[-1]):
        return f"lr({row})"
    return {"msqrt": f"sqrt({row})", "mphantom": f"#hide(${row}$);"}.get(tag, row)


def _is_fence(element: Element) -> bool:
    is_sized = element.get("stretchy") == "false" or element.get("minsize")
    return element.tag == "mo" and (element.text or "") in _FENCES + _INVISIBLE and not is_sized


def _space(width: str | None) -> str:
    found = re.search(r"(-?[0-9]{1,2}(?:\.[0-9]+)?)r?em", width or "")
    return f"#h({found[1]}em);" if found else ""


def _operator(element: Element) -> str:
    """Typst spaces operators itself, but for dots, commas and the names of functions."""
    text, before, after = element.text or "", element.get("lspace"), element.get("rspace")
    if text in _INVISIBLE:
        return _space(before)
    if text.isalpha():
        return f"op({string(text)})"
    sign = _escape(text)
    if size := re.fullmatch(r"[0-9.]+em", element.get("minsize", "")):
        return f"stretch({sign},size:#{size[0]})"
    if text in ".·" or (text == "," and after):
        return f'{_space(before)}class("normal",{sign}){_space(after)}'
    if kind := {"prefix": "opening", "postfix": "closing"}.get(element.get("form", "")):
        return f'class("{kind}",{sign})'
    return f"mid({sign})" if element.get("stretchy") == "true" and text in _FENCES else sign


def _scripted(tag: str, base: Element, *scripts: Element) -> str:
    body, sign = _node(base), scripts[0].text or ""
    if scripts[0].tag == "mo" and tag in ("mover", "munder"):
        if line := (_OVER if tag == "mover" else _UNDER).get(sign):
            return f"{line}({body})"
        sign = _COMBINING.get(sign, sign)
        if re.fullmatch("[\u0300-\u036f\u20d0-\u20ef]", sign):
            return f"accent({body},{string(sign)})"
    if tag.startswith("ms"):
        body = f"scripts({body})"
    elif base.get("movablelimits") == "false" or (base.text or "-") not in _LARGE_OPERATORS:
        body = f"limits({body})"
    places = (f"{side}:{_node(one)}" for side, one in zip(_SCRIPTS[tag], scripts, strict=True))
    return f"attach({body},{','.join(places)})"


def _table(element: Element) -> str:
    """A matrix with no brackets. `cases` and `aligned` are that too, with their cells to a side."""
    size = "display" if element.get("displaystyle") == "true" else "inline"
    size = "script" if element.get("scriptlevel") == "1" else size
    rows = [list(row) for row in element if len(row)]
    width = max(map(len, rows), default=1)

    def cell(one: Element, column: int) -> str:
        style = one.get("style", "")
        paddings = dict(re.findall(r"padding-(left|right): *([0-9a-z.]+)", style))
        before = _space(paddings.get("left", "0.5em" if column else ""))
        after = _space(paddings.get("right", "0.5em" if column < width - 1 else ""))
        math = f"{size}(#box();{_row(one)})" if _is_relation(one) else f"{size}({_row(one)})"
        side = "&" if "text-align: left" in style else ""
        return side + before + math + after + "&" * ("text-align: right" in style)

    def ruled(cells: Iterable[Element], side: str, start: int) -> str:
        styles = enumerate((one.get("style", "") for one in cells), start)
        return "".join(f"{number}," for number, style in styles if f"border-{side}" in style)

    lines = ";".join(
        ",".join([*map(cell, row, range(width)), *['""'] * (width - len(row))]) for row in rows
    )
    across = ruled((row[0] for row in rows[1:]), "top", 1)
    down = ruled(rows[0][: width - 1] if rows else (), "right", 1)
    gap = {"script": 0.1, "inline": 0.3, "display": 0.6}[size]
    return (
        f"mat(delim:#none,column-gap:#0em,row-gap:#{gap}em,"
        f"augment:#(hline:({across}),vline:({down})),{lines})"
    )


def _is_relation(cell: Element) -> bool:
    """Whether it opens as the second cell of `a &= b` does, whose sign needs a left side."""
    return len(cell) > 0 and cell[0].tag == "mo" and "padding-left: 0" in cell.get("style", "")
