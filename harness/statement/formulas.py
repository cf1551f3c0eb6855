"""Reads a LaTeX formula. math-core parses it, and knows no command that reads a file."""

from __future__ import annotations

import re
from xml.etree import ElementTree

from math_core import LatexError, LatexToMathML
from msgspec import Struct

MAX_CHARS = 4000
MAX_DEPTH = 40

_RESPELLED = {
    **dict.fromkeys((r"\mbox", r"\hbox", r"\textnormal"), r"\text"),
    **dict.fromkeys((r"\dotsc", r"\dotso"), r"\ldots"),
    **dict.fromkeys((r"\dotsb", r"\dotsm"), r"\cdots"),
    **dict.fromkeys((r"\bm", r"\pmb"), r"\boldsymbol"),
    **dict.fromkeys((r"\ensuremath", r"\small", r"\large", r"\Large", r"\LARGE"), " "),
    **{rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "CNQRZ"},
    r"\lt": "<",
    r"\gt": ">",
    r"\t": r"\texttt",
    **dict.fromkeys((r"\strut", r"\hfill", r"\tiny", r"\scriptsize", r"\footnotesize"), " "),
    **{rf"\{name}": rf"\operatorname{{{name}}}" for name in ("lcm", "sgn", "mex")},
    **{rf"\arg{end}": rf"\operatorname*{{arg\,{end}}}" for end in ("min", "max")},
    r"\cr": r"\\",
    r"\coloneqq": ":=",
    r"\degree": r"^\circ ",
    r"\infin": r"\infty",
    r"\empty": r"\emptyset",
    r"\isin": r"\in",
    r"\lang": r"\langle",
    r"\rang": r"\rangle",
    "%": r"\%",  # as a comment, it would drop the rest of the formula
}
"""What MathJax, Polygon or LaTeX takes, in a spelling that both math-core and LaTeX do."""
_PHRASES = {
    r"(\\(?:begin|end)) ?\{(?:align|split)\*?\}": r"\1{aligned}",
    r"(\\(?:begin|end)) ?\{(?:gather|equation|multline)\*?\}": r"\1{gathered}",
    r"(\\(?:begin|end)) ?\{smallmatrix\}": r"\1{matrix}",
    r"\\begin ?\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end ?\{eqnarray\*?\}": r"\\end{array}",
    r"\\color ?(\{\w+\}) ?\{": r"\\textcolor\1{",  # Codeforces colours only what is in braces
    r"\\\\ ?\[-?[0-9.]+ ?[a-z]{2}\]": r"\\\\",  # the space after a row would be shown as text
    r"\\\^\{\}": r"\\textasciicircum ",
    r"\\~\{\}": r"\\textasciitilde ",
    r"\\left ?<": r"\\left\\langle ",
    r"\\right ?>": r"\\right\\rangle ",
    r"\\tag ?\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    r"(?<!\\)\\$": "",  # what is left of a last `\ `
}
"""The same for more than one command, as regular expressions."""
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)|%", re.S)
_BRACED = r"\{((?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*\})*\})*)\}"
_TEXT = re.compile(r"(\\text(?:rm|tt|bf|it|sf)?) ?" + _BRACED)
_NOT_TEXT = re.compile(
    r"(?<!\\)\$([^$]*)\$|\\\((.*?)\\\)|(\\underline|\\textcolor\{\w+\}) ?" + _BRACED
)
_DEFINING = re.compile(
    r"\\(?:[egx]?def|(?:future)?let|global|.*command|Declare.*|label|(?:eq)?ref)"
)
_CONVERTER = LatexToMathML(
    macros={"substack": r"\begin{subarray}{c}#1\end{subarray}", "smash": "{#1}"},
    allow_unreliable_rendering=True,
    fancy_error=False,
)


class Formula(Struct, frozen=True):
    """`latex` has only commands of mathematics, so that an export may pass it on to TeX."""

    latex: str
    mathml: str
    is_display: bool

    @property
    def tree(self) -> ElementTree.Element:
        return ElementTree.fromstring(self.mathml.replace("&ApplyFunction;", "\u2061"))


def read_formula(written: str, *, is_display: bool) -> Formula:
    """Raises ValueError with what is wrong."""
    if len(written) > MAX_CHARS:
        raise ValueError(f"a formula may have at most {MAX_CHARS:,} characters")
    latex = _respelled(" ".join(written.split()))
    if command := next(filter(_DEFINING.fullmatch, _COMMAND.findall(latex)), None):
        raise ValueError(f"{command} is not available: a formula can define nothing")
    if command := next(filter(_is_unknown, re.findall(r"\\[A-Za-z]+|\^\^|\\.", latex)), None):
        raise ValueError(f"{command} is no command of mathematics")
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=is_display)
        formula = Formula(latex, mathml, is_display)
        level = [formula.tree]
    except (LatexError, ElementTree.ParseError) as error:
        raise ValueError(re.sub(r"^\d+: |\.$", "", str(error))) from None
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise ValueError("it is nested too deeply")
    return formula


def _is_unknown(command: str) -> bool:
    """Asks of it alone, since math-core skips some arguments that TeX would read."""
    try:
        _CONVERTER.convert_with_local_state(command, displaystyle=False)
    except LatexError as error:
        return command == "^^" or "Unknown command" in str(error)  # TeX reads `^^5c` as `\`
    return False


def _respelled(latex: str) -> str:
    latex = _COMMAND.sub(lambda found: _RESPELLED.get(found[0], found[0]), latex)
    for pattern, respelled in _PHRASES.items():
        latex = re.sub(pattern, respelled, latex)
    if "\\\\" in latex and not re.search(r"\\begin|\\substack", latex):
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"
    return _TEXT.sub(lambda found: _plain_text(found[1], found[2]), latex)


def _plain_text(command: str, text: str) -> str:
    r"""Takes formulas and colours out of `\text{if $x$ is odd}`, and escapes `_` and `#` in it."""

    def typed(part: str) -> str:
        return command + "{" + re.sub(r"(?<!\\)([_#&])", r"\\\1", part) + "}"

    done, start = "", 0
    for found in _NOT_TEXT.finditer(text):
        inner = found[3] and f"{found[3]}{{{_plain_text(command, found[4])}}}"
        done += typed(text[start : found.start()]) + (inner or found[1] or found[2] or "")
        start = found.end()
    return done + typed(text[start:])
