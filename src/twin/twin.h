// What the twin's own files see of it. Times are true microseconds unless they are a bk_time.
#ifndef BK_TWIN_TWIN_H
#define BK_TWIN_TWIN_H

#include "shape/shape.h"
#include "twin/batch.h"
#include "twin/port.h"
#include "twin/queue.h"

#define BK_US_PER_SECOND 1e6

typedef struct {
    double since; // pulses that began earlier have been dealt with, or could not pass
    bool broken;
    int probe; // its signal in the trace, from 1; or 0
} bk_line;

// What a neighbour's frame touches comes first, for the cache's sake.
typedef struct {
    bool powered;
    double booted, rate; // its clock reads (time - booted) * rate
    bk_brick core;
    double power_at, wake_at;
    uint64_t ticket; // of its update, in the batch
    int guess;       // as last seen
    struct {
        double start, end; // the end is when receivers have it, or infinity while none goes out
        uint64_t number;
        bk_wire_link link;
        bk_frame frame;
    } sending;
    bk_line lines[BK_FACES]; // going out
    bk_store store;
    bk_emulated_flash flash;
    void *log;
} bk_node;

typedef struct {
    double at;
    bk_event_kind kind;
    int brick, face;
    int order; // in the caller's list
} bk_planned;

typedef struct {
    double at;
    int32_t signal;
    int32_t order : 31;
    uint32_t high : 1;
} bk_edge;

typedef struct {
    bk_edge *edges;
    int count, room;
    int signals;
    double until;
} bk_wire_trace;

struct bk_twin {
    bk_twin_options options; // without its pointers, and with the level chosen
    bk_shape *shape;
    bk_point origin; // of that shape, in the caller's grid
    bk_node *nodes;
    bk_queue queue;
    bk_batch *batch;
    bk_emulated_flash flash; // as every brick leaves the factory
    bk_planned *plan;
    int planned, done;
    uint64_t noise_key;
    double log_of_clean; // of the chance that a pulse has no mishap
    double now, settled;
    bk_twin_report counts;
    bk_wire_trace trace;
};

static inline bk_time bk_node_clock(const bk_node *node, double at) {
    return (bk_time)(int64_t)((at - node->booted) * node->rate);
}

// Refuses a point at which there never is a brick, or a face at which there never is a neighbour.
bk_status bk_twin_locate(const bk_twin *twin, bk_point point, int face, int *brick,
                         bk_error *error);

// lines.c
void bk_twin_begin_train(bk_twin *twin, int sender, const bk_frame *frame, bk_wire_link link);
// Lets every neighbour hear the train, or as much as has gone out.
void bk_twin_end_train(bk_twin *twin, int sender);
// Lets one neighbour hear what has gone out so far. Call it before anything changes on that line.
void bk_twin_drain_line(bk_twin *twin, int sender, int face);
// Traces what has gone out so far, and lets nobody hear it.
void bk_twin_trace_line(bk_twin *twin, int sender, int face);

// trace.c
void bk_twin_trace_edge(bk_twin *twin, int probe, bool high, double at);

#endif
