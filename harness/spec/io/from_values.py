"""Takes the values that an author's generator returns into a Table, or says what is wrong."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from harness.model.errors import suggestion
from harness.model.text import counted, excerpt
from harness.spec import exact
from harness.spec.check.evaluate import decide, sizes_of
from harness.spec.errors import InvalidInput
from harness.spec.exact import Array
from harness.spec.expressions import MAX_BITS, MAX_DECIMALS, show, show_number, spell_decimal
from harness.spec.io.tokens import ANY_REAL, REAL
from harness.spec.layout import If, Layout, Line, OneOf, Repeat, Variable, statements
from harness.spec.table import Table, chars, objects

_FORBIDDEN = {
    "word": (r"[\x00- \ud800-\udfff]", "a word, not empty and with no spaces"),
    "line": (r"[\x00-\x1f\ud800-\udfff]", "one line of text"),
    "char": (r"[^!-~]", "one printable ASCII character other than a space"),
}


def table_of(
    layout: Layout, values: Mapping[str, object], decimals: Mapping[str, tuple[int, int | None]]
) -> Table:
    """`decimals` has the fewest and the most that each real may be written with."""
    if not isinstance(values, Mapping):
        raise InvalidInput(f"expected a dict of the input's variables, found {_brief(values)}")
    columns = _as_columns(layout, values, 0)
    for name in columns:
        if name not in layout.variables:
            hint = suggestion(str(name), layout.variables)
            raise InvalidInput(f"'{excerpt(str(name))}' is not a variable of the input{hint}")
    table = Table(layout)
    for statement in statements(layout.body):
        names = statement.names if isinstance(statement, Line) else ()
        if isinstance(statement, OneOf):
            _take_flags(table, [layout.variables[form.name] for form in statement.forms], columns)
        elif isinstance(statement, If):
            _open_blocks(table, layout.level_of(statement.name))
            decide(table, statement.name)
        elif isinstance(statement, Repeat) and statement.until:
            names = (counter := statement.until.counter,)
            if counter not in columns:
                columns[counter] = _passes(layout, statement.level, columns)
        for name in names:
            if name not in table.columns:  # forms may share it
                variable = layout.variables[name]
                if counter := variable.counter:
                    lengths = columns.get(counter, _passes(layout, variable.level, columns))
                    _take(table, layout.variables[counter], lengths, (0, None))
                _take(table, variable, columns.get(name), decimals.get(name, (0, None)))
    for level, about in enumerate(layout.levels):
        _open_blocks(table, level if about.is_block else 0)
    return table


def _passes(layout: Layout, block: int, columns: Mapping[str, Any]) -> Any:
    """The number of a block's passes or a row's values in each run, told from its variables."""

    def lengths(value: Any, depth: int) -> Any:
        if not (isinstance(value, Sequence) or np.ndim(value)):
            return 0 if depth == 1 else None
        return len(value) if depth == 1 else [lengths(item, depth - 1) for item in value]

    path = layout.levels[block].path
    for name, variable in layout.variables.items():
        if name in columns and layout.encloses(block, variable.level):
            return lengths(columns[name], len(path))
    return None


def _open_blocks(table: Table, block: int) -> None:
    for level in table.layout.levels[block].path:
        _open(table, level, None)


def _as_columns(layout: Layout, values: Mapping[str, Any], depth: int) -> dict[str, Any]:
    """`{"t": [{"n": 1}, {"n": 2}]}` as `{"t": 2, "n": [1, 2]}`, at any depth."""
    columns = dict(values)
    for counter in [name for name in values if name in layout.counters]:
        passes = values[counter]
        if not isinstance(passes, list | tuple):
            continue
        own_depth = len(layout.levels[layout.variables[counter].level].path)
        if own_depth > depth or not all(isinstance(item, Mapping) for item in passes):
            continue
        records = [_as_columns(layout, item, depth + 1) for item in passes]
        columns[counter] = len(records)
        for name in dict.fromkeys(name for record in records for name in record):
            if name in columns:
                message = f"'{name}' is given both inside and outside the passes of '{counter}'"
                raise InvalidInput(message, variable=name)
            columns[name] = [record.get(name) for record in records]
    for choice in layout.choices:
        if len(layout.levels[layout.variables[choice.forms[0].name].level].path) == depth:
            _name_form(choice, columns)
    return columns


def _name_form(choice: OneOf, record: dict[str, Any]) -> None:
    """Sets the flag of the one form that has just these variables, if the record sets none."""
    if any(form.name in record for form in choice.forms):
        return
    given = {name for form in choice.forms for name in form.names if name in record}
    fitting = [form.name for form in choice.forms if set(form.names) == given]
    if given and not fitting:  # a form's `if` may leave some out
        fitting = [form.name for form in choice.forms if given <= set(form.names) and form.body[1:]]
    if len(fitting) == 1:
        record[fitting[0]] = True


def _take_flags(table: Table, flags: list[Variable], columns: Mapping[str, object]) -> None:
    block = flags[0].block
    given = {}
    for flag in flags:
        if flag.name in columns:
            marks = _flat(table, flag, columns[flag.name])
            if not exact.is_array(marks):
                marks = [0 if mark is None else mark for mark in marks]
            given[flag.name] = (_integers(flag, marks) != 0).astype(np.int64)
    for level in table.layout.levels[block].path:
        _open(table, level, flags[0])
    count = table.positions[block]
    outer = table.taking(table.layout.outer_forms(flags[0].name), block)
    given = {name: marks * outer for name, marks in given.items()}
    if count and not exact.everywhere(sum(given.values()) == outer):
        names = ", ".join(flag.name for flag in flags)
        raise InvalidInput(f"exactly one of {names} must be true on each of their lines")
    for flag in flags:
        table.store(flag, exact.spread(given.get(flag.name, 0), count))


def _take(
    table: Table, variable: Variable, value: object, decimals: tuple[int, int | None]
) -> None:
    items = _flat(table, variable, value)
    taken = True if variable.rank else table.taking(variable.forms, variable.level)
    if not exact.everywhere(taken):
        taken = exact.spread(taken, len(items))
        items = items[taken] if exact.is_array(items) else objects(items)[taken].tolist()
    if variable.kind == "int":
        column = _integers(variable, items)
    elif variable.kind == "real":
        column = objects([_real(variable, item, *decimals) for item in items])
    else:
        column = _texts(variable, items)
    table.store(variable, column, taken)


def _open(table: Table, level: int, variable: Variable | None) -> tuple[Any, ...]:
    """A level's dimensions. A huge one is harmless: no value's length will match it."""
    if level not in table.dimensions:
        dimensions, faults = sizes_of(table, level)
        if table.positions[table.layout.parent(level)] and exact.anywhere(faults):
            sizes = " by ".join(map(show, table.layout.levels[level].sizes))
            fault = f"has the size {sizes}, which is not a whole number, 0 or more"
            raise _wrong(variable, fault) if variable else InvalidInput(f"a block {fault}")
        if not variable and exact.magnitude(dimensions[0]) > 1 << 24:
            raise InvalidInput("a block has too many passes")
        table.open(level, dimensions)
    return table.dimensions[level]


def _flat(table: Table, variable: Variable, value: Any) -> Any:
    """All of the variable's values in one list or array, once their nesting is found right."""
    items: Any = [value]
    for level in table.layout.levels[variable.level].path:
        about = table.layout.levels[level]
        dimensions = _open(table, level, variable)
        if about.forms:
            taken = exact.spread(table.taking(about.forms, about.parent), len(items)).tolist()
            items = [item if has else None for item, has in zip(items, taken, strict=True)]
        for axis, size in enumerate(about.sizes):
            lengths = dimensions[axis]
            if axis and exact.is_array(lengths):
                lengths = lengths.repeat(dimensions[0])
            innermost = level == variable.level and axis == len(about.sizes) - 1
            items = _unpacked(variable, items, lengths, show(size), innermost=innermost)
    return items


