#include "tools/report/digest.h"

#include "tools/measure/statistics.h"
#include "tools/report/live_sites.h"
#include "tools/tune/lifetimes.h"
#include <math.h>
#include <tenure/gc.h>

#define MOST_STRETCHES 500
#define COSTLIEST_SITES 10
#define BUSIEST_SITES 5

static GPtrArray *events_named(const gc_history *history, const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    size_t i;
    json_t *event;
    json_array_foreach(history->events, i, event)
        if (event_is(event, name))
            g_ptr_array_add(found, event);
    return found;
}

/* The age table comes before its pause's end, and the map after. */
static GPtrArray *pauses_with_details(const gc_history *history)
{
    GPtrArray *pauses = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    json_t *event, *ages = NULL;
    size_t i;
    json_array_foreach(history->events, i, event) {
        if (event_is(event, "ages")) {
            ages = event;
        } else if (event_is(event, "map") && pauses->len > 0) {
            json_object_set(pauses->pdata[pauses->len - 1], "map", event);
        } else if (event_is(event, "pause_end")) {
            g_ptr_array_add(pauses, json_copy(event));
            json_object_set(pauses->pdata[pauses->len - 1], "ages", g_steal_pointer(&ages));
        }
    }
    return pauses;
}

/* Of each stretch of a long run, keeps the longest pause and the one that found the heap fullest. */
static json_t *thin_out(const GPtrArray *all)
{
    json_t *kept = json_array(), **pauses = (json_t **)all->pdata;
    size_t stretch = all->len <= 2 * MOST_STRETCHES ? 1 : (all->len + MOST_STRETCHES - 1) / MOST_STRETCHES;
    for (size_t start = 0; start < all->len; start += stretch) {
        size_t longest = start, fullest = start;
        for (size_t i = start + 1; i < MIN(start + stretch, all->len); i++) {
            if (count_at(pauses[i], "duration_ms") > count_at(pauses[longest], "duration_ms"))
                longest = i;
            if (spaces_total(pauses[i], "used_before") > spaces_total(pauses[fullest], "used_before"))
                fullest = i;
        }
        json_array_append(kept, pauses[MIN(longest, fullest)]);
        if (longest != fullest)
            json_array_append(kept, pauses[MAX(longest, fullest)]);
    }
    return kept;
}

