"""Wrong: covers every triangle with three that are one row shorter, starting from single cells.

That holds from three rows on. The two lower cells of the first step miss the B - 1 columns between
them, and every taller triangle inherits the gaps.
"""


def main() -> None:
    size, step, rows = map(int, input().split())
    best = [list(map(int, input().split())) for _ in range(size)]
    for _ in range(rows - 1):
        best = [
            list(map(max, best[top], below, below[step:])) for top, below in enumerate(best[1:])
        ]
    blank = [[0] * size] * (rows - 1)
    for row in blank + [row + [0] * (size - len(row)) for row in best]:
        print(*row)


if __name__ == "__main__":
    main()
