// The collector as a process: posts, kills, a full disk, and what it refuses.
#include "support/support.h"

#include "support/poster.h"
#include <bricks/collect.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FLEET = 500, FIRST_ID = 1000, CYCLES = 90 };

static struct {
    const char *db;
    pid_t process;
    int port;
    FILE *notes;
} collector;

static void start(const char *name, const char *gap) {
    collector.db = scratch_path(name);
    int notes[2];
    assert_int_equal(pipe2(notes, O_CLOEXEC), 0);
    collector.process = fork();
    if (!collector.process) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(notes[1], STDOUT_FILENO);
        dup2(notes[1], STDERR_FILENO);
        execl(BRICKS_COMMAND, "bricks", "fleet", "collect", collector.db, "--port", "0", "--gap",
              gap, NULL);
        _exit(1);
    }
    close(notes[1]);
    collector.notes = fdopen(notes[0], "r");
    char line[256] = "";
    assert_non_null(fgets(line, sizeof line, collector.notes));
    assert_contains(line, "listening on http://127.0.0.1:");
    collector.port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
}

// Returns what it printed.
static const char *stop(int signal) {
    static char notes[8192];
    int status;
    kill(collector.process, signal);
    notes[fread(notes, 1, sizeof notes - 1, collector.notes)] = 0;
    fclose(collector.notes);
    assert_int_equal(waitpid(collector.process, &status, 0), collector.process);
    if (signal != SIGKILL && status != 0) {
        fail_msg("the collector failed: %s", notes);
    }
    return notes;
}

static int ask(const char *method, const char *path, const char *body) {
    return poster_answer(poster_send(collector.port, method, path, body));
}

static int post(int id, int trial, const char *more) {
    char *text = poster_text(id, trial, 6, more);
    int code = ask("POST", "/status_result", text);
    free(text);
    return code;
}

// The one value that a query gives, read as any other program would.
static const char *query(const char *sql) {
    static char result[256];
    sqlite3 *db;
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_open(collector.db, &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 60000);
    assert_int_equal(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    snprintf(result, sizeof result, "%s", sqlite3_column_text(statement, 0));
    sqlite3_finalize(statement);
    sqlite3_close(db);
    return result;
}

// "1:7 1:8* 2:7": each post's run and brick, with a star if it failed.
static const char *posts_by_run(void) {
    return query("SELECT coalesce(group_concat(name, ' '), '') FROM (SELECT run || ':' || brick ||"
                 " iif(failed, '*', '') AS name FROM posts JOIN bodies USING (body)"
                 " ORDER BY run, brick)");
}

static void assert_stored_once(int run, char *const *texts, const bool *acknowledged) {
    sqlite3 *db;
    sqlite3_stmt *copies;
    assert_int_equal(sqlite3_open(collector.db, &db), SQLITE_OK);
    sqlite3_prepare_v2(db,
                       "SELECT count(*), max(run) FROM runs CROSS JOIN posts USING (run)"
                       " JOIN bodies USING (body) WHERE brick = ? AND json = ?",
                       -1, &copies, NULL);
    for (int brick = 0; brick < FLEET; brick++) {
        sqlite3_bind_int(copies, 1, FIRST_ID + brick);
        sqlite3_bind_text(copies, 2, texts[brick], -1, SQLITE_STATIC);
        assert_int_equal(sqlite3_step(copies), SQLITE_ROW);
        assert_in_range(sqlite3_column_int(copies, 0), acknowledged[brick], 1);
        assert_int_equal(sqlite3_column_int(copies, 1), run * sqlite3_column_int(copies, 0));
        sqlite3_reset(copies);
    }
    sqlite3_finalize(copies);
    sqlite3_close(db);
}

// Every brick that has no answer yet posts, and the collector dies once some have theirs. Some
// answers are then lost, so that stored posts come again. Returns the bricks that still wait.
static int post_until_killed(char *const *texts, bool *acknowledged, int answers) {
    int sockets[FLEET], waiting = 0;
    start("kills.db", "1000");
    kill(collector.process, SIGSTOP); // so that all arrive at once
    for (int brick = 0; brick < FLEET; brick++) {
        sockets[brick] = acknowledged[brick]
                             ? -1
                             : poster_send(collector.port, "POST", "/status_result", texts[brick]);
    }
    kill(collector.process, SIGCONT);
    for (int brick = 0; brick < FLEET; brick++) {
        if (sockets[brick] >= 0) {
            int code = poster_answer(sockets[brick]);
            assert_true(code == 201 || (code == 0 && answers <= 0));
            acknowledged[brick] = code == 201 && (answers > 0 || brick % 3 == 0);
            if (--answers == 0) {
                stop(SIGKILL);
            }
        }
        waiting += !acknowledged[brick];
    }
    if (answers > 0) {
        stop(SIGKILL);
    }
    return waiting;
}

static void killing_it_loses_nothing_acknowledged(void **state) {
    (void)state;
    for (int run = 1; run <= 2; run++) {
        char *texts[FLEET];
        bool acknowledged[FLEET] = {0};
        for (int brick = 0; brick < FLEET; brick++) {
            texts[brick] = poster_text(FIRST_ID + brick, run, CYCLES, "");
        }
        int kills = 0;
        for (int waiting = FLEET; waiting; kills++) {
            waiting = post_until_killed(texts, acknowledged, 1 + 40 * kills);
            assert_stored_once(run, texts, acknowledged);
        }
        assert_true(kills > 2);
        for (int brick = 0; brick < FLEET; brick++) {
            free(texts[brick]);
        }
    }
    assert_string_equal(query("SELECT count(*) FROM bodies"), "1000");
    assert_string_equal(query("SELECT count(*) FROM posts"), "1000");
    assert_string_equal(query("PRAGMA integrity_check"), "ok");
}

static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes ? bytes : limit.rlim_cur;
    assert_int_equal(prlimit(collector.process, RLIMIT_FSIZE, &limit, NULL), 0);
}

