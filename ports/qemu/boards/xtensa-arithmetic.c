// Debian's Xtensa compiler is for a chip that has these routines in its ROM, so its libgcc lacks
// them. Floats round to the nearest, with ties to even; none here is infinite or not a number.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <stdint.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

uint64_t __umulsidi3(uint32_t a, uint32_t b) {
    uint32_t low = (a & 0xffff) * (b & 0xffff);
    uint32_t middle = (a >> 16) * (b & 0xffff) + (low >> 16);
    uint32_t other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
    return (uint64_t)((a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16)) << 32 | (a * b);
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
    uint32_t across = (uint32_t)(a >> 32) * (uint32_t)b + (uint32_t)a * (uint32_t)(b >> 32);
    return __umulsidi3((uint32_t)a, (uint32_t)b) + ((uint64_t)across << 32);
}

uint64_t __udivdi3(uint64_t a, uint64_t b) {
    uint64_t quotient = 0, bit = 1;
    for (; b < a && !(b >> 63); b <<= 1) {
        bit <<= 1;
    }
    for (; bit; bit >>= 1, b >>= 1) {
        if (a >= b) {
            a -= b;
            quotient |= bit;
        }
    }
    return quotient;
}

uint64_t __umoddi3(uint64_t a, uint64_t b) {
    return a - __udivdi3(a, b) * b;
}

int64_t __divdi3(int64_t a, int64_t b) {
    uint64_t size =
        __udivdi3(a < 0 ? -(uint64_t)a : (uint64_t)a, b < 0 ? -(uint64_t)b : (uint64_t)b);
    return (int64_t)((a < 0) == (b < 0) ? size : -size);
}

uint32_t __udivsi3(uint32_t a, uint32_t b) {
    return (uint32_t)__udivdi3(a, b);
}

uint32_t __umodsi3(uint32_t a, uint32_t b) {
    return (uint32_t)__umoddi3(a, b);
}

int32_t __divsi3(int32_t a, int32_t b) {
    return (int32_t)__divdi3(a, b);
}

// Floats travel in integer registers, so these take and give their bits.
#define SIGN 0x80000000U

// A float's size is significand * 2^(exponent - 150).
static int exponent_of(uint32_t bits) {
    int field = (int)(bits >> 23 & 0xff);
    return field ? field : 1;
}

static uint32_t significand_of(uint32_t bits) {
    return (bits & 0x7fffff) | (bits & 0x7f800000 ? 0x800000 : 0);
}

// The lowest bit remembers whether any that was lost was set.
static uint32_t shift_down(uint32_t value, int by) {
    return by > 31 ? value != 0 : value >> by | ((value & ((1U << by) - 1)) != 0);
}

// Rounds value * 2^(exponent - 157).
static uint32_t to_float(uint32_t sign, int exponent, uint32_t value) {
    if (!value) {
        return sign;
    }
    int up = __builtin_clz(value) - 1;
    up = exponent - up < 1 ? exponent - 1 : up;
    value = up < 0 ? shift_down(value, -up) : value << up;
    return sign | (((uint32_t)(exponent - up - 1) << 23) + ((value + 63 + (value >> 7 & 1)) >> 7));
}

uint32_t __addsf3(uint32_t a, uint32_t b) {
    uint32_t large = a << 1 < b << 1 ? b : a, small = a ^ b ^ large;
    uint32_t value = significand_of(large) << 7;
    uint32_t other =
        shift_down(significand_of(small) << 7, exponent_of(large) - exponent_of(small));
    value = (a ^ b) & SIGN ? value - other : value + other;
    return to_float((value ? large : a & b) & SIGN, exponent_of(large), value);
}

uint32_t __subsf3(uint32_t a, uint32_t b) {
    return __addsf3(a, b ^ SIGN);
}

uint32_t __mulsf3(uint32_t a, uint32_t b) {
    uint64_t product = __umulsidi3(significand_of(a) << 8, significand_of(b) << 8);
    return to_float((a ^ b) & SIGN, exponent_of(a) + exponent_of(b) - 127,
                    (uint32_t)(product >> 32) | ((uint32_t)product != 0));
}

uint32_t __floatsisf(int32_t a) {
    return to_float((uint32_t)a & SIGN, 157, a < 0 ? -(uint32_t)a : (uint32_t)a);
}
// NOLINTEND(bugprone-reserved-identifier)
