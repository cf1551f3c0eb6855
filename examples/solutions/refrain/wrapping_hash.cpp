// Wrong on purpose: its hashes wrap round at 2^64, so a Thue-Morse word collides with its opposite.
#include <cstdint>
#include <cstdio>
#include <cstring>

const int MAX_NOTES = 50000;
const uint64_t BASE = 1000003;

char song[MAX_NOTES + 1];
uint64_t prefix[MAX_NOTES + 1], power[MAX_NOTES + 1] = {1};

int refrain() {
    int notes = strlen(song), best = 0;
    for (int at = 0; at < notes; at++) {
        prefix[at + 1] = prefix[at] * BASE + song[at];
        power[at + 1] = power[at] * BASE;
    }
    // If an opening comes again, so does each shorter one.
    for (int step = 1 << 16; step > 0; step /= 2) {
        int length = best + step;
        for (int start = length; start + length <= notes; start++)
            if (prefix[start + length] - prefix[start] * power[length] == prefix[length])
                best = length;
    }
    return best;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        scanf("%s", song);
        printf("%d\n", refrain());
    }
}
