// What prepare.c hands to the checks. It is laid out alike on every machine.
#ifndef BK_PORTS_QEMU_INPUT_H
#define BK_PORTS_QEMU_INPUT_H

#include "brick/store.h"

enum { CHECK_BRICKS = 24, CHECK_STEPS = 12, CHECK_IMAGE_BYTES = 192 * 1024 };

// The built-in classifier, a random rule whose rows are not aligned, and a random float rule of the
// paper's size.
enum { IMAGE_BUILTIN, IMAGE_ODD, IMAGE_FLOAT, IMAGES };

typedef struct {
    uint32_t size;
    uint32_t states_crc; // of an integer rule's states after CHECK_STEPS, on the vector kernels
    uint8_t bytes[CHECK_IMAGE_BYTES];
} check_image;

typedef struct {
    uint8_t flash[BK_STORE_SIZE]; // with the built-in classifier, as the host wrote it
    int32_t neighbours[CHECK_BRICKS][BK_FACES]; // -1 for none
    check_image images[IMAGES];
} check_input;

#endif
