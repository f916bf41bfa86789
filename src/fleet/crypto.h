// mbedTLS as a bk_crypto. It builds with version 2.28 and with ESP-IDF's 3, so a port can use it.
#ifndef BK_FLEET_CRYPTO_H
#define BK_FLEET_CRYPTO_H

#include "brick/command_auth.h"
#include <mbedtls/md.h>

// False without memory. `digest` lasts as long as `crypto`; release it with mbedtls_md_free.
bool bk_crypto_mbedtls(mbedtls_md_context_t *digest, bk_crypto *crypto);

#endif
