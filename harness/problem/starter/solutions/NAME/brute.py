"""Add up every stretch: the statement, word for word, in O(n³) time."""


def main() -> None:
    n = int(input())
    a = list(map(int, input().split()))
    sums = (sum(a[start:end]) for end in range(n + 1) for start in range(end))
    print(max(sums))


if __name__ == "__main__":
    main()
