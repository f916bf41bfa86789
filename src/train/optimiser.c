#include "train/optimiser.h"

#include "base/numbers.h"
#include "base/random.h"
#include "os/fail.h"
#include "train/muon.h"
#include "train/symmetry.h"
#include <math.h>
#include <stdlib.h>

enum { LAYERS = BK_RULE_LAYERS, WARM_UPDATES = 100, SLOWING_UPDATES = 1000 };

#define WEIGHT_DECAY 0.05F

// The first layer's seven matrices lie together, and count as one here.
static bk_matrix layer_of(const bk_rule *rule, int layer) {
    bk_matrix matrix = bk_rule_matrix(rule, BK_SELF + layer);
    if (layer == 0) {
        matrix.inputs += BK_FACES * rule->sent;
        matrix.first_weight = 0;
    }
    return matrix;
}

static int tensor_count(const bk_optimiser *optimiser) {
    return LAYERS + optimiser->extras.count;
}

// The layers' weights, and then the extras. The first weights are
// Glorot-uniform, with zeros for the last layer and the biases. The paper's first layer is a
// 3x3x3 convolution, so its fans count all 27 taps.
static bk_extra tensor_of(const bk_optimiser *optimiser, int index) {
    if (index >= LAYERS) {
        return optimiser->extras.at[index - LAYERS];
    }
    const bk_rule *rule = &optimiser->rule;
    bk_matrix m = layer_of(rule, index);
    bool convolution = index == 0 && !bk_is_robust(optimiser->options);
    double reach =
        sqrt(6.0 / (convolution ? 27 * (rule->channels + m.outputs) : m.inputs + m.outputs));
    return (bk_extra){m.inputs, m.outputs, index == LAYERS - 1 ? 0 : reach,
                      1,        true,      m.first_weight};
}

static void draw_weights(bk_optimiser *optimiser, uint64_t key) {
    bk_random random = bk_random_stream(key, 0);
    for (int index = 0; index < tensor_count(optimiser); index++) {
        bk_extra t = tensor_of(optimiser, index);
        for (size_t i = 0; t.reach && i < (size_t)t.rows * t.columns; i++) {
            optimiser->weights[t.first + i] = (float)bk_random_real(&random, -t.reach, t.reach);
        }
    }
    if (optimiser->ties) {
        bk_symmetry_spread(optimiser->ties, optimiser->count, optimiser->weights);
    }
}

bk_status bk_optimiser_init(bk_optimiser *optimiser, const bk_train_options *options,
                            const bk_rule *rule, const bk_extras *extras, uint64_t key,
                            bk_error *error) {
    size_t count = bk_rule_parameters(rule) + extras->parameters;
    *optimiser = (bk_optimiser){options, *rule, *extras, count, calloc(4 * count, sizeof(float))};
    BK_TRY(bk_kernels_pick(BK_FP32, &optimiser->fp32, error));
    bool allocated = optimiser->weights;
    if (bk_uses(options, BK_PART_SYMMETRY)) {
        optimiser->ties = bk_symmetry_ties(rule);
        allocated = allocated && optimiser->ties;
    }
    for (int index = 0; index < tensor_count(optimiser); index++) {
        bk_extra t = tensor_of(optimiser, index);
        if (t.muon && bk_uses(options, BK_PART_MUON)) {
            optimiser->muon_room[index] = bk_muon_allocate(optimiser->fp32, t.rows, t.columns);
            allocated = allocated && optimiser->muon_room[index];
        }
    }
    if (!allocated) {
        return BK_FAIL_MEMORY(error);
    }
    optimiser->gradient = optimiser->weights + count;
    optimiser->mean = optimiser->gradient + count;
    optimiser->square = optimiser->mean + count;
    draw_weights(optimiser, key);
    return BK_OK;
}

void bk_optimiser_free(bk_optimiser *optimiser) {
    free(optimiser->weights);
    free(optimiser->ties);
    for (int index = 0; index < tensor_count(optimiser); index++) {
        free(optimiser->muon_room[index]);
    }
}

double bk_norm(const float *values, size_t count) {
    enum { ABREAST = 8 }; // separate sums, which the compiler may put in a vector
    double sums[ABREAST] = {0};
    size_t i = 0;
    for (; i + ABREAST <= count; i += ABREAST) {
        for (int j = 0; j < ABREAST; j++) {
            sums[j] += (double)values[i + j] * values[i + j];
        }
    }
    double total = 0;
    for (int j = 0; j < ABREAST; j++) {
        total += sums[j] + (i + j < count ? (double)values[i + j] * values[i + j] : 0);
    }
    return sqrt(total);
}

