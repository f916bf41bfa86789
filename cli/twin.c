#include "commands.h"

#include "base/face.h"
#include "base/numbers.h"
#include "input.h"
#include "os/clock.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include "run_options.h"
#include "twin_picture.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The paper reads its bricks after 60 cycles.
enum { FAST_SECONDS = 10, PAPER_SECONDS = 181, LOG_KB = 256 };
enum { SLICES = 200, MOST_FACES_SHOWN = 12 };

typedef struct {
    cli_call call;
    cli_input input;
    bk_twin_options options;
    int link, level, mode, log_kb;
    double seconds;
    const char *model_path, *target_path, *schedule_path, *probes;
    const char *log_path, *wiring_path, *vcd_path;
    cli_twin_picture picture;

    bk_model *model;
    bk_shape *shape, *target;
    bk_event *events;
    bk_twin *twin;
    bk_twin_report report;
    json_t *damage;
    double wall_seconds;
} job;

static bk_status load_model(job *work, bk_error *error) {
    if (work->mode == BK_TWIN_DAMAGE) {
        return cli_load_repair_model(work->model_path, &work->model, error);
    }
    if (work->mode == BK_TWIN_CLASSIFY) {
        BK_TRY(cli_load_model(work->model_path, &work->model, error));
        work->picture.classifier = work->model;
        if (work->link < 0 && bk_model_describe(work->model).leak == 0) {
            cli_note("%s has no integer form, so it runs on the paper's link", work->model_path);
            work->link = BK_LINK_PAPER;
        }
    }
    return BK_OK;
}

// By default a run goes on for its usual length after the last power-up or event.
static void choose_length(job *work) {
    const bk_twin_options *options = &work->options;
    double last_event = 0;
    int late = 0;
    for (int i = 0; i < options->event_count; i++) {
        last_event = fmax(last_event, options->events[i].seconds);
        late += options->events[i].seconds > work->seconds;
    }
    if (work->seconds < 0) {
        double usual = options->link == BK_LINK_PAPER ? PAPER_SECONDS : FAST_SECONDS;
        work->seconds = fmin(fmax(last_event, options->stagger) + usual, BK_MAX_TWIN_SECONDS);
        return;
    }
    if (late) {
        cli_note("the run ends before %d of the schedule's %d events", late, options->event_count);
    }
    if (options->stagger > work->seconds) {
        cli_note("the run ends within --stagger, so some bricks may never power up");
    }
}

static bk_status load(job *work, bk_error *error) {
    bk_twin_options *options = &work->options;
    BK_TRY(load_model(work, error));
    int side = work->model ? bk_model_describe(work->model).shape_side : 0;
    BK_TRY(cli_load_shape(&work->input, work->call.arguments[0], side, &work->shape, error));
    if (work->target_path) {
        BK_TRY(cli_load_shape(&work->input, work->target_path, side, &work->target, error));
    }
    const bk_shape *target = work->target ? work->target : work->shape;
    if (work->mode == BK_TWIN_DAMAGE) {
        if (bk_model_find_target(work->model, target, &options->target, error) != BK_OK) {
            return BK_FAIL(
                error, BK_ERROR_INPUT,
                "%s: is not a target of %s; name the intact shape with --target, train "
                "a model for it with `bricks train --task repair`, or use --mode blueprint",
                work->target ? work->target_path : work->call.arguments[0],
                bk_model_describe(work->model).source);
        }
        options->repair = work->model;
    }
    options->blueprint = work->mode == BK_TWIN_BLUEPRINT ? target : NULL;
    if (work->schedule_path) {
        BK_TRY(bk_schedule_load(work->schedule_path, &work->events, &options->event_count, error));
    }
    options->events = work->events;
    options->seed = work->call.seed;
    options->link = work->link < 0 ? BK_LINK_FAST : work->link;
    options->level = work->level;
    options->mode = work->mode;
    options->log_bytes = work->log_path ? (size_t)work->log_kb * 1024 : 0;
    choose_length(work);
    return BK_OK;
}

