/* Linked into C and C++ programs, whose calls the linker routes through it (--wrap).
   It puts on record a failure that would otherwise pass for something else. */
#pragma GCC diagnostic ignored "-Wmissing-declarations"
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
extern "C" {
#endif

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);

/* A refused allocation ends as a null pointer's SIGSEGV, which looks like any other. A size past
   the address space is a negative number, so a bug and not a need. */
static void *seen(void *block, size_t size) {
    if (!block && size && !(size >> 24 >> 23)) fputs("harness: an allocation was refused\n", stderr);
    return block;
}

void *__wrap_malloc(size_t size) { return seen(__real_malloc(size), size); }
void *__wrap_calloc(size_t n, size_t size) { return seen(__real_calloc(n, size), n * size); }
void *__wrap_realloc(void *old, size_t size) { return seen(__real_realloc(old, size), size); }

#ifdef __cplusplus
}
#endif
