// The largest sum of a rectangle in a grid, by adding up every rectangle.
#include <algorithm>
#include <cstdio>

int a[8][8];

int main() {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int i = 0; i < n * m; i++)
        if (scanf("%d", &a[i / m][i % m]) != 1) return 1;
    int best = a[0][0];
    for (int top = 0; top < n; top++)
        for (int left = 0; left < m; left++)
            for (int bottom = top; bottom < n; bottom++)
                for (int right = left, sum = 0; right < m; right++) {
                    for (int row = top; row <= bottom; row++) sum += a[row][right];
                    best = std::max(best, sum);
                }
    printf("%d\n", best);
}
