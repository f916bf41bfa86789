#include "fleet/run_log.h"

#include "base/numbers.h"
#include "brick/log.h"
#include "fleet/survey.h"
#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <bricks/replay.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// MongoDB writes some numbers as {"$numberLong": "..."} and the like. NULL for anything else.
static const char *wrapped_number(json_t *value) {
    void *only = json_object_size(value) == 1 ? json_object_iter(value) : NULL;
    bool wrapped = only && strncmp(json_object_iter_key(only), "$number", strlen("$number")) == 0;
    return json_string_value(wrapped ? json_object_iter_value(only) : value);
}

double bk_post_number(json_t *value) {
    if (json_is_number(value)) {
        return json_number_value(value);
    }
    const char *text = wrapped_number(value);
    char *end = NULL;
    double number = text ? strtod(text, &end) : NAN;
    return end != text && !*end ? number : NAN;
}

static bool is_set(json_t *value) {
    return json_is_true(value) || bk_post_number(value) > 0;
}

static bk_status read_states(json_t *rows, const bk_run_log *log, bk_post *post, bk_error *error) {
    bool whole = json_array_size(rows) == (size_t)post->rows;
    for (int cycle = 0; whole && cycle < post->rows; cycle++) {
        whole = json_array_size(json_array_get(rows, cycle)) == (size_t)log->channels;
    }
    if (!whole) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "the cell_updates of brick %lld are not %d rows of %d numbers",
                       (long long)post->id, post->rows, log->channels);
    }
    float *state = post->states = calloc((size_t)post->rows * log->channels + 1, sizeof *state);
    if (!state) {
        return BK_FAIL_MEMORY(error);
    }
    for (int cycle = 0; cycle < post->rows; cycle++) {
        for (int c = 0; c < log->channels; c++) {
            double value = bk_post_number(json_array_get(json_array_get(rows, cycle), c));
            if (!(fabs(value) <= FLT_MAX)) {
                return BK_FAIL(error, BK_ERROR_INPUT,
                               "brick %lld has a state that is not a finite number at cycle %d",
                               (long long)post->id, cycle);
            }
            *state++ = (float)value;
        }
    }
    return BK_OK;
}

static bool is_whole(double number, double most) {
    return number >= 0 && number <= most && number == floor(number);
}

static bk_status read_frames(json_t *rows, bk_post *post, bk_error *error) {
    post->used = calloc(post->rows, sizeof *post->used);
    if (!post->used) {
        return BK_FAIL_MEMORY(error);
    }
    bool good = json_array_size(rows) == (size_t)post->rows;
    for (int row = 0; good && row < post->rows; row++) {
        for (int face = 0; good && face < BK_FACES; face++) {
            json_t *value = json_array_get(json_array_get(rows, row), face);
            double number = json_is_null(value) ? BK_NO_FRAME : bk_post_number(value);
            good = is_whole(number, BK_NO_FRAME);
            post->used[row][face] = good ? (uint16_t)number : 0;
        }
    }
    return good ? BK_OK
                : BK_FAIL(error, BK_ERROR_INPUT,
                          "the frames_used of brick %lld are not %d rows of six sequence numbers",
                          (long long)post->id, post->rows);
}

static bk_status read_our_fields(json_t *object, bk_post *post, bk_error *error) {
    double version = bk_post_number(json_object_get(object, "log_version"));
    double tag = bk_post_number(json_object_get(object, "model_tag"));
    if (version != BK_LOG_VERSION) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "brick %lld has log_version %g, and this program reads version %d",
                       (long long)post->id, version, BK_LOG_VERSION);
    }
    if (!is_whole(tag, UINT32_MAX)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "brick %lld lacks a model_tag", (long long)post->id);
    }
    post->tag = (uint32_t)tag;
    return read_frames(json_object_get(object, "frames_used"), post, error);
}

// The link and the mode, which must be those of the first post.
static bk_status read_kind(json_t *object, int64_t id, bk_run_log *log, bk_error *error) {
    const char *link = json_string_value(json_object_get(object, "link"));
    bool fast = link && strcmp(link, "fast") == 0;
    bool damage = is_set(json_object_get(object, "damage_mode"));
    double target = damage ? bk_post_number(json_object_get(object, "damage_class")) : -1;
    if (is_set(json_object_get(object, "blueprint"))) {
        return BK_FAIL(error, BK_ERROR_INPUT, "brick %lld ran the blueprint rule, not a model",
                       (long long)id);
    }
    if (damage && (!fast || !is_whole(target, INT32_MAX))) {
        return BK_FAIL(error, BK_ERROR_INPUT, "brick %lld ran in damage mode, not as a classifier",
                       (long long)id);
    }
    if (log->count > 1 && (fast != log->fast || target != log->target)) {
        return BK_FAIL(error, BK_ERROR_INPUT, "bricks %lld and %lld differ in their link or mode",
                       (long long)log->posts[0].id, (long long)id);
    }
    log->fast = fast;
    log->target = (int)target;
    return BK_OK;
}

