/* A long run's events are too many to hold as trees, so each series is gathered as they go by. */
#include "tools/report/series.h"

#include "tools/base/deferred_json.h"
#include "tools/report/digest.h"
#include "tools/tune/lifetimes.h"
#include <math.h>
#include <string.h>
#include <tenure/gc.h>

#define MOST_STRETCHES 500

typedef struct {
    json_t *event;
    size_t index;
    double figure;
} record_holder;

/* Of each stretch of a long run, keeps the longest pause and the one that found the heap fullest. */
typedef struct {
    const event_list *events;
    size_t count, seen;
    record_holder longest, fullest; /* of the stretch under way */
    json_t *kept;
} thinning;

static void challenge(record_holder *holder, const event_cursor *at, double figure)
{
    if (holder->event != NULL && figure <= holder->figure)
        return;
    hold_json(&holder->event, at->event);
    holder->index = at->index;
    holder->figure = figure;
}

/* A pause's map comes after its end. */
static void add_map(json_t *pause, const event_list *events, size_t pause_index)
{
    for (size_t i = pause_index + 1; i < event_list_count(events); i++) {
        if (strcmp(event_list_name(events, i), "pause_end") == 0)
            return;
        if (strcmp(event_list_name(events, i), "map") == 0)
            json_object_set_new(pause, "map", defer_json(event_list_get(events, i)));
    }
}

static void keep(thinning *thinned, const record_holder *holder)
{
    if (event_is(holder->event, "pause_end"))
        add_map(holder->event, thinned->events, holder->index);
    json_array_append(thinned->kept, holder->event);
}

static void thin_out(thinning *thinned, const event_cursor *at)
{
    record_holder *longest = &thinned->longest, *fullest = &thinned->fullest;
    challenge(longest, at, count_at(at->event, "duration_ms"));
    challenge(fullest, at, spaces_total(at->event, "used_before"));
    size_t count = thinned->count;
    size_t stretch = count <= 2 * MOST_STRETCHES ? 1 : (count + MOST_STRETCHES - 1) / MOST_STRETCHES;
    if (++thinned->seen % stretch != 0 && thinned->seen < count)
        return;
    keep(thinned, longest->index < fullest->index ? longest : fullest);
    if (longest->index != fullest->index)
        keep(thinned, longest->index < fullest->index ? fullest : longest);
    hold_json(&longest->event, NULL);
    hold_json(&fullest->event, NULL);
}

static bool is_sized(const json_t *cycle)
{
    return json_object_get(cycle, "used_before") != NULL;
}

/* Only a log gives a cycle such sizes. */
static json_t *sized_cycles(const gc_history *history)
{
    thinning thinned = {.events = history->events, .kept = json_array()};
    if (!history->is_log)
        return thinned.kept;
    FOR_EACH_EVENT(each, history->events, "cycle")
        thinned.count += is_sized(each.event);
    FOR_EACH_EVENT(each, history->events, "cycle")
        if (is_sized(each.event))
            thin_out(&thinned, &each);
    return thinned.kept;
}

static json_t *utilisation_curve(const gc_history *history)
{
    enum { POINTS = 60 };
    json_t *curve = json_array();
    double run_ms = count_at(history->stats, "uptime_ms");
    double longest_ms =
        fmax(count_at(history->stats, "pause_max_ms"), count_at(history->stats, "stall_max_ms"));
    double shortest_ms = fmax(longest_ms / 4, 0.001);
    for (int i = 0; history->has_times && run_ms > shortest_ms && i <= POINTS; i++) {
        double window_ms = shortest_ms * pow(run_ms / shortest_ms, (double)i / POINTS);
        json_array_append_new(curve, json_pack("{so so}", "window_ms", json_figure(window_ms), "minimum",
                                               json_figure(history_minimum_utilisation(history, window_ms))));
    }
    return curve;
}

/* The run in equal slices: the share of each that pauses took, and the most that one thread's stalls did. */
static json_t *loss_timeline(const gc_history *history)
{
    enum { SLICES = 200 };
    json_t *slices = json_array();
    double slice_ms = count_at(history->stats, "uptime_ms") / SLICES;
    for (int i = 0; history->has_times && history->has_stalls && slice_ms > 0 && i < SLICES; i++) {
        double from_ms = i * slice_ms, to_ms = from_ms + slice_ms;
        json_t *slice = json_object();
        set_figure(slice, "paused", lost_time_paused_ms(history->lost, from_ms, to_ms) / slice_ms);
        set_figure(slice, "stalled", lost_time_stalled_ms(history->lost, from_ms, to_ms) / slice_ms);
        json_array_append_new(slices, slice);
    }
    return slices;
}

