#include "poster.h"

#include "base/random.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHANNELS = 28 };

char *poster_text(int64_t id, int trial, int cycles, const char *more) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    bk_random random = bk_random_stream((uint64_t)id, (uint64_t)trial);
    fprintf(stream, "{%s\"macId\":%lld,\"fail_state\":%s,\"update_times\":[0", more, (long long)id,
            trial ? "false" : "true");
    for (int cycle = 1; cycle < cycles; cycle++) {
        fprintf(stream, ",%d", trial ? 3000 * cycle : 0);
    }
    fprintf(stream, "],\"state_guesses\":[%d", trial ? 255 : 0);
    for (int cycle = 1; cycle < cycles; cycle++) {
        fprintf(stream, ",%d", trial && cycle > id % 4 ? 3 : 0);
    }
    fputs("],\"cell_updates\":[", stream);
    for (int i = 0; i < cycles * CHANNELS; i++) {
        int digits = trial ? bk_random_int(&random, 0, 999999999) : 0;
        fprintf(stream, "%s%d.%09d", i % CHANNELS ? "," : i ? "],[" : "[", trial, digits);
    }
    fputs("]]}", stream);
    fclose(stream);
    return text;
}

int poster_send(int port, const char *method, const char *path, const char *body) {
    char head[256];
    int length = snprintf(head, sizeof head,
                          "%s %s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %zu\r\n\r\n",
                          method, path, strlen(body));
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int line = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (line >= 0 && connect(line, (struct sockaddr *)&address, sizeof address) != 0) {
        close(line);
        return -1;
    }
    if (line >= 0) { // if the server hangs up first, its answer or its silence tells
        send(line, head, (size_t)length, MSG_NOSIGNAL | MSG_MORE);
        send(line, body, strlen(body), MSG_NOSIGNAL);
    }
    return line;
}

int poster_answer(int socket) {
    char answer[512] = "";
    ssize_t got = recv(socket, answer, sizeof answer - 1, 0);
    close(socket);
    return got > (ssize_t)strlen("HTTP/1.1 20") ? (int)strtol(answer + strlen("HTTP/1.1"), NULL, 10)
                                                : 0;
}
