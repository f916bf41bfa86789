// Large arrays.
#ifndef BK_OS_MEMORY_H
#define BK_OS_MEMORY_H

#include <stdint.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

// As malloc, for an array that is about to be filled. One request for all of its pages costs less
// than a fault for each. Huge pages would too, but a virtual machine can be slow to supply them.
static inline void *bk_allocate_to_fill(size_t size) {
    char *memory = malloc(size);
#ifdef MADV_POPULATE_WRITE
    enum { ALIGNMENT = 1 << 16, LARGE = 1 << 20 };
    if (memory && size >= LARGE) {
        size_t before = -(uintptr_t)memory % ALIGNMENT;
        madvise(memory + before, size - before, MADV_POPULATE_WRITE);
    }
#endif
    return memory;
}

#endif
