"""Search the whole tree for each trip, in O(nq) time."""


def main() -> None:
    n, q = map(int, input().split())
    toll = [0, *map(int, input().split())]
    roads: list[list[int]] = [[] for _ in toll]
    for _ in range(n - 1):
        u, v = map(int, input().split())
        roads[u].append(v)
        roads[v].append(u)
    for _ in range(q):
        kind, *numbers = input().split()
        a, b = map(int, numbers)
        if kind == "SET":
            toll[a] = b
            continue
        cost = {a: toll[a]}
        reached = [a]
        for town in reached:
            for other in roads[town]:
                if other not in cost:
                    cost[other] = cost[town] + toll[other]
                    reached.append(other)
        print(cost[b])


if __name__ == "__main__":
    main()
