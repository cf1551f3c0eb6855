"""A package's statement, with the pictures that it shows."""

from __future__ import annotations

import os
import re
import urllib.parse
from pathlib import Path

from harness.formats.export import latex
from harness.formats.export.package import Package, numbered
from harness.model.errors import ConfigError, Place
from harness.model.text_files import decoded

_LATEX_PICTURES = (".png", ".jpg", ".jpeg", ".pdf")


def statement_pdfs(package: Package) -> dict[str, str]:
    """The digest of the statement's PDF in each language, the main one first."""
    files = package.problem.statements.items()
    return {key: package.jury.stored(path) for key, path in files if path.suffix.lower() == ".pdf"}


def add_markdown_statement(package: Package, folder: str) -> None:
    text = _text(package)
    package.add_text(f"{folder}/statement.md", text)
    for address in latex.pictures_in(text):
        if path := _picture(package, address):
            package.add_file(f"{folder}/{path.name}", path)
            package.warn(f"upload the statement's picture {address} to the site, and link to it")


def add_latex_statement(package: Package, folder: str) -> None:
    text, pictures = _text(package), {}
    addresses = latex.pictures_in(text)
    for number, address in enumerate(addresses, 1):
        path = _picture(package, address)
        if path and path.suffix.lower() in _LATEX_PICTURES:
            pictures[address] = numbered(number, len(addresses), path.stem) + path.suffix.lower()
            package.add_file(f"{folder}/{pictures[address]}", path)
        else:
            package.warn(
                f"the statement's picture {address} is replaced by its description: only a PNG, "
                "JPEG or PDF file among the problem's own can be shown"
            )
    title = package.problem.title
    package.add_text(f"{folder}/problem.en.tex", latex.converted(text, title, pictures))


def _text(package: Package) -> str:
    jury, problem = package.jury, package.problem
    path = next(iter(problem.statements.values()), None)
    if path is None or path.suffix.lower() == ".pdf":
        package.warn("there is no `statement`, so the package has an empty one")
        return ""
    try:
        text = decoded(jury.store.path(jury.stored(path)).read_bytes())
    except UnicodeDecodeError:
        place = Place(problem.shown(path))
        raise ConfigError("the statement is not UTF-8 text", place) from None
    return re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"


def _picture(package: Package, address: str) -> Path | None:
    """The file, if it is one of the problem's own. Nothing is fetched."""
    problem = package.problem
    folder = next(iter(problem.statements.values())).parent
    name = urllib.parse.unquote(address)
    if "\0" in name:
        return None
    path = Path(os.path.realpath(folder / name))
    folders = problem.root.resolve(), folder.resolve()
    return path if os.path.isfile(path) and any(map(path.is_relative_to, folders)) else None
