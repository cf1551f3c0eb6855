// Slide a window along each band of rows, and mark its matches in a difference array.
//
// No value is negative, so as the window's right end advances, its left end never moves back. The
// widest match for each right end covers all the others. O(n² m) time, O(n m) memory.

#include <cstdio>
#include <vector>

using Row = std::vector<int>;
using Grid = std::vector<Row>;

int main() {
    int height, width, target;
    if (std::scanf("%d %d %d", &height, &width, &target) != 3) return 1;
    Grid grid(height, Row(width));
    for (Row& row : grid) {
        for (int& cell : row) {
            if (std::scanf("%d", &cell) != 1) return 1;
        }
    }

    Grid changes(height + 1, Row(width + 1));
    for (int top = 0; top < height; ++top) {
        Row column_sums(width);
        for (int bottom = top; bottom < height; ++bottom) {
            int left = 0, sum = 0;
            for (int right = 0; right < width; ++right) {
                column_sums[right] += grid[bottom][right];
                sum += column_sums[right];
                while (sum > target) sum -= column_sums[left++];
                // When k is 0 the window may be empty, and then its four marks cancel.
                if (sum == target) {
                    ++changes[top][left];
                    --changes[top][right + 1];
                    --changes[bottom + 1][left];
                    ++changes[bottom + 1][right + 1];
                }
            }
        }
    }

    Row covers(width);
    for (int row = 0; row < height; ++row) {
        int change = 0;
        for (int column = 0; column < width; ++column) {
            change += changes[row][column];
            covers[column] += change;
            const int shown = covers[column] > 0 ? grid[row][column] : 0;
            std::printf("%d%c", shown, column + 1 < width ? ' ' : '\n');
        }
    }
}
