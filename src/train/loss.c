#include "train/loss.h"

#include <math.h>
#include <string.h>

// Returns the cross-entropy.
static float softmax(const float *logits, int classes, int label, float *chances) {
    float largest = logits[0];
    for (int c = 1; c < classes; c++) {
        largest = logits[c] > largest ? logits[c] : largest;
    }
    float total = 0;
    for (int c = 0; c < classes; c++) {
        total += chances[c] = expf(logits[c] - largest);
    }
    for (int c = 0; c < classes; c++) {
        chances[c] /= total;
    }
    return logf(total) + (largest - logits[label]);
}

static int label_of(const bk_rollout *rollout, int brick) {
    return rollout->labels ? rollout->labels[brick] : rollout->label;
}

static double label_loss(const bk_rule *rule, const bk_rollout *rollout, const float *values,
                         size_t stride, float *gradient) {
    const bk_assembly *assembly = rollout->assembly;
    int classes = rule->classes;
    double mean[BK_MAX_CLASSES];
    memset(mean, 0, classes * sizeof *mean);
    memset(gradient, 0, (size_t)assembly->count * classes * sizeof *gradient);
    double loss = 0;
    for (int brick = 0; brick < assembly->count; brick++) {
        float *chances = gradient + (size_t)brick * classes;
        if (bk_assembly_works(assembly, brick)) {
            loss += softmax(values + brick * stride, classes, label_of(rollout, brick), chances);
        }
        for (int c = 0; c < classes; c++) {
            mean[c] += chances[c];
        }
    }
    for (int c = 0; c < classes; c++) {
        mean[c] /= assembly->working;
        loss += rollout->agreement * assembly->working * mean[c] * (1 - mean[c]);
    }
    for (int brick = 0; brick < assembly->count; brick++) {
        float *chances = gradient + (size_t)brick * classes;
        double overlap = 0;
        for (int c = 0; c < classes; c++) {
            overlap += chances[c] * mean[c];
        }
        for (int c = 0; c < classes && bk_assembly_works(assembly, brick); c++) {
            double pull = 2 * rollout->agreement * chances[c] * (mean[c] - overlap);
            chances[c] =
                (float)(rollout->weight * (chances[c] - (c == label_of(rollout, brick)) - pull));
        }
    }
    return rollout->weight * loss;
}

static double sign_loss(const bk_rule *rule, const bk_rollout *rollout, const float *values,
                        size_t stride, float *gradient) {
    size_t channels = rule->channels;
    float weight = (float)rollout->weight;
    float sums[BK_MAX_CHANNELS]; // by channel, so that the compiler may put them in vectors
    memset(sums, 0, channels * sizeof *sums);
    for (size_t brick = 0; brick < (size_t)rollout->assembly->count; brick++) {
        const float *state = values + brick * stride;
        const float *signs = rollout->signs + brick * channels;
        float *restrict slopes = gradient + brick * channels;
        for (size_t c = 0; c < channels; c++) {
            float gap = BK_MARGIN - copysignf(1, signs[c]) * state[c];
            float shortfall = 0.5F * (gap + fabsf(gap));
            sums[c] += fabsf(signs[c]) * shortfall * shortfall;
            slopes[c] = -2 * weight * signs[c] * shortfall;
        }
    }
    double loss = 0;
    for (size_t c = 0; c < channels; c++) {
        loss += sums[c];
    }
    return rollout->weight * loss;
}

double bk_loss(const bk_rule *rule, const bk_rollout *rollout, const float *values, size_t stride,
               float *gradient) {
    return (rollout->signs ? sign_loss : label_loss)(rule, rollout, values, stride, gradient);
}
