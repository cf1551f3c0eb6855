"""Infers the description that a search was not given, from a generator's inputs or from samples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.scheduler import Deadline
from harness.model.errors import ConfigError, JudgeError, Place
from harness.model.events import Notice
from harness.model.text_files import cleaned, tidied
from harness.session.overrides import described
from harness.shrink.structure import is_column, rare_structure, usual_structure, without_implied
from harness.spec import InvalidInput, Spec, exact
from harness.spec.check.evaluate import holds
from harness.spec.edit.tables import column
from harness.spec.expressions import name, names_in, show
from harness.spec.infer import MAX_SAMPLE_BYTES, infer, sample_of
from harness.spec.io.reader import read_table
from harness.spec.layout import Layout
from harness.spec.parse.rules import Rule
from harness.spec.solve import letters
from harness.spec.solve.unstated import unstated_ends
from harness.spec.table import Table
from harness.stress.cross_check import Confirmed
from harness.stress.inputs import NOTHING_TO_DRAW
from harness.stress.loop import StressLoop
from harness.stress.minimiser import drawn_inputs

_DRAWING_SECONDS = 3
_FIRST_SAMPLES, _MOST_ROUNDS = 8, 6
_FROM_SAMPLES = ("tree", "connected", "simple", "permutation", "brackets")
"""Samples are often sorted, or have no value twice, by chance. So those are not assumed."""


class BoundsNeeded(ConfigError):
    """The samples gave the format, and the user must bound these quantities."""

    def __init__(self, description: str, quantities: Sequence[str]) -> None:
        where = "; ".join(f"LOW <= {one} <= HIGH" for one in quantities)
        super().__init__(
            f'the samples fit --describe "{description}", and cannot show its bounds. '
            f'Add the statement\'s:\n--where "{where}"'
        )
        self.description, self.quantities = description, quantities


class Seen(Struct, frozen=True):
    """A `failure` and other `inputs`, all in the form of the `description`."""

    description: str
    failure: Confirmed
    inputs: Iterator[bytes]


def from_failure(loop: StressLoop, found: Confirmed) -> Seen | None:
    """What it takes to shrink a generator's input. None if no description fits its inputs."""
    with suppress(ConfigError, JudgeError):
        description, (data, *inputs) = _fitting([found.drawn.data, *_written_by(loop)])
        tidy = found if data == found.drawn.data else loop.confirm(replace(found.drawn, data=data))
        if tidy.outcome.check.verdict is found.outcome.check.verdict:
            return Seen(description, tidy, iter(inputs))
    advice = "so this one cannot be taken apart; --describe may help"
    loop.scheduler.listener(Notice(f"no description fits the generator's inputs, {advice}"))
    return None


def from_generator(loop: StressLoop) -> str:
    """The description of what the loop's generators write. Raises ConfigError."""
    if not (inputs := _written_by(loop)):
        raise ConfigError("the generator wrote no input to infer from; give --describe")
    return _fitting(inputs)[0]


def from_samples(files: Iterable[Path], where: Sequence[str]) -> tuple[str, list[str]]:
    """The samples' description, and the structure of theirs that goes with the bounds in `where`.

    Raises BoundsNeeded, or another ConfigError.
    """
    samples = [path.read_bytes() for path in islice(files, 20)]
    if not samples:
        raise ConfigError(NOTHING_TO_DRAW)
    description, samples = _fitting(samples)
    bare, bounded = described(description, ()), described(description, where)
    tables = [read_table(bare.layout, data).table for data in samples]
    assumed = [*_structure(bare, bounded, tables), *_alphabets(bounded, tables)]
    open_ends = unstated_ends(described(description, (*where, *assumed)))
    if quantities := [*dict.fromkeys(show(one) for one, _ in open_ends)]:
        raise BoundsNeeded(description, quantities)
    return description, assumed


def _written_by(loop: StressLoop) -> list[bytes]:
    deadline = Deadline(_DRAWING_SECONDS)
    inputs = drawn_inputs(loop, loop.series)
    first = list(islice(inputs, _FIRST_SAMPLES))
    more = takewhile(lambda _: not deadline.is_over(), inputs)
    return [*first, *more]


