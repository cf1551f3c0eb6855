"""Tests for Logo Mark.

A random picture hardly ever has a colouring, so most of these plant a red and a white figure, then
prove by search that no other pair of axes works. A solution that overlooks that pair must fail.

An axis is named by its kind: `row` and `column` run through cells, `row_gap` and `column_gap`
between them, `diagonal` falls to the right and `antidiagonal` rises. `cells` caps the picture's
size. A generator raises ValueError if the grid is too small for what it promises.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from checkers.logo import Axis, Cell, Split, positions, splits
from harness.authoring import Rng

_Test = dict[str, object]

_MOST_ATTEMPTS = 1500
_ALL_CELLS = 40 * 40
_KINDS = {  # the direction, then the first position and the step among that direction's positions
    "row": ("horizontal", 0, 2),
    "row_gap": ("horizontal", 1, 2),
    "column": ("vertical", 0, 2),
    "column_gap": ("vertical", 1, 2),
    "diagonal": ("diagonal", 0, 1),
    "antidiagonal": ("antidiagonal", 0, 1),
}
_ON_AXIS = {"none": (0, 0), "red": (1, 0), "white": (0, 1), "each": (1, 1), "many": (2, 3)}
_PATTERNS: dict[str, Callable[[int, int, int, int], bool]] = {  # of row, column, W and H
    "solid": lambda r, c, W, H: True,
    "frame": lambda r, c, W, H: min(r, c, H - 1 - r, W - 1 - c) < max(1, min(W, H) // 4),
    "diamond": lambda r, c, W, H: abs(2 * r + 1 - H) + abs(2 * c + 1 - W) <= min(W, H),
    "checkerboard": lambda r, c, W, H: (r + c) % 2 == 0,
    "stripes": lambda r, c, W, H: r % 3 < 2,
}


def planted(rng: Rng, W: int, H: int, cells: int = _ALL_CELLS) -> _Test:
    """Two random figures, about any two axes."""
    for _ in _attempts(W, H, "two figures"):
        kinds = [kind for kind in _KINDS if _axes(kind, W, H)]
        red, white = (rng.choice(_axes(rng.choice(kinds), W, H)) for _ in range(2))
        logo = _grown(rng, _Logo(W, H, red, white), cells, rng.real(0.25, 0.75), sparsest=0.3)
        if logo.red and logo.white:
            break
    return logo.test()


def only_pair(rng: Rng, W: int, H: int, red: str, white: str, cells: int = _ALL_CELLS) -> _Test:
    """Only one pair of axes works, and it has these kinds. The colours cannot be swapped."""
    for _ in _attempts(W, H, "a single pair of axes"):
        logo = _Logo(W, H, rng.choice(_axes(red, W, H)), rng.choice(_axes(white, W, H)))
        logo = _grown(rng, logo, cells, rng.real(0.25, 0.75), sparsest=0.6)
        if logo.only_split():
            break
    return logo.test()


def border(
    rng: Rng, W: int, H: int, red: str, white: str, end: str, cells: int = _ALL_CELLS
) -> _Test:
    """Only one pair of axes works, and each is the `first` or the `last` of its kind."""
    for _ in _attempts(W, H, "figures along the border"):
        logo = _Logo(W, H, _outermost_axis(red, W, H, end), _outermost_axis(white, W, H, end))
        logo = _grown(rng, logo, cells, rng.real(0.25, 0.75), sparsest=0.5)
        if logo.only_split():
            break
    return logo.test()


def shared_axis(
    rng: Rng, W: int, H: int, kind: str, on_axis: str = "none", cells: int = _ALL_CELLS
) -> _Test:
    """Both figures must use one axis. The picture is sparse, or an axis across it would work too.

    The cells `on_axis` are `none`, one that must be `red` or `white`, one for `each` colour, or so
    `many` that K needs several of them even when every other cell is red.
    """
    reds, whites = _ON_AXIS[on_axis]
    for _ in _attempts(W, H, "a shared axis"):
        axis = _central_axis(rng, kind, W, H)
        orbits = _orbits(W, H, axis)
        singles = [orbit for orbit in orbits if len(orbit) == 1]  # early ones tempt greedy choices
        pairs = rng.shuffled([orbit for orbit in orbits if len(orbit) == 2])
        del pairs[min(len(pairs) // rng.integer(3, 5), (cells - reds - whites) // 2) :]
        red_pairs = rng.integer(2 * len(pairs) // 5, (len(pairs) + 1) // 2)
        if on_axis == "many":
            singles, red_pairs = rng.shuffled(singles), len(pairs)
        red = _union(pairs[:red_pairs] + singles[:reds])
        white = _union(pairs[red_pairs:] + singles[reds : reds + whites])
        logo = _Logo(W, H, axis, axis, red, white)
        if len(singles) >= reds + whites and logo.only_split():
            break
    return logo.test()


def lone_cell(rng: Rng, W: int, H: int, colour: str, kind: str, cells: int = _ALL_CELLS) -> _Test:
    """One cell has this colour, and only that cell leaves a symmetric figure behind."""
    for _ in _attempts(W, H, "a lone cell"):
        axis = _central_axis(rng, kind, W, H)
        lone = frozenset([rng.choice(_grid(W, H))])
        rest = _figure(rng, _orbits(W, H, axis), frozenset(), lone, cells - 1, density=0.8)
        working = [split for split in splits(rest | lone) if split.reaches(1)]
        if len(rest) > 1 and all(s.white_axis == axis and s.forced_red for s in working):
            break
    return _test(W, H, {"red": 1, "white": len(rest)}[colour], rest | lone)


def exact_groups(
    rng: Rng,
    W: int,
    H: int,
    red: str,
    white: str,
    take: str,
    cells: int = _ALL_CELLS,
    density: float = 0.5,
) -> _Test:
    """One pair of crossing axes works, and K leaves one choice of the groups that they leave free.

    There is a single group of each smaller size, and red must `take` the `large` groups, the
    `small` ones, `all` or `none`. A small group comes before a large one in reading order, so
    taking each group that fits goes wrong.
    """
    for _ in _attempts(W, H, "free groups of different sizes"):
        red_axis, white_axis = _central_axis(rng, red, W, H), _central_axis(rng, white, W, H)
        groups = rng.shuffled(_orbits(W, H, red_axis, white_axis))
        one_of_each = {len(group): group for group in groups}
        if len(one_of_each) < 2:
            continue
        size = max(one_of_each)
        small = [group for group in one_of_each.values() if len(group) < size]
        room = cells - sum(map(len, small)) - rng.integer(3, 9)
        large = [group for group in groups if len(group) == size and rng.chance(density)]
        large = large[: max(room // size, 0)]
        if not large or min(_union(small)) > max(map(min, large)):
            continue

        taken = {"large": large, "small": small, "all": small + large, "none": []}[take]
        reds, free = _union(taken), _union(small + large)
        logo = _Logo(W, H, red_axis, white_axis, reds, free - reds)
        # Forced cells take the other symmetries away. Giving most of them to the larger figure
        # usually puts K out of reach with the colours swapped.
        share = rng.choice([0.2, 0.3, 0.7])
        share = 1 - share if take in ("large", "all") else share
        logo = _grown(rng, logo, min(cells, len(free) + rng.integer(8, 20)), share)
        split = logo.only_split()
        if split and sum(split.group_sizes) == len(free):
            break
    return logo.test()


def chains(
    rng: Rng, W: int, H: int, kind: str, apart: int, longest: str, cells: int = _ALL_CELLS
) -> _Test:
    """Two parallel axes, `apart` positions apart, pass each colour along a chain of cells.

    Only the ends of a chain show its colour. The first one spans the grid if `cells` allows, and
    has the colour `longest`.
    """
    axes = _axes(kind, W, H)
    if not axes:
        raise ValueError(f"the grid has no axis of the kind {kind}")
    central = axes[len(axes) // 2]
    for _ in _attempts(W, H, "long chains"):
        other = Axis(central.direction, central.position + rng.choice([-apart, apart]))
        paths = sorted(rng.shuffled(_components(W, H, central, other)), key=len, reverse=True)
        figures = {central: _chain(paths[0], central, cells - 6), other: frozenset[Cell]()}
        for path in paths[1:]:
            axis, room = rng.choice([central, other]), cells - 6 - sum(map(len, figures.values()))
            figures[axis] |= _chain(path, axis, min(room, rng.integer(len(path) // 2, len(path))))
        first, second = {"red": (central, other), "white": (other, central)}[longest]
        logo = _Logo(W, H, first, second, figures[first], figures[second])
        logo = _grown(rng, logo, len(logo.red | logo.white) + 6, rng.real(0.25, 0.75))
        if logo.only_split():
            break
    return logo.test()


def twins(rng: Rng, W: int, H: int, kind: str, decoy: str, cells: int = _ALL_CELLS) -> _Test:
    """The white figure is a copy of the red one, so the whole picture has a misleading symmetry.

    With `half_turn` as the decoy K is even, and many colourings have that symmetry alone. With
    `row_gap` or `column_gap` K is odd: that axis leaves every cell free, in pairs that miss K.
    """
    for _ in _attempts(W, H, "twin figures"):
        axis = _central_axis(rng, kind, W, H)
        ways = ["row_gap", "column_gap"] if decoy == "half_turn" else [decoy]
        flips = [_central_axis(rng, way, W, H) for way in ways]
        red: frozenset[Cell] = frozenset()
        white = red
        for orbit in _in_random_order(rng, _orbits(W, H, axis)):
            copy = orbit
            for flip in flips:
                copy = frozenset(map(flip.mirror, copy))
            fits = all(0 <= row < H and 0 <= column < W for row, column in copy)
            clear = orbit.isdisjoint(white | copy) and copy.isdisjoint(red)
            if fits and clear and 2 * len(red | orbit) <= cells and rng.chance(0.8):
                red, white = red | orbit, white | copy
        if red and len(red) % 2 == (decoy != "half_turn"):
            working = [split for split in splits(red | white) if split.reaches(len(red))]
            if len(working) == 2:  # the planted pair, either way round
                break
    return _test(W, H, len(red), red | white)


def rarest_k(rng: Rng, W: int, H: int, pattern: str = "solid", holes: int = 0) -> _Test:
    """A regular picture, which many pairs of axes can colour, with the K that fewest reach."""
    whole = [cell for cell in _grid(W, H) if _PATTERNS[pattern](*cell, W, H)]
    return _with_rarest_k(rng, W, H, whole, len(whole) - holes)


def scatter(rng: Rng, W: int, H: int, cells: int) -> _Test:
    """Exactly this many cells anywhere, with the K that fewest pairs of axes reach."""
    return _with_rarest_k(rng, W, H, _grid(W, H), cells)


def solid(rng: Rng, W: int, H: int, K: int) -> _Test:
    """The picture fills the grid."""
    if not 1 <= K < W * H or not any(split.reaches(K) for split in splits(_grid(W, H))):
        raise ValueError(f"a full {W} by {H} grid has no colouring with K = {K}")
    return _test(W, H, K, frozenset(_grid(W, H)))


@dataclass(frozen=True)
class _Logo:
    """A colouring, with the axes that it was built about."""

    width: int
    height: int
    red_axis: Axis
    white_axis: Axis
    red: frozenset[Cell] = frozenset()
    white: frozenset[Cell] = frozenset()

    def only_split(self) -> Split | None:
        """The search's account of these two axes, if no other two reach K, nor these swapped."""
        if not self.red or not self.white:
            return None
        working = (s for s in splits(self.red | self.white) if s.reaches(len(self.red)))
        found = list(islice(working, 2))
        return found[0] if len(found) == 1 else None

    def test(self) -> _Test:
        return _test(self.width, self.height, len(self.red), self.red | self.white)


