// The step's bits against the host's vector kernels, and its cost.
#include "checks.h"

#include "base/crc32.h"
#include "cell/step.h"

enum { MOST_PER_MULTIPLY_ADD = 6 };

static union {
    int32_t integer[BK_IMAGE_MAX_UNITS];
    float real[BK_IMAGE_MAX_UNITS];
} units;

static int16_t states[CHECK_BRICKS][BK_IMAGE_MAX_CHANNELS];
static int8_t messages[CHECK_BRICKS][BK_IMAGE_MAX_SENT];

static void report_cost(const char *what, const bk_rule *rule, uint64_t instructions, int updates,
                        uint32_t most) {
    report_figure(what, "instructions an update", instructions / updates * 100, 0);
    report_figure(what, "instructions a weight",
                  instructions * 100 / updates / bk_rule_weights(rule), most);
}

static uint32_t time_step(const bk_image *image, int16_t *state, const int8_t *const *heard) {
    board_mark();
    bk_cell_integer_step(&image->rule, &image->integer, state, heard, units.integer);
    return board_instructions();
}

static void run_assembly(const check_input *input, const bk_image *image, uint32_t expected,
                         const char *what) {
    for (int brick = 0; brick < CHECK_BRICKS; brick++) {
        for (int c = 0; c < image->rule.channels; c++) {
            states[brick][c] = c ? 0 : BK_STATE_ONE;
        }
    }
    uint64_t instructions = 0;
    uint32_t crc = 0;
    for (int step = 0; step < CHECK_STEPS; step++) {
        for (int brick = 0; brick < CHECK_BRICKS; brick++) {
            for (int c = 0; c < image->rule.sent; c++) {
                messages[brick][c] = bk_cell_message(states[brick][c]);
            }
        }
        crc = 0;
        for (int brick = 0; brick < CHECK_BRICKS; brick++) {
            const int8_t *heard[BK_FACES];
            for (int face = 0; face < BK_FACES; face++) {
                int other = input->neighbours[brick][face];
                heard[face] = other < 0 ? NULL : messages[other];
            }
            instructions += time_step(image, states[brick], heard);
            crc = bk_crc32(crc, states[brick], image->rule.channels * sizeof(int16_t));
        }
    }
    report_bits(what, crc);
    require(crc == expected, "the states differ from the vector kernels'");
    report_cost(what, &image->rule, instructions, CHECK_BRICKS * CHECK_STEPS, 0);
}

// Each face hears a brick of the assembly, as it ended.
static void time_six_faces(const bk_image *image, const char *what) {
    uint64_t instructions = 0;
    for (int brick = 0; brick < CHECK_BRICKS; brick++) {
        const int8_t *heard[BK_FACES];
        for (int face = 0; face < BK_FACES; face++) {
            heard[face] = messages[(brick + 1 + face) % CHECK_BRICKS];
        }
        instructions += time_step(image, states[brick], heard);
    }
    report_cost(what, &image->rule, instructions, CHECK_BRICKS, 0);
}

// With every input and activation at its largest, no product is skipped.
static void time_dense(bk_image image, const char *what) {
    static int32_t biases[BK_IMAGE_MAX_UNITS];
    for (int unit = 0; unit < bk_rule_units(&image.rule); unit++) {
        biases[unit] = BK_MAX_INTEGER_BIAS;
    }
    image.integer.biases = biases;
    for (int c = 0; c < image.rule.channels; c++) {
        states[0][c] = BK_STATE_ONE;
        messages[0][c % BK_IMAGE_MAX_SENT] = INT8_MIN;
    }
    const int8_t *same = messages[0];
    uint32_t instructions =
        time_step(&image, states[0], (const int8_t *[]){same, same, same, same, same, same});
    report_bits(what, bk_crc32(0, units.integer, bk_rule_units(&image.rule) * sizeof(int32_t)));
    report_cost(what, &image.rule, instructions, 1, MOST_PER_MULTIPLY_ADD);
}

// The units come before tanhf, whose last bits differ between C libraries.
static void time_float(const bk_image *image) {
    float state[BK_IMAGE_FLOAT_CHANNELS];
    for (int c = 0; c < BK_IMAGE_FLOAT_CHANNELS; c++) {
        state[c] = 1 - 0.07F * (float)c;
    }
    const float *heard[BK_FACES] = {state, state, state, state, state, state};
    board_mark();
    bk_cell_step(&image->rule, image->parameters, state, heard, units.real, state);
    uint32_t instructions = board_instructions();
    report_bits("float rule", bk_crc32(0, units.real, bk_rule_units(&image->rule) * sizeof(float)));
    report_cost("float rule, six faces", &image->rule, instructions, 1, 0);
}

void check_step(const check_input *input, const bk_store *store, int which) {
    bk_image image;
    if (!bk_store_image(store, BK_ITEM_CLASSIFIER, 0, &image)) {
        require(false, "finding the classifier");
    } else if (which == IMAGE_FLOAT) {
        time_float(&image);
    } else if (which == IMAGE_BUILTIN) {
        run_assembly(input, &image, input->images[which].states_crc, "built-in, in an assembly");
        time_six_faces(&image, "built-in, six faces");
        time_dense(image, "built-in, no zeros");
    } else {
        run_assembly(input, &image, input->images[which].states_crc, "odd width, in an assembly");
        time_dense(image, "odd width, no zeros");
    }
}
