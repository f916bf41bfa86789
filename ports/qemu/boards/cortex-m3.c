// QEMU's mps2-an385. picolibc starts it and ends it.
#include "../board.h"

#include <semihost.h>

typedef struct {
    uint32_t control, reload, current;
} systick_registers;

#define SYSTICK ((volatile systick_registers *)0xe000e010)

enum {
    SYSTICK_TOP = 0xffffff,
    SYSTICK_ON_PROCESSOR_CLOCK = 5,
    // The clock is 25 MHz, and under -icount shift=0 an instruction takes a nanosecond.
    INSTRUCTIONS_PER_TICK = 40,
};

static uint32_t marked;

uint8_t *board_input(void) {
    SYSTICK->reload = SYSTICK_TOP;
    SYSTICK->current = 0;
    SYSTICK->control = SYSTICK_ON_PROCESSOR_CLOCK;
    return (uint8_t *)INPUT_ADDRESS;
}

void board_print(const char *text) {
    sys_semihost_write0(text);
}

void board_mark(void) {
    marked = SYSTICK->current;
}

uint32_t board_instructions(void) {
    return ((marked - SYSTICK->current) & SYSTICK_TOP) * INSTRUCTIONS_PER_TICK;
}
