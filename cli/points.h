// Positions in a command's JSON.
#ifndef BK_CLI_POINTS_H
#define BK_CLI_POINTS_H

#include <bricks/shape.h>
#include <jansson.h>

static inline json_t *cli_json_point(bk_point point) {
    return json_pack("[iii]", point.at[0], point.at[1], point.at[2]);
}

#endif