def _test(W: int, H: int, K: int, cells: frozenset[Cell]) -> _Test:
    picture = [[int((row, column) in cells) for column in range(W)] for row in range(H)]
    return {"W": W, "H": H, "K": K, "picture": picture}


def _attempts(W: int, H: int, goal: str) -> Iterator[int]:
    """Counts a loop's attempts, and gives up unless the loop breaks in time."""
    yield from range(min(20 * W * H, _MOST_ATTEMPTS))
    raise ValueError(f"found no {W} by {H} picture with {goal}")


def _grid(W: int, H: int) -> list[Cell]:
    return [(row, column) for row in range(H) for column in range(W)]


def _union(groups: list[frozenset[Cell]]) -> frozenset[Cell]:
    return frozenset[Cell]().union(*groups)


def _axes(kind: str, W: int, H: int) -> list[Axis]:
    direction, first, step = _KINDS[kind]
    corners = [(0, 0), (0, W - 1), (H - 1, 0), (H - 1, W - 1)]
    return [Axis(direction, position) for position in positions(direction, corners)[first::step]]


def _central_axis(rng: Rng, kind: str, W: int, H: int) -> Axis:
    """An axis from the middle tenth of its kind, which leaves room for a large figure."""
    axes = _axes(kind, W, H)
    margin = 9 * len(axes) // 20
    return rng.choice(axes[margin : len(axes) - margin])


