// What the engine's exports share. src/worker/engine.ts is the other side.
//
// An export that can fail returns a status, and leaves its message in `web_error`. One that gives a
// list leaves it in the result, which lasts until the next.
#ifndef WEB_BRIDGE_H
#define WEB_BRIDGE_H

#include "os/fail.h"
#include <bricks/model.h>

extern bk_error web_error;

// Makes room for a result, or gives NULL and sets the error.
void *web_result(size_t size);
bk_status web_give(const void *data, size_t size);
// Gives the shape's points less `offset`.
bk_status web_give_points(const bk_shape *shape, const int32_t offset[3]);

// The one that was last loaded for a task, or NULL.
const bk_model *web_model(bk_task task);
// Frees the running bricks, which may be using a model.
void web_stop(void);

#endif
