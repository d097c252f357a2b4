#include "tools/tune/lifetimes.h"

#include <math.h>

static double element_of(const json_t *array, size_t index)
{
    return fmax(json_number_value(json_array_get(array, index)), 0);
}

static census read_census(const json_t *event, size_t number)
{
    census read = {.time = count_at(event, "allocated_bytes"),
                   .time_ms = count_at(event, "time_ms"),
                   .live_bytes = count_at(event, "live_bytes"),
                   .live_objects = count_at(event, "live_objects"),
                   .is_forced = json_is_true(json_object_get(event, "forced")),
                   .by_age = g_array_new(FALSE, FALSE, sizeof(age_vertex)),
                   .kept = g_array_new(FALSE, FALSE, sizeof(kept_garbage))};
    size_t i;
    json_t *item;
    const json_t *curve = json_object_get(event, "by_age");
    g_array_append_val(read.by_age, ((age_vertex){0, 0}));
    for (i = 0; i + 1 < json_array_size(curve); i += 2)
        g_array_append_val(read.by_age, ((age_vertex){element_of(curve, i), element_of(curve, i + 1)}));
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
    FOR_EACH_EVENT(each, recording->events, "samples", "census") {
        if (event_is(each.event, "samples")) {
            lives.allocated_bytes = count_at(each.event, "allocated_bytes");
            continue;
        }
        census next = read_census(each.event, censuses->len);
        g_array_append_val(censuses, next);
        lives.allocated_bytes = fmax(lives.allocated_bytes, next.time); /* in case the file is cut off */
        lives.peak_live_bytes = fmax(lives.peak_live_bytes, next.live_bytes);
        live_bytes += next.live_bytes;
        live_objects += next.live_objects;
    }
    lives.object_bytes = live_bytes / fmax(live_objects, 1);
    lives.count = censuses->len;
    lives.censuses = (census *)g_array_free(censuses, FALSE);
    return g_memdup2(&lives, sizeof lives);
}

static void census_clear(census *taken)
{
    g_array_unref(taken->by_age);
    g_array_unref(taken->kept);
}

void lifetimes_free(lifetimes *lives)
{
    for (size_t i = 0; i < lives->count; i++)
        census_clear(&lives->censuses[i]);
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
    if (time >= after->time || before == after)
        return (moment){after, after, after->time, 1, high};
    double share = (time - before->time) / (after->time - before->time);
    return (moment){before, after, time, share, share < 0.5 ? high - 1 : high};
}

double census_live_within(const census *taken, double age)
{
    const age_vertex *low = (const age_vertex *)taken->by_age->data, *high = low + taken->by_age->len - 1;
    if (age >= high->age)
        return high->younger_bytes;
    while (high - low > 1) {
        const age_vertex *middle = low + (high - low) / 2;
        *(middle->age <= age ? &low : &high) = middle;
    }
    return low->younger_bytes +
           (high->younger_bytes - low->younger_bytes) * (age - low->age) / (high->age - low->age);
}

/* What the next census sees, and is born by now, is certainly alive. Of the rest, both censuses saw the
 * objects that are older than the first, so the answer lies between theirs. For newer ones, the second
 * saw their likes: objects from the same stretch of the run, at the same age. */
double live_within(const moment *when, double age)
{
    double since = when->time - when->before->time, until = when->after->time - when->time;
    double after = census_live_within(when->after, age + until);
    double least = fmax(after - census_live_within(when->after, until),
                        census_live_within(when->after, fmin(age, since)));
    if (age <= since)
        return least;
    double before = census_live_within(when->before, age - since);
    return fmax(before + when->share_after * (after - before), least);
}

double live_in_all(const moment *when)
{
    return live_within(when, INFINITY) + when->after->live_bytes - census_live_within(when->after, INFINITY);
}

double lifetimes_most_alive(const lifetimes *lives, double from_time, double to_time, double age)
{
    double most_bytes = 0;
    const census *last = lifetimes_at(lives, to_time).after;
    for (const census *each = lifetimes_at(lives, from_time).before; each <= last; each++)
        most_bytes = fmax(most_bytes, census_live_within(each, age));
    return most_bytes;
}

/* The bytes of a range of ages, summed over the censuses. Each weighs as much as the time since the last. */
typedef struct {
    double young, old;
    double alive, born;
} age_band;

static GArray *age_bands_new(double last_time)
{
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(age_band));
    double least_age = 128 << 10; /* samples are too sparse for less */
    for (int step = 0; least_age * exp2(step / 2.0) < last_time / 4; step++) {
        double young = least_age * exp2(step / 2.0);
        g_array_append_val(bands, ((age_band){.young = young, .old = young * M_SQRT2}));
    }
    return bands;
}

static void age_bands_add(GArray *bands, const census *taken, double previous_time)
{
    double weight = taken->time - previous_time;
    for (size_t i = 0; i < bands->len; i++) {
        age_band *band = &g_array_index(bands, age_band, i);
        band->alive +=
            weight * (census_live_within(taken, band->old) - census_live_within(taken, band->young));
        band->born += weight * (fmin(band->old, taken->time) - fmin(band->young, taken->time));
    }
}

static json_t *survival_curve(const GArray *bands)
{
    json_t *curve = json_array();
    for (size_t i = 0; i < bands->len; i++) {
        const age_band *band = &g_array_index(bands, age_band, i);
        json_array_append_new(curve, json_pack("{so so}", "age_bytes",
                                               json_figure(round(sqrt(band->young * band->old))), "share",
                                               json_figure(fmin(band->alive / band->born, 1))));
    }
    return curve;
}

json_t *lifetimes_survival(const lifetimes *lives)
{
    g_autoptr(GArray) bands = age_bands_new(lives->count > 0 ? lives->censuses[lives->count - 1].time : 0);
    for (size_t i = 0; i < lives->count; i++)
        age_bands_add(bands, &lives->censuses[i], i > 0 ? lives->censuses[i - 1].time : 0);
    return survival_curve(bands);
}

json_t *survival_by_censuses(const gc_history *recording)
{
    g_autoptr(json_t) last = event_list_last_named(recording->events, "census");
    if (last == NULL)
        return NULL;
    g_autoptr(GArray) bands = age_bands_new(count_at(last, "allocated_bytes"));
    double previous_time = 0;
    FOR_EACH_EVENT(each, recording->events, "census") {
        census taken = read_census(each.event, 0);
        age_bands_add(bands, &taken, previous_time);
        previous_time = taken.time;
        census_clear(&taken);
    }
    return survival_curve(bands);
}
