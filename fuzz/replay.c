// What `replay` reads: a run log if the bytes begin with a bracket, and else a wiring survey.
#include "support/fuzz.h"

#include "fleet/run_log.h"
#include "fleet/survey.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(".txt", data, size);
    bk_error error;
    if (size && data[0] == '[') {
        bk_run_log log;
        fuzz_check_failure(bk_run_log_load(path, &log, &error), &error, path);
        bk_run_log_free(&log);
    } else {
        bk_survey survey;
        fuzz_check_failure(bk_survey_load(path, &survey, &error), &error, path);
        free(survey.rows);
    }
    return 0;
}
