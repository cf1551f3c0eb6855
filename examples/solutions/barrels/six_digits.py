"""Wrong on purpose: right levels, printed with six digits as C++'s `cout` does by default."""


def main() -> None:
    n, _ = map(int, input().split())
    barrels = sorted(tuple(map(float, input().split())) for _ in range(n))
    for rain in map(float, input().split()):
        level, wet_area, volume = float("inf"), 0.0, rain
        for floor, area in barrels:
            if floor < level:
                wet_area += area
                volume += floor * area
                level = volume / wet_area
        print(f"{level:.6g}")


if __name__ == "__main__":
    main()
