#include "os/team.h"

#include "os/fail.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Waking a sleeping thread costs as much as a step of a few hundred bricks, so a waiter first
// polls for a moment, yielding so that it never keeps a core from a thread with work.
enum { POLLS = 400 };

struct bk_team {
    int size;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint rounds_started, rounds_finished;
    atomic_int next_job, busy, workers_named;
    int count;
    bk_team_job *job; // NULL tells the workers to leave
    void *context;
    pthread_t threads[];
};

int bk_team_threads(int threads) {
    cpu_set_t cores;
    if (threads > 0) {
        return threads;
    }
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void await(bk_team *team, const atomic_uint *counter, unsigned value) {
    for (int poll = 0; poll < POLLS; poll++) {
        if (*counter == value) {
            return;
        }
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    while (*counter != value) {
        pthread_cond_wait(&team->changed, &team->lock);
    }
    pthread_mutex_unlock(&team->lock);
}

static void advance(bk_team *team, atomic_uint *counter) {
    pthread_mutex_lock(&team->lock);
    ++*counter;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

static void take_jobs(bk_team *team, int worker) {
    for (int job; (job = team->next_job++) < team->count;) {
        team->job(team->context, job, worker);
    }
    if (--team->busy == 0) {
        advance(team, &team->rounds_finished);
    }
}

static void *work(void *argument) {
    bk_team *team = argument;
    int worker = ++team->workers_named;
    for (unsigned round = 1;; round++) {
        await(team, &team->rounds_started, round);
        if (!team->job) {
            return NULL;
        }
        take_jobs(team, worker);
    }
}

bk_status bk_team_create(int threads, bk_team **team, bk_error *error) {
    threads = bk_team_threads(threads);
    bk_team *made = calloc(1, sizeof *made + (size_t)threads * sizeof(pthread_t));
    if (!made) {
        return BK_FAIL_MEMORY(error);
    }
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    for (made->size = 1; made->size < threads; made->size++) {
        int cause = pthread_create(&made->threads[made->size], NULL, work, made);
        if (cause) {
            bk_team_free(made);
            return BK_FAIL(error, BK_ERROR_LIMIT, "cannot start %d threads: %s", threads,
                           strerror(cause));
        }
    }
    *team = made;
    return BK_OK;
}

void bk_team_free(bk_team *team) {
    if (!team) {
        return;
    }
    team->job = NULL;
    advance(team, &team->rounds_started);
    for (int i = 1; i < team->size; i++) {
        pthread_join(team->threads[i], NULL);
    }
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

int bk_team_size(const bk_team *team) {
    return team ? team->size : 1;
}

void bk_team_run(bk_team *team, int count, bk_team_job *job, void *context) {
    if (bk_team_size(team) == 1 || count <= 1) {
        for (int i = 0; i < count; i++) {
            job(context, i, 0);
        }
        return;
    }
    team->count = count;
    team->job = job;
    team->context = context;
    team->next_job = 0;
    team->busy = team->size;
    advance(team, &team->rounds_started);
    take_jobs(team, 0);
    await(team, &team->rounds_finished, team->rounds_started);
}

typedef struct {
    const int64_t *weights;
    int order[BK_MAX_WEIGHED_JOBS];
    bk_team_job *job;
    void *context;
} weighed_jobs;

static int heavier_first(const void *a, const void *b, void *context) {
    const int64_t *weights = ((const weighed_jobs *)context)->weights;
    int64_t difference = weights[*(const int *)b] - weights[*(const int *)a];
    return (difference > 0) - (difference < 0);
}

static void take_in_order(void *context, int position, int worker) {
    const weighed_jobs *jobs = context;
    jobs->job(jobs->context, jobs->order[position], worker);
}

void bk_team_run_weighed(bk_team *team, int count, const int64_t *weights, bk_team_job *job,
                         void *context) {
    weighed_jobs jobs = {.weights = weights, .job = job, .context = context};
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (weights[i]) {
            jobs.order[kept++] = i;
        }
    }
    qsort_r(jobs.order, kept, sizeof *jobs.order, heavier_first, &jobs);
    bk_team_run(team, kept, take_in_order, &jobs);
}
