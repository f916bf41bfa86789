// The bricks whose failure cuts the shape or changes its class. A failed brick still passes power
// on, but no messages.
#include "plan/parts.h"

#include "base/numbers.h"
#include "base/random.h"
#include "os/fail.h"
#include "os/team.h"
#include <bricks/run.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Trying every failure takes time by the square of the bricks. It is done for shapes of the paper's
// size; larger ones get a fixed amount of work, or none if that would try only a handful.
enum { ALL_TRIED_BRICKS = 600, HANDFUL = 8 };
static const double automatic_multiply_adds = 6e11;

typedef struct {
    int32_t parent, found, reach; // `reach` is the earliest brick that its subtree touches
    int32_t size, next_face;
    int32_t parted, largest; // the subtrees that hang from it alone: together, and the largest
} visit;

// Tarjan's depth-first search for cut vertices. It lists the bricks in `order` from `found` on.
static int explore(const bk_shape *shape, int root, int found, visit *visits, int32_t *order) {
    order[found] = root;
    found++;
    visits[root] = (visit){BK_NO_BRICK, found, found, 1};
    for (int brick = root; brick != BK_NO_BRICK;) {
        visit *v = &visits[brick];
        if (v->next_face < BK_FACES) {
            int other = shape->neighbours[brick][v->next_face++];
            if (other != BK_NO_BRICK && visits[other].found) {
                v->reach = bk_min(v->reach, visits[other].found);
            } else if (other != BK_NO_BRICK) {
                order[found++] = other;
                visits[other] = (visit){brick, found, found, 1};
                brick = other;
            }
        } else if ((brick = v->parent) != BK_NO_BRICK) {
            visit *above = &visits[brick];
            above->size += v->size;
            above->reach = bk_min(above->reach, v->reach);
            if (v->reach >= above->found) {
                above->parted += v->size;
                above->largest = bk_max(above->largest, v->size);
            }
        }
    }
    return found;
}

static bk_status find_cuts(const bk_shape *shape, bk_weak_brick *bricks, bk_error *error) {
    visit *visits = calloc((size_t)shape->count, sizeof *visits);
    int32_t *order = calloc((size_t)shape->count, sizeof *order);
    bk_status status = visits && order ? BK_OK : BK_FAIL_MEMORY(error);
    for (int root = 0, done = 0; status == BK_OK && root < shape->count; root++) {
        int found = visits[root].found ? done : explore(shape, root, done, visits, order);
        for (int others = found - done - 1; done < found; done++) {
            const visit *v = &visits[order[done]];
            int cuts_off = others - bk_max(v->largest, others - v->parted);
            bricks[order[done]] = (bk_weak_brick){order[done], cuts_off, -1};
        }
    }
    free(visits);
    free(order);
    return status;
}

static bk_status classify(const bk_shape *shape, const bk_model *model,
                          const bk_plan_options *options, int threads, int *label,
                          bk_error *error) {
    bk_run_options conditions = bk_run_defaults();
    conditions.seed = options->seed;
    conditions.threads = threads;
    bk_run *run;
    BK_TRY(bk_run_create(model, shape, &conditions, &run, error));
    bk_run_step(run, options->steps);
    *label = bk_run_verdict(run).label;
    bk_run_free(run);
    return BK_OK;
}

typedef struct {
    const bk_shape *shape;
    const bk_model *model;
    bk_plan *plan;
    atomic_bool out_of_memory;
} trials;

// To its neighbours, a failed brick is an empty face.
static void try_failure(void *context, int job, int worker) {
    (void)worker;
    trials *t = context;
    bk_weak_brick *weak = &t->plan->weak[job];
    size_t left = (size_t)t->shape->count - 1, before = (size_t)weak->brick;
    bk_point *points = malloc(left * sizeof *points);
    bk_shape *rest = NULL;
    int label = t->plan->label;
    if (points) {
        memcpy(points, t->shape->points, before * sizeof *points);
        memcpy(points + before, t->shape->points + before + 1, (left - before) * sizeof *points);
    }
    if (!points || bk_shape_from_points(points, left, &rest, NULL) != BK_OK ||
        classify(rest, t->model, &t->plan->options, 1, &label, NULL) != BK_OK) {
        t->out_of_memory = true;
    }
    weak->label = label == t->plan->label ? -1 : label;
    bk_shape_free(rest);
    free(points);
}

// Ties are shuffled by the seed, or without one go by position.
static int by_harm(const void *a, const void *b, void *seed) {
    const bk_weak_brick *first = a, *second = b;
    int order = (second->label >= 0) - (first->label >= 0);
    order = order ? order : second->cuts_off - first->cuts_off;
    if (order || !seed || first->brick == second->brick) {
        return order ? order : first->brick - second->brick;
    }
    uint64_t key = *(uint64_t *)seed;
    return bk_random_key(key, first->brick) < bk_random_key(key, second->brick) ? -1 : 1;
}

static int count_tries(const bk_shape *shape, const bk_model *model,
                       const bk_plan_options *options) {
    if (options->tries >= 0 || shape->count <= ALL_TRIED_BRICKS) {
        return options->tries >= 0 ? bk_min(options->tries, shape->count) : shape->count;
    }
    double cost = (double)bk_model_describe(model).multiply_adds * shape->count * options->steps;
    int tries = (int)fmin(automatic_multiply_adds / cost, shape->count);
    return tries < HANDFUL ? 0 : tries;
}

static bk_status find_class_changes(const bk_shape *shape, const bk_model *model, bk_plan *plan,
                                    bk_error *error) {
    bk_plan_options *options = &plan->options;
    plan->tried = shape->count == 1 ? 0 : count_tries(shape, model, options);
    if (!plan->tried) {
        return BK_OK;
    }
    BK_TRY(classify(shape, model, options, options->threads, &plan->label, error));
    qsort_r(plan->weak, (size_t)shape->count, sizeof *plan->weak, by_harm, &options->seed);
    bk_team *team;
    int threads = bk_min(plan->tried, bk_team_threads(options->threads));
    BK_TRY(bk_team_create(threads, &team, error));
    trials t = {shape, model, plan};
    bk_team_run(team, plan->tried, try_failure, &t);
    bk_team_free(team);
    return t.out_of_memory ? BK_FAIL_MEMORY(error) : BK_OK;
}

bk_status bk_plan_weak_bricks(const bk_shape *shape, const bk_model *model, bk_plan *plan,
                              bk_error *error) {
    bk_weak_brick *weak = plan->weak = calloc((size_t)shape->count, sizeof *plan->weak);
    BK_TRY(weak ? find_cuts(shape, weak, error) : BK_FAIL_MEMORY(error));
    BK_TRY(find_class_changes(shape, model, plan, error));
    qsort_r(weak, (size_t)shape->count, sizeof *weak, by_harm, NULL);
    for (; plan->weak_count < shape->count && (weak->cuts_off || weak->label >= 0); weak++) {
        plan->weak_count++;
    }
    return BK_OK;
}
