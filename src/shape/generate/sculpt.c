#include "shape/generate/sculpt.h"

#include <assert.h>
#include <stdlib.h>

static void add_part(bk_sculpture *s, int style, bk_cut from, bk_cut to) {
    assert(s->part_count < BK_MAX_PARTS);
    s->parts[s->part_count++] =
        from.at <= to.at ? (bk_part){style, from, to} : (bk_part){style, to, from};
}

// `across` is x or y.
static bk_cut mirror_cut(bk_cut cut, int along, int across) {
    if (across == along) {
        cut.at = -cut.at;
    } else if (across == BK_ALONG_Y && along == BK_ALONG_Z) {
        cut = (bk_cut){cut.at, cut.u_low, cut.u_high, -cut.v_high, -cut.v_low};
    } else {
        cut = (bk_cut){cut.at, -cut.u_high, -cut.u_low, cut.v_low, cut.v_high};
    }
    return cut;
}

void bk_sculpt_loft(bk_sculpture *s, int style, bk_cut from, bk_cut to) {
    int first = s->part_count;
    add_part(s, style, from, to);
    for (int across = 0; across < 2; across++) {
        int end = style & (across == BK_ALONG_X ? BK_ENDS : BK_SIDES) ? s->part_count : first;
        for (int i = first; i < end; i++) {
            add_part(s, style, mirror_cut(s->parts[i].from, style & 3, across),
                     mirror_cut(s->parts[i].to, style & 3, across));
        }
    }
}

static bk_cut cut_of_box(int along, int at, const int low[3], const int high[3]) {
    int u = along == 0, v = along == 2 ? 1 : 2;
    return (bk_cut){at, low[u], high[u], low[v], high[v]};
}

void bk_sculpt_box(bk_sculpture *s, int style, int x_low, int x_high, int y_low, int y_high,
                   int z_low, int z_high) {
    int low[3] = {x_low, y_low, z_low}, high[3] = {x_high, y_high, z_high};
    int along = style & 3;
    bk_sculpt_loft(s, style, cut_of_box(along, low[along], low, high),
                   cut_of_box(along, high[along], low, high));
}

static bk_cut cut_around(int along, bk_point point, int radius) {
    const int32_t *at = point.at;
    return cut_of_box(along, at[along], (int[]){at[0] - radius, at[1] - radius, at[2] - radius},
                      (int[]){at[0] + radius, at[1] + radius, at[2] + radius});
}

void bk_sculpt_rod(bk_sculpture *s, int style, bk_point from, bk_point to, int radius) {
    int along = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (abs(to.at[axis] - from.at[axis]) > abs(to.at[along] - from.at[along])) {
            along = axis;
        }
    }
    bk_sculpt_loft(s, style | along, cut_around(along, from, radius),
                   cut_around(along, to, radius));
}

static void set_block(bk_sculpture *s, bk_box block, bool present) {
    uint16_t levels = bk_clay_levels(block.low[2], block.low[2] + block.size[2]);
    int x_end = bk_min(block.low[0] + block.size[0], BK_CLAY_SIDE);
    int y_end = bk_min(block.low[1] + block.size[1], BK_CLAY_SIDE);
    for (int x = bk_max(block.low[0], 0); x < x_end; x++) {
        for (int y = bk_max(block.low[1], 0); y < y_end; y++) {
            uint16_t *column = &s->clay.columns[x][y];
            *column = present ? *column | levels : *column & ~levels;
        }
    }
}

void bk_lay(bk_sculpture *s, int x, int y, int z, int length, int width, int height) {
    set_block(s, (bk_box){{x, y, z}, {length, width, height}}, true);
}

void bk_unlay(bk_sculpture *s, int x, int y, int z, int length, int width, int height) {
    set_block(s, (bk_box){{x, y, z}, {length, width, height}}, false);
}

void bk_lay_sides(bk_sculpture *s, int x, int y, int z, int length, int width, int height) {
    bk_lay(s, x, y, z, length, width, height);
    bk_lay(s, x, s->width - y - width, z, length, width, height);
}

void bk_lay_across(bk_sculpture *s, int x, int inset, int z, int length, int height) {
    inset = bk_min(inset, (s->width - 1) / 2);
    bk_lay(s, x, inset, z, length, s->width - 2 * inset, height);
}

void bk_lay_middle(bk_sculpture *s, int x, int z, int length, int height) {
    bk_lay_across(s, x, s->width, z, length, height);
}
