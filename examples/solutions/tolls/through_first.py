"""Wrong on purpose: it ignores the roads, and takes every trip straight through town 1."""


def main() -> None:
    n, q = map(int, input().split())
    toll = [0, *map(int, input().split())]
    for _ in range(n - 1):
        input()
    for _ in range(q):
        kind, *numbers = input().split()
        a, b = map(int, numbers)
        if kind == "SET":
            toll[a] = b
        else:
            print(sum(toll[town] for town in {a, 1, b}))


if __name__ == "__main__":
    main()
