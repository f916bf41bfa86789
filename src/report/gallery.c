#include "report/gallery.h"

#include "os/fail.h"
#include <math.h>

enum { SIDE = 300 }; // in pixels, of which the page shows two or three to a point

bk_exhibit bk_exhibit_of(const bk_study *study, int index) {
    bk_exhibit made = {bk_dataset_shape(study->data, index), study->options->eval.run};
    snprintf(made.title, sizeof made.title, "%s #%d",
             bk_study_class_name(study, bk_dataset_label(study->data, index)), index);
    return made;
}

static bk_status show_moment(bk_page *page, const bk_scene *scene, bk_verdict verdict,
                             const char *title) {
    bk_view view;
    BK_TRY(bk_view_create(scene->shape, (bk_view_options){SIDE, SIDE, 26}, &view, page->error));
    bk_view_paint(&view, scene);
    cairo_t *canvas = bk_canvas_create(SIDE, SIDE);
    bk_canvas_view(canvas, &view, (SIDE - view.width) / 2, (SIDE - view.height) / 2);
    bk_view_free(&view);
    bk_page_markup(page, "<figure>");
    bk_page_image(page, canvas, 0.5, title);
    bk_page_text(page, "figcaption", "%s", title);
    if (verdict.label >= 0) {
        bk_page_text(page, "small", "%.0f%% of %d say %s", floor(100 * verdict.agreement + 1e-9),
                     verdict.working, bk_palette_name(scene->palette, verdict.label));
    }
    bk_page_markup(page, "</figure>\n");
    return BK_OK;
}

bk_status bk_gallery_show(bk_study *study, int model, const bk_exhibit *exhibits, int count) {
    const bk_subject *subject = &study->subjects[model];
    int64_t tally[BK_GUESS_KINDS] = {0};
    bk_study_column(study, model);
    bk_page_markup(&study->page, "<div class=gallery>\n");
    for (const bk_exhibit *one = exhibits; one < exhibits + count; one++) {
        bk_trace *trace;
        BK_TRY(bk_trace_create(subject->model, one->shape, &one->run, &trace, study->error));
        bk_trace_step(trace, study->options->eval.steps);
        bk_moment end = bk_trace_now(trace);
        bk_scene scene = {one->shape, subject->palette, end.guesses};
        bk_scene_tally(&scene, tally);
        bk_status status = show_moment(&study->page, &scene, bk_run_verdict(end.run), one->title);
        bk_trace_free(trace);
        BK_TRY(status);
    }
    bk_page_markup(&study->page, "</div>\n");
    bk_page_legend(&study->page, subject->palette, bk_legend_of_tally(tally));
    bk_study_column_end(study, model);
    return BK_OK;
}

bk_status bk_gallery_compare(bk_study *study, const bk_exhibit *exhibits, int count) {
    for (int model = 0; model < study->count; model++) {
        BK_TRY(bk_gallery_show(study, model, exhibits, count));
    }
    return BK_OK;
}
