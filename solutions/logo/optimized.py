"""Try every pair of axes on bit boards, moving all cells at once.

Mirror a cell across the two axes by turns. It keeps its colour for as long as it stays on the
picture, and if one axis throws it off, that colour must be the other axis's. The cells that are on
the picture after some steps form a turned or flipped copy of it, shifted. So with eight boards made
in advance, a step for every cell costs one shift and one AND.

Cells that never fall off are free. They come in groups of 1, 2, 4 or 8, and as each size divides
the next, taking the largest groups first solves the subset sum.

For an n by n grid there are O(n^2) pairs of axes. A pair takes at most 16 steps if the axes cross
and O(n) if they are parallel, each on boards of O(n^2) bits.
"""

# A cell is the complex number column + row * 1j, which makes every mirror one formula.
Axis = tuple[complex, complex]  # (turn, shift) mirrors z to turn * z.conjugate() + shift

STRIDE = 80  # twice the widest grid, so that no mirror image wraps round onto the picture
MARGIN = 40 * STRIDE  # keeps the bits of a turned picture from going negative


def all_axes(width: int, height: int) -> list[Axis]:
    return [
        *((1, 1j * twice_row) for twice_row in range(2 * height - 1)),
        *((-1, twice_column) for twice_column in range(2 * width - 1)),
        *((1j, (1j - 1) * difference) for difference in range(1 - width, height)),
        *((-1j, (1j + 1) * total) for total in range(width + height - 1)),
    ]


def bit_of(cell: complex) -> int:
    return int(cell.imag * STRIDE + cell.real)


class Picture:
    """The picture as a bit board, in each of its eight orientations."""

    def __init__(self, cells: list[complex]) -> None:
        self.cells = {bit_of(cell): cell for cell in cells}
        self._turned = {
            (turn, flipped): sum(1 << (bit_of(turn * cell) + MARGIN) for cell in side)
            for flipped, side in ((False, cells), (True, [cell.conjugate() for cell in cells]))
            for turn in (1, -1, 1j, -1j)
        }
        self.board = self.moved(1, False, 0)

    def moved(self, turn: complex, flipped: bool, shift: complex) -> int:
        board, distance = self._turned[turn, flipped], bit_of(shift) - MARGIN
        return board << distance if distance >= 0 else board >> -distance

    def stranded(self, axis: Axis) -> int:
        """The cells that the axis mirrors off the picture."""
        return self.board & ~self.moved(axis[0], True, axis[1])

    def fallen(self, first: Axis, second: Axis) -> tuple[int, int]:
        """The cells that each axis throws off, when the two mirror by turns from `first` on."""
        thrown = [0, 0]
        staying, flipped = self.board, False
        turn, shift = 1 + 0j, 0j
        while staying:
            which = int(flipped)
            next_turn, next_shift = second if flipped else first
            if flipped:
                next_turn, next_shift = next_turn.conjugate(), next_shift.conjugate()
            turn, flipped, shift = turn * next_turn, not flipped, turn * next_shift + shift
            if (turn, flipped, shift) == (1, False, 0):
                break  # every cell is back where it began
            still = staying & self.moved(turn, flipped, shift)
            thrown[which] |= staying ^ still
            staying = still
        return thrown[0], thrown[1]


def group_of(start: complex, axes: list[Axis]) -> int:
    """The cells that a free cell visits before it is back."""
    board, cell = 0, start
    while not board or cell != start:
        for turn, shift in axes:
            board |= 1 << bit_of(cell)
            cell = turn * cell.conjugate() + shift
    return board


def filled_up(picture: Picture, red: int, free: int, axes: list[Axis], wanted: int) -> int:
    """The red cells, with as many free groups as fit into `wanted`."""
    groups = []
    while free:
        groups.append(group_of(picture.cells[free.bit_length() - 1], axes))
        free ^= groups[-1]
    missing = wanted - red.bit_count()
    for group in sorted(groups, key=int.bit_count, reverse=True):
        if group.bit_count() <= missing:
            missing -= group.bit_count()
            red |= group
    return red


def red_board(picture: Picture, axes: list[Axis], wanted: int) -> int:
    stranded = [(axis, picture.stranded(axis)) for axis in axes]
    for index, (first, first_stranded) in enumerate(stranded):
        for second, second_stranded in stranded[index:]:
            if first_stranded & second_stranded:
                continue
            out, back = picture.fallen(first, second), picture.fallen(second, first)
            forced_first, forced_second = out[1] | back[0], out[0] | back[1]
            if forced_first & forced_second:
                continue
            free = picture.board ^ forced_first ^ forced_second
            for forced in forced_first, forced_second:
                if 0 <= wanted - forced.bit_count() <= free.bit_count():
                    red = filled_up(picture, forced, free, [first, second], wanted)
                    if red.bit_count() == wanted:
                        return red
    raise ValueError("the picture has no colouring")


def main() -> None:
    width, height, wanted = map(int, input().split())
    grid = [input().split() for _ in range(height)]
    cells = [complex(c, r) for r in range(height) for c in range(width) if grid[r][c] == "1"]
    picture = Picture(cells)
    red = red_board(picture, all_axes(width, height), wanted)
    for bit in picture.cells:
        if not red >> bit & 1:
            grid[bit // STRIDE][bit % STRIDE] = "2"
    print("\n".join(map(" ".join, grid)))


if __name__ == "__main__":
    main()
