// What can be seen of a twin from outside.
#include "twin/twin.h"

#include "os/fail.h"
#include "os/file.h"

const bk_shape *bk_twin_shape(const bk_twin *twin) {
    return twin->shape;
}

bk_point bk_twin_place(const bk_twin *twin, int brick) {
    bk_point place = twin->shape->points[brick];
    for (int axis = 0; axis < 3; axis++) {
        place.at[axis] += twin->origin.at[axis];
    }
    return place;
}

// A locally administered MAC address, so no real brick's. The last three bytes are scrambled, one
// to one, so that a flipped bit seldom gives another brick's id.
int64_t bk_twin_id(const bk_twin *twin, int brick) {
    (void)twin;
    return 0x4b4202 | ((brick + 1) * INT64_C(0x9e3779) & 0xffffff) << 24;
}

bool bk_twin_is_present(const bk_twin *twin, int brick) {
    return twin->nodes[brick].powered;
}

static int guess_of(const bk_node *node) {
    return node->powered && !(node->core.mode & BK_MODE_FAILED) ? node->core.guess
                                                                : BK_GUESS_SILENT;
}

void bk_twin_guesses(const bk_twin *twin, int16_t *guesses) {
    for (int brick = 0; brick < twin->shape->count; brick++) {
        guesses[brick] = (int16_t)guess_of(&twin->nodes[brick]);
    }
}

bk_twin_report bk_twin_describe(const bk_twin *twin) {
    bk_twin_report report = twin->counts;
    report.seconds = twin->now / BK_US_PER_SECOND;
    report.settled_seconds = twin->settled / BK_US_PER_SECOND;
    report.level = twin->options.level;
    report.verdict.label = BK_GUESS_NONE;
    int votes[BK_IMAGE_MAX_CHANNELS] = {0};
    for (const bk_node *node = twin->nodes; node < twin->nodes + twin->shape->count; node++) {
        int guess = guess_of(node);
        report.present += node->powered;
        report.verdict.working += guess != BK_GUESS_SILENT;
        if (guess >= 0 && node->core.mode & BK_MODE_DAMAGE) {
            report.damaged_faces += __builtin_popcount(guess);
        } else if (guess >= 0) {
            votes[guess]++;
        }
    }
    for (int label = 0, most = 0; label < BK_IMAGE_MAX_CHANNELS; label++) {
        if (votes[label] > most) {
            most = votes[label];
            report.verdict.label = label;
            report.verdict.agreement = (double)most / report.verdict.working;
        }
    }
    return report;
}

static void put_in_file(void *stream, const char *text, size_t size) {
    fwrite(text, 1, size, stream);
}

bk_status bk_twin_save_log(const bk_twin *twin, const char *path, bk_error *error) {
    bk_output output;
    BK_TRY(bk_output_open(path, &output, error));
    int posts = 0;
    for (const bk_node *node = twin->nodes; node < twin->nodes + twin->shape->count; node++) {
        if (node->powered && node->core.log.rows) {
            fputs(posts++ ? ",\n" : "[\n", output.stream);
            bk_brick_write_post(&node->core, put_in_file, output.stream);
        }
    }
    fputs("\n]\n", output.stream);
    bk_status status =
        posts ? BK_OK : BK_FAIL(error, BK_ERROR_INPUT, "%s: no brick has a log to save", path);
    return bk_output_close(&output, status, error);
}
