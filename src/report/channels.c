// The paper's Fig. 4: the guesses and the hidden channels of a few shapes over time.
#include "base/numbers.h"
#include "os/fail.h"
#include "render/heat.h"
#include "report/gallery.h"
#include <stdlib.h>

enum { SHAPES = 3, CHANNELS_ON_PAGE = 5 };

static bool is_chosen(const int *chosen, int count, int index) {
    for (int i = 0; i < count; i++) {
        if (chosen[i] == index) {
            return true;
        }
    }
    return false;
}

// The paper's two tables and a chair, or else a shape of each of the first classes.
static int choose_shapes(const bk_study *study, int chosen[SHAPES]) {
    static const char *const wanted[SHAPES] = {"table", "table", "chair"};
    int count = 0;
    for (int wish = 0; wish < SHAPES + study->class_count && count < SHAPES; wish++) {
        for (int i = 0; i < bk_dataset_count(study->data); i++) {
            int label = bk_dataset_label(study->data, i);
            bool suits = wish < SHAPES ? bk_study_class_is(study, label, wanted[wish])
                                       : label == study->classes[wish - SHAPES];
            if (suits && !is_chosen(chosen, count, i)) {
                chosen[count++] = i;
                break;
            }
        }
    }
    return count;
}

static bk_status write_states(const bk_subject *subject, const bk_moment *now, bk_table *table,
                              bk_error *error) {
    bk_model_info info = bk_model_describe(now->model);
    size_t bricks = (size_t)bk_shape_count(now->shape);
    float *states = calloc(bricks * (size_t)info.channels, sizeof *states);
    if (!states) {
        return BK_FAIL_MEMORY(error);
    }
    bk_run_states(now->run, states);
    for (size_t brick = 0; brick < bricks; brick++) {
        const int32_t *at = bk_shape_points(now->shape)[brick].at;
        bk_table_row(table, subject->name, bk_palette_name(subject->palette, now->guesses[brick]),
                     4, (double[]){now->step, at[0], at[1], at[2]});
        for (int channel = 1; channel <= info.hidden; channel++) {
            bk_table_number(table, states[brick * info.channels + channel]);
        }
    }
    free(states);
    return BK_OK;
}

static bk_status record(bk_study *study, const bk_subject *subject, bk_trace *trace, bk_heat *heat,
                        const char *name) {
    bk_table table = bk_table_open(&study->page, name, "model,guess,step,x,y,z");
    for (int channel = 1; channel <= bk_model_describe(subject->model).hidden; channel++) {
        char heading[32];
        snprintf(heading, sizeof heading, "channel_%d", channel);
        bk_table_text(&table, heading);
    }
    bk_status status = BK_OK;
    for (int step = 1, steps = study->options->eval.steps; step <= steps && !status; step++) {
        bk_trace_step(trace, 1);
        if (bk_heat_has_column(step, steps)) {
            bk_moment now = bk_trace_now(trace);
            status = bk_heat_add(heat, &now, study->error);
            status = status ? status : write_states(subject, &now, &table, study->error);
        }
    }
    return bk_table_finish(&table, status);
}

static bk_status show_maps(bk_study *study, const bk_heat *heat, const char *name) {
    char path[PATH_MAX];
    BK_TRY(bk_page_path(&study->page, name, path));
    BK_TRY(bk_heat_save(heat, NULL, BK_MAX_HEAT_ROWS, path, study->error));
    bk_page_link(&study->page, name);
    cairo_t *canvas;
    BK_TRY(bk_heat_draw(heat, NULL, CHANNELS_ON_PAGE, study->count > 1, &canvas, study->error));
    bk_page_image(&study->page, canvas, 1, "Guesses and hidden channels over time");
    return BK_OK;
}

static bk_status show_shape(bk_study *study, int model, int index) {
    const bk_subject *subject = &study->subjects[model];
    const bk_shape *shape = bk_dataset_shape(study->data, index);
    const bk_eval_options *eval = &study->options->eval;
    char table_name[64], picture_name[64];
    snprintf(table_name, sizeof table_name, "channels-shape%d-model%d.csv", index, model + 1);
    snprintf(picture_name, sizeof picture_name, "channels-shape%d-model%d.png", index, model + 1);
    bk_trace *trace;
    BK_TRY(bk_trace_create(subject->model, shape, &eval->run, &trace, study->error));
    bk_heat *heat = NULL;
    bk_status status =
        bk_heat_create(subject->model, shape, subject->palette, eval->steps, &heat, study->error);
    status = status ? status : record(study, subject, trace, heat, table_name);
    status = status ? status : show_maps(study, heat, picture_name);
    bk_heat_free(heat);
    bk_trace_free(trace);
    return status;
}

bk_status bk_study_channels(bk_study *study) {
    bk_page_text(&study->page, "p",
                 "The top row has the guesses. Below it are the %d hidden channels that vary most "
                 "across the shape at the end; the linked picture has up to %d. Channels are "
                 "numbered as in the state, where 0 is alpha.",
                 CHANNELS_ON_PAGE, BK_MAX_HEAT_ROWS);
    int chosen[SHAPES];
    int count = choose_shapes(study, chosen);
    for (int i = 0; i < count; i++) {
        bk_page_text(&study->page, "h2", "%s", bk_exhibit_of(study, chosen[i]).title);
        for (int model = 0; model < study->count; model++) {
            bk_study_column(study, model);
            BK_TRY(show_shape(study, model, chosen[i]));
            bk_study_column_end(study, model);
        }
    }
    return BK_OK;
}
