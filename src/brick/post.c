// A run's log as the JSON that goes to the collector: the authors' fields, and ours.
#include "brick/brick.h"

enum { PIECE = 64, DIGITS_END = 1000000000, MOST_DECIMALS = 24 };

typedef struct {
    bk_put_text *put;
    void *context;
    size_t size;
    char text[PIECE];
} writer;

static void put_text(writer *out, const char *text) {
    for (; *text; text++) {
        if (out->size == PIECE) {
            out->put(out->context, out->text, PIECE);
            out->size = 0;
        }
        out->text[out->size++] = *text;
    }
}

// The last `decimals` digits go behind a point, without trailing zeros.
static void put_decimal(writer *out, uint64_t number, int decimals) {
    for (; decimals && number % 10 == 0; decimals--) {
        number /= 10;
    }
    char text[32];
    char *at = text + sizeof text - 1;
    *at = 0;
    for (int digit = 0; number || digit <= decimals; digit++, number /= 10) {
        if (decimals && digit == decimals) {
            *--at = '.';
        }
        *--at = (char)('0' + number % 10);
    }
    put_text(out, at);
}

// Nine digits, which bring any float back, by integer arithmetic. JSON has no infinity or NaN, so
// those are null.
static void put_real(writer *out, float value) {
    enum { FRACTION_BITS = 23, NOT_FINITE = 255, BIAS = 127 + FRACTION_BITS };
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    int twos = (int)(bits >> FRACTION_BITS & NOT_FINITE);
    uint64_t digits = (bits & ((1 << FRACTION_BITS) - 1)) | (twos > 0) << FRACTION_BITS;
    if (twos == NOT_FINITE || !digits) {
        put_text(out, digits == 0 ? "0" : "null");
        return;
    }
    // The size is digits * 2^twos / 10^decimals throughout.
    int decimals = 0;
    for (twos = (twos ? twos : 1) - BIAS; twos < 0; twos++) {
        bool room = !(digits >> 61);
        digits = room ? digits * 5 : digits / 2;
        decimals += room;
    }
    for (; twos > 0; twos--) {
        bool room = !(digits >> 61);
        digits = room ? digits * 2 : digits / 5;
        decimals -= !room;
    }
    for (; digits >= DIGITS_END; decimals--) {
        digits = (digits + (digits / 10 < DIGITS_END ? 5 : 0)) / 10;
    }
    bool plain = decimals >= 0 && decimals <= MOST_DECIMALS;
    put_text(out, bits >> 31 ? "-" : "");
    put_decimal(out, digits, plain ? decimals : 0);
    if (!plain) {
        put_text(out, decimals > 0 ? "e-" : "e");
        put_decimal(out, decimals > 0 ? decimals : -decimals, 0);
    }
}

static void put_field(writer *out, const char *name, uint64_t number) {
    put_text(out, name);
    put_decimal(out, number, 0);
}

// An integer state goes in the float rule's units, with digits enough to bring the integer back.
static void put_state(writer *out, const bk_brick *brick, const bk_log_row *row) {
    const bk_image *image = &brick->run.image;
    const bk_state *state = (const bk_state *)(row + 1);
    if (image->kind == BK_IMAGE_BLUEPRINT) {
        put_field(out, "[", state->blueprint.says.phase);
        put_field(out, ",", state->blueprint.says.place);
        put_field(out, ",", state->blueprint.says.search);
    }
    for (int c = 0; c < image->rule.channels; c++) {
        put_text(out, c ? "," : "[");
        put_real(out, image->kind == BK_IMAGE_FLOAT ? state->reals[c]
                      : c == 0                      ? (float)(state->integers[0] != 0)
                               : (float)state->integers[c] * bk_integer_state_step(&image->rule));
    }
    put_text(out, "]");
}

static void put_time(writer *out, const bk_brick *brick, const bk_log_row *row) {
    put_decimal(out, brick->run.mode & BK_MODE_FAILED ? 0 : row->ms, 0);
}

static void put_guess(writer *out, const bk_brick *brick, const bk_log_row *row) {
    enum { NO_GUESS = 255 };
    int guess = row->guess < 0 ? NO_GUESS : row->guess;
    put_decimal(out, brick->run.mode & BK_MODE_FAILED ? 0 : guess, 0);
}

static void put_frames(writer *out, const bk_brick *brick, const bk_log_row *row) {
    (void)brick;
    for (int face = 0; face < BK_FACES; face++) {
        put_text(out, face ? "," : "[");
        if (row->used[face] == BK_NO_FRAME) {
            put_text(out, "null");
        } else {
            put_decimal(out, row->used[face], 0);
        }
    }
    put_text(out, "]");
}

static void put_column(writer *out, const bk_brick *brick, const char *name,
                       void (*put_row)(writer *, const bk_brick *, const bk_log_row *)) {
    put_text(out, name);
    for (int row = 0; row < brick->log.rows; row++) {
        put_text(out, row ? "," : "");
        put_row(out, brick, bk_log_at(&brick->log, row));
    }
    put_text(out, "]");
}

void bk_brick_write_post(const bk_brick *brick, bk_put_text *put, void *context) {
    writer out = {put, context};
    uint32_t mode = brick->run.mode;
    bk_image_kind kind = brick->run.image.kind;
    put_field(&out, "{\"macId\":", brick->id);
    put_text(&out, mode & BK_MODE_FAILED ? ",\"fail_state\":true" : ",\"fail_state\":false");
    put_text(&out, ",\"firmware\":\"" BK_FIRMWARE_VERSION "\"");
    put_text(&out, mode & BK_MODE_DAMAGE ? ",\"damage_mode\":true" : ",\"damage_mode\":false");
    put_field(&out, ",\"damage_class\":", brick->run.damage_class);
    put_field(&out, ",\"log_version\":", BK_LOG_VERSION);
    put_text(&out, kind == BK_IMAGE_FLOAT ? ",\"link\":\"paper\"" : ",\"link\":\"fast\"");
    put_text(&out, kind == BK_IMAGE_BLUEPRINT ? ",\"blueprint\":true" : "");
    put_field(&out, ",\"model_tag\":", brick->run.image.tag);
    if (brick->run.id) {
        put_field(&out, ",\"run\":", brick->run.id);
    }
    put_field(&out, ",\"updates\":", brick->updates);
    put_column(&out, brick, ",\"update_times\":[", put_time);
    put_column(&out, brick, ",\"state_guesses\":[", put_guess);
    put_column(&out, brick, ",\"frames_used\":[", put_frames);
    put_column(&out, brick, ",\"cell_updates\":[", put_state);
    put_text(&out, "}");
    put(context, out.text, out.size);
}
