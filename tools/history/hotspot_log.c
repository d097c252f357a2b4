/* Reads HotSpot's unified GC log, under any decorators and amid the program's own output.
 *
 * A collection's details (spaces, ages) come before the line that ends its pause, so they are held until
 * that line, and dropped if it never comes. Pauses are read for every collector; details for Serial and
 * Parallel. */
#include "tools/history/readers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/gc.h>

/* Only this much of a line's end is read. It holds any of ours, and bounds the work of each match. */
#define LONGEST_LINE 800

#define NUMBER "(\\d{1,18})"
#define DECIMAL "(\\d{1,18}[.,]\\d{1,9})"
#define SIZE "(\\d{1,18}[BKMG])"

typedef enum { USING, COLLECTION, PAUSE, SPACE, THRESHOLD, AGE, UPTIME, TICKS, DATE, PATTERNS } pattern;

static const char *const patterns[PATTERNS] = {
    [USING] = "(?:^|\\]\\s+)Using (Serial|Parallel|G1|Shenandoah|The Z Garbage Collector|Epsilon|Span|None)$",
    [COLLECTION] = "GC\\(" NUMBER
                   "\\)\\s+((?:Pause|Concurrent|Desired|- age|Promotion|DefNew|Tenured|PSYoung|ParOld).*)",
    [PAUSE] = "^Pause ([A-Za-z ]+?)(?: \\((.*?)\\))*(?: " SIZE "->" SIZE "\\(" SIZE "\\))? " DECIMAL "ms",
    [SPACE] = "(Eden|From|Tenured|ParOldGen): " SIZE "\\(" SIZE "\\)->" SIZE "\\(" SIZE "\\)",
    [THRESHOLD] =
        "^Desired survivor size " NUMBER " bytes, new threshold " NUMBER " \\(max threshold " NUMBER "\\)",
    [AGE] = "^- age\\s+" NUMBER ":\\s+" NUMBER " bytes",
    [UPTIME] = "\\[" DECIMAL "s *\\]",
    [TICKS] =
        "\\[(\\d{1,19})([mn])s *\\](?!\\[\\d+\\2s)", /* the second of a pair counts from the VM's start */
    [DATE] = "\\[(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+[+-]\\d{4})\\]",
};

static const char *const space_keys[] = {"used_before", "capacity_before", "used_after", "capacity_after"};

typedef struct {
    gc_history *history;
    GMatchInfo *match;
    double id;            /* of the collection whose details are held */
    json_t *pause, *ages; /* those details, or NULL */
    double origin_ms;     /* what a wall clock read at the first line */
    double next_id;
    bool is_in_pause; /* by the last line read */
    size_t missing_count, untimed_count;
} log_reader;

static bool matches(log_reader *reader, pattern which, const char *text)
{
    static GRegex *regexes[PATTERNS];
    regexes[which] = regexes[which] ?: g_regex_new(patterns[which], G_REGEX_RAW, 0, NULL);
    g_clear_pointer(&reader->match, g_match_info_unref);
    return g_regex_match(regexes[which], text, 0, &reader->match);
}

/* A number, with its unit if it is a size; NAN if the group took no part. HotSpot writes its decimals
 * in the user's locale. */
static double group_number(const log_reader *reader, int group)
{
    g_autofree char *text = g_match_info_fetch(reader->match, group);
    if (text == NULL || *text == '\0')
        return NAN;
    char *unit;
    double number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &unit);
    return *unit == '\0' ? number : ldexp(number, 10 * (int)strcspn("BKMG", unit));
}

static json_t *group_text(const log_reader *reader, int group)
{
    g_autofree char *text = g_match_info_fetch(reader->match, group);
    return json_text(text != NULL ? text : "");
}

/* Milliseconds since the VM started, or else since its first line; NAN without a decorator for either. */
static double read_time(log_reader *reader, const char *line)
{
    if (matches(reader, UPTIME, line))
        return group_number(reader, 1) * 1e3;
    double clock_ms = NAN;
    if (matches(reader, TICKS, line)) {
        g_autofree char *unit = g_match_info_fetch(reader->match, 2);
        clock_ms = group_number(reader, 1) / (*unit == 'n' ? 1e6 : 1);
    } else if (matches(reader, DATE, line)) {
        g_autofree char *text = g_match_info_fetch(reader->match, 1);
        g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, NULL);
        if (date != NULL)
            clock_ms = (double)g_date_time_to_unix(date) * 1e3 + g_date_time_get_microsecond(date) / 1e3;
    }
    if (isnan(reader->origin_ms) && !isnan(clock_ms))
        reader->origin_ms = clock_ms < 60e3 ? 0 : clock_ms;
    return clock_ms - reader->origin_ms;
}

