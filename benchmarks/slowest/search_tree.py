"""Counts the different numbers among n, in a search tree that is never balanced."""


def main() -> None:
    input()
    first, *rest = map(int, input().split())
    left: dict[int, int] = {}
    right: dict[int, int] = {}
    for value in rest:
        node = first
        while node != value:
            node = (left if value < node else right).setdefault(node, value)
    print(1 + len(left) + len(right))


main()
