#include "repairing.h"

#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include "repair/align.h"
#include "run_options.h"
#include <bricks/render.h>
#include <stdlib.h>
#include <string.h>

enum { LEARNED, BLUEPRINT, NOT_GIVEN = -1 };
static const char *const methods[] = {"learned", "blueprint", NULL};
// In the order of bk_damage_kind.
static const char *const lesions[] = {"any", "sphere", "cube", NULL};

void cli_repair_init(cli_repair *job, bk_repair_options defaults) {
    bk_repair_options *repair = &job->repair;
    bool grows = defaults.damage.kind == BK_DAMAGE_SEED;
    *job = (cli_repair){
        .repair = defaults,
        .lesion = NOT_GIVEN,
        .index = CLI_EVERY_TARGET,
        .keep = NOT_GIVEN,
        .options =
            {
                {"method", "NAME", "learned, or blueprint, which needs no training (learned)",
                 .integer = &job->method, .choices = methods},
                {"model", "MODEL", "a repair model (the built-in one)", .text = &job->model_path},
                {"keep", "P",
                 grows ? "start from a seed of this share of the bricks (0.15)"
                       : "leave only a seed of this share of the bricks",
                 .real = &job->keep, .high = 1},
                {"lesion", "KIND",
                 grows ? "start from a lesion: sphere, cube or any" : "sphere, cube or any (any)",
                 .integer = &job->lesion, .choices = lesions},
                {"radius", "N", "of the lesion (1 to 3, at random)",
                 .integer = &repair->damage.radius, .low = 1, .high = BK_MAX_SIDE},
                {"at", "X,Y,Z", "the lesion's centre in the target's grid (a random brick)",
                 .text = &job->centre_text},
                {"damaged", "SHAPE", "start from your own damaged copy of the one target",
                 .text = &job->damaged_path},
                {"intact", NULL, "do no damage; the bricks should stay quiet",
                 .flag = &job->intact},
                {"trials", "N",
                 grows ? "runs of each target, where chance plays a part (1)"
                       : "runs of each target, where chance plays a part (10)",
                 .integer = &repair->trials, .low = 1, .high = BK_MAX_TRIALS},
                {"fire-rate", "P", "the chance that a brick updates in a step (1)",
                 .real = &repair->run.fire_rate, .low = BK_LEAST_FIRE_RATE, .high = 1},
                {"drop", "P", "the chance that a message is lost (0)", .real = &repair->run.drop,
                 .high = BK_MOST_DROP},
                {"out", "OUT.npz", "save each target, and what stood at the end of its first run",
                 .text = &job->out},
                {"picture", grows ? "OUT" : "OUT.png",
                 grows ? "a .gif of the first target's regrowth, or a .png of its end"
                       : "the damaged faces of the first target, found and missed",
                 .text = &job->picture},
                {"width", "N",
                 grows ? "of the picture, in pixels (1200; 640 for a .gif)"
                       : "of the picture, in pixels (1200)",
                 .integer = &job->width, .low = BK_MIN_PICTURE_WIDTH, .high = BK_MAX_PICTURE_WIDTH},
                {"index", "N", "take only this target of the set, from 0", .integer = &job->index,
                 .high = BK_MAX_SHAPES - 1},
                {.group = job->input.data_options},
            },
    };
    cli_input_init(&job->input);
    job->input.load.split = BK_SPLIT_TEST;
    for (cli_option *option = job->input.data_options; option->name || option->group; option++) {
        if (option->text == &job->input.load.class_name) {
            option->help = "take only this class, or give it to shapes without labels";
        }
    }
}

static void read_centre(cli_repair *job, const cli_call *call) {
    const char *at = job->centre_text;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        long value = strtol(at, &end, 10);
        const char *next = end + strspn(end, ", ");
        if (end == at || value < -BK_MAX_SIDE || value > BK_MAX_SIDE || (axis == 2 && *next)) {
            cli_misuse(call, "--at takes three whole numbers, such as 7,7,3, not '%s'",
                       job->centre_text);
        }
        job->centre.at[axis] = (int32_t)value;
        at = next;
    }
    job->repair.damage.centre = &job->centre;
}

