// Large arrays.
#ifndef BK_OS_MEMORY_H
#define BK_OS_MEMORY_H

#include <stdint.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

// As malloc, for an array that is about to be filled. Huge pages spare most of the page faults,
// which would take longer than the filling.
static inline void *bk_allocate_to_fill(size_t size) {
    char *memory = malloc(size);
#ifdef __linux__
    enum { HUGE_PAGE = 2 << 20 };
    if (memory && size >= 2 * (size_t)HUGE_PAGE) {
        size_t before = -(uintptr_t)memory % HUGE_PAGE;
        madvise(memory + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

#endif
