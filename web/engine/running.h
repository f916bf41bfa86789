// The bricks that are running: a classifier's run, or a repair. They are the working bricks only,
// since to its neighbours a silent brick is a missing one.
#ifndef WEB_RUNNING_H
#define WEB_RUNNING_H

#include "bridge.h"
#include "nca/run.h"
#include <bricks/repair.h>

typedef struct {
    bk_shape *shape; // what is classified, or the repair's target
    bk_point origin; // of a classified shape, on the page's grid
    bk_run *run;
    bk_repair *repair;
    int first_round, round; // the steps before bricks are added: after an edit; after a growth
    int wait;               // those that are left
} web_running;

extern web_running web_bricks;

#endif
