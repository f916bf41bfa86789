// Faults in words.
#include "base/face.h"
#include <bricks/wiring.h>
#include <stdio.h>

const char *bk_problem_name(bk_problem problem) {
    static const char *const names[] = {"dead_line", "one_way", "self_echo", "corrupted_id",
                                        "wrong_id",  "turned",  "absent",    "detached",
                                        "missing",   "extra",   "heading"};
    return names[problem];
}

static void describe_line(const bk_fault *fault, char *text, size_t room) {
    char heard[64], expected[32] = "no brick";
    bk_problem problem = fault->problem;
    snprintf(heard, sizeof heard,
             !fault->heard                     ? "nothing"
             : problem == BK_PROBLEM_SELF_ECHO ? "its own id"
             : problem == BK_PROBLEM_WRONG_ID  ? "%lld"
                                               : "the corrupted id %lld",
             (long long)fault->heard);
    if (fault->expected) {
        snprintf(expected, sizeof expected, "%lld", (long long)fault->expected);
    }
    snprintf(text, room, "hears %s on its %s face, where %s sits%s", heard,
             bk_face_name(fault->face), expected,
             problem == BK_PROBLEM_DEAD_LINE ? "; the line is dead"
             : problem == BK_PROBLEM_ONE_WAY ? "; the line works one way only"
                                             : "");
}

void bk_fault_describe(const bk_fault *fault, char text[BK_FAULT_TEXT_ROOM]) {
    size_t room = BK_FAULT_TEXT_ROOM;
    char place[64] = "";
    if (fault->placed) {
        const int32_t *at = fault->position.at;
        snprintf(place, sizeof place, " at (%d, %d, %d)", at[0], at[1], at[2]);
    }
    if (fault->brick && fault->problem != BK_PROBLEM_MISSING) {
        int length = snprintf(text, room, "brick %lld%s ", (long long)fault->brick, place);
        text += length;
        room -= (size_t)length;
    }
    switch (fault->problem) {
    case BK_PROBLEM_TURNED:
        snprintf(text, room, "hears its neighbours on the wrong faces; it is turned");
        break;
    case BK_PROBLEM_ABSENT:
        snprintf(text, room,
                 fault->brick ? "did not answer the survey's last round"
                              : "%d of the expected bricks neither answered nor were heard",
                 fault->count);
        break;
    case BK_PROBLEM_DETACHED:
        snprintf(text, room, "is in a piece of %d that has no working line to the rest",
                 fault->count);
        break;
    case BK_PROBLEM_MISSING:
        snprintf(text, room,
                 fault->brick ? "the intended brick%s is missing, on the %s face of brick %lld"
                              : "the intended brick%s is missing",
                 place, fault->brick ? bk_face_name(fault->face) : "", (long long)fault->brick);
        break;
    case BK_PROBLEM_EXTRA:
        snprintf(text, room, "is not in the intended shape");
        break;
    case BK_PROBLEM_HEADING:
        snprintf(text, room,
                 "the assembly is the intended shape turned %d degrees anticlockwise from above",
                 90 * fault->count);
        break;
    default:
        describe_line(fault, text, room);
    }
}
