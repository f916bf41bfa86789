// What the checks need of a machine. Each of boards/ supplies it.
#ifndef BK_PORTS_QEMU_BOARD_H
#define BK_PORTS_QEMU_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The file that prepare.c wrote, in writable memory.
uint8_t *board_input(void);
void board_print(const char *text);

// Instructions since the mark, up to a hundred million. The host counts none.
void board_mark(void);
uint32_t board_instructions(void);

#endif
