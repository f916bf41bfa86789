#include "brick/command_auth.h"

#include "brick/command_text.h"

#define SCHEME "Bricks-1 "

bool bk_same_secret(const uint8_t *a, const uint8_t *b, size_t size) {
    volatile uint8_t difference = 0;
    for (size_t i = 0; i < size; i++) {
        difference |= a[i] ^ b[i];
    }
    return difference == 0;
}

const uint8_t *bk_guard_challenge(bk_guard *guard, const bk_crypto *crypto, int64_t now_ms) {
    if (!guard->open || now_ms - guard->made_ms > BK_CHALLENGE_MS) {
        guard->open = crypto->random(guard->challenge, BK_CHALLENGE_SIZE);
        guard->made_ms = now_ms;
    }
    return guard->open ? guard->challenge : NULL;
}

static void write_public_part(bk_pen *pen, const bk_claim *claim) {
    bk_pen_text(pen, SCHEME);
    bk_pen_hex(pen, claim->challenge, BK_CHALLENGE_SIZE);
    bk_pen_text(pen, ".");
    bk_pen_hex(pen, claim->digest, BK_DIGEST_SIZE);
    bk_pen_text(pen, ".");
}

static bool sign(const bk_claim *claim, const bk_crypto *crypto, const uint8_t *key,
                 uint8_t *signature) {
    char text[256];
    bk_pen pen = bk_pen_open(text, sizeof text);
    write_public_part(&pen, claim);
    bk_pen_number(&pen, (int64_t)claim->brick);
    bk_pen_text(&pen, " ");
    bk_pen_number(&pen, claim->length);
    bk_pen_text(&pen, " ");
    bk_pen_text(&pen, claim->method);
    bk_pen_text(&pen, " ");
    bk_pen_text(&pen, claim->path);
    return pen.length + 1 < sizeof text && crypto->sign(key, text, pen.length, signature);
}

bool bk_claim_sign(const bk_claim *claim, const bk_crypto *crypto, const uint8_t *key,
                   char authorization[BK_AUTHORIZATION_ROOM]) {
    uint8_t signature[BK_DIGEST_SIZE];
    if (!sign(claim, crypto, key, signature)) {
        return false;
    }
    bk_pen pen = bk_pen_open(authorization, BK_AUTHORIZATION_ROOM);
    write_public_part(&pen, claim);
    bk_pen_hex(&pen, signature, sizeof signature);
    return true;
}

bk_auth_result bk_guard_check(bk_guard *guard, const bk_crypto *crypto, const uint8_t *key,
                              const char *authorization, int64_t now_ms, bk_claim *claim) {
    uint8_t given[BK_DIGEST_SIZE];
    uint8_t right[BK_DIGEST_SIZE];
    const char *rest = bk_after_word(authorization, SCHEME);
    rest = bk_after_word(bk_after_hex(rest, claim->challenge, BK_CHALLENGE_SIZE), ".");
    rest = bk_after_word(bk_after_hex(rest, claim->digest, BK_DIGEST_SIZE), ".");
    rest = bk_after_hex(rest, given, sizeof given);
    if (!rest || *rest) {
        return BK_AUTH_ABSENT;
    }
    if (!sign(claim, crypto, key, right) || !bk_same_secret(given, right, sizeof right)) {
        return BK_AUTH_WRONG;
    }
    if (!guard->open || now_ms - guard->made_ms > 2 * BK_CHALLENGE_MS ||
        !bk_same_secret(claim->challenge, guard->challenge, BK_CHALLENGE_SIZE)) {
        return BK_AUTH_STALE;
    }
    guard->open = false;
    return BK_AUTH_GOOD;
}