def _unpacked(variable: Variable, items: Any, lengths: Any, size: str, *, innermost: bool) -> Any:
    """The items of the items, each of which must have its length."""
    if len(items) == 1 and exact.is_array(items[0]) and getattr(items[0], "texts", None) is None:
        items = items[0][None]
    if exact.is_array(items) and items.ndim > 1:
        if exact.everywhere(lengths == items.shape[1]):
            return items.reshape(items.shape[0] * items.shape[1], *items.shape[2:])
        items = list(items)
    wanted = lengths.tolist() if exact.is_array(lengths) else [lengths] * len(items)
    kinds = set(map(type, items))
    if variable.kind == "real" and any(hasattr(kind, "texts") for kind in kinds):
        items = list(map(_as_written, items))
    if not kinds <= {list, tuple} and not (kinds == {np.ndarray} and all(x.ndim for x in items)):
        items = [_sequence(variable, *pair, innermost) for pair in zip(items, wanted, strict=True)]
    if (found := list(map(len, items))) != wanted:
        at = next(i for i, pair in enumerate(zip(found, wanted, strict=True)) if pair[0] != pair[1])
        which = f" in part {at + 1} of {len(items)}" if len(items) > 1 else ""
        expected = size if size.isdigit() else f"{size} = {show_number(wanted[at])}"
        has = f"has {counted(found[at], 'item')}{which}"
        raise _wrong(variable, f"{has}, but its size is {expected}")
    if innermost and kinds == {np.ndarray} and len({(x.dtype, x.ndim) for x in items}) == 1:
        return np.concatenate(items) if items[0].ndim == 1 else list(chain.from_iterable(items))
    if innermost and kinds == {str} and variable.kind == "char":
        return chars("".join(items).encode(errors="replace").decode())
    return list(chain.from_iterable(items))