static json_t *sized_cycles(const gc_history *history)
{
    g_autoptr(GPtrArray) cycles = events_named(history, "cycle"), sized = g_ptr_array_new();
    for (size_t i = 0; i < cycles->len; i++)
        if (json_object_get(cycles->pdata[i], "used_before") != NULL)
            g_ptr_array_add(sized, cycles->pdata[i]);
    return thin_out(sized);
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

static double sum_of(const GPtrArray *events, const char *key)
{
    double sum = 0;
    for (size_t i = 0; i < events->len; i++)
        sum += count_at(events->pdata[i], key);
    return sum;
}

static double bytes_of_age(const json_t *pause, size_t age)
{
    return json_number_value(json_array_get(json_object_get(json_object_get(pause, "ages"), "bytes"), age));
}

/* Follows each age into the next table. A collection that promoted says nothing about the ages that it
 * promoted, nor about any if To was full. */
static json_t *survival_by_age_tables(const GPtrArray *pauses)
{
    double entered[GC_AGES] = {0}, stayed[GC_AGES] = {0}, count = 0;
    for (size_t i = 1; i < pauses->len; i++) {
        const json_t *previous = pauses->pdata[i - 1], *pause = pauses->pdata[i];
        double threshold = count_at(json_object_get(previous, "ages"), "threshold");
        if (json_object_get(pause, "ages") == NULL || threshold < 1 ||
            count_at(pause, "survived_bytes") >
                0.98 * count_at(json_object_get(pause, "capacity_after"), "survivor"))
            continue;
        count++;
        for (size_t age = 0; age + 1 < GC_AGES && (double)age < threshold; age++) {
            entered[age] += age > 0 ? bytes_of_age(previous, age)
                                    : count_at(json_object_get(pause, "used_before"), "eden");
            stayed[age] += bytes_of_age(pause, age + 1);
        }
    }
    json_t *curve = json_array();
    double share = 1;
    for (size_t age = 0; age < GC_AGES && entered[age] > 0; age++) {
        share *= fmin(stayed[age] / entered[age], 1);
        json_array_append_new(curve, json_pack("{so so}", "age_bytes",
                                               json_figure(round(((double)age + 0.5) * entered[0] / count)),
                                               "share", json_figure(share)));
    }
    return curve;
}

static int by_cost(const void *a, const void *b)
{
    double difference = 0;
    static const char *const keys[] = {"survived_bytes", "promoted_bytes", "marked_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        difference += count_at(*(json_t *const *)b, keys[i]) - count_at(*(json_t *const *)a, keys[i]);
    return (difference > 0) - (difference < 0);
}

static int by_allocation(const void *a, const void *b)
{
    double difference =
        count_at(*(json_t *const *)b, "allocated_bytes") - count_at(*(json_t *const *)a, "allocated_bytes");
    return (difference > 0) - (difference < 0);
}

static json_t *with_shares(json_t *site, const GPtrArray *all)
{
    static const char *const keys[] = {"allocated_bytes", "survived_bytes", "promoted_bytes", "marked_bytes"};
    json_t *shares = json_object(), *copy = json_copy(site);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        set_figure(shares, keys[i], count_at(site, keys[i]) / sum_of(all, keys[i]));
    json_object_set_new(copy, "shares", shares);
    return copy;
}

json_t *digest_sites(const gc_history *history)
{
    g_autoptr(GPtrArray) sites = events_named(history, "site");
    g_ptr_array_sort(sites, by_allocation);
    g_autoptr(GPtrArray) busiest = g_ptr_array_copy(sites, NULL, NULL);
    g_ptr_array_set_size(busiest, (int)MIN(busiest->len, BUSIEST_SITES));
    g_ptr_array_sort(sites, by_cost); /* stable */
    json_t *top = json_array();
    for (size_t i = 0; i < sites->len; i++)
        if (i < COSTLIEST_SITES || g_ptr_array_find(busiest, sites->pdata[i], NULL))
            json_array_append_new(top, with_shares(sites->pdata[i], sites));
    return top;
}

static json_t *command_of(const json_t *header)
{
    g_autoptr(GString) command = g_string_new(NULL);
    size_t i;
    json_t *option;
    json_array_foreach(json_object_get(header, "options"), i, option)
        g_string_append_printf(command, "%s ", json_string_value(option) ?: "");
    return json_text(g_string_append(command, text_at(header, "command"))->str);
}

/* The last event of this name that belongs to the recorded collection, or NULL. */
static json_t *event_of_snapshot(const gc_history *history, const json_t *snapshot, const char *name)
{
    json_t *event, *found = NULL;
    size_t i;
    json_array_foreach(history->events, i, event)
        if (event_is(event, name) && number_at(event, "id") == number_at(snapshot, "id"))
            found = event;
    return found;
}

static void add_failures(json_t *digest, const gc_history *history)
{
    g_autoptr(GPtrArray) failures = events_named(history, "out_of_memory");
    set_figure(digest, "out_of_memory_count", failures->len);
    if (failures->len > 0)
        json_object_set(digest, "out_of_memory", failures->pdata[0]);
}

/* What the collector's row says of it. Release 0.1.0 and logs do not tell, but in those only a collector that
 * copies survivors has an Eden. */
static json_t *traits_of(const gc_history *history)
{
    static const char *const keys[] = {"moves", "generational", "has_survivors", "counts_references"};
    g_autoptr(GPtrArray) inits = events_named(history, "init");
    const json_t *init = inits->len > 0 ? inits->pdata[0] : NULL;
    bool has_eden =
        history->is_log ? history->has_spaces : count_at(json_object_get(init, "max_capacity"), "eden") > 0;
    json_t *traits =
        json_pack("{sb sb sb sb}", keys[0], has_eden, keys[1], has_eden, keys[2], has_eden, keys[3], false);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(traits, keys[i], json_object_get(init, keys[i]));
    return traits;
}

/* Where young objects have no space of their own, all that a pause leaves is old, and the rest is young. */
static void tell_young_from_old(GPtrArray *pauses)
{
    double old_bytes = 0, next_id = 0;
    for (size_t i = 0; i < pauses->len; i++) {
        json_t *pause = pauses->pdata[i];
        double used_bytes = spaces_total(pause, "used_before");
        if (count_at(pause, "id") == next_id && used_bytes >= old_bytes && used_bytes > 0)
            json_object_set_new(pause, "used_before",
                                json_pack("{so si so}", "eden", json_figure(used_bytes - old_bytes),
                                          "survivor", 0, "old", json_figure(old_bytes)));
        old_bytes = spaces_total(pause, "used_after");
        next_id = count_at(pause, "id") + 1;
    }
}

bool digest_has_trait(const json_t *digest, const char *name)
{
    return json_is_true(json_object_get(json_object_get(digest, "traits"), name));
}

json_t *digest_run(const gc_history *history, const char *name)
{
    g_autoptr(GPtrArray) pauses = pauses_with_details(history), snapshots = events_named(history, "snapshot");
    g_autoptr(lifetimes) lives = lifetimes_read(history);
    json_t *warnings = json_array(), *snapshot = snapshots->len > 0 ? snapshots->pdata[0] : NULL;
    for (size_t i = 0; i < history->warnings->len; i++)
        json_array_append_new(warnings, json_text(history->warnings->pdata[i]));
    json_array_append(warnings, json_object_get(snapshot, "refusal"));

    json_t *digest =
        json_pack("{ss so so so so so sO sO*}", "format", DIGEST_FORMAT, "name", json_text(name), "collector",
                  json_text(history->collector), "command", command_of(history->header), "warnings", warnings,
                  "traits", traits_of(history), "stats", history->stats, "snapshot", snapshot);
    if (digest_has_trait(digest, "generational") && !digest_has_trait(digest, "has_survivors"))
        tell_young_from_old(pauses);
    set_figure(digest, "pause_count", pauses->len);
    json_object_set_new(digest, "pauses", thin_out(pauses));
    json_object_set_new(digest, "sized_cycles", sized_cycles(history));
    json_object_set_new(digest, "utilisation", utilisation_curve(history));
    json_object_set_new(digest, "losses", loss_timeline(history));
    json_object_set_new(digest, "has_stalls", json_boolean(history->has_stalls));
    json_object_set_new(digest, "has_times", json_boolean(history->has_times));
    json_object_set_new(digest, "is_log", json_boolean(history->is_log));
    set_figure(digest, "lost_ms", history_lost_ms(history));
    /* The total also has what was written after each pause's end, but a file that is cut off lacks it. */
    set_figure(digest, "recording_ms",
               fmax(count_at(history->stats, "recording_ms"), sum_of(pauses, "recording_ms")));
    add_failures(digest, history);
    json_object_set(digest, "snapshot_pause", event_of_snapshot(history, snapshot, "pause_end"));
    json_object_set(digest, "snapshot_cycle", event_of_snapshot(history, snapshot, "cycle"));
    json_object_set_new(digest, "survival",
                        lives->count > 0 ? lifetimes_survival(lives) : survival_by_age_tables(pauses));
    json_object_set_new(digest, "sites", digest_sites(history));
    json_object_set_new(digest, "live", live_sites_digest(history));

    g_autoptr(GArray) durations = samples_new();
    for (size_t i = 0; i < history->pauses->len; i++)
        samples_add(durations, g_array_index(history->pauses, pause_span, i).duration_ms);
    set_figure(digest, "pause_p50_ms", samples_percentile(durations, 50));
    set_figure(digest, "pause_p99_ms", samples_percentile(durations, 99));
    return digest;
}
