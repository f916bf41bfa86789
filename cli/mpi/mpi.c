// The ranks of `bricks train`, from MPI. It is a module of its own, so that the command neither
// needs MPI nor pays for loading it. MPI's default is to end the job when a call fails.
#include "../ranks.h"

#include <limits.h>
#include <mpi.h>

static int own_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static void broadcast(void *bytes, size_t size, int from) {
    for (size_t done = 0; done < size; done += INT_MAX) {
        int part = size - done < INT_MAX ? (int)(size - done) : INT_MAX;
        MPI_Bcast((char *)bytes + done, part, MPI_BYTE, from, MPI_COMM_WORLD);
    }
}

static void sum(double *values, size_t count) {
    bool root = own_rank() == 0;
    MPI_Reduce(root ? MPI_IN_PLACE : values, root ? values : NULL, (int)count, MPI_DOUBLE, MPI_SUM,
               0, MPI_COMM_WORLD);
}

static bk_ranks begin(void) {
    int support, count;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return (bk_ranks){own_rank(), count, broadcast, sum};
}

static void end(void) {
    MPI_Finalize();
}

const cli_mpi_module cli_mpi = {begin, end};
