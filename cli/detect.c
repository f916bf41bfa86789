#include "commands.h"

#include "base/face.h"
#include "os/fail.h"
#include "os/text.h"
#include "repairing.h"
#include <bricks/render.h>

enum { MOST_PRINTED = 20 };
static const char *const face_names[BK_FACES] = {"-x", "+x", "-y", "+y", "-z", "+z"};

// Only a single run of a single target has one answer to list.
static bool is_one_run(const cli_repair *job) {
    return bk_dataset_count(job->targets) == 1 && job->repair.trials == 1;
}

// In the target's grid.
static bk_point place_of(const bk_repair_view *now, int brick) {
    bk_point place = bk_shape_points(now->shape)[brick];
    for (int axis = 0; axis < 3; axis++) {
        place.at[axis] -= now->offset[axis];
    }
    return place;
}

static json_t *list_asks(const bk_repair_view *now) {
    json_t *asks = json_array();
    for (int brick = 0; brick < bk_shape_count(now->shape); brick++) {
        bk_point place = place_of(now, brick);
        for (int face = 0; face < BK_FACES; face++) {
            if (now->asks[brick] >> face & 1) {
                json_array_append_new(asks,
                                      json_pack("{s[iii] ss}", "brick", place.at[0], place.at[1],
                                                place.at[2], "face", face_names[face]));
            }
        }
    }
    return asks;
}

static void print_asks(const bk_repair_view *now) {
    int printed = 0;
    for (int brick = 0; brick < bk_shape_count(now->shape) && printed < MOST_PRINTED; brick++) {
        if (now->asks[brick]) {
            bk_point place = place_of(now, brick);
            printf("%s  the brick at %d,%d,%d misses a neighbour at", printed++ ? "" : "\n",
                   place.at[0], place.at[1], place.at[2]);
            for (int face = 0; face < BK_FACES; face++) {
                if (now->asks[brick] >> face & 1) {
                    printf(" %s", face_names[face]);
                }
            }
            putchar('\n');
        }
    }
    if (now->asking > printed) {
        printf("  and %d more, which --json lists\n", now->asking - printed);
    }
}

static void print_json(const cli_repair *job, const bk_detection *result) {
    json_t *per_class = json_object();
    for (int label = 0; label < bk_dataset_class_count(job->targets); label++) {
        if (result->per_class[label].scored > 0) {
            json_object_set_new(per_class, bk_dataset_class_name(job->targets, label),
                                json_real(result->per_class[label].f1));
        }
    }
    const bk_detect_score *all = &result->all;
    json_t *scores =
        json_pack("{sf sf sf sf sf sf so sf sf sf sf}", "f1", all->f1, "f1_all", all->f1_all,
                  "brick_accuracy", all->brick_accuracy, "always_intact_accuracy",
                  all->always_intact_accuracy, "precision", all->precision, "recall", all->recall,
                  "per_class", per_class, "scored", all->scored, "quiet", all->quiet, "lost",
                  all->lost, "steps", all->steps);
    if (is_one_run(job)) {
        json_object_set_new(scores, "asks", list_asks(result->outcomes.views));
    }
    cli_repair_print_json(job, scores, result->seconds);
}

static void print_scores(const bk_detect_score *all) {
    if (all->scored > 0) {
        printf("F1 %.4f over damaged faces (precision %.4f, recall %.4f).\n"
               "%.2f%% of bricks have every output right; always saying \"intact\" gets %.2f%%.\n",
               all->f1, all->precision, all->recall, 100 * all->brick_accuracy,
               100 * all->always_intact_accuracy);
    }
    if (all->scored < 1) {
        printf("%.1f%% of bricks are in pieces that fit in several places or none; counting "
               "those, F1 is %.4f.\n",
               100 * (1 - all->scored), all->f1_all);
    }
}

static void print_summary(const cli_repair *job, const bk_detection *result) {
    const bk_detect_score *all = &result->all;
    cli_repair_describe(job);
    if (job->intact) {
        printf("No brick reports damage in %.1f%% of runs.\n", 100 * all->quiet);
    } else {
        print_scores(all);
    }
    if (all->lost > 0) {
        printf(
            "In %.1f%% of runs, bricks say that they fit nowhere in the target: look for a stray "
            "brick, or a turned shape.\n",
            100 * all->lost);
    }
    int classes = bk_dataset_class_count(job->targets);
    printf("%s", classes > 1 ? "\n  shapes      F1  bricks right   quiet  class\n" : "");
    for (int label = 0; classes > 1 && label < classes; label++) {
        const bk_detect_score *own = &result->per_class[label];
        const char *name = bk_dataset_class_name(job->targets, label);
        if (own->scored > 0) {
            printf("  %6d  %6.4f  %12.4f  %6.4f  %s\n", own->shapes, own->f1, own->brick_accuracy,
                   own->quiet, name);
        } else if (own->shapes) {
            printf("  %6d  %6s  %12s  %6.4f  %s\n", own->shapes, "-", "-", own->quiet, name);
        }
    }
    if (is_one_run(job)) {
        print_asks(result->outcomes.views);
    }
    bool settles = !job->model && job->repair.steps == BK_USUAL_STEPS;
    printf("\n%s %.0f%s; %.2f s\n", settles ? "Settled by step" : "At step", all->steps,
           settles && !is_one_run(job) ? " on average" : "", result->seconds);
}

static bk_status detect(cli_repair *job, const cli_call *call, bk_detection *result,
                        bk_error *error) {
    BK_TRY(cli_repair_begin(job, call, error));
    BK_TRY(bk_detect(job->model, job->targets, &job->repair, result, error));
    BK_TRY(job->out ? bk_outcomes_save(&result->outcomes, job->targets, job->out, error) : BK_OK);
    if (!job->picture) {
        return BK_OK;
    }
    const bk_repair_view *first = result->outcomes.views;
    char caption[BK_CAPTION_ROOM];
    snprintf(caption, sizeof caption, "step %lld: %d of %d bricks report damage",
             (long long)first->step, first->asking, bk_shape_count(first->shape));
    return bk_render_damage(bk_dataset_shape(job->targets, 0), first, caption, job->width,
                            job->picture, error);
}

int cli_detect(int argc, char **argv) {
    cli_repair job;
    cli_repair_init(&job, bk_detect_defaults());
    const cli_option options[] = {
        {.group = job.options},
        {"steps", "N", "steps before the bricks are read (60; a blueprint's, until they settle)",
         .integer = &job.repair.steps, .high = BK_MAX_STEPS},
        {0},
    };
    const cli_usage usage = {
        .name = "detect",
        .arguments = "[DATA]",
        .most = 1,
        .about = "Cuts lesions in target shapes, and scores how well the bricks point at their\n"
                 "missing neighbours. DATA is one shape or a set. Without it, the targets are the\n"
                 "model's own. --class and --index choose among them.",
        .example =
            "bricks detect chair.vox --method blueprint --damaged broken.vox --picture d.png",
        .options = options,
    };
    cli_call call = cli_parse(argc, argv, &usage);
    if (job.picture && !bk_text_ends_with(job.picture, ".png")) {
        cli_misuse(&call, "--picture takes a name that ends in .png, not '%s'", job.picture);
    }
    bk_error error;
    bk_detection result = {0};
    bk_status status = detect(&job, &call, &result, &error);
    if (status == BK_OK) {
        (call.json ? print_json : print_summary)(&job, &result);
    }
    bk_detection_free(&result);
    cli_repair_end(&job);
    return cli_finish(&call, status, &error);
}
