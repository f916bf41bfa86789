// The blueprint method: every brick runs cell/blueprint.h. A brick that has not changed, and has
// heard nothing new, would stay as it is, so only the others are woken.
#include "repair/method.h"

#include "nca/assembly.h"
#include "os/fail.h"
#include "repair/drawing.h"
#include "shape/damage.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A new brick takes one step to claim its place, and one to find that its neighbours agree.
enum { ROUND = 2 };
// Bricks are as patient as it takes to make a neighbour this unlikely to go unheard.
static const double unheard_chance = 1e-12;

typedef struct {
    bk_blueprint_message messages[BK_FACES];
    unsigned faces; // that have heard one
} inbox;

typedef struct {
    int32_t index;
    bk_blueprint_brick brick;
} update;

typedef struct {
    bk_assembly assembly;
    bk_blueprint_brick *bricks;
    inbox *inboxes; // only when messages can be lost
    bool *is_awake;
    int32_t *awake;
    update *updates;
    int awake_count;
    int asking;
} crew;

typedef struct {
    bk_method method;
    bk_run_options options;
    uint8_t *bits;
    bk_blueprint blueprint;
    crew crew;
} blueprint_method;

static void free_crew(crew *all) {
    bk_assembly_free(&all->assembly);
    free(all->bricks);
    free(all->inboxes);
    free(all->is_awake);
    free(all->awake);
    free(all->updates);
}

static void wake(crew *all, int32_t brick) {
    if (brick != BK_NO_BRICK && !all->is_awake[brick]) {
        all->is_awake[brick] = true;
        all->awake[all->awake_count++] = brick;
    }
}

static void wake_around(crew *all, int32_t brick) {
    wake(all, brick);
    for (int face = 0; face < BK_FACES; face++) {
        wake(all, all->assembly.neighbours[brick][face]);
    }
}

// A brick goes on asking at a face until it has heard the newcomer there, but no second one fits.
static unsigned open_asks(const crew *all, int brick) {
    unsigned faces = bk_blueprint_asks(&all->bricks[brick]);
    return faces ? faces & bk_empty_faces(all->assembly.neighbours[brick]) : 0;
}

static void carry_over(crew *all, int brick, const crew *old, int32_t earlier) {
    unsigned faces = ~bk_empty_faces(all->assembly.neighbours[brick]) & ((1U << BK_FACES) - 1);
    all->bricks[brick] = old->bricks[earlier];
    all->asking += open_asks(all, brick) != 0;
    if (all->inboxes) {
        all->inboxes[brick] = old->inboxes[earlier];
        all->inboxes[brick].faces &= faces;
    }
    if (old->is_awake[earlier] || faces != all->bricks[brick].faces) {
        wake(all, brick);
    }
}

static bk_status reshape(bk_method *method, const bk_shape *shape, const int32_t *earlier,
                         bk_error *error) {
    blueprint_method *own = (blueprint_method *)method;
    size_t count = shape->count;
    bool loses = own->options.drop > 0;
    crew next = {.bricks = malloc(count * sizeof *next.bricks),
                 .inboxes = loses ? calloc(count, sizeof *next.inboxes) : NULL,
                 .is_awake = calloc(count, sizeof *next.is_awake),
                 .awake = malloc(count * sizeof *next.awake),
                 .updates = malloc(count * sizeof *next.updates)};
    bk_status status =
        next.bricks && (next.inboxes || !loses) && next.is_awake && next.awake && next.updates
            ? bk_assembly_init(&next.assembly, shape, &own->options, error)
            : BK_FAIL_MEMORY(error);
    for (int brick = 0; status == BK_OK && brick < shape->count; brick++) {
        if (earlier[brick] == BK_NO_BRICK) {
            next.bricks[brick] = (bk_blueprint_brick){0};
            wake_around(&next, brick);
        } else {
            carry_over(&next, brick, &own->crew, earlier[brick]);
        }
    }
    free_crew(status == BK_OK ? &own->crew : &next);
    own->crew = status == BK_OK ? next : own->crew;
    method->claims = own->crew.bricks;
    return status;
}

