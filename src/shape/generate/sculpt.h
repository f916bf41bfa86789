// The toolkit with which each class makes its shapes, in one of two ways.
//
// A model is sculpted from parts, in any unit (about 100 for its longest side), and then reduced to
// bricks as a mesh would be. It runs along x, is symmetric about y = 0 unless made otherwise, and
// has z up. Or bricks are laid one block at a time, from the grid's corner, as a person would.
//
// All arithmetic is in integers, so that every compiler gives the same bricks. For the same reason,
// two random draws never share an expression unless ?:, && or || fixes their order.
#ifndef BK_SHAPE_GENERATE_SCULPT_H
#define BK_SHAPE_GENERATE_SCULPT_H

#include "base/numbers.h"
#include "shape/generate/clay.h"

// A part's style combines these.
enum {
    BK_ALONG_X = 0,  // its cuts are in (y, z)
    BK_ALONG_Y = 1,  // in (x, z)
    BK_ALONG_Z = 2,  // in (x, y)
    BK_ROUND = 4,    // its cuts are ellipses
    BK_SIDES = 8,    // has a twin, mirrored in y = 0
    BK_ENDS = 16,    // has a twin, mirrored in x = 0
    BK_CARVE = 32,   // takes bricks away from the parts before it
    BK_SCOOP = 64,   // the same, but leaves their walls standing
    BK_HOLLOW = 128, // and their roofs
    BK_CORNERS = BK_SIDES | BK_ENDS,
};

enum { BK_MAX_PARTS = 96 };

// A rectangle across a part's axis, at a place along it.
typedef struct {
    int at;
    int u_low, u_high, v_low, v_high;
} bk_cut;

typedef struct {
    int style;
    bk_cut from, to;
} bk_part;

typedef struct {
    bk_random random;
    bk_clay clay;
    int width; // in bricks, for laying them symmetrically
    int part_count;
    bk_part parts[BK_MAX_PARTS];
} bk_sculpture;

// One sub-type of a class. A class is a list of them that ends with a share of zero.
typedef struct {
    void (*make)(bk_sculpture *s);
    int share;     // the shares of a class add up to 100
    int roughness; // the most places that are roughened, per hundred cells of the bounding box
} bk_kind;

extern const bk_kind bk_plane_kinds[], bk_chair_kinds[], bk_car_kinds[], bk_table_kinds[],
    bk_house_kinds[], bk_guitar_kinds[], bk_boat_kinds[];

// From low to high, both included; `low` if there is nothing between them.
static inline int bk_roll(bk_sculpture *s, int low, int high) {
    return bk_random_int(&s->random, low, bk_max(low, high));
}

static inline bool bk_odds(bk_sculpture *s, int percent) {
    return bk_roll(s, 0, 99) < percent;
}

// A roll with this chance, or else zero.
static inline int bk_maybe(bk_sculpture *s, int percent, int low, int high) {
    return bk_odds(s, percent) ? bk_roll(s, low, high) : 0;
}

// From `low` to `high` percent of a length.
static inline int bk_share(bk_sculpture *s, int length, int low, int high) {
    return length * bk_roll(s, low, high) / 100;
}

// A part whose section changes evenly from one cut to the other.
void bk_sculpt_loft(bk_sculpture *s, int style, bk_cut from, bk_cut to);
// With BK_ROUND, a cylinder along the style's axis.
void bk_sculpt_box(bk_sculpture *s, int style, int x_low, int x_high, int y_low, int y_high,
                   int z_low, int z_high);
// The style must name no axis.
void bk_sculpt_rod(bk_sculpture *s, int style, bk_point from, bk_point to, int radius);
// Reduces the parts to `s->clay`, with `longest` bricks on the longest side.
void bk_sculpt_reduce(bk_sculpture *s, int longest, int roughness);

// A block of bricks, by its corner and its sides. What falls outside the grid is left out.
void bk_lay(bk_sculpture *s, int x, int y, int z, int length, int width, int height);
void bk_unlay(bk_sculpture *s, int x, int y, int z, int length, int width, int height);
// The block and its mirror image across `s->width`.
void bk_lay_sides(bk_sculpture *s, int x, int y, int z, int length, int width, int height);
// A block across `s->width`, less `inset` on each side, but never less than the middle.
void bk_lay_across(bk_sculpture *s, int x, int inset, int z, int length, int height);
// A block in the one or two middle rows.
void bk_lay_middle(bk_sculpture *s, int x, int z, int length, int height);

#endif