def _sequence(variable: Variable, item: Any, length: int, innermost: bool) -> Any:
    if item is None:  # Its values may all be on lines that the input does not have.
        if length > 1 << 24:
            raise _wrong(variable, "is missing")
        return [None] * length
    if isinstance(item, str | bytes):
        if innermost and variable.kind == "char":
            return item if isinstance(item, str) else item.decode("latin-1")
    elif isinstance(item, Sequence) or (exact.is_array(item) and item.ndim):
        return item
    raise _wrong_type(variable, f"a list or an array of {counted(length, 'item')}", item)


def _as_written(array: Any) -> Any:
    """An array of reals that was read, with the text of each value that is still the same."""
    texts = getattr(array, "texts", None)
    if texts is None or len(texts) != array.size:
        return array
    written, floats = objects(texts).reshape(array.shape), np.asarray(array)
    return np.where(written.astype(float) == floats, written, floats.astype(object))


def _integers(variable: Variable, items: Any) -> Array:
    if exact.is_array(items) and items.ndim == 1 and items.dtype.kind in "iub":
        if items.dtype == np.uint64:
            return np.asarray(exact.compact(exact.wide(items)))
        return np.asarray(items, dtype=np.int64)
    if not set(map(type, items)) <= {int}:
        for item in items:
            if not isinstance(item, Integral | np.bool_):
                raise _wrong_type(variable, "an integer", item)
        items = list(map(int, items))
    try:
        return np.array(items, dtype=np.int64)
    except OverflowError:
        column = objects(list(items))
    if exact.magnitude(column).bit_length() > MAX_BITS + 280:
        raise _wrong(variable, "has too many digits for an integer; make it a word")
    return column


def _real(variable: Variable, item: Any, fewest: int, most: int | None) -> str:
    """Text is kept as it is. A number is rounded to the decimals that the constraints allow."""
    text = getattr(item, "text", item)
    if isinstance(text, str):
        if not (ANY_REAL if variable.allows else REAL).fullmatch(text):
            raise _wrong_type(variable, "a decimal number such as -12.5", item)
        return text
    try:
        if isinstance(item, float | np.floating):
            item = Decimal(str(item))
        if not isinstance(item, Integral | Fraction | Decimal):
            raise TypeError
        value = Fraction(int(item) if isinstance(item, Integral) else item)
    except (TypeError, ValueError, OverflowError):
        raise _wrong_type(variable, "a finite number", item) from None
    scale = MAX_DECIMALS if most is None else most
    whole, _, part = spell_decimal(round(value * 10**scale), scale).partition(".")
    part = part.rstrip("0").ljust(fewest, "0")
    return f"{whole}.{part}" if part else whole


def _texts(variable: Variable, items: Any) -> Array:
    pattern, wanted = _FORBIDDEN[variable.kind]
    is_char = variable.kind == "char"
    if is_char and exact.is_array(items) and (items.dtype, items.ndim) == ("<U1", 1):
        codes = np.ascontiguousarray(items).view("<u4")
        if not len(codes) or (codes.min() > ord(" ") and codes.max() <= ord("~")):
            return np.asarray(codes.view("<U1"))
    texts = items.tolist() if exact.is_array(items) else items
    if not set(map(type, texts)) <= {str}:
        texts = [_text(variable, item) for item in texts]
    shortest, longest = int(variable.kind != "line"), 1 if is_char else 1 << 62
    lengths = set(map(len, texts))
    if re.search(pattern, "".join(texts)) or not all(shortest <= n <= longest for n in lengths):
        unfit = (x for x in texts if re.search(pattern, x) or not shortest <= len(x) <= longest)
        raise _wrong_type(variable, wanted, next(unfit))
    return chars("".join(texts)) if is_char else objects(texts)


def _text(variable: Variable, item: Any) -> str:
    if isinstance(item, bytes):
        return item.decode(errors="surrogateescape")
    if isinstance(item, str):
        return str(item)
    if variable.kind == "char" and isinstance(item, Integral | np.bool_) and 0 <= int(item) <= 9:
        return str(int(item))
    raise _wrong_type(variable, "text", item)


def _brief(item: object) -> str:
    if isinstance(item, np.generic):
        item = item.item()
    if isinstance(item, str | bytes | float) or item is None:
        return excerpt(repr(item))
    if isinstance(item, int):
        return show_number(item)
    return f"a value of type {type(item).__name__}"


def _wrong_type(variable: Variable, wanted: str, item: object) -> InvalidInput:
    if item is None:
        return _wrong(variable, "is missing")
    return _wrong(variable, f"needs {wanted}, found {_brief(item)}")


def _wrong(variable: Variable, problem: str) -> InvalidInput:
    return InvalidInput(f"'{variable.name}' {problem}", variable=variable.name)
