// Pulses on one line, and the receiver that gathers them into trains. docs/wire.md is the spec.
// Everything here is inlined, so that an interrupt handler in RAM never calls into flash.
#ifndef BK_WIRE_PULSES_H
#define BK_WIRE_PULSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BK_WIRE_INLINE static inline __attribute__((always_inline))

typedef enum { BK_WIRE_FAST, BK_WIRE_PAPER } bk_wire_link;

// A symbol is one of the three widths. On the paper's link they mean 0, 1 and the header.
enum { BK_SHORT, BK_MEDIUM, BK_LONG, BK_SYMBOLS };

enum {
    BK_PULSES_PER_SECOND = 2400,
    BK_SHORT_US = 82,
    BK_MEDIUM_US = 184,
    BK_LONG_US = 266,
    BK_MEDIUM_FROM_US = 143,
    BK_LONG_FROM_US = 225,

    // A fast train is over when no pulse has started for two and a half slots, so one lost pulse
    // does not split it. A sender leaves BK_GAP_SLOTS empty.
    BK_TRAIN_END_US = 1042,
    BK_GAP_SLOTS = 5,

    BK_PAPER_PULSES = 897,
    BK_MAX_PULSES = 900,
};

typedef struct {
    uint16_t count;
    uint8_t packed[BK_MAX_PULSES / 4];
} bk_train;

BK_WIRE_INLINE int bk_train_symbol(const bk_train *train, int index) {
    return train->packed[index >> 2] >> (index & 3) * 2 & 3;
}

// A full train takes no more. It is then longer than any frame.
BK_WIRE_INLINE void bk_train_append(bk_train *train, int symbol) {
    int at = train->count;
    if (at < BK_MAX_PULSES) {
        uint8_t *byte = &train->packed[at >> 2];
        int shift = (at & 3) * 2;
        *byte = (uint8_t)((*byte & ((1 << shift) - 1)) | symbol << shift);
        train->count = (uint16_t)(at + 1);
    }
}

// How long the line stays high.
BK_WIRE_INLINE uint32_t bk_symbol_us(int symbol) {
    return BK_SHORT_US + (symbol >= BK_MEDIUM) * (BK_MEDIUM_US - BK_SHORT_US) +
           (symbol >= BK_LONG) * (BK_LONG_US - BK_MEDIUM_US);
}

// The time that this many slots take, rounded down: 1,000,000 / 2,400 is 1250 / 3.
BK_WIRE_INLINE uint32_t bk_slots_us(uint32_t slots) {
    return slots * 1250 / 3;
}

// One for each face; start it as (bk_receiver){link}. Times are microseconds, and may wrap.
typedef struct {
    bk_wire_link link;
    uint32_t rose_at;
    bool high;
    uint8_t filling;
    bk_train trains[2];
} bk_receiver;

BK_WIRE_INLINE const bk_train *bk_receiver_hand_over(bk_receiver *receiver) {
    const bk_train *finished = &receiver->trains[receiver->filling];
    receiver->filling ^= 1;
    receiver->trains[receiver->filling].count = 0;
    return finished;
}

// This and bk_receiver_edge return a finished train, which lasts until the next one does, or NULL.
// Call this once a slot, or at least soon after a line falls quiet. Neither may interrupt the
// other.
BK_WIRE_INLINE const bk_train *bk_receiver_poll(bk_receiver *receiver, uint32_t now) {
    bool over = receiver->link == BK_WIRE_FAST && now - receiver->rose_at >= BK_TRAIN_END_US &&
                receiver->trains[receiver->filling].count;
    return over ? bk_receiver_hand_over(receiver) : NULL;
}

BK_WIRE_INLINE const bk_train *bk_receiver_edge(bk_receiver *receiver, bool high, uint32_t now) {
    bool was_high = receiver->high;
    receiver->high = high;
    if (high) {
        const bk_train *finished = bk_receiver_poll(receiver, now);
        receiver->rose_at = now;
        return finished;
    }
    if (!was_high) {
        return NULL;
    }
    uint32_t width = now - receiver->rose_at;
    int symbol = (width >= BK_MEDIUM_FROM_US) + (width >= BK_LONG_FROM_US);
    bk_train *train = &receiver->trains[receiver->filling];
    if (receiver->link == BK_WIRE_FAST) {
        bk_train_append(train, symbol);
        return NULL;
    }
    // A header abandons the train before it, and nothing counts until one has come.
    const bk_train *finished = NULL;
    if (symbol == BK_LONG && train->count) {
        finished = bk_receiver_hand_over(receiver);
        train = &receiver->trains[receiver->filling];
    }
    if (symbol == BK_LONG || train->count) {
        bk_train_append(train, symbol);
    }
    return train->count == BK_PAPER_PULSES ? bk_receiver_hand_over(receiver) : finished;
}

#endif
