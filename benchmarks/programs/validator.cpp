// A Kattis input validator for a grid of up to 8 by 8, which BAPCtools needs and harness does not.
#include <cstdio>

int main() {
    int n, m, value;
    if (std::scanf("%d %d", &n, &m) != 2 || n < 1 || n > 8 || m < 1 || m > 8) return 43;
    for (int cell = 0; cell < n * m; cell++)
        if (std::scanf("%d", &value) != 1 || value < -9 || value > 9) return 43;
    return std::scanf("%d", &value) == EOF ? 42 : 43;
}
