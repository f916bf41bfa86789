#include "report/contest.h"
#include "report/study.h"

#include "os/fail.h"
#include "os/file.h"
#include <string.h>

static bk_status write_index(bk_study *study);

static const struct {
    const char *name, *page, *title, *about;
    bk_status (*write)(bk_study *study);
    bk_status (*compare)(bk_contest *contest);
} experiments[] = {
    {"accuracy", "accuracy.html", "Accuracy by step and class",
     "How soon the bricks agree, and on what. It follows the paper's Fig. 3A.", bk_study_accuracy},
    {"faults", "faults.html", "Silent bricks and lost messages",
     "What is left of the accuracy when parts fail. It follows the paper's Fig. 3B to D.",
     bk_study_faults},
    {"altered", "altered.html", "Altered shapes",
     "Whether a shape is still known after a change. It follows the paper's Fig. 2E to H.",
     bk_study_altered},
    {"channels", "channels.html", "Hidden channels over time",
     "The patterns that the bricks lay down to find where they are. It follows the paper's Fig. 4.",
     bk_study_channels},
    {"all", "index.html", "Experiments",
     "The paper's simulated results, repeated. Each page links to its data as CSV.", write_index},
    {"damage", "damage.html", "Finding damage",
     "Whether bricks can point at their missing neighbours. It follows the paper's Fig. 5A and B.",
     .compare = bk_contest_damage},
    {"recovery", "recovery.html", "Regrowing a shape",
     "What a few bricks can rebuild. It follows the paper's Table 1 and Fig. 5C.",
     .compare = bk_contest_recovery},
};

static bk_status write_index(bk_study *study) {
    for (int i = 0; i < BK_EXPERIMENT_ALL; i++) {
        bk_page_markup(&study->page, "<h2><a href='%s'>%s</a></h2>\n", experiments[i].page,
                       experiments[i].title);
        bk_page_text(&study->page, "p", "%s", experiments[i].about);
    }
    return BK_OK;
}

bk_experiment_options bk_experiment_defaults(void) {
    bk_experiment_options options = {.generated = 20, .eval = bk_eval_defaults()};
    options.eval.trials = 5;
    return options;
}

const char *bk_experiment_name(bk_experiment experiment) {
    return experiments[experiment].name;
}

const char *bk_experiment_page(bk_experiment experiment) {
    return experiments[experiment].page;
}

static bk_status open_page(bk_page *page, int which, const char *folder, bk_error *error) {
    BK_TRY(bk_page_open(page, folder, experiments[which].page, experiments[which].title, error));
    bk_page_text(page, "p", "%s", experiments[which].about);
    return BK_OK;
}

static bk_status hold_contest(int which, const bk_experiment_options *options, const char *folder,
                              bk_error *error) {
    bk_contest contest;
    BK_TRY(bk_contest_open(&contest, options, error));
    BK_TRY(bk_folder_make(folder, error));
    BK_TRY(open_page(&contest.page, which, folder, error));
    bk_contest_describe(&contest);
    return bk_page_close(&contest.page, experiments[which].compare(&contest));
}

static bk_status write_page(bk_study *study, int which, const char *folder) {
    BK_TRY(open_page(&study->page, which, folder, study->error));
    bk_study_describe(study);
    return bk_page_close(&study->page, experiments[which].write(study));
}

bk_status bk_experiment_run(bk_experiment experiment, const bk_experiment_options *options,
                            const char *folder, bk_error *error) {
    int steps = options->eval.steps;
    if ((unsigned)experiment > BK_EXPERIMENT_RECOVERY ||
        (experiments[experiment].write && !options->models[0])) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT, "an experiment needs a known name and a model");
    }
    if (steps < 1 || steps > BK_MAX_EXPERIMENT_STEPS) {
        return BK_FAIL(error, BK_ERROR_LIMIT, "an experiment runs for 1 to %d steps, not %d",
                       BK_MAX_EXPERIMENT_STEPS, steps);
    }
    if (experiments[experiment].compare) {
        return hold_contest(experiment, options, folder, error);
    }
    bk_study study;
    bk_status status = bk_study_open(&study, options, error);
    status = status ? status : bk_folder_make(folder, error);
    int first = experiment == BK_EXPERIMENT_ALL ? 0 : (int)experiment;
    for (int which = first; which <= (int)experiment && status == BK_OK; which++) {
        status = write_page(&study, which, folder);
    }
    bk_study_close(&study);
    return status;
}
