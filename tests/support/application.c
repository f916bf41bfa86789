#include "application.h"

#include "base/random.h"
#include <mbedtls/md.h>
#include <string.h>

void make_application(uint8_t bytes[APPLICATION_SIZE]) {
    enum { DATA = 32, LENGTH = 3000, HASH = APPLICATION_SIZE - 32 };
    memset(bytes, 0, APPLICATION_SIZE);
    bytes[0] = 0xe9;
    bytes[1] = 1;  // segment
    bytes[12] = 2; // the chip
    bytes[23] = 1; // a hash follows
    memcpy(bytes + DATA - 4, &(uint32_t){LENGTH}, 4);
    for (int i = 0; i < LENGTH; i++) {
        bytes[DATA + i] = (uint8_t)bk_random_key(7, (uint64_t)i);
    }
    memcpy(bytes + DATA, &(uint32_t){0xabcd5432}, 4);
    memcpy(bytes + DATA + 16, "v2", 3);
    memcpy(bytes + DATA + 300, "\r\n\r\n--", 7); // what a careless reader of forms trips over
    bytes[HASH - 1] = 0xef;
    for (int i = 0; i < LENGTH; i++) {
        bytes[HASH - 1] ^= bytes[DATA + i];
    }
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), bytes, HASH, bytes + HASH);
}
