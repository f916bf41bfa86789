#include "support.h"

#include "os/file.h"
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bk_error test_error;

void check_contains(const char *text, const char *words, const char *file, int line) {
    if (!text || !strstr(text, words)) {
        print_error("expected \"%s\" in: %s\n", words, text ? text : "(nothing)");
        _fail(file, line);
    }
}

void check_status(bk_status status, const char *words, const char *file, int line) {
    if ((status != BK_OK) != (*words != '\0')) {
        print_error("%s\n", status == BK_OK ? "expected a failure" : test_error.message);
        _fail(file, line);
    }
    check_contains(test_error.message, words, file, line);
}

void check_near(double a, double b, double tolerance, const char *file, int line) {
    if (!(fabs(a - b) <= tolerance)) {
        print_error("%.9g and %.9g differ by more than %g\n", a, b, tolerance);
        _fail(file, line);
    }
}

static char folder[] = "/tmp/bricks-test-XXXXXX";
static json_t *paths; // a set of strings, which keeps them alive

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static const char *join(const char *parent, const char *name) {
    if (!paths) {
        paths = json_object();
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", parent, name);
    if (!json_object_get(paths, path)) {
        json_object_set_new_nocheck(paths, path, json_string_nocheck(path));
    }
    return json_string_value(json_object_get(paths, path));
}

const char *scratch_path(const char *name) {
    return join(folder, name);
}

const char *scratch_file(const char *name, const void *data, size_t size) {
    assert_ok(bk_file_write(scratch_path(name), data, size, &test_error));
    return scratch_path(name);
}

const char *scratch_text(const char *name, const char *text) {
    return scratch_file(name, text, strlen(text));
}

const char *shared_path(const char *name) {
    const char *path = join("../shared", name);
    if (access(path, R_OK) != 0) {
        skip();
    }
    return path;
}

static const char *read_output(const char *name, bk_bytes *bytes) {
    free(bytes->data);
    bk_file_read(scratch_path(name), SIZE_MAX, bytes, NULL);
    return bytes->data ? (const char *)bytes->data : "";
}

const command_result *run_command(const char *const *argv) {
    static command_result result;
    static bk_bytes out, err;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, scratch_path(".out"), flags, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, scratch_path(".err"), flags, 0600);
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, argv[0], &files, NULL, (char **)argv, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    assert_int_equal(waitpid(child, &status, 0), child);
    result.out = read_output(".out", &out);
    result.err = read_output(".err", &err);
    // The sanitizers exit with 1, as a refusal does.
    if (!WIFEXITED(status) || strstr(result.err, "Sanitizer") ||
        strstr(result.err, "runtime error")) {
        fail_msg("%s crashed: %s", argv[0], result.err);
    }
    result.exit_code = WEXITSTATUS(status);
    json_decref(result.json);
    result.json = json_loads(result.out, 0, NULL);
    return &result;
}

double json_field(const command_result *result, const char *name) {
    const json_t *value = json_object_get(result->json, name);
    if (!json_is_number(value)) {
        fail_msg("no number `%s` in: %s%s", name, result->out, result->err);
    }
    return json_number_value(value);
}
