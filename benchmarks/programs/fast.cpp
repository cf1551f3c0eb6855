// The largest sum of a rectangle in a grid, by Kadane's scan over each band of rows.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    std::vector<std::vector<int>> above(n + 1, std::vector<int>(m));
    for (int row = 0; row < n; row++)
        for (int column = 0, value; column < m && std::cin >> value; column++)
            above[row + 1][column] = above[row][column] + value;
    int best = above[1][0];
    for (int top = 0; top < n; top++)
        for (int end = top + 1; end <= n; end++)
            for (int column = 0, run = 0; column < m; column++) {
                run = std::max(run, 0) + above[end][column] - above[top][column];
                best = std::max(best, run);
            }
    std::cout << best << '\n';
}
