#include "fleet/crypto.h"

#include <string.h>
#include <sys/random.h>

static bool sign(const uint8_t *key, const void *data, size_t size, uint8_t *signature) {
    return mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), key, BK_FLEET_KEY_SIZE,
                           data, size, signature) == 0;
}

// A failure of these three gives a digest that matches no body, so the request is refused.
static void digest_begin(void *context) {
    mbedtls_md_starts(context);
}

static void digest_add(void *context, const void *data, size_t size) {
    mbedtls_md_update(context, data, size);
}

static void digest_end(void *context, uint8_t *digest) {
    memset(digest, 0, BK_DIGEST_SIZE);
    mbedtls_md_finish(context, digest);
}

// ESP-IDF's getrandom reads the chip's generator, which is a true one while the radio is on.
static bool random_bytes(void *bytes, size_t size) {
    return getrandom(bytes, size, 0) == (ssize_t)size;
}

bool bk_crypto_mbedtls(mbedtls_md_context_t *digest, bk_crypto *crypto) {
    *crypto = (bk_crypto){digest, sign, digest_begin, digest_add, digest_end, random_bytes};
    mbedtls_md_init(digest);
    return mbedtls_md_setup(digest, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), 0) == 0;
}