typedef struct {
    double entered[GC_AGES], stayed[GC_AGES];
    double count; /* of the collections that they cover */
} age_flows;

static double bytes_of_age(const json_t *pause, size_t age)
{
    return json_number_value(json_array_get(json_object_get(json_object_get(pause, "ages"), "bytes"), age));
}

/* Follows each age into the next table. A collection that promoted says nothing about the ages that it
 * promoted, nor about any if To was full. */
static void follow_ages(age_flows *flows, const json_t *previous, const json_t *pause)
{
    double threshold = count_at(json_object_get(previous, "ages"), "threshold");
    if (json_object_get(pause, "ages") == NULL || threshold < 1 ||
        count_at(pause, "survived_bytes") >
            0.98 * count_at(json_object_get(pause, "capacity_after"), "survivor"))
        return;
    flows->count++;
    for (size_t age = 0; age + 1 < GC_AGES && (double)age < threshold; age++) {
        flows->entered[age] +=
            age > 0 ? bytes_of_age(previous, age) : count_at(json_object_get(pause, "used_before"), "eden");
        flows->stayed[age] += bytes_of_age(pause, age + 1);
    }
}

static json_t *survival_by_age_tables(const age_flows *flows)
{
    json_t *curve = json_array();
    double share = 1;
    for (size_t age = 0; age < GC_AGES && flows->entered[age] > 0; age++) {
        share *= fmin(flows->stayed[age] / flows->entered[age], 1);
        double age_bytes = round(((double)age + 0.5) * flows->entered[0] / flows->count);
        json_array_append_new(
            curve, json_pack("{so so}", "age_bytes", json_figure(age_bytes), "share", json_figure(share)));
    }
    return curve;
}

/* Where young objects have no space of their own, all that a pause leaves is old, and the rest is young. */
static void tell_young_from_old(const json_t *previous, json_t *pause)
{
    double old_bytes = spaces_total(previous, "used_after"), used_bytes = spaces_total(pause, "used_before");
    double next_id = previous != NULL ? count_at(previous, "id") + 1 : 0;
    if (count_at(pause, "id") == next_id && used_bytes >= old_bytes && used_bytes > 0)
        json_object_set_new(pause, "used_before",
                            json_pack("{so si so}", "eden", json_figure(used_bytes - old_bytes), "survivor",
                                      0, "old", json_figure(old_bytes)));
}

/* A pause's age table comes before its end. */
static void add_pauses(json_t *digest, const gc_history *history, age_flows *flows)
{
    bool mixes_ages = digest_has_trait(digest, "generational") && !digest_has_trait(digest, "has_survivors");
    thinning thinned = {.events = history->events, .count = history->pauses->len, .kept = json_array()};
    g_autoptr(json_t) ages = NULL, previous = NULL;
    FOR_EACH_EVENT(each, history->events, "ages", "pause_end") {
        if (event_is(each.event, "ages")) {
            hold_json(&ages, each.event);
            continue;
        }
        json_object_set_new(each.event, "ages", g_steal_pointer(&ages));
        if (mixes_ages)
            tell_young_from_old(previous, each.event);
        follow_ages(flows, previous, each.event);
        thin_out(&thinned, &each);
        hold_json(&previous, each.event);
    }
    json_object_set_new(digest, "pauses", thinned.kept);
}

/* The last event of this name that belongs to the recorded collection, or NULL. */
static json_t *event_of_snapshot(const gc_history *history, const json_t *snapshot, const char *name)
{
    json_t *found = NULL;
    FOR_EACH_EVENT(each, history->events, name)
        if (number_at(each.event, "id") == number_at(snapshot, "id"))
            hold_json(&found, each.event);
    return found;
}

void series_add(json_t *digest, const gc_history *history)
{
    age_flows flows = {0};
    add_pauses(digest, history, &flows);
    json_object_set_new(digest, "sized_cycles", sized_cycles(history));
    json_object_set_new(digest, "utilisation", utilisation_curve(history));
    json_object_set_new(digest, "losses", loss_timeline(history));
    json_object_set_new(digest, "survival", survival_by_censuses(history) ?: survival_by_age_tables(&flows));

    const json_t *snapshot = json_object_get(digest, "snapshot");
    if (snapshot == NULL)
        return;
    json_object_set_new(digest, "snapshot_pause", event_of_snapshot(history, snapshot, "pause_end"));
    json_object_set_new(digest, "snapshot_cycle", event_of_snapshot(history, snapshot, "cycle"));
}
