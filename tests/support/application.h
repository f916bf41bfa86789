#ifndef BK_TESTS_APPLICATION_H
#define BK_TESTS_APPLICATION_H

#include <stdint.h>

enum { APPLICATION_SIZE = 24 + 8 + 3000 + 8 + 32 };

// An ESP32-S2 application image of one seeded segment, which has the version "v2".
void make_application(uint8_t bytes[APPLICATION_SIZE]);

#endif
