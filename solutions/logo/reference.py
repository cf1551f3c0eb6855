"""Try every pair of axes: spread the forced colours, then solve a subset sum over what is left.

Two cells that either axis mirrors onto each other share a colour, which joins cells into groups.
A cell that one axis strands, by mirroring it off the picture, forces the other axis's colour on its
group. The groups that nothing forces are free, and must make up the rest of K.

There are up to 316 axes. Only a few thousand pairs of them strand no cell in common, and each of
those costs O(n) for n cells. Cells are numbered row * STRIDE + column.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

STRIDE = 80  # twice the widest grid, so that no mirror image wraps round onto the picture


class Mirror:
    """An axis, as it acts on the picture: each cell is flipped, then shifted."""

    def __init__(self, flipped: dict[int, int], shift: int) -> None:
        self._flipped, self._shift = flipped, shift
        self.stranded = {cell for cell, to in flipped.items() if to + shift not in flipped}

    @cached_property
    def image(self) -> dict[int, int]:
        """Where the other cells go. Most axes are dismissed before they need this."""
        kept = self._flipped.keys() - self.stranded
        return {cell: self._flipped[cell] + self._shift for cell in kept}


def mirrors(picture: set[int], width: int, height: int) -> Iterator[Mirror]:
    """Every axis that meets the grid. The four flips are about cell 0."""
    places = [(cell, *divmod(cell, STRIDE)) for cell in picture]
    horizontal = {cell: -row * STRIDE + column for cell, row, column in places}
    vertical = {cell: row * STRIDE - column for cell, row, column in places}
    diagonal = {cell: column * STRIDE + row for cell, row, column in places}
    antidiagonal = {cell: -column * STRIDE - row for cell, row, column in places}
    for twice_row in range(2 * height - 1):
        yield Mirror(horizontal, twice_row * STRIDE)
    for twice_column in range(2 * width - 1):
        yield Mirror(vertical, twice_column)
    for row_minus_column in range(1 - width, height):
        yield Mirror(diagonal, row_minus_column * (STRIDE - 1))
    for row_plus_column in range(width + height - 1):
        yield Mirror(antidiagonal, row_plus_column * (STRIDE + 1))


def forced(own: Mirror, other: Mirror) -> set[int] | None:
    """The cells that must have the colour of `own`, or None if one of them cannot."""
    reached: set[int] = set()
    pending = list(other.stranded)
    while pending:
        cell = pending.pop()
        if cell in reached:
            continue
        if cell in own.stranded:
            return None
        twin = own.image[cell]
        reached.add(cell)
        reached.add(twin)
        if twin not in other.stranded:
            pending.append(other.image[twin])
    return reached


def free_groups(cells: set[int], first: Mirror, second: Mirror) -> list[list[int]]:
    groups = []
    while cells:
        group = [cells.pop()]
        for cell in group:
            for image in first.image[cell], second.image[cell]:
                if image in cells:
                    cells.remove(image)
                    group.append(image)
        groups.append(group)
    return groups


def subset_sum(groups: list[list[int]], total: int) -> set[int] | None:
    """A union of groups that has `total` cells, if there is one."""
    sums = [1]  # bit s of sums[i] says that some of the first i groups have s cells in all
    for group in groups:
        sums.append(sums[-1] | sums[-1] << len(group))
    if not sums[-1] >> total & 1:
        return None
    chosen: set[int] = set()
    for index in reversed(range(len(groups))):
        if not sums[index] >> (total - len(chosen)) & 1:
            chosen.update(groups[index])
    return chosen


def red_figure_for(
    picture: set[int], wanted: int, first: Mirror, second: Mirror
) -> set[int] | None:
    """The red figure of a colouring with these axes, where either one may be the red axis."""
    forced_first = forced(first, second)
    if forced_first is None:
        return None
    forced_second = forced(second, first)
    if forced_second is None:
        return None
    for red, white in (forced_first, forced_second), (forced_second, forced_first):
        if len(red) <= wanted <= len(picture) - len(white):
            groups = free_groups(picture - red - white, first, second)
            chosen = subset_sum(groups, wanted - len(red))
            if chosen is not None:
                return red | chosen
    return None


def red_figure(picture: set[int], width: int, height: int, wanted: int) -> set[int]:
    axes = sorted(mirrors(picture, width, height), key=lambda axis: len(axis.stranded))
    for rank, first in enumerate(axes):
        for second in axes[rank:]:
            if len(first.stranded) + len(second.stranded) > len(picture):
                break  # this pair strands some cell twice, and so does every later one
            if first.stranded.isdisjoint(second.stranded):
                red = red_figure_for(picture, wanted, first, second)
                if red is not None:
                    return red
    raise ValueError("the picture has no colouring")


def main() -> None:
    width, height, wanted = map(int, input().split())
    grid = [input().split() for _ in range(height)]
    picture = {r * STRIDE + c for r in range(height) for c in range(width) if grid[r][c] == "1"}
    for cell in picture - red_figure(picture, width, height, wanted):
        grid[cell // STRIDE][cell % STRIDE] = "2"
    print("\n".join(map(" ".join, grid)))


if __name__ == "__main__":
    main()