static bk_status add_probes(job *work, bk_error *error) {
    if (!work->probes) {
        return bk_twin_probe(work->twin, bk_twin_place(work->twin, 0), -1, work->seconds, error);
    }
    for (const char *at = work->probes; *at; at += strspn(at, "/")) {
        char text[64];
        int length = (int)strcspn(at, "/"), face;
        snprintf(text, sizeof text, "%.*s", length, at);
        at += length;
        bk_point place;
        if (bk_place_parse(text, &place, &face, error) != BK_OK) {
            cli_misuse(&work->call, "--probe '%s': %s", text, error->message);
        }
        BK_TRY(bk_error_in(error, bk_twin_probe(work->twin, place, face, work->seconds, error),
                           "--probe"));
    }
    return BK_OK;
}

static bk_status run(job *work, bk_error *error) {
    double began = bk_clock_seconds();
    for (int slice = 0; slice <= SLICES; slice++) {
        double until = work->seconds * slice / SLICES;
        bk_twin_advance(work->twin, slice < SLICES ? until : work->seconds);
        BK_TRY(cli_twin_picture_add(&work->picture, work->twin, error));
        if (bk_clock_seconds() - began > 2) {
            cli_progress("%.1f of %g virtual seconds", until, work->seconds);
        }
    }
    cli_progress_end();
    work->wall_seconds = bk_clock_seconds() - began;
    work->report = bk_twin_describe(work->twin);
    return BK_OK;
}

static bk_status list_damage(job *work, bk_error *error) {
    int bricks = bk_shape_count(bk_twin_shape(work->twin));
    int16_t *faces = calloc(bricks, sizeof *faces);
    if (!faces) {
        return BK_FAIL_MEMORY(error);
    }
    bk_twin_guesses(work->twin, faces);
    work->damage = json_array();
    for (int brick = 0; brick < bricks; brick++) {
        bk_point place = bk_twin_place(work->twin, brick);
        for (int face = 0; face < BK_FACES && faces[brick] > 0; face++) {
            if (faces[brick] >> face & 1) {
                json_array_append_new(work->damage,
                                      json_pack("{sI s[iii] ss}", "brick",
                                                (json_int_t)bk_twin_id(work->twin, brick),
                                                "position", place.at[0], place.at[1], place.at[2],
                                                "face", bk_face_name(face)));
            }
        }
    }
    free(faces);
    return BK_OK;
}

static bk_status simulate(job *work, bk_error *error) {
    const char *outputs[] = {work->log_path, work->wiring_path, work->vcd_path};
    for (int i = 0; i < BK_LENGTH(outputs); i++) {
        BK_TRY(outputs[i] ? bk_file_check_writable(outputs[i], error) : BK_OK);
    }
    BK_TRY(load(work, error));
    BK_TRY(
        bk_twin_create(work->picture.classifier, work->shape, &work->options, &work->twin, error));
    BK_TRY(work->vcd_path ? add_probes(work, error) : BK_OK);
    bk_status status = cli_twin_picture_begin(&work->picture, work->twin, error);
    status = status ? status : run(work, error);
    BK_TRY(cli_twin_picture_end(&work->picture, work->twin, status, error));
    BK_TRY(work->mode != BK_TWIN_CLASSIFY ? list_damage(work, error) : BK_OK);
    BK_TRY(work->vcd_path ? bk_twin_save_vcd(work->twin, work->vcd_path, error) : BK_OK);
    BK_TRY(work->log_path ? bk_twin_save_log(work->twin, work->log_path, error) : BK_OK);
    if (work->wiring_path) {
        bk_twin_survey(work->twin);
        return bk_twin_save_survey(work->twin, work->wiring_path, error);
    }
    return BK_OK;
}

static const char *class_of(const job *work) {
    int label = work->report.verdict.label;
    return label < 0 ? NULL : bk_model_class_name(work->model, label);
}

