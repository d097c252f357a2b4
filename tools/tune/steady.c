#include "tools/tune/steady.h"

#include <math.h>

#define LEAST_AGE_BYTES (16 << 10)
/* Until the live data outgrows it, a full collection leaves at least this share of old free. */
#define LEAST_FREE_OLD 0.05
/* A full collection that is rarer than this does not count as the longest pause. */
#define HORIZON_MS (24 * 3600e3)

/* Of what is born after `first`, the share alive between two ages. NAN if none has grown so old. */
static double surviving_share(const census *first, const census *last, double young, double old)
{
    double alive = 0, born = 0;
    for (const census *each = first + 1; each <= last; each++) {
        if (each->time - first->time < old)
            continue;
        double weight = each->time - each[-1].time;
        alive += weight * (census_live_within(each, old) - census_live_within(each, young));
        born += weight * (old - young);
    }
    return alive / born;
}

/* Past the ages that were seen, survival stays as it last was, until it accounts for all that is alive. */
static census mean_census(const census *first, const census *last)
{
    census mean = {.live_bytes = last->live_bytes,
                   .by_age = g_array_new(FALSE, FALSE, sizeof(age_vertex)),
                   .kept = g_array_new(FALSE, FALSE, sizeof(kept_garbage))};
    age_vertex end = {0, 0};
    double share = 0;
    g_array_append_val(mean.by_age, end);
    for (int step = 0;; step++) {
        double age = LEAST_AGE_BYTES * exp2(step / 4.0), seen = surviving_share(first, last, end.age, age);
        if (isnan(seen))
            break;
        share = seen;
        end = (age_vertex){age, end.younger_bytes + share * (age - end.age)};
        g_array_append_val(mean.by_age, end);
    }
    mean.live_bytes = fmax(mean.live_bytes, end.younger_bytes);
    if (share > 0)
        g_array_append_val(mean.by_age, ((age_vertex){end.age + (mean.live_bytes - end.younger_bytes) / share,
                                                      mean.live_bytes}));
    return mean;
}

lifetimes *steady_lifetimes(const lifetimes *lives, double from_ms, double to_ms)
{
    const census *first = NULL, *last = NULL;
    for (const census *each = lives->censuses; each < lives->censuses + lives->count; each++) {
        if (each->time_ms >= from_ms && each->time_ms <= to_ms) {
            first = first ?: each;
            last = each;
        }
    }
    lifetimes steady = {.object_bytes = lives->object_bytes};
    if (first != last) {
        census mean = mean_census(first, last);
        steady.censuses = g_memdup2(&mean, sizeof mean);
        steady.count = 1;
        steady.peak_live_bytes = mean.live_bytes;
        steady.allocated_bytes = last->time - first->time;
    }
    return g_memdup2(&steady, sizeof steady);
}

void steady_add_full_collections(const model *priced, work *sum, double promoted_bytes, double old_bytes)
{
    double live_bytes = priced->lives->peak_live_bytes * priced->size_scale;
    double expected = promoted_bytes / fmax(old_bytes - live_bytes, LEAST_FREE_OLD * old_bytes);
    work one = {0};
    work_add_pause(&one, (counts){.full_collections = 1, .marked_bytes = live_bytes}, &priced->prices, 0);
    /* It also does the work of the young collection that it replaces, which is in the total already. */
    double young_ms =
        sum->total.full_collections == 0 ? sum->cost_ms / fmax(sum->total.young_collections, 1) : 0;
    double unseen = fmax(expected - sum->total.full_collections, 0);
    sum->total.full_collections += unseen;
    sum->total.marked_bytes += unseen * live_bytes;
    sum->unseen_ms = unseen * one.cost_ms;
    sum->cost_ms += sum->unseen_ms;
    if (unseen * HORIZON_MS >= priced->steady_ms)
        sum->unseen_pause_ms = one.pause_ms + young_ms;
    sum->pause_ms = fmax(sum->pause_ms, sum->unseen_pause_ms);
}

static double survivor_bytes_after(const json_t *pause)
{
    return count_at(json_object_get(pause, "used_after"), "survivor");
}

/* What the start left in the young generation is promoted only once. So the rate is taken from the end of
 * the first pause, and less what the survivor space has lost since. */
void steady_complete(const model *priced, work *sum, const gc_history *window, double scale)
{
    g_autoptr(json_t) first = NULL, last = NULL;
    double later_bytes = 0;
    FOR_EACH_EVENT(each, window->events, "pause_end") {
        later_bytes += first != NULL ? count_at(each.event, "promoted_bytes") : 0;
        first = first ?: json_incref(each.event);
        hold_json(&last, each.event);
    }
    if (last == NULL)
        return;
    double drained_bytes = fmax(survivor_bytes_after(first) - survivor_bytes_after(last), 0);
    double since_bytes = count_at(last, "allocated_bytes") - count_at(first, "allocated_bytes");
    double promoted_bytes = since_bytes > 0 ? fmax(later_bytes - drained_bytes, 0) / since_bytes *
                                                  count_at(window->stats, "allocated_bytes")
                                            : count_at(first, "promoted_bytes");
    steady_add_full_collections(priced, sum, scale * promoted_bytes,
                                count_at(json_object_get(last, "capacity_after"), "old"));
}
