// A twin that keeps pace with the clock, and whose bricks each answer HTTP on a port of their own
// and post to a real collector. bricks/fleet.h cannot tell them from real ones.
#ifndef BRICKS_REHEARSAL_H
#define BRICKS_REHEARSAL_H

#include <bricks/twin.h>

enum { BK_MAX_REHEARSAL_BRICKS = 10000 };

typedef struct bk_rehearsal bk_rehearsal;

typedef struct {
    bk_twin_options twin;
    const char *key;       // the file with the fleet's key
    const char *collector; // HOST[:PORT], or NULL
    const char *host;      // to listen on; NULL for loopback
    int first_port;        // the others follow it; 0 for any free ones
    double speed;          // of runs, against the clock

    // Troubles to rehearse. The twin's seed picks the bricks.
    double lag;  // the seconds that a brick takes over each POST
    int hanging; // bricks that stop halfway through every upload, and never answer it
    int dying;   // those that lose power there, and boot again
} bk_rehearsal_options;

bk_rehearsal_options bk_rehearsal_defaults(void);

// Each brick takes a file descriptor.
bk_status bk_rehearsal_create(const bk_model *classifier, const bk_shape *shape,
                              const bk_rehearsal_options *options, bk_rehearsal **rehearsal,
                              bk_error *error);
void bk_rehearsal_free(bk_rehearsal *rehearsal);

// Advances the twin, answers and posts. It takes some hundredths of a second when all is quiet.
void bk_rehearsal_step(bk_rehearsal *rehearsal);

typedef struct {
    int bricks, checked_in, running;
    int64_t requests, refused, posts;
    char collector_problem[128]; // why the last call to it failed; empty if it did not
} bk_rehearsal_tally;

bk_rehearsal_tally bk_rehearsal_count(const bk_rehearsal *rehearsal);
// Writes the bricks' addresses, as bk_fleet_add_list reads them, with each one's id and place.
bk_status bk_rehearsal_save_list(const bk_rehearsal *rehearsal, const char *path, bk_error *error);

#endif
