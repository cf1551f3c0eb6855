"""Ties the letters of subscripts to positions, so that a rule has a level like any other.

The value that is read last becomes a plain name, and the others are found from its position:

    a[i] < a[i+1]         a[index-1] < a
    g[i][j] == g[j][i]    g == g[index][row]
    p[i] != i             p != index

A letter that this leaves open runs over a row of its own, which makes the rule one on all pairs.
"""

from __future__ import annotations

from collections.abc import Callable

from harness.spec.errors import Mistake
from harness.spec.expressions import AGGREGATES, Expr, number, walk
from harness.spec.layout import Layout

LETTERS = ("i", "j")


def axes_of(layout: Layout, cell: Expr) -> list[Expr]:
    """The `row` or `index` that each subscript of `a[...]` stands for; the innermost come last."""
    path = layout.levels[layout.variables[cell.args[0].value].level].path
    axes = [
        Expr(op, (), level)
        for level in path
        for op in ("row", "index")[-max(len(layout.levels[level].sizes), 1) :]
    ]
    return axes[1 - len(cell.args) :]


def check_cell(layout: Layout, cell: Expr) -> None:
    """Raises Mistake unless the variable has so many subscripts, and they can be in range."""
    variable, axes = layout.variables[cell.args[0].value], axes_of(layout, cell)
    name = variable.name
    if len(axes) < len(cell.args) - 1:
        fault = f"has too many subscripts for '{name}'" if axes else f"subscripts a single '{name}'"
        hint = f"; to pick letters, describe it as {name}[n until end]:char or use 'matches'"
        raise Mistake(f"this {fault}{hint * (variable.kind in ('word', 'line'))}")
    if axes[0].op == "index" and len(layout.levels[axes[0].value].sizes) == 2:
        raise Mistake(f"'{name}' is a grid, so it takes two subscripts, as in {name}[i][j]")
    for subscript in cell.args[1:]:
        if subscript.op == "number" and (subscript.value < 1 or subscript.value % 1):
            raise Mistake(f"subscripts count 1, 2, 3 and so on; the first value is {name}[1]")


def rewritten(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """`expr` with each outermost part that `change` gives a result for replaced by that."""
    return change(expr) or expr._replace(args=tuple(rewritten(arg, change) for arg in expr.args))


def spelled_out(layout: Layout, expr: Expr) -> Expr:
    """`a[index-1] < a[index]` for `a[index-1] < a`: a name that has subscripts has them always."""
    cells = {node.args[0]: node for node in walk(expr) if node.op == "at"}

    def spell(node: Expr) -> Expr | None:
        if node in cells:
            return Expr("at", (node, *axes_of(layout, cells[node])))
        return node if node.op in ("at", "values", "decimals", *AGGREGATES) else None

    return rewritten(expr, spell)


def letters_in(expr: Expr) -> list[str]:
    return sorted({node.value for node in walk(expr) if node.op == "letter"})


def as_names(expr: Expr) -> Expr | None:
    """`a < b` for `a[i] < b[i]`, or None unless all the subscripts are the same plain letters."""
    cells = [node for node in walk(expr) if node.op == "at" and letters_in(node)]
    subscripts = {cell.args[1:] for cell in cells}
    if len(subscripts) != 1 or len(letters_in(cells[0])) != len(cells[0].args) - 1:
        return None
    plain = rewritten(expr, lambda node: node.args[0] if node in cells else None)
    is_plain = all(one.op == "letter" for one in cells[0].args[1:]) and not letters_in(plain)
    return plain if is_plain else None


def tied(layout: Layout, expr: Expr, *, may_shift: bool, free: str = "") -> Expr:
    """`expr` without letters. Unless it `may_shift`, `i` is the position at which the rule holds.

    What belongs to a second, independent letter, or to the `free` one, is put inside a `second`.
    """
    letters = [letter for letter in letters_in(expr) if letter != free]
    meanings = _meanings(layout, expr, letters, may_shift) if letters else {}
    further = [letter for letter in letters_in(expr) if letter not in meanings]
    second = _meanings(layout, expr, further, True) if further else {}

    def tie(node: Expr, known: dict[str, tuple[Expr, int]]) -> Expr | None:
        letter, offset = _shifted(node)
        if letter in known:
            axis, own = known[letter]
            step = Expr("+" if offset > own else "-", (axis, number(abs(offset - own))))
            return axis if offset == own else step
        if node.op == "at":
            check_cell(layout, node)
            args = tuple(rewritten(arg, lambda part: tie(part, known)) for arg in node.args)
            return args[0] if list(args[1:]) == axes_of(layout, node) else node._replace(args=args)
        return None

    def tie_either(node: Expr) -> Expr | None:
        if node.op in AGGREGATES:
            return node
        if not further or further[0] not in letters_in(node):
            return tie(node, meanings)
        if node.op not in ("at", "letter", "len"):
            return None
        if letters_in(node) != further:
            raise Mistake("'i' and 'j' can be in one subscript only where a grid has both")
        inner = rewritten(node, lambda part: tie(part, second))
        return Expr("second", (inner,), second[further[0]][0].value)

    return rewritten(expr, tie_either)


def _meanings(
    layout: Layout, expr: Expr, letters: list[str], may_shift: bool
) -> dict[str, tuple[Expr, int]]:
    """For each letter of the cell that is read last, an axis and the offset that puts it there."""
    order, best = list(layout.variables), []
    for cell in (node for node in walk(expr) if node.op == "at"):
        check_cell(layout, cell)
        found: dict[str, tuple[Expr, int]] = {}
        plain = 0
        for axis, subscript in zip(axes_of(layout, cell), cell.args[1:], strict=True):
            letter, offset = _shifted(subscript)
            if not any(node.op == "at" for node in walk(subscript)):
                for one in set(letters).intersection(letters_in(subscript)):
                    plain += one == letter and one not in found
                    found.setdefault(one, (axis, offset * may_shift))
        if len({axis for axis, _ in found.values()}) == len(found) > 0:
            offsets = [offset for _, offset in found.values()]
            best.append(((plain, offsets, order.index(cell.args[0].value)), found))
    if best:
        return max(best, key=lambda pair: pair[0])[1]
    if letters != letters_in(expr) or len(letters) > 1:
        raise Mistake(f"'{letters[-1]}' must be a subscript of its own, as in a[{letters[-1]}]")
    return {letters[0]: (Expr("index"), 0)}


def _shifted(expr: Expr) -> tuple[str, int]:
    """The letter and the number of `i + 1`; no letter if `expr` has another form."""
    if expr.op == "letter":
        return expr.value, 0
    if expr.op in ("+", "-"):
        one, other = expr.args[:: -1 if expr.op == "+" and expr.args[0].op == "number" else 1]
        letter, offset = _shifted(one)
        if letter and other.op == "number" and other.value % 1 == 0:
            return letter, offset + (other.value if expr.op == "+" else -other.value)
    return "", 0
