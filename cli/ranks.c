#include "ranks.h"

#include "os/fail.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const cli_mpi_module *module;

bk_status cli_ranks_begin(bk_ranks *ranks, bk_error *error) {
    *ranks = (bk_ranks){.count = 1};
    const char *count = getenv("OMPI_COMM_WORLD_SIZE");
    if (!count || strcmp(count, "1") == 0) {
        return BK_OK;
    }
    // Open MPI's own plug-ins need its names, so they are global.
    void *library = dlopen("bricks-mpi.so", RTLD_NOW | RTLD_GLOBAL);
    module = library ? dlsym(library, "cli_mpi") : NULL;
    if (!module) {
        return BK_FAIL(error, BK_ERROR_ARGUMENT,
                       "mpirun needs the MPI module, which `make mpi` builds: %s", dlerror());
    }
    *ranks = module->begin();
    return BK_OK;
}

void cli_ranks_end(void) {
    if (module) {
        module->end();
    }
}
