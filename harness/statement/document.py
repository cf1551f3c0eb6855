"""Puts a statement together: the author's sections, and among them those that the config gives."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path

from msgspec import Struct

from harness.execution.task_types import task_type_of
from harness.model.errors import ConfigError, Place
from harness.model.limits import KIB, MIB
from harness.model.text import excerpt, points, some_of
from harness.model.text_files import decoded
from harness.problem.definition import Problem, Scoring, Subtask
from harness.problem.files import read_at_most
from harness.problem.yaml_parser import parse_document
from harness.statement.constraints import constraints_of
from harness.statement.markdown import (
    PARSER,
    Passage,
    as_code_block,
    escaped,
    foreign_markup,
    plain_text,
    read_markdown,
)
from harness.statement.samples import Sample, sample_subtask
from harness.statement.words import ENGLISH, Words, english, language_of

MAX_BYTES = 256 * KIB
MAX_PDF_BYTES = 100 * MIB
_GIVEN = {"constraints": "", "subtasks": "table_open", "samples": "fence"}
"""The sections that the config gives, in order, each with the token that shows an author's copy."""
_FRONT_MATTER = re.compile(r"---\n\w+:.*?\n(?=---\n)", re.S)
_SIDE_BY_SIDE_COLUMNS = 40


class SampleTable(Struct, frozen=True):
    """A sample under its `headings`. A dialogue has a row for each turn, with one side empty."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]
    caption: str = ""

    def as_passage(self) -> Passage:
        """For a judge that has no such tables: a block of code for each text, under its heading."""
        blocks = [f"**{escaped(self.caption)}**\n"] if self.caption else []
        if len(self.rows) == 1:
            for heading, text in zip(self.headings, self.rows[0], strict=True):
                blocks += [f"{escaped(heading)}:\n", as_code_block(text or "")]
        else:
            width = max(map(len, self.headings)) + 2
            lines = (
                f"{heading}:".ljust(width) + line
                for row in self.rows
                for heading, text in zip(self.headings, row, strict=True)
                for line in ([] if text is None else text.split("\n"))
            )
            blocks.append(as_code_block("\n".join(lines)))
        return Passage(PARSER.parse("\n".join(blocks)))


_Part = Passage | SampleTable
_Section = tuple[str, list[_Part]]
"""A heading's words, and the parts from that heading to the next."""


class Statement(Struct, frozen=True):
    """One problem in one language. `facts` are its limits and files, each after its label.

    `source` is the author's text, from the file `place`. A `ready` PDF stands for all the parts.
    `faults` are the formulas and pictures that are shown as text, since they could not be read.
    """

    title: str
    words: Words
    place: Place
    source: str = ""
    direction: str = "ltr"
    facts: Sequence[tuple[str, str]] = ()
    parts: Sequence[Passage | SampleTable] = ()
    ready: bytes | None = None
    label: str = ""
    faults: Sequence[ConfigError] = ()
    warnings: Sequence[str] = ()

    @property
    def language(self) -> str:
        return self.words.language

    @property
    def passages(self) -> list[Passage]:
        return [part for part in self.parts if isinstance(part, Passage)]


