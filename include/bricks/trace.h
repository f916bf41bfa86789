// A trace is a run with an onlooker, who keeps every brick's guess and notes when one last changed.
#ifndef BRICKS_TRACE_H
#define BRICKS_TRACE_H

#include <bricks/run.h>

typedef struct bk_trace bk_trace;

// Where a trace stands. The pointers last as long as the trace, and `guesses` follows it.
typedef struct {
    const bk_model *model;
    const bk_shape *shape;
    const bk_run *run;
    const int16_t *guesses;
    int step;
    int settled_step; // no brick has changed its guess after this step
} bk_moment;

// The model and the shape must outlive the trace. `options` may be NULL.
bk_status bk_trace_create(const bk_model *model, const bk_shape *shape,
                          const bk_run_options *options, bk_trace **trace, bk_error *error);
void bk_trace_free(bk_trace *trace);

void bk_trace_step(bk_trace *trace, int steps);
bk_moment bk_trace_now(const bk_trace *trace);

// Whether a step is one of those worth showing in a run of `steps`: each of the first 60, and then
// at most 60 more, ever further apart, up to the last.
bool bk_trace_is_frame(int step, int steps);

#endif