static void set_space(json_t *pause, const char *key, const char *space, double bytes)
{
    if (json_object_get(pause, key) == NULL)
        json_object_set_new(pause, key, json_pack("{si si si}", "eden", 0, "survivor", 0, "old", 0));
    set_figure(json_object_get(pause, key), space, bytes);
}

static double space_at(const json_t *pause, const char *key, const char *space)
{
    return count_at(json_object_get(pause, key), space);
}

static void read_spaces(log_reader *reader)
{
    do {
        g_autofree char *name = g_match_info_fetch(reader->match, 1);
        const char *space = *name == 'E' ? "eden" : *name == 'F' ? "survivor" : "old";
        for (int i = 0; i < 4; i++)
            set_space(reader->pause, space_keys[i], space, group_number(reader, 2 + i));
    } while (g_match_info_next(reader->match, NULL));
}

static void start_ages(log_reader *reader)
{
    json_t *bytes = json_array();
    for (int age = 0; age < GC_AGES; age++)
        json_array_append_new(bytes, json_integer(0));
    json_decref(reader->ages);
    reader->ages = json_pack("{ss so}", "event", "ages", "bytes", bytes);
    set_figure(reader->ages, "desired_bytes", group_number(reader, 1));
    set_figure(reader->ages, "threshold", group_number(reader, 2));
    set_figure(reader->ages, "max_threshold", group_number(reader, 3));
}

static bool has_spaces(const json_t *pause)
{
    return space_at(pause, "capacity_after", "eden") > 0 && space_at(pause, "capacity_after", "old") > 0;
}

/* Without a line for each generation, the totals of the pause's own line go under `old`. */
static void settle_sizes(log_reader *reader, json_t *pause)
{
    static const int groups[] = {3, 5, 4, 5};
    if (!has_spaces(pause)) {
        for (int i = 0; i < 4; i++) {
            json_object_del(pause, space_keys[i]);
            set_space(pause, space_keys[i], "old", group_number(reader, groups[i]));
        }
        return;
    }
    reader->history->has_spaces = true;
    if (strcmp(text_at(pause, "kind"), "Young") == 0) {
        double promoted = space_at(pause, "used_after", "old") - space_at(pause, "used_before", "old");
        set_figure(pause, "promoted_bytes", fmax(promoted, 0));
        set_figure(pause, "survived_bytes", space_at(pause, "used_after", "survivor"));
    }
}

static void emit(log_reader *reader, json_t **event, double time_ms)
{
    if (*event == NULL)
        return;
    set_figure(*event, "time_ms", time_ms);
    set_figure(*event, "id", reader->id);
    json_array_append_new(reader->history->events, g_steal_pointer(event));
}

static void end_pause(log_reader *reader, const char *line)
{
    json_object_set_new(reader->pause, "kind", group_text(reader, 1));
    json_object_set_new(reader->pause, "cause", group_text(reader, 2));
    set_figure(reader->pause, "duration_ms", group_number(reader, 6));
    settle_sizes(reader, reader->pause);
    double time_ms = read_time(reader, line);
    reader->is_in_pause = false;
    reader->untimed_count += isnan(time_ms) != 0;
    emit(reader, &reader->ages, time_ms);
    emit(reader, &reader->pause, time_ms);
}

static void read_collection_line(log_reader *reader, const char *line)
{
    double id = group_number(reader, 1);
    g_autofree char *message = g_match_info_fetch(reader->match, 2);
    if (id != reader->id) {
        g_clear_pointer(&reader->pause, json_decref);
        g_clear_pointer(&reader->ages, json_decref);
        reader->id = id;
    }
    reader->missing_count += id > reader->next_id;
    reader->next_id = fmax(reader->next_id, id + 1);
    reader->pause = reader->pause ?: json_pack("{ss}", "event", "pause_end");
    reader->is_in_pause = !g_str_has_prefix(message, "Concurrent");

    if (matches(reader, PAUSE, message))
        end_pause(reader, line);
    else if (matches(reader, SPACE, message))
        read_spaces(reader);
    else if (matches(reader, THRESHOLD, message))
        start_ages(reader);
    else if (matches(reader, AGE, message) && group_number(reader, 1) < GC_AGES)
        json_array_set_new(json_object_get(reader->ages, "bytes"), (size_t)group_number(reader, 1),
                           json_figure(group_number(reader, 2)));
    else if (g_str_has_prefix(message, "Promotion failed"))
        json_object_set_new(reader->pause, "promotion_failed", json_true());
    else if (g_str_has_prefix(message, "Pause ") && strstr(message, "->") != NULL)
        reader->missing_count++;
}

