// What the tests share. Including this brings in cmocka.
#ifndef BK_TESTS_SUPPORT_H
#define BK_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "random.h"
#include <cmocka.h>
#include <jansson.h>

// Where the macros below expect a call to put its error.
extern bk_error test_error;

#define assert_ok(call) check_status((call), "", __FILE__, __LINE__)
// The call must fail with a message that contains `words`.
#define assert_fails(call, words) check_status((call), (words), __FILE__, __LINE__)
#define assert_contains(text, words) check_contains((text), (words), __FILE__, __LINE__)
#define assert_near(a, b, tolerance) check_near((a), (b), (tolerance), __FILE__, __LINE__)
void check_status(bk_status status, const char *words, const char *file, int line);
void check_contains(const char *text, const char *words, const char *file, int line);
void check_near(double a, double b, double tolerance, const char *file, int line);

// A path in a folder that is removed when the test program ends. The string lasts as long.
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const void *data, size_t size);
const char *scratch_text(const char *name, const char *text);
// A path under ../shared. Skips the test when it is absent, so call it before allocating.
const char *shared_path(const char *name);

// What a command did. It lasts until the next command.
typedef struct {
    int exit_code;
    const char *out, *err;
    json_t *json; // NULL unless standard output is one JSON object
} command_result;

// Runs `bricks` from the test's own build, with these arguments.
#define run_bricks(...) run_command((const char *[]){BRICKS_COMMAND, __VA_ARGS__, NULL})
const command_result *run_command(const char *const *argv);
// A number in the JSON of a command, which must be there.
double json_field(const command_result *result, const char *name);

#endif
