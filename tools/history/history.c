/* Picks the reader, then works out from the events whatever the file did not state. */
#include "tools/base/messages.h"
#include "tools/history/formats.h"
#include "tools/history/readers.h"

#include <math.h>
#include <string.h>

#define JAVA_8_LOG "it is a log in Java 8's format. Record one on Java 11 or later with -Xlog:gc*"

void history_warn(gc_history *history, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(history->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool history_refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TOOL_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

bool event_is(const json_t *event, const char *name)
{
    return strcmp(text_at(event, "event"), name) == 0;
}

double spaces_total(const json_t *event, const char *key)
{
    const json_t *spaces = json_object_get(event, key);
    return count_at(spaces, "eden") + count_at(spaces, "survivor") + count_at(spaces, "old");
}

/* A log's clock ticks in milliseconds, so pauses that follow closely can seem to overlap. The later
 * one is moved on, or the charts would run backwards. */
static void list_pause(gc_history *history, json_t *event)
{
    GArray *pauses = history->pauses;
    pause_span last = pauses->len > 0 ? g_array_index(pauses, pause_span, pauses->len - 1) : (pause_span){0};
    double free_from_ms = last.start_ms + last.duration_ms;
    double duration_ms = fmax(count_at(event, "duration_ms"), 0);
    pause_span pause = {fmax(count_at(event, "time_ms") - duration_ms, free_from_ms), duration_ms};
    g_array_append_val(pauses, pause);
    if (pause.start_ms == free_from_ms || !history->has_times)
        set_figure(event, "time_ms", pause.start_ms + pause.duration_ms);
    history->recording_ms += count_at(event, "recording_ms");
}

void history_add_event(gc_history *history, json_t *event)
{
    if (event_is(event, "pause_end"))
        list_pause(history, event);
    history->latest_ms = fmax(history->latest_ms, number_at(event, "time_ms"));
    event_list_add(history->events, event);
}

static int by_thread_and_start(const void *a, const void *b)
{
    const stall_span *left = a, *right = b;
    double difference =
        left->thread != right->thread ? left->thread - right->thread : left->start_ms - right->start_ms;
    return (difference > 0) - (difference < 0);
}

static void list_stalls(gc_history *history)
{
    FOR_EACH_EVENT(each, history->events, "stall") {
        json_t *event = each.event;
        stall_span stall = {count_at(event, "start_ms"), count_at(event, "end_ms"),
                            fmax(count_at(event, "duration_ms"), 0), count_at(event, "thread")};
        g_array_append_val(history->stalls, stall);
    }
    g_array_sort(history->stalls, by_thread_and_start);
    history->has_stalls |= history->stalls->len > 0 || !isnan(number_at(history->stats, "stall_ms"));
}

/* HotSpot times a stall from end to end, with any pause that falls within it. */
static void take_pauses_out_of_stalls(gc_history *history)
{
    g_autoptr(lost_time) paused = lost_time_new(history->pauses, history->stalls);
    FOR_EACH_EVENT(each, history->events, "stall") {
        json_t *event = each.event;
        double start_ms = count_at(event, "start_ms"), end_ms = count_at(event, "end_ms");
        double paused_ms = lost_time_paused_ms(paused, start_ms, end_ms);
        if (paused_ms <= 0)
            continue;
        set_figure(event, "duration_ms", fmin(count_at(event, "duration_ms"), end_ms - start_ms - paused_ms));
        event_list_replace(history->events, each.index, event);
    }
}

void history_complete(gc_history *history)
{
    if (history->is_log && history->has_times && g_strcmp0(history->collector, "Span") != 0)
        take_pauses_out_of_stalls(history);
    list_stalls(history);
    history->lost = lost_time_new(history->pauses, history->stalls);
    history->collector = history->collector ?: g_strdup("");
    history->header = history->header ?: json_object();
    history->stats = history->stats ?: total_events(history);
}

gc_history *history_new(void)
{
    gc_history *history = g_new0(gc_history, 1);
    history->events = event_list_new();
    history->pauses = g_array_new(FALSE, FALSE, sizeof(pause_span));
    history->stalls = g_array_new(FALSE, FALSE, sizeof(stall_span));
    history->warnings = g_ptr_array_new_with_free_func(g_free);
    history->has_spaces = history->has_times = true;
    return history;
}

static gc_history *warn_if_idle(gc_history *history)
{
    if (history->pauses->len == 0 && count_at(history->stats, "collections") == 0)
        history_warn(history, "It records no collection. A smaller heap or a longer run would show some.");
    return history;
}

static bool holds_events(const char *text, size_t length)
{
    return text_holds(text, length, "\"" EVENTS_FORMAT "\"") || text_holds(text, length, "\"pause_end\"");
}

bool is_event_file(const GString *head)
{
    return holds_events(head->str, head->len);
}

static const char *why_unreadable(const char *text, size_t length)
{
    static const char *const near_misses[][2] = {
        {"\"" STATS_FORMAT "\"", "it holds only the totals of -Xgcstats. Record events with -Xgcevents:FILE"},
        {"\"tenure-minheap\"", "it is a result of minheap, which has nothing to draw. tenure compare's has"},
        {" ms clock, ", "it holds the lines of -Xgctrace. Record events with -Xgcevents:FILE"},
        {"[GC ", JAVA_8_LOG},
        {"[Full GC", JAVA_8_LOG},
        {"[Pause ", JAVA_8_LOG},
        {" JRE (1.8.", JAVA_8_LOG},
        {"] GC(",
         "it lacks the line that ends each pause. Add the plain gc selection, as in -Xlog:gc,gc+heap"},
    };
    if (length == 0)
        return "it is empty";
    for (size_t i = 0; i < G_N_ELEMENTS(near_misses); i++)
        if (text_holds(text, length, near_misses[i][0]))
            return near_misses[i][1];
    if (memchr(text, '\0', length) != NULL)
        return "it is not UTF-8 text. If it is in UTF-16, or packed by anything but gzip, convert it first";
    return "it has no line of -Xgcevents or of -Xlog:gc";
}

static bool tells_of_a_run(const gc_log *log)
{
    for (size_t i = 0; i < log->records->len; i++) {
        const log_record *record = log_record_at(log, i);
        if (record->type == LOG_USING || record->type == LOG_STALL || record->collection != COLLECTION_NONE)
            return true;
    }
    return false;
}

gc_log *history_scan_log(text_file *file, GError **error)
{
    g_autoptr(gc_log) log = log_scan(&file->lines);
    log->refusal = tells_of_a_run(log) ? NULL : why_unreadable(file->head->str, file->head->len);
    return text_file_check(file, error) ? g_steal_pointer(&log) : NULL;
}

gc_history *history_from_log(gc_log *log, GError **error)
{
    g_autoptr(gc_history) history = history_new();
    if (log->refusal != NULL) {
        history_refuse(error, "%s", log->refusal);
        return NULL;
    }
    return read_hotspot_log(history, log, error) ? warn_if_idle(g_steal_pointer(&history)) : NULL;
}

gc_history *history_from_events(text_file *file, GError **error)
{
    g_autoptr(gc_history) history = history_new();
    bool is_read = read_event_file(history, &file->lines, error);
    if (!text_file_check(file, error) || !is_read)
        return NULL;
    history_complete(history);
    return warn_if_idle(g_steal_pointer(&history));
}

static gc_history *history_from_file(text_file *file, GError **error)
{
    if (is_event_file(file->head))
        return history_from_events(file, error);
    g_autoptr(gc_log) log = history_scan_log(file, error);
    return log != NULL ? history_from_log(log, error) : NULL;
}

gc_history *history_parse(const char *text, size_t length, GError **error)
{
    g_autoptr(text_file) file = text_file_of(text, length);
    return history_from_file(file, error);
}

text_file *history_open(const char *path, GError **error)
{
    g_autoptr(text_file) file = text_file_open(path);
    for (size_t seen = 0; text_file_extend_head(file); seen = file->head->len) {
        const char *piece = file->head->str + seen;
        size_t length = file->head->len - seen;
        if (holds_events(piece, length) || text_holds(piece, length, "] GC(") ||
            text_holds(piece, length, "\nGC("))
            break;
    }
    return text_file_check(file, error) ? g_steal_pointer(&file) : NULL;
}

gc_history *history_read(const char *path, GError **error)
{
    g_autoptr(text_file) file = history_open(path, error);
    gc_history *history = file != NULL ? history_from_file(file, error) : NULL;
    g_prefix_error(error, "cannot read %s: ", path);
    return history;
}

double history_minimum_utilisation(const gc_history *history, double window_ms)
{
    double run_ms = number_at(history->stats, "uptime_ms");
    if (isnan(run_ms) || isnan(history_lost_ms(history)))
        return NAN;
    window_ms = fmin(window_ms, run_ms);
    return window_ms > 0 ? 1 - lost_time_worst_ms(history->lost, run_ms, window_ms) / window_ms : 1;
}

double history_lost_ms(const gc_history *history)
{
    return number_at(history->stats, "pause_total_ms") + count_at(history->stats, "worst_thread_stall_ms");
}

void history_free(gc_history *history)
{
    g_free(history->collector);
    json_decref(history->header);
    event_list_free(history->events);
    json_decref(history->stats);
    g_array_unref(history->pauses);
    g_array_unref(history->stalls);
    g_clear_pointer(&history->lost, lost_time_free);
    g_ptr_array_unref(history->warnings);
    g_free(history);
}
