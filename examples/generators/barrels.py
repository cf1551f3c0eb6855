"""Forecasts that leave some barrels dry, where most random ones flood them all."""

import numpy

from harness.authoring import Rng

MAX_FLOOR_CM = 1000 * 100
MAX_RAIN_HUNDREDTHS = 10**9 * 100


def near_floors(rng: Rng, n: int, q: int) -> dict[str, object]:
    """Each forecast just reaches some barrel's floor, give or take 0.01."""
    floor_cm, area = rng.integers(0, MAX_FLOOR_CM, n), rng.integers(1, 100, n)
    rising = floor_cm.argsort(kind="stable")
    wet_area = area[rising].cumsum()
    to_reach = floor_cm[rising] * wet_area - (floor_cm * area)[rising].cumsum()
    rain = numpy.clip(rng.choice(to_reach, q) + rng.integers(-1, 1, q), 1, MAX_RAIN_HUNDREDTHS)
    return {"n": n, "q": q, "floor": floor_cm / 100, "area": area, "rain": rain / 100}