def compose(
    problem: Problem, language: str, samples: Sequence[Sample], *, has_points: bool = True
) -> Statement:
    """The statement in one of the problem's languages. With none, it has the config's parts.

    Unless its judge `has_points`, it has no table of subtasks.
    """
    path = problem.statements.get(language)
    place = Place(problem.shown(path or problem.source))
    if path and not problem.has_config:  # A package's is converted, in a folder that does not last.
        place = Place(f"{problem.name}/{path.name}")
    if path and path.suffix.lower() == ".pdf":
        ready = read_at_most(path, MAX_PDF_BYTES, place, "a statement")
        if b"%PDF-" not in ready[:KIB]:
            raise ConfigError("this is not a PDF file", place)
        return Statement(problem.title, Words(language), place, ready=ready)

    source, own_words = _read(path, place) if path else ("", {})
    faults: list[ConfigError] = []
    folder = path.parent if path else problem.root
    whole = read_markdown(source, folder, place, faults)
    heading, sections = _sections(whole)
    if list(problem.statements) == [ENGLISH]:  # which a config that names no language gives too
        language = language_of([name for name, _ in sections])
    words = Words(language, own_words)

    def passage(markdown: str) -> list[_Part]:
        config = Place(problem.shown(problem.source))
        return [read_markdown(markdown, folder, config, faults)] if markdown else []

    constraints, subtasks = _constraints_and_subtasks(problem, words)
    tables: list[_Part] = [*_tables(problem, words, samples)]
    given = passage(constraints), passage(subtasks if has_points else ""), tables
    warnings = [
        f"{place}:{line}: {excerpt(markup)} is shown as it is written, since it is not Markdown"
        for line, markup in islice(foreign_markup(whole), 1)
    ]
    for key, parts in zip(_GIVEN, given, strict=True):
        own = _own_section(key, sections, words)
        if own and key == "subtasks" and problem.is_untrusted:
            continue  # A package has no constraints, so its author's table says more.
        if own and parts:
            if line := _line_of(_GIVEN[key], own):
                warnings.append(f"{place}:{line}: the config gives the {key}; is this a copy?")
            at = len(own) if key == "subtasks" else 1
            own[at:at] = parts
        elif parts:
            name = words.plural(key) if key == "samples" and samples[1:] else words(key)
            opening = Passage(PARSER.parse(f"## {name}"))
            sections.insert(_position(key, sections, words), (name, [opening, *parts]))

    is_titled = problem.title != problem.name and len(problem.statements) < 2
    facts = list(_facts(problem, words))
    if words.lacking:
        warnings.append(
            f"{place}: harness has no words in '{language}' for {some_of([*words.lacking])}, so "
            "they are in English; give yours under `words:` at the top of the file"
        )
    return Statement(
        title=problem.title if is_titled else heading or problem.title,
        words=words,
        place=place,
        source=source,
        direction=_direction(whole),
        facts=facts,
        parts=[part for _, parts in sections for part in parts],
        faults=faults,
        warnings=warnings,
    )


def _read(path: Path, place: Place) -> tuple[str, dict[str, str]]:
    """The Markdown, in which empty lines stand for any front matter, and the `words` in that."""
    try:
        text = decoded(read_at_most(path, MAX_BYTES, place, "a statement"))
    except UnicodeDecodeError:
        raise ConfigError("the statement is not UTF-8 text", place) from None
    text = re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n"
    if not (front := _FRONT_MATTER.match(text)):
        return text, {}
    words = parse_document(front[0].encode(), str(place)).as_map().get("words")
    own = {key: node.as_text() for key, node in words.as_map(english()).items()} if words else {}
    return "\n" * (front[0].count("\n") + 1) + text[front.end() + len("---\n") :], own


def _sections(whole: Passage) -> tuple[str, list[_Section]]:
    """The opening title, and each section by its heading.

    A section has two parts, its heading and the rest. The highest headings become `h2`.
    """
    tokens, title = whole.tokens, ""
    if tokens and tokens[0].tag == "h1":
        title, tokens = plain_text(tokens[1]), tokens[3:]
    headings = [token for token in tokens if token.type.startswith("heading_")]
    level = min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) - level + 2)}"

    starts = [n for n, x in enumerate(tokens) if x.type == "heading_open" and not x.level]
    sections: list[_Section] = []
    for start, end in pairwise(sorted({0, *starts, len(tokens)})):
        cuts = (start, start + 3, end) if start in starts else (start, end)
        name = plain_text(tokens[start + 1]) if start in starts else ""
        sections.append((name, [Passage(tokens[a:b]) for a, b in pairwise(cuts) if a < b]))
    return title, sections


def _after_story(sections: Sequence[_Section], words: Words) -> int:
    """Where the section on the output is. Before it, `Example` or `Points` is part of the story."""
    return next((n for n, (name, _) in enumerate(sections) if words.is_heading("output", name)), 0)


def _own_section(key: str, sections: Sequence[_Section], words: Words) -> list[_Part] | None:
    """The parts under the author's heading for `key`. Only samples never precede the output."""
    start = _after_story(sections, words)
    places = [*sections[start:], *(() if key == "samples" else sections[:start])]
    return next((parts for name, parts in places if words.is_heading(key, name)), None)


def _position(key: str, sections: Sequence[_Section], words: Words) -> int:
    """Where the section `key` goes: after the output's, and before those that are to follow."""
    names, order = [name for name, _ in sections], [*_GIVEN, "notes"]
    start, later = _after_story(sections, words), order[order.index(key) :]
    found = (n for n in range(start, len(names)) for x in later if words.is_heading(x, names[n]))
    return next(found, len(names))


def _line_of(kind: str, parts: Sequence[_Part]) -> int | None:
    """Where the first token of this kind starts."""
    tokens = (token for part in parts if isinstance(part, Passage) for token in part.tokens)
    return next((token.map[0] + 1 for token in tokens if token.type == kind and token.map), None)


