#include "plan/summary.h"

#include "shape/shape.h"

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static void write_position(const bk_shape *shape, int brick, FILE *stream) {
    const int32_t *at = shape->points[brick].at;
    fprintf(stream, "(%d, %d, %d)", at[0], at[1], at[2]);
}

static void write_rest(int count, int most, FILE *stream) {
    if (count > most) {
        fprintf(stream, "  and %d more\n", count - most);
    }
}

static void write_power(const bk_plan *plan, const bk_shape *shape, int most, FILE *stream) {
    const bk_plan_options *options = &plan->options;
    fprintf(stream, "\nPower: %d feed%s", plan->feed_count, plural(plan->feed_count));
    fprintf(stream,
            plan->feed_count == plan->least_feeds ? ", the fewest possible\n"
                                                  : ", the fewest found; no plan has under %d\n",
            plan->least_feeds);
    fprintf(stream,
            "At %g mA a brick the supply gives %.2f A at %g V; the limit is %g A a connector.\n",
            1e3 * options->draw, options->draw * shape->count, options->volts, options->limit);
    fprintf(stream,
            "No inner connector or ribbon cable passes %.2f A, and no brick gets under %.1f V.\n",
            plan->inner_amps, plan->lowest_volts);
    for (int i = 0; i < plan->feed_count && i < most; i++) {
        const bk_feed *feed = &plan->feeds[i];
        static const char *const upright[BK_FACES] = {"", "", "", "", " (under)", " (top)"};
        fprintf(stream, "  P%d at ", i + 1);
        write_position(shape, feed->brick, stream);
        fprintf(stream, ", %s%s face: %.2f A\n", bk_face_name(feed->face), upright[feed->face],
                feed->amps);
    }
    write_rest(plan->feed_count, most, stream);
}

static void write_weak(const bk_plan *plan, const bk_shape *shape, const bk_model *model, int most,
                       FILE *stream) {
    int cutting = 0, changing = 0;
    for (int i = 0; i < plan->weak_count; i++) {
        cutting += plan->weak[i].cuts_off > 0;
        changing += plan->weak[i].label >= 0;
    }
    fprintf(stream, "\nWeak bricks: %d\nSingle failures that would cut the shape: %d.\n",
            plan->weak_count, cutting);
    if (plan->label >= 0) {
        fprintf(stream,
                "Single failures that would change its class from %s: %d of the %d tried.\n",
                bk_model_class_name(model, plan->label), changing, plan->tried);
    } else {
        fputs("The model was not run, so changes of class are not known.\n", stream);
    }
    for (int i = 0; i < plan->weak_count && i < most; i++) {
        const bk_weak_brick *weak = &plan->weak[i];
        fputs("  ", stream);
        write_position(shape, weak->brick, stream);
        if (weak->cuts_off) {
            fprintf(stream, " cuts off %d%s", weak->cuts_off, weak->label >= 0 ? " and" : "");
        }
        if (weak->label >= 0) {
            fprintf(stream, " makes it %s", bk_model_class_name(model, weak->label));
        }
        fputc('\n', stream);
    }
    write_rest(plan->weak_count, most, stream);
}

void bk_plan_write_summary(const bk_plan *plan, const bk_shape *shape, const bk_model *model,
                           int most, FILE *stream) {
    const int32_t *size = shape->box.size;
    fprintf(stream, "%d brick%s, %d by %d, in %d layer%s", shape->count, plural(shape->count),
            size[0], size[1], size[2], plural(size[2]));
    if (plan->pieces > 1) {
        fprintf(stream, " and %d separate pieces", plan->pieces);
    }
    fputc('\n', stream);
    write_power(plan, shape, most, stream);
    write_weak(plan, shape, model, most, stream);
}
