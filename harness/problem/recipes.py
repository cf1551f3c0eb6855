"""Recipes: one line that names a generator and its arguments, and the tests that it stands for."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec import Struct

from harness.model.checkers import Value
from harness.model.errors import ConfigError, Place, suggestion
from harness.model.text import excerpt
from harness.problem.command_lines import needs_shell
from harness.problem.definition import RANDOM, Recipe, check_test_count
from harness.problem.outline import Outline, Signature
from harness.spec import Spec, parse_number
from harness.spec.auto import ideas
from harness.spec.auto.parts import KEYWORDS
from harness.spec.errors import at
from harness.spec.parse import pasted
from harness.spec.parse.pins import parse_end

if TYPE_CHECKING:  # It brings numpy, which loading a config does not need.
    from harness.authoring import Rng

AUTO = "auto"
"""The name of the built-in recipe that stands for a whole test set."""
SEED_BITS = 31
"""Seeds fit a C `int`, so that any generator program can read one."""

_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s,"']+)"""
_PAIR = re.compile(rf"\s+([^\W\d]\w*)=({_VALUE}(?:,{_VALUE})*)(?=\s|$)")
# A value such as `op=<` or `s=&|^` is text. These can only be meant for a shell.
_SHELL_SYNTAX = re.compile(
    r"""
    \s\d? ([|&;<>]+)                                        # a word of its own
    | =(?:[1-9][\d.e^*]*|0|min|max) ([|&;<>]+) (?![^\sa-z])  # after a number
    | ([|&;<>]+) (?:[\w./-]*\w[./][a-z] | \s+(?!\w+=)\w)     # before a file or a command
    | (\$[({]|`)\w
    """,
    re.VERBOSE,
)


class RecipeLine(Struct, frozen=True):
    """The recipes of one line, each to be made `count` times. That is 1 unless it `is_counted`."""

    recipes: tuple[Recipe, ...]
    count: int
    seed: int | None
    is_counted: bool = False


def parse_recipe(text: str, place: Place) -> RecipeLine:
    """Reads `generator key=value key=a,b count=3`, with a recipe for each choice of values."""
    text = text.strip()
    if shell := _SHELL_SYNTAX.search(re.sub(r""""[^"]*"|'[^']*'""", '""', text)):
        raise ConfigError(needs_shell(shell[shell.lastindex or 0]), place)
    name = re.match(r"[^\W\d]\w*(?=\s|$)", text)
    if not name:
        hint = "a recipe starts with a generator's name, as in `random n=10`"
        if re.match(r"[^\s=]*[./]", text):
            hint = "write `file: PATH` for a fixed test, or `run: PATH` for a generator program"
        raise ConfigError(f"cannot read '{excerpt(text)}': {hint}", place)
    choices: dict[str, list[str]] = {}
    position = name.end()
    while position < len(text):
        pair = _PAIR.match(text, position)
        if not pair:
            found = excerpt(text[position:].strip())
            hint = "; a word's length is pinned as `s=10`" if found.startswith("len(") else ""
            raise ConfigError(
                f"expected key=value, with no space inside, at '{found}'{hint}", place
            )
        _check_spelling(pair[1], pair[2], place)
        if pair[1] in choices:
            raise ConfigError(f"the recipe gives '{pair[1]}' twice", place)
        choices[pair[1]] = re.findall(_VALUE, pair[2])
        position = pair.end()
    if "index" in choices:
        raise ConfigError("'index' is reserved, and cannot be a recipe's key", place)
    if name[0] == AUTO and KEYWORDS in choices:  # All of them go into each test.
        choices[KEYWORDS] = [",".join(choices[KEYWORDS])]
    is_counted = "count" in choices
    count = _reserved_number(choices, "count", 1, place) or 1
    seed = _reserved_number(choices, "seed", 0, place)
    check_test_count(count * math.prod(map(len, choices.values())), place)
    recipes = tuple(
        Recipe(name[0], tuple(zip(choices, values, strict=True)))
        for values in itertools.product(*choices.values())
    )
    return RecipeLine(recipes, count, seed, is_counted)


def _check_spelling(key: str, text: str, place: Place) -> None:
    """Refuses values that would be read as something that their author did not mean."""
    bare = pasted.QUOTED.sub('""', text)
    hint = ""
    if dashed := re.search(r"(?<![^,])(\d+)[-\u2013](\d+)(?![^,])", bare):
        hint = f"write {dashed[1]}..{dashed[2]} for a range, or quote it for text"
    elif re.search(r"(?<![^,.])-?[1-9][0-9]{0,2},0[0-9]{2}(?![0-9])", bare):
        hint = "a comma lists values; write a number with none, as in 100000"
    elif re.search(r"[0-9][⁰¹²³⁴⁵⁶⁷⁸⁹⁻]|[0-9][\u00d7·⋅]10|(?<![^,.])[\u2212\u2013][0-9]", bare):
        hint = "write a number in plain signs, as in -2*10^5, or quote it for text"
    elif re.search(r"[0-9]\.\.\.[0-9]", bare):
        hint = "a range has two dots, as in 0..5 or 0..0.5"
    elif re.fullmatch(r"[\u201c\u2018].*[\u201d\u2019]", bare):
        hint = "use plain quotes"
    if hint:
        raise ConfigError(f"{key}={excerpt(text)}: {hint}", place)
    with at(place):
        for part in re.split(r",|\.\.", bare):
            if parse_number(part) is not None:
                pasted.check_numbers(part)
            if key in ("count", "seed"):
                pasted.check_whole(part)


