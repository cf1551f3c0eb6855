"""Reads a statement's Markdown: CommonMark with tables and formulas, in which HTML is text.

markdown-it-py gives the tokens. A `math` token has its `Formula` in `meta`, and an `image` token
its `Picture`. One that cannot be read becomes text and is noted as a fault, so no writer meets it.
"""

from __future__ import annotations

import re
import urllib.parse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from harness.model.errors import ConfigError, Place
from harness.model.text import excerpt, printable
from harness.statement.formulas import MAX_CHARS, read_formula
from harness.statement.pictures import Picture, read_picture

MAX_DEPTH = 40

_MATH = re.compile(
    r"""
      \${6} (?P<display_polygon>.+?) \${6}
    | \${3} (?P<polygon>[^$].*?) \${3}
    | \$\$ (?P<display>[^$].*?) \$\$
    | \\\[ (?P<display_spaced>\s.+?) \\\]
    | (?<![^\n]) \\\[ (?P<display_alone>.+?) \\\] (?![^\n])
    | (?P<display_environment> \\begin\{(?P<name>[a-zA-Z]+\*?)\} .+? \\end\{(?P=name)\} )
    | \\\( (?P<parentheses> (?:(?!\\\().)+? ) \\\)
    | \$` (?P<github>[^`]+) `\$
    | (?<![0-9]) \$ (?P<padded> \s (?=[^$]*[\\^_]) [^$`]+ \s ) \$ (?![A-Za-z0-9\\])
    | (?! (?<=[0-9]) \$ [.,;:!?)/] )                                # 5$, or 6$
      (?! \$ [0-9] [^$\\^_=<>]* (?: \s[^\W\d]{2,}\s [^$\\^_=<>]* | \s\( ) \$ )    # $5 or 6$
      \$ (?P<inline> (?!\s) (?:[^$\\]|\\.)+ (?<!\s) ) \$ (?![0-9])
    | (?<![0-9]) \$
      (?P<spaced> (?!\s*\$) (?:[^$\\\w]|[0-9_]|[A-Za-z](?![A-Za-z])|\\[A-Za-z]+\b|\\[^A-Za-z])+ )
      \$ (?![A-Za-z0-9\\])
    | (?P<unclosed> \$\$+ (?=\s*\\[A-Za-z]) | (?<![^\n]) \$\$ (?=\n) )
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING = re.compile(r"(\$\$+)|\\\[|\\begin(\{[a-zA-Z*]+\})|<!--")
_WIDTH = re.compile(r"\{ *width *= *([1-9][0-9]?|100)% *\}")
_CODE = re.compile(r"(?<!`)(`+)[^`]+\1")
_TIMES = re.compile(r"(?<=[A-Za-z0-9)\]])\*(?=[A-Za-z0-9(])")
_SPACED_PICTURE = re.compile(r'!\[([^\]\n]*)\]\(([^\s<>"][^<>"\]\n]*?\.[A-Za-z]{3,4})\)')
_FOREIGN = re.compile(r"<(?:img|br|su[bp]|var|table|center)\b>?|\\[a-z]{3,}\{|\{ *width *=")
_LINKS = ("http://", "https://", "mailto:")


class Passage(Struct, frozen=True):
    """Whole blocks of Markdown, parsed."""

    tokens: list[Token]

    @property
    def blocks(self) -> list[SyntaxTreeNode]:
        return SyntaxTreeNode(self.tokens).children

    @property
    def pictures(self) -> list[Picture]:
        return [span.meta["picture"] for span in self.spans("image")]

    def spans(self, kind: str) -> list[Token]:
        """The parts of its paragraphs, headings and cells that are of this kind."""
        return [span for token in self.tokens for span in token.children or () if span.type == kind]


def read_markdown(text: str, folder: Path, place: Place, faults: list[ConfigError]) -> Passage:
    """Pictures are named from `folder`. What cannot be shown is added to `faults`."""
    lines = _with_bars_escaped(text.split("\n"))
    tokens, line, columns = PARSER.parse("\n".join(lines)), 1, 0
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and 0 < columns < _cell_count(lines[line - 1]):
            message = r"this row has more cells than the table's first; write a bar as \|"
            faults.append(ConfigError(message, replace(place, line=line)))
        if token.type == "fence" and token.info.strip() == "math":
            formula = Token(
                "math", "", 0, content=token.content, markup=token.content, info="display_fence"
            )
            token.type, token.children = "inline", [formula]
        if token.type == "inline":
            if any(span.level > MAX_DEPTH for span in token.children or ()):
                raise ConfigError("the text is nested too deeply", replace(place, line=line))
            token.children = list(_spans(token, folder, replace(place, line=line), faults))
    for at in reversed(range(len(tokens) - 1)):
        if tokens[at].type == "paragraph_open" and not tokens[at + 1].children:
            del tokens[at : at + 3]  # it was only a comment
    return Passage(tokens)


def foreign_markup(passage: Passage) -> Iterator[tuple[int, str]]:
    """HTML or LaTeX that the author may expect to take effect, with its line."""
    for token in passage.tokens:
        line = (token.map or [0])[0] + 1
        for span in token.children or ():
            line += span.type.endswith("break")
            if span.type == "text" and not span.meta and (found := _FOREIGN.search(span.content)):
                yield line, found[0]


def escaped(text: str) -> str:
    """Markdown that reads as `text`, on one line."""
    text = re.sub(r"[\\`*_{}<>#|$&~]", r"\\\g<0>", printable(" ".join(text.split())))
    return text.replace("[", "&#91;").replace("]", "&#93;")


def as_code(text: str) -> str:
    """Markdown for `text` in typewriter letters, within a line."""
    ticks = _ticks_around(text, 1)
    space = " " * (text.strip() != "" and ("`" in text or text != text.strip()))
    return f"{ticks}{space}{printable(text)}{space}{ticks}" if text else '`""`'


def as_code_block(text: str) -> str:
    ticks = _ticks_around(text, 3)
    return f"{ticks}\n{text}\n{ticks}\n"


def plain_text(inline: Token) -> str:
    """A heading's or a caption's words, without their markup."""
    return "".join(span.content or " " * ("break" in span.type) for span in inline.children or ())


def _ticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _spans(inline: Token, folder: Path, start: Place, faults: list[ConfigError]) -> Iterator[Token]:
    """The parts of a paragraph, with formulas and pictures read, and only links to the web."""
    place, is_link, last = start, False, Token("", "", 0)
    for span in inline.children or ():
        try:
            if span.type == "math":
                what = f"the formula {excerpt(' '.join(span.markup.split()))}"
                if span.info == "unclosed":
                    raise ValueError("it does not end before the next empty line")
                is_display = span.info.startswith("display")
                span.meta["formula"] = read_formula(span.content, is_display=is_display)
            elif span.type == "image":
                name = urllib.parse.unquote(str(span.attrs["src"]))
                what = f"the picture {excerpt(name, 200)}"
                span.content, span.children = plain_text(span), None
                span.markup = f"![{span.content}]({name})"
                span.meta["picture"] = read_picture(str(span.attrs["src"]), folder, place)
        except ValueError as error:
            faults.append(ConfigError(f"{what} cannot be shown: {printable(str(error))}", place))
            yield Token("text", "", 0, content=span.markup, meta={"is_fault": True})
        else:
            if (
                last.type == "image"
                and span.type == "text"
                and (width := _WIDTH.match(span.content))
            ):
                last.meta["percent"], span.content = int(width[1]), span.content[width.end() :]
            if span.type == "link_open":
                is_link = str(span.attrs["href"]).lower().startswith(_LINKS)
            if span.type != "comment" and (is_link or not span.type.startswith("link_")):
                yield span
        breaks = span.markup.count("\n") + span.type.endswith("break")
        place, last = replace(place, line=(place.line or 1) + breaks), span


def _cell_count(row: str) -> int:
    return len(re.split(r"(?<!\\)\|", row.lstrip("> \t").strip("| \t")))


def _with_bars_escaped(lines: list[str]) -> list[str]:
    """Keeps `$|s|$` or code in one cell of a table, which would otherwise be split at its bars."""

    def guarded(line: str) -> str:
        for whole in (_CODE, _MATH) if "|" in line and len(line) < MAX_CHARS else ():
            line = whole.sub(lambda found: re.sub(r"(?<!\\)\|", r"\\|", found[0]), line)
        return line

    tokens = PARSER.parse("\n".join(map(guarded, lines)))
    for table in (token.map for token in tokens if token.type == "table_open" and token.map):
        lines[slice(*table)] = map(guarded, lines[slice(*table)])
    return lines


def _read_times(state: StateInline, silent: bool) -> bool:
    """The rule for the stars of `2*n*m`, which CommonMark would drop for an emphasis."""
    if not _TIMES.match(state.src, state.pos):
        return False
    if any(x.marker == ord("*") and x.length == 1 and not x.close for x in state.delimiters[-1:]):
        return False  # it ends one, as in `*i*th`
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _read_picture(state: StateInline, silent: bool) -> bool:
    """The rule for a picture with a space in its name, which CommonMark would leave as text."""
    if not (found := _SPACED_PICTURE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.attrs, token.children = {"src": found[2]}, [Token("text", "", 0, content=found[1])]
    state.pos = found.end()
    return True


def _read_math(state: StateInline, silent: bool) -> bool:
    """The rule for a formula, or for a comment, which no reader is meant to see."""
    start = state.pos
    if (
        state.src.startswith("<!--", start)
        and (end := state.src.find("-->", start, state.posMax)) > 0
    ):
        kind, end, form, content = "comment", end + 3, "", ""
    elif found := _MATH.match(state.src, start, min(state.posMax, start + 2 * MAX_CHARS)):
        kind, end, form = "math", found.end(), str(found.lastgroup)
        content = found[form]
    else:
        return False
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.markup, token.info = content, state.src[start:end], form
    state.pos = end
    return True


def _read_lines(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """The rule for a formula or comment of several lines, of which one could pass for a list."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    opening = _OPENING.match(line(first))
    if not opening or state.is_code_block(first):
        return False
    closing = opening[1] or {"<!--": "-->", "\\[": "\\]"}.get(opening[0], f"\\end{opening[2]}")
    if closing in line(first)[opening.end() :]:
        return False
    for last in range(first + 1, min(stop, first + 1000)):
        if closing in line(last):
            break
        if state.isEmpty(last) and closing != "-->":
            return False
    else:
        return False
    if not silent:
        state.line = last + 1
        state.push("paragraph_open", "p", 1).map = [first, state.line]
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(first, state.line, state.blkIndent, False).strip()
        inline.map, inline.children = [first, state.line], []
        state.push("paragraph_close", "p", -1)
    return True


PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
PARSER.inline.ruler.before("escape", "math", _read_math)
PARSER.inline.ruler.before("emphasis", "times", _read_times)
PARSER.inline.ruler.after("image", "picture", _read_picture)
PARSER.block.ruler.after("fence", "math", _read_lines, {"alt": ["paragraph"]})
