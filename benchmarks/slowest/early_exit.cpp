// For each query l r x, finds the first position from l to r whose value is at least x.

#include <cstdio>
#include <vector>

int main() {
    int n, q;
    if (std::scanf("%d %d", &n, &q) != 2) return 1;
    std::vector<int> a(n + 1);
    for (int i = 1; i <= n; ++i) {
        if (std::scanf("%d", &a[i]) != 1) return 1;
    }
    while (q--) {
        int l, r, x;
        if (std::scanf("%d %d %d", &l, &r, &x) != 3) return 1;
        while (l <= r && a[l] < x) ++l;
        std::printf("%d\n", l <= r ? l : -1);
    }
}
