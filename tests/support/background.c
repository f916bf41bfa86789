#include "background.h"

#include "base/numbers.h"
#include "os/file.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    pid_t process;
    const char *log;
    bk_bytes ready;
} started[4];
static int count;

const char *start_command(const char *ready, const char *const *argv) {
    assert_true(count < BK_LENGTH(started));
    char name[32];
    snprintf(name, sizeof name, ".background-%d", count);
    const char *log = scratch_path(name);
    unlink(ready);
    pid_t process = fork();
    assert_true(process >= 0);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // so that a test that crashes leaves nothing behind
        int output = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        execv(argv[0], (char **)argv);
        _exit(127);
    }
    started[count].process = process;
    started[count].log = log;
    bk_bytes *text = &started[count++].ready;
    while (bk_file_read(ready, SIZE_MAX, text, NULL) != BK_OK) {
        siginfo_t ended = {0};
        waitid(P_PID, (id_t)process, &ended, WEXITED | WNOHANG | WNOWAIT);
        if (ended.si_pid) {
            fail_msg("%s ended before it wrote %s", argv[0], ready);
        }
        usleep(10000);
    }
    return (const char *)text->data;
}

int stop_commands(void **state) {
    (void)state;
    int failures = 0;
    while (count) {
        int status = -1;
        kill(started[--count].process, SIGTERM);
        waitpid(started[count].process, &status, 0);
        bk_bytes log = {0};
        if (status != 0 && bk_file_read(started[count].log, SIZE_MAX, &log, NULL) == BK_OK) {
            print_error("%s\n", (const char *)log.data);
        }
        failures += status != 0;
        free(log.data);
        free(started[count].ready.data);
    }
    return failures;
}
