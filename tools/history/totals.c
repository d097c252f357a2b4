/* The totals that a run's events give, for a log or for an event file that is cut off. */
#include "tools/history/readers.h"

#include <math.h>
#include <string.h>

static void add_to(json_t *stats, const char *key, double amount)
{
    if (!isnan(amount))
        set_figure(stats, key, count_at(stats, key) + amount);
}

static void raise_to(json_t *stats, const char *key, double value)
{
    if (!isnan(value))
        set_figure(stats, key, fmax(count_at(stats, key), value));
}

static void count_pause(json_t *stats, const json_t *pause, bool starts_collection)
{
    static const char *const sums[] = {"survived_bytes",          "promoted_bytes",
                                       "promoted_by_age_bytes",   "marked_bytes",
                                       "promoted_by_full_bytes",  "promoted_by_overflow_bytes",
                                       "cards_scanned",           "defragmented_bytes",
                                       "freed_by_counting_bytes", "freed_by_tracing_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        add_to(stats, sums[i], number_at(pause, sums[i]));
    add_to(stats, "collections", starts_collection);
    add_to(stats, strcmp(text_at(pause, "kind"), "Young") == 0 ? "young_collections" : "full_collections",
           starts_collection);
    add_to(stats, "pauses", 1);
    add_to(stats, "pause_total_ms", count_at(pause, "duration_ms"));
    raise_to(stats, "pause_max_ms", count_at(pause, "duration_ms"));
    raise_to(stats, "allocated_bytes", number_at(pause, "allocated_bytes"));
    if (json_object_get(pause, "used_before") != NULL)
        raise_to(stats, "peak_heap_bytes",
                 fmax(spaces_total(pause, "used_before"), spaces_total(pause, "used_after")));
}

/* An event that gathers several stalls does not tell their longest, and in a log not their number. */
static void total_stalls(json_t *stats, const gc_history *history)
{
    double count = 0, longest_single_ms = 0, longest_ms = 0;
    FOR_EACH_EVENT(each, history->events, "stall") {
        const json_t *event = each.event;
        count += number_at(event, "count");
        longest_ms = fmax(longest_ms, count_at(event, "duration_ms"));
        if (count_at(event, "count") == 1)
            longest_single_ms = fmax(longest_single_ms, count_at(event, "duration_ms"));
    }
    double total_ms = 0, thread_ms = 0, worst_thread_ms = 0;
    for (size_t i = 0; i < history->stalls->len; i++) {
        const stall_span *stall = &g_array_index(history->stalls, stall_span, i);
        if (i > 0 && stall->thread != stall[-1].thread)
            thread_ms = 0;
        thread_ms += stall->duration_ms;
        total_ms += stall->duration_ms;
        worst_thread_ms = fmax(worst_thread_ms, thread_ms);
    }
    add_to(stats, "stalls", count);
    set_figure(stats, "stall_ms", total_ms);
    set_figure(stats, "worst_thread_stall_ms", worst_thread_ms);
    if (longest_single_ms == longest_ms)
        set_figure(stats, "stall_max_ms", longest_ms);
}

json_t *total_events(const gc_history *history)
{
    json_t *stats = json_pack("{si si si si si si si}", "uptime_ms", 0, "collections", 0, "young_collections",
                              0, "full_collections", 0, "pauses", 0, "pause_total_ms", 0, "pause_max_ms", 0);
    double last_id = -1, concurrent_ms = 0;
    set_figure(stats, "uptime_ms", history->latest_ms);
    FOR_EACH_EVENT(each, history->events, "pause_end", "cycle") {
        const json_t *event = each.event;
        if (event_is(event, "pause_end")) {
            count_pause(stats, event, count_at(event, "id") != last_id);
            last_id = count_at(event, "id");
        } else {
            concurrent_ms += count_at(event, "assist_cpu_ms") + count_at(event, "background_cpu_ms") +
                             count_at(event, "idle_cpu_ms");
        }
    }
    set_figure(stats, "collector_ms", count_at(stats, "pause_total_ms") + concurrent_ms);
    if (history->has_stalls)
        total_stalls(stats, history);
    return stats;
}
