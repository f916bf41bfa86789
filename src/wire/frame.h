// Frames of both links, and their trains of pulses. docs/wire.md is the spec.
#ifndef BK_WIRE_FRAME_H
#define BK_WIRE_FRAME_H

#include "wire/pulses.h"

enum {
    BK_PAPER_BYTES = 112,
    BK_FAST_HEADER_BYTES = 6, // the tag and the sequence number
    BK_MAX_MESSAGE_BYTES = 128,
    BK_MAX_FRAME_BYTES = BK_FAST_HEADER_BYTES + BK_MAX_MESSAGE_BYTES,
    BK_CHECK_PULSES = 14,
};

typedef struct {
    uint16_t size; // 0 for a train that was rejected
    uint8_t bytes[BK_MAX_FRAME_BYTES];
} bk_frame;

int bk_frame_pulses(bk_wire_link link, int size);
void bk_frame_encode(bk_wire_link link, const bk_frame *frame, bk_train *train);
// False, and a size of 0, if the train is not a sound frame.
bool bk_frame_decode(bk_wire_link link, const bk_train *train, bk_frame *frame);

// What a fast frame says.
typedef struct {
    uint32_t tag;
    uint16_t sequence;
    int size;
    const void *message;
} bk_packet;

void bk_frame_of_packet(bk_packet packet, bk_frame *frame);
// The message points into the frame, which must not be a rejected one.
bk_packet bk_frame_packet(const bk_frame *frame);

void bk_frame_of_survey(bk_wire_link link, uint64_t id, bk_frame *frame);
bool bk_frame_is_survey(bk_wire_link link, const bk_frame *frame, uint64_t *id);

#endif
