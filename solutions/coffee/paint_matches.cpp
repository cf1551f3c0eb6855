// Too slow: tests every rectangle against prefix sums, and paints each match cell by cell.
//
// With positive values the matches are few and small, so it earns those points. Among zeros,
// millions of large rectangles can match, and painting takes O(n³ m³) time.

#include <cstdio>
#include <vector>

static int grid[100][100], prefix[101][101];

int main() {
    int n, m, k;
    if (std::scanf("%d %d %d", &n, &m, &k) != 3) return 1;
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < m; ++j) {
            if (std::scanf("%d", &grid[i][j]) != 1) return 1;
            prefix[i + 1][j + 1] = grid[i][j] + prefix[i][j + 1] + prefix[i + 1][j] - prefix[i][j];
        }
    }
    std::vector<std::vector<bool>> kept(n, std::vector<bool>(m));
    for (int top = 0; top < n; ++top) {
        for (int bottom = top + 1; bottom <= n; ++bottom) {
            const int *above = prefix[top], *below = prefix[bottom];
            for (int left = 0; left < m; ++left) {
                for (int right = left + 1; right <= m; ++right) {
                    if (below[right] - below[left] - above[right] + above[left] != k) continue;
                    for (int i = top; i < bottom; ++i) {
                        for (int j = left; j < right; ++j) kept[i][j] = true;
                    }
                }
            }
        }
    }
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < m; ++j) {
            std::printf("%d%c", kept[i][j] ? grid[i][j] : 0, j + 1 < m ? ' ' : '\n');
        }
    }
}
