// Wrong: holds sums in 16 bits, because k is at most 10^4.
//
// A large rectangle sums to as much as 10^6, so one that sums to k + 65536 passes for a match.
// No tiny grid gets that far.

#include <cstdint>
#include <cstdio>

static int grid[100][100];
static bool kept[100][100];

int main() {
    int height, width, target;
    if (std::scanf("%d %d %d", &height, &width, &target) != 3) return 1;
    for (int cell = 0; cell < height * width; ++cell) {
        if (std::scanf("%d", &grid[cell / width][cell % width]) != 1) return 1;
    }
    for (int top = 0; top < height; ++top) {
        std::uint16_t column_sums[100] = {};
        for (int bottom = top; bottom < height; ++bottom) {
            for (int column = 0; column < width; ++column) {
                column_sums[column] += grid[bottom][column];
            }
            int painted = 0;  // this band's columns before here are dealt with
            for (int left = 0; left < width; ++left) {
                std::uint16_t sum = 0;
                for (int right = left; right < width; ++right) {
                    sum += column_sums[right];
                    if (sum != target) continue;
                    if (painted < left) painted = left;
                    for (; painted <= right; ++painted) {
                        for (int row = top; row <= bottom; ++row) kept[row][painted] = true;
                    }
                }
            }
        }
    }
    for (int cell = 0; cell < height * width; ++cell) {
        const int row = cell / width, column = cell % width;
        std::printf("%d%c", grid[row][column] * kept[row][column], column + 1 < width ? ' ' : '\n');
    }
}
