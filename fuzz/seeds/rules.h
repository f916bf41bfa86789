// Seeds for the targets that read models, checkpoints and logs.
#ifndef BK_FUZZ_SEEDS_RULES_H
#define BK_FUZZ_SEEDS_RULES_H

#include <bricks/error.h>

// Writes nothing for any other target.
bk_status write_rule_seeds(const char *target, bk_error *error);

#endif
