// The processes that mpirun started.
#ifndef BK_CLI_RANKS_H
#define BK_CLI_RANKS_H

#include <bricks/ranks.h>

// What bricks-mpi.so exports.
typedef struct {
    bk_ranks (*begin)(void);
    void (*end)(void);
} cli_mpi_module;
extern const cli_mpi_module cli_mpi;

// Without mpirun, this process is the only rank.
bk_status cli_ranks_begin(bk_ranks *ranks, bk_error *error);
// Only after success: a rank that exits without it makes mpirun end the others, which may be
// waiting for it.
void cli_ranks_end(void);

#endif
