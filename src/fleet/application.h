// An ESP-IDF application image, the .bin that `idf.py build` or the Arduino IDE writes.
#ifndef BK_FLEET_APPLICATION_H
#define BK_FLEET_APPLICATION_H

#include <stddef.h>
#include <stdint.h>

enum { BK_VERSION_ROOM = 33 };

// NULL for a whole application for the ESP32-S2, whose version is then given; else what is wrong.
const char *bk_application_check(const uint8_t *bytes, size_t size, char version[BK_VERSION_ROOM]);

#endif