def _reserved_number(choices: dict[str, list[str]], key: str, low: int, place: Place) -> int | None:
    if key not in choices:
        return None
    text = ",".join(choices.pop(key))
    number = parse_number(text)
    if not isinstance(number, int) or number < low:
        raise ConfigError(f"{key}={excerpt(text)} must be one whole number, {low} or more", place)
    return number


def seeded(identity: tuple[object, ...], count: int, seed: int | None) -> Iterator[tuple[str, int]]:
    """A name's tag and a seed for each repeat. They depend on nothing but `identity` and `seed`.

    A given `seed` is the first repeat's own, so a reported recipe makes its test again.
    """
    for repeat in range(count):
        digest = hashlib.sha256(json.dumps([*identity, seed, repeat]).encode()).digest()
        derived = int.from_bytes(digest[-4:]) >> (32 - SEED_BITS)
        yield digest[:5].hex(), derived if seed is None else seed + repeat


def is_auto(recipe: object) -> bool:
    """Whether it is the recipe of one test of `auto`, such as `auto only=all_max-full`."""
    return (
        isinstance(recipe, Recipe)
        and recipe.generator == AUTO
        and ideas.ONLY in dict(recipe.arguments)
    )


def auto_recipes(
    recipe: Recipe, count: int | None, spec: Spec | None, place: Place
) -> list[Recipe]:
    """The recipes that a line `auto` stands for, one a test."""
    if spec is None:
        raise ConfigError("`auto` draws from the `input` description; add one", place)
    with at(place):
        chosen = ideas.chosen(spec, recipe.arguments, count or ideas.USUAL_COUNT)
    return [Recipe(AUTO, ((ideas.ONLY, one.name), *recipe.arguments)) for one in chosen]


def check_recipe(
    recipe: Recipe, spec: Spec | None, generators: Outline | None, file: str, place: Place
) -> None:
    """Refuses a recipe that no seed could make a test from. `file` is where generators belong."""
    name = recipe.generator
    variables = spec.layout.variables if spec else {}
    with at(place):
        for key, text in recipe.arguments:
            if key in variables and variables[key].kind in ("int", "word", "line"):
                for end in text.split(".."):
                    pasted.check_whole(end)
    if name == RANDOM or is_auto(recipe):
        if spec is None:
            raise ConfigError(f"`{name}` draws from the `input` description; add one", place)
        with at(place):
            if name == RANDOM:
                spec.plan(recipe.arguments)
            else:
                ideas.candidates(spec, recipe.arguments)
        return
    if generators is None or name.startswith("_") or not generators.may_define(name):
        known = [RANDOM, AUTO, *(generators.functions if generators else ())]
        hint = suggestion(name, (choice for choice in known if not choice.startswith("_")))
        where = f"it is not in {file}" if generators else f"there is no {file}"
        raise ConfigError(f"unknown generator '{name}': {where}{hint}", place)
    signature = generators.names.get(name, Signature())
    given = dict(recipe.arguments)
    for key in given:
        if signature.allowed is not None and key not in signature.allowed:
            raise ConfigError(f"{name} takes no '{key}'{suggestion(key, signature.allowed)}", place)
    for key in signature.required:
        if key not in given:
            raise ConfigError(f"{name} needs a value for '{key}'", place)
    keywords(recipe, spec, None, place)


def keywords(recipe: Recipe, spec: Spec | None, rng: Rng | None, place: Place) -> dict[str, Value]:
    """What an author's generator is called with. With no `rng`, a range gives its low end."""
    values: dict[str, Value] = {}
    for key, text in recipe.arguments:
        known = {name: value for name, value in values.items() if type(value) is int}
        ends = [_number(key, end, spec, known, place) for end in text.split("..", 1)]
        low, high = ends[0], ends[-1]
        if low is None or high is None:
            if len(ends) == 2 and (low, high) != (None, None) and text[0] not in "'\"":
                raise ConfigError(f"{key}={text}: both ends of a range must be numbers", place)
            if text in ("False", "FALSE"):  # As text it would count as true.
                raise ConfigError(f"{key}={text}: write false, or quote it for text", place)
            values[key] = unquoted(text)
        elif low > high:
            raise ConfigError(f"{key}={text} is the empty range {low}..{high}", place)
        elif isinstance(low, int) and isinstance(high, int):
            values[key] = rng.integer(low, high) if rng and low < high else low
        else:
            first, last = as_float(low, place), as_float(high, place)
            values[key] = rng.real(first, last) if rng and low < high else first
    return values


def as_float(number: int | Fraction, place: Place) -> float:
    """Refuses a number that would overflow, or become 0."""
    if number and not Fraction(1, 10**307) <= abs(Fraction(number)) <= 10**307:
        raise ConfigError("a real must be 0, or from 1e-307 to 1e307 in size", place)
    return float(number)


def unquoted(text: str) -> str | bool:
    """A value that is no number: a word, a quoted text, `true` or `false`."""
    return text[1:-1] if text[0] in "'\"" else {"true": True, "false": False}.get(text, text)


def _number(
    key: str, text: str, spec: Spec | None, known: Mapping[str, int], place: Place
) -> int | Fraction | None:
    if (end := parse_end(text)) is None:
        return parse_number(text)
    if spec is None or key not in spec.names:
        hint = suggestion(key, spec.names) if spec else ""
        raise ConfigError(
            f"{key}={text} needs an input variable '{key}' (quote '{text}' for the word){hint}",
            place,
        )
    is_real = spec.layout.variables[key].kind == "real"
    return end.counted_from(spec.limit(key, end.limit, known, place), is_real=is_real)
