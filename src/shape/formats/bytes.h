// Integers in binary files.
#ifndef BK_SHAPE_FORMATS_BYTES_H
#define BK_SHAPE_FORMATS_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

static inline uint64_t bk_bytes_unsigned(const uint8_t *bytes, int size, bool big_endian) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) {
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    return value;
}

// Little-endian, as is the next.
static inline uint32_t bk_bytes_u32(const uint8_t *bytes) {
    return (uint32_t)bk_bytes_unsigned(bytes, 4, false);
}

static inline void bk_bytes_put_u32(FILE *stream, uint32_t value) {
    for (int shift = 0; shift < 32; shift += 8) {
        putc_unlocked((int)(value >> shift & 0xff), stream);
    }
}

#endif