def _direction(passage: Passage) -> str:
    """`rtl` if most words are written from right to left, formulas and code aside."""
    text = " ".join(span.content for span in passage.spans("text"))
    kinds = [unicodedata.bidirectional(word[0]) for word in re.findall(r"\w+", text)]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def _facts(problem: Problem, words: Words) -> Iterator[tuple[str, str]]:
    if task_type_of(problem).takes_outputs:
        yield words("submission"), words("outputs")
        return

    def seconds(factor: Fraction) -> str:
        return f"{Decimal(round(problem.limits.time_ms * factor)) / 1000} s"

    others = [f"{name}: {seconds(x)}" for name, x in problem.time_factors.items() if x != 1]
    yield words("time"), seconds(Fraction(1)) + f" ({', '.join(others)})" * bool(others)
    size = problem.limits.memory_bytes
    units = ((MIB, "MiB"), (KIB, "KiB"), (1, "B"))
    yield words("memory"), next(f"{size // x} {unit}" for x, unit in units if size % x == 0)
    for key, name in (("input", problem.input_name), ("output", problem.output_name)):
        if name:
            yield words(key), name
    if problem.passes > 1:
        yield (
            words("passes"),
            "\N{LESS-THAN OR EQUAL TO} " * (problem.passes > 2) + str(problem.passes),
        )


def _constraints_and_subtasks(problem: Problem, words: Words) -> tuple[str, str]:
    """The Markdown of a list and of a table. A lone subtask's constraints are the problem's."""
    subtasks = [one for one in problem.subtasks if one is not sample_subtask(problem)]
    spec = (subtasks[0].spec if len(subtasks) == 1 else None) or problem.spec
    listed = "".join(f"- {_capitalised(item)}\n" for item in constraints_of(spec, words))
    if len(subtasks) < 2:
        return listed, ""

    def worth(subtask: Subtask) -> str:
        by_test = subtask.scoring is Scoring.SUM and subtask.points
        return points(subtask.points) + (f" ({words('by_test')})" if by_test else "")

    def further(subtask: Subtask) -> str:
        items = constraints_of(subtask.spec, words, beyond=problem.spec)
        if items or not problem.spec:
            return _capitalised("; ".join(items))
        return words("stated" if subtask.validators or subtask.arguments else "none")

    def named(names: Sequence[str]) -> str:
        return ", ".join(escaped(one.name) for one in subtasks if one.name in names)

    columns = {
        "subtask": [escaped(one.name) for one in subtasks],
        "points": list(map(worth, subtasks)),
        "further": [further(one).replace("|", r"\|") for one in subtasks],
        "includes": [named(one.includes) for one in subtasks],
        "requires": [named(one.requires) for one in subtasks],
    }
    used = [
        [words(key), "--:" if key == "points" else "---", *cells]
        for key, cells in columns.items()
        if any(cells)
    ]
    return listed, "".join(f"| {' | '.join(row)} |\n" for row in zip(*used, strict=True))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _tables(problem: Problem, words: Words, samples: Sequence[Sample]) -> Iterator[SampleTable]:
    for number, sample in enumerate(samples, 1):
        name = f"{words('samples')} {number}" * (len(samples) > 1)
        for count, turns in enumerate(sample.passes, 1):
            run = f"{words('pass')} {count}" if sample.passes[1:] else ""
            sides = ("judge", "program") if problem.interactor else ("input", "output")
            rows: tuple[tuple[str | None, ...], ...]
            rows = tuple((None, x.text) if x.is_solution else (x.text, None) for x in turns)
            if len(rows) == 2 and not problem.interactor:
                rows = ((turns[0].text, turns[1].text),)
            yield SampleTable(tuple(map(words, sides)), rows, ", ".join(filter(None, (name, run))))
        if not sample.passes:
            panes = {problem.input_name or words("input"): sample.input}
            if sample.answer is not None:
                panes[problem.output_name or words("output")] = sample.answer
            yield from _side_by_side(panes, name)


def _side_by_side(panes: Mapping[str, str], caption: str) -> list[SampleTable]:
    """Texts under their headings: in one table if they are narrow enough, or else in one each."""
    if max(map(len, "\n".join(panes.values()).split("\n"))) <= _SIDE_BY_SIDE_COLUMNS:
        return [SampleTable(tuple(panes), (tuple(panes.values()),), caption)]
    captions = zip(panes.items(), (caption, ""), strict=False)
    return [SampleTable((heading,), ((text,),), own) for (heading, text), own in captions]
