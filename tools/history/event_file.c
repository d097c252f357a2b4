/* Reads what -Xgcevents wrote. It may be cut off, or share its stream with the program's output. */
#include "tools/base/deferred_json.h"
#include "tools/history/formats.h"
#include "tools/history/readers.h"

#include <string.h>

/* The line's object, or NULL. Output that lacked a newline may come before it. */
static json_t *parse_line(const GString *line)
{
    const char *start =
        g_strrstr(line->str, "{\"event\":") ?: g_strrstr(line->str, "{\"format\":") ?: strchr(line->str, '{');
    if (start == NULL)
        return NULL;
    /* It may have a row for each of 100,000 objects. */
    bool is_snapshot = g_str_has_prefix(start, "{\"event\":\"snapshot\"");
    return is_snapshot ? load_deferring_arrays(start) : json_loads(start, 0, NULL);
}

static bool take_header(gc_history *history, json_t *header, size_t line_number, GError **error)
{
    if (history->header != NULL)
        return history_refuse(error, "a second run starts at line %zu. Give each run a file of its own",
                              line_number);
    if (count_at(header, "version") != EVENTS_VERSION)
        return history_refuse(error, "its format is version %g, and this Tenure reads version %d",
                              count_at(header, "version"), EVENTS_VERSION);
    history->header = json_incref(header);
    return true;
}

static void take_event(gc_history *history, json_t *event)
{
    if (event_is(event, "stats")) {
        hold_json(&history->stats, event);
        return;
    }
    if (event_is(event, "init") && history->collector == NULL)
        history->collector = g_strdup(text_at(event, "collector"));
    if (event_is(event, "pause_end"))
        set_figure(event, "promoted_bytes",
                   count_at(event, "promoted_by_age_bytes") + count_at(event, "promoted_by_overflow_bytes") +
                       count_at(event, "promoted_by_full_bytes"));
    if (!g_str_has_suffix(text_at(event, "event"), "_begin"))
        history_add_event(history, event);
}

bool read_event_file(gc_history *history, line_reader *lines, GError **error)
{
    size_t damaged_count = 0, first_damaged = 0;
    while (next_line(lines)) {
        g_autoptr(json_t) object = parse_line(lines->line);
        if (strcmp(text_at(object, "format"), EVENTS_FORMAT) == 0) {
            if (!take_header(history, object, lines->number, error))
                return false;
        } else if (*text_at(object, "event") != '\0' && json_is_number(json_object_get(object, "time_ms"))) {
            take_event(history, object);
        } else if (has_more_lines(lines) && strstr(lines->line->str, "\"time_ms\"") != NULL &&
                   damaged_count++ == 0) {
            first_damaged = lines->number;
        }
    }
    if (history->header == NULL)
        return history_refuse(error,
                              "it lacks the first line of an event file, which gives the format's version");
    if (damaged_count > 0)
        history_warn(history, "Damaged events are left out: %zu, the first at line %zu.", damaged_count,
                     first_damaged);
    if (history->stats == NULL)
        history_warn(history,
                     "It is cut off at line %zu, before the totals. The figures cover the run up to there.",
                     lines->number);
    return true;
}
