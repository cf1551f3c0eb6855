"""Wrong: starts from the triangle of two rows, and forgets that R may be 1."""


def main() -> None:
    size, step, rows = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(size)]
    best = [
        [
            max(grid[top][left], *grid[top + 1][left : left + step + 1])
            for left in range(size - step)
        ]
        for top in range(size - 1)
    ]
    for _ in range(rows - 2):
        best = [list(map(max, best[top], row, row[step:])) for top, row in enumerate(best[1:])]
    for _ in range(size - len(best)):
        print(*[0] * size)
    for row in best:
        print(*row, *[0] * (size - len(row)))


if __name__ == "__main__":
    main()
