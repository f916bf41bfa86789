// The parts of `bricks bench`.
#ifndef BK_CLI_BENCH_BENCH_H
#define BK_CLI_BENCH_BENCH_H

#include "../cli.h"
#include <bricks/dataset.h>
#include <sys/resource.h>

// Of this process and its children. Other jobs disturb this less than they do the clock.
static inline double bench_processor_seconds(void) {
    double seconds = 0;
    for (int children = 0; children < 2; children++) {
        struct rusage used;
        getrusage(children ? RUSAGE_CHILDREN : RUSAGE_SELF, &used);
        seconds += (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                   1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
    }
    return seconds;
}

// Times training and running on `data` as shares of the machine's peak, each for `seconds`.
bk_status bench_rates(const cli_call *call, const bk_dataset *data, double seconds, json_t *report,
                      bk_error *error);

// One feature at one size. Its files are in the working folder, and the names of those that it
// writes begin with "out".
typedef struct {
    int size;
    const char *input;
    int threads;
    bool processor_time; // in place of the clock's
} bench_case;

typedef bk_status bench_job(const bench_case *job, bk_error *error);

// The same work in three ways, each from the input file to the result. Any way may be NULL.
typedef struct {
    const char *name;
    const char *unit; // of its sizes
    int small, large;
    bench_job *make;     // writes the input
    const char *input;   // the input's name after its size
    const char *command; // the words INPUT and SIZE stand for those of the case
    bench_job *call;     // the C API
    const char *python;  // a statement, which may use `path`, `size` and `threads`
    bench_job *feed;     // runs beside the command
} bench_feature;

// Ends with {0}.
extern const bench_feature bench_features[];

// Each gives the best time in `seconds` of trying.
bk_status bench_time_command(const bench_feature *feature, const bench_case *job, double seconds,
                             double *best, bk_error *error);
bk_status bench_time_call(const bench_feature *feature, const bench_case *job, double seconds,
                          double *best, bk_error *error);
bk_status bench_time_python(const char *python, const char *statement, const bench_case *job,
                            double seconds, double *best, bk_error *error);

// Inputs.
bench_job bench_make_ball, bench_make_mesh, bench_make_set, bench_make_folder, bench_make_model,
    bench_make_targets, bench_make_log, bench_make_post;

// Calls.
bench_job bench_load_shape, bench_load_set, bench_load_model, bench_fit, bench_generate,
    bench_classify, bench_eval, bench_train_classifier, bench_train_repairer, bench_detect_learned,
    bench_detect_blueprint, bench_regrow_learned, bench_regrow_blueprint, bench_draw_still,
    bench_draw_film, bench_twin, bench_replay, bench_collect, bench_feed_collector;

#endif
