// Times the main jobs beside the machine's limit, and then every feature.
#include "bench.h"

#include "../commands.h"
#include "../input.h"
#include "base/numbers.h"
#include "os/fail.h"
#include "os/team.h"
#include <bricks/generate.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHAPES = 280, WAYS = 3, CASES_IN_A_JOB = 8 }; // a case is tried for that part of --seconds

typedef struct {
    cli_call call;
    cli_input input;
    double seconds;
    bool processor_time;
    const char *only;
    const char *python; // NULL once it is known not to have the package
    json_t *report;
} bench;

static volatile sig_atomic_t interrupted;

static void interrupt(int signal) {
    (void)signal;
    interrupted = 1;
}

// Whether a word of the list is this name, or its part before the dash.
static bool is_listed(const char *list, const char *name) {
    const char *dash = strchrnul(name, '-');
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", ");
        if ((!strncasecmp(list, name, length) && (!name[length] || name + length == dash))) {
            return true;
        }
        list += length;
    }
    return false;
}

static bool is_wanted(const bench *b, const char *name) {
    return b->only ? is_listed(b->only, name) : !b->call.count || !strcmp(name, "rates");
}

static void check_names(const bench *b) {
    char list[1024], *rest = list;
    snprintf(list, sizeof list, "%s", b->only);
    for (const char *word; (word = strsep(&rest, ", "));) {
        bool known = (!*word && *b->only) || is_listed(word, "rates");
        for (const bench_feature *feature = bench_features; feature->name; feature++) {
            known |= is_listed(word, feature->name);
        }
        if (!known) {
            cli_misuse(&b->call, "there is no feature '%s'; --list names them", word);
        }
    }
}

static void record(bench *b, const bench_feature *feature, int size, const double times[WAYS]) {
    static const char *const fields[WAYS] = {"command_seconds", "c_seconds", "python_seconds"};
    json_t *rows = json_object_get(b->report, "features");
    json_t *row =
        json_pack("{ss si ss}", "feature", feature->name, "size", size, "unit", feature->unit);
    for (int way = 0; way < WAYS; way++) {
        json_object_set_new(row, fields[way],
                            isnan(times[way]) ? json_null() : json_real(times[way]));
    }
    json_array_append_new(rows, row);
    if (b->call.json) {
        return;
    }
    if (json_array_size(rows) == 1) {
        printf("%s%-17s %7s %-10s %10s %10s %10s\n", is_wanted(b, "rates") ? "\n" : "", "Feature",
               "Size", "", "Command ms", "C ms", "Python ms");
    }
    printf("%-17s %7.0d %-10s", feature->name, *feature->unit ? size : 0, feature->unit);
    for (int way = 0; way < WAYS; way++) {
        isnan(times[way]) ? printf(" %10s", "-") : printf(" %10.2f", 1e3 * times[way]);
    }
    putchar('\n');
    fflush(stdout);
}

static bk_status time_case(bench *b, const bench_feature *feature, int size, bk_error *error) {
    char input[64];
    snprintf(input, sizeof input, "%d%s", size, feature->input ? feature->input : "");
    const bench_case job = {size, input, bk_team_threads(b->call.threads), b->processor_time};
    BK_TRY(feature->make && access(input, F_OK) != 0 ? feature->make(&job, error) : BK_OK);
    double each = b->seconds / CASES_IN_A_JOB, times[WAYS] = {NAN, NAN, NAN};
    BK_TRY(bench_time_command(feature, &job, each, &times[0], error));
    BK_TRY(feature->call ? bench_time_call(feature, &job, each, &times[1], error) : BK_OK);
    if (feature->python && b->python) {
        BK_TRY(bench_time_python(b->python, feature->python, &job, each, &times[2], error));
    }
    record(b, feature, size, times);
    return BK_OK;
}

static void look_for_python(bench *b) {
    bk_error why;
    if (bench_time_python(b->python, "pass", &(bench_case){.input = ""}, 0, &(double){0}, &why)) {
        cli_note("Python is left out; `make python` builds its package. %s", why.message);
        b->python = NULL;
    }
}

