/* Linked into an exported checker or interactor, as C or as C++. A judge that allows one process
 * lets nobody wait for the program. So as it exits, it becomes the shell command in HARNESS_RESUME,
 * which gets the exit code as $0. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __cplusplus
#include <iostream>
#else
int on_exit(void (*)(int, void *), void *); /* A strict standard hides it. */
#endif

static void hand_back(int code, void *command) {
    char text[8];
#ifdef __cplusplus
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(NULL);
    snprintf(text, sizeof text, "%d", code & 255);
    execl("/bin/sh", "sh", "-c", (char *)command, text, (char *)NULL);
    _exit(126);
}

/* The first to be registered is the last to run, after the program's own destructors. */
__attribute__((constructor(101))) static void watch_exit(void) {
    char *command = getenv("HARNESS_RESUME");
    if (command) on_exit(hand_back, command);
}
