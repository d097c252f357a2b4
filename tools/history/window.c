/* Cuts a history down to a stretch of its run. */
#include "tools/history/readers.h"

#include <math.h>

/* These tell of the whole run, whenever they are written. */
static bool is_timeless(const json_t *event)
{
    return g_strv_contains((const char *[]){"init", "site", "samples", NULL}, text_at(event, "event"));
}

static void move_back(json_t *event, double by_ms)
{
    static const char *const times[] = {"time_ms", "start_ms", "end_ms"};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        if (!isnan(number_at(event, times[i])))
            set_figure(event, times[i], fmax(count_at(event, times[i]) - by_ms, 0));
}

/* The CPU time of assists is in their cycle's, and waiting takes none. */
static double collecting_stall_ms(const json_t *event)
{
    bool collects =
        g_strv_contains((const char *[]){"sweep", "barrier", "cleanup", NULL}, text_at(event, "kind"));
    return event_is(event, "stall") && collects ? count_at(event, "duration_ms") : 0;
}

gc_history *history_window(const gc_history *whole, double from_ms, double to_ms)
{
    gc_history *window = history_new();
    window->collector = g_strdup(whole->collector);
    window->header = json_incref(whole->header);
    window->has_stalls = whole->has_stalls;
    window->is_log = whole->is_log;
    window->has_spaces = whole->has_spaces;
    window->is_window = true;
    double earlier_bytes = 0, collecting_ms = 0;
    FOR_EACH_EVENT(each, whole->events, NULL) {
        json_t *event = each.event;
        double time_ms = count_at(event, event_is(event, "stall") ? "end_ms" : "time_ms");
        if (is_timeless(event)) {
            history_add_event(window, event);
        } else if (time_ms >= from_ms && time_ms <= to_ms) {
            move_back(event, from_ms);
            history_add_event(window, event);
            collecting_ms += collecting_stall_ms(event);
        } else if (time_ms < from_ms && event_is(event, "pause_end")) {
            earlier_bytes = fmax(earlier_bytes, number_at(event, "allocated_bytes"));
        }
    }
    history_complete(window);

    json_t *stats = window->stats;
    set_figure(stats, "uptime_ms", to_ms - from_ms);
    set_figure(stats, "allocated_bytes", number_at(stats, "allocated_bytes") - earlier_bytes);
    set_figure(stats, "peak_heap_bytes", number_at(whole->stats, "peak_heap_bytes"));
    bool knows_collector_time = !isnan(number_at(whole->stats, "collector_ms"));
    set_figure(stats, "collector_ms",
               knows_collector_time ? count_at(stats, "collector_ms") + collecting_ms : NAN);
    return window;
}
