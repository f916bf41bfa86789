// Loading every shared library takes longer than most small jobs, and a job needs few of them. So
// the large ones are loaded when stubs.S first calls into them.
#include "../cli.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    void *_Atomic function;
    const char *library, *name;
} entry;

extern entry cli_delayed[];
void cli_load_delayed(const entry *wanted);

// Finds all of a library's functions at once, so that a child process has none left to find.
void cli_load_delayed(const entry *wanted) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *library = dlopen(wanted->library, RTLD_LAZY);
    for (entry *each = cli_delayed; each->name; each++) {
        if (strcmp(each->library, wanted->library) != 0) {
            continue;
        }
        void *function = library ? dlsym(library, each->name) : NULL;
        if (!function) {
            cli_note("bricks: %s", dlerror());
            exit(CLI_FAILED);
        }
        each->function = function;
    }
    pthread_mutex_unlock(&lock);
}
