"""Add up every rectangle, and keep the cells of those that sum to k.

This is the statement, word for word. It takes O(n³ m³) time, so it suits tiny grids only.
"""

from itertools import combinations, product


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]
    answer = [[0] * width for _ in range(height)]
    for top, bottom in combinations(range(height + 1), 2):
        for left, right in combinations(range(width + 1), 2):
            cells = list(product(range(top, bottom), range(left, right)))
            if sum(grid[row][column] for row, column in cells) == target:
                for row, column in cells:
                    answer[row][column] = grid[row][column]
    for line in answer:
        print(*line)


if __name__ == "__main__":
    main()
