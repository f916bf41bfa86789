#include "wire/frame.h"

enum { PAIR_BITS = 3, PAIR_VALUES = 1 << PAIR_BITS };
enum { ID_BYTES = 8, SURVEY_FILL = 100, SURVEY_KNOWN_BY = 10 };

// The check is a CRC over the three widths, so that a wrong pulse is one wrong digit. Its generator
// is x^14 + x^9 + 2x^8 + x^4 + x^3 + 2x + 2, a BCH code of distance 4 up to 2,186 pulses. Bit i of
// `ones` or of `twos` is set when the digit of x^i is 1 or 2.
typedef struct {
    uint32_t ones, twos;
} digits;

enum { GENERATOR_ONES = 0x218, GENERATOR_TWOS = 0x103, ALL_DIGITS = (1 << BK_CHECK_PULSES) - 1 };
static const digits check_start = {ALL_DIGITS, 0};

static digits add(digits a, digits b) {
    uint32_t differ = (a.ones | b.twos) ^ (a.twos | b.ones);
    return (digits){(a.twos | b.twos) ^ differ, (a.ones | b.ones) ^ differ};
}

// Multiplies by x and adds the symbol, modulo the generator.
static digits shift_in(digits rest, int symbol) {
    uint32_t one = 0 - (rest.ones >> (BK_CHECK_PULSES - 1));
    uint32_t two = 0 - (rest.twos >> (BK_CHECK_PULSES - 1));
    digits shifted = {(rest.ones << 1 & ALL_DIGITS) | (symbol & 1),
                      (rest.twos << 1 & ALL_DIGITS) | symbol >> 1};
    return add(shifted, (digits){(one & GENERATOR_TWOS) | (two & GENERATOR_ONES),
                                 (one & GENERATOR_ONES) | (two & GENERATOR_TWOS)});
}

static digits remainder_of(const bk_train *train) {
    digits rest = check_start;
    for (int i = 0; i < train->count; i++) {
        rest = shift_in(rest, bk_train_symbol(train, i));
    }
    return rest;
}

int bk_frame_pulses(bk_wire_link link, int size) {
    return link == BK_WIRE_PAPER ? 1 + 8 * size
                                 : (8 * size + PAIR_BITS - 1) / PAIR_BITS * 2 + BK_CHECK_PULSES;
}

static void encode_fast(const bk_frame *frame, bk_train *train) {
    uint32_t waiting = 0;
    for (int taken = 0, bits = 0; taken < frame->size || bits > 0; bits -= PAIR_BITS) {
        if (bits < PAIR_BITS && taken < frame->size) {
            waiting |= (uint32_t)frame->bytes[taken++] << bits;
            bits += 8;
        }
        bk_train_append(train, (int)(waiting % PAIR_VALUES / BK_SYMBOLS));
        bk_train_append(train, (int)(waiting % PAIR_VALUES % BK_SYMBOLS));
        waiting >>= PAIR_BITS;
    }
    digits rest = remainder_of(train);
    for (int i = 0; i < BK_CHECK_PULSES; i++) {
        rest = shift_in(rest, 0);
    }
    // Negated, so that the whole train leaves no remainder.
    for (int i = BK_CHECK_PULSES - 1; i >= 0; i--) {
        bk_train_append(train, (int)((rest.twos >> i & 1) + 2 * (rest.ones >> i & 1)));
    }
}

void bk_frame_encode(bk_wire_link link, const bk_frame *frame, bk_train *train) {
    train->count = 0;
    if (link == BK_WIRE_FAST) {
        encode_fast(frame, train);
        return;
    }
    bk_train_append(train, BK_LONG);
    for (int bit = 0; bit < 8 * frame->size; bit++) {
        bk_train_append(train, frame->bytes[bit / 8] >> bit % 8 & 1);
    }
}

