"""Turns a statement into LaTeX for Kattis's problemset class.

All text is escaped, and a `Formula` has only commands of mathematics, so a statement runs nothing.
"""

from __future__ import annotations

import contextlib
import re
import urllib.parse
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from harness.statement.formulas import Formula, read_formula
from harness.statement.markdown import Passage

_SYMBOLS = dict(
    pair.split("=")
    for pair in """
    ≤=le ≥=ge ≠=ne ≈=approx ≡=equiv ±=pm ×=times ÷=div ·=cdot ⋅=cdot ⊕=oplus ∞=infty ∑=sum ∏=prod
    ∈=in ∉=notin ⊂=subset ⊆=subseteq ∪=cup ∩=cap ∅=emptyset ∧=land ∨=lor ¬=neg ∀=forall ∃=exists
    →=to ←=leftarrow ↔=leftrightarrow ↑=uparrow ↓=downarrow ⇒=Rightarrow ⌊=lfloor ⌋=rfloor ⌈=lceil
    ⌉=rceil √=surd α=alpha β=beta γ=gamma δ=delta ε=varepsilon θ=theta λ=lambda μ=mu π=pi σ=sigma
    φ=varphi ω=omega Δ=Delta Θ=Theta Σ=Sigma Ω=Omega ≦=leqq ≧=geqq ∗=ast …=ldots ⋯=cdots
    ⇐=Leftarrow ⇔=Leftrightarrow ⇑=Uparrow ⇓=Downarrow ⊃=supset ⊇=supseteq ℵ=aleph ∙=bullet
    ♣=clubsuit ♢=diamondsuit ♡=heartsuit ♠=spadesuit
    """.split()  # noqa: RUF001, SIM905
)
_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "#$%&_{}"},
        **{char: f"$\\{command}$" for char, command in _SYMBOLS.items()},
        **{char: f"$^{digit}$" for digit, char in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
        **{char: f"$_{digit}$" for digit, char in enumerate("₀₁₂₃₄₅₆₇₈₉")},
        **{char: f"{{{char}}}" for char in "[]*"},  # not arguments of the command before them
        **dict.fromkeys(map(chr, (*range(32), 127)), " "),
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
    }
)
_IN_AMSMATH = {
    r"\mathscr": r"\mathcal",
    r"\llbracket": r"[\![",
    r"\rrbracket": r"]\!]",
    "{dcases}": "{cases}",
    "\N{MINUS SIGN}": "-",
}
"""What a formula may have that needs a package which Kattis does not load."""
_NOT_IN_AMSMATH = frozenset(
    """
    Alpha Beta Bra Braket Chi Colonapprox Colondash Coloneq Coloneqq Colonsim Complex Dagger Darr
    Dashcolon Epsilon Eqcolon Eqqcolon Eta Harr Iota Kappa Ket Larr Lrarr Mu Nu Omicron
    Overrightarrow Rarr Reals Rho Set Simcolon Tau Uarr VDash Yleft Yright Zeta alef alefsym angl
    angln approxcolon approxcoloncolon arcctg arceq arctg ascnode awint bcancel bigcupdot
    bigdoublevee bigdoublewedge bigsqcap bigtimes botdoteq bra braket bull cancel ch cirfnint clubs
    cnums colonapprox coloncolon coloncolonapprox coloncolonequals coloncolonminus coloncolonsim
    colondash coloneq colonequals colonminus colonsim cosec cotg cramped ctg cth dArr darr dashcolon
    dblcolon diamonds dotsminusdots eqcolon eqdef eqqcolon equalscolon equalscoloncolon erf erfc
    exist fcmp fint hArr harr hdashline hearts iddots image imageof intBar intbar intclockwise
    kernelcontraction ket lAngle lArr lBrace larr lightning llangle llparenthesis lparen lrArr lrarr
    measeq minuscolon minuscoloncolon minuso natnums nequiv ngtrless ngtrsim nlessgt nlesssim notni
    nsubset nsupset oiiint oiint ointctrclockwise omicron origof overbracket overgroup
    overleftharpoon overparen overrightharpoon phase plim plusmn prescript questeq rAngle rArr
    rBrace rarr ratio real reals rparen rrangle rrparenthesis rupee sect set sh simcolon
    simcoloncolon sixptsize slashed sout spades stareq sub sube sumint supe symbf tg thetasym uArr
    uarr underbracket undergroup underparen utilde varointclockwise vcentcolon veeeq vertoverlay
    wedgeq weierp widecheck xLeftarrow xLeftrightarrow xRightarrow xcancel xhookleftarrow
    xhookrightarrow xleftharpoondown xleftharpoonup xleftrightarrow xleftrightharpoons xlongequal
    xmapsto xrightharpoondown xrightharpoonup xrightleftharpoons xtofrom xtwoheadleftarrow
    xtwoheadrightarrow
    """.split()  # noqa: SIM905
)
"""The other such commands, many of them KaTeX's own."""
_COLOUR = re.compile(r"(\\(?:text)?color) ?\{(\w+)\}")
_GREEK_WORD = re.compile("([\u0386-\u03ce]{2,})")
_PAGE_COLUMNS = 80
_WRAPPERS = {
    "em": ("\\emph{", "}"),
    "strong": ("\\textbf{", "}"),
    "s": ("\\sout{", "}"),
    "paragraph": ("", "\n\n"),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\mbox{}\\\\\n", ""),
    "hr": ("\\bigskip\n\n", ""),
    "th": ("\\textbf{", "}"),
}