static void print_json(const job *work) {
    const bk_twin_report *end = &work->report;
    cli_print_json(json_pack(
        "{ss? sf sf sI sI sI sI sI si si ss ss sf sf sO*}", "class", class_of(work), "agreement",
        end->verdict.agreement, "settled_seconds", end->settled_seconds, "frames_sent",
        (json_int_t)end->frames_sent, "frames_rejected", (json_int_t)end->frames_rejected,
        "frames_accepted", (json_int_t)end->frames_accepted, "frames_undetected",
        (json_int_t)end->frames_undetected, "updates", (json_int_t)end->updates, "bricks",
        end->present, "working", end->verdict.working, "link", bk_link_names[work->options.link],
        "level", bk_level_names[end->level], "seconds", end->seconds, "wall_seconds",
        work->wall_seconds, "damage", work->damage));
}

static void print_damage(const job *work) {
    int count = work->report.damaged_faces;
    printf("%d damaged face%s among %d working bricks; the last change was at %.2f s\n", count,
           count == 1 ? "" : "s", work->report.verdict.working, work->report.settled_seconds);
    for (int i = 0; i < bk_min(count, MOST_FACES_SHOWN); i++) {
        int x, y, z;
        const char *face;
        json_unpack(json_array_get(work->damage, i), "{s[iii] ss}", "position", &x, &y, &z, "face",
                    &face);
        printf("  %d,%d,%d lacks a brick on its %s face\n", x, y, z, face);
    }
    if (count > MOST_FACES_SHOWN) {
        printf("  and %d more; --json lists them all\n", count - MOST_FACES_SHOWN);
    }
}

static void print_summary(const job *work) {
    const bk_twin_report *end = &work->report;
    if (work->damage) {
        print_damage(work);
    } else if (class_of(work)) {
        printf("%s: %.0f of %d %sbricks agree; the last guess changed at %.2f s\n", class_of(work),
               end->verdict.agreement * end->verdict.working, end->verdict.working,
               end->verdict.working < end->present ? "working " : "", end->settled_seconds);
    } else {
        puts("no brick has a guess");
    }
    printf("%s link: %lld frames sent, %lld rejected, %lld accepted though wrong\n",
           bk_link_names[work->options.link], (long long)end->frames_sent,
           (long long)end->frames_rejected, (long long)end->frames_undetected);
    printf("%g virtual seconds at %s level took %.2f s\n", end->seconds, bk_level_names[end->level],
           work->wall_seconds);
}

static void check_usage(const job *work) {
    const char *picture = work->picture.path;
    const char *paths[] = {picture, work->log_path, work->wiring_path, work->vcd_path};
    for (int i = 0; i < BK_LENGTH(paths); i++) {
        for (int j = 0; j < i; j++) {
            if (paths[i] && paths[j] && strcmp(paths[i], paths[j]) == 0) {
                cli_misuse(&work->call, "two options would both write '%s'", paths[i]);
            }
        }
    }
    const struct {
        bool wrong;
        const char *why;
    } rules[] = {
        {picture && !bk_text_ends_with(picture, ".png") && !bk_text_ends_with(picture, ".gif"),
         "--picture takes a name that ends in .png or .gif"},
        {work->picture.width && !picture, "--width needs --picture"},
        {work->probes && !work->vcd_path, "--probe needs --vcd"},
        {work->target_path && work->mode == BK_TWIN_CLASSIFY,
         "--target needs --mode damage or blueprint"},
        {work->model_path && work->mode == BK_TWIN_BLUEPRINT, "--mode blueprint takes no --model"},
        {work->link == BK_LINK_PAPER && work->mode != BK_TWIN_CLASSIFY,
         "the damage modes run on the fast link only"},
        {work->options.faults >= 1, "--faults must be below 1, so that a brick is left working"},
    };
    for (int i = 0; i < BK_LENGTH(rules); i++) {
        if (rules[i].wrong) {
            cli_misuse(&work->call, "%s", rules[i].why);
        }
    }
}

