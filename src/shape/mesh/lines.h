// The lines of a mesh file that is text.
#ifndef BK_SHAPE_MESH_LINES_H
#define BK_SHAPE_MESH_LINES_H

#include "os/file.h"

// Steps over a byte-order mark and blanks out comments, then moves each line that is not blank up
// to the one before, without its indent and ended by a newline. That may use
// the byte after the file. `count` receives the number of lines.
bk_status bk_lines_tidy(bk_bytes *file, size_t *count, bk_error *error);

// Of a tidy text.
const char *bk_lines_next(const bk_bytes *file, const char *line);
// Reads a word of digits on this line and steps past it. Anything else gives -1.
int64_t bk_lines_number(const char **at);
// Steps past the words that are left on this line, and counts them.
int64_t bk_lines_count_words(const char **at);

#endif
