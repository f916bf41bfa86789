#include "support/support.h"

#include "base/random.h"
#include "wire/frame.h"
#include <string.h>

enum { NOTHING = -1, FRAMES = 1000000, USUAL_BYTES = 38 };

static bk_frame random_frame(bk_random *random, int size) {
    bk_frame frame = {(uint16_t)size};
    for (int i = 0; i < size; i++) {
        frame.bytes[i] = (uint8_t)bk_random_next(random);
    }
    return frame;
}

static bool same_frame(const bk_frame *a, const bk_frame *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

// A line with a receiver on it, which counts the frames that it accepts.
typedef struct {
    bk_receiver receiver;
    uint32_t start; // of the next train
    int accepted;
    bk_frame last;
} line;

static void take(line *wire, const bk_train *train) {
    bk_frame frame;
    if (train && bk_frame_decode(wire->receiver.link, train, &frame)) {
        wire->accepted++;
        wire->last = frame;
    }
}

static void pulse(line *wire, uint32_t at, uint32_t width) {
    take(wire, bk_receiver_edge(&wire->receiver, true, at));
    take(wire, bk_receiver_edge(&wire->receiver, false, at + width));
}

// Pulse `lost` is left out, and a short one goes late in slot `extra`, which may be in the gap.
static void send(line *wire, const bk_train *train, int lost, int extra, int stretch_us) {
    for (int slot = 0; slot < train->count + BK_GAP_SLOTS; slot++) {
        uint32_t at = wire->start + bk_slots_us(slot);
        if (slot < train->count && slot != lost) {
            pulse(wire, at, bk_symbol_us(bk_train_symbol(train, slot)) + stretch_us);
        }
        if (slot == extra) {
            pulse(wire, at + 300, BK_SHORT_US);
        }
    }
    wire->start += bk_slots_us(train->count + BK_GAP_SLOTS);
    take(wire, bk_receiver_poll(&wire->receiver, wire->start));
}

static void frames_cross_a_line_with_widths_40_us_off(void **state) {
    (void)state;
    bk_random random = bk_random_stream(1, 0);
    for (bk_wire_link link = BK_WIRE_FAST; link <= BK_WIRE_PAPER; link++) {
        line wire = {{link}, UINT32_MAX - 3000000}; // the clock wraps on the way
        for (int size = BK_FAST_HEADER_BYTES, sent = 1; size <= BK_MAX_FRAME_BYTES;
             size++, sent++) {
            bk_frame frame = random_frame(&random, link == BK_WIRE_FAST ? size : BK_PAPER_BYTES);
            bk_train train;
            bk_frame_encode(link, &frame, &train);
            assert_int_equal(train.count, bk_frame_pulses(link, frame.size));
            send(&wire, &train, NOTHING, NOTHING, size % 2 ? 40 : -40);
            assert_int_equal(wire.accepted, sent);
            assert_true(same_frame(&wire.last, &frame));
        }
    }
}

static void assert_train_begins(const bk_train *train, const char *symbols) {
    char text[BK_MAX_PULSES + 1] = "";
    for (int i = 0; i < train->count && symbols[i]; i++) {
        text[i] = (char)('0' + bk_train_symbol(train, i));
    }
    assert_string_equal(text, symbols);
}

static void the_papers_frame_is_a_header_and_floats_low_bit_first(void **state) {
    (void)state;
    bk_frame frame = {BK_PAPER_BYTES};
    memcpy(frame.bytes, &(float){1}, sizeof(float));
    bk_train train;
    bk_frame_encode(BK_WIRE_PAPER, &frame, &train);
    assert_int_equal(train.count, 897);
    assert_int_equal(bk_slots_us(train.count), 373750);
    assert_train_begins(&train, "2000000000000000000000001111111000");
    assert_true(bk_symbol_us(0) == 82 && bk_symbol_us(1) == 184 && bk_symbol_us(2) == 266);

    uint64_t id;
    assert_false(bk_frame_is_survey(BK_WIRE_PAPER, &frame, &id));
    bk_frame_of_survey(BK_WIRE_PAPER, 52777198118760, &frame);
    assert_memory_equal(frame.bytes, "\x68\x67\x25\x26\0\x30\0\0ddd", 11);
    frame.bytes[BK_PAPER_BYTES - 11] = 0;
    assert_true(bk_frame_is_survey(BK_WIRE_PAPER, &frame, &id) && id == 52777198118760);
    frame.bytes[BK_PAPER_BYTES - 10] = 0;
    assert_false(bk_frame_is_survey(BK_WIRE_PAPER, &frame, &id));
}

// The example of docs/wire.md, which pins version 1.
static void the_fast_frame_is_as_specified(void **state) {
    (void)state;
    bk_frame frame;
    bk_frame_of_packet((bk_packet){0x12345678, 5, 2, (int8_t[]){127, -2}}, &frame);
    assert_memory_equal(frame.bytes, "\x78\x56\x34\x12\x05\x00\x7f\xfe", 8);
    bk_train train;
    bk_frame_encode(BK_WIRE_FAST, &frame, &train);
    assert_int_equal(train.count, 58);
    assert_train_begins(&train, "0021011012001201020211020000000021210121210111002200110002");
}

// The spec's arithmetic, digit by digit. Digit i belongs to x^i.
typedef struct {
    uint8_t digits[BK_CHECK_PULSES];
} residue;

static residue times_x_plus(residue rest, int digit) {
    static const uint8_t generator[BK_CHECK_PULSES] = {2, 2, 0, 1, 1, 0, 0, 0, 2, 1};
    residue next;
    for (int i = 0; i < BK_CHECK_PULSES; i++) {
        int below = i ? rest.digits[i - 1] : digit;
        next.digits[i] = (below + 2 * rest.digits[BK_CHECK_PULSES - 1] * generator[i]) % 3;
    }
    return next;
}

static bool is_zero_sum(const residue *a, int times_a, const residue *b, int times_b) {
    for (int i = 0; i < BK_CHECK_PULSES; i++) {
        if (((i == 0) + times_a * a->digits[i] + times_b * b->digits[i]) % 3) {
            return false;
        }
    }
    return true;
}

// A train is accepted only if the generator divides it. Any one to three errors are a multiple of
// 1 + a x^i + b x^j, and it divides none of those.
static void no_three_wrong_pulses_can_pass_the_check(void **state) {
    (void)state;
    bk_random random = bk_random_stream(2, 0);
    bk_frame frame = random_frame(&random, BK_MAX_FRAME_BYTES);
    bk_train train;
    bk_frame_encode(BK_WIRE_FAST, &frame, &train);
    residue rest;
    memset(&rest, 1, sizeof rest);
    for (int i = 0; i < train.count; i++) {
        rest = times_x_plus(rest, bk_train_symbol(&train, i));
    }
    assert_memory_equal(&rest, &(residue){0}, sizeof rest);

    static residue powers[BK_MAX_PULSES] = {{{1}}};
    int passes = 0;
    for (int j = 1; j < BK_MAX_PULSES; j++) {
        powers[j] = times_x_plus(powers[j - 1], 0);
        for (int i = 0; i < j; i++) {
            for (int both = 0; both < 6; both++) {
                passes += is_zero_sum(&powers[i], i ? both % 3 : 0, &powers[j], 1 + both / 3);
            }
        }
    }
    assert_int_equal(passes, 0);
}

static void change_widths(bk_train *train, int count, bk_random *random) {
    const bk_train before = *train;
    while (count) {
        int at = bk_random_int(random, 0, train->count - 1);
        int old = bk_train_symbol(&before, at);
        if (bk_train_symbol(train, at) == old) {
            int wrong = (old + bk_random_int(random, 1, 2)) % BK_SYMBOLS;
            train->packed[at / 4] ^= (old ^ wrong) << at % 4 * 2;
            count--;
        }
    }
}

// A fifth each with one, two and three wrong widths, a lost pulse and an extra one.
static void a_million_damaged_frames_are_all_rejected(void **state) {
    (void)state;
    enum { DAMAGES_PER_FRAME = 20, KINDS = 5 };
    bk_random random = bk_random_stream(3, 0);
    line wire = {{BK_WIRE_FAST}};
    for (int made = 0; made < FRAMES / DAMAGES_PER_FRAME; made++) {
        int size = made % 8 ? USUAL_BYTES
                            : bk_random_int(&random, BK_FAST_HEADER_BYTES, BK_MAX_FRAME_BYTES);
        bk_frame frame = random_frame(&random, size);
        bk_train sound;
        bk_frame_encode(BK_WIRE_FAST, &frame, &sound);
        for (int damage = 0; damage < DAMAGES_PER_FRAME; damage++) {
            bk_train train = sound;
            int kind = damage % KINDS, at = bk_random_int(&random, 0, train.count - 1);
            if (kind < 3) {
                change_widths(&train, 1 + kind, &random);
                take(&wire, &train);
            } else {
                send(&wire, &train, kind == 3 ? at : NOTHING, kind == 4 ? at : NOTHING, 0);
            }
        }
        take(&wire, &sound);
        assert_int_equal(wire.accepted, made + 1);
    }
}

static void a_pulse_in_the_gap_spoils_at_most_one_frame(void **state) {
    (void)state;
    bk_random random = bk_random_stream(4, 0);
    bk_frame frame = random_frame(&random, USUAL_BYTES);
    bk_train train;
    bk_frame_encode(BK_WIRE_FAST, &frame, &train);
    for (int slot = 0; slot < BK_GAP_SLOTS; slot++) {
        line wire = {{BK_WIRE_FAST}};
        send(&wire, &train, NOTHING, train.count + slot, 0);
        send(&wire, &train, NOTHING, NOTHING, 0);
        send(&wire, &train, NOTHING, NOTHING, 0);
        assert_true(wire.accepted >= 2 && same_frame(&wire.last, &frame));
    }
}

static void neither_link_takes_the_others_frames_or_endless_pulses(void **state) {
    (void)state;
    bk_random random = bk_random_stream(5, 0);
    for (bk_wire_link link = BK_WIRE_FAST; link <= BK_WIRE_PAPER; link++) {
        line wire = {{link}};
        bk_frame frame = random_frame(&random, BK_PAPER_BYTES);
        bk_train train;
        bk_frame_encode(!link, &frame, &train);
        send(&wire, &train, NOTHING, NOTHING, 0);
        pulse(&wire, wire.start, BK_LONG_US);
        for (int slot = 0; slot < 4 * BK_MAX_PULSES; slot++) {
            pulse(&wire, wire.start += bk_slots_us(1), slot % 800 ? BK_SHORT_US : BK_LONG_US);
        }
        wire.start += bk_slots_us(BK_GAP_SLOTS);
        assert_int_equal(wire.accepted, 0);
        bk_frame_encode(link, &frame, &train);
        send(&wire, &train, NOTHING, NOTHING, 0);
        assert_int_equal(wire.accepted, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_cross_a_line_with_widths_40_us_off),
        cmocka_unit_test(the_papers_frame_is_a_header_and_floats_low_bit_first),
        cmocka_unit_test(the_fast_frame_is_as_specified),
        cmocka_unit_test(no_three_wrong_pulses_can_pass_the_check),
        cmocka_unit_test(a_million_damaged_frames_are_all_rejected),
        cmocka_unit_test(a_pulse_in_the_gap_spoils_at_most_one_frame),
        cmocka_unit_test(neither_link_takes_the_others_frames_or_endless_pulses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
