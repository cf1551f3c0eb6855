// Grow the triangle by half at a time, covering it with three copies of the last one.
//
// One copy stays, one moves down, and one moves down along the slanted side. They leave no hole
// if they move by at most half their height. O(N² log R) time, and one grid of memory: each cell
// is replaced by a maximum of cells that come later, so every pass works in place.

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <vector>

namespace {

using Row = std::vector<int>;
using Grid = std::vector<Row>;

int read_number() {
    int letter = getchar_unlocked();
    while (letter != EOF && letter < '0') letter = getchar_unlocked();
    int number = 0;
    for (; letter >= '0'; letter = getchar_unlocked()) number = number * 10 + (letter - '0');
    return number;
}

void write_row(const Row& row) {
    constexpr int max_digits = 7;
    std::vector<char> line(row.size() * (max_digits + 1));
    char* end = line.data();
    for (int number : row) {
        end = std::to_chars(end, end + max_digits, number).ptr;
        *end++ = ' ';
    }
    end[-1] = '\n';
    std::fwrite(line.data(), 1, end - line.data(), stdout);
}

// The maximum of every `length` neighbouring cells.
Row window_maxima(Row row, int length) {
    for (int covered = 1; covered < length;) {
        const int shift = std::min(covered, length - covered);
        const int count = static_cast<int>(row.size()) - shift;
        for (int left = 0; left < count; ++left) row[left] = std::max(row[left], row[left + shift]);
        row.resize(count);
        covered += shift;
    }
    return row;
}

// Replaces each cell where a triangle fits by the maximum of the triangle whose top it is.
void take_triangle_maxima(Grid& grid, int step, int rows) {
    if (rows == 1) return;
    const int size = static_cast<int>(grid.size());

    // Copies of a single cell would leave gaps, so two rows are a cell and the window below it.
    for (int top = 0; top + 1 < size; ++top) {
        const Row windows = window_maxima(grid[top + 1], step + 1);
        for (int left = 0; left + step < size; ++left) {
            grid[top][left] = std::max(grid[top][left], windows[left]);
        }
    }

    for (int height = 2; height < rows;) {
        const int down = std::min(height / 2, rows - height);
        const int across = down * step;
        height += down;
        const int count = size - (height - 1) * step;
        for (int top = 0; top + height <= size; ++top) {
            Row& upper = grid[top];
            const Row& lower = grid[top + down];
            for (int left = 0; left < count; ++left) {
                upper[left] = std::max(upper[left], std::max(lower[left], lower[left + across]));
            }
        }
    }
}

}  // namespace

int main() {
    const int size = read_number();
    const int step = read_number();
    const int rows = read_number();
    Grid grid(size, Row(size));
    for (Row& row : grid) std::generate(row.begin(), row.end(), read_number);

    take_triangle_maxima(grid, step, rows);

    for (int bottom = 0; bottom < size; ++bottom) {
        Row answer(size);
        const int top = bottom - (rows - 1);
        if (top >= 0) std::copy_n(grid[top].begin(), size - (rows - 1) * step, answer.begin());
        write_row(answer);
    }
}
