// Setting a twin up: its bricks, their flash and the schedule.
#include "twin/twin.h"

#include "base/numbers.h"
#include "flash/pack.h"
#include "model/model.h"
#include "nca/assembly.h"
#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLOCK_STREAM = 100, NOISE_STREAM }; // clear of the assembly's

const char *const bk_link_names[] = {"fast", "paper", NULL};
const char *const bk_level_names[] = {"auto", "pulse", "frame", NULL};
const char *const bk_twin_mode_names[] = {"classify", "damage", "blueprint", NULL};

bk_twin_options bk_twin_defaults(void) {
    return (bk_twin_options){.jitter_us = 2, .latency_us = 12};
}

// Whether jitter, latency and drift together can carry a width over to the next symbol.
static bool blurs_widths(const bk_twin_options *options) {
    double drift = 1e-6 * options->drift_ppm;
    double blur_us = 2 * options->jitter_us + options->latency_us;
    return blur_us * (1 + drift) + 2 * drift * BK_LONG_US >= BK_LONG_US - BK_LONG_FROM_US - 1;
}

static bk_status check_options(const bk_twin_options *options, bk_error *error) {
    const struct {
        const char *name;
        double value, most;
    } ranges[] = {
        {"link", options->link, BK_LINK_PAPER},
        {"level", options->level, BK_LEVEL_FRAME},
        {"mode", options->mode, BK_TWIN_BLUEPRINT},
        {"bit errors", options->bit_errors, BK_MAX_PULSE_MISHAPS},
        {"slips", options->slips, BK_MAX_PULSE_MISHAPS},
        {"drift", options->drift_ppm, BK_MAX_DRIFT_PPM},
        {"stagger", options->stagger, BK_MAX_TWIN_SECONDS},
        {"jitter", options->jitter_us, BK_MAX_EDGE_US},
        {"latency", options->latency_us, BK_MAX_EDGE_US},
        {"compute time", options->compute_us, BK_MAX_COMPUTE_US},
        {"log size", (double)options->log_bytes, BK_MAX_TWIN_LOG_BYTES},
        {"event count", options->event_count, BK_MAX_SCHEDULE_BYTES},
    };
    for (int i = 0; i < BK_LENGTH(ranges); i++) {
        if (!(ranges[i].value >= 0 && ranges[i].value <= ranges[i].most)) {
            return BK_FAIL(error, BK_ERROR_ARGUMENT, "the twin's %s must be from 0 to %.10g",
                           ranges[i].name, ranges[i].most);
        }
    }
    if (options->mode != BK_TWIN_CLASSIFY && options->link != BK_LINK_FAST) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the damage modes run on the fast link only");
    }
    if (options->level == BK_LEVEL_FRAME && blurs_widths(options)) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "this much jitter, latency and drift spoils pulses, which frame level would "
                       "not show; use pulse level");
    }
    return bk_run_options_check(&(bk_run_options){.faults = options->faults}, error);
}

static bk_status put(bk_store *store, bk_item item, const void *data, size_t size,
                     bk_error *error) {
    bk_store_result result = bk_store_put(store, item, data, size);
    return result == BK_STORE_OK ? BK_OK
                                 : BK_FAIL(error, BK_ERROR_INPUT, "a brick's flash refuses it: %s",
                                           bk_store_explain(result));
}

static bk_status put_image(bk_store *store, bk_item item, bk_bytes image, bk_error *error) {
    bk_status status = put(store, item, image.data, image.size, error);
    free(image.data);
    return status;
}

static bk_status put_model(bk_store *store, const bk_model *model, bk_task task, bk_link link,
                           bk_error *error) {
    BK_TRY(bk_model_expect(model, task, error));
    if (link == BK_LINK_PAPER &&
        (!model->parameters || model->rule.channels > BK_IMAGE_FLOAT_CHANNELS)) {
        return BK_FAIL(
            error, BK_ERROR_INPUT,
            "%s: the paper's link needs a float model of at most %d channels (1 + hidden "
            "+ classes), such as the authors' weights; this is %s model of %d",
            model->source, BK_IMAGE_FLOAT_CHANNELS, model->parameters ? "a float" : "an integer",
            model->rule.channels);
    }
    if (link == BK_LINK_FAST && model->rule.leak == 0) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "%s: its states have no bound and so no integer form, which the fast link "
                       "needs; %s",
                       model->source,
                       task == BK_TASK_REPAIR ? "train it with --recipe robust"
                                              : "use the paper's link");
    }
    bk_bytes image;
    bk_item item;
    BK_TRY((link == BK_LINK_FAST ? bk_pack_rounded : bk_pack_model)(model, &image, &item, error));
    return put_image(store, item, image, error);
}

