"""Wrong: stops at the first match from each top left corner.

A wide match and a tall one can share that corner, and neither covers the other.
"""


def main() -> None:
    height, width, target = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(height)]
    answer = [[0] * width for _ in range(height)]

    def keep_first_match(top: int, left: int) -> None:
        for bottom in range(top + 1, height + 1):
            total = 0
            for right in range(left + 1, width + 1):
                total += sum(row[right - 1] for row in grid[top:bottom])
                if total > target:
                    break
                if total == target:
                    for row in range(top, bottom):
                        answer[row][left:right] = grid[row][left:right]
                    return

    for top in range(height):
        for left in range(width):
            keep_first_match(top, left)
    for line in answer:
        print(*line)


if __name__ == "__main__":
    main()