// The robust rate warms up and then falls slowly. It never looks at the planned number of updates,
// so that a run can be stopped or extended at any point; averaging stands in for a final decay.
static float rate_now(const bk_optimiser *optimiser) {
    double update = (double)optimiser->update;
    double factor = fmin(1, update / WARM_UPDATES) / sqrt(1 + update / SLOWING_UPDATES);
    return (float)(optimiser->options->learning_rate *
                   (bk_is_robust(optimiser->options) ? factor : 1));
}

static float kept_share(const bk_optimiser *optimiser) {
    return 1 - (bk_is_robust(optimiser->options) ? WEIGHT_DECAY * rate_now(optimiser) : 0);
}

static void adam(const bk_optimiser *optimiser, size_t first, size_t count, float pace) {
    bool robust = bk_is_robust(optimiser->options);
    const float beta1 = 0.9F, beta2 = robust ? 0.99F : 0.999F;
    float *restrict weights = optimiser->weights + first;
    float *restrict mean = optimiser->mean + first;
    float *restrict square = optimiser->square + first;
    const float *gradient = optimiser->gradient + first;
    float clip = robust ? 1 : (float)(1 / fmax(1, bk_norm(gradient, count)));
    float rate = pace * rate_now(optimiser) / (float)(1 - pow(beta1, (double)optimiser->update));
    float unbias = (float)(1 / (1 - pow(beta2, (double)optimiser->update)));
    float kept = kept_share(optimiser);
    for (size_t i = 0; i < count; i++) {
        float g = gradient[i] * clip;
        mean[i] = beta1 * mean[i] + (1 - beta1) * g;
        square[i] = beta2 * square[i] + (1 - beta2) * g * g;
        weights[i] = kept * weights[i] - rate * mean[i] / (sqrtf(square[i] * unbias) + 1e-8F);
    }
}

static void muon(const bk_optimiser *optimiser, bk_extra t, bk_word *room) {
    const float momentum = 0.95F;
    size_t count = (size_t)t.rows * t.columns;
    float *restrict weights = optimiser->weights + t.first;
    float *restrict mean = optimiser->mean + t.first;
    float *restrict step = optimiser->gradient + t.first;
    for (size_t i = 0; i < count; i++) {
        mean[i] = momentum * mean[i] + step[i];
        step[i] += momentum * mean[i];
    }
    bk_muon_orthogonalise(optimiser->fp32, step, t.rows, t.columns, room);
    // This makes the steps as large as Adam's are, so that the two share a learning rate.
    float rate =
        (float)t.rate * rate_now(optimiser) * 0.2F * sqrtf((float)bk_max(t.rows, t.columns));
    float kept = kept_share(optimiser);
    for (size_t i = 0; i < count; i++) {
        weights[i] = kept * weights[i] - rate * step[i];
    }
}

static void step_tensor(void *context, int index, int worker) {
    (void)worker;
    const bk_optimiser *optimiser = context;
    bk_extra t = tensor_of(optimiser, index);
    unsigned mode = bk_denormals_flush();
    if (optimiser->muon_room[index]) {
        muon(optimiser, t, optimiser->muon_room[index]);
    } else {
        adam(optimiser, t.first, (size_t)t.rows * t.columns, (float)t.rate);
    }
    if (index < LAYERS) {
        size_t biases = bk_rule_weights(&optimiser->rule);
        adam(optimiser, biases + layer_of(&optimiser->rule, index).first_unit, t.columns, 1);
    }
    bk_denormals_restore(mode);
}

void bk_optimiser_step(bk_optimiser *optimiser, int64_t update, bk_team *team, float *model) {
    optimiser->update = update;
    if (optimiser->ties) {
        bk_symmetry_sum(optimiser->ties, optimiser->count, optimiser->gradient);
    }
    bk_team_run(team, tensor_count(optimiser), step_tensor, optimiser);
    if (optimiser->ties) { // rounding would let tied weights drift apart
        bk_symmetry_spread(optimiser->ties, optimiser->count, optimiser->weights);
    }
    // The mean reaches back over about a tenth of the updates so far.
    const double span = 10;
    float share = bk_uses(optimiser->options, BK_PART_AVERAGING)
                      ? (float)(span / ((double)update + span - 1))
                      : 1;
    for (size_t i = 0; i < optimiser->count; i++) {
        model[i] = (1 - share) * model[i] + share * optimiser->weights[i];
    }
}