def _outermost_axis(kind: str, W: int, H: int, end: str) -> Axis:
    axes = _axes(kind, W, H)
    if "diagonal" in kind:
        axes = axes[1:-1]  # the very last would hold one corner cell, which has other axes too
    if not axes:
        raise ValueError(f"the grid has no room for an axis of the kind {kind}")
    return axes[{"first": 0, "last": -1}[end]]


def _components(W: int, H: int, *axes: Axis) -> list[frozenset[Cell]]:
    """The grid, split into the sets of cells that these axes mirror onto each other."""
    unseen = set(_grid(W, H))
    components = []
    for start in _grid(W, H):
        if start in unseen:
            unseen.remove(start)
            component = [start]
            for cell in component:
                for axis in axes:
                    if (image := axis.mirror(cell)) in unseen:
                        unseen.remove(image)
                        component.append(image)
            components.append(frozenset(component))
    return components


def _orbits(W: int, H: int, *axes: Axis) -> list[frozenset[Cell]]:
    """The components that lose no mirror image over the edge of the grid."""
    return [
        component
        for component in _components(W, H, *axes)
        if all(axis.mirror(cell) in component for axis in axes for cell in component)
    ]


def _in_random_order(rng: Rng, orbits: list[frozenset[Cell]]) -> list[frozenset[Cell]]:
    """Half the time a cell on the axis comes first, or sparse figures would hardly have one."""
    orbits = rng.shuffled(orbits)
    if orbits and rng.chance(0.5):
        orbits.insert(0, orbits.pop(orbits.index(min(orbits, key=len))))
    return orbits


