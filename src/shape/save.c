// Writing shapes and data sets.
#include <bricks/load.h>

#include "os/fail.h"
#include "os/text.h"
#include "shape/formats/formats.h"

bk_status bk_shape_save(const bk_shape *shape, const char *path, bk_error *error) {
    const bk_format *format;
    bk_output output;
    BK_TRY(bk_error_in(error, bk_format_find(path, true, &format, error), path));
    BK_TRY(bk_output_open(path, &output, error));
    bk_status status = bk_error_in(error, format->write(shape, output.stream, error), path);
    return bk_output_close(&output, status, error);
}

bk_status bk_outcomes_save(const bk_outcomes *outcomes, const bk_dataset *targets, const char *path,
                           bk_error *error) {
    if (!bk_text_ends_with(path, ".npz")) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: a data set is saved as an .npz file", path);
    }
    if (outcomes && outcomes->count != bk_dataset_count(targets)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "%s: needs an outcome for each target", path);
    }
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    bk_status status = bk_npz_write_dataset(targets, outcomes, output.stream, error);
    return bk_output_close(&output, bk_error_in(error, status, path), error);
}

bk_status bk_dataset_save(const bk_dataset *data, const char *path, bk_error *error) {
    return bk_outcomes_save(NULL, data, path, error);
}