static void choose_damage(cli_repair *job, const cli_call *call) {
    bk_damage *damage = &job->repair.damage;
    bool cuts = job->lesion != NOT_GIVEN || damage->radius || job->centre_text;
    if (cuts + (job->keep >= 0) + (job->damaged_path != NULL) + job->intact > 1) {
        cli_misuse(call, "give only one of a lesion, --keep, --damaged and --intact");
    }
    if (job->centre_text) {
        read_centre(job, call);
    }
    if (cuts) {
        damage->kind = job->lesion == NOT_GIVEN ? BK_DAMAGE_LESION : job->lesion;
    } else if (job->keep >= 0) {
        *damage = (bk_damage){BK_DAMAGE_SEED, .keep = job->keep};
    } else if (job->damaged_path || job->intact) {
        damage->kind = job->intact ? BK_DAMAGE_NONE : BK_DAMAGE_GIVEN;
    }
    bool is_fixed = damage->kind > BK_DAMAGE_CUBE ||
                    (damage->kind != BK_DAMAGE_LESION && damage->radius && damage->centre);
    if (is_fixed && job->repair.run.fire_rate == 1 && job->repair.run.drop == 0) {
        job->repair.trials = 1;
    }
}

static bk_status load_targets(cli_repair *job, const cli_call *call, bk_error *error) {
    if (job->method == LEARNED || !call->count) {
        BK_TRY(cli_load_repair_model(job->model_path, &job->owner, error));
        job->model = job->method == LEARNED ? job->owner : NULL;
    }
    const char *path = call->count ? call->arguments[0] : NULL;
    BK_TRY(cli_targets_load(&job->set, call, job->input, path, job->owner, job->index, error));
    job->targets = job->set.data;
    return BK_OK;
}

// Fitting would mend a damaged shape, or scale it unlike its target, so voxels stay as they are.
static bk_status load_damaged(cli_repair *job, bk_error *error) {
    if (bk_dataset_count(job->targets) != 1) {
        return BK_FAIL(
            error, BK_ERROR_INPUT, "%s: has %d targets; say with --index which one %s is a copy of",
            bk_dataset_source(job->targets), bk_dataset_count(job->targets), job->damaged_path);
    }
    cli_input plain = job->input;
    plain.load.fit = BK_FIT_AUTOMATIC;
    BK_TRY(cli_load_shape(&plain, job->damaged_path, 0, &job->damaged, error));
    job->repair.damage.shape = job->damaged;
    int shared, count = bk_shape_count(job->damaged);
    BK_TRY(bk_shape_align(job->damaged, bk_dataset_shape(job->targets, 0), (int32_t[3]){0}, &shared,
                          error));
    if (shared < count) {
        cli_note("%s: at best, the target has no place for %d of its %d bricks; look for strays, "
                 "or another scale or heading",
                 job->damaged_path, count - shared, count);
    }
    return BK_OK;
}

bk_status cli_repair_begin(cli_repair *job, const cli_call *call, bk_error *error) {
    if (job->method == BLUEPRINT && job->model_path && call->count) {
        cli_misuse(call, "the blueprint method takes no --model, unless for its targets");
    }
    if (job->out && !bk_text_ends_with(job->out, ".npz")) {
        cli_misuse(call, "--out takes a name that ends in .npz, not '%s'", job->out);
    }
    if (job->width && !job->picture) {
        cli_misuse(call, "--width needs --picture");
    }
    choose_damage(job, call);
    job->repair.run.seed = call->seed;
    job->repair.run.threads = call->threads;
    BK_TRY(load_targets(job, call, error));
    BK_TRY(job->damaged_path ? load_damaged(job, error) : BK_OK);
    job->repair.outcomes = job->out || job->picture || bk_dataset_count(job->targets) == 1;
    BK_TRY(job->out ? bk_file_check_writable(job->out, error) : BK_OK);
    return job->picture ? bk_file_check_writable(job->picture, error) : BK_OK;
}

void cli_repair_end(cli_repair *job) {
    bk_shape_free(job->damaged);
    cli_targets_free(&job->set);
    bk_model_free(job->owner);
}

void cli_repair_describe(const cli_repair *job) {
    static const char *const damages[] = {
        "with a lesion", "with a sphere cut out", "with a cube cut out", "from a seed",
        "intact",        "as you damaged it"};
    int count = bk_dataset_count(job->targets);
    printf("The %s method on %d target%s%s, %s", methods[job->method], count, count == 1 ? "" : "s",
           job->set.loaded   ? ""
           : job->model_path ? " of the model"
                             : " of the built-in gallery",
           damages[job->repair.damage.kind]);
    if (job->repair.damage.kind == BK_DAMAGE_SEED) {
        printf(" of %g%%", 100 * job->repair.damage.keep);
    }
    printf(job->repair.trials > 1 ? ", in %d trials.\n" : ".\n", job->repair.trials);
}

void cli_repair_print_json(const cli_repair *job, json_t *scores, double seconds) {
    json_object_update_new(scores, json_pack("{ss si si sf}", "method", methods[job->method],
                                             "shapes", bk_dataset_count(job->targets), "trials",
                                             job->repair.trials, "seconds", seconds));
    cli_print_json(scores);
}
