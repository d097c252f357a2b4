/* Picks the reader, then works out from the events whatever the file did not state. */
#include "tools/base/messages.h"
#include "tools/history/formats.h"
#include "tools/history/readers.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define JAVA_8_LOG "it is a log in Java 8's format. Record one on Java 11 or later with -Xlog:gc*"
#define TOO_LARGE "it is over the limit of %d MiB of text. Its first part alone can be read: see head -c"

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
static void list_pauses(gc_history *history)
{
    double free_from_ms = 0;
    size_t i;
    json_t *event;
    json_array_foreach(history->events, i, event) {
        if (!event_is(event, "pause_end"))
            continue;
        double duration_ms = fmax(count_at(event, "duration_ms"), 0);
        pause_span pause = {fmax(count_at(event, "time_ms") - duration_ms, free_from_ms), duration_ms};
        g_array_append_val(history->pauses, pause);
        bool was_moved = pause.start_ms == free_from_ms;
        free_from_ms = pause.start_ms + pause.duration_ms;
        if (was_moved || !history->has_times)
            set_figure(event, "time_ms", free_from_ms);
    }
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
    size_t i;
    json_t *event;
    json_array_foreach(history->events, i, event) {
        if (!event_is(event, "stall"))
            continue;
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
    size_t i;
    json_t *event;
    json_array_foreach(history->events, i, event) {
        if (!event_is(event, "stall"))
            continue;
        double start_ms = count_at(event, "start_ms"), end_ms = count_at(event, "end_ms");
        double paused_ms = lost_time_paused_ms(paused, start_ms, end_ms);
        if (paused_ms > 0)
            set_figure(event, "duration_ms",
                       fmin(count_at(event, "duration_ms"), end_ms - start_ms - paused_ms));
    }
}

void history_complete(gc_history *history)
{
    list_pauses(history);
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
    history->events = json_array();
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

static bool is_event_file(const char *text, size_t length)
{
    return text_holds(text, length, "\"" EVENTS_FORMAT "\"") || text_holds(text, length, "\"pause_end\"");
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

gc_log *history_scan_log(const char *text, size_t length)
{
    if (is_event_file(text, length))
        return NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    gc_log *log = log_scan(&(line_reader){.next = text, .end = text + length, .line = line});
    log->refusal = tells_of_a_run(log) ? NULL : why_unreadable(text, length);
    return log;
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

gc_history *history_parse(const char *text, size_t length, GError **error)
{
    g_autoptr(gc_log) log = history_scan_log(text, length);
    if (log != NULL)
        return history_from_log(log, error);
    g_autoptr(gc_history) history = history_new();
    g_autoptr(GString) line = g_string_new(NULL);
    if (!read_event_file(history, &(line_reader){.next = text, .end = text + length, .line = line}, error))
        return NULL;
    history_complete(history);
    return warn_if_idle(g_steal_pointer(&history));
}

/* zlib passes on a file that is not packed as it is. */
static bool read_unpacked(gzFile file, GString *text, GError **error)
{
    char piece[64 << 10];
    for (int count; (count = gzread(file, piece, sizeof piece)) > 0;)
        if (g_string_append_len(text, piece, count)->len > HISTORY_MAX_BYTES)
            return history_refuse(error, TOO_LARGE, HISTORY_MAX_BYTES >> 20);
    int status;
    gzerror(file, &status);
    if (status == Z_ERRNO)
        return history_refuse(error, "%s", strerror(errno));
    return status == Z_OK ||
           history_refuse(error, "its gzip data is cut off or damaged. zcat gives what is left of it");
}

GString *history_read_text(const char *path, GError **error)
{
    const char *source = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
    struct stat status;
    if (stat(source, &status) == 0 && status.st_size > HISTORY_MAX_BYTES) {
        history_refuse(error, TOO_LARGE, HISTORY_MAX_BYTES >> 20);
        return NULL;
    }
    gzFile file = gzopen(source, "rbe");
    if (file == NULL) {
        history_refuse(error, "%s", strerror(errno));
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_read = read_unpacked(file, text, error);
    gzclose(file);
    if (!is_read)
        return NULL;
    return unwrap_docker_lines(text->str, text->len) ?: g_steal_pointer(&text);
}

gc_history *history_read(const char *path, GError **error)
{
    g_autoptr(GString) text = history_read_text(path, error);
    gc_history *history = text != NULL ? history_parse(text->str, text->len, error) : NULL;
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
    json_decref(history->events);
    json_decref(history->stats);
    g_array_unref(history->pauses);
    g_array_unref(history->stalls);
    g_clear_pointer(&history->lost, lost_time_free);
    g_ptr_array_unref(history->warnings);
    g_free(history);
}
