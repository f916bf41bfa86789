// Made-up bricks that post as the authors' do, with no Content-Type. This needs no cmocka, so that
// the collector's benchmark can use it.
#ifndef BK_TESTS_SUPPORT_POSTER_H
#define BK_TESTS_SUPPORT_POSTER_H

#include <stdint.h>

// A post of 28 channels, which the caller frees. Its states depend on `trial`; trial 0 is a failed
// brick. It guesses class 3 from cycle `id % 4 + 1` on. `more` is further fields: "\"run\":7,".
char *poster_text(int64_t id, int trial, int cycles, const char *more);

// Sends a request to loopback, and returns its socket or -1.
int poster_send(int port, const char *method, const char *path, const char *body);
// Waits for the answer, and closes the socket. Returns the status code, or 0 if none came.
int poster_answer(int socket);

#endif
