// The host, which runs the same checks from standard input.
#include "../board.h"

#include "../input.h"
#include <stdio.h>
#include <stdlib.h>

uint8_t *board_input(void) {
    static check_input input;
    if (fread(&input, sizeof input, 1, stdin) != 1) {
        exit(1);
    }
    return (uint8_t *)&input;
}

void board_print(const char *text) {
    fputs(text, stdout);
}

void board_mark(void) {
}

uint32_t board_instructions(void) {
    return 0;
}