static void a_full_disk_loses_nothing_acknowledged(void **state) {
    (void)state;
    start("full.db", "1000");
    limit_files(400000);
    int stored = 0;
    while (stored < FLEET && post(stored + 1, 1, "") == 201) {
        stored++;
    }
    assert_in_range(stored, 1, FLEET - 1);
    assert_int_equal(post(stored + 1, 1, ""), 503);
    assert_contains(stop(SIGKILL), "full.db: disk I/O error");
    assert_int_equal(strtol(query("SELECT count(*) FROM posts"), NULL, 10), stored);

    start("full.db", "1000");
    limit_files(1);
    assert_int_equal(post(stored + 1, 1, ""), 503);
    limit_files(0); // room is made, and the same process goes on
    assert_int_equal(post(stored + 1, 1, ""), 201);
    assert_contains(stop(SIGTERM), "Stored 1 posts");
    assert_int_equal(strtol(query("SELECT count(*) FROM posts WHERE run = 1"), NULL, 10),
                     stored + 1);
    assert_string_equal(query("PRAGMA integrity_check"), "ok");
}

static void post_all(const int (*posts)[2], int count, const char *more) {
    for (int i = 0; i < count; i++) {
        assert_int_equal(post(posts[i][0], posts[i][1], more), 201);
    }
}

static void posts_without_a_run_are_grouped(void **state) {
    (void)state;
    start("groups.db", "1000");
    post_all((const int[][2]){{7, 1}, {8, 0}, {7, 1}, {9, 1}, {6, 0}}, 5, "");
    assert_string_equal(posts_by_run(), "1:6* 1:7 1:8* 1:9");
    // In the next run the failed bricks post the same text, one before the others and one after.
    // Brick 9's last retry of the first run is overtaken by its real post.
    post_all((const int[][2]){{8, 0}, {9, 1}, {7, 2}, {9, 2}, {6, 0}, {7, 1}}, 6, "");
    assert_string_equal(posts_by_run(), "1:6* 1:7 1:8* 1:9 2:6* 2:7 2:8* 2:9");
    assert_string_equal(query("SELECT group_concat(CAST(json_extract(json, '$.cell_updates[0][0]')"
                              " AS INT)) FROM posts JOIN bodies USING (body) WHERE run = 2"),
                        "0,2,0,2");
    stop(SIGTERM);

    start("quiet.db", "0"); // any pause ends a run, and then the same text is a new one
    post_all((const int[][2]){{7, 1}, {7, 1}, {8, 1}}, 3, "");
    stop(SIGTERM);
    assert_string_equal(posts_by_run(), "1:7 2:7 3:8");
}

