"""Wrong: after a match, starts the window afresh at its right end.

Matches in the same band of rows can overlap, and it misses the later one.
"""

from itertools import combinations


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]
    answer = [[0] * width for _ in range(height)]
    for top, bottom in combinations(range(height + 1), 2):
        sums = [sum(column) for column in zip(*grid[top:bottom], strict=True)]
        left = 0
        for right in range(1, width + 1):
            while sum(sums[left:right]) > target:
                left += 1
            if sum(sums[left:right]) == target:
                for row in range(top, bottom):
                    answer[row][left:right] = grid[row][left:right]
                left = right
    for line in answer:
        print(*line)


if __name__ == "__main__":
    main()
