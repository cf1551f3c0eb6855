// Try every pair of axes, and find the groups of cells that must share a colour with union-find.
//
// Two cells that either axis mirrors onto each other share a colour. A cell that one axis strands,
// by mirroring it off the picture, is joined to an extra node for the other axis's colour. The
// groups that touch neither node are free. They have 1, 2, 4 or 8 cells, and as each size divides
// the next, taking the largest groups first solves the subset sum for K.
//
// Bit sets dismiss the pairs that strand a cell twice. That leaves a few thousand of the 100,000,
// and each costs O(n log n) for n cells.

#include <bitset>
#include <cstdio>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

constexpr int MAX_SIDE = 40;
constexpr int NONE = -1;

struct Cell {
    int row, column;
};

struct Picture {
    int width = 0, height = 0;
    std::vector<Cell> cells;
    std::vector<int> indices;  // for each square of the grid, its place in `cells`, or NONE

    int index_of(Cell cell) const {
        if (cell.row < 0 || cell.row >= height || cell.column < 0 || cell.column >= width) {
            return NONE;
        }
        return indices[cell.row * width + cell.column];
    }
};

struct Mirror {
    std::vector<int> images;
    std::bitset<MAX_SIDE * MAX_SIDE> stranded;
};

class Groups {
public:
    explicit Groups(int count) : parents(count), sizes(count, 1) {
        std::iota(parents.begin(), parents.end(), 0);
    }

    int root(int node) const {
        while (parents[node] != node) node = parents[node];
        return node;
    }

    int size(int node) const { return sizes[root(node)]; }

    void join(int a, int b) {
        a = root(a);
        b = root(b);
        if (a == b) return;
        if (sizes[a] < sizes[b]) std::swap(a, b);
        parents[b] = a;
        sizes[a] += sizes[b];
    }

private:
    std::vector<int> parents, sizes;
};

std::vector<Mirror> all_mirrors(const Picture& picture) {
    std::vector<Mirror> mirrors;
    auto add = [&](auto image_of) {
        Mirror& mirror = mirrors.emplace_back();
        for (Cell cell : picture.cells) {
            int image = picture.index_of(image_of(cell.row, cell.column));
            mirror.stranded[mirror.images.size()] = image == NONE;
            mirror.images.push_back(image);
        }
    };
    for (int twice_row = 0; twice_row < 2 * picture.height - 1; twice_row++) {
        add([=](int row, int column) { return Cell{twice_row - row, column}; });
    }
    for (int twice_column = 0; twice_column < 2 * picture.width - 1; twice_column++) {
        add([=](int row, int column) { return Cell{row, twice_column - column}; });
    }
    for (int difference = 1 - picture.width; difference < picture.height; difference++) {
        add([=](int row, int column) { return Cell{column + difference, row - difference}; });
    }
    for (int sum = 0; sum < picture.width + picture.height - 1; sum++) {
        add([=](int row, int column) { return Cell{sum - column, sum - row}; });
    }
    return mirrors;
}

// For each cell, whether it is red in a colouring with these two axes.
std::optional<std::vector<bool>> colour_with(const Mirror& red, const Mirror& white, int wanted) {
    if ((red.stranded & white.stranded).any()) return std::nullopt;

    const int count = static_cast<int>(red.images.size());
    const int red_node = count, white_node = count + 1;
    Groups groups(count + 2);
    for (int cell = 0; cell < count; cell++) {
        groups.join(cell, red.stranded[cell] ? white_node : red.images[cell]);
        groups.join(cell, white.stranded[cell] ? red_node : white.images[cell]);
        if (groups.root(red_node) == groups.root(white_node)) return std::nullopt;
    }

    int missing = wanted - (groups.size(red_node) - 1);
    for (int size : {8, 4, 2, 1}) {
        for (int cell = 0; cell < count && size <= missing; cell++) {
            int root = groups.root(cell);
            bool is_free = root != groups.root(red_node) && root != groups.root(white_node);
            if (is_free && groups.size(root) == size) {
                groups.join(root, red_node);
                missing -= size;
            }
        }
    }
    if (missing != 0) return std::nullopt;

    std::vector<bool> is_red(count);
    for (int cell = 0; cell < count; cell++) {
        is_red[cell] = groups.root(cell) == groups.root(red_node);
    }
    return is_red;
}

void print(const Picture& picture, const std::vector<bool>& is_red) {
    for (int row = 0; row < picture.height; row++) {
        for (int column = 0; column < picture.width; column++) {
            int cell = picture.index_of({row, column});
            std::putchar(cell == NONE ? '0' : is_red[cell] ? '1' : '2');
            std::putchar(column + 1 < picture.width ? ' ' : '\n');
        }
    }
}

int main() {
    Picture picture;
    int wanted = 0;
    if (std::scanf("%d %d %d", &picture.width, &picture.height, &wanted) != 3) return 1;
    for (int row = 0; row < picture.height; row++) {
        for (int column = 0; column < picture.width; column++) {
            int value = 0;
            if (std::scanf("%d", &value) != 1) return 1;
            picture.indices.push_back(value ? static_cast<int>(picture.cells.size()) : NONE);
            if (value) picture.cells.push_back({row, column});
        }
    }

    const std::vector<Mirror> mirrors = all_mirrors(picture);
    for (const Mirror& red : mirrors) {
        for (const Mirror& white : mirrors) {
            if (auto is_red = colour_with(red, white, wanted)) {
                print(picture, *is_red);
                return 0;
            }
        }
    }
    return 1;  // a valid picture always has a colouring
}
