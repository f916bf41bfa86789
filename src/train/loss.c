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

double bk_loss(const bk_engine *engine, const bk_rollout *rollout, float *gradient) {
    const bk_assembly *assembly = rollout->assembly;
    int classes = engine->rule.classes;
    const float *logits = (const float *)rollout->states + bk_rule_first_class(&engine->rule);
    double mean[BK_MAX_CLASSES];
    memset(mean, 0, classes * sizeof *mean);
    memset(gradient, 0, (size_t)assembly->count * classes * sizeof *gradient);
    double loss = 0;
    for (int brick = 0; brick < assembly->count; brick++) {
        float *chances = gradient + (size_t)brick * classes;
        if (bk_assembly_works(assembly, brick)) {
            loss += softmax(logits + (size_t)brick * engine->row, classes, rollout->label, chances);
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
            chances[c] = (float)(rollout->weight * (chances[c] - (c == rollout->label) - pull));
        }
    }
    return rollout->weight * loss;
}
