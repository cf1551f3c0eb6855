// Too slow: slides a monotone deque along each of the R rows of each line of triangles.
//
// That is O(N² R) time, with a branch that the processor cannot predict at every step. It earns
// the points for N <= 500.

#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

using Row = std::vector<int>;

// Raises best[left] to the maximum of the `width` cells from row[left] on.
static void raise_to_windows(Row& best, const Row& row, int width) {
    std::deque<int> candidates;  // columns whose values fall from front to back
    for (int right = 0; right < static_cast<int>(row.size()); ++right) {
        while (!candidates.empty() && row[candidates.back()] <= row[right]) candidates.pop_back();
        candidates.push_back(right);
        const int left = right - width + 1;
        if (candidates.front() < left) candidates.pop_front();
        if (left >= 0) best[left] = std::max(best[left], row[candidates.front()]);
    }
}

int main() {
    int size, step, rows;
    if (std::scanf("%d %d %d", &size, &step, &rows) != 3) return 1;
    std::vector<Row> grid(size, Row(size));
    for (Row& row : grid) {
        for (int& cell : row) {
            if (std::scanf("%d", &cell) != 1) return 1;
        }
    }
    for (int bottom = 0; bottom < size; ++bottom) {
        Row best(size);
        const int top = bottom - (rows - 1);
        for (int row = 0; top >= 0 && row < rows; ++row) {
            raise_to_windows(best, grid[top + row], 1 + row * step);
        }
        for (int left = 0; left < size; ++left) {
            const bool fits = left + (rows - 1) * step < size;
            std::printf("%d%c", fits ? best[left] : 0, left + 1 < size ? ' ' : '\n');
        }
    }
}
