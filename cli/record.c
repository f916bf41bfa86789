#include "record.h"

#include "os/fail.h"
#include "os/file.h"
#include "os/text.h"
#include <stdlib.h>
#include <string.h>

void cli_record_init(cli_record *record) {
    *record = (cli_record){
        .options =
            {
                {"states", "OUT.npy", "save every state, as float32 [steps + 1, bricks, channels]",
                 .text = &record->states_path},
                {"picture", "OUT", "a .png of the last step, or a .gif of the whole run",
                 .text = &record->picture_path},
                {"width", "N", "of the picture, in pixels (1200; 640 for a .gif)",
                 .integer = &record->width, .low = BK_MIN_PICTURE_WIDTH,
                 .high = BK_MAX_PICTURE_WIDTH},
                {"heat", "OUT.png", "heat maps of the hidden channels over time",
                 .text = &record->heat_path},
                {"channels", "LIST", "for --heat, such as 3,7 (all, or the 32 that vary most)",
                 .text = &record->channel_list},
            },
    };
}

static void read_channels(cli_record *record, const cli_call *call) {
    const char *at = record->channel_list;
    for (char *end; at; at = *end ? end + 1 : NULL) {
        long channel = strtol(at, &end, 10);
        if (channel < 1 || channel > BK_MAX_HIDDEN || !strchr(", ", *end) ||
            record->channel_count == BK_MAX_HEAT_ROWS) {
            cli_misuse(call, "--channels takes up to %d numbers from 1 up, such as 3,7, not '%s'",
                       BK_MAX_HEAT_ROWS, record->channel_list);
        }
        record->channels[record->channel_count++] = (int)channel;
    }
}

static bool is_film(const cli_record *record) {
    return record->picture_path && bk_text_ends_with(record->picture_path, ".gif");
}

void cli_record_check(cli_record *record, const cli_call *call) {
    const char *picture = record->picture_path, *heat = record->heat_path;
    if (picture && !is_film(record) && !bk_text_ends_with(picture, ".png")) {
        cli_misuse(call, "--picture takes a name that ends in .png or .gif, not '%s'", picture);
    }
    if (heat && !bk_text_ends_with(heat, ".png")) {
        cli_misuse(call, "--heat takes a name that ends in .png, not '%s'", heat);
    }
    if (heat && picture && strcmp(heat, picture) == 0) {
        cli_misuse(call, "--heat and --picture would both write '%s'", heat);
    }
    if (record->channel_list && !heat) {
        cli_misuse(call, "--channels needs --heat");
    }
    if (record->width && !picture) {
        cli_misuse(call, "--width needs --picture");
    }
    read_channels(record, call);
}

static bk_status begin_states(cli_record *record, const bk_moment *start, bk_error *error) {
    int64_t size[] = {record->steps + 1, bk_shape_count(start->shape),
                      bk_model_describe(start->model).channels};
    record->state_count = (size_t)(size[1] * size[2]);
    record->states = malloc(record->state_count * sizeof *record->states);
    return record->states ? bk_array_open(record->states_path, 3, size, &record->states_file, error)
                          : BK_FAIL_MEMORY(error);
}

static bk_status begin_heat(cli_record *record, const bk_moment *start, bk_error *error) {
    bk_model_info info = bk_model_describe(start->model);
    for (int i = 0; i < record->channel_count; i++) {
        if (record->channels[i] > info.hidden) {
            return BK_FAIL(error, BK_ERROR_INPUT, "%s: the hidden channels are 1 to %d, not %d",
                           info.source, info.hidden, record->channels[i]);
        }
    }
    BK_TRY(bk_file_check_writable(record->heat_path, error));
    return bk_heat_create(start->model, start->shape, record->palette, record->steps, &record->heat,
                          error);
}

bk_status cli_record_begin(cli_record *record, const bk_moment *start, const bk_palette *palette,
                           int steps, bk_error *error) {
    record->palette = palette;
    record->steps = steps;
    if (record->picture_path) {
        BK_TRY(bk_file_check_writable(record->picture_path, error));
    }
    if (is_film(record)) {
        BK_TRY(bk_film_create(start->shape, palette, record->width, &record->film, error));
    }
    if (record->heat_path) {
        BK_TRY(begin_heat(record, start, error));
    }
    return record->states_path ? begin_states(record, start, error) : BK_OK;
}

bk_status cli_record_step(void *context, const bk_moment *now, bk_error *error) {
    cli_record *record = context;
    if (record->states_file) {
        bk_run_states(now->run, record->states);
        BK_TRY(bk_array_write(record->states_file, record->states, record->state_count, error));
    }
    if (record->film && bk_trace_is_frame(now->step, record->steps)) {
        char caption[BK_CAPTION_ROOM];
        bk_scene scene = bk_scene_of_moment(now, record->palette, caption);
        BK_TRY(bk_film_add(record->film, scene.guesses, scene.caption, error));
    }
    return record->heat ? bk_heat_add(record->heat, now, error) : BK_OK;
}

static bk_status save_pictures(const cli_record *record, const bk_moment *end, bk_error *error) {
    if (record->heat) {
        int count = record->channel_count;
        BK_TRY(bk_heat_save(record->heat, count ? record->channels : NULL,
                            count ? count : BK_MAX_HEAT_ROWS, record->heat_path, error));
    }
    if (record->film) {
        return bk_film_save(record->film, record->picture_path, error);
    }
    if (record->picture_path) {
        char caption[BK_CAPTION_ROOM];
        bk_scene scene = bk_scene_of_moment(end, record->palette, caption);
        return bk_render_png_at(&scene, record->width, record->picture_path, error);
    }
    return BK_OK;
}

bk_status cli_record_end(cli_record *record, const bk_moment *end, bk_status status,
                         bk_error *error) {
    status = bk_array_close(record->states_file, status, error);
    status = status ? status : save_pictures(record, end, error);
    free(record->states);
    bk_film_free(record->film);
    bk_heat_free(record->heat);
    return status;
}
