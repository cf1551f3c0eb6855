// Slow on purpose: it climbs town by town, which is quick enough until the routes are long.
#include <cstdio>
#include <utility>
#include <vector>

const int MAX_TOWNS = 30000;

std::vector<int> roads[MAX_TOWNS + 1];
int parent[MAX_TOWNS + 1], depth[MAX_TOWNS + 1];
int toll[MAX_TOWNS + 1];

void hang(int town) {
    for (int next : roads[town]) {
        if (next == parent[town]) continue;
        parent[next] = town;
        depth[next] = depth[town] + 1;
        hang(next);
    }
}

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int town = 1; town <= n; town++) scanf("%d", &toll[town]);
    for (int road = 1; road < n; road++) {
        int u, v;
        scanf("%d %d", &u, &v);
        roads[u].push_back(v);
        roads[v].push_back(u);
    }
    hang(1);
    while (q--) {
        char kind[5];
        int a, b;
        scanf("%4s %d %d", kind, &a, &b);
        if (kind[0] == 'S') {
            toll[a] = b;
            continue;
        }
        long long cost = 0;
        while (a != b) {
            if (depth[a] < depth[b]) std::swap(a, b);
            cost += toll[a];
            a = parent[a];
        }
        printf("%lld\n", cost + toll[a]);
    }
}
