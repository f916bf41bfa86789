// What the libFuzzer targets share.
#ifndef BK_FUZZ_SUPPORT_FUZZ_H
#define BK_FUZZ_SUPPORT_FUZZ_H

#include <bricks/error.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The path of a temporary file that now holds these bytes. A target uses one `ending`, such as
// ".vox", throughout.
const char *fuzz_file(const char *ending, const uint8_t *data, size_t size);

// Aborts if a failure's message does not name the file.
void fuzz_check_failure(bk_status status, const bk_error *error, const char *path);

// Loads the bytes as a shape file, and aborts if a brick lies outside its grid.
int fuzz_shape_file(const char *ending, const uint8_t *data, size_t size);

#endif
