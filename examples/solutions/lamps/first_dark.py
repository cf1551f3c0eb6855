"""Puts a lamp on the first dark cell, row by row. That is valid, but wastes lamps."""


def main() -> None:
    h, w = map(int, input().split())
    lamps, is_lit_from_above = [], [False] * (w + 1)
    for row in range(1, h + 1):
        is_lit_from_left = False
        for column, mark in enumerate(input(), 1):
            if mark == "#":
                is_lit_from_left = is_lit_from_above[column] = False
            elif not (is_lit_from_left or is_lit_from_above[column]):
                is_lit_from_left = is_lit_from_above[column] = True
                lamps.append((row, column))
    print(len(lamps))
    for row, column in lamps:
        print(row, column)


if __name__ == "__main__":
    main()
