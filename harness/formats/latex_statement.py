"""Turns the LaTeX of Kattis's and Polygon's statements into Markdown. Formulas stay as they are.

What it does not know stays in the text as it was written, and is reported.
"""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<comment>%[^\n]*(?:\n[ \t]*(?!\s))?)
    | (?P<display>\$\$(?!\$)(?:\\.|[^\\$])++\$\$ | \\\[.{1,9999}?\\\])
    | (?P<formula>\$\$\$[^$]++\$\$\$ | \$(?:\\.|[^\\$])++\$ | \\\(.{1,9999}?\\\))
    | (?P<verb>\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])[^\n]*?(?P=mark))
    | (?P<begin>\\begin\s*\{[\w*]+\}) | (?P<end>\\end\s*\{[\w*]+\})
    | (?P<command>\\(?:[A-Za-z]+\*?|.)) | (?P<space>\s+)
    | (?P<other>---? | `` | '' | << | >> | \w+ | .)""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {
    "---": "\u2014",
    "--": "\u2013",
    "``": "\u201c",
    "''": "\u201d",
    "`": "\u2018",
    "<<": "\u00ab",
    ">>": "\u00bb",
    "~": "\u00a0",
}
_SYMBOLS = {
    **dict.fromkeys(("ldots", "dots", "textellipsis"), "\u2026"),
    **dict.fromkeys((" ", "\n", ",", ";", ":", "quad", "qquad", "enspace", "thinspace"), " "),
    **{sign: sign for sign in "%&#_{}$"},
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textbar": "|",
    "textless": "<",
    "textgreater": ">",
    "textunderscore": "_",
    "textquotesingle": "'",
    "aa": "å",
    "AA": "Å",
    "o": "ø",
    "O": "Ø",
    "ae": "æ",
    "AE": "Æ",
    "ss": "ß",
    "l": "ł",
    "L": "Ł",
    "i": "i",
    "S": "§",
    "copyright": "©",
    "pounds": "£",
    "euro": "€",
    "textdegree": "°",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "textquotedbl": '"',
}
_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvck",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_FONTS = {
    **dict.fromkeys(("textbf", "bf", "bfseries"), "**"),
    **dict.fromkeys(("emph", "textit", "textsl", "it", "em", "itshape", "underline"), "*"),
    **dict.fromkeys(("texttt", "t", "tt", "ttfamily"), "`"),
    **dict.fromkeys(("text", "textrm", "textsf", "textsc", "textnormal", "mbox", "fbox"), ""),
    **dict.fromkeys(("centerline", "uline", "sout"), ""),
}
_SWITCHES = ("bf", "bfseries", "it", "em", "itshape", "tt", "ttfamily")
_HEADINGS = {"problemname": "#", "section": "##", "subsection": "###", "subsubsection": "####"}
_HEADINGS |= {"paragraph": "####"}
_SECTIONS = {
    "InputFile": ("Input", "Входные данные"),
    "OutputFile": ("Output", "Выходные данные"),
    "Interaction": ("Interaction", "Протокол взаимодействия"),
    "Scoring": ("Scoring", "Система оценки"),
    "Constraints": ("Constraints", "Ограничения"),
    **dict.fromkeys(("Note", "Notes"), ("Note", "Примечание")),
    **dict.fromkeys(("Explanation", "Explanations"), ("Explanation", "Пояснение")),
}
"""olymp.sty's sections, in English and in Russian."""
_SILENT = {
    **dict.fromkeys(("noindent", "indent", "centering", "hline", "toprule", "midrule", "-"), 0),
    **dict.fromkeys(("bottomrule", "smallskip", "medskip", "bigskip", "newpage", "clearpage"), 0),
    **dict.fromkeys(("pagebreak", "hfill", "vfill", "small", "footnotesize", "scriptsize"), 0),
    **dict.fromkeys(("tiny", "large", "Large", "normalsize", "rm", "sf", "/", "@", "!"), 0),
    **dict.fromkeys(("nextsample", "remainingsamples", "displaysample", "Example", "Examples"), 0),
    **dict.fromkeys(("vspace", "hspace", "noalign", "cline", "color", "usepackage", "phantom"), 1),
    "setlength": 2,
    "textcolor": 1,
    "multirow": 2,
    "raisebox": 1,
    "scalebox": 1,
}
"""What only concerns the layout, with the number of its arguments that go with it."""
_WRAPPERS = {
    **dict.fromkeys(("center", "figure", "table", "flushleft", "flushright", "document"), 0),
    "small": 0,
    "example": 0,
    "minipage": 1,
    "subfigure": 1,
    "multicols": 1,
    "wrapfigure": 2,
}
_FORMULAS = {"equation": "", "displaymath": "", "gather": "gathered", "multline": "gathered"}
_FORMULAS |= {"align": "aligned", "eqnarray": "aligned"}
_CODE = ("verbatim", "Verbatim", "lstlisting", "minted", "alltt")
_MOST_DEPTH = 40
_MOST_INPUTS = 50
_MOST_CHARACTERS = 1 << 21
_Lookup = Callable[[str], str | None]


