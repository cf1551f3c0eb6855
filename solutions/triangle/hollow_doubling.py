"""Wrong: doubles the triangle with three copies, as a sparse table doubles a range.

Copies that move by their whole height leave a hole between them, as in Sierpiński's triangle.
They may move by half of it at most.
"""


def main() -> None:
    size, step, rows = map(int, input().split())
    best = [list(map(int, input().split())) for _ in range(size)]
    height = 1
    while height < rows:
        down = min(height, rows - height)
        shifts = range(step + 1) if height == 1 else (0, down * step)
        best = [
            list(map(max, upper, *(lower[shift:] for shift in shifts)))
            for upper, lower in zip(best, best[down:], strict=False)
        ]
        height += down
    for _ in range(rows - 1):
        print(*[0] * size)
    for row in best:
        print(*row, *[0] * (size - len(row)))


if __name__ == "__main__":
    main()
