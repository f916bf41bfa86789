// The search for few feeds. They are spread evenly and improved by random moves, and more are added
// until they are enough. Each placing is judged by solving the network. Work is counted in sweeps,
// never in seconds, so that a seed always gives the same plan.
#include "plan/parts.h"

#include "base/numbers.h"
#include "base/random.h"
#include "os/fail.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 1500, EASING_ROUNDS = 60, MOST_WALK = 48, WALKS = 8 };
enum { FEW_MOVES = 2, MOST_COMPARED = 4096 };
static const double brick_sweeps_per_count = 3e7, rough = 5e-3, exact = 1e-9;

typedef struct {
    int32_t *bricks;
    double *amps;
    int count;
    double peak;   // the worst load as a share of its limit
    double strain; // a sum that the worst loads dominate
} placing;

typedef struct {
    bk_network *network;
    const bk_plan_options *options;
    bk_site *sites;
    int site_count;
    int8_t *face_of; // [bricks]: of its site, or -1
    bool *fed;       // [bricks]
    double conductance;
    int64_t sweeps; // for each count
    bk_random random;
    placing now, trial;
    double inner_amps, deepest; // of the last solution
} search;

static void weigh(placing *p, double load) {
    double square = load * load, fourth = square * square, eighth = fourth * fourth;
    p->peak = load > p->peak ? load : p->peak;
    p->strain += eighth * eighth * eighth;
}

static void judge(search *s, placing *p, double tolerance) {
    bk_network *network = s->network;
    const bk_plan_options *options = s->options;
    memset(network->supply, 0, 2 * (size_t)network->bricks * sizeof *network->supply);
    for (int i = 0; i < p->count; i++) {
        network->supply[bk_network_node(p->bricks[i], s->face_of[p->bricks[i]])] = s->conductance;
    }
    bk_network_solve(network, options->draw, tolerance);
    p->peak = p->strain = s->inner_amps = s->deepest = 0;
    for (int i = 0; i < p->count; i++) {
        int node = bk_network_node(p->bricks[i], s->face_of[p->bricks[i]]);
        p->amps[i] = s->conductance * network->drop[node];
        weigh(p, p->amps[i] / options->limit);
    }
    for (int brick = 0; brick < network->bricks; brick++) {
        double amps = bk_network_most_amps(network, brick), drop = network->drop[2 * brick + 1];
        s->inner_amps = amps > s->inner_amps ? amps : s->inner_amps;
        s->deepest = drop > s->deepest ? drop : s->deepest;
        weigh(p, amps / options->limit);
    }
    weigh(p, s->deepest * options->link_ohms / (options->volts - BK_LEAST_VOLTS));
}

static bool is_safe(const placing *p) {
    return p->peak <= 1 + 1e-7; // 120 bricks of 25 mA are 3 A, whatever rounding says
}

static void copy(placing *to, const placing *from) {
    memcpy(to->bricks, from->bricks, (size_t)from->count * sizeof *to->bricks);
    memcpy(to->amps, from->amps, (size_t)from->count * sizeof *to->amps);
    *to = (placing){to->bricks, to->amps, from->count, from->peak, from->strain};
}

// The last free site on a random walk, or -1.
static int walk(search *s, int brick) {
    int found = -1, longest = bk_random_int(&s->random, 2, MOST_WALK);
    for (int left = bk_random_int(&s->random, 1, longest); left > 0; left--) {
        brick = s->network->links[brick][bk_random_int(&s->random, 0, BK_FACES - 1)] / 2;
        found = s->face_of[brick] >= 0 && !s->fed[brick] ? brick : found;
    }
    return found;
}

// The best of `some` feeds in a row among the first `count`: with a `sign` of 1 the busiest, and
// with -1 the idlest.
static int pick(search *s, int count, int some, int sign) {
    const double *amps = s->now.amps;
    int first = bk_random_int(&s->random, 0, count - 1), best = first;
    for (int i = 1; i < bk_min(some, MOST_COMPARED); i++) {
        int next = (first + i) % count;
        best = sign * amps[next] > sign * amps[best] ? next : best;
    }
    return best;
}

static void mark_fed(search *s) {
    memset(s->fed, 0, (size_t)s->network->bricks);
    for (int i = 0; i < s->now.count; i++) {
        s->fed[s->now.bricks[i]] = true;
    }
}

static int propose(search *s) {
    placing *trial = &s->trial;
    copy(trial, &s->now);
    mark_fed(s);
    int moved = 0;
    for (int tries = bk_random_int(&s->random, 1, 1 + trial->count / 3); tries > 0; tries--) {
        int some = bk_random_int(&s->random, 1, bk_min(trial->count, 24));
        int feed = pick(s, trial->count, some, bk_random_chance(&s->random, 0.6) ? 1 : -1);
        bool jumps = bk_random_chance(&s->random, 1.0 / (8 + trial->count));
        int from = jumps ? s->sites[bk_random_int(&s->random, 0, s->site_count - 1)].brick
                         : s->now.bricks[feed];
        int to = walk(s, from);
        if (to >= 0) {
            s->fed[to] = true;
            trial->bricks[feed] = to;
            moved++;
        }
    }
    return moved;
}

// Many feeds move at once, and one solution says which of them came nearer to an equal share.
// Returns whether any did.
static bool take_back_bad_moves(search *s) {
    placing *trial = &s->trial;
    double equal = s->options->draw * s->network->bricks / trial->count;
    bool kept = false;
    for (int i = 0; i < trial->count; i++) {
        bool better = fabs(trial->amps[i] - equal) < fabs(s->now.amps[i] - equal);
        trial->bricks[i] = better ? trial->bricks[i] : s->now.bricks[i];
        kept |= trial->bricks[i] != s->now.bricks[i];
    }
    return kept;
}