// Every frame has an even count of pulses, so one more or fewer is never a frame.
static int decode_fast(const bk_train *train, uint8_t *bytes) {
    int data_pulses = train->count - BK_CHECK_PULSES;
    int size = data_pulses / 2 * PAIR_BITS / 8;
    if (size < BK_FAST_HEADER_BYTES || size > BK_MAX_FRAME_BYTES ||
        bk_frame_pulses(BK_WIRE_FAST, size) != train->count) {
        return 0;
    }
    uint32_t waiting = 0;
    for (int i = 0, bits = 0; i < data_pulses; i += 2) {
        uint32_t value = BK_SYMBOLS * bk_train_symbol(train, i) + bk_train_symbol(train, i + 1);
        if (value >= PAIR_VALUES) {
            return 0;
        }
        waiting |= value << bits;
        bits += PAIR_BITS;
        if (bits >= 8) {
            *bytes++ = (uint8_t)waiting;
            waiting >>= 8;
            bits -= 8;
        }
    }
    digits rest = remainder_of(train);
    return waiting || rest.ones || rest.twos ? 0 : size;
}

static int decode_paper(const bk_train *train, uint8_t *bytes) {
    if (train->count != BK_PAPER_PULSES) {
        return 0;
    }
    for (int at = 0; at < BK_PAPER_BYTES; at++) {
        bytes[at] = 0;
        for (int bit = 0; bit < 8; bit++) {
            bytes[at] |= (bk_train_symbol(train, 1 + 8 * at + bit) & 1) << bit;
        }
    }
    return BK_PAPER_BYTES;
}

bool bk_frame_decode(bk_wire_link link, const bk_train *train, bk_frame *frame) {
    frame->size = (uint16_t)(link == BK_WIRE_FAST ? decode_fast(train, frame->bytes)
                                                  : decode_paper(train, frame->bytes));
    return frame->size;
}

// Numbers are little-endian, on the wire as on every chip that runs this.
void bk_frame_of_packet(bk_packet packet, bk_frame *frame) {
    frame->size = (uint16_t)(BK_FAST_HEADER_BYTES + packet.size);
    __builtin_memcpy(frame->bytes, &packet.tag, sizeof packet.tag);
    __builtin_memcpy(frame->bytes + sizeof packet.tag, &packet.sequence, sizeof packet.sequence);
    __builtin_memcpy(frame->bytes + BK_FAST_HEADER_BYTES, packet.message, packet.size);
}

bk_packet bk_frame_packet(const bk_frame *frame) {
    bk_packet packet = {0, 0, frame->size - BK_FAST_HEADER_BYTES,
                        frame->bytes + BK_FAST_HEADER_BYTES};
    __builtin_memcpy(&packet.tag, frame->bytes, sizeof packet.tag);
    __builtin_memcpy(&packet.sequence, frame->bytes + sizeof packet.tag, sizeof packet.sequence);
    return packet;
}

// On both links a survey frame is an id, and then bytes of 100.
static int survey_size(bk_wire_link link) {
    return link == BK_WIRE_PAPER ? BK_PAPER_BYTES : ID_BYTES + SURVEY_KNOWN_BY;
}

void bk_frame_of_survey(bk_wire_link link, uint64_t id, bk_frame *frame) {
    frame->size = (uint16_t)survey_size(link);
    __builtin_memcpy(frame->bytes, &id, ID_BYTES);
    __builtin_memset(frame->bytes + ID_BYTES, SURVEY_FILL, frame->size - ID_BYTES);
}

bool bk_frame_is_survey(bk_wire_link link, const bk_frame *frame, uint64_t *id) {
    if (frame->size != survey_size(link)) {
        return false;
    }
    for (int at = frame->size - SURVEY_KNOWN_BY; at < frame->size; at++) {
        if (frame->bytes[at] != SURVEY_FILL) {
            return false;
        }
    }
    __builtin_memcpy(id, frame->bytes, ID_BYTES);
    return true;
}
