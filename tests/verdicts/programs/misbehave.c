/* Does what the input's first line says, then prints "ok". The second line is the argument. */
#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define IS(name) (strcmp(mode, name) == 0)

static char *volatile kept;

static void touch(size_t size) {
    kept = malloc(size);
    for (size_t i = 0; i < size && i < 1024 * MIB; i += 4096) kept[i] = 1;
}

static long descend(long depth) {
    volatile long here = depth;
    if (depth == 0) return 0;
    long below = descend(depth - 1);
    return below + (here == depth);
}

static void *deep(void *depth) { return (void *)descend((long)depth); }

static void *spin(void *unused) {
    for (time_t start = time(NULL); time(NULL) < start + 20;) continue;
    return unused;
}

int main(void) {
    char mode[64], text[4096];
    if (scanf("%63s %4095[^\n]", mode, text) != 2) return 99;
    long n = atol(text);
    pthread_t thread;

    if (IS("allocate")) touch(n * MIB);
    if (IS("grow")) for (long i = 0; i < n * 16; i++) touch(MIB / 16);
    if (IS("churn")) for (long i = 0; i < n; i++) touch(MIB), free(kept);
    if (IS("reserve")) kept = malloc(n * MIB), kept[n] = 1;
    if (IS("recurse") && descend(n) != n) return 99;
    if (IS("recurse_in_thread")) {
        void *reached;
        if (pthread_create(&thread, NULL, deep, (void *)n)) return 99;
        if (pthread_join(thread, &reached) || (long)reached != n) return 99;
    }
    if (IS("sleep")) sleep(n);
    if (IS("spin")) spin(NULL);
    if (IS("spin_in_threads")) {
        for (long i = 0; i < n; i++) pthread_create(&thread, NULL, spin, NULL);
        pthread_join(thread, NULL);
    }
    if (IS("flood")) for (long i = 0; i < n * 16; i++) printf("%65535s\n", "");
    if (IS("chatter")) for (long i = 0; i < n * 16; i++) fprintf(stderr, "%65535s\n", "");
    if (IS("exit")) return fputs("last words\n", stderr), (int)n;
    if (IS("crash")) *kept = 1;
    if (IS("crlf")) return printf("ok\r\n") < 0;
    if (IS("garble")) printf("\xff\x1b[2J");
    if (IS("shell") && system(text) != 0) printf("failed ");
    if (IS("read") && fopen(text, "r")) printf("allowed ");
    if (IS("write") && fopen(text, "w")) printf("allowed ");
    if (IS("connect")) {
        struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(n)};
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        int link = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(link, (struct sockaddr *)&address, sizeof address) == 0) printf("allowed ");
    }
    puts("ok");
}
