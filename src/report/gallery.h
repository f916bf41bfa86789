// A row of small pictures on a page, each of the last step of a run, with one legend.
#ifndef BK_REPORT_GALLERY_H
#define BK_REPORT_GALLERY_H

#include "report/study.h"

typedef struct {
    const bk_shape *shape;
    bk_run_options run;
    char title[BK_CAPTION_ROOM];
} bk_exhibit;

// A shape of the study's data, run as its options say, with a title such as "chair #12".
bk_exhibit bk_exhibit_of(const bk_study *study, int index);

// The same exhibits for each model, side by side.
bk_status bk_gallery_compare(bk_study *study, const bk_exhibit *exhibits, int count);
// For one model, in its column.
bk_status bk_gallery_show(bk_study *study, int model, const bk_exhibit *exhibits, int count);

#endif
