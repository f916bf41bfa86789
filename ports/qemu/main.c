// The core on a bare board, with memory for its flash.
#include "checks.h"

#include <string.h>

static int failures;

static void print_number(uint32_t value, uint32_t base, int least_digits) {
    char text[12] = {0};
    char *first = text + sizeof text - 1;
    for (; value || least_digits > 0; value /= base, least_digits--) {
        *--first = "0123456789abcdef"[value % base];
    }
    board_print(first);
}

void require(bool condition, const char *what) {
    if (!condition) {
        failures++;
        board_print("FAILED: ");
        board_print(what);
        board_print("\n");
    }
}

void report_bits(const char *what, uint32_t crc) {
    board_print("bits ");
    print_number(crc, 16, 8);
    board_print(" ");
    board_print(what);
    board_print("\n");
}

void report_figure(const char *what, const char *unit, uint64_t hundredths, uint32_t most) {
    board_print(what);
    board_print(": ");
    print_number((uint32_t)(hundredths / 100), 10, 1);
    if (hundredths % 100) {
        board_print(".");
        print_number((uint32_t)(hundredths % 100), 10, 2);
    }
    board_print(" ");
    board_print(unit);
    board_print("\n");
    require(!most || hundredths <= most * 100, "that is over its limit");
}

static const uint8_t *read_flash(void *flash, uint32_t at) {
    return (uint8_t *)flash + at;
}

static bool program_flash(void *flash, uint32_t at, const void *data, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        ((uint8_t *)flash)[at + i] &= ((const uint8_t *)data)[i];
    }
    return true;
}

static bool erase_flash(void *flash, uint32_t at) {
    memset((uint8_t *)flash + at, 0xff, BK_FLASH_SECTOR);
    return true;
}

int main(void) {
    check_input *input = (check_input *)board_input();
    bk_flash flash = {input->flash, read_flash, program_flash, erase_flash};
    bk_store store;
    for (int which = 0; which < IMAGES; which++) {
        const check_image *image = &input->images[which];
        require(which == IMAGE_BUILTIN || bk_store_put(&store, BK_ITEM_CLASSIFIER, image->bytes,
                                                       image->size) == BK_STORE_OK,
                "storing a classifier");
        bk_store_open(&store, flash);
        check_step(input, &store, which);
        if (which != IMAGE_ODD) {
            check_core(&store, which == IMAGE_FLOAT ? "core, paper link" : "core, fast link");
        }
    }
    return failures;
}
