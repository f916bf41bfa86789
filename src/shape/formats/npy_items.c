// The items of an .npy array, as numbers or text.
#include "shape/formats/npy.h"

#include "os/fail.h"
#include "shape/formats/bytes.h"
#include <math.h>
#include <string.h>

bk_status bk_npy_read(const bk_npy *array, void *items, size_t count, bk_error *error) {
    if (fread(items, (size_t)array->item_size, count, array->stream) != count) {
        return BK_FAIL(error, BK_ERROR_INPUT, "the array's data is damaged or cut off");
    }
    return BK_OK;
}

static double half_float(unsigned bits) {
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

static double real_number(const uint8_t *item, int size, bool big_endian) {
    union {
        uint8_t bytes[sizeof(long double)];
        uint16_t half;
        float single;
        double twice;
        long double extended;
    } value = {0};
    bool swap = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    for (int i = 0; i < size; i++) {
        value.bytes[i] = item[swap ? size - 1 - i : i];
    }
    return size == 2   ? half_float(value.half)
           : size == 4 ? value.single
           : size == 8 ? value.twice
                       : (double)value.extended;
}

double bk_npy_number(const bk_npy *array, const uint8_t *item) {
    int size = array->item_size;
    if (array->kind == 'f') {
        return real_number(item, size, array->big_endian);
    }
    if (array->kind == 'c') {
        double real = real_number(item, size / 2, array->big_endian);
        double imaginary = real_number(item + size / 2, size / 2, array->big_endian);
        return imaginary == 0 ? real : hypot(real, imaginary);
    }
    uint64_t bits = bk_bytes_unsigned(item, size, array->big_endian);
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return array->kind == 'i' ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
}

static char *put_utf8(char *text, uint32_t code) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    code = code > 0x10ffff ? 0xfffd : code;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *text++ = (char)(lead[more] | code >> 6 * more);
    while (more--) {
        *text++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return text;
}

void bk_npy_text(const bk_npy *array, const uint8_t *item, char text[BK_NPY_MAX_ITEM + 1]) {
    if (array->kind == 'S') {
        text = mempcpy(text, item, (size_t)array->item_size);
    } else {
        for (int at = 0; at < array->item_size; at += 4) {
            text = put_utf8(text, (uint32_t)bk_bytes_unsigned(item + at, 4, array->big_endian));
        }
    }
    *text = '\0';
}
