// Proof that a request comes from a holder of the fleet's key. The brick publishes a random
// challenge; the sender signs it with the brick's id, the request's line and its body's digest. A
// challenge serves once, and neither a reboot nor another brick has it, so nothing can be replayed
// and nothing need be kept in flash. docs/http.md gives the bytes.
#ifndef BK_BRICK_COMMAND_AUTH_H
#define BK_BRICK_COMMAND_AUTH_H

#include "brick/store.h"

enum {
    BK_DIGEST_SIZE = 32,
    BK_CHALLENGE_SIZE = 16,
    // An older challenge is replaced when it is asked for. One twice as old is refused, so that a
    // request cannot be held back and let through later.
    BK_CHALLENGE_MS = 60000,
    BK_AUTHORIZATION_ROOM = 176,
};

// A library's primitives. src/fleet/crypto.h has mbedTLS's.
typedef struct {
    void *context;
    // HMAC-SHA-256 under a key of BK_FLEET_KEY_SIZE bytes.
    bool (*sign)(const uint8_t *key, const void *data, size_t size, uint8_t *signature);
    // SHA-256, in pieces. A digest that was begun may be dropped.
    void (*digest_begin)(void *context);
    void (*digest_add)(void *context, const void *data, size_t size);
    void (*digest_end)(void *context, uint8_t *digest);
    // Bytes that nobody can predict.
    bool (*random)(void *bytes, size_t size);
} bk_crypto;

// What a signature covers.
typedef struct {
    uint64_t brick;
    const char *method, *path;
    uint32_t length;
    uint8_t challenge[BK_CHALLENGE_SIZE];
    uint8_t digest[BK_DIGEST_SIZE];
} bk_claim;

// All zeros after a boot.
typedef struct {
    uint8_t challenge[BK_CHALLENGE_SIZE];
    int64_t made_ms;
    bool open;
} bk_guard;

typedef enum {
    BK_AUTH_GOOD,
    BK_AUTH_ABSENT, // or not in our form
    BK_AUTH_WRONG,
    BK_AUTH_STALE, // rightly signed, but for a challenge that is used up
} bk_auth_result;

// NULL if the port has no random bytes.
const uint8_t *bk_guard_challenge(bk_guard *guard, const bk_crypto *crypto, int64_t now_ms);

// Reads the challenge and the digest from an Authorization header into `claim`, which has the rest.
// A good verdict uses the challenge up. The caller must still hold the body against the digest.
bk_auth_result bk_guard_check(bk_guard *guard, const bk_crypto *crypto, const uint8_t *key,
                              const char *authorization, int64_t now_ms, bk_claim *claim);

// The sender's side: the value of the Authorization header.
bool bk_claim_sign(const bk_claim *claim, const bk_crypto *crypto, const uint8_t *key,
                   char authorization[BK_AUTHORIZATION_ROOM]);

// Takes a time that does not depend on where they differ.
bool bk_same_secret(const uint8_t *a, const uint8_t *b, size_t size);

#endif
