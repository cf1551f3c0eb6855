"""Wrong on purpose: it takes the water to reach every barrel."""


def main() -> None:
    n, _ = map(int, input().split())
    barrels = [tuple(map(float, input().split())) for _ in range(n)]
    below_floors = sum(floor * area for floor, area in barrels)
    whole_area = sum(area for _, area in barrels)
    for rain in map(float, input().split()):
        print(f"{(rain + below_floors) / whole_area:.9f}")


if __name__ == "__main__":
    main()
