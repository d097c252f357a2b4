#include "tools/tune/lifetimes.h"

#include "vm/observe/formats.h"
#include <math.h>

static double element_of(const json_t *array, size_t index)
{
    return fmax(json_number_value(json_array_get(array, index)), 0);
}

static census read_census(const json_t *event, size_t number)
{
    census read = {.time = count_at(event, "allocated_bytes"),
                   .live_bytes = count_at(event, "live_bytes"),
                   .live_objects = count_at(event, "live_objects"),
                   .is_forced = json_is_true(json_object_get(event, "forced")),
                   .by_age = g_array_new(FALSE, FALSE, sizeof(double)),
                   .kept = g_array_new(FALSE, FALSE, sizeof(kept_garbage))};
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(event, "by_age"), i, item) {
        double bytes = json_number_value(item);
        g_array_append_val(read.by_age, bytes);
    }
    json_array_foreach(json_object_get(event, "kept"), i, item) {
        kept_garbage kept = {(size_t)fmin(element_of(item, 0), (double)number),
                             (size_t)fmin(element_of(item, 1), (double)number), element_of(item, 2)};
        g_array_append_val(read.kept, kept);
    }
    return read;
}

lifetimes *lifetimes_read(const gc_history *recording)
{
    lifetimes lives = {.allocated_objects = count_at(recording->stats, "allocated_objects")};
    GArray *censuses = g_array_new(FALSE, FALSE, sizeof(census));
    double live_bytes = 0, live_objects = 0;
    size_t i;
    json_t *event;
    json_array_foreach(recording->events, i, event) {
        if (event_is(event, "samples"))
            lives.allocated_bytes = count_at(event, "allocated_bytes");
        if (!event_is(event, "census"))
            continue;
        census next = read_census(event, censuses->len);
        g_array_append_val(censuses, next);
        lives.peak_live_bytes = fmax(lives.peak_live_bytes, next.live_bytes);
        live_bytes += next.live_bytes;
        live_objects += next.live_objects;
    }
    lives.object_bytes = live_bytes / fmax(live_objects, 1);
    lives.count = censuses->len;
    lives.censuses = (census *)g_array_free(censuses, FALSE);
    return g_memdup2(&lives, sizeof lives);
}

void lifetimes_free(lifetimes *lives)
{
    for (size_t i = 0; i < lives->count; i++) {
        g_array_unref(lives->censuses[i].by_age);
        g_array_unref(lives->censuses[i].kept);
    }
    g_free(lives->censuses);
    g_free(lives);
}

moment lifetimes_at(const lifetimes *lives, double time)
{
    size_t low = 0, high = lives->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lives->censuses[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    const census *after = &lives->censuses[high], *before = high > 0 ? after - 1 : after;
    double share =
        after->time > before->time ? fmin((time - before->time) / (after->time - before->time), 1) : 1;
    return (moment){before, after, share, share < 0.5 ? high - 1 : high};
}

/* Where an age falls among the elements of `by_age`. From -1 to 0 it lies before the first. */
static double position_of(double age)
{
    double ratio = age / CENSUS_FIRST_AGE_BYTES;
    return ratio < 1 ? ratio - 1 : log2(ratio) * CENSUS_AGES_PER_DOUBLING;
}

static double live_up_to(const census *taken, double position)
{
    if (position >= (double)taken->by_age->len - 1)
        return taken->live_bytes;
    const double *next = &g_array_index(taken->by_age, double, (size_t)(position + 1));
    double previous = position < 0 ? 0 : next[-1];
    return previous + (*next - previous) * (position - floor(position));
}

double live_within(const moment *when, double age)
{
    double position = position_of(fmax(age, 0));
    return (1 - when->share_after) * live_up_to(when->before, position) +
           when->share_after * live_up_to(when->after, position);
}

json_t *lifetimes_survival(const lifetimes *lives)
{
    json_t *curve = json_array();
    double last_time = lives->count > 0 ? lives->censuses[lives->count - 1].time : 0;
    for (int step = 0; CENSUS_FIRST_AGE_BYTES * exp2(step / 2.0) < last_time; step++) {
        double young = CENSUS_FIRST_AGE_BYTES * exp2(step / 2.0), old = young * M_SQRT2, alive = 0, born = 0;
        for (size_t i = 0; i < lives->count; i++) {
            const census *taken = &lives->censuses[i];
            double weight = taken->time - (i > 0 ? taken[-1].time : 0);
            alive += weight * (live_up_to(taken, position_of(old)) - live_up_to(taken, position_of(young)));
            born += weight * (fmin(old, taken->time) - fmin(young, taken->time));
        }
        json_array_append_new(curve, json_pack("{so so}", "age_bytes", json_figure(round(sqrt(young * old))),
                                               "share", json_figure(fmin(alive / born, 1))));
    }
    return curve;
}