def converted(
    passages: Iterable[Passage],
    title: str,
    pictures: Mapping[Path, str],
    warn: Callable[[str], None],
) -> str:
    """`pictures` has the name in the package of each picture that can be shown."""
    blocks = (block for passage in passages for block in passage.blocks)
    name = " ".join(title.split())
    opening = f"%% plainproblemname: {name}\n\\problemname{{{_escaped(name)}}}\n\n"
    return (opening + "".join(map(_Writer(pictures, warn).node, blocks))).rstrip() + "\n"


def _escaped(text: str) -> str:
    parts = _GREEK_WORD.split(text)  # whose letters are no symbols
    parts[::2] = [part.translate(_ESCAPES) for part in parts[::2]]
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(parts)).replace("$$", "${}$")


def _typed(text: str) -> str:
    return "\\texttt{" + _escaped(text.expandtabs()).replace(" ", "\\ ") + "}"


class _Writer(Struct, frozen=True):
    pictures: Mapping[Path, str]
    warn: Callable[[str], None]

    def inside(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self.node, node.children))

    def node(self, node: SyntaxTreeNode) -> str:
        kind = node.type
        if kind == "text":
            return _escaped(node.content)
        if kind == "code_inline":
            return _typed(node.content)
        if kind == "math":
            return self.formula(node.meta["formula"])
        if kind in ("fence", "code_block"):
            return self.code(node.content)
        if kind == "heading":
            command = "section" if node.tag in ("h1", "h2") else "subsection"
            return f"\\{command}*{{{self.inside(node)}}}\n\n"
        if kind == "list_item":
            label = f"[{node.info}.]" if node.info else ""
            return f"\\item{label} {self.inside(node).strip()}\n"
        if kind == "table":
            return self.table(node)
        if kind == "link":
            address, text = str(node.attrs["href"]), self.inside(node)
            shown = _typed(urllib.parse.unquote(address))
            return shown if node.markup == "autolink" else f"{text} ({shown})"
        if kind == "image":
            path = node.meta["picture"].path
            file = self.pictures.get(path)
            share = node.meta.get("percent", 60) / 100
            shown = f"\\includegraphics[width={share}\\textwidth]{{{file}}}"
            return shown if file else _escaped(f"[{node.content or path.name}]")
        opening, closing = _WRAPPERS.get(kind, ("", ""))
        return opening + self.inside(node) + closing

    def formula(self, formula: Formula) -> str:
        try:
            math = re.sub(r"\\([A-Za-z]+|.)", _respelled, formula.latex)
        except ValueError as command:
            self.warn(f"Kattis's LaTeX lacks {command}, so a formula stays there as it was written")
            return _typed(formula.latex)
        math = _COLOUR.sub(_by_numbers, math)
        for lacking, spelling in _IN_AMSMATH.items():
            math = math.replace(lacking, spelling)
        math = re.sub(r"\\text[a-z]*\{[^{}]*\}|([^\0-~])", _math_symbol, math)
        return f"\\[{math}\\]" if formula.is_display else f"\\({math}\\)"

    def code(self, text: str) -> str:
        lines = text.expandtabs().removesuffix("\n").split("\n")
        if all(line.isascii() and line.isprintable() and "\\end" not in line for line in lines):
            return "\n".join(["\\begin{verbatim}", *lines, "\\end{verbatim}\n\n"])
        typed = "\\\\\n".join(f"\\mbox{{}}{_typed(line)}" for line in lines)
        return f"\\begin{{flushleft}}\n{typed}\n\\end{{flushleft}}\n\n"

    def table(self, node: SyntaxTreeNode) -> str:
        rows = [row.children for part in node.children for row in part.children]
        aligned = [str(cell.attrs.get("style", "left")).rpartition(":")[2][0] for cell in rows[0]]
        columns = zip(*rows, strict=True)
        widths = [max(len(cell.children[0].content) for cell in column) for column in columns]
        if sum(widths) > _PAGE_COLUMNS:  # so the widest column breaks its lines
            aligned[widths.index(max(widths))] = "p{0.4\\textwidth}"
        lines = [" & ".join(map(self.node, row)) + " \\\\ \\hline\n" for row in rows]
        opening = f"\\begin{{center}}\n\\begin{{tabular}}{{|{'|'.join(aligned)}|}}\n\\hline\n"
        return opening + "".join(lines) + "\\end{tabular}\n\\end{center}\n\n"


def _respelled(found: re.Match[str]) -> str:
    """A command as TeX takes it. Raises ValueError with one that is no known symbol or word."""
    command, name = found[0], found[1]
    if name not in _NOT_IN_AMSMATH:
        return command
    with contextlib.suppress(ValueError):  # It takes arguments.
        shown = "".join(read_formula(command, is_display=False).tree.itertext()).strip("\u2061")
        if shown == name:
            return f"\\operatorname{{{shown}}}"
        if shown in _SYMBOLS:
            return shown
    raise ValueError(command)


def _by_numbers(found: re.Match[str]) -> str:
    """A colour as its parts of red, green and blue, since Kattis knows few by name."""
    mathml = read_formula(f"\\color{{{found[2]}}}x", is_display=False).mathml
    parts = bytes.fromhex(mathml.partition("#")[2][:6])
    return f"{found[1]}[rgb]{{{','.join(f'{part / 255:.2f}' for part in parts)}}}"


def _math_symbol(found: re.Match[str]) -> str:
    """A character beyond ASCII as TeX takes it in a formula. Text in a formula stays as it is."""
    if not (char := found[1]):
        return found[0]
    return f"\\{_SYMBOLS[char]} " if char in _SYMBOLS else f"\\text{{{_escaped(char)}}}"
