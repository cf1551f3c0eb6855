"""Turns a statement into Markdown for DMOJ's site, which reads it with mistune 0.8 and MathJax.

The site passes HTML and comments on to the browser, and takes what is between two `~` for a
formula. So the author's file is not copied: it is written anew, with all text escaped.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from harness.model.text import printable
from harness.statement.markdown import Passage, as_code, as_code_block

_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "`*_#"},
        **{char: f"&#{ord(char)};" for char in "&<>[]"},
        # MathJax reads the finished page, but finds no mark that reaches across an element.
        **{char: f"<span>&#{ord(char)};</span>" for char in "~$\\"},
    }
)
_STYLES = {"em": ("*", "em"), "strong": ("**", "strong"), "s": ("", "del")}
_LEAVES = {"softbreak": " ", "hardbreak": "<br>", "hr": "---\n\n"}
_RULES = {"text-align:right": "--:", "text-align:center": ":-:"}


def converted(passages: Iterable[Passage], title: str, pictures: Mapping[Path, str]) -> str:
    """`pictures` has the name in the package of each picture."""
    blocks = (block for passage in passages for block in passage.blocks)
    opening = f"# {_escaped(' '.join(title.split()))}\n\n"
    return (opening + "".join(map(_Writer(pictures).node, blocks))).rstrip() + "\n"


def _escaped(text: str) -> str:
    return printable(text.expandtabs(1)).translate(_ESCAPES).replace("://", "&#58;//")


class _Writer(Struct, frozen=True):
    pictures: Mapping[Path, str]

    def inside(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self.node, node.children))

    def node(self, node: SyntaxTreeNode) -> str:
        kind = node.type
        if kind == "text":
            return _escaped(node.content)
        if kind == "code_inline":
            return as_code(node.content)
        if kind == "math":
            formula = node.meta["formula"]
            mark = "$$" if formula.is_display else "~"
            latex: str = re.sub("<(?! )", "&lt;", formula.latex.replace("~", "\\ "))
            return mark + latex + mark
        if kind in ("fence", "code_block"):
            return as_code_block(node.content.removesuffix("\n")) + "\n"
        if kind == "image":
            return f"![{_escaped(node.content)}]({self.pictures[node.meta['picture'].path]})"
        if kind == "table":
            return self.table(node)
        return _LEAVES.get(kind) or self.around(node, self.inside(node))

    def around(self, node: SyntaxTreeNode, text: str) -> str:
        """The Markdown of a node whose children give `text`."""
        kind = node.type
        if kind in _STYLES:
            mark, tag = _STYLES[kind]
            return f"{mark}{text}{mark}" if mark and "*" not in text else f"<{tag}>{text}</{tag}>"
        if kind == "link":
            address = str(node.attrs["href"]).replace("(", "%28").replace(")", "%29")
            return f"[{text}]({address})"
        if kind == "heading":
            return f"{'#' * int(node.tag[1])} {text}\n\n"
        if kind == "blockquote":
            return textwrap.indent(text.strip() + "\n", "> ", lambda _: True) + "\n"
        if kind == "list_item":
            mark = f"{node.info}. " if node.info else "- "
            return mark + textwrap.indent(text, " " * len(mark)).strip() + "\n"
        if kind == "paragraph" or (kind == "inline" and node.parent and node.parent.is_root):
            unlisted = re.sub(r"^(\d*)([-+.])(?=[-\s])", r"\1\\\2", text.strip())
            return unlisted + "\n\n"
        return text + "\n" * kind.endswith("_list")

    def table(self, node: SyntaxTreeNode) -> str:
        """The site knows `\\|` for a bar only below the first row."""
        head, *body = (row.children for part in node.children for row in part.children)
        rows = [
            [self.inside(cell).replace("|", "&#124;") for cell in head],
            [_RULES.get(str(cell.attrs.get("style")), "---") for cell in head],
            *([self.inside(cell).replace("|", r"\|") for cell in row] for row in body),
        ]
        return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"
