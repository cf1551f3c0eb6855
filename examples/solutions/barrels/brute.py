"""Guess a level and add up the water below it, 60 times for each forecast: O(nq) time."""


def main() -> None:
    n, _ = map(int, input().split())
    barrels = [tuple(map(float, input().split())) for _ in range(n)]
    for rain in map(float, input().split()):
        low, high = 0.0, 1000 + rain
        for _ in range(60):
            level = (low + high) / 2
            water = sum((level - floor) * area for floor, area in barrels if floor < level)
            low, high = (level, high) if water < rain else (low, level)
        print(f"{low:.9f}")


if __name__ == "__main__":
    main()