def _figure(
    rng: Rng,
    orbits: list[frozenset[Cell]],
    figure: frozenset[Cell],
    taken: frozenset[Cell],
    most: int,
    density: float,
) -> frozenset[Cell]:
    """The figure, with a share of the orbits that are not taken, up to `most` cells in all."""
    unused = _in_random_order(rng, [orbit for orbit in orbits if orbit.isdisjoint(taken)])
    grown = set(figure)
    for orbit in unused[: round(density * len(unused))]:
        if len(grown) + len(orbit) <= most:
            grown |= orbit
    return frozenset(grown)


def _grown(rng: Rng, logo: _Logo, cells: int, red_share: float, sparsest: float = 1) -> _Logo:
    """Adds cells to both figures. The one with the smaller share grows first, up to that share."""
    W, H = logo.width, logo.height
    axes, figures = (logo.red_axis, logo.white_axis), [logo.red, logo.white]
    first, second = (0, 1) if red_share < 0.5 else (1, 0)
    room = min(cells, W * H) - len(logo.red) - len(logo.white)
    most = len(figures[first]) + round(room * min(red_share, 1 - red_share))
    for which, other in (first, second), (second, first):
        orbits, density = _orbits(W, H, axes[which]), rng.real(sparsest, 1)
        figures[which] = _figure(rng, orbits, figures[which], figures[other], most, density)
        most = cells - len(figures[which])
    return _Logo(W, H, *axes, *figures)


def _chain(path: frozenset[Cell], axis: Axis, most: int) -> frozenset[Cell]:
    """Up to `most` cells of the path, symmetric about the axis and as near to it as can be."""
    pairs = [(cell, axis.mirror(cell)) for cell in sorted(path)]
    pairs.sort(key=lambda pair: abs(pair[0][0] - pair[1][0]) + abs(pair[0][1] - pair[1][1]))
    chain: set[Cell] = set()
    for pair in pairs:
        if pair[1] in path and len(chain.union(pair)) <= most:
            chain.update(pair)
    return frozenset(chain)


def _with_rarest_k(rng: Rng, W: int, H: int, places: list[Cell], cells: int) -> _Test:
    if not 2 <= cells <= len(places):
        raise ValueError(f"cannot make a picture of {cells} cells in {len(places)} places")
    for _ in _attempts(W, H, "a colouring"):
        picture = frozenset(rng.shuffled(places)[:cells])
        reached = Counter(map(_reached, splits(picture))).items()
        pairs = {K: sum(n for bits, n in reached if bits >> K & 1) for K in range(1, cells)}
        if any(pairs.values()):
            break
    fewest = min(count for count in pairs.values() if count)
    return _test(W, H, rng.choice([K for K in pairs if pairs[K] == fewest]), picture)


def _reached(split: Split) -> int:
    """Bit K is set for each K that the split reaches."""
    bits = 1 << split.forced_red
    for size in split.group_sizes:
        bits |= bits << size
    return bits
