"""Look up each rectangle's right end by its prefix sum, and mark matches in a difference array.

A band is a range of rows. Within one, the rectangle from a left border sums to k if the prefix sum
at its right border is k more. Several right borders can share a prefix sum, but only zeros lie
between them, and a zero prints the same whether kept or not: any one of them will do.
O(n² m) time, O(n m) memory.
"""

from collections.abc import Iterator
from itertools import accumulate
from operator import add


def covered_spans(prefix: list[int], target: int) -> Iterator[tuple[int, int]]:
    """The columns that a band's matches cover, as [start, end). Overlapping matches are joined."""
    if target == 0:  # Such a match holds only zeros, so it need not be marked.
        return
    border_at = {total: border for border, total in enumerate(prefix)}
    start = end = 0
    for left, total in enumerate(prefix):
        if total + target in border_at:
            if left > end:
                yield start, end
                start = left
            end = border_at[total + target]
    yield start, end


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]
    row_prefixes = [list(accumulate(row, initial=0)) for row in grid]

    changes = [[0] * (width + 1) for _ in range(height + 1)]
    for top in range(height):
        prefix = [0] * (width + 1)
        for bottom in range(top, height):
            prefix = list(map(add, prefix, row_prefixes[bottom]))
            for start, end in covered_spans(prefix, target):
                changes[top][start] += 1
                changes[top][end] -= 1
                changes[bottom + 1][start] -= 1
                changes[bottom + 1][end] += 1

    covers = [0] * (width + 1)
    for row in range(height):
        covers = list(map(add, covers, accumulate(changes[row])))
        print(*(value if covers[column] else 0 for column, value in enumerate(grid[row])))


if __name__ == "__main__":
    main()
