"""The fixed words of a statement, in its language. They are Markdown, and in `words.yaml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from harness.problem.yaml_parser import read_document
from harness.spec.predicates import PREDICATES

ENGLISH = "en"
_SAME_AS = {"nb": "no", "nn": "no", "zh-HK": "zh-TW"}


@dataclass
class Words:
    """`own` are the author's, which go first. `lacking` gathers the keys that English stood in for.

    A heading has its forms between `|`: the one that is printed, then others that authors use.
    """

    language: str
    own: Mapping[str, str] = field(default_factory=dict)
    lacking: dict[str, None] = field(default_factory=dict)

    def __call__(self, key: str, **values: str) -> str:
        """The words, with each of `values` in the place of its name in braces."""
        if key not in self._known:
            self.lacking[key] = None
        text = self.forms(key)[0] if key in _HEADINGS else self._all[key]
        return re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), text)

    def plural(self, key: str) -> str:
        """A heading's second form."""
        return self.forms(key)[:2][-1]

    def forms(self, key: str) -> list[str]:
        return self._all[key].split("|")

    def is_heading(self, key: str, heading: str) -> bool:
        """Whether an author's heading, in this language or in English, means `key`."""
        bare = re.sub(r"^[\W\d]+|[\W\d]+$", "", heading).casefold()
        forms = [*self.forms(key), *english()[key].split("|")]
        is_usual = key in _LONGER and re.match(_LONGER[key], bare)
        return bool(is_usual) or bare in (re.sub(r"\W+$", "", form).casefold() for form in forms)

    @cached_property
    def _known(self) -> dict[str, str]:
        names = self.language, _SAME_AS.get(self.language), self.language.partition("-")[0]
        table = next((_tables()[name] for name in names if name in _tables()), {})
        return {**table, **self.own}

    @cached_property
    def _all(self) -> dict[str, str]:
        return english() | self._known


_HEADINGS = ("input", "output", "constraints", "subtasks", "samples", "notes")
_LONGER = {
    "samples": r"(sample|example) (input|test|case|interaction)",
    "notes": r"explanations? (of|for)|(sample|example)s?\W*\d*\W+explanation",
}
"""How English headings start that have too many forms to list."""


def english() -> dict[str, str]:
    """Every key with its English words."""
    return _tables()[ENGLISH]


def predicate_key(name: str, position: int) -> str:
    """The key of a predicate's signature: `tree` for its first, and `tree2` for its second."""
    return f"{name}{position + 1}" if position else name


def language_of(headings: Collection[str]) -> str:
    """The language in which these have a heading for the input and one for the output."""
    for language in _tables():
        words = Words(language)
        if all(any(words.is_heading(key, one) for one in headings) for key in ("input", "output")):
            return language
    return ENGLISH


@cache
def _tables() -> dict[str, dict[str, str]]:
    languages = read_document(Path(__file__).with_suffix(".yaml")).as_map()
    tables = {
        language: {key: node.as_text() for key, node in table.as_map().items()}
        for language, table in languages.items()
    }
    for name, predicate in PREDICATES.items():
        for position, signature in enumerate(predicate.signatures):
            tables[ENGLISH][predicate_key(name, position)] = signature.words
    return tables
