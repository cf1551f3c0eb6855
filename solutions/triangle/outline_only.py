"""Wrong: takes the maximum of the triangle's three sides, and never looks inside."""


def main() -> None:
    size, step, rows = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(size)]
    outline = [
        (row, column)
        for row in range(rows)
        for column in range(1 + row * step)
        if row == rows - 1 or column == 0 or column > (row - 1) * step
    ]
    answer = [[0] * size for _ in range(size)]
    for top in range(size - (rows - 1)):
        for left in range(size - (rows - 1) * step):
            cells = (grid[top + row][left + column] for row, column in outline)
            answer[top + rows - 1][left] = max(cells)
    for line in answer:
        print(*line)


if __name__ == "__main__":
    main()
