#include "commands.h"

#include "base/numbers.h"
#include "input.h"
#include "os/fail.h"
#include "record.h"
#include "run_options.h"
#include "watch.h"

enum { HEADINGS = 4, MOST_RUNNERS_UP = 4 };

// The guesses at the end of one run, or of several together.
typedef struct {
    int votes[BK_MAX_CLASSES];
    int working;
    int settled_step;
} poll;

typedef struct {
    cli_call call;
    cli_input input;
    cli_run run;
    cli_record record;
    bool quiet;
    bk_model *model;
    bk_shape *shape;
    bk_palette *palette;
    poll headings[HEADINGS], all;
} job;

static void count_votes(const bk_moment *end, poll *result) {
    for (int brick = 0, bricks = bk_shape_count(end->shape); brick < bricks; brick++) {
        int guess = end->guesses[brick];
        result->working += guess != BK_GUESS_SILENT;
        if (guess >= 0) {
            result->votes[guess]++;
        }
    }
    result->settled_step = bk_max(result->settled_step, end->settled_step);
}

// BK_GUESS_NONE if there are no votes.
static int winner(const poll *result) {
    int best = 0;
    for (int label = 1; label < BK_MAX_CLASSES; label++) {
        best = result->votes[label] > result->votes[best] ? label : best;
    }
    return result->votes[best] > 0 ? best : BK_GUESS_NONE;
}

static double share(const poll *result, int label) {
    return label < 0 ? 0 : (double)result->votes[label] / result->working;
}

static bk_status watch_and_record(job *work, bk_trace *trace, bk_error *error) {
    bool silent = work->quiet || work->call.json;
    cli_watch watch = {work->run.eval.steps, silent ? NULL : work->palette, cli_record_step,
                       &work->record};
    bk_moment now = bk_trace_now(trace);
    bk_status status = cli_record_begin(&work->record, &now, work->palette, watch.steps, error);
    status = status ? status : cli_watch_run(&watch, trace, error);
    now = bk_trace_now(trace);
    return cli_record_end(&work->record, &now, status, error);
}

// Only the shape as it was given is shown and recorded.
static bk_status run_heading(job *work, const bk_shape *shape, int heading, bk_error *error) {
    bk_trace *trace;
    BK_TRY(bk_trace_create(work->model, shape, &work->run.eval.run, &trace, error));
    bk_status status = heading ? cli_watch_run(&(cli_watch){work->run.eval.steps}, trace, error)
                               : watch_and_record(work, trace, error);
    bk_moment end = bk_trace_now(trace);
    count_votes(&end, &work->headings[heading]);
    count_votes(&end, &work->all);
    bk_trace_free(trace);
    return status;
}

static bk_status classify(job *work, bk_error *error) {
    BK_TRY(cli_run_begin(&work->run, &work->call, &work->model, error));
    BK_TRY(cli_load_shape(&work->input, work->call.arguments[0],
                          bk_model_describe(work->model).shape_side, &work->shape, error));
    BK_TRY(bk_palette_for_model(work->model, &work->palette, error));
    BK_TRY(run_heading(work, work->shape, 0, error));
    for (int heading = 1; work->run.eval.turn && heading < HEADINGS; heading++) {
        bk_shape *turned;
        BK_TRY(bk_shape_turn(work->shape, heading, false, &turned, error));
        bk_status status = run_heading(work, turned, heading, error);
        bk_shape_free(turned);
        BK_TRY(status);
    }
    return BK_OK;
}

static json_t *poll_as_json(const job *work, const poll *result) {
    json_t *votes = json_object();
    for (int label = 0; label < BK_MAX_CLASSES; label++) {
        if (result->votes[label] > 0) {
            json_object_set_new(votes, bk_model_class_name(work->model, label),
                                json_integer(result->votes[label]));
        }
    }
    int best = winner(result);
    return json_pack("{ss? sf si so}", "class",
                     best < 0 ? NULL : bk_model_class_name(work->model, best), "agreement",
                     share(result, best), "settled_step", result->settled_step, "votes", votes);
}

static void print_json(const job *work) {
    json_t *object = poll_as_json(work, &work->all);
    json_object_update_new(object,
                           json_pack("{si si si}", "bricks", bk_shape_count(work->shape), "working",
                                     work->headings[0].working, "steps", work->run.eval.steps));
    if (work->run.eval.turn) {
        json_t *headings = json_array();
        for (int heading = 0; heading < HEADINGS; heading++) {
            json_t *own = poll_as_json(work, &work->headings[heading]);
            json_object_set_new(own, "degrees", json_integer(90 * heading));
            json_array_append_new(headings, own);
        }
        json_object_set_new(object, "headings", headings);
    }
    cli_print_json(object);
}

static void print_poll(const job *work, poll result) {
    int best = winner(&result);
    if (best < 0) {
        puts(result.working ? "no brick has a guess yet" : "every brick is silent");
        return;
    }
    printf("%s: %d of %d %sbricks agree", bk_model_class_name(work->model, best),
           result.votes[best], result.working,
           work->headings[0].working < bk_shape_count(work->shape) ? "working " : "");
    for (int others = 0; others < MOST_RUNNERS_UP; others++) {
        result.votes[best] = 0;
        best = winner(&result);
        if (best < 0) {
            break;
        }
        printf(", %d say%s %s", result.votes[best], result.votes[best] == 1 ? "s" : "",
               bk_model_class_name(work->model, best));
    }
    bool settled = result.settled_step < work->run.eval.steps;
    printf("; %s at step %d\n", settled ? "settled" : "still changing", result.settled_step);
}

static void print_summary(const job *work) {
    for (int heading = 0; work->run.eval.turn && heading < HEADINGS; heading++) {
        printf("turned %3d°  ", 90 * heading);
        print_poll(work, work->headings[heading]);
    }
    fputs(work->run.eval.turn ? "all four     " : "", stdout);
    print_poll(work, work->all);
}

int cli_classify(int argc, char **argv) {
    job work = {0};
    cli_input_init(&work.input);
    cli_run_init(&work.run);
    cli_record_init(&work.record);
    const cli_option options[] = {
        {.group = work.run.options},
        {.group = work.record.options},
        {"quiet", NULL, "print only the result, without playing the run", 'q', .flag = &work.quiet},
        {.group = work.input.shape_options},
        {0},
    };
    const cli_usage usage = {
        .name = "classify",
        .arguments = "SHAPE",
        .least = 1,
        .most = 1,
        .about = "Runs a rule on every brick of a shape, and shows what they come to agree on.",
        .example = "bricks classify chair.obj --faults 0.1 --picture chair.gif",
        .options = options,
    };
    work.call = cli_parse(argc, argv, &usage);
    cli_record_check(&work.record, &work.call);
    bk_error error;
    bk_status status = classify(&work, &error);
    if (status == BK_OK) {
        (work.call.json ? print_json : print_summary)(&work);
    }
    bk_palette_free(work.palette);
    bk_shape_free(work.shape);
    bk_model_free(work.model);
    return cli_finish(&work.call, status, &error);
}
