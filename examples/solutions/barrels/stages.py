"""Note how much rain it takes to reach each floor, then bisect: O((n + q) log n) time.

Between two floors the level rises evenly, by the rain over the area of the wet barrels.
"""

from bisect import bisect_right


def main() -> None:
    n, _ = map(int, input().split())
    barrels = sorted(tuple(map(float, input().split())) for _ in range(n))
    floors, volumes, wet_areas = [0.0], [0.0], [0.0]
    for floor, area in barrels:
        volumes.append(volumes[-1] + (floor - floors[-1]) * wet_areas[-1])
        floors.append(floor)
        wet_areas.append(wet_areas[-1] + area)
    for rain in map(float, input().split()):
        stage = bisect_right(volumes, rain) - 1
        print(f"{floors[stage] + (rain - volumes[stage]) / wet_areas[stage]:.9f}")


if __name__ == "__main__":
    main()
