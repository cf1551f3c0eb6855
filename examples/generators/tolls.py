"""Trips that are long, which those between random towns seldom are."""

from harness.authoring import Rng, trees

MAX_TOLL = 10**9


def far_trips(rng: Rng, n: int, q: int, changes: float, dead_ends: int = 0) -> dict[str, object]:
    """Trips between the two ends of a path. `changes` is the share of events that set a toll.

    `dead_ends` of the towns hang off the path, to break up chains that were chosen badly.
    """
    length = n - dead_ends
    road = trees.caterpillar(rng, n, spine=length).relabelled(rng)
    towns = [1, *road.v[: length - 1]]
    near = length // 20
    events: list[dict[str, int]] = []
    for left in range(q, 0, -1):
        if left > 1 and rng.chance(changes):
            events.append({"town": rng.integer(1, n), "x": rng.integer(0, MAX_TOLL)})
        else:
            events.append({"a": towns[rng.integer(0, near)], "b": towns[-1 - rng.integer(0, near)]})
    road = road.shuffled(rng)
    return {"n": n, "toll": rng.integers(0, MAX_TOLL, n), "u": road.u, "v": road.v, "q": events}