static bk_status read_post(json_t *object, bk_run_log *log, bk_error *error) {
    bk_post *post = &log->posts[log->count++];
    json_t *id = json_object_get(object, "macId");
    const char *digits = wrapped_number(id);
    post->id = digits ? strtoll(digits, NULL, 10) : json_integer_value(id);
    json_t *rows = json_object_get(object, "cell_updates");
    if (!post->id || !json_array_size(json_array_get(rows, 0))) {
        return BK_FAIL(error, BK_ERROR_INPUT, "post %d lacks a macId or cell_updates", log->count);
    }
    BK_TRY(read_kind(object, post->id, log, error));
    post->failed = is_set(json_object_get(object, "fail_state"));
    // The authors' bricks all log the same number of rows; ours may not.
    bool ours = log->fast || json_object_get(object, "log_version");
    post->rows = ours || log->count == 1 || log->posts[0].used ? (int)json_array_size(rows)
                                                               : log->posts[0].rows;
    log->cycles = bk_max(log->cycles, post->rows);
    if (log->count == 1) {
        log->channels = (int)json_array_size(json_array_get(rows, 0));
    }
    BK_TRY(read_states(rows, log, post, error));
    return ours ? read_our_fields(object, post, error) : BK_OK;
}

static void free_post(bk_post *post) {
    free(post->states);
    free(post->used);
}

// A brick posts again until it is answered, so the same post may come twice.
static bk_status drop_repeats(bk_run_log *log, bk_error *error) {
    bk_post *posts = log->posts;
    qsort(posts, log->count, sizeof *posts, bk_compare_ids);
    for (int i = 1; i < log->count; i++) {
        size_t size = (size_t)posts[i].rows * log->channels * sizeof(float);
        if (posts[i].id == posts[i - 1].id &&
            (posts[i].rows != posts[i - 1].rows ||
             memcmp(posts[i].states, posts[i - 1].states, size) != 0)) {
            return BK_FAIL(error, BK_ERROR_INPUT, "holds more than one run of brick %lld",
                           (long long)posts[i].id);
        }
    }
    int kept = 1;
    for (int i = 1; i < log->count; i++) {
        if (posts[i].id == posts[kept - 1].id) {
            free_post(&posts[i]);
        } else {
            posts[kept++] = posts[i];
        }
    }
    log->count = kept;
    return BK_OK;
}

static bk_status read_posts(json_t *posts, bk_run_log *log, bk_error *error) {
    if (!json_array_size(posts)) {
        return BK_FAIL(error, BK_ERROR_INPUT,
                       "is not a run log: a JSON array of the bricks' posts");
    }
    log->posts = calloc(json_array_size(posts), sizeof *log->posts);
    if (!log->posts) {
        return BK_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < json_array_size(posts); i++) {
        BK_TRY(read_post(json_array_get(posts, i), log, error));
    }
    return drop_repeats(log, error);
}

static bk_status parse(const char *text, size_t size, bk_run_log *log, bk_error *error) {
    BK_TRY(bk_text_begin(&text, &size, error));
    json_error_t cause;
    json_t *posts = json_loadb(text, size, 0, &cause);
    if (!posts) {
        bool cut = json_error_code(&cause) == json_error_premature_end_of_input ||
                   ((size_t)cause.position >= size && size && text[size - 1] != ']');
        return BK_FAIL(error, BK_ERROR_INPUT, "%s: %s, on line %d",
                       cut ? "is cut off" : "is not JSON", cause.text, cause.line);
    }
    bk_status status = read_posts(posts, log, error);
    json_decref(posts);
    return status;
}

bk_status bk_run_log_load(const char *path, bk_run_log *log, bk_error *error) {
    *log = (bk_run_log){0};
    bk_bytes bytes;
    BK_TRY(bk_file_read(path, BK_MAX_LOG_BYTES, &bytes, error));
    bk_status status = parse((const char *)bytes.data, bytes.size, log, error);
    free(bytes.data);
    return bk_error_in(error, status, path);
}

void bk_run_log_free(bk_run_log *log) {
    for (int i = 0; i < log->count; i++) {
        free_post(&log->posts[i]);
    }
    free(log->posts);
}
