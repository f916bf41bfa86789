// Times the collector while 500 bricks post at once, and while they post one by one.
#include "../tests/support/poster.h"

#include "os/clock.h"
#include <bricks/collect.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FLEET = 500, RUNS = 10, CYCLES = 90 };

static char *texts[RUNS][FLEET];

static int post_runs(int port, int runs, int at_once) {
    int sockets[FLEET], refused = 0;
    for (int run = 0; run < runs; run++) {
        for (int first = 0; first < FLEET; first += at_once) {
            for (int i = 0; i < at_once; i++) {
                sockets[i] = poster_send(port, "POST", "/status_result", texts[run][first + i]);
            }
            for (int i = 0; i < at_once; i++) {
                refused |= poster_answer(sockets[i]) != 201;
            }
        }
    }
    return refused;
}

static bool time_posts(const char *path, int runs, int at_once) {
    bk_collector_options options = bk_collector_defaults();
    options.port = 0;
    bk_collector *collector;
    bk_error error;
    unlink(path);
    if (bk_collector_create(path, &options, &collector, &error) != BK_OK) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    double began = bk_clock_seconds();
    clock_t began_working = clock();
    pid_t bricks = fork();
    if (!bricks) {
        _exit(post_runs(bk_collector_count(collector).port, runs, at_once));
    }
    int refused = 1;
    while (bricks > 0 && waitpid(bricks, &refused, WNOHANG) == 0) {
        bk_collector_step(collector, 0.002, NULL);
    }
    double seconds = bk_clock_seconds() - began;
    double working = (double)(clock() - began_working) / CLOCKS_PER_SEC;
    bk_collector_tally tally = bk_collector_count(collector);
    double posts = (double)tally.stored;
    printf("%3d at once: %4.0f posts, %5.0f a second, %.2f ms of CPU each, %.1f to a commit\n",
           at_once, posts, posts / seconds, 1e3 * working / posts, posts / (double)tally.commits);
    bk_collector_free(collector);
    unlink(path);
    return !refused && tally.stored == runs * FLEET;
}

int main(int argc, char **argv) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/collect-bench.db", argc > 1 ? argv[1] : ".");
    for (int i = 0; i < RUNS * FLEET; i++) {
        texts[i / FLEET][i % FLEET] = poster_text(1 + i % FLEET, 1 + i / FLEET, CYCLES, "");
    }
    printf("Posts of %zu bytes, into %s\n", strlen(texts[0][0]), path);
    return time_posts(path, 1, 1) && time_posts(path, 1, FLEET) && time_posts(path, RUNS, FLEET)
               ? 0
               : 1;
}
