#include <bricks/trace.h>

#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct bk_trace {
    bk_moment now;
    bk_run *run;
    int16_t guesses[]; // [2][bricks]: those of now, and room for the next step's
};

bk_status bk_trace_create(const bk_model *model, const bk_shape *shape,
                          const bk_run_options *options, bk_trace **trace, bk_error *error) {
    bk_run *run;
    BK_TRY(bk_run_create(model, shape, options, &run, error));
    bk_trace *made = malloc(sizeof *made + 2 * (size_t)bk_shape_count(shape) * sizeof(int16_t));
    if (!made) {
        bk_run_free(run);
        return BK_FAIL_MEMORY(error);
    }
    made->now = (bk_moment){model, shape, run, made->guesses};
    made->run = run;
    bk_run_guesses(run, made->guesses);
    *trace = made;
    return BK_OK;
}

void bk_trace_free(bk_trace *trace) {
    if (trace) {
        bk_run_free(trace->run);
        free(trace);
    }
}

void bk_trace_step(bk_trace *trace, int steps) {
    size_t bricks = (size_t)bk_shape_count(trace->now.shape);
    int16_t *next = trace->guesses + bricks;
    for (int i = 0; i < steps; i++) {
        bk_run_step(trace->run, 1);
        bk_run_guesses(trace->run, next);
        trace->now.step++;
        if (memcmp(trace->guesses, next, bricks * sizeof *next) != 0) {
            memcpy(trace->guesses, next, bricks * sizeof *next);
            trace->now.settled_step = trace->now.step;
        }
    }
}

bk_moment bk_trace_now(const bk_trace *trace) {
    return trace->now;
}

bool bk_trace_is_frame(int step, int steps) {
    enum { EARLY = 60, LATE = 59 };
    if (step <= EARLY || step >= steps) {
        return step <= steps;
    }
    double pace = LATE / log((double)steps / EARLY);
    return floor(pace * log((double)step / EARLY)) > floor(pace * log((step - 1.0) / EARLY));
}
