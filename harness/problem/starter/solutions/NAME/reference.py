"""Keep the best sum of a stretch that ends at each place, in O(n) time.

That stretch either extends the best one before it, or starts afresh.
"""


def main() -> None:
    input()
    first, *rest = map(int, input().split())
    best = ending_here = first
    for value in rest:
        ending_here = max(ending_here + value, value)
        best = max(best, ending_here)
    print(best)


if __name__ == "__main__":
    main()