static void try_moves(search *s) {
    int moved = propose(s);
    if (!moved) {
        return;
    }
    judge(s, &s->trial, rough);
    if (moved > FEW_MOVES) {
        if (!take_back_bad_moves(s)) {
            return;
        }
        judge(s, &s->trial, rough);
    }
    if (s->trial.strain < s->now.strain) {
        copy(&s->now, &s->trial);
    }
}

// Returns whether the feeds are enough.
static bool improve(search *s) {
    judge(s, &s->now, rough);
    int64_t last_sweep = s->network->sweeps + s->sweeps;
    // A few rounds more, once it is safe, give it a margin.
    for (int round = 0, eased = 0;
         round < MOST_ROUNDS && eased < EASING_ROUNDS && s->network->sweeps < last_sweep; round++) {
        try_moves(s);
        eased += is_safe(&s->now) ? s->now.count : 0;
    }
    if (s->now.peak < 1.01) {
        judge(s, &s->now, exact);
    }
    return is_safe(&s->now);
}

// Each goes beside one of the busiest feeds, on the side where the voltage is lowest.
static void add_feeds(search *s, int count) {
    placing *now = &s->now;
    mark_fed(s);
    const double *drop = s->network->drop;
    for (int old = now->count, spare = 0; now->count < count;) {
        int busiest = pick(s, old, old, 1), best = -1;
        for (int i = 0; i < WALKS; i++) {
            int next = walk(s, now->bricks[busiest]);
            best = next >= 0 && (best < 0 || drop[2 * next] > drop[2 * best]) ? next : best;
        }
        for (; best < 0; spare++) {
            best = s->fed[s->sites[spare].brick] ? -1 : s->sites[spare].brick;
        }
        now->amps[busiest] /= 2;
        s->fed[best] = true;
        now->bricks[now->count++] = best;
    }
}

// With a weak feed at every site, each carries what the bricks around it need.
static void weigh_sites(search *s, int feeds) {
    bk_network *network = s->network;
    for (const bk_site *site = s->sites; site < s->sites + s->site_count; site++) {
        s->face_of[site->brick] = (int8_t)site->face;
        network->supply[bk_network_node(site->brick, site->face)] =
            s->conductance * feeds / s->site_count;
    }
    bk_network_solve(network, s->options->draw, rough);
    for (bk_site *site = s->sites; site < s->sites + s->site_count; site++) {
        site->weight = fmax(network->drop[bk_network_node(site->brick, site->face)], 1e-9);
    }
}

static bk_status find_feeds(search *s, bk_plan *plan, bk_error *error) {
    double amps = s->options->draw * s->network->bricks;
    int least = (int)fmax(1, ceil(amps / s->options->limit - 1e-9));
    plan->least_feeds += least;
    memset(s->face_of, -1, (size_t)s->network->bricks);
    weigh_sites(s, least);
    // Many feeds never share quite equally, so the bound itself is not worth trying.
    placing *now = &s->now;
    now->count = bk_min(least + least / 25, s->site_count);
    bk_sites_spread(s->sites, s->site_count, now->count, now->bricks);
    for (int step = 0; !improve(s); step++) {
        if (now->count == s->site_count) {
            return BK_FAIL(
                error, BK_ERROR_LIMIT,
                "%d bricks that draw %.4g A pass the limit of %g A or sink below %g V, even "
                "with a feed on each of the %d that a cable can reach",
                s->network->bricks, amps, s->options->limit, BK_LEAST_VOLTS, s->site_count);
        }
        double growth = fmin(0.05 * (now->peak - 1) + 0.004 * pow(1.3, step), 0.5);
        add_feeds(s, bk_min(now->count + 1 + (int)(growth * now->count), s->site_count));
    }
    for (int i = 0; i < now->count; i++) {
        int brick = now->bricks[i];
        plan->feeds[plan->feed_count++] = (bk_feed){brick, s->face_of[brick], now->amps[i]};
    }
    plan->inner_amps = fmax(plan->inner_amps, s->inner_amps);
    plan->lowest_volts =
        fmin(plan->lowest_volts, s->options->volts - s->deepest * s->options->link_ohms);
    return BK_OK;
}

bk_status bk_plan_feeds(bk_network *network, bk_site *sites, int count, double share, bk_plan *plan,
                        bk_error *error) {
    const bk_plan_options *options = &plan->options;
    size_t room = (size_t)count;
    int32_t *bricks = calloc(2 * room, sizeof *bricks);
    double *amps = calloc(2 * room, sizeof *amps);
    search s = {network,
                options,
                sites,
                count,
                malloc((size_t)network->bricks),
                malloc((size_t)network->bricks),
                options->link_ohms / (options->link_ohms + options->lead_ohms),
                (int64_t)(share * brick_sweeps_per_count / network->bricks),
                bk_random_stream(options->seed, (uint64_t)plan->feed_count)};
    bk_status status = bricks && amps && s.face_of && s.fed ? BK_OK : BK_FAIL_MEMORY(error);
    if (status == BK_OK) {
        s.now = (placing){bricks, amps};
        s.trial = (placing){bricks + room, amps + room};
        status = find_feeds(&s, plan, error);
    }
    free(bricks);
    free(amps);
    free(s.face_of);
    free(s.fed);
    return status;
}
