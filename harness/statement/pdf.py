"""Writes statements as a PDF, with Typst and the functions of `assets/page.typ`.

The Typst source is code in which an author's text occurs only in strings. It is compiled in a
folder that holds nothing but the pictures.
"""

from __future__ import annotations

import hashlib
import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from harness.model.errors import ConfigError, Place
from harness.model.extras import how_to_install
from harness.model.text import excerpt
from harness.statement.document import SampleTable, Statement
from harness.statement.markdown import Passage
from harness.statement.pictures import Picture
from harness.statement.typst_math import equation, string

_WRAPPERS = {"em": "emph", "strong": "strong", "s": "strike", "blockquote": "quotation"}
_LEAVES = {"softbreak": '" "', "hardbreak": "linebreak()", "hr": "rule"}
_MISSING_LETTERS = re.compile(r'the text `"(.*)"` could not be displayed', re.S)
_LONG_WORD = re.compile(r"([!-~]{40,})")


class NoTypst(ConfigError):
    """The extra that makes PDFs is not installed."""


def to_pdf(statements: Sequence[Statement], title: str | None = None) -> bytes:
    """With a `title`, it is a booklet that opens with its contents."""
    if title is None and (ready := statements[0].ready) is not None:
        return ready
    _require_extra()
    import typst

    writer = _Writer()
    source = Path(__file__).with_name("assets").joinpath("page.typ").read_text(encoding="utf-8")
    source += f"\n#{writer.document(statements, title)}\n"
    with tempfile.TemporaryDirectory(prefix="harness-statement-") as folder:
        for name, (content, _) in writer.files.items():
            Path(folder, name).write_bytes(content)
        main = Path(folder, "main.typ")
        main.write_text(source, encoding="utf-8", errors="replace")
        # Typst's own fonts give the same bytes on every machine, so they are tried first. Only
        # for PDF/A does it refuse a letter that no font has, so each try starts with a proof.
        for fonts in ("own", "system"):
            compiler = typst.Compiler(main, Path(folder), ignore_system_fonts=fonts == "own")
            try:
                inputs = {"fonts": fonts, "proof": ""}
                compiler.compile(sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
                pdf = compiler.compile(sys_inputs={"fonts": fonts}, format="pdf")
            except typst.TypstError as error:
                fault = _explained(error.message, error.diagnostic, statements, writer)
            else:
                assert isinstance(pdf, bytes)
                return pdf
    raise fault


def drawing_as_pdf(picture: Picture) -> bytes:
    """An SVG on a page of its own size, for LaTeX."""
    _require_extra()
    import typst

    source = (
        "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n"
        f'#image(bytes({string(picture.content.decode())}), format: "svg")'
    )
    with tempfile.TemporaryDirectory(prefix="harness-statement-") as folder:
        main = Path(folder, "main.typ")
        main.write_text(source, encoding="utf-8")
        try:
            return typst.compile(main, root=Path(folder), format="pdf")
        except typst.TypstError as error:
            raise ConfigError(excerpt(error.message, 200), picture.place) from None


def _require_extra() -> None:
    try:
        import pypdf  # noqa: F401
        import typst  # noqa: F401
    except ImportError:
        message = f"a PDF needs the extra `pdf`{how_to_install('typst', 'pypdf')}"
        raise NoTypst(message) from None


def _explained(
    message: str, diagnostic: str, statements: Sequence[Statement], writer: _Writer
) -> ConfigError:
    """Typst's error, at the place in the author's files that caused it."""
    if missing := _MISSING_LETTERS.search(message):
        letters = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), missing[1])
        holder = next((one for one in statements if letters in one.source), statements[0])
        before, found, _ = holder.source.partition(letters)
        place = replace(holder.place, line=before.count("\n") + 1 if found else None)
        advice = "install one, such as Noto (Debian: fonts-noto-core, fonts-noto-cjk)"
        name = f"'{excerpt(letters)}' (U+{ord(letters[0]):04X})"
        return ConfigError(f"no font on this machine has {name}; {advice}", place)
    places = (place for name, (_, place) in writer.files.items() if name in diagnostic)
    place = next(places, statements[0].place)
    return ConfigError(f"this cannot be set as a PDF: {excerpt(message, 200)}", place)


def _array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"


def _joined(items: Iterable[str], separator: str = ";") -> str:
    return "{[];" + separator.join(items) + "}"


