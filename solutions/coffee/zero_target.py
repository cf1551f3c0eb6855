"""Crashes: shrinks the window for as long as its sum is at least k.

When k is 0 even an empty window is enough, so the left end runs off the grid.
"""


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]
    kept: set[tuple[int, int]] = set()
    for top in range(height):
        sums = [0] * width
        for bottom in range(top, height):
            left = total = 0
            for right in range(width):
                sums[right] += grid[bottom][right]
                total += sums[right]
                while total >= target:
                    if total == target:
                        columns = range(left, right + 1)
                        kept.update((i, j) for i in range(top, bottom + 1) for j in columns)
                    total -= sums[left]
                    left += 1
    for i in range(height):
        print(*(grid[i][j] if (i, j) in kept else 0 for j in range(width)))


if __name__ == "__main__":
    main()
