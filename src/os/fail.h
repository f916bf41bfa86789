// Filling in a bk_error.
#ifndef BK_OS_FAIL_H
#define BK_OS_FAIL_H

#include <bricks/error.h>

// Control characters and broken UTF-8 become '?', since messages quote files and reach terminals.
__attribute__((format(printf, 3, 4))) void bk_error_set(bk_error *error, bk_status status,
                                                        const char *format, ...);

// Puts "name: " before the message of a failed status, and returns the status.
bk_status bk_error_in(bk_error *error, bk_status status, const char *name);

// Macros, so that the static analyser sees which status comes back.
#define BK_FAIL(error, status, ...) (bk_error_set(error, status, __VA_ARGS__), (status))
#define BK_FAIL_MEMORY(error) BK_FAIL(error, BK_ERROR_MEMORY, "out of memory")

// Returns early on failure. Only for functions that hold nothing to release.
#define BK_TRY(call)                                                                               \
    do {                                                                                           \
        bk_status tried = (call);                                                                  \
        if (tried != BK_OK) {                                                                      \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#endif
