/* Programs that misbehave, chosen by the first argument. Each ends by itself within 30 seconds. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long amount;

static void *spin(void *unused) {
    struct timespec used = {0, 0};
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < amount)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return unused;
}

static void *touch(void *unused) {
    volatile char *memory = malloc(amount << 20);
    for (long at = 0; at < amount << 20; at += 4096) memory[at] = 1;
    return unused;
}

static void *rest(void *unused) {
    sleep(30);
    return unused;
}

static void *touch_and_rest(void *unused) { return rest(touch(unused)); }

static long descend(long depth) {
    volatile char frame[64] = {1};
    return depth ? descend(depth - 1) + frame[0] : 0;
}

static void *recurse(void *unused) {
    printf("%ld\n", descend(amount));
    return unused;
}

static void in_threads(int count, void *(*work)(void *)) {
    pthread_t threads[4096];
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, NULL)) exit(3);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static void in_children(int count, void *(*work)(void *)) {
    for (int i = 0; i < count; i++)
        if (fork() == 0) setsid(), work(NULL), _exit(0);
}

static void wait_for_all(void) {
    while (wait(NULL) > 0) {}
}

static void *nap(void *unused) {
    usleep(100000);
    return unused;
}

#define MODE(name) if (!strcmp(argv[1], name))

static int count_files(void) {
    int count = -2;
    for (DIR *folder = opendir("."); readdir(folder);) count++;
    return count;
}

int main(int argc, char **argv) {
    amount = argc > 2 ? atol(argv[2]) : 0;
    alarm(30);
    MODE("by-input") { /* prints what it finds on entering, then does as its input says */
        static char mode[32];
        if (scanf("%31s %ld", argv[1] = mode, &amount) != 2) return 3;
        printf("%ld %d %d\n", amount, count_files(), fcntl(1, F_GETFL)), fflush(stdout);
    }
    MODE("exit") return amount;
    MODE("print") printf("%*s", (int)amount, "");
    MODE("complain") fputs("complaint", stderr);
    MODE("litter") fclose(fopen("litter", "w"));
    MODE("packets") return fcntl(1, F_SETFL, O_DIRECT) || write(1, "a", 1) + write(1, "b", 1) != 2;
    MODE("spin") spin(NULL);
    MODE("spin-threads") in_threads(3, spin);
    MODE("spin-children") in_children(3, spin), wait_for_all();
    MODE("spin-ignored-children") signal(SIGCHLD, SIG_IGN), in_children(3, spin), wait_for_all();
    MODE("spin-orphans") {
        int done[2];
        if (pipe(done)) return 3;
        if (fork() == 0) in_children(3, spin), _exit(0);
        close(done[1]);
        return read(done[0], done, 1);
    }
    MODE("touch") touch(NULL);
    MODE("touch-children") in_children(4, touch_and_rest), rest(NULL);
    MODE("touch-after-main") {
        pthread_t thread;
        pthread_create(&thread, NULL, touch_and_rest, NULL);
        pthread_exit(NULL);
    }
    MODE("share") touch(NULL), in_children(6, nap), wait_for_all();
    MODE("share-by-vfork") {
        touch(NULL);
        if (vfork() == 0) nap(NULL), _exit(0);
    }
    MODE("reserve") return mmap(NULL, amount << 20, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED;
    MODE("hide-shared") {
        for (int i = 0; i < amount; i++) {
            char *memory = mmap(NULL, 1 << 20, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            madvise(memset(memory, 1, 1 << 20), 1 << 20, MADV_DONTNEED);
        }
        nap(NULL);
    }
    MODE("recurse") recurse(NULL);
    MODE("recurse-thread") in_threads(1, recurse);
    MODE("leave-children") in_children(amount, rest);
    MODE("stay-with-children") in_children(amount, rest), rest(NULL);
    MODE("threads") in_threads(amount, nap);
    MODE("endless-threads") in_threads(4096, rest);
    MODE("many-short") {
        int count = amount;
        amount = 0;
        for (int i = 0; i < count; i++) in_children(1, spin), in_threads(1, spin), wait_for_all();
    }
    MODE("double") { /* 2^amount processes, each of which writes one byte */
        for (int i = 0; i < amount; i++)
            if (fork() == 0 && write(1, "x", 1) == 1) setsid();
        rest(NULL);
    }
    MODE("abort") abort();
    MODE("ask") { /* an interactor: 42 accepts, 43 rejects */
        for (long i = 0, got; i < amount; i++) {
            printf("%ld\n", i), fflush(stdout);
            if (scanf("%ld", &got) != 1 || got != i) return 43;
        }
        return 42;
    }
    return 0;
}
