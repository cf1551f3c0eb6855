"""Slide a window along each band of rows, and collect the columns of its matches as bits.

No value is negative, so as the window's right end advances, its left end never moves back. A row
keeps the columns of every band that holds it. O(n² m) operations on masks of m bits.
"""

from operator import add


def matched_columns(column_sums: list[int], target: int) -> int:
    """A bit for each column that lies in some run of columns with the target sum."""
    columns = left = total = 0
    for right, column_sum in enumerate(column_sums):
        total += column_sum
        while total > target:
            total -= column_sums[left]
            left += 1
        if total == target:
            columns |= (2 << right) - (1 << left)
    return columns


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]

    kept = [0] * height
    for top in range(height):
        column_sums = [0] * width
        bands = []
        for row in grid[top:]:
            column_sums = list(map(add, column_sums, row))
            bands.append(matched_columns(column_sums, target))
        # Going up, `columns` gathers the bands from this top that reach at least this far down.
        columns = 0
        for bottom in reversed(range(top, height)):
            columns |= bands[bottom - top]
            kept[bottom] |= columns

    for row, columns in zip(grid, kept, strict=True):
        print(*(value if columns >> column & 1 else 0 for column, value in enumerate(row)))


if __name__ == "__main__":
    main()
