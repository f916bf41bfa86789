// Every call that can fail returns a status and fills a bk_error, which may be NULL.
#ifndef BRICKS_ERROR_H
#define BRICKS_ERROR_H

typedef enum {
    BK_OK = 0,
    BK_ERROR_ARGUMENT, // the caller passed a value that the function does not take
    BK_ERROR_INPUT,    // a file is malformed, or does not go with another
    BK_ERROR_IO,       // the system refused to read or write
    BK_ERROR_LIMIT,    // past a stated limit
    BK_ERROR_MEMORY,
    BK_ERROR_NUMERIC, // training met a value that is not finite
} bk_status;

typedef struct {
    bk_status status;
    char message[1024]; // one line that names the file, if there is one, and the cause
} bk_error;

#endif
