// A batch lies in one block of the GPU's memory. Its first part has a twin in the host's memory,
// so that all that goes one way at one time is a single copy.
#include "nca/cuda/gpu.h"

#include "base/numbers.h"
#include "nca/cuda/driver.h"
#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 256,
    MOST_ROWS = 1 << 26,
    LEAST_PIECE = 512, // brick-steps
    WANTED_BLOCKS =
        768 // for the weights' gradient; not the GPU's own count, which would change sums
};

const char *const bk_device_names[] = {"cpu", "cuda", NULL};

typedef struct {
    char *memory;
    size_t capacity;
    bk_cuda_memory kind;
} room;

struct bk_gpu {
    const bk_cuda_driver *driver;
    bk_gpu_setup setup;
    bk_gpu_batch batch;
    bk_cuda_plan plan;
    room device, host;
    int last_step;
    bool has_states, holds;
    int64_t outputs, piece_size;
};

#define TWIN(gpu, pointer)                                                                         \
    ((__typeof__(pointer))((gpu)->host.memory + ((char *)(pointer) - (gpu)->device.memory)))

// Both copy from `first` up to `end`, which are addresses on the GPU.
static void upload(const bk_gpu *gpu, void *first, const void *end) {
    gpu->driver->copy(first, TWIN(gpu, first), (const char *)end - (char *)first);
}

static void download(const bk_gpu *gpu, void *first, const void *end) {
    gpu->driver->copy(TWIN(gpu, first), first, (const char *)end - (char *)first);
}

bk_status bk_gpu_create(const bk_gpu_setup *setup, bk_gpu **gpu, bk_error *error) {
    if (setup->device != BK_DEVICE_CUDA) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "there is no device %d", setup->device);
    }
    const bk_cuda_driver *driver;
    BK_TRY(bk_cuda_open(&driver, error));
    const bk_rule *rule = &setup->rule;
    int sent = bk_round_up(rule->sent, BK_CUDA_GROUP / 2);
    int row = bk_round_up(rule->channels, BK_CUDA_GROUP);
    int wide = bk_round_up(rule->width, BK_CUDA_GROUP);
    bk_cuda_plan plan = {*rule,
                         setup->bf16,
                         .sent = sent,
                         .row = row,
                         .wide = wide,
                         .inputs = {BK_FACES * sent + row, wide, wide},
                         .columns = {wide, wide, row}};
    if (!driver->fits(&plan)) {
        return BK_FAIL(
            error, BK_ERROR_LIMIT,
            "a rule of %d channels and width %d is too large in %s for this GPU's shared "
            "memory; use a smaller rule, or the cpu device",
            rule->channels, rule->width, setup->bf16 ? "bf16" : "fp32");
    }
    *gpu = malloc(sizeof **gpu);
    if (!*gpu) {
        return BK_FAIL_MEMORY(error);
    }
    **gpu = (bk_gpu){driver, *setup, .plan = plan};
    return BK_OK;
}

void bk_gpu_free(bk_gpu *gpu) {
    if (gpu) {
        gpu->driver->release(gpu->device.memory, gpu->device.kind);
        gpu->driver->release(gpu->host.memory, gpu->host.kind);
        free(gpu);
    }
}

static int64_t brick_steps_of(const bk_gpu_run *run) {
    return (int64_t)run->assembly->count * run->steps;
}

static int pieces_of(const bk_gpu *gpu, const bk_gpu_run *run) {
    return gpu->plan.taped ? (int)((brick_steps_of(run) + gpu->piece_size - 1) / gpu->piece_size)
                           : 0;
}

static int64_t outputs_of(const bk_gpu *gpu, const bk_gpu_run *run) {
    return (int64_t)run->assembly->count * run->scored * gpu->plan.scored_channels;
}

