// Sorts n numbers with the first as the pivot. Equal values go to both sides, so ties are quick.

#include <algorithm>
#include <cstdio>
#include <vector>

static void quicksort(std::vector<int> &a, int from, int to) {
    while (to - from > 1) {
        const int pivot = a[from];
        int i = from, j = to - 1;
        while (i <= j) {
            while (a[i] < pivot) ++i;
            while (a[j] > pivot) --j;
            if (i <= j) std::swap(a[i++], a[j--]);
        }
        quicksort(a, from, j + 1);
        from = i;
    }
}

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<int> a(n);
    for (int &value : a) {
        if (std::scanf("%d", &value) != 1) return 1;
    }
    quicksort(a, 0, n);
    for (int value : a) std::printf("%d\n", value);
}
