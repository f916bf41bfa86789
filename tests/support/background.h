// Commands that serve while a test goes on.
#ifndef BK_TESTS_BACKGROUND_H
#define BK_TESTS_BACKGROUND_H

#include "support.h"

// Starts `bricks`, and returns what the file `ready` holds once the command has written it. The
// text lasts until stop_commands.
#define start_bricks(ready, ...)                                                                   \
    start_command(ready, (const char *[]){BRICKS_COMMAND, __VA_ARGS__, NULL})
const char *start_command(const char *ready, const char *const *argv);

// A cmocka teardown. It fails unless each command ends well on SIGTERM.
int stop_commands(void **state);

#endif