// Returns whether a neighbour has news that did not get through.
static bool listen(const crew *all, int brick, int64_t step,
                   const bk_blueprint_message *heard[BK_FACES]) {
    bool missed = false;
    for (int face = 0; face < BK_FACES; face++) {
        int32_t other = all->assembly.neighbours[brick][face];
        heard[face] = other == BK_NO_BRICK ? NULL : &all->bricks[other].says;
        if (heard[face] && all->inboxes) {
            inbox *box = &all->inboxes[brick];
            if (!bk_assembly_loses(&all->assembly, step, brick, face)) {
                box->messages[face] = *heard[face];
                box->faces |= 1U << face;
            }
            bool has_one = box->faces >> face & 1;
            missed |= !has_one || memcmp(&box->messages[face], heard[face], sizeof **heard) != 0;
            heard[face] = has_one ? &box->messages[face] : NULL;
        }
    }
    return missed;
}

static void step_once(blueprint_method *own) {
    crew *all = &own->crew;
    int64_t step = own->method.steps++;
    int count = all->awake_count;
    update *end = all->updates;
    all->awake_count = 0;
    for (int i = 0; i < count; i++) {
        int32_t brick = all->awake[i];
        const bk_blueprint_message *heard[BK_FACES];
        bool missed = listen(all, brick, step, heard);
        bool fires = bk_assembly_fires(&all->assembly, step, brick);
        *end = (update){brick, all->bricks[brick]};
        end += fires && bk_blueprint_step(&own->blueprint, &end->brick, heard);
        all->is_awake[brick] = false;
        wake(all, missed || !fires ? brick : BK_NO_BRICK);
    }
    for (const update *one = all->updates; one < end; one++) {
        all->asking -= open_asks(all, one->index) != 0;
        all->bricks[one->index] = one->brick;
        all->asking += open_asks(all, one->index) != 0;
        wake_around(all, one->index);
    }
}

static void step(bk_method *method, int steps) {
    blueprint_method *own = (blueprint_method *)method;
    for (; steps > 0 && own->crew.awake_count; steps--) {
        step_once(own);
    }
    method->steps += steps;
}

static void run_rounds(bk_method *method) {
    const crew *all = &((blueprint_method *)method)->crew;
    do {
        step(method, ROUND);
    } while (!all->asking && all->awake_count);
}

static void settle(bk_method *method) {
    blueprint_method *own = (blueprint_method *)method;
    while (own->crew.awake_count) {
        step_once(own);
    }
}

static void read_bricks(const bk_method *method, uint8_t *asks, uint8_t *certainty) {
    const crew *all = &((const blueprint_method *)method)->crew;
    for (int brick = 0; brick < all->assembly.count; brick++) {
        int phase = all->bricks[brick].says.phase;
        asks[brick] = open_asks(all, brick);
        certainty[brick] = phase == BK_BLUEPRINT_SETTLED ? BK_BRICK_SURE
                           : phase == BK_BLUEPRINT_LOST  ? BK_BRICK_LOST
                                                         : BK_BRICK_UNSURE;
    }
}

static void free_method(bk_method *method) {
    blueprint_method *own = (blueprint_method *)method;
    free_crew(&own->crew);
    free(own->bits);
    free(own);
}

bk_status bk_method_blueprint(const bk_shape *target, const bk_run_options *options,
                              bk_method **method, bk_error *error) {
    blueprint_method *own = calloc(1, sizeof *own);
    if (!own) {
        return BK_FAIL_MEMORY(error);
    }
    *method = &own->method;
    own->method = (bk_method){reshape, step, run_rounds, settle, read_bricks, NULL, free_method};
    own->options = *options;
    int32_t size[3];
    BK_TRY(bk_blueprint_draw(target, size, &own->bits, error));
    double patience = options->drop > 0 ? ceil(log(unheard_chance) / log(options->drop)) : 0;
    bk_blueprint_init(&own->blueprint, size, own->bits, (uint32_t)patience);
    return BK_OK;
}