static bool read_lines(log_reader *reader, line_reader *lines, GError **error)
{
    gc_history *history = reader->history;
    while (next_line(lines)) {
        const char *line = g_strstrip(lines->line->str);
        line += MAX(strlen(line), LONGEST_LINE) - LONGEST_LINE;
        if (strstr(line, "GC(") != NULL && matches(reader, COLLECTION, line)) {
            read_collection_line(reader, line);
        } else if (strstr(line, "Using ") != NULL && matches(reader, USING, line)) {
            if (json_array_size(history->events) > 0)
                return history_refuse(
                    error, "a second run starts at line %zu. Give each run a file of its own", lines->number);
            g_free(history->collector);
            history->collector = g_match_info_fetch(reader->match, 1);
            read_time(reader, line);
        }
    }
    return true;
}

/* Java 17 gives no details for a young collection that it skipped or could not finish. The full one that
 * follows starts from where it ended; and if it grew the heap, it did so by promotion. */
static void fill_in_spaces(json_t *pause, const json_t *previous, const json_t *next)
{
    bool grew = spaces_total(pause, "used_after") > spaces_total(pause, "used_before");
    const json_t *source = has_spaces(next) ? next : previous;
    for (int i = 0; i < 4; i++)
        json_object_set_new(
            pause, space_keys[i],
            json_deep_copy(json_object_get(source, space_keys[i % 2 + (source == next ? 0 : 2)])));
    if (grew || json_is_true(json_object_get(pause, "promotion_failed"))) {
        set_space(pause, "used_before", "old", space_at(previous, "used_after", "old"));
        set_figure(pause, "promoted_bytes",
                   fmax(space_at(pause, "used_after", "old") - space_at(pause, "used_before", "old"), 0));
    }
}

/* Returns how many pauses there are. */
static size_t count_allocation(gc_history *history)
{
    const json_t *previous = NULL;
    double allocated_bytes = 0;
    size_t count = 0, i;
    json_t *pause;
    json_array_foreach(history->events, i, pause) {
        if (!event_is(pause, "pause_end"))
            continue;
        const json_t *next = json_array_get(history->events, i + 1);
        if (!has_spaces(pause) && (has_spaces(next) || has_spaces(previous)))
            fill_in_spaces(pause, previous, next);
        if (previous != NULL || count_at(pause, "id") == 0)
            allocated_bytes +=
                fmax(spaces_total(pause, "used_before") - spaces_total(previous, "used_after"), 0);
        set_figure(pause, "allocated_bytes", allocated_bytes);
        previous = pause;
        count++;
    }
    return count;
}

/* A log that lacks its start, as after rotation, says nothing of the time before its first pause. Counting
 * that time would make the pauses seem a smaller share than they are. */
static bool count_from_first_pause(json_t *events)
{
    json_t *first = json_array_get(events, event_is(json_array_get(events, 0), "ages")), *event;
    if (count_at(first, "id") == 0)
        return false;
    double origin_ms = number_at(first, "time_ms") - count_at(first, "duration_ms");
    size_t i;
    json_array_foreach(events, i, event)
        set_figure(event, "time_ms", number_at(event, "time_ms") - origin_ms);
    return true;
}

static void warn_of_gaps(const log_reader *reader, size_t count, bool lacks_start)
{
    gc_history *history = reader->history;
    history->has_times = reader->untimed_count == 0;
    if (count > 0 && g_strcmp0(history->collector, "Span") == 0)
        history_warn(history,
                     "It gives only whole megabytes, and none of the collector's time outside pauses. "
                     "For the rest, record with -Xgcevents:FILE.");
    else if (count > 0 && !history->has_spaces)
        history_warn(history,
                     "It gives only whole megabytes of the whole heap. For Eden, survivors and promotion, "
                     "record the Serial collector with -Xlog:gc*,gc+age=trace.");
    if (!history->has_times)
        history_warn(history, "Its lines have no times. For those, add the uptime decorator to -Xlog.");
    if (reader->missing_count > 0 || reader->is_in_pause)
        history_warn(history,
                     "Some collections are missing or cut off, as after log rotation. The figures cover "
                     "the %zu pauses that are there%s.",
                     count, lacks_start ? ", and time counts from the first of them" : "");
}

bool read_hotspot_log(gc_history *history, line_reader *lines, GError **error)
{
    log_reader reader = {.history = history, .id = -1, .origin_ms = NAN};
    history->is_log = true;
    history->has_spaces = false;
    bool is_read = read_lines(&reader, lines, error);
    bool lacks_start = count_from_first_pause(history->events);
    warn_of_gaps(&reader, count_allocation(history), lacks_start);
    json_decref(reader.pause);
    json_decref(reader.ages);
    g_clear_pointer(&reader.match, g_match_info_unref);
    return is_read;
}
