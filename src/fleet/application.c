// The layout is that of ESP-IDF's esp_app_format.h and esp_app_desc.h: a header, segments, padding
// whose last byte is a checksum, and perhaps a SHA-256. A signature may follow.
#include "fleet/application.h"

#include "os/text.h"
#include <mbedtls/md.h>
#include <stdio.h>
#include <string.h>

enum {
    MAGIC = 0xe9,
    ESP32_S2 = 2,
    CHECKSUM_START = 0xef,
    SEGMENT_COUNT_AT = 1,
    CHIP_AT = 12,
    HASHED_AT = 23,
    HEADER_SIZE = 24,
    SEGMENT_HEADER_SIZE = 8,
    DESCRIPTION_AT = HEADER_SIZE + SEGMENT_HEADER_SIZE,
    DESCRIPTION_SIZE = 256,
    VERSION_AT = DESCRIPTION_AT + 16,
    HASH_SIZE = 32,
};

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

const char *bk_application_check(const uint8_t *bytes, size_t size, char version[BK_VERSION_ROOM]) {
    static const char cut_short[] = "the firmware is cut short";
    if (size < DESCRIPTION_AT + DESCRIPTION_SIZE || bytes[0] != MAGIC ||
        word_at(bytes + DESCRIPTION_AT) != 0xabcd5432) {
        return "not an ESP-IDF application, as the .bin of a build is";
    }
    if ((word_at(bytes + CHIP_AT) & UINT16_MAX) != ESP32_S2) {
        return "the firmware was built for another chip than the ESP32-S2";
    }
    size_t at = HEADER_SIZE;
    uint8_t checksum = CHECKSUM_START;
    for (int segment = 0; segment < bytes[SEGMENT_COUNT_AT]; segment++) {
        at += SEGMENT_HEADER_SIZE;
        if (at > size || word_at(bytes + at - 4) > size - at) {
            return cut_short;
        }
        for (size_t end = at + word_at(bytes + at - 4); at < end; at++) {
            checksum ^= bytes[at];
        }
    }
    size_t end = (at | 15) + 1;
    size_t hash_size = bytes[HASHED_AT] ? HASH_SIZE : 0;
    if (end + hash_size > size) {
        return cut_short;
    }
    uint8_t hash[HASH_SIZE];
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), bytes, end, hash);
    if (bytes[end - 1] != checksum || memcmp(hash, bytes + end, hash_size) != 0) {
        return "the firmware is damaged: its checksum is wrong";
    }
    snprintf(version, BK_VERSION_ROOM, "%.32s", (const char *)bytes + VERSION_AT);
    bk_text_make_printable(version);
    return NULL;
}
