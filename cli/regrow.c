#include "commands.h"

#include "os/fail.h"
#include "os/text.h"
#include "repairing.h"
#include <bricks/render.h>

static void print_json(const cli_repair *job, const bk_regrowth *result) {
    json_t *per_class = json_object();
    for (int label = 0; label < bk_dataset_class_count(job->targets); label++) {
        const bk_regrow_score *own = &result->per_class[label];
        if (own->shapes) {
            const char *name = bk_dataset_class_name(job->targets, label);
            json_object_set_new(per_class, name, json_real(own->iou));
        }
    }
    const bk_regrow_score *all = &result->all;
    json_t *scores = json_pack("{sf so sf sf sf sf sf sf sf sf sf}", "iou", all->iou, "per_class",
                               per_class, "missing", all->missing, "extra", all->extra,
                               "missing_bricks", all->missing_bricks, "extra_bricks",
                               all->extra_bricks, "exact", all->exact, "cut_off", all->cut_off,
                               "lost", all->lost, "rounds", all->growths, "steps", all->steps);
    cli_repair_print_json(job, scores, result->seconds);
}

static int count_targets_in_pieces(const bk_dataset *targets) {
    int count = 0;
    for (int i = 0, pieces; i < bk_dataset_count(targets); i++) {
        count +=
            !bk_shape_components(bk_dataset_shape(targets, i), &pieces, NULL, NULL) && pieces > 1;
    }
    return count;
}

static void print_summary(const cli_repair *job, const bk_regrowth *result) {
    const bk_regrow_score *all = &result->all;
    int runs = all->shapes * job->repair.trials;
    cli_repair_describe(job);
    if (runs == 1) {
        printf("IoU %.4f, with %.0f of %d bricks missing and %.0f extra.\n", all->iou,
               all->missing_bricks, bk_shape_count(bk_dataset_shape(job->targets, 0)),
               all->extra_bricks);
    } else {
        printf("IoU %.4f, with %.1f%% of the bricks missing and %.1f%% extra; %.0f of %d runs end "
               "exact.\n",
               all->iou, 100 * all->missing, 100 * all->extra, runs * all->exact, runs);
    }
    if (all->cut_off > 0) {
        printf("%.0f of %d passed %d times the target's size, and were cut off.\n",
               runs * all->cut_off, runs, BK_OVERGROWTH);
    }
    if (all->lost > 0) {
        printf("In %.0f of %d, bricks say that they fit nowhere in the target: look for a stray "
               "brick, a loose piece or a turned shape.\n",
               runs * all->lost, runs);
    }
    int broken = all->missing > 0 ? count_targets_in_pieces(job->targets) : 0;
    if (broken) {
        printf("%d target%s in several pieces, and bricks regrow only those that they are in.\n",
               broken, broken == 1 ? " is" : "s are");
    }
    int classes = bk_dataset_class_count(job->targets);
    printf("%s", classes > 1 ? "\n  shapes     IoU  missing   extra  class\n" : "");
    for (int label = 0; classes > 1 && label < classes; label++) {
        const bk_regrow_score *own = &result->per_class[label];
        if (own->shapes) {
            printf("  %6d  %6.4f  %7.4f  %6.4f  %s\n", own->shapes, own->iou, own->missing,
                   own->extra, bk_dataset_class_name(job->targets, label));
        }
    }
    printf("\n%.0f round%s of growth and %.0f steps%s; %.2f s\n", all->growths,
           all->growths > 0.5 && all->growths < 1.5 ? "" : "s", all->steps,
           runs == 1 ? "" : " on average", result->seconds);
}

static bk_status regrow(cli_repair *job, const cli_call *call, bk_regrowth *result,
                        bk_error *error) {
    BK_TRY(cli_repair_begin(job, call, error));
    BK_TRY(bk_regrow(job->model, job->targets, &job->repair, result, error));
    if (job->out) {
        BK_TRY(bk_outcomes_save(&result->outcomes, job->targets, job->out, error));
    }
    return job->picture ? bk_render_growth(bk_dataset_shape(job->targets, 0),
                                           result->outcomes.views, job->width, job->picture, error)
                        : BK_OK;
}

int cli_regrow(int argc, char **argv) {
    cli_repair job;
    cli_repair_init(&job, bk_regrow_defaults());
    const cli_usage usage = {
        .name = "regrow",
        .arguments = "[DATA]",
        .most = 1,
        .about = "Starts from a few bricks of each target, adds one wherever a brick asks for it,\n"
                 "and scores what stands when none does. DATA is one shape or a set. Without it,\n"
                 "the targets are the model's own. --class and --index choose among them.",
        .example = "bricks regrow --class chair --index 0 --picture chair.gif",
        .options = job.options,
    };
    cli_call call = cli_parse(argc, argv, &usage);
    const char *picture = job.picture;
    if (picture && !bk_text_ends_with(picture, ".gif") && !bk_text_ends_with(picture, ".png")) {
        cli_misuse(&call, "--picture takes a name that ends in .gif or .png, not '%s'", picture);
    }
    bk_error error;
    bk_regrowth result = {0};
    bk_status status = regrow(&job, &call, &result, &error);
    if (status == BK_OK) {
        (call.json ? print_json : print_summary)(&job, &result);
    }
    bk_regrowth_free(&result);
    cli_repair_end(&job);
    return cli_finish(&call, status, &error);
}
