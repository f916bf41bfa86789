// Placements are ordered as the cells of the bitmap are. A brick claims the first cell that fits
// its faces and is no earlier than its neighbours' claims imply, so claims only rise and stop at
// the first placement that fits the whole piece.
//
// Each claim spreads as a tree from the brick that proposed it. An echo returns up the tree once
// every brick has found all its neighbours in agreement, and the root then declares it settled.
//
// Taking bricks away cannot spoil a settled placement, so it is kept. The search starts over if its
// tree breaks, or if it runs out of placements after any brick's faces have changed.
#include "cell/blueprint.h"

enum { WINDOW = 24, FEW_SHARE = 8, DELAY_PER_SIDE = 8 };

size_t bk_blueprint_bytes(const int32_t size[3]) {
    int32_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] < 1 || size[axis] > BK_MAX_BLUEPRINT_CELLS / cells) {
            return 0;
        }
        cells *= size[axis];
    }
    return ((size_t)cells + 7) / 8;
}

static bool has_brick(const bk_blueprint *blueprint, int32_t cell) {
    return blueprint->bits[cell >> 3] >> (cell & 7) & 1;
}

void bk_blueprint_init(bk_blueprint *blueprint, const int32_t size[3], const uint8_t *bits,
                       uint32_t patience) {
    *blueprint = (bk_blueprint){
        .bits = bits,
        .size = {size[0], size[1], size[2]},
        .stride = {size[1] * size[2], size[2], 1},
        .cells = size[0] * size[1] * size[2],
        .patience = patience,
        .delay = DELAY_PER_SIDE * ((uint32_t)size[0] + (uint32_t)size[1] + (uint32_t)size[2]),
    };
    uint32_t bricks = 0;
    for (int32_t cell = 0; cell < blueprint->cells; cell++) {
        bricks += has_brick(blueprint, cell);
    }
    blueprint->few = bricks / FEW_SHARE;
}

static int32_t step_across(const bk_blueprint *blueprint, int face) {
    return bk_face_sign(face) * blueprint->stride[bk_face_axis(face)];
}

static unsigned faces_of_cell(const bk_blueprint *blueprint, int32_t cell) {
    unsigned faces = 0;
    for (int axis = 0, rest = cell; axis < 3; axis++) {
        int32_t stride = blueprint->stride[axis];
        int32_t at = axis < 2 ? rest / stride : rest;
        rest -= at * stride;
        unsigned before = at > 0 && has_brick(blueprint, cell - stride);
        unsigned after = at + 1 < blueprint->size[axis] && has_brick(blueprint, cell + stride);
        faces |= (before | after << 1) << 2 * axis;
    }
    return faces;
}

// The bits of WINDOW cells from `first` on. Bytes outside the bitmap read as zeros.
static uint32_t window_at(const bk_blueprint *blueprint, int32_t first) {
    int32_t start = first >> 3;
    int32_t last = (blueprint->cells - 1) >> 3;
    uint32_t bits = 0;
    if (start >= 0 && start + 3 <= last) {
        const uint8_t *at = blueprint->bits + start;
        bits = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    } else {
        for (int32_t byte = start + 3; byte >= start; byte--) {
            bits = bits << 8 | (byte >= 0 && byte <= last ? blueprint->bits[byte] : 0);
        }
    }
    return bits >> (first & 7) & ((1U << WINDOW) - 1);
}

// The first cell from `from` on that has a brick, and one at each of the brick's faces; or -1.
static int32_t find_fit(const bk_blueprint *blueprint, bk_blueprint_brick *brick, int32_t from) {
    for (int32_t first = from; first < blueprint->cells; first += WINDOW) {
        // This sieve runs over the ends of rows, so what passes it is then checked in full.
        uint32_t likely = window_at(blueprint, first);
        for (int face = 0; likely && face < BK_FACES; face++) {
            if (brick->faces >> face & 1) {
                likely &= window_at(blueprint, first + step_across(blueprint, face));
            }
        }
        for (int32_t cell = first; likely && cell < blueprint->cells; cell++, likely >>= 1) {
            if (likely & 1) {
                brick->wanted = (uint8_t)faces_of_cell(blueprint, cell);
                if (!(brick->faces & ~brick->wanted)) {
                    return cell;
                }
            }
        }
    }
    return -1;
}

static void start_search(bk_blueprint_brick *brick, uint32_t search) {
    brick->says = (bk_blueprint_message){.search = search};
    brick->has_doubts = false;
}

// The cell that a neighbour's claim gives this brick.
static int64_t implied_place(const bk_blueprint *blueprint, const bk_blueprint_message *message,
                             int face) {
    return (int64_t)message->place - step_across(blueprint, face);
}

// Takes up the latest placement heard; of equal ones, that with the first root.
static void follow(const bk_blueprint *blueprint, bk_blueprint_message *own,
                   const bk_blueprint_message *const heard[BK_FACES]) {
    for (int face = 0; face < BK_FACES && own->phase != BK_BLUEPRINT_LOST; face++) {
        const bk_blueprint_message *other = heard[face];
        if (!other || other->search != own->search || other->phase == BK_BLUEPRINT_COLD) {
            continue;
        }
        int64_t place = implied_place(blueprint, other, face);
        if (other->phase >= BK_BLUEPRINT_LOST || place >= blueprint->cells) {
            *own = (bk_blueprint_message){.search = own->search, .phase = BK_BLUEPRINT_LOST};
        } else if (place > own->place || (place == own->place && (own->phase == BK_BLUEPRINT_COLD ||
                                                                  other->root < own->root))) {
            *own = (bk_blueprint_message){.search = own->search,
                                          .place = (uint32_t)place,
                                          .root = other->root,
                                          .depth = (uint16_t)(other->depth + 1),
                                          .parent = (uint8_t)face,
                                          .phase = BK_BLUEPRINT_CLAIMS};
        }
    }
}

