#include "brick/program.h"

#include "cell/asks.h"
#include "cell/step.h"

_Static_assert((int)BK_IMAGE_MAX_SENT <= BK_MAX_MESSAGE_BYTES, "a frame holds any message");
_Static_assert(BK_IMAGE_FLOAT_CHANNELS * sizeof(float) == BK_PAPER_BYTES, "and any float state");

// Updates in which every neighbour's first frame all but surely arrives.
enum { BLUEPRINT_PATIENCE = 8 };

void bk_program_init(bk_program *program, const bk_image *image) {
    *program = (bk_program){*image};
    if (image->kind == BK_IMAGE_BLUEPRINT) {
        const int32_t size[3] = {image->sides[0], image->sides[1], image->sides[2]};
        bk_blueprint_init(&program->blueprint, size, image->cells, BLUEPRINT_PATIENCE);
    }
}

size_t bk_program_state_size(const bk_program *program) {
    return program->image.kind == BK_IMAGE_BLUEPRINT ? sizeof(bk_blueprint_brick)
           : program->image.kind == BK_IMAGE_FLOAT   ? BK_PAPER_BYTES
                                                   : program->image.rule.channels * sizeof(int16_t);
}

int bk_program_message_size(const bk_program *program) {
    return program->image.kind == BK_IMAGE_BLUEPRINT ? BK_BLUEPRINT_MESSAGE_BYTES
           : program->image.kind == BK_IMAGE_FLOAT   ? BK_PAPER_BYTES
                                                     : program->image.rule.sent;
}

void bk_program_start(const bk_program *program, bk_state *state) {
    __builtin_memset(state, 0, sizeof *state);
    if (program->image.kind == BK_IMAGE_FLOAT) {
        state->reals[0] = 1;
    } else if (program->image.kind != BK_IMAGE_BLUEPRINT) {
        state->integers[0] = BK_STATE_ONE;
    }
}

void bk_program_message(const bk_program *program, const bk_state *state, bk_message *message) {
    if (program->image.kind == BK_IMAGE_BLUEPRINT) {
        bk_blueprint_encode(&state->blueprint.says, message->blueprint);
    } else if (program->image.kind == BK_IMAGE_FLOAT) {
        __builtin_memcpy(message->reals, state->reals, sizeof state->reals);
    } else {
        for (int c = 0, sent = program->image.rule.sent; c < sent; c++) {
            message->integers[c] = bk_cell_message(state->integers[c]);
        }
    }
}

static void step_blueprint(const bk_blueprint *blueprint, bk_state *state,
                           const bk_message *const heard[BK_FACES]) {
    bk_blueprint_message messages[BK_FACES];
    const bk_blueprint_message *present[BK_FACES] = {0};
    for (int face = 0; face < BK_FACES; face++) {
        if (heard[face]) {
            messages[face] = bk_blueprint_decode(heard[face]->blueprint);
            present[face] = &messages[face];
        }
    }
    bk_blueprint_step(blueprint, &state->blueprint, present);
}

void bk_program_step(const bk_program *program, bk_state *state,
                     const bk_message *const heard[BK_FACES], bk_scratch *scratch) {
    const bk_image *image = &program->image;
    const float *reals[BK_FACES];
    const int8_t *integers[BK_FACES];
    for (int face = 0; face < BK_FACES; face++) {
        reals[face] = heard[face] ? heard[face]->reals : NULL;
        integers[face] = heard[face] ? heard[face]->integers : NULL;
    }
    if (image->kind == BK_IMAGE_BLUEPRINT) {
        step_blueprint(&program->blueprint, state, heard);
    } else if (image->kind == BK_IMAGE_FLOAT) {
        bk_cell_step(&image->rule, image->parameters, state->reals, reals, scratch->reals,
                     state->reals);
    } else {
        bk_cell_integer_step(&image->rule, &image->integer, state->integers, integers,
                             scratch->integers);
    }
}

static int largest_score(const int16_t *scores, int count) {
    int best = 0;
    int any = scores[0];
    for (int label = 1; label < count; label++) {
        best = scores[label] > scores[best] ? label : best;
        any |= scores[label];
    }
    return any ? best : -1;
}

int bk_program_guess(const bk_program *program, const bk_state *state, unsigned empty) {
    const bk_rule *rule = &program->image.rule;
    if (program->image.kind == BK_IMAGE_BLUEPRINT) {
        return (int)bk_blueprint_asks(&state->blueprint);
    }
    if (program->image.kind == BK_IMAGE_FLOAT) {
        return bk_cell_guess(rule, state->reals);
    }
    const int16_t *scores = state->integers + bk_rule_first_class(rule);
    if (program->image.kind == BK_IMAGE_INTEGER) {
        return largest_score(scores, rule->classes);
    }
    float outputs[BK_DAMAGE_LABELS] = {0};
    for (int i = 0; i < rule->classes && i < BK_DAMAGE_LABELS; i++) {
        outputs[i] = scores[i];
    }
    return (int)bk_cell_asks(rule, outputs, empty);
}