static bk_status measure(bk_gpu *gpu, bk_error *error) {
    bk_cuda_plan *p = &gpu->plan;
    const bk_gpu_run *runs = gpu->batch.runs, *end = runs + gpu->batch.count;
    p->share_count = gpu->batch.shares;
    p->taped = p->share_count > 0;
    p->run_count = gpu->batch.count;
    p->scored_channels = gpu->batch.scored_channels;
    p->piece_count = p->end_step = gpu->last_step = 0;
    gpu->has_states = gpu->holds = false;
    gpu->outputs = 0;
    int64_t rows = 0, brick_steps = 0;
    for (const bk_gpu_run *run = runs; run < end; run++) {
        rows += bk_round_up(run->assembly->count, BK_CUDA_STRIP);
        brick_steps += brick_steps_of(run);
        gpu->outputs += outputs_of(gpu, run);
        gpu->last_step = bk_max(gpu->last_step, run->steps);
        gpu->has_states |= run->states != NULL;
        gpu->holds |= run->assembly->drop && p->rule.holds;
    }
    if (rows > MOST_ROWS || (p->taped && brick_steps > INT32_MAX / 2)) {
        return BK_FAIL(error, BK_ERROR_LIMIT,
                       "a batch on the GPU has at most %d bricks, and in training %d brick-steps",
                       MOST_ROWS, INT32_MAX / 2);
    }
    p->rows = bk_round_up((int)rows, BK_CUDA_MOST_STRIPS * BK_CUDA_STRIP);
    int64_t patches = bk_cuda_patches(p, 0) + bk_cuda_patches(p, 1) + bk_cuda_patches(p, 2);
    gpu->piece_size = (brick_steps / LEAST_PIECE * patches / WANTED_BLOCKS + 1) * LEAST_PIECE;
    for (const bk_gpu_run *run = runs; run < end; run++) {
        p->piece_count += pieces_of(gpu, run);
    }
    return BK_OK;
}

// Hands out a block of memory. Without one, it only counts.
typedef struct {
    char *memory;
    size_t used, twinned;
} layout;

