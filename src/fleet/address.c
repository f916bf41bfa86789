#include "fleet/address.h"

#include "os/fail.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Resolvers read "7", "10.1" and "0x7f.1" as addresses, which nobody means by them. A real name's
// last label never begins with a digit.
static bool is_host(const char *host) {
    struct in6_addr number;
    size_t length = strlen(host);
    if (*host == '[') {
        char inner[INET6_ADDRSTRLEN];
        snprintf(inner, sizeof inner, "%.*s", (int)length - 2, host + 1);
        return inet_pton(AF_INET6, inner, &number) == 1;
    }
    const char *dot = strrchr(host, '.');
    bool name = isalpha((unsigned char)*(dot ? dot + 1 : host)) &&
                strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == length;
    return name || inet_pton(AF_INET, host, &number) == 1;
}

bk_status bk_address_read(const char *text, int default_port, char address[BK_HOST_PORT_ROOM],
                          bk_error *error) {
    const char *start = strncasecmp(text, "http://", 7) == 0 ? text + 7 : text;
    const char *bracket = *start == '[' ? strchr(start, ']') : NULL;
    const char *rest = bracket ? bracket + 1 : start + strcspn(start, ":/");
    char host[256] = "";
    for (size_t i = 0; start + i < rest && i + 1 < sizeof host; i++) {
        host[i] = (char)tolower((unsigned char)start[i]);
    }
    bool whole = rest - start < (long)sizeof host && (bracket || *start != '[');
    long port = default_port;
    if (*rest == ':' && isdigit((unsigned char)rest[1])) {
        char *end;
        port = strtol(rest + 1, &end, 10);
        rest = end;
    }
    if (!whole || !is_host(host) || port < 1 || port > UINT16_MAX || rest[*rest == '/']) {
        // What stands before an @ may be a password.
        return BK_FAIL(error, BK_ERROR_INPUT, "'%.60s' is not an address, such as 192.168.1.20:%d",
                       strchr(text, '@') ? strrchr(text, '@') : text, default_port);
    }
    snprintf(address, BK_HOST_PORT_ROOM, "%s:%d", host, (int)port);
    return BK_OK;
}

CURL *bk_transfer_open(const char *url, double most_seconds) {
    CURL *transfer = curl_easy_init();
    if (!transfer || curl_easy_setopt(transfer, CURLOPT_URL, url) != CURLE_OK ||
        curl_easy_setopt(transfer, CURLOPT_PROXY, "") != CURLE_OK) {
        curl_easy_cleanup(transfer);
        return NULL;
    }
    curl_easy_setopt(transfer, CURLOPT_FOLLOWLOCATION, 0L);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    // A brick has few sockets, and drops them all when its radio goes off.
    curl_easy_setopt(transfer, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)(1e3 * most_seconds));
    return transfer;
}