static void posts_that_name_their_run_may_mingle(void **state) {
    (void)state;
    start("named.db", "0");
    for (int again = 0; again < 2; again++) {
        post_all((const int[][2]){{7, 1}}, 1, "\"run\":9007199254740993,");
        post_all((const int[][2]){{7, 1}, {8, 0}}, 2, "\"run\":9007199254740992,");
        post_all((const int[][2]){{8, 0}}, 1, "\"run\":9007199254740993,");
    }
    assert_contains(stop(SIGINT), "Stored 4 posts. Repeats: 4");
    assert_string_equal(posts_by_run(), "1:7 1:8* 2:7 2:8*");
}

static void bad_requests_change_nothing(void **state) {
    (void)state;
    static const char *const bodies[] = {
        "",
        "[1]",
        "{\"macId\":7,\"state_guesses\":[1]",
        "{\"macId\":7}",
        "{\"macId\":7.5,\"state_guesses\":[1]}",
        "{\"macId\":\"7; DROP TABLE posts\",\"state_guesses\":[1]}",
        "{\"macId\":99999999999999999999,\"state_guesses\":[1]}",
        "{\"macId\":7,\"state_guesses\":[1],\"firmware\":\"\xff\"}",
    };
    start("bad.db", "1000");
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        assert_int_equal(ask("POST", "/status_result", bodies[i]), 400);
    }
    assert_int_equal(ask("POST", "/check_in", "{\"macId\":7,\"port\":4294967376}"), 400);
    assert_int_equal(ask("GET", "/status_result", ""), 405);
    assert_int_equal(ask("POST", "/other", "{}"), 404);
    char *large = poster_text(7, 1, BK_MAX_POST_BYTES / 300, "");
    assert_true(strlen(large) > BK_MAX_POST_BYTES);
    int code = ask("POST", "/status_result", large);
    assert_true(code == 413 || code == 0); // it may hang up before the rest is sent
    free(large);
    assert_int_equal(post(8, 1, "\"run\":\"'); --\","), 201);
    stop(SIGTERM);
    assert_string_equal(posts_by_run(), "1:8");
    assert_string_equal(query("SELECT count(*) FROM check_ins"), "0");
}

static void bricks_are_listed_where_they_last_called_from(void **state) {
    (void)state;
    start("check_ins.db", "1000");
    assert_int_equal(ask("POST", "/check_in", "{\"macId\":9,\"port\":81}"), 201);
    assert_int_equal(ask("POST", "/check_in", "{\"macId\":9,\"port\":82}"), 201);
    post_all((const int[][2]){{9, 1}, {5, 1}}, 2, "");
    bk_check_in *list;
    int count;
    assert_ok(bk_runs_check_ins(collector.db, &list, &count, &test_error));
    stop(SIGTERM);
    assert_int_equal(count, 2);
    assert_true(list[0].brick == 5 && list[0].port == 80);
    assert_true(list[1].brick == 9 && list[1].port == 82);
    assert_string_equal(list[1].address, "127.0.0.1");
    free(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(killing_it_loses_nothing_acknowledged),
        cmocka_unit_test(a_full_disk_loses_nothing_acknowledged),
        cmocka_unit_test(posts_without_a_run_are_grouped),
        cmocka_unit_test(posts_that_name_their_run_may_mingle),
        cmocka_unit_test(bad_requests_change_nothing),
        cmocka_unit_test(bricks_are_listed_where_they_last_called_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