int cli_twin(int argc, char **argv) {
    job work = {.options = bk_twin_defaults(), .link = -1, .seconds = -1, .log_kb = LOG_KB};
    bk_twin_options *twin = &work.options;
    cli_input_init(&work.input);
    const cli_option options[] = {
        {"link", "fast|paper", "ours, or the authors' with their float model (fast)",
         .integer = &work.link, .choices = bk_link_names},
        {"model", "MODEL", "what the bricks run (the built-in one)", .text = &work.model_path},
        {"seconds", "S", "of virtual time (10 past any stagger or event; paper: 181)",
         .real = &work.seconds, .high = BK_MAX_TWIN_SECONDS},
        {"mode", "NAME", "classify, damage (by the repair model) or blueprint (classify)",
         .integer = &work.mode, .choices = bk_twin_mode_names},
        {"target", "SHAPE", "the intact shape, in a damage mode (SHAPE)",
         .text = &work.target_path},
        {"faults", "P", "the share of bricks in the failed mode (0)", .real = &twin->faults,
         .high = 1},
        {"bit-errors", "P", "the chance that a pulse arrives with a wrong width (0)",
         .real = &twin->bit_errors, .high = BK_MAX_PULSE_MISHAPS},
        {"slips", "P", "the chance that it is lost, or an extra one follows (0)",
         .real = &twin->slips, .high = BK_MAX_PULSE_MISHAPS},
        {"drift", "PPM", "each clock is off by up to this (0)", .real = &twin->drift_ppm,
         .high = BK_MAX_DRIFT_PPM},
        {"stagger", "S", "bricks power up within this time (0)", .real = &twin->stagger,
         .high = BK_MAX_TWIN_SECONDS},
        {"jitter", "US", "edges leave up to this early or late (2)", .real = &twin->jitter_us,
         .high = BK_MAX_EDGE_US},
        {"latency", "US", "interrupts see them up to this late (12)", .real = &twin->latency_us,
         .high = BK_MAX_EDGE_US},
        {"compute", "US", "the time of one update (an ESP32-S2's, estimated)",
         .real = &twin->compute_us, .low = 1, .high = BK_MAX_COMPUTE_US},
        {"schedule", "FILE", "lines of 'SECONDS ACTION X Y Z [FACE]'", .text = &work.schedule_path},
        {"level", "NAME", "pulse, frame, or auto: pulse up to 1,000 bricks (auto)",
         .integer = &work.level, .choices = bk_level_names},
        {"log", "OUT.json", "save the bricks' posts as a run log", .text = &work.log_path},
        {"log-kb", "N", "each brick's room for its log (256)", .integer = &work.log_kb, .low = 1,
         .high = BK_MAX_TWIN_LOG_BYTES / 1024.0},
        {"wiring", "OUT.csv", "survey the wiring after the run", .text = &work.wiring_path},
        {"picture", "OUT", "a .png of the end, or a .gif of the whole run",
         .text = &work.picture.path},
        {"width", "N", "of the picture, in pixels (1200; 640 for a .gif)",
         .integer = &work.picture.width, .low = BK_MIN_PICTURE_WIDTH, .high = BK_MAX_PICTURE_WIDTH},
        {"vcd", "OUT.vcd", "save a trace of the probed lines", .text = &work.vcd_path},
        {"probe", "LIST", "bricks or faces, such as 3,4,0/3,5,0,west (the first brick)",
         .text = &work.probes},
        {.group = work.input.shape_options},
        {0},
    };
    const cli_usage usage = {
        .name = "twin",
        .arguments = "SHAPE",
        .least = 1,
        .most = 1,
        .about = "Runs the firmware on every brick of a shape, in virtual time and over virtual\n"
                 "wires. A schedule's actions are add, remove, reboot and press for a brick, and\n"
                 "cut, stick and mend for the line into a face.",
        .example = "bricks twin table.npy --bit-errors 0.001 --drift 500 --stagger 2",
        .options = options,
    };
    work.call = cli_parse(argc, argv, &usage);
    check_usage(&work);
    bk_error error;
    bk_status status = simulate(&work, &error);
    if (status == BK_OK) {
        (work.call.json ? print_json : print_summary)(&work);
    }
    json_decref(work.damage);
    bk_twin_free(work.twin);
    free(work.events);
    bk_shape_free(work.target);
    bk_shape_free(work.shape);
    bk_model_free(work.model);
    return cli_finish(&work.call, status, &error);
}
