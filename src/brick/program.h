// What a brick computes: a float rule, an integer rule or the blueprint rule, behind one face.
#ifndef BK_BRICK_PROGRAM_H
#define BK_BRICK_PROGRAM_H

#include "brick/image.h"
#include "cell/blueprint.h"
#include "wire/frame.h"

typedef struct {
    bk_image image; // its kind is 0 when there is nothing to run
    bk_blueprint blueprint;
} bk_program;

typedef union {
    int16_t integers[BK_IMAGE_MAX_CHANNELS];
    float reals[BK_IMAGE_FLOAT_CHANNELS];
    bk_blueprint_brick blueprint;
} bk_state;

// As it goes over the wire.
typedef union {
    int8_t integers[BK_MAX_MESSAGE_BYTES];
    float reals[BK_IMAGE_FLOAT_CHANNELS];
    uint8_t blueprint[BK_BLUEPRINT_MESSAGE_BYTES];
} bk_message;

// Needed only during an update, so the bricks of a twin share one.
typedef union {
    int32_t integers[BK_IMAGE_MAX_UNITS];
    float reals[BK_IMAGE_MAX_UNITS];
} bk_scratch;

// What one step of an integer state stands for in the float rule.
static inline float bk_integer_state_step(const bk_rule *rule) {
    return rule->gain / rule->leak / BK_STATE_ONE;
}

void bk_program_init(bk_program *program, const bk_image *image);

size_t bk_program_state_size(const bk_program *program);
int bk_program_message_size(const bk_program *program);

void bk_program_start(const bk_program *program, bk_state *state);
void bk_program_message(const bk_program *program, const bk_state *state, bk_message *message);
void bk_program_step(const bk_program *program, bk_state *state,
                     const bk_message *const heard[BK_FACES], bk_scratch *scratch);
// A class or -1, or a bit for each face that lacks a brick. `empty` has one for each that is
// silent.
int bk_program_guess(const bk_program *program, const bk_state *state, unsigned empty);

#endif