static void *place(layout *in, size_t count, size_t size) {
    size_t at = in->used;
    in->used += (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return in->memory ? in->memory + at : NULL;
}

static layout lay_out(bk_gpu *gpu) {
    bk_cuda_plan *p = &gpu->plan;
    layout in = {gpu->device.memory};
    size_t rows = p->rows, number = p->bf16 ? sizeof(uint16_t) : sizeof(float);
    size_t parameters = bk_rule_parameters(&p->rule), row_bytes = p->row * sizeof(float);
    size_t tape = p->taped, steps = tape * gpu->last_step;
    p->parameters = place(&in, parameters, sizeof(float));
    p->runs = place(&in, p->run_count, sizeof *p->runs);
    p->links = place(&in, rows, sizeof *p->links);
    p->pieces = place(&in, p->piece_count, sizeof *p->pieces);
    p->biases = place(&in, p->run_count, (2 * p->wide + p->row) * sizeof(float));
    p->outputs = place(&in, gpu->outputs, sizeof(float));
    p->output_gradients = place(&in, tape * gpu->outputs, sizeof(float));
    p->scales = place(&in, p->share_count, sizeof(float));
    p->squares = place(&in, p->share_count, BK_CUDA_NORM_PARTS * sizeof(double));
    p->bias_gradients = place(&in, tape * p->run_count, bk_rule_units(&p->rule) * sizeof(float));
    p->gradient = place(&in, tape * parameters, sizeof(float));
    in.twinned = in.used + gpu->has_states * rows * row_bytes;
    p->states = place(&in, rows, row_bytes);
    for (int layer = 0; layer < BK_CUDA_LAYERS; layer++) {
        size_t size = p->columns[layer] * number;
        p->forward[layer] = place(&in, p->inputs[layer], size);
        p->backward[layer] = place(&in, tape * p->inputs[layer], size);
        p->unit_gradients[layer] = place(&in, steps * rows, size);
        if (layer < BK_CUDA_LAYERS - 1) {
            p->activations[layer] = place(&in, steps * rows, size);
        }
    }
    p->messages = place(&in, (tape ? steps + 1 : 2) * rows, p->row * number);
    p->held = gpu->holds ? place(&in, rows * BK_FACES, p->sent * number) : NULL;
    p->input_gradients = place(&in, tape * 2 * rows, p->inputs[0] * number);
    p->state_gradients = place(&in, tape * rows, row_bytes);
    p->piece_gradients = place(&in, p->piece_count, parameters * sizeof(float));
    p->share_gradients = place(&in, p->share_count, parameters * sizeof(float));
    return in;
}

// Allocating is slow, so training takes more than this batch needs if it can.
static bk_status grow(const bk_gpu *gpu, room *own, size_t bytes, bk_cuda_memory kind,
                      bk_error *error) {
    if (bytes <= own->capacity) {
        return BK_OK;
    }
    gpu->driver->release(own->memory, own->kind);
    own->kind = kind;
    for (int spare = gpu->plan.taped; spare >= 0; spare--) {
        own->capacity = bytes + spare * (bytes / 2);
        own->memory = gpu->driver->allocate(own->capacity, kind);
        if (own->memory) {
            return BK_OK;
        }
    }
    own->capacity = 0;
    return BK_FAIL(error, BK_ERROR_LIMIT,
                   "%d steps of %d bricks need %.1f GiB of %s memory, which is more than is free; "
                   "take a smaller batch, smaller shapes or fewer steps",
                   gpu->last_step, gpu->plan.rows, ldexp((double)bytes, -30),
                   kind == BK_CUDA_DEVICE ? "the GPU's" : "the host's");
}

static void list_runs(const bk_gpu *gpu) {
    bk_cuda_run *listed = TWIN(gpu, gpu->plan.runs), next = {0};
    bk_cuda_piece *pieces = TWIN(gpu, gpu->plan.pieces);
    for (int index = 0; index < gpu->batch.count; index++) {
        const bk_gpu_run *run = &gpu->batch.runs[index];
        next.assembly = *run->assembly;
        next.steps = run->steps;
        next.scored = run->scored;
        next.cold = !run->states;
        next.first_piece = next.end_piece;
        for (int64_t i = 0, count = pieces_of(gpu, run), all = brick_steps_of(run); i < count;
             i++) {
            pieces[next.end_piece++] =
                (bk_cuda_piece){index, (int)(all * i / count), (int)(all * (i + 1) / count)};
        }
        listed[index] = next;
        next.first_row += bk_round_up(run->assembly->count, BK_CUDA_STRIP);
        next.first_output += outputs_of(gpu, run);
    }
}

static void write_links(const bk_gpu *gpu, int index) {
    const bk_cuda_run *listed = TWIN(gpu, gpu->plan.runs) + index;
    const bk_assembly *assembly = &listed->assembly;
    int first = listed->first_row;
    int end = index + 1 < gpu->batch.count ? listed[1].first_row : gpu->plan.rows;
    bk_cuda_links *links = TWIN(gpu, gpu->plan.links) + first;
    for (int brick = 0; brick < end - first; brick++) {
        bool works = brick < assembly->count && bk_assembly_works(assembly, brick);
        for (int face = 0; face < BK_FACES; face++) {
            int32_t other = works ? assembly->neighbours[brick][face] : BK_NO_BRICK;
            links[brick].from[face] = other + (other == BK_NO_BRICK ? 0 : first);
        }
        links[brick].from[BK_SELF] = works ? first + brick : BK_NO_BRICK;
        links[brick].run = index;
    }
}

static void write_biases(const bk_gpu *gpu, int index) {
    const bk_cuda_plan *p = &gpu->plan;
    const float *own = gpu->batch.parameters + bk_rule_weights(&p->rule);
    const float *shifts = gpu->batch.runs[index].shifts;
    size_t count = 2 * (size_t)p->wide + p->row;
    float *biases = memset(TWIN(gpu, p->biases) + index * count, 0, count * sizeof *biases);
    for (int which = BK_SELF; which < BK_MATRICES; which++, biases += p->wide) {
        bk_matrix m = bk_rule_matrix(&p->rule, which);
        for (int o = 0, unit = m.first_unit; o < m.outputs; o++, unit++) {
            biases[o + (which == BK_OUT)] = own[unit] + (shifts ? shifts[unit] : 0);
        }
    }
}

static float *twin_states(const bk_gpu *gpu, int index) {
    size_t first = TWIN(gpu, gpu->plan.runs)[index].first_row;
    return TWIN(gpu, gpu->plan.states) + first * gpu->plan.row;
}

static void write_run(void *context, int index, int worker) {
    (void)worker;
    const bk_gpu *gpu = context;
    const bk_gpu_run *run = &gpu->batch.runs[index];
    size_t channels = gpu->plan.rule.channels, row = gpu->plan.row;
    write_links(gpu, index);
    write_biases(gpu, index);
    for (size_t brick = 0; run->states && brick < (size_t)run->assembly->count; brick++) {
        float *state = twin_states(gpu, index) + brick * row;
        memcpy(state, run->states + brick * gpu->setup.stride, channels * sizeof *state);
        memset(state + channels, 0, (row - channels) * sizeof *state);
    }
}

static void read_states(void *context, int index, int worker) {
    (void)worker;
    const bk_gpu *gpu = context;
    const bk_gpu_run *run = &gpu->batch.runs[index];
    for (size_t brick = 0; run->states && brick < (size_t)run->assembly->count; brick++) {
        memcpy(run->states + brick * gpu->setup.stride,
               twin_states(gpu, index) + brick * gpu->plan.row,
               gpu->plan.rule.channels * sizeof(float));
    }
}

static const float *end_of_states(const bk_cuda_plan *p) {
    return p->states + (size_t)p->rows * p->row;
}

bk_status bk_gpu_load(bk_gpu *gpu, const bk_gpu_batch *batch, bk_error *error) {
    const bk_cuda_plan *p = &gpu->plan;
    gpu->batch = *batch;
    BK_TRY(measure(gpu, error));
    layout needed = lay_out(gpu);
    BK_TRY(grow(gpu, &gpu->device, needed.used, BK_CUDA_DEVICE, error));
    BK_TRY(grow(gpu, &gpu->host, needed.twinned, p->taped ? BK_CUDA_PINNED : BK_CUDA_PAGED, error));
    lay_out(gpu);
    memcpy(TWIN(gpu, p->parameters), batch->parameters,
           bk_rule_parameters(&p->rule) * sizeof(float));
    list_runs(gpu);
    bk_team_run(gpu->setup.team, batch->count, write_run, gpu);
    upload(gpu, p->parameters, p->outputs);
    if (gpu->has_states) {
        upload(gpu, p->states, end_of_states(p));
    }
    gpu->driver->start(p);
    return BK_OK;
}

bk_status bk_gpu_advance(bk_gpu *gpu, int step, bk_error *error) {
    bk_cuda_plan *p = &gpu->plan;
    p->first_step = p->end_step;
    p->end_step = bk_min(step, gpu->last_step);
    bool states_due = gpu->has_states && p->end_step == gpu->last_step;
    gpu->driver->forward(p);
    download(gpu, p->outputs, p->output_gradients);
    if (states_due) {
        download(gpu, p->states, end_of_states(p));
    }
    BK_TRY(gpu->driver->wait(error));
    bk_team_run(gpu->setup.team, states_due ? gpu->batch.count : 0, read_states, gpu);
    return BK_OK;
}

float *bk_gpu_outputs(const bk_gpu *gpu, int run) {
    return TWIN(gpu, gpu->plan.outputs) + TWIN(gpu, gpu->plan.runs)[run].first_output;
}

float *bk_gpu_output_gradients(const bk_gpu *gpu, int run) {
    return TWIN(gpu, gpu->plan.output_gradients) + TWIN(gpu, gpu->plan.runs)[run].first_output;
}

bk_status bk_gpu_go_back(bk_gpu *gpu, bk_error *error) {
    const bk_cuda_plan *p = &gpu->plan;
    upload(gpu, p->output_gradients, p->scales);
    gpu->driver->backward(p);
    download(gpu, p->squares, p->gradient);
    return gpu->driver->wait(error);
}

double bk_gpu_share_norm(const bk_gpu *gpu, int share) {
    const double *squares = TWIN(gpu, gpu->plan.squares) + (size_t)share * BK_CUDA_NORM_PARTS;
    double sum = 0;
    for (int part = 0; part < BK_CUDA_NORM_PARTS; part++) {
        sum += squares[part];
    }
    return sqrt(sum);
}

const float *bk_gpu_bias_gradient(const bk_gpu *gpu, int run) {
    return TWIN(gpu, gpu->plan.bias_gradients) + (size_t)run * bk_rule_units(&gpu->plan.rule);
}

bk_status bk_gpu_add_shares(bk_gpu *gpu, const float *scales, float *gradient, bk_error *error) {
    const bk_cuda_plan *p = &gpu->plan;
    memcpy(TWIN(gpu, p->scales), scales, p->share_count * sizeof *scales);
    upload(gpu, p->scales, p->squares);
    gpu->driver->add_shares(p);
    download(gpu, p->gradient, p->states);
    BK_TRY(gpu->driver->wait(error));
    memcpy(gradient, TWIN(gpu, p->gradient), bk_rule_parameters(&p->rule) * sizeof *gradient);
    return BK_OK;
}