static bk_status fill_flash(bk_store *store, const bk_model *classifier,
                            const bk_twin_options *options, bk_error *error) {
    static const struct {
        uint32_t mode;
        bk_item item;
        const char *needs;
    } modes[] = {{0, BK_ITEM_CLASSIFIER, "a classifier"},
                 {BK_MODE_DAMAGE, BK_ITEM_REPAIR, "a repair model that has the target"},
                 {BK_MODE_DAMAGE | BK_MODE_BLUEPRINT, BK_ITEM_BLUEPRINT, "a blueprint"}};
    if (classifier) {
        BK_TRY(put_model(store, classifier, BK_TASK_CLASSIFY, options->link, error));
    }
    if (options->repair) {
        BK_TRY(put_model(store, options->repair, BK_TASK_REPAIR, BK_LINK_FAST, error));
    }
    if (options->blueprint) {
        bk_bytes image;
        BK_TRY(bk_pack_blueprint(options->blueprint, &image, error));
        BK_TRY(put_image(store, BK_ITEM_BLUEPRINT, image, error));
    }
    int target = options->mode == BK_TWIN_DAMAGE ? options->target : 0;
    if (!bk_store_image(store, modes[options->mode].item, target, &(bk_image){0})) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "the %s mode needs %s",
                       bk_twin_mode_names[options->mode], modes[options->mode].needs);
    }
    bk_settings settings = {.mode = modes[options->mode].mode,
                            .damage_class = target,
                            .run_ms = options->idle ? 0 : BK_ENDLESS_MS};
    return put(store, BK_ITEM_SETTINGS, &settings, sizeof settings, error);
}

// The shape, with every place where a brick is added.
static bk_status make_shape(bk_twin *twin, const bk_shape *shape, const bk_twin_options *options,
                            bk_error *error) {
    size_t count = shape->count;
    bk_point *points = malloc((count + options->event_count) * sizeof *points);
    if (!points) {
        return BK_FAIL_MEMORY(error);
    }
    memcpy(points, shape->points, count * sizeof *points);
    memcpy(twin->origin.at, shape->box.low, sizeof twin->origin.at);
    for (int i = 0; i < options->event_count; i++) {
        if (options->events[i].kind == BK_EVENT_ADD) {
            bk_point added = points[count++] = options->events[i].brick;
            for (int axis = 0; axis < 3; axis++) {
                twin->origin.at[axis] = bk_min(twin->origin.at[axis], added.at[axis]);
            }
        }
    }
    bk_status status = bk_shape_from_points(points, count, &twin->shape, error);
    free(points);
    if (status == BK_OK && twin->shape->count > BK_MAX_TWIN_BRICKS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "the shape has %d bricks; a twin takes up to %d",
                       twin->shape->count, BK_MAX_TWIN_BRICKS);
    }
    return status;
}

bk_status bk_twin_locate(const bk_twin *twin, bk_point point, int face, int *brick,
                         bk_error *error) {
    bk_point own;
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        int64_t at = (int64_t)point.at[axis] - twin->origin.at[axis];
        inside &= at >= 0 && at < twin->shape->grid[axis];
        own.at[axis] = (int32_t)at;
    }
    *brick = inside ? bk_shape_find(twin->shape, own) : BK_NO_BRICK;
    if (*brick == BK_NO_BRICK) {
        bk_point first = bk_twin_place(twin, 0);
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "there is no brick at %d,%d,%d; the first is at %d,%d,%d", point.at[0],
                       point.at[1], point.at[2], first.at[0], first.at[1], first.at[2]);
    }
    if (face < -1 || face >= BK_FACES) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "there is no face %d", face);
    }
    if (face >= 0 && twin->shape->neighbours[*brick][face] == BK_NO_BRICK) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the brick at %d,%d,%d has no neighbour on its %s face", point.at[0],
                       point.at[1], point.at[2], bk_face_name(face));
    }
    return BK_OK;
}

static int by_time(const void *a, const void *b) {
    const bk_planned *first = a, *second = b;
    return first->at != second->at ? (first->at > second->at ? 1 : -1)
                                   : first->order - second->order;
}

static bk_status make_plan(bk_twin *twin, const bk_twin_options *options, bk_error *error) {
    twin->plan = calloc(options->event_count + 1, sizeof *twin->plan);
    if (!twin->plan) {
        return BK_FAIL_MEMORY(error);
    }
    for (int i = 0; i < options->event_count; i++) {
        const bk_event *event = &options->events[i];
        bool on_line = event->kind >= BK_EVENT_CUT;
        if (!(event->seconds >= 0) || event->kind > BK_EVENT_MEND || (on_line && event->face < 0)) {
            return BK_FAIL(error, BK_ERROR_ARGUMENT, "event %d has a wrong time, kind or face",
                           i + 1);
        }
        bk_planned *step = &twin->plan[twin->planned++];
        *step = (bk_planned){event->seconds * BK_US_PER_SECOND, event->kind, 0, event->face, i};
        char name[80];
        snprintf(name, sizeof name, "the schedule's '%s' at %g s", bk_event_names[event->kind],
                 event->seconds);
        BK_TRY(bk_error_in(
            error,
            bk_twin_locate(twin, event->brick, on_line ? event->face : -1, &step->brick, error),
            name));
    }
    qsort(twin->plan, twin->planned, sizeof *twin->plan, by_time);
    return BK_OK;
}

