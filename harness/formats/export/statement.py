"""A package's statement in each language: as a PDF, and as the LaTeX or Markdown of its judge.

What `harness statement` refuses is a warning here, since the package judges rightly without it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from harness.formats.export import latex
from harness.formats.export.package import Package, numbered
from harness.model.errors import ConfigError
from harness.statement.document import SampleTable, Statement, compose
from harness.statement.markdown import Passage, escaped
from harness.statement.pdf import NoTypst, to_pdf
from harness.statement.samples import Sample, samples_of
from harness.statement.words import ENGLISH


def statement_pdfs(package: Package) -> dict[str, str]:
    """The digest of the statement's PDF in each language, the main one first."""
    return _pdfs(package, _samples(package))


def add_markdown_statement(package: Package, folder: str) -> None:
    """For DMOJ: `statement.md` and `statement.pdf`, and `statement.sv.md` for a translation."""
    samples = _samples(package)
    texts, pdfs = _texts(package, samples), _pdfs(package, samples)
    for number, (language, statement) in enumerate(texts.items()):
        stem = f"{folder}/statement" + f".{language}" * bool(number)
        parts = (_for_dmoj(_as_passage(part)) for part in statement.parts)
        package.add_text(f"{stem}.md", "\n".join([f"# {escaped(statement.title)}\n", *parts]))
        if language in pdfs:
            package.files[f"{stem}.pdf"] = pdfs[language]
        for path in (one.path for passage in statement.passages for one in passage.pictures):
            package.add_file(f"{folder}/{path.name}", path)
            package.warn(f"upload the statement's picture {path.name} to the site, and link to it")


def add_latex_statement(package: Package, folder: str) -> None:
    """For Kattis, which itself prints the limits and the tests in `data/sample`."""
    samples = _samples(package)
    has_own = any(name.startswith("data/sample/") for name in package.files)
    texts = _texts(package, [] if has_own else samples)
    passages = [passage for statement in texts.values() for passage in statement.passages]
    pictures = {one.path: one for passage in passages for one in passage.pictures}
    names = {}
    for number, (path, picture) in enumerate(pictures.items(), 1):
        if picture.kind == "svg":
            package.warn(f"Kattis shows no SVG, so its LaTeX has {path.name}'s description instead")
        else:
            suffix = picture.kind.replace("jpeg", "jpg")
            names[path] = f"{numbered(number, len(pictures), path.stem)}.{suffix}"
            package.add_file(f"{folder}/{names[path]}", path)
    for language, statement in texts.items():
        text = latex.converted(map(_as_passage, statement.parts), statement.title, names)
        package.add_text(f"{folder}/problem.{language}.tex", text)
    for language, digest in _pdfs(package, samples).items():
        package.files[f"{folder}/problem.{language}.pdf"] = digest


def _samples(package: Package) -> list[Sample]:
    return samples_of(package.jury, package.scheduler) if package.problem.statements else []


def _composed(package: Package, samples: Sequence[Sample]) -> dict[str, Statement]:
    problem = package.problem
    statements = {language: compose(problem, language, samples) for language in problem.statements}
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


def _pdfs(package: Package, samples: Sequence[Sample]) -> dict[str, str]:
    pdfs = {}
    for language, statement in _composed(package, samples).items():
        try:
            pdfs[language] = package.jury.store.add_bytes(to_pdf([statement]))
        except NoTypst as error:
            package.warn(f"the package has no PDF of the statement: {error}")
        except ConfigError as error:
            package.warn(f"the package has no PDF in '{language}': {error}")
    return pdfs


def _as_passage(part: Passage | SampleTable) -> Passage:
    return part if isinstance(part, Passage) else part.as_passage()


def _for_dmoj(passage: Passage) -> str:
    """The Markdown with DMOJ's marks for a formula: `~` within a line, and `$$` for its own."""
    done, rest = "", passage.markdown
    for span in passage.spans("math"):
        before, found, after = rest.partition(span.markup)
        if found and span.info != "display_fence":
            formula = span.meta["formula"]
            mark = "$$" if formula.is_display else "~"
            done, rest = done + before + mark + formula.latex.replace("~", "\\ ") + mark, after
    return done + rest