def markdown_of(
    latex: str, picture: _Lookup, text: _Lookup, *, has_samples: bool
) -> tuple[str, list[str]]:
    """The Markdown, and what could not be converted.

    `picture` gives the address of a picture that the statement names, and `text` another file's
    content. If the problem `has_samples` as a subtask, the statement's own are left out.
    """
    latex = _with_macros_expanded(latex)
    latex = latex[max(0, latex.find(r"\begin{document}")) :]
    # Kattis's statements choose between a page for the web and one for print.
    latex = re.sub(r"(?s)\\ifplastex\b(.{0,9999}?)(?:\\else\b.{0,9999}?)?\\fi\b", r"\1", latex)
    converter = _Converter(picture, text, has_samples, is_russian=_is_russian(latex))
    for number, figure in enumerate(re.split(r"\\begin\{figure", latex)[1:], 1):
        labels = re.findall(r"\\label\{([^{}]*)\}", figure.partition(r"\end{figure")[0])
        converter.figures |= dict.fromkeys(labels, number)
    markdown = re.sub(r"[ \t]*\n([ \t]*\n)+ ?(?! )", "\n\n", converter.converted(latex))
    return markdown.strip() + "\n", [*converter.lost]


def _is_russian(latex: str) -> bool:
    return len(re.findall("[\u044b\u044d]", latex)) > 2


def _with_macros_expanded(latex: str) -> str:
    """Applies the definitions that take no argument, such as a limit's, also within formulas."""
    definition = r"\\(?:(?:re)?newcommand|def)\s*\{?\\([A-Za-z]+)\}?\s*\{((?:[^{}]|\{[^{}]*\})*+)\}"
    for match in [*re.finditer(definition, latex)][::-1][:_MOST_INPUTS]:
        parts = re.split(rf"\\{match[1]}(?![A-Za-z])(?:\{{\}})?", latex.replace(match[0], ""))
        if len(latex) + len(parts) * len(match[2]) < _MOST_CHARACTERS:
            latex = match[2].join(parts)
    return latex


