/* Sets what each young collection really kept against what the censuses, which trace the whole heap, found
 * alive at those ages. Every doubt goes to the living, so that a program is not blamed for a blurred
 * recording. */
#include "tools/tune/nepotism.h"

#include "tools/measure/statistics.h"
#include <math.h>
#include <stdint.h>

/* Less than either is within the error of the recording. */
#define LEAST_DEAD_BYTES (1 << 20)
#define LEAST_DEAD_SHARE 0.25

static double garbage_with_older_keeper_bytes(const lifetimes *lives)
{
    double bytes = 0;
    for (const census *each = lives->censuses; each < lives->censuses + lives->count; each++)
        for (size_t i = 0; i < each->kept->len; i++)
            bytes += g_array_index(each->kept, kept_garbage, i).bytes;
    return bytes;
}

/* Of an `ages` event; 0 if nothing survived. */
static size_t highest_age(const json_t *ages)
{
    const json_t *bytes = json_object_get(ages, "bytes");
    size_t end = json_array_size(bytes);
    while (end > 1 && json_number_value(json_array_get(bytes, end - 1)) == 0)
        end--;
    return MAX(end, 1) - 1;
}

/* The young generation, as the run goes on. Times are the recording's. */
typedef struct {
    GArray *pause_times; /* from a first at 0 */
    size_t oldest_age;   /* of what the last pause left young, in collections */
    double left_bytes;   /* the most of it that was alive */
} young_state;

static double time_pauses_ago(const young_state *young, size_t count)
{
    size_t last = young->pause_times->len - 1;
    return g_array_index(young->pause_times, double, last - MIN(count, last));
}

/* Two bounds: Eden's living with all earlier survivors, and all the living of the ages that are young. */
static double most_alive_young_bytes(const lifetimes *lives, const young_state *young, double time)
{
    double from_time = time_pauses_ago(young, 0), eden_age = time - from_time, to_time = time + eden_age;
    return fmin(
        young->left_bytes + lifetimes_most_alive(lives, from_time, to_time, eden_age),
        lifetimes_most_alive(lives, from_time, to_time, time - time_pauses_ago(young, young->oldest_age)));
}

nepotism nepotism_measure(const lifetimes *lives, const gc_history *run)
{
    if (lives->count == 0)
        return (nepotism){0};
    double clock_scale = lives->allocated_bytes / fmax(count_at(run->stats, "allocated_bytes"), 1);
    double kept_bytes = 0, dead_bytes = 0;
    g_autoptr(GArray) pause_times = samples_new();
    samples_add(pause_times, 0);
    young_state young = {.pause_times = pause_times};
    g_autoptr(json_t) ages = NULL;
    FOR_EACH_EVENT(each, run->events, "ages", "pause_end") {
        json_t *event = each.event;
        if (event_is(event, "ages")) {
            hold_json(&ages, event);
            continue;
        }
        double time = clock_scale * count_at(event, "allocated_bytes");
        double alive_bytes = most_alive_young_bytes(lives, &young, time);
        if (strcmp(text_at(event, "kind"), "Young") == 0) {
            double bytes = count_at(event, "survived_bytes") + count_at(event, "promoted_bytes");
            kept_bytes += bytes;
            dead_bytes += fmax(bytes - alive_bytes, 0);
        }
        const json_t *used = json_object_get(event, "used_after");
        young.left_bytes = fmin(alive_bytes, count_at(used, "eden") + count_at(used, "survivor"));
        young.oldest_age = ages != NULL && count_at(used, "eden") == 0 ? highest_age(ages) : SIZE_MAX;
        samples_add(pause_times, time);
        hold_json(&ages, NULL);
    }
    /* A young collection can keep the dead for other reasons, such as a finalizer. */
    dead_bytes = fmin(dead_bytes, garbage_with_older_keeper_bytes(lives));
    if (dead_bytes < fmax(LEAST_DEAD_BYTES, LEAST_DEAD_SHARE * kept_bytes))
        return (nepotism){0};
    return (nepotism){dead_bytes, dead_bytes / kept_bytes};
}