def _fitting(inputs: Sequence[bytes]) -> tuple[str, list[bytes]]:
    """Their simplest description, in one line, and them in its form. Raises ConfigError."""
    ordered = sorted(set(inputs), key=lambda data: (len(data), data))
    small = [data for data in ordered if len(data) <= MAX_SAMPLE_BYTES // 1000] or ordered[:1]
    samples = small[:: -(-len(small) // _FIRST_SAMPLES)]
    for _ in range(_MOST_ROUNDS):
        if sum(map(len, samples)) > MAX_SAMPLE_BYTES:
            break
        text = infer([sample_of(data, Place()) for data in samples], Place()).descriptions[0]
        layout = described(_in_one_line(text), ()).layout
        tidy = {data: _tidied(layout, data) for data in ordered}
        misfit = next((data for data in ordered if not tidy[data]), None)
        if misfit is None:
            return _in_one_line(text), [tidy[data] for data in inputs]
        if misfit in samples:
            break
        samples.append(misfit)
    raise ConfigError("no description fits all of the inputs; give --describe")


def _tidied(layout: Layout, data: bytes) -> bytes:
    """The input with the spacing that the description demands, or nothing if it does not fit."""

    def fits(form: bytes) -> bool:
        with suppress(InvalidInput):
            return not read_table(layout, form).flaw
        return False

    single = b"".join(b" ".join(line.split()) + b"\n" for line in cleaned(data)[0].splitlines())
    return next(filter(fits, (tidied(form, fits)[0] for form in (data, single))), b"")


def _in_one_line(description: str) -> str:
    """As `--describe` takes it, where an empty part ends a block."""
    text, depth = "", 0
    for line in description.split("\n"):
        own = (len(line) - len(line.lstrip())) // 2
        text += f"{';' * (1 + max(depth - own, 0))} {line.strip()}"
        depth = own
    return text.lstrip("; ")


def _structure(bare: Spec, bounded: Spec, tables: Sequence[Table]) -> Iterator[str]:
    """Of the columns that no number bounds from above, as `u <= n` does not."""
    numeric = tuple(rule for rule in bounded.rules if len(names_in(rule.expr)) == 1)
    open_ends, variables = unstated_ends(bare.with_rules(numeric)), bare.layout.variables

    def is_wanted(rule: Rule) -> bool:
        op, sides = rule.expr.op, rule.expr.args
        names = [x for x in names_in(rule.expr) if variables[x].kind == "int"]
        levels = [variables[x].level for x in names if is_column(bare.layout, x)]
        if any((name(x), 1) not in open_ends for x in names if is_column(bare.layout, x)):
            return False
        if op == "<=":
            return len(levels) == 2 and levels[0] == levels[1]
        if op == "==":
            return sides[0].op == "len"
        if op == "tree" and bare.layout.levels[levels[0]].sizes[0].op == "name":
            return False  # The edges have a count of their own, which was n - 1 by chance.
        is_long = not levels or max(one.positions[levels[0]] for one in tables) > 2
        return op in _FROM_SAMPLES and is_long

    rules = filter(is_wanted, (*usual_structure(bare), *rare_structure(bare)))
    held = [rule for rule in rules if all(exact.everywhere(holds(one, rule)) for one in tables)]
    edges = [set(names_in(rule.expr)) for rule in held if rule.expr.op in ("tree", "connected")]
    for rule in without_implied(held):
        is_of_edges = any(ends.issuperset(names_in(rule.expr)) for ends in edges)
        if rule.expr.op == "simple" and not is_of_edges:
            continue
        if rule.expr.op != "<=" or not is_of_edges:
            yield rule.text
        if (first := rule.expr.args[-1]).op == "first" and len(rule.expr.args) == 4:
            n, u, v = names_in(rule.expr)
            yield f"1 <= {u}, {v} <= {n}" if first.value else f"0 <= {u}, {v} < {n}"
        elif first.op == "first" and not first.value:
            yield f"0 <= {names_in(rule.expr)[-1]}"


def _alphabets(bounded: Spec, tables: Sequence[Table]) -> Iterator[str]:
    """The samples' letters, for each text whose own are not stated."""
    for text in letters.unstated(bounded.layout, bounded.rules):
        seen = {letter for one in tables for letter in "".join(column(one, text).tolist())}
        alphabet = "".join(sorted(seen, key=lambda letter: (letter == "-", letter)))
        quote = "'" if '"' in alphabet else '"'
        yield f"{text} in {quote}{alphabet}{quote}"
