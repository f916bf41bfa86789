// Whole data sets: the archive, the stack, and the arrays of labels and classes.
#include "support/fuzz.h"

#include "shape/formats/archive.h"
#include <bricks/load.h>
#include <stdlib.h>
#include <string.h>

static void load(const uint8_t *data, size_t size) {
    bk_dataset *set = NULL;
    bk_error error;
    const char *path = fuzz_file(".npz", data, size);
    fuzz_check_failure(bk_dataset_load(path, NULL, &set, &error), &error, path);
    bk_dataset_free(set);
}

// Checksums stop most changes to a zip, so arrays laid end to end are zipped first.
static void load_arrays(const uint8_t *data, size_t size) {
    bk_archive_member members[] = {{"shapes.npy"}, {"labels.npy"}, {"classes.npy"}};
    int count = 0;
    for (const uint8_t *end = data + size; count < 3 && data < end; count++) {
        const uint8_t *next = memmem(data + 1, (size_t)(end - data - 1), "\x93NUMPY", 6);
        members[count].file = (bk_bytes){(uint8_t *)data, (size_t)((next ? next : end) - data)};
        data += members[count].file.size;
    }
    char *zip;
    FILE *stream = open_memstream(&zip, &size);
    bk_archive_write(members, count, stream, NULL);
    fclose(stream);
    load((uint8_t *)zip, size);
    free(zip);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (size && data[0] == 0x93 ? load_arrays : load)(data, size);
    return 0;
}
