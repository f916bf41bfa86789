#include "model/model.h"

#include "os/fail.h"
#include <string.h>

static void copy_parameters(const bk_model *from, bk_model *to) {
    const bk_rule *rule = &from->rule;
    if (from->parameters) {
        memcpy(to->parameters, from->parameters, bk_rule_parameters(rule) * sizeof(float));
        return;
    }
    size_t unit_bytes = bk_rule_units(rule) * sizeof(int32_t);
    memcpy(to->integer.weights, from->integer.weights, bk_rule_weights(rule));
    memcpy(to->integer.biases, from->integer.biases, unit_bytes);
    memcpy(to->integer.multipliers, from->integer.multipliers, unit_bytes);
}

static bk_status copy_codebook(const bk_model *from, bk_model *to, bk_error *error) {
    const bk_codebook *book = &from->codebook;
    size_t code_bytes = book->size * sizeof(float);
    BK_TRY(bk_model_set_targets(to, book->targets, book->size, error));
    memcpy(to->codebook.codes, book->codes, bk_dataset_count(book->targets) * code_bytes);
    memcpy(to->codebook.shifts, book->shifts, bk_rule_units(&from->rule) * code_bytes);
    return BK_OK;
}

bk_status bk_model_copy(const bk_model *model, bk_model **copy, bk_error *error) {
    bk_model *made;
    BK_TRY(bk_model_create_like(model, !model->parameters, &made, error));
    copy_parameters(model, made);
    bk_status status = model->codebook.targets ? copy_codebook(model, made, error) : BK_OK;
    if (status != BK_OK) {
        bk_model_free(made);
        return status;
    }
    *copy = made;
    return BK_OK;
}
