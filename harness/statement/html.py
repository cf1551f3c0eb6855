"""Writes statements as one HTML page, which holds its pictures and loads and runs nothing."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path

import jinja2
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from harness.model.errors import ConfigError
from harness.statement.document import Statement
from harness.statement.markdown import PARSER, Passage


def to_html(statements: Sequence[Statement], title: str | None = None) -> bytes:
    """With a `title`, it is a booklet that opens with its contents."""
    for statement in statements:
        if statement.ready is not None:
            raise ConfigError("a ready PDF cannot become HTML; write a .pdf file", statement.place)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("assets")),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.tests["passage"] = lambda part: isinstance(part, Passage)
    templates.filters["rendered"] = lambda part: _Renderer().render(part.tokens, PARSER.options, {})
    return templates.get_template("page.html").render(statements=statements, title=title).encode()


class _Renderer(RendererHTML):
    """Each method writes the tokens of its name."""

    def math(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        formula = tokens[idx].meta["formula"]
        return (
            f'<span class="{"display" if formula.is_display else "math"}">{formula.mathml}</span>'
        )

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        picture, percent = token.meta["picture"], token.meta.get("percent")
        if picture.kind == "pdf":
            raise ConfigError(
                "a page cannot show a PDF as a picture; use SVG or PNG", picture.place
            )
        kind = picture.kind.replace("svg", "svg+xml")
        address = f"data:image/{kind};base64,{base64.b64encode(picture.content).decode()}"
        width = f' style="width: {percent}%"' if percent else ""
        return f'<img src="{address}" alt="{escape(token.content)}"{width}>'
