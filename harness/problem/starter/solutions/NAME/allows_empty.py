"""Wrong on purpose: it takes an empty stretch when every value is negative."""


def main() -> None:
    input()
    best = ending_here = 0
    for value in map(int, input().split()):
        ending_here = max(ending_here + value, 0)
        best = max(best, ending_here)
    print(best)


if __name__ == "__main__":
    main()