// Proposes the next placement if this one does not fit the brick's own faces.
static void fit(const bk_blueprint *blueprint, bk_blueprint_brick *brick) {
    bk_blueprint_message *own = &brick->says;
    int32_t cell = find_fit(blueprint, brick, (int32_t)own->place);
    if (cell < 0) {
        *own = (bk_blueprint_message){.search = own->search, .phase = BK_BLUEPRINT_LOST};
    } else if (own->phase == BK_BLUEPRINT_COLD || (uint32_t)cell != own->place) {
        *own = (bk_blueprint_message){.search = own->search,
                                      .place = (uint32_t)cell,
                                      .root = (uint32_t)cell,
                                      .parent = BK_FACES,
                                      .phase = BK_BLUEPRINT_CLAIMS};
    }
}

static bool agrees(const bk_blueprint *blueprint, const bk_blueprint_message *own,
                   const bk_blueprint_message *other, int face) {
    return other && other->root == own->root && other->search == own->search &&
           other->phase != BK_BLUEPRINT_COLD && implied_place(blueprint, other, face) == own->place;
}

// The depth shows up a parent that was swapped for a new brick between two updates.
static bool is_orphan(const bk_blueprint *blueprint, const bk_blueprint_message *own,
                      const bk_blueprint_message *const heard[BK_FACES]) {
    return own->parent < BK_FACES && !(agrees(blueprint, own, heard[own->parent], own->parent) &&
                                       (uint16_t)(heard[own->parent]->depth + 1) == own->depth);
}

static void echo(const bk_blueprint *blueprint, bk_blueprint_brick *brick,
                 const bk_blueprint_message *const heard[BK_FACES]) {
    bk_blueprint_message *own = &brick->says;
    own->phase = BK_BLUEPRINT_CLAIMS;
    own->bricks = 0;
    if (brick->waited < blueprint->patience) {
        brick->waited++;
        return;
    }
    uint32_t bricks = 1;
    for (int face = 0; face < BK_FACES; face++) {
        const bk_blueprint_message *other = heard[face];
        if (!other) {
            continue;
        }
        bool is_child = other->parent == bk_face_opposite(face);
        if (!agrees(blueprint, own, other, face) ||
            (is_child && other->phase == BK_BLUEPRINT_CLAIMS)) {
            return;
        }
        bricks += is_child ? other->bricks : 0;
    }
    own->bricks = bricks;
    own->phase = BK_BLUEPRINT_CHECKED;
    bool is_root = own->parent == BK_FACES;
    if (is_root && bricks < blueprint->few &&
        brick->waited < blueprint->patience + blueprint->delay) {
        brick->waited++;
    } else if (is_root || heard[own->parent]->phase == BK_BLUEPRINT_SETTLED) {
        own->phase = BK_BLUEPRINT_SETTLED;
    }
}

static bool differs(const bk_blueprint_brick *a, const bk_blueprint_brick *b) {
    return a->says.place != b->says.place || a->says.phase != b->says.phase ||
           a->says.root != b->says.root || a->says.search != b->says.search ||
           a->says.bricks != b->says.bricks || a->waited != b->waited || a->faces != b->faces;
}

bool bk_blueprint_step(const bk_blueprint *blueprint, bk_blueprint_brick *brick,
                       const bk_blueprint_message *const heard[BK_FACES]) {
    const bk_blueprint_brick before = *brick;
    bk_blueprint_message *own = &brick->says;
    unsigned faces = 0;
    for (int face = 0; face < BK_FACES; face++) {
        faces |= (unsigned)(heard[face] != NULL) << face;
        if (heard[face] && heard[face]->search > own->search) {
            start_search(brick, heard[face]->search);
        }
    }
    if (faces != brick->faces) {
        brick->faces = (uint8_t)faces;
        brick->has_doubts = true;
        brick->waited = 0;
    }
    bool was_cold = own->phase == BK_BLUEPRINT_COLD;
    follow(blueprint, own, heard);
    if (own->phase != BK_BLUEPRINT_LOST &&
        (was_cold || own->place != before.says.place || faces != before.faces)) {
        fit(blueprint, brick);
    }
    bool is_lost = own->phase == BK_BLUEPRINT_LOST;
    bool is_open = !is_lost && own->phase != BK_BLUEPRINT_SETTLED;
    if (is_lost ? brick->has_doubts : is_open && is_orphan(blueprint, own, heard)) {
        start_search(brick, own->search + 1);
    } else if (is_open) {
        echo(blueprint, brick, heard);
    }
    return differs(brick, &before);
}

void bk_blueprint_encode(const bk_blueprint_message *message,
                         uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES]) {
    const uint32_t words[] = {message->search, message->place, message->root, message->bricks,
                              message->depth | (uint32_t)message->parent << 16 |
                                  (uint32_t)message->phase << 24};
    for (int i = 0; i < BK_BLUEPRINT_MESSAGE_BYTES; i++) {
        bytes[i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
    }
}

bk_blueprint_message bk_blueprint_decode(const uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES]) {
    uint32_t words[BK_BLUEPRINT_MESSAGE_BYTES / 4] = {0};
    for (int i = 0; i < BK_BLUEPRINT_MESSAGE_BYTES; i++) {
        words[i / 4] |= (uint32_t)bytes[i] << 8 * (i % 4);
    }
    return (bk_blueprint_message){
        words[0], words[1], words[2], words[3], (uint16_t)words[4], bytes[18], bytes[19],
    };
}