static bk_status time_features(bench *b, bk_error *error) {
    bool looked = false;
    for (const bench_feature *feature = bench_features; feature->name; feature++) {
        if (!is_wanted(b, feature->name)) {
            continue;
        }
        if (feature->python && !looked) {
            look_for_python(b);
            looked = true;
        }
        int large = (int)(feature->large * fmin(1, b->seconds));
        bk_status status = time_case(b, feature, feature->small, error);
        if (status == BK_OK && !interrupted && large > feature->small) {
            status = time_case(b, feature, large, error);
        }
        BK_TRY(interrupted ? BK_FAIL(error, BK_ERROR_INPUT, "was interrupted")
                           : bk_error_in(error, status, feature->name));
    }
    return BK_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static bk_status time_features_in_a_folder(bench *b, bk_error *error) {
    char name[PATH_MAX], folder[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    snprintf(name, sizeof name, "%s/bricks-bench-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(name) || !realpath(name, folder) || chdir(folder) != 0) {
        return BK_FAIL(error, BK_ERROR_IO, "%s: %s", name, strerror(errno));
    }
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    bk_status status = time_features(b, error);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}

static bk_status time_rates(bench *b, bk_error *error) {
    const cli_call *call = &b->call;
    bk_dataset *data;
    BK_TRY(call->count
               ? cli_load_data(call, &b->input, call->arguments[0], BK_MESH_SIDE, &data, error)
               : bk_generate_dataset(SHAPES, call->seed, &data, error));
    bk_status status = bench_rates(call, data, b->seconds, b->report, error);
    bk_dataset_free(data);
    return status;
}

static void list_features(bench *b) {
    json_t *names = json_object_get(b->report, "features");
    json_array_append_new(names, json_string("rates"));
    for (const bench_feature *feature = bench_features; feature->name; feature++) {
        json_array_append_new(names, json_string(feature->name));
    }
    for (size_t i = 0; !b->call.json && i < json_array_size(names); i++) {
        puts(json_string_value(json_array_get(names, i)));
    }
}

static bk_status time_all(bench *b, bk_error *error) {
    char python[PATH_MAX];
    if (*b->python != '/' && strchr(b->python, '/')) { // it is run from another folder
        char *here = get_current_dir_name();
        snprintf(python, sizeof python, "%s/%s", here, b->python);
        free(here);
        b->python = python;
    }
    bk_status status = is_wanted(b, "rates") ? time_rates(b, error) : BK_OK;
    status = status ? status : time_features_in_a_folder(b, error);
    b->python = NULL;
    return status;
}

int cli_bench(int argc, char **argv) {
    bench b = {.seconds = 2, .python = "/usr/bin/python3"};
    bool list = false;
    cli_input_init(&b.input);
    const cli_option options[] = {
        {"only", "NAME,...", "these features alone; `load` stands for every load-*",
         .text = &b.only},
        {"list", NULL, "name the features", .flag = &list},
        {"seconds", "S", "the least time for each rate; below 1, large inputs shrink too (2)",
         .real = &b.seconds, .low = 0.0001, .high = 3600},
        {"processor-time", NULL, "time features by the processor, which suits a busy machine",
         .flag = &b.processor_time},
        {"python", "PROGRAM", "the Python to time (/usr/bin/python3)", .text = &b.python},
        {.group = b.input.data_options},
        {0},
    };
    const cli_usage usage = {
        "bench",
        "[DATA]",
        0,
        1,
        "Times training and running as a share of what this machine can multiply. Then it times\n"
        "every feature on a small and a large made-up input, through the command, C and Python.\n"
        "With DATA it times only those first rates, on DATA.\n"
        "BRICKS_KERNELS=avx2 or portable picks slower kernels.",
        "bricks bench --only rates,classify,load --threads 2",
        options};
    b.call = cli_parse(argc, argv, &usage);
    if (b.only) {
        check_names(&b);
    }
    b.report = json_pack("{si s[]}", "threads", bk_team_threads(b.call.threads), "features");
    bk_error error;
    bk_status status = BK_OK;
    if (list) {
        list_features(&b);
    } else {
        status = time_all(&b, &error);
    }
    if (status == BK_OK && b.call.json) {
        cli_print_json(json_incref(b.report));
    }
    json_decref(b.report);
    return cli_finish(&b.call, status, &error);
}
