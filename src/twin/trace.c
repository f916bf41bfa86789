// Chosen lines as a value change dump (IEEE 1364), which GTKWave and PulseView open.
#include "twin/twin.h"

#include "os/fail.h"
#include "os/file.h"
#include <math.h>
#include <stdlib.h>

static void add_signal(bk_twin *twin, int sender, int face) {
    bk_line *line = &twin->nodes[sender].lines[face];
    line->probe = line->probe ? line->probe : ++twin->trace.signals;
}

bk_status bk_twin_probe(bk_twin *twin, bk_point place, int face, double seconds, bk_error *error) {
    int brick;
    BK_TRY(bk_twin_locate(twin, place, face, &brick, error));
    for (int at = 0; at < BK_FACES; at++) {
        int other = twin->shape->neighbours[brick][at];
        if (other != BK_NO_BRICK && (face < 0 || face == at)) {
            add_signal(twin, brick, at);
            add_signal(twin, other, bk_face_opposite(at));
        }
    }
    bk_wire_trace *trace = &twin->trace;
    trace->until = fmax(trace->until, seconds * BK_US_PER_SECOND);
    // The gaps between trains leave room for fast clocks.
    double pulses = fmax(trace->until - twin->now, 0) / BK_US_PER_SECOND * BK_PULSES_PER_SECOND *
                    (1 + twin->options.slips) * (1 + 1e-6 * twin->options.drift_ppm);
    double edges = trace->count + 2 * (pulses + BK_MAX_PULSES) * trace->signals + twin->planned;
    if (!(edges <= BK_MAX_TRACE_EDGES)) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "a trace of %d lines for %g s could pass the limit of %d edges; choose "
                       "fewer lines or a shorter time",
                       trace->signals, seconds, BK_MAX_TRACE_EDGES);
    }
    bk_edge *larger = realloc(trace->edges, ((size_t)edges + 1) * sizeof *larger);
    if (!larger) {
        return BK_FAIL_MEMORY(error);
    }
    trace->edges = larger;
    trace->room = (int)edges;
    return BK_OK;
}

void bk_twin_trace_edge(bk_twin *twin, int probe, bool high, double at) {
    bk_wire_trace *trace = &twin->trace;
    if (probe && at <= trace->until && trace->count < trace->room) {
        trace->edges[trace->count] = (bk_edge){at, probe, trace->count, high};
        trace->count++;
    }
}

static int by_time(const void *a, const void *b) {
    const bk_edge *first = a, *second = b;
    return first->at != second->at ? (first->at > second->at ? 1 : -1)
                                   : first->order - second->order;
}

// Names each line after the face that it goes into, and traces the train that is on it now.
static void declare_signals(bk_twin *twin, FILE *file) {
    for (int sender = 0; sender < twin->shape->count; sender++) {
        for (int face = 0; face < BK_FACES; face++) {
            int probe = twin->nodes[sender].lines[face].probe;
            if (probe) {
                bk_point place = bk_twin_place(twin, twin->shape->neighbours[sender][face]);
                fprintf(file, "$var wire 1 w%d into_", probe);
                for (int axis = 0; axis < 3; axis++) {
                    fprintf(file, "%s%d_", place.at[axis] < 0 ? "m" : "", abs(place.at[axis]));
                }
                fprintf(file, "%s $end\n", bk_face_name(bk_face_opposite(face)));
                bk_twin_trace_line(twin, sender, face);
            }
        }
    }
}

bk_status bk_twin_save_vcd(bk_twin *twin, const char *path, bk_error *error) {
    bk_wire_trace *trace = &twin->trace;
    if (!trace->signals) {
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: no probed brick has a line to trace", path);
    }
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    FILE *file = output.stream;
    fputs("$timescale 1 us $end\n$scope module twin $end\n", file);
    declare_signals(twin, file);
    fputs("$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n", file);
    for (int signal = 1; signal <= trace->signals; signal++) {
        fprintf(file, "0w%d\n", signal);
    }
    fputs("$end\n", file);
    qsort(trace->edges, trace->count, sizeof *trace->edges, by_time);
    long long written = 0;
    for (const bk_edge *edge = trace->edges; edge < trace->edges + trace->count; edge++) {
        if (llround(edge->at) > written) {
            fprintf(file, "#%lld\n", written = llround(edge->at));
        }
        fprintf(file, "%dw%d\n", (int)edge->high, edge->signal);
    }
    trace->until = -1;
    return bk_output_close(&output, BK_OK, error);
}