@dataclass
class _Source:
    """LaTeX that is read from left to right."""

    text: str
    position: int = 0

    def __iter__(self) -> Iterator[re.Match[str]]:
        while token := _TOKEN.match(self.text, self.position):
            self.position = token.end()
            yield token

    def skip(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match[0] if match else ""

    def option(self) -> str:
        """The text of a `[...]` that comes next."""
        return self.skip(r"[ \t]*\[[^\]\n]*\]").strip()[1:-1]

    def argument(self) -> str:
        """The next group's content, or else the next command or character."""
        self.option()
        self.skip(r"(?:\s|%.*)*")
        return self.group() if self.skip(r"\{") else self.skip(r"\\[A-Za-z]+|\\?.")

    def group(self) -> str:
        """What comes before the brace that closes the one just read."""
        return self.until(r"\{", r"\}", r"\\.")

    def until(self, opening: str, closing: str, skipped: str = "(?!)") -> str:
        start, depth = self.position, 1
        for mark in re.compile(f"{skipped}|({opening})|({closing})").finditer(self.text, start):
            depth += bool(mark[1]) - bool(mark[2])
            if not depth:
                self.position = mark.end()
                return self.text[start : mark.start()]
        return self.rest()

    def rest(self) -> str:
        start, self.position = self.position, len(self.text)
        return self.text[start:]

    def split(self, separator: str) -> list[str]:
        """The parts between a token's occurrences outside any group and environment."""
        parts, start, depth = [], 0, 0
        for token in self:
            depth += token[0] == "{" or token.lastgroup == "begin"
            depth -= token[0] == "}" or token.lastgroup == "end"
            if token[0] == separator and not depth:
                parts.append(self.text[start : token.start()])
                start = token.end()
        return [*parts, self.text[start:]]


@dataclass
class _Converter:
    picture: _Lookup
    text: _Lookup
    has_samples: bool
    is_russian: bool
    figures: dict[str, int] = field(default_factory=dict)
    lost: dict[str, None] = field(default_factory=dict)
    _depth: int = 0
    _inputs: int = 0
    _examples: int = 0
    _is_code: bool = False

    def converted(self, latex: str) -> str:
        if self._depth >= _MOST_DEPTH:
            return self._kept("deeply nested groups", latex)
        self._depth += 1
        source = _Source(latex)
        markdown = "".join(self._token(token, source) for token in source)
        self._depth -= 1
        return markdown

    def _line(self, latex: str) -> str:
        return (
            " ".join(self.converted(latex).replace("\\\n", " ").split(" "))
            .replace("\n", " ")
            .strip()
        )

    def _literal(self, text: str) -> str:
        return text if self._is_code else re.sub(r"[\\`*_\[\]<>#$&~]", r"\\\g<0>", text)

    def _kept(self, what: str, latex: str) -> str:
        self.lost[what] = None
        return self._literal(latex)

    def _token(self, token: re.Match[str], source: _Source) -> str:
        text = token[0]
        match token.lastgroup:
            case "comment":
                return ""
            case "space":
                return "\n" * min(2, text.count("\n")) or " "
            case "display":
                return _displayed(text[2:-2])
            case "formula":
                formula = text[2:-2] if text[0] == "\\" else re.sub(r"^\$+|\${3}$|\$$", "", text)
                return f"${' '.join(formula.split())}$"
            case "verb":
                return _code(text[text.index(token["mark"], 1) + 1 : -1])
            case "begin":
                return self._environment(text.partition("{")[2][:-1], source)
            case "end":
                return self._kept(text, text)
            case "command":
                return self._command(text[1:].removesuffix("*") or "*", source)
        if text == "{":
            return self.converted(source.group())
        if self._is_code:
            return text.replace("~", " ")
        is_bullet = text in "-+" and source.text[: token.start()][-80:].rstrip(" ")[-1:] == "\n"
        return _SIGNS.get(text) or "\\" * is_bullet + self._literal(text)

    def _command(self, name: str, source: _Source) -> str:
        if name in _SYMBOLS:
            source.skip(r"\{\}|[ \t]+(?=\w)" if len(_SYMBOLS[name]) == 1 and name.isalpha() else "")
            return self._literal(_SYMBOLS[name])
        if name in _ACCENTS:
            letter = self.converted(source.argument())
            accented = unicodedata.normalize("NFC", letter + _ACCENTS[name])
            return accented if letter else self._literal(name)
        if name in _FONTS:
            has_argument = name not in _SWITCHES or source.text.startswith("{", source.position)
            latex = source.argument() if has_argument else source.rest().lstrip()
            return self._styled(_FONTS[name], latex)
        if name in _HEADINGS:
            return f"\n\n{_HEADINGS[name]} {self._line(source.argument())}\n\n"
        if name in _SECTIONS:
            return f"\n\n## {_SECTIONS[name][self.is_russian]}\n\n"
        if name in _SILENT:
            for _ in range(_SILENT[name]):
                source.argument()
            return source.skip(r"[ \t]*")[:0]
        return self._special(name, source)

    def _special(self, name: str, source: _Source) -> str:
        start = source.position
        match name:
            case "\\" | "newline" | "linebreak":
                source.option()
                is_last = (
                    re.search(r"\n[ \t]*\n", source.skip(r"\s*"))
                    or not source.text[source.position :][:1]
                )
                return "\n\n" if is_last else "\\\n"
            case "par":
                return "\n\n"
            case "url":
                return _code(source.argument())
            case "href":
                address = re.sub(r"[\s<>()]", lambda x: f"%{ord(x[0]):02X}", source.argument())
                return f"[{self._line(source.argument())}]({address.replace(chr(92), '')})"
            case "footnote":
                return f" ({self._line(source.argument())})"
            case "caption":
                return f"\n\n{self._line(source.argument())}\n\n"
            case "epigraph":
                return _quoted("\n\n".join(self.converted(source.argument()) for _ in range(2)))
            case "label":
                return source.argument()[:0]
            case "ref" if (label := source.argument()) in self.figures:
                return str(self.figures[label])
            case "includegraphics":
                share = re.search(r"width\s*=\s*([0-9.]*)\s*\\(text|line)width", source.option())
                return self._figure(source.argument(), share[1] if share else "", "")
            case "illustration":
                width, file, caption = (source.argument() for _ in range(3))
                return self._figure(file, width, self._line(caption))
            case "exmp":
                return self._example([source.argument().lstrip("%\n") for _ in range(2)])
            case "exmpfile":
                names = source.argument(), source.argument()
                texts = [text for text in map(self.text, names) if text is not None]
                if len(texts) < len(names) and not self.has_samples:
                    self.lost[f"the example {names[0]}, whose files are missing"] = None
                    return ""
                return self._example(texts)
            case "input" | "include" if self._inputs < _MOST_INPUTS:
                self._inputs, file = self._inputs + 1, source.argument()
                if latex := self.text(file) or self.text(f"{file}.tex"):
                    return self.converted(latex)
        while source.skip(r"(\[[^\]\n]*\])?\{"):
            source.group()
        return self._kept(f"\\{name}", f"\\{name}{source.text[start : source.position]}")

    def _styled(self, mark: str, latex: str) -> str:
        if mark == "`" and not self._is_code and not re.search(r"(?<!\\)\$", latex):
            self._is_code = True
            text = self._line(latex)
            self._is_code = False
            return _code(text)
        text = self.converted(latex)
        if self._is_code or mark == "`" or "\n\n" in text.strip() or not text.strip():
            return text
        return text.replace(text.strip(), f"{mark}{text.strip()}{mark}", 1)

    def _figure(self, file: str, width: str, caption: str) -> str:
        """`width` is its share of the page's."""
        is_sized = re.fullmatch(r"0?\.(0[1-9]|[1-9])[0-9]{0,5}", width.strip())
        size = f"{{width={round(100 * float(width))}%}}" if is_sized else ""
        if address := self.picture(file.strip()):
            return f"\n\n![]({address}){size}\n\n{caption}\n\n"
        return self._kept(f"the picture {file}", f"\\includegraphics{{{file}}}") + f" {caption}"

    def _example(self, files: list[str]) -> str:
        if self.has_samples:
            return ""
        self._examples += 1
        title = f"{'Пример' if self.is_russian else 'Example'} {self._examples}"
        return f"\n\n## {title}{''.join(map(_fenced, files))}"

    def _environment(self, written: str, source: _Source) -> str:
        name, quoted = written.removesuffix("*"), re.escape(f"{{{written}}}")
        whole = source.until(rf"\\begin\s*{quoted}", rf"\\end\s*{quoted}")
        body = _Source(whole)
        if name in _FORMULAS:
            inner = _FORMULAS[name]
            formula = (
                re.sub(r"&\s*(=|\\[a-z]+)\s*&", r"&\1 ", whole) if name == "eqnarray" else whole
            )
            return _displayed(f"\\begin{{{inner}}}{formula}\\end{{{inner}}}" if inner else formula)
        body.option()
        if name in _CODE:
            body.skip(r"\{\w+\}" if name == "minted" else "")
            return _fenced(body.rest())
        if name in ("itemize", "enumerate", "description", "compactitem"):
            return self._list(body.rest(), is_numbered=name == "enumerate")
        if name in ("tabular", "tabularx", "longtable"):
            for _ in range(1 + (written in ("tabularx", "tabular*"))):
                body.argument()
            return self._table(body.rest())
        if name in ("quote", "quotation"):
            return _quoted(self.converted(body.rest()))
        if name == "problem":  # The title, then the files and the limits, which the config has.
            title = self._line(body.argument())
            while body.skip(r"[ \t]*\n?[ \t]*\{"):
                body.group()
            return f"# {title}\n\n{self.converted(body.rest())}"
        if name in ("Input", "Output", "Interaction"):
            return f"\n\n## {name}\n\n{self.converted(body.rest())}\n\n"
        if name in _WRAPPERS:
            for _ in range(_WRAPPERS[name]):
                body.argument()
            return f"\n\n{self.converted(body.rest())}\n\n"
        self.lost[f"the environment {name}"] = None
        return _fenced(f"\\begin{{{written}}}{whole}\\end{{{written}}}")

    def _list(self, latex: str, *, is_numbered: bool) -> str:
        items = []
        for number, item in enumerate(map(_Source, _Source(latex).split(r"\item")[1:]), 1):
            mark, label = f"{number}. " if is_numbered else "- ", self._styled("**", item.option())
            text = f"{label} {self.converted(item.rest()).strip()}".strip()
            items.append(mark + textwrap.indent(text, " " * len(mark)).lstrip())
        return "\n\n" + "\n".join(items) + "\n\n"

    def _table(self, latex: str) -> str:
        rows = []
        for row in map(_Source, _Source(latex).split("\\\\")):
            row.option()
            cells: list[str] = []
            for cell in _Source(row.rest()).split("&"):
                span = re.search(r"\\multicolumn\{([1-9])\}", cell)
                wide = _Source(cell, span.end() if span else 0)
                text = self._line(
                    cell[: span.start()] + wide.argument()[:0] + wide.rest() if span else cell
                )
                cells += [text.replace("|", "\\|"), *[""] * (int(span[1]) - 1 if span else 0)]
            rows += [cells] if any(cells) else []
        width = max(map(len, rows), default=0)
        rows[1:1] = [["---"] * width] if rows else []
        lines = (f"| {' | '.join([*row, *[''] * (width - len(row))])} |" for row in rows)
        return "\n\n" + "\n".join(lines) + "\n\n"


def _displayed(formula: str) -> str:
    lines = re.sub(r"\\(label\{[^{}]*\}|nonumber|notag)|(?<!\\)%.*", "", formula).split("\n")
    return "\n\n$$\n" + "\n".join(filter(None, map(str.strip, lines))) + "\n$$\n\n"


def _quoted(markdown: str) -> str:
    return "\n\n" + textwrap.indent(markdown.strip(), "> ", lambda line: True) + "\n\n"


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0))


def _code(text: str) -> str:
    pad = " " * ("`" in text)
    return f"{_ticks(text, 1)}{pad}{text}{pad}{_ticks(text, 1)}" if text else ""


def _fenced(text: str) -> str:
    return f"\n\n{_ticks(text, 3)}\n{text.strip(chr(10))}\n{_ticks(text, 3)}\n\n"
