// An open shape file, which holds one shape or a stack of them.
#ifndef BK_SHAPE_SOURCE_H
#define BK_SHAPE_SOURCE_H

#include "shape/formats/archive.h"
#include "shape/formats/formats.h"
#include "shape/formats/stack.h"

typedef struct {
    const char *path;
    const bk_load_options *options;
    const bk_format *format;
    int count;
    bk_archive archive; // for NumPy files, with `stack`
    bk_stack stack;
    int fitted_from; // the longest side of the last shape, if it was fitted unasked; else 0
} bk_source;

// Errors from these name the path. Close the source even after a failure.
bk_status bk_source_open(const char *path, const bk_load_options *options, bk_source *source,
                         bk_error *error);
// The shape stands up and is fitted, as the options ask.
bk_status bk_source_shape(bk_source *source, int index, bk_shape **shape, bk_error *error);
// Tells the user if the last shape was fitted unasked.
void bk_source_note_fit(const bk_source *source);
void bk_source_close(bk_source *source);

__attribute__((format(printf, 2, 3))) void bk_load_note(const bk_load_options *options,
                                                        const char *format, ...);

#endif
