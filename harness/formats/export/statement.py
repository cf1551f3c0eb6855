"""A package's statement in each language: as a PDF, and as the LaTeX or Markdown of its judge.

What `harness statement` refuses is a warning here, since the package judges rightly without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.formats.export import dmoj_markdown, latex
from harness.formats.export.package import Package, numbered
from harness.model.errors import ConfigError
from harness.statement.document import SampleTable, Statement, compose
from harness.statement.markdown import Passage
from harness.statement.pdf import NoTypst, drawing_as_pdf, to_pdf
from harness.statement.pictures import Picture
from harness.statement.samples import Sample, samples_of
from harness.statement.words import ENGLISH

_LATEX_SUFFIXES = {"jpeg": "jpg", "svg": "pdf"}


def statement_pdfs(package: Package, *, has_points: bool = True) -> dict[str, str]:
    """The digest of the statement's PDF in each language, the main one first."""
    return _pdfs(package, _samples(package), has_points=has_points)


def add_markdown_statement(package: Package, folder: str) -> None:
    """For DMOJ: `statement.md` and `statement.pdf`, and `statement.sv.md` for a translation."""
    samples = _samples(package)
    texts, pdfs = _texts(package, samples), _pdfs(package, samples)
    names = {}
    for stem, picture in _pictures(texts.values()).items():
        names[picture.path] = name = f"{stem}.{picture.kind}"
        package.files[f"{folder}/{name}"] = package.jury.store.add_bytes(picture.content)
        package.warn(f"upload the statement's picture {name} to the site, and link to it")
    for number, (language, statement) in enumerate(texts.items()):
        stem = f"{folder}/statement" + f".{language}" * bool(number)
        text = dmoj_markdown.converted(map(_as_passage, statement.parts), statement.title, names)
        package.add_text(f"{stem}.md", text)
        if language in pdfs:
            package.files[f"{stem}.pdf"] = pdfs[language]


def add_latex_statement(package: Package, folder: str) -> None:
    """For Kattis, which itself prints the limits and the tests in `data/sample`."""
    samples = _samples(package)
    has_own = any(name.startswith("data/sample/") for name in package.files)
    texts = _texts(package, [] if has_own else samples)
    names: dict[Path, str] = {}
    for stem, picture in _pictures(texts.values()).items():
        try:
            content = drawing_as_pdf(picture) if picture.kind == "svg" else picture.content
        except ConfigError as error:
            package.warn(f"Kattis shows no SVG, so its LaTeX lacks {picture.path.name}: {error}")
            continue
        names[picture.path] = name = f"{stem}.{_LATEX_SUFFIXES.get(picture.kind, picture.kind)}"
        package.files[f"{folder}/{name}"] = package.jury.store.add_bytes(content)
    for language, statement in texts.items():
        passages = map(_as_passage, statement.parts)
        text = latex.converted(passages, statement.title, names, package.warn)
        package.add_text(f"{folder}/problem.{language}.tex", text)
    for language, digest in _pdfs(package, samples).items():
        package.files[f"{folder}/problem.{language}.pdf"] = digest


def _samples(package: Package) -> list[Sample]:
    return samples_of(package.jury, package.scheduler) if package.problem.statements else []


def _pictures(statements: Iterable[Statement]) -> dict[str, Picture]:
    """Each picture once, under a plain name of its own that has no suffix."""
    passages = (passage for statement in statements for passage in statement.passages)
    found = {one.path: one for passage in passages for one in passage.pictures}
    return {numbered(n, len(found), x.path.stem): x for n, x in enumerate(found.values(), 1)}


def _composed(
    package: Package, samples: Sequence[Sample], *, has_points: bool = True
) -> dict[str, Statement]:
    statements = {
        language: compose(package.problem, language, samples, has_points=has_points)
        for language in package.problem.statements
    }
    for statement in statements.values():
        for warning in (*statement.faults, *statement.warnings):
            package.warn(str(warning))
    return statements


def _texts(package: Package, samples: Sequence[Sample]) -> Mapping[str, Statement]:
    """Where there is no Markdown, a text of only what the config says."""
    bare, texts = replace(package.problem, statements={}), _composed(package, samples)
    if not texts:
        package.warn("there is no `statement`, so the package has only what the config says")
        return {ENGLISH: compose(bare, ENGLISH, samples)}
    for language, statement in texts.items():
        if statement.ready is not None:
            package.warn(f"{statement.place} is a PDF, so the judge's own page lacks its text")
            texts[language] = compose(bare, language, samples)
    return texts


def _pdfs(
    package: Package, samples: Sequence[Sample], *, has_points: bool = True
) -> dict[str, str]:
    pdfs = {}
    for language, statement in _composed(package, samples, has_points=has_points).items():
        try:
            pdfs[language] = package.jury.store.add_bytes(to_pdf([statement]))
        except NoTypst as error:
            package.warn(f"the package has no PDF of the statement: {error}")
        except ConfigError as error:
            package.warn(f"the package has no PDF in '{language}': {error}")
    return pdfs


def _as_passage(part: Passage | SampleTable) -> Passage:
    return part if isinstance(part, Passage) else part.as_passage()
