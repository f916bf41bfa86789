// The checks that run on each board.
#ifndef BK_PORTS_QEMU_CHECKS_H
#define BK_PORTS_QEMU_CHECKS_H

#include "board.h"
#include "input.h"

// Prints a line that must be the same on every board.
void report_bits(const char *what, uint32_t crc);
// Prints a figure of this board's, given in hundredths. It fails if over `most`; 0 sets no limit.
void report_figure(const char *what, const char *unit, uint64_t hundredths, uint32_t most);
void require(bool condition, const char *what);

// Both use the store's classifier.
void check_step(const check_input *input, const bk_store *store, int which);
void check_core(const bk_store *store, const char *what);

#endif
