// The engine has one thread, the worker's, so a team is always the calling thread alone.
#include "os/team.h"

#include <stddef.h>

int bk_team_threads(int threads) {
    (void)threads;
    return 1;
}

bk_status bk_team_create(int threads, bk_team **team, bk_error *error) {
    (void)threads;
    (void)error;
    *team = NULL;
    return BK_OK;
}

void bk_team_free(bk_team *team) {
    (void)team;
}

int bk_team_size(const bk_team *team) {
    (void)team;
    return 1;
}

void bk_team_run(bk_team *team, int count, bk_team_job *job, void *context) {
    (void)team;
    for (int i = 0; i < count; i++) {
        job(context, i, 0);
    }
}
