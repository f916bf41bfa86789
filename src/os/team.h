// A team of threads that share out numbered jobs. The calling thread is worker 0.
#ifndef BK_OS_TEAM_H
#define BK_OS_TEAM_H

#include <bricks/error.h>
#include <stdint.h>

enum { BK_MAX_WEIGHED_JOBS = 1024 };

typedef struct bk_team bk_team;
typedef void bk_team_job(void *context, int job, int worker);

// `threads`, or for 0 the number of cores that this process may use.
int bk_team_threads(int threads);

bk_status bk_team_create(int threads, bk_team **team, bk_error *error);
void bk_team_free(bk_team *team);

// A NULL team is the calling thread alone.
int bk_team_size(const bk_team *team);
// Starts jobs 0 to count - 1 in order, and returns when all are done.
void bk_team_run(bk_team *team, int count, bk_team_job *job, void *context);
// The same with the heaviest jobs first, so that the threads end together. Jobs that weigh nothing
// are left out.
void bk_team_run_weighed(bk_team *team, int count, const int64_t *weights, bk_team_job *job,
                         void *context);

#endif