@dataclass
class _Writer:
    """Gives Typst code, and gathers the `files` that it shows, each with its place."""

    files: dict[str, tuple[bytes, Place]] = field(default_factory=dict)

    def document(self, statements: Sequence[Statement], title: str | None) -> str:
        problems = "\n".join(f"{self.problem(one)}," for one in statements)
        return f"statements({string(title) if title else 'none'}, (\n{problems}\n))"

    def problem(self, statement: Statement) -> str:
        language, _, region = statement.language.partition("-")
        facts = _array(_array(map(string, fact)) for fact in statement.facts)
        parts = [self.part(part) for part in statement.parts]
        return (
            f"(label: {string(statement.label)}, title: {string(statement.title)}, "
            f"lang: {string(language)}, region: {string(region) if region else 'none'}, "
            f"dir: {statement.direction}, facts: {facts},\n"
            f"pages: {_array(self.pages(statement))},\nbody: {_joined(parts, chr(10))})"
        )

    def pages(self, statement: Statement) -> list[str]:
        """Those of a ready PDF."""
        import pypdf

        if statement.ready is None:
            return []
        try:
            count = len(pypdf.PdfReader(io.BytesIO(statement.ready)).pages)
        except pypdf.errors.PyPdfError as error:
            raise ConfigError(f"the PDF cannot be read: {error}", statement.place) from None
        name = self.add(statement.ready, "pdf", statement.place)
        return [f"({name}, {number})" for number in range(1, count + 1)]

    def add(self, content: bytes, kind: str, place: Place) -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{kind}"
        self.files[name] = content, place
        return string(name)

    def part(self, part: Passage | SampleTable) -> str:
        if isinstance(part, Passage):
            return self.blocks(part.blocks)
        rows = _array(_array("none" if x is None else string(x) for x in row) for row in part.rows)
        return f"sample({string(part.caption)}, {_array(map(string, part.headings))}, {rows})"

    def blocks(self, nodes: Sequence[SyntaxTreeNode]) -> str:
        return _joined(map(self.node, nodes), "\n")

    def node(self, node: SyntaxTreeNode) -> str:
        kind, children = node.type, node.children
        if kind == "text":
            parts = enumerate(_LONG_WORD.split(node.content))
            return _joined(f"{'breakable' * (n % 2)}({string(text)})" for n, text in parts)
        if kind == "math":
            return equation(node.meta["formula"])
        if kind == "image":
            picture, percent = node.meta["picture"], node.meta.get("percent")
            name = self.add(picture.content, picture.kind, picture.place)
            width = f"{percent}%" if percent else "auto"
            shown = f"picture((..more) => image({name}, ..more), {string(node.content)}, {width})"
            return f"\nif not is-proof {{{shown}}}\n" if picture.kind == "pdf" else f"\n{shown}\n"
        if kind == "code_inline":
            return f"code({string(node.content)})"
        if kind in ("fence", "code_block"):
            return f"code-block({string(node.content.expandtabs(4).removesuffix(chr(10)))})"
        if kind == "table":
            rows = [row.children for part in children for row in part.children]
            sides = (str(x.attrs.get("style", "start")).rpartition(":")[2] for x in rows[0])
            return f"ruled({_array(sides)}, {_array(_array(map(self.node, x)) for x in rows)})"
        if kind in ("bullet_list", "ordered_list"):
            is_tight = any(x.hidden for item in children for x in item.children)
            start = f"start: {int(node.attrs.get('start', 1))}, " * (kind == "ordered_list")
            items = _array(map(self.node, children))
            return (
                f"{'enum' if start else 'list'}({start}tight: {str(is_tight).lower()}, ..{items})"
            )
        inside = _LEAVES.get(kind) or self.blocks(children)
        if kind == "heading":
            return f"heading(level: {int(node.tag[1])}, outlined: false, {inside})"
        if kind == "link":
            return f"link({string(str(node.attrs['href']))}, {inside})"
        if kind == "paragraph" and not node.hidden:
            spans = (x for x in children[0].children if x.type != "text" or x.content.strip())
            is_figure = {span.type for span in spans} - {"softbreak"} == {"image"}
            return f"align(center, {inside})" if is_figure else _joined([inside, "parbreak()"])
        return f"{_WRAPPERS.get(kind, '')}({inside})"
