// Cut the tree into heavy chains, each a range of one Fenwick tree. A route meets O(log n) chains.
#include <cstdio>
#include <utility>
#include <vector>

const int MAX_TOWNS = 30000;

int n, placed;
std::vector<int> roads[MAX_TOWNS + 1];
int parent[MAX_TOWNS + 1], heavy[MAX_TOWNS + 1], top[MAX_TOWNS + 1], place[MAX_TOWNS + 1];
int toll[MAX_TOWNS + 1];
long long sums[MAX_TOWNS + 1];

void add(int at, int amount) {
    for (; at <= n; at += at & -at) sums[at] += amount;
}

long long sum_to(int at) {
    long long sum = 0;
    for (; at > 0; at -= at & -at) sum += sums[at];
    return sum;
}

// Finds the parents and the heavy children below a town, and returns the size of its subtree.
int weigh(int town) {
    int size = 1, heaviest = 0;
    for (int next : roads[town]) {
        if (next == parent[town]) continue;
        parent[next] = town;
        int below = weigh(next);
        size += below;
        if (below > heaviest) {
            heaviest = below;
            heavy[town] = next;
        }
    }
    return size;
}

void lay_out(int town, int chain_top) {
    top[town] = chain_top;
    place[town] = ++placed;
    add(place[town], toll[town]);
    if (heavy[town]) lay_out(heavy[town], chain_top);
    for (int next : roads[town])
        if (next != parent[town] && next != heavy[town]) lay_out(next, next);
}

long long trip(int a, int b) {
    long long cost = 0;
    while (true) {
        if (place[a] < place[b]) std::swap(a, b);
        if (top[a] == top[b]) return cost + sum_to(place[a]) - sum_to(place[b] - 1);
        cost += sum_to(place[a]) - sum_to(place[top[a]] - 1);
        a = parent[top[a]];
    }
}

int main() {
    int q;
    scanf("%d %d", &n, &q);
    for (int town = 1; town <= n; town++) scanf("%d", &toll[town]);
    for (int road = 1; road < n; road++) {
        int u, v;
        scanf("%d %d", &u, &v);
        roads[u].push_back(v);
        roads[v].push_back(u);
    }
    weigh(1);
    lay_out(1, 1);
    while (q--) {
        char kind[5];
        int first, second;
        scanf("%4s %d %d", kind, &first, &second);
        if (kind[0] == 'S') {
            add(place[first], second - toll[first]);
            toll[first] = second;
        } else {
            printf("%lld\n", trip(first, second));
        }
    }
}
