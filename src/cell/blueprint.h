// The blueprint rule for one brick: it holds the target's bitmap, and agrees with its neighbours on
// where in it they sit. It asks for a brick only once its whole piece is known to agree.
//
// Bricks may update at any time and in any order, and come and go. On a face, messages may be lost
// or repeated but must not overtake each other.
#ifndef BK_CELL_BLUEPRINT_H
#define BK_CELL_BLUEPRINT_H

#include "base/face.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BK_BLUEPRINT_MESSAGE_BYTES = 20, BK_MAX_BLUEPRINT_CELLS = 1 << 30 };

// Constant, and the same in every brick.
typedef struct {
    const uint8_t *bits; // cell i, in C order, is bit i % 8 of byte i / 8
    int32_t size[3], stride[3];
    int32_t cells;
    uint32_t patience;
    // A piece of fewer than `few` bricks may fit in the wrong place, so it waits `delay` updates
    // before it asks. That gives a larger piece the time to grow up to it.
    uint32_t few, delay;
} bk_blueprint;

// The length of a bitmap, or 0 for a size past the limit.
size_t bk_blueprint_bytes(const int32_t size[3]);
// `bits` must outlive the blueprint. `patience` is how many updates a brick may need to hear from
// every neighbour for the first time: 0 if it hears them all before its first.
// bk_blueprint_draw in repair/drawing.h makes the bitmap of a shape.
void bk_blueprint_init(bk_blueprint *blueprint, const int32_t size[3], const uint8_t *bits,
                       uint32_t patience);

typedef enum {
    BK_BLUEPRINT_COLD,    // it has no claim yet
    BK_BLUEPRINT_CLAIMS,  // `place` fits its own faces
    BK_BLUEPRINT_CHECKED, // and so say all the bricks that took the claim from it
    BK_BLUEPRINT_SETTLED, // and so says the whole piece
    BK_BLUEPRINT_LOST,    // the piece fits nowhere in the target
} bk_blueprint_phase;

// The same message goes out on every face.
typedef struct {
    uint32_t search; // counts the fresh starts; a later one overrules all that came before
    uint32_t place;  // the brick's cell in the bitmap
    uint32_t root;   // the cell of the brick that proposed this placement
    uint32_t bricks; // once checked: itself and those that took the claim from it
    uint16_t depth;  // hops from the root, which may wrap
    uint8_t parent;  // the face that the claim came from, or BK_FACES at the root
    uint8_t phase;   // a bk_blueprint_phase
} bk_blueprint_message;

// A brick starts as zeros, and may send `says` from then on.
typedef struct {
    bk_blueprint_message says;
    uint32_t waited;     // updates since its faces changed, as far as they count
    uint8_t faces;       // a bit for each face that has a neighbour
    uint8_t wanted;      // and for each that has one in the target
    uint16_t has_doubts; // its faces have changed since the search began
} bk_blueprint_brick;

// `heard` holds the last message of each neighbour, or NULL for an empty face. Returns false if
// nothing changed; then nothing will until the brick hears something else.
bool bk_blueprint_step(const bk_blueprint *blueprint, bk_blueprint_brick *brick,
                       const bk_blueprint_message *const heard[BK_FACES]);

// A bit for each face at which a brick is missing.
static inline unsigned bk_blueprint_asks(const bk_blueprint_brick *brick) {
    return brick->says.phase == BK_BLUEPRINT_SETTLED ? brick->wanted & ~brick->faces & 0xffU : 0;
}

// A message's fields in order, each little-endian. Any bytes are safe to decode and to hear.
void bk_blueprint_encode(const bk_blueprint_message *message,
                         uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES]);
bk_blueprint_message bk_blueprint_decode(const uint8_t bytes[BK_BLUEPRINT_MESSAGE_BYTES]);

#endif
