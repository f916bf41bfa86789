// QEMU's Xtensa simulator, whose memory starts as zeros.
#include "../board.h"

#include <string.h>

enum { SIMCALL_EXIT = 1, SIMCALL_WRITE = 4 };

int main(void);
void board_start(void);

__asm__(".section .reset, \"ax\"\n"
        "    j 1f\n"
        "    .literal_position\n"
        "1:  movi a1, stack_top\n"
        "    movi a2, board_start\n"
        "    jx a2\n"
        ".text\n");

static uint32_t marked;

static void simcall(int call, int first, const void *second, size_t third) {
    register int a2 __asm__("a2") = call;
    register int a3 __asm__("a3") = first;
    register const void *a4 __asm__("a4") = second;
    register size_t a5 __asm__("a5") = third;
    __asm__ volatile("simcall" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
}

static uint32_t cycles(void) {
    uint32_t count;
    __asm__ volatile("rsr.ccount %0" : "=r"(count));
    return count;
}

void board_start(void) {
    simcall(SIMCALL_EXIT, main(), NULL, 0);
}

uint8_t *board_input(void) {
    return (uint8_t *)INPUT_ADDRESS;
}

void board_print(const char *text) {
    simcall(SIMCALL_WRITE, 1, text, strlen(text));
}

void board_mark(void) {
    marked = cycles();
}

// The clock is 10 MHz, and under -icount shift=10 an instruction takes 1024 ns.
uint32_t board_instructions(void) {
    return (uint32_t)((uint64_t)(cycles() - marked) * 100 / 1024);
}
