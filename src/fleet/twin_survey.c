// A twin's survey in the authors' format.
#include "fleet/survey.h"
#include "os/fail.h"
#include "os/file.h"
#include "twin/port.h"
#include <stdlib.h>

bk_status bk_twin_save_survey(bk_twin *twin, const char *path, bk_error *error) {
    int bricks = bk_shape_count(bk_twin_shape(twin));
    bk_survey_row *rows = calloc(bricks, sizeof *rows);
    if (!rows) {
        return BK_FAIL_MEMORY(error);
    }
    int count = 0;
    for (int brick = 0; brick < bricks; brick++) {
        bk_time now;
        const bk_brick *core = bk_twin_core(twin, brick, &now);
        for (int face = 0; core && face < BK_FACES; face++) {
            rows[count].id = (int64_t)core->id;
            rows[count].heard[face] = (int64_t)core->neighbours[face];
        }
        count += core != NULL;
    }
    double seconds = bk_twin_describe(twin).seconds;
    bk_output output;
    bk_status status = count
                           ? bk_output_open(path, &output, error)
                           : BK_FAIL(error, BK_ERROR_INPUT, "%s: no brick is left to survey", path);
    if (status == BK_OK) {
        bk_survey_write_round(output.stream, (bk_survey_round){0, count, seconds, seconds}, rows,
                              count);
        status = bk_output_close(&output, status, error);
    }
    free(rows);
    return status;
}
