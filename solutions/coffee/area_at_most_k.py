"""Wrong: skips rectangles of more than k cells, as if every cell held at least 1.

It earns the points for positive values. With zeros, a match can be of any size.
"""

from itertools import accumulate


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]
    kept = [0] * height  # a bit for each column
    for top in range(height):
        sums = [0] * width
        bands = []
        for bottom in range(top, height):
            sums = [total + value for total, value in zip(sums, grid[bottom], strict=True)]
            max_width = target // (bottom - top + 1)
            border_at = {0: 0}
            columns = 0
            for right, total in enumerate(accumulate(sums), start=1):
                left = border_at.get(total - target)
                if left is not None and right - left <= max_width:
                    columns |= (1 << right) - (1 << left)
                border_at[total] = right
            bands.append(columns)
        columns = 0
        for row in reversed(range(top, height)):
            columns |= bands.pop()
            kept[row] |= columns
    for line, columns in zip(grid, kept, strict=True):
        print(*(value * (columns >> column & 1) for column, value in enumerate(line)))


if __name__ == "__main__":
    main()