static bk_status make_node(bk_twin *twin, int brick, const bk_store *factory, bool failed,
                           bk_error *error) {
    const bk_twin_options *options = &twin->options;
    bk_node *node = &twin->nodes[brick];
    bk_random random = bk_random_stream(bk_random_key(options->seed, CLOCK_STREAM), brick);
    node->rate = 1 + 1e-6 * options->drift_ppm * bk_random_real(&random, -1, 1);
    node->power_at = BK_US_PER_SECOND * options->stagger * bk_random_real(&random, 0, 1);
    node->booted = -1;
    node->sending.end = INFINITY;
    node->flash.base = &twin->flash;
    node->store = *factory;
    node->store.flash = bk_emulated_flash_port(&node->flash);
    node->log = options->log_bytes ? malloc(options->log_bytes) : NULL;
    if (options->log_bytes && !node->log) {
        return BK_FAIL_MEMORY(error);
    }
    bk_settings settings = bk_store_settings(factory);
    settings.mode |= BK_MODE_FAILED;
    return failed ? put(&node->store, BK_ITEM_SETTINGS, &settings, sizeof settings, error) : BK_OK;
}

// Going backwards, each brick's first event has the last word on whether it is there at the start.
static void plan_power(bk_twin *twin) {
    for (int brick = 0; brick < twin->shape->count; brick++) {
        twin->nodes[brick].wake_at = twin->nodes[brick].power_at;
    }
    for (int i = twin->planned - 1; i >= 0; i--) {
        bk_node *node = &twin->nodes[twin->plan[i].brick];
        if (twin->plan[i].kind == BK_EVENT_ADD || twin->plan[i].kind == BK_EVENT_REMOVE) {
            node->power_at = twin->plan[i].kind == BK_EVENT_ADD ? INFINITY : node->wake_at;
        }
    }
    for (int brick = 0; brick < twin->shape->count; brick++) {
        bk_queue_move(&twin->queue, brick, twin->nodes[brick].power_at);
    }
}

static bk_status set_up(bk_twin *twin, const bk_model *classifier, const bk_shape *shape,
                        const bk_twin_options *options, bk_error *error) {
    BK_TRY(check_options(options, error));
    BK_TRY(make_shape(twin, shape, options, error));
    BK_TRY(make_plan(twin, options, error));
    int count = twin->shape->count;
    twin->options = *options;
    if (options->level == BK_LEVEL_AUTO) {
        bool by_pulse = count <= BK_PULSE_LEVEL_BRICKS || blurs_widths(options);
        twin->options.level = by_pulse ? BK_LEVEL_PULSE : BK_LEVEL_FRAME;
    }
    twin->noise_key = bk_random_key(options->seed, NOISE_STREAM);
    twin->log_of_clean = log1p(-options->bit_errors - options->slips);
    bk_store factory;
    bk_store_open(&factory, bk_emulated_flash_port(&twin->flash));
    BK_TRY(fill_flash(&factory, classifier, options, error));
    BK_TRY(bk_batch_create(&twin->batch, error));
    BK_TRY(bk_queue_init(&twin->queue, count, error));
    twin->nodes = calloc(count, sizeof *twin->nodes);
    if (!twin->nodes) {
        return BK_FAIL_MEMORY(error);
    }
    // The same bricks fail as in a plain run with this seed.
    bk_assembly assembly;
    bk_status status = bk_assembly_init(
        &assembly, twin->shape, &(bk_run_options){options->seed, .faults = options->faults}, error);
    for (int brick = 0; brick < count && status == BK_OK; brick++) {
        status = make_node(twin, brick, &factory, !bk_assembly_works(&assembly, brick), error);
    }
    bk_assembly_free(&assembly);
    return status;
}

bk_status bk_twin_create(const bk_model *classifier, const bk_shape *shape,
                         const bk_twin_options *options, bk_twin **twin, bk_error *error) {
    bk_twin *made = calloc(1, sizeof *made);
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    bk_twin_options defaults = bk_twin_defaults();
    bk_status status = set_up(made, classifier, shape, options ? options : &defaults, error);
    if (status != BK_OK) {
        bk_twin_free(made);
        return status;
    }
    plan_power(made);
    bk_twin_advance(made, 0);
    *twin = made;
    return BK_OK;
}

void bk_twin_free(bk_twin *twin) {
    if (!twin) {
        return;
    }
    for (int brick = 0; twin->nodes && brick < twin->shape->count; brick++) {
        bk_emulated_flash_release(&twin->nodes[brick].flash);
        free(twin->nodes[brick].log);
    }
    bk_emulated_flash_release(&twin->flash);
    bk_queue_free(&twin->queue);
    bk_batch_free(twin->batch);
    bk_shape_free(twin->shape);
    free(twin->nodes);
    free(twin->plan);
    free(twin->trace.edges);
    free(twin);
}
