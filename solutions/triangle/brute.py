"""Look at every cell of every triangle.

This is the statement, word for word. It takes O(N² R² B) time, so it suits tiny grids only.
"""


def main() -> None:
    size, step, rows = map(int, input().split())
    grid = [list(map(int, input().split())) for _ in range(size)]

    def largest(bottom: int, left: int) -> int:
        top = bottom - (rows - 1)
        if top < 0 or left + (rows - 1) * step >= size:
            return 0
        return max(max(grid[top + row][left : left + 1 + row * step]) for row in range(rows))

    for bottom in range(size):
        print(*(largest(bottom, left) for left in range(size)))


if __name__ == "__main__":
    main()
